use playhead_model::{Invalid, Json, ProjectId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    #[serde(alias = "sql")]
    pub query: String,
    /// Narrows the tables to one of the caller's projects.
    pub project_id: Option<ProjectId>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    pub columns: Vec<Column>,
    /// An array of objects, each with every column.
    pub rows: Json,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Column {
    pub name: String,
    /// As Arrow names it.
    #[serde(rename = "type")]
    pub data_type: String,
}

impl Fields for Query {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_length("query", &self.query, 1..=100_000)
    }
}
