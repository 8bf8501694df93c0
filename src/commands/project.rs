use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{Nothing, ProjectsCreate, ProjectsList, ProjectsUpdate, projects};
use playhead_model::{CaptureMode, Origin};

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Project {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Make a project
    Create {
        name: String,
        /// A site that it may record [default: any]
        #[arg(long = "origin", value_name = "URL", value_parser = Origin::of)]
        origins: Vec<Origin>,
    },
    /// Set the sites that the project may record
    #[command(arg_required_else_help = true)]
    Origins {
        #[arg(value_name = "URL", value_parser = Origin::of, required_unless_present = "any")]
        origins: Vec<Origin>,
        /// Let it record any site
        #[arg(long, conflicts_with = "origins")]
        any: bool,
    },
    /// Set the link from a request to the team's tracing tool
    #[command(arg_required_else_help = true)]
    TraceLink {
        /// With {traceId} or {requestId} in it
        #[arg(value_name = "URL", required_unless_present = "none")]
        template: Option<String>,
        /// Remove the link
        #[arg(long, conflicts_with = "template")]
        none: bool,
    },
    /// List the key's projects
    List,
}

impl Project {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let projects = match self.action {
            Action::Create { name, origins } => {
                vec![client.call::<ProjectsCreate>(&projects::Create { name, origins, capture_mode: None }).await?]
            }
            Action::Origins { origins, .. } => {
                let project_id = client.project().await?.id;
                vec![
                    client
                        .call::<ProjectsUpdate>(&projects::Update {
                            project_id,
                            origins: Some(origins),
                            trace_link: None,
                        })
                        .await?,
                ]
            }
            Action::TraceLink { template, .. } => {
                let (project_id, trace_link) = (client.project().await?.id, Some(template.unwrap_or_default()));
                vec![client.call::<ProjectsUpdate>(&projects::Update { project_id, origins: None, trace_link }).await?]
            }
            Action::List => client.call::<ProjectsList>(&Nothing {}).await?.items,
        };
        if self.options.json {
            return Ok(output::json_lines(projects)?);
        }
        let row = |project: projects::Project| {
            let origins: Vec<_> = project.origins.iter().map(Origin::as_str).collect();
            let origins = if project.capture_mode == CaptureMode::Any { "any".into() } else { origins.join(", ") };
            vec![project.id.to_string(), project.name, origins]
        };
        Ok(output::table(&["id", "name", "origins"], projects.into_iter().map(row))?)
    }
}
