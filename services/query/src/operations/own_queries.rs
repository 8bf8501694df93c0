//! The queries that operations make for themselves.

use std::collections::BTreeSet;

use arrow::json::ArrayWriter;
use playhead_catalog::Narrowing;
use playhead_contract::Statement;
use playhead_gateway::{ApiError, Caller, Result};
use playhead_model::{Projects, RecordingId};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::QueryService;
use crate::sql::parameter;

impl QueryService {
    /// Each row becomes a `T`, by the names of its columns.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        caller: &Caller,
        within: Narrowing,
        query: String,
        parameters: &[Value],
    ) -> Result<Vec<T>> {
        let statement = Statement { query, project: None, parameters: parameters.iter().map(parameter).collect() };
        let mut writer = ArrayWriter::new(Vec::new());
        for batch in self.sql.ask_own(caller.party(), within, statement).await? {
            writer.write(&batch).map_err(ApiError::internal)?;
        }
        writer.finish().map_err(ApiError::internal)?;
        // Its message may quote a value.
        serde_json::from_slice(&writer.into_inner())
            .map_err(|_| ApiError::internal("a query gave rows of another shape"))
    }

    /// Over the rows of these recordings alone.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &self,
        caller: &Caller,
        recordings: BTreeSet<RecordingId>,
        query: String,
        parameters: &[Value],
    ) -> Result<Vec<T>> {
        if recordings.is_empty() {
            return Ok(Vec::new());
        }
        let within = Narrowing { recordings: Some(recordings), ..Narrowing::to(Projects::clone(caller.projects())) };
        self.ask(caller, within, query, parameters).await
    }
}
