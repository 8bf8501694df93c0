use async_trait::async_trait;
use playhead_catalog::{Placing, Target};
use playhead_contract::operations::{
    HoldsCreate, HoldsList, HoldsRelease, Items,
    holds::{self, Hold, Placed},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_model::Invalid;

use crate::Review;

#[async_trait]
impl Handler<HoldsCreate> for Review {
    async fn handle(&self, caller: &Caller, input: holds::Create) -> Result<Placed> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let (project, target) = match input.thread_id.map(Target::Thread).or(input.recording_id.map(Target::Recording))
        {
            Some(target) => (self.governance.project_of(&target, &projects).await?, target),
            None => {
                let project = input.project_id.ok_or_else(|| Invalid::missing("projectId"))?;
                (
                    project,
                    input.subject_id.map_or(Target::Project, |id| Target::Subject(self.hashes.subject(project, &id))),
                )
            }
        };
        let reason = self.engine(project).await?.sanitize_text(&input.reason).map_err(ApiError::internal)?;
        let placing = match (input.dry_run, input.confirm_empty) {
            (true, _) => Placing::DryRun,
            (false, false) => Placing::UnlessEmpty,
            (false, true) => Placing::EvenIfEmpty,
        };
        let placed =
            self.governance.place_hold((project, &target), &reason, placing, &caller.act::<HoldsCreate>()).await?;
        self.ledger.copy_new().await?;
        Ok(placed.present())
    }
}

#[async_trait]
impl Handler<HoldsList> for Review {
    async fn handle(&self, caller: &Caller, input: holds::List) -> Result<Items<Placed>> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        Ok(Items { items: self.governance.holds(&projects).await?.present() })
    }
}

#[async_trait]
impl Handler<HoldsRelease> for Review {
    async fn handle(&self, caller: &Caller, input: holds::Release) -> Result<Hold> {
        let hold =
            self.governance.release_hold(input.hold_id, caller.projects(), &caller.act::<HoldsRelease>()).await?;
        self.ledger.copy_new().await?;
        Ok(hold.present())
    }
}
