//! The Projects and Threads services.

use futures::{StreamExt, stream};
use playhead_contract::operations::{Nothing, ProjectsList, ThreadsCreate, ThreadsGet, threads};
use playhead_model::{CaptureMode, Invalid, Json};
use serde_json::json;
use tonic::{Request, Response, Status};

use super::{
    Adapter, Replies, parse,
    v1::{self, create_thread_request::Context, download_bundle_response::Part},
    with_caller,
};
use crate::ApiError;

#[tonic::async_trait]
impl v1::projects_server::Projects for Adapter {
    async fn list_projects(
        &self,
        request: Request<v1::ListProjectsRequest>,
    ) -> Result<Response<v1::ListProjectsResponse>, Status> {
        let (caller, _) = with_caller(request)?;
        let projects =
            self.0.call::<ProjectsList>(&caller, Nothing {}).await?.items.into_iter().map(|project| v1::Project {
                id: project.id.to_string(),
                name: project.name,
                origins: project.origins.iter().map(ToString::to_string).collect(),
                records_any_origin: project.capture_mode == CaptureMode::Any,
            });
        Ok(Response::new(v1::ListProjectsResponse { projects: projects.collect() }))
    }
}

#[tonic::async_trait]
impl v1::threads_server::Threads for Adapter {
    type DownloadBundleStream = Replies<v1::DownloadBundleResponse>;

    async fn download_bundle(
        &self,
        request: Request<v1::DownloadBundleRequest>,
    ) -> Result<Response<Self::DownloadBundleStream>, Status> {
        let (caller, request) = with_caller(request)?;
        let bundle = self.0.bundle(&caller, parse("thread_id", &request.thread_id)?).await?;
        let header = Part::Header(v1::BundleHeader { file_name: bundle.file_name, bytes: bundle.length as u64 });
        let messages =
            stream::iter([Ok(header)]).chain(bundle.chunks.map(|chunk| chunk.map(Part::Data))).map(move |part| {
                let _holds_memory = &caller;
                Ok(v1::DownloadBundleResponse { part: Some(part?) })
            });
        Ok(Response::new(messages.boxed()))
    }

    async fn create_thread(
        &self,
        request: Request<v1::CreateThreadRequest>,
    ) -> Result<Response<v1::CreateThreadResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let context = match request.context {
            Some(Context::Page(page)) => Ok(Json::of(
                &json!({"url": page.url, "viewport": {"width": page.viewport_width, "height": page.viewport_height}}),
            )),
            Some(Context::ContextJson(text)) => Json::parse(text).map_err(|invalid| invalid.within("context_json")),
            None => Err(Invalid::missing("context")),
        };
        let input = threads::Create {
            project_id: parse("project_id", &request.project_id)?,
            body: request.body.as_str().into(),
            context: context.map_err(ApiError::from)?,
            idempotency_key: request.idempotency_key,
            draft: None,
            subject_id: request.subject_id,
            diagnostics: None,
        };
        let thread = self.0.call::<ThreadsCreate>(&caller, input).await?;
        Ok(Response::new(v1::CreateThreadResponse { thread: Some(thread.into()) }))
    }

    async fn get_thread(
        &self,
        request: Request<v1::GetThreadRequest>,
    ) -> Result<Response<v1::GetThreadResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let thread = self
            .0
            .call::<ThreadsGet>(&caller, threads::Get { thread_id: parse("thread_id", &request.thread_id)? })
            .await?;
        Ok(Response::new(v1::GetThreadResponse { thread: Some(thread.into()) }))
    }
}
