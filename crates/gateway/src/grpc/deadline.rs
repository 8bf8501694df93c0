//! Ends a call at the deadline that its client states. A write runs on to its end, and a stream is its client's to end.

use std::time::Duration;

use axum::{extract::Request, middleware::Next, response::Response};
use playhead_contract::Code;
use tonic::Status;

use crate::ApiError;

pub(super) async fn enforce(request: Request, next: Next) -> Response {
    let stated = request.headers().get("grpc-timeout").and_then(|value| parse(value.to_str().ok()?));
    let Some(time) = stated else { return next.run(request).await };
    let late = |_| Status::from(ApiError::new(Code::Timeout, "the call's deadline has passed")).into_http();
    tokio::time::timeout(time, next.run(request)).await.unwrap_or_else(late)
}

/// Up to eight digits, and a unit.
fn parse(text: &str) -> Option<Duration> {
    let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let count = u64::from(digits.parse::<u32>().ok()?);
    match unit {
        "H" => Some(Duration::from_secs(count * 3600)),
        "M" => Some(Duration::from_secs(count * 60)),
        "S" => Some(Duration::from_secs(count)),
        "m" => Some(Duration::from_millis(count)),
        "u" => Some(Duration::from_micros(count)),
        "n" => Some(Duration::from_nanos(count)),
        _ => None,
    }
}
