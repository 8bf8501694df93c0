//! Learns from the values that one field had. A page may log or send a value at each keystroke, so its beginnings
//! echo too.

use super::Page;
use crate::{
    hit::Hit,
    rule::Rule,
    scan::Scanner,
    shapes,
    slot::{SlotId, Slots, Treatment},
};

const SHORTEST_BEGINNING: usize = 8;

impl Page {
    /// `values` are in the order of time. Without a rule the field is free text, in which a secret may be typed.
    pub(super) fn follow(
        &mut self,
        values: &[SlotId],
        rule: Option<Rule>,
        slots: &Slots<'_>,
        scanner: &mut Scanner<'_>,
    ) {
        let texts: Vec<_> = values.iter().map(|slot| slots.text(*slot)).collect();
        let texts: Vec<_> = texts.iter().map(|text| &**text).collect();
        match rule {
            Some(rule) => learn_values(&texts, rule, scanner),
            None => {
                self.successions.extend(values.windows(2).map(|pair| (pair[0], pair[1])));
                learn_beginnings(&texts, scanner);
            }
        }
    }
}

fn learn_values(texts: &[&str], rule: Rule, scanner: &mut Scanner<'_>) {
    let mut longest = "";
    for (index, text) in texts.iter().enumerate() {
        let is_unfinished = texts.get(index + 1).is_some_and(|next| next.starts_with(text));
        let is_being_deleted = longest.len() > text.len() && longest.starts_with(text);
        if !is_being_deleted {
            longest = text;
        }
        if is_telling(text, rule) || !is_unfinished && !is_being_deleted {
            scanner.learn(text.trim(), rule);
        }
    }
}

/// As in a search box that asks the server at each key.
fn learn_beginnings(texts: &[&str], scanner: &mut Scanner<'_>) {
    for typing in texts.chunk_by(|text, next| next.starts_with(text)).filter(|typing| typing.len() > 1) {
        let mut hits: Vec<Hit> = Vec::new();
        scanner.scan(typing[typing.len() - 1], Treatment::ANY, &mut hits);
        for text in typing {
            let within = hits.get(hits.partition_point(|hit| hit.range.end <= text.len()));
            if let Some((beginning, rule)) = within.and_then(|hit| Some((text.get(hit.range.start..)?, hit.rule)))
                && is_telling(beginning, rule)
            {
                scanner.learn(beginning.trim(), rule);
            }
        }
    }
}

/// A beginning that is a plain word is left alone.
fn is_telling(beginning: &str, rule: Rule) -> bool {
    beginning.len() >= SHORTEST_BEGINNING
        && match rule {
            Rule::Password | Rule::Token => shapes::looks_secret(beginning),
            Rule::Email => shapes::looks_secret(beginning) || beginning.contains('.'),
            Rule::Card | Rule::Iban | Rule::Phone | Rule::GovernmentId => {
                shapes::digit_count(beginning) >= SHORTEST_BEGINNING
            }
            _ => false,
        }
}
