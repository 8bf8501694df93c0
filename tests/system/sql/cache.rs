//! Columns that are kept between queries change no answer, and end with an erasure.

use serde_json::{Value, json};

use crate::{harness::*, samples};

const CACHED_BYTES: &str = "playhead_sql_cache_bytes";
const CACHED_FILES: &str = "playhead_sql_cache_hits_total";
const TABLES: [&str; 6] = ["activity", "console", "events", "network", "performance", "vitals"];

on_both_back_ends!(an_erasure_is_seen_at_once_and_empties_the_cache);

/// Asks until so many files come from the cache, and checks each answer on the way.
async fn answer_from_cache(server: &Server, query: &str, files: f64) -> Value {
    let first = server.sql(query).await;
    eventually("the cache", async || {
        let before = server.metric(CACHED_FILES).await;
        assert_eq!(server.sql(query).await, first, "{query}");
        (server.metric(CACHED_FILES).await - before == files).then_some(())
    })
    .await;
    first
}

#[tokio::test]
async fn each_table_answers_as_its_files_do() {
    let server = Server::start().await;
    server.upload(&samples::visit("first", 503)).await;
    // Many batches, and no row of most tables.
    for _ in 0..2 {
        server.upload(&samples::recording((0..30_000).map(|_| samples::console("a")))).await;
    }
    for table in TABLES {
        let files = if table == "events" { 4.0 } else { 3.0 };
        let count = answer_from_cache(&server, &format!("SELECT count(*) AS n FROM {table}"), files).await;
        assert_eq!(count, server.sql(&format!("SELECT count(data) AS n FROM {table}")).await, "{table}");
        let rows = format!("SELECT * EXCEPT (data) FROM {table} WHERE seq % 9973 < 6 ORDER BY recording_id, seq");
        assert_ne!(answer_from_cache(&server, &rows, files).await, json!([]));
    }

    let query = "SELECT count(message) AS n FROM console";
    server.upload(&samples::visit("second", 200)).await;
    assert_eq!(server.sql(query).await, json!([{"n": 60_002}]));
    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "analyst", "--project", "other"]);
    assert_eq!(server.post(&foreign, "sql.query", &json!({"query": query})).await.1["data"]["rows"], json!([{"n": 0}]));
}

#[tokio::test]
async fn what_has_no_room_is_read_from_its_file() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_MEMORY_MB", "64")]).await;
    server.upload(&samples::visit("small", 200)).await;
    server.upload(&samples::recording((0..30_000).map(|_| samples::console("a")))).await;
    let query = "SELECT * EXCEPT (data) FROM console WHERE seq = 5 ORDER BY message";
    assert_eq!(answer_from_cache(&server, query, 1.0).await.as_array().unwrap().len(), 2);
    eventually("its size", async || (server.metric(CACHED_BYTES).await > 0.0).then_some(())).await;
    assert!(server.metric(CACHED_BYTES).await <= f64::from(4 << 20));

    // A sort needs no more memory for rows from the cache.
    let sorted = "SELECT seq, at_ms, ts, message FROM console ORDER BY seq, at_ms OFFSET 30000";
    assert_eq!(answer_from_cache(&server, sorted, 2.0).await[0]["seq"], 29_999);
}

async fn an_erasure_is_seen_at_once_and_empties_the_cache(back_ends: BackEnds) {
    let (mut server, is_embedded) = (Server::stopped(back_ends).await, matches!(back_ends, BackEnds::Embedded));
    server.restart(&[]).await;
    let (recording, mut peer) = (server.upload(&samples::visit("to be erased", 200)).await, server.peer().await);
    if !is_embedded {
        peer.restart(&[("PLAYHEAD_ROLE", "review")]).await;
    }
    let (reader, query) = (if is_embedded { &server } else { &peer }, "SELECT message FROM console");
    assert_eq!(answer_from_cache(reader, query, 1.0).await, json!([{"message": "to be erased"}]));
    eventually("its size", async || (reader.metric(CACHED_BYTES).await > 0.0).then_some(())).await;

    server.succeed(&["delete", id(&recording)]);
    assert_eq!(reader.sql(query).await, json!([]));
    eventually("an empty cache", async || (reader.metric(CACHED_BYTES).await == 0.0).then_some(())).await;
}
