use playhead_model::{
    Actor, Invalid, ProjectId, Timestamp, WebhookId,
    webhook::{DeliveryFailure, WebhookEvent, WebhookFormat},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Create {
    pub project_id: Option<ProjectId>,
    /// In place of `projectId`: every project, later ones too. It needs a key of all projects.
    #[serde(default)]
    pub all_projects: bool,
    pub url: String,
    pub events: Vec<WebhookEvent>,
    /// Without it, `slack` for a URL of Slack's, and else `json`.
    pub format: Option<WebhookFormat>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Named {
    pub webhook_id: WebhookId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Created {
    #[serde(flatten)]
    pub about: Webhook,
    /// Shown this once. The receiver checks signatures with it.
    pub secret: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: WebhookId,
    /// Null for every project.
    pub project_id: Option<ProjectId>,
    /// The rest of the URL may be a secret, and is never shown.
    pub origin: String,
    pub format: WebhookFormat,
    pub events: Vec<WebhookEvent>,
    pub author: Actor,
    pub created_at: Timestamp,
    /// The messages that the target has not taken yet.
    pub waiting: usize,
    /// The messages that it did not take within three days.
    pub given_up: usize,
    pub delivered_at: Option<Timestamp>,
    pub last_failure: Option<DeliveryFailure>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Tested {
    /// Null if the target took the message.
    pub failure: Option<DeliveryFailure>,
}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        let is_one = self.project_id.is_some() != self.all_projects;
        Invalid::unless(is_one, "projectId", || "give either this or allProjects".into())?;
        Invalid::unless(!self.events.is_empty(), "events", || "must name at least one".into())?;
        Invalid::check_length("url", &self.url, 1..=2000)
    }
}

impl Fields for Named {}
