//! The MCP tools. The same code serves them over HTTP, in the server, and over standard input, in a client.

mod listing;
mod results;

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use playhead_contract::{
    Code, Operation, Spec,
    operations::{self, AssetsGet, DiagnosticsList, RecordingsList, ThreadsGet, threads},
};
use playhead_model::{Invalid, Json, RecordingId, json, limits::MIB, media::Redaction, named_enum};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ApiError, Result};

pub(crate) const LARGEST_RESULT: usize = 20 * MIB;
const GUIDE: &str = include_str!("guide.md");

named_enum! {
    pub enum Profile {
        /// A tool for each operation, beside the general ones.
        Full = "full",
        Compact = "compact",
    }
}

named_enum! {
    /// The tools of both profiles.
    enum General {
        Describe = "feedbacks_describe",
        Execute = "feedbacks_execute",
        Asset = "feedbacks_asset",
        Start = "feedbacks_start",
        Thread = "feedbacks_thread",
        Guide = "feedbacks_guide",
        Materialize = "feedbacks_recording_materialize",
    }
}

#[async_trait]
pub trait Backend: Send + Sync {
    /// Gives the operation's output.
    async fn call(&self, spec: &Spec, input: Bytes) -> Result<Json>;
}

#[async_trait]
pub trait Materializer: Send + Sync {
    async fn materialize(&self, recording: RecordingId, includes_video: bool) -> Result<Json>;
}

#[derive(Clone)]
pub struct Tools {
    pub backend: Arc<dyn Backend>,
    pub profile: Profile,
    /// Only where the tools run on the agent's own machine.
    pub materializer: Option<Arc<dyn Materializer>>,
}

#[derive(Deserialize, JsonSchema)]
struct Execute {
    /// Such as `recordings.digest`.
    operation: String,
    /// As `feedbacks_describe` gives its schema.
    #[schemars(extend("type" = "object"))]
    input: Option<Json>,
}

/// The folder is made at a place of the tool's own choosing.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Materialize {
    recording_id: RecordingId,
    /// True unless it is given.
    include_video: Option<bool>,
}

impl Tools {
    /// Until the other side closes standard input.
    pub async fn serve_stdio(self) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        Ok(self.serve(rmcp::transport::stdio()).await?.waiting().await.map(drop)?)
    }

    async fn run(&self, name: &str, arguments: Bytes) -> Result<CallToolResult> {
        let Ok(tool) = name.parse::<General>() else { return self.execute(offered(name)?, arguments).await };
        match tool {
            General::Describe => Ok(CallToolResult::structured(listing::describe(json::parse(&arguments)?)?)),
            General::Guide => Ok(CallToolResult::structured(serde_json::json!({"guide": GUIDE}))),
            General::Execute => {
                let Execute { operation, input } = json::parse(&arguments)?;
                self.execute(offered(&operation)?, input.map(Json::into_bytes).unwrap_or_default()).await
            }
            General::Asset => self.execute(&AssetsGet::SPEC, arguments).await,
            General::Start | General::Thread => results::evidence(self.overview(json::parse(&arguments)?).await?).await,
            General::Materialize => {
                let materializer = self.materializer.as_ref().ok_or_else(|| {
                    ApiError::new(
                        Code::NotFound,
                        "this tool writes to the agent's machine, so only `playhead mcp` has it",
                    )
                })?;
                let explain =
                    |invalid: Invalid| format!("{invalid}; the tool takes recordingId and includeVideo, and no path");
                let input: Materialize =
                    json::parse(&arguments).map_err(|it| ApiError::new(Code::Validation, explain(it)))?;
                results::evidence(
                    materializer.materialize(input.recording_id, input.include_video.unwrap_or(true)).await?,
                )
                .await
            }
        }
    }

    async fn execute(&self, spec: &Spec, input: Bytes) -> Result<CallToolResult> {
        if spec.writes && vouches_for_pixels(&input) {
            return Err(ApiError::new(
                Code::Forbidden,
                "an agent cannot vouch for pixels: leave out redaction and boxes",
            ));
        }
        let output = self.backend.call(spec, input).await?;
        if spec.name == AssetsGet::SPEC.name { results::asset(&output).await } else { results::evidence(output).await }
    }

    async fn overview(&self, input: threads::Get) -> Result<Json> {
        #[derive(Serialize)]
        struct Overview {
            thread: Json,
            recordings: Json,
            diagnostics: Json,
        }
        let input = Json::of(&input).into_bytes();
        Ok(Json::of(&Overview {
            thread: self.backend.call(&ThreadsGet::SPEC, input.clone()).await?,
            recordings: or_denial(self.backend.call(&RecordingsList::SPEC, input.clone()).await)?,
            diagnostics: or_denial(self.backend.call(&DiagnosticsList::SPEC, input).await)?,
        }))
    }
}

fn vouches_for_pixels(input: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Claim {
        redaction: Option<Redaction>,
        boxes: Option<serde::de::IgnoredAny>,
    }
    json::parse::<Claim>(input).is_ok_and(|it| it.boxes.is_some() || it.redaction.is_some_and(Redaction::is_cleared))
}

/// A part that the key has no scope for is the error that says so.
fn or_denial(part: Result<Json>) -> Result<Json> {
    match part {
        Err(error) if error.code == Code::Forbidden => Ok(Json::of(&serde_json::json!({"error": error}))),
        part => part,
    }
}

/// Takes an operation's name, or that of its tool.
fn offered(name: &str) -> Result<&'static Spec> {
    match operations::named(&name.replace('_', ".")) {
        Some(spec) if spec.for_agents => Ok(spec),
        Some(spec) => Err(ApiError::new(Code::Forbidden, format!("{} is not offered over MCP", spec.name))),
        None => Err(ApiError::new(Code::NotFound, "no such tool or operation; feedbacks_describe lists them")),
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("playhead", env!("CARGO_PKG_VERSION")))
            .with_instructions(GUIDE)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(listing::tools(self.profile, self.materializer.is_some())))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Json::of(&request.arguments.unwrap_or_default()).into_bytes();
        Ok(self.run(&request.name, arguments).await.unwrap_or_else(results::failure).into())
    }
}
