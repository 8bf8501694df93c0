//! Deletes the rows and destroys the keys of all that an erasure's tombstones name.

use playhead_model::{Action, Extent, Json, ThreadContent, ThreadId};

use super::THREADS_TOUCHED;
use crate::{
    Act, ErasureCatalog, Result, Tombstone,
    db::{Connection, Statement, Transaction, sql},
    erasure::{Kind, exports, other_tables::tables_of_a_project},
    media::blobs::{DEAD, ORIGINAL_OF},
    shared::SHARED_BY,
    threads::{points, remarks::note_new_text},
};

/// A condition on the blobs of the erasure `$1`, those that are still being written too. The shared files that it has
/// ended have its id in place of a thread's.
pub(super) fn its_blobs() -> String {
    let [threads, assets, archives] = [Kind::Thread, Kind::Asset, Kind::Archive].map(Kind::named);
    // A client chooses an archive's id, which may be that of an asset.
    format!(
        "thread_id IN (SELECT t.thread_id FROM {THREADS_TOUCHED} t WHERE t.thread_id <> '' UNION SELECT $1)
         AND (thread_id = $1 OR thread_id IN {threads}
            OR purpose = 'media' AND owner_id IN {assets} OR purpose <> 'media' AND owner_id IN {archives}
            OR owner_id IN (SELECT '{ORIGINAL_OF}' || a.id FROM {assets} a))"
    )
}

impl ErasureCatalog {
    pub(super) async fn remove(&self, mut tx: Transaction, erasure: &Tombstone, act: &Act) -> Result<()> {
        self.record(&mut tx, erasure, act).await?;
        for thread in &erasure.erased.cleared_threads {
            clear_content(&mut tx, *thread).await?;
        }
        if erasure.scope == Extent::Asset {
            points::remove_those_on(&mut tx, &erasure.erased.assets).await?;
        }
        self.end_shared_files(&mut tx, erasure).await?;
        for statement in removals(erasure) {
            statement.execute(&mut *tx).await?;
        }
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        erasure.erased.recordings.iter().for_each(|recording| self.catalog.announce(*recording));
        Ok(())
    }

    /// Those that only the erased things used, and those that are being written for them.
    async fn end_shared_files(&self, connection: &mut Connection, erasure: &Tombstone) -> Result<()> {
        let recordings = Kind::Recording.named();
        let uses = sql!("DELETE FROM shared_file_uses WHERE user_id IN {recordings} RETURNING hash", erasure.id);
        self.catalog.end_uses(&mut *connection, uses, Some(erasure.id)).await?;
        let take_over = match erasure.scope {
            Extent::Project => {
                let lock = self.catalog.db.lock("UPDATE");
                sql!("SELECT id FROM releases WHERE project_id = $1 {lock}", erasure.target)
                    .execute(&mut *connection)
                    .await?;
                sql!(
                    "UPDATE blobs SET thread_id = $1 WHERE thread_id = '' AND project_id = $2",
                    erasure.id,
                    erasure.target
                )
            }
            _ => sql!(
                "UPDATE blobs SET thread_id = $1
                 WHERE owner_id IN (SELECT '{SHARED_BY}' || r.id FROM {recordings} r) AND state <> 'live'
                    AND length(thread_id) = 0",
                erasure.id
            ),
        };
        take_over.execute(connection).await.map(drop)
    }

    async fn record(&self, connection: &mut Connection, erasure: &Tombstone, act: &Act) -> Result<()> {
        let recordings = Kind::Recording.named();
        let lock = self.catalog.db.lock("UPDATE");
        let now = self.catalog.clock.now();
        let (actor_id, actor_name) = act.actor_columns();
        let action = if erasure.scope == Extent::Expiry { Action::Expired } else { Action::Erased };
        // In the order in which the indexer locks them.
        sql!("SELECT id FROM recordings WHERE id IN {recordings} ORDER BY id {lock}", erasure.id)
            .execute(&mut *connection)
            .await?;
        let journal = sql!(
            "INSERT INTO journal (project_id, recording_id, state, event_count, policy_version, actor, created_at)
             SELECT project_id, id, 'erasing', event_count, policy_version, coalesce($2, $3), $4 FROM recordings
                 WHERE id IN {recordings}",
            erasure.id,
            actor_id,
            actor_name,
            now
        );
        journal.execute(&mut *connection).await?;
        let audit = sql!(
            "INSERT INTO audit (project_id, action, operation, actor_id, actor_name, target_kind, target_id, created_at)
             SELECT $2, $3, $4, $5, $6, CASE WHEN kind IN ('thread_text', 'packet') THEN 'thread' ELSE kind END,
                CASE WHEN kind = 'packet' THEN thread_id ELSE id END, $7
             FROM tombstones WHERE erasure_id = $1 AND (kind <> 'packet' OR $3 = 'expired')",
            erasure.id, erasure.project_id, action, act.operation, actor_id, actor_name, now
        );
        audit.execute(&mut *connection).await?;
        if matches!(erasure.scope, Extent::Project | Extent::Subject) {
            self.catalog
                .audit_in(
                    connection,
                    act,
                    action,
                    erasure.project_id,
                    (erasure.scope.audited(), erasure.target.clone()),
                )
                .await?;
        }
        Ok(())
    }
}

fn removals(erasure: &Tombstone) -> Vec<Statement> {
    let [cleared, recordings] = [Kind::ThreadText, Kind::Recording].map(Kind::named);
    let id = erasure.id;
    let target = &erasure.target;
    let blobs = its_blobs();
    let mut statements = vec![
        exports::cancel(THREADS_TOUCHED).bind(&id),
        sql!("UPDATE file_rows SET stale = 1 WHERE recording_id IN {recordings}", id),
        sql!(
            "INSERT INTO erased_objects (erasure_id, path, is_sealed)
             SELECT $1, path, 0 FROM files
                 WHERE id IN (SELECT file_id FROM file_rows WHERE recording_id IN {recordings})",
            id
        ),
        sql!("UPDATE blobs SET {DEAD} WHERE {blobs}", id),
        sql!(
            "INSERT INTO erased_objects (erasure_id, path, is_sealed) SELECT $1, path, 1 FROM blobs
            WHERE {blobs}",
            id
        ),
    ];
    for &kind in Kind::ALL {
        let all_rows = kind.rows().into_iter().map(|rows| rows.of_erasure(kind));
        statements.extend(all_rows.map(|rows| sql!("DELETE FROM {rows}", id)));
    }
    match erasure.scope {
        Extent::Subject => statements.extend([
            sql!("UPDATE threads SET subject_hash = NULL WHERE id IN {cleared} AND subject_hash = $2", id, target),
            sql!("DELETE FROM thread_subjects WHERE subject_hash = $1", target),
        ]),
        Extent::Project => {
            // Its files still refer to its row. Its name is free again.
            statements.push(sql!(
                "UPDATE projects SET erased = 1, name = id, origins = '[]', trace_link = NULL WHERE id = $1",
                target
            ));
            statements.push(sql!(
                "INSERT INTO erased_objects (erasure_id, path, is_sealed)
                 SELECT $1, path, 1 FROM decisions WHERE project_id = $2",
                id,
                target
            ));
            statements
                .extend(tables_of_a_project().map(|table| sql!("DELETE FROM {table} WHERE project_id = $1", target)));
        }
        Extent::Thread | Extent::Recording | Extent::Asset | Extent::Expiry => {}
    }
    statements
}

async fn clear_content(connection: &mut Connection, thread: ThreadId) -> Result<()> {
    let origin = sql!("SELECT origin FROM threads WHERE id = $1", thread)
        .optional(&mut *connection, |row| row.get::<String>("origin"));
    let Some(origin) = origin.await? else { return Ok(()) };
    let context = serde_json::json!({"url": format!("{origin}/"), "viewport": {"width": 1280, "height": 720}});
    note_new_text(
        connection,
        thread,
        Some(&ThreadContent { body: "[erased]".into(), context: Json::of(&context) }),
        u32::MAX,
    )
    .await
}
