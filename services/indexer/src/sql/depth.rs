//! Planning cannot be interrupted, and its time grows much faster than the depth of an expression. The parser bounds
//! brackets, but not a chain such as `1 + 1 + 1`.

use std::ops::ControlFlow;

use datafusion::sql::{
    parser::Statement,
    sqlparser::ast::{Expr, Visit, Visitor},
};
use playhead_api::{ApiError, Code, Result};

const DEEPEST: usize = 256;

struct Depth(usize);

impl Visitor for Depth {
    type Break = ();

    fn pre_visit_expr(&mut self, _: &Expr) -> ControlFlow<()> {
        self.0 += 1;
        if self.0 > DEEPEST { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn post_visit_expr(&mut self, _: &Expr) -> ControlFlow<()> {
        self.0 -= 1;
        ControlFlow::Continue(())
    }
}

/// DataFusion's own statements, but for `EXPLAIN`, all write or set something, and are refused before planning.
pub(super) fn check(statement: &Statement) -> Result<()> {
    match statement {
        Statement::Explain(explain) => check(&explain.statement),
        Statement::Statement(statement) if statement.visit(&mut Depth(0)).is_continue() => Ok(()),
        Statement::Statement(_) => {
            let message =
                format!("an expression is more than {DEEPEST} operators deep; write a long chain of ORs as IN (...)");
            Err(ApiError::new(Code::InvalidQuery, message))
        }
        _ => Err(super::read_only()),
    }
}
