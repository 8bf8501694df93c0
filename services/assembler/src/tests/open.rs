//! When a tab is due, and what may be committed meanwhile.

use playhead_log::Heading;
use playhead_model::{SessionKeyId, TabKey, ThreadId, Timestamp, limits::MIB};

use playhead_runtime::Spool;

use crate::open::Lane;

const NOW: Timestamp = Timestamp(0);

struct Partition {
    lane: Lane,
    spool: Spool,
    _folder: tempfile::TempDir,
}

fn session(number: u8) -> ThreadId {
    ThreadId::from_bytes([number; 16])
}

fn heading(number: u8, second: i64) -> Heading {
    Heading {
        session: session(number),
        key_id: SessionKeyId::generate(),
        tab: TabKey::from_bytes([0; 16]),
        index: 0,
        order: None,
        is_final: false,
        sent_at: NOW,
        received_at: Timestamp(1000 * second),
        plain_bytes: 100,
        nonce: [number; 12],
    }
}

impl Partition {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { lane: Lane::default(), spool: Spool::new(folder.path().into()), _folder: folder }
    }

    fn add(&mut self, heading: Heading, part: (u32, u32)) -> bool {
        self.lane.next += 1;
        self.lane.add(&heading, part, self.lane.next - 1, self.spool.put(b"sealed").unwrap())
    }

    fn due(&self) -> Vec<u8> {
        self.lane.due(NOW, false).map(|(id, ..)| id.as_bytes()[0]).collect()
    }
}

#[test]
fn a_tab_is_due_after_silence_at_its_end_and_at_its_limits() {
    let mut partition = Partition::new();
    assert!(!partition.add(heading(1, 0), (0, 1)));
    assert!(partition.add(Heading { is_final: true, ..heading(2, 0) }, (0, 1)));
    assert!(partition.add(Heading { plain_bytes: 8 * MIB, ..heading(3, 0) }, (0, 1)));
    partition.add(heading(4, 59), (0, 1));
    assert_eq!(partition.due(), [2, 3]);
    for second in (60..270).step_by(5) {
        partition.add(heading(4, second), (0, 1));
    }
    assert_eq!(partition.due(), [1, 2, 3]);
    partition.add(heading(4, 270), (0, 1));
    assert_eq!(partition.due(), [1, 2, 3, 4]);
}

#[test]
fn what_a_late_turn_leaves_waits_for_the_next_one() {
    let mut partition = Partition::new();
    for second in (0..=320).step_by(5) {
        partition.add(heading(1, second), (0, 1));
    }
    let (session, now) = (heading(1, 0).session, partition.lane.time);
    let mut job = partition.lane.start(session, now, false).unwrap();
    assert!(!job.drains);
    job.tabs[0].1.drain(..60);
    partition.lane.finish(job, None);
    assert!(partition.due().is_empty());

    partition.add(Heading { is_final: true, ..heading(1, 325) }, (0, 1));
    let job = partition.lane.start(session, now, false).unwrap();
    assert_eq!((job.drains, job.tabs[0].1.len()), (true, 6));
}

#[test]
fn tabs_that_began_together_come_due_evenly_within_five_minutes() {
    let (mut partition, mut counts) = (Partition::new(), Vec::new());
    for second in (1000..=1300).step_by(30) {
        for number in 0..=u8::MAX {
            partition.add(Heading { tab: TabKey::from_bytes([number; 16]), ..heading(number, second) }, (0, 1));
        }
        counts.push(partition.due().len());
    }
    assert_eq!([counts[0], counts[1], counts[10]], [0, 0, 256]);
    assert!(counts[1..].windows(2).all(|pair| (27..=30).contains(&(pair[1] - pair[0]))), "{counts:?}");
}

#[test]
fn the_offset_stays_below_all_that_is_open_unfinished_or_being_cut() {
    let mut partition = Partition::new();
    partition.add(Heading { is_final: true, ..heading(1, 0) }, (0, 1));
    partition.add(heading(2, 0), (0, 2));
    // Its first part lies below the committed offset.
    partition.add(heading(3, 0), (1, 2));
    let job = partition.lane.start(session(1), NOW, false).unwrap();
    assert_eq!((partition.lane.committable(), partition.due()), (0, vec![]));

    partition.lane.finish(job, Some(NOW));
    assert!(partition.lane.has_failures() && partition.lane.start(session(1), NOW, true).is_none());
    let mut job = partition.lane.start(session(1), Timestamp(1000), false).unwrap();
    job.tabs.clear();
    partition.lane.finish(job, None);
    assert_eq!((partition.lane.committable(), partition.lane.bytes()), (1, 0));

    // The second part never comes.
    partition.lane.time = Timestamp(600_000);
    assert_eq!(partition.lane.committable(), 3);
}
