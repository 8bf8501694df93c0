//! What rrweb's console and network plug-ins recorded, PostHog's forks of them too.

use playhead_model::{EventType, Json, json::Value};
use serde_json::json;

use super::{Derived, Request, body, copied, resource_type};

const END_OF_STACK: &str = "\nEnd of stack for Error object";
const FRAMES: usize = 20;

/// The timing entries that a recorder may be set to report beside requests.
const OTHER_ENTRIES: [&str; 11] = [
    "serverTiming",
    "paint",
    "first-input",
    "event",
    "element",
    "largest-contentful-paint",
    "layout-shift",
    "longtask",
    "long-animation-frame",
    "mark",
    "measure",
];

impl Derived {
    pub(super) fn plugin(&mut self, name: &str, payload: Value<'_>) {
        match name {
            "rrweb/console@1" => self.logged(payload),
            "rrweb/network@1" => {
                payload.get("requests").into_iter().flat_map(Value::items).for_each(|it| self.timed(it))
            }
            "posthog/network@1" => self.numbered(payload),
            _ => {}
        }
    }

    fn logged(&mut self, payload: Value<'_>) {
        let texts = |name| payload.get(name).into_iter().flat_map(Value::items).filter_map(Value::as_str);
        // Each argument is JSON within a string.
        let unquoted = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| text.to_owned());
        let args: Vec<_> = texts("payload").map(|text| unquoted(&text).replace(END_OF_STACK, "")).collect();
        let is_uncaught = args.first().is_some_and(|first| first.starts_with("Uncaught "));
        let frames: Vec<_> = texts("trace").take(FRAMES).filter_map(|line| call_frame(&line)).collect();
        let event = json!({
            "level": payload.get_str("level"), "source": if is_uncaught { "exception" } else { "rrweb" },
            "args": args, "stackTrace": {"callFrames": frames},
        });
        self.push(EventType::Console, Json::of(&event));
    }

    /// A timing entry, to which the plug-in may have added what it saw of a fetch.
    fn timed(&mut self, entry: Value<'_>) {
        let is_request = entry.get_str("entryType").is_none_or(|kind| !OTHER_ENTRIES.contains(&&*kind));
        let Some(url) = entry.get_str("name").or_else(|| entry.get_str("url")).filter(|_| is_request) else { return };
        let time = |name| entry.get(name)?.as_f64();
        let status = ["status", "responseStatus"].iter().find_map(|name| entry.get_i64(name).filter(|it| *it > 0));
        let request = Request {
            // Without a time of day, it is taken to have ended just now.
            start_ms: time("timestamp").map_or(self.at_ms - time("duration").unwrap_or_default(), |it| it - self.start),
            duration_ms: time("duration"),
            url: url.into(),
            method: copied(entry.get("method")),
            resource_type: entry.get_str("initiatorType").and_then(|it| resource_type(&it)),
            status,
            // A browser hides many a status from its timing entries, but not from the code that made the call.
            has_failed: status.is_none() && entry.get("method").is_some(),
            bytes: entry.get_i64("transferSize"),
            headers: ["requestHeaders", "responseHeaders"].map(|name| copied(entry.get(name))),
            bodies: ["requestBody", "responseBody"].map(|name| body(entry.get(name))),
        };
        // Each page load counts its times from 0 again.
        let began = time("startTime").map_or(self.requests.len().to_string(), |it| format!("{} {it}", self.loads));
        self.request(request, began);
    }

    /// PostHog's first form of a timing entry has numbers for its keys.
    fn numbered(&mut self, entry: Value<'_>) {
        let is_request = entry.get_str("0").is_some_and(|kind| kind == "resource" || kind == "navigation");
        let Some(url) = entry.get_str("2").filter(|_| is_request) else { return };
        let request = Request {
            start_ms: entry.get("40").and_then(Value::as_f64).map_or(self.at_ms, |time| time - self.start),
            duration_ms: entry.get("39").and_then(Value::as_f64),
            url: url.into(),
            resource_type: entry.get_str("18").and_then(|it| resource_type(&it)),
            status: entry.get_i64("21").filter(|status| *status > 0),
            bytes: entry.get_i64("22"),
            ..Request::default()
        };
        self.request(request, self.requests.len().to_string());
    }
}

/// From `name (url:line:column)`, or `url:line:column`. Chrome counts both from 0.
fn call_frame(line: &str) -> Option<serde_json::Value> {
    let (function, place) = line.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", line));
    let mut parts = place.rsplitn(3, ':');
    let mut from_zero = || Some(parts.next()?.parse::<u32>().ok()?.saturating_sub(1));
    let (column, line) = (from_zero()?, from_zero()?);
    Some(json!({"functionName": function, "url": parts.next()?, "lineNumber": line, "columnNumber": column}))
}
