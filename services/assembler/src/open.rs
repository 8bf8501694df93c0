//! The segments of one partition that wait to be cut, and when each tab is due. It does no I/O.
//!
//! Its time is that of the log, so a backlog is cut as it would have been when it came.

use std::{collections::BTreeMap, num::NonZero, time::Duration};

use playhead_catalog::TabProgress;
use playhead_log::{Heading, Offset};
use playhead_model::{TabKey, ThreadId, Timestamp, limits::MIB};
use playhead_runtime::Spooled;

pub(crate) const SILENCE: Duration = Duration::from_mins(1);
pub(crate) const LONGEST_RECORDING: Duration = Duration::from_mins(5);
pub(crate) const RECORDING_BYTES: usize = 8 * MIB;
/// Each tab has its own moment in this period, so the cuts come evenly even if all tabs began together.
const TURN_PERIOD: Duration = LONGEST_RECORDING.saturating_sub(LEAST_AGE);
/// A younger recording lets its tab's turn pass.
const LEAST_AGE: Duration = Duration::from_secs(30);
/// An append has long failed by then, also by another server's clock.
const UNFINISHED_LIFE: Duration = Duration::from_mins(10);
/// With the spare room of their lists.
const SEGMENT_BYTES: usize = size_of::<Held>() * 5 / 4;
const TAB_BYTES: usize = 768;

#[derive(Clone)]
pub(crate) struct Held {
    pub(crate) index: u32,
    /// In milliseconds. Only a segment without a number has one.
    pub(crate) order: Option<NonZero<i64>>,
    pub(crate) plain_bytes: u32,
    pub(crate) received_at: Timestamp,
    /// Of its first part.
    offset: Offset,
    first: Spooled,
    /// Nearly all segments are one part.
    #[expect(clippy::box_collection, reason = "it halves the size of the usual entry")]
    more: Option<Box<Vec<Spooled>>>,
}

pub(crate) struct Lane {
    /// Everything below this has been read.
    pub(crate) next: Offset,
    pub(crate) time: Timestamp,
    /// The first frame that only a newer version can read.
    pub(crate) newer: Option<Offset>,
    sessions: BTreeMap<ThreadId, Session>,
    /// By their nonces.
    unfinished: BTreeMap<[u8; 12], Held>,
    bytes: usize,
}

#[derive(Default)]
struct Session {
    /// Boxed, since a map's node has room for eleven, and most sessions have one.
    tabs: BTreeMap<TabKey, Box<Tab>>,
    flush: Option<Flush>,
    /// The lowest offset of the job that is under way.
    cutting_from: Option<Offset>,
    failures: u32,
    rests_until: Option<Timestamp>,
}

struct Tab {
    segments: Vec<Held>,
    plain_bytes: usize,
    lowest: Offset,
    first_at: Timestamp,
    last_at: Timestamp,
    is_final: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Flush {
    pub(crate) number: u64,
    offset: Offset,
}

/// One session's tabs that are due. What is left in it goes back.
pub(crate) struct Job {
    pub(crate) session: ThreadId,
    pub(crate) tabs: Vec<(TabKey, Vec<Held>)>,
    pub(crate) flush: Option<Flush>,
    /// A segment that follows a gap waits for the missing one, unless it came by this time.
    pub(crate) gives_up_at: Timestamp,
    /// Without it a tab gives one recording, and the rest waits until it is due. A late turn would else make a second,
    /// small one, and so add work just when there is too much.
    pub(crate) drains: bool,
    bytes: usize,
}

impl Held {
    /// Of a segment without a number. It is the same in each copy.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        self.order.map(|order| (order.get() as u64) << u32::BITS | u64::from(self.index))
    }

    pub(crate) fn is_taken(&self, progress: &TabProgress) -> bool {
        match self.fingerprint() {
            Some(own) => progress.unnumbered.as_ref().is_some_and(|it| it.has_taken(own, self.received_at)),
            None => progress.taken.contains(self.index),
        }
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Spooled> {
        std::iter::once(&self.first).chain(self.more.iter().flat_map(|more| more.iter()))
    }
}

impl Default for Lane {
    fn default() -> Self {
        let (sessions, unfinished) = Default::default();
        Self { next: 0, time: Timestamp(0), newer: None, sessions, unfinished, bytes: 0 }
    }
}

impl Lane {
    /// True if this makes its session due at once.
    pub(crate) fn add(&mut self, heading: &Heading, (part, parts): (u32, u32), offset: Offset, frame: Spooled) -> bool {
        self.time = self.time.max(heading.received_at);
        let Heading { index, received_at, .. } = *heading;
        let order = heading.order.and_then(|order| NonZero::new(order.0));
        let held = match self.unfinished.remove(&heading.nonce) {
            _ if part == 0 => {
                let plain_bytes = heading.plain_bytes.try_into().unwrap_or(u32::MAX);
                Held { index, order, plain_bytes, received_at, offset, first: frame, more: None }
            }
            Some(mut held) if held.parts().count() == part as usize => {
                held.more.get_or_insert_default().push(frame);
                held
            }
            // One that began below the committed offset has been cut.
            other => {
                self.unfinished.extend(other.map(|held| (heading.nonce, held)));
                return false;
            }
        };
        if part + 1 < parts {
            self.unfinished.insert(heading.nonce, held);
            return false;
        }
        let tab = self.hold(heading.session, heading.tab, held);
        tab.is_final |= heading.is_final;
        tab.is_final || tab.plain_bytes >= RECORDING_BYTES
    }

    fn hold(&mut self, session: ThreadId, tab: TabKey, held: Held) -> &mut Tab {
        let (lowest, at) = (held.offset, held.received_at);
        let tab = self.sessions.entry(session).or_default().tabs.entry(tab).or_insert_with(|| {
            self.bytes += TAB_BYTES;
            Tab { segments: Vec::new(), plain_bytes: 0, lowest, first_at: at, last_at: at, is_final: false }.into()
        });
        self.bytes += SEGMENT_BYTES;
        (tab.lowest, tab.first_at, tab.last_at) = (tab.lowest.min(lowest), tab.first_at.min(at), tab.last_at.max(at));
        tab.plain_bytes += held.plain_bytes as usize;
        if tab.segments.len() == tab.segments.capacity() {
            tab.segments.reserve_exact(4.max(tab.segments.len() / 4));
        }
        tab.segments.push(held);
        tab
    }

    pub(crate) fn ask_flush(&mut self, session: ThreadId, number: u64, offset: Offset) {
        let flush = self.sessions.entry(session).or_default().flush.get_or_insert(Flush { number, offset });
        *flush = Flush { number: flush.number.max(number), offset: flush.offset.min(offset) };
    }

    /// The memory that it takes, with its jobs.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Each with whether somebody waits for it, and the time of its oldest segment. With `hurries`, all are due.
    pub(crate) fn due(&self, now: Timestamp, hurries: bool) -> impl Iterator<Item = (ThreadId, bool, Timestamp)> {
        self.sessions.iter().filter(move |(_, session)| session.is_free(now)).filter_map(move |(id, session)| {
            let due = session.tabs.iter().filter(|(key, tab)| hurries || tab.is_due(**key, self.time));
            let (oldest, is_awaited) = (due.map(|(_, tab)| tab.first_at).min(), session.flush.is_some());
            oldest.or(is_awaited.then_some(self.time)).map(|oldest| (*id, is_awaited, oldest))
        })
    }

    /// `None` if nothing of the session is due, or it is being cut.
    pub(crate) fn start(&mut self, id: ThreadId, now: Timestamp, hurries: bool) -> Option<Job> {
        let session = self.sessions.get_mut(&id).filter(|session| session.is_free(now))?;
        let flush = session.flush.take();
        let takes_all = hurries || flush.is_some();
        let tabs: Vec<_> = session.tabs.extract_if(.., |key, tab| takes_all || tab.is_due(*key, self.time)).collect();
        let offsets = tabs.iter().map(|(_, tab)| tab.lowest).chain(flush.map(|flush| flush.offset));
        session.cutting_from = Some(offsets.min()?);
        Some(Job {
            session: id,
            flush,
            drains: takes_all || tabs.iter().any(|(_, tab)| tab.is_due_out_of_turn(self.time)),
            gives_up_at: if takes_all { Timestamp(i64::MAX) } else { self.time.before(SILENCE) },
            bytes: tabs.iter().map(|(_, tab)| TAB_BYTES + SEGMENT_BYTES * tab.segments.len()).sum(),
            tabs: tabs.into_iter().map(|(key, tab)| (key, tab.segments)).collect(),
        })
    }

    /// After a failure the session rests, longer each time, and the others go on.
    pub(crate) fn finish(&mut self, job: Job, failed_at: Option<Timestamp>) {
        self.bytes -= job.bytes;
        for (tab, segments) in job.tabs {
            segments.into_iter().for_each(|held| self.hold(job.session, tab, held).is_final |= failed_at.is_some());
        }
        job.flush.into_iter().for_each(|flush| self.ask_flush(job.session, flush.number, flush.offset));
        let session = self.sessions.entry(job.session).or_default();
        session.cutting_from = None;
        session.failures = failed_at.map_or(0, |_| session.failures + 1);
        session.rests_until = failed_at.map(|at| at.after(Duration::from_millis(100 << session.failures.min(6))));
        if session.tabs.is_empty() && session.flush.is_none() {
            self.sessions.remove(&job.session);
        }
    }

    /// Everything below this has had its effect.
    pub(crate) fn committable(&mut self) -> Offset {
        self.unfinished.retain(|_, held| self.time.since(held.received_at) < UNFINISHED_LIFE);
        let of_sessions = self.sessions.values().flat_map(|session| {
            let of_tabs = session.tabs.values().map(|tab| tab.lowest);
            of_tabs.chain(session.cutting_from).chain(session.flush.map(|flush| flush.offset))
        });
        of_sessions
            .chain(self.unfinished.values().map(|held| held.offset))
            .chain(self.newer)
            .fold(self.next, Offset::min)
    }

    /// When each open tab's oldest segment came.
    pub(crate) fn open_since(&self) -> impl Iterator<Item = Timestamp> {
        self.sessions.values().flat_map(|session| session.tabs.values().map(|tab| tab.first_at))
    }

    pub(crate) fn has_failures(&self) -> bool {
        self.sessions.values().any(|session| session.failures > 0)
    }
}

impl Session {
    fn is_free(&self, now: Timestamp) -> bool {
        self.cutting_from.is_none() && self.rests_until.is_none_or(|until| until <= now)
    }
}

impl Tab {
    fn is_due(&self, key: TabKey, time: Timestamp) -> bool {
        self.is_due_out_of_turn(time) || time >= next_turn(key, self.first_at.after(LEAST_AGE))
    }

    fn is_due_out_of_turn(&self, time: Timestamp) -> bool {
        self.is_final || self.plain_bytes >= RECORDING_BYTES || time.since(self.last_at) >= SILENCE
    }
}

fn next_turn(tab: TabKey, from: Timestamp) -> Timestamp {
    let period = TURN_PERIOD.as_millis() as usize;
    Timestamp(from.0 + (turn_among(period, tab) as i64 - from.0).rem_euclid(period as i64))
}

/// In which of so many parts of the period the tab's turn comes.
pub(crate) fn turn_among(parts: usize, tab: TabKey) -> usize {
    let [high, low, ..] = *tab.as_bytes();
    (parts * usize::from(u16::from_be_bytes([high, low]))) >> u16::BITS
}
