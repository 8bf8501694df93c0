use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(the_catalog_prunes_files_and_changes_no_answer);

async fn the_catalog_prunes_files_and_changes_no_answer(back_ends: BackEnds) {
    let (mut server, mut ids) = (Server::stopped(back_ends).await, Vec::new());
    server.restart(&[]).await;
    for day in 1..=3 {
        let start = json!({"startedAt": format!("2026-12-0{day}T23:59:59.980Z")});
        ids.push(server.upload(&samples::with(samples::visit("hello", 200), start)).await["id"].take());
    }
    let [first, second] = [0, 1].map(|index| ids[index].as_str().unwrap());
    // Each recording's replay event and first diagnostic one come before midnight, and the other four after it.
    for (condition, files, rows) in [
        (format!("recording_id = '{first}'"), 2, 6),
        (format!("recording_id IN ('{first}', '{second}', 'none', '')"), 4, 12),
        (format!("recording_id = '{first}' OR seq = 0"), 6, 8),
        (format!("recording_id <> '{first}'"), 6, 12),
        (format!("project_id = '{}'", unique()), 0, 0),
        ("type = 'replay'".into(), 3, 3),
        ("type <> 'replay'".into(), 3, 15),
        ("type IN ('console', 'network')".into(), 3, 9),
        ("type <> 'console'".into(), 6, 15),
        ("ts >= '2026-12-04T00:00:00.030Z'".into(), 1, 1),
        ("ts = '2026-12-02T01:00:00+01:00'".into(), 1, 1),
        ("ts < '2026-12-02T12:00:00Z' OR ts < '2026-12-02'".into(), 2, 6),
        ("ts BETWEEN '2026-12-02T12:00:00Z' AND '2026-12-03T12:00:00Z'".into(), 2, 6),
        ("ts::date = '2026-12-04'".into(), 2, 4),
        ("ts > now() + INTERVAL '100 years'".into(), 0, 0),
    ] {
        let query = format!("SELECT count(data) AS n FROM events WHERE {condition}");
        assert_eq!(server.files_scanned(&query).await, (files, 6), "{condition}");
        assert_eq!(server.sql(&query).await, json!([{"n": rows}]), "{condition}");
    }
    let started = "SELECT recording_id AS id FROM recordings WHERE started_at = '2026-12-02T23:59:59.980Z'";
    assert_eq!(server.sql(started).await, json!([{"id": second}]));
}

#[tokio::test]
async fn statistics_prune_the_pages_of_a_large_file() {
    let server = Server::start().await;
    server.upload(&samples::recording((0..30_000).map(|_| samples::console("a")))).await;
    let plan = server.sql("EXPLAIN ANALYZE SELECT message FROM console WHERE ts < '2026-12-01T10:00:01Z'").await;
    assert!(plan[0]["plan"].as_str().unwrap().contains("page_index_pages_pruned=8 total → 1 matched"), "{plan}");
}

#[tokio::test]
async fn no_plan_or_error_shows_another_project_or_a_setting() {
    let server = Server::start().await;
    let (recording, project) = (server.upload(&samples::visit("private", 200)).await, server.project().await);
    let session = crate::sessions::recorded(&server).await;
    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "analyst", "--project", "other"]);
    let ask = async |query: &str| -> Value { server.post(&foreign, "sql.query", &json!({"query": query})).await.1 };
    let tables = server.sql("SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'").await;
    for table in tables.as_array().unwrap().iter().map(|row| row["table_name"].as_str().unwrap()) {
        let by_project = format!("project_id = '{}'", project.as_str().unwrap());
        let (key, ours) =
            if table == "sessions" { ("session_id", &*session) } else { ("recording_id", id(&recording)) };
        for condition in ["true", &by_project, &format!("{key} = '{ours}'")] {
            let query = format!("SELECT * FROM {table} WHERE {condition}");
            assert_eq!(ask(&query).await["data"]["rows"], json!([]), "{query}");
            let plan = ask(&format!("EXPLAIN ANALYZE {query}")).await.to_string();
            assert!(
                !plan.contains(".parquet") && (plan.contains("0 of 0 files") || !plan.contains("A scan")),
                "{plan}"
            );
        }
        assert_eq!(ask(&format!("SELECT {key}::int FROM {table}")).await["ok"], true);
    }
    assert_eq!(ask("SELECT * FROM information_schema.\"DF_SETTINGS\"").await["data"]["rows"], json!([]));
    for statement in
        ["SHOW ALL", "SHOW datafusion.execution.batch_size", "EXPLAIN SHOW ALL", "SELECT @@version", "RESET a"]
    {
        assert_eq!(ask(statement).await["error"]["code"], "INVALID_QUERY", "{statement}");
    }
}
