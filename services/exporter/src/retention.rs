//! A project's periods, and the sweep that erases what is past them. Reads miss that at once, swept or not.

use async_trait::async_trait;
use playhead_catalog::{Act, Retention};
use playhead_contract::{
    Operation,
    operations::{
        Nothing, RetentionConfirm, RetentionGet, RetentionSet, RetentionSweep, erasures, projects,
        retention::{self, Periods, Swept},
    },
};
use playhead_gateway::{Caller, Handler, Present, Result};
use playhead_model::{ErasureId, ProjectId};

use crate::Eraser;

impl Eraser {
    /// One project that fails does not hold up the others. The first error is given at the end.
    pub async fn sweep(&self) -> Result<()> {
        // A catalog can go back in time under a running server, and lose a hold.
        self.ledger.reconcile().await?;
        self.governance.note_home().await?;
        if self.governance.awaits_confirmation().await? {
            return Ok(());
        }
        let act = Act { actor: None, operation: RetentionSweep::SPEC.name };
        let mut outcome = Ok(());
        for project in self.governance.projects_that_expire().await? {
            outcome = outcome.and(self.expire(project, &act).await.map(drop));
        }
        outcome
    }

    async fn expire(&self, project: ProjectId, act: &Act) -> Result<Vec<ErasureId>> {
        let mut erasures = Vec::new();
        while let Some(id) = self.erasures.expire(project, act).await? {
            self.hand_over(id).await?;
            erasures.push(id);
        }
        Ok(erasures)
    }
}

#[async_trait]
impl Handler<RetentionGet> for Eraser {
    async fn handle(&self, caller: &Caller, input: projects::Get) -> Result<Periods> {
        let project_id = self.projects.get(input.project_id, caller.projects()).await?.id;
        Ok(Periods {
            project_id,
            retention: self.projects.retention(project_id).await?.present(),
            due: self.governance.due(project_id).await?.present(),
            awaits_confirmation: self.governance.awaits_confirmation().await?,
        })
    }
}

#[async_trait]
impl Handler<RetentionSet> for Eraser {
    async fn handle(&self, caller: &Caller, input: retention::Set) -> Result<Periods> {
        let project_id = self.projects.get(input.project_id, caller.projects()).await?.id;
        let change = |old: Retention| Retention {
            raw: input.raw.unwrap_or(old.raw),
            events: input.events.unwrap_or(old.events),
            media: input.media.unwrap_or(old.media),
            threads: input.threads.unwrap_or(old.threads),
        };
        let (retention, due) =
            self.governance.set_retention(project_id, change, &caller.act::<RetentionSet>(), input.dry_run).await?;
        self.ledger.copy_new().await?;
        Ok(Periods {
            project_id,
            retention: retention.present(),
            due: due.present(),
            awaits_confirmation: self.governance.awaits_confirmation().await?,
        })
    }
}

#[async_trait]
impl Handler<RetentionSweep> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfProject) -> Result<Swept> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        let mut swept = Swept {
            dry_run: input.dry_run,
            due: self.governance.due(project).await?.present(),
            erasure_ids: Vec::new(),
        };
        if !input.dry_run {
            self.governance.sweep_keys().await?;
            swept.erasure_ids = self.expire(project, &caller.act::<RetentionSweep>()).await?;
        }
        Ok(swept)
    }
}

#[async_trait]
impl Handler<RetentionConfirm> for Eraser {
    async fn handle(&self, caller: &Caller, nothing: Nothing) -> Result<Nothing> {
        caller.check_has_all_projects("confirm a restore")?;
        self.governance.confirm_restore(&caller.act::<RetentionConfirm>()).await?;
        self.ledger.copy_new().await?;
        Ok(nothing)
    }
}
