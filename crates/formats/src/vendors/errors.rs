//! An error as both SDKs report it: exceptions, each with a type, a value and frames.

use std::fmt::Write;

use playhead_model::json::Value;

use crate::object::Object;

const MOST_EXCEPTIONS: usize = 5;
const MOST_FRAMES: usize = 50;

/// A console event. The first exception is the one that was thrown, and the others are its causes.
///
/// `uncaught` is its `source` if the page did not handle it.
pub(super) fn console_event<'a>(exceptions: impl Iterator<Item = Value<'a>>, uncaught: &str) -> Object {
    let exceptions: Vec<_> = exceptions.take(MOST_EXCEPTIONS).collect();
    let is_handled = exceptions.first().and_then(|first| first.get("mechanism")?.get("handled")?.as_bool());
    let args: Vec<_> = exceptions.into_iter().map(as_a_browser_prints).collect();
    let source = if is_handled == Some(false) { uncaught } else { "captured" };
    Object::default().with("level", "error").with("source", source).with("args", args)
}

fn as_a_browser_prints(exception: Value<'_>) -> String {
    let head: Vec<_> = ["type", "value"].into_iter().filter_map(|name| exception.get_str(name)).collect();
    let mut text = head.join(": ");
    let frames = exception.get("stacktrace").and_then(|trace| trace.get("frames"));
    // The innermost comes last.
    let frames: Vec<_> = frames.into_iter().flat_map(Value::items).collect();
    for frame in frames.into_iter().rev().take(MOST_FRAMES) {
        let number = |name| frame.get_i64(name).unwrap_or_default();
        let file = frame.get_str("filename").unwrap_or_default();
        let place = format!("{file}:{}:{}", number("lineno"), number("colno"));
        let _ = match frame.get_str("function").filter(|name| name != "?") {
            Some(function) => write!(text, "\n    at {function} ({place})"),
            None => write!(text, "\n    at {place}"),
        };
    }
    text
}
