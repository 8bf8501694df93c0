//! What the person did, in a few words each. What they typed is left out.

use playhead_model::{
    Event, EventType,
    json::{Tape, Value},
};

use super::{Action, cut};
use crate::facts::target;

const SHOWN: usize = 3;

pub(super) struct Actions(Vec<Action>);

impl Actions {
    pub(super) fn of(events: &[Event]) -> Self {
        let mut tape = Tape::default();
        let action = |event: &Event| {
            Some(Action {
                seq: event.seq,
                at_ms: event.at_ms as u32,
                text: cut(&words(event.data.read(&mut tape))?, 120),
            })
        };
        let mut all: Vec<_> =
            events.iter().filter(|event| event.kind == EventType::Activity).filter_map(action).collect();
        // Each keystroke is an event.
        all.dedup_by(|later, earlier| later.text == earlier.text && later.text.starts_with("input"));
        Self(all)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn before(&self, seq: u32) -> Vec<Action> {
        let end = self.0.partition_point(|action| action.seq < seq);
        self.0[end.saturating_sub(SHOWN)..end].to_vec()
    }
}

fn words(data: Value<'_>) -> Option<String> {
    let action = data.get_str("action")?;
    let field = |name| data.get_str(name).filter(|text| !text.is_empty());
    let object = match &*action {
        "loading" | "visibility" | "document-start" | "document-unload" => return None,
        "navigation" => field("url").unwrap_or_default().into_owned(),
        "annotation" => field("body").unwrap_or_default().into_owned(),
        _ => target(data),
    };
    Some(format!("{action} {object}"))
}
