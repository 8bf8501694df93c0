//! Who may call: keys, the browsers that have signed in with one, and share links.

pub(crate) mod keys;
pub(crate) mod shares;
pub(crate) mod sign_ins;

use crate::Catalog;

pub use keys::{AccessKey, NewKey};
pub use shares::Share;

#[derive(Clone)]
pub struct AccessCatalog {
    pub(crate) catalog: Catalog,
}
