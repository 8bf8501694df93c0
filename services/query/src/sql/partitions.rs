//! Decides among how many threads a query is split. For a small one, splitting costs more than it saves.

use datafusion::{
    common::tree_node::TreeNodeRecursion,
    datasource::source_as_provider,
    error::Result,
    logical_expr::{LogicalPlan, TableScan},
};
use playhead_catalog::ScannedFile;
use playhead_lake::schema;
use playhead_model::limits::KIB;

use super::{context::QueryContext, lake_scan::LakeScan, tables};

/// Each is a few milliseconds of work.
const ROWS_PER_THREAD: usize = 64 * 1024;
const PAYLOAD_BYTES_PER_THREAD: usize = 128 * KIB;
const FILES_PER_THREAD: usize = 4;

/// What its largest scan of the lake calls for. The catalog is read by one thread in any case.
pub(super) async fn partitions_for(plan: &LogicalPlan, context: &QueryContext, most: usize) -> Result<usize> {
    let Some(scans) = scans_that_bound(plan)? else { return Ok(most) };
    let mut partitions = 1;
    for scan in scans {
        if let Some(table) = source_as_provider(&scan.source)?.downcast_ref::<LakeScan>().filter(|_| partitions < most)
        {
            let reads_payloads = scan.projected_schema.has_column_with_unqualified_name(schema::DATA);
            partitions = partitions.max(threads_for(&table.files(context, &scan.filters).await?, reads_payloads));
        }
    }
    Ok(partitions.min(most))
}

/// `None` if the query can make many more rows than it reads.
fn scans_that_bound(plan: &LogicalPlan) -> Result<Option<Vec<TableScan>>> {
    let mut scans = Vec::new();
    let visited = plan.apply_with_subqueries(|node| {
        let is_bounded = match node {
            LogicalPlan::TableScan(scan) => {
                scans.push(scan.clone());
                tables::is_own(&scan.source)
            }
            LogicalPlan::Join(join) => !join.on.is_empty(),
            LogicalPlan::Unnest(_) | LogicalPlan::RecursiveQuery(_) => false,
            _ => true,
        };
        Ok(if is_bounded { TreeNodeRecursion::Continue } else { TreeNodeRecursion::Stop })
    })?;
    Ok((visited != TreeNodeRecursion::Stop).then_some(scans))
}

fn threads_for(files: &[ScannedFile], reads_payloads: bool) -> usize {
    let rows_in =
        |it: &ScannedFile| it.wanted.as_ref().map_or(it.row_count, |rows| rows.iter().map(|it| it.len()).sum());
    let bytes_in = |it: &ScannedFile| it.file.bytes as usize * rows_in(it) / it.row_count.max(1);
    let rows: usize = files.iter().map(rows_in).sum();
    let payload_bytes: usize = if reads_payloads { files.iter().map(bytes_in).sum() } else { 0 };
    (rows.div_ceil(ROWS_PER_THREAD))
        .max(payload_bytes.div_ceil(PAYLOAD_BYTES_PER_THREAD))
        .max(files.len().div_ceil(FILES_PER_THREAD))
}
