//! The Erasures service.

use playhead_contract::operations::{
    ErasuresGet, ProjectsDelete, RecordingsDelete, SessionsDelete, SubjectsDelete, ThreadsDelete,
    erasures::{Erasure, Get, OfProject, OfRecording, OfSession, OfSubject, OfThread},
};
use playhead_model::Invalid;
use tonic::{Request, Response, Status};

use super::{
    Adapter, parse,
    v1::{self, erase_request::Target},
    with_caller,
};
use crate::ApiError;

#[tonic::async_trait]
impl v1::erasures_server::Erasures for Adapter {
    async fn erase(&self, request: Request<v1::EraseRequest>) -> Result<Response<v1::EraseResponse>, Status> {
        let (caller, v1::EraseRequest { target, dry_run }) = with_caller(request)?;
        let erasure = match target.ok_or_else(|| ApiError::from(Invalid::missing("target")))? {
            Target::RecordingId(id) => {
                let input = OfRecording { recording_id: parse("recording_id", &id)?, dry_run };
                self.0.call::<RecordingsDelete>(&caller, input).await
            }
            Target::ThreadId(id) => {
                self.0.call::<ThreadsDelete>(&caller, OfThread { thread_id: parse("thread_id", &id)?, dry_run }).await
            }
            Target::Session(v1::SessionName { project_id, session_id }) => {
                let input = OfSession { project_id: parse("session.project_id", &project_id)?, session_id, dry_run };
                self.0.call::<SessionsDelete>(&caller, input).await
            }
            Target::Subject(v1::Subject { project_id, subject_id }) => {
                let input = OfSubject { project_id: parse("subject.project_id", &project_id)?, subject_id, dry_run };
                self.0.call::<SubjectsDelete>(&caller, input).await
            }
            Target::WholeProjectId(id) => {
                let input = OfProject { project_id: parse("whole_project_id", &id)?, dry_run };
                self.0.call::<ProjectsDelete>(&caller, input).await
            }
        };
        Ok(Response::new(v1::EraseResponse { erasure: Some(erasure?.into()) }))
    }

    async fn get_erasure(
        &self,
        request: Request<v1::GetErasureRequest>,
    ) -> Result<Response<v1::GetErasureResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input =
            Get { erasure_id: parse("erasure_id", &request.erasure_id)?, wait_ms: Some(request.wait_ms.into()) };
        Ok(Response::new(v1::GetErasureResponse {
            erasure: Some(self.0.call::<ErasuresGet>(&caller, input).await?.into()),
        }))
    }
}

impl From<Erasure> for v1::Erasure {
    fn from(Erasure { tombstone, state, holds, waiting_for, receipt }: Erasure) -> Self {
        fn texts(ids: &[impl ToString]) -> Vec<String> {
            ids.iter().map(ToString::to_string).collect()
        }
        let erased = &tombstone.erased;
        Self {
            id: tombstone.id.to_string(),
            project_id: tombstone.project_id.to_string(),
            state: state.to_string(),
            recording_ids: texts(&erased.recordings),
            thread_ids: texts(&erased.threads),
            cleared_thread_ids: texts(&erased.cleared_threads),
            asset_ids: texts(&erased.assets),
            archive_ids: texts(&erased.archives),
            hold_ids: holds.iter().map(|hold| hold.id.to_string()).collect(),
            waiting_for,
            receipt_json: receipt.map(|json| json.as_str().into()),
        }
    }
}
