//! Turns each hash join into a sort and a merge, which can spill.
//!
//! The planner's own setting for that works only with several partitions, whose sorts would each get less memory.

use std::sync::Arc;

use arrow::compute::SortOptions;
use datafusion::{
    common::tree_node::{Transformed, TransformedResult, TreeNode},
    config::ConfigOptions,
    error::Result,
    physical_optimizer::PhysicalOptimizerRule,
    physical_plan::{
        ExecutionPlan,
        joins::{HashJoinExec, SortMergeJoinExec},
    },
};

/// It must be the first rule: later ones add the sorts, and fold projections into a hash join.
#[derive(Debug)]
pub(super) struct MergeJoins;

impl PhysicalOptimizerRule for MergeJoins {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, _: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        let replace = |node: Arc<dyn ExecutionPlan>| {
            // Only a hash join knows what `NOT IN` makes of a null.
            let Some(join) = node.downcast_ref::<HashJoinExec>().filter(|it| !it.null_aware && it.projection.is_none())
            else {
                return Ok(Transformed::no(node));
            };
            let merge = SortMergeJoinExec::try_new(
                join.left.clone(),
                join.right.clone(),
                join.on.clone(),
                join.filter.clone(),
                join.join_type,
                vec![SortOptions::default(); join.on.len()],
                join.null_equality,
            )?;
            Ok(Transformed::yes(Arc::new(merge) as _))
        };
        plan.transform_up(replace).data()
    }

    fn name(&self) -> &str {
        "merge_joins"
    }

    fn schema_check(&self) -> bool {
        true
    }
}
