use playhead_model::{Invalid, ProjectId};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::Fields;

/// JavaScript's numbers are exact up to here.
const LARGEST: u64 = (1 << 53) - 1;

/// A quota that is left out stays as it is, and null lifts it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Set {
    pub project_id: ProjectId,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub uploads_per_minute: Option<Option<u64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub bytes_per_minute: Option<Option<u64>>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub storage_bytes: Option<Option<u64>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QuotaUsage {
    pub project_id: ProjectId,
    #[serde(flatten)]
    pub quotas: Quotas,
    pub stored_bytes: u64,
}

fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<u64>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Null is no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quotas {
    /// Of recordings, images, videos and chunks of archives. A minute's worth may come at once.
    pub uploads_per_minute: Option<u64>,
    /// Of their content, before compression.
    pub bytes_per_minute: Option<u64>,
    /// Of Parquet files, media and archives, as they are stored.
    pub storage_bytes: Option<u64>,
}

impl Fields for Set {
    fn check(&self) -> Result<(), Invalid> {
        let quotas = [
            ("uploadsPerMinute", self.uploads_per_minute),
            ("bytesPerMinute", self.bytes_per_minute),
            ("storageBytes", self.storage_bytes),
        ];
        quotas.into_iter().try_for_each(|(field, quota)| {
            let is_valid = quota.flatten().is_none_or(|quota| (1..=LARGEST).contains(&quota));
            Invalid::unless(is_valid, field, || format!("must be from 1 to {LARGEST}, or null for no bound"))
        })
    }
}
