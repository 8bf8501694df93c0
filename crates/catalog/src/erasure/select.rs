//! Works out what an erasure covers, and writes a tombstone for each thing.

use super::{THREADS_TOUCHED, Tombstone, named};
use crate::{
    Catalog, Hold, Result, Scope,
    connection::Connection,
    items::Item,
    statement::{Statement, sql},
};

/// Of each kind, in one erasure by the sweeper.
const EXPIRED_AT_ONCE: usize = 1000;

/// Names the items of `rows`, which is what follows `FROM` and has a `WHERE`. `$1` is the erasure.
fn mark(erasure: &Tombstone, item: Item, rows: &str) -> Statement {
    let (table, thread) = (item.table(), item.thread_column());
    sql!(
        "INSERT INTO tombstones (erasure_id, kind, id, thread_id) SELECT $1, '{item}', {table}.id, {thread} FROM {rows}
         ON CONFLICT DO NOTHING",
        erasure.id
    )
}

impl Catalog {
    pub(super) async fn select_items(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        let by_target = |item, rows: &str| mark(erasure, item, rows).bind(&erasure.target);
        let due = |item: Item| {
            let rows = format!("{} AND p.project_id = $2 LIMIT {EXPIRED_AT_ONCE}", item.all_due("$3"));
            by_target(item, &rows).bind(&erasure.requested_at)
        };
        let statements = match erasure.scope {
            Scope::Project => vec![by_target(Item::Thread, "threads WHERE project_id = $2")],
            Scope::Thread => vec![by_target(Item::Thread, "threads WHERE id = $2")],
            Scope::Recording => vec![
                by_target(Item::Recording, "recordings WHERE id = $2"),
                // Media can outlast a recording's events.
                by_target(Item::Asset, "assets WHERE recording_id = $2"),
            ],
            Scope::Subject => self.of_subject(erasure),
            Scope::Expiry => Item::EXPIRING.map(due).into(),
        };
        for statement in statements {
            statement.execute(&mut *connection).await?;
        }
        self.add_dependents(connection, erasure).await
    }

    /// Also names what this catalog does not have, so that it cannot come back.
    pub(super) async fn select_again(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        fn texts(ids: &[impl ToString]) -> Vec<String> {
            ids.iter().map(ToString::to_string).collect()
        }
        let it = &erasure.erased;
        let all = [
            (Item::Thread, texts(&it.threads)),
            (Item::ThreadText, texts(&it.cleared_threads)),
            (Item::Recording, texts(&it.recordings)),
            (Item::Asset, texts(&it.assets)),
            (Item::Archive, texts(&it.archives)),
            (Item::Packet, texts(&it.packets)),
        ];
        for (item, ids) in all {
            let (table, thread) = (item.table(), item.thread_column());
            for id in ids {
                let insert = sql!(
                    "INSERT INTO tombstones (erasure_id, kind, id, thread_id)
                     VALUES ($1, $2, $3, coalesce((SELECT {thread} FROM {table} WHERE id = $3), ''))",
                    erasure.id,
                    item,
                    id
                );
                insert.execute(&mut *connection).await?;
            }
        }
        self.add_dependents(connection, erasure).await
    }

    /// A subject's thread goes whole, unless another subject's evidence is on it.
    fn of_subject(&self, erasure: &Tombstone) -> Vec<Statement> {
        const THEIRS: &str = "threads WHERE id IN (SELECT thread_id FROM thread_subjects WHERE subject_hash = $2)";
        const EVIDENCE: [Item; 3] = [Item::Recording, Item::Asset, Item::Archive];
        let is_shared =
            "EXISTS (SELECT 1 FROM thread_subjects s WHERE s.thread_id = threads.id AND s.subject_hash <> $2)";
        let (lock, cleared) = (self.db.lock("UPDATE"), named(Item::ThreadText));
        let mut statements = vec![
            sql!("SELECT $1 FROM {THEIRS} ORDER BY id {lock}", erasure.id),
            mark(erasure, Item::Thread, &format!("{THEIRS} AND NOT ({is_shared})")),
            mark(erasure, Item::ThreadText, &format!("{THEIRS} AND ({is_shared})")),
        ];
        statements.extend(EVIDENCE.map(|item| {
            mark(erasure, item, &format!("{} WHERE thread_id IN {cleared} AND {}", item.table(), item.is_of("($2)")))
        }));
        statements.into_iter().map(|statement| statement.bind(&erasure.target)).collect()
    }

    /// The threads are locked first, so that nothing is added to them unseen.
    async fn add_dependents(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        let [threads, cleared, recordings, assets] =
            [Item::Thread, Item::ThreadText, Item::Recording, Item::Asset].map(named);
        let lock = self.db.lock("UPDATE");
        let mut statements =
            vec![sql!("SELECT id FROM threads WHERE id IN {THREADS_TOUCHED} ORDER BY id {lock}", erasure.id)];
        let on_threads = |item: Item| mark(erasure, item, &format!("{} WHERE thread_id IN {threads}", item.table()));
        statements.extend([Item::Recording, Item::Asset, Item::Archive].map(on_threads));
        // A packet came with its thread, so it is of the subject that the thread was made for.
        let packets = format!(
            "remarks WHERE kind = 'packet' AND thread_id IN (SELECT t.id FROM threads t WHERE t.id IN {threads}
                UNION SELECT t.id FROM threads t WHERE t.id IN {cleared} AND coalesce(t.subject_hash, $2) = $2)"
        );
        statements.push(mark(erasure, Item::Packet, &packets).bind(&erasure.target));
        // Media has a period of its own.
        if erasure.scope != Scope::Expiry {
            let rules = [
                format!("recording_id IN {recordings}"),
                format!("(id, thread_id) IN (SELECT video_id, thread_id FROM recordings WHERE id IN {recordings})"),
                // Each version of an image shows the same.
                format!(
                    "thread_id IN {THREADS_TOUCHED}
                     AND coalesce(base_id, id) IN (SELECT coalesce(v.base_id, v.id) FROM assets v WHERE v.id IN {assets})"
                ),
            ];
            statements.extend(rules.map(|rule| mark(erasure, Item::Asset, &format!("assets WHERE {rule}"))));
        }
        for statement in statements {
            statement.execute(&mut *connection).await?;
        }
        Ok(())
    }
}

pub(super) async fn holds_in_the_way(connection: &mut Connection, erasure: &Tombstone) -> Result<Vec<Hold>> {
    let covers = |item: &Item| {
        format!("EXISTS (SELECT 1 FROM {} WHERE id IN {} AND {})", item.table(), named(*item), item.is_covered())
    };
    let covers_any = Item::ALL.iter().map(covers).collect::<Vec<_>>().join(" OR ");
    let query = sql!(
        "SELECT * FROM holds h WHERE h.project_id = $2 AND ($3 = 'project' OR {covers_any}) ORDER BY created_at, id",
        erasure.id,
        erasure.project_id,
        erasure.scope
    );
    query.all(connection, Hold::read).await
}
