//! Browsers may call from Playhead's own pages and from extensions, and from no other site.

use axum::{
    extract::Request,
    http::{HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{ApiError, Code};

pub(super) async fn check(request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).cloned();
    if origin.as_ref().is_some_and(|origin| !is_allowed(origin, &request)) {
        return ApiError::new(Code::OriginDenied, "requests from this Origin are not allowed").into_response();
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

fn is_allowed(origin: &HeaderValue, request: &Request) -> bool {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let host = host.or_else(|| request.uri().authority().map(|authority| authority.as_str()));
    match origin.to_str().ok().and_then(|origin| origin.split_once("://")) {
        Some(("chrome-extension", id)) => !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_lowercase()),
        Some(("http" | "https", authority)) => host.is_some_and(|host| host.eq_ignore_ascii_case(authority)),
        _ => false,
    }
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
