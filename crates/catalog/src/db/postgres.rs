//! Connects to PostgreSQL, and runs a statement there.

use futures::TryStreamExt;
use playhead_sqlite::CONNECTION_WAIT;
use sqlx::{AssertSqlSafe, Either, Executor, PgConnection, postgres::PgPoolOptions};

use super::{Pool, Row, Statement, postgres_url::with_safe_tls, statement::Take, values::Value};
use crate::Result;

pub(super) async fn pool(url: &str) -> Result<Pool> {
    // An acknowledged upload must survive even where the server is set to commit without waiting.
    const SETTINGS: &str = "SET client_min_messages = warning; SET idle_in_transaction_session_timeout = '60s';
        SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
    let options = PgPoolOptions::new()
        .max_connections(16)
        .acquire_timeout(CONNECTION_WAIT)
        .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }));
    Ok(Pool::Postgres(options.connect(&with_safe_tls(url)?).await?))
}

impl Statement {
    pub(super) async fn on_postgres(self, connection: &mut PgConnection, take: Take<'_>) -> Result<u64> {
        let query = sqlx::query(AssertSqlSafe(self.text)).persistent(self.is_cached);
        let query = self.values.into_iter().fold(query, |query, value| match value {
            Value::Text(text) => query.bind(text),
            Value::Integer(number) => query.bind(number),
        });
        let mut answers = connection.fetch_many(query);
        let mut changed = 0;
        while let Some(answer) = answers.try_next().await? {
            let goes_on = match answer {
                Either::Left(done) => {
                    changed += done.rows_affected();
                    true
                }
                Either::Right(row) => take(Row::Postgres(row))?,
            };
            if !goes_on {
                break;
            }
        }
        Ok(changed)
    }
}
