//! Named values in XML and multipart bodies, and the readable text of HTML.

use super::Finder;
use crate::{
    hit::{Hit, Replacement},
    html::{Token, Tokens},
    names::Place,
    page::is_readable_attribute,
    rule::Rule,
};

pub(super) fn xml(finder: &mut Finder<'_>) {
    xml_elements(finder);
    xml_pairs(finder);
}

/// `<password>value</password>`.
fn xml_elements(finder: &mut Finder<'_>) {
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

/// How the elements end whose text is the value of a pair.
const VALUE_ELEMENTS: &[&str] =
    &["value", "string", "entry", "param", "parameter", "property", "field", "attribute", "setting"];
/// The rules for pages know what the `value` of these means.
const HTML_CONTROLS: &[&str] = &["input", "button", "option", "select"];

/// `<add key="password" value="…"/>`, `<entry key="password">…</entry>` and `<name>password</name><value>…</value>`.
fn xml_pairs(finder: &mut Finder<'_>) {
    let text = finder.text;
    let is_among = |name: &str, names: &[&str]| {
        let local = name.rsplit(':').next().unwrap_or(name);
        names.iter().any(|it| local.eq_ignore_ascii_case(it))
    };
    let names_a_pair = |name: &str| is_among(name, &["name", "key"]);
    let holds_a_value = |name: &str| {
        let ending = |length| name.as_bytes().get(name.len().wrapping_sub(length)..).unwrap_or_default();
        VALUE_ELEMENTS.iter().any(|it| ending(it.len()).eq_ignore_ascii_case(it.as_bytes()))
    };
    let (mut within, mut named) = ("", None);
    for token in Tokens::of(text) {
        match token {
            Token::Start(tag) if is_among(tag.name, HTML_CONTROLS) => (within, named) = ("", None),
            Token::Start(tag) => {
                let attribute = |names| tag.attributes.iter().find(|it| is_among(&text[it.name.clone()], names));
                if let Some(name) = attribute(&["name", "key"]) {
                    named = finder.rules.classify(&text[name.value.clone()], Place::Key);
                }
                if let Some(value) = attribute(&["value"])
                    && let Some(class) = named.take()
                {
                    finder.remove_named(value.value.clone(), class, &text[value.value.clone()]);
                }
                within = tag.name;
                named = named.filter(|_| !tag.closes_itself && holds_a_value(within));
            }
            Token::Text(range) => match text[range.clone()].trim() {
                "" => {}
                name if names_a_pair(within) => named = finder.rules.classify(name, Place::Key),
                value => {
                    if let Some(class) = named.take().filter(|_| holds_a_value(within)) {
                        finder.remove_named(range, class, value);
                    }
                }
            },
            Token::End(name) => (within, named) = ("", named.filter(|_| names_a_pair(name))),
            Token::Remark(_) => {}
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
    let class = finder.classify_parameter(name);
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
    let (mut within, masks_all) = ("", rule != Rule::MaskInputs);
    for token in Tokens::of(text) {
        match token {
            Token::Text(range) if within.eq_ignore_ascii_case("textarea") => mask(range),
            Token::Text(range) if masks_all && !within.eq_ignore_ascii_case("style") => mask(range),
            Token::Remark(range) if masks_all && !text[range.clone()].trim().eq_ignore_ascii_case("html") => {
                mask(range)
            }
            Token::Text(_) | Token::Remark(_) => {}
            Token::End(_) => within = "",
            Token::Start(tag) => {
                within = tag.name;
                for attribute in tag.attributes {
                    let name = text[attribute.name].to_ascii_lowercase();
                    if masks_all && is_readable_attribute(&name) || matches!(name.as_str(), "value" | "srcdoc") {
                        mask(attribute.value);
                    }
                }
            }
        }
    }
}
