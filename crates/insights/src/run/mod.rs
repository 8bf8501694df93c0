//! A run's verdict and measures, from its sanitized events. No executor's own arithmetic is trusted.

pub mod comparison;
mod outcome;
mod shifts;
pub mod streams;
mod time;

use playhead_model::{
    Event, EventType, Invalid, Json, Recording,
    rrweb::is_full_snapshot,
    run::{Findings, Level, Observable, Plan, RunEvent, RunSummary, Step},
};

/// A recording with its `run` events read.
pub(crate) struct Run<'a> {
    recording: &'a Recording,
    events: Vec<(&'a Event, RunEvent)>,
}

/// `None` for a recording that is no run.
pub fn findings(recording: &Recording) -> Option<Findings> {
    let run = Run::of(recording);
    let Plan { scenario, agent, capture } = run.plan()?.clone();
    let assertions = outcome::results(&run, &scenario);
    let (layout, shifts) = shifts::measure(&run);
    let claim = run.events.iter().rev().find_map(|(_, event)| match event {
        RunEvent::Claim { claim, text } => Some((*claim, text.clone())),
        _ => None,
    });
    let ending = run.events.iter().find_map(|(_, event)| match event {
        RunEvent::AgentEnd { ending, text } => Some((*ending, text.clone())),
        _ => None,
    });
    let summary = RunSummary {
        schema_version: RunSummary::SCHEMA_VERSION,
        scenario: scenario.name,
        goal: scenario.goal,
        fixture: scenario.fixture,
        release: scenario.release,
        locale: scenario.locale,
        viewport: scenario.viewport,
        network: scenario.network,
        capture,
        criticality: scenario.criticality,
        agent,
        level: run.level(),
        outcome: outcome::of(&assertions),
        assertion_count: assertions.len(),
        failed_assertions: outcome::failed(&assertions),
        claim: claim.as_ref().map(|it| it.0),
        claim_text: claim.and_then(|it| it.1),
        ending: ending.as_ref().map(|it| it.0),
        ending_text: ending.and_then(|it| it.1),
        step_count: run.steps().count(),
        screenshots_at_ms: streams::screenshot_times(&recording.events),
        goal_to_verification_ms: time::goal_to_verification(&run),
        time: time::split(&run),
        cls: layout.cls,
        action_window_shift: layout.action_window_shift,
        target_displacement_px: layout.displacement,
        displaced_targets: layout.displaced_targets,
        misclicks: layout.misclicks,
    };
    let assertions = Json::of(&assertions);
    let shifts = Json::of(&shifts);
    let mut findings = Findings { summary, assertions, shifts, fingerprints: Vec::new() };
    findings.fingerprints = streams::fingerprints(&run, &findings);
    Some(findings)
}

/// The plan of a run that is being uploaded.
pub fn plan_of(recording: &Recording) -> Result<Plan, Invalid> {
    let run = Run::of(recording);
    let starts = run.events.iter().filter(|(_, event)| matches!(event, RunEvent::Start { .. })).count();
    let plan = run.plan().filter(|_| starts == 1).cloned();
    plan.ok_or_else(|| Invalid::value("must have one run event of the kind start, with the plan").within("events"))
}

impl<'a> Run<'a> {
    /// An event that redaction has left unreadable is skipped, which can only make the verdict more careful.
    pub(crate) fn of(recording: &'a Recording) -> Self {
        let of_run = recording.events.iter().filter(|event| event.kind == EventType::Run);
        Self {
            recording,
            events: of_run.filter_map(|event| Some((event, RunEvent::parse(&event.data).ok()?))).collect(),
        }
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = (&'a Event, &Step)> {
        self.events.iter().filter_map(|(event, data)| match data {
            RunEvent::Step { step } => Some((*event, &**step)),
            _ => None,
        })
    }

    fn plan(&self) -> Option<&Plan> {
        self.events.iter().find_map(|(_, event)| match event {
            RunEvent::Start { plan } => Some(&**plan),
            _ => None,
        })
    }

    fn first(&self, is_it: fn(&RunEvent) -> bool) -> Option<&'a Event> {
        self.events.iter().find(|(_, data)| is_it(data)).map(|(event, _)| *event)
    }

    fn agent_end(&self) -> Option<&'a Event> {
        self.first(|event| matches!(event, RunEvent::AgentEnd { .. }))
    }

    fn observes(&self, what: Observable) -> bool {
        self.events.iter().any(|(_, event)| matches!(event, RunEvent::Observing { page, .. } if page.contains(&what)))
    }

    fn level(&self) -> Level {
        let events = || self.recording.events.iter();
        let has_evidence = |level: &&Level| match level {
            Level::Outcome => true,
            Level::Steps => self.steps().next().is_some(),
            Level::Network => events().any(|event| event.kind == EventType::Network),
            Level::Replay => events().any(|event| is_full_snapshot(event.kind, &event.data)),
            Level::Perception => shifts::are_observed(self) && self.steps().any(|(_, step)| step.perceived.is_some()),
        };
        Level::ALL.iter().take_while(has_evidence).last().copied().unwrap_or(Level::Outcome)
    }
}

/// To a tenth of a millisecond or of a pixel.
fn rounded(number: f64) -> f64 {
    (number.clamp(0.0, 1e15) * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests;
