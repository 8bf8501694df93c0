use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use playhead_model::RecordingId;
use serde_json::json;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Trace {
    /// The id of a recording or a run
    id: RecordingId,
    /// The zip file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    options: ClientOptions,
}

impl Trace {
    pub(crate) async fn run(self) -> Result<()> {
        let sha256 = self.options.connect()?.save_trace(self.id, &self.out).await?;
        let file = self.out.to_string_lossy();
        if self.options.json {
            return Ok(output::json_lines([json!({"file": file, "sha256": sha256})])?);
        }
        Ok(output::line(&format!("Wrote {}. `npx playwright show-trace` opens it.", output::printable(&file)))?)
    }
}
