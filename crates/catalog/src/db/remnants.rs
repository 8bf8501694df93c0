//! What SQLite's files still hold of deleted rows.
//!
//! It zeroes a deleted row, and the unused space of the main file's pages is blanked as they are written. But its
//! write-ahead log keeps the old pages until it is emptied. A file that another program or an earlier version has written
//! to can also have copies of rows in its unused space, which takes a `VACUUM`.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use playhead_sqlite::{Lease, is_unused_space_blank, rusqlite::Connection};
use tokio::{sync::Mutex, time::Instant};

use super::{Database, Pool};
use crate::Result;

/// `VACUUM` holds up writers, so it rests this many times as long as it ran.
const REST: u32 = 20;
/// For destroyed keys that no erasure waits for.
const ROUTINE_INTERVAL: Duration = Duration::from_secs(3600);
const FIRST_READ: &str = "SELECT count(*) FROM sqlite_schema";

pub(crate) struct Remnants {
    in_log: AtomicBool,
    /// When the main file was last read, or when the rest after a `VACUUM` ends.
    settled_at: Mutex<Instant>,
}

impl Default for Remnants {
    /// The process before this one may have left some.
    fn default() -> Self {
        Self { in_log: true.into(), settled_at: Mutex::new(Instant::now()) }
    }
}

impl Database {
    /// Call it after the commit.
    pub(crate) fn note_deleted_keys(&self) {
        self.remnants.in_log.store(true, Ordering::Release);
    }

    pub(crate) async fn purge_deleted_keys(&self) -> Result<()> {
        // A purge that is under way reads the main file, and emptying the log would wait for that.
        let (Pool::Sqlite(writer, _), Ok(settled_at)) = (self.writer(), self.remnants.settled_at.try_lock()) else {
            return Ok(());
        };
        if settled_at.elapsed() > ROUTINE_INTERVAL {
            drop(settled_at);
            self.purge().await?;
        } else if self.remnants.in_log.load(Ordering::Acquire) {
            self.empty_log(&mut writer.lease().await?).await?;
        }
        Ok(())
    }

    /// False if a reader was in the way.
    pub(crate) async fn purge(&self) -> Result<bool> {
        let (Pool::Sqlite(readers, _), Pool::Sqlite(writers, _)) = (self.reader(), self.writer()) else {
            return Ok(true);
        };
        let mut settled_at = self.remnants.settled_at.lock().await;
        let (mut reader, mut writer) = (readers.lease().await?, writers.lease().await?);
        if !self.empty_log(&mut writer).await? {
            return Ok(false);
        }
        // This keeps the main file as it is, while writes go on in the log.
        reader.apart(|it| it.execute_batch("BEGIN").and_then(|()| it.query_row(FIRST_READ, [], |_| Ok(())))).await?;
        drop(writer);
        if reader.apart(is_unused_space_blank).await? {
            *settled_at = Instant::now();
            return Ok(true);
        }
        drop(reader);
        tracing::info!("rebuilding the catalog's file, to remove the copies of rows in its unused space");
        tokio::time::sleep_until(*settled_at).await;
        let (mut writer, started) = (writers.lease().await?, Instant::now());
        // The copy would otherwise be made in memory. It holds live rows only.
        writer.apart(|it| it.execute_batch("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")).await?;
        *settled_at = Instant::now() + started.elapsed() * REST;
        self.empty_log(&mut writer).await
    }

    async fn empty_log(&self, writer: &mut Lease) -> Result<bool> {
        self.note_deleted_keys();
        let empty = |connection: &Connection| {
            let is_busy: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get("busy"))?;
            // Cached pages have their unused space as it was, and would bring that back to the log.
            connection.execute_batch("PRAGMA shrink_memory").map(|()| !is_busy)
        };
        let is_emptied = writer.apart(empty).await?;
        // While this holds the one writer, nothing has been deleted since.
        self.remnants.in_log.store(!is_emptied, Ordering::Release);
        Ok(is_emptied)
    }
}
