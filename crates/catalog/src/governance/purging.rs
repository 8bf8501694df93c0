//! Destroying the keys whose time is up, and what the database itself still holds of them.

use crate::{GovernanceCatalog, Result, db::sql};

impl GovernanceCatalog {
    /// Destroys the keys whose time is up, and removes what the database still holds of destroyed keys.
    pub async fn sweep_keys(&self) -> Result<()> {
        let now = self.catalog.clock.now();
        let due = sql!("SELECT count(*) AS n FROM attempts WHERE expires_at <= $1 AND committed = 0", now);
        if due.count(self.catalog.db.reader()).await? > 0 {
            sql!("DELETE FROM attempts WHERE expires_at <= $1 AND committed = 0", now)
                .execute(self.catalog.db.writer())
                .await?;
            self.catalog.db.note_deleted_keys();
        }
        self.expire_raw().await?;
        self.catalog.db.purge_deleted_keys().await
    }

    /// Removes what SQLite's files still hold of deleted and replaced rows. False if it must be tried again.
    pub async fn purge(&self) -> Result<bool> {
        self.catalog.db.purge().await
    }

    /// PostgreSQL keeps dead rows, which [`purge`](Self::purge) does not reach.
    pub fn is_embedded(&self) -> bool {
        self.catalog.db.is_sqlite()
    }
}
