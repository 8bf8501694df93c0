//! What a source map says of one script, in the form in which it is stored.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbols {
    pub version: u32,
    pub files: Vec<SourceFile>,
    pub functions: Vec<String>,
    /// In the order of their starts.
    pub spans: Vec<Span>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceFile {
    pub name: String,
    /// Not the site's own code.
    pub is_library: bool,
}

/// A line and a column of the script, both from 0, and what lies from there to the next span or the line's end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span(pub u32, pub u32, pub Option<Place>);

/// The number of a file, a line in it from 0, and the number of the function around it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place(pub u32, pub u32, pub Option<u32>);

impl Symbols {
    pub const VERSION: u32 = 1;

    /// Of its files and its functions.
    pub fn names_mut(&mut self) -> Vec<&mut String> {
        self.files.iter_mut().map(|file| &mut file.name).chain(&mut self.functions).collect()
    }

    /// Both count from 0.
    pub fn place_of(&self, line: u32, column: u32) -> Option<Place> {
        let after = self.spans.partition_point(|span| (span.0, span.1) <= (line, column));
        self.spans[..after].last().filter(|span| span.0 == line)?.2
    }

    pub fn memory_bytes(&self) -> usize {
        let texts = self.functions.iter().chain(self.files.iter().map(|file| &file.name));
        size_of_val(&*self.spans) + texts.map(|text| text.len() + size_of::<SourceFile>()).sum::<usize>()
    }
}
