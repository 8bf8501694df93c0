//! The second layer: values that show what they are. Each is validated, since a look-alike must survive.

mod checksums;
pub(crate) mod email;
pub(crate) mod numbers;
pub(crate) mod own;
pub(crate) mod paths;
pub(crate) mod tokens;
