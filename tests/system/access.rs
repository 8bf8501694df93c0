//! A key reaches its own scopes and projects, and nothing else.

use playhead_contract::operations;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{archives, harness::*, runs, samples, sessions};

/// One input that every operation takes, naming things of the default project.
pub(crate) async fn universal_input(server: &Server) -> Value {
    runs::prepare(server);
    let plan = runs::plan("Buy");
    let run = runs::run(server, &plan, "passed", json!({})).await["run"]["id"].take();
    let of_run = json!({
        "runId": run, "runIds": [run], "runMs": 1, "baseUrl": samples::URL, "run": runs::recording(&run, &plan, "passed"),
        "plan": plan,
    });
    let recording = samples::saying("ours");
    let upload = server.upload_of(&recording).await;
    let thread = server.call("recordings.upload", &upload).await["thread"].take();
    server.settled(&recording).await;
    let (project, key) = (server.project().await, server.rows(&["key", "create", "--role", "viewer"]).remove(0));
    let more = json!({
        "recordingId": recording["id"], "keyId": key["id"], "projectIds": [project], "role": "viewer", "name": "new",
        "query": "SELECT 1", "source": "", "redaction": "reviewed", "subjectId": "person", "reason": "Case 17",
        "sourceUrl": samples::URL, "startedAt": recording["startedAt"], "fileId": unique(), "sequence": 0, "sha256": "",
        "contentBase64": "", "assetId": server.put_video(&thread, b"frame").await["id"],
        "sessionId": sessions::recorded(server).await, "origins": [],
        "release": "1", "fileBase64": "", "mapBase64": "", "urls": [], "seq": 1, "pointId": unique(),
        "errorGroup": "0123456789abcdef", "isResolved": true,
        "webhookId": unique(), "url": "https://127.0.0.1/a.css", "events": ["session.ended"],
        "erasureId": server.rows(&["delete", "--subject", "nobody"])[0]["id"],
        "shareId": server.call("shares.create", &json!({"threadId": thread["id"]})).await["id"],
        "holdId": server.rows(&["hold", "place", "--subject", "nobody", "--reason", "Case 16", "--confirm-empty"])[0]["id"],
    });
    let archive = archives::begin(server, &thread, &[]).await;
    [more, of_run, archive, samples::screenshot(), samples::video(b"frame"), samples::thread(&project, "body")]
        .into_iter()
        .fold(upload, samples::with)
}

pub(crate) async fn status(server: &Server, key: &str, operation: &str, input: &Value) -> u16 {
    if operation == "runs.upload" {
        return server.post(key, operation, &input["run"]).await.0;
    }
    let project = input["projectId"].as_str().filter(|_| operation == "recordings.import");
    let query = Vec::from_iter(project.map(|id| ("projectId", id)));
    let mut input = input.clone();
    // Some inputs take no field but their own.
    let schema = (operations::named(operation).unwrap().input_schema)(&mut Default::default());
    let is_taken = |name: &str| schema.get("properties").is_some_and(|fields| fields.get(name).is_some());
    let is_wanted = |name: &str| match operation {
        "holds.create" => name == "threadId" || name == "reason",
        "sessions.get" => name != "threadId",
        "recordings.search" | "retention.set" => !["url", "events", "errorGroup"].contains(&name),
        _ => true,
    };
    input.as_object_mut().unwrap().retain(|name, _| is_taken(name) && is_wanted(name));
    answer(server.request(key, operation).query(&query).body(input.to_string())).await.0
}

#[tokio::test]
async fn every_operation_checks_key_scope_and_project() {
    let server = Server::start().await;
    let input = universal_input(&server).await;
    server.succeed(&["project", "create", "other"]);
    let (narrow, foreign) =
        (server.key(&["--scope", "auth.me"]), server.key(&["--role", "admin", "--project", "other"]));
    for spec in operations::ALL {
        let wanted = match spec.name {
            "auth.me" | "projects.list" => [401, 200, 200],
            "projects.get" => [401, 200, 404],
            "keys.list" | "webhooks.list" | "recordings.problems" => [401, 403, 200],
            "projects.create" | "metrics.get" | "retention.confirm" => [401, 403, 403],
            _ => [401, 403, 404],
        };
        let got = futures::future::join_all(
            ["unknown", &narrow, &foreign].map(|key| status(&server, key, spec.name, &input)),
        )
        .await;
        assert_eq!(got, wanted, "{}", spec.name);
    }
    let [asset, thread, run] = ["assetId", "threadId", "runId"].map(|name| input[name].as_str().unwrap());
    for (method, path) in [
        (Method::GET, format!("/api/assets/{asset}")),
        (Method::GET, format!("/api/threads/{thread}/archive")),
        (Method::GET, format!("/api/recordings/{run}/trace")),
        (Method::GET, format!("/api/runs/{run}/artifacts/events.jsonl")),
        (Method::PUT, format!("/api/threads/{thread}/video?durationMs=1&idempotencyKey={thread}")),
    ] {
        let call = |key: &str, path: &str| answer(server.to(method.clone(), path).bearer_auth(key));
        for (key, wanted) in [("unknown", 401), (&narrow, 403), (&foreign, 404)] {
            let (of_ours, of_none) = (
                call(key, &path).await,
                call(key, &[asset, thread, run].iter().fold(path.clone(), |path, id| path.replace(id, &unique())))
                    .await,
            );
            assert_eq!((of_ours.0, &of_ours), (wanted, &of_none), "{path}");
        }
    }
    for operation in ["threads.list", "runs.list", "sessions.list", "assets.list", "holds.list", "erasures.list"] {
        assert_eq!(server.post(&foreign, operation, &json!({})).await.1["data"]["items"], json!([]), "{operation}");
    }
    // The trail has the making of that one key.
    for operation in ["projects.list", "keys.list", "audit.list"] {
        assert_eq!(server.post(&foreign, operation, &json!({})).await.1["data"]["items"].as_array().unwrap().len(), 1);
    }
    assert_eq!(server.post(&foreign, "recordings.list", &json!({})).await.1["data"]["items"], json!([]));
}

#[tokio::test]
async fn a_role_does_its_own_work_only() {
    let server = Server::start().await;
    let input = universal_input(&server).await;
    let operations =
        ["threads.create", "recordings.export", "sql.query", "policies.set", "assets.review", "recordings.delete"];
    for (role, wanted) in [
        ("uploader", [200, 403, 403, 403, 403, 403]),
        ("viewer", [403, 200, 403, 403, 403, 403]),
        ("reviewer", [200, 200, 403, 403, 200, 403]),
        ("analyst", [403, 200, 200, 403, 403, 403]),
    ] {
        let key = server.key(&["--role", role]);
        assert_eq!(
            futures::future::join_all(operations.map(|it| status(&server, &key, it, &input))).await,
            wanted,
            "{role}"
        );
    }
}

#[tokio::test]
async fn a_key_makes_none_that_reaches_further_and_ends_when_revoked() {
    let server = Server::start().await;
    let maker = server
        .rows(&["key", "create", "--scope", "keys.create,threads.get", "--expires", "1h", "--name", "ci"])
        .remove(0);
    let make = |arguments: &[&str]| {
        server.command(&[&["key", "create", "--json", "--key", maker["key"].as_str().unwrap()], arguments].concat())
    };
    fails(&mut make(&["--scope", "sql.query"]), 1, &["lacks the scope sql.query"]);
    fails(&mut make(&["--role", "viewer"]), 1, &["lacks the role"]);
    fails(&mut make(&["--scope", "threads.get", "--all-projects"]), 1, &["all projects"]);
    let made = json_lines(&make(&["--scope", "threads.get", "--expires", "30d"]).output().unwrap().stdout).remove(0);
    assert_eq!(made["expiresAt"], maker["expiresAt"]);

    server.succeed(&["key", "revoke", maker["id"].as_str().unwrap()]);
    fails(&mut make(&["--scope", "threads.get"]), 1, &["revoked"]);
    let listed = server.rows(&["key", "list"]).into_iter().find(|key| key["name"] == "ci").unwrap();
    assert!(listed["revokedAt"].is_string() && listed.get("key").is_none());
    assert!(server.files_holding(maker["key"].as_str().unwrap()).is_empty());
}

#[tokio::test]
async fn sql_sees_its_own_projects_and_reaches_no_file() {
    let server = Server::start().await;
    server.upload(&samples::saying("ours@post.example")).await;
    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "analyst", "--project", "other"]);
    for table in ["events", "recordings", "redactions", "datafusion.public.\"events\""] {
        let query = format!("SELECT count(*) AS n FROM {table}");
        assert_ne!(server.sql(&query).await, json!([{"n": 0}]));
        assert_eq!(server.rows(&["sql", &query, "--key", &foreign]), [json!({"n": 0})]);
    }
    let (file, target) = (server.parquet_files().remove(0), server.path("written.csv"));
    let in_lake = format!("playhead://lake/{}", file.strip_prefix(server.data().join("lake")).unwrap().display());
    let statements = [
        format!("SELECT * FROM '{}'", file.display()),
        format!("SELECT * FROM '{in_lake}'"),
        format!("CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION '{in_lake}'"),
        format!("COPY (SELECT 1) TO '{}'", target.display()),
        format!("EXPLAIN ANALYZE COPY (SELECT 1) TO '{in_lake}.csv'"),
        "SELECT 1 INTO t".into(),
        "INSERT INTO recordings SELECT * FROM recordings".into(),
        "SET datafusion.execution.batch_size = 1".into(),
        "SELECT 1; DROP TABLE events".into(),
    ];
    for statement in statements {
        assert_eq!(server.post(&foreign, "sql.query", &json!({"query": statement})).await.0, 400, "{statement}");
    }
    assert!(!target.exists() && server.parquet_files().len() == 2);
}

#[tokio::test]
async fn only_extensions_and_the_servers_own_pages_may_call_from_a_browser() {
    let server = Server::start().await;
    for (origin, wanted) in
        [(&*server.url, 200), ("chrome-extension://abcdef", 200), ("https://shop.test", 403), ("null", 403)]
    {
        assert_eq!(
            answer(server.request(ADMIN_KEY, "projects.list").header("origin", origin)).await.0,
            wanted,
            "{origin}"
        );
    }
}

#[tokio::test]
async fn the_local_key_is_sent_to_no_other_address() {
    let (server, other) = (Server::start().await, Server::start().await);
    fails(&mut server.command(&["list", "--url", &other.url]), 1, &["PLAYHEAD_KEY"]);
}
