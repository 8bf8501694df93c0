//! Discussion, notes, drafts, lists, and the audit trail of their readers.

use serde_json::{Value, json};

use crate::{harness::*, samples};

async fn text_is_sanitized_together(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let [typed, posted, note] = [(); 3].map(|()| samples::marker());
    let thread = server.thread(&format!("I typed {typed}")).await;
    let reply = samples::to(&thread, json!({"revision": 1, "body": format!("So password={typed}\nand then {posted}")}));
    server.call("threads.reply", &reply).await;
    assert_eq!(server.call("threads.reply", &reply).await["revision"], 2);
    server.add("notes.create", &thread, json!({"body": format!("{note} \u{0} ada@post.example {posted}")})).await;
    let recording = samples::saying(&json!({"password": posted}).to_string());
    server.add("recordings.upload", &thread, json!({"revision": 2, "recording": recording})).await;
    server.settled(&recording).await;

    let of_thread = json!({"threadId": thread["id"]});
    let notes = server.call("notes.list", &of_thread).await.to_string();
    assert!(notes.contains(&note) && !notes.contains("ada@") && !notes.contains(&posted));
    let shown = [
        ("threads.get", of_thread.clone()),
        ("threads.list", json!({})),
        ("recordings.export", json!({"recordingId": recording["id"]})),
    ];
    for (operation, input) in shown {
        let output = server.call(operation, &input).await.to_string();
        assert!(
            output.contains("and then") && [&typed, &posted, &note].iter().all(|word| !output.contains(*word)),
            "{output}"
        );
    }
    assert_eq!(server.post(&server.key(&["--role", "viewer"]), "notes.list", &of_thread).await.0, 403);

    server.write("policy.toml", format!("[[custom]]\nname = \"code\"\npattern = \"{}.{{7}}\"\n", &note[..7]));
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    assert!(server.places_holding(&note).await.is_empty());
}

async fn a_list_pages_and_a_draft_counts_what_is_pending(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    let plain = server.thread("First").await;
    let draft = server
        .call(
            "threads.create",
            &samples::with(samples::thread(&server.project().await, "Second"), json!({"draft": true})),
        )
        .await;
    let draft =
        server.add("recordings.upload", &draft, json!({"recording": samples::saying("hello")})).await["thread"].take();
    assert_eq!(draft["pendingEvidence"], json!({"recordings": 1, "diagnostics": 0, "media": 0}));

    let list = async |input: Value| server.call("threads.list", &input).await;
    assert_eq!(list(json!({"limit": 1})).await, json!({"items": [draft], "total": 2, "nextOffset": 1}));
    assert_eq!(list(json!({"offset": 1})).await, json!({"items": [plain], "total": 2, "nextOffset": null}));
    assert_eq!(list(json!({"draft": false})).await["items"], json!([plain]));
    server.call("threads.publish", &json!({"threadId": draft["id"]})).await;
    assert_eq!(list(json!({"draft": true})).await["total"], 0);
}

async fn the_audit_trail_names_who_and_what_and_no_content(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let words = samples::marker();
    let recording = samples::saying(&words);
    let upload = server.upload_of(&recording).await;
    server.call("recordings.upload", &upload).await;
    server.settled(&recording).await;
    let key = server.key(&["--role", "analyst", "--name", "night shift"]);
    let as_analyst = |arguments: &[&str]| server.succeed(&[arguments, &["--key", &key]].concat());
    as_analyst(&["events", id(&recording)]);
    as_analyst(&["sql", &format!("SELECT '{words}' FROM events")]);
    as_analyst(&["export", id(&recording), "--out", "evidence"]);
    as_analyst(&["bundle", upload["threadId"].as_str().unwrap(), "--out", "thread.tar.gz"]);
    server.succeed(&["delete", id(&recording)]);

    let brief =
        |entry: &Value| ["actorName", "action", "operation"].map(|name| entry[name].as_str().unwrap()).join(", ");
    let wanted = [
        "administrator, erased, recordings.delete",
        "night shift, exported, threads.bundle",
        "night shift, exported, recordings.export",
        "night shift, read, recordings.events",
    ];
    assert_eq!(server.rows(&["audit", "--target", id(&recording)]).iter().map(brief).collect::<Vec<_>>(), wanted);
    let all = server.rows(&["audit"]);
    assert!(
        all.iter().any(|entry| brief(entry) == "night shift, read, sql.query")
            && !json!(all).to_string().contains(&words)
    );
    assert_eq!(server.call("audit.list", &json!({"after": all[1]["id"], "limit": 1})).await["items"], json!([all[2]]));
    fails(&mut server.command(&["audit", "--key", &key]), 1, &["audit.list"]);
}

on_both_back_ends!(
    text_is_sanitized_together,
    a_list_pages_and_a_draft_counts_what_is_pending,
    the_audit_trail_names_who_and_what_and_no_content
);
