//! Projects, keys, policies and threads.
//!
//! It stores no text that has not passed the redaction engine, and no key that could be read back.

mod keys;
mod policies;
mod projects;
mod threads;

use std::sync::Arc;

use playhead_api::{Registry, operations::*};
use playhead_catalog::Catalog;
pub use projects::DEFAULT_PROJECT;

pub struct Review {
    pub catalog: Catalog,
}

impl Review {
    pub fn register(self, registry: &mut Registry) {
        let review = Arc::new(self);
        registry.add::<AuthMe>(&review);
        registry.add::<KeysCreate>(&review);
        registry.add::<KeysList>(&review);
        registry.add::<KeysRevoke>(&review);
        registry.add::<PoliciesApply>(&review);
        registry.add::<PoliciesGet>(&review);
        registry.add::<PoliciesProgress>(&review);
        registry.add::<PoliciesSet>(&review);
        registry.add::<ProjectsCreate>(&review);
        registry.add::<ProjectsGet>(&review);
        registry.add::<ProjectsList>(&review);
        registry.add::<ThreadsCreate>(&review);
        registry.add::<ThreadsGet>(&review);
    }
}
