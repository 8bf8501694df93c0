//! A failure as it is on the wire.

use playhead_model::named_enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    /// Whether the same request may succeed later.
    pub fn is_retryable(self) -> bool {
        matches!(
            self,
            Self::UploadPending
                | Self::RateLimited
                | Self::UploadFailed
                | Self::EvidenceUnavailable
                | Self::Unavailable
        )
    }
}

/// Its message never quotes a recording.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ApiError")]
pub struct ErrorBody {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<serde_json::Value>>,
}
