//! Works out what may be committed: everything below the first frame of the oldest unsettled attempt.

use std::collections::{BTreeMap, BTreeSet};

use playhead_log::{Offset, Partition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) partition: Partition,
    pub(crate) offset: Offset,
}

#[derive(Default)]
pub(crate) struct Offsets(BTreeMap<Partition, Lane>);

#[derive(Default)]
struct Lane {
    next: Offset,
    held: BTreeSet<Offset>,
    committed: Option<Offset>,
}

impl Offsets {
    pub(crate) fn saw(&mut self, position: Position) {
        self.lane(position).next = position.offset + 1;
    }

    pub(crate) fn hold(&mut self, position: Position) {
        self.lane(position).held.insert(position.offset);
    }

    pub(crate) fn release(&mut self, position: Position) {
        self.lane(position).held.remove(&position.offset);
    }

    pub(crate) fn has_read_to(&self, partition: Partition, end: Offset) -> bool {
        self.0.get(&partition).is_some_and(|lane| lane.next >= end)
    }

    /// The partitions that have moved since the last commit.
    pub(crate) fn to_commit(&self) -> BTreeMap<Partition, Offset> {
        let moved = |(partition, lane): (&Partition, &Lane)| {
            let offset = lane.held.first().copied().unwrap_or(lane.next);
            (lane.committed != Some(offset)).then_some((*partition, offset))
        };
        self.0.iter().filter_map(moved).collect()
    }

    pub(crate) fn were_committed(&mut self, offsets: &BTreeMap<Partition, Offset>) {
        for (partition, offset) in offsets {
            self.0.entry(*partition).or_default().committed = Some(*offset);
        }
    }

    fn lane(&mut self, position: Position) -> &mut Lane {
        self.0.entry(position.partition).or_default()
    }
}
