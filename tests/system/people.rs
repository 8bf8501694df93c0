//! A reply may name a colleague, but not a person whom the thread's recordings showed.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_later_reply_loses_the_recorded_names_until_the_recording_is_erased);

pub(crate) async fn reply(server: &Server, thread: &Value, body: &str) -> Value {
    let thread = server.call("threads.get", &json!({"threadId": thread})).await;
    let replies = server.add("threads.reply", &thread, json!({"body": body})).await["replies"].take();
    replies.as_array().unwrap().last().unwrap()["body"].clone()
}

async fn a_later_reply_loses_the_recorded_names_until_the_recording_is_erased(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let recording = samples::saying("Thandiwe Mokoena cannot pay");
    let upload = server.upload_of(&recording).await;
    server.call("recordings.upload", &upload).await;
    server.settled(&recording).await;

    let body = "Priya Natarajan spoke to Thandiwe Mokoena";
    assert_eq!(reply(&server, &upload["threadId"], body).await, "Priya Natarajan spoke to [name#1]");
    assert_eq!(server.places_holding("Mokoena").await, Vec::<String>::new());
    assert_eq!(reply(&server, &server.thread("Another").await["id"], body).await, body);

    let hashes = async || server.catalog_rows("SELECT hashes FROM recorded_people").await.concat();
    let kept = hashes().await;
    assert_eq!(kept.len(), 1);
    server.succeed(&["delete", id(&recording), "--wait"]);
    assert_eq!(server.places_holding(&kept[0]).await, Vec::<String>::new());
    assert_eq!(hashes().await, Vec::<String>::new());
}
