//! A flat index of one JSON text's tokens, for reading it in any order without copying it.

use std::{borrow::Cow, ops::Range};

use super::{
    scan::{Scanner, Sink},
    strings,
};
use crate::Invalid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    Array,
    /// A string with no backslash, whose literal is its text.
    String,
    EscapedString,
    Number,
    Boolean,
    Null,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    is_key: bool,
    start: u32,
    end: u32,
    /// The index of the token after this value and all that it holds.
    next: u32,
}

/// Can be used for one text after another, which saves its allocation.
#[derive(Default)]
pub struct Tape {
    tokens: Vec<Token>,
    open: Vec<u32>,
}

impl Tape {
    pub fn read<'a>(&'a mut self, text: &'a str) -> Result<Value<'a>, Invalid> {
        self.tokens.clear();
        self.open.clear();
        let mut scanner = Scanner::new(text.as_bytes());
        scanner.value(self)?;
        scanner.expect_end()?;
        Ok(Value { text, tokens: &self.tokens, index: 0 })
    }
}

impl Sink for Tape {
    #[inline(always)]
    fn token(&mut self, kind: Kind, is_key: bool, start: usize, end: usize) {
        let next = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { kind, is_key, start: start as u32, end: end as u32, next });
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind, start: usize) {
        self.open.push(self.tokens.len() as u32);
        self.token(kind, false, start, start);
    }

    #[inline(always)]
    fn close(&mut self, end: usize) {
        let next = self.tokens.len() as u32;
        if let Some(index) = self.open.pop() {
            let token = &mut self.tokens[index as usize];
            (token.end, token.next) = (end as u32, next);
        }
    }
}

/// A value or a key on a [`Tape`]. Asking it for what it is not gives `None`, or nothing to iterate.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    text: &'a str,
    tokens: &'a [Token],
    index: u32,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.token().kind
    }

    /// Where the value stands in the text, quotes and brackets included.
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        let token = self.token();
        token.start as usize..token.end as usize
    }

    /// The value as it was written.
    #[inline(always)]
    pub fn source(self) -> &'a str {
        &self.text[self.range()]
    }

    /// What stands between a string's quotes, with its escapes.
    #[inline(always)]
    pub fn literal(self) -> Option<&'a str> {
        let Token { kind, start, end, .. } = self.token();
        matches!(kind, Kind::String | Kind::EscapedString).then(|| &self.text[start as usize + 1..end as usize - 1])
    }

    /// As [`Self::literal`], for matching against known words. Empty for what is no string.
    #[inline(always)]
    pub fn literal_bytes(self) -> &'a [u8] {
        let Token { kind, start, end, .. } = self.token();
        match kind {
            Kind::String | Kind::EscapedString => &self.text.as_bytes()[start as usize + 1..end as usize - 1],
            _ => &[],
        }
    }

    /// A string's text. A lone surrogate reads as U+FFFD.
    #[inline(always)]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let literal = self.literal()?;
        Some(if self.kind() == Kind::String { Cow::Borrowed(literal) } else { strings::decode(literal) })
    }

    pub fn as_f64(self) -> Option<f64> {
        self.number()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    #[inline(always)]
    pub fn as_i64(self) -> Option<i64> {
        const SAFE_DIGITS: usize = 18;
        let written = (self.kind() == Kind::Number).then(|| &self.text.as_bytes()[self.range()])?;
        let append = |sum: i64, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
        let plain = if written.len() <= SAFE_DIGITS { written.iter().try_fold(0, append) } else { None };
        plain.or_else(|| self.whole_number())
    }

    #[cold]
    fn whole_number(self) -> Option<i64> {
        let whole = |number: &f64| number.fract() == 0.0;
        self.number()?.parse().ok().or_else(|| self.as_f64().filter(whole).map(|number| number as i64))
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Boolean).then(|| self.source() == "true")
    }

    /// An array's values.
    #[inline(always)]
    pub fn items(self) -> impl Iterator<Item = Value<'a>> + Clone {
        let end = if self.kind() == Kind::Array { self.token().next } else { 0 };
        let mut index = self.index + 1;
        std::iter::from_fn(move || {
            let item = (index < end).then_some(Value { index, ..self })?;
            index = item.token().next;
            Some(item)
        })
    }

    /// An object's keys and values, in order, repeated keys included.
    #[inline(always)]
    pub fn entries(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + Clone {
        let end = if self.kind() == Kind::Object { self.token().next } else { 0 };
        let mut index = self.index + 1;
        std::iter::from_fn(move || {
            // A key is one token.
            let (key, value) =
                (index < end).then_some((Value { index, ..self }, Value { index: index + 1, ..self }))?;
            index = value.token().next;
            Some((key, value))
        })
    }

    /// Every string within the value at any depth, in order, without the keys.
    pub fn strings(self) -> impl Iterator<Item = Value<'a>> {
        let tokens = self.tokens[self.index as usize..self.token().next as usize].iter().zip(self.index..);
        let strings =
            tokens.filter(|(token, _)| matches!(token.kind, Kind::String | Kind::EscapedString) && !token.is_key);
        strings.map(move |(_, index)| Value { index, ..self })
    }

    /// The value of a key, unless it is null. Of a repeated key the last counts, as in a browser.
    #[inline(always)]
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        let mut last = None;
        for (key, value) in self.entries() {
            if key.is_text(name) {
                last = Some(value);
            }
        }
        last.filter(|value| value.kind() != Kind::Null)
    }

    #[inline(always)]
    pub fn get_str(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name)?.as_str()
    }

    pub fn get_i64(self, name: &str) -> Option<i64> {
        self.get(name)?.as_i64()
    }

    /// Whether this is a string that reads as `text`.
    #[inline(always)]
    pub fn is_text(self, text: &str) -> bool {
        let Token { kind, start, end, .. } = self.token();
        match kind {
            Kind::String => &self.text.as_bytes()[start as usize + 1..end as usize - 1] == text.as_bytes(),
            Kind::EscapedString => self.decodes_to(text),
            _ => false,
        }
    }

    #[cold]
    fn decodes_to(self, text: &str) -> bool {
        self.as_str().is_some_and(|decoded| decoded == text)
    }

    #[inline(always)]
    fn token(self) -> Token {
        self.tokens[self.index as usize]
    }

    #[inline(always)]
    fn number(self) -> Option<&'a str> {
        (self.kind() == Kind::Number).then(|| self.source())
    }
}
