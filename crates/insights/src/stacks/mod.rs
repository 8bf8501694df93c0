//! The stack of a console event, and the lines of source that its frames stand for.

mod symbols;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use playhead_model::{
    Event, EventType,
    json::{Tape, Value},
    start_of,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use symbols::{Place, SourceFile, Span, Symbols};

use crate::facts::console::{STACK_LINE, is_error, word};

/// The tag of a recording that names its release.
pub const RELEASE_TAG: &str = "release";
const MOST_FRAMES: usize = 50;
/// Of one recording. Each costs the catalog a row, and any visitor can make them up.
const MOST_SCRIPTS: usize = 32;
const LONGEST_NAME: usize = 2048;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// As the browser named it. It may be empty.
    pub function: String,
    pub url: String,
    /// From 1, as is the column.
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// Null without a source map for this script.
    pub original: Option<Original>,
    #[serde(skip)]
    debug_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Original {
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The innermost named function around the line. Null outside any, or if the map lacks the file's text.
    pub function: Option<String>,
    /// It is not the site's own code.
    pub is_library: bool,
    /// Among the map's files.
    #[serde(skip)]
    pub file_number: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Script {
    pub url: String,
    pub debug_id: Option<String>,
}

pub type SourceMaps = BTreeMap<Script, Arc<Symbols>>;

/// The scripts that the errors among these events came through. Those of the first errors come first.
pub fn scripts_of_errors(events: &[Event]) -> BTreeSet<Script> {
    let (mut scripts, mut tape) = (BTreeSet::new(), Tape::default());
    for event in events.iter().filter(|event| event.kind == EventType::Console) {
        let data = event.data.read(&mut tape);
        if is_error(data.get_str("level").as_deref()) {
            for script in frames(data, &SourceMaps::new()).iter().filter_map(Frame::script) {
                scripts.extend((scripts.len() < MOST_SCRIPTS).then_some(script));
            }
        }
    }
    scripts
}

/// The innermost first. Those of an error that was logged count before those of the call that logged it.
pub fn frames(data: Value<'_>, maps: &SourceMaps) -> Vec<Frame> {
    let words = data.get("args").into_iter().flat_map(Value::items).map(word);
    let mut frames = words.map(|word| printed_in(&word)).find(|it| !it.is_empty()).unwrap_or_else(|| of_call(data));
    for frame in &mut frames {
        let mut stated = data.get("debugIds").into_iter().flat_map(Value::items).take(MOST_FRAMES);
        let own = stated.find(|it| it.get_str("url").is_some_and(|url| url == frame.url));
        frame.debug_id = own.and_then(|it| it.get_str("debugId")).map(String::from);
        frame.original = if maps.is_empty() { None } else { frame.original_by(maps) };
    }
    frames
}

/// The one that tells where to look: the first in the site's own code, where source maps say which that is.
pub fn culprit(frames: &[Frame]) -> Option<&Frame> {
    let is_library = |frame: &&Frame| frame.original.as_ref().is_some_and(|it| it.is_library);
    frames.iter().find(|frame| !is_library(frame)).or(frames.first())
}

/// From the text of an error's own stack: `at name (url:line:column)`, or `at url:line:column`.
fn printed_in(text: &str) -> Vec<Frame> {
    let frame = |line: &str| {
        let line = line.lines().next()?;
        let (function, place) = line.strip_suffix(')').and_then(|it| it.split_once(" (")).unwrap_or(("", line));
        let (place, column) = place.strip_prefix("async ").unwrap_or(place).rsplit_once(':')?;
        let (url, line) = place.rsplit_once(':')?;
        Some(Frame::new(function, url, line.parse().ok(), column.parse().ok()))
    };
    text.split(STACK_LINE).skip(1).filter_map(frame).take(MOST_FRAMES).collect()
}

fn of_call(data: Value<'_>) -> Vec<Frame> {
    let frame = |frame: Value<'_>| {
        // Chrome counts from 0.
        let number = |name| frame.get(name)?.as_f64().map(|number| (number + 1.0) as u32);
        let function = frame.get_str("functionName").unwrap_or_default();
        Some(Frame::new(&function, &frame.get_str("url")?, number("lineNumber"), number("columnNumber")))
    };
    // A failed load is told from another by its URL, and not by the code that asked for it.
    let called = data.get("stackTrace").filter(|_| data.get_str("source").as_deref() != Some("network"));
    let called = called.and_then(|it| it.get("callFrames")).into_iter().flat_map(Value::items);
    let frames: Vec<_> = called.take(MOST_FRAMES).filter_map(frame).collect();
    if frames.is_empty() { frame(data).into_iter().collect() } else { frames }
}

impl Frame {
    fn new(function: &str, url: &str, line: Option<u32>, column: Option<u32>) -> Self {
        let [function, url] = [function, url].map(|name| start_of(name, LONGEST_NAME).to_owned());
        Self { function, url, line, column, original: None, debug_id: None }
    }

    /// `None` if no source map could tell more.
    pub fn script(&self) -> Option<Script> {
        self.line.and(self.column).map(|_| Script { url: self.url.clone(), debug_id: self.debug_id.clone() })
    }

    /// Its function and its file: the original ones where they are known.
    pub fn names(&self) -> (&str, &str) {
        match &self.original {
            Some(Original { function, file, .. }) => (function.as_deref().unwrap_or_default(), file),
            None => (&self.function, &self.url),
        }
    }

    /// `function file:line`
    pub fn describe(&self) -> String {
        let (function, file) = self.names();
        let line = self.original.as_ref().map(|it| it.line).or(self.line);
        format!("{function} {file}{}", line.map(|line| format!(":{line}")).unwrap_or_default()).trim_start().into()
    }

    fn original_by(&self, maps: &SourceMaps) -> Option<Original> {
        let symbols = maps.get(&self.script()?)?;
        let Place(file_number, line, function) =
            symbols.place_of(self.line?.checked_sub(1)?, self.column?.checked_sub(1)?)?;
        let file = symbols.files.get(file_number as usize)?;
        Some(Original {
            file: file.name.clone(),
            line: line.saturating_add(1),
            function: function.and_then(|number| symbols.functions.get(number as usize).cloned()),
            is_library: file.is_library,
            file_number: file_number as usize,
        })
    }
}

#[cfg(test)]
mod tests;
