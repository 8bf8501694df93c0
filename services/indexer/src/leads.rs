//! What leads on from a recording: an error's source, a request's trace, and the assets of its release.

use std::collections::BTreeMap;

use async_trait::async_trait;
use playhead_catalog::{Among, Lookup, RecordingRow, Refusal, ReleaseFileKind};
use playhead_contract::{
    Operation,
    operations::{
        RecordingsAssets, RecordingsStack, RecordingsTracing,
        errors::{OfEvent, SourceLines, Stack, StackFrame, Traced},
        releases::{PageAsset, PageAssets, WantedAssets},
    },
};
use playhead_formats::{
    har::exchange::exchanges,
    rrweb::assets::{CSS_TEXT, DATA_URL},
};
use playhead_gateway::{ApiError, Caller, Handler, Result, readable};
use playhead_insights::{
    facts::Tracing,
    stacks::{self, Frame, RELEASE_TAG, SourceMaps},
};
use playhead_keys::KeyedHash;
use playhead_lake::FoundMaps;
use playhead_model::{
    Audited, EventType, Json, Window,
    json::Tape,
    limits::{MIB, PAGE_ASSET_BYTES, SOURCE_MAP_BYTES},
    start_of,
};
use playhead_redact::Engine;
use playhead_runtime::compute;

use crate::{Reads, reads::COPIES};

/// On each side of a frame's line.
const CONTEXT_LINES: usize = 5;
const LONGEST_LINE: usize = 400;
/// No further asset is added to an answer of this size.
const ASSET_BYTES: usize = 8 * MIB;

#[async_trait]
impl Handler<RecordingsStack> for Reads {
    async fn handle(&self, caller: &Caller, input: OfEvent) -> Result<Stack> {
        let (row, seq) = (self.audited::<RecordingsStack>(caller, &input).await?, input.seq as usize);
        let event = self.lake.events(&row, Window::default(), seq..seq + 1).await?.events.pop();
        let event = event.filter(|event| event.kind == EventType::Console).ok_or(Refusal::NotFound("console event"))?;
        let frames_by = |maps: &SourceMaps| stacks::frames(event.data.read(&mut Tape::default()), maps);
        let scripts = frames_by(&SourceMaps::new()).iter().filter_map(Frame::script).collect();
        let found = self.lake.source_maps(row.project_id, &row.outline, scripts).await?;
        let frames = frames_by(&found.maps);
        let culprit = stacks::culprit(&frames).and_then(|culprit| frames.iter().position(|frame| frame == culprit));
        let mut frames: Vec<_> = frames.into_iter().map(|frame| StackFrame { frame, source: None }).collect();
        // A share link reaches this operation through another's scope.
        if caller.holds(RecordingsStack::SPEC.name) {
            self.add_source(caller, &row, &found, &mut frames).await?;
        }
        Ok(Stack { frames, culprit })
    }
}

#[async_trait]
impl Handler<RecordingsTracing> for Reads {
    async fn handle(&self, caller: &Caller, input: OfEvent) -> Result<Traced> {
        let row = self.audited::<RecordingsTracing>(caller, &input).await?;
        let window = Window { kind: Some(EventType::Network), ..Window::default() };
        let events = self.lake.events(&row, window, 0..usize::MAX).await?.events;
        let tracing =
            compute(move || exchanges(&events).iter().find(|it| it.seq == input.seq).map(Tracing::of)).await?;
        let tracing = tracing.ok_or(Refusal::NotFound("request"))?;
        let template = self.projects.get(row.project_id, caller.projects()).await?.trace_link;
        let link = template.filter(|_| caller.holds(RecordingsTracing::SPEC.name)).and_then(|it| tracing.link(&it));
        Ok(Traced { trace_id: tracing.trace_id, server_request_id: tracing.server_request_id, link })
    }
}

#[async_trait]
impl Handler<RecordingsAssets> for Reads {
    async fn handle(&self, caller: &Caller, input: WantedAssets) -> Result<PageAssets> {
        let row = readable(&self.recordings, caller, input.recording_id).await?;
        let lookups: Vec<_> =
            input.urls.iter().map(|url| self.releases.lookup(row.project_id, Lookup::Asset { url })).collect();
        let preferred = row.outline.tags.0.get(RELEASE_TAG).map(String::as_str);
        // A share link must not show a later build.
        let among = match caller.holds(RecordingsAssets::SPEC.name) {
            true => Among::All { preferred },
            false => Among::Earlier { preferred, until: row.created_at },
        };
        let files = self.releases.find(row.project_id, among, lookups.clone()).await?;
        if !files.is_empty() {
            caller.reserve(COPIES * (ASSET_BYTES + 3 * PAGE_ASSET_BYTES)).await?;
        }
        let engine = self.engine_of(&row).await?;
        let (mut assets, mut bytes) = (PageAssets { items: Vec::new(), remaining_urls: Vec::new() }, 0);
        for (url, file) in input.urls.into_iter().zip(&lookups).filter_map(|(url, it)| Some((url, files.get(it)?))) {
            if bytes >= ASSET_BYTES {
                assets.remaining_urls.push(url);
            } else if let Some(text) = self.lake.shared_files().get(&file.hash).await? {
                bytes += text.len();
                let (engine, is_stylesheet) = (engine.clone(), file.kind == ReleaseFileKind::Stylesheet);
                // The policy may be stricter than when the file came.
                let key = if is_stylesheet { CSS_TEXT } else { DATA_URL };
                let text = compute(move || engine.sanitize_asset(key, &Json::from_stored(text))).await?;
                let text = Some(text.map_err(ApiError::internal)?.into_inner());
                let (css_text, data_url) = if is_stylesheet { (text, None) } else { (None, text) };
                assets.items.push(PageAsset { url, css_text, data_url });
            }
        }
        Ok(assets)
    }
}

impl Reads {
    async fn audited<O: Operation>(&self, caller: &Caller, of: &OfEvent) -> Result<RecordingRow> {
        let row = readable(&self.recordings, caller, of.recording_id).await?;
        caller.reserve(COPIES * row.payload_bytes).await?;
        caller.note_read::<O>(row.project_id, Audited::Recording, row.id).await.map(|()| row)
    }

    async fn engine_of(&self, row: &RecordingRow) -> Result<Engine> {
        Engine::of(&self.projects.current_policy(row.project_id).await?).map_err(ApiError::internal)
    }

    /// Source files are stored sealed, and pass the project's current policy as they are read.
    async fn add_source(
        &self,
        caller: &Caller,
        row: &RecordingRow,
        found: &FoundMaps,
        frames: &mut [StackFrame],
    ) -> Result<()> {
        let mut by_map = BTreeMap::<&KeyedHash, Vec<&mut StackFrame>>::new();
        for frame in frames.iter_mut().filter(|it| it.frame.original.is_some()) {
            if let Some(sources) = frame.frame.script().and_then(|script| found.sources.get(&script)) {
                by_map.entry(sources).or_default().push(frame);
            }
        }
        for (hash, frames) in by_map {
            caller.reserve(COPIES * SOURCE_MAP_BYTES).await?;
            let engine = self.engine_of(row).await?;
            let Some(stored) = self.lake.shared_files().get(hash).await? else { continue };
            let places: Vec<_> =
                frames.iter().flat_map(|it| &it.frame.original).map(|it| (it.file_number, it.line)).collect();
            let excerpts = compute(move || excerpts(&engine, &Json::from_stored(stored), &places)).await?;
            frames.into_iter().zip(excerpts).for_each(|(frame, excerpt)| frame.source = excerpt);
        }
        Ok(())
    }
}

/// For each place, which is a file's number and a line from 1.
fn excerpts(engine: &Engine, sources: &Json, places: &[(usize, u32)]) -> Vec<Option<SourceLines>> {
    let (mut tape, mut sanitized) = (Tape::default(), BTreeMap::new());
    let sources = sources.read(&mut tape);
    let excerpt = |&(file, line): &(usize, u32)| {
        let lines =
            sanitized.entry(file).or_insert_with(|| engine.sanitize_code(&sources.items().nth(file)?.as_str()?).ok());
        let (lines, index) = (lines.as_ref()?, line as usize - 1);
        let first = index.saturating_sub(CONTEXT_LINES);
        let shown = lines.get(first..lines.len().min(index + CONTEXT_LINES + 1)).filter(|_| index < lines.len())?;
        let lines = shown.iter().map(|line| start_of(line, LONGEST_LINE).to_owned()).collect();
        Some(SourceLines { first_line: first as u32 + 1, lines })
    };
    places.iter().map(excerpt).collect()
}
