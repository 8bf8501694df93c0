use anyhow::Result;
use clap::Args;
use playhead_api::operations::{SqlQuery, sql::Query};
use playhead_model::json::{Kind, Tape, Value};

use crate::{client::ClientOptions, input, output};

#[derive(Args)]
#[command(
    after_help = "The tables are events, recordings and redactions. Without --project they hold all of the key's projects."
)]
pub(crate) struct Sql {
    /// The query, or `-` for standard input
    query: String,
    #[command(flatten)]
    options: ClientOptions,
}

impl Sql {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let project_id = if client.names_project() { Some(client.project().await?.id) } else { None };
        let answer = client.call::<SqlQuery>(&Query { query: input::argument(self.query)?, project_id }).await?;
        let mut tape = Tape::default();
        let rows = answer.rows.read(&mut tape).items();
        if self.options.json {
            let lines: Vec<_> = rows.map(Value::source).collect();
            return Ok(if lines.is_empty() { Ok(()) } else { output::line(&lines.join("\n")) }?);
        }
        let header: Vec<_> = answer.columns.iter().map(|column| column.name.as_str()).collect();
        if header == ["plan_type", "plan"] {
            // A plan is drawn over many lines, which a cell would cut.
            let plans = rows.flat_map(Value::entries).map(|(_, value)| cell(value));
            return Ok(plans
                .flat_map(|text| text.lines().map(output::printable).collect::<Vec<_>>())
                .try_for_each(|it| output::line(&it))?);
        }
        Ok(output::table(&header, rows.map(|row| row.entries().map(|(_, value)| cell(value)).collect()))?)
    }
}

fn cell(value: Value<'_>) -> String {
    match value.kind() {
        Kind::Null => "NULL".into(),
        _ => value.as_str().map_or_else(|| value.source().into(), String::from),
    }
}
