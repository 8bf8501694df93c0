//! The Policies service.

use playhead_contract::operations::{
    PoliciesApply, PoliciesGet, PoliciesProgress, PoliciesSet,
    policies::{Apply, Get, Policy, Progress, Set},
    projects,
};
use tonic::{Request, Response, Status};

use super::{Adapter, parse, v1, with_caller};

#[tonic::async_trait]
impl v1::policies_server::Policies for Adapter {
    async fn get_policy(
        &self,
        request: Request<v1::GetPolicyRequest>,
    ) -> Result<Response<v1::GetPolicyResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = Get { project_id: parse("project_id", &request.project_id)?, version: request.version };
        Ok(Response::new(v1::GetPolicyResponse {
            policy: Some(self.0.call::<PoliciesGet>(&caller, input).await?.into()),
        }))
    }

    async fn set_policy(
        &self,
        request: Request<v1::SetPolicyRequest>,
    ) -> Result<Response<v1::SetPolicyResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = Set {
            project_id: parse("project_id", &request.project_id)?,
            source: request.source,
            base_version: request.base_version,
        };
        Ok(Response::new(v1::SetPolicyResponse {
            policy: Some(self.0.call::<PoliciesSet>(&caller, input).await?.into()),
        }))
    }

    async fn apply_policy(
        &self,
        request: Request<v1::ApplyPolicyRequest>,
    ) -> Result<Response<v1::ApplyPolicyResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = Apply { project_id: parse("project_id", &request.project_id)?, version: request.version };
        let progress = self.0.call::<PoliciesApply>(&caller, input).await?;
        Ok(Response::new(v1::ApplyPolicyResponse { progress: Some(progress.into()) }))
    }

    async fn get_policy_progress(
        &self,
        request: Request<v1::GetPolicyProgressRequest>,
    ) -> Result<Response<v1::GetPolicyProgressResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = projects::Get { project_id: parse("project_id", &request.project_id)? };
        let progress = self.0.call::<PoliciesProgress>(&caller, input).await?;
        Ok(Response::new(v1::GetPolicyProgressResponse { progress: Some(progress.into()) }))
    }
}

impl From<Policy> for v1::Policy {
    fn from(Policy { project_id, version, source, author, created_at }: Policy) -> Self {
        let author_name = author.map(|author| author.name);
        let created_at = created_at.map(String::from);
        Self { project_id: project_id.to_string(), version, source, author_name, created_at }
    }
}

impl From<Progress> for v1::PolicyProgress {
    fn from(
        Progress { version, done, recordings, recordings_left, threads_left, files_left, failed, recordings_outdated }: Progress,
    ) -> Self {
        let failed_recording_ids = failed.iter().map(ToString::to_string).collect();
        Self {
            version,
            done,
            recordings,
            recordings_left,
            threads_left,
            files_left,
            failed_recording_ids,
            recordings_outdated,
        }
    }
}
