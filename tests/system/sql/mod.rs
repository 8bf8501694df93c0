//! The tables, what a query leaves unread, and what it is told when it is wrong or too much.

mod cache;
mod limits;
mod plans;
mod pruning;
mod workers;

use serde_json::json;

use crate::{harness::*, samples};

#[tokio::test]
async fn each_channel_has_its_typed_columns() {
    let server = Server::start().await;
    server.upload(&samples::visit("No stock for ab@post.example", 503)).await;
    let own = "* EXCEPT (project_id, recording_id, at_ms, ts, data, page_url";
    for (table, more, row) in [
        (
            "console",
            ", error_group",
            json!({
                "seq": 5, "level": "error", "message": "No stock for [email#1]", "source": "page-error", "location": null,
                "stack": null, "is_duplicate": false,
            }),
        ),
        (
            "network",
            ", url, path",
            json!({
                "seq": 3, "request_id": "1.1", "method": "POST", "host": "api.shop.test", "url_template": "/orders/{id}",
                "status": 503, "duration_ms": 40.5, "failed": false, "error": null, "resource_type": null,
                "mime_type": null, "transfer_bytes": null, "trace_id": null, "server_request_id": null,
            }),
        ),
        (
            "activity",
            ", url, url_template, message",
            json!({
                "seq": 2, "action": "click", "target": "button[testId=pay] 'Pay'", "tag": "button", "label": "Pay",
                "rage_click": false, "dead_click": false, "error_click": true,
            }),
        ),
        ("performance", "", json!({"seq": 1, "name": "first-contentful-paint", "value": 212.0, "entry_type": "paint"})),
        ("vitals", "", json!({"seq": 1, "name": "FCP", "value": 212.0, "rating": "good"})),
    ] {
        let wanted = json!([samples::with(row, json!({"page_template": "/cart"}))]);
        assert_eq!(server.sql(&format!("SELECT {own}{more}) FROM {table}")).await, wanted);
    }
    assert_eq!(
        server.sql("SELECT status, count(*) AS n FROM coverage GROUP BY status ORDER BY n").await,
        json!([{"status": "partial", "n": 1}, {"status": "unreported", "n": 4}])
    );
    let described =
        "SELECT data_type FROM information_schema.columns WHERE table_name = 'network' AND column_name = 'status'";
    assert_eq!(server.sql(described).await, json!([{"data_type": "Int64"}]));
    let functions =
        "SELECT now() > ts AS past, page_text(data) AS words, url_template('/a/7') AS path FROM events WHERE seq = 0";
    let wanted = json!([{"past": true, "words": "No stock for ***************", "path": "/a/{id}"}]);
    assert_eq!(server.sql(functions).await, wanted);
}

#[tokio::test]
async fn times_in_utc_are_truncated_as_those_of_an_offset_are() {
    let server = Server::start().await;
    let times = "(VALUES ('2026-12-31T23:59:59.123456Z'), ('1969-03-30T01:02:03.5Z'), (NULL)) AS times(text)";
    let [utc, offset] = ["UTC", "+00:00"].map(|zone| format!("arrow_cast(text, 'Timestamp(µs, \"{zone}\")')"));
    for unit in ["millisecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year"] {
        let truncated = |time| format!("SELECT date_trunc('{unit}', {time}) AS at FROM {times}");
        assert_eq!(server.sql(&truncated(&utc)).await, server.sql(&truncated(&offset)).await, "{unit}");
    }
    assert_eq!(
        server.sql(&format!("SELECT date_trunc('hour', {utc}) AS at FROM {times}")).await,
        json!([{"at": "2026-12-31T23:00:00Z"}, {"at": "1969-03-30T01:00:00Z"}, {"at": null}])
    );
}

#[tokio::test]
async fn a_mistake_gets_its_position_and_a_suggestion() {
    let server = Server::start().await;
    for (query, line, column, suggestion) in [
        ("SELECT 'é',\n  levl FROM console", 2, 3, Some("level")),
        ("SELECT seq FROM console ORDER BY mesage", 1, 34, Some("message")),
        ("SELECT avg(duration) FROM network", 1, 12, Some("duration_ms")),
        ("SELECT * FROM netwrok", 1, 15, Some("network")),
        ("SELECT cout(*) FROM events", 1, 8, Some("count")),
        ("SELECT c.url FROM console c, network n", 1, 8, Some("n.url")),
        ("SELECT seq FROM console, network", 1, 8, None),
        ("SELECT * FORM events", 1, 10, None),
        ("SELECT * FROM events WHERE", 1, 27, None),
        ("SELECT 'open", 1, 8, None),
    ] {
        let error = server.post(ADMIN_KEY, "sql.query", &json!({"query": query})).await.1["error"].take();
        assert_eq!(error["details"], json!({"line": line, "column": column, "suggestion": suggestion}), "{error}");
    }
    for format in ["table", "csv"] {
        let shown = ["did you mean level?", "  SELECT levl FROM console\n         ^"];
        fails(&mut server.command(&["sql", "SELECT levl FROM console", "--format", format]), 1, &shown);
    }
}

#[tokio::test]
async fn a_wrong_type_gets_its_place_and_is_blamed_on_nobody_else() {
    let server = Server::start().await;
    for (query, place, words) in [
        ("SELECT seq FROM console\nWHERE data ->> 'level' = 'error'", "line 2, column 7", "brackets"),
        ("SELECT seq FROM console WHERE seq > 0 AND data ->> 'a' LIKE 'b%'", "line 1, column 43", "brackets"),
        ("SELECT seq + 1, level + 1 FROM console", "line 1, column 17", "Utf8View + Int64"),
        ("SELECT lower(level), sum(level) FROM console GROUP BY 1", "line 1, column 22", "sum"),
        ("SELECT seq, date_trunc('day', is_duplicate) FROM console", "line 1, column 31", "date_trunc"),
        ("SELECT seq FROM console WHERE seq > 1 AND seq LIKE 'a'", "line 1, column 43", "LIKE"),
        ("SELECT seq, substr(level, ts) FROM console", "line 1, column 27", "substr"),
        ("SELECT 1 FROM console WHERE seq", "line 1, column 29", "oolean"),
    ] {
        let refusal = server.refusal("sql.query", &json!({"query": query})).await;
        let is_right = refusal.starts_with(&format!("400 INVALID_QUERY: {place}: ")) && refusal.contains(words);
        assert!(is_right && !refusal.contains("DataFusion") && !refusal.contains("Internal"), "{query}: {refusal}");
    }
}

#[tokio::test]
async fn parameters_stay_values() {
    let server = Server::start().await;
    let query = |text: &str, parameters| json!({"query": text, "parameters": parameters});
    let answer = server.call("sql.query", &query("SELECT '?' AS a, ? AS b, ? + 1 AS c", json!(["' OR ?", 2]))).await;
    assert_eq!(answer["rows"], json!([{"a": "?", "b": "' OR ?", "c": 3}]));
    for (text, parameters) in [("SELECT $1", json!([])), ("SELECT $2", json!([1])), ("SELECT $1", json!([[1]]))] {
        assert!(server.refusal("sql.query", &query(text, parameters)).await.contains("parameters"), "{text}");
    }
}

#[tokio::test]
async fn csv_keeps_formulas_as_text_and_a_failed_query_leaves_no_file() {
    let server = Server::start().await;
    let query = r#"SELECT '=1+1' AS "@a", ' -2' AS b, -2 AS c, NULL AS d, '' AS e, 'x;+"y"' AS f"#;
    assert_eq!(
        text(&server.succeed(&["sql", query, "--format", "csv"])),
        [r#""'@a","b","c","d","e","f""#, r#""'=1+1","' -2",-2,,"","x;'+""y""""#, ""].join("\n")
    );
    let late_failure = "SELECT 1 / (value - 50000) FROM range(60000)";
    fails(&mut server.command(&["sql", late_failure, "--out", "rows.csv"]), 1, &["Divide by zero"]);
    assert!(!server.path("rows.csv").exists());
}

#[tokio::test]
async fn a_piped_script_runs_until_its_first_mistake() {
    let server = Server::start().await;
    server
        .write("script.sql", "-- it's; a comment\nSELECT ';' AS a;;\n/* ; */ SELECT 2\n AS \"b;\"; SELEC 3; SELECT 4");
    let script = std::fs::File::open(server.path("script.sql")).unwrap();
    let output = fails(server.command(&["sql", "--json"]).stdin(script), 1, &["SELEC"]);
    assert_eq!(json_lines(&output.stdout), [json!({"a": ";"}), json!({"b;": 2})]);
    fails(&mut server.command(&["sql"]), 1, &["no statement"]);
}
