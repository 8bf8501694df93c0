//! The sanitizer's work on screenshots and videos, which it holds against their sanitized recordings.

use playhead_model::{AssetId, Json, ProjectId, RecordingId, ThreadId, media::Redaction};

use crate::{
    AssetDetails, AssetRow, Blob, MediaCatalog, Result,
    db::{Connection, Row, sql},
    erasure::exports,
    media::{
        assets,
        blobs::{self, DEAD, ORIGINAL_OF},
    },
};

/// For a file that is due to be looked at, and whose recording is not on its way.
pub(crate) const IS_DUE: &str = "checks_due > 0 AND NOT EXISTS (SELECT 1 FROM recordings r
    WHERE r.id = assets.recording_id AND r.state IN ('pending', 'sanitized'))";

pub struct Check {
    pub asset: AssetRow,
    pub recording: RecordingId,
    due: u32,
}

/// What the sanitizer made of an image.
pub struct Checked<'a> {
    /// Its new file, unless the one that it has stays.
    pub file: Option<(&'a Blob, AssetDetails)>,
    /// Whether all that is left of it can be vouched for.
    pub is_clean: bool,
    pub has_fills: bool,
}

impl MediaCatalog {
    /// Oldest first.
    pub async fn media_to_check(&self, limit: usize) -> Result<Vec<Check>> {
        let read = |row: &Row| {
            Ok(Check { asset: AssetRow::read(row)?, recording: row.get("recording_id")?, due: row.get("checks_due")? })
        };
        let select = assets::SELECT;
        sql!("{select} WHERE {IS_DUE} ORDER BY created_at LIMIT $1", limit).all(self.catalog.db.reader(), read).await
    }

    /// Whether the sanitizer has yet to look at any of the thread's media.
    pub async fn has_media_to_check(&self, thread: ThreadId) -> Result<bool> {
        let query = sql!("SELECT count(*) AS n FROM assets WHERE thread_id = $1 AND {IS_DUE}", thread);
        Ok(query.count(self.catalog.db.reader()).await? > 0)
    }

    /// Changes nothing if another process came first. The image as it was uploaded then has its raw period.
    pub async fn commit_image(&self, Check { asset, recording, due }: &Check, checked: Checked<'_>) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_thread(&mut tx, asset.thread_id).await?;
        let (blob, details) = checked.file.as_ref().map_or((asset.blob_id, &asset.details), |it| (it.0.id, &it.1));
        let update = sql!(
            "UPDATE assets SET blob_id = $3, details = $4, checks_due = checks_due - $5,
                has_boxes = CASE WHEN $6 = 1 THEN has_boxes ELSE 0 END,
                raw_expires_at = CASE WHEN redaction <> 'sanitizing' THEN raw_expires_at
                    ELSE created_at + coalesce((SELECT raw_ms FROM retention p
                        WHERE p.project_id = assets.project_id), 0) END,
                redaction = CASE WHEN redaction = 'sanitizing' AND $6 = 1 AND may_clear = 1 THEN 'sanitized'
                    WHEN redaction = 'sanitizing' THEN next_redaction
                    WHEN $6 = 0 AND redaction <> 'rejected' THEN 'pending' ELSE redaction END
             WHERE id = $1 AND blob_id = $2 AND checks_due >= $5
             RETURNING raw_expires_at - created_at AS raw_ms",
            asset.id,
            asset.blob_id,
            blob,
            Json::of(details),
            *due,
            u32::from(checked.is_clean)
        );
        let Some(raw_ms) = update.optional(&mut *tx, |row| row.optional::<i64>("raw_ms")).await? else { return Ok(()) };
        if let Some((file, _)) = checked.file {
            sql!("UPDATE blobs SET {DEAD} WHERE id = $1 AND purpose = 'media'", asset.blob_id)
                .execute(&mut *tx)
                .await?;
            blobs::make_live(&mut tx, file).await?;
        }
        if raw_ms == Some(0) {
            destroy_original(&mut tx, asset.id).await?;
        }
        // The video has the same pixels, and more than its replay may show.
        if checked.has_fills {
            let withhold = sql!(
                "UPDATE assets SET may_clear = 0,
                    redaction = CASE WHEN redaction = 'sanitized' THEN 'pending' ELSE redaction END
                 WHERE thread_id = $1 AND id IN (SELECT video_id FROM recordings WHERE id = $2)",
                asset.thread_id,
                recording
            );
            withhold.execute(&mut *tx).await?;
        }
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        Ok(())
    }

    /// For an image whose file is damaged. If it was raw, nobody gets it.
    pub async fn reject_image(&self, Check { asset, .. }: &Check) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE assets SET redaction = 'rejected', checks_due = 0, has_boxes = 0 WHERE id = $1 AND blob_id = $2",
            asset.id,
            asset.blob_id
        );
        if update.execute(&mut *tx).await? == 1 && asset.redaction == Redaction::Sanitizing {
            destroy_original(&mut tx, asset.id).await?;
        }
        tx.commit().await
    }

    /// Only the one recording that names a video can speak for it, and a person's verdict stands.
    pub async fn commit_video(&self, Check { asset, due, .. }: &Check, is_clean: bool) -> Result<()> {
        let update = sql!(
            "UPDATE assets SET checks_due = checks_due - $2,
                redaction = CASE WHEN redaction NOT IN ('pending', 'sanitized') OR may_clear = 0 THEN redaction
                    WHEN $3 = 1 AND 1 = (SELECT count(*) FROM recordings r
                        WHERE r.thread_id = assets.thread_id AND r.video_id = assets.id) THEN 'sanitized'
                    ELSE 'pending' END
             WHERE id = $1 AND checks_due >= $2",
            asset.id,
            *due,
            u32::from(is_clean)
        );
        update.execute(self.catalog.db.writer()).await.map(drop)
    }
}

/// For a recording that was indexed with a video.
pub(crate) async fn check_video(connection: &mut Connection, recording: RecordingId) -> Result<()> {
    let update = sql!(
        "UPDATE assets SET checks_due = checks_due + 1 WHERE may_clear = 1 AND recording_id IS NOT NULL
            AND (id, thread_id) IN (SELECT video_id, thread_id FROM recordings WHERE id = $1)",
        recording
    );
    update.execute(connection).await.map(drop)
}

/// For a recording that has passed a later policy.
pub(crate) async fn check_images(connection: &mut Connection, recording: RecordingId) -> Result<()> {
    let update =
        sql!("UPDATE assets SET checks_due = checks_due + 1 WHERE recording_id = $1 AND has_boxes = 1", recording);
    update.execute(connection).await.map(drop)
}

/// For a recording whose page has lost more of what it showed. Its files without boxes still show that.
pub(crate) async fn withhold_unboxed(
    connection: &mut Connection,
    thread: ThreadId,
    recording: RecordingId,
) -> Result<()> {
    let update = sql!(
        "UPDATE assets SET redaction = 'pending', may_clear = 0
         WHERE thread_id = $1 AND has_boxes = 0 AND redaction IN ('sanitized', 'reviewed')
            AND (recording_id = $2 OR id IN (SELECT video_id FROM recordings WHERE id = $2))",
        thread,
        recording
    );
    if update.execute(&mut *connection).await? > 0 {
        exports::cancel("($1)").bind(&thread).execute(connection).await?;
    }
    Ok(())
}

/// For a policy that is applied anew. Without its recording, nothing tells what that would remove from a file.
pub(crate) async fn withhold_orphans(connection: &mut Connection, project: ProjectId) -> Result<()> {
    let update = sql!(
        "UPDATE assets SET redaction = 'pending', may_clear = 0 WHERE project_id = $1 AND redaction = 'sanitized'
            AND unseen = 0 AND NOT EXISTS (SELECT 1 FROM recordings r WHERE r.id = assets.recording_id)",
        project
    );
    update.execute(connection).await.map(drop)
}

/// For what earlier releases cleared without anybody looking.
pub(crate) async fn withhold_unseen(connection: &mut Connection, project: ProjectId) -> Result<()> {
    let update =
        sql!("UPDATE assets SET redaction = 'pending', unseen = 0 WHERE project_id = $1 AND unseen = 1", project);
    update.execute(connection).await.map(drop)
}

pub(crate) async fn destroy_original(connection: &mut Connection, asset: AssetId) -> Result<()> {
    sql!("UPDATE assets SET raw_expires_at = NULL WHERE id = $1", asset).execute(&mut *connection).await?;
    sql!("UPDATE blobs SET {DEAD} WHERE owner_id = $1 AND state = 'live'", format!("{ORIGINAL_OF}{asset}"))
        .execute(connection)
        .await
        .map(drop)
}
