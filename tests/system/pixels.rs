//! The server redacts screenshots and clears videos by their recordings. These tests read the pixels that it serves.

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma};
use playhead_model::media::NodeBox;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{bundles, harness::*, samples};

on_both_back_ends!(a_screenshot_loses_what_its_recording_lost_now_and_under_a_later_policy);

const PAPER: u8 = 230;
const LINES: [&str; 3] = ["Your basket", "Signed in as ada.quill@post.example", "Project Kestrel ships today"];

/// A paragraph for each line, whose text nodes have the ids 10, 11 and so on.
fn page(lines: &[&str]) -> Value {
    let paragraph = |(line, id)| json!({"type": 2, "tagName": "p", "id": id + 100, "childNodes": [{"type": 3, "id": id, "textContent": line}]});
    let node = json!({"type": 0, "id": 1, "childNodes": lines.iter().zip(10..).map(paragraph).collect::<Vec<_>>()});
    samples::recording([("replay", json!({"type": 2, "data": {"node": node}, "timestamp": 1_796_119_200_000_u64}))])
}

/// Each line has a band of 40 of the 400 rows.
fn boxes(lines: &[&str]) -> Vec<Value> {
    let of_line = |(line, place): (&&str, u8)| json!({"nodeId": 10 + place, "digest": NodeBox::digest_of(line), "rects": [[0, f64::from(place) / 10.0 + 0.02, 0.5, 0.06]]});
    lines.iter().zip(0..).map(of_line).collect()
}

fn shot(recording: &Value, boxes: Vec<Value>, picture: &GrayImage, format: ImageFormat) -> Value {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    let video_time = recording.get("video").map(|_| 500);
    let frame = json!({"recordingId": recording["id"], "atMs": 500, "videoTimeMs": video_time});
    json!({"imageBase64": samples::base64(file.get_ref()), "recordingFrame": frame, "boxes": boxes})
}

fn paper() -> GrayImage {
    GrayImage::from_pixel(400, 400, Luma([PAPER]))
}

/// Whether each of the first bands is filled from end to end. One that is not must be as it was.
pub(crate) fn filled(file: &[u8], bands: u32) -> Vec<bool> {
    let picture = image::load_from_memory(file).unwrap().into_luma8();
    let band = |place: u32| {
        let mut pixels =
            (8..32).flat_map(|y| (0..200).map(move |x| (x, 40 * place + y))).map(|(x, y)| picture[(x, y)][0]);
        let is_filled = pixels.clone().all(|grey| grey < 24);
        assert!(is_filled || pixels.all(|grey| grey.abs_diff(PAPER) < 24));
        is_filled
    };
    (0..bands).map(band).collect()
}

async fn served(server: &Server, key: &str, asset: &Value) -> Vec<u8> {
    let (status, file) = server.download(key, asset["url"].as_str().unwrap()).await;
    assert_eq!(status, 200, "{}", text(&file));
    file
}

async fn state(server: &Server, asset: &Value) -> Value {
    server.call("assets.get", &json!({"assetId": asset["id"]})).await["redaction"].take()
}

async fn live_blobs(server: &Server, purpose: &str) -> i64 {
    let query = format!("SELECT count(*) FROM blobs WHERE purpose = '{purpose}' AND wrapped_key IS NOT NULL");
    server.catalog_number(&query).await
}

async fn a_screenshot_loses_what_its_recording_lost_now_and_under_a_later_policy(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (thread, recording, viewer) = (server.thread("Broken").await, page(&LINES), server.key(&["--role", "viewer"]));
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    // The last two are a text that the recording never had, and a box that the client cannot vouch for.
    let mut all = boxes(&[&LINES[..], &["Never recorded"]].concat());
    all.push(json!({"rects": [[0, 0.42, 0.5, 0.06]]}));
    let mut assets = Vec::new();
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let asset =
            server.add("assets.upload", &thread, shot(&recording, all.clone(), &paper(), format)).await["asset"].take();
        server.settled(&recording).await;
        assert_eq!(filled(&served(&server, &viewer, &asset).await, 6), [false, true, false, true, true, false]);
        assert_eq!(state(&server, &asset).await, "sanitized");
        assets.push(asset);
    }
    let frame = json!({"recordingFrame": {"recordingId": recording["id"], "atMs": 9}});
    let unboxed =
        server.add("assets.upload", &thread, samples::with(samples::screenshot(), frame)).await["asset"].take();
    assert_eq!(live_blobs(&server, "raw").await, 0);

    server.write("policy.toml", "[[custom]]\nname = 'codename'\npattern = 'Kestrel'\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    for asset in &assets {
        assert_eq!(filled(&served(&server, &viewer, asset).await, 6), [false, true, true, true, true, false]);
    }
    let bundled = &bundles::files(&server, &thread).await[&format!("assets/{}.png", id(&assets[0]))];
    assert_eq!(*bundled, served(&server, &viewer, &assets[0]).await);
    assert_eq!((state(&server, &unboxed).await, live_blobs(&server, "media").await), (json!("pending"), 3));
}

#[tokio::test]
async fn the_original_is_served_to_nobody_and_goes_with_its_erasure() {
    let mut server = Server::start().await;
    server.succeed(&["retention", "set", "--raw", "1d"]);
    let (thread, recording) = (server.thread("Broken").await, page(&LINES));
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    server.settled(&recording).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest,review")]).await;
    let input =
        samples::with(shot(&recording, boxes(&LINES), &paper(), ImageFormat::Png), json!({"redaction": "reviewed"}));
    let asset = server.add("assets.upload", &thread, input).await["asset"].take();
    let (status, reply) = server.download(ADMIN_KEY, asset["url"].as_str().unwrap()).await;
    assert!(asset["redaction"] == "sanitizing" && status == 409 && text(&reply).contains("UPLOAD_PENDING"));

    server.restart(&[("PLAYHEAD_FAIL_POINT", "sanitizer.image-written")]).await;
    assert_eq!(server.exit().await.code(), Some(STOPPED));
    server.restart(&[]).await;
    eventually("the sanitizer", async || (state(&server, &asset).await == "sanitized").then_some(())).await;
    assert_eq!(filled(&served(&server, ADMIN_KEY, &asset).await, 3), [false, true, false]);
    assert_eq!(live_blobs(&server, "raw").await, 1);
    server.succeed(&["delete", id(&recording), "--wait"]);
    assert_eq!((live_blobs(&server, "raw").await, server.sealed_files().len()), (0, 0));
}

#[tokio::test]
async fn a_qr_code_is_filled_and_withholds_the_video() {
    let server = Server::start().await;
    let thread = server.thread("Broken").await;
    let video = unwatched(&server, &thread, samples::webm(b"frame")).await;
    let recording = samples::filmed(page(&LINES[..1]), &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    server.settled(&recording).await;
    assert_eq!(state(&server, &video).await, "sanitized");

    let (code, mut picture) = (qrcode::QrCode::new("otpauth://totp/shop?secret=JBSWY3DPEHPK3PXP").unwrap(), paper());
    let side = 3 * code.width() as u32;
    for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        picture[(250 + x, 200 + y)] = Luma([code[(x as usize / 3, y as usize / 3)].select(40, PAPER)]);
    }
    let asset =
        server.add("assets.upload", &thread, shot(&recording, boxes(&LINES[..1]), &picture, ImageFormat::Png)).await;
    let file = served(&server, ADMIN_KEY, &asset["asset"]).await;
    let picture = image::load_from_memory(&file).unwrap().into_luma8();
    assert!((0..side).all(|y| (0..side).all(|x| picture[(250 + x, 200 + y)][0] == 0)));
    assert_eq!((filled(&file, 1), picture[(240, 190)][0]), (vec![false], PAPER));
    assert_eq!(state(&server, &video).await, "pending");
}

async fn unwatched(server: &Server, thread: &Value, file: Vec<u8>) -> Value {
    server.add("assets.uploadVideo", thread, json!({"videoBase64": samples::base64(&file), "durationMs": 10_000})).await
        ["asset"]
        .take()
}

#[tokio::test]
async fn a_video_is_cleared_only_if_its_page_had_nothing_to_remove() {
    let server = Server::start().await;
    let with_node = |node: Value| {
        let mut recording = page(&["Name *"]);
        recording["events"][0]["data"]["data"]["node"]["childNodes"].as_array_mut().unwrap().push(node);
        recording
    };
    let element = |tag, attributes| with_node(json!({"type": 2, "id": 50, "tagName": tag, "attributes": attributes}));
    let silent = samples::webm(b"frame");
    // A segment of unknown length, and then its tags.
    let segment = silent.windows(4).position(|it| it == [0x18, 0x53, 0x80, 0x67]).unwrap() + 4;
    let tagged = [&silent[..segment], &[0xff], &silent[segment + 8..], &[0x12, 0x54, 0xc3, 0x67, 0x81, 0]].concat();
    for (about, recording, file, wanted) in [
        (
            "a hidden token",
            element("input", json!({"type": "hidden", "name": "csrf", "value": "k3Jx9QmZ2vLp8RtW"})),
            &silent,
            "sanitized",
        ),
        ("an address", page(&LINES), &silent, "pending"),
        ("a password", element("input", json!({"type": "password", "value": "x"})), &silent, "pending"),
        ("a canvas", element("canvas", json!({})), &silent, "pending"),
        ("no replay", samples::recording([samples::console("hello")]), &silent, "pending"),
        ("a shorter recording", samples::with(page(&LINES[..1]), json!({"durationMs": 2000})), &silent, "pending"),
        ("tags", page(&LINES[..1]), &tagged, "pending"),
    ] {
        let thread = server.thread("Broken").await;
        let video = unwatched(&server, &thread, file.clone()).await;
        assert_eq!(video["redaction"], "pending");
        server
            .add("recordings.upload", &thread, json!({"recording": samples::filmed(recording.clone(), &video)}))
            .await;
        server.settled(&recording).await;
        assert_eq!(state(&server, &video).await, wanted, "{about}");
    }
}

#[tokio::test]
async fn boxes_clear_nothing_without_a_replay_under_approval_or_from_an_agent() {
    let server = Server::start().await;
    let (thread, recording, blind) =
        (server.thread("Broken").await, page(&LINES), samples::recording([samples::console("hi")]));
    for recording in [&recording, &blind] {
        server.add("recordings.upload", &thread, json!({"recording": recording})).await;
        server.settled(recording).await;
    }
    let input = |recording| shot(recording, boxes(&LINES), &paper(), ImageFormat::Png);
    let asset = server.add("assets.upload", &thread, input(&blind)).await["asset"].take();
    assert_eq!(
        (state(&server, &asset).await, filled(&served(&server, ADMIN_KEY, &asset).await, 3)),
        (json!("pending"), vec![false; 3])
    );

    let arguments = samples::to(&thread, input(&recording));
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "assets_upload", "arguments": arguments}});
    let by_agent = server.to(Method::POST, "/mcp").bearer_auth(ADMIN_KEY).header("content-type", "application/json");
    assert_eq!(answer(by_agent.body(call.to_string())).await.1["result"]["_meta"]["error"]["code"], "FORBIDDEN");
    let in_pixels = samples::with(input(&recording), json!({"boxes": [{"rects": [[40, 80, 100, 20]]}]}));
    assert_starts(
        server.refusal("assets.upload", &samples::to(&thread, in_pixels)).await,
        "400 VALIDATION: boxes[0].rects",
    );

    server.write("policy.toml", "[media]\napproval = true\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    let asset = server.add("assets.upload", &thread, input(&recording)).await["asset"].take();
    assert_eq!(filled(&served(&server, ADMIN_KEY, &asset).await, 3), [false, true, false]);
    assert_eq!(state(&server, &asset).await, "pending");
}

#[tokio::test]
async fn a_later_policy_withholds_a_screenshot_that_has_outlived_its_recording() {
    let mut server = Server::start().await;
    let (thread, recording) = (server.thread("Broken").await, page(&LINES));
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    server.settled(&recording).await;
    let upload = shot(&recording, boxes(&LINES), &paper(), ImageFormat::Png);
    let asset = server.add("assets.upload", &thread, upload).await["asset"].take();
    served(&server, ADMIN_KEY, &asset).await;
    server.succeed(&["retention", "set", "--events", "1d"]);
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "172800")]).await;
    server.succeed(&["retention", "sweep"]);
    assert_eq!(state(&server, &asset).await, "sanitized");

    server.write("policy.toml", "[[custom]]\nname = 'codename'\npattern = 'Kestrel'\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    assert_eq!(state(&server, &asset).await, "pending");
}
