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
use playhead_sqlite::SharedCommits;
use remnants::Remnants;
use serde::{Deserialize, Serialize};
pub(crate) use statement::{Statement, in_ids, in_projects, native_sql, sql};
pub(crate) use values::{Column, Parameter, Row};

use crate::{Error, Refusal, Result};

/// Writing so many takes about a millisecond.
pub(crate) const MOST_BRIEF_ROWS: usize = 128;

const NOT_EMBEDDED: &str = "only an embedded catalog can be copied to a file";
const SQLITE_LOCK_WAIT: Duration = Duration::from_secs(1);
const SQLITE_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON;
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
    /// PostgreSQL makes its own.
    groups: Option<SharedCommits>,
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
        let groups = if let Pool::Sqlite(pool, _) = &writer { Some(SharedCommits::new(pool.clone())) } else { None };
        Ok(Self { reader, writer, groups, remnants: Remnants::default() })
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
        self.writer.begin(if self.is_sqlite() { "BEGIN IMMEDIATE" } else { "BEGIN" }, Work::LongWrites).await
    }

    /// For a transaction whose writes each touch a few rows, by key. It may share its commit with others.
    pub(crate) async fn write_briefly<T, F>(&self, work: impl FnOnce(Transaction) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        self.write_briefly_unless(false, work).await
    }

    pub(crate) async fn write_briefly_unless<T, F>(
        &self,
        is_long: bool,
        work: impl FnOnce(Transaction) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let (tx, commit) = match self.groups.as_ref().filter(|_| !is_long) {
            Some(groups) => {
                let mut member = groups.join().await?;
                let commit = member.commit_of_group();
                (Transaction(Connection::SqliteInGroup(member)), Some(commit))
            }
            None => (self.write().await?, None),
        };
        let outcome = work(tx).await;
        // Even a refusal, or the answer to a retry, may rest on what an earlier member has written.
        if let Some(commit) = commit
            && !matches!(outcome, Err(Error::Corrupt(_) | Error::FileUnavailable(_)))
        {
            commit.wait().await?;
        }
        outcome
    }

    /// For one write by key, which need outlast a power cut only once a later write does. Gives the rows changed.
    pub(crate) async fn write_unsynced(&self, statement: Statement) -> Result<u64> {
        match &self.writer {
            // Waiting for a group's sync costs less than writing the same pages once more.
            _ if self.groups.as_ref().is_some_and(SharedCommits::is_busy) => {
                self.write_briefly(|mut tx| async move {
                    let changed = statement.execute(&mut *tx).await?;
                    tx.commit().await.map(|()| changed)
                })
                .await
            }
            Pool::Sqlite(pool, _) => statement.unsynced_on_sqlite(&mut pool.lease().await?).await,
            postgres => statement.execute(postgres).await,
        }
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
    let setup = format!("{}; {SQLITE_SETUP}; {own_setup}", sqlite::SYNCED);
    playhead_sqlite::Options {
        path: path.into(),
        connections,
        setup,
        lock_wait: SQLITE_LOCK_WAIT,
        blanks_unused_space: true,
    }
}
