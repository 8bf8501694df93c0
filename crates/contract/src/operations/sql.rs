use playhead_model::{Invalid, Json, ProjectId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub query: String,
    /// Narrows the tables to one of the caller's projects.
    pub project_id: Option<ProjectId>,
    /// Strings, numbers, booleans or nulls, for `$1`, `$2` and so on, or for each `?`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Vec<serde_json::Value>>,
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
        let are_plain = self.parameters.iter().flatten().all(|it| !it.is_array() && !it.is_object());
        Invalid::unless(are_plain, "parameters", || "must be strings, numbers, booleans or nulls".into())?;
        check_query(&self.query)
    }
}

pub fn check_query(query: &str) -> Result<(), Invalid> {
    Invalid::check_length("query", query, 1..=100_000)
}
