use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use playhead_contract::operations::{
    Nothing, ProjectsList, SubjectsDelete, SubjectsGet,
    erasures::{Erased, OfSubject},
    subjects::{Get, Holdings},
};
use playhead_model::ProjectId;

use super::bundle;
use crate::{
    client::{Client, ClientOptions},
    output,
};

pub(super) const NOTHING_FOUND: &str =
    "The project has nothing of this subject. The id must be spelled as it was at upload.";

#[derive(Args)]
pub(crate) struct Subject {
    /// The person, as at upload
    id: String,
    /// Save all of it as a signed tar.gz
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: ClientOptions,
}

impl Subject {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let json = self.options.json;
        let holdings =
            async |project_id| client.call::<SubjectsGet>(&Get { project_id, subject_id: self.id.clone() }).await;
        let project_id = only_project(&client, async |id| Ok(holdings(id).await?.ids)).await?;
        if let Some(out) = &self.out {
            let sha256 = client.save_subject(&Get { project_id, subject_id: self.id.clone() }, out).await?;
            return bundle::report(out, &sha256, json);
        }
        let found = holdings(project_id).await?;
        if json {
            return Ok(output::json_lines([found])?);
        }
        if found.ids.is_empty() {
            output::note(NOTHING_FOUND);
        }
        Ok(output::table(&["kind", "id"], rows(found))?)
    }
}

/// The project in which to erase a person.
pub(super) async fn project_to_erase(client: &Client, subject: &str) -> Result<ProjectId> {
    let plan = async |project_id| {
        let input = OfSubject { project_id, subject_id: subject.into(), dry_run: true };
        Ok(client.call::<SubjectsDelete>(&input).await?.tombstone.erased)
    };
    only_project(client, plan).await
}

/// The usual project must not answer for a person whom the key's other projects have.
async fn only_project(client: &Client, found_in: impl AsyncFn(ProjectId) -> Result<Erased>) -> Result<ProjectId> {
    let project = client.project().await?.id;
    let mut others = Vec::new();
    if !client.names_project() {
        for other in client.call::<ProjectsList>(&Nothing {}).await?.items {
            if other.id != project && !found_in(other.id).await?.is_empty() {
                others.push(other.name);
            }
        }
    }
    ensure!(others.is_empty(), "other projects have this subject: {}; name each with --project", others.join(", "));
    Ok(project)
}

fn rows(Holdings { ids, holds, .. }: Holdings) -> Vec<Vec<String>> {
    fn of(kind: &str, ids: impl IntoIterator<Item = impl ToString>) -> Vec<Vec<String>> {
        ids.into_iter().map(|id| vec![kind.into(), id.to_string()]).collect()
    }
    [
        of("thread", ids.threads),
        of("shared thread", ids.cleared_threads),
        of("recording", ids.recordings),
        of("media file", ids.assets),
        of("archive", ids.archives),
        of("diagnostics", ids.packets),
        of("legal hold", holds.iter().map(|hold| hold.id)),
    ]
    .concat()
}
