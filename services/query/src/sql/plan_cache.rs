//! Logical plans of queries that are asked again, as a dashboard's are.
//!
//! Such a plan names tables and nothing of their rows. Each run's scans ask its own [`QueryContext`](super::context::QueryContext) what
//! the caller may see.

use std::{sync::Arc, time::Duration};

use datafusion::{
    common::tree_node::{TreeNode, TreeNodeRecursion},
    logical_expr::{Expr, LogicalPlan, Volatility},
};
use playhead_contract::Statement;
use playhead_model::{
    ProjectId, Projects,
    limits::{KIB, MIB},
};

use super::tables;

const CAPACITY_BYTES: usize = 8 * MIB;
const LARGEST_BYTES: usize = 512 * KIB;
const IDLE_LIFE: Duration = Duration::from_secs(300);
/// Estimates. Only a literal tells its size.
const NODE_BYTES: usize = 2 * KIB;
const COLUMN_BYTES: usize = 128;
const EXPRESSION_BYTES: usize = 256;

pub(super) struct Plans {
    /// As it was written, with the values of its parameters.
    pub(super) bound: LogicalPlan,
    pub(super) optimized: LogicalPlan,
}

/// With the projects, so that an answer's speed tells nothing of what others have asked.
type Key = (Option<Vec<ProjectId>>, String);

/// Clones share their plans.
#[derive(Clone)]
pub(super) struct PlanCache(moka::sync::Cache<Key, (Arc<Plans>, usize)>);

impl PlanCache {
    pub(super) fn new() -> Self {
        let cache = moka::sync::Cache::builder().max_capacity(CAPACITY_BYTES as u64).time_to_idle(IDLE_LIFE);
        Self(cache.weigher(|_, (_, bytes)| *bytes as u32).build())
    }

    pub(super) fn get(&self, projects: &Projects, statement: &Statement) -> Option<Arc<Plans>> {
        let (plans, _) = self.0.get(&key(projects, statement)?)?;
        Some(plans)
    }

    pub(super) fn offer(&self, projects: &Projects, statement: &Statement, plans: &Arc<Plans>) {
        let Some(key) = key(projects, statement).filter(|_| is_timeless(&plans.bound)) else { return };
        let bytes = statement.query.len() + bytes_of(&plans.bound) + bytes_of(&plans.optimized);
        if bytes <= LARGEST_BYTES {
            self.0.insert(key, (plans.clone(), bytes));
        }
    }
}

fn key(projects: &Projects, statement: &Statement) -> Option<Key> {
    let named = || if let Projects::Only(ids) = projects { Some(ids.clone()) } else { None };
    statement.parameters.is_empty().then(|| (named(), statement.query.clone()))
}

/// Planning puts a value in the place of `now()`. In a table function's arguments it leaves no trace of having done so.
fn is_timeless(plan: &LogicalPlan) -> bool {
    let varies = |part: &Expr| {
        Ok(matches!(part, Expr::ScalarFunction(call) if call.func.signature().volatility != Volatility::Immutable))
    };
    let stop_if = |is_found| if is_found { TreeNodeRecursion::Stop } else { TreeNodeRecursion::Continue };
    let visited = plan.apply_with_subqueries(|node| match node {
        LogicalPlan::Explain(_) | LogicalPlan::Analyze(_) => Ok(TreeNodeRecursion::Stop),
        LogicalPlan::TableScan(scan) if !tables::is_own(&scan.source) => Ok(TreeNodeRecursion::Stop),
        _ => node.apply_expressions(|expression| expression.exists(varies).map(stop_if)),
    });
    matches!(visited, Ok(TreeNodeRecursion::Continue))
}

fn bytes_of(plan: &LogicalPlan) -> usize {
    let mut bytes = 0;
    let visited = plan.apply_with_subqueries(|node| {
        // A column's name can spell out a whole expression.
        let columns = node.schema().fields().iter().map(|field| COLUMN_BYTES + field.name().len());
        bytes += NODE_BYTES + columns.sum::<usize>();
        node.apply_expressions(|expression| {
            expression.apply(|part| {
                bytes += EXPRESSION_BYTES + if let Expr::Literal(value, _) = part { value.size() } else { 0 };
                Ok(TreeNodeRecursion::Continue)
            })
        })
    });
    visited.map_or(LARGEST_BYTES, |_| bytes)
}
