use async_trait::async_trait;
use playhead_contract::operations::{
    RecorderGet, RecorderSet, projects,
    recorder::{self, Recorder},
};
use playhead_gateway::{Caller, Handler, Present, Result};
use playhead_model::{ProjectId, session::RecorderSettings};

use crate::Review;

impl Review {
    async fn recorder(&self, project: ProjectId) -> Result<Recorder> {
        let (settings, recorded) = (self.projects.recorder(project).await?, self.projects.recorded(project).await?);
        let refusals = recorded.refusals.present();
        Ok(Recorder { settings, first_segment_at: recorded.first_at, session_count: recorded.sessions, refusals })
    }
}

#[async_trait]
impl Handler<RecorderGet> for Review {
    async fn handle(&self, caller: &Caller, input: projects::Get) -> Result<Recorder> {
        self.recorder(self.projects.get(input.project_id, caller.projects()).await?.id).await
    }
}

#[async_trait]
impl Handler<RecorderSet> for Review {
    async fn handle(&self, caller: &Caller, input: recorder::Set) -> Result<Recorder> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        let RecorderSettings { segments_per_second, sessions_per_second, .. } = self.projects.recorder(project).await?;
        // A project's own administrator must not lift what protects the others.
        if input.segments_per_second > Some(segments_per_second)
            || input.sessions_per_second > Some(sessions_per_second)
        {
            caller.check_has_all_projects("raise a recorder's rates")?;
        }
        self.projects.set_recorder(project, |old| input.applied_to(old), &caller.act::<RecorderSet>()).await?;
        self.recorder(project).await
    }
}
