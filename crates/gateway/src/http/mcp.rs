//! MCP over HTTP. Each request stands alone, and is served for the key that it carries.

use std::sync::Arc;

use async_trait::async_trait;
use axum::{
    body::Body,
    extract::{Request, State},
    http::{HeaderValue, header},
    response::Response,
};
use bytes::Bytes;
use futures::StreamExt;
use playhead_contract::{
    Operation, Scopes, Spec,
    operations::{AssetsUploadVideo, RecordingsGet},
};
use playhead_model::{Fault, Json};
use playhead_runtime::compute;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use super::Api;
use crate::{
    Caller, Registry, Result,
    grpc::parse,
    mcp::{Backend, LARGEST_RESULT, Profile, Tools},
    registry::SUCCESS,
};

/// Any key may send a message. The operation in it has its own check.
const MESSAGE: Spec = Spec { scopes: Scopes::None, ..AssetsUploadVideo::SPEC };
/// For a key that may call nothing with a larger input.
const PLAIN_MESSAGE: Spec = Spec { body_limit: RecordingsGet::SPEC.body_limit, ..MESSAGE };
/// The SDK makes a tree of a message, at some 70 bytes a value.
const MESSAGE_NODES: usize = 500_000;
/// A result is held as text, as a tree, and twice more in the reply.
const RESULT_COPIES: usize = 12;

struct InProcess {
    registry: Arc<Registry>,
    caller: Caller,
}

#[async_trait]
impl Backend for InProcess {
    async fn call(&self, spec: &Spec, input: Bytes) -> Result<Json> {
        let reply = Bytes::from(self.registry.call_with_json(spec, &self.caller, input, String::new()).await?);
        self.caller.reserve(reply.len().min(LARGEST_RESULT) * RESULT_COPIES).await?;
        Ok(Json::from_stored(reply.slice(SUCCESS.len()..reply.len() - 1)))
    }
}

pub(super) async fn serve(State(api): State<Api>, request: Request) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let caller = api.key_holder(&parts.headers).await;
    let sends_more =
        caller.as_ref().is_ok_and(|it| it.largest_input(|spec| spec.for_agents) > PLAIN_MESSAGE.body_limit);
    let spec = if sends_more { &MESSAGE } else { &PLAIN_MESSAGE };
    let (caller, _, message) = Api::admit(async { caller }, &parts.headers, body, Some(spec)).await?;
    let profile = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes())
        .find(|(name, _)| name == "profile");
    let profile = profile.map_or(Ok(Profile::Full), |(_, value)| parse("profile", &value))?;
    let whole = message.clone();
    match compute(|| Json::parse(whole)?.check_bounds(MESSAGE_NODES)).await? {
        // The SDK answers bad syntax in JSON-RPC's terms.
        Err(invalid) if invalid.fault != Fault::Syntax => return Err(invalid.into()),
        _ => {}
    }

    let backend = Arc::new(InProcess { registry: api.registry, caller: caller.clone() });
    // A key is needed and the Origin is checked, so a rebound host name gains nothing.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MESSAGE.body_limit)
        .disable_allowed_hosts();
    let tools = move || Ok(Tools { backend: backend.clone(), profile, materializer: None });
    let service = StreamableHttpService::new(tools, Arc::new(NeverSessionManager::default()), config);
    // The answer is always JSON, so a client need not take a stream.
    parts.headers.insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    let mut response = service.handle(Request::from_parts(parts, Body::from(message))).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response.map(|body| {
        Body::from_stream(Body::new(body).into_data_stream().inspect(move |_| {
            let _holds_memory = &caller;
        }))
    }))
}
