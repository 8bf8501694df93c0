use anyhow::Result;
use clap::Args;
use playhead_contract::operations::{RecordingsEvents, recordings};
use playhead_model::{Event, EventType, RecordingId};

use crate::{client::ClientOptions, output};

#[derive(Args)]
pub(crate) struct Events {
    /// The recording's id
    id: RecordingId,
    /// activity, console, network, performance or replay
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<EventType>,
    /// The window's start, in milliseconds into the recording
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    from_ms: Option<f64>,
    /// The window's end, which is part of it
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    to_ms: Option<f64>,
    #[command(flatten)]
    options: ClientOptions,
}

impl Events {
    pub(crate) async fn run(self) -> Result<()> {
        let Self { id, kind, from_ms, to_ms, options } = self;
        let client = options.connect()?;
        let limit = Some(recordings::LARGEST_EVENT_PAGE);
        let mut page = recordings::Events { recording_id: id, kind, from_ms, to_ms, offset: Some(0), limit };
        let mut rows = Vec::new();
        while page.offset.is_some() {
            let found = client.call::<RecordingsEvents>(&page).await?;
            match options.json {
                true => output::json_lines(&found.items)?,
                false => rows.extend(found.items.iter().map(row)),
            }
            page.offset = found.next_offset;
        }
        Ok(if options.json { Ok(()) } else { output::table(&["seq", "atMs", "type", "data"], rows) }?)
    }
}

fn row(event: &Event) -> Vec<String> {
    let data = event.data.as_str().chars().take(output::LONGEST_CELL + 1).collect();
    vec![event.seq.to_string(), event.at_ms.to_string(), event.kind.to_string(), data]
}

fn milliseconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|ms: &f64| ms.is_finite() && *ms >= 0.0).ok_or("must be a number from 0 on")
}
