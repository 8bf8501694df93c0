//! Slots that are read together: neighbouring texts on a page, and the messages of a connection.
//!
//! As the owner of a text, a group is numbered on from the slots.

use foldhash::HashMap;

use crate::{
    hit::Hit,
    page::joined::{self, Piece},
    scan::Scanner,
    slot::{SlotId, Slots, Syntax, Treatment},
    write::Findings,
};

pub(crate) struct Groups<'a> {
    runs: Vec<&'a [Piece]>,
    /// For each run, the first one that has its text. Only that one is read.
    firsts: Vec<usize>,
    streams: Vec<Vec<SlotId>>,
}

impl<'a> Groups<'a> {
    pub(crate) fn of(runs: Vec<&'a [Piece]>, slots: &Slots<'_>) -> Self {
        let frames: Vec<_> =
            (0..slots.all.len()).filter(|id| slots.all[*id].treatment == Treatment::Scan(Syntax::Frame)).collect();
        let streams = frames.chunk_by(|left, right| slots.all[*left].document == slots.all[*right].document);
        Self {
            runs,
            firsts: Vec::new(),
            streams: streams.map(Vec::from).chain(slots.connections.values().cloned()).collect(),
        }
    }

    /// Gives the groups that have hits.
    pub(crate) fn learn(&mut self, slots: &Slots<'_>, scanner: &mut Scanner<'_>) -> Vec<usize> {
        let (mut suspects, mut by_text) = (Vec::new(), HashMap::<String, usize>::default());
        let mut note = |index: usize, has_hits: bool, scanner: &mut Scanner<'_>| {
            scanner.note_owner(slots.all.len() + index);
            suspects.extend(has_hits.then_some(slots.all.len() + index));
        };
        let (mut text, mut places) = (String::new(), Vec::new());
        for (index, run) in self.runs.iter().enumerate() {
            joined::join(run, slots, &mut text, &mut places);
            self.firsts.push(by_text.get(&text).copied().unwrap_or(index));
            if self.firsts[index] == index {
                by_text.insert(text.clone(), index);
                note(index, !hits_of_run(&text, scanner).is_empty(), scanner);
            }
        }
        for (index, stream) in self.streams.iter().enumerate() {
            note(self.runs.len() + index, !parts_of_stream(stream, slots, scanner).is_empty(), scanner);
        }
        suspects
    }

    /// Adds to the findings of single slots. `suspects` are sorted.
    pub(crate) fn find(
        &self,
        suspects: &[usize],
        slots: &Slots<'_>,
        scanner: &mut Scanner<'_>,
        findings: &mut Findings,
    ) {
        let is_suspect = |index: usize| suspects.binary_search(&(slots.all.len() + index)).is_ok();
        let (mut text, mut places, mut parts) = (String::new(), Vec::new(), Vec::new());
        let mut by_first = HashMap::<usize, Vec<Hit>>::default();
        for (run, first) in self.runs.iter().zip(&self.firsts).filter(|(_, first)| is_suspect(**first)) {
            joined::join(run, slots, &mut text, &mut places);
            let hits = by_first.entry(*first).or_insert_with(|| hits_of_run(&text, scanner));
            parts.extend(hits.iter().flat_map(|hit| joined::split(hit, run, &places, findings)));
        }
        for (_, stream) in self.streams.iter().enumerate().filter(|(index, _)| is_suspect(self.runs.len() + index)) {
            parts.extend(parts_of_stream(stream, slots, scanner));
        }
        joined::add_parts(parts, slots, findings);
    }
}

fn hits_of_run(text: &str, scanner: &mut Scanner<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    scanner.scan(text, Treatment::Scan(Syntax::Joined), &mut hits);
    hits
}

fn parts_of_stream(stream: &[SlotId], slots: &Slots<'_>, scanner: &mut Scanner<'_>) -> Vec<(SlotId, Hit)> {
    let texts: Vec<_> = stream.iter().map(|id| slots.text(*id)).collect();
    let frames: Vec<_> = texts.iter().map(|text| &**text).collect();
    scanner.across_frames(&frames).into_iter().map(|(frame, hit)| (stream[frame], hit)).collect()
}
