//! What a scan's filters tell the catalog. The filters still run, so it is always safe to learn less from them.

use std::collections::BTreeSet;

use arrow::datatypes::DataType;
use datafusion::{
    common::ScalarValue,
    logical_expr::{BinaryExpr, Expr, Operator},
};
use playhead_catalog::{LakeTable, Narrowing};
use playhead_model::{EventType, Projects, Timestamp};

const DAY_MS: i64 = 86_400_000;
const ALWAYS: (i64, i64) = (i64::MIN, i64::MAX);

pub(super) fn narrow(base: &Narrowing, filters: &[Expr], time_column: &str) -> Narrowing {
    let mut narrowed = base.clone();
    for filter in filters {
        if let Some(ids) = values(filter, "project_id") {
            let ids = ids.iter().filter_map(|id| id.parse().ok());
            narrowed.projects = Projects::Only(ids.filter(|id| narrowed.projects.contains(*id)).collect());
        }
        if let Some(ids) = values(filter, "recording_id") {
            let ids = ids.iter().filter_map(|id| id.parse().ok());
            let earlier = narrowed.recordings.take();
            narrowed.recordings = Some(ids.filter(|id| earlier.as_ref().is_none_or(|it| it.contains(id))).collect());
        }
        let (from, to) = span(filter, time_column);
        narrowed.time = Timestamp(from).max(*narrowed.time.start())..=Timestamp(to).min(*narrowed.time.end());
    }
    narrowed
}

pub(super) fn may_read(table: LakeTable, filters: &[Expr]) -> bool {
    let replay = EventType::Replay.as_str();
    filters.iter().all(|filter| match (table, values(filter, "type")) {
        (LakeTable::Replay | LakeTable::Snapshots, Some(kinds)) => kinds.contains(replay),
        (LakeTable::Diagnostics, Some(kinds)) => kinds.iter().any(|kind| *kind != replay),
        (LakeTable::Replay | LakeTable::Snapshots, None) => {
            !matches!(filter, Expr::BinaryExpr(BinaryExpr { left, op: Operator::NotEq, right })
            if is_text_column(left, "type") && text(right) == Some(replay))
        }
        (LakeTable::Diagnostics, None) => true,
    })
}

/// The only values of the column that can pass, if the filter tells.
fn values<'a>(filter: &'a Expr, column: &str) -> Option<BTreeSet<&'a str>> {
    match filter {
        Expr::InList(it) if !it.negated && is_text_column(&it.expr, column) => it.list.iter().map(text).collect(),
        Expr::BinaryExpr(BinaryExpr { left, op, right }) => match op {
            Operator::Eq if is_text_column(left, column) => Some([text(right)?].into()),
            Operator::Eq if is_text_column(right, column) => Some([text(left)?].into()),
            Operator::And => values(left, column).or_else(|| values(right, column)),
            Operator::Or => {
                let mut either = values(left, column)?;
                either.extend(values(right, column)?);
                Some(either)
            }
            _ => None,
        },
        _ => None,
    }
}

/// In milliseconds, with both ends.
fn span(filter: &Expr, column: &str) -> (i64, i64) {
    let Expr::BinaryExpr(BinaryExpr { left, op, right }) = filter else { return ALWAYS };
    let compared = |subject, op, value| match (op, moment(value).filter(|_| is_time_column(subject, column))?) {
        (Operator::Eq, ends) => Some(ends),
        (Operator::Gt | Operator::GtEq, (from, _)) => Some((from, i64::MAX)),
        (Operator::Lt | Operator::LtEq, (_, to)) => Some((i64::MIN, to)),
        _ => None,
    };
    match (op, || (span(left, column), span(right, column))) {
        (Operator::And, sides) => Some(sides()).map(|(one, other)| (one.0.max(other.0), one.1.min(other.1))),
        (Operator::Or, sides) => Some(sides()).map(|(one, other)| (one.0.min(other.0), one.1.max(other.1))),
        _ => compared(left, *op, right).or_else(|| compared(right, op.swap()?, left)),
    }
    .unwrap_or(ALWAYS)
}

/// The milliseconds in which a time can lie that equals this literal, once it is cast to the literal's type.
fn moment(literal: &Expr) -> Option<(i64, i64)> {
    let (at, slack) = match *literal.as_literal()? {
        ScalarValue::Date32(day) => (i64::from(day?) * DAY_MS, DAY_MS),
        ScalarValue::TimestampSecond(time, _) => (time?.saturating_mul(1000), 1000),
        ScalarValue::TimestampMillisecond(time, _) => (time?, 1),
        ScalarValue::TimestampMicrosecond(time, _) => (time? / 1000, 1),
        ScalarValue::TimestampNanosecond(time, _) => (time? / 1_000_000, 1),
        _ => return None,
    };
    Some((at.saturating_sub(slack.min(1000)), at.saturating_add(slack)))
}

fn text(literal: &Expr) -> Option<&str> {
    literal.as_literal()?.try_as_str()?
}

fn is_text_column(expr: &Expr, name: &str) -> bool {
    is_column(expr, name, DataType::is_string)
}

fn is_time_column(expr: &Expr, name: &str) -> bool {
    is_column(expr, name, |it| matches!(it, DataType::Timestamp(..) | DataType::Date32))
}

/// One cast at most: a second can move a time between zones.
fn is_column(expr: &Expr, name: &str, may_be_cast_to: fn(&DataType) -> bool) -> bool {
    let bare = match expr {
        Expr::Cast(cast) if may_be_cast_to(cast.field.data_type()) => &cast.expr,
        _ => expr,
    };
    matches!(bare, Expr::Column(column) if column.name == name)
}

#[cfg(test)]
mod tests {
    use datafusion::logical_expr::{col, lit};
    use playhead_model::ProjectId;

    use super::*;

    #[test]
    fn a_filter_cannot_add_a_project_that_the_caller_lacks() {
        let [own, other] = [ProjectId::generate(), ProjectId::generate()];
        let permitted = Narrowing::to(Projects::Only([own].into()));
        let filter = col("project_id").in_list(vec![lit(own.to_string()), lit(other.to_string())], false);
        assert_eq!(narrow(&permitted, &[filter], "time").projects, permitted.projects);
    }

    #[test]
    fn a_time_is_narrowed_only_by_what_every_row_must_meet() {
        let after = || col("time").gt(lit(ScalarValue::TimestampMillisecond(Some(5000), None)));
        let start = |filter| narrow(&Narrowing::to(Projects::All), &[filter], "time").time.start().0;
        assert_eq!(start(after()), 4999);
        assert!(start(after().or(col("level").eq(lit("error")))) <= 0);
    }

    #[test]
    fn a_filter_on_the_type_spares_the_other_files() {
        let reads = |filter: Expr| {
            [LakeTable::Replay, LakeTable::Diagnostics].map(|it| may_read(it, std::slice::from_ref(&filter)))
        };
        assert_eq!(reads(col("type").eq(lit("console"))), [false, true]);
        assert_eq!(reads(col("type").eq(lit("replay"))), [true, false]);
        assert_eq!(reads(col("type").not_eq(lit("console"))), [true, true]);
    }
}
