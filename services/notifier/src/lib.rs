//! Keeps the webhooks, and sends them their notices, signed and retried.
//!
//! It sends ids and a link, never what was recorded. It reaches no private address that the operator has not named.

mod addresses;
mod courier;
mod delivery;
mod message;
mod operations;

use std::sync::Arc;

pub use courier::Courier;
use playhead_catalog::{ProjectCatalog, WebhookCatalog};
use playhead_contract::operations::{WebhooksCreate, WebhooksList, WebhooksRemove, WebhooksTest};
use playhead_gateway::Registry;
use playhead_ledger::Ledger;
use playhead_model::Clock;
use url::Url;

pub struct Notifier {
    pub projects: ProjectCatalog,
    pub webhooks: WebhookCatalog,
    pub ledger: Ledger,
    pub clock: Clock,
    pub courier: Courier,
    /// The links in messages begin with it.
    pub public_url: Option<Url>,
}

impl Notifier {
    pub fn register(self: &Arc<Self>, registry: &mut Registry) {
        registry.add::<WebhooksCreate>(self);
        registry.add::<WebhooksRemove>(self);
        registry.add::<WebhooksList>(self);
        registry.add::<WebhooksTest>(self);
    }
}
