use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_catalog::Refusal;
use playhead_contract::operations::{
    Nothing, RetentionConfirm, RetentionGet, RetentionSet, RetentionSweep,
    erasures::OfProject,
    projects,
    retention::{self, Due},
};
use playhead_model::Period;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Retention {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Print the project's periods
    Show,
    /// Change periods, also for what is stored; each is like 12h, 30d or forever
    #[command(arg_required_else_help = true)]
    Set {
        /// Sealed content as it was uploaded; 0 ends it once it is sanitized
        #[arg(long, value_name = "PERIOD")]
        raw: Option<Period>,
        /// Recordings and diagnostics
        #[arg(long, value_name = "PERIOD")]
        events: Option<Period>,
        /// Images and videos
        #[arg(long, value_name = "PERIOD")]
        media: Option<Period>,
        /// Threads that hold no evidence, from their last change
        #[arg(long, value_name = "PERIOD")]
        threads: Option<Period>,
        /// Only count what would be past these periods
        #[arg(long)]
        dry_run: bool,
    },
    /// Erase what is past its period now
    Sweep {
        /// Only count it
        #[arg(long)]
        dry_run: bool,
    },
    /// After a restore, say that all holds and revocations are in place, so that sweeps go on in every project
    Confirm,
}

impl Retention {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let json = self.options.json;
        let project_id = match self.action {
            Action::Confirm => {
                client.call::<RetentionConfirm>(&Nothing {}).await?;
                return Ok(output::line(if json { "{}" } else { "Sweeps go on." })?);
            }
            _ => client.project().await?.id,
        };
        let (periods, lead) = match self.action {
            Action::Show | Action::Confirm => {
                (client.call::<RetentionGet>(&projects::Get { project_id }).await?, "Past its period")
            }
            Action::Set { raw, events, media, threads, dry_run } => {
                let periods = client
                    .call::<RetentionSet>(&retention::Set { project_id, raw, events, media, threads, dry_run })
                    .await?;
                (
                    periods,
                    if dry_run { "Nothing was changed. Past these periods" } else { "Past its period, and hidden" },
                )
            }
            Action::Sweep { dry_run } => {
                let swept = client.call::<RetentionSweep>(&OfProject { project_id, dry_run }).await?;
                let lead = if dry_run { "A sweep would erase" } else { "Erasing" };
                return Ok(if json { output::json_lines([swept]) } else { output::line(&counts(lead, swept.due)) }?);
            }
        };
        if json {
            return Ok(output::json_lines([periods])?);
        }
        if periods.awaits_confirmation {
            output::note(&format!("Nothing is swept: {}.", Refusal::RestoreUnconfirmed));
        }
        let kept = periods.retention;
        output::table(
            &["raw", "events", "media", "threads"],
            [[kept.raw, kept.events, kept.media, kept.threads].map(String::from).into()],
        )?;
        Ok(output::line(&counts(lead, periods.due))?)
    }
}

fn counts(lead: &str, Due { raw, recordings, assets, archives, packets, threads, held }: Due) -> String {
    let all = [
        (raw, "raw upload"),
        (recordings, "recording"),
        (assets, "media file"),
        (archives + packets, "diagnostic capture"),
    ];
    let all = all.into_iter().chain((threads > 0).then_some((threads, "empty thread")));
    let parts = all.map(|(count, noun)| output::counted(count as u64, noun)).collect::<Vec<_>>().join(", ");
    let held = if held > 0 { format!(" A legal hold keeps {held} more.") } else { String::new() };
    format!("{lead}: {parts}.{held}")
}
