//! Images and videos: checked by their content, sealed, and given a redaction state.

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};
use playhead_catalog::{AssetDetails, BlobOwner, NewAsset, ThreadRow, ThreadWrite};
use playhead_contract::{
    Code,
    operations::{
        AssetsUpload, AssetsUploadVideo,
        assets::{Upload, UploadVideo, Uploaded},
    },
};
use playhead_gateway::{ApiError, Caller, Chunks, Handler, Present, Result, Videos};
use playhead_keys::Purpose;
use playhead_media::{Fault, WRITER_BYTES, Writer, boxes, images, webm};
use playhead_model::{
    AssetId, Json,
    media::{ContentType, Redaction, Rendition},
};
use playhead_redact::{Engine, Mention, mentions_in};
use playhead_runtime::{compute, fail_point};
use ring::digest::{Context, SHA256};

use crate::{FileIngest, current_engine};

const NOT_BASE64: Fault = Fault::Invalid("it is not base64");

#[async_trait]
impl Handler<AssetsUpload> for FileIngest {
    async fn handle(&self, caller: &Caller, mut input: Upload) -> Result<Uploaded> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        let engine = current_engine(&self.projects, thread.project_id).await?;
        let (bytes, mut input) = compute(move || (input.image_base64.take(), input)).await?;
        let bytes = bytes.ok_or(NOT_BASE64).map_err(of_image)?;
        caller.reserve(images::memory_needed(&bytes).map_err(of_image)?).await?;
        let digest = self.hashes.hasher("image").add(Json::of(&input).as_bytes()).add(&bytes).digest();
        let write = caller.adding::<AssetsUpload>(input.addition(), &thread, digest);
        let image = compute(|| images::without_metadata(bytes)).await?.map_err(of_image)?;

        let (redaction, may_clear) = state_of(input.redaction, &engine);
        let content = thread.content.clone();
        let filename = input.filename.take();
        let point = input.point.take();
        let mentions = point.iter().flat_map(|point| mentions_in(&point.body.to_str())).collect();
        let recorded = self.threads.among_recorded(thread.id, mentions, |it: &Mention| &it.pair).await?;
        let sanitize = move || {
            let filename = filename.map(|name| engine.sanitize_text(&name.as_str().into())).transpose()?;
            let point = point.map(|point| engine.sanitize_point(point, content, &recorded)).transpose()?;
            Ok::<_, playhead_redact::Error>((filename, point))
        };
        let (filename, point) = compute(sanitize).await?.map_err(ApiError::internal)?;
        let details = AssetDetails {
            rendition: input.rendition.unwrap_or(Rendition::Annotated),
            content_type: image.content_type,
            bytes: image.bytes.len(),
            width: image.width,
            height: image.height,
            duration_ms: None,
            recording_frame: input.recording_frame,
            markup: input.markup,
            sha256: Some(hex::encode(ring::digest::digest(&SHA256, &image.bytes))),
            author: Some(caller.actor()),
        };
        let id = AssetId::generate();
        let replaces = input.replaces_asset_id;
        self.throttle.admit(thread.project_id, image.bytes.len()).await?;
        let has_boxes = input.boxes.is_some();
        let writer = match input.boxes {
            Some(all) => {
                self.vault.put(&owner(&thread, id).original(), Purpose::Raw, &boxes::after(&image.bytes, all)).await
            }
            None => self.vault.put(&owner(&thread, id), Purpose::Media, &image.bytes).await,
        };
        let may_clear = may_clear && has_boxes;
        let new = NewAsset { id, details, redaction, may_clear, has_boxes, replaces, filename, point };
        self.commit(caller, &write, new, writer.map_err(not_stored)?).await
    }
}

#[async_trait]
impl Handler<AssetsUploadVideo> for FileIngest {
    async fn handle(&self, caller: &Caller, mut input: UploadVideo) -> Result<Uploaded> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        let (bytes, input) = compute(move || (input.video_base64.take(), input)).await?;
        let bytes = bytes.ok_or(NOT_BASE64).map_err(of_video)?;
        self.store_video(caller, &thread, input, stream::iter([Ok(bytes)]).boxed()).await
    }
}

#[async_trait]
impl Videos for FileIngest {
    async fn receive(&self, caller: &Caller, about: UploadVideo, chunks: Chunks) -> Result<Uploaded> {
        let thread = self.threads.get(about.thread_id, caller.projects()).await?;
        caller.reserve(WRITER_BYTES).await?;
        self.store_video(caller, &thread, about, chunks).await
    }
}

impl FileIngest {
    async fn store_video(
        &self,
        caller: &Caller,
        thread: &ThreadRow,
        about: UploadVideo,
        mut chunks: Chunks,
    ) -> Result<Uploaded> {
        let id = AssetId::generate();
        let mut check = webm::Check::default();
        let mut sum = Context::new(&SHA256);
        let mut writer = self.vault.create(&owner(thread, id), Purpose::Media).await.map_err(not_stored)?;
        while let Some(chunk) = chunks.try_next().await? {
            check.push(&chunk).map_err(of_video)?;
            sum.update(&chunk);
            writer.write(&chunk).await.map_err(not_stored)?;
        }
        let is_only_pixels = check.is_only_pixels();
        let (width, height) = check.finish().map_err(of_video)?;
        self.throttle.admit(thread.project_id, writer.blob().bytes).await?;
        writer.finish().await.map_err(not_stored)?;

        let sum = sum.finish();
        let digest = self.hashes.hasher("video").add(Json::of(&about).as_bytes()).add(sum).digest();
        let write = caller.adding::<AssetsUploadVideo>(about.addition(), thread, digest);
        let details = AssetDetails {
            rendition: Rendition::TabVideo,
            content_type: ContentType::Webm,
            bytes: writer.blob().bytes,
            width,
            height,
            duration_ms: Some(about.duration_ms),
            recording_frame: None,
            markup: None,
            sha256: Some(hex::encode(sum)),
            author: Some(caller.actor()),
        };
        let engine = current_engine(&self.projects, thread.project_id).await?;
        let (redaction, may_clear) = state_of(about.redaction, &engine);
        let new = NewAsset {
            id,
            details,
            redaction,
            may_clear: may_clear && is_only_pixels,
            has_boxes: false,
            replaces: None,
            filename: None,
            point: None,
        };
        self.commit(caller, &write, new, writer).await
    }

    async fn commit(&self, caller: &Caller, write: &ThreadWrite, new: NewAsset, writer: Writer) -> Result<Uploaded> {
        fail_point("ingest.asset-written");
        let asset = self.media.commit_asset(write, new, writer.blob()).await?;
        let thread = self.threads.view(write.thread, caller.projects()).await?;
        Ok(Uploaded { asset: asset.present(), has_subject: thread.has_subject, thread: thread.present() })
    }
}

/// The state that an upload has by its own word, and whether the sanitizer may clear it. Only the server grants
/// `sanitized`, so that word counts for nothing.
fn state_of(claim: Option<Redaction>, engine: &Engine) -> (Redaction, bool) {
    match claim {
        _ if engine.needs_media_approval() => (Redaction::Pending, false),
        Some(Redaction::Pending) => (Redaction::Pending, false),
        Some(Redaction::Reviewed) => (Redaction::Reviewed, true),
        _ => (Redaction::Pending, true),
    }
}

fn owner(thread: &ThreadRow, id: AssetId) -> BlobOwner {
    BlobOwner { project: thread.project_id, thread: thread.id, id: id.to_string() }
}

fn of_image(fault: Fault) -> ApiError {
    let code = if matches!(fault, Fault::Invalid(_)) { Code::InvalidImage } else { Code::ImageTooLarge };
    ApiError::new(code, format!("the image is refused: {fault}"))
}

fn of_video(fault: Fault) -> ApiError {
    let error = ApiError::new(Code::InvalidVideo, format!("the video is refused: {fault}"));
    if matches!(fault, Fault::TooManyBytes(_)) { error.of_size() } else { error }
}

pub(crate) fn not_stored(error: playhead_media::Error) -> ApiError {
    match error {
        playhead_media::Error::Catalog(error) => error.into(),
        cause => ApiError::outage(Code::UploadFailed, "the object store", cause),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_uploader_cannot_call_its_own_image_sanitized() {
        for claim in [None, Some(Redaction::Sanitized), Some(Redaction::Sanitizing)] {
            assert_eq!(state_of(claim, &Engine::default()), (Redaction::Pending, true));
        }
    }

    #[test]
    fn an_image_that_its_uploader_withholds_waits_for_a_reviewer() {
        assert_eq!(state_of(Some(Redaction::Pending), &Engine::default()), (Redaction::Pending, false));
    }
}
