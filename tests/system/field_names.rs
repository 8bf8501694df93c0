//! No field is ignored where that would give a wrong answer.

use playhead_contract::operations;
use serde_json::json;

use crate::{harness::*, samples};

#[tokio::test]
async fn every_read_refuses_a_field_that_it_does_not_know() {
    let server = Server::start().await;
    for spec in operations::ALL.iter().filter(|spec| !spec.writes) {
        let refusal = server.refusal(spec.name, &json!({"colour": "teal"})).await;
        assert!(refusal.starts_with("400 VALIDATION: colour: is not a field here"), "{}: {refusal}", spec.name);
    }
    assert!(!server.refusal("threads.list", &json!({"ada@post.example": 1})).await.contains("ada"));
    assert_starts(server.refusal("threads.list?subjectId=ada", &json!({})).await, "400 VALIDATION");
}

#[tokio::test]
async fn a_write_refuses_a_slip_and_says_whether_it_has_a_subject() {
    let server = Server::start().await;
    let (thread, recording) = (server.thread("Broken").await, json!({"recording": samples::saying("hello")}));
    for (operation, input) in [
        ("recordings.upload", samples::to(&thread, recording.clone())),
        ("assets.upload", samples::to(&thread, samples::screenshot())),
        ("threads.create", samples::thread(&server.project().await, "Broken")),
    ] {
        for slip in ["subjectID", "subject_id", "subject"] {
            let refusal = server.refusal(operation, &samples::with(input.clone(), json!({slip: "ada"}))).await;
            assert_starts(refusal, "400 VALIDATION: subjectId:");
        }
    }
    let nested = samples::with(
        samples::screenshot(),
        json!({"recordingFrame": {"recordingId": unique(), "atMs": 1, "videoTimeMS": 1}}),
    );
    assert_starts(
        server.refusal("assets.upload", &samples::to(&thread, nested)).await,
        "400 VALIDATION: recordingFrame.videoTimeMs:",
    );

    let of_another_client = samples::with(recording, json!({"clientVersion": "4.2"}));
    assert_eq!(server.add("recordings.upload", &thread, of_another_client).await["hasSubject"], false);
    let named = samples::with(samples::screenshot(), json!({"subjectId": "ada"}));
    assert_eq!(server.add("assets.upload", &thread, named).await["hasSubject"], true);
}
