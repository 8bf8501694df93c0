//! The shapes of inline SVG and of canvas calls. Where they make a QR code, their geometry goes.

use foldhash::HashMap;

use super::{NodeId, NodeKind, Page};
use crate::{
    pictures::{Drawing, Element, Trait},
    rule::Rule,
    scan::Scanner,
    slot::{Filler, SlotId, Slots, Treatment},
};

/// A shape lies within this many levels of its `<svg>`.
const LEVELS: usize = 8;

/// A longer attribute is not read again for each change of a path.
const LONGEST_PEN: usize = 200;

#[derive(Clone, Copy)]
struct Mark {
    node: NodeId,
    name: Trait,
    slot: SlotId,
}

#[derive(Default)]
pub(crate) struct Drawings {
    marks: Vec<Mark>,
    /// Paths that a mutation gave to a shape, which may have been empty before.
    later_paths: Vec<Mark>,
    /// The rectangles that a canvas drew between one clearing and the next, each after the colour that it has.
    frames: Vec<Vec<(Trait, SlotId)>>,
    /// The frame that each canvas is drawing.
    open_frames: HashMap<NodeId, usize>,
    /// The numbers of an `ImageData`, and its width.
    pixels: Vec<(SlotId, u32)>,
}

impl Drawings {
    pub(crate) fn attribute(&mut self, node: NodeId, name: &str, slot: SlotId, is_change: bool) {
        match Trait::of(name) {
            Some(name @ Trait::Path) if is_change => self.later_paths.push(Mark { node, name, slot }),
            Some(name) => self.marks.push(Mark { node, name, slot }),
            None => {}
        }
    }

    pub(crate) fn painted(&mut self, canvas: NodeId, name: Trait, slot: SlotId) {
        let frame = *self.open_frames.entry(canvas).or_insert(self.frames.len());
        self.frames.resize_with(self.frames.len().max(frame + 1), Vec::new);
        self.frames[frame].push((name, slot));
    }

    pub(crate) fn cleared(&mut self, canvas: NodeId) {
        self.open_frames.remove(&canvas);
    }

    pub(crate) fn pixels(&mut self, numbers: SlotId, width: u32) {
        self.pixels.push((numbers, width));
    }
}

impl Page {
    pub(super) fn settle_drawings(&self, slots: &mut Slots<'_>, scanner: &mut Scanner<'_>) {
        if !scanner.rules.is_on(Rule::QrCode) {
            return;
        }
        let mut by_root = HashMap::<NodeId, Vec<Mark>>::default();
        for marks in self.drawings.marks.chunk_by(|left, right| left.node == right.node) {
            by_root.entry(self.root_of(marks[0].node)).or_default().extend(marks);
        }
        let mut drawings: Vec<_> = by_root.values().filter(|marks| is_worth_a_look(marks, slots)).cloned().collect();
        // The budget of pixels is spent in the order of the recording, so that every run gives the same result.
        drawings.sort_unstable_by_key(|marks| marks[0].slot);
        for change in self.drawings.later_paths.iter().filter(|mark| is_worth_a_look(&[**mark], slots)) {
            let around = by_root.get(&self.root_of(change.node)).into_iter().flatten().take(4 * LEVELS);
            let pen = around.filter(|mark| {
                let is_short = slots.all[mark.slot].literal_length() <= LONGEST_PEN;
                is_short && (self.nodes[mark.node].kind == NodeKind::Svg || mark.node == change.node)
            });
            drawings.push(pen.chain([change]).copied().collect());
        }
        for marks in drawings {
            let sight = scanner.pictures.in_drawing(&self.elements(&marks, slots));
            if let Some(rule) = scanner.judge_picture(&sight) {
                // The `<svg>` keeps its size, and so its place on the page.
                let of_shapes = marks.iter().filter(|mark| self.nodes[mark.node].kind != NodeKind::Svg);
                of_shapes
                    .for_each(|mark| slots.all[mark.slot].treatment = Treatment::Replace { rule, with: Filler::Empty });
            }
        }
        self.settle_canvases(slots, scanner);
    }

    fn settle_canvases(&self, slots: &mut Slots<'_>, scanner: &mut Scanner<'_>) {
        for calls in &self.drawings.frames {
            let (mut elements, mut parent) = (Vec::new(), None);
            for &(name, slot) in calls {
                elements.push(Element { parent, traits: vec![(name, slots.text(slot))] });
                parent = if name == Trait::Fill { Some(elements.len() - 1) } else { parent };
            }
            let sight = scanner.pictures.in_drawing(&elements);
            if let Some(rule) = scanner.judge_picture(&sight) {
                let rectangles = calls.iter().filter(|(name, _)| *name == Trait::Rectangle);
                rectangles.for_each(|(_, slot)| {
                    slots.all[*slot].treatment = Treatment::Replace { rule, with: Filler::NoBox }
                });
            }
        }
        for &(slot, width) in &self.drawings.pixels {
            let sight = scanner.pictures.in_numbers(slots.literal(slot), width);
            if let Some(rule) = scanner.judge_picture(&sight) {
                slots.all[slot].treatment = Treatment::Replace { rule, with: Filler::NoItems };
            }
        }
    }

    fn root_of(&self, node: NodeId) -> NodeId {
        let mut outward = std::iter::once(node).chain(self.ancestors(node)).take(LEVELS);
        outward.find(|above| self.nodes[*above].kind == NodeKind::Svg).unwrap_or(node)
    }

    fn elements<'a>(&self, marks: &[Mark], slots: &Slots<'a>) -> Vec<Element<'a>> {
        let (mut elements, mut places) = (Vec::<Element<'a>>::new(), HashMap::default());
        for &Mark { node, name, slot } in marks {
            let parent = self.ancestors(node).take(LEVELS).find_map(|above| places.get(&above).copied());
            let place = *places.entry(node).or_insert_with(|| {
                elements.push(Element { parent, traits: Vec::new() });
                elements.len() - 1
            });
            if self.nodes[node].kind != NodeKind::Svg
                || !matches!(name, Trait::X | Trait::Y | Trait::Width | Trait::Height)
            {
                elements[place].traits.push((name, slots.text(slot)));
            }
        }
        elements
    }
}

fn is_worth_a_look(marks: &[Mark], slots: &Slots<'_>) -> bool {
    Drawing::may_be_code(marks.len(), marks.iter().map(|mark| slots.all[mark.slot].literal_length()).sum())
}
