//! Takes a build's files: its stylesheets, fonts and images after redaction, and its source maps in a compact form.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use base64::{Engine as _, prelude::BASE64_STANDARD};
use bytes::Bytes;
use playhead_catalog::{Lookup, ProjectCatalog, Refusal, ReleaseCatalog, ReleaseFile, ReleaseFileKind};
use playhead_contract::operations::{
    Base64, Nothing, ReleasesUploadAsset, ReleasesUploadMap,
    releases::{self, STYLESHEET_TYPE, StoredMap, UploadAsset, UploadMap},
};
use playhead_formats::{
    rrweb::assets::{CSS_TEXT, DATA_URL},
    text,
};
use playhead_gateway::{ApiError, Caller, Handler, Registry, Result};
use playhead_media::{SharedFile, SharedFiles};
use playhead_model::{
    Invalid, Json, ProjectId,
    limits::{PAGE_ASSET_BYTES, SOURCE_MAP_BYTES},
};
use playhead_redact::Engine;
use playhead_runtime::compute;
use playhead_sourcemaps::Compiled;
use regex::Regex;

use crate::{Throttle, current_engine};

/// The request, the file, its text before and after redaction, and the engine's view of it.
const ASSET_COPIES: usize = 8;

/// A share link gets stylesheets, and such a comment may hold the source of one.
static MAP_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)/\*[#@]\s*sourceMappingURL=.*?(\*/|$)").expect("the pattern is valid"));

pub struct ReleaseIngest {
    pub projects: ProjectCatalog,
    pub releases: ReleaseCatalog,
    pub shared: SharedFiles,
    pub throttle: Throttle,
}

impl ReleaseIngest {
    pub fn register(self, registry: &mut Registry) {
        let ingest = Arc::new(self);
        registry.add::<ReleasesUploadAsset>(&ingest);
        registry.add::<ReleasesUploadMap>(&ingest);
    }

    /// Gives the project's engine.
    async fn admit(&self, caller: &Caller, project: ProjectId, bytes: usize) -> Result<Engine> {
        self.projects.get(project, caller.projects()).await?;
        self.throttle.admit(project, bytes).await?;
        current_engine(&self.projects, project).await
    }

    /// A source map's second file has its sources.
    async fn store(
        &self,
        (project, release): (ProjectId, &str),
        kind: ReleaseFileKind,
        lookups: impl IntoIterator<Item = Lookup<'_>> + Send,
        files: Vec<SharedFile>,
    ) -> Result<()> {
        let lookups: Vec<_> = lookups.into_iter().map(|lookup| self.releases.lookup(project, lookup)).collect();
        let upload = self.releases.begin_upload(project, release).await?;
        if !self.shared.keep(&[(upload.user(), &files)]).await? {
            return Err(Refusal::NotFound("release").into());
        }
        let file =
            ReleaseFile { kind, hash: files[0].hash.clone(), sources_hash: files.get(1).map(|it| it.hash.clone()) };
        Ok(self.releases.commit_upload(upload, &lookups, &file).await?)
    }
}

#[async_trait]
impl Handler<ReleasesUploadAsset> for ReleaseIngest {
    async fn handle(&self, caller: &Caller, mut input: UploadAsset) -> Result<Nothing> {
        let file = decoded(&mut input.file_base64, "fileBase64", PAGE_ASSET_BYTES)?;
        let (project, shared) = (input.project_id, self.shared.clone());
        let engine = self.admit(caller, project, file.len()).await?;
        caller.grow_to(ASSET_COPIES * file.len())?;
        let media_type = releases::asset_type(&input.url).unwrap_or_default();
        let kind = if media_type == STYLESHEET_TYPE { ReleaseFileKind::Stylesheet } else { ReleaseFileKind::DataUrl };
        let sanitize = move || {
            let (key, content) = match kind {
                ReleaseFileKind::Stylesheet => {
                    (CSS_TEXT, MAP_COMMENT.replace_all(&text::decode_lossily(&file), "").into_owned())
                }
                _ => (DATA_URL, format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(&file))),
            };
            let sanitized = engine
                .sanitize_asset(key, &Json::of(&content))
                .map_err(|cause| Invalid::value(format!("cannot be redacted: {cause}")));
            sanitized.map(|text| shared.named(project, text.into_inner().into_bytes()))
        };
        let file = compute(sanitize).await?.map_err(|invalid| invalid.within("fileBase64"))?;
        self.store((project, &input.release), kind, [Lookup::Asset { url: &input.url }], vec![file]).await?;
        Ok(Nothing {})
    }
}

#[async_trait]
impl Handler<ReleasesUploadMap> for ReleaseIngest {
    async fn handle(&self, caller: &Caller, mut input: UploadMap) -> Result<StoredMap> {
        let map = decoded(&mut input.map_base64, "mapBase64", SOURCE_MAP_BYTES)?;
        let (project, shared) = (input.project_id, self.shared.clone());
        let engine = self.admit(caller, project, map.len()).await?;
        caller.reserve(playhead_sourcemaps::memory_for(&map)?).await?;
        let (files, mut stored) = compute(move || compile(map, &engine, &shared, project)).await??;
        stored.debug_id = input.debug_id.or(stored.debug_id);
        let by_address = Lookup::Script { release: &input.release, url: &input.url };
        let lookups: Vec<_> = stored.debug_id.as_deref().map(Lookup::DebugId).into_iter().chain([by_address]).collect();
        self.store((project, &input.release), ReleaseFileKind::SourceMap, lookups, files).await?;
        Ok(stored)
    }
}

fn compile(
    map: Bytes,
    engine: &Engine,
    shared: &SharedFiles,
    project: ProjectId,
) -> Result<(Vec<SharedFile>, StoredMap)> {
    let Compiled { mut symbols, sources, debug_id } = playhead_sourcemaps::compile(map)?;
    // These reach the lake, and a path may name the person on whose machine it was built.
    engine.sanitize_names(symbols.names_mut()).map_err(ApiError::internal)?;
    let sources_without_text = symbols.files.len().saturating_sub(sources.iter().flatten().count());
    let files = [Json::of(&symbols), Json::of(&sources)].map(|json| shared.named(project, json.into_bytes()));
    Ok((files.into(), StoredMap { debug_id, sources: symbols.files.len(), sources_without_text }))
}

fn decoded(text: &mut Base64, field: &str, limit: usize) -> Result<Bytes, Invalid> {
    let file = text.take().ok_or_else(|| Invalid::value("must be base64").within(field))?;
    if file.len() > limit { Err(Invalid::too_large("the file", limit).within(field)) } else { Ok(file) }
}
