//! A verdict covers every file with the same pixels, and a share link gets only what the thread shows.

use serde_json::{Value, json};

use crate::{bundles, harness::*, samples};

on_both_back_ends!(a_verdict_on_a_video_covers_its_frames);

async fn review(server: &Server, asset: &Value, verdict: &str) {
    server.call("assets.review", &json!({"assetId": asset["id"], "redaction": verdict})).await;
}

fn states(server: &Server) -> Vec<Value> {
    server.rows(&["media", "list"]).into_iter().map(|mut asset| asset["redaction"].take()).collect()
}

async fn a_verdict_on_a_video_covers_its_frames(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let thread = server.thread("Broken").await;
    let video = server.put_video(&thread, b"frame").await;
    let recording = samples::filmed(samples::saying("hello"), &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    let moment = json!({"recordingId": recording["id"], "atMs": 1500, "videoTimeMs": 1500});
    let add = async |fields| {
        server.add("assets.upload", &thread, samples::with(samples::screenshot(), fields)).await["asset"].take()
    };
    add(json!({"recordingFrame": moment})).await;
    add(json!({"recordingFrame": moment, "redaction": null})).await;
    review(&server, &add(json!({"recordingFrame": moment})).await, "rejected").await;
    add(json!({"redaction": null})).await;

    review(&server, &video, "rejected").await;
    assert_eq!(states(&server), ["rejected", "rejected", "rejected", "rejected", "pending"]);
    // Each of these says `reviewed`.
    let later = add(json!({"recordingFrame": moment})).await;
    add(json!({"replacesAssetId": later["id"]})).await;
    server.succeed(&["media", "approve", "--thread", id(&thread)]);
    assert_eq!(states(&server)[4..], ["reviewed", "pending", "pending"]);
    review(&server, &video, "reviewed").await;
    assert_eq!(states(&server), ["reviewed", "reviewed", "reviewed", "rejected", "reviewed", "reviewed", "reviewed"]);
    let stale = json!({"threadId": thread["id"], "revision": 2});
    assert_starts(server.refusal("assets.approveAll", &stale).await, "409 CONFLICT");
}

#[tokio::test]
async fn an_approval_undoes_a_rejection_whole_and_a_link_gets_only_the_marked_version() {
    let server = Server::start().await;
    let thread = server.thread("Broken").await;
    let original = server.add("assets.upload", &thread, samples::screenshot()).await["asset"].take();
    let again = samples::with(samples::screenshot(), json!({"replacesAssetId": original["id"]}));
    let marked = server.add("assets.upload", &thread, again).await["asset"].take();
    review(&server, &marked, "rejected").await;
    assert_eq!(states(&server), ["rejected", "rejected"]);
    review(&server, &marked, "reviewed").await;
    assert_eq!(bundles::manifest(&server, &thread).await["complete"], true);

    let link = server.call("shares.create", &json!({"threadId": thread["id"]})).await;
    let token = link["token"].as_str().unwrap();
    for (asset, status) in [(&marked, 200), (&original, 404)] {
        assert_eq!(server.download(token, asset["url"].as_str().unwrap()).await.0, status);
        assert_eq!(
            server.post(token, "assets.get", &json!({"assetId": asset["id"], "includeImage": true})).await.0,
            status
        );
    }
}
