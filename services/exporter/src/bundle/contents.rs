//! What goes into a bundle, what is named as missing from it, and its signed manifest.

use std::ops::Range;

use futures::TryStreamExt;
use playhead_catalog::{ArchiveRow, AssetRow, Listing, RecordingRow, ThreadView};
use playhead_contract::{
    Code, Operation, UNTRUSTED,
    operations::{AssetsGet, DiagnosticsRead, RecordingsExport},
};
use playhead_gateway::{ApiError, Caller, PATIENCE, Present, Result, media_checked, settled};
use playhead_model::{Audited, BlobId, Projects, State, ThreadId, diagnostics::Manifest};
use serde::Serialize;
use serde_json::json;
use tokio::time::Instant;

use super::{
    Bundler,
    recordings::COPIES,
    scratch::Scratch,
    tarball::{Content, Tarball, check_size, pretty},
};
use crate::checksums::{self, MANIFEST, SIGNATURE};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct WithPath<T> {
    #[serde(flatten)]
    about: T,
    /// Absent where the file is not in the bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

pub(super) struct Packing {
    pub(super) out: Tarball,
    pub(super) warnings: Vec<String>,
    /// For the audit trail.
    pub(super) packed: Packed,
    /// The manifest's list of them.
    recordings: Vec<serde_json::Value>,
}

pub(super) type Packed = Vec<(Audited, String)>;

/// What can be read of one thread.
pub(super) struct Contents {
    pub(super) view: ThreadView,
    /// Oldest first.
    pub(super) recordings: Vec<RecordingRow>,
    pub(super) archives: Vec<ArchiveRow>,
}

impl Bundler {
    pub(super) async fn pack(&self, caller: &Caller, id: ThreadId) -> Result<(Scratch, Packed)> {
        let deadline = Instant::now() + PATIENCE;
        let uncut = self.cut_sessions(&[id], deadline).await?;
        let contents = self.contents_of(caller, id, deadline).await?;
        let about =
            json!({"threadId": id, "projectId": contents.view.row.project_id, "threadUrl": format!("/threads/{id}")});
        let mut packing = self.begin(include_bytes!("readme.md"))?;
        packing.warnings.extend(uncut);
        let (media, other) = self.threads.expired_on(id).await?;
        for (count, what) in [(media, "Images and videos"), (other, "Recordings and diagnostics")] {
            packing
                .warnings
                .extend((count > 0).then(|| format!("{what} that are past their period, and not here: {count}.")));
        }
        self.pack_thread(caller, &mut packing, contents).await?;
        self.finish(packing, about).await
    }

    pub(super) fn begin(&self, readme: &[u8]) -> Result<Packing> {
        let mut out = Tarball::new(&self.scratch_folder, self.clock.now())?;
        out.file("readme.md", readme)?;
        Ok(Packing { out, warnings: Vec::new(), packed: Vec::new(), recordings: Vec::new() })
    }

    /// Has the segments of the running sessions among these threads made into recordings. Gives a warning if they lag.
    pub(super) async fn cut_sessions(&self, threads: &[ThreadId], deadline: Instant) -> Result<Option<String>> {
        let mut behind = 0;
        for &id in threads {
            if self.threads.get(id, &Projects::All).await?.session_id.is_some() {
                behind += usize::from(!matches!(self.flusher.flush(id, deadline).await, Ok(Some(_))));
            }
        }
        Ok((behind > 0)
            .then(|| format!("Sessions whose latest segments are still on their way, and not here: {behind}.")))
    }

    /// Waits until the deadline for what is still on its way.
    pub(super) async fn contents_of(&self, caller: &Caller, thread: ThreadId, deadline: Instant) -> Result<Contents> {
        let listing = Listing {
            projects: caller.projects().clone(),
            thread: Some(thread),
            after: None,
            // A session has more than any other thread.
            limit: usize::MAX,
        };
        let mut recordings = self.recordings.list(&listing, &Default::default()).await?;
        for row in recordings.iter_mut().filter(|row| row.state != State::Indexed) {
            *row = settled(&self.recordings, caller, row.id, deadline).await?;
        }
        recordings.reverse();
        media_checked(&self.media, thread, deadline).await?;
        let view = self.threads.view(thread, caller.projects()).await?;
        Ok(Contents { view, recordings, archives: self.media.archives(thread).await? })
    }

    pub(super) async fn pack_thread(&self, caller: &Caller, packing: &mut Packing, contents: Contents) -> Result<()> {
        let Contents { view, recordings, archives } = contents;
        let assets = view.assets.clone();
        let needs = [
            (recordings.len(), RecordingsExport::SPEC),
            (assets.len(), AssetsGet::SPEC),
            (archives.len(), DiagnosticsRead::SPEC),
        ];
        needs.iter().filter(|(count, _)| *count > 0).try_for_each(|(_, spec)| caller.authorize(spec))?;
        let media = assets.iter().filter(|it| it.redaction.is_cleared()).map(|it| it.details.bytes);
        let events = recordings.iter().filter(|it| it.state == State::Indexed).map(|it| COPIES * it.payload_bytes);
        check_size(events.chain(media).sum())?;

        packing.out.json("thread.json", &view.present())?;
        self.pack_recordings(packing, &recordings, &assets).await?;
        self.pack_assets(packing, assets).await?;
        self.pack_archives(packing, &archives).await
    }

    /// `about` has the manifest's fields that say what the bundle is of.
    pub(super) async fn finish(&self, packing: Packing, about: serde_json::Value) -> Result<(Scratch, Packed)> {
        let Packing { mut out, warnings, packed, recordings } = packing;
        out.folder.clear();
        let lines: String = out.entries.iter().map(|entry| checksums::line(&entry.path, &entry.sha256)).collect();
        out.file(checksums::FILE, lines.as_bytes())?;
        let head = json!({"schemaVersion": FORMAT_VERSION, "createdAt": self.clock.now(), "trust": UNTRUSTED});
        let lists = json!({"complete": warnings.is_empty(), "warnings": warnings, "recordings": recordings, "files": out.entries});
        let fields = [&head, &about, &lists].into_iter().filter_map(serde_json::Value::as_object).flatten();
        let manifest = pretty(&fields.map(|(name, it)| (name.clone(), it.clone())).collect::<serde_json::Map<_, _>>())?;
        out.file(SIGNATURE, &self.signing_key.sign(&manifest))?;
        out.file(MANIFEST, &manifest)?;
        Ok((out.finish()?, packed))
    }

    async fn pack_recordings(&self, packing: &mut Packing, rows: &[RecordingRow], assets: &[AssetRow]) -> Result<()> {
        for row in rows {
            if row.state != State::Indexed {
                packing.warnings.push(format!("The recording {} is not here: it is {}.", row.id, row.state));
                continue;
            }
            let video = row.outline.video.as_ref().map(|video| video.asset_id);
            if video.is_some_and(|video| assets.iter().all(|asset| asset.id != video)) {
                let reason = "it was never uploaded, or has expired or been erased";
                packing.warnings.push(format!("The video of the recording {} is not here: {reason}.", row.id));
            }
            let path = self.pack_recording(&mut packing.out, row).await?;
            let gaps = row.outline.coverage_gaps().map(|gap| {
                json!({
                    "channel": gap.channel.to_str(), "status": gap.status.to_str(),
                    "detail": gap.detail.as_ref().map(|it| it.to_str()),
                })
            });
            packing.recordings.push(json!({
                "id": row.id, "path": format!("{}{path}", packing.out.folder), "mode": row.outline.mode, "videoAssetId": video,
                "coverageGaps": gaps.collect::<Vec<_>>(),
            }));
            packing.packed.push((Audited::Recording, row.id.to_string()));
        }
        Ok(())
    }

    async fn pack_assets(&self, packing: &mut Packing, rows: Vec<AssetRow>) -> Result<()> {
        let mut listed = Vec::new();
        for row in rows {
            let path = row
                .redaction
                .is_cleared()
                .then(|| format!("assets/{}.{}", row.id, row.details.content_type.extension()));
            match &path {
                Some(path) => {
                    let copied = self
                        .copy(&mut packing.out, path, (row.blob_id, 0..row.details.bytes), Content::Compressed)
                        .await;
                    copied.map_err(|error| naming(error, path))?;
                    packing.packed.push((Audited::Asset, row.id.to_string()));
                }
                None => packing
                    .warnings
                    .push(format!("The asset {} is not here: its redaction state is {}.", row.id, row.redaction)),
            }
            listed.push(WithPath { about: row.present(), path });
        }
        packing.out.json("assets.json", &listed)
    }

    async fn pack_archives(&self, packing: &mut Packing, rows: &[ArchiveRow]) -> Result<()> {
        let mut listed = Vec::new();
        for row in rows {
            let Some((manifest, blob)) = row.manifest.as_ref().zip(row.blob_id) else {
                packing.warnings.push(format!("The diagnostic archive {} is not here: it is {}.", row.id, row.status));
                listed.push(WithPath { about: row.present(), path: None });
                continue;
            };
            if !manifest.omitted.is_empty() {
                packing
                    .warnings
                    .push(format!("The diagnostic archive {} lacks files, which diagnostics.json names.", row.id));
            }
            let path = format!("diagnostics/{}.tar.gz", row.id);
            let inner = self.archive(manifest, blob).await.map_err(|error| naming(error, &path))?;
            packing.out.begin(&path, inner.length(), Content::Compressed)?;
            for chunk in inner.chunks() {
                packing.out.write(&chunk?)?;
            }
            packing.out.end()?;
            packing.packed.push((Audited::Archive, row.id.to_string()));
            listed.push(WithPath { about: row.present(), path: Some(path) });
        }
        packing.out.json("diagnostics.json", &listed)
    }

    async fn archive(&self, manifest: &Manifest, blob: BlobId) -> Result<Scratch> {
        let mut out = Tarball::new(&self.scratch_folder, self.clock.now())?;
        for (file, place) in manifest.places().collect::<Vec<_>>() {
            let path = format!("{}/{}.{}", file.kind, file.file_id, file.kind.stored_as().0);
            self.copy(&mut out, &path, (blob, place), Content::Text).await?;
        }
        out.json(MANIFEST, manifest)?;
        out.finish()
    }

    async fn copy(
        &self,
        out: &mut Tarball,
        path: &str,
        (blob, range): (BlobId, Range<usize>),
        content: Content,
    ) -> Result<()> {
        out.begin(path, range.len(), content)?;
        let mut chunks = self.vault.read(blob, range).await?;
        while let Some(chunk) = chunks.try_next().await? {
            out.write(&chunk)?;
        }
        out.end()
    }
}

fn naming(error: ApiError, path: &str) -> ApiError {
    match error.code {
        Code::EvidenceUnavailable | Code::NotFound => ApiError::new(
            Code::EvidenceUnavailable,
            format!("the bundle needs {path}, which the object store cannot give; see the server's log"),
        ),
        _ => error,
    }
}
