//! Images and videos: checked by their content, sealed, and given a redaction state.

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};
use playhead_api::{
    ApiError, Caller, Chunks, Code, Handler, Result, Videos,
    operations::{
        AssetsUpload, AssetsUploadVideo,
        assets::{Upload, UploadVideo, Uploaded},
    },
};
use playhead_catalog::{AssetDetails, BlobOwner, NewAsset, Purpose, ThreadRow, ThreadWrite};
use playhead_media::{Fault, WRITER_BYTES, Writer, boxes, images, webm};
use playhead_model::{
    AssetId, Json, Text,
    media::{ContentType, Point, Redaction, Rendition},
};
use playhead_redact::{Engine, Mention, mentions_in};
use playhead_runtime::{compute, fail_point};
use ring::digest::{Context, SHA256};

use crate::{FileIngest, current_engine};

const NOT_BASE64: Fault = Fault::Invalid("it is not base64");

#[async_trait]
impl Handler<AssetsUpload> for FileIngest {
    async fn handle(&self, caller: &Caller, mut input: Upload) -> Result<Uploaded> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        let engine = current_engine(&self.catalog, thread.project_id).await?;
        let (bytes, mut input) = compute(move || (input.image_base64.take(), input)).await?;
        let bytes = bytes.ok_or(NOT_BASE64).map_err(of_image)?;
        caller.reserve(images::memory_needed(&bytes).map_err(of_image)?).await?;
        let digest = self.catalog.hasher("image").add(Json::of(&input).as_bytes()).add(&bytes).digest();
        let write = input.addition().to::<AssetsUpload>(&thread, caller, digest);
        let image = compute(|| images::without_metadata(bytes)).await?.map_err(of_image)?;

        let ((redaction, may_clear), policy_version) = (state_of(input.redaction, &engine), engine.policy_version());
        let (row, filename, point) = (thread.clone(), input.filename.take(), input.point.take());
        let mentions = point.iter().flat_map(|point| mentions_in(&point.body.to_str())).collect();
        let recorded = self.catalog.among_recorded(thread.id, mentions, |it: &Mention| &it.pair).await?;
        let (filename, point) = compute(move || sanitize_words(&engine, row, filename, point, &recorded))
            .await?
            .map_err(ApiError::internal)?;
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
        let (id, replaces) = (AssetId::generate(), input.replaces_asset_id);
        self.throttle.admit(thread.project_id, image.bytes.len()).await?;
        let has_boxes = input.boxes.is_some();
        let writer = match input.boxes {
            Some(all) => {
                self.vault.put(&owner(&thread, id).original(), Purpose::Raw, &boxes::after(&image.bytes, all)).await
            }
            None => self.vault.put(&owner(&thread, id), Purpose::Media, &image.bytes).await,
        };
        let may_clear = may_clear && has_boxes;
        let new = NewAsset { id, details, redaction, may_clear, has_boxes, replaces, filename, point, policy_version };
        self.commit(caller, &write, new, writer.map_err(not_stored)?).await
    }
}

#[async_trait]
impl Handler<AssetsUploadVideo> for FileIngest {
    async fn handle(&self, caller: &Caller, mut input: UploadVideo) -> Result<Uploaded> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        let (bytes, input) = compute(move || (input.video_base64.take(), input)).await?;
        let bytes = bytes.ok_or(NOT_BASE64).map_err(of_video)?;
        self.store_video(caller, &thread, input, stream::iter([Ok(bytes)]).boxed()).await
    }
}

#[async_trait]
impl Videos for FileIngest {
    async fn receive(&self, caller: &Caller, about: UploadVideo, chunks: Chunks) -> Result<Uploaded> {
        let thread = self.catalog.thread(about.thread_id, caller.projects()).await?;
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
        let (id, mut check, mut sum) = (AssetId::generate(), webm::Check::default(), Context::new(&SHA256));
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
        let digest = self.catalog.hasher("video").add(Json::of(&about).as_bytes()).add(sum).digest();
        let write = about.addition().to::<AssetsUploadVideo>(thread, caller, digest);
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
        let engine = current_engine(&self.catalog, thread.project_id).await?;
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
            policy_version: engine.policy_version(),
        };
        self.commit(caller, &write, new, writer).await
    }

    async fn commit(&self, caller: &Caller, write: &ThreadWrite, new: NewAsset, writer: Writer) -> Result<Uploaded> {
        fail_point("ingest.asset-written");
        let asset = self.catalog.commit_asset(write, new, writer.blob()).await?;
        let thread = self.catalog.thread_view(write.thread, caller.projects()).await?;
        Ok(Uploaded { asset: asset.into(), has_subject: thread.has_subject, thread: thread.into() })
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

/// A point is read beside the content that it joins, so that its markers go on from those there.
fn sanitize_words(
    engine: &Engine,
    mut thread: ThreadRow,
    filename: Option<String>,
    mut point: Option<Point>,
    recorded: &[Mention],
) -> Result<(Option<Text>, Option<Point>), playhead_redact::Error> {
    if let Some(point) = &mut point {
        let mut body = [Json::of(&point.body)];
        engine.sanitize_discussion(&mut thread.content, &mut body, recorded)?;
        point.body = body[0].clone().try_into()?;
    }
    Ok((filename.map(|name| engine.sanitize_text(&name.as_str().into())).transpose()?, point))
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
