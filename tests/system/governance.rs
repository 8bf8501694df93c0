//! Holds say what they cover, policies what they were edited from, and the trail has all of it.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_hold_says_how_much_it_covers, two_administrators_lose_no_rule_and_apply_what_they_saw);

fn trail(server: &Server, action: &str) -> Vec<Value> {
    let entry = |it: Value| json!([it["actorName"], it["targetKind"], it["targetId"]]);
    server.rows(&["audit", "--action", action]).into_iter().map(entry).collect()
}

async fn a_hold_says_how_much_it_covers(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (thread, other) = (server.thread("Broken").await, server.upload(&samples::saying("other")).await);
    let recording = samples::filmed(samples::saying("hello"), &server.put_video(&thread, b"frame").await);
    server.add("recordings.upload", &thread, json!({"recording": recording, "subjectId": "ada"})).await;
    server.add("assets.upload", &thread, samples::screenshot()).await;
    let place = |flags: &[&str]| server.command(&[&["hold", "place", "--reason", "Case 17", "--json"], flags].concat());
    for (target, [threads, recordings, assets]) in [
        (&[][..], [2, 2, 2]),
        (&["--subject", "ada"], [1, 1, 2]),
        (&["--thread", id(&thread)], [1, 1, 2]),
        (&["--recording", id(&recording)], [1, 1, 1]),
        (&["--subject", "Ada"], [0, 0, 0]),
    ] {
        let covers = json_lines(&succeeds(place(target).arg("--dry-run")))[0]["covers"].take();
        assert_eq!(
            covers,
            json!({"threads": threads, "recordings": recordings, "assets": assets, "archives": 0}),
            "{target:?}"
        );
    }
    fails(&mut place(&["--subject", "Ada"]), 1, &["COVERS_NOTHING"]);
    assert_eq!(server.rows(&["hold", "list"]).len(), 0);
    succeeds(&mut place(&["--subject", "Ada", "--confirm-empty"]));
    server.add("recordings.upload", &thread, json!({"recording": samples::saying("later"), "subjectId": "Ada"})).await;
    assert_eq!(server.rows(&["hold", "list"])[0]["covers"]["recordings"], 2);

    server.call("recordings.delete", &json!({"recordingId": other["id"], "dryRun": true})).await;
    server.call("threads.delete", &json!({"threadId": thread["id"], "dryRun": true})).await;
    assert_eq!(trail(&server, "blocked"), [json!(["administrator", "thread", thread["id"]])]);
}

async fn two_administrators_lose_no_rule_and_apply_what_they_saw(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let second = server.key(&["--role", "admin", "--name", "second"]);
    for name in ["one", "two"] {
        server.write(name, format!("[[custom]]\nname = '{name}'\npattern = '{name}-[0-9]+'\n"));
    }
    server.succeed(&["policy", "set", "one", "--base-version", "0"]);
    for unseen in [&["set", "two", "--base-version", "0"][..], &["set", "two"], &["apply"]] {
        fails(server.command(&["policy", "--key", &second]).args(unseen), 1, &["version 1"]);
    }
    server.succeed(&["policy", "set", "two", "--base-version", "1", "--key", &second]);
    fails(&mut server.command(&["policy", "apply", "--version", "1"]), 1, &["version 2"]);
    assert_eq!(server.rows(&["policy", "apply", "--version", "2"])[0]["version"], 2);
    assert_eq!(
        trail(&server, "configured"),
        [json!(["second", "policy", "2"]), json!(["administrator", "policy", "1"])]
    );
    assert_eq!(trail(&server, "applied"), [json!(["administrator", "policy", "2"])]);
}

#[tokio::test]
async fn the_last_administrator_goes_only_on_purpose_and_there_is_a_way_back() {
    let mut server = Server::start().await;
    let own = server.call("auth.me", &json!({})).await;
    let narrower = server.rows(&["key", "create", "--role", "admin"]).remove(0);
    fails(&mut server.command(&["key", "revoke", id(&own)]), 1, &["LAST_ADMINISTRATOR"]);
    server.succeed(&["key", "revoke", id(&narrower)]);
    assert_eq!(trail(&server, "revoked"), [json!(["administrator", "key", narrower["id"]])]);
    assert_eq!(
        trail(&server, "granted"),
        [json!(["administrator", "key", narrower["id"]]), json!(["operator", "key", own["id"]])]
    );

    server.succeed(&["key", "revoke", id(&own), "--confirm-last"]);
    server.restart(&[]).await;
    assert!(
        server.log().contains("PLAYHEAD_ADMIN_KEY") && server.post(ADMIN_KEY, "auth.me", &json!({})).await.0 == 401
    );
    let [new, newer] = ["a new secret for the way back in", "the secret that replaces a leaked one"];
    for (secret, replaced) in [(new, ADMIN_KEY), (newer, new)] {
        server.env.push(("PLAYHEAD_ADMIN_KEY", secret.into()));
        server.restart(&[]).await;
        assert_eq!(server.post(secret, "keys.list", &json!({})).await.0, 200);
        assert_eq!(server.post(replaced, "auth.me", &json!({})).await.0, 401);
    }
}

#[tokio::test]
async fn another_machines_postgres_must_show_a_certificate() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    // This address reaches the tests' own server, which has no TLS, and is not one of loopback.
    let url = new_postgres_catalog().await.replace("127.0.0.1", "0.0.0.0");
    fails(
        server.operator(&["serve", "--catalog-url", &url]).env("PLAYHEAD_LISTEN", "127.0.0.1:0"),
        1,
        &["TLS", "sslmode"],
    );
    server.restart(&[("PLAYHEAD_CATALOG_URL", &format!("{url}?sslmode=disable"))]).await;
}
