//! A reviewer's verdicts on media. Each covers the files that show the same pixels.

use playhead_model::{Action, AssetId, Audited, ThreadId, media::Redaction};

use crate::{
    Act, AssetRow, MediaCatalog, Refusal, Result, ThreadRow,
    db::{Connection, Statement, sql},
    erasure::exports,
    governance::decisions::Decision,
    threads::check_revision,
};

/// What a statement sets for a verdict. An image that is still raw gets it once its boxes are filled.
pub(crate) fn giving(verdict: Redaction) -> String {
    format!(
        "redaction = CASE WHEN redaction = 'sanitizing' THEN redaction ELSE '{verdict}' END,
         next_redaction = '{verdict}', may_clear = 0, unseen = 0"
    )
}

/// On the thread `$1`: the versions of the image `$2`, or the video `$2` and the images of its recordings.
const SAME_PIXELS: &str = "thread_id = $1 AND (coalesce(base_id, id) = $2
    OR recording_id IN (SELECT r.id FROM recordings r WHERE r.thread_id = $1 AND r.video_id = $2)
    OR $3 = 'tabVideo' AND recording_id IN (SELECT v.recording_id FROM assets v WHERE v.id = $2))";
const IS_REJECTED: &str = "(redaction = 'rejected' OR redaction = 'sanitizing' AND next_redaction = 'rejected')";

/// For a row of `assets`: another version of it is rejected, or the video of its recording.
fn shows_rejected() -> String {
    format!(
        "EXISTS (SELECT 1 FROM (SELECT id, base_id FROM assets WHERE thread_id = $1 AND {IS_REJECTED}) source
            WHERE coalesce(source.base_id, source.id) = coalesce(assets.base_id, assets.id)
                OR source.id IN (SELECT r.video_id FROM recordings r WHERE r.id = assets.recording_id))"
    )
}

/// For a new image. No word of its uploader, and no sanitizer, clears pixels that a reviewer has rejected.
pub(crate) async fn withhold_if_rejected(connection: &mut Connection, thread: ThreadId, new: AssetId) -> Result<()> {
    let set = giving(Redaction::Pending);
    let shows_rejected = shows_rejected();
    sql!("UPDATE assets SET {set} WHERE id = $2 AND {shows_rejected}", thread, new).execute(connection).await.map(drop)
}

impl MediaCatalog {
    /// A rejection also stops bundles on their way. An approval undoes it whole, and leaves what was rejected by itself.
    pub async fn review_asset(&self, asset: &AssetRow, verdict: Redaction, act: &Act) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let thread = self.catalog.lock_thread(&mut tx, asset.thread_id).await?;
        let first = asset.base_id.unwrap_or(asset.id);
        let set = giving(verdict);
        let update = match verdict.is_cleared() {
            // A later version may show more than the one that was looked at.
            true => sql!(
                "UPDATE assets SET {set}, rejected_with = NULL WHERE {SAME_PIXELS} AND (id = $4
                    OR {IS_REJECTED} AND (rejected_with = $2 OR coalesce(base_id, id) = $2)
                    OR redaction = 'pending' AND ($3 = 'tabVideo' OR id < $4))
                 RETURNING id"
            ),
            false => sql!(
                "UPDATE assets SET {set}, rejected_with = $2 WHERE {SAME_PIXELS} AND (id = $4 OR NOT {IS_REJECTED})
                 RETURNING id"
            ),
        };
        let update = update.bind(&thread.id).bind(&first).bind(asset.details.rendition.as_str()).bind(&asset.id);
        let rejected = sql!("SELECT id FROM assets WHERE thread_id = $1 AND {IS_REJECTED}", thread.id);
        let were_rejected: Vec<AssetId> = rejected.all(&mut *tx, |row| row.get("id")).await?;
        let assets = self.give(&mut tx, &thread, update, verdict, act).await?;
        if !assets.contains(&asset.id) {
            return Err(Refusal::NotFound("asset").into());
        }
        if !verdict.is_cleared() {
            exports::cancel("($1)").bind(&thread.id).execute(&mut *tx).await?;
        }
        let rejected_with = (!verdict.is_cleared()).then_some(first);
        for asset in assets.into_iter().filter(|id| rejected_with.is_some() || were_rejected.contains(id)) {
            self.catalog
                .decide(&mut tx, Some(thread.project_id), Decision::Verdict { asset, verdict, rejected_with })
                .await?;
        }
        tx.commit().await
    }

    /// `revision` is the one that the reviewer saw, so that what came since stays pending. So does what shows rejected
    /// pixels.
    pub async fn approve_all(&self, thread: ThreadId, revision: Option<u32>, act: &Act) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let thread = self.catalog.lock_thread(&mut tx, thread).await?;
        let set = giving(Redaction::Reviewed);
        check_revision(revision, thread.revision)?;
        let shows_rejected = shows_rejected();
        let update = sql!(
            "UPDATE assets SET {set} WHERE thread_id = $1 AND redaction = 'pending' AND NOT {shows_rejected} RETURNING id",
            thread.id
        );
        self.give(&mut tx, &thread, update, Redaction::Reviewed, act).await?;
        tx.commit().await
    }

    async fn give(
        &self,
        connection: &mut Connection,
        thread: &ThreadRow,
        update: Statement,
        verdict: Redaction,
        act: &Act,
    ) -> Result<Vec<AssetId>> {
        let changed: Vec<AssetId> = update.all(&mut *connection, |row| row.get("id")).await?;
        let action = if verdict.is_cleared() { Action::Approved } else { Action::Rejected };
        for id in &changed {
            self.catalog.audit_in(connection, act, action, thread.project_id, (Audited::Asset, id.to_string())).await?;
        }
        Ok(changed)
    }
}
