//! Failures as callers see them.

use std::{fmt, time::Duration};

use playhead_catalog::Refusal;
use playhead_model::{Fault, Invalid, media::Redaction, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

named_enum! {
    pub enum Code {
        Validation = "VALIDATION",
        InvalidJson = "INVALID_JSON",
        InvalidQuery = "INVALID_QUERY",
        InvalidImage = "INVALID_IMAGE",
        InvalidVideo = "INVALID_VIDEO",
        Unauthenticated = "UNAUTHENTICATED",
        Forbidden = "FORBIDDEN",
        Csrf = "CSRF",
        OriginDenied = "ORIGIN_DENIED",
        OriginNotAllowed = "ORIGIN_NOT_ALLOWED",
        NotFound = "NOT_FOUND",
        MethodNotAllowed = "METHOD_NOT_ALLOWED",
        Timeout = "TIMEOUT",
        Conflict = "CONFLICT",
        IdempotencyConflict = "IDEMPOTENCY_CONFLICT",
        LimitReached = "LIMIT_REACHED",
        LegalHold = "LEGAL_HOLD",
        CoversNothing = "COVERS_NOTHING",
        LastAdministrator = "LAST_ADMINISTRATOR",
        RestoreUnconfirmed = "RESTORE_UNCONFIRMED",
        ProjectNotReady = "PROJECT_NOT_READY",
        NotComparable = "NOT_COMPARABLE",
        UploadPending = "UPLOAD_PENDING",
        CursorExpired = "CURSOR_EXPIRED",
        ImageTooLarge = "IMAGE_TOO_LARGE",
        PayloadTooLarge = "PAYLOAD_TOO_LARGE",
        UnsupportedEncoding = "UNSUPPORTED_ENCODING",
        RangeNotSatisfiable = "RANGE_NOT_SATISFIABLE",
        RecordingRejected = "RECORDING_REJECTED",
        RateLimited = "RATE_LIMITED",
        Internal = "INTERNAL",
        UploadFailed = "UPLOAD_FAILED",
        EvidenceUnavailable = "EVIDENCE_UNAVAILABLE",
        Unavailable = "UNAVAILABLE",
    }
}

impl Code {
    /// For HTTP and for gRPC.
    pub(crate) fn statuses(self) -> (u16, tonic::Code) {
        use tonic::Code as Grpc;
        match self {
            Self::Validation | Self::InvalidJson | Self::InvalidQuery | Self::InvalidImage | Self::InvalidVideo => {
                (400, Grpc::InvalidArgument)
            }
            Self::Unauthenticated => (401, Grpc::Unauthenticated),
            Self::Forbidden | Self::Csrf | Self::OriginDenied | Self::OriginNotAllowed => (403, Grpc::PermissionDenied),
            Self::NotFound => (404, Grpc::NotFound),
            Self::MethodNotAllowed => (405, Grpc::Unimplemented),
            Self::Timeout => (408, Grpc::DeadlineExceeded),
            Self::Conflict => (409, Grpc::Aborted),
            Self::IdempotencyConflict => (409, Grpc::AlreadyExists),
            Self::LimitReached
            | Self::LegalHold
            | Self::CoversNothing
            | Self::LastAdministrator
            | Self::RestoreUnconfirmed
            | Self::ProjectNotReady
            | Self::NotComparable => (409, Grpc::FailedPrecondition),
            Self::UploadPending => (409, Grpc::Unavailable),
            Self::PayloadTooLarge | Self::ImageTooLarge => (413, Grpc::ResourceExhausted),
            Self::CursorExpired => (410, Grpc::OutOfRange),
            Self::RangeNotSatisfiable => (416, Grpc::OutOfRange),
            Self::UnsupportedEncoding => (415, Grpc::Unimplemented),
            Self::RecordingRejected => (422, Grpc::FailedPrecondition),
            Self::RateLimited => (429, Grpc::Unavailable),
            Self::Internal => (500, Grpc::Internal),
            Self::UploadFailed | Self::EvidenceUnavailable | Self::Unavailable => (503, Grpc::Unavailable),
        }
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(self) -> bool {
        self.statuses().1 == tonic::Code::Unavailable
    }
}

/// Its message never quotes a recording.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ApiError {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<serde_json::Value>>,
    #[serde(skip)]
    is_of_size: bool,
}

impl ApiError {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), details: None, is_of_size: false }
    }

    /// Has the status of `PAYLOAD_TOO_LARGE`, which the contract gives to two other codes as well.
    pub fn of_size(self) -> Self {
        Self { is_of_size: true, ..self }
    }

    /// A 429 that says when to come again. `reason` is one of a few words, for programs and for the metrics.
    pub fn throttled(reason: &'static str, message: impl Into<String>, wait: Duration) -> Self {
        metrics::counter!("playhead_throttled_total", "reason" => reason).increment(1);
        let seconds = wait.as_millis().div_ceil(1000).max(1) as u64;
        Self::new(Code::RateLimited, message).with_details(json!({"reason": reason, "retryAfterSeconds": seconds}))
    }

    /// In seconds. `None` unless the same request may succeed later.
    pub fn retry_after(&self) -> Option<u64> {
        let stated = self.details.as_ref().and_then(|details| details["retryAfterSeconds"].as_u64());
        self.code.is_passing().then(|| stated.unwrap_or(1))
    }

    pub(crate) fn key_needed() -> Self {
        Self::new(Code::Unauthenticated, "a key is needed: send `Authorization: Bearer <key>`")
    }

    pub fn read_only() -> Self {
        Self::new(Code::InvalidQuery, "SQL is read-only here: only queries, EXPLAIN, DESCRIBE and SHOW TABLES are run")
    }

    pub fn withheld(state: Redaction) -> Self {
        if state == Redaction::Sanitizing {
            return Self::new(Code::UploadPending, "the image is stored, and not yet sanitized; try again");
        }
        Self::new(Code::Forbidden, format!("the file's redaction state is {state}, so only a reviewer may see it"))
            .with_details(json!({"reason": "media_withheld", "redaction": state}))
    }

    pub(crate) fn statuses(&self) -> (u16, tonic::Code) {
        if self.is_of_size { Code::PayloadTooLarge } else { self.code }.statuses()
    }

    pub fn with_details(self, details: serde_json::Value) -> Self {
        Self { details: Some(Box::new(details)), ..self }
    }

    /// The cause may name hosts and paths, so it goes to the log and not to the caller.
    pub fn outage(code: Code, part: &str, cause: impl fmt::Display) -> Self {
        tracing::warn!(%cause, "{part} is unavailable");
        Self::new(code, format!("{part} is unavailable; try again, and see the server's log if it lasts"))
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(Code::Internal, "the server failed; its log says where")
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.code)
    }
}

impl std::error::Error for ApiError {}

impl From<Invalid> for ApiError {
    fn from(invalid: Invalid) -> Self {
        let code = match invalid.fault {
            Fault::Syntax => Code::InvalidJson,
            Fault::Value => Code::Validation,
            Fault::Size => Code::PayloadTooLarge,
        };
        let error = Self::new(code, invalid.to_string());
        if invalid.field.is_empty() { error } else { error.with_details(json!({"field": invalid.field})) }
    }
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::Invalid(invalid) => return invalid.into(),
            Refusal::NotFound(_) | Refusal::Erased(_) => Code::NotFound,
            Refusal::NameTaken
            | Refusal::OtherSubject
            | Refusal::Conflict(_)
            | Refusal::StaleRevision { .. }
            | Refusal::StalePolicy { .. }
            | Refusal::RecordingExists { .. } => Code::Conflict,
            Refusal::IdempotencyConflict => Code::IdempotencyConflict,
            Refusal::ThreadFull | Refusal::Full(..) => Code::LimitReached,
            Refusal::Held(_) => Code::LegalHold,
            Refusal::CoversNothing => Code::CoversNothing,
            Refusal::LastAdministrator => Code::LastAdministrator,
            Refusal::RestoreUnconfirmed => Code::RestoreUnconfirmed,
            Refusal::CursorExpired => Code::CursorExpired,
            Refusal::OriginNotAllowed => Code::OriginNotAllowed,
            Refusal::OriginDiffers | Refusal::VideoMissing => Code::Validation,
            Refusal::AttemptAbandoned => Code::UploadFailed,
        };
        let error = Self::new(code, refusal.to_string());
        match refusal {
            Refusal::StaleRevision { current } => error.with_details(json!({"revision": current})),
            Refusal::StalePolicy { current } => error.with_details(json!({"currentVersion": current})),
            Refusal::Erased(_) => error.with_details(json!({"reason": "erased"})),
            Refusal::Held(holds) => error.with_details(json!({"holdIds": holds})),
            _ => error,
        }
    }
}

impl From<playhead_catalog::Error> for ApiError {
    fn from(error: playhead_catalog::Error) -> Self {
        match error {
            playhead_catalog::Error::Refused(refusal) => refusal.into(),
            outage => Self::outage(Code::Unavailable, "the catalog", outage),
        }
    }
}

impl From<playhead_runtime::Panicked> for ApiError {
    fn from(panicked: playhead_runtime::Panicked) -> Self {
        Self::internal(panicked)
    }
}

impl From<playhead_media::Error> for ApiError {
    fn from(error: playhead_media::Error) -> Self {
        match error {
            playhead_media::Error::Catalog(error) => error.into(),
            cause => Self::outage(Code::EvidenceUnavailable, "a file on the object store", cause),
        }
    }
}

impl From<playhead_ledger::Error> for ApiError {
    fn from(error: playhead_ledger::Error) -> Self {
        match error {
            playhead_ledger::Error::Catalog(error) => error.into(),
            cause => Self::outage(Code::Unavailable, "the change holds, but the object store", cause),
        }
    }
}

impl From<playhead_lake::Error> for ApiError {
    fn from(error: playhead_lake::Error) -> Self {
        match error {
            playhead_lake::Error::Catalog(error) => error.into(),
            cause => Self::outage(Code::EvidenceUnavailable, "the lake", cause),
        }
    }
}
