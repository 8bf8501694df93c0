//! Folds a replay into the few events that rebuild its last state, so that a later part of it stands by itself.

mod page;
mod style;

use std::collections::BTreeMap;

use page::Page;
use playhead_model::{
    Json,
    json::{Tape, Value},
    limits::MIB,
    rrweb::{CARRIED, FULL_SNAPSHOT, INCREMENTAL, INPUT, META, MUTATION},
};
use serde::{Deserialize, Serialize};

/// A larger page is not carried.
pub const MOST_BYTES: usize = 24 * MIB;
/// Of changes to style sheets, which cannot be folded. Later ones are left out.
const MOST_STYLE_BYTES: usize = 4 * MIB;

/// As rrweb spells its start. These are many, and need not be read.
const MOUSE_MOVE: &[u8] = br#"{"type":3,"data":{"source":1,"#;
const SCROLL: i64 = 3;
const VIEWPORT: i64 = 4;
const MEDIA: i64 = 7;
const STYLE_SHEET_RULE: i64 = 8;
const FONT: i64 = 10;
const STYLE_DECLARATION: i64 = 13;
const ADOPTED_STYLE_SHEET: i64 = 15;
const CUSTOM_ELEMENT: i64 = 16;

/// It holds the page as it was recorded.
#[derive(Clone, Serialize, Deserialize)]
pub struct LeadIn {
    /// The `timestamp` of the snapshot that the page began with. It tells one document from another.
    since: Json,
    /// Each one's `type` and `data`.
    events: Vec<(i64, Json)>,
}

/// The texts lie in the events that are folded.
#[derive(Default)]
struct Fold<'a> {
    href: &'a str,
    size: [&'a str; 2],
    since: &'a str,
    offset: &'a str,
    page: Option<Page<'a>>,
    /// What no snapshot holds, by its place in the replay, each with its node.
    rest: BTreeMap<usize, (Option<i64>, &'a str)>,
    /// Of those that a later one replaces: by source, node and property.
    places: BTreeMap<(i64, Option<i64>, [&'a str; 3]), usize>,
    count: usize,
    style_bytes: usize,
}

impl LeadIn {
    /// `None` if these rrweb events hold no snapshot, or their page is too large.
    pub fn after<'a>(events: impl IntoIterator<Item = &'a Json>) -> Option<Self> {
        let (mut fold, mut tape) = (Fold::default(), Tape::default());
        for event in events.into_iter().filter(|event| !event.as_bytes().starts_with(MOUSE_MOVE)) {
            let text = event.as_str();
            tape.read(text).into_iter().for_each(|event| fold.apply(event, text));
        }
        fold.finish().filter(|lead_in| lead_in.bytes() <= MOST_BYTES)
    }

    pub fn bytes(&self) -> usize {
        self.events.iter().map(|(_, data)| data.as_bytes().len()).sum()
    }

    /// As rrweb events of this moment.
    pub fn events_at(&self, timestamp: i64) -> impl Iterator<Item = Json> {
        self.events.iter().map(move |(kind, data)| {
            let since =
                if *kind == FULL_SNAPSHOT { format!(r#","since":{}"#, self.since.as_str()) } else { String::new() };
            let data = data.as_str();
            stored(format!(r#"{{"type":{kind},"data":{data},"timestamp":{timestamp}{since}{CARRIED}"#))
        })
    }
}

impl<'a> Fold<'a> {
    fn apply(&mut self, event: Value<'_>, text: &'a str) {
        let Some(data) = event.get("data") else { return };
        let member = |of: Value<'_>, name| of.get(name).map_or("", |value| &text[value.range()]);
        let size = || [member(data, "width"), member(data, "height")];
        match (event.get_i64("type"), data.get_i64("source")) {
            (Some(META), _) => (self.href, self.size) = (member(data, "href"), size()),
            (Some(FULL_SNAPSHOT), _) => {
                let since = member(event, if event.get("since").is_some() { "since" } else { "timestamp" });
                let page = data.get("node").and_then(|root| Page::of(root, text));
                let offset = member(data, "initialOffset");
                *self = Self { href: self.href, size: self.size, since, offset, page, ..Self::default() };
            }
            (Some(INCREMENTAL), Some(VIEWPORT)) => self.size = size(),
            (Some(INCREMENTAL), Some(MUTATION)) => {
                self.page.iter_mut().for_each(|page| page.mutate(data, text));
                self.forget_typing_before(data);
            }
            (Some(INCREMENTAL), Some(source @ (INPUT | SCROLL | MEDIA))) => self.replace(source, [""; 3], data, text),
            (Some(INCREMENTAL), Some(STYLE_DECLARATION)) => {
                let property = data.get("set").or(data.get("remove")).map_or("", |change| member(change, "property"));
                self.replace(STYLE_DECLARATION, [member(data, "styleId"), member(data, "index"), property], data, text);
            }
            (Some(INCREMENTAL), Some(STYLE_SHEET_RULE | ADOPTED_STYLE_SHEET | FONT | CUSTOM_ELEMENT)) => {
                self.style_bytes += data.range().len();
                if self.style_bytes <= MOST_STYLE_BYTES {
                    self.keep(data, text);
                }
            }
            _ => {}
        }
    }

    fn keep(&mut self, data: Value<'_>, text: &'a str) {
        self.count += 1;
        self.rest.insert(self.count, (data.get_i64("id"), &text[data.range()]));
    }

    fn replace(&mut self, source: i64, property: [&'a str; 3], data: Value<'_>, text: &'a str) {
        self.keep(data, text);
        if let Some(earlier) = self.places.insert((source, data.get_i64("id"), property), self.count) {
            self.rest.remove(&earlier);
        }
    }

    /// rrweb gives a field's current value when it describes the field again.
    fn forget_typing_before(&mut self, mutation: Value<'_>) {
        if self.places.range((INPUT, None, [""; 3])..).next().is_none_or(|((source, ..), _)| *source != INPUT) {
            return;
        }
        let list = |name| mutation.get(name).into_iter().flat_map(Value::items);
        let added = list("adds").filter_map(|add| add.get("node"));
        let has_value = |node: &Value<'_>| node.get("attributes").is_some_and(|it| it.get("value").is_some());
        for node in added.chain(list("attributes").filter(has_value)) {
            if let Some(place) = self.places.remove(&(INPUT, node.get_i64("id"), [""; 3])) {
                self.rest.remove(&place);
            }
        }
    }

    fn finish(self) -> Option<LeadIn> {
        let or = |text: &'a str, otherwise| if text.is_empty() { otherwise } else { text };
        let page = self.page?;
        let (root, additions) = page.write();
        let (href, width, height) = (or(self.href, r#""""#), or(self.size[0], "0"), or(self.size[1], "0"));
        let offset = or(self.offset, r#"{"top":0,"left":0}"#);
        let mut events = vec![
            (META, format!(r#"{{"href":{href},"width":{width},"height":{height}}}"#)),
            (FULL_SNAPSHOT, format!(r#"{{"node":{root},"initialOffset":{offset}}}"#)),
        ];
        events.extend(additions.into_iter().map(|data| (INCREMENTAL, data)));
        let rest = self.rest.into_values().filter(|(node, _)| node.is_none_or(|id| page.has(id)));
        events.extend(style::with_rules_joined(rest.map(|(_, data)| data)).into_iter().map(|data| (INCREMENTAL, data)));
        let events = events.into_iter().map(|(kind, data)| (kind, stored(data))).collect();
        Some(LeadIn { since: stored(or(self.since, "0").into()), events })
    }
}

fn stored(text: String) -> Json {
    Json::from_stored(text.into())
}

#[cfg(test)]
mod tests;
