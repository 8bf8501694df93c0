//! The end of the rows that outlast evidence: the audit trail, and what recognises a retry.

use std::time::Duration;

use crate::{GovernanceCatalog, Result, db::sql};

/// Other writers wait for each deletion.
const ROWS_AT_ONCE: usize = 1000;

impl GovernanceCatalog {
    /// A project that has a legal hold keeps its whole trail. So do all, while a restore may have lost holds.
    pub async fn trim_audit(&self, life: Duration) -> Result<()> {
        if self.awaits_confirmation().await? {
            return Ok(());
        }
        self.trim(("audit", "id"), "project_id NOT IN (SELECT project_id FROM holds)", life).await
    }

    pub async fn trim_idempotency(&self, life: Duration) -> Result<()> {
        self.trim(("idempotency", "key_hash"), "1 = 1", life).await
    }

    /// An index by time would cost every write. So a reader does the long search, and the writer stops at what it found.
    async fn trim(&self, (table, key): (&str, &str), only: &str, life: Duration) -> Result<()> {
        let oldest = self.catalog.clock.now().before(life);
        let due = format!("SELECT {key} FROM {table} WHERE created_at < $1 AND {only} LIMIT $2");
        loop {
            let search = sql!("SELECT count(*) AS n FROM ({due}) AS due", oldest, ROWS_AT_ONCE);
            let count = search.long().count(self.catalog.db.reader()).await?;
            if count == 0 {
                return Ok(());
            }
            sql!("DELETE FROM {table} WHERE {key} IN ({due})", oldest, count).execute(self.catalog.db.writer()).await?;
        }
    }
}
