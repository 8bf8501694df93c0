//! One HAR entry as the network events that the extension would have recorded.

use std::collections::BTreeMap;

use playhead_model::{
    Json,
    json::{Kind, Value},
};
use serde_json::json;

use super::bodies::Body;
use crate::object::Object;

pub(crate) struct Entry<'a> {
    pub(crate) entry: Value<'a>,
    pub(crate) request: Value<'a>,
    pub(crate) id: String,
    /// What is said of a body that the entry does not hold.
    pub(crate) lack: &'static str,
    pub(crate) is_undated: bool,
}

/// Each event, and how long after the request's start it came.
pub(crate) struct Phases {
    pub(crate) events: Vec<(f64, Json)>,
    pub(super) lacks_a_body: bool,
}

impl<'a> Entry<'a> {
    pub(crate) fn phases(&self) -> Phases {
        let marks = Marks::of(self.entry.get("timings"));
        let duration = self.entry.get("time").and_then(number).filter(|ms| *ms >= 0.0).or(marks.total);
        let (sent, received) = (Body::sent(self.request.get("postData")), Body::of(self.response("content")));
        let lacks_a_body = matches!(sent, Body::Opaque) || matches!(received, Body::Opaque);
        // Browsers write 0 or -1 where no response came.
        let status = self.response("status").and_then(whole_number).filter(|status| *status > 0);
        let mut events = vec![(0.0, self.request_event(sent))];
        let end = duration.unwrap_or_default();
        events.extend(status.map(|status| (marks.headers_at.min(end), self.response_event(status, &marks))));
        // Without a status, an error or an end, it was still open when the file was saved, or was not watched.
        let is_open = status.is_none() && self.error().is_none() && (self.is_undated || self.is_unanswered());
        events.extend((!is_open).then(|| (end, self.last_event(status, duration, received))));
        Phases { events, lacks_a_body }
    }

    pub(crate) fn header(&self, wanted: &str) -> Option<Value<'a>> {
        header_in(self.request.get("headers"), wanted)
    }

    pub(super) fn response(&self, name: &str) -> Option<Value<'a>> {
        self.entry.get("response")?.get(name)
    }

    fn phase(&self, phase: &str) -> Object {
        Object::default().with("phase", phase).with("requestId", &self.id).copy("url", self.request.get("url"))
    }

    fn request_event(&self, body: Body<'_>) -> Json {
        let event = self.phase("request").copy("method", self.request.get("method"));
        let event = event.with("requestHeaders", headers(self.request.get("headers")));
        let event = match (body, self.request.get("postData").and_then(|data| form_body(data.get("params")?))) {
            (Body::Absent, Some(form)) => event.with("requestBody", form),
            (body, _) => with_body(event, "requestBody", body),
        };
        event
            .copy("initiator", self.entry.get("_initiator"))
            .copy("resourceType", self.entry.get("_resourceType"))
            .copy_if_present("requestCookies", cookies_beyond(self.request, "cookie"))
            .finish()
    }

    fn response_event(&self, status: i64, marks: &Marks) -> Json {
        self.phase("response")
            .with("status", status)
            .copy("statusText", self.response("statusText"))
            .with("responseHeaders", headers(self.response("headers")))
            .copy("mimeType", self.response("content").and_then(|content| content.get("mimeType")))
            .copy("protocol", self.response("httpVersion"))
            .with("fromDiskCache", self.entry.get("_fromCache").map(|cache| cache.is_text("disk")))
            .with("timing", &marks.timing)
            .copy_if_present("redirectURL", self.response("redirectURL").filter(|url| url.literal() != Some("")))
            .copy_if_present(
                "responseCookies",
                self.entry.get("response").and_then(|it| cookies_beyond(it, "set-cookie")),
            )
            .finish()
    }

    /// Playwright's way to say so.
    fn is_unanswered(&self) -> bool {
        [self.entry.get("time"), self.response("status")].iter().all(|it| it.and_then(number) == Some(-1.0))
    }

    fn error(&self) -> Option<Value<'a>> {
        self.response("_error").or_else(|| self.response("_failureText")).or_else(|| self.entry.get("_error"))
    }

    fn last_event(&self, status: Option<i64>, duration: Option<f64>, body: Body<'_>) -> Json {
        let error = self.error();
        let size = ["_transferSize", "bodySize"]
            .into_iter()
            .find_map(|name| whole_number(self.response(name)?).filter(|it| *it >= 0));
        let event = self
            .phase(if status.is_none() || error.is_some_and(|it| it.literal() != Some("")) {
                "failed"
            } else {
                "finished"
            })
            .with("status", status)
            .with("durationMs", duration)
            .with("encodedDataLength", size)
            .copy("error", error);
        let has_content =
            self.response("content").and_then(|it| number(it.get("size")?)).is_some_and(|size| size > 0.0);
        let event = match body {
            Body::Absent if has_content => with_body(event, "responseBody", body).with("bodyOmitted", self.lack),
            body => with_body(event, "responseBody", body),
        };
        event.copy_if_present("webSocketPayloads", self.entry.get("_webSocketMessages")).finish()
    }
}

/// Some tools put their numbers in quotes.
pub(super) fn number(value: Value<'_>) -> Option<f64> {
    value.as_f64().or_else(|| value.literal()?.trim().parse().ok().filter(|number: &f64| number.is_finite()))
}

fn whole_number(value: Value<'_>) -> Option<i64> {
    number(value).map(|number| number as i64)
}

fn with_body(event: Object, name: &str, body: Body<'_>) -> Object {
    match body {
        Body::Absent => event.copy(name, None),
        Body::Text(text) => event.copy(name, Some(text)),
        Body::Decoded(text) => event.with(name, text),
        Body::Media(text) => event.copy(name, Some(text)).with(&format!("{name}Encoding"), "base64"),
        Body::Opaque => event.copy(name, None).with("bodyOmitted", "binary data, which redaction cannot read"),
    }
}

fn header_in<'a>(headers: Option<Value<'a>>, wanted: &str) -> Option<Value<'a>> {
    let is_wanted = |header: &Value<'_>| header.get_str("name").is_some_and(|name| name.eq_ignore_ascii_case(wanted));
    headers?.items().find(is_wanted)?.get("value")
}

/// The list of cookies, where no header already says the same.
fn cookies_beyond<'a>(message: Value<'a>, header: &str) -> Option<Value<'a>> {
    message
        .get("cookies")
        .filter(|list| list.items().next().is_some() && header_in(message.get("headers"), header).is_none())
}

/// As Chrome reports them: an object, with the values of a repeated header joined by a line break.
fn headers(list: Option<Value<'_>>) -> Json {
    if let Some(object) = list.filter(|list| list.kind() == Kind::Object) {
        return Json::from_stored(object.source().to_owned().into());
    }
    let (mut places, mut all) = (BTreeMap::new(), Vec::<(&str, Vec<&str>)>::new());
    for header in list.into_iter().flat_map(Value::items) {
        let Some(name) = header.get("name").filter(|name| name.literal().is_some()) else { continue };
        let place = *places.entry(name.source()).or_insert_with(|| {
            all.push((name.source(), Vec::new()));
            all.len() - 1
        });
        let as_text = |value: Value<'_>| matches!(value.kind(), Kind::Number | Kind::Boolean);
        all[place].1.extend(header.get("value").and_then(|it| it.literal().or(as_text(it).then(|| it.source()))));
    }
    let mut object = Object::default();
    all.iter().for_each(|(name, values)| object.push(name, &format!("\"{}\"", values.join("\\n"))));
    object.finish()
}

/// For a form of which the file has only the fields.
fn form_body(params: Value<'_>) -> Option<String> {
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    for param in params.items() {
        let value = param.get_str("value").or_else(|| param.get_str("fileName")).unwrap_or_default();
        form.append_pair(&param.get_str("name").unwrap_or_default(), &value);
    }
    Some(form.finish()).filter(|form| !form.is_empty())
}

/// HAR's lengths of phases, as Chrome's marks: milliseconds from the start, and -1 for a step that did not happen.
struct Marks {
    timing: serde_json::Value,
    headers_at: f64,
    total: Option<f64>,
}

impl Marks {
    fn of(timings: Option<Value<'_>>) -> Self {
        let length = |name: &str| number(timings?.get(name)?).filter(|ms| *ms >= 0.0);
        if ["send", "wait", "receive"].into_iter().all(|name| length(name).is_none()) {
            return Self { timing: json!(null), headers_at: f64::INFINITY, total: None };
        }
        let mut now = length("blocked").unwrap_or_default();
        let mut step = |name: &str| {
            let Some(ms) = length(name) else { return (-1.0, -1.0) };
            now += ms;
            (now - ms, now)
        };
        let (dns, connect, send, _) = (step("dns"), step("connect"), step("send"), step("wait"));
        let ssl = length("ssl")
            .filter(|_| connect.1 >= 0.0)
            .map_or((-1.0, -1.0), |ms| ((connect.1 - ms).max(0.0), connect.1));
        let marks = [
            ("dnsStart", dns.0),
            ("dnsEnd", dns.1),
            ("connectStart", connect.0),
            ("connectEnd", connect.1),
            ("sslStart", ssl.0),
            ("sslEnd", ssl.1),
            ("sendStart", send.0),
            ("sendEnd", send.1),
            ("receiveHeadersEnd", now),
        ];
        let timing = marks.into_iter().map(|(name, ms)| (name, (ms * 1000.0).round() / 1000.0)).collect();
        Self { timing, headers_at: now, total: Some(now + length("receive").unwrap_or_default()) }
    }
}
