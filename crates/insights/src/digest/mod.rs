//! What went wrong in a recording, in a size that a model can read at a glance.

mod actions;
mod problems;

use actions::Actions;
use playhead_model::{Event, EventType, Json, Outline, RecordingId, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::stacks::SourceMaps;

/// As JSON.
pub const LARGEST: usize = 6 * 1024;
pub const CHANNELS: [EventType; 3] = [EventType::Activity, EventType::Console, EventType::Network];
const GAPS_SHOWN: usize = 8;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    pub recording_id: RecordingId,
    pub url: String,
    pub duration_ms: u32,
    pub totals: Totals,
    /// In order of time. If not all fit, the first of each kind do.
    pub problems: Vec<Problem>,
    pub problems_omitted: usize,
    pub last_actions: Vec<Action>,
    /// What the recorder says it missed.
    pub coverage_gaps: Vec<String>,
    pub coverage_gaps_omitted: usize,
    /// They have no events, so the lack of a problem in them shows nothing.
    pub empty_channels: Vec<EventType>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub errors: usize,
    pub warnings: usize,
    pub requests: usize,
    pub failed_requests: usize,
    pub actions: usize,
}

named_enum! {
    /// The gravest first.
    pub enum ProblemKind {
        Exception = "exception",
        /// No answer came, or one of 500 or more.
        FailedRequest = "failed_request",
        ConsoleError = "console_error",
        /// An answer from 400 to 499.
        RefusedRequest = "refused_request",
        AbortedRequest = "aborted_request",
    }
}

/// Its first occurrence, and how many there are.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub kind: ProblemKind,
    pub seq: u32,
    pub at_ms: u32,
    pub count: usize,
    pub text: String,
    /// Where an error was thrown, or the start of a response's body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    pub actions_before: Vec<Action>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub seq: u32,
    pub at_ms: u32,
    pub text: String,
}

/// `events` need hold only the [`CHANNELS`], each in its order.
pub fn digest(id: RecordingId, outline: &Outline, events: &[Event], maps: &SourceMaps) -> Digest {
    let (actions, (found, totals)) = (Actions::of(events), problems::find(events, maps));
    let mut gaps = outline.coverage_gaps().map(|entry| {
        let detail = entry.detail.as_ref().map(|detail| format!(": {}", detail.to_str())).unwrap_or_default();
        cut(&format!("{} is {}{detail}", entry.channel.to_str(), entry.status.to_str()), 200)
    });
    let mut digest = Digest {
        recording_id: id,
        url: cut(&outline.url, 200),
        duration_ms: outline.duration_ms,
        totals: Totals { actions: actions.count(), ..totals },
        problems: Vec::new(),
        problems_omitted: found.len(),
        last_actions: actions.before(u32::MAX),
        coverage_gaps: gaps.by_ref().take(GAPS_SHOWN).collect(),
        coverage_gaps_omitted: gaps.count(),
        empty_channels: CHANNELS.into_iter().filter(|kind| events.iter().all(|event| event.kind != *kind)).collect(),
    };
    for problem in by_turns(found) {
        digest.problems.push(Problem { actions_before: actions.before(problem.seq), ..problem });
        if Json::of(&digest).as_bytes().len() > LARGEST {
            digest.problems.pop();
            break;
        }
        digest.problems_omitted -= 1;
    }
    digest.problems.sort_by_key(|problem| problem.seq);
    digest
}

/// The first of each kind, then the second of each, so that a flood of one kind hides no other.
fn by_turns(found: Vec<Problem>) -> impl Iterator<Item = Problem> {
    let mut seen = [0; ProblemKind::ALL.len()];
    let with_turn = |problem: Problem| {
        seen[problem.kind as usize] += 1;
        (seen[problem.kind as usize], problem)
    };
    let mut all: Vec<_> = found.into_iter().map(with_turn).collect();
    all.sort_by_key(|(turn, problem)| (problem.kind == ProblemKind::AbortedRequest, *turn, problem.kind));
    all.into_iter().map(|(_, problem)| problem)
}

/// One line of about so many bytes of JSON.
fn cut(text: &str, most: usize) -> String {
    let mut line = String::new();
    let mut bytes = 0;
    let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    for character in words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1) {
        bytes += character.len_utf8() + usize::from(matches!(character, '"' | '\\'));
        if bytes > most {
            return line + "…";
        }
        line.push(character);
    }
    line
}

#[cfg(test)]
mod tests;
