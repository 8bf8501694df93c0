//! A sanitized recording as a trace that Playwright's viewer opens.

use std::io::{Cursor, Write};

use bytes::Bytes;
use playhead_model::{EventType, Invalid, Recording, Timestamp, json::Tape, limits::RecordingLimits};
use serde_json::{Value, json};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::VERSIONS;
use crate::{har::to_har, rrweb::mirror::Tabs};

const PAGE: &str = "page@1";
const FRAME: &str = "frame@1";
/// The viewer takes a time of 0 for none.
const ORIGIN_MS: f64 = 1000.0;
/// Later steps have no snapshot.
const SNAPSHOT_BYTES: usize = RecordingLimits::IMPORT.bytes / 2;

/// A screenshot that has been cleared.
pub struct Frame {
    pub at_ms: f64,
    pub size: (u32, u32),
    pub extension: &'static str,
    pub image: Bytes,
}

pub struct Action {
    pub at_ms: f64,
    pub duration_ms: f64,
    pub title: String,
    pub parameters: Value,
    pub error: Option<String>,
}

pub struct ConsoleMessage {
    pub at_ms: f64,
    pub level: Option<String>,
    pub text: String,
}

/// What the viewer lists beside the page. It is derived from the recording.
pub struct Story {
    pub actions: Vec<Action>,
    pub console: Vec<ConsoleMessage>,
}

#[derive(Default)]
struct Writing {
    log: String,
    files: Vec<(String, Bytes)>,
    tabs: Tabs,
    /// Of the last snapshot that was written out: how many have followed it, and its number of nodes.
    unchanged: Option<(usize, usize)>,
}

pub fn write(recording: &Recording, story: &Story, frames: Vec<Frame>) -> Result<Vec<u8>, Invalid> {
    let (mut writing, start) = (Writing::default(), recording.outline.start()?);
    writing.line(json!({
        "version": VERSIONS.end(), "type": "context-options", "origin": "library", "browserName": "chromium",
        "title": recording.outline.url, "options": {}, "platform": "", "wallTime": start.0, "monotonicTime": ORIGIN_MS,
        "sdkLanguage": "javascript",
    }));
    writing.actions(recording, &story.actions);
    writing.console(&story.console);
    for (index, Frame { at_ms, size: (width, height), extension, image }) in frames.into_iter().enumerate() {
        let (file, timestamp) = (format!("screencast/{index}.{extension}"), ORIGIN_MS + at_ms);
        writing.line(json!({"type": "screencast-frame", "pageId": PAGE, "file": file, "width": width, "height": height, "timestamp": timestamp}));
        writing.files.push((file, image));
    }
    let network = writing.network(to_har(recording)?, start);
    writing.files.extend([("trace.trace".into(), writing.log.into()), ("trace.network".into(), network.into())]);
    Ok(zipped(&writing.files).expect("memory takes any file"))
}

impl Writing {
    fn line(&mut self, line: Value) {
        self.log += &format!("{line}\n");
    }

    fn actions(&mut self, recording: &Recording, actions: &[Action]) {
        let mut replay = recording.events.iter().filter(|event| event.kind == EventType::Replay).peekable();
        let mut tape = Tape::default();
        for (index, action) in actions.iter().enumerate() {
            let (call, started) = (format!("call@{index}"), ORIGIN_MS + action.at_ms);
            self.line(json!({
                "type": "before", "callId": call, "startTime": started, "title": action.title, "class": "Frame",
                "method": action.title, "params": action.parameters, "pageId": PAGE,
            }));
            // What an action has brought about shows by the time of the next.
            let settled_ms = actions.get(index + 1).map_or(recording.outline.duration_ms.into(), |next| next.at_ms);
            for (phase, at_ms) in [("before", action.at_ms), ("after", settled_ms)] {
                while let Some(event) = replay.next_if(|event| event.at_ms <= at_ms) {
                    self.tabs.apply(event.data.read(&mut tape));
                    self.unchanged = None;
                }
                self.snapshot(&call, phase, at_ms);
            }
            let error = action.error.as_ref().map(|message| json!({"name": "Error", "message": message}));
            self.line(
                json!({"type": "after", "callId": call, "endTime": started + action.duration_ms, "error": error}),
            );
        }
    }

    fn snapshot(&mut self, call: &str, phase: &str, at_ms: f64) {
        let html = match &mut self.unchanged {
            Some((since, nodes)) => {
                *since += 1;
                json!([[since, *nodes - 1]])
            }
            None if self.log.len() > SNAPSHOT_BYTES => return,
            None => {
                let Some((html, nodes)) = self.tabs.current.snapshot() else { return };
                self.unchanged = Some((0, nodes));
                html
            }
        };
        let (width, height) = self.tabs.current.size;
        self.line(json!({"type": "frame-snapshot", "snapshot": {
            "callId": call, "phase": phase, "pageId": PAGE, "frameId": FRAME, "frameUrl": self.tabs.current.url,
            "doctype": "html", "html": html, "viewport": {"width": width, "height": height},
            "timestamp": ORIGIN_MS + at_ms, "collectionTime": 0, "resourceOverrides": [], "isMainFrame": true,
        }}));
    }

    fn console(&mut self, messages: &[ConsoleMessage]) {
        for ConsoleMessage { at_ms, level, text } in messages {
            let level = level.as_deref().map_or("log", |level| if level == "warn" { "warning" } else { level });
            self.line(json!({
                "type": "console", "messageType": level, "text": text, "time": ORIGIN_MS + at_ms,
                "location": {"url": "", "lineNumber": 0, "columnNumber": 0}, "pageId": PAGE,
            }));
        }
    }

    fn network(&mut self, mut har: Value, start: Timestamp) -> String {
        let mut log = String::new();
        for entry in har["log"]["entries"].as_array_mut().into_iter().flatten() {
            for place in ["/request/postData", "/response/content"] {
                let Some(body) = entry.pointer_mut(place).and_then(Value::as_object_mut) else { continue };
                if let (Some(Value::String(text)), None) = (body.remove("text"), body.remove("encoding")) {
                    let file = format!("resources/{}.txt", self.files.len());
                    body.insert("_file".into(), file.as_str().into());
                    self.files.push((file, text.into()));
                }
            }
            let began = entry["startedDateTime"].as_str().and_then(|text| text.parse().ok()).unwrap_or(start);
            entry["_monotonicTime"] = json!(ORIGIN_MS + began.since(start).as_millis() as f64);
            (entry["pageref"], entry["_frameref"]) = (PAGE.into(), FRAME.into());
            log += &format!("{}\n", json!({"type": "resource-snapshot", "snapshot": entry}));
        }
        log
    }
}

pub(super) fn zipped(files: &[(String, Bytes)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
