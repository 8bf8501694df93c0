//! Reading and reviewing images and videos. Pixels that are not cleared reach only a reviewer.

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{StreamExt, TryStreamExt, stream};
use playhead_catalog::{AssetListing, AssetRow};
use playhead_contract::{
    Operation,
    operations::{
        AssetsApproveAll, AssetsGet, AssetsList, AssetsReview, DEFAULT_PAGE,
        assets::{self, Asset, Preview},
        threads::Thread,
    },
};
use playhead_gateway::{
    ApiError, AssetFiles, ByteRange, Caller, Download, Handler, PATIENCE, Present, Result, media_checked,
};
use playhead_media::{READ_BYTES, images};
use playhead_model::{
    AssetId, Audited,
    media::{ContentType, Redaction},
};
use playhead_runtime::compute;
use tokio::time::Instant;

use crate::FileReview;

/// Sixteen bits of each of four channels, decoded and then scaled.
const MOST_BYTES_PER_PIXEL: usize = 16;

#[async_trait]
impl Handler<AssetsGet> for FileReview {
    async fn handle(&self, caller: &Caller, input: assets::Get) -> Result<Asset> {
        let row = self.settled(caller, input.asset_id).await?;
        let (mut image, mut image_omitted) = (None, None);
        match (input.include_image, row.details.content_type) {
            (Some(true), ContentType::Webm) => image_omitted = Some("It is a video. Its url gives the file.".into()),
            (Some(true), _) => image = Some(self.preview(caller, &row).await?),
            _ => {}
        }
        caller.note_read::<AssetsGet>(row.project_id, Audited::Asset, row.id).await?;
        Ok(Asset { image, image_omitted, ..row.present() })
    }
}

#[async_trait]
impl AssetFiles for FileReview {
    async fn open(&self, caller: &Caller, id: AssetId, wanted: Option<ByteRange>) -> Result<Download> {
        let row = self.settled(caller, id).await?;
        check_may_see(caller, &row)?;
        let (length, content_type) = (row.details.bytes, row.details.content_type);
        let range = wanted.map(|wanted| wanted.within(length)).transpose()?;
        caller.reserve(2 * length.min(READ_BYTES)).await?;
        let mut rest = self.vault.read(row.blob_id, range.clone().unwrap_or(0..length)).await?;
        // A failure here can still have its status.
        let first = rest.try_next().await?;
        caller.note_read::<AssetsGet>(row.project_id, Audited::Asset, id).await?;
        Ok(Download {
            content_type: content_type.as_str(),
            file_name: format!("{id}.{}", content_type.extension()),
            length,
            range,
            chunks: stream::iter(first.map(Ok)).chain(rest).err_into().boxed(),
        })
    }
}

#[async_trait]
impl Handler<AssetsList> for FileReview {
    async fn handle(&self, caller: &Caller, input: assets::List) -> Result<assets::Listed> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        if let Some(thread) = input.thread_id {
            self.threads.get(thread, &projects).await?;
        }
        let offset = input.offset.unwrap_or_default();
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let listing =
            AssetListing { projects, thread: input.thread_id, redaction: input.redaction, offset, limit: limit + 1 };
        let rows = self.media.assets(&listing).await?;
        caller.note_projects_read::<AssetsList>(rows.iter().map(|row| row.project_id).collect()).await?;
        let next_offset = (rows.len() > limit).then_some(offset + limit);
        Ok(assets::Listed { items: rows.into_iter().take(limit).map(Present::present).collect(), next_offset })
    }
}

#[async_trait]
impl Handler<AssetsReview> for FileReview {
    async fn handle(&self, caller: &Caller, input: assets::Verdict) -> Result<Asset> {
        let row = self.settled(caller, input.asset_id).await?;
        // Nobody can have seen it yet.
        if row.redaction == Redaction::Sanitizing && input.redaction.is_cleared() {
            return Err(ApiError::withheld(row.redaction));
        }
        self.media.review_asset(&row, input.redaction, &caller.act::<AssetsReview>()).await?;
        self.ledger.copy_new().await?;
        Ok(Asset { redaction: input.redaction, ..row.present() })
    }
}

#[async_trait]
impl Handler<AssetsApproveAll> for FileReview {
    async fn handle(&self, caller: &Caller, input: assets::ApproveAll) -> Result<Thread> {
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
        self.media.approve_all(thread.id, input.revision, &caller.act::<AssetsApproveAll>()).await?;
        Ok(self.threads.view(thread.id, caller.projects()).await?.present())
    }
}

impl FileReview {
    /// Waits for the sanitizer, unless the file is cleared.
    async fn settled(&self, caller: &Caller, id: AssetId) -> Result<AssetRow> {
        let row = self.media.asset(id, caller.projects()).await?;
        if !row.is_awaited() {
            return Ok(row);
        }
        media_checked(&self.media, row.thread_id, Instant::now() + PATIENCE).await?;
        Ok(self.media.asset(id, caller.projects()).await?)
    }

    async fn preview(&self, caller: &Caller, row: &AssetRow) -> Result<Preview> {
        check_may_see(caller, row)?;
        let pixels = row.details.width as usize * row.details.height as usize;
        caller.reserve(2 * row.details.bytes + pixels * MOST_BYTES_PER_PIXEL).await?;
        let bytes = self.vault.get(row.blob_id, 0..row.details.bytes).await?;
        let image = compute(move || images::preview(&bytes)).await?.map_err(ApiError::internal)?;
        Ok(Preview {
            mime_type: image.content_type,
            width: image.width,
            height: image.height,
            data: BASE64_STANDARD.encode(image.bytes),
        })
    }
}

fn check_may_see(caller: &Caller, asset: &AssetRow) -> Result<()> {
    let may_see = asset.redaction.is_cleared()
        || asset.redaction != Redaction::Sanitizing && caller.holds(AssetsReview::SPEC.name);
    if may_see { Ok(()) } else { Err(ApiError::withheld(asset.redaction)) }
}
