use async_trait::async_trait;
use playhead_contract::operations::{
    AuditList, DEFAULT_PAGE,
    audit::{AuditFilter, Listed},
};
use playhead_gateway::{Caller, Handler, Present, Result};

use crate::Review;

#[async_trait]
impl Handler<AuditList> for Review {
    async fn handle(&self, caller: &Caller, input: AuditFilter) -> Result<Listed> {
        let AuditFilter { project_id, action, actor_id, target_id, subject_id, from, to, after, limit } = input;
        let projects = self.projects.narrow_with_erased(caller.projects(), project_id).await?;
        let subject = project_id.zip(subject_id).map(|(project, id)| self.hashes.subject(project, &id));
        let target_id = target_id.map(|id| id.to_ascii_lowercase());
        let filter = playhead_catalog::AuditFilter { action, actor_id, target_id, subject, from, to, after };
        let limit = limit.unwrap_or(DEFAULT_PAGE);
        let mut items = self.audit.entries((caller.projects(), &projects), &filter, limit + 1).await?.present();
        let next_after = (items.len() > limit).then(|| items[limit - 1].id);
        items.truncate(limit);
        Ok(Listed { items, next_after })
    }
}
