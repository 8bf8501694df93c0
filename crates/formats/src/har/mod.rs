//! HTTP Archive 1.2.

mod bodies;
mod entry;
pub(crate) mod exchange;
mod read;
mod write;

pub use bodies::without_unreadable_bodies;
pub(crate) use read::read;
pub use write::to_har;

#[cfg(test)]
mod tests;
