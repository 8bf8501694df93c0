use std::time::Duration;

use serde_json::json;

use crate::{harness::*, samples};

pub(super) const ENDLESS: &str = "SELECT sum(value % 7) FROM range(1000000000000000)";

#[tokio::test]
async fn a_query_waits_its_turn_uploads_do_not_and_a_client_that_leaves_frees_its_turn() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_SQL_QUERIES", "1"), ("PLAYHEAD_SQL_SECONDS", "100000")]).await;
    for format in ["table", "csv"] {
        let mut endless = server.command(&["sql", ENDLESS, "--format", format]).spawn().unwrap();
        let has_to_wait = async || tokio::time::timeout(Duration::from_secs(2), server.sql("SELECT 1")).await.err();
        eventually("the endless query's start", has_to_wait).await;
        server.upload(&samples::saying("meanwhile")).await;
        endless.kill().unwrap();
        endless.wait().unwrap();
        assert_eq!(server.sql("SELECT 1 AS n").await, json!([{"n": 1}]));
    }
}

#[tokio::test]
async fn a_streamed_query_meets_the_time_limit_also_when_its_client_stops_reading() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_SQL_QUERIES", "1"), ("PLAYHEAD_SQL_SECONDS", "3")]).await;
    let mut command = server.command(&["sql", "SELECT * FROM range(1000000000000000)", "--format", "csv"]);
    let mut stalled =
        command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(stalled.stdout.as_mut().unwrap(), &mut [0; 100]).unwrap();
    server.succeed(&["sql", "SELECT 1"]);
    let output = stalled.wait_with_output().unwrap();
    assert!(!output.status.success() && text(&output.stderr).contains("--sql-seconds"));
}

#[tokio::test]
async fn a_function_cannot_make_a_value_larger_than_the_memory() {
    let server = Server::start().await;
    for (huge, small, wanted) in [
        ("repeat('ab', 900000000)", "repeat('ab', 2)", json!("abab")),
        ("lpad('a', 2000000000)", "lpad('a', 3, '-')", json!("--a")),
        ("rpad('a', 2000000000)", "rpad('a', NULL)", json!(null)),
        ("array_repeat(repeat('a', 100000), 9000000)", "list_repeat(1, 2)", json!([1, 1])),
        ("array_resize([1], 900000000000, 0)", "array_resize([1], 2, 0)", json!([1, 0])),
        ("range(900000000000)", "range(5, 1, -2)", json!([5, 3])),
        (
            "generate_series(now(), now() + INTERVAL '9 years', INTERVAL '1 millisecond')",
            "generate_series(DATE '2026-12-01', DATE '2026-12-02', INTERVAL '1 day')",
            json!(["2026-12-01", "2026-12-02"]),
        ),
        ("replace(repeat('a', 900000), 'a', repeat('b', 900000))", "replace('aba', 'a', 'cc')", json!("ccbcc")),
        (
            "regexp_replace(repeat('a', 900000), '.', repeat('b', 900000), 'g')",
            "regexp_replace('a1', '\\d', '#', 'g')",
            json!("a#"),
        ),
        ("repeat('a', value + 9000000) FROM range(2000)", "repeat('a', value) FROM range(2, 3)", json!("aa")),
    ] {
        assert_starts(
            server.refusal("sql.query", &json!({"query": format!("SELECT {huge}")})).await,
            "409 LIMIT_REACHED",
        );
        let row = server.sql(&format!("SELECT {small}")).await[0].take();
        assert_eq!(row.as_object().unwrap().values().next(), Some(&wanted), "{small}");
    }
}
