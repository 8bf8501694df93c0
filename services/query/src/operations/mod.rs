//! The operations that run on SQL, and the code that each failure of a query has.

mod errors;
mod own_queries;
mod problems;
mod search;

use std::sync::Arc;

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt};
use playhead_catalog::{ProjectCatalog, RecordingCatalog, ThreadCatalog};
use playhead_contract::{
    Code, Description, Statement, Table,
    operations::{
        ErrorsList, RecordingsProblems, RecordingsSearch, SqlQuery,
        sql::{Answer, Query},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Queries, Registry, Result, Rows};
use playhead_lake::Lake;
use playhead_model::{Clock, ProjectId, Projects};
use serde_json::json;

use crate::sql::{QueryError, Sql, parameter};

pub struct QueryService {
    pub sql: Sql,
    pub projects: ProjectCatalog,
    pub recordings: RecordingCatalog,
    pub threads: ThreadCatalog,
    pub clock: Clock,
    pub lake: Lake,
}

impl QueryService {
    pub fn register(self, registry: &mut Registry) {
        let service = Arc::new(self);
        registry.add::<SqlQuery>(&service);
        registry.add::<ErrorsList>(&service);
        registry.add::<RecordingsProblems>(&service);
        registry.add::<RecordingsSearch>(&service);
        registry.add_queries(service);
    }

    /// The projects that a query reads. It is on the audit trail of each when this returns.
    async fn audited_projects(&self, caller: &Caller, project: Option<ProjectId>) -> Result<Projects> {
        let projects = self.projects.narrow(caller.projects(), project).await?;
        let permitted = self.projects.list(&projects).await?;
        caller.note_projects_read::<SqlQuery>(permitted.iter().map(|project| project.id).collect()).await?;
        Ok(projects)
    }
}

#[async_trait]
impl Handler<SqlQuery> for QueryService {
    async fn handle(&self, caller: &Caller, input: Query) -> Result<Answer> {
        let projects = self.audited_projects(caller, input.project_id).await?;
        let parameters = input.parameters.iter().flatten().map(parameter).collect();
        let statement = Statement { query: input.query, project: input.project_id, parameters };
        let answer = self.sql.answer(caller.party(), projects, statement).await?;
        caller.reserve(2 * answer.rows.as_bytes().len()).await?;
        Ok(answer)
    }
}

#[async_trait]
impl Queries for QueryService {
    fn tables(&self) -> Result<Vec<Table>> {
        Ok(self.sql.tables()?)
    }

    async fn describe(&self, caller: &Caller, statement: Statement) -> Result<Description> {
        self.projects.narrow(caller.projects(), statement.project).await?;
        Ok(self.sql.describe(caller.party(), statement).await?)
    }

    async fn stream(&self, caller: &Caller, statement: Statement) -> Result<Rows> {
        let projects = self.audited_projects(caller, statement.project).await?;
        let rows = self.sql.stream(caller.party(), projects, statement).await?;
        Ok(Rows { schema: rows.schema, batches: rows.batches.err_into().boxed() })
    }
}

impl From<QueryError> for ApiError {
    fn from(error: QueryError) -> Self {
        let code = match &error {
            QueryError::Mistake { message, position, suggestion } => {
                let (line, column) = position.unzip();
                let details = json!({"line": line, "column": column, "suggestion": suggestion});
                return Self::new(Code::InvalidQuery, message).with_details(details);
            }
            QueryError::Unreadable { part, cause } => return Self::outage(Code::EvidenceUnavailable, part, cause),
            QueryError::CatalogDown(cause) => return Self::outage(Code::Unavailable, "the catalog", cause),
            QueryError::CatalogDamaged(cause) => return playhead_catalog::Error::Corrupt(cause.clone()).into(),
            QueryError::WorkerLost(cause) => {
                return Self::outage(Code::Unavailable, "the process that runs SQL", cause);
            }
            QueryError::AfterRows(cause) => return Self::from(QueryError::clone(cause)),
            QueryError::Internal(cause) => return Self::internal(cause),
            QueryError::Refused(_) => Code::InvalidQuery,
            QueryError::OutOfMemory
            | QueryError::Killed
            | QueryError::OutOfDisk
            | QueryError::AnswerTooLarge(_)
            | QueryError::RowTooLarge(_) => Code::LimitReached,
            QueryError::NoTurn(_) => Code::RateLimited,
            QueryError::TooSlow(_) | QueryError::Abandoned => Code::Timeout,
            QueryError::FilesOutdated(_) => Code::UploadPending,
            QueryError::Interrupted => Code::Unavailable,
        };
        Self::new(code, error.to_string())
    }
}
