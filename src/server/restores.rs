//! Before a server serves, it gives a restored catalog what was decided and erased after its backup.

use std::fs;

use anyhow::{Context, Result};
use playhead_exporter::Eraser;
use playhead_ledger::Ledger;

use super::data_folder::{DataFolder, UNCONFIRMED};

pub(super) async fn catch_up(folder: &DataFolder, ledger: &Ledger, eraser: &Eraser) -> Result<()> {
    let governance = &ledger.governance;
    let note = folder.path(UNCONFIRMED);
    let has_moved = governance.has_moved().await?;
    let decisions = ledger.reconcile().await.context("cannot make sure that what was held or revoked stays so")?;
    let erasures = eraser.apply_tombstones().await.context("cannot make sure that what was erased stays so")?;
    let was_behind = decisions + erasures > 0;
    if was_behind {
        tracing::warn!(decisions, erasures, "the catalog is older than these; they were applied again");
    }
    // A store that knows nothing later may have been restored to the same moment.
    if note.exists() || has_moved && !was_behind {
        governance.await_confirmation().await?;
    }
    governance.note_home().await?;
    governance.begin_decisions().await?;
    ledger.copy_new().await?;
    if note.exists() {
        fs::remove_file(&note)?;
    }
    if governance.awaits_confirmation().await? {
        tracing::warn!("nothing is swept: {}", playhead_catalog::Refusal::RestoreUnconfirmed);
    }
    Ok(())
}
