//! Joins the phases of each request.

use std::collections::HashMap;

use playhead_model::{Event, EventType, json::Tape};

/// In the error of a request that the page gave up itself.
pub const ABORTED: &str = "ERR_ABORTED";

/// Those of its events' fields that a request keeps.
const FIELDS: [&str; 22] = [
    "requestId",
    "phase",
    "method",
    "url",
    "name",
    "status",
    "durationMs",
    "error",
    "resourceType",
    "mimeType",
    "encodedDataLength",
    "statusText",
    "protocol",
    "timing",
    "requestHeaders",
    "requestBody",
    "responseHeaders",
    "responseBody",
    "responseBodyEncoding",
    "bodyOmitted",
    "redirectResponse",
    "redirectURL",
];

/// One request and its answer. A redirect is one, and the request that follows it is another.
pub struct Exchange<'a> {
    /// Of its first event.
    pub seq: u32,
    pub started_at_ms: f64,
    pub responded_at_ms: Option<f64>,
    pub ended_at_ms: Option<f64>,
    /// A later phase's field replaces an earlier one's, unless it is null.
    fields: Vec<(&'static str, &'a str)>,
}

impl<'a> Exchange<'a> {
    /// As JSON.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        debug_assert!(FIELDS.contains(&name), "{name} is not kept");
        self.fields.iter().find(|(it, _)| *it == name).map(|(_, json)| *json)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        Tape::default().read(self.get(name)?).ok()?.as_str().map(String::from)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        Tape::default().read(self.get(name)?).ok()?.as_f64()
    }

    fn set(&mut self, name: &'static str, json: &'a str) {
        self.fields.retain(|(it, _)| *it != name);
        self.fields.push((name, json));
    }
}

/// In the order in which they began.
pub fn exchanges(events: &[Event]) -> Vec<Exchange<'_>> {
    let (mut all, mut tape) = (Vec::<Exchange<'_>>::new(), Tape::default());
    let mut open = HashMap::<&str, usize>::new();
    for event in events.iter().filter(|event| event.kind == EventType::Network) {
        let (text, data) = (event.data.as_str(), event.data.read(&mut tape));
        let (id, phase) =
            (data.get("requestId").map(|id| &text[id.range()]), data.get_str("phase").unwrap_or_default());
        let mut known = id.and_then(|id| open.get(id).copied());
        if let Some(hop) = known.take_if(|_| phase == "request").map(|index| &mut all[index])
            && let Some(redirect) = data.get("redirectResponse")
        {
            hop.ended_at_ms = Some(event.at_ms);
            let parts = [("status", "status"), ("statusText", "statusText"), ("headers", "responseHeaders")];
            parts
                .into_iter()
                .filter_map(|(from, to)| Some((to, redirect.get(from)?)))
                .for_each(|(to, it)| hop.set(to, &text[it.range()]));
            data.get("url").into_iter().for_each(|url| hop.set("redirectURL", &text[url.range()]));
        }
        let index = known.unwrap_or_else(|| {
            all.push(Exchange {
                seq: event.seq,
                started_at_ms: event.at_ms,
                responded_at_ms: None,
                ended_at_ms: None,
                fields: Vec::new(),
            });
            open.extend(id.map(|id| (id, all.len() - 1)));
            all.len() - 1
        });
        match &*phase {
            "response" => all[index].responded_at_ms = Some(event.at_ms),
            // One of a socket's messages is no body of its request.
            "message" if known.is_some() => continue,
            "finished" | "failed" => all[index].ended_at_ms = Some(event.at_ms),
            _ => {}
        }
        for (key, value) in data.entries().filter(|(_, value)| value.source() != "null") {
            if let Some(name) = FIELDS.iter().find(|name| key.is_text(name)) {
                all[index].set(name, &text[value.range()]);
            }
        }
    }
    all
}
