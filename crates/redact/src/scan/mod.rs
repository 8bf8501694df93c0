//! Finds what is to go in one text.
//!
//! A recording is scanned twice. The first pass reads every text and learns the secrets. The second reads only the
//! texts that held a secret or an echo of one, and its hits are the ones that are written.

mod assignments;
mod codes;
mod cookies;
mod finder;
mod flags;
mod markup;
mod nesting;
mod pages;
mod script;
mod streams;
mod tables;
mod triggers;
pub(crate) mod view;

pub(crate) use finder::Finder;
pub(crate) use nesting::{STANDARD as LENIENT_BASE64, is_text_in_base64};

use crate::{
    echo::{self, Echo, Seen},
    hit::{self, Hit, Replacement},
    names::FieldNames,
    patterns::{email, numbers, own, paths, tokens},
    pictures::{self, Pictures},
    policy::Ruleset,
    prose::{self, People},
    rule::Rule,
    secrets::{Reach, Secrets},
    slot::{Syntax, Treatment},
};

/// How many layers of encoding are undone. What lies deeper is dropped.
pub const NESTING_DEPTH: u8 = 10;

/// The icons of a style sheet are nearly all shorter.
const SHORTEST_DRAWN_CODE: usize = 900;

pub(crate) enum Pass {
    Learning(Seen),
    Removing(Option<Echo>),
}

pub(crate) struct Scanner<'a> {
    pub(crate) rules: &'a Ruleset,
    pub(crate) secrets: Secrets,
    pub(crate) pass: Pass,
    pub(crate) fields: FieldNames,
    pub(crate) pictures: Pictures,
    prose: prose::Reader,
    is_in_remark: bool,
    depth: u8,
}

/// Which kinds of byte a text holds. Most texts lack what a detector needs, and never meet it.
#[derive(Clone, Copy)]
struct Signs(u16);

impl Signs {
    const AT: u16 = 1;
    const DIGIT: u16 = 2;
    const ASSIGNMENT: u16 = 4;
    const ESCAPE: u16 = 8;
    const PERCENT: u16 = 16;
    const TAG: u16 = 32;
    const UPPER_CASE: u16 = 64;
    const SLASH: u16 = 128;
    const LINES: u16 = 256;

    fn of(text: &str) -> Self {
        const TABLE: [u16; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < 128u8 {
                table[byte as usize] = match byte {
                    b'@' => Signs::AT,
                    b'0'..=b'9' => Signs::DIGIT,
                    b'=' | b':' => Signs::ASSIGNMENT,
                    b'\\' | b'&' => Signs::ESCAPE,
                    b'%' | b'+' => Signs::PERCENT,
                    b'<' => Signs::TAG,
                    b'/' => Signs::SLASH,
                    b'\n' => Signs::LINES,
                    b'A'..=b'Z' => Signs::UPPER_CASE,
                    _ => 0,
                };
                byte += 1;
            }
            table
        };
        Self(text.bytes().fold(0, |signs, byte| signs | TABLE[usize::from(byte)]))
    }

    fn has(self, sign: u16) -> bool {
        self.0 & sign != 0
    }
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(rules: &'a Ruleset, secrets: Secrets) -> Self {
        Self {
            rules,
            secrets,
            pass: Pass::Learning(Seen::default()),
            fields: FieldNames::default(),
            pictures: Pictures::default(),
            prose: prose::Reader::default(),
            is_in_remark: false,
            depth: 0,
        }
    }

    /// Appends the hits of `text`, in order and without overlaps.
    pub(crate) fn scan(&mut self, text: &str, treatment: Treatment, hits: &mut Vec<Hit>) {
        let first = hits.len();
        let whole = |rule, with| Hit { range: 0..text.len(), rule, with };
        match treatment {
            Treatment::Scan(Syntax::Css) => self.css(text, hits),
            Treatment::Scan(Syntax::Frame) => self.any(text, Syntax::Any, hits),
            Treatment::Scan(Syntax::PersonalImage) => self.personal_image(text, hits),
            Treatment::Scan(Syntax::Remark) => {
                self.is_in_remark = true;
                self.any(text, Syntax::Any, hits);
                self.is_in_remark = false;
            }
            Treatment::Scan(syntax) => self.any(text, syntax, hits),
            Treatment::Named(class) => {
                if !self.finder(text, hits).remove_named(0..text.len(), class, text) || hits.len() == first {
                    self.any(text, Syntax::Any, hits);
                }
            }
            Treatment::Mask { rule, solid } => {
                self.learn_from(text, hits);
                hits.push(whole(rule, if solid { Replacement::SolidMask } else { Replacement::Mask }));
            }
            Treatment::MaskMarkup(rule) => {
                self.any(text, Syntax::Any, hits);
                markup::mask_readable(text, rule, hits);
            }
            Treatment::Replace { rule, .. } => {
                self.learn_from(text, hits);
                hits.push(whole(rule, Replacement::SolidMask));
            }
            Treatment::Set(_) => hits.push(whole(Rule::MaskInputs, Replacement::SolidMask)),
            Treatment::Geometry => {}
        }
        hit::merge(hits, first);
    }

    /// False for a text that is too short to hold anything.
    #[inline]
    pub(crate) fn may_find_in<'t>(&self, length: usize, text: impl FnOnce() -> &'t str) -> bool {
        let may_be_name = || length >= echo::SHORTEST_NAME && text().starts_with(char::is_uppercase);
        length >= echo::SHORTEST || may_be_name() || !self.rules.own_patterns().is_empty()
    }

    /// Says whose the texts are that the first pass has read since the last call.
    pub(crate) fn note_owner(&mut self, owner: usize) {
        if let Pass::Learning(seen) = &mut self.pass {
            seen.belong_to(owner);
        }
    }

    /// Notes a secret, so that its echoes are found. False if the policy lets it stay.
    pub(crate) fn learn(&mut self, value: &str, rule: Rule) -> bool {
        self.finder(value, &mut Vec::new()).learn(value, rule)
    }

    /// What stands in place of a hit in `text`.
    pub(crate) fn render(&mut self, hit: &Hit, text: &str) -> String {
        match &hit.with {
            Replacement::Marker { secret, url_layers } => self.secrets.marker(*secret, *url_layers, self.rules),
            Replacement::Mask => hit::mask(&text[hit.range.clone()], true),
            Replacement::SolidMask => hit::mask(&text[hit.range.clone()], false),
            Replacement::Text(replacement) | Replacement::Picture(replacement) => replacement.clone(),
        }
    }

    fn apply(&mut self, text: &str, hits: &[Hit]) -> String {
        let (mut applied, mut copied) = (String::with_capacity(text.len()), 0);
        for hit in hits {
            applied.push_str(&text[copied..hit.range.start]);
            applied.push_str(&self.render(hit, text));
            copied = hit.range.end;
        }
        applied + &text[copied..]
    }

    /// A text that goes whole may still show a secret that echoes elsewhere.
    fn learn_from(&mut self, text: &str, hits: &mut Vec<Hit>) {
        if matches!(self.pass, Pass::Learning(_)) {
            let first = hits.len();
            self.any(text, Syntax::Any, hits);
            hits.truncate(first);
        }
    }

    fn deeper(&mut self, text: &str, treatment: Treatment, hits: &mut Vec<Hit>) {
        if self.depth == NESTING_DEPTH {
            return self.finder(text, hits).remove(0..text.len(), Rule::TooDeep);
        }
        self.depth += 1;
        self.scan(text, treatment, hits);
        self.depth -= 1;
    }

    fn any(&mut self, text: &str, syntax: Syntax, hits: &mut Vec<Hit>) {
        if !self.may_find_in(text.len(), || text) || syntax == Syntax::Any && self.by_structure(text, hits) {
            return;
        }
        let (signs, first) = (Signs::of(text), hits.len());
        let opens_layers = syntax != Syntax::Joined;
        let least = match syntax {
            Syntax::Name => Reach::Anywhere,
            Syntax::InCss => Reach::InContent,
            _ => Reach::AsWord,
        };
        self.echoes(text, least, hits);
        if syntax == Syntax::Any && signs.has(Signs::LINES) {
            self.lines_of_stream(text, hits);
        }
        if signs.has(Signs::ASSIGNMENT) && (least == Reach::AsWord || text.contains('=')) {
            assignments::find(&mut self.finder(text, hits));
        }
        // The other detectors are misled by escapes, so they read only the innermost text.
        if !(opens_layers && signs.has(Signs::ESCAPE) && self.unescaped(text, syntax, hits)) {
            self.patterns(text, signs, hits);
            if least == Reach::AsWord {
                let finder =
                    &mut Finder { text, rules: self.rules, fields: &self.fields, secrets: &mut self.secrets, hits };
                let people = if syntax == Syntax::Joined { People::WellKnown } else { People::All };
                self.prose.find(finder, if self.is_in_remark { People::None } else { people });
            }
            if syntax == Syntax::Any && signs.has(Signs::TAG) {
                self.page_within(text, hits);
            }
            if opens_layers && signs.has(Signs::PERCENT) {
                self.percent_encoded(text, hits);
            }
            if opens_layers && signs.has(Signs::UPPER_CASE) {
                self.base64_encoded(text, hits);
            }
        }
        mark_those_in_urls(text, &mut hits[first..]);
    }

    /// False unless the whole text is JSON, markup or a file.
    fn by_structure(&mut self, text: &str, hits: &mut Vec<Hit>) -> bool {
        match binary_file_start(text) {
            Some(start) => {
                if pictures::SIGNATURES.iter().any(|it| text[start..].starts_with(it))
                    || text.starts_with("data:image/")
                {
                    self.picture(text, start..text.len(), hits);
                }
                true
            }
            None => self.nested_json(text, hits) || self.whole_page(text, hits) || self.encoded_drawing(text, hits),
        }
    }

    fn patterns(&mut self, text: &str, signs: Signs, hits: &mut Vec<Hit>) {
        for start in triggers::find(&mut self.finder(text, hits)) {
            self.picture(text, start..tokens::run_end(text, start, b"+/=\r\n"), hits);
        }
        let finder = &mut self.finder(text, hits);
        if signs.has(Signs::AT) {
            email::find(finder);
        }
        if signs.has(Signs::DIGIT) && text.len() >= 9 {
            numbers::find(finder);
        }
        if signs.has(Signs::TAG) {
            markup::xml(finder);
        }
        if signs.has(Signs::SLASH) && text.len() > paths::SHORTEST_TOKEN {
            paths::find(finder);
        }
        if signs.has(Signs::LINES) {
            tables::find(finder);
        }
        for (pattern, rule) in finder.rules.own_patterns() {
            own::find(finder, pattern, *rule);
        }
    }

    /// Styles and geometry are exempt, but for their URLs and strings.
    fn css(&mut self, text: &str, hits: &mut Vec<Hit>) {
        self.echoes(text, Reach::Anywhere, hits);
        let bytes = text.as_bytes();
        let mut from = 0;
        while let Some(found) = memchr::memchr3(b'(', b'"', b'\'', &bytes[from..]) {
            let (opener, start) = (bytes[from + found], from + found + 1);
            from = start;
            let is_url = bytes[..start].last_chunk::<4>().is_some_and(|name| name.eq_ignore_ascii_case(b"url("));
            if opener == b'(' && (!is_url || text[start..].trim_ascii_start().starts_with(['"', '\''])) {
                continue;
            }
            let closer = if opener == b'(' { b')' } else { opener };
            let end = memchr::memchr2(closer, b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length);
            let (inner, first) = (&text[start..end], hits.len());
            if inner.starts_with("data:image/") && binary_file_start(inner).is_some() {
                self.by_structure(inner, hits);
            } else if !inner.starts_with("data:") || inner.contains('@') || inner.contains('?') {
                self.any(inner, if opener == b'(' || inner.contains('/') { Syntax::InCss } else { Syntax::Name }, hits);
            } else if inner.starts_with("data:image/svg") && inner.len() >= SHORTEST_DRAWN_CODE {
                self.any(inner, Syntax::Any, hits);
            }
            hits[first..].iter_mut().for_each(|hit| hit.range = start + hit.range.start..start + hit.range.end);
            from = (end + 1).min(bytes.len());
        }
    }

    fn echoes(&mut self, text: &str, least: Reach, hits: &mut Vec<Hit>) {
        match &mut self.pass {
            Pass::Learning(seen) => seen.add(text, least),
            Pass::Removing(None) => {}
            Pass::Removing(Some(echo)) => echo.find(text, least, |range, secret| {
                hits.push(Hit { range, rule: Rule::Echo, with: Replacement::Marker { secret, url_layers: 0 } });
            }),
        }
    }

    fn finder<'b>(&'b mut self, text: &'b str, hits: &'b mut Vec<Hit>) -> Finder<'b> {
        Finder { text, rules: self.rules, fields: &self.fields, secrets: &mut self.secrets, hits }
    }
}

/// Where the base64 of a picture or a font starts, if the text is one. Any match in that would be chance.
fn binary_file_start(text: &str) -> Option<usize> {
    let start = match text.strip_prefix("data:") {
        Some(rest) => {
            let media_type = rest[..rest.floor_char_boundary(32)].split_once(";base64,")?.0;
            let is_binary = ["image/", "font/", "audio/", "video/"].iter().any(|kind| media_type.starts_with(kind));
            (is_binary && !media_type.contains("svg")).then_some("data:;base64,".len() + media_type.len())?
        }
        None => (text.len() > 200 && pictures::SIGNATURES.iter().any(|it| text.starts_with(it))).then_some(0)?,
    };
    (tokens::run_end(text, start, b"+/=") == text.len()).then_some(start)
}

/// Notes which markers stand in a word that is a URL.
fn mark_those_in_urls(text: &str, hits: &mut [Hit]) {
    hits.sort_by_key(|hit| hit.range.start);
    let (mut read, mut is_url) = (0, false);
    for hit in hits {
        for byte in &text.as_bytes()[read..hit.range.start] {
            is_url = matches!(byte, b'/' | b'?') || is_url && !matches!(byte, b'"' | b'<' | b'>' | ..=b' ');
        }
        read = hit.range.start;
        if let Replacement::Marker { url_layers: layers @ 0, .. } = &mut hit.with {
            *layers = u8::from(is_url);
        }
    }
}
