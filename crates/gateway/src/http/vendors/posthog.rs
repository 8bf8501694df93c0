//! What posthog-js asks of its `api_host`.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Request, State},
    http::{StatusCode, Uri, header, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use playhead_contract::Code;
use playhead_formats::{compression::unpacked, vendors::posthog};
use playhead_model::{limits::MIB, session::SEGMENT_BYTES};
use playhead_runtime::compute;

use super::{sender, store};
use crate::{
    Result,
    http::{
        Api, JSON,
        body::{Incoming, within_memory},
        segments::{SETTINGS_LIFE, cors, key_needed, parameter, visitor_with},
    },
    observed::observed,
};

/// Playhead does not ship the SDK's recorder. An app that has not bundled it gets it from where it did before.
const SCRIPTS: &str = "https://us-assets.i.posthog.com";
/// What a body may unpack to before its key is known.
const KEYLESS_BYTES: usize = MIB;

pub(super) fn router() -> Router<Api> {
    let mut router = Router::new()
        .route("/posthog/array/{key}/config", get(config))
        .route("/posthog/array/{key}/config.js", get(([(header::CONTENT_TYPE, "text/javascript")], "")))
        .route("/posthog/static/{*script}", get(script));
    for path in ["flags", "decide"] {
        router = router.route(&format!("/posthog/{path}/"), post(flags));
    }
    for path in ["s", "e", "i/v0/e", "batch"] {
        router = router.route(&format!("/posthog/{path}/"), post(events));
    }
    router.layer(cors())
}

async fn script(uri: Uri) -> Redirect {
    let path = uri.path_and_query().map_or("", |it| it.as_str());
    Redirect::temporary(&format!("{SCRIPTS}{}", path.strip_prefix("/posthog").unwrap_or_default()))
}

async fn config(State(api): State<Api>, Path(key): Path<String>, request: Parts) -> Result<Response> {
    let mut response = settings(&api, &request, &key).await?;
    response.headers_mut().insert(header::CACHE_CONTROL, SETTINGS_LIFE);
    Ok(response)
}

/// Older versions take their settings from the answer to this.
async fn flags(State(api): State<Api>, request: Request) -> Result<Response> {
    let (request, body) = request.into_parts();
    settings(&api, &request, &key_of(&request, &mut Incoming::new(body)).await?).await
}

async fn settings(api: &Api, request: &Parts, key: &str) -> Result<Response> {
    let settings = observed("posthog.config", async {
        let (recorders, visitor) = visitor_with(api, request, key).await?;
        recorders.settings(&visitor).await.inspect_err(|error| recorders.note_refusal(visitor.project, error))
    });
    Ok((JSON, posthog::config(&settings.await?, key).into_bytes()).into_response())
}

async fn events(State(api): State<Api>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    let mut incoming = Incoming::new(body);
    let stored = observed("posthog.events", async {
        let (recorders, visitor) = visitor_with(&api, &request, &key_of(&request, &mut incoming).await?).await?;
        let (project, sender) = (visitor.project, Arc::new(sender(&api, &request)));
        let receive = async {
            recorders.admit(&visitor).await?;
            let (body, _, _memory) = incoming.read_both_ways(&request.headers, SEGMENT_BYTES, &visitor.caller).await?;
            let bytes = body.len();
            let translate = move |_| posthog::translate(&body, &sender);
            let translation = within_memory(bytes..bytes, &visitor.caller, translate).await?;
            store(recorders.clone(), visitor, translation).await
        };
        receive.await.inspect_err(|error| recorders.note_refusal(project, error))
    });
    let Err(error) = stored.await else { return (JSON, r#"{"status":"Ok"}"#).into_response() };
    incoming.discard().await;
    // The SDK drops a batch after any 4xx.
    let status =
        (error.retry_after().is_some() || error.code == Code::Timeout).then_some(StatusCode::SERVICE_UNAVAILABLE);
    let mut response = error.into_response();
    *response.status_mut() = status.unwrap_or(response.status());
    response
}

/// From the address, or else from a small body, which can then be read again.
async fn key_of(request: &Parts, incoming: &mut Incoming) -> Result<String> {
    if let Some(key) = parameter(request, "key") {
        return Ok(key);
    }
    let (wire, is_whole) = incoming.peek().await?;
    let wire = Some(wire).filter(|_| is_whole).ok_or_else(key_needed)?;
    compute(move || posthog::token_in(&unpacked(wire, KEYLESS_BYTES)?)).await??.ok_or_else(key_needed)
}
