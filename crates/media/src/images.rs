//! Checks an image by decoding it, and keeps its pixels and nothing else.

use std::io::Cursor;

use bytes::Bytes;
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, codecs::jpeg::JpegEncoder, metadata::Orientation,
};
use img_parts::{png::Png, riff::RiffContent, webp::WebP};
use playhead_model::{
    limits::{IMAGE_BYTES, STORED_IMAGE_BYTES},
    media::{ContentType, Rect},
};

use crate::fault::{Fault, check_pixels};

const UNKNOWN: Fault = Fault::Invalid("it is not a PNG, JPEG or WebP image");
const DAMAGED: Fault = Fault::Invalid("the image is damaged or cut off");
/// Those that a still picture needs. The others hold text, times, places and profiles.
const PNG_CHUNKS: [&[u8; 4]; 8] = [b"IHDR", b"PLTE", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"IDAT", b"IEND"];
const WEBP_CHUNKS: [&[u8; 4]; 4] = [b"VP8X", b"ALPH", b"VP8 ", b"VP8L"];
const WEBP_ALPHA_FLAG: u8 = 0x10;
const JPEG_QUALITY: u8 = 92;
const PREVIEW_SIDE: u32 = 1280;
const FILL: [u8; 4] = [0, 0, 0, 255];
/// Letters reach a little beyond their boxes.
const FILL_MARGIN: f64 = 2.0;

pub struct Image {
    pub bytes: Bytes,
    pub content_type: ContentType,
    pub width: u32,
    pub height: u32,
}

/// How much memory working on the image takes. Only its header is read.
pub fn memory_needed(bytes: &[u8]) -> Result<usize, Fault> {
    Ok(2 * (decoder(bytes)?.1.total_bytes() as usize + bytes.len()))
}

/// A PNG or a WebP keeps its coded pixels. A JPEG is encoded again, since it can hide data between and after its scans.
pub fn without_metadata(bytes: Bytes) -> Result<Image, Fault> {
    if bytes.len() > IMAGE_BYTES {
        return Err(Fault::TooManyBytes(IMAGE_BYTES));
    }
    let (format, pixels, was_turned) = decode(&bytes)?;
    let (bytes, content_type) = match format {
        ImageFormat::Jpeg => (encode_jpeg(&pixels)?, ContentType::Jpeg),
        _ if was_turned => (encode(&pixels, ImageFormat::Png)?, ContentType::Png),
        ImageFormat::Png => (bare_png(bytes)?, ContentType::Png),
        _ => (bare_webp(bytes)?, ContentType::Webp),
    };
    if bytes.len() > STORED_IMAGE_BYTES {
        return Err(Fault::TooManyBytes(STORED_IMAGE_BYTES));
    }
    Ok(Image { bytes, content_type, width: pixels.width(), height: pixels.height() })
}

/// A WebP that is small enough to go to a model.
pub fn preview(bytes: &[u8]) -> Result<Image, Fault> {
    let (_, pixels, _) = decode(bytes)?;
    let is_large = pixels.width().max(pixels.height()) > PREVIEW_SIDE;
    let small =
        DynamicImage::from(if is_large { pixels.thumbnail(PREVIEW_SIDE, PREVIEW_SIDE) } else { pixels }.into_rgba8());
    Ok(Image {
        bytes: encode(&small, ImageFormat::WebP)?,
        content_type: ContentType::Webp,
        width: small.width(),
        height: small.height(),
    })
}

/// A decoded image, of which parts can be filled.
pub struct Canvas(ImageFormat, DynamicImage);

impl Canvas {
    pub fn of(bytes: &[u8]) -> Result<Self, Fault> {
        decode(bytes).map(|(format, pixels, _)| Self(format, pixels))
    }

    pub fn grey(&self) -> GrayImage {
        self.1.to_luma8()
    }

    /// A JPEG stays one, and any other image becomes a PNG.
    pub fn filled(self, rects: &[Rect]) -> Result<Image, Fault> {
        let mut pixels = self.1.into_rgba8();
        let (width, height) = pixels.dimensions();
        let span = |start: f64, length: f64, side: u32| {
            let at = |pixel: f64| pixel.clamp(0.0, side.into()) as usize;
            let side = f64::from(side);
            (at((start * side).floor() - FILL_MARGIN), at(((start + length) * side).ceil() + FILL_MARGIN))
        };
        // How many rectangles begin or end in each column, row by row, so that overlaps cost nothing.
        let mut edges = vec![Vec::new(); height as usize + 1];
        for [left, top, across, down] in rects {
            let (columns, (first, end)) = (span(*left, *across, width), span(*top, *down, height));
            edges[first].push((columns, 1));
            edges[end].push((columns, -1));
        }
        let mut steps = vec![0; width as usize + 1];
        for (row, edges) in pixels.rows_mut().zip(edges) {
            for ((first, end), change) in edges {
                steps[first] += change;
                steps[end] -= change;
            }
            let mut depth = 0;
            for (pixel, step) in row.zip(&steps) {
                depth += step;
                if depth > 0 {
                    pixel.0 = FILL;
                }
            }
        }
        let pixels = DynamicImage::from(pixels);
        let (bytes, content_type) = match self.0 {
            ImageFormat::Jpeg => (encode_jpeg(&pixels.into_rgb8().into())?, ContentType::Jpeg),
            _ => (encode(&pixels, ImageFormat::Png)?, ContentType::Png),
        };
        Ok(Image { bytes, content_type, width, height })
    }
}

fn decoder(bytes: &[u8]) -> Result<(ImageFormat, impl ImageDecoder), Fault> {
    let is_taken = |format: &ImageFormat| matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP);
    let format = image::guess_format(bytes).ok().filter(is_taken).ok_or(UNKNOWN)?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(|_| DAMAGED)?;
    let (width, height) = decoder.dimensions();
    check_pixels(width.into(), height.into()).map(|()| (format, decoder))
}

/// Turns the pixels as the metadata says, which is about to go, and tells whether it did.
fn decode(bytes: &[u8]) -> Result<(ImageFormat, DynamicImage, bool), Fault> {
    let (format, mut decoder) = decoder(bytes)?;
    if format == ImageFormat::Jpeg && is_cut_jpeg(bytes) {
        return Err(DAMAGED);
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut pixels = DynamicImage::from_decoder(decoder).map_err(|_| DAMAGED)?;
    pixels.apply_orientation(orientation);
    Ok((format, pixels, orientation != Orientation::NoTransforms))
}

/// The decoder would fill the rest with grey. A thumbnail in the metadata has an end marker too, so that is left out.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let Ok(jpeg) = img_parts::jpeg::Jpeg::from_bytes(Bytes::copy_from_slice(bytes)) else { return true };
    let scans = jpeg.segments().last().map_or(0, |last| last.len_with_entropy() - last.len());
    !bytes[bytes.len() - scans..].windows(2).any(|pair| pair == [0xff, 0xd9])
}

fn bare_png(bytes: Bytes) -> Result<Bytes, Fault> {
    let mut png = Png::from_bytes(bytes).map_err(|_| DAMAGED)?;
    png.chunks_mut().retain(|chunk| PNG_CHUNKS.contains(&&chunk.kind()));
    Ok(png.encoder().bytes())
}

fn bare_webp(bytes: Bytes) -> Result<Bytes, Fault> {
    let mut webp = WebP::from_bytes(bytes).map_err(|_| DAMAGED)?;
    if webp.has_chunk(*b"ANMF") {
        return Err(Fault::Invalid("it is an animation; send a still image, or a video"));
    }
    webp.chunks_mut().retain(|chunk| WEBP_CHUNKS.contains(&&chunk.id()));
    for header in webp.chunks_mut().iter_mut().filter(|chunk| &chunk.id() == b"VP8X") {
        let mut fields = header.content().data().and_then(|fields| fields.get(..10)).ok_or(DAMAGED)?.to_vec();
        fields[0] &= WEBP_ALPHA_FLAG;
        *header.content_mut() = RiffContent::Data(fields.into());
    }
    Ok(webp.encoder().bytes())
}

fn encode(pixels: &DynamicImage, format: ImageFormat) -> Result<Bytes, Fault> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, format).map_err(|_| DAMAGED)?;
    Ok(bytes.into_inner().into())
}

fn encode_jpeg(pixels: &DynamicImage) -> Result<Bytes, Fault> {
    let mut bytes = Vec::new();
    pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)).map_err(|_| DAMAGED)?;
    Ok(bytes.into())
}

#[cfg(test)]
mod tests {
    use img_parts::{DynImage, ImageEXIF};

    use super::*;

    const FORMATS: [ImageFormat; 3] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP];

    fn picture(width: u32, height: u32, format: ImageFormat) -> Bytes {
        encode(&image::RgbImage::from_fn(width, height, |x, y| image::Rgb([x as u8, y as u8, 9])).into(), format)
            .unwrap()
    }

    fn with_metadata(bytes: Bytes, orientation: u8) -> Bytes {
        let exif = [
            b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0",
            &[orientation, 0, 0, 0, 0, 0, 0, 0][..],
            b"hidden words",
        ];
        let mut image = DynImage::from_bytes(bytes).unwrap().unwrap();
        image.set_exif(Some(exif.concat().into()));
        [&image.encoder().bytes()[..], b"hidden words"].concat().into()
    }

    #[test]
    fn metadata_and_trailing_bytes_go_and_the_pixels_stay() {
        for format in FORMATS {
            let plain = picture(60, 40, format);
            let kept = without_metadata(with_metadata(plain.clone(), 1)).unwrap();
            assert!(!String::from_utf8_lossy(&kept.bytes).contains("hidden"), "{format:?}");
            let (kept_format, pixels, _) = decode(&kept.bytes).unwrap();
            assert_eq!((kept_format, kept.width, kept.height), (format, 60, 40));
            assert!(format == ImageFormat::Jpeg || pixels.to_rgb8() == decode(&plain).unwrap().1.to_rgb8());
        }
    }

    #[test]
    fn a_photo_stays_upright() {
        let kept = without_metadata(with_metadata(picture(60, 40, ImageFormat::Jpeg), 6)).unwrap();
        assert_eq!((kept.width, kept.height), (40, 60));
    }

    #[test]
    fn a_cut_foreign_or_huge_image_is_refused() {
        for whole in FORMATS.map(|format| picture(200, 200, format)) {
            assert_eq!(without_metadata(whole.slice(..whole.len() * 2 / 3)).err(), Some(DAMAGED));
        }
        assert_eq!(without_metadata(Bytes::from_static(b"GIF89a\x01\0\x01\0")).err(), Some(UNKNOWN));
        assert_eq!(memory_needed(&picture(12_001, 1, ImageFormat::Png)), Err(Fault::TooManyPixels(12_001, 1)));
    }

    #[test]
    fn rectangles_are_filled_with_a_margin_also_where_they_overlap_or_leave_the_image() {
        let plain = picture(100, 50, ImageFormat::Png);
        let rects = [[0.1, 0.2, 0.2, 0.2], [0.2, 0.3, 0.2, 0.2], [0.9, -0.5, 5.0, 0.6]];
        let filled = decode(&Canvas::of(&plain).unwrap().filled(&rects).unwrap().bytes).unwrap().1.into_rgba8();
        let is_filled = |(x, y)| filled.get_pixel(x, y).0 == FILL;
        assert_eq!([(8, 8), (25, 18), (41, 26), (99, 0)].map(is_filled), [true; 4]);
        assert_eq!([(7, 8), (8, 7), (44, 26), (41, 8), (99, 8)].map(is_filled), [false; 5]);
    }

    #[test]
    fn a_preview_is_a_small_webp() {
        let preview = preview(&picture(2560, 100, ImageFormat::Png)).unwrap();
        assert_eq!((decode(&preview.bytes).unwrap().0, preview.width, preview.height), (ImageFormat::WebP, 1280, 50));
    }
}
