//! Fills the boxes of screenshots whose text their recording has lost, and clears the videos that had none to lose.

use std::sync::Arc;

use bytes::Bytes;
use playhead_catalog::{AssetDetails, Check, Checked, Error, MediaCatalog, ProjectCatalog, RecordingCatalog};
use playhead_consumer::{Failure, WORKING_COPIES};
use playhead_keys::Purpose;
use playhead_lake::Lake;
use playhead_media::{
    Fault, Vault, boxes,
    images::{Canvas, Image},
};
use playhead_model::{Projects, Recording, RecordingId, State, media::Redaction};
use playhead_redact::{Engine, Screen, ToFill};
use playhead_runtime::{Budget, compute, fail_point};
use ring::digest::{SHA256, digest};

use crate::{FAILED, UNREADABLE, engine_of, of_lake, of_vault};

const ROUND: usize = 64;
/// The image in colour, in grey, and enlarged for the search for codes.
const BYTES_PER_PIXEL: usize = 24;

pub struct PixelSanitizer {
    pub projects: ProjectCatalog,
    pub recordings: RecordingCatalog,
    pub media: MediaCatalog,
    pub lake: Lake,
    pub vault: Vault,
    pub memory: Budget,
}

/// An image with its boxes filled.
struct Redacted {
    /// `None` if there was nothing to fill.
    image: Option<Image>,
    /// The image, and the boxes that are left.
    file: Vec<u8>,
    is_clean: bool,
}

impl PixelSanitizer {
    /// Returns once nothing waits. It is safe to cancel.
    pub async fn catch_up(&self) -> Result<(), Failure> {
        loop {
            let mut checks = self.media.media_to_check(ROUND).await?;
            checks.sort_by_key(|check| check.recording);
            let mut outcome = Ok(());
            for of_one in checks.chunk_by(|left, right| left.recording == right.recording) {
                outcome = outcome.and(self.check_all(of_one).await);
            }
            if outcome.is_err() || checks.len() < ROUND {
                return outcome;
            }
        }
    }

    /// All are of one recording.
    async fn check_all(&self, checks: &[Check]) -> Result<(), Failure> {
        let engine = engine_of(&self.projects, checks[0].asset.project_id, None).await?;
        let video_ms: Vec<_> = checks.iter().map(|check| check.asset.details.duration_ms).collect();
        let judge = move |recording: &Recording, screen: &Screen| -> Vec<_> {
            video_ms.iter().map(|ms| ms.map(|ms| screen.clears_video(recording, ms))).collect()
        };
        let (screen, clears) = match self.screen_of(checks[0].recording, judge).await {
            // With nothing to hold them against, they wait for a person.
            Err(Failure::Recording(_)) => Default::default(),
            read => read?,
        };
        let screen = Arc::new(screen);
        for (place, check) in checks.iter().enumerate() {
            if check.asset.details.duration_ms.is_some() {
                self.media.commit_video(check, clears.get(place) == Some(&Some(true))).await?;
                continue;
            }
            match self.redact(check, engine.clone(), screen.clone()).await {
                Err(Failure::Recording(reason)) => {
                    tracing::warn!(asset = %check.asset.id, %reason, "rejected an image");
                    self.media.reject_image(check).await?;
                }
                one => one?,
            }
        }
        Ok(())
    }

    /// Also gives what `look` makes of the recording, which is not kept.
    async fn screen_of<T: Send + 'static>(
        &self,
        id: RecordingId,
        look: impl FnOnce(&Recording, &Screen) -> T + Send + 'static,
    ) -> Result<(Screen, T), Failure> {
        let row = match self.recordings.get(id, &Projects::All).await {
            Ok(row) if row.state == State::Indexed => row,
            Ok(_) | Err(Error::Refused(_)) => return Err(UNREADABLE),
            Err(outage) => return Err(outage.into()),
        };
        let _memory = self.memory.reserve(row.payload_bytes * WORKING_COPIES).await;
        let (recording, report) = self.lake.recording(&row).await.map_err(of_lake)?;
        let read = compute(move || {
            let screen = Screen::of(&recording, &report);
            let seen = look(&recording, &screen);
            (screen, seen)
        });
        read.await.map_err(|_| FAILED)
    }

    async fn redact(&self, check: &Check, engine: Engine, screen: Arc<Screen>) -> Result<(), Failure> {
        let (asset, was) = (&check.asset, &check.asset.details);
        let _memory =
            self.memory.reserve(was.width as usize * was.height as usize * BYTES_PER_PIXEL + 2 * was.bytes).await;
        let file = self.vault.get(asset.blob_id, 0..usize::MAX).await.map_err(of_vault)?;
        let length = was.bytes;
        let redacted = compute(move || fill(&engine, &screen, &file, length)).await.map_err(|_| FAILED)?;
        let Redacted { image, file, is_clean } = redacted.map_err(|_| UNREADABLE)?;
        let has_fills = image.is_some();
        if !has_fills && asset.redaction != Redaction::Sanitizing {
            return Ok(self.media.commit_image(check, Checked { file: None, is_clean, has_fills }).await?);
        }
        let details = image.map_or(was.clone(), |Image { bytes, content_type, .. }| AssetDetails {
            content_type,
            bytes: bytes.len(),
            sha256: Some(hex::encode(digest(&SHA256, &bytes))),
            ..was.clone()
        });
        let writer = self.vault.put(&asset.owner(), Purpose::Media, &file).await.map_err(of_vault)?;
        fail_point("sanitizer.image-written");
        Ok(self
            .media
            .commit_image(check, Checked { file: Some((writer.blob(), details)), is_clean, has_fills })
            .await?)
    }
}

/// The first `length` bytes of `file` are the image.
fn fill(engine: &Engine, screen: &Screen, file: &Bytes, length: usize) -> Result<Redacted, Fault> {
    let (image, rest) = file.split_at(length.min(file.len()));
    let canvas = Canvas::of(image)?;
    let Some(ToFill { rects, kept }) = engine.to_fill(screen, boxes::read(rest)?, canvas.grey()) else {
        return Ok(Redacted { image: None, file: image.into(), is_clean: false });
    };
    let filled = (!rects.is_empty()).then(|| canvas.filled(&rects)).transpose()?;
    let file = boxes::after(filled.as_ref().map_or(image, |it| &it.bytes), kept);
    Ok(Redacted { image: filled, file, is_clean: true })
}
