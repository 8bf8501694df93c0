use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bytes::Bytes;
use clap::Args;
use futures::{StreamExt, stream};
use playhead_contract::{
    Operation,
    operations::{
        RecordingsImport, RecordingsStatus,
        recordings::{self, Summary},
        uploads::Imported,
    },
};
use playhead_formats::compression::Compression;
use playhead_gateway::ApiError;
use playhead_model::{State, ThreadId};
use playhead_runtime::compute;
use serde_json::json;
use tokio::sync::Semaphore;

use crate::{
    client::{Client, ClientOptions},
    input, output,
};

/// Only a file that is being sent is in memory. More wait to be indexed, so that they share Parquet files.
const SENT_AT_ONCE: usize = 4;
const AWAITED_AT_ONCE: usize = 64;

#[derive(Args)]
pub(crate) struct Import {
    /// Recording v1, rrweb, PostHog, Sentry, HAR or Playwright trace files, gzipped or not; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Add to this thread, in place of a new one for each file
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadId>,
    /// The person whose session it is; only a keyed hash is stored
    #[arg(long, value_name = "ID")]
    subject: Option<String>,
    /// A label, such as release=4.2
    #[arg(long = "tag", value_name = "K=V", value_parser = tag)]
    tags: Vec<String>,
    /// Store a file whose import was deleted as a new recording
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    options: ClientOptions,
}

impl Import {
    pub(crate) async fn run(self) -> Result<bool> {
        let client = self.options.connect()?;
        let mut query = vec![match self.thread {
            Some(thread) => ("threadId", thread.to_string()),
            None => ("projectId", client.project().await?.id.to_string()),
        }];
        query.extend(self.subject.iter().map(|subject| ("subjectId", subject.clone())));
        query.extend(self.tags.iter().map(|tag| ("tag", tag.clone())));
        query.extend(self.again.then(|| ("again", "true".into())));

        let client = &client;
        let query = &query;
        let turns = &Semaphore::new(SENT_AT_ONCE);
        let import = |path: &PathBuf| {
            let (path, query) =
                (path.clone(), [&query[..], &Vec::from_iter(file_name(path).map(|it| ("fileName", it)))].concat());
            async move {
                let turn = turns.acquire().await?;
                let uploaded = upload(client, &query, read(client, &path).await?).await?;
                drop(turn);
                Ok((uploaded.is_already_here, settled(client, uploaded).await?))
            }
        };
        let mut outcomes =
            stream::iter(&self.files).map(import).buffered(AWAITED_AT_ONCE).zip(stream::iter(&self.files));
        let bar = output::progress(self.files.len() as u64, "files");
        let mut succeeded = true;
        bar.tick();
        while let Some((outcome, path)) = outcomes.next().await {
            succeeded &= bar.suspend(|| self.report(&path.to_string_lossy(), outcome))?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(succeeded)
    }

    /// Tags are compared by name, since redaction may have changed a value.
    fn is_not_as_asked(&self, summary: &Summary) -> bool {
        let mut names = self.tags.iter().filter_map(|tag| tag.split('=').next());
        self.thread.is_some_and(|thread| thread != summary.thread_id)
            || names.any(|name| !summary.tags.0.contains_key(name))
    }

    fn report(&self, file: &str, outcome: Result<(bool, Summary)>) -> Result<bool> {
        let is_already_here = outcome.as_ref().is_ok_and(|(is_already_here, _)| *is_already_here);
        let outcome = outcome.map(|(_, summary)| summary);
        let problem = match &outcome {
            Ok(summary) => summary.rejection.map(|reason| format!("rejected: {}", reason.explanation())),
            Err(error) if was_erased(error) => Some(format!("{error:#}; --again stores the file as a new one")),
            Err(error) => Some(format!("{error:#}")),
        };
        let mut line = match &outcome {
            Ok(it) => {
                json!({"file": file, "recordingId": it.id, "threadId": it.thread_id, "state": it.state, "events": it.event_count,
                    "isAlreadyHere": is_already_here})
            }
            Err(_) => json!({"file": file}),
        };
        if outcome.as_ref().is_ok_and(|summary| self.is_not_as_asked(summary)) {
            output::note(&format!("{file} was imported before, and keeps its thread and its tags."));
        } else if is_already_here {
            output::note(&format!("{file} is already here."));
        }
        if let Some(problem) = &problem {
            output::complain(&format!("{file}: {problem}"));
            line["error"] = problem.as_str().into();
        }
        match outcome {
            _ if self.options.json => output::json_lines([line])?,
            Ok(summary) if problem.is_none() => {
                let events = output::counted(summary.event_count.into(), "event");
                output::line(&format!("{}  {events}  {}", summary.id, output::printable(file)))?;
            }
            _ => {}
        }
        Ok(problem.is_none())
    }
}

pub(super) async fn upload_and_wait(client: &Client, query: &[(&str, String)], file: Bytes) -> Result<Summary> {
    let summary = settled(client, upload(client, query, file).await?).await?;
    if let Some(reason) = summary.rejection {
        bail!("the recording was rejected: {}", reason.explanation());
    }
    Ok(summary)
}

fn file_name(path: &Path) -> Option<String> {
    path.file_name().filter(|_| path != "-").map(|name| name.to_string_lossy().into())
}

async fn read(client: &Client, path: &Path) -> Result<Bytes> {
    let path = path.to_owned();
    let compresses = !client.is_local();
    compute(move || match input::bytes(&path)? {
        file if compresses && Compression::of(&file).is_none() => Ok(zstd::bulk::compress(&file, 1)?.into()),
        file => Ok(file),
    })
    .await?
}

async fn upload(client: &Client, query: &[(&str, String)], file: Bytes) -> Result<Imported> {
    client.post(RecordingsImport::SPEC.name, query, file).await
}

fn was_erased(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ApiError>().and_then(|it| it.details.as_ref()).is_some_and(|it| it["reason"] == "erased")
}

/// It counts the file's events that were kept, and not those that the server derived from them.
async fn settled(client: &Client, Imported { recording: mut summary, events_read, .. }: Imported) -> Result<Summary> {
    let status = recordings::Status { recording_id: summary.id, wait_ms: Some(recordings::LONGEST_WAIT_MS) };
    let mut waits = 0;
    while matches!(summary.state, State::Pending | State::Sanitized) {
        if waits == 1 {
            output::note(&format!(
                "{} is stored, and still {}; waiting for the server's pipeline.",
                summary.id, summary.state
            ));
        }
        summary = client.call::<RecordingsStatus>(&status).await?;
        waits += 1;
    }
    Ok(Summary { event_count: summary.event_count.min(events_read), ..summary })
}

pub(super) fn tag(text: &str) -> Result<String, &'static str> {
    text.split_once('=').filter(|(name, _)| !name.is_empty()).map(|_| text.into()).ok_or("must be like release=4.2")
}
