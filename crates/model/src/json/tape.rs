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
    fn token(&mut self, kind: Kind, start: usize, end: usize) {
        let next = self.tokens.len() as u32 + 1;
        self.tokens.push(Token { kind, start: start as u32, end: end as u32, next });
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind, start: usize) {
        self.open.push(self.tokens.len() as u32);
        self.token(kind, start, start);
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
    #[inline]
    pub fn kind(self) -> Kind {
        self.token().kind
    }

    /// Where the value stands in the text, quotes and brackets included.
    #[inline]
    pub fn range(self) -> Range<usize> {
        let token = self.token();
        token.start as usize..token.end as usize
    }

    /// The value as it was written.
    #[inline]
    pub fn source(self) -> &'a str {
        &self.text[self.range()]
    }

    /// What stands between a string's quotes, with its escapes.
    #[inline]
    pub fn literal(self) -> Option<&'a str> {
        let Token { kind, start, end, .. } = self.token();
        matches!(kind, Kind::String | Kind::EscapedString).then(|| &self.text[start as usize + 1..end as usize - 1])
    }

    /// A string's text. A lone surrogate reads as U+FFFD.
    #[inline]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let literal = self.literal()?;
        Some(if self.kind() == Kind::String { Cow::Borrowed(literal) } else { strings::decode(literal) })
    }

    pub fn as_f64(self) -> Option<f64> {
        self.number()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        let whole = |number: &f64| number.fract() == 0.0;
        self.number()?.parse().ok().or_else(|| self.as_f64().filter(whole).map(|number| number as i64))
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Boolean).then(|| self.source() == "true")
    }

    /// An array's values.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.children(Kind::Array)
    }

    /// An object's keys and values, in order, repeated keys included.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + Clone {
        let mut children = self.children(Kind::Object);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The value of a key, unless it is null. Of a repeated key the last counts, as in a browser.
    #[inline]
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        let (_, value) = self.entries().filter(|(key, _)| key.is_text(name)).last()?;
        (value.kind() != Kind::Null).then_some(value)
    }

    pub fn get_str(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name)?.as_str()
    }

    /// Whether this is a string that reads as `text`.
    #[inline]
    pub fn is_text(self, text: &str) -> bool {
        let Token { kind, start, end, .. } = self.token();
        match kind {
            Kind::String => &self.text.as_bytes()[start as usize + 1..end as usize - 1] == text.as_bytes(),
            Kind::EscapedString => self.as_str().is_some_and(|decoded| decoded == text),
            _ => false,
        }
    }

    #[inline]
    fn token(self) -> Token {
        self.tokens[self.index as usize]
    }

    #[inline]
    fn number(self) -> Option<&'a str> {
        (self.kind() == Kind::Number).then(|| self.source())
    }

    #[inline]
    fn children(self, of: Kind) -> impl Iterator<Item = Value<'a>> + Clone {
        let end = if self.kind() == of { self.token().next } else { 0 };
        let mut index = self.index + 1;
        std::iter::from_fn(move || {
            let child = (index < end).then_some(Value { index, ..self })?;
            index = child.token().next;
            Some(child)
        })
    }
}
