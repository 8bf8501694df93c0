//! Every operation: its name, who may call it, and its input and output.

pub mod keys;
pub mod policies;
pub mod projects;
pub mod recordings;
pub mod sql;
pub mod threads;
pub mod uploads;

use bytes::Bytes;
use playhead_model::{
    Invalid,
    Role::{self, Analyst, Reviewer, Uploader, Viewer},
    json,
    limits::MIB,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Input, Operation, Scopes, Spec};

const ADMIN_ONLY: &[Role] = &[];
const READERS: &[Role] = &[Viewer, Reviewer, Analyst];
const WRITERS: &[Role] = &[Uploader, Reviewer];
const EVERYONE: &[Role] = &[Uploader, Viewer, Reviewer, Analyst];

macro_rules! operations {
    ($($operation:ident: $input:ty => $output:ty = $spec:expr;)+) => {
        $(
            pub struct $operation;

            impl Operation for $operation {
                const SPEC: Spec = $spec;
                type Input = $input;
                type Output = $output;
            }
        )+
        pub const ALL: &[Spec] = &[$($operation::SPEC),+];
    };
}

operations! {
    AuthMe: Nothing => keys::Key = read("auth.me", EVERYONE).needing(Scopes::None);
    KeysCreate: keys::Create => keys::Created = write("keys.create", ADMIN_ONLY);
    KeysList: Nothing => Items<keys::Key> = read("keys.list", ADMIN_ONLY);
    KeysRevoke: keys::Revoke => keys::Key = write("keys.revoke", ADMIN_ONLY);

    ProjectsCreate: projects::Create => projects::Project = write("projects.create", ADMIN_ONLY);
    ProjectsGet: projects::Get => projects::Project = read("projects.get", EVERYONE).needing(Scopes::None);
    ProjectsList: Nothing => Items<projects::Project> = read("projects.list", EVERYONE).needing(Scopes::None);

    PoliciesGet: policies::Get => policies::Policy = read("policies.get", ADMIN_ONLY);
    PoliciesSet: policies::Set => policies::Policy = write("policies.set", ADMIN_ONLY);
    PoliciesApply: projects::Get => policies::Progress = write("policies.apply", ADMIN_ONLY);
    PoliciesProgress: projects::Get => policies::Progress = read("policies.progress", ADMIN_ONLY)
        .needing(Scopes::OwnOr(&["policies.apply"]));

    ThreadsCreate: threads::Create => threads::Thread = write("threads.create", WRITERS);
    ThreadsGet: threads::Get => threads::Thread = read("threads.get", EVERYONE);

    RecordingsUpload: uploads::Upload => uploads::Uploaded = write("recordings.upload", WRITERS).up_to(20 * MIB);
    RecordingsImport: uploads::Import => uploads::Uploaded = write("recordings.import", WRITERS)
        .needing(Scopes::OwnOr(&["recordings.upload"]))
        .up_to(playhead_formats::import::FILE_BYTES);
    RecordingsStatus: recordings::Status => recordings::Summary = read("recordings.status", EVERYONE)
        .needing(Scopes::OwnOr(&["recordings.upload", "recordings.import", "recordings.get", "recordings.list"]));
    RecordingsList: recordings::List => recordings::Listed = read("recordings.list", READERS);
    RecordingsGet: recordings::Get => recordings::Whole = read("recordings.get", READERS);
    RecordingsEvents: recordings::Events => recordings::EventPage = read("recordings.events", READERS);
    RecordingsExport: recordings::Get => recordings::Export = read("recordings.export", READERS)
        .needing(Scopes::OwnAnd("threads.get"));

    SqlQuery: sql::Query => sql::Answer = read("sql.query", &[Analyst]);
}

pub fn named(name: &str) -> Option<&'static Spec> {
    ALL.iter().find(|spec| spec.name == name)
}

const fn read(name: &'static str, roles: &'static [Role]) -> Spec {
    Spec { name, scopes: Scopes::Own, roles, writes: false, body_limit: 14 * MIB }
}

const fn write(name: &'static str, roles: &'static [Role]) -> Spec {
    Spec { writes: true, ..read(name, roles) }
}

impl Spec {
    const fn needing(self, scopes: Scopes) -> Self {
        Self { scopes, ..self }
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
}

impl<T: Fields> Input for T {
    fn parse(body: &Bytes, _: &str) -> Result<Self, Invalid> {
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
}

#[derive(Serialize, Deserialize)]
pub struct Nothing {}

impl Fields for Nothing {}

#[derive(Serialize, Deserialize)]
pub struct Items<T> {
    pub items: Vec<T>,
}

fn check_idempotency_key(key: &str) -> Result<(), Invalid> {
    Invalid::check_length("idempotencyKey", key, 8..=200)
}

/// Names are shown in tables and logs.
fn check_name(name: &str) -> Result<(), Invalid> {
    Invalid::check_length("name", name.trim(), 1..=120)?;
    Invalid::unless(!name.contains(char::is_control), "name", || "must not hold control characters".into())
}
