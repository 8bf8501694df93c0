use async_trait::async_trait;
use playhead_api::{
    ApiError, Caller, Handler, Operation, Result,
    operations::{ThreadsCreate, ThreadsGet, threads, threads::Thread},
};
use playhead_model::Json;
use playhead_redact::Engine;
use playhead_runtime::compute;

use crate::Review;

#[async_trait]
impl Handler<ThreadsCreate> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Create) -> Result<Thread> {
        let project = self.catalog.project(input.project_id, caller.projects()).await?;
        let content = input.content();
        let origin = content.validate()?;
        let digest =
            self.catalog.hasher("thread").add(project.id.as_bytes()).add(Json::of(&content).as_bytes()).digest();
        let idempotency =
            self.catalog.idempotency(caller.key.id, ThreadsCreate::SPEC.name, &input.idempotency_key, digest);
        let policy = self.catalog.current_policy(project.id).await?;
        let engine = Engine::of(&policy).map_err(ApiError::internal)?;
        let content = compute(move || engine.sanitize_thread(&content)).await?.map_err(ApiError::internal)?;
        Ok(self
            .catalog
            .create_thread(&project, &origin, (&content, policy.version), &caller.actor(), &idempotency)
            .await?
            .into())
    }
}

#[async_trait]
impl Handler<ThreadsGet> for Review {
    async fn handle(&self, caller: &Caller, input: threads::Get) -> Result<Thread> {
        Ok(self.catalog.thread(input.thread_id, caller.projects()).await?.into())
    }
}
