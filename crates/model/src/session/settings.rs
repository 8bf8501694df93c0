//! How a project's sites are recorded, and why a segment can be refused.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Invalid, Privacy, named_enum};

/// What a page is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageSettings {
    pub enabled: bool,
    /// The share of sessions that are recorded whole, from 0 to 1.
    pub sample_rate: f64,
    /// The share of the other sessions that keep their last minute in memory, and send it on an error.
    pub error_sample_rate: f64,
    /// Nothing is recorded before the page calls `start()`.
    pub require_consent: bool,
    pub mask_inputs: bool,
    pub mask_text: bool,
    pub network_bodies: bool,
    pub mask_selectors: Vec<String>,
    pub block_selectors: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecorderSettings {
    #[serde(flatten)]
    pub page: PageSettings,
    /// This and the next hold for each server process.
    pub segments_per_second: u32,
    /// Of sessions that begin.
    pub sessions_per_second: u32,
}

impl Default for RecorderSettings {
    fn default() -> Self {
        let page = PageSettings {
            enabled: true,
            sample_rate: 1.0,
            error_sample_rate: 0.0,
            require_consent: false,
            mask_inputs: true,
            mask_text: false,
            network_bodies: false,
            mask_selectors: Vec::new(),
            block_selectors: Vec::new(),
        };
        Self { page, segments_per_second: 5000, sessions_per_second: 200 }
    }
}

impl PageSettings {
    pub fn privacy(&self) -> Privacy {
        Privacy { mask_text: self.mask_text, mask_inputs: self.mask_inputs, network_bodies: self.network_bodies }
    }
}

impl RecorderSettings {
    pub fn validate(&self) -> Result<(), Invalid> {
        Invalid::check_range("sampleRate", self.page.sample_rate, 0.0..=1.0)?;
        Invalid::check_range("errorSampleRate", self.page.error_sample_rate, 0.0..=1.0)?;
        Invalid::check_range("segmentsPerSecond", self.segments_per_second, 1..=1_000_000)?;
        Invalid::check_range("sessionsPerSecond", self.sessions_per_second, 1..=1_000_000)?;
        for (field, selectors) in
            [("maskSelectors", &self.page.mask_selectors), ("blockSelectors", &self.page.block_selectors)]
        {
            Invalid::check_count(field, selectors.len(), 100)?;
            selectors.iter().try_for_each(|selector| Invalid::check_length(field, selector.trim(), 1..=500))?;
        }
        Ok(())
    }
}

named_enum! {
    /// Why a segment was not stored.
    pub enum Cause {
        Key = "key",
        Origin = "origin",
        Disabled = "disabled",
        TooLarge = "too-large",
        Invalid = "invalid",
        Rate = "rate",
        Quota = "quota",
        Busy = "busy",
        SessionOver = "session-over",
        Erased = "erased",
        NotKept = "not-kept",
    }
}
