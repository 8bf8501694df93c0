//! Passwords, keys and codes that a sentence tells. The looser the tie to its word, the more a value must say itself.

use std::ops::Range;

use super::{
    chunks::{LONGEST_CHUNK, QUOTES, chunk_after, trimmed},
    passage::{Gap, Passage, before},
    roles::{ASIDE, CODE, ENTRY, IDENTIFIER, JOINT, KEY, LINK, LOGIN, PASSWORD, PRESENTATION, Roles, TOKEN, WORD_LIST},
    words::Shape,
};
use crate::{chance, rule::Rule, scan::Finder, shapes};

const MOST_CHUNKS: usize = 16;
const SHORTEST_WORD_LIST: usize = 12;
const LONGEST_PASSPHRASE: usize = 80;

/// How a value is tied to the word that names it.
#[derive(Clone, Copy, Default)]
struct Tie {
    /// The words between that say something of their own.
    others: usize,
    /// It follows a word such as "is", or a colon.
    is_linked: bool,
    has_words_between: bool,
    is_quoted: bool,
    is_in_next_sentence: bool,
}

pub(super) fn find(passage: &Passage<'_>, finder: &mut Finder<'_>) {
    let cues = TOKEN | PASSWORD | LOGIN | CODE | KEY;
    for cue in passage.all(cues) {
        let is_id = passage.is(cue, IDENTIFIER) && !passage.is(cue, TOKEN | CODE | PASSWORD)
            || passage.is(before(cue), IDENTIFIER) && passage.follows(cue) && !passage.is(cue, TOKEN | PASSWORD);
        let is_within_phrase = passage.is(cue + 1, cues)
            && passage.follows(cue + 1)
            && passage.roles(cue + 1).has(passage.roles(cue).without(KEY | LOGIN));
        if !is_id && !is_within_phrase {
            after_cue(passage, cue, finder);
            before_cue(passage, cue, finder);
        }
    }
    for cue in passage.all(WORD_LIST).filter(|cue| !passage.is(cue + 1, WORD_LIST)) {
        let first = cue + 1 + usize::from(passage.is(cue + 1, LINK));
        let is_listed = |index: &usize| {
            passage.shape(*index) == Shape::Lower
                && passage.word(*index).len() > 2
                && !passage.is(*index, JOINT)
                && (*index == first || passage.follows(*index))
        };
        if let Some(last) =
            (first..first + 2 * SHORTEST_WORD_LIST).take_while(is_listed).skip(SHORTEST_WORD_LIST - 1).last()
        {
            finder.remove(passage.range(first, last), Rule::Password);
        }
    }
    // "Or enter 73051944 on the sign-in page".
    for code in passage.all(ENTRY).map(|verb| verb + 1).filter(|code| passage.gap(*code) == Gap::Space) {
        if shapes::is_one_time_code(passage.word(code))
            && passage.is_near(code, 2 * MOST_CHUNKS, cues)
            && passage.stand_free(code, code)
        {
            finder.remove(passage.range(code, code), Rule::OneTimeCode);
        }
    }
}

fn after_cue(passage: &Passage<'_>, cue: usize, finder: &mut Finder<'_>) {
    let text = passage.text;
    let cue_end = passage.range(cue, cue).end;
    // As in `environ["API_KEY"] = ` and in "**Password:** ".
    let closers = text[cue_end..].bytes().take(4).take_while(|byte| b"\"'`]):,.*".contains(byte)).count();
    let mut at = cue_end + closers;
    let closing = &text[cue_end..at];
    let mut tie =
        Tie { is_linked: closing.contains(':'), is_in_next_sentence: closing.contains('.'), ..Tie::default() };
    let mut word = cue + 1;
    for _ in 0..MOST_CHUNKS {
        let Some(chunk) = chunk_after(text, at) else { return };
        let value = trimmed(text, chunk.clone());
        while word < passage.len() && passage.range(word, word).start < chunk.start {
            word += 1;
        }
        let starts_with_word = word < passage.len() && passage.range(word, word).start == value.start;
        let roles = if starts_with_word { passage.roles(word) } else { Roles::default() };
        let is_one_word = starts_with_word && passage.range(word, word) == value;
        if roles.has(IDENTIFIER) && (is_one_word && !passage.is(cue, PASSWORD) || !is_one_word && !tie.is_linked) {
            return;
        }
        tie.is_quoted = text[chunk.start..value.start].contains(QUOTES);
        let value = with_groups(passage, word, value, is_one_word);
        if let Some(phrase) =
            passphrase(text, &chunk).filter(|_| passage.is(cue, PASSWORD) && tie.is_linked && tie.others <= 3)
        {
            return finder.remove(phrase, Rule::Password);
        }
        let value = if passage.is(cue, PASSWORD | LOGIN) { without_account(text, value) } else { value };
        if let Some(rule) = rule_of(passage, cue, &text[value.clone()], tie) {
            finder.remove(value.clone(), rule);
            // Recovery codes come in lists.
            if rule != Rule::OneTimeCode {
                return;
            }
        } else {
            let is_sign = value.is_empty() || matches!(&text[value.clone()], "=" | "->" | "=>" | "-" | "–" | "/");
            tie.others += usize::from(!(is_sign || is_one_word && roles.has(LINK | ASIDE)));
            tie.has_words_between |= !is_sign;
            tie.is_linked = is_sign || is_one_word && roles.has(LINK) || text[chunk.clone()].ends_with(':');
            tie.is_in_next_sentence |= text[chunk.clone()].ends_with(['.', '!', '?']);
        }
        at = chunk.end.max(value.end);
    }
}

/// "482913 is your verification code", and "it takes 3f9a1c77… as its key".
fn before_cue(passage: &Passage<'_>, cue: usize, finder: &mut Finder<'_>) {
    let mut earlier = (cue.saturating_sub(5)..cue).rev().take_while(|index| passage.follows(index + 1) && *index > 0);
    let Some(link) = earlier.find(|index| passage.is(*index, LINK) && passage.word(*index) != "to") else { return };
    let end = passage.range(link, link).start;
    let line = passage.text[passage.text.ceil_char_boundary(end.saturating_sub(LONGEST_CHUNK))..end].trim_end();
    let start = line.as_ptr().addr() - passage.text.as_ptr().addr();
    let chunk = line.rsplit(|it: char| it.is_whitespace() || it == '>').next().unwrap_or_default();
    let range = trimmed(passage.text, start + line.len() - chunk.len()..start + line.len());
    let (value, is_id) = (&passage.text[range.clone()], passage.is_near(link - 1, 1, IDENTIFIER));
    let is_long_key = value.len() >= 20 && !is_id && (chance::is_key(value) || chance::is_hexadecimal(value));
    let is_presented = (link + 1..cue).any(|index| passage.is(index, PRESENTATION));
    let rule = match () {
        () if passage.is(cue, PASSWORD) && chance::is_password(value) && shapes::digit_count(value) > 0 => {
            Rule::Password
        }
        () if passage.is(cue, TOKEN | KEY) && is_long_key => Rule::Token,
        () if shapes::is_one_time_code(value.rsplit('-').next().unwrap_or_default())
            && (passage.is(cue, CODE) || passage.is(cue, KEY) && is_presented) =>
        {
            Rule::OneTimeCode
        }
        () => return,
    };
    finder.remove(range, rule);
}

/// Several words in quotes, which open at this chunk.
fn passphrase(text: &str, chunk: &Range<usize>) -> Option<Range<usize>> {
    let rest = text[chunk.start..text.floor_char_boundary(chunk.start + LONGEST_PASSPHRASE)].strip_prefix(QUOTES)?;
    let start = chunk.start + text[chunk.start..].chars().next()?.len_utf8();
    let phrase = &rest[..rest.find(QUOTES)?];
    let is_wording =
        shapes::is_message(phrase) || phrase.starts_with(char::is_uppercase) && shapes::digit_count(phrase) == 0;
    (phrase.split(' ').count() >= 3 && phrase.chars().all(|it| it.is_alphanumeric() || it == ' ') && !is_wording)
        .then_some(start..start + phrase.len())
}

/// The password in `ops/Tulip-88` or `ops:Tulip-88`.
fn without_account(text: &str, value: Range<usize>) -> Range<usize> {
    match text[value.clone()].split_once([':', '/']) {
        Some((account, password))
            if account.len() > 1 && !account.contains(char::is_uppercase) && chance::is_strong_password(password) =>
        {
            value.end - password.len()..value.end
        }
        _ => value,
    }
}

/// Takes in the rest of "482 913" and of "JBSW Y3DP EHPK 3PXP".
fn with_groups(passage: &Passage<'_>, first: usize, value: Range<usize>, is_one_word: bool) -> Range<usize> {
    let is_group = |index: &usize| passage.between(*index) == Some(" ") && passage.word(*index).len() == value.len();
    let last =
        (first + 1..first + 16).take_while(is_group).last().filter(|_| is_one_word && matches!(value.len(), 3 | 4));
    let grouped = last.map(|last| passage.range(first, last));
    let is_code = |range: &Range<usize>| {
        let text = &passage.text[range.clone()];
        chance::is_grouped_seed(text)
            || chance::is_grouped_password(text)
            || text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ')
    };
    grouped.filter(is_code).unwrap_or(value)
}

fn rule_of(passage: &Passage<'_>, cue: usize, value: &str, tie: Tie) -> Option<Rule> {
    if value.len() < 4 || shapes::holds_placeholder(value) {
        return None;
    }
    let (is_tight, is_near) = (tie.others == 0, tie.others <= 5 && !tie.is_in_next_sentence);
    let is_told = tie.is_linked && is_near || is_tight && !tie.is_in_next_sentence;
    let is_password = || {
        let is_close = is_near && tie.others <= 2;
        let is_no_product = shapes::digit_count(value) > 2 || value.contains(['-', '_', '.']);
        match () {
            () if chance::is_strong_password(value) => is_near || tie.is_linked,
            () if chance::is_password(value) => tie.is_linked || is_close && (!tie.has_words_between || is_no_product),
            () if chance::is_key(value) && value.len() >= 16 => is_told,
            () if !tie.is_linked || !is_near => false,
            () => {
                (is_tight || value.len() >= 12) && chance::may_be_password(value, tie.is_quoted)
                    || is_tight && is_given_away(passage, cue, value)
            }
        }
    };
    // "Sign in with Office365-SSO" has no password in it.
    let is_after_login = || {
        passage.is(cue, LOGIN)
            && (value.ends_with(|it: char| it.is_ascii_digit()) || chance::is_unnamed_password(value))
    };
    let is_code = || chance::is_code(value) && (is_told || is_near && value.len() >= 6 && tie.others <= 3);
    let is_key = || match () {
        () if shapes::is_uuid(value) => is_tight && tie.is_linked && passage.is(cue, TOKEN),
        () if chance::is_hexadecimal(value) => {
            // A commit's hash has 40 digits, and its subject may well speak of a token.
            let is_own = value.len() != 40 || passage.is(before(cue), PRESENTATION | JOINT) && tie.others <= 2;
            value.len() >= 20 && (is_told || is_near && is_own && value.len() >= 32)
        }
        () => chance::is_key(value) && (is_told || value.len() >= 20 && (is_near || passage.is(cue, TOKEN))),
    };
    // Just "code" may be an error's or a product's, unless it is "your code" or a sentence tells it.
    let is_own_code = || {
        let is_presented = passage.is(before(cue), PRESENTATION | JOINT) || passage.is(cue + 1, LINK);
        let is_beside_code = passage.is_near(cue, 5, CODE) && is_tight && chance::is_code(value);
        is_beside_code
            || is_presented
                && tie.others <= 7
                && !tie.is_in_next_sentence
                && shapes::is_one_time_code(&value.replace([' ', '-'], ""))
    };
    match () {
        () if passage.is(cue, CODE) && is_code() => Some(Rule::OneTimeCode),
        () if passage.is(cue, PASSWORD) && is_password() => Some(Rule::Password),
        () if passage.is(cue, TOKEN | CODE | KEY) && is_key() => Some(Rule::Token),
        () if passage.is(cue, TOKEN) && is_tight && tie.is_quoted && value.len() >= 16 && chance::is_mixed(value) => {
            Some(Rule::Token)
        }
        () if passage.is(cue, LOGIN | TOKEN | KEY)
            && is_near
            && (tie.is_linked || is_after_login())
            && chance::is_strong_password(value) =>
        {
            Some(Rule::Password)
        }
        () if passage.is(cue, KEY) && is_own_code() => Some(Rule::OneTimeCode),
        () => None,
    }
}

/// A plain word counts only where the sentence can mean little else: "my password is sunshine", but not "is expired".
fn is_given_away(passage: &Passage<'_>, cue: usize, value: &str) -> bool {
    let is_own = ["my", "his", "her", "our"].iter().any(|word| word.eq_ignore_ascii_case(passage.word(before(cue))));
    let is_state =
        ["ed", "ing", "ble", "ive", "ct", "ly", "ure", "ent", "en", "id"].iter().any(|end| value.ends_with(end));
    let ends_clause = passage.word(cue + 2) == value && !passage.follows(cue + 3);
    let is_told = is_own && !is_state || matches!(passage.word(cue + 1), "lautet" | "luidt");
    is_told && ends_clause && value.len() >= 7 && !shapes::is_common_word(value)
}
