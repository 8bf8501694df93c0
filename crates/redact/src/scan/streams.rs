//! Text that arrives in pieces, one in each frame of an event stream or a WebSocket, and is read joined.

use std::{hash::BuildHasher, ops::Range};

use foldhash::{HashMap, fast::FixedState};
use playhead_model::json::{self, Kind, Tape, Value};

use playhead_model::limits::NESTED_NODES;

use super::{
    Scanner,
    nesting::{Escaping, carry_back},
    view::View,
};
use crate::{
    hit::Hit,
    names,
    slot::{Syntax, Treatment},
};

struct Piece {
    frame: usize,
    /// Within its frame.
    range: Range<usize>,
    is_escaped: bool,
}

impl Scanner<'_> {
    /// For server-sent events, and for JSON a line.
    pub(super) fn lines_of_stream(&mut self, text: &str, hits: &mut Vec<Hit>) {
        let starts = ["data:", "event:", "id:", "retry:", ":", "{\"", "0:\"", "f:{"];
        if !starts.iter().any(|start| text.trim_ascii_start().starts_with(start)) {
            return;
        }
        // Each line and each value of a line ends with one of these.
        if text.len() > NESTED_NODES && memchr::memchr2_iter(b'\n', b',', text.as_bytes()).count() > NESTED_NODES {
            return hits.push(Hit::omitting(text));
        }
        let frames: Vec<_> = text.lines().filter_map(payload_of_line).collect();
        for (frame, mut hit) in self.across_frames(&frames) {
            let offset = frames[frame].as_ptr().addr() - text.as_ptr().addr();
            hit.range = offset + hit.range.start..offset + hit.range.end;
            hits.push(hit);
        }
    }

    /// The parts, frame by frame, of what is found only once the pieces are joined.
    pub(crate) fn across_frames(&mut self, frames: &[&str]) -> Vec<(usize, Hit)> {
        let mut parts = Vec::new();
        for pieces in pieces_by_place(frames) {
            let literal = |piece: &Piece| &frames[piece.frame][piece.range.clone()];
            if pieces.iter().all(|piece| literal(piece) == literal(&pieces[0])) {
                continue;
            }
            let view =
                |piece: &Piece| piece.is_escaped.then(|| View::new(literal(piece), json::escapes(literal(piece))))?;
            let (mut joined, mut ends) = (String::new(), Vec::new());
            for piece in &pieces {
                joined.push_str(view(piece).as_ref().map_or(literal(piece), |view| &view.text));
                ends.push(joined.len());
            }
            let mut hits = Vec::new();
            self.deeper(&joined, Treatment::Scan(Syntax::Joined), &mut hits);
            let mut own = Vec::new();
            for (index, piece) in pieces.iter().enumerate() {
                let place = index.checked_sub(1).map_or(0, |previous| ends[previous])..ends[index];
                let first = hits.partition_point(|hit| hit.range.end <= place.start);
                let within = hits[first..].iter().take_while(|hit| hit.range.start < place.end && !place.is_empty());
                own.extend(within.map(|hit| {
                    let range =
                        hit.range.start.max(place.start) - place.start..hit.range.end.min(place.end) - place.start;
                    Hit { range, ..hit.clone() }
                }));
                if !own.is_empty() {
                    carry_back(&mut own, view(piece).as_ref(), piece.range.start, Escaping::None);
                    parts.extend(own.drain(..).map(|hit| (piece.frame, hit)));
                }
            }
        }
        parts
    }
}

fn payload_of_line(line: &str) -> Option<&str> {
    match line.strip_prefix("data:") {
        Some(data) => Some(data.strip_prefix(' ').unwrap_or(data)),
        None => line.starts_with(|it: char| it == '{' || it.is_ascii_digit()).then_some(line),
    }
}

/// The strings that stand under the same keys in one frame after another.
fn pieces_by_place(frames: &[&str]) -> Vec<Vec<Piece>> {
    let (mut all, mut by_place, mut tape) = (Vec::<Vec<Piece>>::new(), HashMap::default(), Tape::default());
    for (frame, text) in frames.iter().enumerate() {
        let mut add = |place: u64, range: Range<usize>, is_escaped: bool| {
            let index = *by_place.entry(place).or_insert(all.len());
            all.resize_with(all.len().max(index + 1), Vec::new);
            all[index].push(Piece { frame, range, is_escaped });
        };
        // Socket.IO and others put a number before the JSON.
        let json = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':');
        let offset = text.len() - json.len();
        match json.starts_with(['{', '[', '"']).then(|| read_if_small(json, &mut tape)).flatten() {
            Some(root) => strings(root, 1, &mut |place, value| {
                let range = value.range();
                add(place, offset + range.start + 1..offset + range.end - 1, value.kind() == Kind::EscapedString);
            }),
            None if *text != "[DONE]" => add(0, 0..text.len(), false),
            None => {}
        }
    }
    all
}

fn read_if_small<'a>(text: &'a str, tape: &'a mut Tape) -> Option<Value<'a>> {
    if json::has_more_nodes(text.as_bytes(), NESTED_NODES) { None } else { tape.read(text).ok() }
}

/// The depth of this recursion is that of the JSON, which the tokenizer bounds.
fn strings(value: Value<'_>, place: u64, report: &mut impl FnMut(u64, Value<'_>)) {
    let within = |step: &[u8]| FixedState::default().hash_one((place, step));
    match value.kind() {
        Kind::String | Kind::EscapedString => report(place, value),
        Kind::Array => value.items().zip(0..=u8::MAX).for_each(|(item, index)| strings(item, within(&[index]), report)),
        Kind::Object => {
            for (key, member) in value.entries() {
                let is_about_text = |name: &str| names::is_descriptor(name) && !matches!(name, "message" | "body");
                if member.literal().is_none() || !key.literal().is_some_and(is_about_text) {
                    strings(member, within(key.literal_bytes()), report);
                }
            }
        }
        Kind::Number | Kind::Boolean | Kind::Null => {}
    }
}
