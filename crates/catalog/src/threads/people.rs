//! The people whom a thread's recordings showed, as keyed hashes of their names. They go with the recording.

use std::collections::{BTreeSet, HashSet};

use playhead_model::{RecordingId, ThreadId};

use crate::{
    Result, ThreadCatalog,
    db::{Connection, sql},
};

/// Long enough that no words of a reply match by chance.
const HASH_DIGITS: usize = 10;

/// The hashes, one after the other.
#[derive(Default)]
pub struct People(String);

impl ThreadCatalog {
    pub fn people(&self, thread: ThreadId, names: &BTreeSet<String>) -> People {
        People(names.iter().map(|name| self.hash_of_name(thread, name)).collect())
    }

    /// Keeps the candidates whose names a recording of the thread showed.
    pub async fn among_recorded<T>(
        &self,
        thread: ThreadId,
        mut candidates: Vec<T>,
        name: fn(&T) -> &str,
    ) -> Result<Vec<T>> {
        let query = sql!(
            "SELECT hashes FROM recorded_people WHERE recording_id IN (SELECT id FROM recordings WHERE thread_id = $1)",
            thread
        );
        let rows: Vec<String> = query.all(self.catalog.db.reader(), |row| row.get("hashes")).await?;
        let known: HashSet<_> = rows.iter().flat_map(|hashes| hashes.as_bytes().chunks(HASH_DIGITS)).collect();
        candidates.retain(|it| !known.is_empty() && known.contains(self.hash_of_name(thread, name(it)).as_bytes()));
        Ok(candidates)
    }

    /// It differs between threads, so that nothing links them.
    fn hash_of_name(&self, thread: ThreadId, name: &str) -> String {
        self.catalog.hashes.hasher("person").add(thread.as_bytes()).add(name).digest().to_string()[..HASH_DIGITS].into()
    }
}

/// Call it with the recording's row locked.
pub(crate) async fn store(connection: &mut Connection, recording: RecordingId, People(hashes): &People) -> Result<()> {
    if !hashes.is_empty() {
        let insert = sql!("INSERT INTO recorded_people (recording_id, hashes) VALUES ($1, $2)", recording, hashes);
        insert.execute(connection).await?;
    }
    Ok(())
}
