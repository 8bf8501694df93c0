//! Playwright's calls as a run's steps, and as the activity that a page would have reported.

use playhead_model::{
    EventType, Invalid, Json, Text,
    json::Value,
    run::{RunEvent, Status, Step, TimeUse},
};

use crate::{object::Object, timeline::Timeline};

/// Other classes route requests, or manage contexts and the tracing itself.
const PAGE_CLASSES: [&str; 3] = ["Frame", "Page", "ElementHandle"];

pub(super) struct Call {
    pub(super) start: f64,
    pub(super) end: Option<f64>,
    /// The fields of an activity, of the element that a snapshot marks.
    pub(super) target: Vec<(&'static str, String)>,
    step: Step,
    /// Only to take it out of an error's message.
    typed: Option<String>,
}

impl Call {
    pub(super) fn begun(line: Value<'_>, start: f64) -> Option<Self> {
        let (class, method) = (line.get_str("class")?, line.get_str("method")?);
        if !PAGE_CLASSES.contains(&&*class) || method.starts_with("__") || method == "waitForEventInfo" {
            return None;
        }
        let parameter = |name| line.get("params")?.get_str(name);
        let text = |name| parameter(name).map(|it| Text::from(&*it));
        // A key that is one character, with or without modifiers, may be part of a password.
        let is_named = |key: &str| {
            let last = key.rsplit('+').next().unwrap_or(key);
            last.chars().count() > 1 && !["Key", "Digit", "Numpad"].iter().any(|start| last.starts_with(start))
        };
        let step = Step {
            action: action_of(&method).into(),
            duration_ms: 0.0,
            status: Status::Failed,
            selector: text("selector"),
            url: text("url"),
            pressed: text("key").filter(|key| is_named(&key.to_str())),
            error: Some("The trace ends before this step does.".into()),
            perceived_at_ms: None,
            perceived: None,
            acted: None,
            point: None,
        };
        let typed = parameter("value").or_else(|| parameter("text")).filter(|it| !it.is_empty()).map(String::from);
        Some(Self { start, end: None, target: Vec::new(), step, typed })
    }

    pub(super) fn finish(&mut self, line: Value<'_>, end: f64) {
        let error = line.get("error").filter(|error| error.source() != "null");
        self.end = Some(end);
        self.step.duration_ms = ((end - self.start).max(0.0) * 1000.0).round() / 1000.0;
        self.step.status = if error.is_some() { Status::Failed } else { Status::Passed };
        self.step.error = error.map(|error| {
            // The lines after the first repeat the call, with its arguments.
            let message = error.get_str("message").unwrap_or_default();
            let first = message.lines().next().unwrap_or_default();
            self.typed
                .as_ref()
                .map_or_else(|| first.to_owned(), |typed| first.replace(typed, "[redacted]"))
                .as_str()
                .into()
        });
    }

    pub(super) fn add_to(self, timeline: &mut Timeline) -> Result<(), Invalid> {
        let action = self.step.action.to_str().into_owned();
        let cause = match &*action {
            "navigate" => Some(TimeUse::Navigation),
            "wait" => Some(TimeUse::ToolWait),
            _ => None,
        };
        let activity = match &*action {
            "click" => Some(Object::default().with("action", "click")),
            "fill" | "select" => Some(Object::default().with("action", "input").with("valueMasked", true)),
            _ => None,
        };
        if let Some((activity, end)) = activity.zip(self.end).filter(|_| self.step.status == Status::Passed) {
            let activity = self.target.iter().fold(activity, |object, (name, text)| object.with(name, text));
            timeline.push(end, EventType::Activity, activity.finish())?;
        }
        let wait = cause.map(|cause| RunEvent::Wait { cause, duration_ms: self.step.duration_ms, text: None });
        let mut events = [RunEvent::Step { step: self.step.into() }].into_iter().chain(wait);
        events.try_for_each(|event| timeline.push(self.start, EventType::Run, Json::of(&event)))
    }
}

fn action_of(method: &str) -> &str {
    match method {
        "goto" | "reload" | "goBack" | "goForward" => "navigate",
        "click" | "dblclick" | "tap" | "check" | "uncheck" | "mouseClick" => "click",
        "fill" | "type" | "keyboardType" | "keyboardInsertText" => "fill",
        "selectOption" => "select",
        "press" | "keyboardPress" => "key",
        _ if method.starts_with("waitFor") => "wait",
        _ => method,
    }
}
