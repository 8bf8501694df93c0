//! The page at a moment of a replay, in the form of a trace's snapshot. Playwright's viewer lets a snapshot run
//! scripts, so whatever could start one is left out.

use serde_json::json;

use crate::rrweb::mirror::{Mirror, Node};

const DEEPEST: usize = 200;
const ACTIVE_TAGS: [&str; 9] = ["script", "noscript", "iframe", "frame", "object", "embed", "meta", "set", "animate"];

impl Mirror {
    /// The tree, and the number of its nodes.
    pub(super) fn snapshot(&self) -> Option<(serde_json::Value, usize)> {
        let is_element = |id: &i64| self.node(*id).is_some_and(|node| node.tag.is_some());
        let (html, mut count) = (self.children(self.root?).find(is_element)?, 0);
        Some((self.render(html, 0, &mut count)?, count))
    }

    fn render(&self, id: i64, depth: usize, count: &mut usize) -> Option<serde_json::Value> {
        let node = self.node(id).filter(|_| depth < DEEPEST)?;
        let Some(tag) = node.tag.as_deref() else {
            let is_css = node
                .parent
                .and_then(|it| self.node(it)?.tag.as_deref())
                .is_some_and(|it| it.eq_ignore_ascii_case("style"));
            let text = node.text.as_deref()?;
            *count += 1;
            return Some(if is_css { as_css(text) } else { text.into() }.into());
        };
        if !is_plain_name(tag) || ACTIVE_TAGS.iter().any(|active| active.eq_ignore_ascii_case(tag)) {
            return None;
        }
        if let Some(css) = node.attributes.get("_cssText") {
            *count += 2;
            return Some(json!(["STYLE", {}, as_css(css)]));
        }
        let mut element = vec![json!(tag.to_ascii_uppercase()), attributes_of(node, tag)];
        let is_shadow = |child: &i64| self.node(*child).is_some_and(|it| it.is_shadow);
        let (shadow, light): (Vec<i64>, Vec<i64>) = self.children(id).partition(is_shadow);
        if !shadow.is_empty() {
            let template = [json!("template"), json!({"__playwright_shadow_root_": "open"})].into_iter();
            element.push(
                template.chain(shadow.iter().filter_map(|child| self.render(*child, depth + 1, count))).collect(),
            );
            *count += 1;
        }
        element.extend(light.iter().filter_map(|child| self.render(*child, depth + 1, count)));
        *count += 1;
        Some(element.into())
    }
}

fn attributes_of(node: &Node, tag: &str) -> serde_json::Value {
    let mut kept = serde_json::Map::new();
    for (name, text) in node.attributes.iter() {
        let lower = name.to_ascii_lowercase();
        let scheme: String = text.chars().filter(|it| *it > ' ').take(11).flat_map(char::to_lowercase).collect();
        let is_active = lower.starts_with("on") || lower.starts_with("__playwright") || scheme == "javascript:";
        let name = match &*lower {
            "value" if ["input", "textarea", "select"].contains(&tag) => "__playwright_value_",
            "rr_scrolltop" => "__playwright_scroll_top_",
            "rr_scrollleft" => "__playwright_scroll_left_",
            _ if is_active || !is_plain_name(name) => continue,
            _ => name,
        };
        kept.insert(name.into(), text.into());
    }
    // rrweb keeps only the size of an element that was blocked.
    if let Some((width, height)) = node.attributes.get("rr_width").zip(node.attributes.get("rr_height")) {
        kept.insert(
            "style".into(),
            format!("width:{width};height:{height};box-sizing:border-box;background:#000").into(),
        );
    }
    kept.into()
}

/// It means the same to CSS, and cannot close its element.
fn as_css(text: &str) -> String {
    text.replace('<', "\\3c ")
}

fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte))
}
