use playhead_keys::{Idempotency, MasterKeys};
use playhead_model::{
    Actor, Attempt, CaptureMode, Clock, FileId, Json, KeyId, Origin, Outline, Projects, RecordingId, Report,
    ThreadContent, Timestamp, Topic, json,
};
use playhead_redact::Engine;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tempfile::TempDir;

use crate::*;

pub(super) struct Fixture {
    pub(super) catalog: Catalog,
    pub(super) location: Location,
    pub(super) key_file: String,
    pub(super) project: Project,
    pub(super) actor: Actor,
    folder: TempDir,
}

impl Fixture {
    pub(super) async fn sqlite() -> Self {
        let folder = tempfile::Builder::new().prefix("odd ?#%41 é").tempdir().unwrap();
        Self::open(Location::Sqlite(folder.path().join("catalog.sqlite")), folder).await
    }

    pub(super) async fn postgres() -> Self {
        let url = std::env::var("PLAYHEAD_CATALOG_URL").expect("PostgreSQL is needed: run the tests with ./test");
        let name = format!("playhead_{}", KeyId::generate()).replace('-', "");
        let mut connection = PgConnection::connect(&url).await.unwrap();
        connection.execute(AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
        let (server, _) = url.rsplit_once('/').unwrap();
        Self::open(Location::Postgres(format!("{server}/{name}")), tempfile::tempdir().unwrap()).await
    }

    async fn open(location: Location, folder: TempDir) -> Self {
        let key_file = MasterKeys::generate_file();
        let catalog = Catalog::open(&location, MasterKeys::parse(&key_file).unwrap(), Clock::default()).await.unwrap();
        let project = catalog.projects().create("shop", &[origin()], CaptureMode::Origins).await.unwrap();
        Self {
            catalog,
            location,
            key_file,
            project,
            actor: Actor { id: KeyId::generate(), name: "uploader".into() },
            folder,
        }
    }

    pub(super) async fn reopen(&self, key_file: &str) -> Result<Catalog> {
        Catalog::open(&self.location, MasterKeys::parse(key_file)?, Clock::default()).await
    }

    pub(super) fn idempotency(&self, key: &str, input: &str) -> Idempotency {
        self.catalog.hashes().idempotency(
            self.actor.id,
            "test",
            key,
            self.catalog.hashes().hasher("test").add(input).digest(),
        )
    }

    pub(super) async fn thread_with(&self, origin: &Origin, idempotency: &Idempotency) -> Result<ThreadRow> {
        let content: ThreadContent = json::parse(br#"{"body":"nul \u0000, half \ud83d","context":{}}"#).unwrap();
        let content = Engine::default().sanitize_thread(&content).unwrap();
        self.catalog
            .threads()
            .create(&self.project, origin, &content, &self.actor, idempotency, &ThreadExtras::default())
            .await
    }

    pub(super) async fn thread(&self) -> ThreadRow {
        self.thread_with(&origin(), &self.idempotency(&KeyId::generate().to_string(), "")).await.unwrap()
    }

    pub(super) fn upload(&self, thread: &ThreadRow) -> Upload {
        let recording = RecordingId::generate();
        Upload {
            thread: thread.id,
            revision: None,
            idempotency: self.idempotency(&recording.to_string(), ""),
            actor: self.actor.clone(),
            recording,
            origin: origin(),
            outline: Engine::default().sanitize_outline(&outline()).unwrap(),
            event_count: 3,
            payload_bytes: 30,
            content: self.catalog.hashes().hasher("content").digest(),
            subject: None,
            is_import: false,
        }
    }

    pub(super) async fn begin(&self, topic: Topic, recording: RecordingId) -> Attempt {
        self.catalog.pipeline().begin_attempt(topic, self.project.id, recording).await.unwrap().0
    }

    pub(super) async fn commit(&self, upload: &Upload) -> Result<Accepted> {
        self.catalog.pipeline().commit_upload(upload, &self.begin(Topic::Raw, upload.recording).await).await
    }

    /// The raw attempt of a new pending recording.
    pub(super) async fn pending(&self) -> Attempt {
        let upload = self.upload(&self.thread().await);
        let attempt = self.begin(Topic::Raw, upload.recording).await;
        self.catalog.pipeline().commit_upload(&upload, &attempt).await.unwrap();
        attempt
    }

    pub(super) async fn sanitize(&self, raw: &Attempt) -> IndexedRecording {
        self.sanitize_with(raw, &People::default()).await
    }

    pub(super) async fn sanitize_with(&self, raw: &Attempt, people: &People) -> IndexedRecording {
        let attempt = self.begin(Topic::Clean, raw.recording).await;
        assert!(self.catalog.pipeline().commit_sanitized(raw, &attempt, people, None).await.unwrap());
        self.indexed_as(attempt)
    }

    pub(super) fn indexed_as(&self, attempt: Attempt) -> IndexedRecording {
        let details = Details { environment: Json::parse(r#"{"a":"\u0000"}"#).unwrap(), report: Report::default() };
        let user_agent = Some("nul \0".into());
        IndexedRecording {
            attempt,
            outline: outline(),
            user_agent,
            event_count: 3,
            payload_bytes: 30,
            details,
            run: None,
            error_groups: [("a group".into(), 7)].into(),
            wanted_maps: [(self.script_lookup(), None)].into(),
        }
    }

    pub(super) async fn begin_file(&self, recordings: &[&IndexedRecording]) -> FileId {
        let id = FileId::generate();
        let file = StoredFile { id, table: LakeTable::Replay, path: id.to_string(), schema_version: 1, bytes: 0 };
        let rows = recordings.iter().enumerate().map(|(index, it)| (it.attempt, index * 3..index * 3 + 3)).collect();
        self.catalog.files().begin_files(&[FileIntent { project: self.project.id, file, rows }]).await.unwrap();
        id
    }

    pub(super) async fn scanned(&self) -> Vec<ScannedFile> {
        let mut view = self.catalog.recordings().query_view().await.unwrap();
        view.files(&Narrowing::to(Projects::All), &[LakeTable::Replay]).await.unwrap()
    }

    pub(super) fn sqlite_files_hold(&self, text: &str) -> bool {
        let mut files = std::fs::read_dir(self.folder.path()).unwrap();
        files.any(|file| String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(text))
    }
}

pub(super) fn origin() -> Origin {
    Origin::of("https://shop.test/").unwrap()
}

pub(super) fn outline() -> Outline {
    let text = r#"{"startedAt":"2026-12-01T10:00:00Z","durationMs":30,"mode":"session","url":"https://shop.test/",
        "privacy":{"maskText":false,"maskInputs":false,"networkBodies":true},"coverage":[]}"#;
    json::parse(text.as_bytes()).unwrap()
}

pub(super) fn written(id: FileId) -> Written {
    Written { id, bytes: 10, plain_bytes: 10, span: (Timestamp(0), Timestamp(0)) }
}
