//! Opens connections to PostgreSQL, and tells one that has gone silent from one whose statement is long.
//!
//! After a failover, open connections may never answer again while new ones work. No fixed deadline fits both that and
//! the erasure of a large project. So a statement that stays silent is looked up over a new connection.

use std::{
    io,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use deadpool::managed::{Manager, Metrics, RecycleError, RecycleResult};
use playhead_runtime::keep_trying;
use playhead_sqlite::CONNECTION_WAIT;
use sqlx::{Connection, Executor, PgConnection, postgres::PgConnectOptions};
use tokio::time::{Instant, sleep, timeout};

use super::url::with_safe_tls;
use crate::Result;

const SILENCE: Duration = Duration::from_secs(5);
/// For an answer that was on its way when the statement was looked up.
const LAST_CHANCE: Duration = Duration::from_secs(1);
/// A connection that has been idle for longer must answer before it is lent.
const TRUSTED_IDLENESS: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_secs(2);

/// An acknowledged upload must survive even where the server is set to commit without waiting.
const SETTINGS: &str = "SET client_min_messages = warning; SET statement_timeout = '30min';
    SET idle_in_transaction_session_timeout = '30s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
const OWN_BACKEND: &str = "SELECT pid, backend_start::text FROM pg_stat_activity WHERE pid = pg_backend_pid()";
const IS_AT_WORK: &str = "SELECT state NOT LIKE 'idle%' AND wait_event_type IS DISTINCT FROM 'Client'
    FROM pg_stat_activity WHERE pid = $1 AND backend_start::text = $2";
const END_BACKEND: &str =
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND backend_start::text = $2";

pub(crate) struct Server {
    pub(in crate::db) options: PgConnectOptions,
    /// A connection that was last used before this is not lent again.
    failed_at: Mutex<Instant>,
}

pub(crate) struct Link {
    pub(super) connection: PgConnection,
    pub(super) backend: Backend,
    used_at: Instant,
}

/// The server's process for a connection: its id, and when it began, since another server may use the same id.
pub(super) struct Backend(i32, String);

impl Server {
    pub(in crate::db) fn at(url: &str) -> Result<Self> {
        // PgBouncer refuses this parameter, and no column is a float.
        let options = with_safe_tls(url)?.parse::<PgConnectOptions>()?.extra_float_digits(None);
        Ok(Self { options, failed_at: Mutex::new(Instant::now()) })
    }

    pub(in crate::db) async fn connect(&self) -> sqlx::Result<PgConnection> {
        PgConnection::connect_with(&self.options).await
    }

    /// What has befallen one connection has usually befallen all.
    pub(super) fn distrust_idle_links(&self) {
        *self.failed_at.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    /// Returns once the backend has been silent for a time, and cannot be seen at work.
    pub(super) async fn silence_of(&self, backend: &Backend) {
        loop {
            sleep(SILENCE).await;
            match timeout(SILENCE, Box::pin(self.end_unless_at_work(backend))).await {
                // A server that refuses another connection may well be at work on this one.
                Ok(Ok(true) | Err(sqlx::Error::Database(_))) => {}
                _ => return,
            }
        }
    }

    /// Ending the backend frees the locks of its transaction.
    async fn end_unless_at_work(&self, Backend(id, start): &Backend) -> sqlx::Result<bool> {
        let mut other = self.connect().await?;
        let seen = sqlx::query_scalar(IS_AT_WORK).bind(id).bind(start).fetch_optional(&mut other).await?;
        let is_at_work = seen == Some(Some(true));
        if !is_at_work {
            sleep(LAST_CHANCE).await;
            let _ = sqlx::query(END_BACKEND).bind(id).bind(start).execute(&mut other).await;
        }
        let _ = other.close().await;
        Ok(is_at_work)
    }

    async fn link(&self) -> sqlx::Result<Link> {
        let mut connection = self.connect().await?;
        connection.execute(SETTINGS).await?;
        let (id, start) = sqlx::query_as(OWN_BACKEND).persistent(false).fetch_one(&mut connection).await?;
        Ok(Link { connection, backend: Backend(id, start), used_at: Instant::now() })
    }
}

impl Link {
    pub(super) fn idle_for(&self) -> Duration {
        self.used_at.elapsed()
    }

    pub(super) fn note_use(&mut self) {
        self.used_at = Instant::now();
    }
}

impl Manager for Server {
    type Type = Link;
    type Error = sqlx::Error;

    /// It waits for a server that is starting or full.
    async fn create(&self) -> sqlx::Result<Link> {
        let may_pass = |error: &sqlx::Error| match error {
            sqlx::Error::Database(cause) => matches!(cause.code().as_deref(), Some("57P03" | "53300")),
            error => matches!(error, sqlx::Error::Io(_)),
        };
        let link = || async { timeout(SILENCE, self.link()).await.map_err(|_| timed_out("it does not answer"))? };
        keep_trying(CONNECTION_WAIT / 2, may_pass, link).await
    }

    async fn recycle(&self, link: &mut Link, _: &Metrics) -> RecycleResult<sqlx::Error> {
        if link.used_at < *self.failed_at.lock().unwrap_or_else(PoisonError::into_inner) {
            return Err(RecycleError::message("another connection has failed"));
        }
        if link.idle_for() < TRUSTED_IDLENESS {
            return Ok(());
        }
        let answer = timeout(PING_TIMEOUT, link.connection.ping()).await.inspect_err(|_| self.distrust_idle_links());
        Ok(answer.map_err(|_| timed_out("it does not answer"))??)
    }
}

pub(super) fn timed_out(what: &'static str) -> sqlx::Error {
    io::Error::new(io::ErrorKind::TimedOut, what).into()
}
