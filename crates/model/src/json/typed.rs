//! Typed parsing with errors that do not quote the input.

use serde::de::DeserializeOwned;
use serde_json::error::Category;
use serde_path_to_error::Segment;

use super::scan::{Scanner, check_utf8};
use crate::Invalid;

/// Parses with serde. A failure names the field and what it should be.
pub fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T, Invalid> {
    serde_json::from_slice(text).map_err(|_| explain::<T>(text))
}

fn explain<T: DeserializeOwned>(text: &[u8]) -> Invalid {
    let mut scanner = Scanner::new(text);
    let syntax = check_utf8(text).and_then(|_| scanner.value(&mut ())).and_then(|_| scanner.expect_end());
    if let Err(invalid) = syntax {
        return invalid;
    }
    let Err(error) = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(text)) else {
        return Invalid::value("is not of the expected form");
    };
    error.path().iter().rev().fold(without_content(error.inner()), |invalid, segment| match segment {
        Segment::Seq { index } => invalid.at_index(*index),
        // No typed input has a map, so each key on a path is a field of the schema.
        Segment::Map { key } => invalid.within(key),
        Segment::Enum { .. } | Segment::Unknown => invalid,
    })
}

/// serde's messages have the form `invalid type: string "content", expected a number`.
fn without_content(error: &serde_json::Error) -> Invalid {
    if error.classify() != Category::Data {
        return Invalid::value("holds a number out of range, or half of a surrogate pair");
    }
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    if let Some(field) = message.strip_prefix("missing field ") {
        return Invalid::missing(field.trim_matches('`'));
    }
    let quotes_content = message.starts_with("invalid ") || message.starts_with("unknown ");
    match message.rsplit_once(", expected ") {
        Some((_, expected)) => Invalid::value(format!("must be {}", in_json_terms(expected))),
        None if quotes_content => Invalid::value("is not of the expected form"),
        None => Invalid::value(message),
    }
}

fn in_json_terms(expected: &str) -> &str {
    match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, not negative and within its range",
        "i32" | "i64" => "a whole number within its range",
        "f64" => "a number",
        "a sequence" => "an array",
        _ if expected.starts_with("struct ") => "an object",
        _ => expected,
    }
}
