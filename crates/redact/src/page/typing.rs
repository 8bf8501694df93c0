//! A secret typed into free text is recognised only once it is whole. This carries each hit to the texts before
//! and after it in the same place, which hold its beginnings.

use std::ops::Range;

use crate::{
    hit::{self, Hit, Replacement},
    slot::{SlotId, Slots, Treatment},
    write::Findings,
};

/// A larger replacement is another text, not an edit of this one.
const LARGEST_CORRECTION: usize = 4;

pub(crate) fn spread(successions: &[(SlotId, SlotId)], slots: &Slots<'_>, findings: &mut Findings) {
    let backward = successions.iter().rev().map(|(earlier, later)| (*later, *earlier));
    for (from, to) in backward.chain(successions.iter().copied()) {
        let is_scanned = |slot: SlotId| slots.all[slot].treatment == Treatment::ANY;
        let Some(hits) = findings.get(&from).filter(|_| is_scanned(from) && is_scanned(to)) else { continue };
        let carried = carry(hits, &slots.text(from), &slots.text(to));
        if !carried.is_empty() {
            let hits = findings.entry(to).or_default();
            hits.extend(carried);
            hit::merge(hits, 0);
        }
    }
}

fn carry(hits: &[Hit], from: &str, to: &str) -> Vec<Hit> {
    let same = |(left, right): &(char, char)| left == right;
    let head: usize = from.chars().zip(to.chars()).take_while(same).map(|(it, _)| it.len_utf8()).sum();
    let tail: usize =
        from[head..].chars().rev().zip(to[head..].chars().rev()).take_while(same).map(|(it, _)| it.len_utf8()).sum();
    let (removed, inserted) = (head..from.len() - tail, head..to.len() - tail);
    let shorter_change = removed.len().min(inserted.len());
    if shorter_change > LARGEST_CORRECTION || shorter_change > 0 && head + tail < 2 * LARGEST_CORRECTION {
        return Vec::new();
    }
    let moved = |range: &Range<usize>| {
        let after_change = |at: usize| at - removed.end + inserted.end;
        let start = if range.start >= removed.end { after_change(range.start) } else { range.start.min(head) };
        let end = if range.end <= head { range.end } else { after_change(range.end.max(removed.end)) };
        start..end
    };
    // A word that grows is judged again, since it may have become another.
    let has_grown = |hit: &&Hit| {
        hit.rule.is_in_words()
            && hit.range.end == head
            && removed.is_empty()
            && to[head..].starts_with(char::is_alphabetic)
    };
    let carried = hits.iter().filter(|hit| !has_grown(hit)).map(|hit| Hit {
        range: moved(&hit.range),
        rule: hit.rule,
        with: Replacement::Mask,
    });
    carried.filter(|hit| !hit.range.is_empty()).collect()
}
