//! HTML within a text. It goes through the same model of a page as a snapshot does.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{
    Scanner,
    nesting::{Escaping, carry_back},
    view::{self, View},
};
use crate::{
    engine::AS_RECORDED,
    hit::{Hit, Replacement},
    html,
    page::{Page, joined},
    repeats::Repeats,
    slot::{SlotId, Slots, Spelling, Syntax, Treatment},
    walk::Walk,
    write::Findings,
};

/// What a page has that the reading of plain text would miss.
static STRUCTURES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let starts = ["<td", "<dd", "<input", "<meta", "<textarea", "<svg", "<code", "<li"];
    AhoCorasick::builder().ascii_case_insensitive(true).build(starts).expect("a few short strings fit any automaton")
});

impl Scanner<'_> {
    /// False if the text does not start as markup.
    pub(super) fn whole_page(&mut self, text: &str, hits: &mut Vec<Hit>) -> bool {
        if !html::starts_with_markup(text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n'])) {
            return false;
        }
        super::markup::xml(&mut self.finder(text, hits));
        let (slots, page) = self.read_page(text);
        let (mut findings, mut repeats) = (Findings::default(), Repeats::among(slots.all.len()));
        for id in (0..slots.all.len()).filter(|id| !repeats.note(*id, &slots)) {
            let own = self.hits_in_page(id, &slots);
            findings.extend((!own.is_empty()).then_some((id, own)));
        }
        repeats.copy_hits(&mut findings);
        let (mut joined_text, mut places, mut parts) = (String::new(), Vec::new(), Vec::new());
        for run in page.runs.all(&slots) {
            joined::join(run, &slots, &mut joined_text, &mut places);
            let mut of_run = Vec::new();
            self.deeper(&joined_text, Treatment::Scan(Syntax::Joined), &mut of_run);
            parts.extend(of_run.iter().flat_map(|hit| joined::split(hit, run, &places, &findings)));
        }
        joined::add_parts(parts, &slots, &mut findings);
        let mut findings: Vec<_> = findings.into_iter().collect();
        findings.sort_unstable_by_key(|(id, _)| *id);
        findings.into_iter().for_each(|(id, own)| carry_out(own, id, &slots, hits));
        true
    }

    /// For markup amid other text, which is read as it stands. This adds what only its structure shows.
    pub(super) fn page_within(&mut self, text: &str, hits: &mut Vec<Hit>) {
        if !STRUCTURES.is_match(text) {
            return;
        }
        let (slots, _) = self.read_page(text);
        // Scripts put their markup together from pieces.
        let is_template =
            |id: &SlotId| ["'+", "\"+", "' +", "\" +", "${", "{{"].iter().any(|it| slots.literal(*id).contains(it));
        let is_settled = |id: &SlotId| !matches!(slots.all[*id].treatment, Treatment::Scan(_));
        for id in (0..slots.all.len()).filter(is_settled).filter(|id| !is_template(id)) {
            carry_out(self.hits_in_page(id, &slots), id, &slots, hits);
        }
    }

    fn read_page<'t>(&mut self, text: &'t str) -> (Slots<'t>, Page) {
        let (mut slots, mut page) = (Slots::default(), Page::default());
        Walk { rules: self.rules, privacy: AS_RECORDED, slots: &mut slots, page: &mut page }.markup(text);
        page.settle(&mut slots, AS_RECORDED, self);
        (slots, page)
    }

    /// Nothing lays this page out, so markers stand where a snapshot has asterisks.
    fn hits_in_page(&mut self, id: SlotId, slots: &Slots<'_>) -> Vec<Hit> {
        let (text, mut hits) = (slots.text(id), Vec::new());
        match slots.all[id].treatment {
            Treatment::Mask { rule, .. } => {
                let start = text.len() - text.trim_start().len();
                self.finder(&text, &mut hits).remove(start..start + text.trim().len(), rule);
                match hits.is_empty() {
                    true => self.deeper(&text, Treatment::ANY, &mut hits),
                    false => self.deeper(&text, Treatment::mask_words(rule), &mut Vec::new()),
                }
            }
            Treatment::Replace { rule, .. } => {
                hits.push(Hit { range: 0..text.len(), rule, with: Replacement::Text(String::new()) })
            }
            treatment => self.deeper(&text, treatment, &mut hits),
        }
        hits
    }
}

/// Moves a slot's hits to their places in the whole text.
fn carry_out(mut own: Vec<Hit>, id: SlotId, slots: &Slots<'_>, hits: &mut Vec<Hit>) {
    let (slot, literal) = (slots.all[id], slots.literal(id));
    match slot.spelling {
        Spelling::Markup => {
            let view = View::new(literal, view::html_escapes(literal));
            carry_back(&mut own, view.as_ref(), slot.start as usize, Escaping::Html);
        }
        _ => carry_back(&mut own, None, slot.start as usize, Escaping::None),
    }
    hits.append(&mut own);
}
