//! The engine's steps, over any set of JSON documents that belong together.

use std::collections::BTreeMap;

use playhead_model::{EventType, Privacy, json::Tape};

use crate::{
    Error,
    echo::Echo,
    hit,
    page::{Page, joined, joined::Piece, typing},
    policy::Ruleset,
    repeats::Repeats,
    rule::Rule,
    scan::{Pass, Scanner},
    secrets::Secrets,
    slot::{Slots, Syntax, Treatment},
    walk::Walk,
    write::{self, Change, Findings},
};

#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    pub(crate) text: &'a str,
    /// `None` for what is no event.
    pub(crate) kind: Option<EventType>,
}

/// Gives the new text of each document that changed, by its index.
pub(crate) fn redact(
    documents: &[Document<'_>],
    rules: &Ruleset,
    privacy: Privacy,
    secrets: Secrets,
    report: impl FnMut(Change<'_>),
) -> Result<BTreeMap<usize, String>, Error> {
    let mut scanner = Scanner::new(rules, secrets);
    let (mut slots, mut page) = read_structure(documents, rules, privacy)?;
    page.settle(&mut slots, privacy, &mut scanner);
    let runs = page.runs.all();
    let mut repeats = Repeats::among(slots.all.len());
    let mut suspects = learn(&slots, &runs, &mut repeats, &mut scanner);
    add_echoes(&mut suspects, &mut scanner)?;
    let mut findings = find(&suspects, &slots, &runs, &repeats, &mut scanner);
    typing::spread(&page.successions, &slots, &mut findings);
    Ok(write::write(&slots, findings, &mut scanner, report))
}

fn read_structure<'a>(
    documents: &[Document<'a>],
    rules: &Ruleset,
    privacy: Privacy,
) -> Result<(Slots<'a>, Page), Error> {
    // Room that stays untouched costs nothing, and growing would copy.
    let bytes: usize = documents.iter().map(|document| document.text.len()).sum();
    let mut slots = Slots { documents: Vec::with_capacity(documents.len()), all: Vec::with_capacity(bytes / 64) };
    let (mut page, mut tape) = (Page::with_room_for(bytes / 80), Tape::default());
    for document in documents {
        slots.documents.push(document.text);
        Walk { rules, privacy, slots: &mut slots, page: &mut page }.document(tape.read(document.text)?, document.kind);
    }
    Ok((slots, page))
}

/// Gives the slots that have hits, and after them the runs, numbered on from the slots. Repeats are left out.
fn learn<'a>(slots: &Slots<'a>, runs: &[&[Piece]], repeats: &mut Repeats<'a>, scanner: &mut Scanner<'_>) -> Vec<usize> {
    let shortest = scanner.shortest_read();
    let (mut suspects, mut hits) = (Vec::new(), Vec::new());
    let mut scan = |owner: usize, text: &str, treatment| {
        scanner.scan(text, treatment, &mut hits);
        if let Pass::Learning(seen) = &mut scanner.pass {
            seen.belong_to(owner);
        }
        suspects.extend((!hits.is_empty()).then_some(owner));
        hits.clear();
    };
    for (id, slot) in slots.all.iter().enumerate() {
        let is_too_short = matches!(slot.treatment, Treatment::Scan(_)) && slot.literal_length() < shortest;
        if !is_too_short && !repeats.note(id, slots) {
            scan(id, &slots.text(id), slot.treatment);
        }
    }
    let (mut text, mut places) = (String::new(), Vec::new());
    for (index, run) in runs.iter().enumerate() {
        if run.iter().any(|piece| slots.all[piece.slot].treatment == Treatment::ANY) {
            joined::join(run, slots, &mut text, &mut places);
            scan(slots.all.len() + index, &text, Treatment::Scan(Syntax::Joined));
        }
    }
    suspects
}

fn add_echoes(suspects: &mut Vec<usize>, scanner: &mut Scanner<'_>) -> Result<(), Error> {
    let mut echo = None;
    if let (Pass::Learning(seen), true) = (&scanner.pass, scanner.rules.is_on(Rule::Echo)) {
        echo = Echo::of(&scanner.secrets, seen.bytes()).map_err(|_| Error::TooManySecrets)?;
        suspects.extend(echo.iter().flat_map(|echo| seen.owners_with_echoes(echo)));
        suspects.sort_unstable();
        suspects.dedup();
    }
    scanner.pass = Pass::Removing(echo);
    Ok(())
}

fn find(
    suspects: &[usize],
    slots: &Slots<'_>,
    runs: &[&[Piece]],
    repeats: &Repeats<'_>,
    scanner: &mut Scanner<'_>,
) -> Findings {
    let (single, of_runs) = suspects.split_at(suspects.partition_point(|owner| *owner < slots.all.len()));
    let mut hits_of = |text: &str, treatment| {
        let mut hits = Vec::new();
        scanner.scan(text, treatment, &mut hits);
        hits
    };
    let mut findings: Findings =
        single.iter().map(|id| (*id, hits_of(&slots.text(*id), slots.all[*id].treatment))).collect();
    for (first, repeat) in repeats.pairs() {
        if let Some(hits) = findings.get(&first).cloned() {
            findings.insert(repeat, hits);
        }
    }
    let (mut text, mut places, mut parts) = (String::new(), Vec::new(), Vec::new());
    for run in of_runs.iter().map(|owner| runs[owner - slots.all.len()]) {
        joined::join(run, slots, &mut text, &mut places);
        for hit in hits_of(&text, Treatment::Scan(Syntax::Joined)) {
            parts.extend(joined::split(&hit, run, &places, |slot| findings.get(&slot).map_or(&[], Vec::as_slice)));
        }
    }
    parts.retain(|(slot, part)| !part.range.is_empty() && slots.all[*slot].treatment == Treatment::ANY);
    parts.sort_by_key(|(slot, _)| *slot);
    for of_slot in parts.chunk_by(|left, right| left.0 == right.0) {
        let hits = findings.entry(of_slot[0].0).or_default();
        hits.extend(of_slot.iter().map(|(_, part)| part.clone()));
        hit::merge(hits, 0);
    }
    findings
}
