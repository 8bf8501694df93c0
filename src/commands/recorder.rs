use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{RecorderGet, RecorderSet, projects, recorder};
use playhead_model::Json;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Recorder {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Print how the project's sites are recorded, and the segments that were refused
    Show,
    /// Change that; pages follow within minutes
    #[command(arg_required_else_help = true)]
    Set(Set),
}

#[derive(Args)]
struct Set {
    /// Whether anything is recorded
    #[arg(long, value_name = "BOOL")]
    enabled: Option<bool>,
    /// The share of sessions that are recorded whole, from 0 to 1
    #[arg(long, value_name = "SHARE")]
    sample_rate: Option<f64>,
    /// The share of the others that send their last minute on an error
    #[arg(long, value_name = "SHARE")]
    error_sample_rate: Option<f64>,
    /// Whether a page must call start() first
    #[arg(long, value_name = "BOOL")]
    require_consent: Option<bool>,
    /// Whether all that is typed is masked
    #[arg(long, value_name = "BOOL")]
    mask_inputs: Option<bool>,
    /// Whether all the page's text is masked
    #[arg(long, value_name = "BOOL")]
    mask_text: Option<bool>,
    /// Whether the bodies of requests are recorded
    #[arg(long, value_name = "BOOL")]
    network_bodies: Option<bool>,
    /// Elements whose text is masked; these replace the earlier ones
    #[arg(long, value_name = "SELECTOR", num_args = 0..)]
    mask_selectors: Option<Vec<String>>,
    /// Elements that are left out; these replace the earlier ones
    #[arg(long, value_name = "SELECTOR", num_args = 0..)]
    block_selectors: Option<Vec<String>>,
    /// For each server process
    #[arg(long, value_name = "N")]
    segments_per_second: Option<u32>,
    /// Of sessions that begin, for each server process
    #[arg(long, value_name = "N")]
    sessions_per_second: Option<u32>,
}

impl Recorder {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let project_id = client.project().await?.id;
        let recorder = match self.action {
            Action::Show => client.call::<RecorderGet>(&projects::Get { project_id }).await?,
            Action::Set(set) => {
                let input = recorder::Set {
                    project_id,
                    enabled: set.enabled,
                    sample_rate: set.sample_rate,
                    error_sample_rate: set.error_sample_rate,
                    require_consent: set.require_consent,
                    mask_inputs: set.mask_inputs,
                    mask_text: set.mask_text,
                    network_bodies: set.network_bodies,
                    mask_selectors: set.mask_selectors,
                    block_selectors: set.block_selectors,
                    segments_per_second: set.segments_per_second,
                    sessions_per_second: set.sessions_per_second,
                };
                client.call::<RecorderSet>(&input).await?
            }
        };
        if self.options.json {
            return Ok(output::json_lines([recorder])?);
        }
        let settings: serde_json::Map<_, _> = serde_json::from_slice(Json::of(&recorder.settings).as_bytes())?;
        output::table(&["setting", "value"], settings.into_iter().map(|(name, value)| vec![name, value.to_string()]))?;
        let sessions = output::counted(recorder.session_count as u64, "session");
        output::line(
            &recorder
                .first_segment_at
                .map_or("\nNo segment has come.".into(), |at| format!("\n{sessions} since {at}.")),
        )?;
        if !recorder.refusals.is_empty() {
            let row =
                |it: &recorder::Refusals| vec![it.cause.to_string(), it.count.to_string(), it.last_at.to_string()];
            output::line("")?;
            output::table(&["refused for", "requests", "last"], recorder.refusals.iter().map(row))?;
        }
        Ok(())
    }
}
