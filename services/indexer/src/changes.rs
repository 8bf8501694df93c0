//! The stream of changes, a page at a time. gRPC's Watch is a loop over this.

use std::time::Duration;

use async_trait::async_trait;
use playhead_contract::operations::{
    RecordingsChanges,
    recordings::{Changes, DEFAULT_PAGE, Since},
};
use playhead_gateway::{Caller, Handler, Result};
use tokio::time::Instant;

use crate::Reads;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[async_trait]
impl Handler<RecordingsChanges> for Reads {
    async fn handle(&self, caller: &Caller, input: Since) -> Result<Changes> {
        // An erased project's last changes are those that matter most.
        let projects = self.projects.narrow_with_erased(caller.projects(), input.project_id).await?;
        let deadline = Instant::now() + Duration::from_millis(input.wait_ms.unwrap_or_default());
        let mut cursor = match input.cursor {
            Some(cursor) => cursor,
            None => self.recordings.latest_cursor().await?,
        };
        loop {
            let items;
            (items, cursor) =
                self.recordings.changes_after(cursor, &projects, input.limit.unwrap_or(DEFAULT_PAGE)).await?;
            caller.check_still_served().await?;
            if !items.is_empty() || Instant::now() >= deadline {
                return Ok(Changes { items, cursor });
            }
            tokio::time::sleep_until(deadline.min(Instant::now() + POLL_INTERVAL)).await;
        }
    }
}
