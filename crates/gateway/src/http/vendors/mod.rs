//! `/posthog` and `/sentry`, to which those vendors' SDKs send their replays. Their key is a recorder key.

mod posthog;
mod sentry;

use std::sync::Arc;

use axum::{
    Router,
    http::{header, request::Parts},
};
use playhead_formats::vendors::{Sender, Translated, Translation};
use playhead_model::{Timestamp, session::Cause};

use super::{Api, segments::parameter};
use crate::{ApiError, Recorders, Result, SegmentBody, Visitor};

pub(super) fn router() -> Router<Api> {
    posthog::router().merge(sentry::router())
}

fn sender(api: &Api, request: &Parts) -> Sender {
    let text = |name| request.headers.get(name).map(|it| String::from_utf8_lossy(it.as_bytes()).into());
    // Older versions of posthog-js have their clock only here.
    let sent_at = parameter(request, "_").and_then(|ms| ms.parse::<u64>().ok()).filter(|ms| *ms < 1 << 46);
    let sent_at = sent_at.map_or_else(|| api.gate.records.clock.now(), |ms| Timestamp(ms as i64));
    Sender { origin: text(header::ORIGIN), user_agent: text(header::USER_AGENT), sent_at }
}

/// False if a segment's session is erased. A retry of the whole request doubles none of them.
async fn store(recorders: Arc<dyn Recorders>, visitor: Visitor, translation: Translation) -> Result<bool> {
    // It runs to its end even if the page has closed.
    let store = tokio::spawn(async move {
        let mut is_stored = true;
        for (place, Translated { json, placing }) in translation.segments.into_iter().enumerate() {
            // The first was admitted before the body was read.
            if place > 0 {
                recorders.admit(&visitor).await?;
            }
            let body =
                SegmentBody { json: json.into_bytes(), compressed: None, resent_at: None, placing: Some(placing) };
            is_stored &= recorders.store(&visitor, body).await?;
        }
        recorders.count(visitor.project, Cause::NotKept, translation.not_kept);
        Ok(is_stored)
    });
    store.await.map_err(|_| ApiError::internal("a handler panicked"))?
}
