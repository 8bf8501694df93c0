//! What posthog-js asks of its `api_host`.

use std::ops::Range;

use axum::{
    Router,
    extract::{Path, Request, State},
    http::{StatusCode, Uri, header, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use bytes::Bytes;
use playhead_contract::Code;
use playhead_formats::{
    compression::unpacked,
    vendors::{Sender, Translation, posthog},
};
use playhead_model::{Invalid, limits::MIB};
use playhead_runtime::compute;

use super::{Vendor, receive};
use crate::{
    Result,
    http::{
        Api, JSON,
        body::Incoming,
        segments::{self, SETTINGS_LIFE, cors, key_in, visitor},
    },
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
    Ok((SETTINGS_LIFE, settings(&api, &request, &key).await?).into_response())
}

/// Older versions take their settings from the answer to this.
async fn flags(State(api): State<Api>, request: Request) -> Result<Response> {
    let (request, body) = request.into_parts();
    settings(&api, &request, &PostHog::key_of(&request, &mut Incoming::new(body)).await?).await
}

async fn settings(api: &Api, request: &Parts, key: &str) -> Result<Response> {
    let settings = segments::settings("posthog.config", visitor(api, request, async { Ok(key.into()) })).await?;
    Ok((JSON, posthog::config(&settings, key).into_bytes()).into_response())
}

async fn events(State(api): State<Api>, request: Request) -> Response {
    let Err(error) = receive::<PostHog>(&api, request).await else {
        return (JSON, r#"{"status":"Ok"}"#).into_response();
    };
    // The SDK drops a batch after any 4xx.
    let status =
        (error.retry_after().is_some() || error.code == Code::Timeout).then_some(StatusCode::SERVICE_UNAVAILABLE);
    let mut response = error.into_response();
    *response.status_mut() = status.unwrap_or(response.status());
    response
}

struct PostHog;

impl Vendor for PostHog {
    const OPERATION: &str = "posthog.events";

    async fn key_of(request: &Parts, incoming: &mut Incoming) -> Result<String> {
        let missing = match key_in(request) {
            Ok(key) => return Ok(key),
            Err(missing) => missing,
        };
        let (wire, true) = incoming.peek().await? else { return Err(missing) };
        compute(move || posthog::token_in(&unpacked(wire, KEYLESS_BYTES)?)).await??.ok_or(missing)
    }

    fn unpacked_sizes(bytes: usize) -> Range<usize> {
        bytes..bytes
    }

    fn translate(body: &Bytes, sender: &Sender, _: usize) -> Result<Translation, Invalid> {
        posthog::translate(body, sender)
    }
}
