//! The Recordings service.

use futures::{StreamExt, TryStreamExt, stream};
use playhead_contract::operations::{
    RecordingsChanges, RecordingsEvents, RecordingsExport, RecordingsList, RecordingsSearch, RecordingsUpload,
    recordings::{self, Export, LARGEST_EVENT_PAGE, LARGEST_LIST_PAGE},
};
use playhead_model::RecordingId;
use prost::Message;
use tonic::{Request, Response, Status, Streaming};

use super::{
    Adapter, Replies, convert, parse, parse_if_given, parts, upload,
    v1::{self, export_recording_response::Part},
    with_caller,
};

const HEARTBEAT_MS: u64 = 10_000;

#[tonic::async_trait]
impl v1::recordings_server::Recordings for Adapter {
    type ReadEventsStream = Replies<v1::ReadEventsResponse>;
    type ExportRecordingStream = Replies<v1::ExportRecordingResponse>;
    type WatchStream = Replies<v1::WatchResponse>;

    async fn watch(&self, request: Request<v1::WatchRequest>) -> Result<Response<Self::WatchStream>, Status> {
        let (caller, request) = with_caller(request)?;
        let since = recordings::Since {
            cursor: parse_if_given("cursor", &request.cursor)?,
            project_id: request.project_id.map(|id| parse("project_id", &id)).transpose()?,
            limit: Some(LARGEST_LIST_PAGE),
            wait_ms: None,
        };
        let pages = stream::try_unfold((self.0.clone(), caller, since), |(registry, caller, since)| async move {
            let page = registry.call::<RecordingsChanges>(&caller, since).await?;
            let next = recordings::Since { cursor: Some(page.cursor), wait_ms: Some(HEARTBEAT_MS), ..since };
            let changes = page.items.into_iter().map(Into::into).collect();
            Ok(Some((v1::WatchResponse { changes, cursor: page.cursor.into() }, (registry, caller, next))))
        });
        Ok(Response::new(pages.boxed()))
    }

    async fn upload_recording(
        &self,
        request: Request<Streaming<v1::UploadRecordingRequest>>,
    ) -> Result<Response<v1::UploadRecordingResponse>, Status> {
        let (caller, messages) = with_caller(request)?;
        let uploaded = self.0.call::<RecordingsUpload>(&caller, upload::receive(&caller, messages).await?).await?;
        let recording = Some(uploaded.recording.into());
        let thread = Some(uploaded.thread.into());
        Ok(Response::new(v1::UploadRecordingResponse { recording, thread, has_subject: uploaded.has_subject }))
    }

    async fn list_recordings(
        &self,
        request: Request<v1::ListRecordingsRequest>,
    ) -> Result<Response<v1::ListRecordingsResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = recordings::List {
            thread_id: request.thread_id.map(|id| parse("thread_id", &id)).transpose()?,
            project_id: request.project_id.map(|id| parse("project_id", &id)).transpose()?,
            state: request.state.map(|state| parse("state", &state)).transpose()?,
            after: parse_if_given("page_token", &request.page_token)?,
            limit: Some(request.page_size as usize).filter(|size| *size > 0),
        };
        let listed = self.0.call::<RecordingsList>(&caller, input).await?;
        let (recordings, next_page_token) = page_of(listed.items, listed.next_after);
        let cursor = listed.cursor.map(String::from).unwrap_or_default();
        Ok(Response::new(v1::ListRecordingsResponse { recordings, next_page_token, cursor }))
    }

    async fn search_recordings(
        &self,
        request: Request<v1::SearchRecordingsRequest>,
    ) -> Result<Response<v1::SearchRecordingsResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let found = self.0.call::<RecordingsSearch>(&caller, request.try_into()?).await?;
        let (recordings, next_page_token) = page_of(found.items, found.next_after);
        Ok(Response::new(v1::SearchRecordingsResponse { recordings, next_page_token }))
    }

    async fn read_events(
        &self,
        request: Request<v1::ReadEventsRequest>,
    ) -> Result<Response<Self::ReadEventsStream>, Status> {
        let (caller, request) = with_caller(request)?;
        let window = recordings::Events {
            recording_id: parse("recording_id", &request.recording_id)?,
            kind: request.r#type.map(|kind| parse("type", &kind)).transpose()?,
            from_ms: request.from_ms,
            to_ms: request.to_ms,
            offset: None,
            limit: Some(LARGEST_EVENT_PAGE),
        };
        // A page is read only when the client has taken the one before.
        let pages =
            stream::try_unfold((self.0.clone(), caller, Some(0)), move |(registry, caller, offset)| async move {
                if offset.is_none() {
                    return Ok::<_, Status>(None);
                }
                let page = registry.call::<RecordingsEvents>(&caller, recordings::Events { offset, ..window }).await?;
                let messages =
                    parts::of_events(page.items).into_iter().map(|events| Ok(v1::ReadEventsResponse { events }));
                Ok(Some((stream::iter(messages), (registry, caller, page.next_offset))))
            });
        Ok(Response::new(pages.try_flatten().boxed()))
    }

    async fn export_recording(
        &self,
        request: Request<v1::ExportRecordingRequest>,
    ) -> Result<Response<Self::ExportRecordingStream>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = recordings::Get { recording_id: parse("recording_id", &request.recording_id)? };
        let Export { recording, thread, redactions, .. } = self.0.call::<RecordingsExport>(&caller, input).await?;
        let counts = redactions.counts.into_iter().map(|it| v1::RedactionCount {
            rule: it.rule,
            channel: it.channel,
            count: it.count,
        });
        let header = Part::Header(v1::ExportHeader {
            outline: Some(convert::outline(recording.id, recording.outline, recording.events.len() as u32)),
            thread: Some(thread.into()),
            policy_version: redactions.policy_version,
            detector_version: redactions.detector_version,
            redactions: counts.collect(),
        });
        let environment = parts::of_json(recording.environment).map(Part::EnvironmentJson);
        let events = parts::of_events(recording.events).into_iter().map(|events| Part::Events(v1::Events { events }));
        let messages = std::iter::once(header).chain(environment).chain(events).map(move |part| {
            let _holds_memory = &caller;
            Ok(v1::ExportRecordingResponse { part: Some(part) })
        });
        Ok(Response::new(stream::iter(messages).boxed()))
    }
}

/// As many as fit one message, and the token of the next page.
fn page_of(items: Vec<recordings::Summary>, mut next: Option<RecordingId>) -> (Vec<v1::Summary>, String) {
    let mut recordings = Vec::new();
    let mut bytes = 0;
    let mut last = None;
    for summary in items {
        if bytes > parts::MESSAGE_BYTES {
            next = last;
            break;
        }
        last = Some(summary.id);
        let summary = v1::Summary::from(summary);
        bytes += summary.encoded_len();
        recordings.push(summary);
    }
    (recordings, next.map(|id| id.to_string()).unwrap_or_default())
}
