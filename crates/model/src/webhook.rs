//! What webhooks are told.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ErasureId, Extent, RecordingId, ThreadId, Timestamp, named_enum};

named_enum! {
    pub enum WebhookEvent {
        SessionEnded = "session.ended",
        NewErrorGroup = "error_group.new",
        ErasureFinished = "erasure.finished",
    }
}

named_enum! {
    pub enum WebhookFormat {
        Json = "json",
        Slack = "slack",
    }
}

/// It holds ids, and nothing that was recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "data", rename_all_fields = "camelCase")]
pub enum Notice {
    #[serde(rename = "session.ended")]
    SessionEnded { session_id: String, thread_id: ThreadId },
    #[serde(rename = "error_group.new")]
    NewErrorGroup { error_group: String, recording_id: RecordingId, at_ms: u64 },
    #[serde(rename = "erasure.finished")]
    ErasureFinished { erasure_id: ErasureId, scope: Extent },
}

impl Notice {
    pub fn event(&self) -> WebhookEvent {
        match self {
            Self::SessionEnded { .. } => WebhookEvent::SessionEnded,
            Self::NewErrorGroup { .. } => WebhookEvent::NewErrorGroup,
            Self::ErasureFinished { .. } => WebhookEvent::ErasureFinished,
        }
    }
}

/// Why a target did not take a message. It never quotes the target's answer or its address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeliveryFailure {
    pub at: Timestamp,
    pub cause: String,
}
