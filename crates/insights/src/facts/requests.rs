//! A request with all its phases.

use playhead_formats::har::exchange::{ABORTED, Exchange, exchanges};
use playhead_model::Event;

use super::{Address, LONGEST_TEXT, Tracing, start_of};

pub struct Request {
    /// `event-<seq>` where the browser gave none. The hops of a redirect share one.
    pub id: String,
    pub method: Option<String>,
    pub address: Option<Address>,
    pub status: Option<i64>,
    pub duration_ms: Option<f64>,
    /// The page got no whole response, though it wanted one. Unknown if the recording ended first.
    pub failed: Option<bool>,
    pub error: Option<String>,
    pub resource_type: Option<String>,
    pub mime_type: Option<String>,
    pub transfer_bytes: Option<i64>,
    pub tracing: Tracing,
}

/// Each with the `seq` of its first phase, in that order.
pub(super) fn joined(events: &[Event]) -> impl Iterator<Item = (u32, Request)> {
    exchanges(events).into_iter().map(|it| (it.seq, request(&it)))
}

fn request(exchange: &Exchange<'_>) -> Request {
    let text = |name| exchange.text(name).map(|text| start_of(&text, LONGEST_TEXT).to_owned());
    // A page's own timing entries give 0 where the status is hidden from it.
    let status = exchange.number("status").map(|status| status as i64).filter(|status| *status > 0);
    let phase = text("phase").unwrap_or_default();
    let error = text("error");
    let failed = match &*phase {
        // Blocked by the browser, or broken off, after its status came.
        _ if error.as_ref().is_some_and(|it| !it.is_empty() && !it.contains(ABORTED)) => Some(true),
        _ if status.is_some() || exchange.responded_at_ms.is_some() => Some(false),
        _ if error.is_some() => Some(true),
        "failed" => Some(true),
        "finished" | "timing" => Some(false),
        _ => None,
    };
    let id = text("requestId").or_else(|| Some(exchange.number("requestId")?.to_string()));
    Request {
        id: id.unwrap_or_else(|| format!("event-{}", exchange.seq)),
        method: text("method"),
        address: text("url").or_else(|| text("name")).map(|url| Address::of(&url)),
        status,
        duration_ms: exchange.number("durationMs").or(exchange.ended_at_ms.map(|end| end - exchange.started_at_ms)),
        failed,
        error,
        resource_type: text("resourceType"),
        mime_type: text("mimeType"),
        transfer_bytes: exchange.number("encodedDataLength").map(|bytes| bytes as i64),
        tracing: Tracing::of(exchange),
    }
}
