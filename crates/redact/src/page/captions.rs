//! Words that a person reads as the name of what follows, although no markup ties the two: a text before a field
//! or a value, a term before its definition, and the head of a row or a column.

use foldhash::HashMap;

use super::{Link, NodeId, NodeKind, Page};
use crate::{
    names::{self, Class},
    prose,
    rule::Rule,
    scan::Scanner,
    shapes,
    slot::{SlotId, Slots, Treatment},
};

const LONGEST_CAPTION: usize = 48;
const LONGEST_VALUE: usize = 200;
/// Templates put this much space around a text.
const INDENTATION: usize = 500;
/// A caption and what it names meet within this many levels.
const LEVELS: usize = 4;

struct Cell {
    kind: NodeKind,
    table: Link,
    column: u32,
    /// The cell before it in its row.
    previous: Link,
    first_text: Link,
    is_in_body_row: bool,
}

#[derive(Default)]
pub(super) struct Captions {
    /// The last text node with words in it, and whether a field has come since.
    latest: Link,
    is_taken: bool,
    /// The last text node of a `<legend>`, and its field set.
    legend: Option<(NodeId, NodeId)>,
    cells: Vec<Cell>,
    /// Each row's last cell, and the column after it.
    rows: HashMap<NodeId, (usize, u32)>,
    /// What a grid's cells are called by their own attributes.
    named_cells: HashMap<usize, Class>,
}

impl Page {
    pub(super) fn note_caption(&mut self, node: NodeId, slot: SlotId, slots: &Slots<'_>) {
        self.nodes[node].caption = if self.captions.is_taken { Link::default() } else { self.captions.latest };
        let is_option = || self.ancestors(node).take(1).any(|parent| self.nodes[parent].kind == NodeKind::Option);
        let has_words = || slots.literal(slot).bytes().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        if !slots.is_blank(slot) && has_words() && !is_option() {
            let legend = self.ancestors(node).take(2).find(|above| self.nodes[*above].kind == NodeKind::Legend);
            self.captions.legend =
                legend.and_then(|it| Some((node, self.nodes[it].parent.get()?))).or(self.captions.legend);
            let has_own_field = self.nodes[node].label.get().is_some_and(|label| self.labels[label].is_tied());
            (self.captions.latest, self.captions.is_taken) = (Link::to(Some(node)), has_own_field);
            if let Some(cell) =
                self.nodes[node].cell.get().filter(|cell| self.captions.cells[*cell].first_text.get().is_none())
            {
                self.captions.cells[cell].first_text = Link::to(Some(slot));
            }
        }
    }

    /// Gives the text node before a field, and whether the field is the first since then.
    pub(super) fn take_caption(&mut self, field: NodeId) -> Option<(NodeId, bool)> {
        let is_first = !std::mem::replace(&mut self.captions.is_taken, true);
        self.captions.latest.get().filter(|caption| self.are_near(*caption, field)).map(|caption| (caption, is_first))
    }

    pub(super) fn legend_of(&self, field: NodeId) -> Option<NodeId> {
        let (legend, set) = self.captions.legend?;
        self.ancestors(field).take(LEVELS + 1).any(|above| above == set).then_some(legend)
    }

    pub(super) fn begin_cell(&mut self, node: NodeId, columns: u32) {
        let Some(row) = self.nodes[node].parent.get() else { return };
        let table = self.ancestors(row).take(2).find(|it| self.nodes[*it].kind == NodeKind::Table);
        let (Captions { cells, rows, .. }, kind) = (&mut self.captions, self.nodes[node].kind);
        let (previous, column) = rows.get(&row).map_or((None, 0), |(cell, column)| (Some(*cell), *column));
        rows.insert(row, (cells.len(), column.saturating_add(columns)));
        if let Some(previous) = previous.filter(|_| kind == NodeKind::Cell) {
            cells[previous].is_in_body_row = true;
        }
        self.nodes[node].cell = Link::to(Some(cells.len()));
        let (table, previous) = (Link::to(table), Link::to(previous));
        cells.push(Cell { kind, table, column, previous, first_text: Link::default(), is_in_body_row: false });
    }

    /// For a grid that is made of plain boxes, each with the name of its column in an attribute.
    pub(crate) fn name_cell(&mut self, node: NodeId, class: Class) {
        let cells = &mut self.captions.cells;
        self.nodes[node].cell = Link::to(Some(cells.len()));
        self.captions.named_cells.insert(cells.len(), class);
        let (kind, none) = (self.nodes[node].kind, Link::default());
        cells.push(Cell { kind, table: none, column: 0, previous: none, first_text: none, is_in_body_row: true });
    }

    pub(super) fn caption_text<'a>(&self, node: NodeId, slots: &Slots<'a>) -> Option<std::borrow::Cow<'a, str>> {
        short_text(self.nodes[node].text, slots)
    }

    /// Masks the texts that their captions show to be sensitive.
    pub(super) fn settle_captioned(&self, slots: &mut Slots<'_>, scanner: &mut Scanner<'_>) {
        let cell_classes = self.classes_of_cells(slots, scanner);
        for &(slot, node) in &self.texts {
            let node = self.declared(node);
            let of_cell = self.nodes[node].cell.get().and_then(|cell| cell_classes[cell]);
            let caption = self.nodes[node].caption.get().filter(|_| of_cell.is_none());
            if of_cell.is_none() && caption.is_none() || slots.is_blank(slot) {
                continue;
            }
            let by_caption = || {
                // A word before another is a menu as often as a label, so there the value must be a code.
                let caption = caption.filter(|caption| self.nodes[*caption].kind == NodeKind::Text)?;
                if self.is_in_later_column(caption, node) {
                    return None;
                }
                let caption_slot = self.nodes[caption].text.get()?;
                let ends_in_colon =
                    slots.literal(caption_slot).contains(':') && slots.text(caption_slot).trim_end().ends_with(':');
                if !ends_in_colon && shapes::digit_count(slots.literal(slot)) < 2 {
                    return None;
                }
                let class = scanner.rules.classify_caption(&self.caption_text(caption, slots)?)?;
                let is_wording = matches!(class.rule, Rule::Name | Rule::Medical | Rule::Custom(_));
                ((ends_in_colon || !is_wording) && self.are_near(caption, node)).then_some(class)
            };
            // A list shows its choices whatever was chosen.
            let is_choice = self.ancestors(node).take(1).any(|parent| self.nodes[parent].kind == NodeKind::Option);
            let of_cell = of_cell.filter(|_| !is_choice);
            let Some(class @ Class { rule, .. }) = of_cell.or_else(by_caption) else { continue };
            let text = slots.text(slot);
            if slots.all[slot].treatment != Treatment::CSS
                && text.trim().len() <= LONGEST_VALUE
                && names::is_value_of(class, text.trim())
                && scanner.learn(text.trim(), rule)
            {
                slots.all[slot].treatment = Treatment::mask_words(rule);
            }
        }
    }

    fn classes_of_cells(&self, slots: &Slots<'_>, scanner: &Scanner<'_>) -> Vec<Option<Class>> {
        let cells = &self.captions.cells;
        let is_head = |cell: &&Cell| cell.kind == NodeKind::HeadCell;
        let class_of = |head: &Cell| scanner.rules.classify_caption(&short_text(head.first_text, slots)?);
        let heads = || cells.iter().filter(is_head).filter(|head| !head.is_in_body_row && head.table.get().is_some());
        let mut columns: HashMap<_, _> =
            heads().filter_map(|head| Some(((head.table.get(), head.column), class_of(head)?))).collect();
        // A column that is called just "Name" lists people if another one does.
        let of_people: foldhash::HashSet<_> =
            columns.iter().filter(|(_, class)| class.rule.is_of_a_person()).map(|(place, _)| place.0).collect();
        for head in heads().filter(|head| of_people.contains(&head.table.get()) && scanner.rules.is_on(Rule::Name)) {
            if short_text(head.first_text, slots).is_some_and(|text| names::is_bare_name(&text)) {
                columns.insert((head.table.get(), head.column), Class::always(Rule::Name));
            }
        }
        let of_cell = |(index, cell): (usize, &Cell)| {
            let by_row = || cell.previous.get().map(|previous| &cells[previous]).filter(is_head).and_then(class_of);
            let by_place = || by_row().or_else(|| columns.get(&(cell.table.get(), cell.column)).copied());
            let by_place =
                || by_place().or_else(|| self.is_birth_date(cell, slots).then_some(Class::always(Rule::BirthDate)));
            self.captions.named_cells.get(&index).copied().or_else(|| (cell.kind == NodeKind::Cell).then(by_place)?)
        };
        cells.iter().enumerate().map(of_cell).collect()
    }

    /// An early date in the row of a person, whatever its column is called.
    fn is_birth_date(&self, cell: &Cell, slots: &Slots<'_>) -> bool {
        let has_year = |text: &str| text.len() >= 8 && (text.contains("19") || text.contains("200"));
        let cells = &self.captions.cells;
        let earlier = std::iter::successors(cell.previous.get(), |index| cells[*index].previous.get());
        short_text(cell.first_text, slots).is_some_and(|text| has_year(&text) && prose::is_early_date(&text))
            && earlier
                .take(LEVELS)
                .filter_map(|index| short_text(cells[index].first_text, slots))
                .any(|text| prose::starts_with_name(&text))
    }

    /// The end of one row comes just before the start of the next, but does not name it.
    fn is_in_later_column(&self, caption: NodeId, value: NodeId) -> bool {
        let cell_of = |node: NodeId| self.nodes[node].cell.get().map(|cell| &self.captions.cells[cell]);
        cell_of(caption).zip(cell_of(value)).is_some_and(|(of_caption, of_value)| {
            of_caption.table.get() == of_value.table.get() && of_caption.column > of_value.column
        })
    }

    fn are_near(&self, first: NodeId, second: NodeId) -> bool {
        self.meet_within(LEVELS, first, second)
    }

    pub(super) fn meet_within(&self, levels: usize, first: NodeId, second: NodeId) -> bool {
        self.ancestors(first).take(levels).any(|above| self.ancestors(second).take(levels).any(|other| other == above))
    }

    /// May never end, since a recording can make a node its own ancestor.
    pub(super) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[node].parent.get(), |node| self.nodes[*node].parent.get())
    }
}

fn short_text<'a>(slot: Link, slots: &Slots<'a>) -> Option<std::borrow::Cow<'a, str>> {
    slot.get()
        .filter(|slot| slots.literal(*slot).len() <= LONGEST_CAPTION + INDENTATION)
        .map(|slot| slots.text(slot))
        .filter(|text| text.trim().len() <= LONGEST_CAPTION)
}
