//! Turns a source map into the compact form that stacks are mapped with.
//!
//! It does no I/O, and its errors never quote content.

mod functions;

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use bytes::Bytes;
use functions::Functions;
use playhead_formats::text;
use playhead_insights::stacks::{Place, SourceFile, Span, Symbols};
use playhead_model::{Invalid, limits::MIB, start_of};
use serde::{Deserialize, de::IgnoredAny};
use sourcemap::{DecodedMap, SourceMap};

/// Each mapping, name and source has a comma or a semicolon after it.
const MOST_PARTS: usize = 4_000_000;
const BYTES_PER_PART: usize = 64;
/// The file, its decoded texts, and the stored form of those.
const COPIES: usize = 3;
/// For the parser of source files, and for what the two limits below allow.
const FIXED_BYTES: usize = 64 * MIB;
const MOST_SOURCES: usize = 50_000;
/// The decoder puts `sourceRoot` before each source.
const ROOTS_BYTES: usize = 4 * MIB;
/// Joining sections reads a name once for each mapping.
const LONGEST_NAME_IN_SECTION: usize = 4096;
/// Later files get no names of functions.
const PARSING_TIME: Duration = Duration::from_secs(30);
const LONGEST_FILE_NAME: usize = 500;

pub struct Compiled {
    pub symbols: Symbols,
    /// The text of each of its files, where the map has it.
    pub sources: Vec<Option<String>>,
    pub debug_id: Option<String>,
}

#[derive(Deserialize)]
struct Heading {
    version: Option<serde_json::Number>,
    mappings: Option<IgnoredAny>,
    sections: Option<Vec<Section>>,
    #[serde(rename = "sourceRoot")]
    source_root: Option<String>,
    sources: Option<Vec<Option<String>>>,
    names: Option<Vec<serde_json::Value>>,
    #[serde(rename = "debugId")]
    debug_id: Option<String>,
    #[serde(rename = "debug_id")]
    earlier_debug_id: Option<String>,
}

#[derive(Deserialize)]
struct Section {
    map: Option<Heading>,
}

impl Heading {
    /// Refuses what would cost far more than the file's size suggests.
    fn check_cost(&self) -> Result<(), Invalid> {
        let sections = || self.sections.iter().flatten().filter_map(|section| section.map.as_ref());
        if sections().any(|map| map.sections.is_some()) {
            return Err(refusal("has sections within a section"));
        }
        if sections().any(|map| map.longest_name() > LONGEST_NAME_IN_SECTION) {
            return Err(refusal(format!("has a section with a name of over {LONGEST_NAME_IN_SECTION} bytes")));
        }
        let sizes = sections().chain([self]).map(|map| (map.sources.as_ref().map_or(0, Vec::len), map.root_bytes()));
        match sizes.fold((0, 0), |(all, roots), (sources, root)| (all + sources, roots + sources * root)) {
            (sources, _) if sources > MOST_SOURCES => {
                Err(refusal(format!("has over {MOST_SOURCES} sources; split the bundle")))
            }
            (_, roots) if roots > ROOTS_BYTES => Err(refusal("has a `sourceRoot` that is too long")),
            _ => Ok(()),
        }
    }

    fn root_bytes(&self) -> usize {
        self.source_root.as_ref().map_or(0, String::len)
    }

    fn longest_name(&self) -> usize {
        let sources = self.sources.iter().flatten().flatten().map(|source| self.root_bytes() + source.len());
        sources.chain(self.names.iter().flatten().filter_map(|name| name.as_str()).map(str::len)).max().unwrap_or(0)
    }
}

/// What [`compile`] needs.
pub fn memory_for(map: &[u8]) -> Result<usize, Invalid> {
    match map.iter().filter(|byte| matches!(byte, b',' | b';')).count() {
        parts if parts > MOST_PARTS => Err(refusal(format!("has over {MOST_PARTS} mappings; split the bundle"))),
        parts => Ok(COPIES * map.len() + BYTES_PER_PART * parts + FIXED_BYTES),
    }
}

pub fn compile(map: Bytes) -> Result<Compiled, Invalid> {
    let text = text::decode(map, None)?;
    // Some servers put this line first, so that no page can run the file.
    let json = text.strip_prefix(b")]}'").unwrap_or(&text);
    let debug_id = read_heading(json)?;
    let map = decode(json)?;
    let sources: Vec<_> = map.source_contents().map(|text| text.map(String::from)).collect();
    let ignored: Vec<_> = map.ignore_list().copied().collect();
    let file = |(name, number): (&str, u32)| SourceFile {
        name: start_of(short_name(name), LONGEST_FILE_NAME).into(),
        is_library: name.contains("node_modules/") || ignored.binary_search(&number).is_ok(),
    };
    let files: Vec<_> = map.sources().zip(0..).map(file).collect();
    let (functions, spans) = spans_of(&map, &files, &sources);
    Ok(Compiled { symbols: Symbols { version: Symbols::VERSION, files, functions, spans }, sources, debug_id })
}

/// Gives the debug id.
fn read_heading(json: &[u8]) -> Result<Option<String>, Invalid> {
    let heading: Heading = serde_json::from_slice(json).map_err(|error| unreadable(&error))?;
    if heading.mappings.is_none() && heading.sections.is_none() {
        return Err(refusal("has no `mappings`"));
    }
    heading.check_cost()?;
    if heading.version.and_then(|it| it.as_u64()) != Some(3) {
        return Err(refusal("must have `version` 3"));
    }
    Ok(heading.debug_id.or(heading.earlier_debug_id))
}

fn decode(json: &[u8]) -> Result<SourceMap, Invalid> {
    use sourcemap::Error;
    let flat = sourcemap::decode_slice(json).and_then(|map| match map {
        DecodedMap::Regular(map) => Ok(map),
        DecodedMap::Index(index) => index.flatten(),
        DecodedMap::Hermes(map) => Ok(SourceMap::clone(&map)),
    });
    flat.map_err(|error| match error {
        Error::BadJson(error) => unreadable(&error),
        Error::BadSourceReference(_) => refusal("has a mapping to a file that `sources` lacks"),
        Error::BadNameReference(_) => refusal("has a mapping to a name that `names` lacks"),
        Error::CannotFlatten(_) => refusal("has a section that is in another file"),
        _ => refusal("has `mappings` that are damaged"),
    })
}

/// Also gives the names of the functions. Neighbours on one line of source, in one function, make one span.
fn spans_of(map: &SourceMap, files: &[SourceFile], sources: &[Option<String>]) -> (Vec<String>, Vec<Span>) {
    let (deadline, mut names) = (Instant::now() + PARSING_TIME, HashMap::new());
    // The site's own files come first, in case time runs out.
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by_key(|number| files[*number].is_library);
    let mut functions = vec![Functions::default(); files.len()];
    for number in order {
        if let Some(Some(text)) = sources.get(number) {
            functions[number] = Functions::of(&files[number].name, text, &mut names, deadline);
        }
    }
    let span = |token: sourcemap::Token<'_>| {
        let (file, (line, column)) = (token.get_src_id(), token.get_src());
        let place = functions.get(file as usize).map(|functions| Place(file, line, functions.around(line, column)));
        Span(token.get_dst_line(), token.get_dst_col(), place)
    };
    let mut spans: Vec<_> = map.tokens().map(span).collect();
    spans.sort_by_key(|span| (span.0, span.1));
    spans.dedup_by_key(|span| (span.0, span.2));
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_key(|(_, number)| *number);
    (names.into_iter().map(|(name, _)| name).collect(), spans)
}

/// Without what a bundler puts around a path, and what depends on the output's folder.
fn short_name(name: &str) -> &str {
    let mut path = name.strip_prefix("webpack://").and_then(|rest| rest.split_once('/')).map_or(name, |(_, path)| path);
    while let Some(rest) = path.strip_prefix("../").or(path.strip_prefix("./")) {
        path = rest;
    }
    path.split('?').next().unwrap_or_default()
}

fn unreadable(error: &serde_json::Error) -> Invalid {
    let problem = match error.classify() {
        serde_json::error::Category::Eof => "is cut off",
        serde_json::error::Category::Data => "has a value of the wrong type",
        _ => "is not JSON",
    };
    refusal(format!("{problem}, at line {} and column {}", error.line(), error.column()))
}

fn refusal(problem: impl std::fmt::Display) -> Invalid {
    Invalid::value(format!("the source map {problem}"))
}

#[cfg(test)]
mod tests;
