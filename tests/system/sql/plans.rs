//! A plan that is used again sees the present, and only what its caller may.

use std::time::Duration;

use serde_json::json;

use crate::{harness::*, samples};

const REUSED: &str = "playhead_sql_plans_reused_total";

#[tokio::test]
async fn a_reused_plan_sees_uploads_and_erasures_of_its_callers_projects() {
    let server = Server::start().await;
    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "analyst", "--project", "other"]);
    let query = "SELECT (SELECT count(*) FROM recordings) AS recordings, count(*) AS lines FROM console";
    let ask_as_foreigner = async || server.post(&foreign, "sql.query", &json!({"query": query})).await.1["data"].take();
    let counts = |n: u32| json!([{"recordings": n, "lines": n}]);

    let first = server.upload(&samples::visit("first", 200)).await;
    assert_eq!(server.sql(query).await, counts(1));
    assert_eq!(ask_as_foreigner().await["rows"], counts(0));
    assert_eq!(server.metric(REUSED).await, 0.0);

    server.upload(&samples::visit("second", 200)).await;
    assert_eq!(server.sql(query).await, counts(2));
    assert_eq!(ask_as_foreigner().await["rows"], counts(0));
    server.succeed(&["delete", id(&first)]);
    assert_eq!(server.sql(query).await, counts(1));
    assert_eq!(server.metric(REUSED).await, 3.0);
}

#[tokio::test]
async fn the_time_and_the_parameters_are_those_of_each_run() {
    let server = Server::start().await;
    for query in [
        "SELECT now() AS at",
        "SELECT current_time AS at",
        "SELECT * FROM (VALUES (current_timestamp))",
        "SELECT (SELECT max(now()) FROM (SELECT count(*) FROM events)) AS at",
        "WITH moment AS (SELECT now() AS at) SELECT at FROM moment",
        "SELECT * FROM generate_series(CAST(now() AS BIGINT), CAST(now() AS BIGINT))",
        "SELECT random() AS dice",
    ] {
        let first = server.sql(query).await;
        tokio::time::sleep(Duration::from_millis(5)).await;
        assert_ne!(server.sql(query).await, first, "{query}");
    }
    let key = server.key(&["--role", "analyst"]);
    let ask =
        async |query, values| server.post(&key, "sql.query", &json!({"query": query, "parameters": values})).await;
    for word in ["one", "two"] {
        assert_eq!(ask("SELECT $1 AS word", json!([word])).await.1["data"]["rows"], json!([{"word": word}]));
    }
    assert_eq!(ask("SELECT 1", json!([])).await.0, 200);
    assert_eq!(ask("SELECT 1", json!(["spare"])).await.0, 400);
    assert_eq!(server.metric(REUSED).await, 0.0);
}

#[tokio::test]
async fn a_plan_that_holds_a_large_value_is_not_kept() {
    let server = Server::start().await;
    for (letters, reused) in [(1_000_000, 0.0), (10, 1.0)] {
        let query = format!("SELECT count(*) AS n FROM console WHERE message = repeat('a', {letters})");
        for _ in 0..2 {
            assert_eq!(server.sql(&query).await, json!([{"n": 0}]));
        }
        assert_eq!(server.metric(REUSED).await, reused, "{letters}");
    }
}
