//! QR codes, in each way that pages draw them.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use qrcode::{Color, QrCode};
use serde_json::{Value, json};

use super::build::*;

const SEED: &str = "otpauth://totp/Shop:ada?secret=plumotterwalnutplum&issuer=Shop";
const HARMLESS: &str = "https://shop.test/menu";
const BLACK: Rgba<u8> = Rgba([0, 0, 0, 255]);
const WHITE: Rgba<u8> = Rgba([255; 4]);
const CLEAR: Rgba<u8> = Rgba([0; 4]);

/// The side, and the dark modules.
fn modules(content: &str) -> (u32, Vec<(u32, u32)>) {
    let code = QrCode::new(content).unwrap();
    let side = code.width() as u32;
    let dark = (0..).zip(code.to_colors()).filter(|(_, color)| *color == Color::Dark);
    (side, dark.map(|(index, _)| (index % side, index / side)).collect())
}

fn picture(content: &str, zoom: u32, ink: Rgba<u8>, paper: Rgba<u8>) -> RgbaImage {
    let (side, dark) = modules(content);
    RgbaImage::from_fn(side * zoom, side * zoom, |x, y| if dark.contains(&(x / zoom, y / zoom)) { ink } else { paper })
}

fn file(picture: RgbaImage, format: ImageFormat) -> String {
    let (mut file, picture) = (Cursor::new(Vec::new()), DynamicImage::from(picture));
    let picture = if format == ImageFormat::Jpeg { picture.into_rgb8().into() } else { picture };
    picture.write_to(&mut file, format).unwrap();
    BASE64_STANDARD.encode(file.into_inner())
}

fn image(encoded: &str) -> Event {
    snapshot(&[element(3, "img", json!({"src": format!("data:image/png;base64,{encoded}")}), &[])])
}

fn is_blanked(event: Event) -> bool {
    let sanitized = under("[media]\npersonal_images = true", std::slice::from_ref(&event));
    let is_counted = sanitized.report().counts.iter().any(|it| it.rule == "qr-code");
    assert_eq!(is_counted, data_of(&sanitized)[0] != event.1);
    let again = sanitize(sanitized.recording().clone());
    assert!(again.report().counts.iter().all(|it| it.rule == "picture"), "a code is left");
    is_counted
}

#[track_caller]
fn assert_only_the_seed_goes(draw: impl Fn(&str) -> Event) {
    assert_eq!([SEED, HARMLESS].map(|content| is_blanked(draw(content))), [true, false]);
}

#[test]
fn a_picture_becomes_a_blank_of_its_size_and_its_secret_echoes() {
    let events = [image(&file(picture(SEED, 4, BLACK, WHITE), ImageFormat::Png)), log("saw plumotterwalnutplum")];
    let mut sent = recording(&events);
    sent.outline.privacy.mask_text = true;
    let data = data_of(&sanitize(sent));
    let source = data[0]["data"]["node"]["childNodes"][0]["childNodes"][0]["attributes"]["src"].as_str().unwrap();
    let blank = image::load_from_memory(&BASE64_STANDARD.decode(source.split_once(',').unwrap().1).unwrap())
        .unwrap()
        .into_luma8();
    assert_eq!(blank.dimensions(), (4 * modules(SEED).0, 4 * modules(SEED).0));
    assert!(blank.iter().all(|grey| *grey == blank.as_raw()[0]));
    assert_eq!(data[1]["args"][0], "saw [token#1]");
}

#[test]
fn an_asset_of_the_page_is_read_too() {
    assert_only_the_seed_goes(|content| {
        let picture = format!("data:image/png;base64,{}", file(picture(content, 4, BLACK, WHITE), ImageFormat::Png));
        asset(json!({"url": "https://shop.test/code.png", "_dataUrl": picture}))
    });
}

#[test]
fn any_format_size_and_colour_is_read() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP, ImageFormat::Bmp] {
        assert_only_the_seed_goes(|content| image(&file(picture(content, 5, BLACK, WHITE), format)));
    }
    for (zoom, ink, paper) in [(1, BLACK, WHITE), (14, BLACK, CLEAR), (3, WHITE, CLEAR), (3, WHITE, BLACK)] {
        assert_only_the_seed_goes(|content| image(&file(picture(content, zoom, ink, paper), ImageFormat::Png)));
    }
}

#[test]
fn only_a_plain_address_or_plain_words_are_harmless() {
    let goes = |content: &str| is_blanked(image(&file(picture(content, 4, BLACK, WHITE), ImageFormat::Png)));
    assert_eq!(["Table seven", "https://shop.test/menu?table=7&from=spring2031"].map(goes), [false; 2]);
    assert_eq!(
        ["WIFI:S:home;P:walnuts;;", "https://shop.test/t/k7m2Qd", "Thandiwe Mokoena", "730519443"].map(goes),
        [true; 4]
    );
}

#[test]
fn a_picture_is_found_wherever_it_stands() {
    let places: [fn(&str) -> Event; 6] = [
        |file| response(file),
        |file| response(&json!({"qr": format!("data:image/png;base64,{file}")}).to_string()),
        |file| response(&format!("<p><img src=\"data:image/png;base64,{}\">", file.replace('+', "&#43;"))),
        |file| {
            snapshot(&[element(3, "p", json!({"style": format!("background:url(data:image/png;base64,{file})")}), &[])])
        },
        |file| snapshot(&[element(3, "canvas", json!({"rr_dataURL": format!("data:image/png;base64,{file}")}), &[])]),
        |file| {
            canvas(json!([{"property": "drawImage", "args": [{"rr_type": "Blob", "data": [{"base64": file}]}, 0, 0]}]))
        },
    ];
    for place in places {
        assert_only_the_seed_goes(|content| place(&file(picture(content, 4, BLACK, WHITE), ImageFormat::Png)));
    }
}

fn canvas(commands: Value) -> Event {
    replay(3, json!({"source": 9, "id": 3, "type": 0, "commands": commands}))
}

#[test]
fn a_code_that_a_canvas_is_told_to_draw_goes() {
    assert_only_the_seed_goes(|content| {
        let square = |(x, y): &(u32, u32)| json!({"property": "fillRect", "args": [4 * x, 4 * y, 4, 4]});
        let ink = json!({"property": "fillStyle", "args": ["#123"], "setter": true});
        canvas([ink].into_iter().chain(modules(content).1.iter().map(square)).collect())
    });
    assert_only_the_seed_goes(|content| {
        let pixels = picture(content, 2, BLACK, WHITE);
        let numbers = json!({"rr_type": "Uint8ClampedArray", "args": [pixels.as_raw()]});
        canvas(
            json!([{"property": "putImageData", "args": [{"rr_type": "ImageData", "args": [numbers, pixels.width(), pixels.height()]}, 0, 0]}]),
        )
    });
}

/// The tag and the attributes of each shape, as the usual generators write them.
fn drawings(content: &str) -> Vec<Vec<(&'static str, Value)>> {
    let (side, dark) = modules(content);
    let path = |part: fn(u32, u32) -> String| dark.iter().map(|(x, y)| part(*x, *y)).collect::<String>();
    let each = |shape: fn(u32, u32) -> (&'static str, Value)| dark.iter().map(move |(x, y)| shape(*x, *y));
    let backdrop = ("path", json!({"class": "paper", "d": format!("M0 0h{side}v{side}H0z")}));
    vec![
        vec![backdrop.clone(), ("path", json!({"d": path(|x, y| format!("M{x},{y}h1v1h-1z"))}))],
        vec![backdrop, ("path", json!({"stroke": "#000", "d": path(|x, y| format!("M{x} {y}.5h1"))}))],
        vec![(
            "path",
            json!({"style": "fill:#fff", "transform": "scale(3)", "d": path(|x, y| format!("M{x},{y}h1v1h-1z"))}),
        )],
        each(|x, y| ("rect", json!({"x": format!("{x}mm"), "y": format!("{y}mm"), "width": "1mm", "height": "1mm"})))
            .collect(),
        each(|x, y| ("circle", json!({"cx": x.to_string(), "cy": y.to_string(), "r": "0.5"}))).collect(),
        vec![
            ("path", json!({"d": path(|x, y| format!("M{x},{y}h1v1h-1z"))})),
            ("rect", json!({"y": (side + 20).to_string(), "width": "9", "height": "1"})),
        ],
        each(|x, y| ("use", json!({"x": x.to_string(), "y": y.to_string(), "href": "#module"}))).collect(),
    ]
}

#[test]
fn a_drawn_code_goes_from_a_snapshot_from_html_and_from_a_data_url() {
    for style in 0..drawings(SEED).len() {
        let markup = |content: &str| {
            let shape = |(tag, attributes): &(&str, Value)| {
                let pairs = attributes
                    .as_object()
                    .unwrap()
                    .iter()
                    .map(|(name, value)| format!(" {name}='{}'", value.as_str().unwrap()));
                format!("<{tag}{}/>", pairs.collect::<String>())
            };
            format!("<svg width='200'>{}</svg>", drawings(content)[style].iter().map(shape).collect::<String>())
        };
        let as_source = |url: String| snapshot(&[element(3, "img", json!({"src": url}), &[])]);
        assert_only_the_seed_goes(|content| {
            let shapes = drawings(content).remove(style).into_iter().zip(4..);
            let shapes: Vec<_> = shapes.map(|((tag, attributes), id)| element(id, tag, attributes, &[])).collect();
            snapshot(&[element(3, "svg", json!({"width": "200"}), &shapes)])
        });
        assert_only_the_seed_goes(|content| response(&markup(content)));
        assert_only_the_seed_goes(|content| {
            as_source(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(markup(content))))
        });
        assert_only_the_seed_goes(|content| {
            as_source(format!("data:image/svg+xml,{}", markup(content).replace('<', "%3C").replace('#', "%23")))
        });
    }
}

#[test]
fn a_code_that_is_drawn_over_several_events_goes() {
    let square = |(x, y): &(u32, u32)| json!({"property": "fillRect", "args": [x + 1, y + 1, 1, 1]});
    let events: Vec<_> = modules(SEED).1.chunks(300).map(|part| canvas(part.iter().map(square).collect())).collect();
    assert_parts(&sanitize(recording(&events)), &[",1,1]"], &["[0,0,0,0]"]);
}

#[test]
fn a_path_of_any_size_or_length_is_only_a_path() {
    for end in ["A1e60 1e60 0 1 1 1e60 0".into(), "a1e-300 1e300 0 1 1 9 9".into(), "z".repeat(100_000)] {
        let path = element(4, "path", json!({"d": "M0 0h1".repeat(100) + &end}), &[]);
        assert!(!is_blanked(snapshot(&[element(3, "svg", json!({}), &[path])])));
    }
}

#[test]
fn a_path_that_is_set_later_goes() {
    let empty =
        snapshot(&[element(3, "svg", json!({}), &[element(4, "path", json!({"stroke": "#000", "d": ""}), &[])])]);
    let path = drawings(SEED).remove(1).remove(1).1["d"].take();
    let data = redacted(&[empty, mutation("attributes", json!([{"id": 4, "attributes": {"d": path}}]))]);
    assert_eq!(data[1]["data"]["attributes"][0]["attributes"]["d"], "");
}

#[test]
fn a_picture_that_is_too_large_to_search_is_left_out() {
    let mut huge = Cursor::new(Vec::new());
    image::GrayImage::new(4100, 4100).write_to(&mut huge, ImageFormat::Png).unwrap();
    let sanitized = sanitize(recording(&[image(&BASE64_STANDARD.encode(huge.into_inner()))]));
    assert!(text_of(&sanitized).len() < 1000 && sanitized.report().counts[0].rule == "unreadable");
}
