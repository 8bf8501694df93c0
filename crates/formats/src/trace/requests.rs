//! A trace's network log: HAR entries whose bodies are files of the archive.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{
    EventType, Invalid, Json,
    json::{Tape, Value},
    limits::MIB,
};

use super::archive::{Archive, file_of};
use crate::{
    har::{Entry, start_of},
    object::Object,
    timeline::Timeline,
};

const BODY_BYTES: usize = MIB;
/// Scripts, styles and pictures say nothing of what happened, and pictures have not been reviewed.
const KEPT_TYPES: [&str; 6] = ["json", "text/plain", "text/html", "form", "/xml", "graphql"];

#[derive(Default)]
pub(super) struct Requests {
    count: usize,
    /// The file of each style sheet, by its URL.
    pub(super) styles: HashMap<String, String>,
    pub(super) user_agent: Option<String>,
    pub(super) first_page: Option<String>,
}

impl Requests {
    pub(super) fn add(
        &mut self,
        source: (&mut Archive, &str),
        entry: Value<'_>,
        timeline: &mut Timeline,
    ) -> Result<(), Invalid> {
        let (Some(request), Some(start)) = (entry.get("request"), start_of(entry)) else { return Ok(()) };
        let (archive, folder) = source;
        let url = request.get_str("url").unwrap_or_default();
        let content = entry.get("response").and_then(|response| response.get("content"));
        let media_type = content.and_then(|it| it.get_str("mimeType")).unwrap_or_default();
        if media_type.starts_with("text/css") {
            self.styles.extend(content.and_then(file_of).map(|file| (url.to_string(), file)));
        } else if media_type.starts_with("text/html") {
            self.first_page.get_or_insert_with(|| url.to_string());
        }

        let mut whole = Object::default();
        for (key, value) in entry.entries() {
            match ["request", "response"].iter().position(|side| key.is_text(side)) {
                Some(side) => {
                    let message = with_body(archive, folder, value, ["postData", "content"][side])?;
                    whole.push(key.source(), message.as_str());
                }
                None => whole.push(key.source(), value.source()),
            }
        }
        let (whole, mut tape) = (whole.finish(), Tape::default());
        let entry = whole.read(&mut tape);
        self.count += 1;
        let request = entry.get("request").unwrap_or(request);
        let entry =
            Entry { entry, request, id: self.count.to_string(), lack: "not taken from the trace", is_undated: false };
        if self.user_agent.is_none() {
            self.user_agent = entry.header("user-agent").and_then(Value::as_str).map(String::from);
        }
        entry
            .phases()
            .events
            .into_iter()
            .try_for_each(|(after, data)| timeline.push(start + after, EventType::Network, data))
    }
}

fn with_body(archive: &mut Archive, folder: &str, message: Value<'_>, member: &str) -> Result<Json, Invalid> {
    let mut object = Object::default();
    for (key, value) in message.entries() {
        let is_kept = || value.get_str("mimeType").is_some_and(|kind| KEPT_TYPES.iter().any(|it| kind.contains(it)));
        let file = key.is_text(member).then(|| file_of(value)).flatten().filter(|_| is_kept());
        match file.map(|file| archive.resource(folder, &file, BODY_BYTES)).transpose()?.flatten() {
            Some(body) => {
                let content = Object::default().copy("mimeType", value.get("mimeType")).with("encoding", "base64");
                object.push(key.source(), content.with("text", BASE64_STANDARD.encode(body)).finish().as_str());
            }
            None => object.push(key.source(), value.source()),
        }
    }
    Ok(object.finish())
}
