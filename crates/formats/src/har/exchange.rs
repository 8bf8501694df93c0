//! Joins the phases of each request.

use std::collections::HashMap;

use playhead_model::{Event, EventType, Json, json::Tape};

/// In the error of a request that the page gave up itself.
pub const ABORTED: &str = "ERR_ABORTED";

/// One request and its answer. A redirect is one, and the request that follows it is another.
pub struct Exchange {
    /// Of its first event.
    pub seq: u32,
    pub started_at_ms: f64,
    pub responded_at_ms: Option<f64>,
    pub ended_at_ms: Option<f64>,
    /// A later phase's field replaces an earlier one's, unless it is null.
    fields: HashMap<String, Json>,
}

impl Exchange {
    pub fn get(&self, name: &str) -> Option<&Json> {
        self.fields.get(name)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name)?.read(&mut Tape::default()).as_str().map(String::from)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.read(&mut Tape::default()).as_f64()
    }

    fn set(&mut self, name: &str, json: &str) {
        self.fields.insert(name.into(), Json::from_stored(json.to_owned().into()));
    }
}

/// In the order in which they began, with the fields that are `wanted`.
pub fn exchanges(events: &[Event], wanted: fn(&str) -> bool) -> Vec<Exchange> {
    let (mut all, mut tape) = (Vec::<Exchange>::new(), Tape::default());
    let mut open = HashMap::<String, usize>::new();
    for event in events.iter().filter(|event| event.kind == EventType::Network) {
        let data = event.data.read(&mut tape);
        let (id, phase) = (data.get("requestId").map(|id| id.source()), data.get_str("phase").unwrap_or_default());
        let mut known = id.and_then(|id| open.get(id).copied());
        if let Some(hop) = known.take_if(|_| phase == "request").map(|index| &mut all[index])
            && let Some(redirect) = data.get("redirectResponse")
        {
            hop.ended_at_ms = Some(event.at_ms);
            let parts = [("status", "status"), ("statusText", "statusText"), ("headers", "responseHeaders")];
            parts
                .into_iter()
                .filter_map(|(from, to)| Some((to, redirect.get(from)?)))
                .for_each(|(to, it)| hop.set(to, it.source()));
            data.get("url").into_iter().for_each(|url| hop.set("redirectURL", url.source()));
        }
        let index = known.unwrap_or_else(|| {
            all.push(Exchange {
                seq: event.seq,
                started_at_ms: event.at_ms,
                responded_at_ms: None,
                ended_at_ms: None,
                fields: HashMap::new(),
            });
            open.extend(id.map(|id| (id.to_owned(), all.len() - 1)));
            all.len() - 1
        });
        match &*phase {
            "response" => all[index].responded_at_ms = Some(event.at_ms),
            "finished" | "failed" => all[index].ended_at_ms = Some(event.at_ms),
            _ => {}
        }
        for (key, value) in data.entries().filter(|(_, value)| value.source() != "null") {
            if let Some(name) = key.as_str().filter(|name| wanted(name)) {
                all[index].set(&name, value.source());
            }
        }
    }
    all
}
