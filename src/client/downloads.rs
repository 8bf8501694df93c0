//! Fetches files. Each address is made here from an id, never taken from an answer, and no redirect is followed.

use std::{io::Write, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use playhead_contract::operations::{recordings::Export, subjects};
use playhead_exporter::{Folder, Written};
use playhead_gateway::PUBLIC_KEY_PATH;
use playhead_model::{
    AssetId, Clock, Json, RecordingId, ThreadId,
    limits::{BUNDLE_BYTES, KIB, MIB},
};
use reqwest::RequestBuilder;
use ring::digest::{self, SHA256};

use super::Client;
use crate::{output, staged::Staged};

const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// gzip adds a little to what it cannot compress.
const LARGEST_FILE: usize = BUNDLE_BYTES + MIB;

impl Client {
    pub(crate) async fn public_key(&self) -> Result<String> {
        let mut pem = Vec::new();
        self.fetch(self.get(PUBLIC_KEY_PATH.split('/').skip(1)), KIB, &mut pem).await?;
        let key = playhead_keys::public_key::from_pem(&String::from_utf8_lossy(&pem));
        Ok(playhead_keys::public_key::to_pem(&key.context("the server's answer is no Ed25519 public key")?))
    }

    /// Gives the file's SHA-256, as do the next three.
    pub(crate) async fn save_bundle(&self, thread: ThreadId, path: &Path) -> Result<String> {
        self.save(self.get(["api", "threads", &thread.to_string(), "archive"]), path).await
    }

    pub(crate) async fn save_subject(&self, subject: &subjects::Get, path: &Path) -> Result<String> {
        self.save(self.http.post(self.url(["api", "subjects", "archive"])).body(Json::of(subject).into_bytes()), path)
            .await
    }

    pub(crate) async fn save_trace(&self, id: RecordingId, path: &Path) -> Result<String> {
        self.save(self.get(["api", "recordings", &id.to_string(), "trace"]), path).await
    }

    pub(crate) async fn save_asset(&self, id: AssetId, path: &Path) -> Result<String> {
        self.save(self.get(["api", "assets", &id.to_string()]), path).await
    }

    pub(crate) async fn write_folder(
        &self,
        export: &Export,
        destination: &Path,
        includes_video: bool,
    ) -> Result<Written> {
        let mut folder = Folder::begin(export, destination)?;
        if !includes_video {
            folder.omit_video();
        }
        for wanted in folder.wanted() {
            let fetched = self.asset(wanted.id, wanted.bytes).await;
            folder.add(wanted, fetched.map_err(|error| format!("{error:#}")))?;
        }
        Ok(folder.finish(Clock::default().now())?)
    }

    fn get<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> RequestBuilder {
        self.http.get(self.url(path))
    }

    async fn asset(&self, id: AssetId, bytes: usize) -> Result<Vec<u8>> {
        let mut content = Vec::with_capacity(bytes);
        self.fetch(self.get(["api", "assets", &id.to_string()]), bytes, &mut content).await?;
        ensure!(content.len() == bytes, "the server sent {} of its {bytes} bytes", content.len());
        Ok(content)
    }

    async fn save(&self, request: RequestBuilder, path: &Path) -> Result<String> {
        ensure!(path != "-", "--out must name a file, since a download is checked before it appears");
        let mut staged = Staged::begin(path)?;
        let sum = self.fetch(request, LARGEST_FILE, &mut staged.file).await?;
        staged.finish()?;
        Ok(sum)
    }

    async fn fetch(&self, request: RequestBuilder, most: usize, out: &mut (impl Write + Send)) -> Result<String> {
        let mut response = self.send(request).await?;
        let mut sum = digest::Context::new(&SHA256);
        let bar = output::progress(response.content_length().unwrap_or_default(), "bytes");
        let cut_off = || anyhow!("the download was cut off, by the network or by an erasure; try again");
        while let Some(chunk) = tokio::time::timeout(LONGEST_SILENCE, response.chunk())
            .await
            .map_err(|_| cut_off())?
            .map_err(|_| cut_off())?
        {
            bar.inc(chunk.len() as u64);
            ensure!(bar.position() <= most as u64, "the server sent more than the {most} bytes that the file may have");
            sum.update(&chunk);
            out.write_all(&chunk)?;
        }
        bar.finish_and_clear();
        Ok(hex::encode(sum.finish()))
    }
}
