//! Where in the source the statements stand that a test has run.

use std::{cell::RefCell, collections::BTreeSet, panic::Location};

/// A file, a line and a column.
pub(crate) type Site = (String, u32, u32);

thread_local! {
    static RUN: RefCell<BTreeSet<Site>> = RefCell::default();
}

pub(super) fn note(site: &Location) {
    RUN.with_borrow_mut(|run| run.insert((site.file().into(), site.line(), site.column())));
}

/// Those that this thread has run since the last call.
pub(crate) fn take() -> BTreeSet<Site> {
    RUN.take()
}
