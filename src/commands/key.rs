use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{KeysCreate, KeysList, KeysRevoke, Nothing, ProjectsList, keys};
use playhead_model::{Clock, KeyId, Role, Timestamp};

use crate::{
    client::{Client, ClientOptions},
    output,
};

#[derive(Args)]
pub(crate) struct Key {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Make a key for the project; it is shown only once
    Create(Create),
    /// List keys; with --project, those that reach it
    List,
    /// End a key at once
    Revoke {
        /// The key's id, as `key list` shows it
        id: KeyId,
        /// Even if it is the last administrator's; only a restart with a new PLAYHEAD_ADMIN_KEY then makes one
        #[arg(long)]
        confirm_last: bool,
    },
}

#[derive(Args)]
struct Create {
    /// The operations that it may call, such as recordings.get,sql.query
    #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',', required_unless_present = "role")]
    scopes: Option<Vec<String>>,
    /// recorder, uploader, viewer, reviewer, analyst or admin
    #[arg(long, conflicts_with = "scopes")]
    role: Option<Role>,
    /// Shown in lists, and as the author of what the key makes
    #[arg(long)]
    name: Option<String>,
    /// A span such as 12h or 30d, a date, or an ISO date-time
    #[arg(long, value_name = "WHEN", value_parser = expiry)]
    expires: Option<Timestamp>,
    /// For every project, later ones too
    #[arg(long)]
    all_projects: bool,
}

impl Key {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let json = self.options.json;
        match self.action {
            Action::Create(create) => create.run(&client, json).await,
            Action::List => list(&client, json).await,
            Action::Revoke { id, confirm_last } => {
                let key = client.call::<KeysRevoke>(&keys::Revoke { key_id: id, confirm_last }).await?;
                Ok(if json { output::json_lines([key]) } else { output::line(&format!("Revoked {id}")) }?)
            }
        }
    }
}

impl Create {
    async fn run(self, client: &Client, json: bool) -> Result<()> {
        let Self { scopes, role, name, expires, all_projects } = self;
        let project_ids = if all_projects { None } else { Some(vec![client.project().await?.id]) };
        let input = keys::Create { name, role, scopes, project_ids, all_projects, expires_at: expires };
        let created = client.call::<KeysCreate>(&input).await?;
        if json {
            return Ok(output::json_lines([created])?);
        }
        output::note(&format!("Made the key {}. It is shown only this once:", created.about.id));
        Ok(output::line(&created.key)?)
    }
}

async fn list(client: &Client, json: bool) -> Result<()> {
    let mut keys = client.call::<KeysList>(&Nothing {}).await?.items;
    if client.names_project() {
        let project = client.project().await?.id;
        keys.retain(|key| key.project_ids.as_ref().is_none_or(|ids| ids.contains(&project)));
    }
    if json {
        return Ok(output::json_lines(keys)?);
    }
    let projects = client.call::<ProjectsList>(&Nothing {}).await?.items;
    let row = |key: keys::Key| {
        let names = |ids: Vec<_>| {
            projects.iter().filter(|it| ids.contains(&it.id)).map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ")
        };
        let time = |time: Option<Timestamp>| time.map(String::from).unwrap_or_default();
        let grant = key.role.map_or_else(|| key.scopes.join(","), |role| role.to_string());
        vec![
            key.id.to_string(),
            key.name,
            grant,
            key.project_ids.map_or("all".into(), names),
            time(key.expires_at),
            time(key.revoked_at),
        ]
    };
    Ok(output::table(&["id", "name", "access", "projects", "expires", "revoked"], keys.into_iter().map(row))?)
}

fn expiry(text: &str) -> Result<Timestamp, &'static str> {
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400), ('w', 7 * 86_400)];
    let span = units
        .iter()
        .find_map(|(unit, seconds)| Some(u64::from(text.strip_suffix(*unit)?.parse::<u16>().ok()?) * seconds));
    let from_now = span.map(|seconds| Clock::default().now().after(Duration::from_secs(seconds)));
    from_now.or_else(|| crate::input::time(text)).ok_or("must be like 12h, 30d, 2030-01-31 or 2030-01-31T12:00:00Z")
}
