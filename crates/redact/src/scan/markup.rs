//! Named values in HTML, XML and multipart bodies, and the readable text of HTML.

use std::ops::Range;

use super::Finder;
use crate::{
    hit::{Hit, Replacement},
    names::{Class, Place},
    page::{FieldTraits, is_readable_attribute},
    rule::Rule,
};

/// A tag's attributes, as names and the ranges of their values.
struct Attributes<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a str, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip(|byte| byte.is_ascii_whitespace() || byte == b'/');
        let name = self.skip(|byte| !byte.is_ascii_whitespace() && !b"=>/".contains(&byte));
        self.skip(|byte| byte.is_ascii_whitespace());
        if !self.text[self.at..].starts_with('=') {
            return (!name.is_empty()).then(|| (&self.text[name], self.at..self.at));
        }
        self.at += 1;
        self.skip(|byte| byte.is_ascii_whitespace());
        let value = match self.text.as_bytes().get(self.at).copied() {
            Some(quote @ (b'"' | b'\'')) => {
                self.at += 1;
                let value = self.skip(|byte| byte != quote);
                self.at = (self.at + 1).min(self.text.len());
                value
            }
            _ => self.skip(|byte| !byte.is_ascii_whitespace() && byte != b'>'),
        };
        Some((&self.text[name], value))
    }
}

impl Attributes<'_> {
    fn skip(&mut self, is_part: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.text[start..].bytes().take_while(|byte| is_part(*byte)).count();
        start..self.at
    }
}

/// After `<input`, `<meta` or `<textarea`.
pub(super) fn form_field(finder: &mut Finder<'_>, tag: usize, after_name: usize) -> usize {
    let text = finder.text;
    let mut attributes = Attributes { text, at: after_name };
    let (mut traits, mut value) = (FieldTraits::default(), None);
    for (name, range) in attributes.by_ref() {
        match name.to_ascii_lowercase().as_str() {
            "value" | "content" => value = Some(range),
            name => traits.note(name, &text[range], finder.rules),
        }
    }
    if text[tag..after_name].eq_ignore_ascii_case("<textarea") {
        let start = text.ceil_char_boundary(attributes.at + 1);
        value = Some(start..text[start..].find('<').map_or(text.len(), |length| start + length));
    }
    if let Some((range, rule)) = value.zip(traits.rule(finder.rules)) {
        finder.remove(range, rule);
    }
    attributes.at
}

/// `<password>value</password>`.
pub(super) fn xml_elements(finder: &mut Finder<'_>) {
    let text = finder.text;
    for close in memchr::memmem::find_iter(text.as_bytes(), b"</") {
        let name_end = crate::patterns::tokens::run_end(text, close + 2, b"_-:.");
        let name = &text[close + 2..name_end];
        // HTML's own `<address>` holds a site's contact details, and its other elements name nothing.
        let Some(class) =
            (name.len() > 2 && name != "address").then(|| finder.rules.classify(name, Place::Key)).flatten()
        else {
            continue;
        };
        let content_end = close - if text[..close].ends_with("]]>") { 3 } else { 0 };
        let Some(open) = text[..content_end].rfind('<') else { continue };
        let start = match text[open..content_end].strip_prefix("<![CDATA[") {
            Some(content) => Some(content_end - content.len()),
            None => {
                text[open..content_end].find('>').filter(|_| text[open + 1..].starts_with(name)).map(|at| open + at + 1)
            }
        };
        if let Some(start) = start {
            finder.remove_named(start..content_end, class, text[start..content_end].trim());
        }
    }
}

/// After `form-data;`. A part's content runs from its blank line to the next boundary.
pub(super) fn multipart(finder: &mut Finder<'_>, _: usize, after: usize) -> usize {
    let text = finder.text;
    let headers = &text[after..text.floor_char_boundary(after + 512)];
    let Some(name) = headers.trim_start().strip_prefix("name=") else { return after };
    let name = name.trim_start_matches('"').split(['"', ';', '\r', '\n']).next().unwrap_or_default();
    let blank_lines = ["\r\n\r\n", "\n\n"].into_iter().filter_map(|blank| Some(headers.find(blank)? + blank.len()));
    let class: Option<Class> = finder.rules.classify(name, Place::Parameter);
    let (Some(class), Some(length)) = (class, blank_lines.min()) else { return after };
    let start = after + length;
    let ends_part = |(at, _): &(usize, &str)| !text[start + at..].starts_with("\n-----END");
    let end = text[start..].match_indices("\n--").find(ends_part).map_or(text.len(), |(at, _)| start + at);
    let content = text[start..end].trim_end_matches(['\r', '\n']);
    finder.remove_named(start..start + content.len(), class, content);
    end
}

/// Masks what a reader of this HTML would see or hear, and leaves its tags and styles. Under `maskInputs` that
/// is only what its fields hold.
pub(super) fn mask_readable(text: &str, rule: Rule, hits: &mut Vec<Hit>) {
    let mut mask = |range| hits.push(Hit { range, rule, with: Replacement::Mask });
    let (mut at, mut is_in_textarea, masks_all) = (0, false, rule != Rule::MaskInputs);
    while at < text.len() {
        let opens_tag = |(index, _): &(usize, &str)| {
            let name = text[at + index + 1..].trim_start_matches('/');
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                || name.get(..8).is_some_and(|it| it.eq_ignore_ascii_case("!doctype"))
        };
        let tag = text[at..].match_indices('<').find(opens_tag).map_or(text.len(), |(index, _)| at + index);
        if masks_all || is_in_textarea {
            mask(at..tag);
        }
        let mut attributes = Attributes { text, at: (tag + 1).min(text.len()) };
        let opened = attributes.next().filter(|_| !text[tag..].starts_with("</")).map_or("", |(name, _)| name);
        let is_style = opened.eq_ignore_ascii_case("style");
        is_in_textarea = opened.eq_ignore_ascii_case("textarea");
        for (name, value) in attributes.by_ref() {
            let name = name.to_ascii_lowercase();
            if masks_all && is_readable_attribute(&name) || matches!(name.as_str(), "value" | "srcdoc") {
                mask(value);
            }
        }
        at = text.ceil_char_boundary(attributes.at + 1);
        if is_style {
            at = text[at..].find("</").map_or(text.len(), |length| at + length);
        }
    }
}
