//! The input of a search, from its message.

use playhead_contract::operations::search::{Search, Status};
use playhead_model::Tags;

use super::{parse, parse_if_given, v1};
use crate::ApiError;

impl TryFrom<v1::SearchRecordingsRequest> for Search {
    type Error = ApiError;

    fn try_from(request: v1::SearchRecordingsRequest) -> Result<Self, ApiError> {
        Ok(Self {
            project_id: request.project_id.map(|id| parse("project_id", &id)).transpose()?,
            from: request.started_from.map(|time| parse("started_from", &time)).transpose()?,
            to: request.started_before.map(|time| parse("started_before", &time)).transpose()?,
            url: request.url,
            text: request.text,
            subject_id: request.subject_id,
            tags: Some(Tags(request.tags)),
            error_group: request.error_group,
            status: request.status.map(Status::Text),
            signals: Some(request.signals.iter().map(|it| parse("signals", it)).collect::<Result<_, _>>()?),
            state: request.state.map(|state| parse("state", &state)).transpose()?,
            after: parse_if_given("page_token", &request.page_token)?,
            limit: Some(request.page_size as usize).filter(|size| *size > 0),
        })
    }
}
