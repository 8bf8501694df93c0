use anyhow::Result;
use clap::Args;
use playhead_contract::operations::{
    AuditList,
    audit::{AuditEntry, AuditFilter},
    recordings::LARGEST_LIST_PAGE,
};
use playhead_model::{Action, KeyId, Timestamp};

use crate::{client::ClientOptions, input, output};

#[derive(Args)]
#[command(after_help = "Without --project it covers all of the key's projects.")]
pub(crate) struct Audit {
    /// The id of a recording, a thread, an asset, an archive, a key or a project
    #[arg(long, value_name = "ID")]
    target: Option<String>,
    /// A person, as at upload: what was done to them and to their evidence
    #[arg(long, value_name = "ID")]
    subject: Option<String>,
    /// Such as read, exported, approved, held, blocked, erased, configured, applied, granted or revoked
    #[arg(long)]
    action: Option<Action>,
    /// A key's id
    #[arg(long, value_name = "ID")]
    actor: Option<KeyId>,
    /// An ISO date-time, or a date for its start in UTC
    #[arg(long, value_name = "TIME", value_parser = input::time_flag)]
    from: Option<Timestamp>,
    #[arg(long, value_name = "TIME", value_parser = input::time_flag)]
    to: Option<Timestamp>,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    options: ClientOptions,
}

impl Audit {
    pub(crate) async fn run(self) -> Result<()> {
        let Self { target, subject, action, actor, from, to, limit, options } = self;
        let client = options.connect()?;
        let project_id =
            if subject.is_some() { Some(client.project().await?.id) } else { client.named_project().await? };
        let mut filter = AuditFilter {
            project_id,
            action,
            actor_id: actor,
            target_id: target,
            subject_id: subject,
            from,
            to,
            after: None,
            limit: None,
        };
        let mut left = limit.unwrap_or(usize::MAX);
        let mut entries = Vec::new();
        while left > 0 {
            filter.limit = Some(left.min(LARGEST_LIST_PAGE));
            let page = client.call::<AuditList>(&filter).await?;
            filter.after = page.next_after;
            left = if filter.after.is_some() { left - page.items.len() } else { 0 };
            entries.extend(page.items);
        }
        let row = |it: AuditEntry| {
            vec![
                it.at.to_string(),
                it.actor_name,
                it.action.to_string(),
                it.target_kind.to_string(),
                it.target_id,
                it.operation,
            ]
        };
        Ok(output::rows(options.json, &["at", "who", "action", "kind", "id", "operation"], entries, row)?)
    }
}
