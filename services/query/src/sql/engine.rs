//! DataFusion with Playhead's tables and caches. A server has one for its own queries, and each worker has another.

use std::{path::Path, sync::Arc};

use datafusion::{error::DataFusionError, execution::SessionState};
use playhead_catalog::{Narrowing, RecordingCatalog};
use playhead_lake::Lake;
use playhead_model::limits::MIB;
use playhead_runtime::give_way;
use serde::{Deserialize, Serialize};
use tokio::runtime::{Builder, Runtime};
use tokio_util::task::AbortOnDropHandle;

use super::{
    QueryError, Result, cluster::Cluster, column_cache::ColumnCache, growth, lake_files::LakeFiles,
    plan_cache::PlanCache, session::Session, tally::Tally, templates,
};

/// Planning recurses over a query's expressions. Untouched stack costs no memory.
const STACK_BYTES: usize = 256 * MIB;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Memory {
    /// For sorts, joins, aggregates and catalog rows.
    pub(super) working_bytes: usize,
    /// For decoded columns, which are kept between queries.
    pub(super) cache_bytes: usize,
}

pub(super) struct Engine {
    pub(super) recordings: RecordingCatalog,
    pub(super) usual: SessionState,
    pub(super) spilling: Option<SessionState>,
    pub(super) cache: Arc<ColumnCache>,
    pub(super) plans: PlanCache,
    /// Only for an engine whose queries name no recordings: a plan that is sent loses its choice of rows within a file.
    pub(super) cluster: Option<Cluster>,
    pub(super) tally: Arc<Tally>,
}

/// Below the threads that serve requests in priority, so that a heavy query cannot hold up an upload.
pub(super) struct Threads(Option<Runtime>);

impl Engine {
    pub(super) fn new(
        recordings: RecordingCatalog,
        lake: &Lake,
        memory: Memory,
        spill_folder: Option<&Path>,
    ) -> Result<Self, DataFusionError> {
        let mut usual = templates::usual(lake.object_store(), memory.working_bytes)?;
        growth::bound_where_certain(&mut usual, memory.working_bytes)?;
        usual.config_mut().set_extension(Arc::new(LakeFiles(lake.clone())));
        let tally = Arc::<Tally>::default();
        Ok(Self {
            spilling: spill_folder.map(|it| templates::spilling(&usual, memory.working_bytes, it)).transpose()?,
            usual,
            cache: ColumnCache::start(recordings.clone(), lake.clone(), memory.cache_bytes, tally.clone()),
            plans: PlanCache::new(),
            recordings,
            cluster: None,
            tally,
        })
    }

    pub(super) fn session(&self, narrowing: Narrowing) -> Session<'_> {
        Session { engine: self, narrowing, is_large: false }
    }
}

impl Threads {
    pub(super) fn start() -> std::io::Result<Self> {
        let mut builder = Builder::new_multi_thread();
        builder.thread_name("sql").thread_stack_size(STACK_BYTES).on_thread_start(give_way).enable_all();
        Ok(Self(Some(builder.build()?)))
    }

    /// Dropping the outcome cancels the work, as soon as that lets itself be.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let runtime = self.0.as_ref().expect("only dropping takes the runtime");
        let outcome = AbortOnDropHandle::new(runtime.spawn(work)).await;
        outcome.map_err(|_| QueryError::Internal("a query panicked".into()))?
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
