//! Between a recording's clock and its video's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Segment, Video};
use crate::Invalid;

/// Editors round each segment's place in the video to a frame.
const OUTPUT_ROUNDING_MS: f64 = 50.0;

/// A stretch of the recording that its video does not show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    pub from_ms: f64,
    pub to_ms: f64,
}

impl Segment {
    fn output_end_ms(&self) -> f64 {
        self.output_start_ms + self.source_end_ms - self.source_start_ms
    }
}

impl Video {
    /// `None` in a gap. Where two segments touch, the first counts.
    pub fn time_of(&self, at_ms: f64) -> Option<f64> {
        let segment = self.shown().into_iter().find(|it| (it.source_start_ms..=it.source_end_ms).contains(&at_ms))?;
        Some(segment.output_start_ms + at_ms - segment.source_start_ms)
    }

    /// The inverse. Where two segments touch, the last counts.
    pub fn moment_of(&self, video_ms: f64) -> Option<f64> {
        let segment =
            self.shown().into_iter().rfind(|it| (it.output_start_ms..=it.output_end_ms()).contains(&video_ms))?;
        Some(segment.source_start_ms + video_ms - segment.output_start_ms)
    }

    /// In order, for a recording and a video of these lengths.
    pub fn gaps(&self, recording_ms: f64, video_ms: f64) -> Vec<Gap> {
        let mut shown = self.shown();
        shown.retain(|segment| segment.output_start_ms < video_ms);
        shown.sort_by(|left, right| left.source_start_ms.total_cmp(&right.source_start_ms));
        let (mut gaps, mut from_ms) = (Vec::new(), 0.0_f64);
        for segment in shown {
            gaps.push(Gap { from_ms, to_ms: segment.source_start_ms.min(recording_ms) });
            from_ms =
                from_ms.max(segment.source_end_ms.min(segment.source_start_ms + video_ms - segment.output_start_ms));
        }
        gaps.push(Gap { from_ms, to_ms: recording_ms });
        gaps.retain(|gap| gap.from_ms < gap.to_ms);
        gaps
    }

    /// Segments may touch, but not overlap on either clock.
    pub fn check_segments(&self) -> Result<(), Invalid> {
        let segments = self.segments.as_deref().unwrap_or_default();
        for (index, it) in segments.iter().enumerate() {
            let field = format!("video.segments[{index}]");
            Invalid::unless(it.source_start_ms <= it.source_end_ms, &field, || "must not end before it starts".into())?;
            for (earlier, other) in segments[..index].iter().enumerate() {
                let in_source =
                    it.source_end_ms.min(other.source_end_ms) - it.source_start_ms.max(other.source_start_ms);
                let in_output =
                    it.output_end_ms().min(other.output_end_ms()) - it.output_start_ms.max(other.output_start_ms);
                Invalid::unless(in_source <= 0.0 && in_output <= OUTPUT_ROUNDING_MS, &field, || {
                    format!("overlaps segments[{earlier}]")
                })?;
            }
        }
        Ok(())
    }

    /// An unedited video is one endless segment.
    fn shown(&self) -> Vec<Segment> {
        let whole =
            Segment { source_start_ms: 0.0 - self.offset_ms, source_end_ms: f64::INFINITY, output_start_ms: 0.0 };
        self.segments.clone().filter(|segments| !segments.is_empty()).unwrap_or_else(|| vec![whole])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::AssetId;

    fn video(offset_ms: f64, segments: &[(f64, f64, f64)]) -> Video {
        let segment = |&(source_start_ms, source_end_ms, output_start_ms): &_| Segment {
            source_start_ms,
            source_end_ms,
            output_start_ms,
        };
        Video { asset_id: AssetId::generate(), offset_ms, segments: Some(segments.iter().map(segment).collect()) }
    }

    fn gaps(video: &Video, recording_ms: f64, video_ms: f64) -> Vec<(f64, f64)> {
        video.gaps(recording_ms, video_ms).iter().map(|gap| (gap.from_ms, gap.to_ms)).collect()
    }

    #[test]
    fn an_unedited_video_is_shifted_by_its_offset() {
        let late = video(-1200.0, &[]);
        assert_eq!([1199.0, 1200.0, 5000.0].map(|at| late.time_of(at)), [None, Some(0.0), Some(3800.0)]);
        assert_eq!(late.moment_of(3800.0), Some(5000.0));
        assert_eq!(gaps(&late, 9000.0, 6000.0), [(0.0, 1200.0), (7200.0, 9000.0)]);
        assert_eq!(gaps(&video(300.0, &[]), 9000.0, 9300.0), []);
    }

    #[test]
    fn segments_replace_the_offset() {
        let edited = video(-999.0, &[(1000.0, 3000.0, 0.0), (5000.0, 8000.0, 2000.0)]);
        let times = [999.0, 3000.0, 4000.0, 6000.0, 8000.0, 8001.0].map(|at| edited.time_of(at));
        assert_eq!(times, [None, Some(2000.0), None, Some(3000.0), Some(5000.0), None]);
        assert_eq!([2000.0, 5001.0].map(|at| edited.moment_of(at)), [Some(5000.0), None]);
        assert_eq!(gaps(&edited, 9000.0, 5000.0), [(0.0, 1000.0), (3000.0, 5000.0), (8000.0, 9000.0)]);
        assert_eq!(gaps(&edited, 9000.0, 1500.0), [(0.0, 1000.0), (2500.0, 9000.0)]);
    }

    #[test]
    fn segments_may_touch_but_not_overlap() {
        let check = |second| video(0.0, &[(1000.0, 3000.0, 0.0), second]).check_segments().is_ok();
        let seconds = [
            (3000.0, 4000.0, 1990.0),
            (0.0, 500.0, 2000.0),
            (2999.0, 4000.0, 2000.0),
            (4000.0, 5000.0, 1000.0),
            (5000.0, 4000.0, 2000.0),
        ];
        assert_eq!(seconds.map(check), [true, true, false, false, false]);
    }
}
