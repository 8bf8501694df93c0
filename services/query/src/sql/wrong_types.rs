//! Finds the place of a mistake that DataFusion reports without one, as it does most wrong types.
//!
//! `NULL` fits every type. So the query is planned with it in place of one expression after another, innermost first,
//! until the mistake is gone.

use std::ops::ControlFlow;

use datafusion::{
    execution::SessionState,
    sql::{
        parser::Statement as Parsed,
        sqlparser::{
            ast::{BinaryOperator, Expr, Spanned, Value, visit_expressions_mut},
            tokenizer::Span,
        },
    },
};
use playhead_contract::Statement;

use super::{QueryError, error::Position, session, statement};

const MOST_TRIES: usize = 200;
const BRACKETS: &str = "put brackets around a value that is taken from JSON, as in (data ->> 'name') = 'value'";

pub(super) async fn placed(error: QueryError, state: &SessionState, statement: &Statement) -> QueryError {
    let QueryError::Mistake { message, position, suggestion: None } = &error else { return error };
    let Ok(parsed) = statement::parse(&statement.query) else { return error };
    let at = |(line, column): Position, message: &str| QueryError::Mistake {
        message: format!("line {line}, column {column}: {message}"),
        position: Some((line, column)),
        suggestion: None,
    };
    // Each may hide the other's place, so all are mended at once.
    let mut mended = parsed.clone();
    let mut first = None;
    each_expression(&mut mended, |expression| {
        if lacks_brackets(expression) {
            first = first.or(start_of(std::mem::replace(expression, null()).span()));
        }
    });
    if let Some(place) = first
        && session::plan(state, mended, statement).await.err().is_none_or(|other| other.to_string() != *message)
    {
        return at(place, BRACKETS);
    }
    let mut changed_it = None;
    for number in (0..MOST_TRIES).take_while(|_| position.is_none()) {
        let Some((variant, span)) = without_expression(parsed.clone(), number) else { break };
        let Some(place) = start_of(span) else { continue };
        match session::plan(state, variant, statement).await {
            Ok(_) => return at(place, message),
            // A query may have a second mistake.
            Err(QueryError::Mistake { message: other, .. }) if other != *message => {
                changed_it = changed_it.or(Some(place))
            }
            Err(_) => {}
        }
    }
    changed_it.map_or_else(|| error.clone(), |place| at(place, message))
}

/// `->` and `->>` bind less tightly than a comparison, so `data ->> 'a' = 'b'` looks up the key `'a' = 'b'`.
fn lacks_brackets(expression: &Expr) -> bool {
    let is_lookup = |operator: &BinaryOperator| matches!(operator, BinaryOperator::Arrow | BinaryOperator::LongArrow);
    let is_loose = |side: &Expr| match side {
        Expr::BinaryOp { op, .. } => !is_lookup(op),
        other => matches!(
            other,
            Expr::Like { .. }
                | Expr::ILike { .. }
                | Expr::InList { .. }
                | Expr::Between { .. }
                | Expr::IsNull(_)
                | Expr::IsNotNull(_)
        ),
    };
    matches!(expression, Expr::BinaryOp { left, op, right } if is_lookup(op) && (is_loose(left) || is_loose(right)))
}

fn without_expression(mut parsed: Parsed, number: usize) -> Option<(Parsed, Span)> {
    let (mut seen, mut span) = (0, None);
    each_expression(&mut parsed, |expression| {
        if seen == number {
            span = Some(std::mem::replace(expression, null()).span());
        }
        seen += 1;
    });
    span.map(|span| (parsed, span))
}

fn each_expression(parsed: &mut Parsed, mut change: impl FnMut(&mut Expr)) {
    match parsed {
        Parsed::Explain(explain) => each_expression(&mut explain.statement, change),
        Parsed::Statement(statement) => {
            let _: ControlFlow<()> = visit_expressions_mut(&mut **statement, |expression| {
                change(expression);
                ControlFlow::Continue(())
            });
        }
        _ => {}
    }
}

fn null() -> Expr {
    Expr::value(Value::Null)
}

fn start_of(span: Span) -> Option<Position> {
    (span != Span::empty()).then_some((span.start.line, span.start.column))
}
