//! The span and the metrics of a request. They hold the operation's name and its outcome, never its input.

use std::time::Instant;

use tracing::{Instrument, field};

use crate::{ApiError, Result};

pub(crate) async fn observed<T>(operation: &'static str, call: impl Future<Output = Result<T>>) -> Result<T> {
    let span = tracing::debug_span!("operation", otel.name = operation, code = field::Empty);
    let started = Instant::now();
    let outcome = call.instrument(span.clone()).await;
    metrics::histogram!("playhead_request_seconds", "operation" => operation).record(started.elapsed());
    span.record("code", count(operation, outcome.as_ref().err()));
    outcome
}

/// Gives the code under which it was counted.
pub(crate) fn count(operation: &'static str, failure: Option<&ApiError>) -> &'static str {
    let code = failure.map_or("OK", |error| error.code.as_str());
    metrics::counter!("playhead_requests_total", "operation" => operation, "code" => code).increment(1);
    code
}
