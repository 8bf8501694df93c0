//! The journal as a stream without gaps.
//!
//! PostgreSQL's ids commit out of order, so a reader that followed them would pass a row that is not yet visible.
//! Committed rows are therefore numbered afterwards, one transaction at a time, and readers follow those numbers.

use std::time::Duration;

use playhead_model::{Change, ChangeKind, Cursor, Projects};

use crate::{
    RecordingCatalog, Refusal, Result,
    db::{Connection, Row, in_projects, sql},
};

const UNNUMBERED: &str = "position IS NULL AND state NOT IN ('pending', 'sanitized')";
const AT_ONCE: usize = 1000;
/// Longer than the log takes to give up on a write.
const PUBLISHER_LEASE: Duration = Duration::from_secs(30);

impl RecordingCatalog {
    /// Any number of processes may call it at once.
    pub async fn number_changes(&self) -> Result<()> {
        let any = format!("SELECT id FROM journal WHERE {UNNUMBERED} ORDER BY id");
        let lock = self.catalog.db.lock("UPDATE");
        while sql!("{any} LIMIT 1").optional(self.catalog.db.reader(), |_| Ok(())).await?.is_some() {
            let mut tx = self.catalog.db.write().await?;
            let last: u64 = sql!("SELECT numbered FROM relay {lock}").one(&mut *tx, |row| row.get("numbered")).await?;
            let update = sql!(
                "UPDATE journal SET position = $1 + next.place
                 FROM (SELECT id, row_number() OVER (ORDER BY id) AS place FROM ({any} LIMIT {AT_ONCE}) AS ids) AS next
                 WHERE journal.id = next.id",
                last
            );
            let count = update.execute(&mut *tx).await?;
            sql!("UPDATE relay SET numbered = $1", last + count).execute(&mut *tx).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Whatever a later read misses, or shows as it is no more, has a change after this.
    pub async fn latest_cursor(&self) -> Result<Cursor> {
        latest(&mut self.catalog.db.reader().acquire().await?).await
    }

    /// Also gives the cursor to go on from, which passes the changes of other projects.
    pub async fn changes_after(&self, cursor: Cursor, among: &Projects, limit: usize) -> Result<(Vec<Change>, Cursor)> {
        let mut tx = self.catalog.db.read().await?;
        let end = latest(&mut tx).await?;
        let query = sql!("SELECT position, created_at FROM journal WHERE position = $1", cursor.position.max(1));
        let is_known = match (query.optional(&mut *tx, read_cursor).await?, cursor) {
            (first, Cursor::START) => first.is_some() || end == Cursor::START,
            (found, _) => found == Some(cursor),
        };
        if !is_known {
            return Err(Refusal::CursorExpired.into());
        }
        let changes = read(&mut tx, cursor.position, among, limit).await?;
        let next = changes.last().filter(|_| changes.len() == limit).map_or(end, |last| last.cursor);
        Ok((changes, next))
    }

    /// The next changes for the lifecycle topic. None while another process holds the lease on it.
    pub async fn changes_to_publish(&self) -> Result<Vec<Change>> {
        const OURS: &str = "published < numbered AND (publisher = $1 OR lease_until <= $2)";
        let node = &*self.catalog.node;
        let now = self.catalog.clock.now();
        if sql!("SELECT count(*) AS n FROM relay WHERE {OURS}", node, now).count(self.catalog.db.reader()).await? == 0 {
            return Ok(Vec::new());
        }
        let claim = sql!(
            "UPDATE relay SET publisher = $1, lease_until = $3 WHERE {OURS} RETURNING published",
            node,
            now,
            now.after(PUBLISHER_LEASE)
        );
        match claim.optional(self.catalog.db.writer(), |row| row.get("published")).await? {
            Some(published) => {
                read(&mut self.catalog.db.reader().acquire().await?, published, &Projects::All, AT_ONCE).await
            }
            None => Ok(Vec::new()),
        }
    }

    pub async fn note_published(&self, last: Cursor) -> Result<()> {
        sql!("UPDATE relay SET published = $1 WHERE published < $1", last.position)
            .execute(self.catalog.db.writer())
            .await
            .map(drop)
    }

    /// Removes rows that are older than `life`, from the front only. The last of them stays, so that its cursor does.
    pub async fn trim_journal(&self, life: Duration, keeps_unpublished: bool) -> Result<()> {
        let mut before = self.catalog.clock.now().before(life);
        // A receipt's rows are made from those of its erasure.
        let oldest = sql!("SELECT min(requested_at) AS at FROM erasures WHERE receipt IS NULL");
        before =
            oldest.one(self.catalog.db.reader(), |row| row.optional("at")).await?.map_or(before, |at| before.min(at));
        let reach = if keeps_unpublished { "published" } else { "numbered" };
        let front = "coalesce((SELECT position - 1 FROM journal WHERE position IS NOT NULL AND created_at >= $1
                               ORDER BY position LIMIT 1), (SELECT numbered FROM relay))";
        let old = format!(
            "SELECT id FROM journal WHERE created_at < $1 AND (state IN ('pending', 'sanitized')
                 OR position < {front} AND position < (SELECT {reach} FROM relay))"
        );
        // In one statement, since a hole behind a cursor that is still known would be a silent skip.
        if sql!("{old} LIMIT 1", before).optional(self.catalog.db.reader(), |_| Ok(())).await?.is_some() {
            sql!("DELETE FROM journal WHERE id IN ({old})", before).execute(self.catalog.db.writer()).await?;
        }
        Ok(())
    }
}

async fn latest(connection: &mut Connection) -> Result<Cursor> {
    let query =
        sql!("SELECT position, created_at FROM journal WHERE position IS NOT NULL ORDER BY position DESC LIMIT 1");
    Ok(query.optional(connection, read_cursor).await?.unwrap_or(Cursor::START))
}

async fn read(connection: &mut Connection, after: u64, among: &Projects, limit: usize) -> Result<Vec<Change>> {
    let change = |row: &Row| {
        Ok(Change {
            cursor: read_cursor(row)?,
            kind: match (row.get("state")?, row.get::<u32>("replaces")?) {
                (ChangeKind::Indexed, 1) => ChangeKind::Reredacted,
                (kind, _) => kind,
            },
            project_id: row.get("project_id")?,
            recording_id: row.get("recording_id")?,
            session_id: row.optional("session_id")?,
            rejection: row.optional("rejection")?,
            event_count: row.get("event_count")?,
            policy_version: row.get("policy_version")?,
            at: row.get("created_at")?,
        })
    };
    let permitted = in_projects("project_id", among);
    let query = sql!(
        "SELECT *, (SELECT r.session_id FROM recordings r WHERE r.id = journal.recording_id) AS session_id
         FROM journal WHERE position > $1 AND {permitted} ORDER BY position LIMIT $2",
        after,
        limit
    );
    query.all(connection, change).await
}

fn read_cursor(row: &Row) -> Result<Cursor> {
    Ok(Cursor { position: row.get("position")?, at: row.get("created_at")? })
}
