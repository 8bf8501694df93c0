//! JSON values that keep their spelling.

use std::{borrow::Cow, fmt};

use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeStruct};
use serde_json::value::RawValue;

use super::{
    Kind, Tape, Unchecked,
    scan::{self, Measure, Scanner, Sink},
    strings,
};
use crate::{Invalid, limits};

/// One valid JSON value, on one line. Only whitespace between tokens is dropped.
#[derive(Clone, PartialEq, Eq)]
pub struct Json(Bytes);

impl Json {
    pub fn parse(text: impl Into<Bytes>) -> Result<Self, Invalid> {
        Ok(Unchecked::parse(&text.into())?.json)
    }

    /// Takes back, without a second scan, the bytes that a `Json` gave to storage.
    pub fn from_stored(text: Bytes) -> Self {
        Self(text)
    }

    pub fn of(value: &impl Serialize) -> Self {
        Self(serde_json::to_vec(value).expect("the model's types have text keys").into())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        simdutf8::basic::from_utf8(&self.0).expect("JSON is checked to be UTF-8 when it is made")
    }

    pub fn into_bytes(self) -> Bytes {
        self.0
    }

    /// Indexes the value on `tape`.
    pub fn read<'a>(&'a self, tape: &'a mut Tape) -> super::Value<'a> {
        tape.read(self.as_str()).expect("JSON is checked to be valid when it is made")
    }

    pub fn check_bounds(&self, node_limit: usize) -> Result<(), Invalid> {
        Scanner::new(&self.0).value(&mut ())?.check(node_limit)
    }

    /// How many values it holds, itself too.
    pub fn nodes(&self) -> usize {
        Scanner::new(&self.0).value(&mut ()).map_or(0, |measure| measure.nodes)
    }

    pub(super) fn scanned(text: Bytes, measure: Measure) -> Self {
        Self(if measure.has_whitespace { without_whitespace(&text).into() } else { text })
    }

    /// How many bytes would be saved by writing characters as themselves, rather than as `\uXXXX`.
    pub(crate) fn bytes_in_optional_escapes(&self) -> usize {
        let optional = |escape: &strings::Escape| !escape.character.is_ascii();
        strings::escapes(self.as_str()).filter(optional).map(|it| it.range.len() - it.character.len_utf8()).sum()
    }
}

/// Whether the text starts with JSON of more than so many values, also if that is cut off. It allocates nothing.
pub fn has_more_nodes(text: &[u8], most: usize) -> bool {
    struct Count(usize);
    impl Sink for Count {
        fn token(&mut self, _: Kind, is_key: bool, _: usize, _: usize) {
            self.0 += usize::from(!is_key);
        }
        fn open(&mut self, _: Kind, _: usize) {
            self.0 += 1;
        }
        fn close(&mut self, _: usize) {}
    }
    let mut count = Count(0);
    if text.len() > most {
        let _ = Scanner::new(text).value(&mut count);
    }
    count.0 > most
}

impl Measure {
    pub(super) fn check(self, node_limit: usize) -> Result<(), Invalid> {
        Invalid::check_nodes(self.nodes, node_limit)?;
        Invalid::unless(!self.has_long_key, "", || {
            format!("has a key past the length limit of {} characters", limits::JSON_KEY_LENGTH)
        })
    }
}

fn without_whitespace(text: &[u8]) -> Vec<u8> {
    let mut compact = Vec::with_capacity(text.len());
    let (mut in_string, mut escaped) = (false, false);
    for &byte in text {
        if in_string || !scan::is_whitespace(byte) {
            compact.push(byte);
        }
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
    }
    compact
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Json({} bytes)", self.0.len())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // What a `RawValue` does. One can be made only by reading the text again.
        const VERBATIM: &str = "$serde_json::private::RawValue";
        let mut verbatim = serializer.serialize_struct(VERBATIM, 1)?;
        verbatim.serialize_field(VERBATIM, self.as_str())?;
        verbatim.end()
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text: Box<str> = Box::<RawValue>::deserialize(deserializer)?.into();
        Self::parse(String::from(text)).map_err(de::Error::custom)
    }
}

/// A JSON string that keeps its spelling. Browsers cut text at a length, which can leave half an emoji
/// that a Rust `String` cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Json")]
pub struct Text(Json);

impl Text {
    /// A lone surrogate reads as U+FFFD.
    pub fn to_str(&self) -> Cow<'_, str> {
        let quoted = self.0.as_str();
        strings::decode(&quoted[1..quoted.len() - 1])
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Json::of(&text))
    }
}

impl TryFrom<Json> for Text {
    type Error = Invalid;

    fn try_from(json: Json) -> Result<Self, Invalid> {
        if json.0.starts_with(b"\"") { Ok(Self(json)) } else { Err(Invalid::value("must be a string")) }
    }
}
