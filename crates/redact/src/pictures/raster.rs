//! Pictures made of pixels.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{DynamicImage, GrayImage, ImageFormat, ImageReader, Luma, RgbaImage};

use super::{Sight, qr, spend};
use crate::scan::LENIENT_BASE64;

/// How PNG, JPEG, GIF, WebP and BMP files start in base64. The last has too little of its own.
pub(crate) const SIGNATURES: &[&str] = &["iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "base64,Qk"];
const MOST_PIXELS: usize = 16 << 20;
const BLANK_GREY: u8 = 0xcc;

/// What is no picture that a browser could show has no code in it.
pub(super) fn read_file(encoded: &str, pixels_left: &mut usize) -> Sight {
    let unbroken: Vec<_> = encoded.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    let Ok(file) = LENIENT_BASE64.decode(&unbroken[..unbroken.len() - usize::from(unbroken.len() % 4 == 1)]) else {
        return Sight::default();
    };
    let reader = || ImageReader::new(Cursor::new(&file)).with_guessed_format().ok();
    let Some((width, height)) = reader().and_then(|it| it.into_dimensions().ok()) else { return Sight::default() };
    let pixels = width as usize * height as usize;
    if width.min(height) < qr::SMALLEST_SIDE {
        return Sight::default();
    }
    if pixels > MOST_PIXELS || !spend(pixels_left, pixels) {
        return Sight::too_large();
    }
    reader().and_then(|it| it.decode().ok()).map(read).unwrap_or_default()
}

pub(super) fn read_numbers(numbers: &str, width: u32) -> Sight {
    let channels: Vec<u8> = numbers.split(['[', ',', ']']).filter_map(|number| number.trim().parse().ok()).collect();
    let height = (channels.len() / 4).checked_div(width as usize).unwrap_or_default() as u32;
    let picture = RgbaImage::from_raw(width, height, channels).filter(|_| width.min(height) >= qr::SMALLEST_SIDE);
    picture.map(|picture| read(picture.into())).unwrap_or_default()
}

fn read(picture: DynamicImage) -> Sight {
    let picture = picture.into_luma_alpha8();
    // Light modules on nothing are meant for a dark page.
    let is_light = picture.pixels().all(|pixel| pixel[0] >= 128 || pixel[1] < 128);
    let background = if is_light && picture.pixels().any(|pixel| pixel[1] < 128) { 0 } else { u8::MAX };
    let over_background = |pixel: &image::LumaA<u8>| {
        let [grey, alpha] = pixel.0.map(u16::from);
        ((grey * alpha + u16::from(background) * (255 - alpha)) / 255) as u8
    };
    let (width, height) = picture.dimensions();
    let grey = GrayImage::from_raw(width, height, picture.pixels().map(over_background).collect());
    drop(picture);
    Sight { codes: grey.map(qr::read).unwrap_or_default(), is_too_large: false, size: (width, height) }
}

/// A grey PNG of this size, in base64. Browsers go by a picture's content, so it can stand in for any format.
pub(crate) fn blank((width, height): (u32, u32)) -> String {
    let mut file = Cursor::new(Vec::new());
    let written = GrayImage::from_pixel(width, height, Luma([BLANK_GREY])).write_to(&mut file, ImageFormat::Png);
    written.map(|()| BASE64_STANDARD.encode(file.into_inner())).unwrap_or_default()
}
