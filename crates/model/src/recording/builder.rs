//! The rules that a recording's events follow, whichever way they arrive.

use super::{Event, EventType, Outline, Recording};
use crate::{
    Invalid, Json, RecordingId,
    json::Unchecked,
    limits::{self, RecordingLimits},
    rrweb::is_full_snapshot,
    run::RunEvent,
};

/// Checks each event as it comes, so that bad input is refused before the rest is read.
pub struct RecordingBuilder {
    limits: RecordingLimits,
    events: Vec<Event>,
    nodes: usize,
}

impl RecordingBuilder {
    pub fn new(limits: RecordingLimits) -> Self {
        Self { limits, events: Vec::new(), nodes: 0 }
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// An error's path starts inside the event.
    pub fn push(&mut self, seq: f64, at_ms: f64, kind: EventType, data: Unchecked) -> Result<(), Invalid> {
        let index = self.events.len();
        Invalid::unless(index < self.limits.events, "", || {
            format!("is past the limit of {} events", self.limits.events)
        })?;
        Invalid::unless(seq == index as f64, "seq", || format!("must be {index}, the event's index"))?;
        Invalid::unless(at_ms.is_finite() && at_ms >= 0.0, "atMs", || "must be a number from 0 on".into())?;
        let in_order = self.events.last().is_none_or(|previous| previous.at_ms <= at_ms);
        Invalid::unless(in_order, "atMs", || "must not be before that of the previous event".into())?;
        self.nodes += data.nodes();
        Invalid::unless(self.nodes <= self.limits.nodes, "", || {
            format!("takes the recording past the limit of {} nodes (values)", self.limits.nodes)
        })?;
        let data =
            data.check(self.limits, |data| is_full_snapshot(kind, data)).map_err(|invalid| invalid.within("data"))?;
        if kind == EventType::Run {
            Invalid::unless(self.limits.takes_run_events, "type", || "may be run only in a run or an import".into())?;
            RunEvent::parse(&data).map_err(|invalid| invalid.within("data"))?;
        }
        self.events.push(Event { seq: index as u32, at_ms, kind, data });
        Ok(())
    }

    pub fn finish(self, id: RecordingId, outline: Outline, environment: Unchecked) -> Result<Recording, Invalid> {
        let Self { limits, events, .. } = self;
        let environment = environment.check(limits, |_| false).map_err(|invalid| invalid.within("environment"))?;
        outline.validate(limits)?;
        let within_duration = events.partition_point(|event| event.at_ms <= f64::from(outline.duration_ms));
        Invalid::unless(within_duration == events.len(), &format!("events[{within_duration}].atMs"), || {
            "must not be past durationMs".into()
        })?;
        let recording = Recording { id, outline, environment, events };
        if is_larger_than(&recording, limits.bytes) {
            return Err(Invalid::too_large("the recording, as compact JSON,", limits.bytes));
        }
        Ok(recording)
    }
}

/// Measures exactly only near the limit, since that costs a pass over every byte.
fn is_larger_than(recording: &Recording, limit: usize) -> bool {
    const MOST_AROUND_AN_EVENT: usize = 100;
    const MOST_IN_AN_OUTLINE: usize = limits::MIB;
    if recording.payload_bytes() + recording.events.len() * MOST_AROUND_AN_EVENT + MOST_IN_AN_OUTLINE <= limit {
        return false;
    }
    let optional: usize = recording.payloads().map(Json::bytes_in_optional_escapes).sum();
    recording.json_bytes() - optional > limit
}
