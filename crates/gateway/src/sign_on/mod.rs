//! Single sign-on: a proxy or an OpenID Connect provider says who a person is, and rules give them a role.

mod claims;
mod provider;
mod proxy;
mod rules;
mod transport;

pub(crate) use provider::{Attempt, Refused};
pub use provider::{Provider, ProviderSettings};
pub use proxy::Proxy;
pub use rules::{RoleRule, RoleRules};
pub use transport::is_confidential;
