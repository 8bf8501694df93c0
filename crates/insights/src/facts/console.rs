//! A console event's message and place, and the exceptions that were reported twice.

use playhead_model::json::Value;

use super::{LONGEST_TEXT, Row, fingerprint, number, start_of, text};

/// The debugger and the page both report an exception, this close together.
const SAME_EXCEPTION_MS: f64 = 250.0;
/// How many errors back the other report is looked for.
pub(crate) const TWIN_DISTANCE: usize = 4;
const STACK_LINE: &str = "\n    at ";

pub struct Logged {
    pub level: Option<String>,
    /// The arguments as a console shows them, without the lines of their stack traces.
    pub message: String,
    pub source: Option<String>,
    /// `function url:line`
    pub location: Option<String>,
    pub error_group: Option<String>,
    /// The page's own report of an exception that the debugger reported too.
    pub is_duplicate: bool,
}

struct Frame {
    function: String,
    url: String,
    line: Option<i64>,
}

/// One report of an error.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub(crate) at_ms: f64,
    pub(crate) source: &'a str,
    pub(crate) message: &'a str,
}

impl Logged {
    pub(super) fn of(data: Value<'_>) -> Self {
        let level = text(data, "level").map(|level| if level == "warning" { "warn".into() } else { level });
        let words: Vec<_> = data.get("args").into_iter().flat_map(Value::items).map(word).collect();
        let heads: Vec<_> = words.iter().filter_map(|word| word.split(STACK_LINE).next()).collect();
        let without_frames = |word: &String| {
            word.split('\n').filter(|line| !line.starts_with(&STACK_LINE[1..])).collect::<Vec<_>>().join("\n")
        };
        let message = start_of(&formatted(words.iter().map(without_frames)), LONGEST_TEXT).to_owned();
        let frame = Frame::thrown_at(&words).or_else(|| Frame::logged_at(data));
        let error_group = matches!(level.as_deref(), Some("error" | "assert")).then(|| {
            let Frame { function, url, .. } = frame.as_ref().unwrap_or(const { &Frame::UNKNOWN });
            fingerprint::group(&heads.join(" "), function, url)
        });
        let source = text(data, "source");
        let location = frame.map(Frame::describe);
        Self { level, message, source, location, error_group, is_duplicate: false }
    }
}

impl Frame {
    const UNKNOWN: Self = Self { function: String::new(), url: String::new(), line: None };

    /// From the text of an error's own stack: `at name (url:line:column)`, or `at url:line:column`.
    fn thrown_at(words: &[String]) -> Option<Self> {
        let line = words.iter().find_map(|word| word.split(STACK_LINE).nth(1))?.lines().next()?;
        let (function, place) = line.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", line));
        let (url, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
        Some(Self { function: function.into(), url: url.into(), line: line.parse().ok() })
    }

    fn logged_at(data: Value<'_>) -> Option<Self> {
        let top = || data.get("stackTrace")?.get("callFrames")?.items().next();
        // A failed load is told from another by its URL, and not by the code that asked for it.
        let frame = top().filter(|_| data.get_str("source").as_deref() != Some("network")).unwrap_or(data);
        Some(Self {
            function: text(frame, "functionName").unwrap_or_default(),
            url: text(frame, "url")?,
            // Chrome counts lines from 0.
            line: number(frame, "lineNumber").map(|line| (line as i64).saturating_add(1)),
        })
    }

    fn describe(self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        start_of(format!("{} {}{line}", self.function, self.url).trim_start(), LONGEST_TEXT).into()
    }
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
