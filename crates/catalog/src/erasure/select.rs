//! Works out what an erasure covers, and writes a tombstone for each thing.

use playhead_model::Extent;

use super::THREADS_TOUCHED;
use crate::{
    ErasureCatalog, Hold, Refusal, Result, Tombstone,
    db::{Connection, Statement, sql},
    erasure::Kind,
    sessions::has_key,
};

/// Of each kind, in one erasure by the sweeper.
const EXPIRED_AT_ONCE: usize = 1000;
const STILL_RUNS: &str = "the recording's session has not ended; erase the whole session, or ask again once it has";

/// Names the items of `rows`, which is what follows `FROM` and has a `WHERE`. `$1` is the erasure.
fn mark(erasure: &Tombstone, kind: Kind, rows: &str) -> Statement {
    let table = kind.table();
    let thread = kind.thread_column();
    sql!(
        "INSERT INTO tombstones (erasure_id, kind, id, thread_id) SELECT $1, '{kind}', {table}.id, {thread} FROM {rows}
         ON CONFLICT DO NOTHING",
        erasure.id
    )
}

impl ErasureCatalog {
    pub(super) async fn select_items(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        // Until its session's key is destroyed, the log holds such a recording in a form that opens.
        let is_in_segments = format!("recordings.tab_id IS NOT NULL AND {}", has_key("recordings.thread_id"));
        if erasure.scope == Extent::Recording {
            let query = sql!("SELECT count(*) AS n FROM recordings WHERE id = $1 AND {is_in_segments}", erasure.target);
            if query.count(&mut *connection).await? > 0 {
                return Err(Refusal::Conflict(STILL_RUNS).into());
            }
        }
        let by_target = |kind, rows: &str| mark(erasure, kind, rows).bind(&erasure.target);
        let due = |kind: Kind| {
            // A thread that is getting evidence at this moment is waited for, and is then due no more.
            let lock = if kind == Kind::Thread { self.catalog.db.lock("UPDATE OF threads") } else { String::new() };
            let mut rows = kind.all_due("$3");
            if kind == Kind::Recording {
                rows += &format!(" AND NOT ({is_in_segments})");
            }
            let rows = format!("{rows} AND p.project_id = $2 LIMIT {EXPIRED_AT_ONCE} {lock}");
            by_target(kind, &rows).bind(&erasure.requested_at)
        };
        let statements = match erasure.scope {
            Extent::Project => vec![by_target(Kind::Thread, "threads WHERE project_id = $2")],
            Extent::Thread => vec![by_target(Kind::Thread, "threads WHERE id = $2")],
            Extent::Recording => vec![
                by_target(Kind::Recording, "recordings WHERE id = $2"),
                // Media can outlast a recording's events.
                by_target(Kind::Asset, "assets WHERE recording_id = $2"),
            ],
            Extent::Asset => vec![by_target(Kind::Asset, "assets WHERE id = $2")],
            Extent::Subject => self.of_subject(erasure),
            Extent::Expiry => Kind::SWEPT.map(due).into(),
        };
        for statement in statements {
            statement.execute(&mut *connection).await?;
        }
        self.add_dependents(connection, erasure).await
    }

    /// Also names what this catalog does not have, so that it cannot come back.
    pub(super) async fn select_again(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        for &kind in Kind::ALL {
            let table = kind.table();
            let thread = kind.thread_column();
            for id in erasure.erased.ids(kind) {
                let insert = sql!(
                    "INSERT INTO tombstones (erasure_id, kind, id, thread_id)
                     VALUES ($1, $2, $3, coalesce((SELECT {thread} FROM {table} WHERE id = $3), ''))",
                    erasure.id,
                    kind,
                    id
                );
                insert.execute(&mut *connection).await?;
            }
        }
        self.add_dependents(connection, erasure).await
    }

    /// A subject's thread goes whole, unless another subject's evidence is on it. A session goes whole in any case.
    fn of_subject(&self, erasure: &Tombstone) -> Vec<Statement> {
        const THEIRS: &str = "threads WHERE id IN (SELECT thread_id FROM thread_subjects WHERE subject_hash = $2)";
        let is_shared = "session_id IS NULL AND EXISTS (SELECT 1 FROM thread_subjects s WHERE s.thread_id = threads.id AND s.subject_hash <> $2)";
        let lock = self.catalog.db.lock("UPDATE");
        let cleared = Kind::ThreadText.named();
        let mut statements = vec![
            sql!("SELECT $1 FROM {THEIRS} ORDER BY id {lock}", erasure.id),
            mark(erasure, Kind::Thread, &format!("{THEIRS} AND NOT ({is_shared})")),
            mark(erasure, Kind::ThreadText, &format!("{THEIRS} AND ({is_shared})")),
        ];
        statements.extend(Kind::EVIDENCE.map(|kind| {
            mark(erasure, kind, &format!("{} WHERE thread_id IN {cleared} AND {}", kind.table(), kind.is_of("($2)")))
        }));
        statements.into_iter().map(|statement| statement.bind(&erasure.target)).collect()
    }

    /// The threads are locked first, so that nothing is added to them unseen.
    async fn add_dependents(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        let [threads, cleared, recordings, assets] =
            [Kind::Thread, Kind::ThreadText, Kind::Recording, Kind::Asset].map(Kind::named);
        let lock = self.catalog.db.lock("UPDATE");
        let mut statements =
            vec![sql!("SELECT id FROM threads WHERE id IN {THREADS_TOUCHED} ORDER BY id {lock}", erasure.id)];
        let on_threads = |kind: Kind| mark(erasure, kind, &format!("{} WHERE thread_id IN {threads}", kind.table()));
        statements.extend(Kind::EVIDENCE.map(on_threads));
        // A packet came with its thread, so it is of the subject that the thread was made for.
        let packets = format!(
            "remarks WHERE kind = 'packet' AND thread_id IN (SELECT t.id FROM threads t WHERE t.id IN {threads}
                UNION SELECT t.id FROM threads t WHERE t.id IN {cleared} AND coalesce(t.subject_hash, $2) = $2)"
        );
        statements.push(mark(erasure, Kind::Packet, &packets).bind(&erasure.target));
        // Media has a period of its own.
        if erasure.scope != Extent::Expiry {
            let rules = [
                format!("recording_id IN {recordings}"),
                format!("(id, thread_id) IN (SELECT video_id, thread_id FROM recordings WHERE id IN {recordings})"),
                // Each version of an image shows the same.
                format!(
                    "thread_id IN {THREADS_TOUCHED}
                     AND coalesce(base_id, id) IN (SELECT coalesce(v.base_id, v.id) FROM assets v WHERE v.id IN {assets})"
                ),
            ];
            statements.extend(rules.map(|rule| mark(erasure, Kind::Asset, &format!("assets WHERE {rule}"))));
        }
        for statement in statements {
            statement.execute(&mut *connection).await?;
        }
        Ok(())
    }
}

pub(super) async fn holds_in_the_way(connection: &mut Connection, erasure: &Tombstone) -> Result<Vec<Hold>> {
    let covers = |kind: &Kind| {
        format!("EXISTS (SELECT 1 FROM {} WHERE id IN {} AND {})", kind.table(), kind.named(), kind.is_covered())
    };
    let covers_any = Kind::ALL.iter().map(covers).collect::<Vec<_>>().join(" OR ");
    let query = sql!(
        "SELECT * FROM holds h WHERE h.project_id = $2 AND ($3 = 'project' OR {covers_any}) ORDER BY created_at, id",
        erasure.id,
        erasure.project_id,
        erasure.scope
    );
    query.all(connection, Hold::read).await
}
