//! `/posthog` and `/sentry`, to which those vendors' SDKs send their replays. Their key is a recorder key.

mod posthog;
mod sentry;

use std::{ops::Range, sync::Arc};

use axum::{
    Router,
    extract::Request,
    http::{header, request::Parts},
};
use bytes::Bytes;
use playhead_formats::vendors::{Sender, Translated, Translation};
use playhead_model::{Invalid, session::SEGMENT_BYTES};

use super::{
    Api,
    body::{Incoming, within_memory},
    segments::{time_in, visitor},
};
use crate::{ApiError, Recorders, Result, SegmentBody, Visitor, observed::observed};

pub(super) fn router() -> Router<Api> {
    posthog::router().merge(sentry::router())
}

/// What differs between the vendors' requests.
trait Vendor {
    const OPERATION: &str;
    /// From the address, or else from the start of the body, which can then be read again.
    fn key_of(request: &Parts, incoming: &mut Incoming) -> impl Future<Output = Result<String>> + Send;
    /// What a body of this size usually unpacks to, and at most.
    fn unpacked_sizes(bytes: usize) -> Range<usize>;
    fn translate(body: &Bytes, sender: &Sender, limit: usize) -> Result<Translation, Invalid>;
}

/// False if a session in it is erased.
async fn receive<V: Vendor>(api: &Api, request: Request) -> Result<bool> {
    let (request, body) = request.into_parts();
    let mut incoming = Incoming::new(body);
    let stored = observed(V::OPERATION, async {
        let (recorders, visitor) = visitor(api, &request, V::key_of(&request, &mut incoming)).await?;
        let (project, sender) = (visitor.project, Arc::new(sender(api, &request, &visitor)));
        let receive = async {
            recorders.admit(&visitor).await?;
            let (body, _, _memory) = incoming.read_both_ways(&request.headers, SEGMENT_BYTES, &visitor.caller).await?;
            let sizes = V::unpacked_sizes(body.len());
            let translate = move |limit| V::translate(&body, &sender, limit);
            let translation = within_memory(sizes, &visitor.caller, translate).await?;
            store(recorders.clone(), visitor, translation).await
        };
        receive.await.inspect_err(|error| recorders.note_refusal(project, error))
    });
    let stored = stored.await;
    if stored.is_err() {
        incoming.discard().await;
    }
    stored
}

fn sender(api: &Api, request: &Parts, visitor: &Visitor) -> Sender {
    let user_agent = request.headers.get(header::USER_AGENT).map(|it| String::from_utf8_lossy(it.as_bytes()).into());
    // Older versions of posthog-js have their clock only here.
    let sent_at = time_in(request, "_").ok().flatten().unwrap_or_else(|| api.gate.records.clock.now());
    Sender { origin: visitor.origin.clone(), user_agent, sent_at }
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
        recorders.note_not_kept(visitor.project, translation.not_kept);
        Ok(is_stored)
    });
    store.await.map_err(|_| ApiError::internal("a handler panicked"))?
}
