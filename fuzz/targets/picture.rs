//! The readers of pictures, on any file and on a QR code with any damage.
#![no_main]

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{GrayImage, ImageFormat, Luma};
use serde_json::json;

const STARTS: [&[u8]; 5] = [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF89a", b"RIFF\0\0\0\0WEBP", b"BM"];

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u8, u8)>, &[u8])| {
    let (choice, flips, rest) = input;
    let code = qrcode::QrCode::new(&rest[..rest.len().min(60)]).unwrap();
    let side = code.width();
    let mut is_dark: Vec<_> = code.to_colors().into_iter().map(|color| color == qrcode::Color::Dark).collect();
    flips.iter().for_each(|(x, y)| is_dark[usize::from(*y) % side * side + usize::from(*x) % side] ^= true);
    let slant = u32::from(choice / 32);
    let grey = |x: u32, y: u32| {
        if is_dark[y as usize / 3 * side + (x + y * slant / 16) as usize / 3 % side] { 0 } else { 255 }
    };
    let mut damaged = Cursor::new(Vec::new());
    GrayImage::from_fn(3 * side as u32, 3 * side as u32, |x, y| Luma([grey(x, y)]))
        .write_to(&mut damaged, ImageFormat::Png)
        .unwrap();

    let files = [damaged.into_inner(), [STARTS[usize::from(choice) % STARTS.len()], rest].concat()];
    let urls = files.map(|file| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(file)));
    playhead_fuzz::sanitize_with(
        &Default::default(),
        &playhead_fuzz::recording(vec![("console", json!({"args": urls}))], false),
    );
});
