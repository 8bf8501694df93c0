//! The two databases behind one face: how each is opened and locked, and how a statement runs on it.

mod connection;
mod migrations;
mod postgres;
mod remnants;
#[cfg(test)]
pub(crate) mod sites;
mod sqlite;
mod statement;
mod values;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

pub(crate) use connection::{Connection, Transaction};
use connection::{Pool, Work};
use remnants::Remnants;
use serde::{Deserialize, Serialize};
pub(crate) use statement::{Statement, in_ids, in_projects, native_sql, sql};
pub(crate) use values::{Column, Parameter, Row};

use crate::{Refusal, Result};

const NOT_EMBEDDED: &str = "only an embedded catalog can be copied to a file";
const SQLITE_LOCK_WAIT: Duration = Duration::from_secs(1);
const SQLITE_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY";
/// In KiB. A reader loses its cache at each write, so only the writer's is worth its size.
const SQLITE_WRITER: &str = "PRAGMA cache_size = -16384";

#[derive(Clone, Serialize, Deserialize)]
pub enum Location {
    Sqlite(PathBuf),
    /// A `postgres://` URL, which may hold a password.
    Postgres(String),
}

impl Location {
    /// Connects once. Opening a catalog would hide why it cannot connect behind its pool's time-out.
    pub async fn reach(&self) -> Result<()> {
        if let Self::Postgres(url) = self {
            postgres::Server::at(url)?.connect().await?;
        }
        Ok(())
    }
}

pub(crate) struct Database {
    reader: Pool,
    /// SQLite has one writer at a time. A pool of one queues them in order, where its own lock would have them sleep.
    writer: Pool,
    remnants: Remnants,
}

impl Database {
    pub(crate) async fn connect(location: &Location) -> Result<Self> {
        let (writer, reader) = match location {
            Location::Sqlite(path) => (
                Pool::Sqlite(
                    playhead_sqlite::Pool::open(sqlite_options(path, 1, SQLITE_WRITER)).await?,
                    Work::LongWrites,
                ),
                Pool::Sqlite(playhead_sqlite::Pool::open(sqlite_options(path, 8, "")).await?, Work::Reads),
            ),
            Location::Postgres(url) => {
                let pool = Pool::Postgres(postgres::Pool::open(url).await?);
                (pool.clone(), pool)
            }
        };
        Ok(Self { reader, writer, remnants: Remnants::default() })
    }

    pub(crate) fn is_sqlite(&self) -> bool {
        matches!(self.writer, Pool::Sqlite(..))
    }

    pub(crate) fn reader(&self) -> &Pool {
        &self.reader
    }

    pub(crate) fn writer(&self) -> &Pool {
        &self.writer
    }

    pub(crate) async fn write(&self) -> Result<Transaction> {
        self.begin_write(Work::LongWrites).await
    }

    /// For a transaction whose writes each touch a few rows, by key.
    pub(crate) async fn write_briefly(&self) -> Result<Transaction> {
        self.begin_write(Work::BriefWrites).await
    }

    /// For one write by key, which need outlast a power cut only once a later write does. Gives the rows changed.
    pub(crate) async fn write_unsynced(&self, statement: Statement) -> Result<u64> {
        match &self.writer {
            Pool::Sqlite(pool, _) => statement.unsynced_on_sqlite(&mut pool.lease().await?).await,
            postgres => statement.execute(postgres).await,
        }
    }

    async fn begin_write(&self, work: Work) -> Result<Transaction> {
        self.writer.begin(if self.is_sqlite() { "BEGIN IMMEDIATE" } else { "BEGIN" }, work).await
    }

    /// A transaction whose reads all see one moment.
    pub(crate) async fn read(&self) -> Result<Transaction> {
        let begin = if self.is_sqlite() { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" };
        self.reader.begin(begin, Work::Reads).await
    }

    /// Ends a `SELECT` in a write, to lock its rows. SQLite's one writer needs no lock.
    pub(crate) fn lock(&self, strength: &str) -> String {
        if self.is_sqlite() { String::new() } else { format!("FOR {strength}") }
    }

    /// Writes an embedded catalog, as it is at one moment, to a new file.
    pub(crate) async fn copy_to(&self, path: &Path) -> Result<()> {
        let Pool::Sqlite(reader, _) = &self.reader else { return Err(Refusal::Conflict(NOT_EMBEDDED).into()) };
        let path = path.to_string_lossy().into_owned();
        Ok(reader.lease().await?.apart(|it| it.execute("VACUUM INTO ?1", [path])).await.map(drop)?)
    }

    pub(crate) async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

fn sqlite_options(path: &Path, connections: usize, own_setup: &str) -> playhead_sqlite::Options {
    let setup = format!("{SQLITE_SETUP}; {own_setup}");
    playhead_sqlite::Options { path: path.into(), connections, setup, lock_wait: SQLITE_LOCK_WAIT }
}
