//! Runs a statement on SQLite.

use std::sync::Arc;

use playhead_sqlite::{
    Lease,
    rusqlite::{self, Connection, types},
};
use tokio::sync::mpsc;

use super::{Statement, connection::Work, values::Value};
use crate::Result;

/// A long read sends its rows so many at a time.
const ROWS_PER_PARCEL: usize = 256;
/// A checkpoint would sync too, so it is left to the next write.
const UNSYNCED: &str = "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0";
/// In pages. A page that changes many times between two checkpoints goes to the main file once.
pub(super) const SYNCED: &str = "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 16384";

pub(crate) struct SqliteRow {
    names: Arc<[String]>,
    values: Vec<types::Value>,
}

impl SqliteRow {
    pub(crate) fn value(&self, name: &str) -> Option<&types::Value> {
        self.names.iter().position(|it| it == name).map(|place| &self.values[place])
    }
}

impl Statement {
    /// Gives `take` each row until it gives false, and then the number of rows that a write changed.
    pub(crate) async fn on_sqlite(
        self,
        lease: &mut Lease,
        work: Work,
        mut take: impl FnMut(SqliteRow) -> Result<bool>,
    ) -> Result<u64> {
        let (rows, changed) = match work {
            Work::Reads if self.is_long => return self.stream(lease, take).await.map(|()| 0),
            Work::Reads => match lease.read_if_brief(|it| self.collect(it)).await? {
                Some((rows, _)) => (rows, 0),
                None => return self.stream(lease, take).await.map(|()| 0),
            },
            Work::BriefWrites => lease.here(|it| self.collect(it)).await?,
            Work::LongWrites => match lease.read_if_brief(|it| self.collect_if_read_only(it)).await?.flatten() {
                Some(rows) => (rows, 0),
                None => lease.apart(move |it| self.collect(it)).await?,
            },
        };
        for row in rows {
            if !take(row)? {
                break;
            }
        }
        Ok(changed)
    }

    /// For one write by key.
    pub(crate) async fn unsynced_on_sqlite(self, lease: &mut Lease) -> Result<u64> {
        self.note_site();
        let write = move |connection: &Connection| {
            connection.execute_batch(UNSYNCED)?;
            let outcome = self.collect(connection);
            // A panic closes the connection, which must never go on without syncing.
            connection.execute_batch(SYNCED).expect("outside a transaction this only sets two numbers");
            outcome
        };
        Ok(lease.here_unless_locked(write).await?.1)
    }

    async fn stream(self, lease: &mut Lease, mut take: impl FnMut(SqliteRow) -> Result<bool>) -> Result<()> {
        let (sender, mut parcels) = mpsc::channel(2);
        let send = move |connection: &Connection| {
            let mut parcel = Vec::new();
            self.step(connection, |row| {
                parcel.push(row);
                parcel.len() < ROWS_PER_PARCEL || sender.blocking_send(std::mem::take(&mut parcel)).is_ok()
            })?;
            // Nobody listens once `take` has had enough.
            let _ = sender.blocking_send(parcel);
            Ok(())
        };
        let receive = async move {
            while let Some(parcel) = parcels.recv().await {
                for row in parcel {
                    if !take(row)? {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let (sent, received) = tokio::join!(lease.apart(send), receive);
        sent.map_err(Into::into).and(received)
    }

    /// SQLite says whether a statement writes. One that is not cached would be prepared twice to learn it.
    fn collect_if_read_only(&self, connection: &Connection) -> rusqlite::Result<Option<Vec<SqliteRow>>> {
        let is_read_only = self.is_cached && connection.prepare_cached(&self.text)?.readonly();
        is_read_only.then(|| self.collect(connection).map(|(rows, _)| rows)).transpose()
    }

    fn collect(&self, connection: &Connection) -> rusqlite::Result<(Vec<SqliteRow>, u64)> {
        let mut rows = Vec::new();
        self.step(connection, |row| {
            rows.push(row);
            true
        })?;
        Ok((rows, connection.changes()))
    }

    fn step(&self, connection: &Connection, mut take: impl FnMut(SqliteRow) -> bool) -> rusqlite::Result<()> {
        let (mut cached, mut once);
        let prepared = if self.is_cached {
            cached = connection.prepare_cached(&self.text)?;
            &mut *cached
        } else {
            once = connection.prepare(&self.text)?;
            &mut once
        };
        // SQLite takes `$2` for a name, and numbers the names as they first appear.
        for place in 1..=prepared.parameter_count() {
            let name = prepared.parameter_name(place).unwrap_or("?");
            let value = name[1..].parse::<usize>().ok().and_then(|number| self.values.get(number.checked_sub(1)?));
            match value.ok_or_else(|| rusqlite::Error::InvalidParameterName(name.into()))? {
                Value::Text(text) => prepared.raw_bind_parameter(place, text)?,
                Value::Integer(number) => prepared.raw_bind_parameter(place, number)?,
            }
        }
        let (mut rows, mut names) = (prepared.raw_query(), None::<Arc<[String]>>);
        while let Some(row) = rows.next()? {
            // Only now, since a first step prepares the statement anew if the schema has changed.
            let names = names.get_or_insert_with(|| row.as_ref().column_names().map(Into::into).collect());
            let values = (0..names.len()).map(|place| row.get(place)).collect::<Result<_, _>>()?;
            if !take(SqliteRow { names: names.clone(), values }) {
                break;
            }
        }
        Ok(())
    }
}
