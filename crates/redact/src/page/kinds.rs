//! The kinds of node and attribute that redaction tells apart.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NodeKind {
    #[default]
    Undeclared,
    Text,
    /// A text node that says it is a style sheet's.
    StyleText,
    Comment,
    Block,
    /// Often laid out as a box of its own, so its text may or may not run on.
    Inline,
    /// Marks up a part of a word or a sentence.
    Emphasis,
    Style,
    Meta,
    Table,
    /// Also a term, and its definition.
    HeadCell,
    Cell,
    Legend,
    Label,
    Input,
    Textarea,
    Select,
    Option,
    Svg,
    /// What is drawn in SVG, or a group of such.
    Shape,
}

impl NodeKind {
    pub(crate) fn of_tag(name: &str) -> Self {
        match name {
            "span" | "a" | "code" | "font" | "abbr" | "bdi" | "cite" | "data" | "kbd" | "q" | "samp" | "tspan"
            | "tt" | "var" | "nobr" | "ins" | "del" => Self::Inline,
            "b" | "strong" | "i" | "em" | "u" | "s" | "mark" | "small" | "wbr" => Self::Emphasis,
            "style" => Self::Style,
            "meta" => Self::Meta,
            "table" => Self::Table,
            "th" | "dt" => Self::HeadCell,
            "td" | "dd" => Self::Cell,
            "legend" => Self::Legend,
            "label" => Self::Label,
            "input" => Self::Input,
            "textarea" => Self::Textarea,
            "select" => Self::Select,
            "option" => Self::Option,
            "svg" => Self::Svg,
            "path" | "rect" | "g" | "use" | "circle" | "polygon" | "svg:rect" | "svg:path" => Self::Shape,
            _ if name.bytes().any(|byte| byte.is_ascii_uppercase()) => Self::of_tag(&name.to_ascii_lowercase()),
            // Design systems wrap their fields in elements of their own, which carry the same attributes.
            _ if name.contains('-') && ["input", "field", "textarea"].iter().any(|end| name.ends_with(end)) => {
                Self::Input
            }
            _ => Self::Block,
        }
    }

    pub(crate) fn is_field(self) -> bool {
        matches!(self, Self::Input | Self::Textarea | Self::Select)
    }

    pub(crate) fn may_be_field(self) -> bool {
        self.is_field() || self == Self::Undeclared
    }
}

/// Whether a person sees or hears the attribute's value.
pub(crate) fn is_readable_attribute(name: &str) -> bool {
    let name = ["data-original-", "data-bs-", "data-tippy-", "data-", "aria-"]
        .iter()
        .find_map(|it| name.strip_prefix(it))
        .unwrap_or(name);
    matches!(
        name,
        "title"
            | "alt"
            | "placeholder"
            | "label"
            | "description"
            | "valuetext"
            | "roledescription"
            | "summary"
            | "abbr"
            | "download"
            | "tooltip"
            | "content"
            | "text"
            | "caption"
            | "original-title"
            | "braillelabel"
    )
}
