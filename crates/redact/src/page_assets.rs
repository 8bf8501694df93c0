//! The stylesheets, fonts and images that come beside a page: as events of its replay, or with a release.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use playhead_formats::rrweb::assets::{self, TAG};
use playhead_model::{
    Event, EventType, Json,
    json::{Tape, Value},
    rrweb::{self, CUSTOM},
};

use crate::{
    Clean, Engine, Error,
    engine::{AS_RECORDED, in_place},
    secrets::Secrets,
    steps::{self, Document, Origin},
};

pub(crate) fn is_asset(event: Value<'_>) -> bool {
    event.get_i64("type") == Some(CUSTOM)
        && event.get("data").and_then(|data| data.get("tag")).is_some_and(|it| it.is_text(TAG))
}

/// The address of each asset as JSON spells it, by the place of its event.
pub(crate) fn addresses(events: &[Event]) -> Vec<(usize, String)> {
    let mut tape = Tape::default();
    let is_custom = |event: &Event| event.kind == EventType::Replay && rrweb::type_of(&event.data) == Some(CUSTOM);
    let address = |(place, event): (usize, &Event)| {
        let event = Some(event.data.read(&mut tape)).filter(|event| is_asset(*event))?;
        let url = event.get("data")?.get("payload")?.get("url").and_then(Value::literal);
        Some((place, url.unwrap_or_default().to_owned()))
    };
    events.iter().enumerate().filter(|(_, event)| is_custom(event)).filter_map(address).collect()
}

/// Empties each asset whose address redaction has changed, since it is then somebody's own. With `hides_elements`, also
/// each that the page no longer names. Gives how many it emptied.
pub(crate) fn withhold(events: &mut [Event], before: &[(usize, String)], hides_elements: bool) -> u32 {
    if before.is_empty() {
        return 0;
    }
    let unchanged: BTreeSet<_> = addresses(events).into_iter().collect();
    let named = hides_elements.then(|| still_named(events, before));
    let mut count = 0;
    for (index, asset) in before.iter().enumerate() {
        if unchanged.contains(asset) && named.as_ref().is_none_or(|named| named.contains(&index)) {
            continue;
        }
        let data = &mut events[asset.0].data;
        let filled = assets::contents(data).into_iter().filter(|content| content.range.len() > r#""""#.len());
        let changes: Vec<_> = filled.map(|content| (content.range, r#""""#)).collect();
        count += u32::from(!changes.is_empty());
        *data = assets::with_values(data, &changes);
    }
    count
}

/// The indexes of those that another replay event names. A stylesheet may name one by its file's name alone.
fn still_named(events: &[Event], assets: &[(usize, String)]) -> BTreeSet<usize> {
    let file_name =
        |url: &'_ str| url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).map(String::from);
    let patterns = assets.iter().flat_map(|(_, url)| {
        let name = file_name(url).filter(|name| !name.is_empty()).unwrap_or_else(|| url.clone());
        [url.clone(), name]
    });
    let Ok(search) = AhoCorasick::new(patterns.map(|it| if it.is_empty() { "\0".into() } else { it })) else {
        return BTreeSet::new();
    };
    let of_assets: BTreeSet<_> = assets.iter().map(|(place, _)| *place).collect();
    let mut named = BTreeSet::new();
    for (place, event) in events.iter().enumerate().filter(|(_, event)| event.kind == EventType::Replay) {
        let found = search.find_overlapping_iter(event.data.as_bytes()).map(|it| it.pattern().as_usize());
        let counts = |pattern: &usize| {
            assets[pattern / 2].0 != place && (pattern.is_multiple_of(2) || of_assets.contains(&place))
        };
        named.extend(found.filter(counts).map(|pattern| pattern / 2));
    }
    named
}

impl Engine {
    /// For a release's asset, as the JSON string that its event would have under `key`.
    pub fn sanitize_asset(&self, key: &str, content: &str) -> Result<Clean<Json>, Error> {
        let content = Json::of(&content);
        let event =
            format!(r#"{{"type":{CUSTOM},"data":{{"tag":"{TAG}","payload":{{"{key}":{}}}}}}}"#, content.as_str());
        let documents = [Document { text: &event, origin: Origin::Event(EventType::Replay) }];
        let (written, _) =
            steps::redact(&documents, &self.rules, AS_RECORDED, Secrets::numbered_after(0), None, |_| {})?;
        let event = in_place(vec![Json::from_stored(event.into())], written).remove(0);
        let range = assets::contents(&event).pop().expect("redaction keeps a string a string").range;
        Ok(self.passed(Json::from_stored(event.into_bytes().slice(range))))
    }
}
