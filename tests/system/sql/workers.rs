//! Users' queries run where they can be stopped, and stop nothing else.

use std::time::Duration;

use serde_json::json;

use super::limits::ENDLESS;
use crate::{harness::*, samples};

impl Server {
    fn workers(&self) -> Vec<String> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.pid())).unwrap();
        let children = threads.flat_map(|thread| std::fs::read_to_string(thread.unwrap().path().join("children")));
        children.collect::<String>().split_whitespace().filter(|id| is_running(id)).map(String::from).collect()
    }

    async fn until_workers(&self, count: usize) -> Vec<String> {
        eventually("the workers", async || Some(self.workers()).filter(|it| it.len() == count)).await
    }
}

fn is_running(process: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[tokio::test]
async fn the_first_worker_starts_by_itself_and_its_rehearsal_is_not_counted() {
    let server = Server::start().await;
    let first = server.until_workers(1).await;
    let rehearsed = server.sql(include_str!("../../../services/query/src/sql/workers/rehearsal.sql")).await;
    assert_eq!((&rehearsed[0]["n"], server.workers()), (&json!(1), first));
    assert_eq!(server.metric("playhead_sql_queries_total").await, 1.0);
}

#[tokio::test]
async fn a_worker_stays_through_mistakes_and_goes_with_a_query_that_is_too_large_or_late() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_SQL_SECONDS", "1000"), ("PLAYHEAD_MEMORY_MB", "256")]).await;
    server.sql("SELECT 1").await;
    let (first, before) = (server.until_workers(1).await, server.peak_mib());
    assert_starts(server.refusal("sql.query", &json!({"query": "SELECT 1 / 0"})).await, "400");
    server.sql("SELECT 2").await;
    assert_eq!(server.workers(), first);

    let large = "SELECT array_append(range(5000000), value) FROM range(8192)";
    assert_starts(server.refusal("sql.query", &json!({"query": large})).await, "409");
    server.until_workers(0).await;
    // A query whose worker is killed for its memory gets one more try.
    assert!((1.0..=2.0).contains(&server.metric("playhead_sql_workers_killed_total").await));
    assert!(server.peak_mib() < before + 50);

    server.restart(&[("PLAYHEAD_SQL_SECONDS", "5"), ("PLAYHEAD_MEMORY_MB", "256")]).await;
    let doubling: String =
        (1..=22).map(|n| format!(", t{n} AS (SELECT * FROM t{0} UNION ALL SELECT * FROM t{0})", n - 1)).collect();
    let joins: String = (1..600).map(|n| format!(" JOIN console c{n} ON c{n}.seq = c{}.seq", n - 1)).collect();
    for query in [
        format!("WITH t0 AS (SELECT 1 AS n){doubling} SELECT count(*) FROM t22"),
        format!("SELECT count(*) FROM console c0{joins}"),
    ] {
        let refusal = server.refusal("sql.query", &json!({"query": query})).await;
        assert!(["408", "409"].contains(&&refusal[..3]), "{refusal}");
        server.until_workers(0).await;
    }
    assert_eq!(server.sql("SELECT 1 AS n").await, json!([{"n": 1}]));
    assert!((2.0..=4.0).contains(&server.metric("playhead_sql_workers_killed_total").await));
    assert!(server.peak_mib() < before + 50);
}

#[tokio::test]
async fn one_project_cannot_take_every_turn_search_needs_none_and_no_worker_outlives_its_server() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_SQL_QUERIES", "2"), ("PLAYHEAD_SQL_SECONDS", "100000")]).await;
    let (project, recording) = (server.project().await, server.upload(&samples::saying("walnut")).await);
    let own = server.call("keys.create", &json!({"projectIds": [project], "scopes": ["sql.query"]})).await;
    let endless =
        |key: &str| tokio::spawn(server.request(key, "sql.query").body(json!({"query": ENDLESS}).to_string()).send());
    let _crowd = [(); 3].map(|()| endless(own["key"].as_str().unwrap()));
    server.until_workers(1).await;
    tokio::time::sleep(Duration::from_millis(300)).await;
    assert_eq!(server.sql("SELECT 1 AS n").await, json!([{"n": 1}]));

    let _last_turn = endless(ADMIN_KEY);
    let has_to_wait = async || tokio::time::timeout(Duration::from_secs(1), server.sql("SELECT 1")).await.err();
    eventually("the last turn to go", has_to_wait).await;
    assert_eq!(server.call("recordings.search", &json!({"text": "walnut"})).await["items"][0]["id"], recording["id"]);
    server.call("recordings.problems", &json!({"recordingIds": [recording["id"]]})).await;

    let workers = server.until_workers(2).await;
    server.kill();
    eventually("the workers' end", async || (!workers.iter().any(|id| is_running(id))).then_some(())).await;
}

#[tokio::test]
async fn a_sort_a_join_and_an_aggregate_that_do_not_fit_spill_and_leave_no_file() {
    const ROWS: u64 = 150_000;
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_MEMORY_MB", "128"), ("PLAYHEAD_SQL_SECONDS", "1000")]).await;
    let files = files_under(&server.data());
    let wide =
        format!("(SELECT value AS n, concat(value * 7919 % {ROWS}, repeat('x', 400)) AS text FROM range({ROWS}))");
    let sum = ROWS * (ROWS - 1) / 2;
    for query in [
        format!(
            "SELECT sum(place - 1) AS n, max(text) > '' FROM (SELECT text, row_number() OVER (ORDER BY text) AS place FROM {wide})"
        ),
        format!("SELECT sum(a.n) AS n FROM {wide} a JOIN {wide} b ON a.text = b.text"),
        format!("SELECT sum(n) AS n FROM (SELECT text, max(n) AS n FROM {wide} GROUP BY text)"),
    ] {
        assert_eq!(server.sql(&query).await[0]["n"], sum, "{query}");
    }
    // A worker that still holds memory from its first try may be killed as it spills, and its successor spills again.
    let (spills, kills) =
        (server.metric("playhead_sql_spilled_total").await, server.metric("playhead_sql_workers_killed_total").await);
    assert!((3.0..=3.0 + kills).contains(&spills), "{spills} spills, {kills} kills");
    assert_eq!(files_under(&server.data()).len(), files.len());
}
