//! Which offsets of the log are older than a time, and from which time on its frames are still needed.

use std::{collections::BTreeMap, time::Duration};

use playhead_model::{AttemptId, Json, Timestamp, Topic};

use crate::{PipelineCatalog, Result, db::sql};

/// How far the clocks of two processes may differ.
pub const CLOCK_SKEW: Duration = Duration::from_secs(5 * 60);

/// By partition.
pub type Offsets = BTreeMap<i32, i64>;

impl PipelineCatalog {
    /// Notes the offsets that the topic's consumer group has committed, and gives those that it may be trimmed to.
    /// Frames stay for `window`, and for as long as they are retained or a rejected recording can be tried again.
    pub async fn mark_log(&self, topic: Topic, committed: &Offsets, window: Duration) -> Result<Offsets> {
        let now = self.catalog.clock.now();
        let insert = sql!(
            "INSERT INTO log_marks (topic, taken_at, offsets) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            topic,
            now,
            Json::of(committed)
        );
        insert.execute(self.catalog.db.writer()).await?;
        let needed_from = self.oldest_kept_attempt(topic).await?.map_or(now, |id| id.made_at().before(CLOCK_SKEW));
        let horizon = needed_from.min(now.before(window));
        let forget = sql!(
            "DELETE FROM log_marks WHERE topic = $1
             AND taken_at < (SELECT max(taken_at) FROM log_marks WHERE topic = $1 AND taken_at <= $2)",
            topic,
            horizon
        );
        forget.execute(self.catalog.db.writer()).await?;
        self.offsets_before(topic, horizon).await
    }

    /// Every frame that was appended after `time` lies at or above these.
    pub async fn offsets_before(&self, topic: Topic, time: Timestamp) -> Result<Offsets> {
        let query = sql!(
            "SELECT offsets FROM log_marks WHERE topic = $1 AND taken_at <= $2 ORDER BY taken_at DESC LIMIT 1",
            topic,
            time
        );
        Ok(query.optional(self.catalog.db.reader(), |row| row.json("offsets")).await?.unwrap_or_default())
    }

    /// Ids sort by time. A clean attempt that is damaged or lost would hold the topic for good, to no use.
    async fn oldest_kept_attempt(&self, topic: Topic) -> Result<Option<AttemptId>> {
        let query = match topic {
            Topic::Raw => sql!("SELECT min(id) AS id FROM attempts WHERE committed = 1 AND expires_at IS NOT NULL"),
            Topic::Segments => return Ok(None),
            Topic::Clean => sql!(
                "SELECT min(attempt_id) AS id FROM recordings WHERE state = 'rejected' AND rejection = 'INDEXER_FAILED'"
            ),
        };
        query.one(self.catalog.db.reader(), |row| row.optional("id")).await
    }

    pub async fn bound_log(&self) -> Result<Option<String>> {
        sql!("SELECT value FROM settings WHERE name = 'log'")
            .optional(self.catalog.db.reader(), |row| row.get("value"))
            .await
    }

    /// Records which log carries the recordings. While some are still in another log it changes nothing and
    /// names that log, since a consumer of this one would take them for lost.
    pub async fn bind_log(&self, name: &str) -> Result<Option<String>> {
        let other = self.bound_log().await?.filter(|bound| bound != name);
        if other.is_some() && self.catalog.recordings().count_in_flight(self.catalog.clock.now()).await? > 0 {
            return Ok(other);
        }
        if other.is_some() {
            sql!("DELETE FROM log_marks").execute(self.catalog.db.writer()).await?;
        }
        sql!("INSERT INTO settings (name, value) VALUES ('log', $1) ON CONFLICT (name) DO UPDATE SET value = $1", name)
            .execute(self.catalog.db.writer())
            .await?;
        Ok(None)
    }
}
