use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{HoldsCreate, HoldsList, HoldsRelease, holds};
use playhead_model::{HoldId, RecordingId, ThreadId};

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Hold {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Block the erasure and expiry of the project, or of one thing in it
    Place {
        /// Such as a case number
        #[arg(long)]
        reason: String,
        #[arg(long, value_name = "ID", group = "target")]
        recording: Option<RecordingId>,
        #[arg(long, value_name = "ID", group = "target")]
        thread: Option<ThreadId>,
        #[arg(long, value_name = "ID", group = "target")]
        subject: Option<String>,
        /// Only show how much it would cover
        #[arg(long)]
        dry_run: bool,
        /// Place it even if it covers nothing yet
        #[arg(long)]
        confirm_empty: bool,
    },
    /// List the holds in force
    List,
    /// End a hold; what is past its period then goes
    Release { id: HoldId },
}

impl Hold {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let holds = match self.action {
            Action::Place { reason, recording, thread, subject, dry_run, confirm_empty } => {
                let project_id =
                    if recording.is_some() || thread.is_some() { None } else { Some(client.project().await?.id) };
                let input = holds::Create {
                    project_id,
                    thread_id: thread,
                    recording_id: recording,
                    subject_id: subject,
                    reason: reason.as_str().into(),
                    dry_run,
                    confirm_empty,
                };
                vec![client.call::<HoldsCreate>(&input).await?]
            }
            Action::List => {
                client.call::<HoldsList>(&holds::List { project_id: client.named_project().await? }).await?.items
            }
            Action::Release { id } => {
                let hold = client.call::<HoldsRelease>(&holds::Release { hold_id: id }).await?;
                return Ok(if self.options.json {
                    output::json_lines([hold])
                } else {
                    output::line(&format!("Released {id}"))
                }?);
            }
        };
        let row = |holds::Placed { hold: it, covers }| {
            let counts = [
                (covers.threads, "thread"),
                (covers.recordings, "recording"),
                (covers.assets, "media file"),
                (covers.archives, "archive"),
            ];
            vec![
                it.id.to_string(),
                it.scope.to_string(),
                it.target,
                it.created_at.to_string(),
                it.reason.to_str().into(),
                counts.map(|(count, noun)| output::counted(count as u64, noun)).join(", "),
            ]
        };
        Ok(output::rows(self.options.json, &["id", "scope", "target", "placed", "reason", "covers"], holds, row)?)
    }
}
