//! Recordings, their lists and their windows.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use playhead_api::{
    ApiError, Caller, Code, Handler, Registry, Result,
    operations::{RecordingsEvents, RecordingsGet, RecordingsList, RecordingsStatus, recordings, recordings::*},
    readable, settled,
};
use playhead_catalog::{Catalog, Listing, RecordingRow};
use playhead_lake::Lake;
use playhead_model::{Json, State, Window, limits::MIB};
use tokio::time::Instant;

/// How long a list waits for outlines whose words are withheld until their recordings are indexed.
const LIST_PATIENCE: Duration = Duration::from_secs(2);
/// A page of events is held once as read and once as a reply.
const COPIES: usize = 2;
const USUAL_PAGE_BYTES: usize = MIB / 4;

pub struct Reads {
    pub catalog: Catalog,
    pub lake: Lake,
}

impl Reads {
    pub fn register(self, registry: &mut Registry) {
        let reads = Arc::new(self);
        registry.add::<RecordingsStatus>(&reads);
        registry.add::<RecordingsList>(&reads);
        registry.add::<RecordingsGet>(&reads);
        registry.add::<RecordingsEvents>(&reads);
    }
}

#[async_trait]
impl Handler<RecordingsStatus> for Reads {
    async fn handle(&self, caller: &Caller, input: recordings::Status) -> Result<Summary> {
        let deadline = Instant::now() + Duration::from_millis(input.wait_ms.unwrap_or_default());
        Ok(settled(&self.catalog, caller, input.recording_id, deadline).await?.into())
    }
}

#[async_trait]
impl Handler<RecordingsList> for Reads {
    async fn handle(&self, caller: &Caller, input: List) -> Result<Listed> {
        let projects = self.catalog.narrow(caller.projects(), input.project_id).await?;
        if let Some(thread) = input.thread_id {
            self.catalog.thread(thread, &projects).await?;
        }
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let listing = Listing { projects, thread: input.thread_id, after: input.after, limit: limit + 1 };
        let mut rows = self.catalog.recordings(&listing).await?;
        let next_after = (rows.len() > limit).then(|| rows[limit - 1].id);
        rows.truncate(limit);
        let deadline = Instant::now() + LIST_PATIENCE;
        for row in rows.iter_mut().filter(|row| withholds_words(row)) {
            *row = settled(&self.catalog, caller, row.id, deadline).await?;
        }
        Ok(Listed { items: rows.into_iter().map(Into::into).collect(), next_after })
    }
}

#[async_trait]
impl Handler<RecordingsGet> for Reads {
    async fn handle(&self, caller: &Caller, input: Get) -> Result<Whole> {
        let row = readable(&self.catalog, caller, input.recording_id).await?;
        caller.reserve(COPIES * row.payload_bytes).await?;
        Ok(Whole { recording: self.lake.recording(&row).await.map_err(unavailable)?.0 })
    }
}

#[async_trait]
impl Handler<RecordingsEvents> for Reads {
    async fn handle(&self, caller: &Caller, input: Events) -> Result<EventPage> {
        let row = readable(&self.catalog, caller, input.recording_id).await?;
        let (offset, limit) = (input.offset.unwrap_or_default(), input.limit.unwrap_or(DEFAULT_PAGE));
        // Sizes of single events are not known beforehand, so the page's share of the recording stands in.
        let share = row.payload_bytes / (row.event_count as usize).max(1) * limit + USUAL_PAGE_BYTES;
        caller.reserve(COPIES * share.min(row.payload_bytes)).await?;
        let window = Window { kind: input.kind, from_ms: input.from_ms, to_ms: input.to_ms };
        let page = self.lake.events(&row, window, offset..offset + limit).await.map_err(unavailable)?;
        let next_offset = Some(offset + limit).filter(|next| *next < page.total);
        Ok(EventPage { items: page.events, next_offset, total: page.total })
    }
}

fn withholds_words(row: &RecordingRow) -> bool {
    matches!(row.state, State::Pending | State::Sanitized)
        && Json::of(&row.outline).as_str().contains(playhead_redact::WITHHELD)
}

fn unavailable(cause: playhead_lake::Error) -> ApiError {
    ApiError::outage(Code::EvidenceUnavailable, "the lake", cause)
}
