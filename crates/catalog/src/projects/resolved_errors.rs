//! The error groups that somebody has marked as resolved, by keyed hash.

use std::collections::HashMap;

use playhead_keys::KeyedHash;
use playhead_model::{Action, Audited, ProjectId, Timestamp};

use crate::{Act, Catalog, ProjectCatalog, Result, db::sql};

impl ProjectCatalog {
    /// Resolving a group again starts anew from now.
    pub async fn resolve_error(&self, project: ProjectId, group: &str, is_resolved: bool, act: &Act) -> Result<()> {
        let hash = self.catalog.hash_of_error_group(project, group);
        let statement = match is_resolved {
            true => sql!(
                "INSERT INTO resolved_errors VALUES ($1, $2, $3) ON CONFLICT (project_id, hash) DO UPDATE SET resolved_at = $3",
                project,
                hash,
                self.catalog.clock.now()
            ),
            false => sql!("DELETE FROM resolved_errors WHERE project_id = $1 AND hash = $2", project, hash),
        };
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        statement.execute(&mut *tx).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Configured, project, (Audited::Project, project.to_string()))
            .await?;
        tx.commit().await
    }

    /// When each of these groups was resolved, in their order.
    pub async fn errors_resolved_at(&self, project: ProjectId, groups: &[&str]) -> Result<Vec<Option<Timestamp>>> {
        let query = sql!("SELECT hash, resolved_at FROM resolved_errors WHERE project_id = $1", project);
        let rows = query.all(self.catalog.db.reader(), |row| Ok((row.get("hash")?, row.get("resolved_at")?))).await?;
        let resolved: HashMap<KeyedHash, Timestamp> = rows.into_iter().collect();
        Ok(groups
            .iter()
            .map(|group| resolved.get(&self.catalog.hash_of_error_group(project, group)).copied())
            .collect())
    }
}

impl Catalog {
    pub(crate) fn hash_of_error_group(&self, project: ProjectId, group: &str) -> KeyedHash {
        self.hashes.hasher("error group").add(project.as_bytes()).add(group).digest()
    }
}
