//! The catalog's rows as Arrow.

use std::sync::Arc;

use arrow::array::{ArrayRef, BooleanArray, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray};
use datafusion::error::Result;
use playhead_catalog::{Overview, RecordingRow, SessionRow};
use playhead_lake::schema;
use playhead_model::{Coverage, EventType, Json, ProjectId, RecordingId, Report, Timestamp};

/// The status of a channel of which the recording's coverage says nothing.
const UNREPORTED: &str = "unreported";
/// Edge and Opera also say "Chrome/", and Chrome also says "Safari/", so the order counts.
const BROWSERS: &[(&str, &str)] = &[
    ("Edg", "Edge"),
    ("OPR/", "Opera"),
    ("SamsungBrowser/", "Samsung Internet"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("Chrome/", "Chrome"),
    ("CriOS/", "Chrome"),
    ("Safari/", "Safari"),
];

pub(super) fn recordings(rows: &[Overview]) -> Result<RecordBatch> {
    let text =
        |value: fn(&Overview) -> Option<&str>| Arc::new(rows.iter().map(value).collect::<StringArray>()) as ArrayRef;
    let number = |value: fn(&Overview) -> u32| {
        Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| value(row).into()))) as ArrayRef
    };
    let time = |value: fn(&Overview) -> Timestamp| {
        let micros = TimestampMicrosecondArray::from_iter_values(rows.iter().map(|row| value(row).0 * 1000));
        Arc::new(micros.with_timezone(schema::UTC)) as ArrayRef
    };
    let tags: Vec<_> = rows.iter().map(|row| Json::of(&row.outline.tags)).collect();
    Ok(RecordBatch::try_from_iter_with_nullable([
        ("project_id", text(|row| Some(&row.project_id)), false),
        ("recording_id", text(|row| Some(&row.id)), false),
        ("thread_id", text(|row| Some(&row.thread_id)), false),
        ("started_at", time(|row| row.outline.started_at), false),
        ("duration_ms", number(|row| row.outline.duration_ms), false),
        ("url", text(|row| Some(&row.outline.url)), false),
        ("mode", text(|row| Some(row.outline.mode.as_str())), false),
        ("event_count", number(|row| row.event_count), false),
        ("user_agent", text(|row| row.user_agent.as_deref()), true),
        ("browser", text(|row| browser(row.user_agent.as_ref()?)), true),
        ("tags", Arc::new(StringArray::from_iter_values(tags.iter().map(Json::as_str))), false),
        ("created_at", time(|row| row.created_at), false),
        ("session_id", text(|row| row.session_id.as_deref()), true),
        ("tab_id", text(|row| row.tab_id.as_deref()), true),
        ("subject_hash", text(|row| row.subject_hash.as_deref()), true),
    ])?)
}

pub(super) fn sessions(rows: &[SessionRow]) -> Result<RecordBatch> {
    let text = |value: fn(&SessionRow) -> Option<String>| {
        Arc::new(rows.iter().map(value).collect::<StringArray>()) as ArrayRef
    };
    let number =
        |value: fn(&SessionRow) -> Option<i64>| Arc::new(rows.iter().map(value).collect::<Int64Array>()) as ArrayRef;
    let time = |value: fn(&SessionRow) -> Option<Timestamp>| {
        let micros: TimestampMicrosecondArray = rows.iter().map(|row| Some(value(row)?.0 * 1000)).collect();
        Arc::new(micros.with_timezone(schema::UTC)) as ArrayRef
    };
    let is_running: BooleanArray = rows.iter().map(|row| Some(row.is_running)).collect();
    Ok(RecordBatch::try_from_iter_with_nullable([
        ("project_id", text(|row| Some(row.project_id.to_string())), false),
        ("session_id", text(|row| Some(row.session_id.clone())), false),
        ("thread_id", text(|row| Some(row.thread_id.to_string())), false),
        ("subject_hash", text(|row| row.subject_hash.clone()), true),
        ("is_running", Arc::new(is_running), false),
        ("started_at", time(|row| Some(row.span?.0)), true),
        ("ended_at", time(|row| Some(row.span?.1)), true),
        ("duration_ms", number(|row| row.span.map(|(start, end)| end.0 - start.0)), true),
        ("url", text(|row| row.url.clone()), true),
        ("tab_count", number(|row| Some(row.tab_count as i64)), false),
        ("recording_count", number(|row| Some(row.recording_count as i64)), false),
        ("event_count", number(|row| Some(row.event_count as i64)), false),
        ("user_agent", text(|row| row.user_agent.clone()), true),
        ("browser", text(|row| browser(row.user_agent.as_ref()?).map(String::from)), true),
        ("tags", text(|row| Some(Json::of(&row.tags).as_str().into())), false),
        ("created_at", time(|row| Some(row.created_at)), false),
    ])?)
}

pub(super) fn coverage(recordings: &[RecordingRow]) -> Result<RecordBatch> {
    let mut rows = Vec::new();
    for recording in recordings {
        let reported = &recording.outline.coverage;
        let silent =
            EventType::CAPTURED.iter().filter(|kind| reported.iter().all(|it| it.channel.to_str() != kind.as_str()));
        let silent =
            silent.map(|kind| Coverage { channel: kind.as_str().into(), status: UNREPORTED.into(), detail: None });
        rows.extend(reported.iter().cloned().chain(silent).map(|entry| (recording, entry)));
    }
    let text = |value: fn(&RecordingRow, &Coverage) -> Option<String>| {
        Arc::new(rows.iter().map(|(recording, entry)| value(recording, entry)).collect::<StringArray>()) as ArrayRef
    };
    Ok(RecordBatch::try_from_iter_with_nullable([
        ("project_id", text(|of, _| Some(of.project_id.to_string())), false),
        ("recording_id", text(|of, _| Some(of.id.to_string())), false),
        ("channel", text(|_, entry| Some(entry.channel.to_str().into())), false),
        ("status", text(|_, entry| Some(entry.status.to_str().into())), false),
        ("detail", text(|_, entry| Some(entry.detail.as_ref()?.to_str().into())), true),
    ])?)
}

pub(super) fn redactions(reports: &[(ProjectId, RecordingId, Report)]) -> Result<RecordBatch> {
    let rows: Vec<_> = reports.iter().flat_map(|of| of.2.counts.iter().map(move |entry| (of, entry))).collect();
    let text = |values: Vec<String>| Arc::new(StringArray::from(values)) as ArrayRef;
    let number = |values: Vec<i64>| Arc::new(Int64Array::from(values)) as ArrayRef;
    Ok(RecordBatch::try_from_iter_with_nullable([
        ("project_id", text(rows.iter().map(|(of, _)| of.0.to_string()).collect()), false),
        ("recording_id", text(rows.iter().map(|(of, _)| of.1.to_string()).collect()), false),
        ("rule", text(rows.iter().map(|(_, entry)| entry.rule.clone()).collect()), false),
        ("channel", text(rows.iter().map(|(_, entry)| entry.channel.clone()).collect()), false),
        ("count", number(rows.iter().map(|(_, entry)| entry.count.into()).collect()), false),
        ("policy_version", number(rows.iter().map(|(of, _)| of.2.policy_version.into()).collect()), false),
    ])?)
}

fn browser(user_agent: &str) -> Option<&'static str> {
    BROWSERS.iter().find(|(mark, _)| user_agent.contains(mark)).map(|(_, name)| *name)
}
