//! The stylesheets, fonts and images that come beside a page: as events of its replay, or with a release.

use std::collections::{BTreeSet, HashSet};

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
    let mut unseen: HashSet<_> = assets.iter().flat_map(|(_, url)| words(url)).collect();
    let mut unseen_files: HashSet<_> = unseen.iter().map(|word| file_name(word)).collect();
    let of_assets: BTreeSet<_> = assets.iter().map(|(place, _)| *place).collect();
    for (place, event) in events.iter().enumerate().filter(|(_, event)| event.kind == EventType::Replay) {
        let text = event.data.as_str();
        if of_assets.contains(&place) {
            let contents = assets::contents(&event.data).into_iter().flat_map(|content| words(&text[content.range]));
            contents.for_each(|word| _ = unseen_files.remove(file_name(word)));
        } else {
            words(text).for_each(|word| _ = unseen.remove(word));
        }
    }
    let is_named = |url: &str| {
        let Some(name) = words(url).last().map(file_name) else { return false };
        words(url).all(|word| !unseen.contains(word)) || !name.is_empty() && !unseen_files.contains(name)
    };
    (0..assets.len()).filter(|index| is_named(&assets[*index].1)).collect()
}

/// Split at what may stand around an address, in JSON, CSS or a `srcset`. Each is without its fragment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(['"', '\'', '(', ')', ',', ' ', '\\']).filter_map(|word| word.split('#').next());
    words.filter(|word| !word.is_empty())
}

fn file_name(url: &str) -> &str {
    url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

impl Engine {
    /// For a release's asset, as the JSON string that its event would have under `key`.
    pub fn sanitize_asset(&self, key: &str, content: &Json) -> Result<Clean<Json>, Error> {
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
