//! `playhead mcp`: the MCP tools on standard input and output, over a server's HTTP API.

use std::{os::unix::fs::PermissionsExt, sync::Arc};

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use bytes::Bytes;
use clap::Args;
use playhead_contract::{
    Code, Spec,
    operations::{RecordingsExport, recordings},
};
use playhead_gateway::{
    ApiError,
    mcp::{Backend, Materializer, Profile, Tools},
};
use playhead_model::{Json, RecordingId};
use serde_json::{json, value::RawValue};

use crate::client::{Client, ClientOptions};

#[derive(Args)]
pub(crate) struct Mcp {
    /// full has a tool for each operation; compact has only the general tools [default: full]
    #[arg(long, env = "PLAYHEAD_MCP_PROFILE")]
    profile: Option<Profile>,
    #[command(flatten)]
    options: ClientOptions,
}

struct Remote(Client);

impl Mcp {
    pub(crate) async fn run(mut self) -> Result<()> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        self.options.fall_back_on(variable("FEEDBACKS_URL"), variable("FEEDBACKS_TOKEN"));
        let profile = match (self.profile, variable("FEEDBACKS_MCP_PROFILE")) {
            (None, Some(name)) => name.parse().map_err(|invalid| anyhow!("FEEDBACKS_MCP_PROFILE {invalid}"))?,
            (profile, _) => profile.unwrap_or(Profile::Full),
        };
        let remote = Arc::new(Remote(self.options.connect()?));
        let tools = Tools { backend: remote.clone(), profile, materializer: Some(remote) };
        tools.serve_stdio().await.map_err(|error| anyhow!("the MCP client has not spoken as expected: {error}"))
    }
}

#[async_trait]
impl Backend for Remote {
    async fn call(&self, spec: &Spec, input: Bytes) -> Result<Json, ApiError> {
        let output: Box<RawValue> = self.0.post(spec.name, &[], input).await.map_err(for_agent)?;
        Ok(Json::from_stored(String::from(Box::<str>::from(output)).into()))
    }
}

#[async_trait]
impl Materializer for Remote {
    async fn materialize(&self, recording_id: RecordingId, includes_video: bool) -> Result<Json, ApiError> {
        let write = async {
            let export = self.0.call::<RecordingsExport>(&recordings::Get { recording_id }).await?;
            let place = tempfile::Builder::new()
                .prefix("feedbacks-recording-")
                .permissions(PermissionsExt::from_mode(0o700))
                .tempdir()?;
            let written = self.0.write_folder(&export, place.path(), includes_video).await?;
            let path = |name: &str| written.directory.join(name).to_string_lossy().into_owned();
            let _ = place.keep();
            Ok(Json::of(&json!({
                "directory": written.directory.to_string_lossy(),
                "readme": path("README.md"),
                "manifest": path("manifest.json"),
                "recordingId": recording_id,
                "eventCount": export.recording.events.len(),
                "complete": written.complete,
                "warnings": written.warnings,
                "files": written.files.iter().map(|name| path(name)).collect::<Vec<_>>(),
            })))
        };
        write.await.map_err(for_agent)
    }
}

fn for_agent(error: anyhow::Error) -> ApiError {
    error.downcast().unwrap_or_else(|other| ApiError::new(Code::Unavailable, format!("{other:#}")))
}
