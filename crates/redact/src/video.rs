//! What was cut from a video must not live on in the events beside it.

use playhead_model::{Coverage, Event, EventType, Recording, Segment, rrweb::is_full_snapshot};

/// How far from the video's start a lone segment may begin, and still be a trim of the tail alone.
const START_TOLERANCE_MS: f64 = 50.0;

/// Drops the events outside the video's segments, and gives their types.
pub(crate) fn clip(recording: &mut Recording) -> Vec<EventType> {
    let Some(video) = &recording.outline.video else { return Vec::new() };
    let Some(segments) = video.segments.as_deref().filter(|segments| !segments.is_empty()) else { return Vec::new() };
    let is_shown =
        |event: &Event| segments.iter().any(|it| (it.source_start_ms..=it.source_end_ms).contains(&event.at_ms));
    // A DOM is built from all that came before, so after any other edit it could show what was cut.
    let replay_ends_at = tail_trim(segments, video.offset_ms, &recording.events);
    let is_kept = |event: &Event| match event.kind {
        EventType::Replay => replay_ends_at.is_some_and(|end| event.at_ms <= end),
        _ => is_shown(event),
    };
    let dropped: Vec<_> = recording.events.extract_if(.., |event| !is_kept(event)).map(|event| event.kind).collect();
    recording.events.iter_mut().zip(0..).for_each(|(event, seq)| event.seq = seq);
    if replay_ends_at.is_none() && dropped.contains(&EventType::Replay) {
        let detail = "The video was edited, and a DOM replay could show what was cut.";
        let coverage = &mut recording.outline.coverage;
        coverage.retain(|entry| entry.channel.to_str() != "replay");
        coverage.push(Coverage { channel: "replay".into(), status: "unavailable".into(), detail: Some(detail.into()) });
    }
    dropped
}

/// Where the video ends, if only its tail was trimmed and the replay has a snapshot by then.
fn tail_trim(segments: &[Segment], offset_ms: f64, events: &[Event]) -> Option<f64> {
    let [only] = segments else { return None };
    let keeps_start = only.output_start_ms == 0.0 && (only.source_start_ms + offset_ms).abs() <= START_TOLERANCE_MS;
    let is_snapshot = |event: &Event| event.at_ms <= only.source_end_ms && is_full_snapshot(event.kind, &event.data);
    (keeps_start && events.iter().any(is_snapshot)).then_some(only.source_end_ms)
}
