//! An access request gives exactly what the person's erasure would cover.

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};

use crate::{archives, bundles, harness::*, samples};

on_both_back_ends!(a_person_gets_all_of_theirs_and_none_of_anothers);

async fn thread_of(server: &Server, subject: &str) -> Value {
    server
        .call(
            "threads.create",
            &samples::with(
                samples::thread(&server.project().await, "Broken"),
                json!({"subjectId": subject, "diagnostics": archives::packet(&format!("logged for {subject}"))}),
            ),
        )
        .await
}

async fn record(server: &Server, thread: &Value, subject: Option<&str>, words: &str) -> Value {
    let recording = samples::saying(words);
    server.add("recordings.upload", thread, json!({"recording": recording, "subjectId": subject})).await;
    server.settled(&recording).await
}

async fn a_person_gets_all_of_theirs_and_none_of_anothers(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (own, shared) = (thread_of(&server, "bob").await, thread_of(&server, "ann").await);
    server.thread("Nobody's").await;
    let bobs = [
        record(&server, &own, None, "first of his").await,
        record(&server, &shared, Some("bob"), "second of his").await,
    ];
    let anns = record(&server, &shared, None, "hers alone").await;
    let image = server.add("assets.upload", &own, samples::screenshot()).await["asset"].take();
    server.add("assets.upload", &shared, samples::screenshot()).await;
    server.add("notes.create", &own, json!({"body": "Called twice"})).await;

    let (found, plan) = (
        server.rows(&["subject", "bob"]).remove(0),
        server.rows(&["delete", "--subject", "bob", "--dry-run"]).remove(0),
    );
    for (kind, wanted) in [
        ("threads", json!([own["id"]])),
        ("clearedThreads", json!([shared["id"]])),
        ("recordings", json!([bobs[0]["id"], bobs[1]["id"]])),
        ("assets", json!([image["id"]])),
    ] {
        assert_eq!([&found[kind], &plan[kind]], [&wanted; 2], "{kind}");
    }
    for (subject, threads, recordings) in [("bob", 2, 2), ("ann", 1, 1), ("nobody", 0, 0)] {
        assert_eq!(server.call("threads.list", &json!({"subjectId": subject})).await["total"], threads);
        assert_eq!(server.rows(&["search", "--subject", subject]).len(), recordings);
    }

    assert_eq!(server.rows(&["subject", "bob", "--out", "bob.tar.gz"])[0]["complete"], true);
    server.write("key.pem", server.succeed(&["public-key"]));
    server.succeed(&["verify", "bob.tar.gz", "--public-key", "key.pem"]);
    let files: BTreeMap<_, _> = bundles::unpack(&fs::read(server.path("bob.tar.gz")).unwrap()).into_iter().collect();
    let all: String = files.values().map(|content| text(content)).collect();
    assert!(
        ["first of his", "second of his", "Called twice", "logged for bob"].iter().all(|words| all.contains(words))
    );
    assert!(!all.contains("hers alone") && !all.contains("logged for ann") && !all.contains(id(&anns)));
    let images: Vec<_> = files.keys().filter(|path| path.ends_with(".png")).collect();
    assert_eq!(images, [&format!("threads/{}/assets/{}.png", id(&own), id(&image))]);
    fails(&mut server.command(&["subject", "Bob", "--out", "none.tar.gz"]), 1, &["spelling"]);
    let reviewer = server.key(&["--role", "reviewer"]);
    fails(
        &mut server.command(&["subject", "bob", "--out", "none.tar.gz", "--project", "default", "--key", &reviewer]),
        1,
        &["subjects.get"],
    );

    server.read(&anns).await;
    server.succeed(&["delete", "--subject", "bob", "--wait"]);
    assert_eq!(server.read(&anns).await["events"][1]["data"]["args"][0], "hers alone");
    assert!(
        server.call("threads.get", &json!({"threadId": shared["id"]})).await.to_string().contains("logged for ann")
    );
    let trail = server.rows(&["audit", "--subject", "bob"]);
    let has =
        |action: &str, target: &Value| trail.iter().any(|it| it["action"] == action && it["targetId"] == target["id"]);
    assert!(has("exported", &bobs[1]) && has("erased", &bobs[0]) && !has("read", &anns));
    assert!(trail.iter().any(|it| it["operation"] == "subjects.bundle" && it["targetKind"] == "subject"));
}

#[tokio::test]
async fn the_usual_project_does_not_answer_for_a_person_whom_another_has() {
    let server = Server::start().await;
    server.succeed(&["project", "create", "shop"]);
    server.write("visit.json", samples::saying("hello").to_string());
    server.succeed(&["import", "visit.json", "--project", "shop", "--subject", "cy"]);
    for command in [&["delete", "--subject", "cy", "--wait"][..], &["subject", "cy"]] {
        fails(&mut server.command(command), 1, &["shop", "--project"]);
    }
    assert_eq!(server.rows(&["erasure", "list"]).len(), 0);
}
