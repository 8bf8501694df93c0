//! What any segment may say of its whole session.

use serde::{Deserialize, Serialize};

use crate::{Coverage, Invalid, Json, Privacy, Tags, limits};

const ENVIRONMENT_BYTES: usize = 64 * limits::KIB;
/// The server adds entries of its own.
const COVERAGE_ENTRIES: usize = limits::COVERAGE_ENTRIES - 10;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes {
    pub tags: Tags,
    pub environment: Option<Json>,
    pub privacy: Option<Privacy>,
    pub coverage: Vec<Coverage>,
}

impl Attributes {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        if self.environment.as_ref().is_some_and(|it| it.as_bytes().len() > ENVIRONMENT_BYTES) {
            return Err(Invalid::too_large("it", ENVIRONMENT_BYTES).within("environment"));
        }
        Coverage::validate_all(&self.coverage, COVERAGE_ENTRIES)?;
        self.tags.validate()
    }

    /// The later value holds, but privacy only grows stricter. A new tag or channel past the limit is left out.
    pub fn add(&mut self, later: Self) {
        for (name, value) in later.tags.0 {
            if self.tags.0.len() < limits::TAGS || self.tags.0.contains_key(&name) {
                self.tags.0.insert(name, value);
            }
        }
        for entry in later.coverage {
            match self.coverage.iter().position(|known| known.channel == entry.channel) {
                Some(place) => self.coverage[place] = entry,
                None if self.coverage.len() < COVERAGE_ENTRIES => self.coverage.push(entry),
                None => {}
            }
        }
        self.environment = later.environment.or(self.environment.take());
        self.privacy = self.privacy.into_iter().chain(later.privacy).reduce(Privacy::stricter);
    }
}
