//! Checks images and video by their content, and keeps them, and any other file, sealed on the object store.
//!
//! No file reaches the store in the clear, and no error quotes one.

pub mod boxes;
mod fault;
pub mod images;
pub mod sealing;
mod shared;
mod vault;
pub mod webm;

pub use fault::Fault;
pub use shared::{SharedFile, SharedFiles};
pub use vault::{Error, READ_BYTES, Vault, WRITER_BYTES, Writer};
