use async_trait::async_trait;
use playhead_api::{
    Caller, Handler, Result,
    operations::{AuditList, DEFAULT_PAGE, audit::Listed},
};
use playhead_catalog::AuditFilter;

use crate::Review;

#[async_trait]
impl Handler<AuditList> for Review {
    async fn handle(&self, caller: &Caller, mut filter: AuditFilter) -> Result<Listed> {
        let projects = self.catalog.narrow_with_erased(caller.projects(), filter.project_id).await?;
        filter.target_id.iter_mut().for_each(|id| id.make_ascii_lowercase());
        let limit = filter.limit.unwrap_or(DEFAULT_PAGE);
        let mut items = self.catalog.audit_entries((caller.projects(), &projects), &filter, limit + 1).await?;
        let next_after = (items.len() > limit).then(|| items[limit - 1].id);
        items.truncate(limit);
        Ok(Listed { items, next_after })
    }
}
