//! Takes sanitized recordings from the clean topic into the lake, rebuilds it, and reads recordings from there.
//!
//! It never sees raw content.

mod batches;
mod changes;
mod leads;
mod reads;
mod reindex;

pub use batches::Indexer;
pub use reads::Reads;
pub use reindex::Reindexer;
