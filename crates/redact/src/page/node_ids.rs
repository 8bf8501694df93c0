//! The nodes of one document by rrweb's ids, which nearly always count up in ones.

use foldhash::HashMap;

use super::{Link, NodeId};

/// The list grows by no more than this for one node, so that no id can claim much memory.
const LONGEST_GAP: usize = 32;

#[derive(Default)]
pub(super) struct NodeIds {
    first: i64,
    from_first: Vec<Link>,
    others: HashMap<i64, NodeId>,
}

impl NodeIds {
    #[inline]
    pub(super) fn get(&self, id: i64) -> Option<NodeId> {
        let listed = self.place(id).and_then(|place| self.from_first.get(place)?.get());
        listed.or_else(|| self.others.get(&id).copied())
    }

    #[inline]
    pub(super) fn set(&mut self, id: i64, node: NodeId) {
        if self.from_first.is_empty() {
            self.first = id;
        }
        match self.place(id).filter(|place| *place < self.from_first.len() + LONGEST_GAP) {
            Some(place) => {
                self.from_first.resize(self.from_first.len().max(place + 1), Link::default());
                self.from_first[place] = Link::to(Some(node));
            }
            None => drop(self.others.insert(id, node)),
        }
    }

    fn place(&self, id: i64) -> Option<usize> {
        id.checked_sub(self.first)?.try_into().ok()
    }
}
