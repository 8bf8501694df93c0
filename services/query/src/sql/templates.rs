//! The states that each query's own is cloned from. They have the functions, the tables and the lake.

use std::{path::Path, sync::Arc};

use datafusion::{
    error::Result,
    execution::{
        SessionState, SessionStateBuilder,
        disk_manager::{DiskManagerBuilder, DiskManagerMode},
        memory_pool::FairSpillPool,
        object_store::ObjectStoreUrl,
        runtime_env::RuntimeEnvBuilder,
    },
    object_store::ObjectStore,
    prelude::SessionConfig,
};
use playhead_contract::{SQL_CATALOG, SQL_SCHEMA};

use super::{functions, lake_scan, merge_joins::MergeJoins, spill::Spills, tables};

/// It keeps everything in memory, which is fastest.
pub(super) fn usual(lake: Arc<dyn ObjectStore>, memory_bytes: usize) -> Result<SessionState> {
    let environment = RuntimeEnvBuilder::new()
        .with_memory_limit(memory_bytes, 1.0)
        .with_disk_manager_builder(DiskManagerBuilder::default().with_mode(DiskManagerMode::Disabled))
        .build_arc()?;
    environment.deregister_object_store(ObjectStoreUrl::local_filesystem().as_ref())?;
    environment.register_object_store(lake_scan::lake_url()?.as_ref(), lake);
    let config = SessionConfig::new()
        .with_default_catalog_and_schema(SQL_CATALOG, SQL_SCHEMA)
        // A state that is built from this one, as Ballista's is, would put an empty catalog over the shared tables.
        .with_create_default_catalog_and_schema(false)
        .with_batch_size(lake_scan::BATCH_ROWS)
        // It would parse the JSON of rows that the filter then drops.
        .set_bool("datafusion.optimizer.enable_leaf_expression_pushdown", false)
        .set_bool("datafusion.sql_parser.collect_spans", true);
    let mut state =
        SessionStateBuilder::new().with_config(config).with_runtime_env(environment).with_default_features().build();
    state.register_catalog_list(tables::catalogs()?);
    functions::register(&mut state)?;
    Ok(state)
}

/// For a query that does not fit in memory.
pub(super) fn spilling(usual: &SessionState, memory_bytes: usize, folder: &Path) -> Result<SessionState> {
    let mut environment = RuntimeEnvBuilder::from_runtime_env(usual.runtime_env());
    environment.disk_manager = None;
    let environment = environment
        .with_memory_pool(Arc::new(FairSpillPool::new(memory_bytes)))
        .with_disk_manager_builder(DiskManagerBuilder::default().with_temp_file_factory(Arc::new(Spills::new(folder))))
        .build_arc()?;
    let config = usual.config().clone().with_target_partitions(1).with_sort_spill_reservation_bytes(memory_bytes / 32);
    let rules = [Arc::new(MergeJoins) as _].into_iter().chain(usual.physical_optimizers().iter().cloned());
    let state = SessionStateBuilder::new_from_existing(usual.clone()).with_config(config).with_runtime_env(environment);
    Ok(state.with_physical_optimizer_rules(rules.collect()).build())
}
