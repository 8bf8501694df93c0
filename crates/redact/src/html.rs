//! Splits HTML into tags and texts, each with the exact bytes that spell it. Every byte is in some token.

use std::ops::Range;

use crate::shapes;

/// Their content is no markup, up to their end tag.
const RAW_ELEMENTS: &[&str] = &["script", "style", "textarea", "title"];
const LONGEST_TAG_NAME: usize = 40;

pub(crate) enum Token<'a> {
    Text(Range<usize>),
    /// What stands within a comment, a declaration, an end tag, or brackets that make no tag.
    Remark(Range<usize>),
    Start(Tag<'a>),
    End(&'a str),
}

pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) closes_itself: bool,
}

pub(crate) struct Attribute {
    pub(crate) name: Range<usize>,
    pub(crate) value: Range<usize>,
}

pub(crate) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// The raw element that has just begun.
    raw: Option<&'a str>,
    is_in_end_tag: bool,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let start = self.at;
        let rest = self.text.get(start..).filter(|rest| !rest.is_empty())?;
        if std::mem::take(&mut self.is_in_end_tag) {
            return Some(Token::Remark(self.up_to(">")));
        }
        if let Some(name) = self.raw.take() {
            let ends = |at: &usize| rest[at + 2..].get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
            self.at += memchr::memmem::find_iter(rest.as_bytes(), b"</").find(ends).unwrap_or(rest.len());
            return Some(Token::Text(start..self.at));
        }
        if let Some((opener, closer)) = remark_at(rest) {
            self.at += opener.len();
            let content = self.up_to(closer);
            return Some(if closer == "]]>" { Token::Text(content) } else { Token::Remark(content) });
        }
        if let Some(name) = rest.strip_prefix("</").and_then(tag_name) {
            (self.at, self.is_in_end_tag) = (start + 2 + name.len(), true);
            return Some(Token::End(name));
        }
        if let Some(name) = rest.strip_prefix('<').and_then(tag_name) {
            self.at += 1 + name.len();
            let tag = self.tag(name);
            let inside = start + 1..self.at - 1;
            return Some(if self.is_prose(&tag) { Token::Remark(inside) } else { Token::Start(tag) });
        }
        let starts_token = |at: &usize| *at > 0 && starts_with_markup(&rest[*at..]);
        self.at += memchr::memchr_iter(b'<', rest.as_bytes()).find(starts_token).unwrap_or(rest.len());
        Some(Token::Text(start..self.at))
    }
}

impl<'a> Tokens<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        Self { text, at: 0, raw: None, is_in_end_tag: false }
    }

    fn tag(&mut self, name: &'a str) -> Tag<'a> {
        let mut attributes = Vec::new();
        let closes_itself = loop {
            let space = self.skip(|byte| byte.is_ascii_whitespace() || byte == b'/');
            if self.text.as_bytes().get(self.at).is_none_or(|byte| *byte == b'>') {
                break self.text[space].ends_with('/');
            }
            attributes.push(self.attribute());
        };
        self.at += 1;
        self.raw = (!closes_itself && RAW_ELEMENTS.iter().any(|raw| raw.eq_ignore_ascii_case(name))).then_some(name);
        Tag { name, attributes, closes_itself }
    }

    /// `<Customer Ada Quill, card 4242>` is how programs print an object.
    fn is_prose(&self, tag: &Tag<'_>) -> bool {
        let is_flag = |name: &str| {
            let is_one_case = !(name.contains(char::is_lowercase) && name.starts_with(char::is_uppercase));
            is_one_case && !name.starts_with(|it: char| it.is_ascii_digit()) && !name.ends_with([':', ','])
        };
        let mut bare = tag.attributes.iter().filter(|it| it.value.start == it.name.end);
        let is_element =
            tag.name.starts_with(char::is_lowercase) && tag.attributes.iter().any(|it| !it.value.is_empty());
        !is_element && self.raw.is_none() && bare.any(|it| !is_flag(&self.text[it.name.clone()]))
    }

    fn attribute(&mut self) -> Attribute {
        let name = self.skip(|byte| !byte.is_ascii_whitespace() && !b"=>".contains(&byte));
        let name = name.start..name.start + self.text[name].trim_end_matches('/').len();
        self.at = name.end;
        let after_name = self.text[self.at..].trim_ascii_start();
        let Some(after_sign) = after_name.strip_prefix('=') else {
            return Attribute { value: name.end..name.end, name };
        };
        self.at = self.text.len() - after_sign.trim_ascii_start().len();
        let value = match self.text.as_bytes().get(self.at) {
            Some(quote @ (b'"' | b'\'')) => {
                self.at += 1;
                self.up_to(if *quote == b'"' { "\"" } else { "'" })
            }
            _ => self.skip(|byte| !byte.is_ascii_whitespace() && byte != b'>'),
        };
        Attribute { name, value }
    }

    fn skip(&mut self, is_part: impl Fn(u8) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.text[start..].bytes().take_while(|byte| is_part(*byte)).count();
        start..self.at
    }

    /// Moves past the closer, or to the end if there is none.
    fn up_to(&mut self, closer: &str) -> Range<usize> {
        let start = self.at;
        let end = self.text[start..].find(closer).map_or(self.text.len(), |length| start + length);
        self.at = (end + closer.len()).min(self.text.len());
        start..end
    }
}

pub(crate) fn starts_with_markup(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('<') else { return false };
    tag_name(rest.strip_prefix('/').unwrap_or(rest)).is_some() || remark_at(text).is_some()
}

fn remark_at(text: &str) -> Option<(&'static str, &'static str)> {
    let starts =
        |(opener, _): &(&str, &str)| text.get(..opener.len()).is_some_and(|it| it.eq_ignore_ascii_case(opener));
    [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<!doctype", ">"), ("<?xml", ">")].into_iter().find(starts)
}

/// Stricter than a browser, so that `<ada@shop.test>`, a key in brackets and `i<n.length` stay text.
fn tag_name(text: &str) -> Option<&str> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-:_".contains(byte);
    let length = text.bytes().take(LONGEST_TAG_NAME).take_while(is_part).count();
    let ends_well = text.as_bytes().get(length).is_some_and(|byte| byte.is_ascii_whitespace() || b"/>".contains(byte));
    let is_other = text[..length].ends_with(':')
        || shapes::digit_count(&text[..length]) > 2
        || length > 24 && !text[..length].contains(['-', ':']);
    (text.starts_with(|it: char| it.is_ascii_alphabetic()) && ends_well && !is_other).then(|| &text[..length])
}
