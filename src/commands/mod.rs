//! A file for each command. One that works on several files gives false if any of them failed.

pub(crate) mod call;
pub(crate) mod demo;
pub(crate) mod events;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod key;
pub(crate) mod list;
pub(crate) mod policy;
mod policy_test;
pub(crate) mod project;
pub(crate) mod redact;
pub(crate) mod sql;
pub(crate) mod verify;
