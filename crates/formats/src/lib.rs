//! The files and encodings that recordings arrive and leave in.
//!
//! It does no I/O, and its errors never quote content.

pub mod compression;
pub mod har;
pub mod import;
mod object;
pub mod packed;
mod room;
pub mod rrweb;
pub mod text;
mod timeline;
pub mod trace;
pub mod vendors;
