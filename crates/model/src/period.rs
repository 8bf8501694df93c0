//! Lengths of time, as people write them.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

use crate::Invalid;

/// There is no `m`: taken for months, it would erase everything.
const UNITS: [(&str, u64); 6] = [("d", DAY), ("h", 3600), ("min", 60), ("s", 1), ("w", 7 * DAY), ("y", 365 * DAY)];
const DAY: u64 = 86_400;
const LONGEST_SECONDS: u64 = 36_500 * DAY;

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
            |(unit, seconds): &(&str, u64)| text.strip_suffix(*unit)?.parse::<u64>().ok()?.checked_mul(*seconds);
        match (text, UNITS.iter().find_map(in_unit)) {
            ("forever", _) => Ok(Self::FOREVER),
            ("0", _) => Ok(Self::ZERO),
            (_, Some(seconds @ ..=LONGEST_SECONDS)) => Ok(Self(Some(Duration::from_secs(seconds)))),
            _ => Err(Invalid::value("must be like 90s, 15min, 12h, 30d, 8w or 1y, up to 100 years, or forever")),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(|length| length.as_secs()) {
            None => f.write_str("forever"),
            Some(0) => f.write_str("0"),
            Some(seconds) => {
                let (unit, size) = UNITS.into_iter().find(|(_, size)| seconds % size == 0).unwrap_or(("s", 1));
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
        ["48h", "90min", "2w", "0d", "forever"].map(|it| shown(it).unwrap()),
        ["2d", "90min", "14d", "0", "forever"]
    );
    assert!(
        ["30", "6m", "", "d", "-1d", "1.5d", "40000d", "99999999999999999w"].into_iter().all(|it| shown(it).is_none())
    );
}
