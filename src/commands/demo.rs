use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use bytes::Bytes;
use playhead_contract::{
    Code,
    operations::{
        KeysCreate, KeysList, Nothing, RetentionGet, RetentionSet, ThreadsCreate, ThreadsList, keys, projects,
        recordings::Summary, retention, threads,
    },
};
use playhead_formats::{compression::Compression, import};
use playhead_gateway::{ApiError, Present};
use playhead_model::{Clock, Json, Period, Role, limits::IMPORT_FILE_BYTES};
use serde_json::json;

use super::import::upload_and_wait;
use crate::{
    client::Client,
    output,
    server::{DEFAULT_DATA, Started},
};

/// A visit to `web/shop`, made by `web/capture`. Its secrets are made up.
const SAMPLE: &[u8] = include_bytes!("demo_recording.json.gz");
const REPORT: &str = "Checkout fails after a coupon is applied";
const VIEWERS: &str = "demo viewers";
const EVIDENCE_LIFE: Duration = Duration::from_hours(90 * 24);
const LINK_LIFE: Duration = Duration::from_hours(24);

pub(crate) async fn load(Started { url, data, admin_key }: Started) -> Result<()> {
    let client =
        Client::new(&url, &admin_key.context("the demo needs PLAYHEAD_ADMIN_KEY for this data folder")?, None)?;
    let sample = match store_sample(&client).await {
        Err(error) if error.downcast_ref::<ApiError>().is_some_and(|it| it.code == Code::NotFound) => None,
        sample => Some(sample?),
    };
    output::line(match sample {
        Some(_) => "\nPlayhead runs, with a recording of a shop whose checkout fails.",
        None => "\nPlayhead runs. The sample was erased here, and stays erased; another --data folder gets a new one.",
    })?;
    if prepare_for_runs(&client).await? {
        output::line("The project is ready for agent runs: it has a viewer key, and keeps evidence for 90 days.")?;
    }
    match playhead_viewer::lack() {
        Some(lack) => output::line(&format!("It was built without its viewer: {lack}. The API is at {url}.\n"))?,
        None => {
            let page = sample.as_ref().map_or(String::new(), |it| format!("threads/{}", it.thread_id));
            let key = key_for_link(&client).await?;
            output::line(&format!(
                "This link signs you in as an administrator, for a day:\n\n  {url}/{page}#key={key}\n"
            ))?;
            let page = recording_page(&client, &url).await?;
            output::line(&format!("This page records your visit, and links to its replay:\n\n  {page}\n"))?;
        }
    }
    sample.iter().try_for_each(|sample| suggest_commands(sample, &data))?;
    Ok(output::line("Ctrl-C stops the server.")?)
}

/// Doing it again adds nothing.
async fn store_sample(client: &Client) -> Result<Summary> {
    let file = Bytes::from(Compression::Gzip.decompress(SAMPLE, IMPORT_FILE_BYTES)?);
    let recording = import::read(file.clone())?.recording;
    let thread = threads::Create {
        project_id: client.project().await?.id,
        body: REPORT.into(),
        context: Json::of(&json!({"url": recording.outline.url, "viewport": {"width": 1280, "height": 720}})),
        idempotency_key: recording.id.to_string(),
        draft: None,
        subject_id: None,
        diagnostics: None,
    };
    let thread = client.call::<ThreadsCreate>(&thread).await?;
    upload_and_wait(client, &[("threadId", thread.id.to_string())], file).await
}

/// Only a project that holds nothing but the sample is changed, since a retention period erases.
async fn prepare_for_runs(client: &Client) -> Result<bool> {
    let project_id = client.project().await?.id;
    let all = threads::List {
        project_id: Some(project_id),
        draft: None,
        text: None,
        subject_id: None,
        offset: None,
        limit: Some(2),
    };
    let is_unused = client.call::<ThreadsList>(&all).await?.items.iter().all(|thread| thread.body.to_str() == REPORT);
    let periods = client.call::<RetentionGet>(&projects::Get { project_id }).await?.retention;
    if !is_unused || periods != playhead_catalog::Retention::default().present() {
        return Ok(false);
    }
    if !client.call::<KeysList>(&Nothing {}).await?.items.iter().any(|key| key.name == VIEWERS) {
        let key = keys::Create {
            name: Some(VIEWERS.into()),
            role: Some(Role::Viewer),
            scopes: None,
            project_ids: Some(vec![project_id]),
            all_projects: false,
            expires_at: None,
        };
        client.call::<KeysCreate>(&key).await?;
    }
    let period = Some(Period(Some(EVIDENCE_LIFE)));
    let periods =
        retention::Set { project_id, raw: None, events: period, media: period, threads: None, dry_run: false };
    client.call::<RetentionSet>(&periods).await.map(|_| true)
}

/// A link stays in terminals and browsers, so it does not carry the administrator's own key.
async fn key_for_link(client: &Client) -> Result<String> {
    let key = keys::Create {
        name: Some("demo".into()),
        role: Some(Role::Admin),
        scopes: None,
        project_ids: None,
        all_projects: true,
        expires_at: Some(Clock::default().now().after(LINK_LIFE)),
    };
    Ok(client.call::<KeysCreate>(&key).await?.key)
}

async fn recording_page(client: &Client, url: &str) -> Result<String> {
    let project = client.project().await?.id;
    let key = keys::Create {
        name: Some("demo page".into()),
        role: Some(Role::Recorder),
        scopes: None,
        project_ids: Some(vec![project]),
        all_projects: false,
        expires_at: Some(Clock::default().now().after(LINK_LIFE)),
    };
    Ok(format!("{url}/sdk/v1/demo.html?key={}&project={project}", client.call::<KeysCreate>(&key).await?.key))
}

fn suggest_commands(Summary { id, .. }: &Summary, data: &Path) -> Result<()> {
    let program = shell_word(&std::env::args().next().unwrap_or_else(|| "playhead".into()));
    let data = if data == Path::new(DEFAULT_DATA) {
        String::new()
    } else {
        format!(" --data {}", shell_word(&data.to_string_lossy()))
    };
    let steps = [
        "list".into(),
        format!("events {id} --type network"),
        format!("call recordings.digest '{}'", json!({"recordingId": id})),
        "sql \"SELECT at_ms, message FROM console WHERE level = 'error' AND NOT is_duplicate\"".into(),
        "sql 'SELECT rule, channel, count FROM redactions'".into(),
        format!("export {id} --out evidence"),
        "verify evidence".into(),
    ];
    output::line("In another terminal, from this folder, try:\n")?;
    for step in steps {
        output::line(&format!("  {program} {step}{}", if step.starts_with("verify") { "" } else { &data }))?;
    }
    Ok(output::line("")?)
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
