//! A thread's images and videos, their versions and their redaction states.

use playhead_model::{
    Actor, AssetId, BlobId, Invalid, Json, Outline, ProjectId, Projects, RemarkId, Text, ThreadId, Timestamp, limits,
    media::{ContentType, Mark, Point, RecordingFrame, Redaction, Rendition},
};
use playhead_redact::Clean;
use serde::{Deserialize, Serialize};

use crate::{
    Blob, BlobOwner, Catalog, MediaCatalog, Refusal, RemarkKind, Result, ThreadRow, ThreadWrite,
    db::{Connection, Row, in_projects, sql},
    erasure::Kind,
    idempotency,
    media::{blobs, verdicts},
    threads::remarks::note_new_text,
};

pub(crate) const SELECT: &str =
    "SELECT assets.*, (SELECT body FROM remarks WHERE remarks.id = assets.id) AS filename FROM assets";

/// Holds none of a user's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AssetDetails {
    pub rendition: Rendition,
    pub content_type: ContentType,
    pub bytes: usize,
    pub width: u32,
    pub height: u32,
    pub duration_ms: Option<u32>,
    pub recording_frame: Option<RecordingFrame>,
    pub markup: Option<Vec<Mark>>,
    /// Catalogs before version 6 did not record it.
    pub author: Option<Actor>,
    /// Of the file as it is stored. Catalogs before version 7 did not record it.
    pub sha256: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AssetRow {
    pub id: AssetId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub blob_id: BlobId,
    pub redaction: Redaction,
    pub details: AssetDetails,
    pub filename: Option<Text>,
    /// The first version, if this is a later one.
    pub base_id: Option<AssetId>,
    pub superseded_by: Option<AssetId>,
    pub created_at: Timestamp,
    subject_hash: Option<String>,
}

pub struct NewAsset {
    pub id: AssetId,
    pub details: AssetDetails,
    /// Unless the sanitizer clears it.
    pub redaction: Redaction,
    pub may_clear: bool,
    /// Its blob is raw content then, and ends with them.
    pub has_boxes: bool,
    pub replaces: Option<AssetId>,
    pub filename: Option<Clean<Text>>,
    pub point: Option<Clean<Point>>,
}

/// A page of assets, oldest first, without their marks.
pub struct AssetListing {
    pub projects: Projects,
    pub thread: Option<ThreadId>,
    pub redaction: Option<Redaction>,
    pub offset: usize,
    pub limit: usize,
}

impl AssetRow {
    pub fn is_awaited(&self) -> bool {
        matches!(self.redaction, Redaction::Pending | Redaction::Sanitizing)
    }

    pub fn owner(&self) -> BlobOwner {
        BlobOwner { project: self.project_id, thread: self.thread_id, id: self.id.to_string() }
    }

    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            thread_id: row.get("thread_id")?,
            blob_id: row.get("blob_id")?,
            redaction: row.get("redaction")?,
            details: row.json("details")?,
            filename: row.optional::<Json>("filename")?.and_then(|name| name.try_into().ok()),
            base_id: row.optional("base_id")?,
            superseded_by: row.optional("superseded_by")?,
            created_at: row.get("created_at")?,
            subject_hash: row.optional("subject_hash")?,
        })
    }
}

impl MediaCatalog {
    /// Makes `blob` live, unless this is a retry, which gives the first asset. Call it once the blob is durable.
    pub async fn commit_asset(&self, write: &ThreadWrite, mut new: NewAsset, blob: &Blob) -> Result<AssetRow> {
        let now = self.catalog.clock.now();
        let mut tx = self.catalog.db.write().await?;
        if let Some(earlier) = idempotency::claim(&write.idempotency, &mut tx, new.id, now).await? {
            return Ok(self.catalog.load_asset(&mut tx, earlier).await?.ok_or(Refusal::NotFound("asset"))?);
        }
        let thread = self.catalog.advance_thread(&mut tx, write).await?;
        if sql!("SELECT count(*) AS n FROM assets WHERE thread_id = $1", thread.id).count(&mut *tx).await?
            >= limits::ASSETS_PER_THREAD
        {
            return Err(Refusal::Full("images and videos", limits::ASSETS_PER_THREAD).into());
        }
        let (base, inherited_subject) = match (new.replaces, &new.details.recording_frame) {
            (Some(old), _) => self.supersede(&mut tx, &thread, old, &mut new).await?,
            (None, Some(frame)) => (None, self.check_frame(&mut tx, &thread, frame).await?),
            (None, None) => (None, None),
        };
        add_point(&mut tx, &thread, &mut new).await?;
        if let Some(name) = &new.filename {
            let id = (RemarkId::from_bytes(*new.id.as_bytes()), RemarkKind::Filename);
            self.catalog
                .insert_remark(&mut tx, thread.id, id, (&Json::of(&**name), name.policy_version()), &write.actor)
                .await?;
        }
        let recording = new.details.recording_frame.as_ref().map(|frame| frame.recording_id);
        Invalid::unless(recording.is_some() || !new.has_boxes, "boxes", || "need an image of a recording".into())?;
        let state = if new.has_boxes { Redaction::Sanitizing } else { new.redaction };
        let insert = sql!(
            "INSERT INTO assets (id, project_id, thread_id, recording_id, blob_id, redaction, details, base_id, subject_hash,
                place, created_at, next_redaction, may_clear, has_boxes, checks_due)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, coalesce($9, $10), $11, $12, $13, $14, $15, $15)",
            new.id, thread.project_id, thread.id, recording, blob.id, state, Json::of(&new.details), base,
            write.subject, inherited_subject, thread.revision, now, new.redaction, u32::from(new.may_clear),
            u32::from(new.has_boxes)
        );
        insert.execute(&mut *tx).await?;
        verdicts::withhold_if_rejected(&mut tx, thread.id, new.id).await?;
        let marks =
            sql!("SELECT CAST(sum(length(details)) AS BIGINT) AS n FROM assets WHERE thread_id = $1", thread.id);
        if new.details.markup.is_some() && marks.count(&mut *tx).await? > limits::MARK_BYTES_PER_THREAD {
            return Err(Refusal::Full("MiB of marks", limits::MARK_BYTES_PER_THREAD / limits::MIB).into());
        }
        blobs::make_live(&mut tx, blob).await?;
        let asset = sql!("{SELECT} WHERE id = $1", new.id).one(&mut *tx, AssetRow::read).await?;
        tx.commit().await?;
        Ok(asset)
    }

    pub async fn asset(&self, id: AssetId, among: &Projects) -> Result<AssetRow> {
        let asset = self.catalog.load_asset(&mut self.catalog.db.reader().acquire().await?, id).await?;
        Ok(asset.filter(|asset| among.contains(asset.project_id)).ok_or(Refusal::NotFound("asset"))?)
    }

    pub async fn authors_of_versions(&self, id: AssetId) -> Result<Vec<Option<Actor>>> {
        let query = sql!(
            "SELECT v.details FROM assets a JOIN assets v ON v.thread_id = a.thread_id
             WHERE a.id = $1 AND coalesce(v.base_id, v.id) = coalesce(a.base_id, a.id)",
            id
        );
        query.all(self.catalog.db.reader(), |row| Ok(row.json::<AssetDetails>("details")?.author)).await
    }

    pub async fn assets(&self, listing: &AssetListing) -> Result<Vec<AssetRow>> {
        let permitted = in_projects("project_id", &listing.projects);
        let current = Kind::Asset.is_current("$3");
        let of_thread = if listing.thread.is_some() { "thread_id = $1" } else { "$1 IS NULL" };
        let query = sql!(
            "{SELECT} WHERE {permitted} AND {of_thread} AND redaction = coalesce($2, redaction) AND {current}
             ORDER BY created_at, id LIMIT $4 OFFSET $5",
            listing.thread,
            listing.redaction,
            self.catalog.clock.now(),
            listing.limit,
            listing.offset
        );
        let without_marks = |row: &Row| {
            let mut asset = AssetRow::read(row)?;
            asset.details.markup = None;
            Ok(asset)
        };
        query.all(self.catalog.db.reader(), without_marks).await
    }

    /// Gives the first version's id, and the subject.
    async fn supersede(
        &self,
        connection: &mut Connection,
        thread: &ThreadRow,
        old: AssetId,
        new: &mut NewAsset,
    ) -> Result<(Option<AssetId>, Option<String>)> {
        let old = self.catalog.load_asset(connection, old).await?;
        let old = old.filter(|old| old.thread_id == thread.id && old.details.rendition != Rendition::TabVideo);
        let old = old.ok_or_else(|| Invalid::value("no such image is on the thread").within("replacesAssetId"))?;
        if old.superseded_by.is_some() {
            return Err(Refusal::Conflict("replacesAssetId: a later version of that image exists").into());
        }
        sql!("UPDATE assets SET superseded_by = $2 WHERE id = $1", old.id, new.id).execute(connection).await?;
        new.details.recording_frame = old.details.recording_frame;
        Ok((old.base_id.or(Some(old.id)), old.subject_hash))
    }

    /// Gives the recording's subject.
    async fn check_frame(
        &self,
        connection: &mut Connection,
        thread: &ThreadRow,
        frame: &RecordingFrame,
    ) -> Result<Option<String>> {
        let current = Kind::Recording.is_current("$3");
        let query = sql!(
            "SELECT outline, subject_hash FROM recordings WHERE id = $1 AND thread_id = $2 AND {current}",
            frame.recording_id,
            thread.id,
            self.catalog.clock.now()
        );
        let found = query
            .optional(&mut *connection, |row| Ok((row.json::<Outline>("outline")?, row.optional("subject_hash")?)))
            .await?;
        let (outline, subject) = found
            .ok_or_else(|| Invalid::value("no such recording is on the thread").within("recordingFrame.recordingId"))?;
        let video = match &outline.video {
            Some(video) => self.catalog.video_on(connection, thread.id, video.asset_id).await?,
            None => None,
        };
        let checked = frame.check_against(&outline, video.and_then(|video| video.details.duration_ms));
        checked.map_err(|invalid| invalid.within("recordingFrame"))?;
        Ok(subject)
    }
}

impl Catalog {
    /// Only on that thread: an imported recording may name any id.
    pub(crate) async fn video_on(
        &self,
        connection: &mut Connection,
        thread: ThreadId,
        id: AssetId,
    ) -> Result<Option<AssetRow>> {
        let asset = self.load_asset(connection, id).await?;
        Ok(asset.filter(|asset| asset.thread_id == thread && asset.details.rendition == Rendition::TabVideo))
    }

    pub(crate) async fn load_asset(&self, connection: &mut Connection, id: AssetId) -> Result<Option<AssetRow>> {
        let current = Kind::Asset.is_current("$2");
        sql!("{SELECT} WHERE id = $1 AND {current}", id, self.clock.now()).optional(connection, AssetRow::read).await
    }
}

async fn add_point(connection: &mut Connection, thread: &ThreadRow, new: &mut NewAsset) -> Result<()> {
    let Some(point) = &new.point else { return Ok(()) };
    new.details.recording_frame.iter_mut().for_each(|frame| frame.annotation_id = Some(point.id));
    let mut content = thread.content.clone();
    content.add_point(point, new.id, new.details.recording_frame.as_ref())?;
    note_new_text(connection, thread.id, Some(&content), point.policy_version()).await
}
