//! Brings a catalog to this version's format. Both databases record what was applied in the same table.

use std::cmp::Ordering;

use playhead_sqlite::rusqlite::{self, Connection, Transaction, TransactionBehavior, params};
use sqlx::{
    AssertSqlSafe, SqlSafeStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
    postgres::PgPoolOptions,
};

use super::{Database, Pool, native_sql, sql};
use crate::{Error, Result};

/// A released migration never changes: its checksum is stored.
const MIGRATIONS: &[(&str, &str)] = &[
    ("pipeline", include_str!("../../migrations/0001_pipeline.sql")),
    ("review", include_str!("../../migrations/0002_review.sql")),
    ("changes", include_str!("../../migrations/0003_changes.sql")),
    ("analytics", include_str!("../../migrations/0004_analytics.sql")),
    ("cluster", include_str!("../../migrations/0005_cluster.sql")),
    ("viewer", include_str!("../../migrations/0006_viewer.sql")),
    ("runs", include_str!("../../migrations/0007_runs.sql")),
    ("snapshots", include_str!("../../migrations/0008_snapshots.sql")),
    ("detectors", include_str!("../../migrations/0009_detectors.sql")),
    ("defaults", include_str!("../../migrations/0010_defaults.sql")),
    ("bounds", include_str!("../../migrations/0011_bounds.sql")),
    ("sessions", include_str!("../../migrations/0012_sessions.sql")),
    ("sign-ins", include_str!("../../migrations/0013_sign_ins.sql")),
    ("webhooks", include_str!("../../migrations/0014_webhooks.sql")),
    ("releases", include_str!("../../migrations/0015_releases.sql")),
];

/// As sqlx makes it on PostgreSQL.
const SQLITE_RECORD: &str = "CREATE TABLE IF NOT EXISTS _sqlx_migrations (
    version BIGINT PRIMARY KEY, description TEXT NOT NULL, installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    success BOOLEAN NOT NULL, checksum BLOB NOT NULL, execution_time BIGINT NOT NULL)";

impl Database {
    /// Fails unless the catalog has this version's format.
    pub(crate) async fn check_format(&self) -> Result<()> {
        let tables = match self.is_sqlite() {
            true => native_sql!("SELECT count(*) AS n FROM sqlite_schema WHERE name = '_sqlx_migrations'"),
            false => native_sql!("SELECT count(to_regclass('_sqlx_migrations')) AS n"),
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
        let migrated = match &self.writer {
            // Migrating takes a lock, which a process that has gone silent might hold.
            Pool::Postgres(_) if self.check_format().await.is_ok() => Ok(()),
            Pool::Postgres(pool) => {
                let migrations = migrations("BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY");
                // A connection of its own, since a migration may take any time.
                let own = PgPoolOptions::new().max_connections(1).connect_lazy_with(pool.server().options.clone());
                let migrated = Migrator::with_migrations(migrations).run(&own).await;
                own.close().await;
                migrated
            }
            Pool::Sqlite(pool, _) => {
                let migrations = migrations("INTEGER PRIMARY KEY AUTOINCREMENT");
                pool.lease().await?.apart(move |connection| on_sqlite(connection, &migrations)).await?
            }
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(version) => Error::TooNew(version),
            error => Error::Migration(error),
        })
    }
}

/// `serial` is the database's type for an id that counts up.
fn migrations(serial: &str) -> Vec<Migration> {
    let migration = |((name, text), version): (&(&'static str, &str), i64)| {
        // A checkout's line endings must not change the checksum.
        let text = AssertSqlSafe(text.replace("\r\n", "\n").replace("{serial}", serial)).into_sql_str();
        Migration::new(version, (*name).into(), MigrationType::Simple, text, false)
    };
    MIGRATIONS.iter().zip(1..).map(migration).collect()
}

/// All in one transaction, so a crash leaves the format that the catalog had.
fn on_sqlite(connection: &Connection, migrations: &[Migration]) -> rusqlite::Result<Result<(), MigrateError>> {
    let tx = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    tx.execute_batch(SQLITE_RECORD)?;
    let applied: Vec<(i64, Vec<u8>)> = tx
        .prepare("SELECT version, checksum FROM _sqlx_migrations ORDER BY version")?
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect::<Result<_, _>>()?;
    for (version, checksum) in &applied {
        match migrations.iter().find(|known| known.version == *version) {
            None => return Ok(Err(MigrateError::VersionMissing(*version))),
            Some(known) if *known.checksum != **checksum => return Ok(Err(MigrateError::VersionMismatch(*version))),
            Some(_) => {}
        }
    }
    for Migration { version, description, sql, checksum, .. } in &migrations[applied.len()..] {
        if let Err(cause) = tx.execute_batch(sql.as_str()) {
            return Ok(Err(MigrateError::ExecuteMigration(sqlx::Error::Io(std::io::Error::other(cause)), *version)));
        }
        tx.execute(
            "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
             VALUES (?1, ?2, TRUE, ?3, 0)",
            params![version, &**description, &**checksum],
        )?;
    }
    tx.commit().map(Ok)
}
