//! Browsers may call from Playhead's own pages and from extensions, and from no other site.

use axum::{
    extract::Request,
    http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{ApiError, Code};

pub(super) async fn check(request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).cloned();
    if origin.as_ref().is_some_and(|origin| !is_extension(origin) && !is_own(request.headers(), request.uri())) {
        return ApiError::new(
            Code::OriginDenied,
            "requests from this Origin are not allowed; a proxy must pass the Host header on",
        )
        .into_response();
    }
    let mut response = if request.method() == Method::OPTIONS { preflight() } else { next.run(request).await };
    if let Some(origin) = origin {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        response.headers_mut().insert(
            header::ACCESS_CONTROL_EXPOSE_HEADERS,
            HeaderValue::from_static("retry-after, content-range, content-disposition"),
        );
        response.headers_mut().append(header::VARY, HeaderValue::from_static("origin"));
    }
    response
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

fn preflight() -> Response {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT"),
        (
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            "authorization, content-type, content-encoding, range, mcp-protocol-version",
        ),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}
