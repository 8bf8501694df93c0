//! What Sentry's SDK sends to its DSN, or to its `tunnel`.

use std::ops::Range;

use axum::{
    Router,
    extract::{Request, State},
    http::{header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::post,
};
use bytes::Bytes;
use playhead_contract::Code;
use playhead_formats::vendors::{Sender, Translation, sentry};
use playhead_model::{Invalid, session::SEGMENT_BYTES};

use super::{Vendor, receive};
use crate::{
    ApiError, Result,
    http::{
        Api, JSON,
        body::{Incoming, USUAL_RATIO},
        parameter,
        segments::cors,
    },
};

pub(super) fn router() -> Router<Api> {
    Router::new()
        .route("/sentry/api/{project}/envelope/", post(envelope))
        .layer(cors())
        .layer(middleware::from_fn(fail_as_a_connection))
}

/// Any status but 2xx ends the replay, and only a failed request is tried again. So a refusal that will pass is given
/// in a form that the browser hides from the page.
async fn fail_as_a_connection(request: Request, next: Next) -> Response {
    let is_same_origin = request.headers().get("sec-fetch-site").is_some_and(|site| site == "same-origin");
    let mut response = next.run(request).await;
    if !response.headers().contains_key(header::RETRY_AFTER) {
        return response;
    }
    if is_same_origin {
        // A page's request cannot follow this.
        return Redirect::temporary("about:blank").into_response();
    }
    response.headers_mut().remove(header::ACCESS_CONTROL_ALLOW_ORIGIN);
    response
}

async fn envelope(State(api): State<Api>, request: Request) -> Result<Response> {
    match receive::<Sentry>(&api, request).await? {
        true => Ok((JSON, "{}").into_response()),
        // So that the SDK stops recording it.
        false => Err(ApiError::new(Code::Conflict, "the session is erased")),
    }
}

struct Sentry;

impl Vendor for Sentry {
    const OPERATION: &str = "sentry.envelope";

    async fn key_of(request: &Parts, incoming: &mut Incoming) -> Result<String> {
        let key = match parameter(request, "sentry_key") {
            Some(key) => Some(key),
            None => sentry::key_in(&incoming.peek().await?.0)?,
        };
        key.ok_or_else(|| ApiError::new(Code::Unauthenticated, "a recorder key is needed: put it into the DSN"))
    }

    fn unpacked_sizes(bytes: usize) -> Range<usize> {
        bytes.saturating_mul(USUAL_RATIO)..SEGMENT_BYTES
    }

    fn translate(body: &Bytes, sender: &Sender, limit: usize) -> Result<Translation, Invalid> {
        sentry::translate(body, sender, limit)
    }
}
