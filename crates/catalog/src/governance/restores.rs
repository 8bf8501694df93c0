//! A catalog that was restored without its later decisions sweeps nothing, until an administrator confirms it.

use playhead_model::{Action, Audited};

use crate::{
    Act, GovernanceCatalog, Refusal, Result,
    db::{Connection, native_sql, sql},
    governance::decisions::Decision,
};

impl GovernanceCatalog {
    pub async fn awaits_confirmation(&self) -> Result<bool> {
        awaits_confirmation(&mut self.catalog.db.reader().acquire().await?).await
    }

    /// It is a decision itself, so that a second restore does not lift it.
    pub async fn await_confirmation(&self) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.decide_and_enact(&mut tx, None, Decision::Restored { is_confirmed: false }).await?;
        tx.commit().await
    }

    pub async fn confirm_restore(&self, act: &Act) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        if awaits_confirmation(&mut tx).await? {
            self.catalog.decide_and_enact(&mut tx, None, Decision::Restored { is_confirmed: true }).await?;
            self.catalog.audit_in(&mut tx, act, Action::Confirmed, None, (Audited::Project, String::new())).await?;
        }
        tx.commit().await
    }

    /// Whether PostgreSQL holds the catalog in another place than at the last [`note_home`](Self::note_home), as it
    /// does after any restore.
    pub async fn has_moved(&self) -> Result<bool> {
        let Some(home) = self.home().await? else { return Ok(false) };
        let other = native_sql!("SELECT count(*) AS n FROM settings WHERE name = 'home' AND value <> $1", home);
        Ok(other.count(self.catalog.db.reader()).await? == 1)
    }

    pub async fn note_home(&self) -> Result<()> {
        let Some(home) = self.home().await? else { return Ok(()) };
        let upsert = native_sql!(
            "INSERT INTO settings (name, value) VALUES ('home', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1 WHERE settings.value <> $1",
            home
        );
        upsert.execute(self.catalog.db.writer()).await.map(drop)
    }

    /// A dump is restored into new tables, and a recovery to a point in time begins a new timeline.
    async fn home(&self) -> Result<Option<String>> {
        if self.catalog.db.is_sqlite() {
            return Ok(None);
        }
        let text = |query: &str| {
            native_sql!("SELECT {query} AS home").one(self.catalog.db.reader(), |row| row.get::<String>("home"))
        };
        let table = text(
            "(SELECT oid FROM pg_database WHERE datname = current_database()) || ' ' || 'settings'::regclass::oid",
        );
        // Some hosted servers have no log of this kind to name.
        let timeline = text("left(pg_walfile_name(pg_current_wal_insert_lsn()), 8)").await.unwrap_or_default();
        Ok(Some(format!("{} {timeline}", table.await?)))
    }
}

async fn awaits_confirmation(connection: &mut Connection) -> Result<bool> {
    Ok(sql!("SELECT count(*) AS n FROM settings WHERE name = 'unconfirmed'").count(connection).await? == 1)
}

pub(crate) async fn check_confirmed(connection: &mut Connection) -> Result<()> {
    if awaits_confirmation(connection).await? { Err(Refusal::RestoreUnconfirmed.into()) } else { Ok(()) }
}
