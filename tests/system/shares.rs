//! A share link reads one thread, for a time.

use serde_json::{Value, json};

use crate::{access, harness::*, samples};

on_both_back_ends!(a_link_ends_with_its_time_its_revocation_its_maker_or_its_thread);

fn token(share: &Value) -> &str {
    share["token"].as_str().unwrap()
}

#[tokio::test]
async fn a_link_reads_its_own_thread_and_does_nothing_else() {
    let server = Server::start().await;
    let (ours, theirs) = (access::universal_input(&server).await, access::universal_input(&server).await);
    let share = server.call("shares.create", &json!({"threadId": ours["threadId"]})).await;
    let reads = [
        "threads.get",
        "recordings.list",
        "recordings.status",
        "recordings.get",
        "recordings.events",
        "recordings.digest",
        "recordings.stack",
        "recordings.assets",
        "assets.get",
    ];
    for spec in playhead_contract::operations::ALL {
        let got = [&ours, &theirs].map(|input| access::status(&server, token(&share), spec.name, input));
        let wanted = match spec.name {
            // Each run has a thread of its own.
            "runs.get" => [404, 404],
            // The recording has no request.
            "recordings.tracing" => [404, 404],
            name if reads.contains(&name) => [200, 404],
            _ => [403, 403],
        };
        assert_eq!(futures::future::join_all(got).await, wanted, "{}", spec.name);
    }
    assert_eq!(server.post(token(&share), "recordings.list", &json!({})).await.0, 403);

    let get = async |path: String| server.download(token(&share), &path).await.0;
    let file = |input: &Value| format!("/api/assets/{}", input["assetId"].as_str().unwrap());
    assert_eq!([get(file(&ours)).await, get(file(&theirs)).await], [200, 404]);
    assert_eq!(get(format!("/api/threads/{}/archive", ours["threadId"].as_str().unwrap())).await, 403);
    server.call("assets.review", &json!({"assetId": ours["assetId"], "redaction": "rejected"})).await;
    assert_eq!(get(file(&ours)).await, 403);
    let sign_in = server.to(reqwest::Method::POST, "/api/session").header("origin", &server.url);
    assert_eq!(answer(sign_in.body(json!({"key": token(&share)}).to_string())).await.0, 401);
    assert_eq!(answer(server.to(reqwest::Method::POST, "/mcp").bearer_auth(token(&share))).await.0, 401);

    let trail = server.call("audit.list", &json!({"actorId": share["id"], "targetId": ours["threadId"]})).await;
    assert_eq!(trail["items"][0]["actorName"], "link shared by administrator");
    assert!(server.files_holding(token(&share)).is_empty());
}

#[tokio::test]
async fn a_link_gives_no_more_than_its_maker_has() {
    let server = Server::start().await;
    let input = json!({"threadId": server.thread("The cart is wrong").await["id"]});
    let blind = server.key(&["--scope", "shares.create,threads.get"]);
    assert_eq!(server.post(&blind, "shares.create", &input).await.0, 403);
    let brief = server.rows(&["key", "create", "--role", "reviewer", "--expires", "1h"]).remove(0);
    let (_, made) = server.post(brief["key"].as_str().unwrap(), "shares.create", &input).await;
    assert_eq!(made["data"]["expiresAt"], brief["expiresAt"]);
    for wrong in [json!({"expiresInSeconds": 0}), json!({"expiresInSeconds": 7_776_001}), json!({"expiresIn": 60})] {
        assert_starts(server.refusal("shares.create", &samples::with(input.clone(), wrong)).await, "400 VALIDATION");
    }
}

async fn a_link_ends_with_its_time_its_revocation_its_maker_or_its_thread(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let thread = json!({"threadId": server.thread("The cart is wrong").await["id"]});
    let maker = server.rows(&["key", "create", "--role", "reviewer"]).remove(0);
    let mut shares = Vec::new();
    for (key, seconds) in
        [(ADMIN_KEY, 9000), (maker["key"].as_str().unwrap(), 9000), (ADMIN_KEY, 3600), (ADMIN_KEY, 9000)]
    {
        let input = samples::with(thread.clone(), json!({"expiresInSeconds": seconds}));
        shares.push(server.post(key, "shares.create", &input).await.1["data"].take());
    }
    let statuses = async |server: &Server| {
        let reads = shares.iter().map(async |share| server.post(token(share), "threads.get", &thread).await.0);
        futures::future::join_all(reads).await
    };
    assert_eq!(statuses(&server).await, [200; 4]);

    server.call("shares.revoke", &json!({"shareId": shares[0]["id"]})).await;
    server.succeed(&["key", "revoke", id(&maker)]);
    assert_eq!(statuses(&server).await, [401, 401, 200, 200]);
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "3700")]).await;
    assert_eq!(statuses(&server).await, [401, 401, 401, 200]);
    let listed = server.call("shares.list", &thread).await["items"].take();
    assert!(
        listed.as_array().unwrap().len() == 1 && listed[0]["id"] == shares[3]["id"] && listed[0]["token"].is_null()
    );
    for (action, count) in [("shared", 4), ("unshared", 1)] {
        assert_eq!(
            server.call("audit.list", &json!({"action": action})).await["items"].as_array().unwrap().len(),
            count
        );
    }
    server.call("threads.delete", &thread).await;
    assert_eq!(statuses(&server).await, [401; 4]);
}
