//! The places in a recording's JSON that are read, and how each is to be treated.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use playhead_model::json::{self, Kind, Value};

use crate::{names::Class, rule::Rule, scan::view};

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
    /// What a reviewer wrote, who may name a colleague. Only the names of recorded people go, as echoes.
    Remark,
    /// One message of a WebSocket, which may hold a piece of a longer text.
    Frame,
    /// A URL or a string in a style sheet.
    InCss,
    /// An element's image in a `data:` URL, which is too large to have come with the site's build.
    PersonalImage,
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
        with: Filler,
    },
    /// A flag that must agree with what was masked.
    Set(bool),
    /// Numbers that draw something. They stay unless that is a QR code.
    Geometry,
}

/// Not the text itself, which would double the size of every slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filler {
    Empty,
    NoItems,
    NoBox,
    Omitted,
}

impl Filler {
    pub(crate) fn json(self) -> &'static str {
        match self {
            Self::Empty => r#""""#,
            Self::NoItems => "[]",
            Self::NoBox => "[0,0,0,0]",
            Self::Omitted => r#""[omitted]""#,
        }
    }
}

impl Treatment {
    pub(crate) const ANY: Self = Self::Scan(Syntax::Any);
    pub(crate) const NAME: Self = Self::Scan(Syntax::Name);
    pub(crate) const CSS: Self = Self::Scan(Syntax::Css);
    pub(crate) const NO_PICTURE: Self = Self::Replace { rule: Rule::Picture, with: Filler::Empty };

    pub(crate) const fn mask_words(rule: Rule) -> Self {
        Self::Mask { rule, solid: false }
    }

    pub(crate) const fn mask_all(rule: Rule) -> Self {
        Self::Mask { rule, solid: true }
    }
}

/// How a slot's bytes spell its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// As they stand: JSON other than a string, or a script in HTML.
    Bare,
    Quoted,
    /// In quotes, with backslashes.
    Escaped,
    /// With character references.
    Markup,
}

/// Where a text stands in its document, with its quotes.
pub(crate) struct Source {
    pub(crate) range: Range<usize>,
    pub(crate) spelling: Spelling,
}

impl From<Value<'_>> for Source {
    #[inline(always)]
    fn from(value: Value<'_>) -> Self {
        let spelling = match value.kind() {
            Kind::String => Spelling::Quoted,
            Kind::EscapedString => Spelling::Escaped,
            _ => Spelling::Bare,
        };
        Self { range: value.range(), spelling }
    }
}

/// One key or value.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) document: u32,
    /// With its quotes.
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) spelling: Spelling,
    pub(crate) treatment: Treatment,
    /// Text on the page is masked at its own length, so that the layout holds. Elsewhere a marker stands in.
    pub(crate) on_page: bool,
}

impl Slot {
    pub(crate) fn literal_length(&self) -> usize {
        (self.end - self.start) as usize - 2 * usize::from(self.has_quotes())
    }

    pub(crate) fn has_quotes(&self) -> bool {
        matches!(self.spelling, Spelling::Quoted | Spelling::Escaped)
    }
}

#[derive(Default)]
pub(crate) struct Slots<'a> {
    pub(crate) documents: Vec<&'a str>,
    pub(crate) all: Vec<Slot>,
    /// The messages that are events of their own, by their connection's id and their field.
    pub(crate) connections: BTreeMap<(String, &'static str), Vec<SlotId>>,
}

impl<'a> Slots<'a> {
    /// `source` is in the last document.
    #[inline(always)]
    pub(crate) fn add(&mut self, source: impl Into<Source>, treatment: Treatment, on_page: bool) -> SlotId {
        let (Source { range, spelling }, document) = (source.into(), self.documents.len() as u32 - 1);
        self.all.push(Slot {
            document,
            start: range.start as u32,
            end: range.end as u32,
            spelling,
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
        let slot @ Slot { document, start, end, .. } = self.all[id];
        let quote = usize::from(slot.has_quotes());
        &self.documents[document as usize][start as usize + quote..end as usize - quote]
    }

    pub(crate) fn text(&self, id: SlotId) -> Cow<'a, str> {
        match self.all[id].spelling {
            Spelling::Escaped => json::decode(self.literal(id)),
            Spelling::Markup => view::html_decoded(self.literal(id)),
            Spelling::Bare | Spelling::Quoted => Cow::Borrowed(self.literal(id)),
        }
    }

    /// Whether it holds only the spaces and line breaks that lay out a page's source.
    pub(crate) fn is_blank(&self, id: SlotId) -> bool {
        let mut bytes = self.literal(id).bytes();
        while let Some(byte) = bytes.next() {
            if !(byte.is_ascii_whitespace() || byte == b'\\' && matches!(bytes.next(), Some(b'n' | b'r' | b't'))) {
                return false;
            }
        }
        true
    }
}
