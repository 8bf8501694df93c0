//! The actions and the console messages that a Playwright trace lists.

use playhead_formats::trace::{Action, ConsoleMessage, Story};
use playhead_model::{
    Event, Recording,
    run::{Status, Step},
};
use serde_json::json;

use crate::{
    facts::{self, Row},
    run::Run,
};

/// Its actions are a run's steps, or else what a person did.
pub fn story_of(recording: &Recording) -> Story {
    let rows = facts::of(recording);
    let mut actions: Vec<_> = Run::of(recording).steps().map(of_step).collect();
    if actions.is_empty() {
        actions = rows.iter().filter_map(of_activity).collect();
    }
    Story { actions, console: rows.iter().filter_map(of_console).collect() }
}

fn of_activity(row: &Row<'_>) -> Option<Action> {
    let action = row.action.as_ref()?;
    let title = action.action.clone().filter(|name| ["click", "input", "navigation"].contains(&name.as_str()))?;
    let parameters = json!({"target": action.target, "url": row.page.url});
    Some(Action { at_ms: row.event.at_ms, duration_ms: 0.0, title, parameters, error: None })
}

fn of_console(row: &Row<'_>) -> Option<ConsoleMessage> {
    let logged = row.logged.as_ref().filter(|logged| !logged.is_duplicate)?;
    Some(ConsoleMessage { at_ms: row.event.at_ms, level: logged.level.clone(), text: logged.message.clone() })
}

fn of_step((event, step): (&Event, &Step)) -> Action {
    let known = [("selector", &step.selector), ("url", &step.url), ("key", &step.pressed)];
    let error = step.error.as_ref().map(|text| text.to_str().into());
    Action {
        at_ms: event.at_ms,
        duration_ms: step.duration_ms,
        title: step.action.to_str().into(),
        parameters: known.into_iter().filter_map(|(name, text)| Some((name, text.as_ref()?.to_str()))).collect(),
        error: error.or_else(|| (step.status == Status::Failed).then(|| "The step failed.".into())),
    }
}
