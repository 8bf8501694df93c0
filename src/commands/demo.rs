use anyhow::{Context, Result};
use bytes::Bytes;

use super::import::upload_and_wait;
use crate::{
    client::Client,
    output,
    server::{DEFAULT_DATA, Started},
};

/// A checkout that fails. Its secrets are made up.
const SAMPLE: &[u8] = include_bytes!("demo_recording.json");

pub(crate) async fn load(Started { url, data, admin_key }: Started) -> Result<()> {
    let client =
        Client::new(&url, &admin_key.context("the demo needs PLAYHEAD_ADMIN_KEY for this data folder")?, None)?;
    let query = [("projectId", client.project().await?.id.to_string())];
    let id = upload_and_wait(&client, &query, Bytes::from_static(SAMPLE)).await?.id;
    let program = shell_word(&std::env::args().next().unwrap_or_else(|| "playhead".into()));
    let data = if data == std::path::Path::new(DEFAULT_DATA) {
        String::new()
    } else {
        format!(" --data {}", shell_word(&data.to_string_lossy()))
    };
    let steps = [
        "list".into(),
        format!("events {id} --type network"),
        format!("call recordings.digest '{}'", serde_json::json!({"recordingId": id})),
        "sql \"SELECT at_ms, data->'args'->>0 AS error FROM events WHERE (data->>'level') = 'error'\"".into(),
        "sql 'SELECT rule, channel, count FROM redactions'".into(),
        format!("export {id} --out evidence"),
        "verify evidence".into(),
    ];
    output::line(&format!("\nPlayhead runs at {url}, with a sample recording of a checkout that fails."))?;
    output::line("In another terminal, from this folder, try:\n")?;
    for step in steps {
        output::line(&format!("  {program} {step}{}", if step.starts_with("verify") { "" } else { &data }))?;
    }
    Ok(output::line("\nCtrl-C stops the server.")?)
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
