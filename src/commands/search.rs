use anyhow::Result;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use playhead_contract::operations::{
    RecordingsSearch,
    recordings::{LARGEST_LIST_PAGE, Summary},
    search::{self, Signal, Status},
};
use playhead_model::{Tags, Timestamp};

use super::{import, list};
use crate::{client::ClientOptions, input, output};

#[derive(Args)]
pub(crate) struct Search {
    /// In a console message, a target, a response's body, a comment, a reply or the page's text
    text: Option<String>,
    /// Started at this ISO date-time or date, or later
    #[arg(long, value_name = "TIME", value_parser = input::time_flag)]
    from: Option<Timestamp>,
    /// Started before this
    #[arg(long, value_name = "TIME", value_parser = input::time_flag)]
    to: Option<Timestamp>,
    /// A part of a page's or a request's URL, or a template such as /orders/{id}
    #[arg(long, value_name = "URL")]
    visited: Option<String>,
    #[arg(long, value_name = "ID")]
    subject: Option<String>,
    #[arg(long = "tag", value_name = "K=V", value_parser = import::tag)]
    tags: Vec<String>,
    /// As in the console table
    #[arg(long, value_name = "GROUP")]
    error_group: Option<String>,
    /// Of any request: 404, or a class such as 5xx
    #[arg(long)]
    status: Option<String>,
    #[arg(long = "signal", value_name = "SIGNAL", value_parser = signal())]
    signals: Vec<Signal>,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    options: ClientOptions,
}

impl Search {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let tags = self.tags.iter().filter_map(|tag| tag.split_once('='));
        let mut search = search::Search {
            project_id: Some(client.project().await?.id),
            from: self.from,
            to: self.to,
            url: self.visited,
            text: self.text,
            subject_id: self.subject,
            tags: Some(Tags(tags.map(|(name, value)| (name.into(), value.into())).collect())),
            error_group: self.error_group,
            status: self.status.map(Status::Text),
            signals: Some(self.signals),
            ..search::Search::default()
        };
        let mut left = self.limit.unwrap_or(usize::MAX);
        let mut rows = Vec::new();
        while left > 0 {
            search.limit = Some(left.min(LARGEST_LIST_PAGE));
            let page = client.call::<RecordingsSearch>(&search).await?;
            search.after = page.next_after;
            left = if search.after.is_some() { left - page.items.len() } else { 0 };
            match self.options.json {
                true => output::json_lines(page.items)?,
                false => rows.extend(page.items.into_iter().map(row)),
            }
        }
        if !self.options.json {
            output::table(&[&list::HEADER[..], &["at second", "match"]].concat(), rows)?;
        }
        Ok(())
    }
}

fn row(mut found: Summary) -> Vec<String> {
    let hit = found.hit.take();
    let second = hit.as_ref().and_then(|hit| hit.at_ms).map(|ms| format!("{:.1}", ms / 1000.0));
    let words = hit.map(|hit| format!("{}: {}", hit.place, hit.snippet));
    [list::row(found), vec![second.unwrap_or_default(), words.unwrap_or_default()]].concat()
}

fn signal() -> impl TypedValueParser<Value = Signal> {
    PossibleValuesParser::new(Signal::ALL.iter().map(|it| it.as_str())).try_map(|name| name.parse())
}
