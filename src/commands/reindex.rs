use anyhow::{Context, Result};
use clap::Args;
use playhead_contract::operations::{IndexRebuild, index::Rebuild};
use serde_json::json;

use crate::{client::ClientOptions, output};

#[derive(Args)]
#[command(after_help = "Without --project, all of the key's projects. Reads and uploads go on meanwhile.")]
pub(crate) struct Reindex {
    #[command(flatten)]
    options: ClientOptions,
}

impl Reindex {
    /// Fails if a recording is neither in the log nor whole in the lake.
    pub(crate) async fn run(self) -> Result<bool> {
        let client = self.options.connect()?;
        let project_id = if client.names_project() { Some(client.project().await?.id) } else { None };
        let mut input = Rebuild { project_id, cursor: None, limit: None };
        let bar = output::counter("recordings rebuilt");
        let mut kept = Vec::new();
        let mut lost = Vec::new();
        loop {
            let step =
                client.call::<IndexRebuild>(&input).await.context("the rebuild has stopped, and can be run again")?;
            bar.inc(step.rebuilt as u64);
            step.not_in_log.iter().for_each(|it| if it.in_lake { &mut kept } else { &mut lost }.push(it.recording_id));
            input.cursor = step.cursor;
            if input.cursor.is_none() {
                break;
            }
        }
        let rebuilt = bar.position();
        bar.finish_and_clear();
        if self.options.json {
            output::json_lines([json!({"rebuilt": rebuilt, "onlyInLake": kept, "lost": lost})])?;
        } else {
            output::line(&format!("Rebuilt {} from the log.", output::counted(rebuilt, "recording")))?;
            if !kept.is_empty() {
                let count = output::counted(kept.len() as u64, "recording");
                output::line(&format!("The log no longer holds {count}; the lake has the only copy, and keeps it:"))?;
                kept.iter().try_for_each(|id| output::line(&format!("  {id}")))?;
            }
        }
        for id in &lost {
            output::complain(&format!(
                "{id} is not in the log, and the lake cannot read it; restore its files, or delete it"
            ));
        }
        Ok(lost.is_empty())
    }
}
