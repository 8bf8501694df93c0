//! The files and encodings that recordings arrive and leave in.
//!
//! It does no I/O, and its errors never quote content.

pub mod compression;
pub mod digest;
pub mod facts;
pub mod har;
pub mod import;
mod object;
pub mod packed;
pub mod public_key;
pub mod rrweb;
pub mod run;
pub mod trace;
