use anyhow::{Result, bail};
use clap::{Args, Subcommand};
use playhead_contract::operations::{Nothing, WebhooksCreate, WebhooksList, WebhooksRemove, WebhooksTest, webhooks};
use playhead_model::{
    WebhookId,
    webhook::{WebhookEvent, WebhookFormat},
};

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Webhook {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Have the server tell a URL of some events, and print the secret that signs its messages
    Add {
        #[arg(value_name = "URL")]
        target: String,
        /// session.ended, error_group.new or erasure.finished; repeat it, or put commas between them
        #[arg(long, required = true, value_delimiter = ',')]
        event: Vec<WebhookEvent>,
        /// json or slack [default: slack for a URL of Slack's, else json]
        #[arg(long)]
        format: Option<WebhookFormat>,
        /// For every project, later ones too
        #[arg(long)]
        all_projects: bool,
    },
    /// List the webhooks, and how their deliveries fare
    List,
    /// Send a test message
    Test { id: WebhookId },
    /// End a webhook, and drop what still waits for it
    Remove { id: WebhookId },
}

impl Webhook {
    pub(crate) async fn run(self) -> Result<()> {
        let (client, is_json) = (self.options.connect()?, self.options.json);
        match self.action {
            Action::Add { target: url, event: events, format, all_projects } => {
                let project_id =
                    if all_projects { client.named_project().await? } else { Some(client.project().await?.id) };
                let input = webhooks::Create { project_id, all_projects, url, events, format };
                let created = client.call::<WebhooksCreate>(&input).await?;
                if is_json {
                    return Ok(output::json_lines([created])?);
                }
                output::line(&created.secret)?;
                let id = created.about.id;
                output::note(&format!(
                    "This secret is not shown again. Try the webhook with: playhead webhook test {id}"
                ));
            }
            Action::List => {
                let (named, mut all) =
                    (client.named_project().await?, client.call::<WebhooksList>(&Nothing {}).await?.items);
                all.retain(|it| named.zip(it.project_id).is_none_or(|(named, own)| named == own));
                let header = ["id", "project", "to", "events", "waiting", "given up", "last delivery", "last failure"];
                output::rows(is_json, &header, all, row)?;
            }
            Action::Test { id } => {
                let tested = client.call::<WebhooksTest>(&webhooks::Named { webhook_id: id }).await?;
                match (is_json, &tested.failure) {
                    (true, _) => output::json_lines([&tested])?,
                    (false, None) => output::line("The target took the message.")?,
                    (false, Some(_)) => {}
                }
                if let Some(failure) = tested.failure {
                    bail!("the target did not take the message: {}", failure.cause);
                }
            }
            Action::Remove { id } => {
                client.call::<WebhooksRemove>(&webhooks::Named { webhook_id: id }).await?;
                output::note(&format!("Removed {id}"));
            }
        }
        Ok(())
    }
}

fn row(it: webhooks::Webhook) -> Vec<String> {
    vec![
        it.id.to_string(),
        it.project_id.map_or("all".into(), |id| id.to_string()),
        format!("{} ({})", it.origin, it.format),
        it.events.iter().map(|event| event.as_str()).collect::<Vec<_>>().join(", "),
        it.waiting.to_string(),
        it.given_up.to_string(),
        it.delivered_at.map_or("never".into(), |at| at.to_string()),
        it.last_failure.map_or("none".into(), |failure| format!("{}: {}", failure.at, failure.cause)),
    ]
}
