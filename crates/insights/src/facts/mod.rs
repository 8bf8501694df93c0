//! What analysts filter on, derived from a whole recording when it is indexed.
//!
//! Payloads are arbitrary JSON, so a field that is absent or of another type gives no value, and never an error.

mod actions;
mod clicks;
pub(crate) mod console;
mod fingerprint;
mod measures;
pub(crate) mod page_text;
mod requests;
mod snippet;
mod tracing;
mod urls;
mod vitals;

use std::sync::Arc;

use playhead_model::{
    Event, EventType, Recording,
    json::{Tape, Value},
    start_of,
};

pub use actions::Action;
pub(crate) use actions::target;
pub use console::Logged;
pub use measures::Measure;
pub use page_text::{Sighted, first_shown, page_text, sight};
pub use requests::Request;
pub use snippet::snippet;
pub use tracing::Tracing;
pub use urls::{Address, url_template};
pub use vitals::{Metric, Vital};

use crate::stacks::SourceMaps;

/// In bytes. An event's `data` has the whole text.
const LONGEST_TEXT: usize = 8192;
/// Each row repeats its page.
const LONGEST_PAGE_URL: usize = 2048;

/// A text of more bytes may have been cut, at the last whole character that fits.
pub const LONGEST_UNCUT_TEXT: usize = LONGEST_TEXT - 4;

/// An event that is not replay, and what is known of it.
pub struct Row<'a> {
    pub event: &'a Event,
    /// The top frame's, at the time.
    pub page: Arc<Address>,
    pub logged: Option<Box<Logged>>,
    /// On a request's first phase only.
    pub request: Option<Box<Request>>,
    pub action: Option<Box<Action>>,
    pub measure: Option<Box<Measure>>,
}

pub fn of(recording: &Recording) -> Vec<Row<'_>> {
    with_maps(recording, &SourceMaps::new())
}

pub fn with_maps<'a>(recording: &'a Recording, maps: &SourceMaps) -> Vec<Row<'a>> {
    let page_at = |url: &str| Arc::new(Address::of(start_of(url, LONGEST_PAGE_URL)));
    let mut rows = Vec::new();
    let mut tape = Tape::default();
    let mut page = page_at(&recording.outline.url);
    let mut requests = requests::joined(&recording.events).peekable();
    for event in recording.events.iter().filter(|event| event.kind != EventType::Replay) {
        let mut row = Row { event, page: page.clone(), logged: None, request: None, action: None, measure: None };
        match event.kind {
            EventType::Console => row.logged = Some(Logged::of(event.data.read(&mut tape), maps).into()),
            EventType::Network => row.request = requests.next_if(|(seq, _)| *seq == event.seq).map(|it| it.1.into()),
            EventType::Performance => row.measure = Some(Measure::of(event.data.read(&mut tape)).into()),
            EventType::Activity => {
                let action = Action::of(event.data.read(&mut tape));
                if let Some(url) = action.new_page() {
                    page = page_at(url);
                    row.page = page.clone();
                }
                row.action = Some(action.into());
            }
            EventType::Replay | EventType::Run => {}
        }
        rows.push(row);
    }
    console::mark_duplicates(&mut rows);
    clicks::judge(recording, &mut rows);
    vitals::find(&mut rows);
    rows
}

fn text(data: Value<'_>, name: &str) -> Option<String> {
    data.get_str(name).map(|text| start_of(&text, LONGEST_TEXT).into())
}

fn number(data: Value<'_>, name: &str) -> Option<f64> {
    data.get(name)?.as_f64()
}

#[cfg(test)]
pub(crate) mod tests;
