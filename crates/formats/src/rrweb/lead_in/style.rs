//! Folds changes of styles.

use std::collections::BTreeMap;

use playhead_model::{
    Json,
    json::{Tape, Value},
};

/// Of the attribute, as JSON.
pub(super) const NAME: &str = r#""style""#;

/// A `style` attribute after changes to some of its properties. Each is a value, a value with its priority, or `false`.
pub(super) fn changed(before: Option<&str>, changes: &BTreeMap<&str, &str>) -> Json {
    let mut tape = Tape::default();
    let mut text_of = |json: &str| Some(tape.read(json).ok()?.as_str()?.into_owned());
    let before = before.and_then(&mut text_of).unwrap_or_default();
    let changes: BTreeMap<_, _> = changes.iter().filter_map(|(name, value)| Some((text_of(name)?, *value))).collect();
    let is_kept = |declaration: &&str| declaration.split_once(':').is_some_and(|it| !changes.contains_key(it.0.trim()));
    let mut all: Vec<_> = declarations(&before).filter(is_kept).map(|it| it.trim().to_owned()).collect();
    for (name, change) in &changes {
        let Ok(change) = tape.read(change) else { continue };
        let mut parts = std::iter::once(change).chain(change.items()).filter_map(Value::as_str);
        let Some(value) = parts.next() else { continue };
        let priority = if parts.next().is_some_and(|it| it == "important") { " !important" } else { "" };
        all.push(format!("{name}: {value}{priority}"));
    }
    Json::of(&all.join("; "))
}

/// A semicolon within brackets or quotes, as in a `data:` URL, ends nothing.
fn declarations(style: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0usize, None, false);
    style.split(move |character| {
        match (character, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', _) => is_escaped = true,
            (_, Some(opener)) => quote = quote.filter(|_| character != opener),
            ('"' | '\'', None) => quote = Some(character),
            ('(', None) => depth += 1,
            (')', None) => depth = depth.saturating_sub(1),
            _ => return character == ';' && depth == 0,
        }
        false
    })
}

/// Libraries insert thousands of rules one at a time. Neighbours that only add to the same sheet become one event.
pub(super) fn with_rules_joined<'a>(events: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut joined, mut tape, mut sheet) = (Vec::<String>::new(), Tape::default(), None);
    for data in events {
        let Ok(event) = tape.read(data) else { continue };
        let only_adds = event.get_i64("source") == Some(super::STYLE_SHEET_RULE) && event.entries().count() == 3;
        let adds = event.get("adds").filter(|adds| only_adds && adds.items().next().is_some());
        // What stands before the rules names the sheet.
        let parts = adds.map(Value::range).filter(|it| it.end + 1 == data.len()).map(|it| data.split_at(it.start + 1));
        match (parts, joined.last_mut()) {
            (Some((head, rules)), Some(last)) if sheet == Some(head) => {
                last.truncate(last.len() - "]}".len());
                last.extend([",", rules]);
            }
            _ => joined.push(data.into()),
        }
        sheet = parts.map(|(head, _)| head);
    }
    joined
}
