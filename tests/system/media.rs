//! Images and videos: their checks, ranges, frames and redaction states.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::{bundles, harness::*, samples};

fn url(asset: &Value) -> &str {
    asset["url"].as_str().unwrap()
}

#[tokio::test]
async fn a_video_is_sealed_and_read_by_any_range() {
    let server = Server::start().await;
    let (thread, noise) = (server.thread("Broken").await, samples::noise(2_500_000));
    let (input, file) = (
        samples::to(&thread, samples::with(samples::video(noise.as_bytes()), json!({"revision": 1}))),
        samples::webm(noise.as_bytes()),
    );
    let uploaded = server.call("assets.uploadVideo", &input).await;
    assert_eq!(server.call("assets.uploadVideo", &input).await, uploaded);
    assert_starts(
        server.refusal("assets.uploadVideo", &samples::with(input.clone(), samples::video(b"other"))).await,
        "409 IDEMPOTENCY_CONFLICT",
    );
    assert_starts(
        server.refusal("assets.uploadVideo", &samples::with(input, json!({"idempotencyKey": unique()}))).await,
        "409 CONFLICT",
    );
    eventually("the refused copies to go", async || (server.sealed_files().len() == 1).then_some(())).await;
    assert!(server.files_holding(&noise[..40]).is_empty());

    let (length, asset) = (file.len(), &uploaded["asset"]);
    assert_eq!(
        [&asset["width"], &asset["bytes"], &asset["rendition"]],
        [&json!(320), &json!(length), &json!("tabVideo")]
    );
    let read = async |range: &str| {
        let response =
            server.to(Method::GET, url(asset)).bearer_auth(ADMIN_KEY).header("range", range).send().await.unwrap();
        let stated = response.headers().get("content-range").map(|it| it.to_str().unwrap().to_owned());
        (response.status().as_u16(), stated, response.bytes().await.unwrap())
    };
    for (range, part) in [
        ("0-0", 0..1),
        ("65535-1114112", 65_535..1_114_113),
        ("2400000-", 2_400_000..length),
        ("-7", length - 7..length),
        ("5-99999999999999999999", 5..length),
    ] {
        let stated = format!("bytes {}-{}/{length}", part.start, part.end - 1);
        assert!(read(&format!("bytes={range}")).await == (206, Some(stated), file[part].to_vec().into()), "{range}");
    }
    for range in [format!("bytes={length}-"), "bytes=9-2".into(), "bytes=-0".into()] {
        let (status, stated, _) = read(&range).await;
        assert_eq!((status, stated), (416, Some(format!("bytes */{length}"))));
    }
    assert!(read("bytes=0-1,5-6").await == (200, None, file.into()));
}

#[tokio::test]
async fn what_is_not_as_it_claims_is_refused_and_leaves_nothing() {
    let server = Server::start().await;
    let (thread, png, webm) = (server.thread("Broken").await, samples::png(40, 30), samples::webm(b"frame"));
    let images = [
        (&b"<svg onload='alert(1)'/>"[..], "400 INVALID_IMAGE"),
        (&png[..png.len() / 2], "400 INVALID_IMAGE"),
        (&webm, "400 INVALID_IMAGE"),
        (&samples::png(12_001, 1), "413 IMAGE_TOO_LARGE"),
        (&[&png[..], &vec![0; 10 << 20]].concat(), "413 IMAGE_TOO_LARGE"),
    ];
    for (bytes, refusal) in images {
        assert_starts(
            server
                .refusal("assets.upload", &samples::to(&thread, json!({"imageBase64": samples::base64(bytes)})))
                .await,
            refusal,
        );
    }
    for (bytes, refusal) in
        [(&png[..], "400"), (&webm[..webm.len() - 1], "400"), (b"", "400"), (&samples::webm(&vec![0; 40 << 20]), "413")]
    {
        let path = format!("/api/threads/{}/video?durationMs=1&idempotencyKey={}", id(&thread), unique());
        let (status, reply) = answer(server.to(Method::PUT, &path).bearer_auth(ADMIN_KEY).body(bytes.to_vec())).await;
        assert_eq!((&*status.to_string(), &reply["error"]["code"]), (refusal, &json!("INVALID_VIDEO")));
    }
    for (fields, refusal) in [
        (json!({"imageBase64": "not base64!"}), "400 INVALID_IMAGE"),
        (json!({"filename": "../cart.png"}), "400 VALIDATION: filename"),
        (
            json!({"markup": [{"tool": "pencil", "points": [{"x": 0, "y": 0}, {"x": 2, "y": 0}]}]}),
            "400 VALIDATION: markup[0].points[1].x",
        ),
        (json!({"point": {"id": unique(), "body": "Here", "x": 0, "y": 0}}), "400 VALIDATION: point"),
        (json!({"replacesAssetId": unique()}), "400 VALIDATION: replacesAssetId"),
    ] {
        assert_starts(
            server.refusal("assets.upload", &samples::to(&thread, samples::with(samples::screenshot(), fields))).await,
            refusal,
        );
    }
    eventually("the refused files to go", async || server.sealed_files().is_empty().then_some(())).await;
    assert_eq!(server.call("threads.get", &json!({"threadId": thread["id"]})).await, thread);
}

#[tokio::test]
async fn a_frame_lies_within_its_recording_and_its_video() {
    let server = Server::start().await;
    let (thread, elsewhere) = (server.thread("Broken").await, server.thread("Other").await);
    let video = server.put_video(&thread, b"frame").await;
    let edited = |segments: &[[u32; 3]]| {
        let mut recording =
            samples::with(samples::filmed(samples::saying("hello"), &video), json!({"durationMs": 9000}));
        let segment = |[start, end, output]: &[u32; 3]| {
            json!({
                "sourceStartMs": start, "sourceEndMs": end, "outputStartMs": output,
            })
        };
        recording["video"]["segments"] = segments.iter().map(segment).collect();
        json!({"recording": recording})
    };
    for segments in [[[0, 2000, 0], [1500, 3000, 2000]], [[0, 2000, 0], [5000, 8000, 1000]]] {
        assert_starts(
            server.refusal("recordings.upload", &samples::to(&thread, edited(&segments))).await,
            "400 VALIDATION: recording.video.segments[1]: overlaps",
        );
    }
    assert_starts(
        server.refusal("recordings.upload", &samples::to(&elsewhere, edited(&[]))).await,
        "400 VALIDATION: recording.video.assetId",
    );
    let recording =
        server.add("recordings.upload", &thread, edited(&[[1000, 3000, 0], [5000, 8000, 2000]])).await["recording"]
            .take();

    let locate = async |fields| {
        server.call("recordings.locate", &samples::with(json!({"recordingId": recording["id"]}), fields)).await
    };
    assert_eq!(
        [&locate(json!({"atMs": 6000})).await["videoTimeMs"], &locate(json!({"videoTimeMs": 2000})).await["atMs"]],
        [3000.0, 5000.0]
    );
    let gaps =
        [(0.0, 1000.0), (3000.0, 5000.0), (8000.0, 9000.0)].map(|(from, to)| json!({"fromMs": from, "toMs": to}));
    assert_eq!(locate(json!({"atMs": 4000})).await, json!({"atMs": 4000.0, "videoTimeMs": null, "gaps": gaps}));
    let frame = |at: i32, in_video: Option<i32>| {
        samples::with(
            samples::screenshot(),
            json!({"recordingFrame": {"recordingId": recording["id"], "atMs": at, "videoTimeMs": in_video}}),
        )
    };
    for (input, field) in [
        (frame(9001, Some(0)), "atMs"),
        (frame(4900, Some(1900)), "atMs"),
        (frame(999, Some(-1)), "atMs"),
        (frame(1000, Some(-100)), "videoTimeMs"),
        (frame(6000, Some(3251)), "videoTimeMs"),
        (frame(6000, None), "videoTimeMs"),
    ] {
        assert_starts(
            server.refusal("assets.upload", &samples::to(&thread, input)).await,
            &format!("400 VALIDATION: recordingFrame.{field}"),
        );
    }
    assert_starts(
        server.refusal("assets.upload", &samples::to(&elsewhere, frame(6000, Some(3000)))).await,
        "400 VALIDATION: recordingFrame.recordingId",
    );
    for input in [frame(6000, Some(3250)), frame(1000, Some(0))] {
        server.add("assets.upload", &thread, input).await;
    }
}

#[tokio::test]
async fn a_frame_of_a_withheld_video_waits_for_review() {
    let server = Server::start().await;
    let thread = server.thread("Broken").await;
    let video = server.put_video(&thread, b"frame").await;
    let recording = samples::filmed(samples::saying("hello"), &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    let moment = json!({"recordingFrame": {"recordingId": recording["id"], "atMs": 1500, "videoTimeMs": 1500}});
    let frame = samples::with(samples::screenshot(), moment);
    let state = async || server.add("assets.upload", &thread, frame.clone()).await["asset"]["redaction"].take();
    assert_eq!(state().await, "reviewed");
    server.succeed(&["media", "reject", id(&video)]);
    assert_eq!(state().await, "pending");
}

async fn a_revision_keeps_the_earlier_version_and_exports_with_its_point(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let thread = server.thread("Broken").await;
    let recording = samples::filmed(samples::saying("hello"), &server.put_video(&thread, b"frame").await);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    let moment = json!({"recordingFrame": {"recordingId": recording["id"], "atMs": 1500, "videoTimeMs": 1500}});
    let first =
        server.add("assets.upload", &thread, samples::with(samples::screenshot(), moment)).await["asset"].take();
    let markup = json!([{"tool": "ellipse", "points": [{"x": 0.25, "y": 0.25}, {"x": 0.5, "y": 0.75}]}]);
    let point = json!({"id": unique(), "body": "Ask ada@post.example", "x": 0.5, "y": 0.5});
    let revise = json!({
        "imageBase64": samples::base64(&samples::png(50, 30)), "replacesAssetId": first["id"], "markup": markup,
        "point": point, "redaction": "reviewed",
    });
    let second = server.add("assets.upload", &thread, revise.clone()).await;
    assert_starts(server.refusal("assets.upload", &samples::to(&thread, revise)).await, "409 CONFLICT");
    assert_eq!(second["asset"]["author"], thread["author"]);
    assert_eq!((&second["asset"]["baseAssetId"], &second["thread"]["assets"][1]), (&first["id"], &second["asset"]));
    let old = server.call("assets.get", &json!({"assetId": first["id"], "includeImage": true})).await;
    assert_eq!((&old["supersededBy"], &old["image"]["mimeType"]), (&second["asset"]["id"], &json!("image/webp")));
    assert_eq!(server.download(ADMIN_KEY, url(&first)).await, (200, samples::png(40, 30)));

    server.settled(&recording).await;
    assert_eq!(server.rows(&["export", id(&recording), "--out", "evidence"])[0]["complete"], true);
    server.succeed(&["verify", "evidence"]);
    let read = |path: &str| fs::read(server.path("evidence").join(path)).unwrap();
    let index: Value = serde_json::from_slice(&read("frames/index.json")).unwrap();
    assert_eq!(
        (&index[0]["annotation"]["body"], &index[0]["markup"], &index[1]),
        (&json!("Ask [email#1]"), &markup, &Value::Null)
    );
    assert_eq!(
        (read("frames/frame-001-1500ms.png"), read("video.webm")),
        (samples::png(50, 30), samples::webm(b"frame"))
    );

    let without_media = server.key(&["--scope", "recordings.export,threads.get"]);
    let partial = server.rows(&["export", id(&recording), "--out", "partial", "--key", &without_media]).remove(0);
    assert!(
        partial["complete"] == false
            && partial["warnings"].to_string().matches("lacks the scope assets.get").count() == 2
    );
    assert_eq!(server.download(ADMIN_KEY, &format!("/api/assets/{}", id(&recording))).await.0, 404);
}

async fn what_is_not_cleared_reaches_only_a_reviewer(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let thread = server.thread("Broken").await;
    let [uploader, viewer, reviewer] = ["uploader", "viewer", "reviewer"].map(|role| server.key(&["--role", role]));
    let state = async |key: &str, fields: Value| {
        let input = samples::to(&thread, samples::with(samples::screenshot(), fields));
        server.post(key, "assets.upload", &input).await.1["data"]["asset"]["redaction"].take()
    };
    server.write("cart.png", samples::png(40, 30));
    let asset = server.rows(&["media", "add", id(&thread), "cart.png"]).remove(0);
    let reach = async || {
        let preview =
            server.post(&viewer, "assets.get", &json!({"assetId": asset["id"], "includeImage": true})).await.0;
        let is_bundled = bundles::files(&server, &thread).await.contains_key(&format!("assets/{}.png", id(&asset)));
        assert_eq!(bundles::manifest(&server, &thread).await["complete"], is_bundled);
        (
            server.download(&viewer, url(&asset)).await.0,
            preview,
            server.download(&reviewer, url(&asset)).await.0,
            is_bundled,
        )
    };
    assert_eq!(reach().await, (403, 403, 200, false));
    fails(&mut server.command(&["media", "approve", id(&asset), "--key", &viewer]), 1, &["assets.review"]);
    server.succeed(&["media", "approve", id(&asset), "--key", &reviewer]);
    assert_eq!(reach().await, (200, 200, 200, true));
    server.succeed(&["media", "reject", id(&asset), "--key", &reviewer]);
    assert_eq!(reach().await, (403, 403, 200, false));
    assert_eq!(server.rows(&["audit", "--action", "approved"])[0]["actorName"], "reviewer");
    assert_eq!(state(&uploader, json!({"replacesAssetId": asset["id"]})).await, "pending");
    server.succeed(&["media", "approve", id(&asset)]);
    server.succeed(&["media", "reject", id(&server.rows(&["media", "list", "--redaction", "pending"])[0])]);
    assert_eq!(reach().await, (403, 403, 200, false), "an earlier version");
    for (claim, wanted) in [(None, "pending"), (Some("sanitized"), "pending"), (Some("reviewed"), "reviewed")] {
        assert_eq!(state(&uploader, json!({"redaction": claim})).await, wanted);
    }

    server.write("policy.toml", "[media]\napproval = true\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    let arguments = samples::to(&thread, samples::with(samples::screenshot(), json!({"redaction": "reviewed"})));
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "assets_upload", "arguments": arguments}});
    let by_agent = server.to(Method::POST, "/mcp").bearer_auth(ADMIN_KEY).header("content-type", "application/json");
    assert_eq!(answer(by_agent.body(call.to_string())).await.1["result"]["_meta"]["error"]["code"], "FORBIDDEN");
    for key in [&uploader, &reviewer] {
        for claim in [None, Some("reviewed"), Some("sanitized")] {
            assert_eq!(state(key, json!({"redaction": claim})).await, "pending");
        }
    }
    assert_eq!(server.rows(&["media", "list", "--redaction", "pending"]).len(), 8);
    server.succeed(&["media", "approve", "--thread", id(&thread), "--key", &reviewer]);
    assert_eq!(server.rows(&["media", "list", "--redaction", "pending"]), [(); 0].map(Value::from));
    assert_eq!(server.rows(&["media", "list", "--redaction", "rejected"]).len(), 2);
}

on_both_back_ends!(
    a_revision_keeps_the_earlier_version_and_exports_with_its_point,
    what_is_not_cleared_reaches_only_a_reviewer
);
