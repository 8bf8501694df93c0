//! The one port: operations at `POST /api/<name>`, the probes, and gRPC.

pub(crate) mod body;
mod origins;

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{Path, Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use bytes::Bytes;
use futures::future::BoxFuture;
use serde_json::json;

use crate::{ApiError, Caller, Code, Gate, Registry, Result, Spec, grpc, operations};

/// Gives the name of a part that is not ready, if there is one.
pub type Readiness = Arc<dyn Fn() -> BoxFuture<'static, Option<&'static str>> + Send + Sync>;

const JSON: [(header::HeaderName, &str); 3] = [
    (header::CONTENT_TYPE, "application/json"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

#[derive(Clone)]
struct Api {
    registry: Arc<Registry>,
    gate: Gate,
}

pub fn router(registry: Registry, gate: Gate, readiness: Readiness) -> Router {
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
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/.well-known/feedbacks.json", get((JSON, r#"{"product":"feedbacks","setupVersion":1}"#)))
        .layer(middleware::from_fn(origins::check))
        .with_state(Api { registry, gate })
        .merge(grpc)
        // gRPC's own fallback would answer every unknown path with status 200.
        .fallback(unknown_path)
}

async fn operation(State(api): State<Api>, Path(name): Path<String>, request: Request) -> Result<Response> {
    let (parts, incoming) = request.into_parts();
    let mut incoming = body::Incoming::new(incoming);
    let admitted = async {
        let caller = api.gate.authenticate(parts.headers.get(header::AUTHORIZATION).map(HeaderValue::as_bytes)).await?;
        let spec: &Spec = operations::named(&name).ok_or_else(|| ApiError::new(Code::NotFound, "no such operation"))?;
        let content = incoming.read(&parts.headers, spec, &caller).await?;
        Ok::<_, ApiError>((caller, spec, content))
    };
    let (caller, spec, content) = match admitted.await {
        Ok(admitted) => admitted,
        Err(error) => {
            incoming.discard().await;
            return Err(error);
        }
    };
    let reply =
        api.registry.call_with_json(spec, &caller, content, parts.uri.query().unwrap_or_default().into()).await?;
    caller.shrink_to(reply.len());
    Ok((JSON, Body::from(Bytes::from_owner(Reply { json: reply, _holds_memory: caller }))).into_response())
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
        let status = StatusCode::from_u16(self.code.statuses().0).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, JSON, json!({"ok": false, "error": self}).to_string()).into_response();
        if self.code.is_passing() {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        if self.code == Code::Unauthenticated {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
