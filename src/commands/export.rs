use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use playhead_contract::operations::{RecordingsExport, recordings};
use playhead_model::RecordingId;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Export {
    /// The recording's id
    id: RecordingId,
    /// The folder to make
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Leave the video out
    #[arg(long)]
    no_video: bool,
    #[command(flatten)]
    options: ClientOptions,
}

impl Export {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let export = client.call::<RecordingsExport>(&recordings::Get { recording_id: self.id }).await?;
        let written = client.write_folder(&export, &self.out, !self.no_video).await;
        let written = written.with_context(|| format!("cannot write {}", self.out.display()))?;
        if self.options.json {
            return Ok(output::json_lines([&written])?);
        }
        written.warnings.iter().for_each(|warning| output::note(warning));
        let events = output::counted(export.recording.events.len() as u64, "event");
        Ok(output::line(&format!("Wrote {events} to {}", output::printable(&written.directory.to_string_lossy())))?)
    }
}
