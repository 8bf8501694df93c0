//! Browsers may call from Playhead's own pages and from extensions, and from no other site but to send segments.

use std::time::Duration;

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderName, HeaderValue, Method, Uri, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use playhead_contract::Code;
use tower_http::cors::{AllowOrigin, CorsLayer};

use crate::ApiError;

pub(super) const PREFLIGHT_LIFE: Duration = Duration::from_secs(600);

pub(super) async fn refuse_other_sites(request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN);
    if origin.is_some_and(|origin| !is_extension(origin) && !is_own(request.headers(), request.uri())) {
        let message = "requests from this Origin are not allowed; a proxy must pass the Host header on";
        return ApiError::new(Code::OriginDenied, message).into_response();
    }
    next.run(request).await
}

pub(super) fn cors() -> CorsLayer {
    let is_allowed =
        |origin: &HeaderValue, request: &Parts| is_extension(origin) || is_own(&request.headers, &request.uri);
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(is_allowed))
        .allow_methods([Method::GET, Method::POST, Method::PUT])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            header::CONTENT_ENCODING,
            header::RANGE,
            HeaderName::from_static("mcp-protocol-version"),
        ])
        .expose_headers([header::RETRY_AFTER, header::CONTENT_RANGE, header::CONTENT_DISPOSITION])
        .max_age(PREFLIGHT_LIFE)
}

/// Whether the request says that it comes from a page of this server.
pub(super) fn is_own(headers: &HeaderMap, uri: &Uri) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let host = text(header::HOST).or_else(|| uri.authority().map(|authority| authority.as_str()));
    match text(header::ORIGIN).and_then(|origin| origin.split_once("://")) {
        Some(("http" | "https", authority)) => host.is_some_and(|host| host.eq_ignore_ascii_case(authority)),
        _ => false,
    }
}

fn is_extension(origin: &HeaderValue) -> bool {
    let id = origin.as_bytes().strip_prefix(b"chrome-extension://");
    id.is_some_and(|id| !id.is_empty() && id.iter().all(u8::is_ascii_lowercase))
}
