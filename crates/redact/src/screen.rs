//! What a sanitized recording says of the pixels that were taken beside it.
//!
//! A screenshot keeps a box only if the recording still has that very text in that node. So whatever removed the text,
//! at capture or here, removes its pixels too, and so does a text that the recording never had.

use foldhash::HashSet;
use image::GrayImage;
use playhead_model::{
    EventType, Recording, Report,
    json::{Tape, Value},
    media::{NodeBox, Rect},
    rrweb::{FULL_SNAPSHOT, INCREMENTAL},
};

use crate::{Engine, pictures, rule::Rule};

/// Their text is not drawn.
const UNDRAWN: [&str; 5] = ["script", "style", "title", "noscript", "template"];
/// A replay does not tell what these show.
const UNREADABLE: [&str; 6] = ["canvas", "video", "iframe", "frame", "embed", "object"];
const MASKED_AT_CAPTURE: &str = "[redacted]";
/// How much longer than its recording a video may run, at either end.
const OVERHANG_MS: f64 = 1000.0;

#[derive(Default)]
pub struct Screen {
    /// Each node's id, with the digest of each text that it had.
    texts: HashSet<(i64, u32)>,
    undrawn: HashSet<i64>,
    has_snapshot: bool,
    /// How much that was to be seen is masked, blocked or unreadable.
    withheld: usize,
}

pub struct ToFill {
    pub rects: Vec<Rect>,
    pub kept: Vec<NodeBox>,
}

impl Screen {
    pub fn of(recording: &Recording, report: &Report) -> Self {
        let codes = report
            .counts
            .iter()
            .filter(|it| Some(&*it.rule) == Rule::QrCode.built_in_name())
            .map(|it| it.count as usize);
        let (mut screen, mut tape) = (Self { withheld: codes.sum(), ..Self::default() }, Tape::default());
        for event in recording.events.iter().filter(|event| event.kind == EventType::Replay) {
            let event = event.data.read(&mut tape);
            match (event.get_i64("type"), event.get("data")) {
                (Some(FULL_SNAPSHOT), Some(data)) => {
                    screen.undrawn.clear();
                    screen.has_snapshot = true;
                    data.get("node").into_iter().for_each(|node| screen.node(node, None));
                }
                (Some(INCREMENTAL), Some(data)) => screen.change(data),
                _ => {}
            }
        }
        screen
    }

    pub fn shows_less_than(&self, earlier: &Self) -> bool {
        self.withheld > earlier.withheld
    }

    /// Whether the replay covers a video of this length, and had nothing to remove that could be seen.
    pub fn clears_video(&self, Recording { outline, environment, .. }: &Recording, video_ms: u32) -> bool {
        let is_covered = outline.video.as_ref().is_some_and(|video| {
            video.offset_ms <= OVERHANG_MS
                && f64::from(video_ms) - video.offset_ms <= f64::from(outline.duration_ms) + OVERHANG_MS
        });
        // The camera runs on where the replay has stopped.
        let mut tape = Tape::default();
        let environment = environment.read(&mut tape);
        let has_stopped = environment.get("replayStoppedAtMs").and_then(Value::as_f64).is_some()
            || environment.get("originGaps").is_some_and(|gaps| gaps.items().next().is_some());
        let is_cut_off = has_stopped
            || outline.coverage_gaps().any(|gap| match &*gap.channel.to_str() {
                "replay" => gap.status.to_str() != "partial",
                channel => channel == "capture",
            });
        self.has_snapshot && is_covered && !is_cut_off && !outline.privacy.mask_text && self.withheld == 0
    }

    fn change(&mut self, data: Value<'_>) {
        let list = |name| data.get(name).into_iter().flat_map(Value::items);
        for add in list("adds") {
            add.get("node").into_iter().for_each(|node| self.node(node, add.get_i64("parentId")));
        }
        list("texts").for_each(|change| self.text(change, change.get("value"), "**"));
        list("attributes").for_each(|change| self.attributes(change));
        self.text(data, data.get("text"), "*");
    }

    /// The depth of this recursion is that of the JSON, which the tokenizer bounds.
    fn node(&mut self, node: Value<'_>, parent: Option<i64>) {
        let (id, tag) = (node.get_i64("id"), node.get_str("tagName").unwrap_or_default().to_ascii_lowercase());
        let is_hidden_field =
            || node.get("attributes").and_then(|it| it.get("type")).is_some_and(|it| it.is_text("hidden"));
        let is_comment = node.get_i64("type") == Some(5);
        if UNDRAWN.contains(&&*tag)
            || is_comment
            || is_hidden_field()
            || parent.is_some_and(|it| self.undrawn.contains(&it))
        {
            self.undrawn.extend(id);
        }
        self.withheld += usize::from(UNREADABLE.contains(&&*tag));
        // A lone asterisk marks a required field.
        self.text(node, node.get("textContent"), "**");
        self.attributes(node);
        node.get("childNodes").into_iter().flat_map(Value::items).for_each(|child| self.node(child, id));
    }

    fn attributes(&mut self, node: Value<'_>) {
        for (name, value) in node.get("attributes").into_iter().flat_map(Value::entries) {
            match name.literal_bytes() {
                b"value" => self.text(node, Some(value), "*"),
                b"placeholder" | b"alt" => self.text(node, Some(value), "**"),
                // A policy empties the address of a blocked picture, and a marker has a number sign.
                b"src" if value.is_text("") => self.withheld += 1,
                b"src" => self.text(node, Some(value), "#"),
                b"rr_width" => self.withheld += 1,
                _ => {}
            }
        }
    }

    /// `mask` is what a text has where something was removed from it.
    fn text(&mut self, node: Value<'_>, text: Option<Value<'_>>, mask: &str) {
        let Some((id, text)) = node.get_i64("id").zip(text.and_then(Value::as_str)) else { return };
        if !self.undrawn.contains(&id) {
            self.withheld += text.matches(mask).count() + text.matches(MASKED_AT_CAPTURE).count();
            self.texts.insert((id, NodeBox::digest_of(&text)));
        }
    }
}

impl Engine {
    /// `None` if the picture cannot be vouched for, as that of a recording without a replay.
    pub fn to_fill(&self, screen: &Screen, boxes: Vec<NodeBox>, picture: GrayImage) -> Option<ToFill> {
        screen.has_snapshot.then_some(())?;
        let is_kept = |it: &NodeBox| it.node_id.zip(it.digest).is_some_and(|text| screen.texts.contains(&text));
        let (kept, lost): (Vec<_>, Vec<_>) = boxes.into_iter().partition(is_kept);
        let mut rects = if self.rules.is_on(Rule::QrCode) { pictures::locate(picture)? } else { Vec::new() };
        rects.extend(lost.into_iter().flat_map(|it| it.rects));
        Some(ToFill { rects, kept })
    }
}
