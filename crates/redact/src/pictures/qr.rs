//! Reads the QR codes in grey pixels.

use image::{GrayImage, Luma, imageops};
use playhead_model::media::Rect;
use quircs::{DecodeError, Quirc};

/// That of a version 1 code at one pixel a module.
pub(super) const SMALLEST_SIDE: u32 = 21;
/// Pages leave the quiet zone to their styles, and a reader needs it.
const MARGIN: u32 = 12;

/// Larger screenshots have pixels enough for each module.
const LARGEST_TO_ENLARGE: u32 = 1920 * 1200;

struct Found {
    text: Option<String>,
    /// In the framed picture.
    corners: [(i32, i32); 4],
}

pub(super) fn read(mut picture: GrayImage) -> Vec<Option<String>> {
    // A reader needs a few pixels for each module.
    let zoom = (360 / picture.width().max(picture.height()).max(1)).clamp(1, 3);
    let texts = |picture: &GrayImage| match codes_in(&framed(picture, zoom)) {
        Some(codes) => codes.into_iter().map(|code| code.text).collect(),
        None => vec![None],
    };
    let dark_on_light = texts(&picture);
    if !dark_on_light.is_empty() {
        return dark_on_light;
    }
    imageops::invert(&mut picture);
    texts(&picture)
}

/// Where the codes in a screenshot are. `None` if the reader failed.
pub(crate) fn locate(mut picture: GrayImage) -> Option<Vec<Rect>> {
    let (width, height) = picture.dimensions();
    let (zooms, mut places) = (if width * height <= LARGEST_TO_ENLARGE { 1..=2 } else { 1..=1 }, Vec::new());
    for _ in ["dark on light", "light on dark"] {
        for zoom in zooms.clone() {
            for Found { corners, .. } in codes_in(&framed(&picture, zoom))? {
                let span = |of: [i32; 4], side: u32| {
                    let fractions = of.map(|it| f64::from(it - MARGIN as i32) / f64::from(side * zoom));
                    let start = fractions.into_iter().fold(f64::MAX, f64::min);
                    (start, fractions.into_iter().fold(f64::MIN, f64::max) - start)
                };
                let (across, down) = (span(corners.map(|it| it.0), width), span(corners.map(|it| it.1), height));
                places.push([across.0, down.0, across.1, down.1]);
            }
        }
        imageops::invert(&mut picture);
    }
    Some(places)
}

fn framed(picture: &GrayImage, zoom: u32) -> GrayImage {
    let (width, height) = (picture.width() * zoom, picture.height() * zoom);
    let mut framed = GrayImage::from_pixel(width + 2 * MARGIN, height + 2 * MARGIN, Luma([u8::MAX]));
    let rows = framed.chunks_exact_mut((width + 2 * MARGIN) as usize).skip(MARGIN as usize);
    let sources =
        picture.chunks_exact(picture.width() as usize).flat_map(|row| std::iter::repeat_n(row, zoom as usize));
    for (row, source) in rows.zip(sources) {
        let row = &mut row[MARGIN as usize..][..width as usize];
        match zoom {
            1 => row.copy_from_slice(source),
            _ => row.chunks_exact_mut(zoom as usize).zip(source).for_each(|(pixels, grey)| pixels.fill(*grey)),
        }
    }
    framed
}

/// The reader's arithmetic fails on some distorted codes, which gives `None`. That must cost the picture, and not the
/// recording.
fn codes_in(picture: &GrayImage) -> Option<Vec<Found>> {
    let search = || {
        let mut reader = Quirc::new();
        let codes = reader.identify(picture.width() as usize, picture.height() as usize, picture).flatten();
        let found = |code: quircs::Code| {
            let text = match code.decode() {
                Ok(data) => String::from_utf8(data.payload).ok(),
                // Any three squares may pass for a code's corners.
                Err(DecodeError::InvalidGridSize | DecodeError::InvalidVersion | DecodeError::FormatEcc) => {
                    return None;
                }
                Err(_) => None,
            };
            Some(Found { text, corners: code.corners.map(|corner| (corner.x, corner.y)) })
        };
        codes.filter_map(found).collect()
    };
    std::panic::catch_unwind(search).ok()
}
