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

/// For imports, whose nodes are not counted.
impl From<Json> for Unchecked {
    fn from(json: Json) -> Self {
        Self { json, measure: Measure::default() }
    }
}

impl Unchecked {
    pub fn parse(text: &Bytes) -> Result<Self, Invalid> {
        let mut reader = Reader::new(text)?;
        let value = reader.unchecked()?;
        reader.finish().map(|()| value)
    }

    /// Asks `is_snapshot` only where the answer decides.
    pub(crate) fn check(self, of: RecordingLimits, is_snapshot: impl FnOnce(&Json) -> bool) -> Result<Json, Invalid> {
        if !of.bounds_json {
            return Ok(self.json);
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
        let mut more = self.open(b'{', b'}', "must be an object")?;
        while more {
            self.scanner.peek();
            let start = self.scanner.at;
            let length = self.scanner.key(&mut ())?.len();
            let name = strings::decode(&self.text[start + 1..start + length - 1]);
            if !field(self, &name).map_err(|invalid| invalid.within(&name))? {
                self.source_of_value()?;
            }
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

    /// Shares the source's memory unless there is whitespace to drop.
    pub fn json(&mut self) -> Result<Json, Invalid> {
        Ok(self.unchecked()?.json)
    }

    pub fn unchecked(&mut self) -> Result<Unchecked, Invalid> {
        let (text, measure) = self.source_of_value()?;
        Ok(Unchecked { json: Json::scanned(self.source.slice_ref(text.as_bytes()), measure), measure })
    }

    pub fn parse<T: DeserializeOwned>(&mut self) -> Result<T, Invalid> {
        typed::parse(self.source_of_value()?.0.as_bytes())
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
