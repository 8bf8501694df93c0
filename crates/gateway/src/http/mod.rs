//! The one port: operations at `POST /api/<name>`, files, MCP, the probes, and gRPC.

pub(crate) mod body;
mod cookies;
mod files;
mod mcp;
mod metrics;
mod origins;
mod provider;
mod segments;
mod session;
mod vendors;

use std::sync::{Arc, LazyLock};

use axum::{
    Router,
    body::Body,
    extract::{Path, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, request::Parts},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post, put},
};
use bytes::Bytes;
use futures::future::BoxFuture;
use playhead_contract::{Code, Spec, operations};
use playhead_keys::{SigningKey, public_key};
use serde_json::json;

use crate::{ApiError, Caller, Gate, Provider, Registry, Result, grpc, observed, openapi};

/// Where the key that checks bundles and receipts is published.
pub const PUBLIC_KEY_PATH: &str = "/.well-known/playhead-signing-key.pem";

/// Says what is not ready, if anything.
pub type Readiness = Arc<dyn Fn() -> BoxFuture<'static, Option<String>> + Send + Sync>;

const JSON: [(header::HeaderName, &str); 3] = [
    (header::CONTENT_TYPE, "application/json"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

#[derive(Clone)]
struct Api {
    registry: Arc<Registry>,
    gate: Gate,
    scrapers: Arc<metrics::Scrapers>,
}

impl Api {
    /// For the paths that no browser calls.
    async fn key_holder(&self, headers: &HeaderMap) -> Result<Caller> {
        self.gate.authenticate(authorization(headers)).await
    }

    /// `spec` is looked at only for a caller with a key.
    async fn admit(
        caller: impl Future<Output = Result<Caller>>,
        headers: &HeaderMap,
        body: Body,
        spec: Option<&'static Spec>,
    ) -> Result<(Caller, &'static Spec, Bytes)> {
        let mut incoming = body::Incoming::new(body);
        let admitted = async {
            let caller = caller.await?;
            let spec = spec.ok_or_else(|| ApiError::new(Code::NotFound, "no such operation"))?;
            let content = incoming.read(headers, spec, &caller).await?;
            Ok((caller, spec, content))
        };
        let admitted = admitted.await;
        if let Err(error) = &admitted {
            observed::count(spec.map_or("unknown", |spec| spec.name), Some(error));
            incoming.discard().await;
        }
        admitted
    }
}

fn authorization(headers: &HeaderMap) -> Option<&[u8]> {
    headers.get(header::AUTHORIZATION).map(HeaderValue::as_bytes)
}

fn parameter(request: &Parts, name: &str) -> Option<String> {
    url::form_urlencoded::parse(request.uri.query()?.as_bytes()).find(|(key, _)| key == name).map(|it| it.1.into())
}

pub fn router(registry: Registry, gate: Gate, readiness: Readiness, signing_key: &SigningKey) -> Router {
    let registry = Arc::new(registry);
    let grpc = grpc::router(registry.clone(), gate.clone(), readiness.clone());
    let ready = move || async move {
        match readiness().await {
            None => (StatusCode::OK, "ready\n".to_owned()),
            Some(part) => (StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {part}\n")),
        }
    };
    Router::new()
        .route(
            "/api/{operation}",
            post(operation).fallback(async || ApiError::new(Code::MethodNotAllowed, "operations take POST")),
        )
        .route("/api/session", get(session::show).post(session::sign_in).delete(session::sign_out))
        .route(Provider::START_PATH, get(provider::start))
        .route(Provider::CALLBACK_PATH, get(provider::callback))
        .route("/api/assets/{id}", get(files::asset))
        .route("/api/recordings/{id}/trace", get(files::trace))
        .route("/api/runs/{id}/artifacts/{artifact}", get(files::artifact))
        .route("/api/subjects/archive", post(files::subject_bundle))
        .route("/api/threads/{id}/archive", get(files::bundle))
        .route("/api/threads/{id}/video", put(files::video))
        .route("/mcp", post(mcp::serve))
        .route("/openapi.json", get(description))
        .route(
            PUBLIC_KEY_PATH,
            get(([(header::CONTENT_TYPE, "application/x-pem-file")], public_key::to_pem(&signing_key.public_key()))),
        )
        .route("/metrics", get(metrics::scrape))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/.well-known/feedbacks.json", get((JSON, r#"{"product":"feedbacks","setupVersion":1}"#)))
        .method_not_allowed_fallback(async || ApiError::new(Code::MethodNotAllowed, "this path takes another method"))
        .layer(origins::cors())
        .layer(middleware::from_fn(origins::refuse_other_sites))
        .merge(segments::router())
        .merge(vendors::router())
        .with_state(Api { registry, gate, scrapers: Arc::default() })
        .merge(grpc)
        // gRPC's own fallback would answer every unknown path with status 200.
        .fallback(unknown_path)
}

async fn operation(State(api): State<Api>, Path(name): Path<String>, request: Request) -> Result<Response> {
    let (parts, body) = request.into_parts();
    let (caller, spec, content) =
        Api::admit(api.caller(&parts), &parts.headers, body, operations::named(&name)).await?;
    let reply =
        api.registry.call_with_json(spec, &caller, content, parts.uri.query().unwrap_or_default().into()).await?;
    caller.shrink_to(reply.len());
    Ok((JSON, Body::from(Bytes::from_owner(Reply { json: reply, _holds_memory: caller }))).into_response())
}

async fn description(State(api): State<Api>, headers: HeaderMap) -> Result<Response> {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| openapi::document().to_string());
    api.key_holder(&headers).await.map(|_| (JSON, DOCUMENT.as_str()).into_response())
}

struct Reply {
    json: Vec<u8>,
    _holds_memory: Caller,
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

async fn unknown_path(request: Request) -> Response {
    match request.headers().get(header::CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"application/grpc")) {
        true => tonic::Status::unimplemented("no such service").into_http(),
        false => ApiError::new(Code::NotFound, "no such path; operations are at POST /api/<name>").into_response(),
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.statuses().0).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, JSON, json!({"ok": false, "error": self}).to_string()).into_response();
        if let Some(seconds) = self.retry_after() {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if self.code == Code::Unauthenticated {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
