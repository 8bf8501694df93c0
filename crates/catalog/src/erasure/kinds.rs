//! Each kind of thing that can be erased, described once: its tombstones, and the rows that go with it.
//!
//! Removing and checking both follow this description. A test fails for a table that is neither here nor in
//! [`other_tables`](super::other_tables).

use playhead_model::{AssetId, ErasureId, EvidenceId, RecordingId, RemarkId, ThreadId, named_enum};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    db::{Connection, Row, sql},
};

named_enum! {
    /// In the order of their removal, so that no row outlasts one that it refers to.
    pub(crate) enum Kind {
        Recording = "recording",
        Asset = "asset",
        Archive = "archive",
        Packet = "packet",
        /// All that was written on a thread that itself stays.
        ThreadText = "thread_text",
        Thread = "thread",
    }
}

/// The rows of one table that belong to things of one kind.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) table: &'static str,
    /// It holds the thing's id.
    column: &'static str,
    /// Narrows the rows.
    only: &'static str,
    /// Where rows may be added again afterwards, it tells the ones that had to go.
    pub(super) from_before: &'static str,
    /// A receipt counts data keys apart.
    pub(super) are_keys: bool,
}

/// The ids of all that an erasure covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Erased {
    pub recordings: Vec<RecordingId>,
    pub threads: Vec<ThreadId>,
    /// These stay, without their text, because they hold another subject's evidence too.
    pub cleared_threads: Vec<ThreadId>,
    pub assets: Vec<AssetId>,
    pub archives: Vec<EvidenceId>,
    pub packets: Vec<RemarkId>,
}

impl Kind {
    /// What lies on a thread, and may have a subject of its own.
    pub(crate) const EVIDENCE: [Self; 3] = [Self::Recording, Self::Asset, Self::Archive];
    /// What no read shows once it is past its period.
    pub(crate) const EXPIRING: [Self; 4] = [Self::Recording, Self::Asset, Self::Archive, Self::Packet];
    /// Those, and the threads that hold none of them.
    pub(crate) const SWEPT: [Self; 5] = [Self::Recording, Self::Asset, Self::Archive, Self::Packet, Self::Thread];

    /// In the order of their removal.
    pub(crate) fn rows(self) -> Vec<Rows> {
        let of = |table, column| Rows { table, column, only: "1 = 1", from_before: "1 = 1", are_keys: false };
        match self {
            Self::Recording => vec![
                Rows { are_keys: true, ..of("attempts", "recording_id") },
                of("recording_details", "recording_id"),
                of("recorded_people", "recording_id"),
                of("shared_file_uses", "user_id"),
                of("wanted_maps", "recording_id"),
                of("runs", "recording_id"),
                of("recordings", "id"),
                of("deliveries", "recording_id"),
            ],
            // An asset's file name is a remark with its id.
            Self::Asset => vec![of("remarks", "id"), of("assets", "id")],
            Self::Archive => vec![of("chunks", "archive_id"), of("archives", "id")],
            Self::Packet => vec![of("remarks", "id")],
            Self::ThreadText => vec![Rows {
                only: "kind <> 'packet'",
                from_before: "created_at < erasures.requested_at",
                ..of("remarks", "thread_id")
            }],
            Self::Thread => vec![
                of("remarks", "thread_id"),
                of("thread_subjects", "thread_id"),
                of("shares", "thread_id"),
                of("runs", "on_thread"),
                Rows { are_keys: true, ..of("session_keys", "thread_id") },
                of("session_tabs", "thread_id"),
                of("recorded_sessions", "id"),
                of("threads", "id"),
                // Last, since whoever adds one holds the thread's lock.
                of("deliveries", "thread_id"),
            ],
        }
    }

    pub(crate) fn table(self) -> &'static str {
        match self {
            Self::Thread | Self::ThreadText => "threads",
            Self::Recording => "recordings",
            Self::Asset => "assets",
            Self::Archive => "archives",
            Self::Packet => "remarks",
        }
    }

    pub(crate) fn thread_column(self) -> String {
        format!("{}.{}", self.table(), if self.table() == "threads" { "id" } else { "thread_id" })
    }

    /// A subquery of the ids of this kind that the erasure `$1` names.
    pub(super) fn named(self) -> String {
        format!("(SELECT t.id FROM tombstones t WHERE t.erasure_id = $1 AND t.kind = '{self}')")
    }
}

impl Rows {
    /// What follows `FROM`, for the things of `kind` that the erasure `$1` names.
    pub(super) fn of_erasure(self, kind: Kind) -> String {
        format!("{} WHERE {} IN {} AND {}", self.table, self.column, kind.named(), self.only)
    }
}

impl Erased {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn ids(&self, kind: Kind) -> Vec<String> {
        fn texts(ids: &[impl ToString]) -> Vec<String> {
            ids.iter().map(ToString::to_string).collect()
        }
        match kind {
            Kind::Recording => texts(&self.recordings),
            Kind::Asset => texts(&self.assets),
            Kind::Archive => texts(&self.archives),
            Kind::Packet => texts(&self.packets),
            Kind::ThreadText => texts(&self.cleared_threads),
            Kind::Thread => texts(&self.threads),
        }
    }

    pub(super) async fn load(connection: &mut Connection, erasure: ErasureId) -> Result<Self> {
        let mut erased = Self::default();
        let add = |row: &Row| {
            match row.get("kind")? {
                Kind::Recording => erased.recordings.push(row.get("id")?),
                Kind::Asset => erased.assets.push(row.get("id")?),
                Kind::Archive => erased.archives.push(row.get("id")?),
                Kind::Packet => erased.packets.push(row.get("id")?),
                Kind::ThreadText => erased.cleared_threads.push(row.get("id")?),
                Kind::Thread => erased.threads.push(row.get("id")?),
            }
            Ok(true)
        };
        sql!("SELECT kind, id FROM tombstones WHERE erasure_id = $1 ORDER BY kind, id", erasure)
            .each(connection, add)
            .await?;
        Ok(erased)
    }
}
