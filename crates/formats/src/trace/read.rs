//! A trace as a recording, and the screenshots that go with it.

use std::collections::HashMap;

use bytes::Bytes;
use playhead_model::{
    Coverage, EventType, Invalid, Json, Recording,
    json::{Value, has_more_nodes},
    limits::{IMAGE_BYTES, MIB, PART_BYTES, PART_NODES, RecordingLimits},
    rrweb::{FULL_SNAPSHOT, META},
    run::{RunEvent, TimeUse},
};
use serde_json::json;
use url::Url;

use super::{
    RUN_ENTRY, VERSIONS,
    archive::{Archive, file_of},
    calls::Call,
    requests::Requests,
    snapshots::{Document, Snapshots},
};
use crate::{
    object::Object,
    room::Room,
    timeline::{Timeline, coverage},
};

/// Each snapshot is written out whole, so they may take only a part of a recording.
const REPLAY_BYTES: usize = RecordingLimits::IMPORT.bytes / 2;
const STYLE_BYTES: usize = 8 * MIB;
/// As many as an export holds.
const SCREENSHOTS: usize = 100;
/// What is kept of a call, and of a frame or a file's name, beside the text of its line.
const CALL_BYTES: usize = 512;
const NAME_BYTES: usize = 128;

#[derive(Default)]
struct Reading {
    timeline: Timeline,
    requests: Requests,
    snapshots: Snapshots,
    /// Of the log that is being read: its folder, and what its monotonic times need to be times of day.
    folder: String,
    wall_time: Option<f64>,
    clock_offset: Option<f64>,
    calls: Vec<Call>,
    open_calls: HashMap<String, usize>,
    /// The time, folder and file of each frame of the screencast.
    frames: Vec<(f64, String, String)>,
    styles: HashMap<String, Option<String>>,
    pages: Vec<String>,
    viewport: Option<Json>,
    last_snapshot: String,
    replay_bytes: usize,
    lacks_deep_nodes: bool,
    is_cut_off: bool,
}

/// The screenshots are in the order of the recording's `screenshot` events.
pub(crate) fn read(file: Bytes, room: Room) -> Result<(Recording, Vec<Bytes>), Invalid> {
    let mut reading = Reading { timeline: Timeline::within(room), ..Reading::default() };
    let mut archive = Archive::open(file, &mut reading.timeline.kept)?;
    let logs = archive.names_ending(".trace");
    Invalid::unless(!logs.is_empty(), "", || {
        "it is a zip archive, and no Playwright trace; unpack it, and give the file in it".into()
    })?;
    for log in logs {
        reading.log(&mut archive, &log)?;
    }
    let screenshots = reading.choose_screenshots(&mut archive)?;
    let run = archive.read(RUN_ENTRY, RecordingLimits::UPLOAD.bytes)?;
    let run = run.map(|text| Recording::parse(&text, RecordingLimits::IMPORT)).transpose();
    Ok((reading.finish(run.map_err(|invalid| invalid.within(RUN_ENTRY))?)?, screenshots))
}

impl Reading {
    fn log(&mut self, archive: &mut Archive, name: &str) -> Result<(), Invalid> {
        self.folder = name[..name.rfind('/').map_or(0, |slash| slash + 1)].into();
        (self.wall_time, self.clock_offset) = (None, None);
        self.open_calls.clear();
        // First, since a snapshot needs the style sheets.
        let network = format!("{}network", name.trim_end_matches("trace"));
        self.is_cut_off |= !archive.each_line(&network, |archive, line| match line.get("snapshot") {
            Some(entry) => self.requests.add((archive, &self.folder), entry, &mut self.timeline),
            None => Ok(()),
        })?;
        self.is_cut_off |= !archive.each_line(name, |archive, line| self.line(archive, line))?;
        Ok(())
    }

    fn line(&mut self, archive: &mut Archive, line: Value<'_>) -> Result<(), Invalid> {
        let call = line.get_str("callId").unwrap_or_default();
        match &*line.get_str("type").unwrap_or_default() {
            "context-options" => self.context(line)?,
            "before" => {
                if let Some(begun) = Call::begun(line, self.time(line, "startTime")?) {
                    self.timeline.kept.add(CALL_BYTES + line.source().len())?;
                    self.open_calls.insert(call.into(), self.calls.len());
                    self.calls.push(begun);
                }
            }
            "after" => {
                if let Some(index) = self.open_calls.get(&*call).copied() {
                    let end = self.time(line, "endTime")?;
                    self.timeline.kept.add(line.get("error").map_or(0, |error| error.source().len()))?;
                    self.calls[index].finish(line, end);
                }
            }
            "console" => {
                let message = Object::default().copy("level", line.get("messageType")).with("source", "playwright");
                let url = line.get("location").and_then(|location| location.get("url"));
                self.log_message(line, message.copy("url", url), line.get("text"))?;
            }
            "event" if line.get("method").is_some_and(|method| method.is_text("pageError")) => {
                let error = line.get("params").and_then(|it| it.get("error")?.get("error"));
                let text = error.and_then(|error| error.get("stack").or(error.get("message")));
                self.log_message(line, Object::default().with("level", "error").with("source", "exception"), text)?;
            }
            "event" if line.get("method").is_some_and(|method| method.is_text("dialog")) => {
                let about = |name| line.get("params")?.get_str(name);
                let text = format!(
                    "The page opened a dialog ({}): {}",
                    about("type").unwrap_or_default(),
                    about("message").unwrap_or_default()
                );
                let event = json!({"level": "info", "source": "dialog", "args": [text]});
                let time = self.time(line, "time")?;
                self.timeline.push(time, EventType::Console, Json::of(&event))?;
            }
            "screencast-frame" => {
                let time = self.time(line, "timestamp")?;
                self.timeline.kept.add(NAME_BYTES + self.folder.len() + line.source().len())?;
                self.frames.extend(file_of(line).map(|file| (time, self.folder.clone(), file)));
            }
            "frame-snapshot" => line.get("snapshot").map_or(Ok(()), |snapshot| self.snapshot(archive, snapshot))?,
            _ => {}
        }
        Ok(())
    }

    fn context(&mut self, line: Value<'_>) -> Result<(), Invalid> {
        let version = line.get("version").and_then(Value::as_i64).unwrap_or_default();
        Invalid::unless(VERSIONS.contains(&version), "version", || {
            format!("is {version}; traces of versions {} to {} can be read", VERSIONS.start(), VERSIONS.end())
        })?;
        self.wall_time = line.get("wallTime").and_then(Value::as_f64);
        self.clock_offset = self.wall_time.zip(line.get("monotonicTime").and_then(Value::as_f64)).map(|it| it.0 - it.1);
        Ok(())
    }

    /// Where a trace does not tie its two clocks together, its first line stands at the start.
    fn time(&mut self, line: Value<'_>, name: &str) -> Result<f64, Invalid> {
        let time = line.get(name).and_then(Value::as_f64).ok_or_else(|| Invalid::missing(name))?;
        let wall_time =
            self.wall_time.ok_or_else(|| Invalid::value("no line before it gives the trace's version and time"))?;
        Ok(time + *self.clock_offset.get_or_insert(wall_time - time))
    }

    fn log_message(&mut self, line: Value<'_>, mut message: Object, text: Option<Value<'_>>) -> Result<(), Invalid> {
        message.push(r#""args""#, &format!("[{}]", text.map_or("", Value::source)));
        let time = self.time(line, "time")?;
        self.timeline.push(time, EventType::Console, message.finish())
    }

    fn snapshot(&mut self, archive: &mut Archive, snapshot: Value<'_>) -> Result<(), Invalid> {
        let text = |name| snapshot.get_str(name).unwrap_or_default();
        let is_main = snapshot.get("isMainFrame").and_then(Value::as_bool) == Some(true);
        let Some(html) = snapshot.get("html").filter(|_| is_main && self.replay_bytes <= REPLAY_BYTES) else {
            return Ok(());
        };
        let (root, time) = (self.snapshots.add(&text("frameId"), html), self.time(snapshot, "timestamp")?);
        self.timeline.kept.add(std::mem::take(&mut self.snapshots.new_bytes))?;
        let (Some(root), Ok(page)) = (root, Url::parse(&text("frameUrl"))) else { return Ok(()) };
        if page.scheme() == "about" {
            return Ok(());
        }
        // A script may have changed a sheet since it was loaded.
        let changed = snapshot.get("resourceOverrides").into_iter().flat_map(Value::items);
        for (url, file) in changed.filter_map(|it| Some((String::from(it.get_str("url")?), file_of(it)?))) {
            let bytes = NAME_BYTES + url.len() + file.len();
            if self.requests.styles.insert(url, file).is_none() {
                self.timeline.kept.add(bytes)?;
            }
        }

        let (room_bytes, bytes_left) = (self.timeline.kept.room.limits().bytes, REPLAY_BYTES - self.replay_bytes);
        let most_bytes = bytes_left.min(room_bytes);
        let (call, mut failure) = (text("callId"), None);
        let mut style_at = |href: &str| {
            let file = self.requests.styles.get(page.join(href).ok()?.as_str())?;
            let load = || {
                let css = archive.resource(&self.folder, file, STYLE_BYTES).map_err(|error| failure = Some(error));
                let css = crate::text::decode_lossily(&css.ok()??);
                self.timeline.kept.add(css.len()).map_err(|error| failure = Some(error)).ok().map(|()| css)
            };
            self.styles.entry(file.clone()).or_insert_with(load).clone()
        };
        let has_doctype = snapshot.get("doctype").is_some();
        let mut document = Document { call: &call, has_doctype, most_bytes, style_at: &mut style_at };
        let rendered = self.snapshots.render(root, &mut document);
        let is_whole = rendered.text.len() <= document.most_bytes;
        failure.map_or(Ok(()), Err)?;
        if !is_whole && most_bytes < bytes_left {
            return Err(Invalid::too_large("a snapshot", room_bytes));
        }

        self.lacks_deep_nodes |= rendered.lacks_deep_nodes;
        if let Some(call) =
            self.open_calls.get(&*call).map(|index| &mut self.calls[*index]).filter(|it| it.target.is_empty())
        {
            self.timeline.kept.add(rendered.target.iter().map(|(_, text)| NAME_BYTES + text.len()).sum())?;
            call.target = rendered.target;
        }
        if self.pages.last().is_none_or(|last| last != page.as_str()) {
            self.timeline.push(
                time,
                EventType::Activity,
                Json::of(&json!({"action": "navigation", "url": page.as_str()})),
            )?;
            self.timeline.kept.add(NAME_BYTES + page.as_str().len())?;
            self.pages.push(page.to_string());
        }
        // A page too large for one event ends the replay too.
        if !is_whole
            || rendered.text.len() > PART_BYTES - MIB
            || has_more_nodes(rendered.text.as_bytes(), PART_NODES - 16)
        {
            self.replay_bytes = usize::MAX;
        } else if rendered.text != self.last_snapshot {
            self.replay_bytes += rendered.text.len();
            self.last_snapshot = rendered.text;
            self.add_replay(time, &page, snapshot.get("viewport"))?;
        }
        Ok(())
    }

    fn add_replay(&mut self, time: f64, page: &Url, viewport: Option<Value<'_>>) -> Result<(), Invalid> {
        let side = |name| viewport.and_then(|viewport| viewport.get(name)?.as_i64());
        let (size, timestamp) = (json!({"width": side("width"), "height": side("height")}), time.round());
        let meta = json!({"href": page.as_str(), "width": size["width"], "height": size["height"]});
        self.viewport.get_or_insert_with(|| Json::of(&size));
        let snapshot = format!(r#"{{"node":{},"initialOffset":{{"left":0,"top":0}}}}"#, self.last_snapshot);
        [(META, meta.to_string()), (FULL_SNAPSHOT, snapshot)].into_iter().try_for_each(|(kind, data)| {
            let event = Json::parse(format!(r#"{{"type":{kind},"data":{data},"timestamp":{timestamp}}}"#))?;
            self.timeline.push(time, EventType::Replay, event)
        })
    }

    /// The last frame before each step, and the last of all.
    fn choose_screenshots(&mut self, archive: &mut Archive) -> Result<Vec<Bytes>, Invalid> {
        self.frames.sort_by(|left, right| left.0.total_cmp(&right.0));
        let moments = self.calls.iter().map(|call| call.start).chain([f64::MAX]);
        let mut chosen: Vec<_> =
            moments.filter_map(|at| self.frames.partition_point(|it| it.0 <= at).checked_sub(1)).collect();
        chosen.sort();
        chosen.dedup_by_key(|index| self.frames[*index].0.round() as i64 / 2);
        let stride = chosen.len().div_ceil(SCREENSHOTS).max(1);
        let mut screenshots = Vec::new();
        for (time, folder, file) in chosen.iter().rev().step_by(stride).rev().map(|index| &self.frames[*index]) {
            if let Some(image) = archive.resource(folder, file, IMAGE_BYTES)? {
                self.timeline.push(*time, EventType::Run, Json::of(&RunEvent::Screenshot {}))?;
                self.timeline.kept.add(image.len())?;
                screenshots.push(image);
            }
        }
        Ok(screenshots)
    }

    fn finish(mut self, run: Option<Recording>) -> Result<Recording, Invalid> {
        std::mem::take(&mut self.calls).into_iter().try_for_each(|call| call.add_to(&mut self.timeline))?;
        let span = self.timeline.span().ok_or_else(|| Invalid::value("the trace holds nothing that a page did"))?;
        run.iter().try_for_each(|run| self.add_run(run, span))?;
        let environment =
            json!({"source": super::SOURCE, "userAgent": self.requests.user_agent, "viewport": self.viewport});
        let pages = run.iter().map(|run| &run.outline.url).chain(&self.pages).chain(&self.requests.first_page);
        let coverage = self.coverage();
        let mut recording = self.timeline.finish(pages.map(String::as_str), coverage, Json::of(&environment))?;
        // The engine then masks what was typed, and learns the secrets among it first.
        recording.outline.privacy.mask_inputs = true;
        if let Some(run) = run {
            (recording.id, recording.outline.tags) = (run.id, run.outline.tags);
        }
        Ok(recording)
    }

    /// The trace is the agent's work, whenever it was made. So the goal stands at its start, and the rest follows it.
    fn add_run(&mut self, run: &Recording, (start, end): (f64, f64)) -> Result<(), Invalid> {
        let is_goal = |data| matches!(RunEvent::parse(data), Ok(RunEvent::Goal {}));
        let goal = run.events.iter().find(|event| is_goal(&event.data));
        let goal = goal.ok_or_else(|| Invalid::value("has no run event of the kind goal").within(RUN_ENTRY))?;
        let observing = RunEvent::Observing { time: vec![TimeUse::Navigation, TimeUse::ToolWait], page: Vec::new() };
        self.timeline.push(start, EventType::Run, Json::of(&observing))?;
        run.events.iter().try_for_each(|event| {
            let time = if event.seq <= goal.seq { start } else { end + event.at_ms - goal.at_ms };
            self.timeline.push(time, event.kind, event.data.clone())
        })
    }

    fn coverage(&self) -> Vec<Coverage> {
        let (status, replay) = match self.replay_bytes {
            0 => ("unavailable", "The trace was made without DOM snapshots."),
            usize::MAX => ("partial", "The trace has too many snapshots, so the replay ends early."),
            _ if self.lacks_deep_nodes => ("partial", "A snapshot at each step, without frames or very deep elements."),
            _ => ("partial", "A trace has a snapshot at each step, and nothing between. Frames are left out."),
        };
        let mut all = vec![
            coverage(EventType::Replay, status, replay),
            coverage(EventType::Activity, "partial", "Only the script's own actions, without what it typed."),
            coverage(EventType::Console, "partial", "The text of each message, without its objects."),
            coverage(EventType::Network, "partial", "Bodies are kept only for pages, forms and data, up to 1 MiB."),
            coverage(EventType::Performance, "unavailable", "A trace has no such channel."),
        ];
        let cut_off =
            || Coverage { channel: "capture".into(), ..coverage(EventType::Run, "partial", "The trace is cut off.") };
        all.extend(self.is_cut_off.then(cut_off));
        all
    }
}
