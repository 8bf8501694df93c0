//! How SQLite and PostgreSQL are opened, migrated and locked.

use std::{
    cmp::Ordering,
    path::{Path, PathBuf},
    time::Duration,
};

use playhead_sqlite::CONNECTION_WAIT;
use sqlx::{
    AssertSqlSafe, Connection, Executor, SqlSafeStr, SqliteConnection,
    any::AnyPoolOptions,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
    sqlite::SqliteConnectOptions,
};

use crate::{
    Error, Result,
    connection::{Pool, Transaction, Writes},
    postgres_url::with_safe_tls,
    remnants::Remnants,
    statement::{Statement, sql},
};

/// A released migration never changes: its checksum is stored.
const MIGRATIONS: &[(&str, &str)] = &[
    ("pipeline", include_str!("../migrations/0001_pipeline.sql")),
    ("review", include_str!("../migrations/0002_review.sql")),
    ("changes", include_str!("../migrations/0003_changes.sql")),
    ("analytics", include_str!("../migrations/0004_analytics.sql")),
    ("cluster", include_str!("../migrations/0005_cluster.sql")),
    ("viewer", include_str!("../migrations/0006_viewer.sql")),
    ("runs", include_str!("../migrations/0007_runs.sql")),
    ("snapshots", include_str!("../migrations/0008_snapshots.sql")),
    ("detectors", include_str!("../migrations/0009_detectors.sql")),
    ("defaults", include_str!("../migrations/0010_defaults.sql")),
];

const SQLITE_LOCK_WAIT: Duration = Duration::from_secs(1);
const SQLITE_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY";
/// A checkpoint would sync too, so it is left to the other writer.
const SQLITE_UNSYNCED: &str = "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0";

#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    /// A `postgres://` URL, which may hold a password.
    Postgres(String),
}

impl Location {
    /// Connects once. Opening a catalog would hide why it cannot connect behind its pool's time-out.
    pub async fn reach(&self) -> Result<()> {
        if let Self::Postgres(url) = self {
            sqlx::PgConnection::connect(&with_safe_tls(url)?).await?;
        }
        Ok(())
    }
}

pub(crate) struct Database {
    reader: Pool,
    /// SQLite has one writer at a time. A pool of one queues them in order, where its own lock would have them sleep.
    writer: Pool,
    /// SQLite's second writer, which is used in the first one's turn.
    unsynced: Option<playhead_sqlite::Pool>,
    pub(crate) remnants: Remnants,
}

impl Database {
    pub(crate) async fn connect(location: &Location) -> Result<Self> {
        let (writer, reader, unsynced) = match location {
            Location::Sqlite(path) => (
                Pool::Sqlite(playhead_sqlite::Pool::open(sqlite_options(path, 1, "")).await?),
                Pool::Sqlite(playhead_sqlite::Pool::open(sqlite_options(path, 8, "")).await?),
                Some(playhead_sqlite::Pool::unopened(sqlite_options(path, 1, SQLITE_UNSYNCED))),
            ),
            Location::Postgres(url) => {
                let pool = postgres_pool(url).await?;
                (pool.clone(), pool, None)
            }
        };
        Ok(Self { reader, writer, unsynced, remnants: Remnants::default() })
    }

    pub(crate) fn is_sqlite(&self) -> bool {
        matches!(self.writer, Pool::Sqlite(_))
    }

    pub(crate) fn reader(&self) -> &Pool {
        &self.reader
    }

    pub(crate) fn writer(&self) -> &Pool {
        &self.writer
    }

    pub(crate) async fn write(&self) -> Result<Transaction> {
        self.begin_write(Writes::MayBeLong).await
    }

    /// For a transaction whose writes each touch a few rows, by key.
    pub(crate) async fn write_briefly(&self) -> Result<Transaction> {
        self.begin_write(Writes::Brief).await
    }

    /// For one write by key, which need outlast a power cut only once a later write does. Gives the rows changed.
    pub(crate) async fn write_unsynced(&self, statement: Statement) -> Result<u64> {
        let mut turn = self.writer.acquire().await?;
        match &self.unsynced {
            Some(pool) => statement.briefly_on_sqlite(&mut pool.lease().await?).await,
            None => statement.execute(&mut turn).await,
        }
    }

    async fn begin_write(&self, writes: Writes) -> Result<Transaction> {
        self.writer.begin(if self.is_sqlite() { "BEGIN IMMEDIATE" } else { "BEGIN" }, writes).await
    }

    /// A transaction whose reads all see one moment.
    pub(crate) async fn snapshot(&self) -> Result<Transaction> {
        let begin = if self.is_sqlite() { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };
        self.reader.begin(begin, Writes::MayBeLong).await
    }

    /// Ends a `SELECT` in a write, to lock its rows. SQLite's one writer needs no lock.
    pub(crate) fn lock(&self, strength: &str) -> String {
        if self.is_sqlite() { String::new() } else { format!("FOR {strength}") }
    }

    pub(crate) async fn close(&self) {
        self.reader.close().await;
        if let Some(pool) = &self.unsynced {
            pool.close().await;
        }
        self.writer.close().await;
    }

    /// Fails unless the catalog has this version's format.
    pub(crate) async fn check_format(&self) -> Result<()> {
        let tables = match self.is_sqlite() {
            true => sql!("SELECT count(*) AS n FROM sqlite_schema WHERE name = '_sqlx_migrations'"),
            false => sql!("SELECT count(to_regclass('_sqlx_migrations')) AS n"),
        };
        let version = match tables.count(&self.reader).await? {
            0 => 0,
            _ => sql!("SELECT coalesce(max(version), 0) AS n FROM _sqlx_migrations").count(&self.reader).await?,
        };
        match version.cmp(&MIGRATIONS.len()) {
            Ordering::Less => Err(Error::NotMigrated { version, current: MIGRATIONS.len() }),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(Error::TooNew(version as i64)),
        }
    }

    pub(crate) async fn migrate(&self) -> Result<()> {
        let serial = match self.is_sqlite() {
            true => "INTEGER PRIMARY KEY AUTOINCREMENT",
            false => "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        };
        let migrations = MIGRATIONS.iter().zip(1..).map(|((name, text), version)| {
            // A checkout's line endings must not change the checksum.
            let text = AssertSqlSafe(text.replace("\r\n", "\n").replace("{serial}", serial)).into_sql_str();
            Migration::new(version, (*name).into(), MigrationType::Simple, text, false)
        });
        let migrator = Migrator::with_migrations(migrations.collect());
        let migrated = match &self.writer {
            Pool::Postgres(pool) => migrator.run(pool).await,
            // sqlx keeps the record of migrations, so it has a connection of its own for them.
            Pool::Sqlite(pool) => {
                let options = SqliteConnectOptions::new().filename(pool.path());
                let mut connection = SqliteConnection::connect_with(&options).await?;
                connection.execute(SQLITE_SETUP).await?;
                let migrated = migrator.run(&mut connection).await;
                connection.close().await?;
                migrated
            }
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(version) => Error::TooNew(version),
            error => Error::Migration(error),
        })
    }
}

fn sqlite_options(path: &Path, connections: u32, own_setup: &str) -> playhead_sqlite::Options {
    let setup = format!("{SQLITE_SETUP}; {own_setup}");
    playhead_sqlite::Options { path: path.into(), connections, setup, lock_wait: SQLITE_LOCK_WAIT }
}

async fn postgres_pool(url: &str) -> Result<Pool> {
    // An acknowledged upload must survive even where the server is set to commit without waiting.
    const SETTINGS: &str = "SET client_min_messages = warning; SET idle_in_transaction_session_timeout = '60s';
        SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
    sqlx::any::install_default_drivers();
    let options = AnyPoolOptions::new()
        .max_connections(16)
        .acquire_timeout(CONNECTION_WAIT)
        .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }));
    Ok(Pool::Postgres(options.connect(&with_safe_tls(url)?).await?))
}
