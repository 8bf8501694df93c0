//! How the web app gets into the binary and out of the port. `web/viewer/test` tests the app itself.

use std::{fs, io::Read, path::Path, process::Command};

use flate2::read::GzDecoder;
use reqwest::{Method, Response};

use crate::harness::*;

async fn get(server: &Server, path: &str, encoding: &str) -> Response {
    server.to(Method::GET, path).header("accept-encoding", encoding).send().await.unwrap()
}

#[tokio::test]
async fn the_app_is_served_without_a_key_under_its_policy() {
    let server = Server::start().await;
    let page = get(&server, "/threads/any", "identity").await;
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    for rule in ["default-src 'none'", "script-src 'self';", "connect-src 'self';", "frame-ancestors 'none'"] {
        assert!(policy.contains(rule), "{policy}");
    }
    let (status, html) = (page.status(), page.text().await.unwrap());
    if let Some(lack) = playhead_viewer::lack() {
        return assert!(status == 501 && html.contains(lack) && html.contains("Node.js"), "{html}");
    }

    let script = html.split('"').find(|it| it.starts_with("/assets/") && it.ends_with(".js")).unwrap();
    let (plain, packed) = (get(&server, script, "identity").await, get(&server, script, "br, gzip").await);
    assert_eq!(plain.headers()["content-type"], "text/javascript; charset=utf-8");
    let mut unpacked = Vec::new();
    GzDecoder::new(&*packed.bytes().await.unwrap()).read_to_end(&mut unpacked).unwrap();
    assert!(!unpacked.is_empty() && unpacked == plain.bytes().await.unwrap());
    assert!(get(&server, "/licenses.txt", "identity").await.text().await.unwrap().contains("@rrweb/replay"));
    for absent in ["/assets/other.js", "/assets/..%2Findex.html"] {
        assert_eq!(get(&server, absent, "identity").await.status(), 404, "{absent}");
    }
}

#[test]
fn a_build_without_a_fit_node_goes_on_and_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("build");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("services/viewer/build/main.rs");
    succeeds(Command::new("rustc").args(["--edition", "2024", "-o"]).args([&script, &source]));
    let build = |switch: &str| {
        let mut command = Command::new(&script);
        command.env("PATH", folder.path()).env("OUT_DIR", folder.path()).env("PLAYHEAD_BUILD_VIEWER", switch);
        command
    };
    let lack = || text(&succeeds(&mut build(""))).split("VIEWER_LACK=").nth(1).unwrap().trim().to_owned();

    assert_eq!(lack(), "Node.js was not found");
    assert_eq!(fs::read_to_string(folder.path().join("files.rs")).unwrap(), "&[\n]");
    fails(&mut build("yes"), 1, &["Node.js was not found"]);
    fails(&mut build("maybe"), 1, &["yes or no"]);
    for (version, wanted) in [
        ("20.18.3", "Node.js 20.18.3 is too old"),
        ("22.11.0", "Node.js 22.11.0 is too old"),
        ("24.0.0", "npm was not found"),
    ] {
        // A file that this process wrote could still be open in another test's child, and then would not start.
        let write = format!("printf '#!/bin/sh\\necho v{version}' >node && chmod +x node");
        succeeds(Command::new("sh").args(["-c", &write]).current_dir(folder.path()));
        assert_eq!(lack(), wanted);
    }
}
