//! The engine's steps, over any set of JSON documents that belong together.

use std::collections::BTreeMap;

use playhead_model::{EventType, Privacy, json::Tape};

use crate::{
    Error, Imprint, Knowledge,
    echo::Echo,
    groups::Groups,
    page::{Page, typing},
    policy::Ruleset,
    repeats::Repeats,
    rule::Rule,
    scan::{Pass, Scanner},
    secrets::Secrets,
    slot::{Slots, Treatment},
    walk::Walk,
    write::{self, Change, Findings},
};

/// They bound the memory: searching for a secret takes a kilobyte, and a change about a tenth of that.
pub(crate) const MOST_SECRETS: usize = 250_000;
pub(crate) const MOST_CHANGES: usize = 4_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    pub(crate) text: &'a str,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Event(EventType),
    /// The text of a thread.
    Reviewer,
    Other,
}

/// Gives the new text of each document that changed, by its index, and all the secrets.
pub(crate) fn redact(
    documents: &[Document<'_>],
    rules: &Ruleset,
    privacy: Privacy,
    secrets: Secrets,
    mut session: Option<&mut Knowledge>,
    report: impl FnMut(Change<'_>),
) -> Result<(BTreeMap<usize, String>, Secrets), Error> {
    let mut scanner = Scanner::new(rules, secrets);
    let (mut slots, mut page) = read_structure(documents, rules, privacy)?;
    session.iter().for_each(|known| known.teach(&mut scanner, &mut page));
    page.settle(&mut slots, privacy, &mut scanner);
    let mut groups = Groups::of(page.runs.all(&slots), &slots);
    let mut repeats = Repeats::among(slots.all.len());
    let mut suspects = learn(&slots, &mut groups, &mut repeats, &mut scanner)?;
    if let (Some(known), Pass::Learning(seen)) = (&mut session, &scanner.pass) {
        known.imprint = seen.keys().map(Imprint);
    }
    add_echoes(&mut suspects, &mut scanner)?;
    let mut findings = find(&suspects, &slots, &groups, &repeats, &mut scanner)?;
    session.iter().for_each(|known| page.find_fragments(known.fragments(), &slots, &mut findings));
    typing::spread(&page.successions, &slots, &mut findings);
    let session = session.map(|known| (known, page.fragments(&slots, &findings)));
    let written = write::write(&slots, findings, &mut scanner, report);
    session.into_iter().for_each(|(known, fragments)| known.learn(&mut scanner, &page, fragments));
    Ok((written, scanner.secrets))
}

fn read_structure<'a>(
    documents: &[Document<'a>],
    rules: &Ruleset,
    privacy: Privacy,
) -> Result<(Slots<'a>, Page), Error> {
    // Room that stays untouched costs nothing, and growing would copy.
    let bytes: usize = documents.iter().map(|document| document.text.len()).sum();
    let mut slots = Slots {
        documents: Vec::with_capacity(documents.len()),
        all: Vec::with_capacity(bytes / 32),
        ..Slots::default()
    };
    let (mut page, mut tape) = (Page::with_room_for(bytes / 80), Tape::default());
    for document in documents {
        slots.documents.push(document.text);
        Walk { rules, privacy, slots: &mut slots, page: &mut page }
            .document(tape.read(document.text)?, document.origin);
    }
    Ok((slots, page))
}

/// Gives the slots that have hits, and after them the groups, numbered on from the slots. Repeats are left out.
fn learn<'a>(
    slots: &Slots<'a>,
    groups: &mut Groups<'_>,
    repeats: &mut Repeats<'a>,
    scanner: &mut Scanner<'_>,
) -> Result<Vec<usize>, Error> {
    let (mut suspects, mut hits) = (Vec::new(), Vec::new());
    for (id, slot) in slots.all.iter().enumerate() {
        let is_too_short = matches!(slot.treatment, Treatment::Scan(_))
            && !scanner.may_find_in(slot.literal_length(), || slots.literal(id));
        if !is_too_short && !repeats.note(id, slots) {
            scanner.scan(&slots.text(id), slot.treatment, &mut hits);
            scanner.note_owner(id);
            suspects.extend((!hits.is_empty()).then_some(id));
            hits.clear();
            check_secrets(scanner)?;
        }
    }
    suspects.extend(groups.learn(slots, scanner));
    check_secrets(scanner).map(|()| suspects)
}

fn check_secrets(scanner: &Scanner<'_>) -> Result<(), Error> {
    if scanner.secrets.count() > MOST_SECRETS { Err(Error::TooManySecrets) } else { Ok(()) }
}

fn add_echoes(suspects: &mut Vec<usize>, scanner: &mut Scanner<'_>) -> Result<(), Error> {
    let mut echo = None;
    if let (Pass::Learning(seen), true) = (&scanner.pass, scanner.rules.is_on(Rule::Echo)) {
        echo = Echo::of(&scanner.secrets, scanner.rules, seen.bytes()).map_err(|_| Error::TooManySecrets)?;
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
    groups: &Groups<'_>,
    repeats: &Repeats<'_>,
    scanner: &mut Scanner<'_>,
) -> Result<Findings, Error> {
    let (single, of_groups) = suspects.split_at(suspects.partition_point(|owner| *owner < slots.all.len()));
    let (mut findings, mut hits, mut changes) = (Findings::default(), Vec::new(), 0);
    let mut count = |more: usize| {
        changes += more;
        if changes > MOST_CHANGES { Err(Error::TooManyChanges) } else { Ok(()) }
    };
    for &id in single {
        scanner.scan(&slots.text(id), slots.all[id].treatment, &mut hits);
        count(hits.len())?;
        // A copy has no spare room.
        findings.insert(id, hits.clone());
        hits.clear();
    }
    count(repeats.count_hits(&findings))?;
    repeats.copy_hits(&mut findings);
    groups.find(of_groups, slots, scanner, &mut findings);
    Ok(findings)
}
