//! What the first version of each format stored still opens. Never write `formats-v1` again: add a folder beside it.
//!
//! Its data folder holds a policy and two copies of the demo's recording: one indexed, one still in the raw topic.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::harness::*;

const INDEXED: &str = "5d3f0c1e-8a47-4b6a-9c52-7e1d2f6a90b4";
const PENDING: &str = "6e4a1d2f-8a47-4b6a-9c52-7e1d2f6a90b4";

#[tokio::test]
async fn version_1_opens_whole() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/system/formats-v1");
    let mut server = Server::stopped(BackEnds::Embedded).await;
    for file in files_under(&fixture.join("data")) {
        let copy = server.data().join(file.strip_prefix(fixture.join("data")).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    server.restart(&[]).await;
    let exported = json_lines(&fs::read(fixture.join("evidence/timeline.jsonl")).unwrap());
    assert_eq!(server.read(&json!({"id": INDEXED})).await["events"], Value::from(exported));
    assert!(server.read(&json!({"id": PENDING})).await.to_string().contains("no tax rate for sku [sku#1]"));
    assert_eq!(
        server.sql("SELECT count(data) AS n FROM events GROUP BY recording_id").await,
        json!([{"n": 15}, {"n": 15}])
    );
    server.succeed(&["verify", fixture.join("evidence").to_str().unwrap()]);
}
