//! The places in a recording's JSON that are read, and how each is to be treated.

use std::borrow::Cow;

use playhead_model::json::{self, Kind, Value};

use crate::{names::Class, rule::Rule};

pub(crate) type SlotId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Any,
    /// A class list, an id or one of a fixed set of words, where an everyday word is no echo.
    Name,
    /// Styles and geometry.
    Css,
    /// Neighbouring text nodes, read as one. Their layers are opened node by node.
    Joined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Treatment {
    Scan(Syntax),
    /// Goes whole if it fits its name, and is scanned otherwise.
    Named(Class),
    Mask {
        rule: Rule,
        solid: bool,
    },
    /// HTML whose readable text goes.
    MaskMarkup(Rule),
    /// The whole value gives way to this JSON.
    Replace {
        rule: Rule,
        json: &'static str,
    },
    /// A flag that must agree with what was masked.
    Set(bool),
}

impl Treatment {
    pub(crate) const ANY: Self = Self::Scan(Syntax::Any);
    pub(crate) const NAME: Self = Self::Scan(Syntax::Name);
    pub(crate) const CSS: Self = Self::Scan(Syntax::Css);

    pub(crate) const fn mask_words(rule: Rule) -> Self {
        Self::Mask { rule, solid: false }
    }

    pub(crate) const fn mask_all(rule: Rule) -> Self {
        Self::Mask { rule, solid: true }
    }
}

/// One key or value.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) document: u32,
    /// With its quotes.
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) kind: Kind,
    pub(crate) treatment: Treatment,
    /// Text on the page is masked at its own length, so that the layout holds. Elsewhere a marker stands in.
    pub(crate) on_page: bool,
}

impl Slot {
    pub(crate) fn literal_length(&self) -> usize {
        (self.end - self.start) as usize - 2 * usize::from(matches!(self.kind, Kind::String | Kind::EscapedString))
    }
}

pub(crate) struct Slots<'a> {
    pub(crate) documents: Vec<&'a str>,
    pub(crate) all: Vec<Slot>,
}

impl<'a> Slots<'a> {
    /// `value` is in the last document.
    #[inline(always)]
    pub(crate) fn add(&mut self, value: Value<'_>, treatment: Treatment, on_page: bool) -> SlotId {
        let (range, document) = (value.range(), self.documents.len() as u32 - 1);
        self.all.push(Slot {
            document,
            start: range.start as u32,
            end: range.end as u32,
            kind: value.kind(),
            treatment,
            on_page,
        });
        self.all.len() - 1
    }

    /// With its quotes.
    #[inline]
    pub(crate) fn source(&self, id: SlotId) -> &'a [u8] {
        let Slot { document, start, end, .. } = self.all[id];
        &self.documents[document as usize].as_bytes()[start as usize..end as usize]
    }

    /// What stands between a string's quotes, or any other value as it is written.
    #[inline(always)]
    pub(crate) fn literal(&self, id: SlotId) -> &'a str {
        let Slot { document, start, end, kind, .. } = self.all[id];
        let quote = usize::from(matches!(kind, Kind::String | Kind::EscapedString));
        &self.documents[document as usize][start as usize + quote..end as usize - quote]
    }

    pub(crate) fn text(&self, id: SlotId) -> Cow<'a, str> {
        match self.all[id].kind {
            Kind::EscapedString => json::decode(self.literal(id)),
            _ => Cow::Borrowed(self.literal(id)),
        }
    }
}
