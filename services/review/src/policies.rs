use async_trait::async_trait;
use playhead_catalog::{Progress, StoredPolicy};
use playhead_contract::{
    Code,
    operations::{PoliciesApply, PoliciesGet, PoliciesProgress, PoliciesSet, policies, projects},
};
use playhead_gateway::{ApiError, Caller, Handler, Result};
use playhead_model::ProjectId;
use playhead_redact::{BUILT_IN_POLICY, Engine};
use playhead_runtime::compute;
use serde_json::json;

use crate::Review;

#[async_trait]
impl Handler<PoliciesGet> for Review {
    async fn handle(&self, caller: &Caller, input: policies::Get) -> Result<policies::Policy> {
        let project = self.projects.get(input.project_id, caller.projects()).await?;
        Ok(shown(self.projects.policy(project.id, input.version).await?))
    }
}

#[async_trait]
impl Handler<PoliciesSet> for Review {
    async fn handle(&self, caller: &Caller, input: policies::Set) -> Result<policies::Policy> {
        let project = self.projects.get(input.project_id, caller.projects()).await?;
        let source = input.source.clone();
        if let Err(error) = compute(move || Engine::compile(&source, 0)).await? {
            let details = json!({"field": "source", "line": error.line});
            return Err(ApiError::new(Code::Validation, error.to_string()).with_details(details));
        }
        let saved = self
            .projects
            .set_policy(project.id, &input.source, input.base_version, &caller.act::<PoliciesSet>())
            .await?;
        self.ledger.copy_new().await?;
        Ok(shown(saved))
    }
}

#[async_trait]
impl Handler<PoliciesApply> for Review {
    async fn handle(&self, caller: &Caller, input: policies::Apply) -> Result<policies::Progress> {
        let project = self.projects.get(input.project_id, caller.projects()).await?;
        self.projects.apply_policy(project.id, input.version, &caller.act::<PoliciesApply>()).await?;
        self.ledger.copy_new().await?;
        self.progress(project.id).await
    }
}

#[async_trait]
impl Handler<PoliciesProgress> for Review {
    async fn handle(&self, caller: &Caller, input: projects::Get) -> Result<policies::Progress> {
        self.progress(self.projects.get(input.project_id, caller.projects()).await?.id).await
    }
}

impl Review {
    async fn progress(&self, project: ProjectId) -> Result<policies::Progress> {
        let Progress { version, recordings, recordings_left, threads_left, files_left, failed } =
            self.projects.apply_progress(project).await?;
        // The catalog's own files can still hold replaced rows and destroyed keys.
        let done = recordings_left + threads_left + files_left == 0 && self.governance.purge().await?;
        let recordings_outdated = self.projects.count_outdated(Some(project)).await?;
        Ok(policies::Progress {
            version,
            done,
            recordings,
            recordings_left,
            threads_left,
            files_left,
            failed,
            recordings_outdated,
        })
    }
}

fn shown(StoredPolicy { policy, origin }: StoredPolicy) -> policies::Policy {
    let source = if origin.is_some() { policy.source } else { BUILT_IN_POLICY.into() };
    let (author, created_at) = origin.unzip();
    policies::Policy { project_id: policy.project, version: policy.version, source, author, created_at }
}
