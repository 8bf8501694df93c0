//! HTTP Archive 1.2.

mod bodies;
mod entry;
pub mod exchange;
mod read;
mod write;

pub use bodies::{with_decoded_bodies, without_unreadable_bodies};
pub(crate) use entry::Entry;
pub(crate) use read::{read, start_of};
pub use write::to_har;

#[cfg(test)]
mod tests;
