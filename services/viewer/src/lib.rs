//! Serves the web app and the SDK, which `build/` puts into the binary.
//!
//! Its files are the same for everybody, so they need no key. It never serves evidence.

mod files;

use std::io;

use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use files::{File, Files};

const PAGES: &[&str] = &[
    "/",
    "/threads",
    "/threads/{id}",
    "/recordings",
    "/recordings/{id}",
    "/sessions",
    "/sessions/{project}/{session}",
    "/errors",
    "/runs",
    "/runs/{id}/artifacts/{artifact}",
    "/sql",
    "/settings",
    "/settings/{name}",
    "/upload",
    "/extension",
    "/share",
];

/// A replay's frame inherits this policy and adds a stricter one. Its recorded styles need `unsafe-inline` in both.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; media-src 'self' blob:; font-src data:; connect-src 'self'; frame-src 'none'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A fix reaches the visitors within the hour.
const SDK_CACHING: &str = "public, max-age=600, stale-while-revalidate=3000";

const GUARDS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_DNS_PREFETCH_CONTROL, "off"),
    // Under `no-referrer` a browser may send `Origin: null` to the page's own server.
    (header::REFERRER_POLICY, "same-origin"),
];

/// Why this binary has no viewer, if it has none.
pub fn lack() -> Option<&'static str> {
    Some(env!("VIEWER_LACK")).filter(|lack| !lack.is_empty() && files::folder().is_none())
}

pub fn router() -> io::Result<Router> {
    let pages = PAGES.iter().fold(Router::new(), |router, path| router.route(path, get(page)));
    let files = pages.route("/assets/{name}", get(asset)).route("/sdk/v1/{name}", get(sdk));
    Ok(files.route("/licenses.txt", get(licenses)).with_state(Files::load()?))
}

async fn page(State(files): State<Files>, headers: HeaderMap) -> Response {
    let Some(index) = files.get("index.html") else {
        let text = include_str!("missing.html").replace("{reason}", lack().unwrap_or_default());
        return (StatusCode::NOT_IMPLEMENTED, GUARDS, [(header::CACHE_CONTROL, "no-store")], Html(text))
            .into_response();
    };
    send(Some(index), "no-cache", &headers)
}

async fn asset(State(files): State<Files>, Path(name): Path<String>, headers: HeaderMap) -> Response {
    // Its name holds its hash.
    send(files.get(&format!("assets/{name}")), "public, max-age=31536000, immutable", &headers)
}

/// Any site may load these.
async fn sdk(State(files): State<Files>, Path(name): Path<String>, headers: HeaderMap) -> Response {
    let open = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (HeaderName::from_static("cross-origin-resource-policy"), "cross-origin"),
    ];
    match lack() {
        Some(lack) => (StatusCode::NOT_IMPLEMENTED, GUARDS, format!("this build has no SDK: {lack}\n")).into_response(),
        None => (open, send(files.get(&format!("sdk/{name}")), SDK_CACHING, &headers)).into_response(),
    }
}

async fn licenses(State(files): State<Files>, headers: HeaderMap) -> Response {
    send(files.get("licenses.txt"), "no-cache", &headers)
}

fn send(file: Option<&File>, caching: &'static str, request: &HeaderMap) -> Response {
    match file {
        Some(file) => (GUARDS, [(header::CACHE_CONTROL, caching)], file.respond(request)).into_response(),
        None => (StatusCode::NOT_FOUND, GUARDS, "no such file; load the page again\n").into_response(),
    }
}
