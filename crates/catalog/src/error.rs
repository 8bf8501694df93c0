use playhead_model::{HoldId, Invalid, ThreadId};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot succeed as it is.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the catalog is unavailable: {0}")]
    Unavailable(sqlx::Error),
    #[error("the catalog is unavailable: {0}")]
    FileUnavailable(playhead_sqlite::Error),
    #[error("the catalog is corrupt, and must be restored from a backup: {0}")]
    Corrupt(String),
    #[error("the catalog's column `{0}` holds a value that this version cannot read")]
    Unreadable(&'static str),
    #[error("the catalog was written by a newer version of Playhead (migration {0}); run that version or a later one")]
    TooNew(i64),
    #[error("the catalog has format {version} of {current}; the first start of `playhead serve` brings it up to date")]
    NotMigrated { version: usize, current: usize },
    #[error("this process's {0} master key is retired; start it again with the current key file")]
    MasterKeyRetired(&'static str),
    #[error("the catalog could not be migrated: {0}")]
    Migration(sqlx::migrate::MigrateError),
    #[error(transparent)]
    Keys(#[from] playhead_keys::Error),
    #[error("it has not advanced for {} minutes, and was given up", .0.as_secs() / 60)]
    JobStalled(std::time::Duration),
    #[error("the catalog does not know these master keys")]
    UnknownMasterKeys,
    #[error("{0} on the object store is damaged, or from a newer version of Playhead")]
    UnreadableDecision(String),
}

impl Error {
    /// Whether the same call may succeed later. Damage stays until somebody repairs it.
    pub fn is_outage(&self) -> bool {
        !matches!(self, Self::Refused(_)) && !self.is_damage()
    }

    /// Of the whole database, or of one value in it.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Corrupt(_) | Self::Unreadable(_) | Self::Keys(playhead_keys::Error::Damaged))
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        // PostgreSQL's data_corrupted and index_corrupted.
        match error.as_database_error().and_then(|cause| cause.code()).as_deref() {
            Some("XX001" | "XX002") => Self::Corrupt(error.to_string()),
            _ => Self::Unavailable(error),
        }
    }
}

impl From<playhead_sqlite::Error> for Error {
    fn from(error: playhead_sqlite::Error) -> Self {
        if error.is_corruption() { Self::Corrupt(error.to_string()) } else { Self::FileUnavailable(error) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("no such {0}")]
    NotFound(&'static str),
    #[error("a project of that name exists")]
    NameTaken,
    #[error("this idempotency key was used with other input")]
    IdempotencyConflict,
    #[error("the thread is at revision {current}")]
    StaleRevision { current: u32 },
    /// `twin_thread` is set if the same project holds the very same recording.
    #[error("a recording with this id exists")]
    RecordingExists { twin_thread: Option<ThreadId> },
    #[error("the project has this recording under another subject")]
    OtherSubject,
    #[error("the thread has its limit of {} recordings", playhead_model::limits::RECORDINGS_PER_THREAD)]
    ThreadFull,
    #[error("the thread has its limit of {1} {0}")]
    Full(&'static str, usize),
    #[error("there are {0} such webhooks already, which is the limit")]
    TooManyWebhooks(usize),
    #[error("{0}")]
    Conflict(&'static str),
    /// A rule that depends on what is stored.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("the {0} with this id was erased, and stays so")]
    Erased(&'static str),
    #[error("a legal hold blocks this erasure, and nothing was erased: {}", .0.iter().map(HoldId::to_string).collect::<Vec<_>>().join(", "))]
    Held(Vec<HoldId>),
    #[error("the hold would cover nothing; check the id's spelling, or confirm that it is for evidence still to come")]
    CoversNothing,
    #[error("the policy is at version {current}; read that version, and name it")]
    StalePolicy { current: u32 },
    #[error("this is the last administrator's key of all projects; make another first, or confirm that you mean it")]
    LastAdministrator,
    #[error(
        "the catalog was restored, and may lack later holds; place them again, then run `playhead retention confirm`"
    )]
    RestoreUnconfirmed,
    #[error("the journal does not reach back to this cursor, or the catalog was restored; list the recordings again")]
    CursorExpired,
    #[error("the page's origin is not among the project's origins")]
    OriginNotAllowed,
    #[error("recording.url: must have the origin of the thread's context.url")]
    OriginDiffers,
    #[error("recording.video.assetId: no such video is on the thread")]
    VideoMissing,
    #[error("the upload took too long and was given up; send it again")]
    AttemptAbandoned,
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Refused(invalid.into())
    }
}
