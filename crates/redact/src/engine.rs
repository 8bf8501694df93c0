//! The engine's entry points: a recording, an outline, a thread's text, or any JSON.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use playhead_formats::{
    har::{with_decoded_bodies, without_unreadable_bodies},
    packed, rrweb, trace,
};
use playhead_model::{
    DETECTOR_VERSION, Discussion, EventType, Json, Outline, Privacy, Recording, RedactionCount, Report, Text,
    ThreadContent, limits::RecordingLimits, media::Point,
};

use crate::{
    Clean, Error, Knowledge, Sanitized,
    free_text::FreeText,
    page_assets,
    people::{self, Mention},
    policy::Ruleset,
    provisional,
    rule::Rule,
    secrets::Secrets,
    steps::{self, Document, Origin},
    video,
};

/// The channel of what lies outside the events.
const METADATA: &str = "metadata";
pub(crate) const AS_RECORDED: Privacy = Privacy { mask_text: false, mask_inputs: false, network_bodies: true };

/// Applies one version of one policy. The default is the built-in policy, version 0.
#[derive(Clone, Default)]
pub struct Engine {
    pub(crate) rules: Arc<Ruleset>,
    pub(crate) version: u32,
}

/// What else is known of a recording.
#[derive(Default)]
pub struct Surroundings<'a> {
    /// Its report, if it was sanitized before.
    pub earlier: Option<&'a Report>,
    /// Gets each [`Mention::pair`] of the names that were removed. These are secrets.
    pub people: Option<&'a mut BTreeSet<String>>,
    /// What the other recordings of its session have shown. It gets what this one shows.
    pub session: Option<&'a mut Knowledge>,
}

/// One span that the engine removed.
pub struct Removal<'a> {
    /// `None` outside the events.
    pub seq: Option<u32>,
    pub channel: &'a str,
    pub rule: &'a str,
    /// The secret itself.
    pub text: &'a str,
}

impl Engine {
    pub fn policy_version(&self) -> u32 {
        self.version
    }

    pub fn needs_media_approval(&self) -> bool {
        self.rules.needs_media_approval
    }

    pub fn has_selectors(&self) -> bool {
        !self.rules.selectors.is_empty()
    }

    /// An id that a client chose, unless it looks like a secret or like personal data.
    pub fn sanitize_id(&self, id: &str, otherwise: impl ToString) -> Clean<String> {
        let is_harmless = self.sanitize_text(&id.into()).is_ok_and(|sanitized| sanitized.to_str() == id);
        self.passed(if is_harmless { id.into() } else { otherwise.to_string() })
    }

    pub fn sanitize(&self, recording: Recording) -> Result<Sanitized, Error> {
        self.sanitize_within(recording, Surroundings::default(), |_| {})
    }

    /// Shows each removal from the recording as it is made.
    pub fn sanitize_within(
        &self,
        recording: Recording,
        surroundings: Surroundings<'_>,
        show: impl FnMut(Removal<'_>),
    ) -> Result<Sanitized, Error> {
        self.sanitize_together(recording, surroundings, None, &mut [], show)
    }

    /// The text of the recording's thread loses the echoes of the recording's secrets.
    pub fn sanitize_beside(
        &self,
        recording: Recording,
        surroundings: Surroundings<'_>,
        mut thread: Discussion,
    ) -> Result<(Sanitized, Clean<Discussion>), Error> {
        let Discussion { content, remarks } = &mut thread;
        let sanitized = self.sanitize_together(recording, surroundings, Some(content), remarks, |_| {})?;
        Ok((sanitized, self.passed(thread)))
    }

    fn sanitize_together(
        &self,
        mut recording: Recording,
        Surroundings { earlier, people, session }: Surroundings<'_>,
        thread: Option<&mut ThreadContent>,
        remarks: &mut [Json],
        mut show: impl FnMut(Removal<'_>),
    ) -> Result<Sanitized, Error> {
        // The import of a trace sets this, but did not in the days of the first detectors.
        recording.outline.privacy.mask_inputs |=
            earlier.is_some_and(|it| it.detector_version < 2) && trace::is_source_of(&recording);
        let privacy = self.rules.privacy(recording.outline.privacy);
        let mut counts = BTreeMap::<(Rule, &str), u32>::new();
        for kind in video::clip(&mut recording) {
            *counts.entry((Rule::VideoEdit, kind.as_str())).or_default() += 1;
        }
        // A packed event would otherwise pass as opaque text.
        packed::unpack_events(&mut recording, RecordingLimits::IMPORT)?;

        // The parts are the outline's, the environment, the events, and the thread's.
        let Recording { outline, environment, events, .. } = &mut recording;
        let assets = page_assets::addresses(events);
        let mut parts = outline.parts();
        parts.push(environment.clone());
        let of_events = parts.len()..parts.len() + events.len();
        parts.extend(events.iter().map(|event| event.data.clone()));
        parts.extend(thread.iter().flat_map(|thread| thread.parts()));
        parts.extend_from_slice(remarks);
        let event_at = |index: usize| events.get(index.checked_sub(of_events.start)?);
        let origin_of = |index: usize| match event_at(index) {
            Some(event) => Origin::Event(event.kind),
            None if index >= of_events.end => Origin::Reviewer,
            None => Origin::Other,
        };
        let document = |(index, part)| Document { text: Json::as_str(part), origin: origin_of(index) };
        let documents: Vec<_> = parts.iter().enumerate().map(document).collect();

        let secrets = match earlier {
            // A session's markers are numbered on from one recording to the next.
            Some(_) if session.is_some() => Secrets::after_markers_in(&documents),
            _ => Secrets::numbered_after(earlier.iter().flat_map(|it| &it.counts).map(|it| it.count).sum()),
        };
        let (written, secrets) = steps::redact(&documents, &self.rules, privacy, secrets, session, |change| {
            if change.document < of_events.end {
                let event = event_at(change.document);
                let channel = event.map_or(METADATA, |event| event.kind.as_str());
                *counts.entry((change.rule, channel)).or_default() += 1;
                show(Removal {
                    seq: event.map(|it| it.seq),
                    channel,
                    rule: self.rules.name(change.rule),
                    text: change.was,
                });
            }
        })?;

        people.into_iter().for_each(|people| *people = people::pairs_among(&secrets));

        let parts = in_place(parts, written);
        outline.put_back(&parts[..of_events.start - 1])?;
        outline.privacy = privacy;
        *environment = parts[of_events.start - 1].clone();
        events.iter_mut().zip(&parts[of_events.clone()]).for_each(|(event, part)| event.data = part.clone());
        match page_assets::withhold(events, &assets, self.has_selectors()) {
            0 => {}
            emptied => *counts.entry((Rule::Picture, EventType::Replay.as_str())).or_default() += emptied,
        }
        thread.map(|thread| thread.put_back(&parts[of_events.end..])).transpose()?;
        remarks.clone_from_slice(&parts[parts.len() - remarks.len()..]);
        rrweb::channels::derive(&mut recording);
        Ok(Sanitized { recording, report: self.report(earlier, &counts) })
    }

    /// What the engine makes of the outline by itself.
    pub fn sanitize_outline(&self, outline: &Outline) -> Result<Clean<Outline>, Error> {
        let mut sanitized = Outline { privacy: self.rules.privacy(outline.privacy), ..outline.clone() };
        sanitized.put_back(&self.sanitize_parts(outline.parts(), Origin::Other, &[])?)?;
        Ok(self.passed(sanitized))
    }

    /// What may be stored of a sanitized outline while the events are still unread.
    pub fn provisional(mut outline: Clean<Outline>) -> Clean<Outline> {
        provisional::withhold(&mut outline.text);
        outline
    }

    pub fn sanitize_thread(&self, content: &ThreadContent) -> Result<Clean<ThreadContent>, Error> {
        let alone = Discussion { content: content.clone(), remarks: Vec::new() };
        Ok(self.sanitize_discussion(alone, &[])?.into_content())
    }

    /// A secret that one text shows is removed from all, and so are the names of the `recorded` people.
    pub fn sanitize_discussion(&self, thread: Discussion, recorded: &[Mention]) -> Result<Clean<Discussion>, Error> {
        let Discussion { mut content, remarks } = thread;
        let mut parts = self.sanitize_parts([&content.parts()[..], &remarks].concat(), Origin::Reviewer, recorded)?;
        let remarks = parts.split_off(parts.len() - remarks.len());
        content.put_back(&parts)?;
        Ok(self.passed(Discussion { content, remarks }))
    }

    /// A point is read beside the content that it joins, so that its markers go on from those there.
    pub fn sanitize_point(
        &self,
        point: Point,
        content: ThreadContent,
        recorded: &[Mention],
    ) -> Result<Clean<Point>, Error> {
        let thread =
            self.sanitize_discussion(Discussion { content, remarks: vec![Json::of(&point.body)] }, recorded)?;
        Ok(self.passed(Point { body: thread.remarks[0].clone().try_into()?, ..point }))
    }

    pub fn sanitize_text(&self, text: &Text) -> Result<Clean<Text>, Error> {
        Ok(self.passed(self.sanitize_parts(vec![Json::of(text)], Origin::Reviewer, &[])?.remove(0).try_into()?))
    }

    /// For the names of a build's files and functions.
    pub fn sanitize_names(&self, names: Vec<&mut String>) -> Result<(), Error> {
        let sanitized = self.sanitize_parts(names.iter().map(Json::of).collect(), Origin::Reviewer, &[])?;
        for (name, sanitized) in names.into_iter().zip(sanitized) {
            *name = Text::try_from(sanitized)?.to_str().into();
        }
        Ok(())
    }

    /// For a source file. It keeps its number of lines: one that lay within a longer secret becomes a marker.
    pub fn sanitize_code(&self, code: &str) -> Result<Clean<Vec<String>>, Error> {
        let sanitized: Text =
            self.sanitize_parts(vec![Json::of(&code)], Origin::Reviewer, &[])?.remove(0).try_into()?;
        let sanitized = sanitized.to_str();
        if sanitized.lines().count() == code.lines().count() {
            return Ok(self.passed(sanitized.lines().map(String::from).collect()));
        }
        let kept: BTreeSet<_> = sanitized.lines().collect();
        Ok(self.passed(code.lines().map(|line| if kept.contains(line) { line } else { "[redacted]" }.into()).collect()))
    }

    /// Gives the file in its own shape, and the number of bodies that were emptied.
    pub fn sanitize_har(&self, har: &Json) -> Result<(Json, usize), Error> {
        let keeps_bodies = self.rules.privacy(AS_RECORDED).network_bodies;
        // Bodies are emptied afterwards, since one that goes may show a secret that echoes elsewhere.
        Ok(without_unreadable_bodies(
            &self.sanitize_parts(vec![with_decoded_bodies(har)], Origin::Other, &[])?[0],
            keeps_bodies,
        ))
    }

    pub(crate) fn passed<T>(&self, text: T) -> Clean<T> {
        Clean { text, policy_version: self.version }
    }

    fn sanitize_parts(&self, parts: Vec<Json>, origin: Origin, recorded: &[Mention]) -> Result<Vec<Json>, Error> {
        let documents: Vec<_> = parts.iter().map(|part| Document { text: part.as_str(), origin }).collect();
        let mut secrets = Secrets::after_markers_in(&documents);
        for mention in recorded.iter().filter(|it| self.rules.is_on(Rule::Name) && !self.rules.allows(&it.spelled)) {
            secrets.add(&mention.spelled, Rule::Name);
        }
        let (written, _) = steps::redact(&documents, &self.rules, AS_RECORDED, secrets, None, |_| {})?;
        Ok(in_place(parts, written))
    }

    fn report(&self, earlier: Option<&Report>, new: &BTreeMap<(Rule, &str), u32>) -> Report {
        let before = earlier.iter().flat_map(|report| &report.counts);
        let mut counts: BTreeMap<_, _> = before.map(|it| ((it.rule.as_str(), it.channel.as_str()), it.count)).collect();
        for ((rule, channel), count) in new {
            *counts.entry((self.rules.name(*rule), channel)).or_default() += count;
        }
        let entry = |((rule, channel), count): ((&str, &str), u32)| RedactionCount {
            rule: rule.into(),
            channel: channel.into(),
            count,
        };
        let off = Rule::OPTIONAL
            .iter()
            .filter(|rule| !self.rules.is_on(**rule))
            .map(|rule| self.rules.name(*rule).to_owned());
        let rules_off = off.filter(|name| earlier.is_none_or(|report| report.rules_off.contains(name))).collect();
        Report {
            policy_version: self.version,
            detector_version: DETECTOR_VERSION,
            counts: counts.into_iter().map(entry).collect(),
            rules_off,
        }
    }
}

pub(crate) fn in_place(mut parts: Vec<Json>, written: BTreeMap<usize, String>) -> Vec<Json> {
    written.into_iter().for_each(|(index, text)| parts[index] = Json::from_stored(text.into()));
    parts
}
