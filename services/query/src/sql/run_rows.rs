//! The `runs` table. An unsupported measure is null, and is named in `unsupported`.

use std::sync::Arc;

use arrow::array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray};
use datafusion::error::Result;
use playhead_catalog::RunRow;
use playhead_lake::schema;
use playhead_model::{
    Json,
    run::{ComparisonKey, Measure, TimeSplit},
};

type Read = fn(&RunRow) -> Measure;

const MEASURES: [(&str, Read); 7] = [
    ("goal_to_verification_ms", |run| run.summary.goal_to_verification_ms),
    ("run_ms", |run| Measure(run.run_ms.map(f64::from))),
    ("cls", |run| run.summary.cls),
    ("action_window_shift", |run| run.summary.action_window_shift),
    ("target_displacement_px", |run| run.summary.target_displacement_px),
    ("displaced_targets", |run| run.summary.displaced_targets),
    ("misclicks", |run| run.summary.misclicks),
];

pub(super) fn runs(rows: &[RunRow]) -> Result<RecordBatch> {
    let optional = |name: &str, value: &dyn Fn(&RunRow) -> Option<String>| {
        (name.to_owned(), Arc::new(rows.iter().map(value).collect::<StringArray>()) as ArrayRef, true)
    };
    let text = |name: &str, value: &dyn Fn(&RunRow) -> String| {
        (name.to_owned(), Arc::new(StringArray::from_iter_values(rows.iter().map(value))) as ArrayRef, false)
    };
    let count = |name: &str, value: fn(&RunRow) -> usize| {
        let counts = Int64Array::from_iter_values(rows.iter().map(|run| value(run) as i64));
        (name.to_owned(), Arc::new(counts) as ArrayRef, false)
    };
    let starts = rows.iter().map(|run| run.recording.outline.start().ok().map(|start| start.0 * 1000));
    let starts = starts.collect::<TimestampMicrosecondArray>().with_timezone(schema::UTC);
    let mut columns = vec![
        text("project_id", &|run| run.recording.project_id.to_string()),
        text("recording_id", &|run| run.recording.id.to_string()),
        text("thread_id", &|run| run.recording.thread_id.to_string()),
        optional("series_id", &|run| run.series.map(|id| id.to_string())),
        ("started_at".into(), Arc::new(starts), false),
        text("agent", &|run| run.summary.agent.id.clone()),
        text("executor", &|run| run.summary.agent.executor.to_string()),
    ];
    columns.extend(ComparisonKey::ALL.iter().map(|key| text(key.as_str(), &|run| run.summary.shown(*key))));
    columns.extend([
        // Equal for the runs that may be compared.
        text("comparison_key", &|run| run.hashes.keys.values().map(|hash| &hash[..8]).collect()),
        text("goal_hash", &|run| run.hashes.goal.clone()),
        text("level", &|run| run.summary.level.to_string()),
        text("outcome", &|run| run.summary.outcome.to_string()),
        optional("claim", &|run| run.summary.claim.map(|claim| claim.to_string())),
        optional("ending", &|run| run.summary.ending.map(|ending| ending.to_string())),
        count("steps", |run| run.summary.step_count),
        count("assertions", |run| run.summary.assertion_count),
        count("failed_assertions", |run| run.summary.failed_assertions.len()),
    ]);
    let parts = TimeSplit::default().parts().map(|(name, _)| format!("{name}_ms"));
    let names: Vec<_> = MEASURES.iter().map(|(name, _)| name.to_string()).chain(parts).collect();
    columns.extend(names.iter().enumerate().map(|(place, name)| {
        let values: Float64Array = rows.iter().map(|run| measures(run).nth(place).flatten()).collect();
        (name.clone(), Arc::new(values) as ArrayRef, true)
    }));
    columns.push(text("unsupported", &|run| {
        let lacking = names.iter().zip(measures(run)).filter(|(_, value)| value.is_none());
        Json::of(&lacking.map(|(name, _)| name).collect::<Vec<_>>()).as_str().into()
    }));
    columns.push(text("tags", &|run| Json::of(&run.recording.outline.tags).as_str().into()));
    Ok(RecordBatch::try_from_iter_with_nullable(columns)?)
}

fn measures(run: &RunRow) -> impl Iterator<Item = Option<f64>> {
    MEASURES.map(|(_, of)| of(run)).into_iter().chain(run.summary.time.parts().map(|part| part.1)).map(|it| it.0)
}
