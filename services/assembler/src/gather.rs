//! Makes one recording of a run of a tab's segments. It does no I/O.

use playhead_catalog::TabProgress;
use playhead_model::{
    Coverage, Event, EventType, Json, Mode, Origin, Outline, Privacy, Recording, RecordingId, Timestamp,
    json::Tape,
    rrweb::{self, FULL_SNAPSHOT, INCREMENTAL, META},
    session::{Attributes, Segment},
};

use crate::{clock, numbering::Numbering, open::LONGEST_RECORDING, page::Page};

/// A page that loads within this needs no earlier one before it.
const FIRST_PAGE_WITHIN_MS: f64 = 1000.0;
const GAPS_NAMED: usize = 10;

pub(crate) struct Gathering {
    pub(crate) progress: TabProgress,
    pub(crate) attributes: Attributes,
    /// Their times are corrected, and since 1970.
    events: Vec<Event>,
    span: Option<(f64, f64)>,
    replay_reached: f64,
    /// These segments come after a later one was cut.
    is_late: bool,
    /// The first one's address and clock correction.
    first: Option<(String, i64)>,
    /// `None` until it has a segment.
    indexes: Option<[u32; 2]>,
    gaps: Vec<[u32; 2]>,
    has_newest_snapshot: bool,
    /// Whether a change may be of another page than the one that is known.
    has_unsure_changes: bool,
}

pub(crate) struct Gathered {
    pub(crate) recording: Recording,
    pub(crate) indexes: [u32; 2],
    pub(crate) has_page: bool,
    /// `None` if it is as it was.
    pub(crate) next_page: Option<Page>,
}

impl Gathering {
    /// `lags` are each segment's arrival less its `sentAt`.
    pub(crate) fn new(mut progress: TabProgress, attributes: Attributes, lags: impl Iterator<Item = i64>) -> Self {
        if progress.taken.next() == 0 {
            progress.clock_correction = clock::first_correction(lags);
        }
        Self {
            is_late: false,
            progress,
            attributes,
            events: Vec::new(),
            span: None,
            replay_reached: f64::MIN,
            first: None,
            indexes: None,
            gaps: Vec::new(),
            has_newest_snapshot: false,
            has_unsure_changes: false,
        }
    }

    /// Give them in order. False, and nothing is taken, if the segment must begin another recording.
    pub(crate) fn add(&mut self, mut segment: Segment, order: Option<Timestamp>, lag: i64) -> bool {
        let numbering = order.map(|order| Numbering::of(&segment, order, &self.progress));
        let is_late = numbering.as_ref().map_or(segment.index < self.progress.taken.next(), |it| it.is_late);
        if self.indexes.is_some() && is_late != self.is_late {
            return false;
        }
        self.is_late = is_late;
        let mut correction = self.progress.clock_correction;
        if let Some((first, last)) = segment.span() {
            if !self.is_late {
                correction = clock::next_correction(&self.progress, lag, last as i64);
            }
            let (first, last) = (first + correction as f64, last + correction as f64);
            let span = self.span.map_or((first, last), |(start, end)| (start.min(first), end.max(last)));
            if self.span.is_some() && span.1 - span.0 > LONGEST_RECORDING.as_millis() as f64 {
                return false;
            }
            self.span = Some(span);
            self.first.get_or_insert((std::mem::take(&mut segment.url), correction));
            if !self.is_late {
                (self.progress.clock_correction, self.progress.reached_at) = (correction, last as i64);
            }
        }
        if let Some(numbering) = numbering {
            segment.index = numbering.index;
            numbering.apply(&mut self.progress);
        }
        let (expected, place) = (self.progress.taken.next(), order.map_or(segment.index.into(), |order| order.0));
        if segment.index > expected {
            self.gaps.push([expected, segment.index - 1]);
            self.progress.is_unsure = true;
        }
        self.progress.taken.insert(segment.index);
        self.indexes.get_or_insert([segment.index; 2])[1] = segment.index;
        self.add_attributes(segment.attributes);
        for event in segment.events {
            let mut at_ms = event.timestamp + correction as f64;
            if event.kind == EventType::Replay {
                // Whatever their times, these must stay in their order.
                self.replay_reached = self.replay_reached.max(at_ms);
                at_ms = self.replay_reached;
                self.follow(&event.data, place);
            }
            self.events.push(Event { seq: 0, at_ms, kind: event.kind, data: event.data });
        }
        true
    }

    fn add_attributes(&mut self, mut stated: Attributes) {
        if self.is_late {
            std::mem::swap(&mut self.attributes, &mut stated);
        }
        self.attributes.add(stated);
    }

    fn follow(&mut self, replay: &Json, place: i64) {
        match rrweb::type_of(replay) {
            Some(FULL_SNAPSHOT) if self.progress.snapshot_place <= Some(place) => {
                (self.progress.snapshot_place, self.progress.is_unsure) = (Some(place), self.is_late);
                self.has_newest_snapshot = true;
            }
            Some(INCREMENTAL) => self.has_unsure_changes |= self.progress.is_unsure && !self.is_late,
            _ => {}
        }
    }

    /// `None` if the segments had no events. `has_selectors` says whether the policy hides elements by their place.
    pub(crate) fn finish(
        &mut self,
        id: RecordingId,
        page: &Page,
        privacy: Privacy,
        has_selectors: bool,
    ) -> Option<Gathered> {
        let ((start, end), (first_url, correction)) = self.span.zip(self.first.take())?;
        let (start, mut events) = (start.floor(), std::mem::take(&mut self.events));
        events.sort_by(|left, right| left.at_ms.total_cmp(&right.at_ms));
        events.iter_mut().for_each(|event| event.at_ms = ((event.at_ms - start) * 1000.0).round() / 1000.0);

        let own_page = first_page(&events);
        let unknown = Page::default();
        // The page may be another by now than the one that a late segment is of.
        let page = if self.is_late { &unknown } else { page };
        let shows_something = events.iter().any(|it| matches!(it.kind, EventType::Replay | EventType::Activity));
        if let Some(lead_in) = page.lead_in.as_ref().filter(|_| own_page.is_none() && shows_something) {
            let carried = lead_in.events_at(start as i64 - correction);
            events.splice(..0, carried.map(|data| Event { seq: 0, at_ms: 0.0, kind: EventType::Replay, data }));
        }
        events.iter_mut().zip(0..).for_each(|(event, seq)| event.seq = seq);

        // A node's id may then mean a password field, or an element that the policy hides.
        let is_unsure = self.has_unsure_changes;
        let masks = Privacy { mask_inputs: is_unsure, mask_text: is_unsure && has_selectors, network_bodies: true };
        let outline = Outline {
            started_at: Timestamp(start as i64).to_string(),
            duration_ms: (end - start).ceil() as u32,
            mode: Mode::Session,
            url: own_page.unwrap_or_else(|| page.url.clone()).unwrap_or(first_url),
            privacy: privacy.stricter(masks),
            coverage: self.attributes.coverage.iter().cloned().chain(self.stated_gaps()).collect(),
            video: None,
            tags: self.attributes.tags.clone(),
        };
        let is_snapshot = |it: &Event| it.kind == EventType::Replay && rrweb::type_of(&it.data) == Some(FULL_SNAPSHOT);
        let environment = self.attributes.environment.clone().unwrap_or_else(|| Json::from_stored("{}".into()));
        Some(Gathered {
            indexes: self.indexes?,
            has_page: events.iter().any(is_snapshot),
            next_page: page
                .after(&events, self.progress.unnumbered.is_some())
                .filter(|_| !self.is_late || self.has_newest_snapshot),
            recording: Recording { id, outline, environment, events },
        })
    }

    fn stated_gaps(&self) -> Option<Coverage> {
        let name = |[from, to]: &[u32; 2]| if from == to { from.to_string() } else { format!("{from} to {to}") };
        let named: Vec<_> = self.gaps.iter().take(GAPS_NAMED).map(name).collect();
        let more = if self.gaps.len() > GAPS_NAMED { ", and more" } else { "" };
        let detail = match () {
            () if !named.is_empty() => format!("These segments had not come: {}{more}.", named.join(", ")),
            () if self.is_late => "These segments came after later ones.".into(),
            () if self.has_unsure_changes => "A segment has been missed since the page's snapshot.".into(),
            () => return None,
        };
        Some(Coverage { channel: "segments".into(), status: "partial".into(), detail: Some(detail.as_str().into()) })
    }
}

/// `Some` if the events begin with a page of their own, with its address if that is one.
fn first_page(events: &[Event]) -> Option<Option<String>> {
    let replay =
        events.iter().take_while(|it| it.at_ms <= FIRST_PAGE_WITHIN_MS).filter(|it| it.kind == EventType::Replay);
    let typed = replay.filter_map(|event| Some((rrweb::type_of(&event.data)?, &event.data)));
    let mut of_page = typed.filter(|(kind, _)| [META, FULL_SNAPSHOT, INCREMENTAL].contains(kind));
    let (Some((META, meta)), Some((FULL_SNAPSHOT, _))) = (of_page.next(), of_page.next()) else { return None };
    let href = meta.read(&mut Tape::default()).get("data").and_then(|data| data.get_str("href")).map(String::from);
    Some(href.filter(|href| Origin::of(href).is_ok()))
}
