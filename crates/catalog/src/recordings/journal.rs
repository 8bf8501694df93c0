//! A row for each change of state: ids, states, counts and who acted, never content.

use playhead_model::{RecordingId, Rejection, State, Timestamp};

use crate::{
    Catalog, RecordingCatalog, Result,
    db::{Connection, Row, sql},
};

#[derive(Clone, Debug, PartialEq)]
pub struct JournalEntry {
    pub state: State,
    pub rejection: Option<Rejection>,
    /// A key's id, or the name of a service.
    pub actor: String,
    pub at: Timestamp,
}

impl RecordingCatalog {
    pub async fn history(&self, recording: RecordingId) -> Result<Vec<JournalEntry>> {
        let read = |row: &Row| {
            let state = row.get("state")?;
            let rejection = row.optional("rejection")?;
            Ok(JournalEntry { state, rejection, actor: row.get("actor")?, at: row.get("created_at")? })
        };
        sql!("SELECT * FROM journal WHERE recording_id = $1 ORDER BY id", recording)
            .all(self.catalog.db.reader(), read)
            .await
    }
}

impl Catalog {
    /// Records the state that the recording has in this transaction.
    pub(crate) async fn journal(&self, connection: &mut Connection, recording: RecordingId, actor: &str) -> Result<()> {
        let insert = sql!(
            "INSERT INTO journal (project_id, recording_id, state, rejection, event_count, policy_version, actor,
                                  created_at, replaces)
             SELECT project_id, id, state, rejection, event_count, policy_version, $2, $3,
                 (SELECT count(*) FROM recording_details WHERE recording_id = $1)
             FROM recordings WHERE id = $1",
            recording,
            actor,
            self.clock.now()
        );
        insert.execute(connection).await.map(drop)
    }
}
