//! Tells a new error group from one that the project has seen.

use std::{collections::BTreeMap, time::Duration};

use playhead_model::webhook::Notice;

use crate::{
    Catalog, IndexedRecording, Result, WebhookCatalog,
    db::{Connection, sql},
};

/// So a group that is seen all the time costs one write a day.
const PRECISION: Duration = Duration::from_hours(24);

impl Catalog {
    /// Each recording comes with whether it is news. One that is indexed again is not, whatever groups it now has.
    pub(crate) async fn note_error_groups(
        &self,
        tx: &mut Connection,
        recordings: impl IntoIterator<Item = (&IndexedRecording, bool)> + Send,
    ) -> Result<()> {
        // In one order, so that two indexers cannot deadlock.
        let mut groups = BTreeMap::new();
        for (IndexedRecording { attempt, error_groups, .. }, is_news) in recordings {
            for (group, at_ms) in error_groups {
                let first = groups.entry((attempt.project, group)).or_insert(None);
                *first = first.or(is_news.then_some((attempt.recording, *at_ms)));
            }
        }
        let now = self.clock.now();
        for ((project, group), first) in groups {
            let hash = self.hash_of_error_group(project, group);
            let insert =
                sql!("INSERT INTO error_groups VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", project, hash, now);
            if insert.execute(&mut *tx).await? == 0 {
                let update = sql!(
                    "UPDATE error_groups SET seen_at = $3 WHERE project_id = $1 AND hash = $2 AND seen_at < $4",
                    project,
                    hash,
                    now,
                    now.before(PRECISION)
                );
                update.execute(&mut *tx).await?;
            } else if let Some((recording_id, at_ms)) = first {
                let notice = Notice::NewErrorGroup { error_group: group.clone(), recording_id, at_ms };
                self.notify(tx, project, &notice).await?;
            }
        }
        Ok(())
    }
}

impl WebhookCatalog {
    /// A group that has not been seen for so long is new when it comes back.
    pub async fn forget_error_groups(&self, unseen_for: Duration) -> Result<()> {
        sql!("DELETE FROM error_groups WHERE seen_at < $1", self.catalog.clock.now().before(unseen_for))
            .execute(self.catalog.db.writer())
            .await
            .map(drop)
    }
}
