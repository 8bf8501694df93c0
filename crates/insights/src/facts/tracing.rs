//! The ids by which a request is found on the server's side, from its headers.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use playhead_formats::har::exchange::Exchange;
use playhead_model::json::{Tape, Value};

const LONGEST_ID: usize = 200;
const UNSAFE_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

type Reader = fn(&str) -> Option<&str>;

/// The standard ones first.
const TRACE_HEADERS: &[(&str, Reader)] = &[
    ("traceparent", |value| value.split('-').nth(1)),
    ("traceresponse", |value| value.split('-').nth(1)),
    ("sentry-trace", |value| value.split('-').next()),
    ("b3", |value| Some(value.split_once('-')?.0)),
    ("x-b3-traceid", |value| Some(value)),
    ("x-datadog-trace-id", |value| Some(value)),
    ("x-amzn-trace-id", |value| value.split(';').find_map(|part| part.trim().strip_prefix("Root="))),
];
const REQUEST_HEADERS: &[&str] = &["x-request-id", "request-id", "x-correlation-id", "x-amzn-requestid", "cf-ray"];

#[derive(Debug, Default, PartialEq)]
pub struct Tracing {
    pub trace_id: Option<String>,
    pub server_request_id: Option<String>,
}

impl Tracing {
    pub const TRACE_ID: &str = "{traceId}";
    pub const REQUEST_ID: &str = "{requestId}";

    /// Where both sides have a header, the server's counts.
    pub fn of(exchange: &Exchange<'_>) -> Self {
        let (mut one, mut other) = (Tape::default(), Tape::default());
        let sides = [("responseHeaders", &mut one), ("requestHeaders", &mut other)]
            .map(|(side, tape)| tape.read(exchange.get(side)?).ok());
        let id = |name: &str, read: Reader| {
            let mut headers = sides.into_iter().flatten().flat_map(Value::entries);
            let (_, value) = headers.find(|(key, _)| key.literal_bytes().eq_ignore_ascii_case(name.as_bytes()))?;
            read(value.as_str()?.trim()).filter(|id| is_id(id)).map(String::from)
        };
        Self {
            trace_id: TRACE_HEADERS.iter().find_map(|(name, read)| id(name, *read)),
            server_request_id: REQUEST_HEADERS.iter().find_map(|name| id(name, |value| Some(value))),
        }
    }

    /// `None` if the template names an id that the request lacks.
    pub fn link(&self, template: &str) -> Option<String> {
        let mut link = template.to_owned();
        for (name, id) in [(Self::TRACE_ID, &self.trace_id), (Self::REQUEST_ID, &self.server_request_id)] {
            if template.contains(name) {
                link = link.replace(name, &utf8_percent_encode(id.as_ref()?, UNSAFE_IN_URL).to_string());
            }
        }
        Some(link)
    }
}

/// A marker of redaction is none, nor are the zeros that stand for no trace.
fn is_id(text: &str) -> bool {
    text.len() <= LONGEST_ID
        && !text.contains(['[', '*'])
        && text.contains(|it: char| it.is_ascii_alphanumeric() && it != '0')
}

#[cfg(test)]
mod tests {
    use playhead_formats::har::exchange::exchanges;
    use playhead_model::{Event, EventType, Json};
    use serde_json::json;

    use super::*;

    fn of(request: serde_json::Value, response: serde_json::Value) -> Tracing {
        let data = Json::of(&json!({"requestHeaders": request, "responseHeaders": response}));
        Tracing::of(&exchanges(&[Event { seq: 0, at_ms: 0.0, kind: EventType::Network, data }])[0])
    }

    #[test]
    fn each_kind_of_header_gives_its_trace() {
        for (name, value, wanted) in [
            ("Traceparent", "00-ab12-cd34-01", Some("ab12")),
            ("sentry-trace", "ab12-cd34-1", Some("ab12")),
            ("b3", "ab12-cd34", Some("ab12")),
            ("b3", "1", None),
            ("X-Amzn-Trace-Id", "Self=1-x; Root=1-ab-12;Sampled=1", Some("1-ab-12")),
            ("traceparent", "00-0000-0000-00", None),
            ("x-datadog-trace-id", "[card#1]", None),
        ] {
            assert_eq!(of(json!({name: value}), json!(null)).trace_id.as_deref(), wanted, "{name}: {value}");
        }
    }

    #[test]
    fn a_link_takes_the_servers_id_as_text_and_needs_each_that_it_names() {
        let tracing = of(json!({"x-request-id": "asked"}), json!({"X-Request-Id": "a/../b&c"}));
        assert_eq!(
            tracing.link("https://logs.test/?q={requestId}").unwrap(),
            "https://logs.test/?q=a%2F%2E%2E%2Fb%26c"
        );
        assert_eq!(tracing.link("https://logs.test/{traceId}/{requestId}"), None);
    }
}
