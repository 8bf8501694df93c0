//! Processes that share only the back ends divide the work, and take it over from one that falls silent.

use std::collections::BTreeSet;

use serde_json::json;

use crate::{harness::*, samples};

async fn holders(server: &Server, job: &str) -> BTreeSet<String> {
    server.catalog_rows(&format!("SELECT holder FROM leases WHERE job = '{job}'")).await.into_iter().flatten().collect()
}

#[tokio::test]
async fn one_process_holds_a_job_until_it_falls_silent_or_stops() {
    let mut first = Server::stopped(BackEnds::Cluster).await;
    first.restart(&[("PLAYHEAD_NODE_ID", "first")]).await;
    let mut second = first.peer().await;
    let held_by = async |server: &Server, name: &str| {
        eventually(name, async || (holders(server, "sweep the lake").await == [name.into()].into()).then_some(()))
            .await;
    };
    held_by(&first, "first").await;
    second.restart(&[("PLAYHEAD_NODE_ID", "second")]).await;
    second.upload(&samples::saying("hello")).await;
    assert_eq!(holders(&first, "sweep the lake").await, ["first".into()].into());

    first.signal("STOP");
    held_by(&second, "second").await;
    first.signal("CONT");
    assert!(second.terminate().await.success());
    assert!(!holders(&first, "sweep the lake").await.contains("second"));
    held_by(&first, "first").await;
}

#[tokio::test]
async fn indexers_and_exporters_work_without_the_raw_key() {
    let mut front = Server::stopped(BackEnds::Cluster).await;
    front.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer")]).await;
    let mut back = front.peer().await;
    back.succeed(&["master-keys", "without-raw", "playhead-data/master-keys.json", "--out", "clean.json"]);
    std::fs::remove_file(back.data().join("master-keys.json")).unwrap();
    back.env.push(("PLAYHEAD_MASTER_KEYS_FILE", "clean.json".into()));
    fails(&mut back.operator(&["serve"]), 1, &["has no raw key"]);
    back.restart(&[("PLAYHEAD_ROLE", "indexer,exporter,review")]).await;

    let recording = front.upload(&samples::saying("hello")).await;
    assert_eq!(back.read(&recording).await, recording);
    let thread = back.call("recordings.status", &json!({"recordingId": recording["id"]})).await["threadId"].take();
    back.succeed(&["bundle", thread.as_str().unwrap(), "--out", "thread.tar.gz"]);
    back.succeed(&["delete", id(&recording), "--wait"]);
    assert!(!back.log().contains("WARN"), "{}", back.log());
}
