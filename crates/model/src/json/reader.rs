//! Reads a large document front to back in one pass, and leaves evidence where it lies.

use std::borrow::Cow;

use bytes::Bytes;
use serde::de::DeserializeOwned;

use super::{
    Json,
    scan::{Measure, Scanner, check_utf8},
    strings, typed,
};
use crate::{
    Invalid,
    limits::{self, RecordingLimits},
};

pub struct Reader<'a> {
    source: &'a Bytes,
    text: &'a str,
    scanner: Scanner<'a>,
}

/// A value whose node limit depends on a field that may come after it.
pub struct Unchecked {
    pub(super) json: Json,
    measure: Measure,
}

impl From<Json> for Unchecked {
    fn from(json: Json) -> Self {
        Self { measure: Measure { nodes: json.nodes(), ..Measure::default() }, json }
    }
}

impl Unchecked {
    pub fn parse(text: &Bytes) -> Result<Self, Invalid> {
        let mut reader = Reader::new(text)?;
        let value = reader.unchecked()?;
        reader.finish().map(|()| value)
    }

    pub fn nodes(&self) -> usize {
        self.measure.nodes
    }

    /// For a value that is about to be read whole.
    pub fn into_part(self) -> Result<Json, Invalid> {
        Invalid::check_nodes(self.measure.nodes, limits::PART_NODES).map(|()| self.json)
    }

    /// Asks `is_snapshot` only where the answer decides.
    pub(crate) fn check(self, of: RecordingLimits, is_snapshot: impl FnOnce(&Json) -> bool) -> Result<Json, Invalid> {
        if self.json.as_bytes().len() > limits::PART_BYTES {
            return Err(Invalid::too_large("it", limits::PART_BYTES));
        }
        if !of.bounds_json {
            return self.into_part();
        }
        let nodes = self.measure.nodes;
        let higher = nodes > limits::SNAPSHOT_NODES || nodes > limits::JSON_NODES && is_snapshot(&self.json);
        self.measure.check(if higher { limits::SNAPSHOT_NODES } else { limits::JSON_NODES }).map(|()| self.json)
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Bytes) -> Result<Self, Invalid> {
        Ok(Self { source, text: check_utf8(source)?, scanner: Scanner::new(source) })
    }

    /// Calls `field` at each value of an object. It reads the value and returns true, or returns false to
    /// have it skipped. Only the names that it takes appear in errors, since any other key is content.
    pub fn object(&mut self, mut field: impl FnMut(&mut Self, &str) -> Result<bool, Invalid>) -> Result<(), Invalid> {
        self.entries(|reader, key| {
            let name = strings::decode(&key[1..key.len() - 1]);
            let is_read = field(reader, &name).map_err(|invalid| invalid.within(&name))?;
            if is_read { Ok(()) } else { reader.source_of_value().map(drop) }
        })
    }

    /// As [`object`](Self::object), with each key as it was written. `field` must read the value, and no error names a key.
    pub fn entries(&mut self, mut field: impl FnMut(&mut Self, &str) -> Result<(), Invalid>) -> Result<(), Invalid> {
        let mut more = self.open(b'{', b'}', "must be an object")?;
        while more {
            let key = self.key()?;
            field(self, key)?;
            more = self.scanner.another_follows(b'}')?;
        }
        Ok(())
    }

    /// Calls `item` at each value of an array, which it must read.
    pub fn array(&mut self, mut item: impl FnMut(&mut Self) -> Result<(), Invalid>) -> Result<(), Invalid> {
        let mut more = self.open(b'[', b']', "must be an array")?;
        let mut index = 0;
        while more {
            item(self).map_err(|invalid| invalid.at_index(index))?;
            more = self.scanner.another_follows(b']')?;
            index += 1;
        }
        Ok(())
    }

    /// A value that is small enough to read whole. It shares the source's memory unless there is whitespace to drop.
    pub fn json(&mut self) -> Result<Json, Invalid> {
        self.unchecked()?.into_part()
    }

    /// A value of any size, as it was written, for another `Reader`.
    pub fn source(&mut self) -> Result<Bytes, Invalid> {
        Ok(self.source.slice_ref(self.source_of_value()?.0.as_bytes()))
    }

    pub fn unchecked(&mut self) -> Result<Unchecked, Invalid> {
        let (text, measure) = self.source_of_value()?;
        Ok(Unchecked { json: Json::scanned(self.source.slice_ref(text.as_bytes()), measure), measure })
    }

    pub fn parse<T: DeserializeOwned>(&mut self) -> Result<T, Invalid> {
        let (text, measure) = self.source_of_value()?;
        Invalid::check_nodes(measure.nodes, limits::JSON_NODES)?;
        typed::parse(text.as_bytes())
    }

    pub fn number(&mut self) -> Result<f64, Invalid> {
        self.source_of_value()?.0.parse().map_err(|_| Invalid::value("must be a number"))
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>, Invalid> {
        let (text, _) = self.source_of_value()?;
        let literal = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        literal.map(strings::decode).ok_or_else(|| Invalid::value("must be a string"))
    }

    /// The first byte of the next value, or `None` at the end of the text.
    pub fn peek(&mut self) -> Option<u8> {
        let byte = self.scanner.peek();
        (self.scanner.at < self.text.len()).then_some(byte)
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.scanner.at
    }

    /// Checks that nothing but whitespace is left.
    pub fn finish(mut self) -> Result<(), Invalid> {
        self.scanner.expect_end()
    }

    fn key(&mut self) -> Result<&'a str, Invalid> {
        self.scanner.peek();
        let start = self.scanner.at;
        Ok(&self.text[start..start + self.scanner.key(&mut ())?.len()])
    }

    fn source_of_value(&mut self) -> Result<(&'a str, Measure), Invalid> {
        self.scanner.peek();
        let start = self.scanner.at;
        let measure = self.scanner.value(&mut ())?;
        Ok((&self.text[start..self.scanner.at], measure))
    }

    /// Enters a container, and says whether it has members.
    fn open(&mut self, opener: u8, closer: u8, problem: &str) -> Result<bool, Invalid> {
        if self.scanner.peek() != opener {
            self.source_of_value()?;
            return Err(Invalid::value(problem));
        }
        self.scanner.at += 1;
        let empty = self.scanner.peek() == closer;
        self.scanner.at += usize::from(empty);
        Ok(!empty)
    }
}
