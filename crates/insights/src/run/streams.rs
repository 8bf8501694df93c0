//! The artifacts that are made from a run's events. Each is a plain choice of stored text, so that it has the same
//! bytes, and so the same hash, in every later version.

use playhead_model::{
    Event, EventType, Recording,
    limits::ASSETS_PER_THREAD,
    run::{Findings, Fingerprint, RunEvent, Stream},
};
use ring::digest::{Context, SHA256};

use super::Run;

pub fn content(stream: Stream, recording: &Recording, findings: &Findings) -> Vec<u8> {
    let mut content = Vec::new();
    write(stream, &Run::of(recording), findings, |part| content.extend_from_slice(part));
    content
}

pub fn screenshot_id(at_ms: f64) -> String {
    format!("screenshot-{}", at_ms.round())
}

/// The moments of which the events say that there is a screenshot.
pub fn screenshot_times(events: &[Event]) -> Vec<f64> {
    let is_one =
        |it: &&Event| it.kind == EventType::Run && matches!(RunEvent::parse(&it.data), Ok(RunEvent::Screenshot {}));
    events.iter().filter(is_one).map(|event| event.at_ms).take(ASSETS_PER_THREAD).collect()
}

/// A stream without events has none.
pub(super) fn fingerprints(run: &Run<'_>, findings: &Findings) -> Vec<Fingerprint> {
    let fingerprint = |stream: &Stream| {
        let mut sum = Context::new(&SHA256);
        let mut bytes = 0;
        let first_at_ms = write(*stream, run, findings, |part| {
            sum.update(part);
            bytes += part.len();
        })?;
        Some(Fingerprint { stream: *stream, first_at_ms, bytes, sha256: hex::encode(sum.finish()) })
    };
    Stream::ALL.iter().filter_map(fingerprint).collect()
}

/// Gives the moment at which the stream begins.
fn write(stream: Stream, run: &Run<'_>, findings: &Findings, mut take: impl FnMut(&[u8])) -> Option<f64> {
    let of_type = |kind| run.recording.events.iter().filter(|event| event.kind == kind).collect();
    let of_run = |is_it: fn(&RunEvent) -> bool| run.events.iter().filter(|it| is_it(&it.1)).map(|it| it.0).collect();
    let ended_at = run.agent_end().map_or(0.0, |event| event.at_ms);
    let events: Vec<&Event> = match stream {
        Stream::Events => run.recording.events.iter().filter(|event| event.kind != EventType::Replay).collect(),
        Stream::Steps => {
            of_run(|it| matches!(it, RunEvent::Step { .. } | RunEvent::Tool { .. } | RunEvent::Wait { .. }))
        }
        Stream::Dom => of_type(EventType::Replay),
        Stream::Accessibility => of_run(|event| matches!(event, RunEvent::Accessibility { .. })),
        Stream::Console => of_type(EventType::Console),
        Stream::Network => of_type(EventType::Network),
        Stream::PerformanceTrace => {
            let profile = run.first(|event| matches!(event, RunEvent::Profile { .. }))?;
            take(profile.data.as_bytes());
            return Some(profile.at_ms);
        }
        Stream::Shifts => {
            let is_known = findings.summary.cls.0.is_some() || findings.shifts.as_bytes() != b"[]";
            return is_known.then(|| take(findings.shifts.as_bytes())).map(|()| ended_at);
        }
        Stream::Assertions => {
            take(findings.assertions.as_bytes());
            return Some(ended_at);
        }
    };
    let mut line = Vec::new();
    for event in &events {
        line.clear();
        event.write(&mut line);
        line.push(b'\n');
        take(&line);
    }
    events.first().map(|event| event.at_ms)
}
