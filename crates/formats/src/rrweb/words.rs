//! The words around a node of the page, as they are laid out.

use playhead_model::start_of;

use super::mirror::{AFTER, BEFORE, Mirror};

/// A style may set these apart, so a search takes their edges as a space or as none.
const INLINE: [&str; 31] = [
    "a", "abbr", "b", "bdi", "bdo", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins", "kbd", "label",
    "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "u", "output", "tt", "var", "wbr",
];
pub const EDGE: char = '\u{1}';
/// Of a button or a custom element. A search takes it as an [`EDGE`], and the page's words have a space there.
pub const LOOSE_EDGE: char = '\u{2}';
/// How far the page is read on each side of a change, beyond the length of the wanted text. Indentation takes some.
pub const REACH_BYTES: usize = 256;
const REACH_STEPS: usize = 100;
/// Each step looks at a tag, which may be of any length.
const TAG_BYTES: usize = 64;

impl Mirror {
    /// The start of a node's text.
    pub(crate) fn words_in(&self, id: i64, bytes: usize) -> String {
        let within = self.steps((id, true), AFTER).take_while(|step| *step != (id, false));
        plain(&self.read(within, AFTER, bytes + REACH_BYTES))
    }

    /// A text node with so many bytes on each side of it, so that a change costs the same in a page of any size.
    pub fn pieces_around(&self, id: i64, bytes: usize) -> String {
        let is_code = self.ancestors(id).take(2).any(|(_, node)| edge_of(node.tag.as_deref()).is_none());
        let Some(text) = self.node(id).and_then(|node| node.text.as_deref()).filter(|_| !is_code) else {
            return String::new();
        };
        let [before, after] = [BEFORE, AFTER].map(|side| self.read(self.steps((id, false), side), side, bytes));
        format!("{before}{EDGE}{text}{EDGE}{after}")
    }

    /// Each word or number that runs over an end of a node, with up to `most` characters on each side of that end.
    pub fn words_joined_by(&self, id: i64, most: usize) -> impl Iterator<Item = String> {
        [BEFORE, AFTER].into_iter().filter_map(move |side| {
            let inwards = 1 - side;
            let inner =
                self.run_along([(id, true)].into_iter().chain(self.steps((id, true), inwards)), inwards, most)?;
            let outer = self.run_along(self.steps((id, false), side), side, most)?;
            let [before, after] = if side == BEFORE { [outer, inner] } else { [inner, outer] };
            is_one_word(before[0], after[0]).then(|| before.into_iter().rev().chain(after).collect())
        })
    }

    /// The letters and digits that come first, in the order of the steps. `None` if there are none.
    fn run_along(&self, steps: impl Iterator<Item = (i64, bool)>, side: usize, most: usize) -> Option<Vec<char>> {
        let characters = steps.filter_map(|(id, enters)| Some((self.node(id)?, enters))).flat_map(|(node, enters)| {
            let mut text = node.text.as_deref().filter(|_| enters).unwrap_or_default().chars();
            let text = std::iter::from_fn(move || if side == AFTER { text.next() } else { text.next_back() });
            edge_of(node.tag.as_deref()).into_iter().chain(text)
        });
        let shown = characters.take(2 * REACH_STEPS + most).filter(|it| ![EDGE, LOOSE_EDGE].contains(it));
        Some(Vec::from_iter(shown.take_while(|it| it.is_alphanumeric()).take(most))).filter(|run| !run.is_empty())
    }

    fn steps(&self, from: (i64, bool), side: usize) -> impl Iterator<Item = (i64, bool)> {
        self.walk(from, side, |node| edge_of(node.tag.as_deref()).is_some()).take(REACH_STEPS)
    }

    /// In the page's order, whichever way the steps go.
    fn read(&self, steps: impl Iterator<Item = (i64, bool)>, side: usize, mut bytes: usize) -> String {
        let mut pieces = Vec::new();
        for (node, enters) in steps.filter_map(|(id, enters)| Some((self.node(id)?, enters))) {
            pieces.extend(edge_of(node.tag.as_deref()).map(String::from));
            let whole = node.text.as_deref().filter(|_| enters).unwrap_or_default();
            let near = match side {
                AFTER => start_of(whole, bytes),
                _ => &whole[whole.ceil_char_boundary(whole.len().saturating_sub(bytes))..],
            };
            pieces.push(near.into());
            bytes -= near.len();
            if near.len() < whole.len() {
                break;
            }
        }
        if side == BEFORE {
            pieces.reverse();
        }
        pieces.concat()
    }
}

/// `None` for an element whose content is code.
pub fn edge_of(tag: Option<&str>) -> Option<char> {
    match tag {
        Some("script" | "style") => None,
        Some(tag) if matches!(tag, "button" | "slot") || start_of(tag, TAG_BYTES).contains('-') => Some(LOOSE_EDGE),
        Some(tag) if !INLINE.contains(&tag) => Some(' '),
        _ => Some(EDGE),
    }
}

/// With one space between words.
pub fn plain(pieces: &str) -> String {
    pieces.replace(EDGE, "").replace(LOOSE_EDGE, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether these neighbours are of one word, or of one number.
pub fn is_one_word(left: char, right: char) -> bool {
    left.is_alphabetic() && right.is_alphabetic() || left.is_numeric() && right.is_numeric()
}

/// In lower case. That gives a sigma another form at a word's end, which a part of the word cannot know.
pub fn folded(text: &str) -> String {
    let lower = text.to_lowercase();
    if lower.contains('ς') { lower.replace('ς', "σ") } else { lower }
}
