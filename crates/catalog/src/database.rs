//! How SQLite and PostgreSQL are opened, migrated and locked.

use std::{cmp::Ordering, path::PathBuf, time::Duration};

use sqlx::{
    Any, AnyPool, AssertSqlSafe, Executor, SqlSafeStr,
    any::AnyPoolOptions,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

use crate::{Error, Result, remnants::Remnants, statement::sql};

pub(crate) type Transaction = sqlx::Transaction<'static, Any>;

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
];

const CONNECTION_WAIT: Duration = Duration::from_secs(10);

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
            <sqlx::PgConnection as sqlx::Connection>::connect(url).await?;
        }
        Ok(())
    }
}

pub(crate) struct Database {
    pub(crate) is_sqlite: bool,
    reader: AnyPool,
    /// SQLite has one writer at a time. A pool of one queues them in order, where its own lock would have them sleep.
    writer: AnyPool,
    pub(crate) remnants: Remnants,
}

impl Database {
    pub(crate) async fn connect(location: &Location) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let (writer, reader) = match location {
            Location::Sqlite(path) => {
                let path = std::path::absolute(path).map_err(sqlx::Error::Io)?;
                let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
                let url = format!("sqlite://{}?mode=rwc", escaped.replace(' ', "%20"));
                (sqlite_pool(1).connect(&url).await?, sqlite_pool(8).connect(&url).await?)
            }
            Location::Postgres(url) => {
                let pool = postgres_pool().connect(url).await?;
                (pool.clone(), pool)
            }
        };
        let is_sqlite = matches!(location, Location::Sqlite(_));
        Ok(Self { is_sqlite, reader, writer, remnants: Remnants::default() })
    }

    pub(crate) fn reader(&self) -> &AnyPool {
        &self.reader
    }

    pub(crate) fn writer(&self) -> &AnyPool {
        &self.writer
    }

    pub(crate) async fn write(&self) -> Result<Transaction> {
        Ok(self.writer.begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await?)
    }

    /// A transaction whose reads all see one moment.
    pub(crate) async fn snapshot(&self) -> Result<Transaction> {
        let begin = if self.is_sqlite { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };
        Ok(self.reader.begin_with(begin).await?)
    }

    /// Ends a `SELECT` in a write, to lock its rows. SQLite's one writer needs no lock.
    pub(crate) fn lock(&self, strength: &str) -> String {
        if self.is_sqlite { String::new() } else { format!("FOR {strength}") }
    }

    pub(crate) async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }

    /// Fails unless the catalog has this version's format.
    pub(crate) async fn check_format(&self) -> Result<()> {
        let tables = match self.is_sqlite {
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
        let serial = match self.is_sqlite {
            true => "INTEGER PRIMARY KEY AUTOINCREMENT",
            false => "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        };
        let migrations = MIGRATIONS.iter().zip(1..).map(|((name, text), version)| {
            // A checkout's line endings must not change the checksum.
            let text = AssertSqlSafe(text.replace("\r\n", "\n").replace("{serial}", serial)).into_sql_str();
            Migration::new(version, (*name).into(), MigrationType::Simple, text, false)
        });
        Migrator::with_migrations(migrations.collect()).run(&self.writer).await.map_err(|error| match error {
            MigrateError::VersionMissing(version) => Error::TooNew(version),
            error => Error::Migration(error),
        })
    }
}

fn sqlite_pool(connections: u32) -> AnyPoolOptions {
    const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA busy_timeout = 1000";
    pool(connections, PRAGMAS).test_before_acquire(false)
}

fn postgres_pool() -> AnyPoolOptions {
    // An acknowledged upload must survive even where the server is set to commit without waiting.
    const SETTINGS: &str = "SET client_min_messages = warning; SET idle_in_transaction_session_timeout = '60s';
        SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
    pool(16, SETTINGS)
}

fn pool(connections: u32, setup: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(CONNECTION_WAIT)
        .after_connect(move |connection, _| Box::pin(async move { connection.execute(setup).await.map(drop) }))
}
