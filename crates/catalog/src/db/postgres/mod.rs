//! Runs statements on PostgreSQL, and never waits long on a connection that has gone silent.
//!
//! sqlx's own pool is not used: it waits without end for a returned connection to answer, which then keeps its place.

mod server;
mod url;

use std::time::Duration;

use deadpool::{
    Runtime,
    managed::{self, Object, PoolError, QueueMode},
};
use futures::TryStreamExt;
use playhead_sqlite::CONNECTION_WAIT;
pub(super) use server::Server;
use server::timed_out;
use sqlx::{AssertSqlSafe, Connection, Either, Executor};
use tokio::runtime::Handle;

use super::{Row, Statement, statement::Take, values::Value};
use crate::Result;

const CONNECTIONS: usize = 16;
/// What a burst has opened is given back to the server.
const IDLE_LIFE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Pool(managed::Pool<Server>);

/// Goes back to its pool only when it is known to be sound, and with no transaction open.
pub(crate) struct Lent {
    link: Option<Object<Server>>,
    pool: Pool,
    is_in_transaction: bool,
    /// False while an answer is due, so also after a statement that was cancelled.
    is_sound: bool,
}

impl Pool {
    /// Fails if a first connection cannot be opened.
    pub(super) async fn open(url: &str) -> Result<Self> {
        let pool = managed::Pool::builder(Server::at(url)?)
            .max_size(CONNECTIONS)
            .queue_mode(QueueMode::Lifo)
            .runtime(Runtime::Tokio1)
            .wait_timeout(Some(CONNECTION_WAIT))
            .create_timeout(Some(CONNECTION_WAIT));
        let pool = Self(pool.build().expect("the time-outs have their runtime"));
        pool.lend().await.map(|_| pool)
    }

    pub(super) fn server(&self) -> &Server {
        self.0.manager()
    }

    pub(super) async fn lend(&self) -> Result<Lent> {
        self.0.retain(|link, _| link.idle_for() < IDLE_LIFE);
        // Here and below, a box keeps sqlx's large futures out of every caller's.
        let link = Box::pin(self.0.get()).await.map_err(|error| match error {
            PoolError::Backend(error) => error,
            PoolError::Timeout(_) => timed_out("no connection could be had in time"),
            _ => sqlx::Error::PoolClosed,
        })?;
        Ok(Lent { link: Some(link), pool: self.clone(), is_in_transaction: false, is_sound: true })
    }

    pub(super) async fn close(&self) {
        let idle = self.0.retain(|_, _| false).removed;
        self.0.close();
        for link in idle {
            let _ = link.connection.close().await;
        }
    }
}

impl Lent {
    pub(super) async fn begin(&mut self, statement: &'static str) -> Result<()> {
        self.is_in_transaction = true;
        self.command(statement).await
    }

    /// With `COMMIT` or `ROLLBACK`.
    pub(super) async fn end(&mut self, statement: &'static str) -> Result<()> {
        self.command(statement).await.inspect(|()| self.is_in_transaction = false)
    }

    async fn roll_back(mut self) {
        self.is_sound = self.command("ROLLBACK").await.is_ok();
    }

    async fn command(&mut self, text: &'static str) -> Result<()> {
        Box::pin(self.answers(text, &mut |_| Ok(true))).await.map(drop)
    }

    pub(super) async fn run(&mut self, statement: Statement, take: Take<'_>) -> Result<u64> {
        let query = sqlx::query(AssertSqlSafe(statement.text)).persistent(statement.is_cached);
        let query = statement.values.into_iter().fold(query, |query, value| match value {
            Value::Text(text) => query.bind(text),
            Value::Integer(number) => query.bind(number),
        });
        Box::pin(self.answers(query, take)).await
    }

    async fn answers(
        &mut self,
        query: impl sqlx::Execute<'static, sqlx::Postgres> + 'static,
        take: Take<'_>,
    ) -> Result<u64> {
        let was_sound = std::mem::replace(&mut self.is_sound, false);
        let link = &mut **self.link.as_mut().expect("only dropping takes the link");
        let server = self.pool.server();
        let mut answers = link.connection.fetch_many(query);
        let mut changed = 0;
        loop {
            let answer = tokio::select! {
                biased;
                answer = answers.try_next() => answer,
                () = server.silence_of(&link.backend) => Err(timed_out("a connection has gone silent")),
            };
            match answer {
                Ok(Some(Either::Left(done))) => changed += done.rows_affected(),
                Ok(Some(Either::Right(row))) => {
                    if !take(Row::Postgres(row))? {
                        return Ok(changed);
                    }
                }
                Ok(None) => {
                    self.is_sound = was_sound;
                    return Ok(changed);
                }
                Err(error) => {
                    match is_of_the_connection(&error) {
                        true => server.distrust_idle_links(),
                        false => self.is_sound = was_sound,
                    }
                    return Err(error.into());
                }
            }
        }
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        let Some(mut link) = self.link.take() else { return };
        match (self.is_sound, self.is_in_transaction, Handle::try_current()) {
            (true, false, _) => link.note_use(),
            (true, true, Ok(runtime)) => {
                // Until the rollback has ended, it counts as unsound.
                let pool = self.pool.clone();
                let lent = Self { link: Some(link), pool, is_in_transaction: false, is_sound: false };
                runtime.spawn(lent.roll_back());
            }
            _ => drop(Object::take(link)),
        }
    }
}

/// As opposed to one statement. A server that takes no writes has lost its place to another.
fn is_of_the_connection(error: &sqlx::Error) -> bool {
    const CLASSES: [&str; 4] = ["08", "57P", "25P03", "25006"];
    let code = error.as_database_error().and_then(|cause| cause.code());
    code.is_none_or(|code| CLASSES.iter().any(|class| code.starts_with(class)))
}
