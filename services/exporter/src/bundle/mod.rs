//! The bundle of a thread, or of a person. It is made whole before its first byte is sent, so a failure is an error
//! and never half a file.

mod contents;
mod lease;
mod recordings;
mod scratch;
mod subject;
mod tarball;
mod threads;

use std::{path::PathBuf, sync::Arc, time::Duration};

use async_trait::async_trait;
use bytes::Bytes;
use futures::{StreamExt, stream};
use lease::Lease;
use playhead_catalog::{
    Act, AuditCatalog, ErasureCatalog, Exported, MediaCatalog, ProjectCatalog, RecordingCatalog, ThreadCatalog,
};
use playhead_contract::{Code, operations::subjects};
use playhead_gateway::{ApiError, Bundles, Caller, Chunks, Download, Registry, Result};
use playhead_keys::{Hashes, SigningKey};
use playhead_lake::Lake;
use playhead_media::Vault;
use playhead_model::{Action, Audited, Clock, ProjectId, ThreadId, limits::MIB};
use playhead_producer::Flusher;
use playhead_runtime::fail_point;
use scratch::Scratch;
use threads::on_own_thread;
use tokio::{
    sync::{Semaphore, SemaphorePermit, mpsc},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

/// This bounds the disk that bundles take.
static TURNS: Semaphore = Semaphore::const_new(4);
const TURN_WAIT: Duration = Duration::from_secs(15);
/// For a client to take one chunk.
const LONGEST_STALL: Duration = Duration::from_secs(60);
const PREPARING_BYTES: usize = 24 * MIB;
const SENDING_BYTES: usize = 3 * scratch::CHUNK_BYTES;

#[derive(Clone)]
pub struct Bundler {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub recordings: RecordingCatalog,
    pub media: MediaCatalog,
    pub erasures: ErasureCatalog,
    pub audit: AuditCatalog,
    pub flusher: Flusher,
    pub hashes: Hashes,
    pub clock: Clock,
    pub lake: Lake,
    pub vault: Vault,
    pub signing_key: SigningKey,
    pub scratch_folder: PathBuf,
}

impl Bundler {
    pub fn register(self, registry: &mut Registry) {
        registry.add_bundles(Arc::new(self));
    }
}

#[async_trait]
impl Bundles for Bundler {
    async fn prepare(&self, caller: &Caller, id: ThreadId) -> Result<Download> {
        let project = self.threads.get(id, caller.projects()).await?.project_id;
        self.prepare_of(caller, project, Exported::Thread(id)).await
    }

    async fn prepare_for(&self, caller: &Caller, subject: subjects::Get) -> Result<Download> {
        let project = self.projects.get(subject.project_id, caller.projects()).await?.id;
        self.prepare_of(caller, project, Exported::Subject(self.hashes.subject(project, &subject.subject_id))).await
    }
}

impl Bundler {
    async fn prepare_of(&self, caller: &Caller, project: ProjectId, of: Exported) -> Result<Download> {
        let (operation, target, file_name) = match &of {
            Exported::Thread(id) => {
                ("threads.bundle", (Audited::Thread, id.to_string()), format!("feedbacks-thread-{id}.tar.gz"))
            }
            Exported::Subject(hash) => (
                "subjects.bundle",
                (Audited::Subject, hash.to_string()),
                format!("subject-{:.12}.tar.gz", hash.to_string()),
            ),
        };
        let turn = timeout(TURN_WAIT, TURNS.acquire()).await.ok().and_then(Result::ok);
        let turn =
            turn.ok_or_else(|| ApiError::new(Code::RateLimited, "other bundles are on their way; try again shortly"))?;
        caller.reserve(PREPARING_BYTES).await?;
        let lease = Lease::begin(&self.erasures, &of).await?;
        let bundler = self.clone();
        let owner = caller.clone();
        let left = CancellationToken::new();
        let _if_the_client_leaves = left.clone().drop_guard();
        let packing = on_own_thread(async move {
            let pack = async {
                match of {
                    Exported::Thread(id) => bundler.pack(&owner, id).await,
                    Exported::Subject(hash) => bundler.pack_subject(&owner, project, hash).await,
                }
            };
            let packed = left.run_until_cancelled(lease.covering(pack)).await;
            // Where both fail, the erasure is the cause.
            lease.check().await?;
            Ok::<_, ApiError>((packed.ok_or_else(client_is_gone)??, lease, turn))
        });
        let ((scratch, targets), lease, turn) =
            packing.await.map_err(|_| ApiError::internal("packing a bundle panicked"))??;
        fail_point("exporter.bundle-prepared");
        let act = Act { actor: Some(caller.actor()), operation };
        self.audit.record_all(&act, Action::Exported, project, [vec![target], targets].concat()).await?;
        caller.shrink_to(SENDING_BYTES);
        Ok(Download {
            content_type: "application/gzip",
            file_name,
            length: scratch.length(),
            range: None,
            chunks: send(scratch, lease, turn),
        })
    }
}

/// From a thread of its own, so that an erasure ends it even while the client takes nothing.
fn send(scratch: Scratch, lease: Lease, turn: SemaphorePermit<'static>) -> Chunks {
    let ((sender, receiver), stopped, length) = (mpsc::channel::<Bytes>(1), CancellationToken::new(), scratch.length());
    let stop = stopped.clone();
    on_own_thread(async move {
        let feed = async move {
            for chunk in scratch.chunks() {
                sender.send_timeout(chunk?, LONGEST_STALL).await.map_err(|_| client_is_gone())?;
            }
            // There is room again once the last chunk has been taken.
            timeout(LONGEST_STALL, sender.reserve()).await.map(drop).map_err(|_| client_is_gone())
        };
        if lease.covering(feed).await.is_err() {
            stop.cancel();
        }
        drop((lease, turn));
    });
    let chunks = stream::try_unfold((receiver, stopped, length), |(mut receiver, stopped, left)| async move {
        if left == 0 {
            return Ok(None);
        }
        let chunk = receiver.recv().await.filter(|_| !stopped.is_cancelled());
        let chunk = chunk.ok_or_else(|| {
            ApiError::new(Code::Conflict, "the bundle was stopped, by an erasure or a stall; ask again")
        })?;
        let left = left - chunk.len();
        Ok(Some((chunk, (receiver, stopped, left))))
    });
    chunks.boxed()
}

fn client_is_gone() -> ApiError {
    ApiError::new(Code::Timeout, "the client has left, or takes nothing")
}
