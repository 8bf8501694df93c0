//! A point or a frame can be deleted, by its maker or an administrator.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_frame_is_erased_in_all_its_versions_with_its_points);

/// Gives the image's new version, and the point.
async fn annotate(server: &Server, key: &str, (thread, image): (&Value, &Value), body: &str) -> (Value, Value) {
    let point = json!({"id": unique(), "body": body, "x": 0.5, "y": 0.5});
    let input = samples::with(samples::screenshot(), json!({"replacesAssetId": image["id"], "point": point}));
    let (status, mut reply) = server.post(key, "assets.upload", &samples::to(thread, input)).await;
    assert_eq!(status, 200, "{reply}");
    (reply["data"]["asset"].take(), point)
}

async fn image_on(server: &Server, thread: &Value) -> Value {
    server.add("assets.upload", thread, samples::screenshot()).await["asset"].take()
}

async fn points_of(server: &Server, thread: &Value) -> Value {
    let thread = server.call("threads.get", &json!({"threadId": thread["id"]})).await;
    thread["context"]["annotations"].as_array().unwrap().iter().map(|it| json!([it["number"], it["body"]])).collect()
}

async fn a_frame_is_erased_in_all_its_versions_with_its_points(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (thread, marker) = (server.thread("Broken").await, samples::marker());
    let (doomed, kept) = (image_on(&server, &thread).await, image_on(&server, &thread).await);
    let (version, _) = annotate(&server, ADMIN_KEY, (&thread, &doomed), &marker).await;
    annotate(&server, ADMIN_KEY, (&thread, &kept), "Stays").await;

    let erasure = server.call("assets.delete", &json!({"assetId": version["id"]})).await;
    for image in [&doomed, &version] {
        assert_starts(server.refusal("assets.get", &json!({"assetId": image["id"]})).await, "404");
    }
    assert_eq!(points_of(&server, &thread).await, json!([[2, "Stays"]]));
    let of_erasure = json!({"erasureId": erasure["id"]});
    eventually("the receipt", async || server.call("erasures.get", &of_erasure).await["receipt"].as_object().map(drop))
        .await;
    assert_eq!((server.sealed_files().len(), server.places_holding(&marker).await), (2, Vec::new()));
}

#[tokio::test]
async fn a_reviewer_removes_only_their_own_and_nobody_what_is_held() {
    let server = Server::start().await;
    let (thread, reviewer) = (server.thread("Broken").await, server.key(&["--role", "reviewer"]));
    let (image, of_admin) = annotate(&server, ADMIN_KEY, (&thread, &image_on(&server, &thread).await), "One").await;
    let (image, own) = annotate(&server, &reviewer, (&thread, &image), "Two").await;
    let (image, last) = annotate(&server, &reviewer, (&thread, &image), "Three").await;
    let remove = async |key, point: &Value| {
        server.post(key, "threads.removePoint", &json!({"threadId": thread["id"], "pointId": point["id"]})).await.0
    };
    let of_image = json!({"assetId": image["id"]});
    assert_eq!(
        [remove(&reviewer, &of_admin).await, server.post(&reviewer, "assets.delete", &of_image).await.0],
        [403; 2]
    );
    assert_eq!([remove(&reviewer, &own).await, remove(&reviewer, &own).await], [200; 2]);
    assert_eq!(points_of(&server, &thread).await, json!([[null, "One"], [3, "Three"]]));

    server.succeed(&["hold", "place", "--thread", id(&thread), "--reason", "Case 17"]);
    assert_eq!([remove(ADMIN_KEY, &last).await, server.post(ADMIN_KEY, "assets.delete", &of_image).await.0], [409; 2]);
}
