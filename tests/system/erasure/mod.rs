//! Erased means gone: from every file, row and frame. This file plants markers, and looks for them.

mod remnants;
mod scopes;
mod stages;

use futures::future::join_all;
use serde_json::{Value, json};

use crate::{harness::*, samples};

const NOWHERE: [String; 0] = [];

/// A recording with its marker in the events, the URL, the environment and the tags.
struct Planted {
    marker: String,
    recording: Value,
    upload: Value,
}

async fn plant(server: &Server) -> Planted {
    let marker = samples::marker();
    let fields = json!({
        "url": format!("{}/{marker}", samples::URL), "environment": {"locale": marker}, "tags": {"plant": marker},
    });
    let recording = samples::with(samples::saying(&marker), fields);
    let upload = server.upload_of(&recording).await;
    server.call("recordings.upload", &upload).await;
    Planted { marker, recording, upload }
}

/// The first shares a Parquet file with another.
async fn plant_indexed(server: &mut Server) -> Vec<Planted> {
    loop {
        server.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer")]).await;
        let all = join_all((0..4).map(|_| plant(server))).await;
        server.restart(&[]).await;
        join_all(all.iter().map(|it| server.settled(&it.recording))).await;
        let is_shared = |file| all[1..].iter().any(|other| server.files_holding(&other.marker).contains(file));
        if server
            .parquet_files()
            .iter()
            .any(|file| server.files_holding(&all[0].marker).contains(file) && is_shared(file))
        {
            return all;
        }
    }
}

fn naming(planted: &Planted) -> Value {
    json!({"recordingId": planted.recording["id"]})
}

async fn assert_hidden(server: &Server, doomed: &Planted) {
    for operation in ["get", "events", "export", "status", "digest"] {
        assert_starts(server.refusal(&format!("recordings.{operation}"), &naming(doomed)).await, "404");
    }
    for table in ["events", "recordings", "redactions"] {
        let query = format!("SELECT 1 FROM {table} WHERE recording_id = '{}'", id(&doomed.recording));
        assert_eq!(server.sql(&query).await, json!([]));
    }
    let new_try = samples::with(doomed.upload.clone(), json!({"idempotencyKey": unique(), "revision": null}));
    for upload in [&doomed.upload, &new_try] {
        assert_starts(server.refusal("recordings.upload", upload).await, "404");
    }
}

/// At the receipt, and again after the log has been replayed.
async fn assert_gone(server: &mut Server, all: &[Planted], stage: &str) {
    let (doomed, neighbours) = all.split_first().unwrap();
    server.restart(&[]).await;
    assert_hidden(server, doomed).await;
    let receipt = server.rows(&["delete", id(&doomed.recording), "--wait"]).remove(0);
    assert_eq!(receipt["recordings"], json!([doomed.recording["id"]]));
    assert_eq!(server.places_holding(&doomed.marker).await, NOWHERE, "{stage}");

    server.replay_log().await;
    assert_hidden(server, doomed).await;
    assert_eq!(server.places_holding(&doomed.marker).await, NOWHERE, "{stage}, replayed");
    for kept in neighbours {
        assert_eq!(server.read(&kept.recording).await, kept.recording, "{stage}");
        assert_eq!(
            server
                .sql(&format!("SELECT seq FROM events WHERE data LIKE '%{}%'", kept.marker))
                .await
                .as_array()
                .unwrap()
                .len(),
            2
        );
    }
}
