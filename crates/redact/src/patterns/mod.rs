//! The second layer: values that show what they are. Each is validated, since a look-alike must survive.

pub(crate) mod checksums;
pub(crate) mod email;
pub(crate) mod hashes;
mod identities;
pub(crate) mod issuers;
pub(crate) mod numbers;
pub(crate) mod own;
pub(crate) mod paths;
pub(crate) mod tokens;
