use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use playhead_exporter::verify_folder;
use serde_json::json;

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Verify {
    /// The evidence folder
    path: PathBuf,
    #[command(flatten)]
    options: ClientOptions,
}

impl Verify {
    pub(crate) fn run(self) -> Result<bool> {
        let problems =
            verify_folder(&self.path).with_context(|| format!("cannot read the folder {}", self.path.display()))?;
        if self.options.json {
            output::json_lines([json!({"ok": problems.is_empty(), "problems": problems, "signature": "unchecked"})])?;
        } else if problems.is_empty() {
            output::line(
                "Every file matches its checksum. The signature is unchecked, so this does not show who wrote them.",
            )?;
        } else {
            problems.iter().try_for_each(|problem| output::line(&problem.to_string()))?;
        }
        if !problems.is_empty() {
            output::complain(&format!(
                "{} has {}",
                self.path.display(),
                output::counted(problems.len() as u64, "problem")
            ));
        }
        Ok(problems.is_empty())
    }
}
