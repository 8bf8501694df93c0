use playhead_model::{Invalid, Json, Origin, ProjectId, RecordingId, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Base64, Fields, LARGEST_PAGE, check_page};
use crate::About;

pub const STYLESHEET_TYPE: &str = "text/css";
const ASSET_TYPES: &[(&str, &str)] = &[
    ("css", STYLESHEET_TYPE),
    ("woff2", "font/woff2"),
    ("woff", "font/woff"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("svg", "image/svg+xml"),
    ("ico", "image/x-icon"),
];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct UploadAsset {
    pub project_id: ProjectId,
    /// As in the recordings' tag `release`.
    pub release: String,
    /// From where pages load it. Its ending tells its type.
    pub url: String,
    pub file_base64: Base64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct UploadMap {
    pub project_id: ProjectId,
    /// As in the recordings' tag `release`.
    pub release: String,
    /// From where pages load the script, not its map.
    pub url: String,
    /// Without it, the one that the map states, if any.
    pub debug_id: Option<String>,
    pub map_base64: Base64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoredMap {
    pub debug_id: Option<String>,
    /// How many source files it names, and of how many it lacks the text.
    pub sources: usize,
    pub sources_without_text: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub project_id: ProjectId,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub items: Vec<Release>,
    pub next_offset: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub name: String,
    pub assets: usize,
    pub source_maps: usize,
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Named {
    pub project_id: ProjectId,
    pub release: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WantedAssets {
    pub recording_id: RecordingId,
    /// Up to 100.
    pub urls: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageAssets {
    /// An address that no release has is in neither list.
    pub items: Vec<PageAsset>,
    /// These did not fit in the answer. Ask for them again.
    pub remaining_urls: Vec<String>,
}

/// It has one of the two texts.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageAsset {
    pub url: String,
    #[schemars(with = "Option<String>")]
    pub css_text: Option<Json>,
    #[schemars(with = "Option<String>")]
    pub data_url: Option<Json>,
}

/// The media type of a file that a release takes as an asset, by its name or its address.
pub fn asset_type(name: &str) -> Option<&'static str> {
    let (_, ending) = name.split(['?', '#']).next()?.rsplit_once('.')?;
    ASSET_TYPES.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)).map(|(_, media_type)| *media_type)
}

impl Fields for UploadAsset {
    fn check(&self) -> Result<(), Invalid> {
        check_file(&self.release, &self.url)?;
        Invalid::unless(asset_type(&self.url).is_some(), "url", || {
            format!("must end in one of {}", ASSET_TYPES.iter().map(|it| it.0).collect::<Vec<_>>().join(", "))
        })
    }
}

impl Fields for UploadMap {
    fn check(&self) -> Result<(), Invalid> {
        check_file(&self.release, &self.url)?;
        self.debug_id.iter().try_for_each(|id| Invalid::check_length("debugId", id, 1..=100))
    }
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        check_page(self.offset, self.limit)
    }
}

impl Fields for Named {
    fn check(&self) -> Result<(), Invalid> {
        check_release(&self.release)
    }
}

impl Fields for WantedAssets {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::check_count("urls", self.urls.len(), LARGEST_PAGE)
    }

    fn reads(&self) -> Option<About> {
        Some(About::Recording(self.recording_id))
    }
}

fn check_file(release: &str, url: &str) -> Result<(), Invalid> {
    check_release(release)?;
    Origin::of(url).map(drop).map_err(|invalid| invalid.within("url"))
}

fn check_release(name: &str) -> Result<(), Invalid> {
    Invalid::check_length("release", name, 1..=200)?;
    Invalid::unless(!name.contains(char::is_control), "release", || "must not hold control characters".into())
}
