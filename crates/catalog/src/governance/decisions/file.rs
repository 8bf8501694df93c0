//! A decision as it lies on the object store. It is sealed, since a policy or a hold's reason may name people.

use playhead_model::{DecisionId, Json, ProjectId, Timestamp, json};
use serde::{Deserialize, Serialize};

use crate::{Catalog, Error, GovernanceCatalog, Result, governance::decisions::Decision};

/// The folder of the object store.
pub const DECISIONS: &str = "_decisions";
const KEY_PURPOSE: &str = "decision key";
const FORMAT_VERSION: u32 = 1;

pub struct DecisionFile {
    /// Paths sort by the time of the decision.
    pub path: String,
    pub content: Json,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) project: Option<ProjectId>,
    pub(super) at: Timestamp,
    pub(super) decision: Decision,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    schema_version: u32,
    /// In hexadecimal: a nonce, then the record under AES-256-GCM, with the file's path as associated data.
    sealed: String,
}

impl Record {
    pub(super) fn matter(&self) -> String {
        format!("{} {}", self.project.map(|id| id.to_string()).unwrap_or_default(), self.decision.matter())
    }
}

impl GovernanceCatalog {
    pub(super) fn open_decision(&self, DecisionFile { path, content }: &DecisionFile) -> Result<Record> {
        let cipher = self.catalog.hashes.cipher(KEY_PURPOSE);
        let open = || {
            let stored =
                json::parse::<Stored>(content.as_bytes()).ok().filter(|it| it.schema_version <= FORMAT_VERSION)?;
            json::parse(&cipher.open(path.as_bytes(), &stored.sealed)?).ok()
        };
        open().ok_or_else(|| Error::UnreadableDecision(path.clone()))
    }
}

impl Catalog {
    pub(super) fn seal_decision(&self, record: &Record) -> DecisionFile {
        let path = format!("{DECISIONS}/{:015}-{}.json", record.at.0, DecisionId::generate());
        let sealed = self.hashes.cipher(KEY_PURPOSE).seal(path.as_bytes(), Json::of(record).as_bytes().to_vec());
        let stored = Stored { schema_version: FORMAT_VERSION, sealed };
        DecisionFile { path, content: Json::of(&stored) }
    }
}
