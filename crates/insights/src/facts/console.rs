//! A console event's message and place, and the exceptions that were reported twice.

use playhead_model::json::Value;

use super::{LONGEST_TEXT, Row, fingerprint, start_of, text};
use crate::stacks::{self, Frame, SourceMaps};

/// The debugger and the page both report an exception, this close together.
const SAME_EXCEPTION_MS: f64 = 250.0;
/// How many errors back the other report is looked for.
pub(crate) const TWIN_DISTANCE: usize = 4;
pub(crate) const STACK_LINE: &str = "\n    at ";

pub struct Logged {
    pub level: Option<String>,
    /// The arguments as a console shows them, without the lines of their stack traces.
    pub message: String,
    pub source: Option<String>,
    /// `function url:line`
    pub location: Option<String>,
    /// Of an error: a line like `location` for each frame.
    pub stack: Option<String>,
    pub error_group: Option<String>,
    /// The page's own report of an exception that the debugger reported too.
    pub is_duplicate: bool,
}

/// One report of an error.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub(crate) at_ms: f64,
    pub(crate) source: &'a str,
    pub(crate) message: &'a str,
}

impl Logged {
    pub(super) fn of(data: Value<'_>, maps: &SourceMaps) -> Self {
        let level = text(data, "level").map(|level| if level == "warning" { "warn".into() } else { level });
        let words: Vec<_> = data.get("args").into_iter().flat_map(Value::items).map(word).collect();
        let heads: Vec<_> = words.iter().filter_map(|word| word.split(STACK_LINE).next()).collect();
        let without_frames = |word: &String| {
            word.split('\n').filter(|line| !line.starts_with(&STACK_LINE[1..])).collect::<Vec<_>>().join("\n")
        };
        let message = start_of(&formatted(words.iter().map(without_frames)), LONGEST_TEXT).to_owned();
        let frames = stacks::frames(data, maps);
        let (frame, is_error) = (stacks::culprit(&frames), is_error(level.as_deref()));
        let error_group = is_error.then(|| {
            let (function, file) = frame.map(Frame::names).unwrap_or_default();
            match frame.is_some_and(|frame| frame.original.is_some()) {
                true => fingerprint::group_in_source(&heads.join(" "), function, file),
                false => fingerprint::group(&heads.join(" "), function, file),
            }
        });
        let lines = || frames.iter().map(Frame::describe).collect::<Vec<_>>().join("\n");
        let stack = (is_error && frame.is_some()).then(|| start_of(&lines(), LONGEST_TEXT).into());
        let (source, location) = (text(data, "source"), frame.map(Frame::describe));
        Self { level, message, source, location, stack, error_group, is_duplicate: false }
    }
}

pub(crate) fn is_error(level: Option<&str>) -> bool {
    matches!(level, Some("error" | "assert"))
}

/// The first of a call's words may have places for the others, such as `%s`. What is left follows it.
pub(crate) fn formatted(mut words: impl Iterator<Item = String>) -> String {
    let first = words.next().unwrap_or_default();
    let mut message = String::new();
    let mut words = words.peekable();
    let mut rest = first.as_str();
    while let Some((before, after)) = rest.split_once('%').filter(|_| words.peek().is_some()) {
        message.push_str(before);
        let (text, length) = match after.bytes().next() {
            Some(b's' | b'd' | b'i' | b'f' | b'o' | b'O') => (words.next().unwrap_or_default(), 1),
            // A style.
            Some(b'c') => (words.next().map(|_| String::new()).unwrap_or_default(), 1),
            Some(b'%') => ("%".into(), 1),
            _ => ("%".into(), 0),
        };
        message.push_str(&text);
        rest = &after[length..];
    }
    words.fold(message + rest, |message, word| message + " " + &word)
}

/// An error's description says all. Another object's is only the name of its class.
pub(crate) fn word(argument: Value<'_>) -> String {
    let description = argument.as_str().or_else(|| argument.get_str("description"));
    match (description, argument.get("preview").and_then(|preview| preview.get("properties"))) {
        (Some(class), Some(properties)) if !class.contains(' ') => properties.source().into(),
        (Some(text), _) => text.into(),
        (None, _) => argument.source().into(),
    }
}

impl Sighting<'_> {
    pub(crate) fn is_twin_of(self, other: Self) -> bool {
        let [one, two] = [self, other].map(|it| fingerprint::without_prefix(it.message).trim_end_matches('…'));
        matches!((self.source, other.source), ("exception", "page-error") | ("page-error", "exception"))
            && (self.at_ms - other.at_ms).abs() <= SAME_EXCEPTION_MS
            && (one.contains(two) || two.contains(one))
    }
}

/// The page's report has no stack, so it takes the group of the debugger's.
pub(super) fn mark_duplicates(rows: &mut [Row<'_>]) {
    fn sighting<'a>((at_ms, logged): &'a (f64, &mut Logged)) -> Sighting<'a> {
        Sighting { at_ms: *at_ms, source: logged.source.as_deref().unwrap_or_default(), message: &logged.message }
    }
    let mut unpaired: Vec<(f64, &mut Logged)> = Vec::new();
    let logged = rows.iter_mut().filter_map(|row| Some((row.event.at_ms, row.logged.as_deref_mut()?)));
    for new in logged.filter(|(_, logged)| logged.error_group.is_some()) {
        let mut recent = unpaired.len().saturating_sub(TWIN_DISTANCE)..unpaired.len();
        let Some(twin) = recent.find(|index| sighting(&unpaired[*index]).is_twin_of(sighting(&new))) else {
            unpaired.push(new);
            continue;
        };
        let mut pair = [unpaired.remove(twin).1, new.1];
        pair.sort_by_key(|logged| logged.source.as_deref() != Some("exception"));
        let [of_debugger, of_page] = pair;
        (of_page.is_duplicate, of_page.error_group) = (true, of_debugger.error_group.clone());
    }
}
