use playhead_catalog::{Health, Webhook};
use playhead_contract::operations::webhooks;

use super::Present;

impl Present for (Webhook, Health) {
    type Wire = webhooks::Webhook;

    fn present(self) -> Self::Wire {
        let Webhook { id, project_id, origin, format, events, author, created_at } = self.0;
        let Health { waiting, given_up, delivered_at, last_failure } = self.1;
        Self::Wire {
            id,
            project_id,
            origin,
            format,
            events,
            author,
            created_at,
            waiting,
            given_up,
            delivered_at,
            last_failure,
        }
    }
}
