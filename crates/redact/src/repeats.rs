//! Slots that spell the same text as an earlier one, with the same treatment. They have its hits, so only it is read.

use foldhash::{HashMap, HashMapExt};

use crate::slot::{SlotId, Slots};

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
        let first = self.firsts.entry(slots.source(id)).or_insert(id);
        let is_repeat = *first != id && slots.all[*first].treatment == slots.all[id].treatment;
        match is_repeat {
            true => self.pairs.push((*first as u32, id as u32)),
            false => *first = id,
        }
        is_repeat
    }

    /// Each repeat, after its first.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (SlotId, SlotId)> {
        self.pairs.iter().map(|(first, repeat)| (*first as usize, *repeat as usize))
    }
}
