//! Agent runs, as any executor uploads them.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_run_is_queried_redacted_again_and_erased_with_its_recording);

pub(crate) fn plan(goal: &str) -> Value {
    let scenario = json!({
        "name": "Checkout <b>", "goal": goal, "url": samples::URL, "fixture": "empty", "release": "4.2", "locale": "en",
        "viewport": {"width": 800, "height": 600}, "network": "none", "criticality": "standard",
        "assertions": [{"title": "The order exists"}],
    });
    json!({"scenario": scenario, "agent": {"id": "robot", "executor": "other"}, "capture": []})
}

pub(crate) fn recording(id: &Value, plan: &Value, status: &str) -> Value {
    let events = [
        json!({"kind": "start", "plan": plan}),
        json!({"kind": "goal"}),
        json!({"kind": "screenshot"}),
        json!({"kind": "claim", "claim": "success", "text": "<script>done()</script>"}),
        json!({"kind": "agentEnd", "ending": "finished"}),
        json!({"kind": "assertion", "index": 0, "status": status}),
        json!({"kind": "verified"}),
    ];
    samples::with(samples::recording(events.map(|data| ("run", data))), json!({"id": id}))
}

pub(crate) fn prepare(server: &Server) {
    server.succeed(&["retention", "set", "--events", "30d", "--media", "30d"]);
    server.key(&["--role", "viewer"]);
}

async fn start(server: &Server, plan: &Value, more: Value) -> Value {
    let input = json!({"projectId": server.project().await, "plan": plan, "idempotencyKey": unique()});
    server.call("runs.start", &samples::with(input, more)).await
}

/// Gives what `runs.finish` does.
pub(crate) async fn run(server: &Server, plan: &Value, status: &str, more: Value) -> Value {
    let id = start(server, plan, more).await["runId"].take();
    server.call("runs.upload", &recording(&id, plan, status)).await;
    server.call("runs.finish", &json!({"runId": id, "runMs": 900})).await
}

#[tokio::test]
async fn a_run_is_refused_until_the_commands_in_the_message_have_been_run() {
    let server = Server::start().await;
    let input = json!({"projectId": server.project().await, "plan": plan("Buy"), "idempotencyKey": unique()});
    let expired = server.rows(&["key", "create", "--role", "viewer"]).remove(0);
    server.succeed(&["key", "revoke", id(&expired)]);
    for left in [2, 1] {
        let (status, reply) = server.post(ADMIN_KEY, "runs.start", &input).await;
        let (error, commands) = (&reply["error"], reply["error"]["details"]["commands"].as_array().unwrap());
        assert_eq!((status, &error["code"], commands.len()), (409, &json!("PROJECT_NOT_READY"), left));
        let command = commands[0].as_str().unwrap();
        assert!(error["message"].as_str().unwrap().contains(command));
        server.succeed(&command.split(' ').skip(1).collect::<Vec<_>>());
    }
    assert_eq!(server.call("runs.start", &input).await, server.call("runs.start", &input).await);
    assert_eq!(server.call("threads.list", &json!({"draft": true})).await["total"], 1);
}

#[tokio::test]
async fn a_started_run_takes_only_its_own_plan_from_its_own_key() {
    let server = Server::start().await;
    prepare(&server);
    let started = start(&server, &plan("Buy a mug"), json!({})).await;
    let with = |plan: &Value| recording(&started["runId"], plan, "passed");
    let (honest, mut easier) = (with(&plan("Buy a mug")), plan("Buy a mug"));
    easier["scenario"]["assertions"] = json!([]);
    assert_starts(server.refusal("runs.upload", &with(&plan("Look at a mug"))).await, "409 CONFLICT: the goal is not");
    assert_starts(server.refusal("runs.upload", &with(&easier)).await, "409 CONFLICT: the scenario is not");
    assert_starts(server.refusal("runs.upload", &samples::saying("no run")).await, "400 VALIDATION: events");

    let other = server.key(&["--role", "uploader"]);
    assert_eq!(server.post(&other, "runs.upload", &honest).await.0, 403);
    let upload = json!({"threadId": started["threadId"], "idempotencyKey": unique(), "recording": honest});
    assert_starts(server.refusal("recordings.upload", &upload).await, "400 VALIDATION: recording.events[0].type");
    server.write("run.json", honest.to_string());
    fails(
        &mut server.command(&["import", "run.json", "--thread", started["threadId"].as_str().unwrap()]),
        1,
        &["runs.upload"],
    );

    for _ in 0..2 {
        server.call("runs.upload", &honest).await;
    }
    assert_starts(
        server.refusal("runs.upload", &recording(&started["runId"], &plan("Buy a mug"), "failed")).await,
        "409",
    );
    assert_eq!(server.post(&other, "runs.finish", &json!({"runId": started["runId"], "runMs": 1})).await.0, 403);
    let run = server.call("runs.get", &json!({"runId": started["runId"]})).await["run"].take();
    assert_eq!(
        [&run["outcome"], &run["goalHash"], &run["runMs"]],
        [&json!("passed"), &started["goalHash"], &json!("unsupported")]
    );
}

async fn a_run_is_queried_redacted_again_and_erased_with_its_recording(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    prepare(&server);
    let (marker, series) = (samples::marker(), json!({"seriesId": unique()}));
    let plan = plan(&format!("Buy {marker} for ines@post.example with EMP-123456"));
    let first = run(&server, &plan, "failed", samples::with(series.clone(), json!({"subjectId": "ines"}))).await;
    let second = run(&server, &plan, "failed", series.clone()).await;
    start(&server, &plan, series.clone()).await;
    assert_eq!([&first["standing"]["verdict"], &second["standing"]["verdict"]], ["incomplete", "reproducible"]);
    assert_eq!(server.call("runs.compare", &json!({"seriesIds": [series["seriesId"]]})).await["unfinishedRuns"], 1);
    assert_eq!(server.places_holding("ines@post.example").await, Vec::<String>::new());

    let query = "SELECT agent, viewport, outcome, claim, goal_to_verification_ms, run_ms, cls, count(*) AS n,
                    min(unsupported LIKE '%\"cls\"%') AS is_named, count(DISTINCT comparison_key) AS keys
                 FROM runs GROUP BY ALL";
    let row = json!({
        "agent": "robot", "viewport": "800x600", "outcome": "failed", "claim": "success", "goal_to_verification_ms": 50.0,
        "run_ms": 900.0, "cls": null, "n": 2, "is_named": true, "keys": 1,
    });
    assert_eq!(server.sql(query).await, json!([row]));
    let page = server.call("runs.list", &json!({"limit": 1})).await;
    let rest = server.call("runs.list", &json!({"after": page["nextAfter"]})).await;
    assert_eq!([&page["items"][0]["id"], &rest["items"][0]["id"]], [&second["run"]["id"], &first["run"]["id"]]);

    let of_first = json!({"runId": first["run"]["id"]});
    let events = server.call("runs.get", &of_first).await["manifest"]["artifacts"][0].take();
    let link = format!("{}?sha256={}", events["url"].as_str().unwrap(), events["sha256"].as_str().unwrap());
    assert_eq!(samples::sha256(&server.download(ADMIN_KEY, &link).await.1), events["sha256"]);
    server.write("policy.toml", "[[custom]]\nname = 'badge'\npattern = 'EMP-\\d+'");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    assert!(server.call("runs.get", &of_first).await["run"]["goal"].as_str().unwrap().contains("[badge#"));
    assert_eq!(server.download(ADMIN_KEY, &link).await.0, 409);
    assert_eq!(server.download(ADMIN_KEY, events["url"].as_str().unwrap()).await.0, 200);

    server.succeed(&["delete", "--subject", "ines", "--wait"]);
    server.succeed(&["delete", id(&second["run"]), "--wait"]);
    assert_starts(server.refusal("runs.get", &of_first).await, "404");
    assert_eq!(server.sql("SELECT * FROM runs").await, json!([]));
    assert_eq!(server.places_holding(&marker).await, Vec::<String>::new());
}

#[tokio::test]
async fn runs_that_differ_in_any_key_are_not_compared() {
    let server = Server::start().await;
    prepare(&server);
    let base = run(&server, &plan("Buy"), "passed", json!({})).await;
    let changes = [
        ("/scenario/goal", json!("Sell"), "scenario (its goal)"),
        ("/scenario/fixture", json!("full"), r#"fixture ("empty" and "full")"#),
        ("/scenario/release", json!("4.3"), r#"release ("4.2" and "4.3")"#),
        ("/scenario/locale", json!("de"), r#"locale ("en" and "de")"#),
        ("/scenario/viewport/width", json!(900), r#"viewport ("800x600" and "900x600")"#),
        ("/scenario/network", json!("3g"), r#"network profile ("none" and "3g")"#),
        ("/capture", json!(["video"]), r#"capture overhead ("" and "video")"#),
    ];
    for (place, value, named) in changes {
        let mut other = plan("Buy");
        *other.pointer_mut(place).unwrap() = value;
        let ids = json!({"runIds": [base["run"]["id"], run(&server, &other, "passed", json!({})).await["run"]["id"]]});
        let refusal = server.refusal("runs.compare", &ids).await;
        assert!(
            refusal.starts_with("409 NOT_COMPARABLE") && refusal.ends_with(&format!("differ in {named}")),
            "{refusal}"
        );
    }
}

#[tokio::test]
async fn series_and_releases_get_rows_of_their_own_when_asked() {
    let server = Server::start().await;
    prepare(&server);
    let (series, mut ids) = ([1, 2, 3].map(|it| format!("0b0e7a52-6c1d-4a55-9d47-3d1f0000000{it}")), Vec::new());
    for (series, release, status) in
        [(&series[0], "4.2", "passed"), (&series[1], "4.2", "failed"), (&series[2], "4.3", "failed")]
    {
        let mut plan = plan("Buy");
        plan["scenario"]["release"] = release.into();
        ids.push(run(&server, &plan, status, json!({"seriesId": series})).await["run"]["id"].take());
    }
    let rows = async |ids: &[Value], by: Value| {
        let comparison = server.call("runs.compare", &json!({"runIds": ids, "by": by})).await;
        let rows = comparison["agents"].as_array().unwrap().iter().map(|it| json!([it["label"], it["successRate"]]));
        json!([rows.collect::<Vec<_>>(), comparison["differences"]])
    };
    assert_eq!(rows(&ids[..2], Value::Null).await, json!([[["robot", 0.5]], []]));
    let by_series = [json!(["robot, series …00000001", 1.0]), json!(["robot, series …00000002", 0.0])];
    assert_eq!(rows(&ids[..2], "series".into()).await, json!([by_series, ["series"]]));
    let by_release = [json!(["robot, release 4.2", 0.5]), json!(["robot, release 4.3", 0.0])];
    assert_eq!(rows(&ids, "release".into()).await, json!([by_release, ["release"]]));
    let report =
        server.call("runs.report", &json!({"runIds": ids, "by": "release", "baseUrl": "https://a.test"})).await;
    assert!(report["html"].as_str().unwrap().contains("The rows differ in release"));

    ids.push(run(&server, &plan("Sell"), "passed", json!({})).await["run"]["id"].take());
    assert_starts(server.refusal("runs.compare", &json!({"runIds": ids, "by": "release"})).await, "409 NOT_COMPARABLE");
}

#[tokio::test]
async fn a_failed_run_names_its_exception_and_its_failed_request() {
    let server = Server::start().await;
    prepare(&server);
    let (plan, mut problems) = (plan("Buy"), Vec::new());
    for status in ["passed", "failed"] {
        let id = start(&server, &plan, json!({})).await["runId"].take();
        let mut recording = recording(&id, &plan, status);
        let request = json!({"phase": "finished", "requestId": "1", "method": "POST", "url": "https://shop.test/pay", "status": 502});
        let thrown = json!({"level": "error", "source": "exception", "args": ["TypeError: no <total>"]});
        let events = recording["events"].as_array_mut().unwrap();
        for (kind, data) in [("network", request), ("console", thrown)] {
            events.push(json!({"seq": events.len(), "atMs": events[6]["atMs"], "type": kind, "data": data}));
        }
        server.call("runs.upload", &recording).await;
        let finished = server.call("runs.finish", &json!({"runId": id, "runMs": 900})).await;
        let report = server.call("runs.report", &json!({"runIds": [id], "baseUrl": "https://a.test"})).await;
        let is_reported = ["no &lt;total&gt;", "/pay: 502"].map(|it| report["html"].as_str().unwrap().contains(it));
        let texts: Vec<_> = finished["problems"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
        problems.push(json!([texts, is_reported]));
    }
    let named = ["POST https://shop.test/pay: 502", "TypeError: no <total>"];
    assert_eq!(problems, [json!([[], [false, false]]), json!([named, [true, true]])]);
}

#[tokio::test]
async fn a_report_shows_text_as_text_and_leaves_out_what_is_withheld_or_changed() {
    let server = Server::start().await;
    prepare(&server);
    let run = run(&server, &plan("Buy"), "failed", json!({})).await["run"].take();
    let input = json!({"runIds": [run["id"]], "baseUrl": "https://evidence.test"});
    let report = async || server.call("runs.report", &input).await["html"].as_str().unwrap().to_owned();
    let html = report().await;
    assert!(html.contains("&lt;script&gt;done()") && !html.contains("<script") && !html.contains("<b>"));
    assert!(html.contains("screenshot-20. It was not uploaded") && html.contains("/artifacts/events.jsonl?sha256="));

    let frame = json!({"recordingFrame": {"recordingId": run["id"], "atMs": 20}, "redaction": "pending"});
    let thread = json!({"id": run["threadId"]});
    let asset = server.add("assets.upload", &thread, samples::with(samples::screenshot(), frame)).await["asset"].take();
    for (verdict, is_shown) in [(None, false), (Some("reviewed"), true), (Some("rejected"), false)] {
        if let Some(verdict) = verdict {
            server.call("assets.review", &json!({"assetId": asset["id"], "redaction": verdict})).await;
        }
        assert_eq!(report().await.contains("data:image/png"), is_shown, "{verdict:?}");
    }

    server.catalog_rows("UPDATE runs SET assertions = replace(assertions, 'exists', 'is lost')").await;
    let html = report().await;
    assert!(html.contains("assertions.json. It could not be read") && !html.contains("/artifacts/assertions.json"));
    assert_eq!(server.download(ADMIN_KEY, &format!("/api/runs/{}/artifacts/assertions.json", id(&run))).await.0, 503);
}
