use bytes::Bytes;
use playhead_model::{EventType, Invalid, Json, Recording, json::Tape};
use serde_json::{Value, json};

use super::{write::zipped, *};
use crate::import;
use crate::rrweb::mirror::Mirror;

fn context(version: u32) -> Value {
    json!({"version": version, "type": "context-options", "wallTime": 1_900_000_000_000_u64, "monotonicTime": 100})
}

fn snapshot(call: &str, time: u32, html: Value) -> Value {
    json!({"type": "frame-snapshot", "snapshot": {
        "callId": call, "frameId": "f", "frameUrl": "https://shop.test/in", "isMainFrame": true, "doctype": "html",
        "viewport": {"width": 800, "height": 600}, "timestamp": time, "html": html, "resourceOverrides": [],
    }})
}

fn lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn zip(files: &[(&str, &str)]) -> Bytes {
    let files: Vec<_> = files.iter().map(|(name, text)| (name.to_string(), Bytes::from(text.to_string()))).collect();
    zipped(&files).unwrap().into()
}

fn read_log(log: &str) -> Result<Recording, Invalid> {
    read_whole(zip(&[("trace.trace", log)])).map(|(recording, _)| recording)
}

fn of_type(recording: &Recording, kind: EventType) -> Vec<Value> {
    let events = recording.events.iter().filter(|event| event.kind == kind);
    events.map(|event| serde_json::from_slice(event.data.as_bytes()).unwrap()).collect()
}

/// Version 8 names files by their hash, and version 10 by their path.
fn sign_in(version: u32, folder: &str) -> Bytes {
    let file = |name: &str| if version < 9 { ("sha1", name.to_owned()) } else { ("file", format!("resources/{name}")) };
    let (key, frame) = file("frame.jpeg");
    let field = |value| json!(["INPUT", {"type": "password", "id": "pw", "__playwright_value_": value, "__playwright_target__": "c1"}]);
    let log = lines(&[
        context(version),
        json!({"type": "screencast-frame", key: frame, "timestamp": 105}),
        json!({"type": "before", "callId": "c1", "startTime": 110, "class": "Frame", "method": "fill", "params": {"selector": "#pw", "value": "typed-1"}}),
        json!({"type": "log", "callId": "c1", "time": 111, "message": "fill(\"typed-1\")"}),
        snapshot(
            "c1",
            112,
            json!(["HTML", {}, ["HEAD", {}, ["LINK", {"rel": "stylesheet", "href": "a.css"}]], ["BODY", {}, "Hello", field("")]]),
        ),
        json!({"type": "after", "callId": "c1", "endTime": 120}),
        snapshot("c1", 121, json!(["HTML", {}, [[1, 1]], ["BODY", {}, [[1, 2]], field("shown")]])),
        snapshot("c1", 122, json!([[1, 2]])),
        json!({"type": "before", "callId": "c2", "startTime": 130, "class": "Frame", "method": "fill", "params": {"value": "typed-2"}}),
        json!({"type": "after", "callId": "c2", "endTime": 140, "error": {"message": "Cannot type typed-2\nCall log: typed-1"}}),
        json!({"type": "before", "callId": "c3", "startTime": 150, "class": "Page", "method": "keyboardPress", "params": {"key": "Shift+q"}}),
        json!({"type": "before", "callId": "c4", "startTime": 151, "class": "Route", "method": "continue", "params": {}}),
        json!({"type": "console", "messageType": "warning", "text": "careful", "time": 160}),
    ]);
    let entry = |url: &str, media_type: &str, name: &str| {
        let content = json!({"size": 5, "mimeType": media_type, format!("_{key}"): file(name).1});
        json!({"type": "resource-snapshot", "snapshot": {
            "startedDateTime": "2030-03-17T17:46:40.001Z", "time": 2, "request": {"method": "GET", "url": url},
            "response": {"status": 200, "content": content},
        }})
    };
    let network = lines(&[
        entry("https://shop.test/a.css", "text/css", "a.css"),
        entry("https://shop.test/me", "application/json", "b.json"),
    ]);
    let files = [
        ("trace.trace", &*log),
        ("trace.network", &*network),
        ("resources/a.css", "p{color:red}"),
        ("resources/b.json", r#"{"a":1}"#),
        ("resources/frame.jpeg", "pixels"),
    ];
    let names = files.map(|(name, _)| format!("{folder}{name}"));
    zip(&names.iter().zip(files).map(|(name, (_, text))| (name.as_str(), text)).collect::<Vec<_>>())
}

#[test]
fn a_trace_becomes_the_usual_events_without_what_was_typed() {
    for (version, folder) in [(8, ""), (10, ""), (10, "unpacked/")] {
        let import::Imported { recording, screenshots, .. } = import::read(sign_in(version, folder)).unwrap();
        assert_eq!(
            (recording.outline.url.as_str(), screenshots),
            ("https://shop.test/in", vec![Bytes::from("pixels")])
        );
        assert!(recording.outline.privacy.mask_inputs && is_source_of(&recording));
        assert!(!recording.to_json().as_str().contains("typed-") && !recording.to_json().as_str().contains("Shift+q"));

        let steps: Vec<_> =
            of_type(&recording, EventType::Run).into_iter().filter_map(|it| it.get("step").cloned()).collect();
        let expected = json!([
            {"action": "fill", "durationMs": 10.0, "status": "passed", "selector": "#pw"},
            {"action": "fill", "durationMs": 10.0, "status": "failed", "error": "Cannot type [redacted]"},
            {"action": "key", "durationMs": 0.0, "status": "failed", "error": "The trace ends before this step does."},
        ]);
        assert_eq!(json!(steps), expected);
        assert_eq!(
            of_type(&recording, EventType::Activity)[1],
            json!({"action": "input", "valueMasked": true, "tag": "INPUT", "id": "pw"})
        );
        assert_eq!(of_type(&recording, EventType::Console)[0]["args"], json!(["careful"]));
        let ends = of_type(&recording, EventType::Network).into_iter().filter(|it| it["phase"] == "finished");
        assert_eq!(ends.map(|it| it["responseBody"].clone()).collect::<Value>(), json!([null, r#"{"a":1}"#]));

        // The third snapshot is the second again.
        let replay = of_type(&recording, EventType::Replay);
        assert_eq!(replay.iter().map(|it| it["type"].clone()).collect::<Value>(), json!([4, 2, 4, 2]));
        let parts = &replay[3]["data"]["node"]["childNodes"][1]["childNodes"];
        assert_eq!(parts[0]["childNodes"][0]["attributes"]["_cssText"], "p{color:red}");
        assert_eq!(parts[1]["childNodes"][0]["textContent"], "Hello");
        assert_eq!(parts[1]["childNodes"][1]["attributes"], json!({"type": "password", "id": "pw", "value": "shown"}));
    }
}

#[test]
fn an_open_dialog_shows_and_an_unanswered_request_has_not_failed() {
    let dialog = json!(["DIALOG", {"__playwright_dialog_open_": "modal"}, "Sure?"]);
    let menu = json!(["DIV", {"popover": "auto", "__playwright_popover_open_": "true"}, "Menu"]);
    let alert =
        json!({"type": "event", "method": "dialog", "time": 120, "params": {"type": "alert", "message": "Late"}});
    let log = lines(&[context(8), snapshot("c1", 112, json!(["HTML", {}, ["BODY", {}, dialog, menu]])), alert]);
    let open = json!({"type": "resource-snapshot", "snapshot": {
        "startedDateTime": "2030-03-17T17:46:40.001Z", "time": -1, "request": {"method": "GET", "url": "https://shop.test/poll"},
        "response": {"status": -1, "content": {"size": -1}},
    }});
    let (recording, _) = read_whole(zip(&[("trace.trace", &log), ("trace.network", &lines(&[open]))])).unwrap();

    let shown =
        &of_type(&recording, EventType::Replay)[1]["data"]["node"]["childNodes"][1]["childNodes"][0]["childNodes"];
    assert_eq!(
        [&shown[0]["attributes"], &shown[1]["attributes"]],
        [&json!({"open": "", "rr_open_mode": "modal"}), &json!({})]
    );
    assert_eq!(of_type(&recording, EventType::Console)[0]["args"], json!(["The page opened a dialog (alert): Late"]));
    let requests = playhead_insights::facts::of(&recording).into_iter().filter_map(|row| row.request);
    assert_eq!(requests.map(|it| it.failed).collect::<Vec<_>>(), [None]);
}

/// The other crate is built on its own copy of this one, so its types are not these.
fn story_of(recording: &Recording) -> Story {
    let story = playhead_insights::trace::story_of(recording);
    let actions = story.actions.into_iter().map(|it| Action {
        at_ms: it.at_ms,
        duration_ms: it.duration_ms,
        title: it.title,
        parameters: it.parameters,
        error: it.error,
    });
    let console =
        story.console.into_iter().map(|it| ConsoleMessage { at_ms: it.at_ms, level: it.level, text: it.text });
    Story { actions: actions.collect(), console: console.collect() }
}

#[test]
fn a_written_trace_reads_back_the_same() {
    let (first, _) = read_whole(sign_in(10, "")).unwrap();
    let frame = Frame { at_ms: 5.0, size: (1, 1), extension: "jpg", image: "cleared".into() };
    let (second, screenshots) = read_whole(write(&first, &story_of(&first), vec![frame]).unwrap().into()).unwrap();
    assert_eq!(screenshots, ["cleared"]);
    let steps = |it| {
        of_type(it, EventType::Run)
            .iter()
            .map(|it| json!([it["step"]["action"], it["step"]["error"]]))
            .collect::<Vec<_>>()
    };
    assert_eq!(steps(&second), steps(&first));
    for text in ["Hello", "shown", "p{color:red}", "careful", r#"{\"a\":1}"#] {
        assert!(second.to_json().as_str().contains(text), "{text}");
    }
}

#[test]
fn a_bad_trace_is_refused_with_its_cause_and_a_cut_one_is_kept() {
    let page = snapshot("c", 110, json!(["HTML"]));
    let whole = sign_in(10, "");
    let cases = [
        (read_log(&lines(&[context(11)])), "versions 7 to 10"),
        (read_log(&lines(&[context(10)])), "nothing that a page did"),
        (read_log(&lines(std::slice::from_ref(&page))), "gives the trace's version"),
        (read_log(&format!("{}\n{{secret\n{page}\n", context(10))), "line 2 of the trace's action log"),
        (read_whole(zip(&[("notes.txt", "")])).map(|it| it.0), "no Playwright trace"),
        (read_whole(whole.slice(..whole.len() / 2)).map(|it| it.0), "cut off"),
    ];
    for (outcome, cause) in cases {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("secret"), "{error}");
    }
    let cut = read_log(&(lines(&[context(10), page]) + r#"{"type":"con"#)).unwrap();
    assert!(cut.outline.coverage.iter().any(|it| it.detail == Some("The trace is cut off.".into())));
}

#[test]
fn references_that_multiply_end_the_replay_at_its_limit() {
    let mut log = vec![context(10), snapshot("c", 110, json!(["P", {}, "x".repeat(100_000)]))];
    log.extend(
        (0..40)
            .map(|step| snapshot("c", 111, json!(["P", {}, [[1, u32::from(step == 0)]], [[1, u32::from(step == 0)]]]))),
    );
    let recording = read_log(&lines(&log)).unwrap();
    assert!(recording.outline.coverage[0].detail.as_ref().unwrap().to_str().contains("ends early"));
}

#[test]
fn the_mirror_follows_changes_and_leaves_out_what_could_run() {
    let element =
        |id, tag: &str, attributes: Value| json!({"type": 2, "id": id, "tagName": tag, "attributes": attributes});
    let text = |id, text: &str| json!({"type": 3, "id": id, "textContent": text});
    let mut html = element(2, "html", json!({"onload": "run()", "a b": "", "lang": "en"}));
    html["childNodes"] = json!([
        element(3, "script", json!({})),
        element(4, "a", json!({"href": " Java\tScript:run()"})),
        element(5, "input", json!({})),
        element(6, "link", json!({"_cssText": "</style>"})),
        text(7, "gone"),
    ]);
    let add =
        |(id, next): (u32, Option<u32>)| json!({"parentId": 4, "nextId": next, "node": text(id, &id.to_string())});
    let adds = [(8, Some(9)), (9, None)].map(add);
    let events = [
        json!({"type": 2, "data": {"node": {"type": 0, "id": 1, "childNodes": [html]}}}),
        json!({"type": 3, "data": {
            "source": 0, "removes": [{"id": 7}], "adds": adds, "texts": [{"id": 9, "value": "nine"}],
            "attributes": [{"id": 2, "attributes": {"lang": null, "style": {"color": "red"}}}],
        }}),
        json!({"type": 3, "data": {"source": 5, "id": 5, "text": "***", "isChecked": false}}),
    ];
    let mut mirror = Mirror::default();
    events.iter().for_each(|event| mirror.apply(Json::of(event).read(&mut Tape::default())));
    let expected = json!(["HTML", {"style": ";color:red"},
        ["A", {}, "8", "nine"], ["INPUT", {"__playwright_value_": "***"}], ["STYLE", {}, "\\3c /style>"]]);
    assert_eq!(mirror.snapshot(), Some((expected, 7)));
}

fn read_whole(file: Bytes) -> Result<(Recording, Vec<Bytes>), playhead_model::Invalid> {
    read(file, import::Room::LARGEST)
}

#[test]
fn a_room_too_small_is_a_fault_of_size_and_any_other_gives_the_same_recording() {
    let call = |id: usize| json!({"type": "before", "callId": id.to_string(), "startTime": 101, "class": "Frame", "method": "click"});
    let page = json!(["HTML", {}, ["BODY", {}, "walnut ".repeat(100_000)]]);
    let logs = [(0..20_000).map(call).collect(), vec![snapshot("1", 101, page)]];
    for log in logs.map(|log| lines(&[context(8)]) + &lines(&log)) {
        let file = zip(&[("trace.trace", &log)]);
        let rooms = std::iter::successors(Some(import::room_for(&[])), |room| room.larger());
        let (fitting, too_small): (Vec<_>, Vec<_>) =
            rooms.map(|room| import::read_within(file.clone(), room)).partition(Result::is_ok);
        let whole = import::read(file).unwrap().recording;
        assert!(
            !too_small.is_empty()
                && too_small.into_iter().all(|it| it.unwrap_err().fault == playhead_model::Fault::Size)
        );
        assert!(fitting.into_iter().all(|it| it.unwrap().recording == whole));
    }
}
