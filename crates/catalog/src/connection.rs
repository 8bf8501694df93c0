//! Pools, connections and transactions, alike for SQLite and PostgreSQL.

use std::ops::{Deref, DerefMut};

use playhead_sqlite::Lease;
use sqlx::{Any, AnyPool, pool::PoolConnection};

use crate::Result;

/// PostgreSQL goes through sqlx's `Any`, which reads each width of integer as one type.
#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(playhead_sqlite::Pool),
    Postgres(AnyPool),
}

pub(crate) enum Connection {
    Sqlite(Box<Lease>, Writes),
    Postgres(PoolConnection<Any>),
    PostgresTransaction(sqlx::Transaction<'static, Any>),
}

/// What SQLite may take for granted of a connection's writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writes {
    MayBeLong,
    /// They are in a transaction, and each touches a few rows by key.
    Brief,
}

/// Dropping it rolls it back.
pub(crate) struct Transaction(Connection);

/// Where a statement runs.
pub(crate) enum On<'a> {
    Pool(&'a Pool),
    Connection(&'a mut Connection),
}

impl Pool {
    pub(crate) async fn acquire(&self) -> Result<Connection> {
        Ok(match self {
            Self::Sqlite(pool) => Connection::Sqlite(pool.lease().await?.into(), Writes::MayBeLong),
            Self::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
        })
    }

    pub(crate) async fn begin(&self, statement: &'static str, writes: Writes) -> Result<Transaction> {
        Ok(Transaction(match self {
            Self::Sqlite(pool) => {
                let mut lease = Box::new(pool.lease().await?);
                lease.here_unless_locked(move |it| it.prepare_cached(statement)?.raw_execute()).await?;
                Connection::Sqlite(lease, writes)
            }
            Self::Postgres(pool) => Connection::PostgresTransaction(pool.begin_with(statement).await?),
        }))
    }

    pub(crate) async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Transaction {
    pub(crate) async fn commit(self) -> Result<()> {
        match self.0 {
            Connection::Sqlite(mut lease, _) => Ok(lease.apart(|it| it.execute_batch("COMMIT")).await?),
            Connection::PostgresTransaction(transaction) => Ok(transaction.commit().await?),
            Connection::Postgres(_) => unreachable!("only `begin` makes a transaction"),
        }
    }

    /// Unlike a drop, it has let go of its locks when it returns.
    pub(crate) async fn rollback(self) -> Result<()> {
        if let Connection::PostgresTransaction(transaction) = self.0 {
            transaction.rollback().await?;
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
