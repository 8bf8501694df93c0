//! `/ingest/v1`, which any site may call. The key is in the URL, so a page needs no preflight and can use a beacon.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, Method, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use playhead_contract::Code;
use playhead_model::{
    Invalid, Timestamp,
    session::{PageSettings, SEGMENT_BYTES},
};
use serde_json::json;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::{Api, JSON, body::Incoming, origins::PREFLIGHT_LIFE, parameter};
use crate::{ApiError, Recorders, Result, SegmentBody, Visitor, observed::observed};

pub(super) const SETTINGS_LIFE: [(HeaderName, &str); 1] = [(header::CACHE_CONTROL, "private, max-age=60")];

/// Every page may read why it was refused. The project's origins decide what is stored.
pub(super) fn cors() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        // A beacon sends cookies whether it wants to or not. Nothing here reads them.
        .allow_credentials(true)
        .expose_headers([header::RETRY_AFTER])
        .max_age(PREFLIGHT_LIFE)
}

pub(super) fn router() -> Router<Api> {
    Router::new()
        .route("/ingest/v1/config", get(config))
        .route("/ingest/v1/segments", post(segment))
        .method_not_allowed_fallback(async || ApiError::new(Code::MethodNotAllowed, "this path takes another method"))
        .layer(cors())
}

async fn config(State(api): State<Api>, request: Parts) -> Result<Response> {
    let settings = settings("ingest.config", visitor(&api, &request, async { key_in(&request) })).await?;
    Ok((JSON, SETTINGS_LIFE, json!(settings).to_string()).into_response())
}

pub(super) async fn settings(
    operation: &'static str,
    visitor: impl Future<Output = Result<(Arc<dyn Recorders>, Visitor)>>,
) -> Result<PageSettings> {
    let settings = async {
        let (recorders, visitor) = visitor.await?;
        recorders.settings(&visitor).await.inspect_err(|error| recorders.note_refusal(visitor.project, error))
    };
    observed(operation, settings).await
}

async fn segment(State(api): State<Api>, request: Request) -> Result<Response> {
    let (request, body) = request.into_parts();
    let mut incoming = Incoming::new(body);
    let stored = observed("ingest.segment", async {
        let (recorders, visitor) = visitor(&api, &request, async { key_in(&request) }).await?;
        let project = visitor.project;
        let outcome = receive(recorders.clone(), visitor, &request, &mut incoming).await;
        outcome.inspect_err(|error| recorders.note_refusal(project, error))
    });
    match stored.await {
        Ok(true) => Ok((JSON, r#"{"isStored":true}"#).into_response()),
        Ok(false) => Ok((JSON, r#"{"isStored":false}"#).into_response()),
        Err(error) => {
            incoming.discard().await;
            Err(error)
        }
    }
}

async fn receive(
    recorders: Arc<dyn Recorders>,
    visitor: Visitor,
    request: &Parts,
    body: &mut Incoming,
) -> Result<bool> {
    let resent_at = time_in(request, "sentAt")?;
    recorders.admit(&visitor).await?;
    let (json, compressed, memory) = body.read_both_ways(&request.headers, SEGMENT_BYTES, &visitor.caller).await?;
    // It runs to its end even if the page has closed.
    let store = tokio::spawn(async move {
        let _memory = memory;
        recorders.store(&visitor, SegmentBody { json, compressed, resent_at, placing: None }).await
    });
    store.await.map_err(|_| ApiError::internal("a handler panicked"))?
}

pub(super) fn time_in(request: &Parts, name: &'static str) -> Result<Option<Timestamp>, Invalid> {
    let read = |text: String| match text.parse::<i64>() {
        Ok(ms) if (0..1 << 46).contains(&ms) => Ok(Timestamp(ms)),
        _ => Err(Invalid::value("must be milliseconds since 1970").within(name)),
    };
    parameter(request, name).map(read).transpose()
}

pub(super) fn key_in(request: &Parts) -> Result<String> {
    let needed = || ApiError::new(Code::Unauthenticated, "a recorder key is needed: add `?key=<key>` to the URL");
    parameter(request, "key").ok_or_else(needed)
}

/// `key` is looked for only by a process that takes segments.
pub(super) async fn visitor(
    api: &Api,
    request: &Parts,
    key: impl Future<Output = Result<String>>,
) -> Result<(Arc<dyn Recorders>, Visitor)> {
    let elsewhere = || ApiError::new(Code::Unavailable, "segments are taken by a process with the role ingest");
    let recorders = api.registry.recorders.clone().ok_or_else(elsewhere)?;
    let origin = request.headers.get(header::ORIGIN).map(|origin| String::from_utf8_lossy(origin.as_bytes()).into());
    let visitor = api.gate.visitor(&key.await?, origin, &*recorders).await?;
    Ok((recorders, visitor))
}
