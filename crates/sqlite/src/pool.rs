//! Opens connections as they are needed, and lends them in the order in which they were asked for.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    task::spawn_blocking,
    time::timeout,
};

use crate::{Error, Lease, Result};

pub const CONNECTION_WAIT: Duration = Duration::from_secs(10);
const CACHED_STATEMENTS: usize = 128;

#[derive(Clone)]
pub struct Options {
    /// A missing file is made.
    pub path: PathBuf,
    pub connections: u32,
    /// Run on each new connection.
    pub setup: String,
    /// For a lock that another connection holds.
    pub lock_wait: Duration,
}

/// Clones share their connections.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    options: Options,
    idle: Mutex<Vec<Connection>>,
    turns: Arc<Semaphore>,
}

/// Goes back to its pool from whichever thread drops it, with no transaction open.
pub(crate) struct Lent {
    connection: Option<Connection>,
    pool: Pool,
    _turn: OwnedSemaphorePermit,
}

impl Pool {
    /// Fails if a first connection cannot be opened.
    pub async fn open(options: Options) -> Result<Self> {
        let pool = Self::unopened(options);
        pool.lease().await.map(|_| pool)
    }

    pub fn unopened(mut options: Options) -> Self {
        // SQLite takes a name that starts with `file:` for a URI.
        options.path = std::path::absolute(&options.path).unwrap_or(options.path);
        let turns = Semaphore::new(options.connections as usize).into();
        Self(Arc::new(Shared { options, idle: Mutex::default(), turns }))
    }

    pub fn path(&self) -> &Path {
        &self.0.options.path
    }

    pub async fn lease(&self) -> Result<Lease> {
        let turn = timeout(CONNECTION_WAIT, self.0.turns.clone().acquire_owned()).await;
        let turn = turn.map_err(|_| Error::NoneFree)?.map_err(|_| Error::Closed)?;
        let mut lent = Lent { connection: self.idle().pop(), pool: self.clone(), _turn: turn };
        if lent.connection.is_none() {
            let connect = move || {
                lent.connection = Some(connect(&lent.pool.0.options)?);
                Ok::<_, Error>(lent)
            };
            lent = spawn_blocking(connect).await.map_err(|_| Error::Cancelled)??;
        }
        Ok(Lease::new(lent))
    }

    /// Waits for the connections that are lent. A file's last connection folds its write-ahead log into it.
    pub async fn close(&self) {
        let _all = self.0.turns.acquire_many(self.0.options.connections).await;
        self.0.turns.close();
        let idle = std::mem::take(&mut *self.idle());
        let _ = spawn_blocking(move || drop(idle)).await;
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn connect(options: &Options) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(&options.path, flags)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.busy_timeout(options.lock_wait)?;
    connection.execute_batch(&options.setup)?;
    Ok(connection)
}

impl Lent {
    pub(crate) fn connection(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("only dropping takes the connection")
    }

    pub(crate) fn lock_wait(&self) -> Duration {
        self.pool.0.options.lock_wait
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        let is_sound = |it: &Connection| it.is_autocommit() || it.execute_batch("ROLLBACK").is_ok();
        let sound = self.connection.take().filter(|it| !std::thread::panicking() && is_sound(it));
        self.pool.idle().extend(sound);
    }
}
