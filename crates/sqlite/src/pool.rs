//! Opens connections as they are needed, and lends them in the order in which they were asked for.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use deadpool::{
    Runtime, Status,
    managed::{self, Metrics, Object, PoolError, QueueMode, RecycleResult},
};
use rusqlite::{Connection, OpenFlags, config::DbConfig};
use tokio::task::spawn_blocking;

use crate::{Error, Lease, Result, blanking};

pub const CONNECTION_WAIT: Duration = Duration::from_secs(10);
const CACHED_STATEMENTS: usize = 128;
const CLOSING_POLL: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub struct Options {
    /// A missing file is made.
    pub path: PathBuf,
    pub connections: usize,
    /// Run on each new connection.
    pub setup: String,
    /// For a lock that another connection holds.
    pub lock_wait: Duration,
    /// Whether the unused space of each page is zeroed as the page goes to the main file.
    pub blanks_unused_space: bool,
}

/// Clones share their connections.
#[derive(Clone)]
pub struct Pool {
    connections: managed::Pool<Options>,
    is_closing: Arc<AtomicBool>,
}

/// Goes back to its pool from whichever thread drops it, with no transaction open.
pub(crate) struct Lent {
    connection: Option<Object<Options>>,
    pub(crate) lock_wait: Duration,
}

impl managed::Manager for Options {
    type Type = Connection;
    type Error = Error;

    async fn create(&self) -> Result<Connection> {
        let options = self.clone();
        Ok(spawn_blocking(move || connect(&options)).await.map_err(|_| Error::Cancelled)??)
    }

    /// [`Lent`] has ended its transaction at once, since that may hold the file's lock.
    async fn recycle(&self, _: &mut Connection, _: &Metrics) -> RecycleResult<Error> {
        Ok(())
    }
}

impl Pool {
    /// Fails if a first connection cannot be opened.
    pub async fn open(mut options: Options) -> Result<Self> {
        // SQLite takes a name that starts with `file:` for a URI.
        options.path = std::path::absolute(&options.path).unwrap_or(options.path);
        let connections = options.connections;
        let pool = managed::Pool::builder(options)
            .max_size(connections)
            // The connection that was used last has the statements and the pages in its caches.
            .queue_mode(QueueMode::Lifo)
            .runtime(Runtime::Tokio1)
            .wait_timeout(Some(CONNECTION_WAIT));
        let pool =
            Self { connections: pool.build().expect("the time-out has its runtime"), is_closing: Arc::default() };
        pool.lease().await.map(|_| pool)
    }

    pub async fn lease(&self) -> Result<Lease> {
        if self.is_closing.load(Ordering::SeqCst) {
            return Err(Error::Closed);
        }
        let connection = self.connections.get().await.map_err(|error| match error {
            PoolError::Backend(error) => error,
            PoolError::Timeout(_) => Error::NoneFree,
            _ => Error::Closed,
        })?;
        Ok(Lease::new(Lent { connection: Some(connection), lock_wait: self.connections.manager().lock_wait }))
    }

    /// Lends no more, and waits for what is lent. A file's last connection folds its write-ahead log into it.
    pub async fn close(&self) {
        self.is_closing.store(true, Ordering::SeqCst);
        let is_in_use = |status: Status| status.available < status.size || status.waiting > 0;
        while is_in_use(self.connections.status()) {
            tokio::time::sleep(CLOSING_POLL).await;
        }
        let pool = self.connections.clone();
        let _ = spawn_blocking(move || pool.close()).await;
    }
}

fn connect(options: &Options) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = match options.blanks_unused_space {
        true => Connection::open_with_flags_and_vfs(&options.path, flags, blanking::file_system())?,
        false => Connection::open_with_flags(&options.path, flags)?,
    };
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    // A plan may otherwise depend on the parameters, and its statement is then compiled again for each run.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.busy_timeout(options.lock_wait)?;
    connection.execute_batch(&options.setup)?;
    Ok(connection)
}

impl Lent {
    pub(crate) fn connection(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("only dropping takes the connection")
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        let is_sound = |it: &Connection| it.is_autocommit() || it.execute_batch("ROLLBACK").is_ok();
        if let Some(unsound) = self.connection.take_if(|it| std::thread::panicking() || !is_sound(it)) {
            drop(Object::take(unsound));
        }
    }
}
