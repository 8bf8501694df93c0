//! Reads a query's text, and refuses what must not reach the planner.

use std::ops::ControlFlow;

use datafusion::{
    error::DataFusionError,
    sql::{
        parser::{DFParserBuilder, Statement},
        sqlparser::{
            ast::{self, Expr, Visit, Visitor},
            dialect::GenericDialect,
            parser::ParserError,
            tokenizer::{Token, TokenWithSpan, Tokenizer},
        },
    },
};

use super::{QueryError, Result, mistakes};

/// Planning cannot be interrupted, and its time grows much faster than the depth of an expression. The parser bounds
/// brackets, but not a chain such as `1 + 1 + 1`.
const DEEPEST: usize = 256;

struct Depth(usize);

pub(super) fn parse(query: &str) -> Result<Statement> {
    let parse = || DFParserBuilder::new(numbered(tokens(query)?)).build()?.parse_statements();
    let mut statements = parse().map_err(|error| mistakes::of_query(error, query))?;
    match statements.pop_front() {
        Some(statement) if statements.is_empty() => check(&statement).map(|()| statement),
        Some(_) => Err(QueryError::Refused("send one statement at a time".into())),
        None => Err(QueryError::Refused("the query holds no statement".into())),
    }
}

pub(super) fn tokens(query: &str) -> Result<Vec<TokenWithSpan>, DataFusionError> {
    Ok(Tokenizer::new(&GenericDialect, query).tokenize_with_location().map_err(ParserError::from)?)
}

/// JDBC writes each parameter as `?`, and DataFusion takes only `$1`.
fn numbered(mut tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let marks = tokens.iter_mut().filter(|it| matches!(&it.token, Token::Placeholder(text) if text == "?"));
    marks.zip(1..).for_each(|(mark, number)| mark.token = Token::Placeholder(format!("${number}")));
    tokens
}

/// DataFusion's own statements, but for `EXPLAIN`, all write or set something.
fn check(statement: &Statement) -> Result<()> {
    use ast::Statement::{Explain, ExplainTable, Query, ShowColumns, ShowCreate, ShowFunctions, ShowTables};
    let statement = match statement {
        Statement::Explain(explain) => return check(&explain.statement),
        Statement::Statement(statement) => &**statement,
        _ => return Err(QueryError::read_only()),
    };
    let shows_tables =
        matches!(statement, ExplainTable { .. } | ShowTables { .. } | ShowColumns { .. } | ShowCreate { .. });
    if !shows_tables && !matches!(statement, Query(_) | Explain { .. } | ShowFunctions { .. }) {
        return Err(QueryError::read_only());
    }
    if statement.visit(&mut Depth(0)).is_break() {
        let message =
            format!("an expression is more than {DEEPEST} operators deep; write a long chain of ORs as IN (...)");
        return Err(QueryError::Refused(message));
    }
    Ok(())
}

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

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(query: &str) -> bool {
        matches!(parse(query), Err(QueryError::Refused(_)))
    }

    #[test]
    fn only_one_statement_that_reads_is_taken() {
        for query in ["SELECT 1;", "EXPLAIN SELECT 1", "SHOW TABLES", "DESCRIBE events"] {
            assert!(parse(query).is_ok(), "{query}");
        }
        for query in ["", "SELECT 1; SELECT 2", "DROP TABLE events", "SET a = 1", "EXPLAIN COPY events TO 'out.csv'"] {
            assert!(is_refused(query), "{query}");
        }
    }

    #[test]
    fn a_chain_of_operators_has_a_bound() {
        let sum_of = |terms| format!("SELECT {}", vec!["1"; terms].join(" + "));
        assert!(parse(&sum_of(DEEPEST)).is_ok());
        assert!(is_refused(&sum_of(DEEPEST + 1)));
    }

    #[test]
    fn question_marks_are_numbered_but_not_inside_a_string() {
        assert_eq!(parse("SELECT ?, '?', ?").unwrap().to_string(), "SELECT $1, '?', $2");
    }

    #[test]
    fn a_syntax_error_names_its_place() {
        assert!(matches!(parse("SELECT 1\nFROM )"), Err(QueryError::Mistake { position: Some((2, 6)), .. })));
    }
}
