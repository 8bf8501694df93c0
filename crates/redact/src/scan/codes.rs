//! What becomes of a picture that is personal, or has a QR code in it.

use std::ops::Range;

use super::{Scanner, binary_file_start};
use crate::{
    chance,
    hit::{Hit, Replacement},
    pictures::{self, Sight},
    rule::Rule,
    shapes,
    slot::{Syntax, Treatment},
};

/// No picture of a code is shorter, in base64.
const SHORTEST_FILE: usize = 100;

impl Scanner<'_> {
    /// The rule by which the picture is to be blanked. The secrets in its codes echo.
    pub(crate) fn judge_picture(&mut self, sight: &Sight) -> Option<Rule> {
        let mut is_harmless = true;
        for code in &sight.codes {
            let mut hits = Vec::new();
            code.iter().for_each(|text| self.deeper(text, Treatment::ANY, &mut hits));
            is_harmless &=
                code.as_ref().is_some_and(|text| self.rules.allows(text) || hits.is_empty() && is_plain(text));
        }
        sight.is_too_large.then_some(Rule::Unreadable).or((!is_harmless).then_some(Rule::QrCode))
    }

    /// It is read first, since a code's secret may echo.
    pub(super) fn personal_image(&mut self, text: &str, hits: &mut Vec<Hit>) {
        let first = hits.len();
        self.any(text, Syntax::Any, hits);
        let Some(start) = binary_file_start(text).filter(|_| hits.len() == first) else { return };
        let blank = pictures::blank(self.pictures.in_base64(&text[start..]).size);
        if blank != text[start..] {
            hits.push(Hit { range: start..text.len(), rule: Rule::Picture, with: Replacement::Picture(blank) });
        }
    }

    /// For the base64 of a picture's file.
    pub(super) fn picture(&mut self, text: &str, file: Range<usize>, hits: &mut Vec<Hit>) {
        if file.len() < SHORTEST_FILE || !self.rules.is_on(Rule::QrCode) {
            return;
        }
        let sight = self.pictures.in_base64(&text[file.clone()]);
        if let Some(rule) = self.judge_picture(&sight) {
            hits.push(Hit { range: file, rule, with: Replacement::Picture(pictures::blank(sight.size)) });
        }
    }
}

/// A web address or a few words, with nothing in them that could let anyone in or stand for a person.
fn is_plain(text: &str) -> bool {
    let address = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"));
    let is_telling = |part: &str| {
        let is_mixed = part.len() >= 6 && shapes::digit_count(part) > 0 && !is_numbered_word(part);
        is_mixed || chance::is_key(part) || shapes::digit_count(part) >= 6 || part.len() >= 24
    };
    let path = address.map_or(text, |address| address.find(['/', '?', '#']).map_or("", |start| &address[start..]));
    // Other schemes hold a network's password, a contact or a payment.
    (address.is_some() || !text.contains([':', '\n'])) && !path.split(|it: char| !it.is_alphanumeric()).any(is_telling)
}

/// `oauth2` and `spring2026`.
fn is_numbered_word(part: &str) -> bool {
    let word = part.trim_end_matches(|it: char| it.is_ascii_digit());
    word.len() >= 4 && part.len() - word.len() <= 4 && word.bytes().all(|byte| byte.is_ascii_lowercase())
}
