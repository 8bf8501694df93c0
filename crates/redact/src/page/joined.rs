//! Text that the page shows as one, although it lies in several nodes.

use std::ops::Range;

use super::{NodeId, NodeKind};
use crate::{
    hit::{self, Hit},
    slot::{SlotId, Slots, Syntax, Treatment},
    write::Findings,
};

/// How far, in nodes and in bytes each, a changed text is joined with its neighbours.
const NEIGHBOURS: usize = 6;
const LONGEST_NEIGHBOUR: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) slot: SlotId,
    node: NodeId,
    run: usize,
    /// An element lies before it that may be a box of its own.
    is_apart: bool,
}

#[derive(Default)]
pub(crate) struct Runs {
    pieces: Vec<Piece>,
    current: usize,
    next_is_apart: bool,
}

impl Runs {
    /// Call it where a node starts and where it ends.
    #[inline]
    pub(crate) fn edge(&mut self, kind: NodeKind) {
        match kind {
            NodeKind::Text | NodeKind::Comment | NodeKind::Emphasis => {}
            NodeKind::Inline | NodeKind::Label => self.next_is_apart = true,
            _ => self.end(),
        }
    }

    pub(crate) fn end(&mut self) {
        self.current += 1;
    }

    pub(super) fn push(&mut self, slot: SlotId, node: NodeId) -> usize {
        self.pieces.push(Piece { slot, node, run: self.current, is_apart: std::mem::take(&mut self.next_is_apart) });
        self.pieces.len() - 1
    }

    /// Adds a run of what the neighbours of a changed piece now say.
    pub(super) fn repeat_around(&mut self, piece: usize, latest: impl Fn(NodeId) -> Option<SlotId>, slots: &Slots<'_>) {
        let now = |index: usize| {
            let neighbour = self.pieces.get(index).filter(|it| it.run == self.pieces[piece].run)?;
            let slot = latest(neighbour.node)
                .filter(|slot| index == piece || slots.literal(*slot).len() <= LONGEST_NEIGHBOUR)?;
            Some(Piece { slot, run: self.current + 1, ..*neighbour })
        };
        let mut run: Vec<_> = (0..piece).rev().take(NEIGHBOURS).map_while(now).collect();
        run.reverse();
        run.extend((piece..).take(NEIGHBOURS + 1).map_while(now));
        if run.len() > 1 {
            self.pieces.extend(run);
            self.current += 2;
        }
    }

    /// Those with more than one text in them, of which some is not masked whole.
    pub(crate) fn all(&self, slots: &Slots<'_>) -> Vec<&[Piece]> {
        let has_texts = |run: &&[Piece]| run.iter().filter(|piece| !slots.is_blank(piece.slot)).nth(1).is_some();
        let is_read = |run: &&[Piece]| run.iter().any(|piece| slots.all[piece.slot].treatment == Treatment::ANY);
        self.pieces
            .chunk_by(|left, right| left.run == right.run)
            .filter(|run| run.len() > 1)
            .filter(has_texts)
            .filter(is_read)
            .collect()
    }
}

/// Puts the run's text into `text`, and each piece's place in it into `places`.
pub(crate) fn join(run: &[Piece], slots: &Slots<'_>, text: &mut String, places: &mut Vec<Range<usize>>) {
    text.clear();
    places.clear();
    for piece in run {
        let start = text.len();
        text.push_str(&slots.text(piece.slot));
        places.push(start..text.len());
    }
}

/// The parts, piece by piece, of a hit that spans several. `findings` has what each piece holds by itself.
pub(crate) fn split(hit: &Hit, run: &[Piece], places: &[Range<usize>], findings: &Findings) -> Vec<(SlotId, Hit)> {
    let first = places.partition_point(|place| place.end <= hit.range.start);
    let end = places.partition_point(|place| place.start < hit.range.end);
    let part = |index: usize| {
        let place = &places[index];
        let range = hit.range.start.max(place.start) - place.start..hit.range.end.min(place.end) - place.start;
        (run[index].slot, Hit { range, ..hit.clone() })
    };
    let parts: Vec<_> = (first..end).map(part).collect();
    let is_whole_alone = |(slot, part): &(SlotId, Hit)| {
        let own = findings.get(slot).map_or(&[][..], Vec::as_slice);
        own.get(own.partition_point(|it| it.range.end <= part.range.start))
            .is_some_and(|it| it.range.start < part.range.end)
    };
    // In `<span>E-mail</span><span>ada@shop.test</span>` the address does not start with "E-mail".
    let runs_into_neighbour =
        run[first..end].iter().skip(1).any(|piece| piece.is_apart) && parts.iter().any(is_whole_alone);
    // Words are told apart by spaces, so they cannot run into each other.
    if runs_into_neighbour && !hit.rule.is_in_words() { Vec::new() } else { parts }
}

/// Adds the parts of hits to the slots that are not masked whole.
pub(crate) fn add_parts(mut parts: Vec<(SlotId, Hit)>, slots: &Slots<'_>, findings: &mut Findings) {
    let is_read = |slot: SlotId| matches!(slots.all[slot].treatment, Treatment::Scan(Syntax::Any | Syntax::Frame));
    parts.retain(|(slot, part)| !part.range.is_empty() && is_read(*slot) && !slots.is_blank(*slot));
    parts.sort_by_key(|(slot, _)| *slot);
    for of_slot in parts.chunk_by(|left, right| left.0 == right.0) {
        let hits = findings.entry(of_slot[0].0).or_default();
        hits.extend(of_slot.iter().map(|(_, part)| part.clone()));
        hit::merge(hits, 0);
    }
}
