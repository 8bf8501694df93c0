//! Webhooks, and the notices that wait for them.

mod deliveries;
mod error_groups;

pub use deliveries::{Delivery, Round};
use playhead_model::{
    Action, Actor, Audited, Json, ProjectId, Projects, Timestamp, WebhookId, json,
    webhook::{DeliveryFailure, WebhookEvent, WebhookFormat},
};
use serde::{Deserialize, Serialize};

use crate::{
    Act, Catalog, Error, Refusal, Result,
    db::{Row, in_projects, sql},
    governance::decisions::Decision,
};

/// For each project, and for all of them together.
const MOST_WEBHOOKS: usize = 20;
const KEY_PURPOSE: &str = "webhook key";

#[derive(Clone)]
pub struct WebhookCatalog {
    pub(crate) catalog: Catalog,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Webhook {
    pub id: WebhookId,
    /// `None` for every project.
    pub project_id: Option<ProjectId>,
    /// All that is shown of its URL.
    pub origin: String,
    pub format: WebhookFormat,
    pub events: Vec<WebhookEvent>,
    pub author: Actor,
    pub created_at: Timestamp,
}

/// The URL is a secret too: whoever has Slack's can post there.
#[derive(Serialize, Deserialize)]
pub struct Endpoint {
    pub url: String,
    pub signing_key: [u8; 32],
}

#[derive(Debug, Default, PartialEq)]
pub struct Health {
    pub waiting: usize,
    pub given_up: usize,
    pub delivered_at: Option<Timestamp>,
    pub last_failure: Option<DeliveryFailure>,
}

impl Webhook {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.optional("project_id")?,
            origin: row.get("origin")?,
            format: row.get("format")?,
            events: row.json("events")?,
            author: row.json("author")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl WebhookCatalog {
    pub async fn add(&self, webhook: &Webhook, endpoint: &Endpoint, act: &Act) -> Result<()> {
        let Webhook { id, project_id, origin, format, events, author, created_at } = webhook;
        let sealed =
            self.catalog.hashes.cipher(KEY_PURPOSE).seal(id.as_bytes(), Json::of(endpoint).as_bytes().to_vec());
        let mut tx = self.catalog.db.write().await?;
        if let Some(project) = project_id {
            self.catalog.lock_project(&mut tx, *project).await?;
        }
        let others = sql!("SELECT count(*) AS n FROM webhooks WHERE project_id IS NOT DISTINCT FROM $1", *project_id);
        if others.count(&mut *tx).await? >= MOST_WEBHOOKS {
            return Err(Refusal::TooManyWebhooks(MOST_WEBHOOKS).into());
        }
        let insert = sql!(
            "INSERT INTO webhooks (id, project_id, target, origin, format, events, author, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
            id,
            *project_id,
            sealed,
            origin,
            format,
            Json::of(events),
            Json::of(author),
            created_at
        );
        insert.execute(&mut *tx).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Configured, *project_id, (Audited::Webhook, id.to_string()))
            .await?;
        tx.commit().await
    }

    /// Oldest first. Those of every project are only among all projects.
    pub async fn list(&self, among: &Projects) -> Result<Vec<(Webhook, Health)>> {
        let permitted = in_projects("project_id", among);
        let read = |row: &Row| {
            let health = Health {
                waiting: row.get("waiting")?,
                given_up: row.get("given_up")?,
                delivered_at: row.optional("delivered_at")?,
                last_failure: row.optional_json("last_failure")?,
            };
            Ok((Webhook::read(row)?, health))
        };
        let query = sql!(
            "SELECT *, (SELECT count(*) FROM deliveries d WHERE d.webhook_id = webhooks.id) AS waiting
             FROM webhooks WHERE {permitted} ORDER BY id"
        );
        query.long().all(self.catalog.db.reader(), read).await
    }

    pub async fn get(&self, id: WebhookId, among: &Projects) -> Result<(Webhook, Endpoint)> {
        let permitted = in_projects("project_id", among);
        let query = sql!("SELECT * FROM webhooks WHERE id = $1 AND {permitted}", id);
        let found = query.optional(self.catalog.db.reader(), |row| Ok((Webhook::read(row)?, self.endpoint(row)?)));
        Ok(found.await?.ok_or(Refusal::NotFound("webhook"))?)
    }

    /// What still waits for it is dropped.
    pub async fn remove(&self, id: WebhookId, among: &Projects, act: &Act) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let permitted = in_projects("project_id", among);
        let delete = sql!("DELETE FROM webhooks WHERE id = $1 AND {permitted} RETURNING project_id", id);
        let project = delete.optional(&mut *tx, |row| row.optional::<ProjectId>("project_id")).await?;
        let project = project.ok_or(Refusal::NotFound("webhook"))?;
        self.catalog.decide(&mut tx, project, Decision::WebhookRemoved { id }).await?;
        self.catalog.audit_in(&mut tx, act, Action::Revoked, project, (Audited::Webhook, id.to_string())).await?;
        tx.commit().await
    }

    fn endpoint(&self, row: &Row) -> Result<Endpoint> {
        let (id, sealed): (WebhookId, String) = (row.get("id")?, row.get("target")?);
        let opened = self.catalog.hashes.cipher(KEY_PURPOSE).open(id.as_bytes(), &sealed);
        opened.and_then(|it| json::parse(&it).ok()).ok_or(Error::Unreadable("target"))
    }
}
