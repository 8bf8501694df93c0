//! Which of a tab's segments have been dealt with.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Sorted ranges that do not touch. In JSON, pairs of the first index and the one after the last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Indexes(Vec<(u32, u32)>);

impl Indexes {
    pub fn contains(&self, index: u32) -> bool {
        self.0.get(self.0.partition_point(|(_, end)| *end <= index)).is_some_and(|(start, _)| *start <= index)
    }

    /// The one after the highest.
    pub fn next(&self) -> u32 {
        self.0.last().map_or(0, |(_, end)| *end)
    }

    pub fn insert(&mut self, index: u32) {
        let touched = self.0.partition_point(|(_, end)| *end < index)..self.0.partition_point(|it| it.0 <= index + 1);
        let joined =
            self.0[touched.clone()].iter().fold((index, index + 1), |all, it| (all.0.min(it.0), all.1.max(it.1)));
        self.0.splice(touched, [joined]);
    }

    /// What is missing below the highest.
    pub fn gaps(&self) -> impl Iterator<Item = Range<u32>> {
        let ends = std::iter::once(0).chain(self.0.iter().map(|(_, end)| *end));
        ends.zip(&self.0).map(|(end, (start, _))| end..*start).filter(|gap| !gap.is_empty())
    }
}

#[cfg(test)]
#[test]
fn indexes_join_in_any_order_and_name_their_gaps() {
    let mut indexes = Indexes::default();
    [5, 2, 7, 3, 3, 6, 9].into_iter().for_each(|index| indexes.insert(index));
    assert_eq!(indexes, Indexes(vec![(2, 4), (5, 8), (9, 10)]));
    assert_eq!(indexes.gaps().collect::<Vec<_>>(), [0..2, 4..5, 8..9]);
    assert_eq!((0..11).filter(|index| indexes.contains(*index)).collect::<Vec<_>>(), [2, 3, 5, 6, 7, 9]);
    [0, 1, 4, 8].into_iter().for_each(|index| indexes.insert(index));
    assert_eq!((indexes.gaps().count(), indexes.next(), indexes.0.len()), (0, 10, 1));
}
