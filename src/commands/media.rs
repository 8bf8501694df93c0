use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use playhead_contract::operations::{
    AssetsApproveAll, AssetsList, AssetsReview, AssetsUpload, Base64, LARGEST_PAGE,
    assets::{self, Asset},
};
use playhead_model::{
    AssetId, KeyId, ThreadId,
    media::{Redaction, Rendition},
};
use serde_json::json;

use crate::{
    client::{Client, ClientOptions},
    input, output,
};

#[derive(Args)]
pub(crate) struct Media {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Add an image or a WebM video to a thread; it is pending until a reviewer approves it
    Add(Add),
    /// List the project's images and videos, oldest first
    List {
        /// Only those of this thread
        #[arg(long, value_name = "ID")]
        thread: Option<ThreadId>,
        /// Only those that are sanitized, reviewed, sanitizing, pending or rejected
        #[arg(long, value_name = "STATE")]
        redaction: Option<Redaction>,
    },
    /// Save a file
    Get {
        id: AssetId,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Say that you have looked at a file, and that others may see it
    Approve {
        #[arg(required_unless_present = "thread")]
        id: Option<AssetId>,
        /// All the pending files of this thread
        #[arg(long, value_name = "ID", conflicts_with = "id")]
        thread: Option<ThreadId>,
    },
    /// Withhold a file from all but reviewers
    Reject { id: AssetId },
}

#[derive(Args)]
struct Add {
    thread: ThreadId,
    file: PathBuf,
    /// The length of a video, which it needs
    #[arg(long, value_name = "MS")]
    duration_ms: Option<u32>,
    /// The person whom it shows; only a keyed hash is stored
    #[arg(long, value_name = "ID")]
    subject: Option<String>,
}

impl Media {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let json = self.options.json;
        let review =
            async |asset_id, redaction| client.call::<AssetsReview>(&assets::Verdict { asset_id, redaction }).await;
        let assets = match self.action {
            Action::Add(add) => vec![add.run(&client).await?],
            Action::List { thread, redaction } => list(&client, thread, redaction).await?,
            Action::Approve { thread: Some(thread_id), .. } => {
                client.call::<AssetsApproveAll>(&assets::ApproveAll { thread_id, revision: None }).await?.assets
            }
            Action::Approve { id, .. } => vec![review(id.context("name a file")?, Redaction::Reviewed).await?],
            Action::Reject { id } => vec![review(id, Redaction::Rejected).await?],
            Action::Get { id, out } => {
                let sha256 = client.save_asset(id, &out).await?;
                let file = out.to_string_lossy();
                let line = if json {
                    json!({"file": file, "sha256": sha256}).to_string()
                } else {
                    format!("Wrote {}", output::printable(&file))
                };
                return Ok(output::line(&line)?);
            }
        };
        let row = |it: Asset| {
            let pixels = format!("{}x{}", it.width, it.height);
            vec![
                it.id.to_string(),
                it.redaction.to_string(),
                it.content_type.to_string(),
                pixels,
                it.bytes.to_string(),
                it.thread_id.to_string(),
            ]
        };
        Ok(output::rows(json, &["id", "redaction", "type", "pixels", "bytes", "thread"], assets, row)?)
    }
}

impl Add {
    async fn run(self, client: &Client) -> Result<Asset> {
        let file = input::bytes(&self.file).with_context(|| self.file.display().to_string())?;
        let idempotency_key = KeyId::generate().to_string();
        if playhead_media::webm::may_start(&file) {
            let duration_ms = self.duration_ms.context("a video needs --duration-ms")?.to_string();
            let mut query = vec![
                ("durationMs", duration_ms),
                ("idempotencyKey", idempotency_key),
                ("redaction", Redaction::Pending.to_string()),
            ];
            query.extend(self.subject.map(|subject| ("subjectId", subject)));
            return Ok(client.put_video(self.thread, &query, file).await?.asset);
        }
        let image = assets::Upload {
            thread_id: self.thread,
            revision: None,
            idempotency_key,
            subject_id: self.subject,
            image_base64: Base64::of(&file),
            rendition: Some(Rendition::Screenshot),
            filename: None,
            recording_frame: None,
            markup: None,
            replaces_asset_id: None,
            point: None,
            redaction: None,
            boxes: None,
        };
        Ok(client.call::<AssetsUpload>(&image).await?.asset)
    }
}

async fn list(client: &Client, thread_id: Option<ThreadId>, redaction: Option<Redaction>) -> Result<Vec<Asset>> {
    let project_id = if thread_id.is_some() { None } else { Some(client.project().await?.id) };
    let mut page = assets::List { thread_id, project_id, redaction, offset: Some(0), limit: Some(LARGEST_PAGE) };
    let mut all = Vec::new();
    while page.offset.is_some() {
        let listed = client.call::<AssetsList>(&page).await?;
        page.offset = listed.next_offset;
        all.extend(listed.items);
    }
    Ok(all)
}
