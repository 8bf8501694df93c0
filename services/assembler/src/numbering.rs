//! Gives an index to a segment whose recorder gave it none that can be trusted.

use playhead_catalog::TabProgress;
use playhead_model::{
    EventType, Timestamp,
    rrweb::{self, FULL_SNAPSHOT, INCREMENTAL, META},
    session::{LAST_INDEX, Segment},
};

pub(crate) struct Numbering {
    /// It leaves a gap for the segments that are known to be missing.
    pub(crate) index: u32,
    /// It shows the page as it was before a segment that has been cut.
    pub(crate) is_late: bool,
    reaches: Option<Timestamp>,
    counted: Option<(i64, u32)>,
    is_of_another_page: bool,
}

impl Numbering {
    pub(crate) fn of(segment: &Segment, order: Timestamp, progress: &TabProgress) -> Self {
        let (reached, last) = progress.unnumbered.as_ref().map_or((None, None), |it| (it.reached, it.last_counted));
        let mut replay = segment.events.iter().filter(|event| event.kind == EventType::Replay);
        // An error comes by itself, ahead of the replay around it.
        let shows_page = replay.any(|it| matches!(rrweb::type_of(&it.data), Some(META | FULL_SNAPSHOT | INCREMENTAL)));
        let is_late = shows_page && Some(order) < reached;
        let counted = segment.page_load.map(|load| (load, segment.index)).filter(|_| !is_late);
        let missing = counted.map_or(0, |(_, count)| count.saturating_sub(last.map_or(0, |(_, last)| last + 1)));
        Self {
            index: progress.taken.next() + missing.min(LAST_INDEX.saturating_sub(progress.taken.next())),
            is_late,
            reaches: shows_page.then_some(order),
            counted,
            is_of_another_page: counted.zip(last).is_some_and(|(own, last)| own.0 != last.0),
        }
    }

    /// A copy of a tab sends under the same ids, so another page load need not begin with its snapshot.
    pub(crate) fn apply(self, progress: &mut TabProgress) {
        progress.is_unsure |= self.is_of_another_page;
        let known = progress.unnumbered.get_or_insert_default();
        (known.reached, known.last_counted) = (known.reached.max(self.reaches), self.counted.or(known.last_counted));
    }
}
