use async_trait::async_trait;
use playhead_catalog::Quotas;
use playhead_contract::operations::{
    QuotasGet, QuotasSet, projects,
    quotas::{self, QuotaUsage},
};
use playhead_gateway::{Caller, Handler, Present, Result};

use crate::Review;

#[async_trait]
impl Handler<QuotasGet> for Review {
    async fn handle(&self, caller: &Caller, input: projects::Get) -> Result<QuotaUsage> {
        let project_id = self.projects.get(input.project_id, caller.projects()).await?.id;
        let quotas = self.projects.quotas(project_id).await?;
        Ok(QuotaUsage {
            project_id,
            quotas: quotas.present(),
            stored_bytes: self.projects.stored_bytes(project_id).await?,
        })
    }
}

#[async_trait]
impl Handler<QuotasSet> for Review {
    async fn handle(&self, caller: &Caller, input: quotas::Set) -> Result<QuotaUsage> {
        let project_id = self.projects.get(input.project_id, caller.projects()).await?.id;
        // A project's own administrator must not lift what protects the others.
        caller.check_has_all_projects("set quotas")?;
        let change = |old: Quotas| Quotas {
            uploads_per_minute: input.uploads_per_minute.unwrap_or(old.uploads_per_minute),
            bytes_per_minute: input.bytes_per_minute.unwrap_or(old.bytes_per_minute),
            storage_bytes: input.storage_bytes.unwrap_or(old.storage_bytes),
        };
        let quotas = self.projects.set_quotas(project_id, change, &caller.act::<QuotasSet>()).await?;
        Ok(QuotaUsage {
            project_id,
            quotas: quotas.present(),
            stored_bytes: self.projects.stored_bytes(project_id).await?,
        })
    }
}
