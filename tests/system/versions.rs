//! On a versioned bucket, a receipt means that no version is left.

use std::process::Command;

use serde_json::json;

use crate::{harness::*, samples};

/// Makes a bucket of its own for the server, with object locks if `locks`.
async fn on_a_versioned_bucket(locks: bool) -> Server {
    let mut server = Server::stopped(BackEnds::Cluster).await;
    server.env.push(("PLAYHEAD_STORE_URL", format!("s3://{}/lake", unique())));
    s3(&server, "PUT", "", &["-H", &format!("x-amz-bucket-object-lock-enabled: {locks}")]);
    set_versioning(&server, "Enabled");
    server.restart(&[]).await;
    server
}

fn set_versioning(server: &Server, status: &str) {
    let setting = format!("<VersioningConfiguration><Status>{status}</Status></VersioningConfiguration>");
    s3(server, "PUT", "?versioning=", &["-d", &setting]);
}

fn s3(server: &Server, method: &str, path: &str, arguments: &[&str]) -> String {
    let setting = |name: &str| server.setting(&format!("PLAYHEAD_{name}")).unwrap();
    let bucket = setting("STORE_URL").split('/').nth(2).unwrap();
    let mut curl = Command::new("curl");
    curl.args(["-q", "-sS", "--fail-with-body", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3", "-X", method]);
    curl.args(["--user", &format!("{}:{}", setting("S3_ACCESS_KEY_ID"), setting("S3_SECRET_ACCESS_KEY"))]);
    curl.args(["-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD", &format!("{}/{bucket}{path}", setting("S3_ENDPOINT"))]);
    text(&succeeds(curl.args(arguments)))
}

#[tokio::test]
async fn an_erasure_deletes_every_version_also_of_files_that_went_long_ago() {
    for status in ["Enabled", "Suspended"] {
        erase_with_versioning(status).await;
    }
}

async fn erase_with_versioning(status: &str) {
    let mut server = on_a_versioned_bucket(false).await;
    let (thread, recording, project) =
        (server.thread("Broken").await, samples::saying("hello"), server.project().await);
    server.add("recordings.upload", &thread, json!({"recording": recording})).await;
    server.put_video(&thread, b"frame").await;
    server.settled(&recording).await;
    // As a merge by an earlier release would have left it.
    let merged_away = format!("/lake/{}/2026-12-01/replay-old.parquet", project.as_str().unwrap());
    s3(&server, "PUT", &merged_away, &["-d", "rows"]);
    s3(&server, "DELETE", &merged_away, &[]);
    set_versioning(&server, status);
    // So that it knows nothing of the bucket's past.
    server.restart(&[]).await;
    let versions = || s3(&server, "GET", "?versions=", &[]);
    assert!(versions().matches(".parquet").count() == 4 && versions().contains("_sealed"));

    server.succeed(&["delete", "--thread", id(&thread), "--wait"]);
    assert!(!versions().contains(".parquet") && !versions().contains("_sealed"), "{}", versions());
}

#[tokio::test]
async fn a_version_that_cannot_be_deleted_keeps_the_receipt_back_and_is_the_reason() {
    let server = on_a_versioned_bucket(true).await;
    let recording = server.upload(&samples::saying("hello")).await;
    let file = server.parquet_files().remove(0);
    let path = format!("/lake/{}?legal-hold=", file.strip_prefix(server.lake()).unwrap().display());
    s3(
        &server,
        "PUT",
        &path,
        &["-H", "content-md5: oK1+ndJbG6HuGA87LDxznw==", "-d", "<LegalHold><Status>ON</Status></LegalHold>"],
    );
    let erasure = json!({"erasureId": server.rows(&["delete", id(&recording)])[0]["id"]});
    eventually("the reason", async || {
        let state = server.call("erasures.get", &erasure).await;
        assert!(state["receipt"].is_null());
        state["waitingFor"]
            .as_str()
            .is_some_and(|it| it.contains("old versions") && it.contains("object lock"))
            .then_some(())
    })
    .await;
}
