//! Why input was refused.

use std::{fmt, ops::RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The text is not JSON.
    Syntax,
    /// A value breaks a rule.
    Value,
    /// The input has too many bytes.
    Size,
}

/// Names the field and the rule that it breaks. It is made from the schema's own words and from
/// positions, never from the input, so it is safe to log and to send back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub fault: Fault,
    /// A path such as `recording.events[3].seq`; empty for the whole input.
    pub field: String,
    pub problem: String,
}

impl Invalid {
    pub fn value(problem: impl Into<String>) -> Self {
        Self { fault: Fault::Value, field: String::new(), problem: problem.into() }
    }

    pub fn missing(field: &str) -> Self {
        Self::value("is required").within(field)
    }

    pub fn too_large(what: &str, limit_bytes: usize) -> Self {
        let limit = match limit_bytes % crate::limits::MIB {
            0 => format!("{} MiB", limit_bytes / crate::limits::MIB),
            _ => format!("{limit_bytes} bytes"),
        };
        Self { fault: Fault::Size, ..Self::value(format!("{what} is over the size limit of {limit}")) }
    }

    pub fn too_many_nodes(limit: usize) -> Self {
        Self::value(format!("holds more than the limit of {limit} nodes (values)"))
    }

    pub(crate) fn check_nodes(nodes: usize, limit: usize) -> Result<(), Self> {
        if nodes <= limit { Ok(()) } else { Err(Self::too_many_nodes(limit)) }
    }

    pub(crate) fn syntax(problem: &str, byte: usize) -> Self {
        Self { fault: Fault::Syntax, ..Self::value(format!("invalid JSON at byte {byte}: {problem}")) }
    }

    /// Puts `parent` at the front of the path.
    pub fn within(mut self, parent: &str) -> Self {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        self.field = format!("{parent}{dot}{}", self.field);
        self
    }

    pub fn at_index(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }

    /// Refuses `field` with `problem` unless the rule holds.
    pub fn unless(holds: bool, field: &str, problem: impl FnOnce() -> String) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::value(problem()).within(field)) }
    }

    pub fn check_range<T: PartialOrd + fmt::Display>(
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        Self::unless(range.contains(&value), field, || format!("must be from {} to {}", range.start(), range.end()))
    }

    /// Counts UTF-16 units, as the browsers that cut text to these limits do.
    pub fn check_length(field: &str, text: &str, range: RangeInclusive<usize>) -> Result<(), Self> {
        Self::unless(range.contains(&text.encode_utf16().count()), field, || {
            format!("must have {} to {} characters", range.start(), range.end())
        })
    }

    pub fn check_count(field: &str, count: usize, limit: usize) -> Result<(), Self> {
        Self::unless(count <= limit, field, || format!("is over the limit of {limit} entries"))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.problem),
            field => write!(f, "{field}: {}", self.problem),
        }
    }
}

impl std::error::Error for Invalid {}
