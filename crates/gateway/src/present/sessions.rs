use playhead_catalog::{SessionPart, SessionRow, SessionView};
use playhead_contract::operations::sessions::{
    SegmentGap, Session, SessionRecording, SessionState, SessionTab, WholeSession,
};
use playhead_model::State;

use super::{Present, as_it_is};

as_it_is!(recorder::Refusals { cause, count, last_at });

impl Present for SessionRow {
    type Wire = Session;

    fn present(self) -> Session {
        Session {
            project_id: self.project_id,
            session_id: self.session_id,
            thread_id: self.thread_id,
            state: if self.is_running { SessionState::Running } else { SessionState::Ended },
            started_at: self.span.map(|(start, _)| start),
            ended_at: self.span.map(|(_, end)| end),
            duration_ms: self.span.map_or(0, |(start, end)| end.since(start).as_millis() as u64),
            url: self.url,
            tags: self.tags,
            user_agent: self.user_agent,
            tab_count: self.tab_count,
            recording_count: self.recording_count,
            event_count: self.event_count,
            has_subject: self.subject_hash.is_some(),
            has_thread: self.is_listed,
            created_at: self.created_at,
        }
    }
}

impl Present for SessionView {
    type Wire = WholeSession;

    fn present(self) -> WholeSession {
        let tabs = self.tabs.into_iter().map(|(tab_id, taken)| {
            let gaps = taken.gaps().map(|gap| SegmentGap { from_index: gap.start, to_index: gap.end - 1 });
            SessionTab { tab_id, gaps: gaps.collect() }
        });
        WholeSession { session: self.row.present(), tabs: tabs.collect(), recordings: self.parts.present() }
    }
}

impl Present for SessionPart {
    type Wire = SessionRecording;

    fn present(self) -> SessionRecording {
        let SessionPart { recording, tab_id, indexes: [first_index, last_index], has_page } = self;
        SessionRecording {
            id: recording.id,
            tab_id,
            state: recording.state,
            is_readable: recording.state == State::Indexed,
            started_at: recording.outline.started_at,
            duration_ms: recording.outline.duration_ms,
            url: recording.outline.url,
            event_count: recording.event_count,
            first_index,
            last_index,
            has_page,
        }
    }
}
