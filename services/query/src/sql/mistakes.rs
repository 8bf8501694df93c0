//! DataFusion's errors in plain words, with their place in the query and a suggestion.

use arrow::error::ArrowError;
use datafusion::{
    common::SchemaError,
    error::DataFusionError,
    execution::SessionStateDefaults,
    sql::sqlparser::{parser::ParserError, tokenizer::Token},
};

use super::{QueryError, error::Position, statement, tables};

/// Of the letters of two names, this share must agree.
const LIKENESS: f64 = 0.5;
const COLUMNS_NAMED: usize = 40;

struct Mistake {
    message: String,
    position: Option<Position>,
    suggestion: Option<String>,
}

pub(super) fn of_arrow(error: ArrowError) -> QueryError {
    of_query(error.into(), "")
}

pub(super) fn of_query(error: DataFusionError, query: &str) -> QueryError {
    let first = error.iter().next().unwrap_or(&error);
    let mistake = match first.find_root() {
        DataFusionError::External(cause) => match cause.downcast_ref::<QueryError>() {
            Some(ours) => return ours.clone(),
            None => of_other(&cause.to_string(), query),
        },
        DataFusionError::IoError(cause) if let Some(ours) = carried_by(cause) => return ours,
        DataFusionError::ArrowError(cause, _)
            if let ArrowError::IoError(_, cause) = &**cause
                && let Some(ours) = carried_by(cause) =>
        {
            return ours;
        }
        DataFusionError::ObjectStore(_) | DataFusionError::ParquetError(_) | DataFusionError::IoError(_) => {
            return QueryError::unreadable("the lake", error);
        }
        DataFusionError::ResourcesExhausted(cause) => {
            tracing::debug!(cause, "a query has run out of memory");
            return QueryError::OutOfMemory;
        }
        // Arrow sees before it allocates that a batch of text would pass 2 GiB.
        DataFusionError::ArrowError(cause, _) if matches!(**cause, ArrowError::OffsetOverflowError(_)) => {
            return QueryError::OutOfMemory;
        }
        DataFusionError::SQL(cause, _) => of_syntax(cause, query),
        DataFusionError::SchemaError(cause, _) => of_column(cause, query),
        root => of_other(&root.message(), query),
    };
    let reported = first.diagnostic().and_then(|it| it.span).map(|span| (span.start.line, span.start.column));
    let Mistake { mut message, position, suggestion } = mistake;
    let position = reported.or(position);
    message.extend(suggestion.as_ref().map(|name| format!("; did you mean {name}?")));
    let place = position.map(|(line, column)| format!("line {line}, column {column}: ")).unwrap_or_default();
    QueryError::Mistake { message: place + &message, position, suggestion }
}

fn carried_by(error: &std::io::Error) -> Option<QueryError> {
    error.get_ref()?.downcast_ref().cloned()
}

/// DataFusion takes some wrong types for faults of its own, and asks for a report.
fn without_blame(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.contains("a bug in DataFusion"));
    lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace("Internal error: ", "")
        .replace(",Error during planning:", "")
        .replace(" Error during planning:", "")
        .trim_end()
        .into()
}

/// The parser gives its position only as text, and none at the query's end.
fn of_syntax(error: &ParserError, query: &str) -> Mistake {
    let text = match error {
        ParserError::TokenizerError(text) | ParserError::ParserError(text) => text,
        ParserError::RecursionLimitExceeded => "the query is nested too deeply",
    };
    let located = text.rsplit_once(" at Line: ").and_then(|(message, place)| {
        let (line, column) = place.split_once(", Column: ")?;
        Some((message, (line.parse().ok()?, column.parse().ok()?)))
    });
    let lines = query.trim_end().lines().zip(1..);
    let end =
        lines.last().filter(|_| text.ends_with("EOF")).map(|(text, line)| (line, text.chars().count() as u64 + 1));
    Mistake {
        message: located.map_or(text, |it| it.0).into(),
        position: located.map(|it| it.1).or(end),
        suggestion: None,
    }
}

fn of_column(error: &SchemaError, query: &str) -> Mistake {
    match error {
        SchemaError::FieldNotFound { field, valid_fields } => {
            let mut message = format!("there is no column {}", field.quoted_flat_name());
            let best = closest(&field.name, valid_fields.iter().map(|it| it.name.as_str()));
            // The name itself is right where only its table is wrong.
            let elsewhere = valid_fields.iter().find(|it| it.name == field.name).map(|it| it.quoted_flat_name());
            if best.is_none() && !valid_fields.is_empty() {
                let names: Vec<_> = valid_fields.iter().take(COLUMNS_NAMED).map(|it| it.quoted_flat_name()).collect();
                message += &format!("; there are {}", names.join(", "));
            }
            Mistake { message, position: place_of(&field.name, query), suggestion: elsewhere.or(best) }
        }
        SchemaError::AmbiguousReference { field } => Mistake {
            message: format!("more than one table has a column {}; name the table too", field.quoted_flat_name()),
            position: place_of(&field.name, query),
            suggestion: None,
        },
        other => Mistake { message: other.to_string(), position: None, suggestion: None },
    }
}

fn of_other(text: &str, query: &str) -> Mistake {
    let quoted: Vec<_> = text.split('\'').skip(1).step_by(2).collect();
    let name = quoted.first().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
    let (message, suggestion) = if text.starts_with("table '") && text.ends_with("' not found") {
        let best = closest(name, tables::names());
        let all = best.is_none().then(|| format!("; there are {}", tables::names().collect::<Vec<_>>().join(", ")));
        let whole = quoted[0].trim_start_matches("datafusion.").trim_start_matches("public.");
        (format!("there is no table {whole}{}", all.unwrap_or_default()), best)
    } else if text.starts_with("Invalid function '") {
        (
            format!("there is no function {name}"),
            closest(name, function_names().iter().map(String::as_str).chain(quoted.iter().skip(1).copied())),
        )
    } else {
        return Mistake { message: without_blame(text), position: None, suggestion: None };
    };
    Mistake { message, position: place_of(name, query), suggestion }
}

/// DataFusion's own suggestion takes the first of equally near names, and so `cot` for `cout`.
fn function_names() -> Vec<String> {
    SessionStateDefaults::default_aggregate_functions().iter().map(|it| it.name().into()).collect()
}

fn closest<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let wrong = wrong.to_lowercase();
    let likeness = |name: &str| match name.split('_').any(|word| word == wrong) {
        true => LIKENESS,
        false => strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase()),
    };
    let scored = names.map(|name| (likeness(name), name)).filter(|(likeness, _)| *likeness >= LIKENESS);
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, name)| name.into())
}

/// For the errors that DataFusion gives without a position.
fn place_of(name: &str, query: &str) -> Option<Position> {
    let is_name = |token: &Token| matches!(token, Token::Word(word) if word.value.eq_ignore_ascii_case(name));
    let start = statement::tokens(query).ok()?.into_iter().find(|it| is_name(&it.token))?.span.start;
    Some((start.line, start.column))
}
