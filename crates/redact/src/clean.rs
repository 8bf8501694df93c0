//! Text that has passed the engine. The catalog takes a user's text in no other form.

use std::ops::Deref;

use playhead_model::{Discussion, Json, ThreadContent};

/// Only the engine makes one, and nothing can add to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Clean<T> {
    pub(crate) text: T,
    pub(crate) policy_version: u32,
}

impl<T> Clean<T> {
    /// Of the policy that it passed.
    pub fn policy_version(&self) -> u32 {
        self.policy_version
    }

    pub fn into_inner(self) -> T {
        self.text
    }
}

impl<T> Deref for Clean<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.text
    }
}

impl Clean<Discussion> {
    /// Takes out the latest remark.
    pub fn pop_remark(&mut self) -> Option<Clean<Json>> {
        Some(Clean { text: self.text.remarks.pop()?, policy_version: self.policy_version })
    }

    pub fn into_content(self) -> Clean<ThreadContent> {
        Clean { text: self.text.content, policy_version: self.policy_version }
    }
}
