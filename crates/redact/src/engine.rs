//! The engine's entry points: a recording, an outline, a thread's text, or any JSON.

use std::{collections::BTreeMap, sync::Arc};

use playhead_formats::{har::without_unreadable_bodies, packed::Unpacker};
use playhead_model::{EventType, Json, Outline, Privacy, Recording, RedactionCount, Report, ThreadContent, json};

use crate::{
    Error, Sanitized,
    policy::Ruleset,
    provisional,
    rule::Rule,
    secrets::Secrets,
    steps::{self, Document},
    video,
};

/// The channel of what lies outside the events.
const METADATA: &str = "metadata";
const AS_RECORDED: Privacy = Privacy { mask_text: false, mask_inputs: false, network_bodies: true };

/// Applies one version of one policy. The default is the built-in policy, version 0.
#[derive(Clone, Default)]
pub struct Engine {
    pub(crate) rules: Arc<Ruleset>,
    pub(crate) version: u32,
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

    pub fn sanitize(&self, recording: Recording) -> Result<Sanitized, Error> {
        self.sanitize_showing(recording, &Report::default(), |_| {})
    }

    /// Shows each removal as it is made. `earlier` is the report of a recording that was sanitized before.
    pub fn sanitize_showing(
        &self,
        mut recording: Recording,
        earlier: &Report,
        mut show: impl FnMut(Removal<'_>),
    ) -> Result<Sanitized, Error> {
        let privacy = self.rules.privacy(recording.outline.privacy);
        let mut counts = BTreeMap::<(Rule, &str), u32>::new();
        for kind in video::clip(&mut recording) {
            *counts.entry((Rule::VideoEdit, kind.as_str())).or_default() += 1;
        }
        unpack(&mut recording)?;

        let Recording { outline, environment, events, .. } = &mut recording;
        let free_text = FreeText::of(outline);
        let metadata = [free_text.0.as_str(), environment.as_str()].map(|text| Document { text, kind: None });
        let of_events = events.iter().map(|event| Document { text: event.data.as_str(), kind: Some(event.kind) });
        let documents: Vec<_> = metadata.into_iter().chain(of_events).collect();
        let secrets = Secrets::numbered_after(earlier.counts.iter().map(|it| it.count).sum());
        let written = steps::redact(&documents, &self.rules, privacy, secrets, |change| {
            let channel = documents[change.document].kind.map_or(METADATA, EventType::as_str);
            *counts.entry((change.rule, channel)).or_default() += 1;
            let seq = change.document.checked_sub(metadata.len()).map(|seq| seq as u32);
            show(Removal { seq, channel, rule: self.rules.name(change.rule), text: change.was });
        })?;

        for (document, text) in written {
            match document {
                0 => FreeText::put_back(&text, outline)?,
                1 => *environment = Json::from_stored(text.into()),
                _ => events[document - 2].data = Json::from_stored(text.into()),
            }
        }
        outline.privacy = privacy;
        Ok(Sanitized { recording, report: self.report(earlier, &counts) })
    }

    /// What the engine makes of the outline by itself.
    pub fn sanitize_outline(&self, outline: &Outline) -> Result<Outline, Error> {
        let mut sanitized = Outline { privacy: self.rules.privacy(outline.privacy), ..outline.clone() };
        FreeText::put_back(self.sanitize_json(&FreeText::of(outline).0)?.as_str(), &mut sanitized)?;
        Ok(sanitized)
    }

    /// What may be stored of a sanitized outline while the events are still unread.
    pub fn provisional(mut outline: Outline) -> Outline {
        provisional::withhold(&mut outline);
        outline
    }

    pub fn sanitize_thread(&self, content: &ThreadContent) -> Result<ThreadContent, Error> {
        Ok(json::parse(self.sanitize_json(&Json::of(content))?.as_bytes())?)
    }

    /// Gives the file in its own shape, and the number of bodies that were emptied.
    pub fn sanitize_har(&self, har: &Json) -> Result<(Json, usize), Error> {
        let keeps_bodies = self.rules.privacy(AS_RECORDED).network_bodies;
        // Bodies are emptied afterwards, since one that goes may show a secret that echoes elsewhere.
        Ok(without_unreadable_bodies(&self.sanitize_json(har)?, keeps_bodies))
    }

    /// For a document of any shape.
    pub fn sanitize_json(&self, json: &Json) -> Result<Json, Error> {
        let documents = [Document { text: json.as_str(), kind: None }];
        let written = steps::redact(&documents, &self.rules, AS_RECORDED, Secrets::default(), |_| {})?;
        Ok(written.into_values().next().map_or_else(|| json.clone(), |text| Json::from_stored(text.into())))
    }

    fn report(&self, earlier: &Report, new: &BTreeMap<(Rule, &str), u32>) -> Report {
        let mut counts: BTreeMap<_, _> =
            earlier.counts.iter().map(|it| ((it.rule.as_str(), it.channel.as_str()), it.count)).collect();
        for ((rule, channel), count) in new {
            *counts.entry((self.rules.name(*rule), channel)).or_default() += count;
        }
        let entry = |((rule, channel), count): ((&str, &str), u32)| RedactionCount {
            rule: rule.into(),
            channel: channel.into(),
            count,
        };
        Report { policy_version: self.version, counts: counts.into_iter().map(entry).collect() }
    }
}

/// A packed event would otherwise pass as opaque text.
fn unpack(recording: &mut Recording) -> Result<(), Error> {
    let mut unpacker = Unpacker::default();
    for event in recording.events.iter_mut().filter(|event| event.kind == EventType::Replay) {
        if let Some(unpacked) = unpacker.unpack(&event.data)? {
            event.data = unpacked;
        }
    }
    Ok(())
}

/// The parts of an outline that a client writes freely, as one document.
struct FreeText(Json);

impl FreeText {
    fn of(outline: &Outline) -> Self {
        Self(Json::of(&(&outline.url, &outline.coverage, &outline.tags)))
    }

    fn put_back(text: &str, outline: &mut Outline) -> Result<(), Error> {
        let url: String;
        (url, outline.coverage, outline.tags) = json::parse(text.as_bytes())?;
        // The origin ties the recording to its thread, and must stay a valid one.
        let origin = &outline.url[..provisional::path_start(&outline.url)];
        outline.url = if url.starts_with(origin) { url } else { format!("{origin}/") };
        Ok(())
    }
}
