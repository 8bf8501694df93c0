//! A trace's DOM snapshots as rrweb's. In a trace, a part that has not changed is a reference to an earlier snapshot.

use std::{collections::HashMap, fmt::Write};

use playhead_model::{
    Json,
    json::{Kind, Value, decode},
};

/// rrweb's JSON has two levels for each of the page's, and a recording's has 256 in all.
const DEEPEST: usize = 120;
const NODE_BYTES: usize = 96;
const TARGET_FIELDS: [(&str, &str); 5] =
    [("id", "id"), ("name", "name"), ("testId", "data-testid"), ("role", "role"), ("label", "aria-label")];

/// Strings are as they were spelled, without their quotes.
enum Node {
    Text(String),
    Element { tag: String, attributes: Vec<(String, String)>, children: Vec<usize> },
}

#[derive(Default)]
pub(super) struct Snapshots {
    nodes: Vec<Node>,
    /// About what has been added in memory since it was last taken.
    pub(super) new_bytes: usize,
    /// For each snapshot of a frame, where its own nodes lie. They are numbered children first.
    by_frame: HashMap<String, Vec<std::ops::Range<usize>>>,
}

pub(super) struct Document<'a> {
    pub(super) call: &'a str,
    pub(super) has_doctype: bool,
    pub(super) most_bytes: usize,
    /// Gives the text of a linked sheet.
    pub(super) style_at: &'a mut dyn FnMut(&str) -> Option<String>,
}

#[derive(Default)]
pub(super) struct Rendered {
    /// The `node` of a full snapshot. Incomplete if it has passed the limit.
    pub(super) text: String,
    pub(super) target: Vec<(&'static str, String)>,
    pub(super) lacks_deep_nodes: bool,
    last_id: usize,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    is_svg: bool,
    is_shadow: bool,
    is_style: bool,
}

impl Snapshots {
    /// Gives the root.
    pub(super) fn add(&mut self, frame: &str, html: Value<'_>) -> Option<usize> {
        let (start, mut earlier) = (self.nodes.len(), self.by_frame.remove(frame).unwrap_or_default());
        let root = self.node(html, &earlier);
        earlier.push(start..self.nodes.len());
        self.new_bytes += NODE_BYTES + frame.len() + html.source().len();
        self.by_frame.insert(frame.into(), earlier);
        root
    }

    /// The depth of this recursion is that of the JSON, which the tokenizer bounds.
    fn node(&mut self, value: Value<'_>, earlier: &[std::ops::Range<usize>]) -> Option<usize> {
        let mut items = value.items();
        let node = match (value.literal(), items.next()) {
            (Some(text), _) => Node::Text(text.into()),
            (None, Some(reference)) if reference.kind() == Kind::Array => {
                let mut numbers = reference.items().filter_map(|it| usize::try_from(it.as_i64()?).ok());
                return earlier.get(earlier.len().checked_sub(numbers.next()?)?)?.clone().nth(numbers.next()?);
            }
            (None, tag) => {
                let tag = tag?.literal()?.into();
                let pairs = items.next().into_iter().flat_map(Value::entries);
                let attributes =
                    pairs.filter_map(|(name, text)| Some((name.literal()?.into(), text.literal()?.into())));
                let attributes = attributes.collect();
                Node::Element { tag, attributes, children: items.filter_map(|it| self.node(it, earlier)).collect() }
            }
        };
        let attributes = if let Node::Element { attributes, .. } = &node { attributes.len() } else { 0 };
        self.new_bytes += NODE_BYTES * (1 + attributes);
        self.nodes.push(node);
        Some(self.nodes.len() - 1)
    }

    pub(super) fn render(&self, root: usize, document: &mut Document<'_>) -> Rendered {
        let mut out = Rendered { text: r#"{"type":0,"id":1,"childNodes":["#.into(), last_id: 2, ..Rendered::default() };
        if document.has_doctype {
            out.text += r#"{"type":1,"id":2,"name":"html","publicId":"","systemId":""}"#;
        }
        self.write(root, Place::default(), document, &mut out);
        out.text += "]}";
        out
    }

    fn write(&self, index: usize, place: Place, document: &mut Document<'_>, out: &mut Rendered) {
        out.lacks_deep_nodes |= place.depth > DEEPEST;
        if place.depth > DEEPEST || out.text.len() > document.most_bytes {
            return;
        }
        let (tag, attributes, children) = match &self.nodes[index] {
            Node::Element { tag, attributes, children } => (tag, attributes, children),
            Node::Text(text) => return out.text_node(text, place),
        };
        let inner = Place { depth: place.depth + 1, is_svg: place.is_svg || tag == "svg", ..Place::default() };
        if self.attribute(index, "__playwright_shadow_root_").is_some() {
            // It counts against the limit, so that references to empty ones cannot multiply for nothing.
            document.most_bytes = document.most_bytes.saturating_sub(16);
            return children.iter().for_each(|it| self.write(*it, Place { is_shadow: true, ..inner }, document, out));
        }
        if self.attribute(index, "__playwright_target__").is_some_and(|it| it.is_empty() || it == document.call) {
            out.target = self.describe(index, tag, children);
        }
        let adopted = self.attribute(index, "__playwright_style_sheet_");
        let tag = match tag {
            _ if adopted.is_some() => "style".into(),
            _ if inner.is_svg => tag.clone(),
            _ => tag.to_ascii_lowercase(),
        };
        out.open(2, place);
        let _ = write!(out.text, r#""tagName":{},"attributes":{{"#, Json::of(&decode(&tag)).as_str());
        let has_live_value = self.attribute(index, "__playwright_value_").is_some();
        // A replay cannot open a popover, and without the attribute it shows.
        let is_open_popover = self.attribute(index, "__playwright_popover_open_").is_some();
        let kept = attributes
            .iter()
            .filter(|(name, _)| !(has_live_value && name == "value" || is_open_popover && name == "popover"));
        let mut members: Vec<_> = kept.filter_map(|(name, text)| attribute_for_rrweb(name, text)).collect();
        let link = self.attribute(index, "href").filter(|_| tag == "link");
        let sheet = link.and_then(|href| (document.style_at)(&decode(href)));
        members.extend(sheet.map(|css| format!(r#""_cssText":{}"#, Json::of(&css).as_str())));
        out.text += &members.join(",");
        out.text += if inner.is_svg { r#"},"isSVG":true,"# } else { "}," };
        if children.iter().any(|child| self.attribute(*child, "__playwright_shadow_root_").is_some()) {
            out.text += r#""isShadowHost":true,"#;
        }
        out.text += r#""childNodes":["#;
        let inner = Place { is_style: tag == "style", is_svg: inner.is_svg && tag != "foreignObject", ..inner };
        adopted.into_iter().for_each(|css| out.text_node(css, inner));
        children.iter().for_each(|child| self.write(*child, inner, document, out));
        out.text += "]}";
    }

    fn attribute(&self, index: usize, wanted: &str) -> Option<&str> {
        let Node::Element { attributes, .. } = &self.nodes[index] else { return None };
        attributes.iter().find(|(name, _)| name == wanted).map(|(_, text)| text.as_str())
    }

    fn describe(&self, index: usize, tag: &str, children: &[usize]) -> Vec<(&'static str, String)> {
        let named = TARGET_FIELDS
            .iter()
            .filter_map(|(field, name)| Some((*field, decode(self.attribute(index, name)?).into())));
        let mut fields: Vec<_> = [("tag", tag.to_uppercase())].into_iter().chain(named).collect();
        if let ("BUTTON" | "A", [only], None) = (tag, children, self.attribute(index, "aria-label"))
            && let Node::Text(text) = &self.nodes[*only]
        {
            fields.push(("label", decode(text).trim().into()));
        }
        fields
    }
}

impl Rendered {
    fn open(&mut self, node_type: u8, place: Place) {
        self.last_id += 1;
        let comma = if self.text.ends_with('[') { "" } else { "," };
        let shadow = if place.is_shadow { r#""isShadow":true,"# } else { "" };
        let _ = write!(self.text, r#"{comma}{{"type":{node_type},"id":{},{shadow}"#, self.last_id);
    }

    fn text_node(&mut self, text: &str, place: Place) {
        self.open(3, place);
        let _ =
            write!(self.text, r#""textContent":"{text}"{}}}"#, if place.is_style { r#","isStyle":true"# } else { "" });
    }
}

/// As a member of a JSON object. Playwright keeps an element's live state in attributes of its own.
fn attribute_for_rrweb(name: &str, text: &str) -> Option<String> {
    let scrolled = |name| Some(format!(r#""{name}":{}"#, text.parse::<f64>().ok().filter(|px| px.is_finite())?));
    match name {
        "__playwright_value_" => Some(format!(r#""value":"{text}""#)),
        "__playwright_checked_" => (text == "true").then(|| r#""checked":true"#.into()),
        "__playwright_selected_" => (text == "true").then(|| r#""selected":true"#.into()),
        "__playwright_scroll_top_" => scrolled("rr_scrollTop"),
        "__playwright_scroll_left_" => scrolled("rr_scrollLeft"),
        "__playwright_dialog_open_" => {
            Some(format!(r#""open":"","rr_open_mode":"{}""#, if text == "modal" { "modal" } else { "non-modal" }))
        }
        "checked" | "selected" => None,
        _ if name.starts_with("__playwright") => None,
        _ => Some(format!(r#""{name}":"{text}""#)),
    }
}
