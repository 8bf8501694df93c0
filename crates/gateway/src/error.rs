//! Failures as callers see them.

use std::{fmt, time::Duration};

use playhead_catalog::Refusal;
use playhead_contract::{Code, ErrorBody, READ_ONLY};
use playhead_model::{Fault, Invalid, media::Redaction};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::statuses;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

/// Its message never quotes a recording.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "ErrorBody", into = "ErrorBody")]
pub struct ApiError {
    pub code: Code,
    pub message: String,
    pub details: Option<Box<serde_json::Value>>,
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
        self.code.is_retryable().then(|| stated.unwrap_or(1))
    }

    pub(crate) fn key_needed() -> Self {
        Self::new(Code::Unauthenticated, "a key is needed: send `Authorization: Bearer <key>`")
    }

    pub fn read_only() -> Self {
        Self::new(Code::InvalidQuery, READ_ONLY)
    }

    pub fn withheld(state: Redaction) -> Self {
        if state == Redaction::Sanitizing {
            return Self::new(Code::UploadPending, "the image is stored, and not yet sanitized; try again");
        }
        Self::new(Code::Forbidden, format!("the file's redaction state is {state}, so only a reviewer may see it"))
            .with_details(json!({"reason": "media_withheld", "redaction": state}))
    }

    pub(crate) fn statuses(&self) -> (u16, tonic::Code) {
        statuses::of(if self.is_of_size { Code::PayloadTooLarge } else { self.code })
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

impl From<ErrorBody> for ApiError {
    fn from(ErrorBody { code, message, details }: ErrorBody) -> Self {
        Self { details, ..Self::new(code, message) }
    }
}

impl From<ApiError> for ErrorBody {
    fn from(ApiError { code, message, details, .. }: ApiError) -> Self {
        Self { code, message, details }
    }
}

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
            Refusal::ThreadFull | Refusal::Full(..) | Refusal::TooManyWebhooks(_) => Code::LimitReached,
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

impl From<&playhead_catalog::Error> for ApiError {
    fn from(error: &playhead_catalog::Error) -> Self {
        match error {
            playhead_catalog::Error::Refused(refusal) => refusal.clone().into(),
            cause if cause.is_damage() => {
                tracing::error!(%cause, "the catalog is damaged");
                Self::new(Code::Internal, "the catalog is damaged, so asking again will not help; see the server's log")
            }
            outage => Self::outage(Code::Unavailable, "the catalog", outage),
        }
    }
}

impl From<playhead_catalog::Error> for ApiError {
    fn from(error: playhead_catalog::Error) -> Self {
        Self::from(&error)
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
