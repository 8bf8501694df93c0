//! A recording's network events as a HAR file.

use playhead_model::{Invalid, Recording, Timestamp, json::Tape};
use serde_json::{Value, json};

use super::exchange::{Exchange, exchanges};

/// HAR's number for what is not known.
const UNKNOWN: i64 = -1;

pub fn to_har(recording: &Recording) -> Result<Value, Invalid> {
    let start = recording.outline.start()?;
    let entries: Vec<_> = exchanges(&recording.events).iter().map(|exchange| entry(exchange, start)).collect();
    let creator = json!({"name": "Playhead", "version": env!("CARGO_PKG_VERSION")});
    Ok(json!({"log": {"version": "1.2", "creator": creator, "entries": entries}}))
}

fn entry(exchange: &Exchange<'_>, start: Timestamp) -> Value {
    let timings = Timings::of(exchange);
    let mut entry = json!({
        "startedDateTime": Timestamp(start.0 + exchange.started_at_ms.round() as i64),
        "time": timings.total(),
        "request": request(exchange),
        "response": response(exchange),
        "cache": {},
        "timings": timings.to_json(),
    });
    for (field, name) in [("requestId", "_requestId"), ("error", "_error"), ("resourceType", "_resourceType")] {
        if let Some(text) = exchange.text(field) {
            entry[name] = if field == "resourceType" { text.to_lowercase() } else { text }.into();
        }
    }
    if exchange.ended_at_ms.is_none() && exchange.get("durationMs").is_none() {
        entry["comment"] = "The recording does not hold the end of this request.".into();
    }
    entry
}

fn request(exchange: &Exchange<'_>) -> Value {
    let url = exchange.text("url").or_else(|| exchange.text("name")).unwrap_or_default();
    let headers = headers(exchange.get("requestHeaders"));
    let url = url.split('#').next().unwrap_or_default();
    let query = url::form_urlencoded::parse(url.split_once('?').map_or("", |(_, query)| query).as_bytes());
    let cookies = values_of(&headers, "cookie").flat_map(|header| header.split(';')).filter_map(cookie);
    let mut request = json!({
        "method": exchange.text("method").unwrap_or_else(|| "UNKNOWN".into()),
        "url": as_uri(url),
        "httpVersion": http_version(exchange),
        "cookies": cookies.collect::<Vec<_>>(),
        "headers": pairs(headers.iter().cloned()),
        "queryString": pairs(query.map(|(name, value)| (name.into(), value.into()))),
        "headersSize": UNKNOWN,
        "bodySize": UNKNOWN,
    });
    if let Some(text) = body(exchange, "requestBody") {
        request["postData"] =
            json!({"mimeType": values_of(&headers, "content-type").next().unwrap_or_default(), "text": text});
    }
    request
}

/// Browsers leave characters in a path or a query that RFC 3986 forbids, and a marker has brackets.
fn as_uri(url: &str) -> String {
    let host = url.find("://").map_or(0, |scheme| scheme + 3);
    let path = url[host..].find(['/', '?']).map_or(url.len(), |length| host + length);
    let escape = |byte: u8| match byte.is_ascii_graphic() && !br#""<>[\]^`{|}"#.contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    url[..path].to_owned() + &url[path..].bytes().map(escape).collect::<String>()
}

fn response(exchange: &Exchange<'_>) -> Value {
    let headers = headers(exchange.get("responseHeaders"));
    let cookies = values_of(&headers, "set-cookie").filter_map(|header| cookie(header.split(';').next()?));
    let text = body(exchange, "responseBody");
    let mut content = json!({
        "size": text.as_ref().map_or(0, String::len),
        "mimeType": exchange.text("mimeType").unwrap_or_else(|| "x-unknown".into()),
    });
    for (name, value) in
        [("text", text), ("encoding", exchange.text("responseBodyEncoding")), ("comment", exchange.text("bodyOmitted"))]
    {
        if let Some(value) = value {
            content[name] = value.into();
        }
    }
    json!({
        "status": exchange.number("status").unwrap_or_default() as i64,
        "statusText": exchange.text("statusText").unwrap_or_default(),
        "httpVersion": http_version(exchange),
        "cookies": cookies.collect::<Vec<_>>(),
        "headers": pairs(headers.iter().cloned()),
        "content": content,
        "redirectURL": exchange.text("redirectURL").or_else(|| values_of(&headers, "location").next().map(String::from)).unwrap_or_default(),
        "headersSize": UNKNOWN,
        "bodySize": UNKNOWN,
        "_transferSize": exchange.number("encodedDataLength").map_or(UNKNOWN, |bytes| bytes as i64),
    })
}

fn body(exchange: &Exchange<'_>, name: &str) -> Option<String> {
    let text = exchange.text(name).or_else(|| exchange.get(name).map(String::from));
    text.filter(|text| text != "[omitted]")
}

fn http_version(exchange: &Exchange<'_>) -> String {
    match exchange.text("protocol").unwrap_or_default().as_str() {
        "h2" => "HTTP/2.0".into(),
        "h3" => "HTTP/3.0".into(),
        other => other.to_uppercase(),
    }
}

/// From an object, in which Chrome joins repeated headers by a line break, or from a list.
fn headers(json: Option<&str>) -> Vec<(String, String)> {
    let mut tape = Tape::default();
    let Some(headers) = json.and_then(|json| tape.read(json).ok()) else { return Vec::new() };
    let listed = headers.items().filter_map(|header| {
        let as_pair = || Some((header.items().next()?, header.items().nth(1)?));
        header.get("name").zip(header.get("value")).or_else(as_pair)
    });
    let mut all = Vec::new();
    for (name, value) in headers.entries().chain(listed) {
        let (name, value) = (name.as_str().unwrap_or_default(), value.as_str().unwrap_or(value.source().into()));
        all.extend(value.split('\n').map(|line| (name.to_string(), line.to_owned())));
    }
    all
}

fn values_of<'a>(headers: &'a [(String, String)], wanted: &'a str) -> impl Iterator<Item = &'a str> {
    headers.iter().filter(move |(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
}

fn cookie(pair: &str) -> Option<Value> {
    let (name, value) = pair.trim().split_once('=')?;
    Some(json!({"name": name, "value": value}))
}

fn pairs(pairs: impl Iterator<Item = (String, String)>) -> Vec<Value> {
    pairs.map(|(name, value)| json!({"name": name, "value": value})).collect()
}

/// In milliseconds. The optional phases are `None` where they did not happen or are not known.
struct Timings {
    blocked: Option<f64>,
    dns: Option<f64>,
    /// Includes `ssl`.
    connect: Option<f64>,
    ssl: Option<f64>,
    send: f64,
    wait: f64,
    receive: f64,
}

impl Timings {
    fn of(exchange: &Exchange<'_>) -> Self {
        let since_start = |at_ms: Option<f64>| at_ms.map(|at_ms| at_ms - exchange.started_at_ms);
        let (responded, ended) = (since_start(exchange.responded_at_ms), since_start(exchange.ended_at_ms));
        // After a redirect, `durationMs` may count from the first hop.
        let stated = exchange.number("durationMs").filter(|_| exchange.get("redirectResponse").is_none());
        let total = stated.or(ended).or(responded).unwrap_or_default().max(0.0);

        // Chrome's marks count from the request's start, and are -1 for a step that did not happen.
        let mut tape = Tape::default();
        let marks = exchange.get("timing").and_then(|json| tape.read(json).ok());
        let mark = |name: &str| marks?.get(name)?.as_f64().filter(|ms| *ms >= 0.0);
        let between = |start: &str, end: &str| Some((mark(end)? - mark(start)?).max(0.0));
        let blocked = ["dnsStart", "connectStart", "sendStart"].into_iter().find_map(mark);
        let (dns, connect) = (between("dnsStart", "dnsEnd"), between("connectStart", "connectEnd"));
        let send = between("sendStart", "sendEnd").unwrap_or_default();
        let wait = between("sendEnd", "receiveHeadersEnd").unwrap_or(responded.unwrap_or(total).clamp(0.0, total));
        let before_body: f64 = [blocked, dns, connect].into_iter().flatten().chain([send, wait]).sum();
        Self {
            blocked,
            dns,
            connect,
            ssl: between("sslStart", "sslEnd"),
            send,
            wait,
            receive: (total - before_body).max(0.0),
        }
    }

    /// HAR asks that this be the sum of the phases.
    fn total(&self) -> f64 {
        rounded(
            [self.blocked, self.dns, self.connect]
                .into_iter()
                .flatten()
                .chain([self.send, self.wait, self.receive])
                .map(rounded)
                .sum(),
        )
    }

    fn to_json(&self) -> Value {
        let optional = |ms: Option<f64>| ms.map_or(json!(UNKNOWN), |ms| json!(rounded(ms)));
        json!({
            "blocked": optional(self.blocked), "dns": optional(self.dns), "connect": optional(self.connect),
            "ssl": optional(self.ssl), "send": rounded(self.send), "wait": rounded(self.wait), "receive": rounded(self.receive),
        })
    }
}

fn rounded(ms: f64) -> f64 {
    (ms.min(1e12) * 1000.0).round() / 1000.0
}
