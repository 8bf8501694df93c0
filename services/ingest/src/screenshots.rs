//! A trace's screenshots. Nobody has masked or seen them, so each waits for a reviewer.

use bytes::Bytes;
use playhead_contract::{
    Code,
    operations::{AssetsUpload, Base64, assets, uploads::Uploaded},
};
use playhead_formats::import::{Format, Imported};
use playhead_gateway::{ApiError, Caller, Handler, Result};
use playhead_insights::run::streams::screenshot_times;
use playhead_model::media::{RecordingFrame, Rendition};

use crate::FileIngest;

pub(crate) struct Screenshots(Vec<(f64, Bytes)>);

impl Screenshots {
    pub(crate) fn take(imported: &mut Imported) -> Self {
        let images = std::mem::take(&mut imported.screenshots);
        let times =
            if imported.format == Format::Trace { screenshot_times(&imported.recording.events) } else { Vec::new() };
        Self(times.into_iter().zip(images).collect())
    }
}

impl FileIngest {
    /// Adds those that the thread lacks, so that importing again completes an import that was cut off. One bad image
    /// does not keep out the others.
    pub(crate) async fn add_screenshots(
        &self,
        caller: &Caller,
        mut uploaded: Uploaded,
        all: Screenshots,
    ) -> Result<Uploaded> {
        let (recording_id, mut refusal) = (uploaded.recording.id, None);
        for (at_ms, image) in all.0 {
            let frame = RecordingFrame { recording_id, at_ms, video_time_ms: None, annotation_id: None };
            if uploaded.thread.assets.iter().any(|asset| asset.recording_frame.as_ref() == Some(&frame)) {
                continue;
            }
            let input = assets::Upload {
                thread_id: uploaded.thread.id,
                revision: None,
                idempotency_key: format!("{recording_id} {at_ms}"),
                subject_id: None,
                image_base64: Base64::of(&image),
                rendition: Some(Rendition::Screenshot),
                filename: None,
                recording_frame: Some(frame),
                markup: None,
                replaces_asset_id: None,
                point: None,
                redaction: None,
                boxes: None,
            };
            match Handler::<AssetsUpload>::handle(self, caller, input).await {
                Ok(added) => uploaded.thread = added.thread,
                // It was added before, and has expired.
                Err(error) if error.code == Code::NotFound => {}
                Err(error) if error.code.is_retryable() => return Err(error),
                Err(error) => {
                    let message =
                        format!("the recording {recording_id} is stored, without its screenshot at {at_ms} ms");
                    refusal.get_or_insert(ApiError::new(error.code, format!("{message}: {}", error.message)));
                }
            }
        }
        refusal.map_or(Ok(uploaded), Err)
    }
}
