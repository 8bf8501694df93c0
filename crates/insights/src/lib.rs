//! What is derived from a recording: the typed columns and their signals, the digest, and a run's measures.
//!
//! It does no I/O, and it never changes a recording.

pub mod digest;
pub mod facts;
pub mod run;
pub mod stacks;
pub mod trace;
pub mod words;
