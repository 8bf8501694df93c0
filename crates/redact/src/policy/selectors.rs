//! CSS selectors, in a form that is matched against an element's whole history in constant time.
//!
//! A DOM library would match one moment of a page, and walk up the tree for each element. Here each simple selector
//! is a bit that an element has had or lacked, and each compound a bit that passes from parent to child.

use cssparser::{ParseError, Parser, ParserInput, Token};

/// A set of simple selectors, or of compounds.
pub(crate) type Bits = u128;

const SUPPORTED: &str = "use tags, #ids, .classes, [attributes], :not(), `>` and spaces";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Hiding {
    Mask,
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Exists,
    Equals,
    HasWord,
    HasDashPrefix,
    Starts,
    Ends,
    Contains,
}

/// A tag is an attribute without a name.
#[derive(PartialEq, Eq)]
struct Simple {
    attribute: String,
    comparison: Comparison,
    value: String,
    ignores_case: bool,
}

#[derive(Clone, Copy, Default)]
enum Relation {
    #[default]
    None,
    Descendant,
    Child,
}

#[derive(Clone, Copy, Default)]
struct Compound {
    required: Bits,
    negated: Bits,
    /// To the compound before it.
    relation: Relation,
    /// Set on the last compound of a selector.
    hiding: Option<Hiding>,
}

#[derive(Default)]
pub(crate) struct Selectors {
    simples: Vec<Simple>,
    compounds: Vec<Compound>,
}

/// The simple selectors that an element met at some time, and those that it met at all times.
#[derive(Clone, Copy, Default)]
pub(crate) struct History {
    pub(crate) ever: Bits,
    pub(crate) always: Bits,
}

/// The compounds that an element matches, and those that it or an ancestor does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Matched {
    own: Bits,
    within: Bits,
}

type Parsed<'i, T> = Result<T, ParseError<'i, String>>;

impl Selectors {
    pub(crate) fn is_empty(&self) -> bool {
        self.compounds.is_empty()
    }

    /// The simple selectors that are about this attribute, and those of them that its value meets.
    pub(crate) fn test(&self, attribute: &str, value: Option<&str>) -> (Bits, Bits) {
        let about =
            self.simples.iter().enumerate().filter(|(_, simple)| simple.attribute.eq_ignore_ascii_case(attribute));
        about.fold((0, 0), |(all, met), (index, simple)| {
            (all | 1 << index, met | Bits::from(value.is_some_and(|value| simple.is_met_by(value))) << index)
        })
    }

    pub(crate) fn matched(&self, element: History, parent: Matched) -> Matched {
        let own = self.compounds.iter().enumerate().fold(0, |own, (index, compound)| {
            let is_placed = match compound.relation {
                Relation::None => true,
                Relation::Descendant => parent.within >> (index - 1) & 1 == 1,
                Relation::Child => parent.own >> (index - 1) & 1 == 1,
            };
            let fits = element.ever & compound.required == compound.required && element.always & compound.negated == 0;
            own | Bits::from(is_placed && fits) << index
        });
        Matched { own, within: own | parent.within }
    }

    /// For a node that is, or lies within, what was matched.
    pub(crate) fn hiding(&self, matched: Matched) -> Option<Hiding> {
        self.compounds
            .iter()
            .enumerate()
            .filter(|(index, _)| matched.within >> index & 1 == 1)
            .filter_map(|(_, it)| it.hiding)
            .max()
    }

    /// Takes a list of selectors, as a style sheet writes it.
    pub(super) fn add(&mut self, text: &str, hiding: Hiding) -> Result<(), String> {
        let mut input = ParserInput::new(text);
        let parsed = Parser::new(&mut input).parse_comma_separated(|parser| self.selector(parser, hiding));
        match parsed.map_err(|error| error.kind) {
            Ok(_) => Ok(()),
            Err(cssparser::ParseErrorKind::Custom(problem)) => Err(problem),
            Err(_) => Err(format!("`{text}` is not a selector that can be matched here; {SUPPORTED}")),
        }
    }

    fn selector<'i>(&mut self, parser: &mut Parser<'i, '_>, hiding: Hiding) -> Parsed<'i, ()> {
        let mut relation = Relation::None;
        loop {
            parser.skip_whitespace();
            let mut compound = Compound { relation, ..Compound::default() };
            self.part(parser, &mut compound)?;
            while !is_at_end_of_compound(parser) {
                self.part(parser, &mut compound)?;
            }
            if self.compounds.len() == Bits::BITS as usize {
                return Err(parser.new_custom_error(too_many()));
            }
            compound.hiding = parser.is_exhausted().then_some(hiding);
            self.compounds.push(compound);
            if parser.is_exhausted() {
                return Ok(());
            }
            relation = if parser.try_parse(|it| it.expect_delim('>')).is_ok() {
                Relation::Child
            } else {
                Relation::Descendant
            };
        }
    }

    fn part<'i>(&mut self, parser: &mut Parser<'i, '_>, compound: &mut Compound) -> Parsed<'i, ()> {
        if parser.try_parse(|it| it.expect_colon().and_then(|()| it.expect_function_matching("not"))).is_ok() {
            let negated = parser.parse_nested_block(|it| it.parse_comma_separated(|it| self.simple(it)))?;
            compound.negated |= negated.into_iter().fold(0, |all, bit| all | bit);
        } else if parser.try_parse(|it| it.expect_delim('*')).is_err() {
            compound.required |= self.simple(parser)?;
        }
        Ok(())
    }

    fn simple<'i>(&mut self, parser: &mut Parser<'i, '_>) -> Parsed<'i, Bits> {
        let simple = match parser.next()?.clone() {
            Token::Ident(tag) => Simple::new("", Comparison::Equals, &tag, true),
            Token::IDHash(id) => Simple::new("id", Comparison::Equals, &id, false),
            Token::Delim('.') => match parser.next_including_whitespace()?.clone() {
                Token::Ident(class) => Simple::new("class", Comparison::HasWord, &class, false),
                other => return Err(parser.new_unexpected_token_error(other)),
            },
            Token::SquareBracketBlock => parser.parse_nested_block(attribute)?,
            other => return Err(parser.new_unexpected_token_error(other)),
        };
        let index = self.simples.iter().position(|known| *known == simple).unwrap_or_else(|| {
            self.simples.push(simple);
            self.simples.len() - 1
        });
        Bits::checked_shl(1, index as u32).ok_or_else(|| parser.new_custom_error(too_many()))
    }
}

fn is_at_end_of_compound(parser: &mut Parser<'_, '_>) -> bool {
    let before = parser.state();
    let is_at_end = matches!(parser.next_including_whitespace(), Err(_) | Ok(Token::WhiteSpace(_) | Token::Delim('>')));
    parser.reset(&before);
    is_at_end
}

fn attribute<'i>(parser: &mut Parser<'i, '_>) -> Parsed<'i, Simple> {
    let name = parser.expect_ident_cloned()?;
    let comparison = match parser.next().ok().cloned() {
        None => return Ok(Simple::new(&name, Comparison::Exists, "", false)),
        Some(Token::Delim('=')) => Comparison::Equals,
        Some(Token::IncludeMatch) => Comparison::HasWord,
        Some(Token::DashMatch) => Comparison::HasDashPrefix,
        Some(Token::PrefixMatch) => Comparison::Starts,
        Some(Token::SuffixMatch) => Comparison::Ends,
        Some(Token::SubstringMatch) => Comparison::Contains,
        Some(other) => return Err(parser.new_unexpected_token_error(other)),
    };
    let value = parser.expect_ident_or_string()?.clone();
    let has_flag = parser.try_parse(|it| it.expect_ident_matching("i")).is_ok();
    // HTML compares a `type` without regard to case.
    Ok(Simple::new(&name, comparison, &value, has_flag || name.eq_ignore_ascii_case("type")))
}

fn too_many() -> String {
    format!("the selectors pass their limit of {} parts here", Bits::BITS)
}

impl Simple {
    fn new(attribute: &str, comparison: Comparison, value: &str, ignores_case: bool) -> Self {
        let value = if ignores_case { value.to_ascii_lowercase() } else { value.into() };
        Self { attribute: attribute.into(), comparison, value, ignores_case }
    }

    fn is_met_by(&self, value: &str) -> bool {
        let lowered = self.ignores_case.then(|| value.to_ascii_lowercase());
        let (value, wanted) = (lowered.as_deref().unwrap_or(value), self.value.as_str());
        match self.comparison {
            Comparison::Exists => true,
            Comparison::Equals => value == wanted,
            Comparison::HasWord => value.split_ascii_whitespace().any(|word| word == wanted),
            Comparison::HasDashPrefix => {
                value.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            }
            _ if wanted.is_empty() => false,
            Comparison::Starts => value.starts_with(wanted),
            Comparison::Ends => value.ends_with(wanted),
            Comparison::Contains => value.contains(wanted),
        }
    }
}
