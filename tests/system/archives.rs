//! Diagnostic archives and packets are sealed until they are sanitized, and name what they lack.

use serde_json::{Value, json};

use crate::{bundles, harness::*, samples};

const TIME: &str = "2026-12-01T10:00:00Z";
const CHUNK_BYTES: usize = 2 << 20;

pub(crate) fn packet(message: &str) -> Value {
    json!({
        "approved": true, "source": "browser_opt_in", "startedAt": TIME, "endedAt": TIME,
        "console": [{"level": "error", "message": message, "atMs": 4}],
        "network": [{"url": "https://api.shop.test/orders/17?page=2", "type": "fetch", "durationMs": 9, "atMs": 3, "status": 500}],
    })
}

/// Sends every chunk, and gives the input of `diagnostics.finalize`.
pub(crate) async fn begin(server: &Server, thread: &Value, files: &[(&str, &[u8])]) -> Value {
    let (id, mut listed) = (unique(), Vec::new());
    server
        .add("diagnostics.begin", thread, json!({"evidenceId": id, "sourceUrl": samples::URL, "startedAt": TIME}))
        .await;
    for (kind, content) in files {
        let (file_id, mut chunks) = (unique(), Vec::new());
        for (sequence, bytes) in content.chunks(CHUNK_BYTES).enumerate() {
            let chunk = json!({"sequence": sequence, "byteLength": bytes.len(), "sha256": samples::sha256(bytes)});
            let place = json!({"evidenceId": id, "fileId": file_id, "contentBase64": samples::base64(bytes)});
            server.call("diagnostics.putChunk", &samples::with(place, chunk.clone())).await;
            chunks.push(chunk);
        }
        let file = json!({"fileId": file_id, "kind": kind, "mimeType": "../../text", "chunks": chunks});
        listed.push(samples::with(file, json!({"byteLength": content.len(), "sha256": samples::sha256(content)})));
    }
    let manifest = json!({
        "schemaVersion": 1, "id": id, "sourceOrigin": "https://shop.test", "startedAt": TIME, "endedAt": TIME,
        "coverage": {},
        "files": listed, "totalBytes": files.iter().map(|(_, content)| content.len()).sum::<usize>(),
    });
    json!({"evidenceId": id, "manifest": manifest, "idempotencyKey": unique()})
}

/// Gives it as `diagnostics.describe` does once it is complete.
pub(crate) async fn upload(server: &Server, thread: &Value, files: &[(&str, &[u8])]) -> Value {
    let finalize = begin(server, thread, files).await;
    server.call("diagnostics.finalize", &finalize).await;
    complete(server, &finalize).await
}

pub(crate) async fn complete(server: &Server, input: &Value) -> Value {
    eventually("the archive", async || {
        Some(server.call("diagnostics.describe", &json!({"evidenceId": input["evidenceId"]})).await)
            .filter(|it| it["status"] == "complete")
    })
    .await
}

pub(crate) async fn read(server: &Server, archive: &Value, file: usize) -> String {
    let (mut content, mut next) = (String::new(), json!({}));
    while !next.is_null() {
        let input = json!({"evidenceId": archive["id"], "fileId": archive["manifest"]["files"][file]["fileId"]});
        let mut excerpt = server.call("diagnostics.read", &samples::with(input, next)).await;
        content += excerpt["text"].as_str().unwrap();
        next = excerpt["next"].take();
    }
    content
}

async fn an_archive_is_read_only_once_it_is_sanitized(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let (thread, secret, long) = (server.thread("Broken").await, samples::marker(), "語".repeat(800_000));
    let (storage, page) = (json!({"password": secret}).to_string(), format!("<p>Welcome, {secret}</p>"));
    let files = [
        ("dom", page.as_bytes()),
        ("body", long.as_bytes()),
        ("storage", storage.as_bytes()),
        ("body", b"\xff\xd8"),
        ("console", b"{"),
        ("body", b""),
    ];
    let finalize = begin(&server, &thread, &files).await;
    let file = |index: usize| {
        json!({
            "evidenceId": finalize["evidenceId"], "fileId": finalize["manifest"]["files"][index]["fileId"],
        })
    };
    assert_starts(server.refusal("diagnostics.read", &file(0)).await, "409 UPLOAD_PENDING");
    let bundle = bundles::files(&server, &thread).await;
    assert!(
        text(&bundle["diagnostics.json"]).contains(r#""status": "pending""#)
            && text(&bundle["manifest.json"]).contains(r#""complete": false"#)
    );

    server.restart(&[("PLAYHEAD_FAIL_POINT", "sanitizer.archive-written")]).await;
    let _ = server.request(ADMIN_KEY, "diagnostics.finalize").body(finalize.to_string()).send().await;
    assert_eq!(server.exit().await.code(), Some(STOPPED));
    server.restart(&[]).await;
    server.call("diagnostics.finalize", &finalize).await;
    let archive = complete(&server, &finalize).await;
    assert_eq!(read(&server, &archive, 0).await, "<p>Welcome, [password#1]</p>");
    assert!(read(&server, &archive, 1).await == long && read(&server, &archive, 3).await.is_empty());
    let omitted: Vec<_> = archive["summary"]["omitted"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (&it["fileId"], it["reason"].as_str().unwrap()))
        .collect();
    assert_eq!(omitted, [(&file(3)["fileId"], "not_utf8_text"), (&file(4)["fileId"], "not_valid_json")]);
    assert_starts(server.refusal("diagnostics.read", &file(3)).await, "404 NOT_FOUND: that file was left out");
    for raw in [secret, samples::sha256(storage.as_bytes())] {
        assert!(server.places_holding(&raw).await.is_empty());
    }
    eventually("the chunks to go", async || (server.sealed_files().len() == 1).then_some(())).await;

    server.write("policy.toml", "[[custom]]\nname = \"greeting\"\npattern = \"Welcome\"\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    assert_eq!(read(&server, &archive, 0).await, "<p>[greeting#2], [password#1]</p>");
    assert_eq!(server.sealed_files().len(), 1);
}

on_both_back_ends!(an_archive_is_read_only_once_it_is_sanitized);

#[tokio::test]
async fn a_manifest_must_match_what_was_sent() {
    let server = Server::start().await;
    let finalize = begin(&server, &server.thread("Broken").await, &[("body", b"hello")]).await;
    for (pointer, value, field) in [
        ("/files/0/sha256", json!("00"), "files[0].sha256"),
        ("/files/0/chunks/0/sha256", json!("00"), "files[0].chunks[0].sha256"),
        ("/files/0/fileId", json!(unique()), "files[0].chunks[0]: was not sent"),
        ("/files/0/fileId", json!("../../etc/passwd"), "files[0].fileId"),
        ("/totalBytes", json!(4), "totalBytes"),
    ] {
        let mut wrong = finalize.clone();
        *wrong["manifest"].pointer_mut(pointer).unwrap() = value;
        assert_starts(
            server.refusal("diagnostics.finalize", &wrong).await,
            &format!("400 VALIDATION: manifest.{field}"),
        );
    }
    let chunk = |content: &[u8]| {
        let place = json!({
            "evidenceId": finalize["evidenceId"], "fileId": finalize["manifest"]["files"][0]["fileId"], "sequence": 0,
        });
        samples::with(place, json!({"sha256": samples::sha256(content), "contentBase64": samples::base64(content)}))
    };
    assert_starts(server.refusal("diagnostics.putChunk", &chunk(b"other")).await, "409 CONFLICT");
    assert_starts(server.refusal("diagnostics.putChunk", &chunk(&vec![b'a'; CHUNK_BYTES + 1])).await, "413");
    server.call("diagnostics.putChunk", &chunk(b"hello")).await;
    server.call("diagnostics.finalize", &finalize).await;
    assert_eq!(read(&server, &complete(&server, &finalize).await, 0).await, "hello");
}

#[tokio::test]
async fn a_packet_keeps_origins_and_no_secret() {
    let server = Server::start().await;
    let input = samples::with(
        samples::thread(&server.project().await, "Broken"),
        json!({"diagnostics": packet("no user ada@post.example")}),
    );
    let kept = server.call("threads.create", &input).await["diagnostics"].take();
    assert_eq!(
        (&kept["console"][0]["message"], &kept["network"][0]["url"]),
        (&json!("no user [email#1]"), &json!("https://api.shop.test"))
    );
}

#[tokio::test]
async fn an_archive_with_the_id_of_an_asset_takes_nothing_along() {
    let mut server = Server::start().await;
    let thread = server.thread("Ours").await;
    let video = server.put_video(&thread, b"frame").await;
    server
        .add(
            "diagnostics.begin",
            &thread,
            json!({"evidenceId": video["id"], "sourceUrl": samples::URL, "startedAt": TIME}),
        )
        .await;
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "300000")]).await;
    let status =
        async || server.call("diagnostics.describe", &json!({"evidenceId": video["id"]})).await["status"].take();
    eventually("the archive's end", async || (status().await == "abandoned").then_some(())).await;
    server.succeed(&["retention", "set", "--events", "1d"]);
    let erasure = server.rows(&["retention", "sweep"])[0]["erasureIds"][0].take();
    server.succeed(&["erasure", "show", erasure.as_str().unwrap(), "--wait"]);
    assert_eq!(server.download(ADMIN_KEY, video["url"].as_str().unwrap()).await, (200, samples::webm(b"frame")));
}
