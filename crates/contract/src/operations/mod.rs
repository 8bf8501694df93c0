//! Every operation: its name, who may call it, and its input and output.

mod additions;
pub mod assets;
pub mod audit;
pub mod diagnostics;
pub mod erasures;
pub mod errors;
pub mod holds;
pub mod index;
pub mod keys;
pub mod policies;
pub mod problems;
pub mod projects;
pub mod quotas;
pub mod recorder;
pub mod recordings;
pub mod releases;
pub mod retention;
pub mod runs;
pub mod search;
pub mod sessions;
pub mod shares;
pub mod sql;
pub mod subjects;
pub mod threads;
pub mod uploads;
pub mod webhooks;

pub use additions::{Addition, Base64};
use bytes::Bytes;
use playhead_insights::digest::Digest;
use playhead_model::{
    Invalid,
    Role::{self, Analyst, Reviewer, Uploader, Viewer},
    json,
    limits::{IMPORT_FILE_BYTES, JSON_NODES, MIB, NESTED_NODES},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{About, Input, Operation, Scopes, Spec, field_names};

const ADMIN_ONLY: &[Role] = &[];
const READERS: &[Role] = &[Viewer, Reviewer, Analyst];
const WRITERS: &[Role] = &[Uploader, Reviewer];
const EVERYONE: &[Role] = &[Uploader, Viewer, Reviewer, Analyst];
const REVIEWERS: &[Role] = &[Reviewer];

/// An operation's doc comment is what OpenAPI and MCP say of it.
macro_rules! operations {
    ($($(#[doc = $about:literal])+ $operation:ident: $input:ty => $output:ty = $spec:expr;)+) => {
        $(
            $(#[doc = $about])+
            pub struct $operation;

            impl Operation for $operation {
                const SPEC: Spec = Spec {
                    about: concat!($($about),+).trim_ascii(),
                    input_schema: <$input>::json_schema,
                    output_schema: <$output>::json_schema,
                    ..$spec
                };
                type Input = $input;
                type Output = $output;
            }
        )+

        pub const ALL: &[Spec] = &[$($operation::SPEC),+];
    };
}

operations! {
    /// The calling key, with its scopes and projects.
    AuthMe: Nothing => keys::Key = read("auth.me", EVERYONE).needing(Scopes::None).for_agents();
    /// Makes a key that reaches no further than the caller's.
    KeysCreate: keys::Create => keys::Created = write("keys.create", ADMIN_ONLY);
    /// The keys of the caller's projects.
    KeysList: Nothing => Items<keys::Key> = read("keys.list", ADMIN_ONLY);
    /// Ends a key at once. That of the last administrator needs confirming.
    KeysRevoke: keys::Revoke => keys::Key = write("keys.revoke", ADMIN_ONLY);

    /// Makes a project. Without origins it records any site.
    ProjectsCreate: projects::Create => projects::Project = write("projects.create", ADMIN_ONLY);
    /// Sets the sites that a project may record, or the link to its tracing tool. With no sites it records any.
    ProjectsUpdate: projects::Update => projects::Project = write("projects.update", ADMIN_ONLY);
    /// One project.
    ProjectsGet: projects::Get => projects::Project = read("projects.get", EVERYONE).needing(Scopes::None).for_agents();
    /// The caller's projects.
    ProjectsList: Nothing => Items<projects::Project> = read("projects.list", EVERYONE)
        .needing(Scopes::None)
        .for_agents();

    /// A version of the project's redaction policy.
    PoliciesGet: policies::Get => policies::Policy = read("policies.get", ADMIN_ONLY);
    /// Stores a new version of the policy, for what is uploaded from now on.
    PoliciesSet: policies::Set => policies::Policy = write("policies.set", ADMIN_ONLY);
    /// Runs the current policy over what is stored.
    PoliciesApply: policies::Apply => policies::Progress = write("policies.apply", ADMIN_ONLY);
    /// How far the applied policy has come.
    PoliciesProgress: projects::Get => policies::Progress = read("policies.progress", ADMIN_ONLY)
        .needing(Scopes::OwnOr(&["policies.apply"]));

    /// Opens a thread about a page. Recordings, media and diagnostics go on it.
    ThreadsCreate: threads::Create => threads::Thread = write("threads.create", WRITERS).for_agents();
    /// A thread with its discussion and the latest version of each image and video.
    ThreadsGet: threads::Get => threads::Thread = read("threads.get", EVERYONE).for_agents();
    /// Threads, newest first.
    ThreadsList: threads::List => Paged<threads::Thread> = read("threads.list", READERS).for_agents();
    /// Adds to a thread's discussion.
    ThreadsReply: threads::Reply => threads::Thread = write("threads.reply", REVIEWERS).for_agents();
    /// Ends a thread's time as a draft.
    ThreadsPublish: threads::Get => threads::Thread = write("threads.publish", WRITERS)
        .needing(Scopes::OwnOr(&["threads.create"]))
        .for_agents();
    /// Removes a point and its comment from a thread. A reviewer may remove their own, and an administrator any.
    ThreadsRemovePoint: threads::RemovePoint => threads::Thread = write("threads.removePoint", REVIEWERS);
    /// Adds a private note, which no thread, export or MCP tool shows.
    NotesCreate: threads::Note => threads::Comment = write("notes.create", REVIEWERS);
    /// A thread's private notes, oldest first.
    NotesList: threads::Get => Items<threads::Comment> = read("notes.list", REVIEWERS);

    /// Makes a link that reads one thread without a key, until it expires or is revoked.
    SharesCreate: shares::Create => shares::Created = write("shares.create", REVIEWERS);
    /// A thread's links that still work, oldest first.
    SharesList: threads::Get => Items<shares::Share> = read("shares.list", REVIEWERS);
    /// Ends a link at once.
    SharesRevoke: shares::Revoke => shares::Share = write("shares.revoke", REVIEWERS);

    /// Adds an image to a thread: a screenshot, a saved frame of a recording, or a new version of either.
    AssetsUpload: assets::Upload => assets::Uploaded = write("assets.upload", WRITERS).for_agents();
    /// Adds a WebM video to a thread.
    AssetsUploadVideo: assets::UploadVideo => assets::Uploaded = write("assets.uploadVideo", WRITERS)
        .needing(Scopes::OwnOr(&["assets.upload"]))
        .up_to(56 * MIB)
        .for_agents();
    /// What is known of an image or a video, and a preview of an image if asked.
    AssetsGet: assets::Get => assets::Asset = read("assets.get", READERS).for_agents();
    /// Images and videos with their earlier versions, oldest first.
    AssetsList: assets::List => assets::Listed = read("assets.list", READERS).for_agents();
    /// Approves or rejects a file's pixels. This scope also opens the files that are pending or rejected.
    AssetsReview: assets::Verdict => assets::Asset = write("assets.review", REVIEWERS);
    /// Approves all of a thread's pending media.
    AssetsApproveAll: assets::ApproveAll => threads::Thread = write("assets.approveAll", REVIEWERS)
        .needing(Scopes::OwnOr(&["assets.review"]));

    /// Begins a diagnostic archive on a thread.
    DiagnosticsBegin: diagnostics::Begin => diagnostics::Uploaded = write("diagnostics.begin", WRITERS);
    /// Stores up to 2 MiB of one of an archive's files, sealed.
    DiagnosticsPutChunk: diagnostics::PutChunk => diagnostics::Stored = write("diagnostics.putChunk", WRITERS)
        .needing(Scopes::OwnOr(&["diagnostics.begin"]));
    /// Checks an archive against its manifest, and has it sanitized.
    DiagnosticsFinalize: diagnostics::Finalize => diagnostics::Uploaded = write("diagnostics.finalize", WRITERS)
        .needing(Scopes::OwnOr(&["diagnostics.begin"]));
    /// A thread's diagnostic archives, each with its status.
    DiagnosticsList: threads::Get => Items<diagnostics::Archive> = read("diagnostics.list", READERS).for_agents();
    /// An archive with its manifest, which also names the files that were left out.
    DiagnosticsDescribe: diagnostics::Get => diagnostics::Archive = read("diagnostics.describe", READERS).for_agents();
    /// Up to 32 KiB of a sanitized file of an archive.
    DiagnosticsRead: diagnostics::Read => diagnostics::Excerpt = read("diagnostics.read", READERS).for_agents();

    /// Adds a recording to a thread. The answer comes once it is durable.
    RecordingsUpload: uploads::Upload => uploads::Uploaded = write("recordings.upload", WRITERS).up_to(20 * MIB);
    /// Makes a recording of a Recording v1, rrweb, PostHog, Sentry, HAR or Playwright trace file, which is the body.
    RecordingsImport: uploads::Import => uploads::Imported = write("recordings.import", WRITERS)
        .needing(Scopes::OwnOr(&["recordings.upload"]))
        .up_to(IMPORT_FILE_BYTES);
    /// A recording's summary and state. It can wait until the recording is indexed or rejected.
    RecordingsStatus: recordings::Status => recordings::Summary = read("recordings.status", EVERYONE)
        .needing(Scopes::OwnOr(&["recordings.upload", "recordings.import", "recordings.get", "recordings.list"]))
        .for_agents();
    /// Summaries of recordings, newest first.
    RecordingsList: recordings::List => recordings::Listed = read("recordings.list", READERS).for_agents();
    /// Finds recordings, newest first, by time, URL, text, subject, tag, error group, HTTP status and signal. Each
    /// comes with where it matched.
    RecordingsSearch: search::Search => search::Found = read("recordings.search", READERS).for_agents();
    /// How many errors and failed requests each of some recordings has. Those that are not indexed are left out.
    RecordingsProblems: problems::Of => Items<problems::Problems> = read("recordings.problems", READERS);
    /// What has happened to recordings since a cursor, in order and without gaps. It can wait for the next change.
    RecordingsChanges: recordings::Since => recordings::Changes = read("recordings.changes", READERS)
        .needing(Scopes::OwnOr(&["recordings.list"]));
    /// What went wrong in a recording, in a few kilobytes: errors, failed requests, the actions before them, and what
    /// was not captured. Start here.
    RecordingsDigest: recordings::Get => Digest = read("recordings.digest", READERS)
        .needing(Scopes::OwnOr(&["recordings.events", "recordings.get"]))
        .for_agents();
    /// A page of a recording's events, chosen by type and time.
    RecordingsEvents: recordings::Events => recordings::EventPage = read("recordings.events", READERS).for_agents();
    /// Maps a moment of a recording to its video, or back, and lists what the video does not show.
    RecordingsLocate: recordings::Locate => recordings::Located = read("recordings.locate", READERS)
        .needing(Scopes::OwnOr(&["recordings.get"]))
        .for_agents();
    /// A whole recording, for playback. It can have many megabytes.
    RecordingsGet: recordings::Get => recordings::Whole = read("recordings.get", READERS).for_agents();
    /// A whole recording, with its thread and its redaction report.
    RecordingsExport: recordings::Get => recordings::Export = read("recordings.export", READERS)
        .needing(Scopes::OwnAnd("threads.get"))
        .for_agents();
    /// The stack of a console event, with each frame's original file, line and function, and the source around it.
    RecordingsStack: errors::OfEvent => errors::Stack = read("recordings.stack", READERS)
        .needing(Scopes::OwnOr(&["recordings.events", "recordings.get"]))
        .for_agents();
    /// The trace id and the server's id of the request that a network event begins, and the link to them.
    RecordingsTracing: errors::OfEvent => errors::Traced = read("recordings.tracing", READERS)
        .needing(Scopes::OwnOr(&["recordings.events", "recordings.get"]));
    /// The stylesheets, fonts and images that the project's releases have for a recording's replay.
    RecordingsAssets: releases::WantedAssets => releases::PageAssets = read("recordings.assets", READERS)
        .needing(Scopes::OwnOr(&["recordings.events", "recordings.get"]));
    /// A project's error groups, those that reached the most people first, with their trends and releases.
    ErrorsList: errors::List => errors::Listed = read("errors.list", READERS).for_agents();
    /// Marks an error group as resolved, or opens it again.
    ErrorsResolve: errors::Resolve => Nothing = write("errors.resolve", REVIEWERS);
    /// Runs read-only SQL. The tables are events, console, network, activity, performance, vitals, recordings,
    /// sessions, coverage, redactions and runs; DESCRIBE gives a table's columns.
    SqlQuery: sql::Query => sql::Answer = read("sql.query", &[Analyst]).for_agents();

    /// Adds a stylesheet, a font or an image to a release, for the replays of its pages.
    ReleasesUploadAsset: releases::UploadAsset => Nothing = write("releases.uploadAsset", &[Uploader]);
    /// Adds a script's source map to a release. The stacks that are stored already are mapped soon after.
    ReleasesUploadMap: releases::UploadMap => releases::StoredMap = write("releases.uploadMap", &[Uploader]).up_to(56 * MIB);
    /// A project's releases, newest first.
    ReleasesList: releases::List => releases::Listed = read("releases.list", EVERYONE).for_agents();
    /// Deletes a release's assets and source maps.
    ReleasesDelete: releases::Named => Nothing = write("releases.delete", ADMIN_ONLY);

    /// Visitors' sessions, newest first.
    SessionsList: sessions::List => sessions::SessionPage = read("sessions.list", READERS)
        .needing(Scopes::OwnOr(&["recordings.list"]))
        .for_agents();
    /// A session with its tabs, its gaps and its recordings, which are read like any other.
    SessionsGet: sessions::Get => sessions::WholeSession = read("sessions.get", READERS)
        .needing(Scopes::OwnOr(&["recordings.list"]))
        .for_agents();
    /// Returns once every acknowledged segment of a session is readable. The session may go on.
    SessionsFlush: sessions::Named => sessions::Flushed = read("sessions.flush", EVERYONE)
        .needing(Scopes::OwnOr(&["sessions.get"]));
    /// How the project's sites are recorded, whether anything has come, and what was refused.
    RecorderGet: projects::Get => recorder::Recorder = read("recorder.get", ADMIN_ONLY);
    /// Changes sampling, masking and rates. Pages follow within minutes.
    RecorderSet: recorder::Set => recorder::Recorder = write("recorder.set", ADMIN_ONLY);

    /// Begins an agent's run, and fixes its goal. The project needs retention periods and a viewer key of its own.
    RunsStart: runs::Start => runs::Started = write("runs.start", WRITERS);
    /// Stores a started run. The body is a Recording with run events, or a Playwright trace that holds one.
    RunsUpload: runs::Upload => uploads::Uploaded = write("runs.upload", WRITERS)
        .needing(Scopes::OwnOr(&["runs.start"]))
        .up_to(IMPORT_FILE_BYTES);
    /// Ends a run once its files are sent, and gives its outcome to the key that started it.
    RunsFinish: runs::Finish => runs::Finished = write("runs.finish", WRITERS).needing(Scopes::OwnOr(&["runs.start"]));
    /// Agent runs with their outcomes and measures, newest first.
    RunsList: runs::List => runs::Listed = read("runs.list", READERS).for_agents();
    /// A run with its assertions, its layout shifts and the manifest of its artifacts.
    RunsGet: runs::Get => runs::Detail = read("runs.get", READERS).for_agents();
    /// Success rate and latency by agent, and whether failures recur. It refuses runs that are not alike.
    RunsCompare: runs::Compare => runs::Comparison = read("runs.compare", READERS)
        .needing(Scopes::OwnOr(&["runs.list"]))
        .for_agents();
    /// A comparison as one HTML page. It shows and links only cleared artifacts whose hashes it has checked.
    RunsReport: runs::Report => runs::Reported = read("runs.report", READERS).needing(Scopes::OwnAnd("assets.get"));

    /// Sends a rejected recording through the pipeline again, while its key lives. Any other is left as it is.
    RecordingsRetry: recordings::Get => recordings::Summary = write("recordings.retry", ADMIN_ONLY);
    /// Does a part of making the lake's rows again from the clean topic. Call it until it gives no cursor.
    IndexRebuild: index::Rebuild => index::Rebuilt = write("index.rebuild", ADMIN_ONLY);

    /// Erases a recording, with its video and saved frames.
    RecordingsDelete: erasures::OfRecording => erasures::Erasure = write("recordings.delete", ADMIN_ONLY);
    /// Erases an image in all its versions, with its points, or a video. A reviewer may erase what they alone made.
    AssetsDelete: erasures::OfAsset => erasures::Erasure = write("assets.delete", REVIEWERS);
    /// Erases a thread and all that is on it.
    ThreadsDelete: erasures::OfThread => erasures::Erasure = write("threads.delete", ADMIN_ONLY);
    /// Erases a session and its thread. Segments that it sends later are dropped.
    SessionsDelete: erasures::OfSession => erasures::Erasure = write("sessions.delete", ADMIN_ONLY);
    /// All that a project has of a person, which is what their erasure would cover.
    SubjectsGet: subjects::Get => subjects::Holdings = read("subjects.get", ADMIN_ONLY);
    /// Erases a person's threads, recordings and media in one project.
    SubjectsDelete: erasures::OfSubject => erasures::Erasure = write("subjects.delete", ADMIN_ONLY);
    /// Erases a project and all that is in it.
    ProjectsDelete: erasures::OfProject => erasures::Erasure = write("projects.delete", ADMIN_ONLY);
    /// An erasure, with its signed receipt once every store has been found clean.
    ErasuresGet: erasures::Get => erasures::Erasure = read("erasures.get", ADMIN_ONLY).needing(Scopes::OwnOr(&[
        "recordings.delete", "threads.delete", "sessions.delete", "subjects.delete", "projects.delete", "retention.sweep",
    ]));
    /// Erasures, newest first.
    ErasuresList: erasures::List => erasures::Listed = read("erasures.list", ADMIN_ONLY);

    /// Places a legal hold, which blocks erasure and expiry.
    HoldsCreate: holds::Create => holds::Placed = write("holds.create", ADMIN_ONLY);
    /// The holds in force, oldest first.
    HoldsList: holds::List => Items<holds::Placed> = read("holds.list", ADMIN_ONLY);
    /// Ends a hold. What is past its period is then hidden at once, and swept.
    HoldsRelease: holds::Release => holds::Hold = write("holds.release", ADMIN_ONLY);

    /// A project's periods, and how much is past them.
    RetentionGet: projects::Get => retention::Periods = read("retention.get", ADMIN_ONLY);
    /// Changes a project's periods, also for what is stored.
    RetentionSet: retention::Set => retention::Periods = write("retention.set", ADMIN_ONLY);
    /// Erases what is past its period now, as the sweeper would.
    RetentionSweep: erasures::OfProject => retention::Swept = write("retention.sweep", ADMIN_ONLY);
    /// Says that a restored catalog has all its holds and revocations, so that sweeps go on. It needs a key of all
    /// projects.
    RetentionConfirm: Nothing => Nothing = write("retention.confirm", ADMIN_ONLY);
    /// A project's quotas, and how much it stores.
    QuotasGet: projects::Get => quotas::QuotaUsage = read("quotas.get", ADMIN_ONLY);
    /// Changes a project's quotas. It needs a key of all projects.
    QuotasSet: quotas::Set => quotas::QuotaUsage = write("quotas.set", ADMIN_ONLY);
    /// Has the server tell a URL when a session ends, an error group is new or an erasure is finished.
    WebhooksCreate: webhooks::Create => webhooks::Created = write("webhooks.create", ADMIN_ONLY);
    /// The webhooks of the caller's projects, oldest first, and how their deliveries fare.
    WebhooksList: Nothing => Items<webhooks::Webhook> = read("webhooks.list", ADMIN_ONLY);
    /// Sends a test message once, and says how the target took it.
    WebhooksTest: webhooks::Named => webhooks::Tested = write("webhooks.test", ADMIN_ONLY);
    /// Ends a webhook, and drops what still waits for it.
    WebhooksRemove: webhooks::Named => Nothing = write("webhooks.remove", ADMIN_ONLY);
    /// What `GET /metrics` gives. It needs a key of all projects.
    MetricsGet: Nothing => Metrics = read("metrics.get", ADMIN_ONLY);
    /// Who read, exported, approved, held or erased what, newest first.
    AuditList: audit::AuditFilter => audit::Listed = read("audit.list", ADMIN_ONLY);
}

pub fn named(name: &str) -> Option<&'static Spec> {
    ALL.iter().find(|spec| spec.name == name)
}

const fn read(name: &'static str, roles: &'static [Role]) -> Spec {
    let input_schema = Nothing::json_schema;
    let output_schema = Nothing::json_schema;
    Spec {
        name,
        about: "",
        scopes: Scopes::Own,
        roles,
        writes: false,
        body_limit: 14 * MIB,
        for_agents: false,
        input_schema,
        output_schema,
    }
}

const fn write(name: &'static str, roles: &'static [Role]) -> Spec {
    Spec { writes: true, ..read(name, roles) }
}

impl Spec {
    /// Whether its body is a file, which its handler unpacks.
    pub fn takes_a_file(&self) -> bool {
        self.body_limit == IMPORT_FILE_BYTES
    }

    const fn needing(self, scopes: Scopes) -> Self {
        Self { scopes, ..self }
    }

    const fn for_agents(self) -> Self {
        Self { for_agents: true, ..self }
    }

    const fn up_to(self, body_limit: usize) -> Self {
        Self { body_limit, ..self }
    }
}

/// An input that is one JSON object of plain fields.
trait Fields: DeserializeOwned + Send + 'static {
    fn check(&self) -> Result<(), Invalid> {
        Ok(())
    }

    fn reads(&self) -> Option<About> {
        None
    }
}

impl<T: Fields> Input for T {
    fn parse(spec: &Spec, body: &Bytes, query: &str) -> Result<Self, Invalid> {
        check_no_query(query)?;
        // A write may carry an image's marks, or an archive's manifest.
        let most_nodes = if spec.writes { NESTED_NODES } else { JSON_NODES };
        if json::has_more_nodes(body, most_nodes) {
            return Err(Invalid::too_many_nodes(most_nodes));
        }
        field_names::check(spec, body)?;
        match body.trim_ascii_start().first() {
            None => json::parse(b"{}"),
            // serde would take an array for the fields in their order.
            Some(b'[') => Err(Invalid::value("the input must be an object")),
            Some(_) => json::parse(body),
        }
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.check()
    }

    fn about(&self) -> Option<About> {
        self.reads()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(extend("properties" = {}))]
pub struct Nothing {}

impl Fields for Nothing {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Metrics {
    /// In Prometheus's text format.
    pub text: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Items<T> {
    pub items: Vec<T>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Paged<T> {
    pub items: Vec<T>,
    pub total: usize,
    /// Null on the last page. A page of large items may be shorter than `limit`.
    pub next_offset: Option<usize>,
}

pub const DEFAULT_PAGE: usize = 50;
pub const LARGEST_PAGE: usize = 100;

fn check_no_query(query: &str) -> Result<(), Invalid> {
    Invalid::unless(query.is_empty(), "", || "this operation takes its fields in the body, and none in the URL".into())
}

fn check_page(offset: Option<usize>, limit: Option<usize>) -> Result<(), Invalid> {
    Invalid::check_range("offset", offset.unwrap_or_default(), 0..=u32::MAX as usize)?;
    Invalid::check_range("limit", limit.unwrap_or(DEFAULT_PAGE), 1..=LARGEST_PAGE)
}

fn check_subject(subject: Option<&str>) -> Result<(), Invalid> {
    subject.map_or(Ok(()), |subject| Invalid::check_length("subjectId", subject, 1..=500))
}

fn check_idempotency_key(key: &str) -> Result<(), Invalid> {
    Invalid::check_length("idempotencyKey", key, 8..=200)
}

/// Names are shown in tables and logs.
pub fn check_name(name: &str) -> Result<(), Invalid> {
    Invalid::check_length("name", name.trim(), 1..=120)?;
    Invalid::unless(!name.contains(char::is_control), "name", || "must not hold control characters".into())
}
