//! Reads the QR codes in grey pixels.

use image::{GrayImage, Luma, imageops};
use quircs::{DecodeError, Quirc};

/// That of a version 1 code at one pixel a module.
pub(super) const SMALLEST_SIDE: u32 = 21;
/// Pages leave the quiet zone to their styles, and a reader needs it.
const MARGIN: u32 = 12;

pub(super) fn read(mut picture: GrayImage) -> Vec<Option<String>> {
    let dark_on_light = codes_in(&framed(&picture));
    if !dark_on_light.is_empty() {
        return dark_on_light;
    }
    imageops::invert(&mut picture);
    codes_in(&framed(&picture))
}

fn framed(picture: &GrayImage) -> GrayImage {
    // A reader needs a few pixels for each module.
    let zoom = (360 / picture.width().max(picture.height()).max(1)).clamp(1, 3);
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

fn codes_in(picture: &GrayImage) -> Vec<Option<String>> {
    let search = || {
        let mut reader = Quirc::new();
        let codes = reader.identify(picture.width() as usize, picture.height() as usize, picture).flatten();
        let text_of = |code: quircs::Code| match code.decode() {
            Ok(data) => Some(String::from_utf8(data.payload).ok()),
            // Any three squares may pass for a code's corners.
            Err(DecodeError::InvalidGridSize | DecodeError::InvalidVersion | DecodeError::FormatEcc) => None,
            Err(_) => Some(None),
        };
        codes.filter_map(text_of).collect()
    };
    // The reader's arithmetic fails on some distorted codes. That must cost the picture, and not the recording.
    std::panic::catch_unwind(search).unwrap_or_else(|_| vec![None])
}
