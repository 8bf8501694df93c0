use async_trait::async_trait;
use playhead_catalog::{Error, Refusal};
use playhead_contract::operations::{
    Items, Nothing, ProjectsCreate, ProjectsGet, ProjectsList, ProjectsUpdate,
    projects::{self, Permissions, Project},
};
use playhead_gateway::{Caller, Handler, Result};
use playhead_model::CaptureMode;

use crate::Review;

pub const DEFAULT_PROJECT: &str = "default";

impl Review {
    pub async fn ensure_default_project(&self) -> playhead_catalog::Result<()> {
        match self.projects.create(DEFAULT_PROJECT, &[], CaptureMode::Any).await {
            Ok(_) | Err(Error::Refused(Refusal::NameTaken)) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

#[async_trait]
impl Handler<ProjectsCreate> for Review {
    async fn handle(&self, caller: &Caller, input: projects::Create) -> Result<Project> {
        caller.check_has_all_projects("make a project")?;
        let mode = if input.origins.is_empty() {
            CaptureMode::Any
        } else {
            input.capture_mode.unwrap_or(CaptureMode::Origins)
        };
        Ok(as_seen_by(caller, self.projects.create(input.name.trim(), &input.origins, mode).await?))
    }
}

#[async_trait]
impl Handler<ProjectsUpdate> for Review {
    async fn handle(&self, caller: &Caller, input: projects::Update) -> Result<Project> {
        let id = self.projects.get(input.project_id, caller.projects()).await?.id;
        let (origins, trace_link) = (input.origins.as_deref(), input.trace_link.as_deref());
        Ok(as_seen_by(caller, self.projects.update(id, origins, trace_link, &caller.act::<ProjectsUpdate>()).await?))
    }
}

#[async_trait]
impl Handler<ProjectsGet> for Review {
    async fn handle(&self, caller: &Caller, input: projects::Get) -> Result<Project> {
        Ok(as_seen_by(caller, self.projects.get(input.project_id, caller.projects()).await?))
    }
}

#[async_trait]
impl Handler<ProjectsList> for Review {
    async fn handle(&self, caller: &Caller, _: Nothing) -> Result<Items<Project>> {
        let projects = self.projects.list(caller.projects()).await?;
        Ok(Items { items: projects.into_iter().map(|project| as_seen_by(caller, project)).collect() })
    }
}

fn as_seen_by(caller: &Caller, project: playhead_catalog::Project) -> Project {
    let playhead_catalog::Project { id, name, origins, capture_mode, trace_link, revision, created_at } = project;
    let can_maintain = caller.holds("keys.create");
    let can_write = caller.holds("threads.create") || caller.holds("recordings.upload");
    let role = if can_maintain {
        "maintainer"
    } else if can_write {
        "reviewer"
    } else {
        "viewer"
    };
    let permissions = Permissions { role: role.into(), can_write, can_maintain, can_resolve: can_maintain };
    Project { id, name, origins, capture_mode, repository_url: None, trace_link, revision, permissions, created_at }
}
