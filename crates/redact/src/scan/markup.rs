//! Named values in XML and multipart bodies, and the readable text of HTML.

use super::Finder;
use crate::{
    hit::{Hit, Replacement},
    html::{Token, Tokens},
    names::Place,
    page::is_readable_attribute,
    rule::Rule,
};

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
