use anyhow::Result;
use clap::Args;
use playhead_contract::operations::{RecordingsList, RecordingsRetry, RecordingsStatus, recordings};
use playhead_model::{RecordingId, State};

use super::list;
use crate::{
    client::{Client, ClientOptions},
    output,
};

#[derive(Args)]
#[command(after_help = "`playhead list --state rejected` shows them. An upload can be tried again for 72 hours.")]
pub(crate) struct Retry {
    /// The recordings
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<RecordingId>,
    /// Every rejected recording of the project
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    #[command(flatten)]
    options: ClientOptions,
}

impl Retry {
    /// Fails if one cannot be tried again, or is rejected once more.
    pub(crate) async fn run(self) -> Result<bool> {
        let client = self.options.connect()?;
        let ids = if self.all { rejected(&client).await? } else { self.ids };
        let mut outcomes = Vec::new();
        for id in &ids {
            match retry(&client, *id).await {
                Ok(summary) => outcomes.push(summary),
                Err(error) => output::complain(&format!("{id}: {error:#}")),
            }
        }
        let all_passed = outcomes.iter().filter(|it| it.state != State::Rejected).count() == ids.len();
        output::rows(self.options.json, &list::HEADER, outcomes, list::row)?;
        Ok(all_passed)
    }
}

async fn retry(client: &Client, recording_id: RecordingId) -> Result<recordings::Summary> {
    client.call::<RecordingsRetry>(&recordings::Get { recording_id }).await?;
    client
        .call::<RecordingsStatus>(&recordings::Status { recording_id, wait_ms: Some(recordings::LONGEST_WAIT_MS) })
        .await
}

async fn rejected(client: &Client) -> Result<Vec<RecordingId>> {
    let project_id = Some(client.project().await?.id);
    let state = Some(State::Rejected);
    let mut input = recordings::List { thread_id: None, project_id, state, after: None, limit: None };
    let mut ids = vec![];
    loop {
        let page = client.call::<RecordingsList>(&input).await?;
        ids.extend(page.items.iter().map(|it| it.id));
        input.after = page.next_after;
        if input.after.is_none() {
            return Ok(ids);
        }
    }
}
