//! Writes the documents that have findings anew. All else is copied as it was spelled.

use std::collections::BTreeMap;

use foldhash::HashMap;
use playhead_model::json;

use crate::{
    hit::{Hit, Replacement},
    rule::Rule,
    scan::{Scanner, view::View},
    slot::{Slot, SlotId, Slots, Spelling, Treatment},
};

/// The hits of each slot, as ranges of its decoded text.
pub(crate) type Findings = HashMap<SlotId, Vec<Hit>>;

/// One span that was changed.
pub(crate) struct Change<'a> {
    pub(crate) document: usize,
    pub(crate) rule: Rule,
    pub(crate) was: &'a str,
}

/// Gives the new text of each document that changed.
pub(crate) fn write(
    slots: &Slots<'_>,
    findings: Findings,
    scanner: &mut Scanner<'_>,
    mut report: impl FnMut(Change<'_>),
) -> BTreeMap<usize, String> {
    let mut findings: Vec<_> = findings.into_iter().filter(|(_, hits)| !hits.is_empty()).collect();
    findings.sort_unstable_by_key(|(slot, _)| (slots.all[*slot].document, slots.all[*slot].start));
    let mut written = BTreeMap::new();
    for of_document in findings.chunk_by(|left, right| slots.all[left.0].document == slots.all[right.0].document) {
        let document = slots.all[of_document[0].0].document as usize;
        let source = slots.documents[document];
        let mut output = Output { source, text: String::with_capacity(source.len()), copied: 0 };
        for (slot, hits) in of_document {
            output.slot(slots.all[*slot], slots.literal(*slot), hits, scanner, |rule, was| {
                report(Change { document, rule, was })
            });
        }
        if output.copied > 0 {
            written.insert(document, output.text + &source[output.copied..]);
        }
    }
    written
}

struct Output<'a> {
    source: &'a str,
    text: String,
    copied: usize,
}

impl Output<'_> {
    fn slot(
        &mut self,
        slot: Slot,
        literal: &str,
        hits: &[Hit],
        scanner: &mut Scanner<'_>,
        mut report: impl FnMut(Rule, &str),
    ) {
        let (start, end) = (slot.start as usize, slot.end as usize);
        let view = (slot.spelling == Spelling::Escaped).then(|| View::new(literal, json::escapes(literal))).flatten();
        let text = view.as_ref().map_or(literal, |view| &view.text);
        let mut render = |hit: &Hit| match hit.with {
            Replacement::Marker { .. } | Replacement::Text(_) if slot.on_page => {
                scanner.render(&Hit { with: Replacement::Mask, ..hit.clone() }, text)
            }
            _ => scanner.render(hit, text),
        };
        match slot.treatment {
            Treatment::Set(flag) => self.replace(start, end, if flag { "true" } else { "false" }),
            Treatment::Replace { with, .. } if with.json() == &self.source[start..end] || text.is_empty() => {}
            Treatment::Replace { rule, with } => {
                let json = with.json();
                self.replace(start, end, json);
                report(rule, text);
            }
            // A marker is no number, so this is the one place where a value changes its type.
            _ if !slot.has_quotes() => {
                self.replace(start, end, &format!("\"{}\"", escaped(&render(&hits[0]))));
                report(hits[0].rule, text);
            }
            _ => {
                for hit in hits {
                    let (was, replacement) = (&text[hit.range.clone()], render(hit));
                    if replacement != was {
                        let range = view.as_ref().map_or(hit.range.clone(), |view| view.source_range(&hit.range));
                        self.replace(start + 1 + range.start, start + 1 + range.end, &escaped(&replacement));
                        report(hit.rule, was);
                    }
                }
            }
        }
    }

    fn replace(&mut self, start: usize, end: usize, with: &str) {
        self.text.push_str(&self.source[self.copied..start]);
        self.text.push_str(with);
        self.copied = end;
    }
}

fn escaped(text: &str) -> String {
    let mut literal = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            '\t' => literal.push_str("\\t"),
            ..' ' => literal.push_str(&format!("\\u{:04x}", character as u32)),
            _ => literal.push(character),
        }
    }
    literal
}
