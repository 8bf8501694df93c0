//! What goes into a bundle, what is named as missing from it, and its signed manifest.

use std::{ops::Range, time::Duration};

use futures::TryStreamExt;
use playhead_api::{
    ApiError, Caller, Code, Operation, Result, UNTRUSTED,
    operations::{AssetsGet, DiagnosticsRead, RecordingsExport, assets::Asset, diagnostics::Archive, threads::Thread},
    settled,
};
use playhead_catalog::{ArchiveRow, AssetRow, Audited, Listing, RecordingRow};
use playhead_model::{BlobId, State, ThreadId, diagnostics::Manifest, limits::RECORDINGS_PER_THREAD};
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
/// For all the recordings that are still on their way.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Serialize)]
struct WithPath<T> {
    #[serde(flatten)]
    about: T,
    /// Absent where the file is not in the bundle.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

struct Packing {
    out: Tarball,
    warnings: Vec<String>,
    /// For the audit trail.
    packed: Vec<(Audited, String)>,
}

impl Bundler {
    pub(super) async fn pack(&self, caller: &Caller, id: ThreadId) -> Result<(Scratch, Vec<(Audited, String)>)> {
        let recordings = self.settled_recordings(caller, id).await?;
        let view = self.catalog.thread_view(id, caller.projects()).await?;
        let (assets, archives) = (view.assets.clone(), self.catalog.archives(id).await?);
        let needs = [
            (recordings.len(), RecordingsExport::SPEC),
            (assets.len(), AssetsGet::SPEC),
            (archives.len(), DiagnosticsRead::SPEC),
        ];
        needs.iter().filter(|(count, _)| *count > 0).try_for_each(|(_, spec)| caller.authorize(spec))?;
        let media = assets.iter().filter(|it| it.redaction.is_cleared()).map(|it| it.details.bytes);
        check_size(
            recordings
                .iter()
                .filter(|it| it.state == State::Indexed)
                .map(|it| COPIES * it.payload_bytes)
                .chain(media)
                .sum(),
        )?;

        let (now, project) = (self.catalog.clock().now(), view.row.project_id);
        let mut packing =
            Packing { out: Tarball::new(&self.scratch_folder, now)?, warnings: Vec::new(), packed: Vec::new() };
        let (media, other) = self.catalog.expired_on(id).await?;
        for (count, what) in [(media, "Images and videos"), (other, "Recordings and diagnostics")] {
            packing
                .warnings
                .extend((count > 0).then(|| format!("{what} that are past their period, and not here: {count}.")));
        }
        packing.out.json("thread.json", &Thread::from(view))?;
        packing.out.file("readme.md", include_bytes!("readme.md"))?;
        let recordings = self.pack_recordings(&mut packing, &recordings, &assets).await?;
        self.pack_assets(&mut packing, assets).await?;
        self.pack_archives(&mut packing, &archives).await?;

        let Packing { mut out, warnings, packed } = packing;
        let lines: String = out.entries.iter().map(|entry| checksums::line(&entry.path, &entry.sha256)).collect();
        out.file(checksums::FILE, lines.as_bytes())?;
        let manifest = pretty(&json!({
            "schemaVersion": FORMAT_VERSION,
            "createdAt": now,
            "trust": UNTRUSTED,
            "threadId": id,
            "projectId": project,
            "threadUrl": format!("/threads/{id}"),
            "complete": warnings.is_empty(),
            "warnings": warnings,
            "recordings": recordings,
            "files": out.entries,
        }))?;
        out.file(SIGNATURE, self.catalog.signing_key().await?.sign(&manifest).as_ref())?;
        out.file(MANIFEST, &manifest)?;
        Ok((out.finish()?, packed))
    }

    /// Oldest first.
    async fn settled_recordings(&self, caller: &Caller, thread: ThreadId) -> Result<Vec<RecordingRow>> {
        let listing = Listing {
            projects: caller.projects().clone(),
            thread: Some(thread),
            after: None,
            limit: RECORDINGS_PER_THREAD,
        };
        let (mut rows, deadline) = (self.catalog.recordings(&listing).await?, Instant::now() + PATIENCE);
        for row in rows.iter_mut().filter(|row| row.state != State::Indexed) {
            *row = settled(&self.catalog, caller, row.id, deadline).await?;
        }
        rows.reverse();
        Ok(rows)
    }

    /// Gives the manifest's list of them.
    async fn pack_recordings(
        &self,
        packing: &mut Packing,
        rows: &[RecordingRow],
        assets: &[AssetRow],
    ) -> Result<Vec<serde_json::Value>> {
        let mut listed = Vec::new();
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
            listed.push(json!({
                "id": row.id, "path": path, "mode": row.outline.mode, "videoAssetId": video,
                "coverageGaps": gaps.collect::<Vec<_>>(),
            }));
            packing.packed.push((Audited::Recording, row.id.to_string()));
        }
        Ok(listed)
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
            listed.push(WithPath { about: Asset::from(row), path });
        }
        packing.out.json("assets.json", &listed)
    }

    async fn pack_archives(&self, packing: &mut Packing, rows: &[ArchiveRow]) -> Result<()> {
        let mut listed = Vec::new();
        for row in rows {
            let Some((manifest, blob)) = row.manifest.as_ref().zip(row.blob_id) else {
                packing.warnings.push(format!("The diagnostic archive {} is not here: it is {}.", row.id, row.status));
                listed.push(WithPath { about: Archive::from(row), path: None });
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
            listed.push(WithPath { about: Archive::from(row), path: Some(path) });
        }
        packing.out.json("diagnostics.json", &listed)
    }

    async fn archive(&self, manifest: &Manifest, blob: BlobId) -> Result<Scratch> {
        let mut out = Tarball::new(&self.scratch_folder, self.catalog.clock().now())?;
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
