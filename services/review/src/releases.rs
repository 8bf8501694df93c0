//! Lists and deletes releases, and marks errors as resolved.

use async_trait::async_trait;
use playhead_catalog::ReleaseRow;
use playhead_contract::operations::{
    DEFAULT_PAGE, ErrorsResolve, Nothing, ReleasesDelete, ReleasesList, errors,
    releases::{List, Listed, Named, Release},
};
use playhead_gateway::{Caller, Handler, Result};

use crate::Review;

#[async_trait]
impl Handler<ReleasesList> for Review {
    async fn handle(&self, caller: &Caller, input: List) -> Result<Listed> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        let (offset, limit) = (input.offset.unwrap_or_default(), input.limit.unwrap_or(DEFAULT_PAGE));
        let rows = self.releases.list(project, offset, limit + 1).await?;
        let next_offset = (rows.len() > limit).then_some(offset + limit);
        let release =
            |ReleaseRow { name, assets, source_maps, created_at }| Release { name, assets, source_maps, created_at };
        Ok(Listed { items: rows.into_iter().take(limit).map(release).collect(), next_offset })
    }
}

#[async_trait]
impl Handler<ReleasesDelete> for Review {
    async fn handle(&self, caller: &Caller, input: Named) -> Result<Nothing> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        self.releases.delete(project, &input.release, &caller.act::<ReleasesDelete>()).await?;
        Ok(Nothing {})
    }
}

#[async_trait]
impl Handler<ErrorsResolve> for Review {
    async fn handle(&self, caller: &Caller, input: errors::Resolve) -> Result<Nothing> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        self.projects
            .resolve_error(project, &input.error_group, input.is_resolved, &caller.act::<ErrorsResolve>())
            .await?;
        Ok(Nothing {})
    }
}
