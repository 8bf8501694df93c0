use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{backup, output, server::DEFAULT_DATA};

#[derive(Args)]
pub(crate) struct Restore {
    /// A folder that `playhead backup` wrote
    backup: PathBuf,
    /// The data folder; no server may run on it
    #[arg(long, env = "PLAYHEAD_DATA", value_name = "DIR", default_value = DEFAULT_DATA)]
    data: PathBuf,
    /// Move what the data folder holds aside; its erasures, holds and revocations stay in force
    #[arg(long)]
    replace: bool,
    /// A later backup or data folder, whose erasures, holds and revocations are to stay in force too
    #[arg(long, value_name = "DIR")]
    erasures_from: Vec<PathBuf>,
}

impl Restore {
    pub(crate) async fn run(self) -> Result<()> {
        let restored = backup::restore(&self.backup, &self.data, self.replace, &self.erasures_from).await?;
        output::line(&format!(
            "Restored {} as it was at {}. The server repeats {} and {} before it serves.",
            self.data.display(),
            restored.manifest.created_at,
            output::counted(restored.later.erasures as u64, "later erasure"),
            output::counted(restored.later.decisions as u64, "other decision")
        ))?;
        if let Some(old) = restored.replaced {
            output::note(&format!("The earlier content is in {}. No erasure reaches it: delete it.", old.display()));
        }
        if !restored.later.is_whole {
            output::note(
                "Later erasures, holds and revocations may be missing: repeat them, or see --erasures-from. Nothing is \
                 swept until you run `playhead retention confirm`.",
            );
        }
        Ok(())
    }
}
