//! A build's files serve its recordings: source maps for their stacks, and assets for their replays.

use std::fs;

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_map_that_comes_late_reaches_every_reader);

const SITE: &str = "https://shop.test/assets";
const SOURCE: &str = "// Ask ines@post.example\nexport function total(cart) {\n  return cart.items.length;\n}\n";
const DEBUG_ID: &str = "85314830-023f-4cf1-a267-535f4e37bb17";

/// The whole of its script's first line stands for the third line of the source.
fn map() -> Value {
    json!({"version": 3, "sources": ["../src/cart.js"], "sourcesContent": [SOURCE], "names": [], "mappings": "AAEE"})
}

fn crash(script: &str, release: &str, more: Value) -> Value {
    let stack = format!("TypeError: the cart is empty\n    at t ({SITE}/{script}:1:40)");
    let error = samples::with(json!({"level": "error", "source": "page-error", "args": [stack]}), more);
    samples::with(samples::recording([("console", error)]), json!({"tags": {"release": release}}))
}

fn build(server: &Server, files: &[(&str, &[u8])]) {
    _ = fs::remove_dir_all(server.path("dist"));
    fs::create_dir(server.path("dist")).unwrap();
    files.iter().for_each(|(name, content)| server.write(&format!("dist/{name}"), content));
}

fn upload(name: &str) -> [&str; 7] {
    ["release", "upload", "dist", "--name", name, "--url-prefix", SITE]
}

fn release_script(server: &Server, name: &str, script: &str, code: &str) {
    build(server, &[(script, code.as_bytes()), (&format!("{script}.map"), map().to_string().as_bytes())]);
    server.succeed(&upload(name));
}

async fn row_of(server: &Server, recording: &Value) -> Value {
    let query = format!("SELECT location, stack, error_group FROM console WHERE recording_id = '{}'", id(recording));
    server.sql(&query).await[0].take()
}

async fn a_map_that_comes_late_reaches_every_reader(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (early, later) = (crash("a.js", "1", json!({})), crash("b.js", "2", json!({})));
    let of_another_build = crash("a.js", "3", json!({}));
    for recording in [&early, &of_another_build] {
        server.upload(recording).await;
    }
    let unmapped = row_of(&server, &early).await;
    assert_eq!(unmapped["location"], format!("t {SITE}/a.js:1"));

    release_script(&server, "1", "a.js", "t()");
    release_script(&server, "2", "b.js", "t()");
    server.upload(&later).await;
    let mapped = row_of(&server, &later).await;
    assert_eq!([&mapped["location"], &mapped["stack"]], ["total src/cart.js:3"; 2]);
    eventually("the earlier rows", async || (row_of(&server, &early).await == mapped).then_some(())).await;
    assert_eq!(row_of(&server, &of_another_build).await, unmapped);
    assert_eq!(server.read(&early).await, early);
    let digest = server.call("recordings.digest", &json!({"recordingId": early["id"]})).await;
    assert!(digest["problems"].to_string().contains("total src/cart.js:3"), "{digest}");

    assert!(server.files_holding("cart.items").is_empty());
    server.succeed(&["delete", "--whole-project", "--project", "default", "--wait"]);
    assert_eq!(server.sealed_files().len(), 0);
}

#[tokio::test]
async fn a_debug_id_finds_its_map_anywhere_and_a_share_link_gets_no_source() {
    let server = Server::start().await;
    release_script(&server, "1", "a.js", &format!("t()\n//# debugId={DEBUG_ID}\n//# sourceMappingURL=a.js.map\n"));
    let ids = json!({"debugIds": [{"url": format!("{SITE}/moved.js"), "debugId": DEBUG_ID}]});
    let recording = crash("moved.js", "unknown", ids);
    let thread = server.call("recordings.upload", &server.upload_of(&recording).await).await["thread"].take();
    server.settled(&recording).await;

    let of_event = json!({"recordingId": recording["id"], "seq": 0});
    let frame = server.call("recordings.stack", &of_event).await["frames"][0].take();
    assert_eq!(frame["original"], json!({"file": "src/cart.js", "line": 3, "function": "total", "isLibrary": false}));
    let lines = ["// Ask [email#1]", "export function total(cart) {", "  return cart.items.length;", "}"];
    assert_eq!(frame["source"], json!({"firstLine": 1, "lines": lines}));
    let share = server.call("shares.create", &json!({"threadId": thread["id"]})).await;
    let (_, shared) = server.post(share["token"].as_str().unwrap(), "recordings.stack", &of_event).await;
    assert_eq!(shared["data"]["frames"][0], samples::with(frame, json!({"source": null})));

    server.succeed(&["release", "delete", "1"]);
    assert_eq!(server.call("recordings.stack", &of_event).await["frames"][0]["source"], Value::Null);
    eventually("the files to go", async || server.sealed_files().is_empty().then_some(())).await;
}

#[tokio::test]
async fn a_bad_map_is_named_with_its_cause_and_holds_up_no_other_file() {
    let server = Server::start().await;
    let whole = map().to_string();
    build(&server, &[("a.js.map", &whole.as_bytes()[..40]), ("b.js.map", whole.as_bytes()), ("c.css", b"a{}")]);
    fails(&mut server.command(&upload("1")), 1, &["a.js.map", "is cut off", "1 source map and 1 asset"]);
    let listed = server.rows(&["release", "list"]).remove(0);
    assert_eq!([&listed["name"], &listed["sourceMaps"], &listed["assets"]], [&json!("1"), &json!(1), &json!(1)]);
}

#[tokio::test]
async fn a_recording_gets_the_redacted_assets_of_its_own_release() {
    let server = Server::start().await;
    let logo = samples::png(8, 8);
    let sheet =
        "a{top:0}/*# sourceMappingURL=data:,source *//*@sourceMappingURL=old*/p::after{content:'ines@post.example'}";
    build(&server, &[("app.css", sheet.as_bytes()), ("a logo.png", &logo)]);
    server.succeed(&upload("1"));
    build(&server, &[("app.css", b"a{top:2px}")]);
    server.succeed(&upload("2"));

    let urls = ["app.css?v=7", "a%20logo.png", "unknown.png"].map(|name| format!("{SITE}/{name}"));
    let assets_in = async |release| {
        let recording = server.upload(&crash("a.js", release, json!({}))).await;
        server.call("recordings.assets", &json!({"recordingId": recording["id"], "urls": urls})).await["items"].take()
    };
    let first = assets_in("1").await;
    let text = first[0]["cssText"].as_str().unwrap();
    assert!(text.starts_with("a{top:0}p::after{") && !text.contains("ines"), "{text}");
    let image = json!({"url": urls[1], "cssText": null, "dataUrl": format!("data:image/png;base64,{}", samples::base64(&logo))});
    assert_eq!(first.as_array().unwrap()[1..], [image]);
    assert_eq!(assets_in("2").await[0]["cssText"], "a{top:2px}");
}

#[tokio::test]
async fn a_later_policy_reaches_a_release_and_a_share_link_no_later_build() {
    let server = Server::start().await;
    let map = samples::with(map(), json!({"sources": ["B-771204/cart.js"]})).to_string();
    build(&server, &[("a.js.map", map.as_bytes()), ("app.css", b"p::after{content:'B-771204'}")]);
    server.succeed(&upload("1"));
    let recording = crash("a.js", "1", json!({}));
    let thread = server.call("recordings.upload", &server.upload_of(&recording).await).await["thread"].take();
    server.settled(&recording).await;
    build(&server, &[("next.css", b"a{}")]);
    server.succeed(&upload("2"));

    let wanted =
        json!({"recordingId": recording["id"], "urls": [format!("{SITE}/app.css"), format!("{SITE}/next.css")]});
    let shown = async || [row_of(&server, &recording).await, server.call("recordings.assets", &wanted).await];
    assert!(shown().await.iter().all(|it| it.to_string().contains("771204")));
    server.write("policy.toml", "[[custom]]\nname = 'badge'\npattern = 'B-[0-9]{6}'\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    let [row, assets] = shown().await;
    assert!(row.to_string().contains("cart.js:3") && !format!("{row}{assets}").contains("771204"), "{row} {assets}");

    let share = server.call("shares.create", &json!({"threadId": thread["id"]})).await;
    let (_, shared) = server.post(share["token"].as_str().unwrap(), "recordings.assets", &wanted).await;
    assert_eq!(shared["data"]["items"], json!([assets["items"][0]]));
    assert_eq!(assets["items"][1]["cssText"], "a{}");
}
