//! The rows that outlast evidence can be given an end: empty threads, the audit trail and idempotency keys.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(each_goes_after_its_time_unless_it_is_held);

async fn restart_after(server: &mut Server, days: u64) {
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", &(days * 86_400).to_string())]).await;
}

async fn until_rows(server: &Server, table: &str, wanted: i64) {
    let query = format!("SELECT count(*) FROM {table}");
    eventually(table, async || (server.catalog_number(&query).await == wanted).then_some(())).await;
}

async fn exists(server: &Server, thread: &Value) -> bool {
    server.post(ADMIN_KEY, "threads.get", &json!({"threadId": thread["id"]})).await.0 == 200
}

async fn each_goes_after_its_time_unless_it_is_held(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    let days = [("PLAYHEAD_AUDIT_DAYS", "3"), ("PLAYHEAD_IDEMPOTENCY_DAYS", "3"), ("PLAYHEAD_SWEEP_SECONDS", "1")];
    server.env.extend(days.map(|(name, value)| (name, value.into())));
    server.restart(&[]).await;
    server.succeed(&["retention", "set", "--events", "30d", "--threads", "10d"]);
    let [empty, answered, held, filled] =
        [server.thread("A").await, server.thread("B").await, server.thread("C").await, server.thread("D").await];
    let recording = samples::saying("walnut");
    server.add("recordings.upload", &filled, json!({"recording": recording})).await;
    server.read(&recording).await;
    let hold = server.rows(&["hold", "place", "--thread", id(&held), "--reason", "A dispute"]).remove(0);
    let first_entries = format!("audit WHERE id <= {}", server.catalog_number("SELECT max(id) FROM audit").await);
    let of_project = format!("SELECT count(*) FROM {first_entries} AND project_id <> ''");
    let entries = server.catalog_number(&of_project).await;

    restart_after(&mut server, 5).await;
    until_rows(&server, "idempotency", 0).await;
    until_rows(&server, "audit WHERE project_id = ''", 0).await;
    assert_eq!(server.catalog_number(&of_project).await, entries, "a hold keeps the trail");
    server.add("notes.create", &answered, json!({"body": "Still open"})).await;

    restart_after(&mut server, 11).await;
    until_rows(&server, "threads", 3).await;
    assert!(!exists(&server, &empty).await && exists(&server, &answered).await && exists(&server, &filled).await);

    restart_after(&mut server, 31).await;
    until_rows(&server, "threads", 1).await;
    assert!(exists(&server, &held).await);
    server.succeed(&["hold", "release", id(&hold)]);
    until_rows(&server, "threads", 0).await;
    until_rows(&server, &first_entries, 0).await;
}
