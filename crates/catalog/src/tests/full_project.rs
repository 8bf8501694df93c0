//! A project with one of everything.

use std::{collections::BTreeSet, time::Duration};

use playhead_keys::{KeyedHash, Purpose};
use playhead_model::{
    AssetId, Discussion, EvidenceId, FileId, Json, KeyId, Period, Projects, RecordingId, ShareId, Text, ThreadId,
    Timestamp, Topic,
    diagnostics::Manifest,
    json,
    media::{ContentType, RecordingFrame, Redaction, Rendition},
    run::Findings,
};
use playhead_redact::{Clean, Engine};
use serde_json::json;

use super::fixture::{Fixture, origin, written};
use crate::*;

pub(super) const ALL: &Projects = &Projects::All;
pub(super) const DAY: Duration = Duration::from_secs(24 * 3600);

/// A thread, and what lies on it.
pub(super) struct FullThread {
    pub(super) thread: ThreadRow,
    pub(super) subject: KeyedHash,
    pub(super) recording: IndexedRecording,
    pub(super) file: FileId,
    pub(super) image: AssetRow,
    pub(super) archive: ArchiveRow,
    pub(super) share: ShareId,
}

impl Fixture {
    pub(super) fn act(&self) -> Act {
        Act { actor: Some(self.actor.clone()), operation: "test" }
    }

    pub(super) fn write_to(&self, thread: ThreadId) -> ThreadWrite {
        let idempotency = self.idempotency(&KeyId::generate().to_string(), "");
        ThreadWrite { thread, revision: None, idempotency, actor: self.actor.clone(), subject: None }
    }

    /// Gives the project its settings: a policy, origins, a recorder, periods and quotas.
    pub(super) async fn configure(&self) -> Result<()> {
        let (project, act) = (self.project.id, self.act());
        self.catalog.projects().set_policy(project, "", None, &act).await?;
        self.catalog.projects().apply_policy(project, None, &act).await?;
        let quotas = Quotas { uploads_per_minute: Some(100), bytes_per_minute: Some(1000), storage_bytes: Some(1000) };
        self.catalog.projects().set_quotas(project, |_| quotas, &act).await?;
        self.catalog.projects().update(project, Some(&[origin()]), None, &act).await?;
        self.catalog.projects().set_recorder(project, Ok, &act).await?;
        let retention = Retention {
            raw: Period(Some(DAY)),
            events: Period(Some(DAY * 30)),
            media: Period(Some(DAY * 30)),
            ..Retention::default()
        };
        self.catalog.governance().set_retention(project, |_| retention, &act, false).await.map(drop)
    }

    pub(super) async fn full_thread(&self, subject_id: &str) -> Result<FullThread> {
        let catalog = &self.catalog;
        let subject = catalog.hashes().subject(self.project.id, subject_id);
        let extras = ThreadExtras { draft: true, subject: Some(subject.clone()), packet: Some(remark()) };
        let idempotency = self.idempotency(&KeyId::generate().to_string(), "");
        let content = discussion().into_content();
        let thread =
            catalog.threads().create(&self.project, &origin(), &content, &self.actor, &idempotency, &extras).await?;
        catalog.threads().publish(thread.id, &self.actor).await?;
        for kind in [RemarkKind::Reply, RemarkKind::Note] {
            catalog.threads().add_comment(&self.write_to(thread.id), kind, &remark()).await?;
        }
        let (recording, file) = self.indexed_run(&thread, &subject).await?;
        let image = self.add_image(thread.id, new_image(Some(recording.attempt.recording))).await?;
        let archive = self.complete_archive(thread.id).await?;
        let now = catalog.clock().now();
        let share = Share {
            id: ShareId::generate(),
            project_id: self.project.id,
            thread_id: thread.id,
            author: self.actor.clone(),
            created_at: now,
            expires_at: now.after(DAY),
        };
        catalog.access().add_share(&share.id.to_string(), &share, &self.act()).await?;
        Ok(FullThread { thread, subject, recording, file, image, archive, share: share.id })
    }

    async fn indexed_run(&self, thread: &ThreadRow, subject: &KeyedHash) -> Result<(IndexedRecording, FileId)> {
        let catalog = &self.catalog;
        let upload = Upload { subject: Some(subject.clone()), ..self.upload(thread) };
        let hashes = PlanHashes { goal: "a".into(), agent: "b".into(), keys: Default::default() };
        catalog
            .recordings()
            .start_run(&StartedRun { id: upload.recording, thread: thread.id, series: None, hashes })
            .await?;
        catalog.pipeline().admit_upload(&upload).await?;
        let raw = self.begin(Topic::Raw, upload.recording).await;
        catalog.pipeline().commit_upload(&upload, &raw).await?;
        let people = catalog.threads().people(thread.id, &BTreeSet::from(["a name".into()]));
        let recording = IndexedRecording { run: Some(findings()), ..self.sanitize_with(&raw, &people).await };
        let file = self.begin_file(&[&recording]).await;
        assert!(catalog.files().commit_indexed(&[written(file)], &[&recording]).await?);
        Ok((recording, file))
    }

    pub(super) async fn blob(&self, thread: ThreadId, id: impl ToString, purpose: Purpose) -> Result<Blob> {
        let owner = BlobOwner { project: self.project.id, thread, id: id.to_string() };
        self.catalog.media().begin_blob(&owner, purpose, 1).await
    }

    pub(super) async fn add_image(&self, thread: ThreadId, new: NewAsset) -> Result<AssetRow> {
        let blob = self.blob(thread, new.id, Purpose::Media).await?;
        self.catalog.media().commit_asset(&self.write_to(thread), new, &blob).await
    }

    /// It waits to be sanitized.
    pub(super) async fn finalized_archive(&self, thread: ThreadId) -> Result<ArchiveRow> {
        let media = self.catalog.media();
        let id = EvidenceId::generate();
        media
            .begin_archive(
                &self.write_to(thread),
                &NewArchive { id, source_origin: origin(), started_at: Timestamp(0) },
            )
            .await?;
        let chunk =
            NewChunk { file: FileId::generate(), sequence: 0, content: self.catalog.hashes().hasher("chunk").digest() };
        media.commit_chunk(id, &chunk, &self.blob(thread, id, Purpose::Raw).await?).await?;
        let idempotency = self.write_to(thread).idempotency;
        assert!(!media.was_finalized(&media.archive(id, ALL).await?, &idempotency).await?);
        media.finalize_archive(id, &idempotency, &self.blob(thread, id, Purpose::Raw).await?).await?;
        media.archive(id, ALL).await
    }

    async fn complete_archive(&self, thread: ThreadId) -> Result<ArchiveRow> {
        let archive = self.finalized_archive(thread).await?;
        let manifest = Manifest {
            schema_version: 1,
            id: archive.id,
            source_origin: origin(),
            started_at: Timestamp(0),
            ended_at: Timestamp(1),
            coverage: Json::of(&json!({})),
            files: Vec::new(),
            total_bytes: 0,
            omitted: Vec::new(),
        };
        let files = self.blob(thread, archive.id, Purpose::Clean).await?;
        self.catalog.media().commit_archive(&archive, (&manifest, 0), &files).await?;
        self.catalog.media().archive(archive.id, ALL).await
    }
}

pub(super) fn new_image(of: Option<RecordingId>) -> NewAsset {
    let frame = |recording_id| RecordingFrame { recording_id, at_ms: 0.0, video_time_ms: None, annotation_id: None };
    let details = AssetDetails {
        rendition: Rendition::Screenshot,
        content_type: ContentType::Png,
        bytes: 1,
        width: 1,
        height: 1,
        duration_ms: None,
        recording_frame: of.map(frame),
        markup: Some(Vec::new()),
        author: None,
        sha256: None,
    };
    NewAsset {
        id: AssetId::generate(),
        details,
        redaction: Redaction::Pending,
        may_clear: true,
        has_boxes: of.is_some(),
        replaces: None,
        filename: Some(clean_text("page.png")),
        point: None,
    }
}

pub(super) fn clean_text(text: &str) -> Clean<Text> {
    Engine::default().sanitize_text(&text.into()).unwrap()
}

fn discussion() -> Clean<Discussion> {
    let content = json::parse(br#"{"body":"The total is wrong","context":{}}"#).unwrap();
    let remarks = vec![Json::of(&"It still is")];
    Engine::default().sanitize_discussion(Discussion { content, remarks }, &[]).unwrap()
}

pub(super) fn remark() -> Clean<Json> {
    discussion().pop_remark().unwrap()
}

fn findings() -> Findings {
    let time = json!({"startup": 0, "navigation": 0, "network": 0, "settling": 0, "toolWait": 0, "approval": 0,
        "retry": 0, "intervention": 0, "agent": 0, "verification": 0});
    let summary = json!({"schemaVersion": 1, "scenario": "pay", "goal": "Pay", "fixture": "a", "release": "1",
        "locale": "en", "viewport": {"width": 1, "height": 1}, "network": "none", "capture": [],
        "criticality": "standard", "agent": {"id": "a", "executor": "flow"}, "level": "outcome", "outcome": "passed",
        "assertionCount": 0, "failedAssertions": [], "stepCount": 0, "screenshotsAtMs": [], "goalToVerificationMs": 0,
        "time": time, "cls": 0, "actionWindowShift": 0, "targetDisplacementPx": 0, "displacedTargets": 0,
        "misclicks": 0});
    let none = Json::of(&json!([]));
    let summary = json::parse(summary.to_string().as_bytes()).unwrap();
    Findings { summary, assertions: none.clone(), shifts: none, fingerprints: Vec::new() }
}
