//! Named values in text that has no structure to go by: queries, forms, log lines, prose and broken JSON.
//!
//! The less the syntax says that a word is a name, the more the value must look like a secret.

use std::ops::Range;

use playhead_model::json;

use super::{Finder, script::Script, view};
use crate::{
    names::{self, Class, Place, When},
    patterns::tokens::run_end,
    rule::Rule,
    shapes,
};

const LONGEST_NAME: usize = 80;
/// Bounds the reading ahead for a value that may turn out not to count.
const LONGEST_GUESS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `?name=value&`
    Parameter,
    /// `"name": value`
    Quoted,
    /// `name=value`
    Tight,
    /// `name: value` or `name = value`
    Prose,
}

struct Name {
    range: Range<usize>,
    form: Form,
}

pub(super) fn find(finder: &mut Finder<'_>) {
    let text = finder.text;
    let bytes = text.as_bytes();
    // What `"name": "password"` says of the `"value"` that follows it.
    let mut announced = None;
    let (mut from, script) = (0, Script::within(text));
    while let Some(found) = memchr::memchr2(b'=', b':', &bytes[from..]) {
        let sign = from + found;
        from = sign + 1;
        let Some(name) = name_before(text, sign) else { continue };
        let start = from + usize::from(bytes[sign..].starts_with(b"=>"));
        let start = if name.form == Form::Parameter { start } else { value_start(text, start) };
        let class = match (&text[name.range.clone()], name.form) {
            ("name" | "key", Form::Quoted) => {
                let other = quoted_content(text, start, LONGEST_NAME);
                announced = other.and_then(|other| finder.rules.classify(&text[other], Place::Parameter));
                continue;
            }
            ("value", Form::Quoted) => announced.take(),
            (word, Form::Parameter) => {
                let name = view::percent_decoded(word, true);
                let value =
                    || &text[start..run_end(&text[..text.floor_char_boundary(start + LONGEST_GUESS)], start, b"-_")];
                finder.classify_parameter(&name).or_else(|| finder.rules.classify_by_shape(&name, value()))
            }
            (word, Form::Quoted | Form::Tight) => finder.rules.classify(word, Place::Key),
            (words, Form::Prose) => finder.rules.classify(words, Place::Prose),
        };
        let is_variable = bytes[sign] == b'=' && is_environment_variable(&text[name.range.clone()]);
        if let Some(class) =
            class.or_else(|| is_variable.then(|| finder.rules.classify_variable(&text[name.range.clone()]))?)
        {
            let class = if is_variable { class.of_variable() } else { class };
            // In a script only a string can be a value, or a parameter within one.
            let is_in_script = script.surrounds(sign);
            if is_in_script && !text[start..].starts_with(['"', '\'', '`']) && !is_literal(text, start, name.form) {
                continue;
            }
            from = from.max(remove_value(finder, &name, if is_in_script { class.in_script() } else { class }, start));
        }
    }
}

/// After a phrase such as `password is `.
pub(super) fn spoken(finder: &mut Finder<'_>, phrase: usize, start: usize) -> usize {
    let end = phrase + finder.text[phrase..].find(' ').unwrap_or_default();
    let class = finder.rules.classify(&finder.text[words_before(finder.text, end)], Place::Prose);
    if let Some(class) = class.filter(|class| class.rule.is_credential() || class.rule == Rule::OneTimeCode) {
        let range = quoted_content(finder.text, start, LONGEST_GUESS).unwrap_or_else(|| word_at(finder.text, start));
        if is_secret_word(&finder.text[range.clone()], class.rule) {
            finder.remove(range, class.rule);
        }
    }
    start
}

/// Whether what starts here, without quotes, is data and no expression.
fn is_literal(text: &str, start: usize, form: Form) -> bool {
    let end = run_end(&text[..text.floor_char_boundary(start + LONGEST_GUESS)], start, b"_-%");
    let value = &text[start..end];
    form == Form::Quoted && !value.starts_with(char::is_alphabetic)
        || shapes::digit_count(value) >= 3 && value.len() >= 6
        || shapes::is_opaque(value)
}

fn is_environment_variable(name: &str) -> bool {
    name.contains('_') && !name.contains(|it: char| it.is_ascii_lowercase())
}

fn name_before(text: &str, sign: usize) -> Option<Name> {
    let bytes = text.as_bytes();
    let after = bytes.get(sign + 1).copied()?;
    if after == bytes[sign] || bytes[sign..].starts_with(b"://") {
        return None;
    }
    let spaced_end = sign - bytes[..sign].iter().rev().take(2).take_while(|byte| **byte == b' ').count();
    if let quote @ (b'"' | b'\'') = *bytes[..spaced_end].last()? {
        let end = spaced_end - 1;
        let length = bytes[..end].iter().rev().take(LONGEST_NAME).position(|byte| *byte == quote)?;
        return Some(Name { range: end - length..end, form: Form::Quoted });
    }
    let is_part = |byte: &&u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'[' | b']' | b'%' | b'$' | 0x80..)
    };
    let length = bytes[..spaced_end].iter().rev().take(LONGEST_NAME).take_while(is_part).count();
    let start = text.ceil_char_boundary(spaced_end - length);
    if length == 0 {
        return None;
    }
    let before = bytes[..start].last().copied();
    let form = match (bytes[sign], spaced_end == sign && after != b' ') {
        (b'=', true) if matches!(before, None | Some(b'?' | b'&' | b'#')) && !matches!(after, b'"' | b'\'') => {
            Form::Parameter
        }
        (b'=', true) => Form::Tight,
        // PHP's `[name] => value`.
        (b'=', false) if after == b'>' && bytes[spaced_end - 1] == b']' => Form::Tight,
        // A custom property or a pseudo-class in CSS, or a variable's type in GraphQL.
        (b':', _) if bytes[start..].starts_with(b"--") || matches!(bytes[start], b'.' | b'$') => return None,
        // The line of a stack frame, after the last word of a path.
        (b':', true) if before == Some(b'/') && after.is_ascii_digit() => return None,
        _ => Form::Prose,
    };
    Some(Name { range: if form == Form::Prose { words_before(text, spaced_end) } else { start..spaced_end }, form })
}

/// Up to three words, as in `date of birth`.
fn words_before(text: &str, end: usize) -> Range<usize> {
    let mut spaces = 0;
    let is_part = |byte: &&u8| {
        spaces += usize::from(**byte == b' ');
        spaces < 3 && (byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'_' | b'-' | 0x80..))
    };
    let length = text.as_bytes()[..end].iter().rev().take(LONGEST_NAME / 2).take_while(is_part).count();
    text.ceil_char_boundary(end - length)..end
}

/// Gives the position up to which the text is dealt with.
fn remove_value(finder: &mut Finder<'_>, name: &Name, class: Class, start: usize) -> usize {
    let text = finder.text;
    let is_certain = matches!(class.when, When::Always | When::CookieList);
    let reach = if is_certain { usize::MAX } else { LONGEST_GUESS };
    let quoted = quoted_content(text, start, reach).filter(|_| name.form != Form::Parameter);
    let (range, value) = match (quoted, name.form) {
        (Some(range), _) => {
            let value = json::decode(&text[range.clone()]);
            let is_constant = class.rule == Rule::Token && shapes::is_constant(&value);
            let is_label = name.form != Form::Quoted
                && (is_constant || shapes::is_message(&value) || shapes::is_common_word(&value));
            if is_label || value.eq_ignore_ascii_case(&text[name.range.clone()]) && name.form != Form::Quoted {
                return range.end;
            }
            (range, value)
        }
        (None, Form::Parameter) => {
            let range = parameter_at(text, start, class, reach);
            (range.clone(), view::percent_decoded(&text[range], true))
        }
        (None, Form::Quoted)
            if text[start..].starts_with(['{', '[']) && shapes::marker_length(&text[start..]).is_none() =>
        {
            return if class.rule.is_credential() && is_certain { remove_members(finder, class, start) } else { start };
        }
        (None, form) => match bare_value(text, start, class, form) {
            Some(range) => (range.clone(), text[range].into()),
            None => return start,
        },
    };
    if finder.remove_named(range.clone(), class, &value) { range.end } else { start }
}

/// What stands between the quotes that open at `start`. A string that is cut off runs to the end of its line.
fn quoted_content(text: &str, start: usize, reach: usize) -> Option<Range<usize>> {
    let bytes = &text.as_bytes()[..text.floor_char_boundary(start.saturating_add(reach))];
    let quote = *bytes.get(start).filter(|byte| matches!(byte, b'"' | b'\'' | b'`'))?;
    let mut end = start + 1;
    while bytes.get(end).is_some_and(|byte| *byte != quote && *byte != b'\n') {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    Some(start + 1..end.min(bytes.len()))
}

fn parameter_at(text: &str, start: usize, class: Class, reach: usize) -> Range<usize> {
    let rest = &text[start..text.floor_char_boundary(start.saturating_add(reach))];
    if let Some(length) = shapes::marker_length(rest) {
        return start..start + length;
    }
    let bytes = rest.as_bytes();
    let is_password = class.rule == Rule::Password;
    let ends_value = |at: &usize| match bytes[*at] {
        b'&' | b'"' | b'<' | b'>' | ..=b' ' => true,
        // These end a URL in code, but a browser leaves most of them unescaped in a password.
        b'#' | b'\\' => !is_password || bytes[*at..].starts_with(b"\\\""),
        b'\'' | b')' | b';' | b',' => {
            !is_password && class.rule.is_credential() || bytes.get(at + 1).is_some_and(|next| b"; )}".contains(next))
        }
        _ => false,
    };
    let mut length = (0..bytes.len()).find(ends_value).unwrap_or(bytes.len());
    // A form that was logged without encoding: the value runs on to the next field.
    if is_password && bytes.get(length) == Some(&b' ') {
        let line = bytes[length..].iter().take(64).position(|byte| b"&\n=\"".contains(byte)).map(|more| length + more);
        length = line.filter(|end| bytes[*end] == b'&').unwrap_or(length);
    }
    let is_in_prose = bytes.get(length).is_some_and(u8::is_ascii_whitespace) && !is_password;
    let value = if is_in_prose { rest[..length].trim_end_matches('.') } else { &rest[..length] };
    start..start + without_line_and_column(value).len()
}

/// A stack frame appends `:8:146` to a script's URL.
fn without_line_and_column(value: &str) -> &str {
    let without_number = |text| {
        let (rest, number) = str::rsplit_once(text, ':')?;
        (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(rest)
    };
    without_number(value).and_then(without_number).unwrap_or(value)
}

/// A value without quotes, if it looks enough like one.
fn bare_value(text: &str, start: usize, class: Class, form: Form) -> Option<Range<usize>> {
    if class.when == When::CookieList {
        let first = &text[word_at(text, start)];
        let line = || text[start..].find(['\n', '\r', '\'', '"']).map_or(text.len(), |end| start + end);
        if first.contains('=') && form == Form::Prose {
            return Some(start..line());
        }
    }
    if form == Form::Prose && matches!(class.rule, Rule::Name | Rule::Address) {
        return rest_of_line(text, start).filter(|range| names::is_value_of(class, &text[range.clone()]));
    }
    if !class.rule.is_credential() && !matches!(class.rule, Rule::Custom(_)) {
        return number_at(text, start)
            .filter(|_| !matches!(class.rule, Rule::Name | Rule::Medical | Rule::Email | Rule::Address));
    }
    let mut range = word_at(text, start);
    let has_scheme =
        ["bearer", "basic", "token"].iter().any(|scheme| scheme.eq_ignore_ascii_case(&text[range.clone()]));
    if has_scheme && class.rule == Rule::Token && text[range.end..].starts_with(' ') {
        range = word_at(text, range.end + 1);
    }
    if form == Form::Tight {
        range.end = range.start + before_next_setting(&text[range.clone()]);
    }
    let word = &text[range.clone()];
    if is_code(word) || shapes::holds_placeholder(word) {
        return None;
    }
    let is_plain = word.len() >= 4
        && !shapes::is_common_word(word)
        && word.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    // An error's code, as in `invalid token: signature_expired`.
    let is_constant = class.rule != Rule::Password && shapes::is_constant(word);
    let is_last = text[range.end..].chars().next().is_none_or(|next| "\r\n".contains(next));
    let counts = is_secret_word(word, class.rule)
        || match form {
            Form::Tight | Form::Quoted => is_plain,
            _ => is_plain && is_last && !is_constant && word.len() >= if class.rule == Rule::Password { 6 } else { 12 },
        };
    counts.then_some(range)
}

/// As in a mail that lists a form's fields, one a line.
fn rest_of_line(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_NAME)];
    let length = rest.find(['\r', '\n']).or((start + rest.len() == text.len()).then_some(rest.len()))?;
    let is_plain = text[..start].ends_with(": ") && !rest[..length].contains([':', '=', '<', '(', '[', '"', ';', '*']);
    is_plain.then(|| start..start + rest[..length].trim_end().len())
}

/// A connection string or a path's parameter goes on with `;name=` or `?name=`.
fn before_next_setting(word: &str) -> usize {
    let starts_setting = |at: &usize| {
        let name = word[at + 1..].bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'_').count();
        name >= 3 && word[at + 1 + name..].starts_with('=')
    };
    word.match_indices([';', '?', '&']).map(|(at, _)| at).find(starts_setting).unwrap_or(word.len())
}

fn is_secret_word(word: &str, rule: Rule) -> bool {
    let shortest = if matches!(rule, Rule::Password | Rule::OneTimeCode) { 4 } else { 8 };
    word.len() >= shortest && shapes::looks_secret(word)
}

/// `e.target.value`, `readToken()`, `${secret}` and `hover{color` are expressions, not values.
fn is_code(word: &str) -> bool {
    let name_end = word.find(|it: char| !it.is_ascii_alphabetic() && !"_$.-".contains(it)).unwrap_or(word.len());
    let (name, rest) = word.split_at(name_end);
    match rest.chars().next() {
        Some('{') => true,
        // The end of a rule in a style sheet.
        Some('0'..='9') if rest[1..].starts_with('}') => true,
        Some('(' | '[') => shapes::digit_count(rest) < 2 || name.is_empty(),
        Some(',' | ';' | ')' | '}' | '|' | '?' | ':') => {
            !shapes::looks_secret(name) && (name.contains('.') || name.len() <= 4)
        }
        Some('!') => {
            name.is_empty() && rest.len() > 1 && rest[1..].split([',', '}', ';']).next().is_some_and(|it| it.len() <= 2)
        }
        _ => false,
    }
}

/// Up to the next space or quote, less the punctuation that ends a clause.
fn word_at(text: &str, start: usize) -> Range<usize> {
    let rest = &text[start..];
    let ends_word =
        |character: char| character.is_whitespace() || character.is_control() || "\"`<>".contains(character);
    let guess = &rest[..rest.floor_char_boundary(LONGEST_GUESS)];
    // Only a long run of token characters is followed further, and that is always taken.
    let length = guess.find(ends_word).unwrap_or_else(|| match shapes::is_opaque(guess) {
        true => run_end(rest, guess.len(), b"-_.~+/="),
        false => guess.len(),
    });
    start..start + rest[..length].trim_end_matches(['.', ',', ';', ')', '}', '\'', ':']).len()
}

/// Digits with their separators, or a code such as a passport's.
fn number_at(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..text.floor_char_boundary(start + 40)];
    let code = rest
        .bytes()
        .take_while(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"-$".contains(byte))
        .count();
    let more = rest[code..].bytes().take_while(|byte| byte.is_ascii_digit() || b" -./()+".contains(byte)).count();
    let length = rest[..code + more].trim_end_matches(|it: char| !it.is_ascii_alphanumeric()).len();
    let ends_word = !rest.as_bytes().get(length).is_some_and(u8::is_ascii_alphanumeric);
    (shapes::digit_count(&rest[..length]) >= 3 && ends_word).then_some(start..start + length)
}

/// The strings, keys aside, of an object or an array in JSON that does not parse.
fn remove_members(finder: &mut Finder<'_>, class: Class, start: usize) -> usize {
    let text = finder.text;
    let (mut at, mut depth, mut member) = (start, 0, Some(class));
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => break,
            b'}' | b']' => depth -= 1,
            b'"' => {
                let Some(range) = quoted_content(text, at, usize::MAX) else { break };
                let (content, after) = (json::decode(&text[range.clone()]), text.ceil_char_boundary(range.end + 1));
                at = range.end;
                if text[skip_spaces(text, after)..].starts_with(':') {
                    member = finder.rules.classify(&content, Place::Key).or_else(|| class.of_member(&content));
                } else if let Some(class) = member {
                    finder.remove_named(range, class, &content);
                }
            }
            _ => {}
        }
        at += 1;
    }
    at.min(text.len())
}

/// Past a console's `%c`, and past the `|` or `>-` that puts a YAML value on the next line.
fn value_start(text: &str, after_sign: usize) -> usize {
    let start = skip_spaces(text, after_sign);
    let start = if text[start..].starts_with("%c") { skip_spaces(text, start + 2) } else { start };
    let block = ["|\n", "|-\n", ">\n", ">-\n"].into_iter().find(|mark| text[start..].starts_with(mark));
    block.map_or(start, |mark| skip_spaces(text, start + mark.len()))
}

fn skip_spaces(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    start + rest.chars().take(8).take_while(|it| matches!(it, ' ' | '\t' | '\u{a0}')).map(char::len_utf8).sum::<usize>()
}
