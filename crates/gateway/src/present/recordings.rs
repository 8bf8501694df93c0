use playhead_catalog::{RecordingRow, RunRow};
use playhead_contract::operations::{recordings::Summary, runs::Run};
use playhead_model::{Outline, run::Measure};

use super::Present;

impl Present for RecordingRow {
    type Wire = Summary;

    fn present(self) -> Summary {
        let RecordingRow {
            id,
            project_id,
            thread_id,
            session_id,
            state,
            rejection,
            outline,
            event_count,
            created_at,
            ..
        } = self;
        let Outline { started_at, duration_ms, mode, url, privacy, coverage, video, tags } = outline;
        Summary {
            id,
            project_id,
            thread_id,
            session_id,
            state,
            rejection,
            started_at,
            duration_ms,
            mode,
            url,
            privacy,
            coverage,
            event_count,
            video,
            tags,
            created_at,
            hit: None,
        }
    }
}

impl Present for RunRow {
    type Wire = Run;

    fn present(self) -> Run {
        let RunRow { recording, series, hashes, run_ms, summary } = self;
        Run {
            id: recording.id,
            project_id: recording.project_id,
            thread_id: recording.thread_id,
            series_id: series,
            started_at: recording.outline.started_at,
            created_at: recording.created_at,
            tags: recording.outline.tags,
            goal_hash: hashes.goal,
            run_ms: Measure(run_ms.map(f64::from)),
            summary,
        }
    }
}
