use async_trait::async_trait;
use playhead_catalog::{Endpoint, Health, Webhook};
use playhead_contract::{
    Code,
    operations::{Items, Nothing, WebhooksCreate, WebhooksList, WebhooksRemove, WebhooksTest, webhooks},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_keys::random_bytes;
use playhead_model::{
    Invalid, WebhookId,
    webhook::{DeliveryFailure, WebhookEvent, WebhookFormat},
};
use url::Url;

use crate::{Notifier, courier::secret_of, message::Message};

const SLACK_HOST: &str = "hooks.slack.com";

impl Notifier {
    fn checked(&self, url: &str) -> Result<Url, Invalid> {
        let url = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Invalid::value("must be like https://hooks.example.com/playhead"))?;
        self.courier.client_for(&url).map_err(|barred| Invalid::value(barred.to_string()))?;
        Ok(url)
    }
}

#[async_trait]
impl Handler<WebhooksCreate> for Notifier {
    async fn handle(&self, caller: &Caller, input: webhooks::Create) -> Result<webhooks::Created> {
        match input.project_id {
            Some(project) => drop(self.projects.get(project, caller.projects()).await?),
            None => caller.check_has_all_projects("make a webhook of all projects")?,
        }
        if self.public_url.is_none() {
            return Err(ApiError::new(Code::Conflict, "messages hold a link, so the server needs --public-url first"));
        }
        let url = self.checked(&input.url).map_err(|invalid| invalid.within("url"))?;
        let implied = if url.host_str() == Some(SLACK_HOST) { WebhookFormat::Slack } else { WebhookFormat::Json };
        let webhook = Webhook {
            id: WebhookId::generate(),
            project_id: input.project_id,
            origin: url.origin().ascii_serialization(),
            format: input.format.unwrap_or(implied),
            events: WebhookEvent::ALL.iter().copied().filter(|event| input.events.contains(event)).collect(),
            author: caller.actor(),
            created_at: self.clock.now(),
        };
        let endpoint = Endpoint { url: url.into(), signing_key: random_bytes() };
        self.webhooks.add(&webhook, &endpoint, &caller.act::<WebhooksCreate>()).await?;
        Ok(webhooks::Created { about: (webhook, Health::default()).present(), secret: secret_of(&endpoint) })
    }
}

#[async_trait]
impl Handler<WebhooksList> for Notifier {
    async fn handle(&self, caller: &Caller, _: Nothing) -> Result<Items<webhooks::Webhook>> {
        Ok(Items { items: self.webhooks.list(caller.projects()).await?.present() })
    }
}

#[async_trait]
impl Handler<WebhooksTest> for Notifier {
    async fn handle(&self, caller: &Caller, input: webhooks::Named) -> Result<webhooks::Tested> {
        let (webhook, endpoint) = self.webhooks.get(input.webhook_id, caller.projects()).await?;
        let sent = self.send(&endpoint, webhook.format, Message::test(webhook.project_id, self.clock.now())).await;
        Ok(webhooks::Tested { failure: sent.err().map(|it| DeliveryFailure { at: self.clock.now(), cause: it.cause }) })
    }
}

#[async_trait]
impl Handler<WebhooksRemove> for Notifier {
    async fn handle(&self, caller: &Caller, input: webhooks::Named) -> Result<Nothing> {
        self.webhooks.remove(input.webhook_id, caller.projects(), &caller.act::<WebhooksRemove>()).await?;
        self.ledger.copy_new().await?;
        Ok(Nothing {})
    }
}
