//! What was held, revoked or set after a backup outlasts its restore. Where that is not known, nothing is swept.

use std::fs;

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(later_decisions_outlast_a_restore, nothing_is_swept_where_later_holds_are_not_known);

const SWEEPING_LATER: [(&str, &str); 2] = [("PLAYHEAD_SWEEP_SECONDS", "1"), ("PLAYHEAD_CLOCK_AHEAD_SECONDS", "172800")];

/// Gives the copy of a cluster's catalog.
async fn back_up(server: &mut Server) -> Option<String> {
    let Some(url) = server.setting("PLAYHEAD_CATALOG_URL").map(String::from) else {
        server.succeed(&["backup", "--out", "backup"]);
        return None;
    };
    server.terminate().await;
    let copy = copy_postgres_catalog(&url).await;
    server.restart(&[]).await;
    Some(copy)
}

async fn restore(server: &mut Server, copy: Option<String>) {
    server.terminate().await;
    match copy {
        Some(url) => server.env.push(("PLAYHEAD_CATALOG_URL", url)),
        None => drop(server.succeed(&["restore", "backup", "--replace"])),
    }
}

async fn later_decisions_outlast_a_restore(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (held, freed) =
        (server.upload(&samples::saying("Project Kestrel")).await, server.upload(&samples::saying("freed")).await);
    let (thread, key) = (server.thread("Shared").await, server.rows(&["key", "create", "--role", "viewer"]).remove(0));
    let image = server.add("assets.upload", &thread, samples::screenshot()).await["asset"].take();
    let link = server.call("shares.create", &json!({"threadId": thread["id"]})).await;
    let released = server.rows(&["hold", "place", "--reason", "Over", "--recording", id(&freed)]).remove(0);
    server.succeed(&["retention", "set", "--events", "1d", "--media", "1d"]);
    let copy = back_up(&mut server).await;

    let hold = server.rows(&["hold", "place", "--reason", "Case quillwort", "--recording", id(&held)]).remove(0);
    server.succeed(&["hold", "release", id(&released)]);
    server.succeed(&["key", "revoke", id(&key)]);
    server.call("shares.revoke", &json!({"shareId": link["id"]})).await;
    server.succeed(&["media", "reject", id(&image)]);
    for period in ["2d", "90d"] {
        server.succeed(&["retention", "set", "--media", period]);
    }
    server.write("policy.toml", "[[custom]]\nname = 'codename'\npattern = 'Kestrel'\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    let decisions = files_under(&server.lake().join("_decisions"));
    assert!(decisions.iter().all(|file| !text(&fs::read(file).unwrap()).contains("quillwort")));
    restore(&mut server, copy).await;

    server.restart(&SWEEPING_LATER).await;
    eventually("the sweep", async || server.rows(&["erasure", "list"]).pop()).await;
    assert_eq!(server.rows(&["erasure", "list"])[0]["recordings"], json!([freed["id"]]));
    assert_eq!(server.rows(&["hold", "list"]), [hold]);
    for secret in [&key["key"], &link["token"]] {
        assert_eq!(
            server.post(secret.as_str().unwrap(), "threads.get", &json!({"threadId": thread["id"]})).await.0,
            401
        );
    }
    assert_eq!(server.rows(&["media", "list"])[0]["redaction"], "rejected");
    let periods = server.rows(&["retention", "show"]).remove(0);
    assert_eq!([&periods["media"], &periods["awaitsConfirmation"]], [&json!("90d"), &json!(false)]);
    assert_eq!(server.upload(&samples::saying("Kestrel")).await["events"][1]["data"]["args"][0], "[codename#1]");

    let before = files_under(&server.lake().join("_decisions"));
    server.succeed(&["hold", "release", id(&server.rows(&["hold", "list"])[0])]);
    // The release takes the place of the hold, and of its reason.
    let after = files_under(&server.lake().join("_decisions"));
    assert!(after.len() == before.len() && after != before);
    server.succeed(&["delete", "--whole-project", "--project", "default", "--wait"]);
    // The records' beginning and the revoked key belong to no project.
    assert_eq!(files_under(&server.lake().join("_decisions")).len(), 2);
}

#[tokio::test]
async fn a_policy_that_was_applied_is_applied_again() {
    let mut server = Server::start().await;
    let recording = server.upload(&samples::saying("Project Kestrel")).await;
    back_up(&mut server).await;
    server.write("policy.toml", "[[custom]]\nname = 'codename'\npattern = 'Kestrel'\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    restore(&mut server, None).await;
    server.restart(&[]).await;
    eventually("the policy", async || (!server.read(&recording).await.to_string().contains("Kestrel")).then_some(()))
        .await;
}

#[tokio::test]
async fn a_rejection_that_was_restored_is_undone_whole() {
    let mut server = Server::start().await;
    let thread = server.thread("Broken").await;
    let video = server.put_video(&thread, b"frame").await;
    let recording = samples::filmed(samples::saying("hello"), &video);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    let frame = json!({"recordingFrame": {"recordingId": recording["id"], "atMs": 1500, "videoTimeMs": 1500}});
    server.add("assets.upload", &thread, samples::with(samples::screenshot(), frame)).await;
    back_up(&mut server).await;
    server.succeed(&["media", "reject", id(&video)]);
    restore(&mut server, None).await;
    server.restart(&[]).await;
    let count = |state| server.rows(&["media", "list", "--redaction", state]).len();
    assert_eq!(count("rejected"), 2);
    server.succeed(&["media", "approve", id(&video)]);
    assert_eq!(count("reviewed"), 2);
}

async fn nothing_is_swept_where_later_holds_are_not_known(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let recording = server.upload(&samples::saying("held")).await;
    server.succeed(&["retention", "set", "--events", "1d"]);
    let (copy, before) = (back_up(&mut server).await, files_under(&server.lake().join("_decisions")));
    server.succeed(&["hold", "place", "--reason", "Case 17"]);
    server.terminate().await;
    // The store goes back to the same moment, or the whole folder is lost.
    match copy {
        Some(_) => files_under(&server.lake().join("_decisions"))
            .iter()
            .filter(|it| !before.contains(it))
            .for_each(|it| server.lose(it)),
        None => fs::remove_dir_all(server.data()).unwrap(),
    }
    match copy {
        Some(url) => server.env.push(("PLAYHEAD_CATALOG_URL", url)),
        None => drop(server.succeed(&["restore", "backup"])),
    }

    for _ in ["the first start", "a later one"] {
        server.restart(&SWEEPING_LATER).await;
        fails(&mut server.command(&["retention", "sweep"]), 1, &["retention confirm"]);
    }
    if server.setting("PLAYHEAD_CATALOG_URL").is_none() {
        restore(&mut server, None).await;
        server.restart(&SWEEPING_LATER).await;
    }
    assert!(text(&server.operator(&["doctor"]).output().unwrap().stdout).contains("retention confirm"));
    let hold = server.rows(&["hold", "place", "--reason", "Case 17"]).remove(0);
    server.succeed(&["retention", "confirm"]);
    assert_eq!((server.read(&recording).await, server.rows(&["erasure", "list"])), (recording, Vec::<Value>::new()));
    server.succeed(&["hold", "release", id(&hold)]);
    eventually("the sweep", async || server.rows(&["erasure", "list"]).pop()).await;
}
