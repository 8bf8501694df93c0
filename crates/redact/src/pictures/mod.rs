//! Looks for QR codes in pictures and drawings. Nothing else in them is read.

mod drawing;
mod path;
mod qr;
mod raster;
mod svg;

use std::{
    hash::{BuildHasher, Hash},
    rc::Rc,
};

pub(crate) use drawing::Drawing;
use foldhash::{HashMap, quality::RandomState};
pub(crate) use qr::locate;
pub(crate) use raster::{SIGNATURES, blank};
pub(crate) use svg::{Element, Trait};

/// A few bytes can stand for very many pixels. Together these keep the work in proportion to the input.
const FIRST_PIXELS: usize = 64 << 20;
const PIXELS_PER_BYTE: usize = 256;

#[derive(Default)]
pub(crate) struct Sight {
    /// The text of each code, or `None` where it is no text or is too damaged to read.
    pub(crate) codes: Vec<Option<String>>,
    pub(crate) is_too_large: bool,
    pub(crate) size: (u32, u32),
}

impl Sight {
    fn too_large() -> Self {
        Self { is_too_large: true, size: (1, 1), ..Self::default() }
    }
}

/// Those of one recording. Each is looked at once.
pub(crate) struct Pictures {
    seen: HashMap<u64, Rc<Sight>>,
    hasher: RandomState,
    pixels_left: usize,
}

impl Default for Pictures {
    fn default() -> Self {
        Self { seen: HashMap::default(), hasher: RandomState::default(), pixels_left: FIRST_PIXELS }
    }
}

impl Pictures {
    pub(crate) fn in_base64(&mut self, encoded: &str) -> Rc<Sight> {
        self.once(encoded, encoded.len(), |pixels_left| raster::read_file(encoded, pixels_left))
    }

    /// For the numbers of a canvas's `ImageData`, four to a pixel.
    pub(crate) fn in_numbers(&mut self, numbers: &str, width: u32) -> Rc<Sight> {
        self.once((numbers, width), numbers.len(), |_| raster::read_numbers(numbers, width))
    }

    pub(crate) fn in_drawing(&mut self, elements: &[Element<'_>]) -> Rc<Sight> {
        let bytes = elements.iter().flat_map(|element| &element.traits).map(|(_, value)| value.len() + 1).sum();
        self.once(elements, bytes, |pixels_left| Drawing::of(elements).read(pixels_left))
    }

    fn once(&mut self, source: impl Hash, bytes: usize, look: impl FnOnce(&mut usize) -> Sight) -> Rc<Sight> {
        let first_look = || {
            self.pixels_left += PIXELS_PER_BYTE * bytes;
            Rc::new(look(&mut self.pixels_left))
        };
        self.seen.entry(self.hasher.hash_one(source)).or_insert_with(first_look).clone()
    }
}

/// False if there are not so many left.
fn spend(pixels_left: &mut usize, pixels: usize) -> bool {
    pixels_left.checked_sub(pixels).map(|rest| *pixels_left = rest).is_some()
}
