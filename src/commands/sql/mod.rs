mod csv;
mod shell;
mod streamed;
mod table;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use playhead_contract::operations::{SqlQuery, sql::Query};
use playhead_model::ProjectId;

use crate::{
    client::{Client, ClientOptions},
    input,
};

/// How much of a wrong line is shown on each side of the mistake.
const CONTEXT_CHARACTERS: usize = 50;

#[derive(Args)]
#[command(after_help = "SHOW TABLES lists the tables. Without --project they hold all of the key's projects.")]
pub(crate) struct Sql {
    /// The query, or `-` for standard input; without it, a shell
    query: Option<String>,
    /// All but `table` are streamed, and can have any size [default: table, or by the name of --out]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Write a file in place of standard output
    #[arg(long, value_name = "FILE", requires = "query")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Jsonl,
    Csv,
    Parquet,
}

/// Runs queries and writes their answers.
struct Runner {
    client: Client,
    project_id: Option<ProjectId>,
    format: Format,
    json: bool,
    out: Option<PathBuf>,
}

impl Sql {
    pub(crate) async fn run(self) -> Result<bool> {
        let json = self.options.json;
        let out = self.out.filter(|path| path != "-");
        let format = match (self.format, &out) {
            (Some(format), None) => format,
            (None, None) => Format::Table,
            (format, Some(path)) => format
                .or(json.then_some(Format::Jsonl))
                .or_else(|| Format::from_str(path.extension()?.to_str()?, true).ok())
                .filter(|format| *format != Format::Table)
                .context("--out needs --format jsonl, csv or parquet, or a name that ends so")?,
        };
        let client = self.options.connect()?;
        let project_id = if client.names_project() { Some(client.project().await?.id) } else { None };
        let runner = Runner { client, project_id, format, json, out };
        match self.query {
            Some(query) => runner.run(&input::argument(query)?).await.map(|()| true),
            None => shell::run(&runner).await,
        }
    }
}

impl Runner {
    async fn run(&self, query: &str) -> Result<()> {
        self.answer(query).await.map_err(|error| match pointer(&error.to_string(), query) {
            Some(pointer) => anyhow!("{error}\n{pointer}"),
            None => error,
        })
    }

    async fn answer(&self, query: &str) -> Result<()> {
        if self.format != Format::Table {
            return streamed::write(self, query).await;
        }
        let input = Query { query: query.into(), project_id: self.project_id, parameters: None };
        Ok(table::print(&self.client.call::<SqlQuery>(&input).await?, self.json)?)
    }
}

/// The line that a message names, and a mark under its column.
fn pointer(message: &str, query: &str) -> Option<String> {
    let (line, column) = message.strip_prefix("line ")?.split_once(':')?.0.split_once(", column ")?;
    let (line, column) = (line.parse::<usize>().ok()?.checked_sub(1)?, column.parse::<usize>().ok()?.checked_sub(1)?);
    let start = column.saturating_sub(CONTEXT_CHARACTERS);
    let shown: String = query.lines().nth(line)?.chars().skip(start).take(2 * CONTEXT_CHARACTERS).collect();
    Some(format!("  {}\n  {}^", shown.replace('\t', " "), " ".repeat(column - start)))
}
