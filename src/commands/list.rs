use anyhow::Result;
use clap::Args;
use playhead_contract::operations::{
    RecordingsList,
    recordings::{self, Summary},
};
use playhead_model::{State, ThreadId};

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct List {
    /// Only those of this thread
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadId>,
    /// Only those in this state: pending, sanitized, indexed or rejected
    #[arg(long)]
    state: Option<State>,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    options: ClientOptions,
}

impl List {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let project_id = if self.thread.is_some() { None } else { Some(client.project().await?.id) };
        let mut left = self.limit.unwrap_or(usize::MAX);
        let mut after = None;
        let mut rows = Vec::new();
        while left > 0 {
            let limit = Some(left.min(recordings::LARGEST_LIST_PAGE));
            let page = client
                .call::<RecordingsList>(&recordings::List {
                    thread_id: self.thread,
                    project_id,
                    state: self.state,
                    after,
                    limit,
                })
                .await?;
            after = page.next_after;
            left = if after.is_some() { left - page.items.len() } else { 0 };
            match self.options.json {
                true => output::json_lines(page.items)?,
                false => rows.extend(page.items.into_iter().map(row)),
            }
        }
        if !self.options.json {
            output::table(&HEADER, rows)?;
        }
        Ok(())
    }
}

pub(super) const HEADER: [&str; 6] = ["id", "state", "started", "seconds", "events", "url"];

pub(super) fn row(it: Summary) -> Vec<String> {
    let state = it.rejection.map_or_else(|| it.state.to_string(), |reason| format!("{} ({reason})", it.state));
    let seconds = format!("{:.1}", f64::from(it.duration_ms) / 1000.0);
    vec![it.id.to_string(), state, it.started_at, seconds, it.event_count.to_string(), it.url]
}
