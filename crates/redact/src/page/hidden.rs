//! What a policy's selectors hide. An element that ever matched is hidden from the recording's start to its end.

use foldhash::{HashMap, HashSet};
use playhead_model::json::Value;

use super::{NodeId, NodeKind, Page, is_readable_attribute};
use crate::{
    policy::{Hiding, History, Matched, Selectors},
    rule::Rule,
    slot::{Filler, SlotId, Slots, Treatment},
};

const BLANK: Treatment = Treatment::Replace { rule: Rule::Selector, with: Filler::Empty };
/// A blocked element keeps these, and so its place and its size.
const LAYOUT_ATTRIBUTES: &[&str] = &[
    "class",
    "id",
    "type",
    "role",
    "slot",
    "hidden",
    "dir",
    "rel",
    "media",
    "width",
    "height",
    "rr_width",
    "rr_height",
    "colspan",
    "rowspan",
    "rows",
    "cols",
    "size",
    "viewBox",
    "_cssText",
    "open",
    "contenteditable",
];

#[derive(Clone, Copy)]
enum Content {
    Readable,
    Markup,
    /// Goes only from a blocked element.
    Other,
}

/// How a node, with its ancestors, stands to the selectors.
#[derive(Clone, Copy, Default)]
struct Standing {
    matched: Matched,
    hiding: Option<Hiding>,
    is_adrift: bool,
    has_changed: bool,
}

/// Stays empty unless the policy has selectors.
#[derive(Default)]
pub(crate) struct Hidden {
    histories: HashMap<NodeId, History>,
    contents: Vec<(SlotId, NodeId, Content)>,
    /// The labels in activity events, and whether the event's own account of its target matches.
    labels: Vec<(SlotId, bool)>,
    /// When each document's first snapshot was taken. With rrweb's id, that names an element throughout a session.
    documents: Vec<String>,
    ids: HashMap<NodeId, (usize, i64)>,
    recalled: HashMap<NodeId, Hiding>,
    for_a_time: Vec<(String, Hiding)>,
}

impl Hidden {
    pub(crate) fn begin_document(&mut self, since: &str) {
        self.documents.push(since.into());
    }

    pub(crate) fn identify(&mut self, node: NodeId, id: Option<i64>) {
        self.ids.extend(self.documents.len().checked_sub(1).zip(id).map(|id| (node, id)));
    }

    pub(crate) fn recall(&mut self, hiding_of: impl Fn(&str) -> Option<Hiding>) {
        self.recalled = self.ids.keys().filter_map(|node| Some((*node, hiding_of(&self.name(*node)?)?))).collect();
    }

    /// The outermost elements that match because an attribute had another value once.
    pub(crate) fn for_a_time(&self) -> &[(String, Hiding)] {
        &self.for_a_time
    }

    fn name(&self, node: NodeId) -> Option<String> {
        self.ids.get(&node).map(|(document, id)| format!("{} {id}", self.documents[*document]))
    }

    pub(crate) fn declared(&mut self, node: NodeId, tag: &str, attributes: Option<Value<'_>>, selectors: &Selectors) {
        let met = |(key, value): (Value<'_>, Value<'_>)| {
            selectors.test(&key.as_str().unwrap_or_default(), text_of(value).as_deref()).1
        };
        let all = attributes
            .into_iter()
            .flat_map(Value::entries)
            .map(met)
            .fold(selectors.test("", Some(tag)).1, |all, met| all | met);
        let history = self.histories.entry(node).or_default();
        *history = History { ever: history.ever | all, always: all };
    }

    pub(crate) fn changed(&mut self, node: NodeId, attributes: Value<'_>, selectors: &Selectors) {
        let history = self.histories.entry(node).or_default();
        for (key, value) in attributes.entries() {
            let (about, met) = selectors.test(&key.as_str().unwrap_or_default(), text_of(value).as_deref());
            *history = History { ever: history.ever | met, always: history.always & (met | !about) };
        }
    }

    pub(crate) fn attribute(&mut self, slot: SlotId, node: NodeId, name: &str, value: &str) {
        let content = match name {
            "srcdoc" => Content::Markup,
            "style" if !value.contains("url(") => return,
            _ if LAYOUT_ATTRIBUTES.contains(&name) => return,
            _ if is_readable_attribute(name) => Content::Readable,
            _ => Content::Other,
        };
        self.contents.push((slot, node, content));
    }

    /// An argument of a call that draws on a canvas.
    pub(crate) fn drawn(&mut self, slot: SlotId, node: NodeId, is_text: bool) {
        self.contents.push((slot, node, if is_text { Content::Readable } else { Content::Other }));
    }

    pub(crate) fn label(&mut self, slot: SlotId, event: Value<'_>, selectors: &Selectors) {
        self.labels.push((slot, matches_target(event, selectors)));
    }
}

/// By what an activity event says of its target, which is all there is in a recording without replay.
pub(super) fn matches_target(event: Value<'_>, selectors: &Selectors) -> bool {
    let fields = [("tag", ""), ("id", "id"), ("name", "name"), ("role", "role"), ("testId", "data-testid")];
    let met = fields
        .iter()
        .fold(0, |all, (field, attribute)| all | selectors.test(attribute, event.get_str(field).as_deref()).1);
    selectors.hiding(selectors.matched(History { ever: met, always: met }, Matched::default())).is_some()
}

fn text_of(value: Value<'_>) -> Option<std::borrow::Cow<'_, str>> {
    value.as_str().or_else(|| (!matches!(value.source(), "null" | "false")).then(|| value.source().into()))
}

impl Page {
    /// Call it before the fields are settled. Gives how each node is hidden, or nothing if there are no selectors.
    pub(super) fn match_selectors(&mut self, selectors: &Selectors) -> Vec<Option<Hiding>> {
        if selectors.is_empty() {
            return Vec::new();
        }
        let mut matched = vec![None::<Standing>; self.nodes.len()];
        let mut path = Vec::new();
        for start in 0..self.nodes.len() {
            // A node is marked on the way up, so that parents which form a ring end the way too.
            let mut next = Some(start);
            while let Some(node) = next.filter(|node| matched[*node].is_none()) {
                matched[node] = Some(Standing { is_adrift: true, ..Standing::default() });
                path.push(node);
                next = self.nodes[node].namesake.get().or(self.nodes[node].parent.get());
            }
            let mut above = next.and_then(|node| matched[node]).unwrap_or_default();
            while let Some(node) = path.pop() {
                if self.nodes[node].namesake.get().is_none() {
                    above = self.standing_within(above, node, selectors);
                }
                matched[node] = Some(above);
            }
        }
        // What lies under a node that the recording never describes might be anywhere.
        let hiding = |it: Standing| it.hiding.or(it.is_adrift.then_some(Hiding::Mask));
        let hidings: Vec<_> = matched.into_iter().map(|found| found.and_then(hiding)).collect();
        for (node, _) in self.nodes.iter().zip(&hidings).filter(|(_, hiding)| hiding.is_some()) {
            node.field.get().into_iter().for_each(|field| self.fields[field].traits.is_hidden = true);
        }
        hidings
    }

    fn standing_within(&mut self, above: Standing, node: NodeId, selectors: &Selectors) -> Standing {
        let history = self.hidden.histories.get(&node).copied().unwrap_or_default();
        let matched = selectors.matched(history, above.matched);
        let has_changed = above.has_changed || history.ever != history.always;
        let inherited = above.hiding.max(self.hidden.recalled.get(&node).copied());
        let own = selectors.hiding(matched);
        if has_changed && own > inherited {
            self.hidden.for_a_time.extend(self.hidden.name(node).zip(own));
        }
        let is_adrift = above.is_adrift || self.nodes[node].kind == NodeKind::Undeclared;
        Standing { matched, hiding: own.max(inherited), is_adrift, has_changed }
    }

    /// Call it after the texts and values have their treatments.
    pub(super) fn hide(&self, hidings: &[Option<Hiding>], slots: &mut Slots<'_>) {
        if hidings.is_empty() {
            return;
        }
        let texts = self.texts.iter().chain(&self.values).map(|&(slot, node)| (slot, node, Content::Readable));
        let (mut hidden_words, mut shown_words) = (HashSet::default(), HashSet::default());
        for (slot, node, content) in texts.chain(self.hidden.contents.iter().copied()) {
            if matches!(content, Content::Readable) && slots.all[slot].treatment != Treatment::CSS {
                let words = if hidings[node].is_some() { &mut hidden_words } else { &mut shown_words };
                words.extend(words_of(&slots.text(slot)));
            }
            let treatment = &mut slots.all[slot].treatment;
            *treatment = match (content, hidings[node]) {
                (Content::Readable, Some(_)) if *treatment == Treatment::ANY => Treatment::mask_words(Rule::Selector),
                (Content::Markup, Some(Hiding::Mask)) => Treatment::MaskMarkup(Rule::Selector),
                (Content::Markup | Content::Other, Some(Hiding::Block)) => BLANK,
                _ => continue,
            };
        }
        // A click names no node. Its label goes if it has a word that the page shows only where it is hidden.
        for &(slot, target_matches) in &self.hidden.labels {
            let is_hidden = |word: String| hidden_words.contains(&word) && !shown_words.contains(&word);
            if target_matches || words_of(&slots.text(slot)).any(is_hidden) {
                (slots.all[slot].treatment, slots.all[slot].on_page) = (Treatment::mask_words(Rule::Selector), true);
            }
        }
    }
}

/// In lower case, since a label is the text as styles have transformed it.
fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
