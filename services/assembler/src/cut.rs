//! Cuts a session's due tabs: opens their segments, and writes each recording with the page that it leaves.

use std::collections::HashSet;

use bytes::Bytes;
use playhead_catalog::{BlobOwner, Cut, CutAttempt, CutRecording, NewPage, OpenTab, PAGE_OF};
use playhead_consumer::{Failure, NewCut, WORKING_COPIES, memory_of};
use playhead_formats::{compression::Compression, packed};
use playhead_keys::Purpose;
use playhead_log::{Heading, Payload, SegmentFrame};
use playhead_model::{
    Attempt, Privacy, Recording, RecordingId, Rejection, TabKey, ThreadId, Timestamp, Topic,
    session::{Indexes, SEGMENT_BYTES, Segment},
};
use playhead_producer::Write;
use playhead_redact::Engine;
use playhead_runtime::{Handed, compute, fail_point};
use tokio::time::Instant;

use crate::{
    Assembler,
    gather::Gathering,
    open::{Held, Job, RECORDING_BYTES},
    page::Page,
};

const FAILED: Failure = Failure::Recording(Rejection::SanitizerFailed);

/// What one cut works with.
struct Input {
    tab: OpenTab,
    run: Vec<Held>,
    /// When the oldest of all the tab's waiting segments came.
    oldest_waiting: Timestamp,
    page: Option<Bytes>,
    id: RecordingId,
    engine: Engine,
    /// For a session that states none.
    usual_privacy: Privacy,
}

struct Prepared {
    cut: Cut,
    recording: Option<(CutRecording, Handed<Recording>)>,
    /// To be stored, unless the cut says otherwise.
    page: Option<Vec<u8>>,
}

enum Outcome {
    Prepared(Box<Prepared>),
    /// The segment at this place in the run does not open.
    Damaged(usize),
}

impl Assembler {
    /// Leaves in the job what is still to be cut.
    pub(crate) async fn cut(&self, job: &mut Job) -> Result<(), Failure> {
        for (tab, waiting) in &mut job.tabs {
            waiting.sort_by_key(|held| held.order.map_or(held.index.into(), i64::from));
            let mut met = HashSet::new();
            waiting.retain(|held| held.fingerprint().is_none_or(|it| met.insert(it)));
            match self.cut_tab(job.session, *tab, waiting, job.gives_up_at, job.drains).await {
                Err(Failure::Recording(cause)) => lose(job.session, std::mem::take(waiting).len(), cause.explanation()),
                outcome => outcome?,
            }
        }
        if let Some(flush) = job.flush {
            self.sessions.note_flushed(job.session, flush.number).await?;
            job.flush = None;
        }
        Ok(())
    }

    async fn cut_tab(
        &self,
        session: ThreadId,
        key: TabKey,
        waiting: &mut Vec<Held>,
        gives_up_at: Timestamp,
        drains: bool,
    ) -> Result<(), Failure> {
        while !waiting.is_empty() {
            let Some(tab) = self.sessions.open_tab(session, key).await? else {
                metrics::counter!("playhead_erased_segments_total").increment(waiting.drain(..).count() as u64);
                break;
            };
            waiting.retain(|held| !held.is_taken(&tab.progress));
            let places = next_run(waiting, &tab.progress.taken, gives_up_at);
            if places.is_empty() {
                break;
            }
            let started = Instant::now();
            let input = self.input(tab, waiting, &places).await?;
            let page_bytes = input.page.as_deref().map_or(0, Page::decoded_bytes);
            let _memory = self.working_memory.reserve((input.plain_bytes() + page_bytes) * WORKING_COPIES).await;
            let (outcome, input) = compute(move || (input.prepare(), input)).await.map_err(|_| FAILED)?;
            match outcome? {
                Outcome::Damaged(place) => {
                    waiting.remove(places[place]);
                    lose(session, 1, "it is damaged, or its key is gone");
                }
                Outcome::Prepared(prepared) => {
                    let (prepared, taken) = (*prepared, &input.tab);
                    let progress = prepared.cut.progress.clone();
                    if !self.store(taken, prepared).await? {
                        return Err(Failure::outage("another writer came between"));
                    }
                    waiting.retain(|held| !held.is_taken(&progress));
                    metrics::histogram!("playhead_stage_seconds", "stage" => Topic::Segments.consumer())
                        .record(started.elapsed());
                    if !drains {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    async fn input(&self, tab: OpenTab, waiting: &[Held], places: &[usize]) -> Result<Input, Failure> {
        let run: Vec<_> = places.iter().map(|place| waiting[*place].clone()).collect();
        let oldest_waiting = waiting.iter().map(|held| held.received_at).fold(run[0].received_at, Timestamp::min);
        let engine = Engine::of(&self.projects.current_policy(tab.project).await?).map_err(Failure::outage)?;
        let usual_privacy = match tab.attributes.privacy {
            Some(stated) => stated,
            None => self.projects.recorder(tab.project).await?.page.privacy(),
        };
        let page = match tab.page {
            None => None,
            Some(id) => match self.vault.get(id, 0..usize::MAX).await {
                // As after a restore. The recordings then have no page until the next snapshot.
                Err(playhead_media::Error::Damaged(_)) => None,
                page => Some(page.map_err(Failure::outage)?),
            },
        };
        let first = run[0].fingerprint().unwrap_or(run[0].index.into());
        let id = self.hashes.hasher("cut").add(tab.tab.as_bytes()).add(first.to_le_bytes()).digest();
        Ok(Input {
            id: RecordingId::derived_from(id.first_bytes()),
            tab,
            run,
            oldest_waiting,
            page,
            engine,
            usual_privacy,
        })
    }

    /// False if another cut came first.
    async fn store(&self, tab: &OpenTab, Prepared { mut cut, recording, page }: Prepared) -> Result<bool, Failure> {
        let owner = BlobOwner { project: tab.project, thread: tab.thread, id: format!("{PAGE_OF}{}", tab.tab) };
        let mut writer = None;
        if let Some(page) = page {
            let written = writer.insert(self.vault.put(&owner, Purpose::Raw, &page).await.map_err(Failure::outage)?);
            cut.page = NewPage::Written(written.blob().clone());
            fail_point("assembler.page-written");
        }
        let counts = match recording {
            Some((made, recording)) => self.commit(NewCut { tab, cut: &cut, made: &made }, recording).await?,
            None => self.sessions.commit_cut(tab, &cut, None).await?,
        };
        writer.filter(|_| counts).into_iter().for_each(playhead_media::Writer::keep);
        Ok(counts)
    }

    /// Only what must be kept as it came goes to the raw topic: for its project's raw period, or for another try.
    async fn commit(&self, new: NewCut<'_>, recording: Handed<Recording>) -> Result<bool, Failure> {
        if !new.tab.retains_raw {
            let copy = Handed { item: recording.item.clone(), bytes: recording.bytes };
            match self.sanitizer.sanitize_cut(new, copy).await {
                Err(Failure::Recording(_) | Failure::NewerVersion) => {}
                outcome => return outcome,
            }
        }
        let (NewCut { tab, cut, made }, id) = (new, recording.item.id);
        let payload = &compute(move || Payload::raw(&recording.item)).await.map_err(|_| FAILED)?;
        let write = Write { writer: "assembler", topic: Topic::Raw, project: tab.project, recording: id, payload };
        let commit = |attempt: Attempt| async move {
            Ok(self.sessions.commit_cut(tab, cut, Some((made, CutAttempt::Raw(&attempt)))).await?.into())
        };
        match self.producer.write::<(), _>(write, commit).await {
            // A catalog that was restored has forgotten the cut, and not the erasure.
            Err(error) if error.is_of_something_erased() => Ok(self.sessions.commit_cut(tab, cut, None).await?),
            written => Ok(written.map_err(Failure::outage)?.counts),
        }
    }
}

/// The places of the segments that the next recording may take, one for each index. `waiting` is sorted.
fn next_run(waiting: &[Held], taken: &Indexes, gives_up_at: Timestamp) -> Vec<usize> {
    let Some(first) = waiting.first() else { return Vec::new() };
    let size = |held: &Held| held.plain_bytes as usize;
    if first.order.is_some() {
        let sizes = waiting.iter().scan(0, |bytes, held| {
            *bytes += size(held);
            Some(*bytes)
        });
        return (0..sizes.take_while(|bytes| *bytes <= RECORDING_BYTES).count().max(1)).collect();
    }
    let (is_late, mut expected) = (first.index < taken.next(), first.index.min(taken.next()));
    let (mut run, mut bytes, mut left) = (Vec::new(), 0, waiting.iter().map(size).sum::<usize>());
    let last_given_up = waiting.iter().rposition(|held| held.received_at <= gives_up_at);
    for (place, held) in waiting.iter().enumerate() {
        let passes_gap = !is_late && (Some(place) <= last_given_up || left >= RECORDING_BYTES);
        left -= size(held);
        if held.index < expected {
            continue;
        }
        bytes += size(held);
        if held.index > expected && !passes_gap || !run.is_empty() && bytes > RECORDING_BYTES {
            break;
        }
        run.push(place);
        expected = held.index + 1;
    }
    run
}

fn lose(session: ThreadId, segments: usize, cause: &str) {
    metrics::counter!("playhead_lost_segments_total").increment(segments as u64);
    tracing::error!(%session, segments, cause, "cannot make a recording of some segments");
}

impl Input {
    fn plain_bytes(&self) -> usize {
        self.run.iter().map(|held| held.plain_bytes as usize).sum()
    }

    fn prepare(&self) -> Result<Outcome, Failure> {
        let mut sealed = Vec::new();
        for held in &self.run {
            sealed.push(joined(held)?);
        }
        let lag = |heading: &Heading| heading.received_at.0 - heading.sent_at.0;
        let (progress, attributes) = (self.tab.progress.clone(), self.tab.attributes.clone());
        let mut gathering = Gathering::new(progress, attributes, sealed.iter().map(|it| lag(&it.0)));
        let (mut tab_id, mut taken) = (String::new(), 0);
        for (place, (heading, sealed)) in sealed.into_iter().enumerate() {
            let Some(mut segment) = self.open(&heading, sealed) else { return Ok(Outcome::Damaged(place)) };
            tab_id = std::mem::take(&mut segment.tab_id);
            if !gathering.add(segment, heading.order, lag(&heading)) {
                break;
            }
            taken += 1;
        }
        if let Some(unnumbered) = &mut gathering.progress.unnumbered {
            let taken = self.run[..taken].iter().filter_map(|held| Some((held.fingerprint()?, held.received_at)));
            unnumbered.note_cut(taken, self.oldest_waiting);
        }
        let page = self.page.as_deref().map(Page::decode).transpose()?.unwrap_or_default();
        let privacy = gathering.attributes.privacy.unwrap_or(self.usual_privacy);
        let (mut recording, mut next_page) = (None, None);
        if let Some(gathered) = gathering.finish(self.id, &page, privacy, self.engine.has_selectors()) {
            let made = CutRecording {
                outline: Engine::provisional(
                    self.engine.sanitize_outline(&gathered.recording.outline).map_err(|_| FAILED)?,
                ),
                event_count: gathered.recording.events.len(),
                payload_bytes: gathered.recording.payload_bytes(),
                indexes: gathered.indexes,
                has_page: gathered.has_page,
            };
            // Its events lie in the segments' texts.
            let bytes = memory_of(&gathered.recording) + self.plain_bytes().saturating_sub(made.payload_bytes);
            recording = Some((made, Handed { item: gathered.recording, bytes }));
            next_page = gathered.next_page;
        }
        let cut = Cut {
            tab_id: self.engine.sanitize_id(&tab_id, self.tab.tab),
            progress: gathering.progress,
            attributes: gathering.attributes,
            privacy,
            page: if next_page.is_some() { NewPage::Gone } else { NewPage::Same },
        };
        Ok(Outcome::Prepared(Prepared { cut, recording, page: next_page.and_then(|page| page.encode()) }.into()))
    }

    fn open(&self, heading: &Heading, sealed: Vec<u8>) -> Option<Segment> {
        let compressed = heading.open(self.tab.key(), sealed).ok()?;
        let json = Compression::of(&compressed)?.decompress(&compressed, SEGMENT_BYTES).ok()?;
        Segment::parse(&json.into(), Some(heading.sent_at)).and_then(packed::unpack_segment).ok()
    }
}

fn joined(held: &Held) -> Result<(Heading, Vec<u8>), Failure> {
    let mut whole = None;
    for part in held.parts() {
        let Ok(SegmentFrame::Part { heading, sealed, .. }) =
            SegmentFrame::decode(&part.read_among_neighbours().map_err(Failure::outage)?)
        else {
            return Err(Failure::outage("the disk gives back other bytes than it was given"));
        };
        whole.get_or_insert((heading, Vec::new())).1.extend_from_slice(&sealed);
    }
    whole.ok_or(FAILED)
}
