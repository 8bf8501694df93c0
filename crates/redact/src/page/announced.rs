//! Keys and codes that stand by themselves, after a text that presents them: "Copy your new token now."

use std::collections::VecDeque;

use super::{NodeId, Page};
use crate::{
    chance,
    prose::{self, Announcement},
    rule::Rule,
    scan::Scanner,
    shapes,
    slot::{SlotId, Slots, Treatment},
};

/// So many texts back the presenting one may stand, and within so many levels the two meet.
const TEXTS_BACK: usize = 4;
const LEVELS: usize = 7;
const LONGEST_TEXT: usize = 600;
const SHORTEST_CODE: usize = 6;

struct Earlier {
    slot: SlotId,
    node: NodeId,
    /// Once it has been read.
    says: Option<Option<Announcement>>,
}

impl Page {
    pub(super) fn settle_announced(&self, slots: &mut Slots<'_>, scanner: &mut Scanner<'_>) {
        let mut earlier = VecDeque::with_capacity(TEXTS_BACK);
        let mut values = self.values.iter().filter(|(slot, _)| self.keystrokes.binary_search(slot).is_err()).peekable();
        for text in self.texts.iter().map(Some).chain([None]) {
            while let Some(&(slot, node)) = values.next_if(|value| text.is_none_or(|text| value.0 < text.0)) {
                self.take_if_announced(slot, node, &mut earlier, slots, scanner);
            }
            let Some(&(slot, node)) = text else { break };
            let literal = slots.literal(slot);
            if literal.len() < 3
                || slots.is_blank(slot)
                || self.take_if_announced(slot, node, &mut earlier, slots, scanner)
            {
                continue;
            }
            if literal.bytes().filter(u8::is_ascii_alphabetic).nth(2).is_some() {
                earlier.truncate(TEXTS_BACK - 1);
                earlier.push_front(Earlier { slot, node, says: None });
            }
        }
    }

    fn take_if_announced(
        &self,
        slot: SlotId,
        node: NodeId,
        earlier: &mut VecDeque<Earlier>,
        slots: &mut Slots<'_>,
        scanner: &mut Scanner<'_>,
    ) -> bool {
        let literal = slots.literal(slot);
        let may_be_value = (SHORTEST_CODE..LONGEST_TEXT).contains(&literal.len()) && may_be_codes(literal);
        if !may_be_value || slots.all[slot].treatment != Treatment::ANY {
            return false;
        }
        let text = slots.text(slot);
        let value = text.trim();
        // Amounts, dates and addresses fill whole tables.
        if !value.contains(char::is_alphabetic) && value.contains(['.', ',', '/', '(', '+'])
            || value.contains('@') && value.contains('.')
            || is_yearly_reference(value)
        {
            return false;
        }
        let is_hexadecimal = chance::is_hexadecimal(value);
        let is_key = value.len() >= if is_hexadecimal { 20 } else { 16 } && (is_hexadecimal || chance::is_key(value));
        let is_code = |code: &str| code.len() >= SHORTEST_CODE && chance::is_code(code);
        let are_codes = !value.is_empty()
            && (is_code(value) && !value.contains(char::is_lowercase) || value.split_whitespace().all(is_code));
        let is_password = !value.contains(char::is_whitespace) && chance::is_strong_password(value);
        if !(is_key || are_codes || is_password || shapes::is_uuid(value)) {
            return false;
        }
        let mut found = chance::is_unnamed_key(value).then_some(Rule::Token);
        for (distance, text) in earlier.iter_mut().enumerate() {
            let is_short = slots.literal(text.slot).len() <= LONGEST_TEXT;
            let says =
                *text.says.get_or_insert_with(|| is_short.then(|| prose::announcement(&slots.text(text.slot)))?);
            let rule = match says {
                Some(Announcement::Identifier) => return false,
                Some(Announcement::Codes) if are_codes || is_key => Rule::OneTimeCode,
                Some(Announcement::KeyOrCode)
                    if distance == 0 && shapes::is_one_time_code(&value.replace([' ', '-'], "")) =>
                {
                    Rule::OneTimeCode
                }
                Some(Announcement::Key | Announcement::KeyOrCode)
                    if is_key || shapes::is_uuid(value) && distance == 0 =>
                {
                    Rule::Token
                }
                Some(Announcement::Mention) if is_key && !is_hexadecimal && value.len() >= 20 => Rule::Token,
                Some(Announcement::Password) if is_password && distance == 0 || is_key && !is_hexadecimal => {
                    Rule::Password
                }
                _ => continue,
            };
            if self.meet_within(LEVELS, text.node, node) {
                found = Some(rule);
                break;
            }
        }
        let Some(rule) = found.filter(|rule| scanner.learn(value, *rule)) else { return false };
        value.split_whitespace().filter(|code| is_code(code)).for_each(|code| _ = scanner.learn(code, rule));
        slots.all[slot].treatment = Treatment::mask_words(rule);
        true
    }
}

/// A prefix, a year and a count, as orders and invoices are numbered: `INV-2025-0042`.
fn is_yearly_reference(value: &str) -> bool {
    let mut parts = value.splitn(3, ['-', '/']);
    let (Some(prefix), Some(year), Some(count)) = (parts.next(), parts.next(), parts.next()) else { return false };
    prefix.bytes().all(|byte| byte.is_ascii_uppercase())
        && year.parse().is_ok_and(|year: u16| (1990..2100).contains(&year))
        && count.bytes().all(|byte| byte.is_ascii_digit())
}

/// A quick look that rules out nearly every text: each of its words has a digit, or is a key's group or long run.
fn may_be_codes(literal: &str) -> bool {
    let has_digit = |word: &[u8]| word.iter().any(u8::is_ascii_digit);
    let is_indent = |word: &[u8]| word.first().is_none_or(|first| *first == b'\\' || first.is_ascii_whitespace());
    let mut words = literal.as_bytes().split(|byte| *byte == b' ');
    (literal.len() >= 19 || has_digit(literal.as_bytes()))
        && words.all(|word| has_digit(word) || word.len() == 4 || word.len() >= 20 || is_indent(word))
}
