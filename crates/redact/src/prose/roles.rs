//! The parts that a word can play. Each is a section of `data/cues.txt` or `data/health.txt`, which explain them.

use std::ops::{BitOr, BitOrAssign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Roles(u64);

macro_rules! roles {
    ($($name:ident $(= $($section:literal)|+)?,)+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),+ }

        $(pub(super) const $name: Roles = Roles(1 << Bit::$name as u8);)+

        pub(super) fn of_section(section: &str) -> Option<Roles> {
            match section {
                $($($($section)|+ => Some($name),)?)+
                _ => None,
            }
        }
    };
}

roles! {
    TERM = "terms" | "stems",
    EXCEPTION = "exceptions",
    DOUBTFUL_TERM = "doubtful",
    HEALTH_CUE = "cues",
    LEAD = "leads",
    MODIFIER = "modifiers",
    AILMENT = "ailments",
    BODY_PART = "body-parts",
    TITLE = "titles",
    INTRODUCTION = "introductions",
    DEED = "deeds",
    PARTICLE = "particles",
    PLACE = "places",
    JOINT = "joints",
    STREET_TYPE = "street-types",
    LOOSE_STREET_TYPE = "loose-street-types",
    STREET_ENDING = "street-endings",
    LOOSE_STREET_ENDING = "loose-street-endings",
    STREET_START = "street-starts",
    LOOSE_STREET_START = "loose-street-starts",
    STREET_PREPOSITION = "street-prepositions",
    ARRIVAL = "arrivals",
    DWELLING = "dwellings",
    UNIT = "units",
    POST_BOX = "post-boxes",
    BIRTH = "births",
    MONTH = "months",
    TOKEN = "tokens",
    PASSWORD = "passwords",
    WORD_LIST = "word-lists",
    LOGIN = "logins",
    CODE = "codes",
    ENTRY = "entries",
    KEY = "keys",
    IDENTIFIER = "identifiers",
    LINK = "links",
    ASIDE = "asides",
    PRESENTATION = "presentations",
    PHONE = "phones",
    DOCUMENT = "documents",
    CARD = "cards",
    CARD_CODE = "card-codes",
    ACCOUNT = "accounts",
    // These come from the word itself.
    STARTS_PHRASE,
    CONTINUES_PHRASE,
    NAMELIKE,
    HAS_DIGIT,
}

impl Roles {
    /// Whether it has any of these.
    pub(super) fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub(super) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl BitOr for Roles {
    type Output = Self;

    fn bitor(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}

impl BitOrAssign for Roles {
    fn bitor_assign(&mut self, others: Self) {
        self.0 |= others.0;
    }
}
