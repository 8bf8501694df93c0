//! Lengths of time, as people write them.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

use crate::Invalid;

const UNITS: [(char, u64); 5] = [('d', 86_400), ('h', 3600), ('m', 60), ('s', 1), ('w', 7 * 86_400)];
const LONGEST_SECONDS: u64 = 36_500 * 86_400;

/// `30d`, `12h`, `0` or `forever`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Period(pub Option<Duration>);

impl Period {
    pub const FOREVER: Self = Self(None);
    pub const ZERO: Self = Self(Some(Duration::ZERO));
}

impl FromStr for Period {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let in_unit =
            |(unit, seconds): &(char, u64)| text.strip_suffix(*unit)?.parse::<u64>().ok()?.checked_mul(*seconds);
        match (text, UNITS.iter().find_map(in_unit)) {
            ("forever", _) => Ok(Self::FOREVER),
            ("0", _) => Ok(Self::ZERO),
            (_, Some(seconds @ ..=LONGEST_SECONDS)) => Ok(Self(Some(Duration::from_secs(seconds)))),
            _ => Err(Invalid::value("must be like 90s, 15m, 12h, 30d or 8w, up to 100 years, or forever")),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(|length| length.as_secs()) {
            None => f.write_str("forever"),
            Some(0) => f.write_str("0"),
            Some(seconds) => {
                let (unit, size) = UNITS.into_iter().find(|(_, size)| seconds % size == 0).unwrap_or(('s', 1));
                write!(f, "{}{unit}", seconds / size)
            }
        }
    }
}

impl TryFrom<String> for Period {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}

#[cfg(test)]
#[test]
fn a_period_is_shown_in_its_largest_whole_unit() {
    let shown = |text: &str| text.parse::<Period>().map(String::from).ok();
    assert_eq!(
        ["48h", "90m", "2w", "0d", "forever"].map(|it| shown(it).unwrap()),
        ["2d", "90m", "14d", "0", "forever"]
    );
    assert!(["30", "", "d", "-1d", "1.5d", "40000d", "99999999999999999w"].into_iter().all(|it| shown(it).is_none()));
}
