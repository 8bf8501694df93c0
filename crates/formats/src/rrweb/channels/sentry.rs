//! Sentry's breadcrumbs and spans. Their own times are in seconds.

use playhead_model::{EventType, Json, json::Value};
use serde_json::json;

use super::{Derived, Request, body, copied, resource_type};

impl Derived {
    pub(super) fn breadcrumb(&mut self, crumb: Value<'_>) {
        self.is_of_sentry = true;
        let category = crumb.get_str("category").unwrap_or_default();
        let (source, level) = match &*category {
            "console" => ("sentry", crumb.get_str("level")),
            "sentry.event" | "replay.hydrate-error" => ("exception", Some("error".into())),
            // The replay and the spans have these already, or they are about the recorder.
            "navigation" | "fetch" | "xhr" => return,
            _ if ["ui.", "replay.", "sentry."].iter().any(|start| category.starts_with(start)) => return,
            _ => ("breadcrumb", crumb.get_str("level")),
        };
        let arguments = crumb.get("data").and_then(|data| data.get("arguments")).into_iter().flat_map(Value::items);
        let mut args: Vec<_> = arguments.filter_map(|it| body(it.get("stack").or(Some(it)))).collect();
        if args.is_empty() {
            args.push(crumb.get_str("message").unwrap_or(category).into());
        }
        let level = level.map(|level| if level == "fatal" { "error".into() } else { level });
        let event = json!({"level": level.as_deref().unwrap_or("info"), "source": source, "args": args});
        self.push(EventType::Console, Json::of(&event));
    }

    pub(super) fn span(&mut self, span: Value<'_>) {
        self.is_of_sentry = true;
        let (op, Some(url)) = (span.get_str("op").unwrap_or_default(), span.get_str("description")) else { return };
        let initiator = match op.split_once('.') {
            Some(("navigation", "push")) => return self.navigation(Some(&url)),
            Some(("navigation", _)) => "navigation",
            Some(("resource", initiator)) => initiator,
            _ => return,
        };
        let ms = |name| Some(span.get(name)?.as_f64()? * 1000.0);
        let about = |name| span.get("data")?.get(name);
        let status = span.get("data").and_then(|data| data.get_i64("statusCode")).filter(|status| *status > 0);
        let sides = |part| ["request", "response"].map(|side| about(side)?.get(part));
        let request = Request {
            start_ms: ms("startTimestamp").map_or(self.at_ms, |time| time - self.start),
            duration_ms: ms("endTimestamp")
                .zip(ms("startTimestamp"))
                .map(|(end, start)| ((end - start) * 10.0).round() / 10.0),
            url: url.into(),
            method: copied(about("method")),
            resource_type: resource_type(initiator),
            status,
            has_failed: status.is_none() && matches!(initiator, "fetch" | "xhr"),
            bytes: about("size").and_then(Value::as_i64),
            headers: sides("headers").map(copied),
            bodies: sides("body").map(body),
        };
        self.request(request, self.requests.len().to_string());
    }
}
