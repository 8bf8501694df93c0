//! Inputs that are built to make a scanner read the same bytes again and again.

use std::error::Error;

use playhead_model::{Recording, limits::RecordingLimits};
use playhead_redact::Engine;
use serde_json::{Value, json};

const SMALL_BYTES: usize = 1 << 18;
const GROWTH: usize = 8;
/// A linear cost gives a ratio of 1, and a quadratic one of [`GROWTH`].
const MOST_SLOWDOWN: f64 = 3.0;
const POLICY: &str =
    "[[custom]]\nname = 'own'\npattern = 'q+.*z|q'\n[selectors]\nmask = ['.a .b > p', 'div div div i']";

/// Each is repeated to make one long text. `{n}` is replaced by a counter.
const TEXTS: &[&str] = &[
    "a@",
    "a.b@c.de ",
    "://a:b@",
    "1 ",
    "4242-",
    "DE89 ",
    "password=",
    "password: ",
    "\"password\":\"",
    "\"token\":[",
    "token=a1 ",
    "cookie: a=b",
    "Cookie: path=,",
    "/reset/",
    "<dt><dd>",
    "phone,\"\n",
    "eyJ",
    "eyJabcdefghijkl.",
    "Bearer ",
    "sk_",
    "-----BEGIN PRIVATE KEY-----",
    "<input ",
    "<textarea>",
    "</password>",
    "<password>",
    "form-data; name=password\n\n",
    "%25",
    "\\\\",
    "&amp;",
    "QUFB",
    "url(",
    "[email#",
    "...",
    "word is ",
    "Anna ",
    "Anna Maria-",
    "Dr. J. ",
    "12 Baker Street, ",
    "rue de la 1 ",
    "born 1 ",
    "severe asthma ",
    "key is ",
    "password a1 ",
    "code 1 ",
    "AB2C ",
    "call 1 ",
    "<td>",
    "<a b=c ",
    "</a>",
    "dob,\"\na\nb\nc\n",
    "<meta content=a content=a ",
    "<script>",
    "<!--",
    "<b>Anna</b> ",
    "<svg><rect x=1 y={n} width=1 height=1/>",
    "data: {\"a\":\"b{n}\"}\n",
    "iVBORw0KGg",
    "$2b$",
    "otpauth://",
    "/a.",
    "?reset=",
    "Name{n} Zwicknagl{n} ",
    "q",
    "é",
    "password=kq81Zr0v{n}&",
    "password=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa{n}&",
];

type Shape = fn(usize) -> Vec<Value>;

const PAGES: &[(&str, Shape)] = &[
    ("a chain of added nodes", |count| {
        let add = |id| json!({"parentId": id - 1, "node": {"type": 2, "id": id, "tagName": "div", "attributes": {"class": "a"}}});
        vec![change(json!({"source": 0, "adds": (1..count).map(add).collect::<Vec<_>>()}))]
    }),
    ("inline texts that each change", |count| {
        let texts = (1..count / 2).map(|id| json!({"type": 3, "id": id, "textContent": "a@b"}));
        let changes = (1..count / 2).map(|id| change(json!({"source": 0, "texts": [{"id": id, "value": "c.de"}]})));
        [snapshot(texts.collect())].into_iter().chain(changes).collect()
    }),
    ("fields and labels with one id", |count| {
        let element = |id| json!({"type": 2, "id": id, "tagName": (["label", "input"][id % 2]), "attributes": {"id": "a", "for": "a"}});
        vec![snapshot((1..count).map(element).collect())]
    }),
    ("distinct passwords in one field", |count| {
        let field = json!({"type": 2, "id": 1, "tagName": "input", "attributes": {"type": "password"}});
        let typed = (0..count).map(|n| change(json!({"source": 5, "id": 1, "text": format!("kq81Zr0v{n}")})));
        [snapshot(vec![field])].into_iter().chain(typed).collect()
    }),
    ("a drawing of many long strokes", |count| {
        let line = |n: usize| format!("M{} 0L{} 99", n % 99, n * 7 % 99);
        let path = json!({"type": 2, "id": 2, "tagName": "path", "attributes": {"d": (0..count).map(line).collect::<String>()}});
        vec![snapshot(vec![json!({"type": 2, "id": 1, "tagName": "svg", "attributes": {}, "childNodes": [path]})])]
    }),
    ("distinct drawings that could be codes", |count| {
        let svg = |id: usize| {
            let squares: String =
                (0..60).map(|n| format!("M{} {}h1v1h-1z", n % 20, (n * 7 + id / (n + 1)) % 20)).collect();
            let path = json!({"type": 2, "id": 2 * id + 1, "tagName": "path", "attributes": {"d": squares}});
            json!({"type": 2, "id": 2 * id, "tagName": "svg", "attributes": {}, "childNodes": [path]})
        };
        vec![snapshot((1..count / 12).map(svg).collect())]
    }),
    ("a tab for each event", |count| {
        (0..count).map(|n| json!({"type": 3, "windowId": n, "data": {"source": 5, "id": 1, "text": "a"}})).collect()
    }),
    ("snapshot after snapshot", |count| (0..count).map(|_| snapshot(Vec::new())).collect()),
];

pub(crate) fn show_growth() -> Result<(), Box<dyn Error>> {
    let engine = Engine::compile(POLICY, 1)?;
    println!("| input | MB/s | slowdown at {GROWTH} times the size |\n|---|--:|--:|");
    let mut worst = 0.0_f64;
    let mut measure = |name: &str, events: &dyn Fn(usize) -> Vec<Value>| {
        let (small, large) = (speed(&engine, events(SMALL_BYTES))?, speed(&engine, events(GROWTH * SMALL_BYTES))?);
        println!("| `{}` | {large:.1} | {:.1} |", name.escape_debug(), small / large);
        worst = worst.max(small / large);
        Ok::<_, Box<dyn Error>>(())
    };
    for piece in TEXTS {
        measure(piece, &|bytes| {
            let text: String = (0..bytes / piece.len()).map(|n| piece.replace("{n}", &n.to_string())).collect();
            vec![json!({"type": 5, "data": {"note": text, "cookie": text}}), change(json!({"source": 8, "rule": text}))]
        })?;
    }
    for (name, shape) in PAGES {
        measure(name, &|bytes| shape(bytes / 80))?;
    }
    if worst > MOST_SLOWDOWN { Err("the time grows faster than the input".into()) } else { Ok(()) }
}

/// The best of three runs, in MB/s.
fn speed(engine: &Engine, events: Vec<Value>) -> Result<f64, Box<dyn Error>> {
    let event = |(seq, data): (usize, Value)| json!({"seq": seq, "atMs": 0, "type": "replay", "data": data});
    let recording = json!({
        "schemaVersion": 1, "id": "0b0e7a52-6c1d-4a55-9d47-3d1f0f6a8e11", "startedAt": "2026-12-01T10:00:00Z", "durationMs": 0,
        "mode": "session", "url": "https://shop.test/", "environment": {}, "coverage": [],
        "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true},
        "events": events.into_iter().enumerate().map(event).collect::<Vec<_>>(),
    });
    let recording = Recording::parse(&recording.to_string().into(), RecordingLimits::IMPORT)?;
    let times =
        (0..3).map(|_| super::timed(|| Ok(engine.sanitize(recording.clone())?))).collect::<Result<Vec<_>, _>>()?;
    Ok(recording.payload_bytes() as f64 / 1e6 / times.into_iter().min().unwrap_or_default().as_secs_f64())
}

fn change(data: Value) -> Value {
    json!({"type": 3, "data": data})
}

fn snapshot(children: Vec<Value>) -> Value {
    json!({"type": 2, "data": {"node": {"type": 0, "id": 0, "childNodes": children}}})
}
