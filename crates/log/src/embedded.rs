//! The log as one SQLite file. Each topic has a single partition and a single consumer.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
    path::Path,
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};
use playhead_model::Topic;
use playhead_runtime::Groups;
use playhead_sqlite::{
    Options, Pool,
    rusqlite::{self, Connection, params},
};
use tokio::sync::watch;

use crate::{
    Delivery, Error, Log, MAX_FRAME_BYTES, Offset, Partition, Progress, Records, Result, Sealed, SegmentFrames,
    Subscription,
};

const PARTITION: Partition = 0;
const FORMAT_VERSION: i64 = 1;
/// A read ends once it has this much.
const BYTES_PER_READ: usize = MAX_FRAME_BYTES;
const LOCK_WAIT: Duration = Duration::from_secs(5);
/// Appends wait for each deletion.
const FRAMES_PER_DELETION: i64 = 64;
/// A segment's frame is seldom more than a few kilobytes.
const SEGMENTS_PER_DELETION: i64 = 1024;
const ATTEMPTS_PER_COMMIT: usize = 128;
/// A commit writes some 100 kB of pages, however small its frames.
const ATTEMPT_PACE: Duration = Duration::from_millis(5);
const SEGMENTS_PER_COMMIT: usize = 512;
/// A commit costs about as much as taking five segments.
const SEGMENT_PACE: Duration = Duration::from_millis(25);

/// Each commit is synced before it returns.
const WRITER_SETUP: &str = "PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL; PRAGMA fullfsync = ON";

const SCHEMA: &str = "
    BEGIN;
    CREATE TABLE frames (position INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, bytes BLOB NOT NULL);
    CREATE INDEX frames_by_topic ON frames (topic, position);
    CREATE TABLE committed (topic TEXT PRIMARY KEY, position INTEGER NOT NULL);
    PRAGMA user_version = 1;
    COMMIT;";

#[derive(Clone)]
pub struct EmbeddedLog {
    writer: Pool,
    reader: Pool,
    appended: Arc<BTreeMap<Topic, watch::Sender<()>>>,
    attempts: Appends,
    segments: Appends,
}

/// Its frames are encoded as they are written.
type Append = (Topic, Box<dyn Iterator<Item = Vec<u8>> + Send>);
type Appends = Groups<Append, Result<(), Arc<playhead_sqlite::Error>>>;

impl EmbeddedLog {
    pub async fn open(path: &Path) -> Result<Self> {
        let options = Options {
            path: path.into(),
            connections: 1,
            setup: WRITER_SETUP.into(),
            lock_wait: LOCK_WAIT,
            blanks_unused_space: false,
        };
        let writer = Pool::open(options.clone()).await?;
        let mut lease = writer.lease().await?;
        match lease.apart(|it| it.query_row("PRAGMA user_version", [], |row| row.get(0))).await? {
            0 => lease.apart(|it| it.execute_batch(SCHEMA)).await?,
            FORMAT_VERSION => {}
            newer => return Err(Error::TooNew(newer)),
        }
        let reader = Pool::open(Options { connections: 3, setup: "PRAGMA query_only = ON".into(), ..options }).await?;
        let appended: Arc<BTreeMap<_, _>> =
            Arc::new(Topic::ALL.iter().map(|it| (*it, watch::Sender::new(()))).collect());
        let appends = |most, pace| {
            let (writer, appended) = (writer.clone(), appended.clone());
            Groups::start(most, pace, move |group: Vec<Append>| {
                let (writer, appended, count) = (writer.clone(), appended.clone(), group.len());
                async move { vec![insert(&writer, group, &appended).await.map_err(Arc::new); count] }
            })
        };
        let (attempts, segments) =
            (appends(ATTEMPTS_PER_COMMIT, ATTEMPT_PACE), appends(SEGMENTS_PER_COMMIT, SEGMENT_PACE));
        Ok(Self { writer, reader, appended, attempts, segments })
    }

    /// Writes a copy whose consumers start at these offsets. Another process may be using the log.
    pub async fn copy_to(&self, path: &Path, committed: &BTreeMap<Topic, Offset>) -> Result<()> {
        let name = path.to_string_lossy().into_owned();
        self.write(move |it| it.execute("VACUUM INTO ?", [name])).await?;
        let copy = Self::open(path).await?;
        for (topic, offset) in committed {
            copy.subscribe(*topic).await?.commit(&BTreeMap::from([(PARTITION, *offset)])).await?;
        }
        copy.reader.close().await;
        copy.writer.close().await;
        Ok(())
    }

    async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        Ok(self.writer.lease().await?.apart(work).await?)
    }

    /// Frames that were just written are read on this thread, since the kernel still has them.
    async fn fetch(&self, topic: Topic, offsets: Range<Offset>, are_fresh: bool) -> Result<Vec<(Offset, Vec<u8>)>> {
        let read = move |connection: &Connection| {
            let mut query = connection.prepare_cached(
                "SELECT position, bytes FROM frames WHERE topic = ? AND position >= ? AND position < ? ORDER BY position",
            )?;
            let mut rows = query.query(params![topic.as_str(), offsets.start, offsets.end])?;
            let (mut frames, mut size) = (Vec::new(), 0);
            while size < BYTES_PER_READ
                && let Some(row) = rows.next()?
            {
                let bytes: Vec<u8> = row.get(1)?;
                size += bytes.len();
                frames.push((row.get(0)?, bytes));
            }
            Ok(frames)
        };
        let mut lease = self.reader.lease().await?;
        Ok(if are_fresh { lease.read(read).await? } else { lease.apart(read).await? })
    }
}

#[async_trait]
impl Log for EmbeddedLog {
    async fn append(&self, sealed: &Sealed) -> Result<()> {
        let (topic, mut frames) = (sealed.attempt.topic, sealed.frames.clone().into_iter().map(|frame| frame.encode()));
        // Most have one frame. The allocator would keep MiB for each of the many blocking threads that encoded one.
        let first = frames.next();
        append_to(&self.attempts, (topic, Box::new(first.into_iter().chain(frames)))).await
    }

    async fn append_segment(&self, frames: SegmentFrames) -> Result<()> {
        append_to(&self.segments, (Topic::Segments, Box::new(frames.encoded.into_iter()))).await
    }

    async fn subscribe(&self, topic: Topic) -> Result<Box<dyn Subscription>> {
        let next = self.progress(topic).await?[&PARTITION].committed;
        let appended = self.appended[&topic].subscribe();
        Ok(Box::new(Cursor { log: self.clone(), topic, next, fetched: VecDeque::new(), appended, is_at_end: false }))
    }

    async fn progress(&self, topic: Topic) -> Result<BTreeMap<Partition, Progress>> {
        let read = move |connection: &Connection| {
            let mut query = connection.prepare_cached(
                "SELECT (SELECT min(position) FROM frames WHERE topic = ?1),
                        coalesce((SELECT position FROM committed WHERE topic = ?1), 0),
                        (SELECT max(position) + 1 FROM frames WHERE topic = ?1)",
            )?;
            query.query_row([topic.as_str()], |row| row.try_into())
        };
        let (start, committed, end): (Option<Offset>, Offset, Option<Offset>) =
            self.reader.lease().await?.read(read).await?;
        let (start, end) = (start.unwrap_or(committed), end.unwrap_or(committed));
        Ok(BTreeMap::from([(PARTITION, Progress { start, committed: committed.max(start), end })]))
    }

    fn replay(&self, topic: Topic, _: Partition, offsets: Range<Offset>) -> Records {
        let pages = stream::try_unfold((self.clone(), offsets), move |(log, offsets)| async move {
            let page = log.fetch(topic, offsets.clone(), false).await?;
            let rest = page.last().map(|(last, _)| (log, last + 1..offsets.end));
            let records = page.into_iter().map(|(offset, bytes)| Ok((offset, bytes.into())));
            Ok::<_, Error>(rest.map(|rest| (stream::iter(records), rest)))
        });
        pages.try_flatten().boxed()
    }

    async fn trim(&self, topic: Topic, below: &BTreeMap<Partition, Offset>) -> Result<()> {
        let below = self.progress(topic).await?[&PARTITION].committed.min(*below.get(&PARTITION).unwrap_or(&0));
        let at_once = if topic == Topic::Segments { SEGMENTS_PER_DELETION } else { FRAMES_PER_DELETION };
        let delete_some = move |connection: &Connection| {
            let deleted = connection.execute(
                "DELETE FROM frames WHERE position IN
                    (SELECT position FROM frames WHERE topic = ? AND position < ? ORDER BY position LIMIT ?)",
                params![topic.as_str(), below, at_once],
            )?;
            if deleted > 0 {
                // Each of its steps frees one page.
                connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
            }
            Ok(deleted)
        };
        while self.write(delete_some).await? > 0 {}
        Ok(())
    }

    async fn check(&self) -> Result<()> {
        self.progress(Topic::Raw).await.map(drop)
    }
}

async fn append_to(appends: &Appends, append: Append) -> Result<()> {
    Ok(appends.join(append).await.ok_or(Error::Stopped)?.map_err(playhead_sqlite::Error::OfGroup)?)
}

async fn insert(
    writer: &Pool,
    group: Vec<Append>,
    appended: &BTreeMap<Topic, watch::Sender<()>>,
) -> playhead_sqlite::Result<()> {
    let topics: BTreeSet<_> = group.iter().map(|(topic, _)| *topic).collect();
    let append = move |connection: &Connection| {
        connection.execute_batch("BEGIN IMMEDIATE")?;
        let mut insert = connection.prepare_cached("INSERT INTO frames (topic, bytes) VALUES (?, ?)")?;
        for (topic, frames) in group {
            for frame in frames {
                insert.execute(params![topic.as_str(), frame])?;
            }
        }
        connection.execute_batch("COMMIT")
    };
    writer.lease().await?.apart(append).await?;
    topics.iter().for_each(|topic| appended[topic].send_replace(()));
    Ok(())
}

struct Cursor {
    log: EmbeddedLog,
    topic: Topic,
    next: Offset,
    fetched: VecDeque<(Offset, Vec<u8>)>,
    appended: watch::Receiver<()>,
    /// Whether the last read reached the topic's end.
    is_at_end: bool,
}

#[async_trait]
impl Subscription for Cursor {
    async fn next(&mut self) -> Result<Delivery> {
        loop {
            if let Some((offset, bytes)) = self.fetched.pop_front() {
                self.next = offset + 1;
                return Ok(Delivery::Record { partition: PARTITION, offset, bytes: bytes.into() });
            }
            self.appended.mark_unchanged();
            self.fetched = self.log.fetch(self.topic, self.next..Offset::MAX, self.is_at_end).await?.into();
            self.is_at_end = self.fetched.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < BYTES_PER_READ;
            if self.fetched.is_empty() {
                self.appended.changed().await.expect("the cursor's own log holds the sender");
            }
        }
    }

    fn partitions(&self) -> Option<Vec<Partition>> {
        Some(vec![PARTITION])
    }

    async fn commit(&mut self, offsets: &BTreeMap<Partition, Offset>) -> Result<()> {
        if let Some(&offset) = offsets.get(&PARTITION) {
            let (upsert, topic) = ("INSERT OR REPLACE INTO committed (topic, position) VALUES (?, ?)", self.topic);
            self.log.write(move |it| it.execute(upsert, params![topic.as_str(), offset])).await?;
        }
        Ok(())
    }
}
