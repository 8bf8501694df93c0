//! What Sentry's SDK sends to its DSN, or to its `tunnel`.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Request, State},
    http::{header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::post,
};
use playhead_contract::Code;
use playhead_formats::vendors::sentry;
use playhead_model::session::SEGMENT_BYTES;

use super::{sender, store};
use crate::{
    ApiError, Result,
    http::{
        Api, JSON,
        body::{Incoming, USUAL_RATIO, within_memory},
        segments::{cors, parameter, visitor_with},
    },
    observed::observed,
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
    let (request, body) = request.into_parts();
    let mut incoming = Incoming::new(body);
    let stored = observed("sentry.envelope", async {
        let (recorders, visitor) = visitor_with(&api, &request, &key_of(&request, &mut incoming).await?).await?;
        let (project, sender) = (visitor.project, Arc::new(sender(&api, &request)));
        let receive = async {
            recorders.admit(&visitor).await?;
            let (body, _, _memory) = incoming.read_both_ways(&request.headers, SEGMENT_BYTES, &visitor.caller).await?;
            let sizes = body.len().saturating_mul(USUAL_RATIO)..SEGMENT_BYTES;
            let translate = move |limit| sentry::translate(&body, &sender, limit);
            let translation = within_memory(sizes, &visitor.caller, translate).await?;
            store(recorders.clone(), visitor, translation).await
        };
        receive.await.inspect_err(|error| recorders.note_refusal(project, error))
    });
    match stored.await {
        Ok(true) => Ok((JSON, "{}").into_response()),
        // So that the SDK stops recording it.
        Ok(false) => Err(ApiError::new(Code::Conflict, "the session is erased")),
        Err(error) => {
            incoming.discard().await;
            Err(error)
        }
    }
}

/// From the address, or else from the envelope's first line, which can then be read again.
async fn key_of(request: &Parts, incoming: &mut Incoming) -> Result<String> {
    let key = match parameter(request, "sentry_key") {
        Some(key) => Some(key),
        None => sentry::key_in(&incoming.peek().await?.0)?,
    };
    key.ok_or_else(|| ApiError::new(Code::Unauthenticated, "a recorder key is needed: put it into the DSN"))
}
