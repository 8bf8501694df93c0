//! The end of the rows that outlast evidence: the audit trail, and what recognises a retry.

use std::time::Duration;

use crate::{GovernanceCatalog, Result, db::sql};

/// Other writers wait for each deletion.
const ROWS_AT_ONCE: u64 = 1000;

impl GovernanceCatalog {
    /// A project that has a legal hold keeps its whole trail. So do all, while a restore may have lost holds.
    pub async fn trim_audit(&self, life: Duration) -> Result<()> {
        let oldest = self.catalog.clock.now().before(life);
        let some = || {
            sql!(
                "DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE created_at < $1
                    AND project_id NOT IN (SELECT project_id FROM holds) LIMIT {ROWS_AT_ONCE})",
                oldest
            )
        };
        while !self.awaits_confirmation().await? && some().execute(self.catalog.db.writer()).await? == ROWS_AT_ONCE {}
        Ok(())
    }

    pub async fn trim_idempotency(&self, life: Duration) -> Result<()> {
        let oldest = self.catalog.clock.now().before(life);
        let some = || {
            sql!(
                "DELETE FROM idempotency
                 WHERE key_hash IN (SELECT key_hash FROM idempotency WHERE created_at < $1 LIMIT {ROWS_AT_ONCE})",
                oldest
            )
        };
        while some().execute(self.catalog.db.writer()).await? == ROWS_AT_ONCE {}
        Ok(())
    }
}
