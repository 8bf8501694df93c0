use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use playhead_model::ThreadId;
use serde_json::json;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Bundle {
    /// The thread's id
    thread: ThreadId,
    /// The tar.gz to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    options: ClientOptions,
}

impl Bundle {
    pub(crate) async fn run(self) -> Result<()> {
        let sha256 = self.options.connect()?.save_bundle(self.thread, &self.out).await?;
        report(&self.out, &sha256, self.options.json)
    }
}

pub(super) fn report(out: &Path, sha256: &str, json: bool) -> Result<()> {
    let file = out.to_string_lossy();
    let warnings = playhead_exporter::bundle_warnings(out)?;
    if json {
        return Ok(output::json_lines([
            json!({"file": file, "sha256": sha256, "complete": warnings.is_empty(), "warnings": warnings}),
        ])?);
    }
    warnings.iter().for_each(|warning| output::note(warning));
    Ok(output::line(&format!("Wrote {}, with the SHA-256 {sha256}", output::printable(&file)))?)
}
