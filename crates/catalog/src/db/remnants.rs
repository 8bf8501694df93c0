//! What SQLite's files still hold of deleted rows.
//!
//! It zeroes a deleted row, but its write-ahead log keeps the old pages until it is emptied. And when it moves rows
//! between pages, it can leave copies in their unused space, which only `VACUUM` removes.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use tokio::{sync::Mutex, time::Instant};

use super::{Database, Pool, native_sql};
use crate::Result;

/// `VACUUM` holds up writers, so it rests this many times as long as it ran.
const REST: u32 = 20;
/// For destroyed keys that no erasure waits for.
const ROUTINE_INTERVAL: Duration = Duration::from_secs(3600);

pub(crate) struct Remnants {
    in_log: AtomicBool,
    in_pages: AtomicBool,
    rested_at: Mutex<Instant>,
}

impl Default for Remnants {
    /// The process before this one may have left some.
    fn default() -> Self {
        Self { in_log: true.into(), in_pages: true.into(), rested_at: Mutex::new(Instant::now()) }
    }
}

impl Database {
    /// Call it after the commit.
    pub(crate) fn note_deleted_keys(&self) {
        self.remnants.in_log.store(true, Ordering::Release);
        self.remnants.in_pages.store(true, Ordering::Release);
    }

    pub(crate) async fn purge_deleted_keys(&self) -> Result<()> {
        if self.remnants.rested_at.try_lock().is_ok_and(|since| since.elapsed() > ROUTINE_INTERVAL) {
            self.vacuum().await?;
        }
        if self.remnants.in_log.swap(false, Ordering::AcqRel) { self.empty_log().await.map(drop) } else { Ok(()) }
    }

    /// False if a reader was in the way.
    pub(crate) async fn purge(&self) -> Result<bool> {
        self.vacuum().await?;
        self.empty_log().await
    }

    async fn vacuum(&self) -> Result<()> {
        let mut rested_at = self.remnants.rested_at.lock().await;
        let Pool::Sqlite(writer, _) = self.writer() else { return Ok(()) };
        if !self.remnants.in_pages.load(Ordering::Acquire) {
            return Ok(());
        }
        tokio::time::sleep_until(*rested_at).await;
        let mut connection = writer.lease().await?;
        let started = Instant::now();
        // The copy would otherwise be made in memory. It holds live rows only.
        connection.apart(|it| it.execute_batch("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")).await?;
        // While this holds the one writer, nothing has been deleted since.
        self.remnants.in_pages.store(false, Ordering::Release);
        self.remnants.in_log.store(true, Ordering::Release);
        *rested_at = Instant::now() + started.elapsed() * REST;
        Ok(())
    }

    async fn empty_log(&self) -> Result<bool> {
        if !self.is_sqlite() {
            return Ok(true);
        }
        let busy =
            native_sql!("PRAGMA wal_checkpoint(TRUNCATE)").one(self.writer(), |row| row.get::<i64>("busy")).await;
        if !matches!(busy, Ok(0)) {
            self.remnants.in_log.store(true, Ordering::Release);
        }
        Ok(busy? == 0)
    }
}
