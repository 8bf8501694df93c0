use playhead_model::{
    Invalid, ProjectId, Timestamp,
    session::{Cause, PageSettings, RecorderSettings},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fields;

/// What is left out stays as it is.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Set {
    pub project_id: ProjectId,
    pub enabled: Option<bool>,
    pub sample_rate: Option<f64>,
    pub error_sample_rate: Option<f64>,
    pub require_consent: Option<bool>,
    pub mask_inputs: Option<bool>,
    pub mask_text: Option<bool>,
    pub network_bodies: Option<bool>,
    pub mask_selectors: Option<Vec<String>>,
    pub block_selectors: Option<Vec<String>>,
    /// Raising this or the next needs a key of all projects.
    pub segments_per_second: Option<u32>,
    pub sessions_per_second: Option<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recorder {
    pub settings: RecorderSettings,
    /// Of the oldest session that is left.
    pub first_segment_at: Option<Timestamp>,
    pub session_count: usize,
    /// The latest first. A count may be a few seconds behind.
    pub refusals: Vec<Refusals>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refusals {
    pub cause: Cause,
    pub count: u64,
    pub last_at: Timestamp,
}

impl Set {
    pub fn applied_to(self, old: RecorderSettings) -> Result<RecorderSettings, Invalid> {
        let page = PageSettings {
            enabled: self.enabled.unwrap_or(old.page.enabled),
            sample_rate: self.sample_rate.unwrap_or(old.page.sample_rate),
            error_sample_rate: self.error_sample_rate.unwrap_or(old.page.error_sample_rate),
            require_consent: self.require_consent.unwrap_or(old.page.require_consent),
            mask_inputs: self.mask_inputs.unwrap_or(old.page.mask_inputs),
            mask_text: self.mask_text.unwrap_or(old.page.mask_text),
            network_bodies: self.network_bodies.unwrap_or(old.page.network_bodies),
            mask_selectors: self.mask_selectors.unwrap_or(old.page.mask_selectors),
            block_selectors: self.block_selectors.unwrap_or(old.page.block_selectors),
        };
        let new = RecorderSettings {
            page,
            segments_per_second: self.segments_per_second.unwrap_or(old.segments_per_second),
            sessions_per_second: self.sessions_per_second.unwrap_or(old.sessions_per_second),
        };
        new.validate().map(|()| new)
    }
}

impl Fields for Set {}
