//! The third layer: text inside text. Each encoding is undone, the result is scanned, and its hits are carried
//! back to the bytes that spell them.

use std::ops::Range;

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use playhead_model::{
    json::{self, Kind, Tape},
    limits::NESTED_NODES,
};

use super::{Scanner, view, view::View};
use crate::{
    hit::{Hit, Replacement},
    slot::{Syntax, Treatment},
    walk,
};

const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_allow_trailing_bits(true)
    .with_decode_padding_mode(DecodePaddingMode::Indifferent)
    .with_encode_padding(false);
pub(crate) const STANDARD: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
const URL_SAFE: GeneralPurpose = GeneralPurpose::new(&alphabet::URL_SAFE, LENIENT);
const SHORTEST_BASE64: usize = 12;

#[derive(Clone, Copy)]
pub(super) enum Escaping {
    None,
    Backslash,
    Html,
    Percent,
}

impl Scanner<'_> {
    /// False if the text is not JSON.
    pub(super) fn nested_json(&mut self, text: &str, hits: &mut Vec<Hit>) -> bool {
        let trimmed = text.trim_ascii().as_bytes();
        let mut tape = Tape::default();
        if !matches!(trimmed, [b'{', .., b'}'] | [b'[', .., b']'] | [b'"', .., b'"']) {
            return false;
        }
        if json::has_more_nodes(trimmed, NESTED_NODES) {
            hits.push(Hit::omitting(text));
            return true;
        }
        let Ok(root) = tape.read(text) else { return false };
        let mut values = Vec::new();
        walk::json::visit(root, self.rules, &self.fields, &mut |value, treatment| values.push((value, treatment)));
        for (value, treatment) in values {
            let (range, first) = (value.range(), hits.len());
            let Some(literal) = value.literal() else {
                self.deeper(value.source(), treatment, hits);
                if let Some(hit) = hits.split_off(first).first() {
                    let quoted = format!("\"{}\"", self.render(hit, value.source()));
                    hits.push(Hit { range, rule: hit.rule, with: Replacement::Text(quoted) });
                }
                continue;
            };
            if let Treatment::Replace { rule, with } = treatment {
                let json = with.json();
                hits.extend((value.source() != json).then(|| Hit {
                    range,
                    rule,
                    with: Replacement::Text(json.into()),
                }));
                continue;
            }
            let view =
                (value.kind() == Kind::EscapedString).then(|| View::new(literal, json::escapes(literal))).flatten();
            self.deeper(view.as_ref().map_or(literal, |view| &view.text), treatment, hits);
            carry_back(&mut hits[first..], view.as_ref(), range.start + 1, Escaping::Backslash);
        }
        true
    }

    /// Scans the whole text with its backslash escapes undone, or else its character references. False if it has none.
    pub(super) fn unescaped(&mut self, text: &str, syntax: Syntax, hits: &mut Vec<Hit>) -> bool {
        let backslash = || Some((View::new(text, json::escapes(text))?, Escaping::Backslash));
        let html = || Some((View::new(text, view::html_escapes(text))?, Escaping::Html));
        let Some((view, escaping)) = backslash().or_else(html) else { return false };
        let first = hits.len();
        self.deeper(&view.text, Treatment::Scan(syntax), hits);
        carry_back(&mut hits[first..], Some(&view), 0, escaping);
        true
    }

    /// False unless the text is a `data:` URL of percent-encoded SVG. Its spaces and `=` may stand as they are.
    pub(super) fn encoded_drawing(&mut self, text: &str, hits: &mut Vec<Hit>) -> bool {
        let start = text.starts_with("data:image/svg").then(|| text.find(',')).flatten().map(|comma| comma + 1);
        let Some((start, view)) =
            start.and_then(|it| Some((it, View::new(&text[it..], view::percent_escapes(&text[it..], false))?)))
        else {
            return false;
        };
        let first = hits.len();
        self.deeper(&view.text, Treatment::ANY, hits);
        carry_back(&mut hits[first..], Some(&view), start, Escaping::Percent);
        true
    }

    /// Decodes each part of a URL or a form by itself, so that an encoded `&` ends no value.
    pub(super) fn percent_encoded(&mut self, text: &str, hits: &mut Vec<Hit>) {
        let bytes = text.as_bytes();
        let is_part = |byte: &&u8| !matches!(byte, b'&' | b'=' | b'?' | b'#' | b';' | b'"' | b'<' | b'>' | ..=b' ');
        let mut from = 0;
        while let Some(found) = memchr::memchr2(b'%', b'+', &bytes[from..]) {
            let start = from + found - bytes[from..from + found].iter().rev().take_while(is_part).count();
            from = start + bytes[start..].iter().take_while(is_part).count();
            let part = &text[start..from];
            if let Some(view) = View::new(part, view::percent_escapes(part, bytes[..start].ends_with(b"="))) {
                let first = hits.len();
                self.deeper(&view.text, Treatment::Scan(Syntax::Any), hits);
                carry_back(&mut hits[first..], Some(&view), start, Escaping::Percent);
            }
        }
    }

    pub(super) fn base64_encoded(&mut self, text: &str, hits: &mut Vec<Hit>) {
        let bytes = text.as_bytes();
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
        let mut start = 0;
        while start + SHORTEST_BASE64 <= bytes.len() {
            // Looking back from the shortest possible end skips most text unread.
            if let Some(gap) = bytes[start..start + SHORTEST_BASE64].iter().rposition(|byte| !is_part(byte)) {
                start += gap + 1;
                continue;
            }
            let end = start + bytes[start..].iter().take_while(|byte| is_part(byte)).count();
            if !self.base64_run(text, start..end, hits) {
                // It may be one segment of a path, or follow a prefix.
                for piece in text[start..end].split(['/', '-', '_']) {
                    if piece.len() >= SHORTEST_BASE64 && piece.len() < end - start {
                        let offset = piece.as_ptr().addr() - text.as_ptr().addr();
                        self.base64_run(text, offset..offset + piece.len(), hits);
                    }
                }
            }
            start = end;
        }
    }

    /// False if the run does not spell text. One that holds a secret is written anew, with the rest intact.
    fn base64_run(&mut self, text: &str, run: Range<usize>, hits: &mut Vec<Hit>) -> bool {
        let Some((decoded, alphabet)) = decode_text(&text[run.clone()]) else { return false };
        let first = hits.len();
        self.deeper(&decoded, Treatment::Scan(Syntax::Any), hits);
        let inner = hits.split_off(first);
        if let Some(rule) = inner.first().map(|hit| hit.rule) {
            let mut encoded = alphabet.encode(self.apply(&decoded, &inner));
            let padding = text[run.end..].bytes().take(2).take_while(|byte| *byte == b'=').count();
            if padding > 0 || run.len().is_multiple_of(4) && !text[run.clone()].contains(['-', '_']) {
                encoded.push_str(&"==="[..encoded.len().next_multiple_of(4) - encoded.len()]);
            }
            hits.push(Hit { range: run.start..run.end + padding, rule, with: Replacement::Text(encoded) });
        }
        true
    }
}

pub(crate) fn is_text_in_base64(text: &str) -> bool {
    let run = text.trim_end_matches('=');
    run.len() >= SHORTEST_BASE64 && run.is_ascii() && decode_text(run).is_some()
}

fn decode_text(run: &str) -> Option<(String, &'static GeneralPurpose)> {
    let is_text = |bytes: &[u8]| {
        let is_cut = |error: std::str::Utf8Error| error.error_len().is_none();
        bytes.iter().all(|byte| *byte >= b' ' || byte.is_ascii_whitespace())
            && std::str::from_utf8(bytes).err().is_none_or(is_cut)
    };
    // Nearly every word fails in its first characters.
    let (head, mut bytes) = (&run[..SHORTEST_BASE64], [0; 12]);
    let head_alphabet = if head.contains(['-', '_']) { &URL_SAFE } else { &STANDARD };
    let length = head_alphabet.decode_slice(head, &mut bytes).ok()?;
    if !is_text(&bytes[..length]) {
        return None;
    }
    let alphabet = if run.contains(['-', '_']) { &URL_SAFE } else { &STANDARD };
    // A run that was cut off may end in a character that spells no whole byte.
    let decoded = alphabet.decode(&run[..run.len() - usize::from(run.len() % 4 == 1)]).ok()?;
    is_text(&decoded).then(|| (String::from_utf8_lossy(&decoded).into_owned(), alphabet))
}

/// Moves hits from a decoded text to its source, which starts at `offset`.
pub(super) fn carry_back(hits: &mut [Hit], view: Option<&View>, offset: usize, escaping: Escaping) {
    for hit in hits {
        let range = view.map_or(hit.range.clone(), |view| view.source_range(&hit.range));
        hit.range = offset + range.start..offset + range.end;
        match (&mut hit.with, escaping) {
            (Replacement::Marker { url_layers, .. }, Escaping::Percent) => *url_layers += 1,
            (Replacement::Text(text), Escaping::Backslash) => *text = text.replace('\\', "\\\\").replace('"', "\\\""),
            (Replacement::Text(text), Escaping::Html) => *text = text.replace('&', "&amp;").replace('"', "&quot;"),
            (Replacement::Text(text) | Replacement::Picture(text), Escaping::Percent) => {
                let escape =
                    |it: char| if it.is_ascii_alphanumeric() { it.into() } else { format!("%{:02X}", it as u8) };
                *text = text.chars().map(escape).collect::<String>();
            }
            _ => {}
        }
    }
}
