use playhead_model::Json;
use serde_json::json;

use super::*;

const URL: &str = "https://shop.test/app.js";

/// Its first line has the library up to column 10, then the site's `total`, and from column 30 on code without a source.
fn maps(debug_id: Option<&str>) -> SourceMaps {
    let file = |name: &str, is_library| SourceFile { name: name.into(), is_library };
    let symbols = Symbols {
        version: Symbols::VERSION,
        files: vec![file("node_modules/lib.js", true), file("src/cart.ts", false)],
        functions: vec!["total".into()],
        spans: vec![Span(0, 0, Some(Place(0, 99, None))), Span(0, 10, Some(Place(1, 6, Some(0)))), Span(0, 30, None)],
    };
    [(Script { url: URL.into(), debug_id: debug_id.map(String::from) }, symbols.into())].into()
}

fn read(data: serde_json::Value, maps: &SourceMaps) -> Vec<Frame> {
    frames(Json::of(&data).read(&mut Tape::default()), maps)
}

#[test]
fn each_frame_of_a_printed_stack_is_mapped_where_the_map_covers_it() {
    let stack = format!(
        "Error: no\n    at Array.map (<anonymous>)\n    at a ({URL}:1:10)\n    at async {URL}:1:11\n    at b ({URL}:1:31)\n    at c ({URL}:2:11)"
    );
    let frames = read(json!({"args": ["logged", stack]}), &maps(None));
    let described: Vec<_> = frames.iter().map(Frame::describe).collect();
    assert_eq!(
        described,
        ["node_modules/lib.js:100", "total src/cart.ts:7", &format!("b {URL}:1"), &format!("c {URL}:2")]
    );
    assert_eq!(culprit(&frames), Some(&frames[1]));
    assert_eq!(culprit(&frames[..1]), Some(&frames[0]));
}

#[test]
fn the_debuggers_frames_count_from_zero_and_a_debug_id_names_their_map() {
    let called = json!({"callFrames": [{"functionName": "t", "url": URL, "lineNumber": 0, "columnNumber": 10}]});
    let data = json!({"args": ["no"], "stackTrace": called, "debugIds": [{"url": URL, "debugId": "abc"}]});
    assert_eq!(read(data.clone(), &maps(Some("abc")))[0].describe(), "total src/cart.ts:7");
    assert_eq!(read(data, &maps(Some("other")))[0].describe(), format!("t {URL}:1"));
}
