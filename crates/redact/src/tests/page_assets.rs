//! The stylesheets, fonts, images and canvas pictures that come with a page.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use rand::{RngCore, SeedableRng, rngs::StdRng};
use serde_json::json;

use super::build::*;
use crate::Engine;

const PICTURE: &str = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
const LOGO: &str = "https://shop.test/logo.gif";

fn image(url: &str) -> Event {
    asset(json!({"url": url, "_dataUrl": PICTURE}))
}

fn keeps_picture(policy: &str, events: &[Event]) -> bool {
    let sanitized = under(policy, events);
    let is_kept = text_of(&sanitized).contains(PICTURE);
    assert_eq!(sanitized.report().counts.iter().any(|it| it.rule == "picture"), !is_kept);
    is_kept
}

#[test]
fn a_personal_image_and_a_canvas_are_kept_only_by_their_own_setting() {
    let personal = asset(json!({"url": LOGO, "_dataUrl": PICTURE, "isPersonal": true}));
    let canvas = snapshot(&[element(3, "canvas", json!({"_canvas": PICTURE}), &[])]);
    let redrawn = mutation("attributes", json!([{"id": 3, "attributes": {"_canvas": PICTURE}}]));
    for (policy, wanted) in [
        ("", [true, false, false, false]),
        ("[media]\npersonal_images = true", [true, true, false, false]),
        ("[media]\ncanvas = true", [true, false, true, true]),
        ("[media]\ncanvas = true\npersonal_images = true\n[privacy]\nmask_text = true", [true, false, false, false]),
    ] {
        let kept =
            [image(LOGO), personal.clone(), canvas.clone(), redrawn.clone()].map(|it| keeps_picture(policy, &[it]));
        assert_eq!(kept, wanted, "{policy}");
    }
}

#[test]
fn a_large_inline_image_becomes_a_blank_of_its_size_unless_the_policy_keeps_it() {
    let photo = |side: u32| {
        let (mut pixels, mut file) = (image::GrayImage::new(side, side), std::io::Cursor::new(Vec::new()));
        StdRng::seed_from_u64(1).fill_bytes(&mut pixels);
        pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
        BASE64_STANDARD.encode(file.into_inner())
    };
    let shown = |policy, name: &str, file: &str| {
        text_of(&under(
            policy,
            &[snapshot(&[element(3, "img", json!({name: format!("data:image/png;base64,{file}")}), &[])])],
        ))
    };
    let (icon, large, blank) = (photo(40), photo(120), crate::pictures::blank((120, 120)));
    assert!(shown("", "src", &icon).contains(&icon));
    for name in ["src", "data-preview", "rr_dataURL"] {
        assert!(shown("", name, &large).contains(&blank), "{name}");
        assert!(shown("[media]\npersonal_images = true", name, &large).contains(&large));
        assert_eq!(shown("[media]\ncanvas = true", name, &large).contains(&large), name == "rr_dataURL");
    }
}

#[test]
fn an_image_goes_with_a_secret_in_its_address() {
    for url in ["https://shop.test/faces/ines@post.example.gif", "https://shop.test/a.gif?token=Zq81hTr0pLx4Vb"] {
        assert!(!keeps_picture("", &[image(url)]), "{url}");
    }
}

#[test]
fn an_image_goes_with_the_last_element_that_showed_it() {
    let shown = |id, class: &str| element(id, "img", json!({"class": class, "src": LOGO}), &[]);
    let policy = "[selectors]\nblock = ['.private']";
    assert!(!keeps_picture(policy, &[snapshot(&[shown(3, "private")]), image(LOGO)]));
    assert!(keeps_picture(policy, &[snapshot(&[shown(3, "private"), shown(4, "brand")]), image(LOGO)]));
    let alike = element(4, "img", json!({"src": format!("{LOGO}?size=2")}), &[]);
    assert!(!keeps_picture(policy, &[snapshot(&[shown(3, "private"), alike]), image(LOGO)]));
    let sheet = asset(json!({"url": "https://shop.test/a.css", "_cssText": "p{background:url(./logo.gif)}"}));
    let link = element(3, "link", json!({"href": "https://shop.test/a.css"}), &[]);
    assert!(keeps_picture(policy, &[snapshot(&[link]), sheet, image(LOGO)]));
}

#[test]
fn text_in_an_asset_is_redacted_and_a_font_stays_whole() {
    let svg = BASE64_STANDARD.encode("<svg xmlns='http://www.w3.org/2000/svg'><text>ines@post.example</text></svg>");
    let events = [
        asset(json!({"url": "https://shop.test/a.css", "_cssText": "p::after{content:'ada@post.example'} b{top:0}"})),
        asset(json!({"url": "https://shop.test/a.svg", "_dataUrl": format!("data:image/svg+xml;base64,{svg}")})),
    ];
    assert_parts(&sanitize(recording(&events)), &["ada@", &svg], &["b{top:0}"]);

    let mut font = vec![0; 2 << 20];
    StdRng::seed_from_u64(1).fill_bytes(&mut font);
    let font = format!("data:font/woff2;base64,{}", BASE64_STANDARD.encode(font));
    let sanitized = Engine::default().sanitize_asset("_dataUrl", &playhead_model::Json::of(&font)).unwrap();
    assert!(sanitized.as_str() == format!("\"{font}\""));
}

#[test]
fn source_code_loses_its_secrets_and_keeps_its_lines() {
    let code = "const a = 1;\nconst key = `-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n-----END PRIVATE KEY-----`;\nthrow new Error(a);";
    let lines = Engine::default().sanitize_code(code).unwrap();
    assert_eq!((lines.len(), &*lines[0], &*lines[4]), (5, "const a = 1;", "throw new Error(a);"));
    assert!(!lines.concat().contains("MIIEvQ"));
}
