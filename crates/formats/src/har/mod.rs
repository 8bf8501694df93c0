//! HTTP Archive 1.2.

mod exchange;
mod write;

pub use write::to_har;
