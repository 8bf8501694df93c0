//! Slots that spell the same text as an earlier one, with the same treatment. They have its hits, so only it is read.

use foldhash::{HashMap, HashMapExt};

use crate::{
    slot::{SlotId, Slots},
    write::Findings,
};

pub(crate) struct Repeats<'a> {
    /// The first slot of each spelling.
    firsts: HashMap<&'a [u8], SlotId>,
    /// Each repeat, after its first.
    pairs: Vec<(u32, u32)>,
}

impl<'a> Repeats<'a> {
    pub(crate) fn among(slots: usize) -> Self {
        let firsts = HashMap::with_capacity(slots / 4);
        Self { firsts, pairs: Vec::with_capacity(slots) }
    }

    /// Whether the slot is a repeat.
    pub(crate) fn note(&mut self, id: SlotId, slots: &Slots<'a>) -> bool {
        let reading = |id: SlotId| (slots.all[id].treatment, slots.all[id].spelling);
        let first = self.firsts.entry(slots.source(id)).or_insert(id);
        let is_repeat = *first != id && reading(*first) == reading(id);
        match is_repeat {
            true => self.pairs.push((*first as u32, id as u32)),
            false => *first = id,
        }
        is_repeat
    }

    /// How many hits [`copy_hits`](Self::copy_hits) would add.
    pub(crate) fn count_hits(&self, findings: &Findings) -> usize {
        self.pairs.iter().filter_map(|(first, _)| findings.get(&(*first as usize))).map(Vec::len).sum()
    }

    /// Gives each repeat the hits of its first.
    pub(crate) fn copy_hits(&self, findings: &mut Findings) {
        for &(first, repeat) in &self.pairs {
            if let Some(hits) = findings.get(&(first as usize)).cloned() {
                findings.insert(repeat as usize, hits);
            }
        }
    }
}
