//! Pools, connections and transactions, alike for SQLite and PostgreSQL.

use std::ops::{Deref, DerefMut};

use playhead_sqlite::{Lease, Member};

use super::postgres;
use crate::Result;

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(playhead_sqlite::Pool, Work),
    Postgres(postgres::Pool),
}

pub(crate) enum Connection {
    Sqlite(Box<Lease>, Work),
    /// For brief writes.
    SqliteInGroup(Member),
    Postgres(Box<postgres::Lent>),
}

/// What a connection is used for, which decides the thread that SQLite runs a statement on.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    Reads,
    LongWrites,
    /// In a transaction whose statements each touch a few rows by key.
    BriefWrites,
}

/// Dropping it rolls it back.
pub(crate) struct Transaction(pub(super) Connection);

/// Where a statement runs.
pub(crate) enum On<'a> {
    Pool(&'a Pool),
    Connection(&'a mut Connection),
}

impl Pool {
    pub(crate) async fn acquire(&self) -> Result<Connection> {
        Ok(match self {
            Self::Sqlite(pool, work) => Connection::Sqlite(pool.lease().await?.into(), *work),
            Self::Postgres(pool) => Connection::Postgres(pool.lend().await?.into()),
        })
    }

    pub(crate) async fn begin(&self, statement: &'static str, work: Work) -> Result<Transaction> {
        Ok(Transaction(match self {
            Self::Sqlite(pool, _) => {
                let mut lease = Box::new(pool.lease().await?);
                lease.here_unless_locked(move |it| it.prepare_cached(statement)?.raw_execute()).await?;
                Connection::Sqlite(lease, work)
            }
            Self::Postgres(pool) => {
                let mut lent = Box::new(pool.lend().await?);
                lent.begin(statement).await?;
                Connection::Postgres(lent)
            }
        }))
    }

    pub(crate) async fn close(&self) {
        match self {
            Self::Sqlite(pool, _) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Transaction {
    pub(crate) async fn commit(self) -> Result<()> {
        match self.0 {
            Connection::Sqlite(mut lease, _) => Ok(lease.apart(|it| it.execute_batch("COMMIT")).await?),
            Connection::SqliteInGroup(member) => Ok(member.commit().await?),
            Connection::Postgres(mut lent) => lent.end("COMMIT").await,
        }
    }

    /// Unlike a drop, it has let go of its locks when it returns.
    pub(crate) async fn rollback(self) -> Result<()> {
        if let Connection::Postgres(mut lent) = self.0 {
            lent.end("ROLLBACK").await?;
        }
        Ok(())
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.0
    }
}

impl<'a> From<&'a Pool> for On<'a> {
    fn from(pool: &'a Pool) -> Self {
        Self::Pool(pool)
    }
}

impl<'a> From<&'a mut Connection> for On<'a> {
    fn from(connection: &'a mut Connection) -> Self {
        Self::Connection(connection)
    }
}
