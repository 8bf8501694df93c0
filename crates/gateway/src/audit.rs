//! Puts a caller's reads on record. A read whose record cannot be written fails.

use playhead_catalog::Act;
use playhead_contract::Operation;
use playhead_model::{Action, Audited, ProjectId};

use crate::{Caller, Result};

impl Caller {
    pub fn act<O: Operation>(&self) -> Act {
        Act { actor: Some(self.actor()), operation: O::SPEC.name }
    }

    pub async fn note_read<O: Operation>(&self, project: ProjectId, kind: Audited, id: impl ToString) -> Result<()> {
        Ok(self.records().audit.record(&self.act::<O>(), Action::Read, project, (kind, id.to_string())).await?)
    }

    /// For a list or a query, which stands once for each project.
    pub async fn note_projects_read<O: Operation>(&self, mut projects: Vec<ProjectId>) -> Result<()> {
        projects.sort();
        projects.dedup();
        for project in projects {
            self.note_read::<O>(project, Audited::Project, project).await?;
        }
        Ok(())
    }
}
