//! The addresses of recorded pages.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Invalid, limits};

/// The scheme, host and port of an http(s) URL, in the form that browsers compare.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(String);

impl Origin {
    /// Checks `url` as a page address, and gives its origin.
    pub fn of(url: &str) -> Result<Self, Invalid> {
        Invalid::check_length("", url, 1..=limits::URL_LENGTH)?;
        let parsed = Url::parse(url).ok().filter(|parsed| matches!(parsed.scheme(), "http" | "https"));
        let parsed = parsed.ok_or_else(|| Invalid::value("must be an http or https URL"))?;
        if !parsed.username().is_empty() || parsed.password().is_some() {
            return Err(Invalid::value("must not hold a user name or password"));
        }
        Ok(Self(parsed.origin().ascii_serialization()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Origin {
    type Error = Invalid;

    fn try_from(url: String) -> Result<Self, Invalid> {
        Self::of(&url)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
