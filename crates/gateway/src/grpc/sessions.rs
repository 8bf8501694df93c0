//! The Sessions service.

use playhead_contract::operations::{
    SessionsFlush, SessionsGet, SessionsList,
    sessions::{self, Session, SessionRecording, SessionTab},
};
use playhead_model::Invalid;
use tonic::{Request, Response, Status};

use super::{Adapter, parse, v1, with_caller};
use crate::ApiError;

#[tonic::async_trait]
impl v1::sessions_server::Sessions for Adapter {
    async fn list_sessions(
        &self,
        request: Request<v1::ListSessionsRequest>,
    ) -> Result<Response<v1::ListSessionsResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let after = request.after.map(TryInto::try_into).transpose();
        let input = sessions::List {
            project_id: request.project_id.map(|id| parse("project_id", &id)).transpose()?,
            subject_id: request.subject_id,
            after: after.map_err(|invalid: Invalid| ApiError::from(invalid.within("after")))?,
            limit: request.limit.map(|limit| limit as usize),
        };
        let page = self.0.call::<SessionsList>(&caller, input).await?;
        let sessions = page.items.into_iter().map(Into::into).collect();
        Ok(Response::new(v1::ListSessionsResponse { sessions, next_after: page.next_after.map(Into::into) }))
    }

    async fn get_session(
        &self,
        request: Request<v1::GetSessionRequest>,
    ) -> Result<Response<v1::GetSessionResponse>, Status> {
        let (caller, v1::GetSessionRequest { project_id, session_id, flush }) = with_caller(request)?;
        let project_id = Some(parse("project_id", &project_id)?);
        let input = sessions::Get { project_id, session_id: Some(session_id), thread_id: None, flush };
        let whole = self.0.call::<SessionsGet>(&caller, input).await?;
        Ok(Response::new(v1::GetSessionResponse {
            session: Some(whole.session.into()),
            tabs: whole.tabs.into_iter().map(Into::into).collect(),
            recordings: whole.recordings.into_iter().map(Into::into).collect(),
        }))
    }

    async fn flush_session(
        &self,
        request: Request<v1::FlushSessionRequest>,
    ) -> Result<Response<v1::FlushSessionResponse>, Status> {
        let (caller, v1::FlushSessionRequest { project_id, session_id }) = with_caller(request)?;
        let input = sessions::Named { project_id: parse("project_id", &project_id)?, session_id };
        let rejected_recordings = self.0.call::<SessionsFlush>(&caller, input).await?.rejected_recordings as u32;
        Ok(Response::new(v1::FlushSessionResponse { rejected_recordings }))
    }
}

impl From<Session> for v1::Session {
    fn from(session: Session) -> Self {
        Self {
            project_id: session.project_id.to_string(),
            session_id: session.session_id,
            thread_id: session.thread_id.to_string(),
            state: session.state.to_string(),
            started_at: session.started_at.map(Into::into),
            ended_at: session.ended_at.map(Into::into),
            duration_ms: session.duration_ms,
            url: session.url,
            tags: session.tags.0,
            user_agent: session.user_agent,
            tab_count: session.tab_count as u32,
            recording_count: session.recording_count as u32,
            event_count: session.event_count,
            has_subject: session.has_subject,
            has_thread: session.has_thread,
            created_at: session.created_at.into(),
        }
    }
}

impl From<SessionTab> for v1::SessionTab {
    fn from(SessionTab { tab_id, gaps }: SessionTab) -> Self {
        let gaps = gaps.iter().map(|gap| v1::SegmentGap { from_index: gap.from_index, to_index: gap.to_index });
        Self { tab_id, gaps: gaps.collect() }
    }
}

impl From<SessionRecording> for v1::SessionRecording {
    fn from(recording: SessionRecording) -> Self {
        let SessionRecording {
            tab_id,
            started_at,
            duration_ms,
            url,
            event_count,
            first_index,
            last_index,
            has_page,
            ..
        } = recording;
        let (id, state) = (recording.id.to_string(), recording.state.to_string());
        Self { id, tab_id, state, started_at, duration_ms, url, event_count, first_index, last_index, has_page }
    }
}
