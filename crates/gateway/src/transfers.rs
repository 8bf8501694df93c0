//! The calls whose file is streamed, and so is no JSON. Each needs the scope of an operation.

use std::{ops::Range, sync::Arc};

use async_trait::async_trait;
use bytes::Bytes;
use futures::{
    StreamExt,
    stream::{self, BoxStream},
};
use playhead_contract::{
    About, Code, Input, Operation,
    operations::{
        AssetsGet, AssetsUploadVideo, RecordingsExport, RecordingsGet, RecordingsList, RunsGet, SubjectsGet,
        ThreadsGet, assets, subjects,
    },
};
use playhead_model::{AssetId, RecordingId, ThreadId};
use serde_json::json;

use crate::{ApiError, Caller, Registry, Result, observed::observed, registry::elsewhere};

pub type Chunks = BoxStream<'static, Result<Bytes>>;

pub struct Download {
    pub content_type: &'static str,
    /// Made from ids.
    pub file_name: String,
    /// Of the whole file.
    pub length: usize,
    /// The part that `chunks` holds, if a part was asked for.
    pub range: Option<Range<usize>>,
    pub chunks: Chunks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteRange {
    /// Both ends are inclusive.
    Between(usize, usize),
    Last(usize),
}

#[async_trait]
pub trait AssetFiles: Send + Sync {
    async fn open(&self, caller: &Caller, id: AssetId, wanted: Option<ByteRange>) -> Result<Download>;
}

#[async_trait]
pub trait Bundles: Send + Sync {
    /// Checks the scopes that the thread's content calls for.
    async fn prepare(&self, caller: &Caller, thread: ThreadId) -> Result<Download>;
    /// All that the person's erasure would cover.
    async fn prepare_for(&self, caller: &Caller, subject: subjects::Get) -> Result<Download>;
}

#[async_trait]
pub trait RunFiles: Send + Sync {
    /// Checks the file against its hash. `sha256` is the one that the caller expects.
    async fn artifact(&self, caller: &Caller, run: RecordingId, id: &str, sha256: Option<&str>) -> Result<Download>;
    /// Any recording, as a Playwright trace.
    async fn trace(&self, caller: &Caller, recording: RecordingId) -> Result<Download>;
}

#[async_trait]
pub trait Videos: Send + Sync {
    /// Takes `chunks` in place of `about.video_base64`.
    async fn receive(&self, caller: &Caller, about: assets::UploadVideo, chunks: Chunks) -> Result<assets::Uploaded>;
}

#[derive(Default)]
pub(crate) struct Transfers {
    asset_files: Option<Arc<dyn AssetFiles>>,
    bundles: Option<Arc<dyn Bundles>>,
    run_files: Option<Arc<dyn RunFiles>>,
    videos: Option<Arc<dyn Videos>>,
}

impl Download {
    pub fn whole(content_type: &'static str, file_name: String, content: Bytes) -> Self {
        let length = content.len();
        Self { content_type, file_name, length, range: None, chunks: stream::iter([Ok(content)]).boxed() }
    }
}

impl ByteRange {
    pub fn within(self, length: usize) -> Result<Range<usize>> {
        let range = match self {
            Self::Between(first, last) => first..last.saturating_add(1).min(length),
            Self::Last(count) => length.saturating_sub(count)..length,
        };
        if range.is_empty() {
            let message = format!("the range holds none of the file's {length} bytes");
            return Err(ApiError::new(Code::RangeNotSatisfiable, message).with_details(json!({"bytes": length})));
        }
        Ok(range)
    }
}

impl Registry {
    pub fn add_asset_files(&mut self, handler: Arc<dyn AssetFiles>) {
        self.transfers.asset_files = Some(handler);
    }

    pub fn add_bundles(&mut self, handler: Arc<dyn Bundles>) {
        self.transfers.bundles = Some(handler);
    }

    pub fn add_run_files(&mut self, handler: Arc<dyn RunFiles>) {
        self.transfers.run_files = Some(handler);
    }

    pub fn add_videos(&mut self, handler: Arc<dyn Videos>) {
        self.transfers.videos = Some(handler);
    }

    pub(crate) async fn asset_file(&self, caller: &Caller, id: AssetId, wanted: Option<ByteRange>) -> Result<Download> {
        caller.authorize(&AssetsGet::SPEC)?;
        caller.check_reaches(Some(About::Asset(id))).await?;
        let files = self.transfers.asset_files.as_ref().ok_or_else(|| elsewhere(&AssetsGet::SPEC))?;
        observed("assets.download", files.open(caller, id, wanted)).await
    }

    pub(crate) async fn bundle(&self, caller: &Caller, thread: ThreadId) -> Result<Download> {
        caller.authorize(&ThreadsGet::SPEC)?;
        caller.authorize(&RecordingsList::SPEC)?;
        // A bundle would outlast a link.
        caller.check_reaches(None).await?;
        let bundles = self.transfers.bundles.as_ref().ok_or_else(|| elsewhere(&ThreadsGet::SPEC))?;
        observed("threads.bundle", bundles.prepare(caller, thread)).await
    }

    pub(crate) async fn subject_bundle(&self, caller: &Caller, subject: subjects::Get) -> Result<Download> {
        subject.validate()?;
        caller.authorize(&SubjectsGet::SPEC)?;
        let bundles = self.transfers.bundles.as_ref().ok_or_else(|| elsewhere(&SubjectsGet::SPEC))?;
        observed("subjects.bundle", bundles.prepare_for(caller, subject)).await
    }

    pub(crate) async fn artifact(
        &self,
        caller: &Caller,
        run: RecordingId,
        id: &str,
        sha256: Option<&str>,
    ) -> Result<Download> {
        caller.authorize(&RunsGet::SPEC)?;
        caller.authorize(&RecordingsGet::SPEC)?;
        caller.check_reaches(Some(About::Recording(run))).await?;
        let files = self.transfers.run_files.as_ref().ok_or_else(|| elsewhere(&RunsGet::SPEC))?;
        observed("runs.artifact", files.artifact(caller, run, id, sha256)).await
    }

    pub(crate) async fn trace(&self, caller: &Caller, recording: RecordingId) -> Result<Download> {
        caller.authorize(&RecordingsExport::SPEC)?;
        caller.authorize(&AssetsGet::SPEC)?;
        caller.check_reaches(None).await?;
        let files = self.transfers.run_files.as_ref().ok_or_else(|| elsewhere(&RecordingsExport::SPEC))?;
        observed("recordings.trace", files.trace(caller, recording)).await
    }

    pub(crate) async fn video(
        &self,
        caller: &Caller,
        about: assets::UploadVideo,
        chunks: Chunks,
    ) -> Result<assets::Uploaded> {
        about.validate()?;
        caller.authorize(&AssetsUploadVideo::SPEC)?;
        let videos = self.transfers.videos.as_ref().ok_or_else(|| elsewhere(&AssetsUploadVideo::SPEC))?;
        observed(AssetsUploadVideo::SPEC.name, videos.receive(caller, about, chunks)).await
    }
}
