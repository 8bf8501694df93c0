//! HTML in a body or an attribute, as the same nodes and slots that a snapshot of it would give.

use std::{borrow::Cow, ops::Range};

use super::Walk;
use crate::{
    html::{Tag, Token, Tokens},
    page::{Attributes, NodeId, NodeKind},
    scan::view,
    slot::{Source, Spelling, Treatment},
};

const VOID_ELEMENTS: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
/// An end tag closes no element that lies deeper than this in the stack, which keeps the time linear.
const DEEPEST_SEARCH: usize = 32;

/// Likewise for the attributes among which one is looked up.
const MOST_SEARCHED: usize = 64;

struct Open<'t> {
    name: Cow<'t, str>,
    node: NodeId,
}

#[derive(Clone, Copy)]
struct Spelled<'a, 't>(&'t str, &'a Tag<'t>);

impl<'t> Attributes<'t> for Spelled<'_, 't> {
    fn text(self, name: &str) -> Option<Cow<'t, str>> {
        let Self(text, tag) = self;
        let attribute =
            tag.attributes.iter().take(MOST_SEARCHED).find(|it| text[it.name.clone()].eq_ignore_ascii_case(name))?;
        Some(view::html_decoded(&text[attribute.value.clone()]))
    }
}

impl<'t> Walk<'_, 't> {
    pub(crate) fn markup(&mut self, text: &'t str) {
        self.slots.documents.push(text);
        let root = self.page.declare(Some(0), NodeKind::Block, None);
        let mut open = Vec::<Open<'t>>::new();
        for (token, id) in Tokens::of(text).zip(1..) {
            match token {
                Token::Text(range) | Token::Remark(range) if range.is_empty() => {}
                Token::Remark(range) => _ = self.slots.add(bare(range), Treatment::ANY, false),
                Token::Text(range) => match open.last().map(|it| &*it.name) {
                    Some("script") => _ = self.slots.add(bare(range), Treatment::ANY, false),
                    Some("style") => _ = self.slots.add(bare(range), Treatment::CSS, false),
                    _ => {
                        let node =
                            self.page.declare(Some(id), NodeKind::Text, Some(open.last().map_or(root, |it| it.node)));
                        let slot = self.slots.add(Source { range, spelling: Spelling::Markup }, Treatment::ANY, false);
                        self.page.text(slot, node, self.slots);
                    }
                },
                Token::End(name) => self.close(&mut open, |it| it.eq_ignore_ascii_case(name), &[]),
                Token::Start(tag) => {
                    let name = lower_case(tag.name);
                    let (ended, fences) = ended_by(&name);
                    self.close(&mut open, |it| ended.contains(&it), fences);
                    let node = self.element(Spelled(text, &tag), &name, id, open.last().map_or(root, |it| it.node));
                    match tag.closes_itself || VOID_ELEMENTS.contains(&&*name) {
                        true => self.page.leave(node),
                        false => open.push(Open { name, node }),
                    }
                }
            }
        }
    }

    fn element(&mut self, attributes: Spelled<'_, 't>, name: &str, id: i64, parent: NodeId) -> NodeId {
        let (Spelled(text, tag), kind) = (attributes, NodeKind::of_tag(name));
        let node = self.page.declare(Some(id), kind, Some(parent));
        self.page.runs.edge(kind);
        self.page.describe(node, Some(id), attributes);
        for attribute in &tag.attributes {
            let name = &text[attribute.name.clone()];
            // In broken markup, anything can land where a name should be.
            if name.len() >= 24 || !name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') {
                self.slots.add(bare(attribute.name.clone()), Treatment::NAME, false);
            }
            let name = if name == "viewBox" { name.into() } else { lower_case(name) };
            if kind.may_be_field() {
                self.page.note_attribute(node, &name, &view::html_decoded(&text[attribute.value.clone()]), self.rules);
            }
            if !attribute.value.is_empty() {
                let source = Source { range: attribute.value.clone(), spelling: Spelling::Markup };
                self.text_attribute(node, &name, source, attributes, false);
            }
        }
        node
    }

    /// Closes the nearest such element and all within it, unless one of `fences` comes first.
    fn close(&mut self, open: &mut Vec<Open<'_>>, is_meant: impl Fn(&str) -> bool, fences: &[&str]) {
        let nearest = open.iter().rev().take(DEEPEST_SEARCH).take_while(|it| !fences.contains(&&*it.name));
        if let Some(depth) = nearest.into_iter().position(|it| is_meant(&it.name)) {
            open.drain(open.len() - 1 - depth..).for_each(|it| self.page.leave(it.node));
        }
    }
}

/// The elements whose end tags may be left out before this one, and those that shield them.
fn ended_by(name: &str) -> (&'static [&'static str], &'static [&'static str]) {
    match name {
        "td" | "th" => (&["td", "th"], &["tr", "table"]),
        "tr" => (&["tr"], &["table"]),
        "tbody" | "tfoot" => (&["thead", "tbody"], &["table"]),
        "dt" | "dd" => (&["dt", "dd"], &["dl"]),
        "li" => (&["li"], &["ul", "ol"]),
        "option" => (&["option"], &["select"]),
        "p" => (&["p"], &["div", "td", "li", "section"]),
        _ => (&[], &[]),
    }
}

fn bare(range: Range<usize>) -> Source {
    Source { range, spelling: Spelling::Bare }
}

fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name.into() }
}
