use playhead_model::{Json, json};
use serde_json::{Value as Data, json};

use super::*;

pub(crate) fn recording(events: Vec<(f64, &str, Data)>) -> Recording {
    let event = |(seq, (at, kind, data))| json!({"seq": seq, "atMs": at, "type": kind, "data": data});
    let whole = json!({
        "id": "5d3f0c1e-8a47-4b6a-9c52-7e1d2f6a90b4", "startedAt": "2026-12-01T10:00:00Z", "durationMs": 60_000,
        "mode": "session", "url": "https://shop.test/", "environment": {},
        "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true},
        "coverage": [{"channel": "console", "status": "complete"}],
        "events": events.into_iter().enumerate().map(event).collect::<Vec<_>>(),
    });
    json::parse(whole.to_string().as_bytes()).unwrap()
}

fn click(at: f64, tag: &str) -> (f64, &'static str, Data) {
    (at, "activity", json!({"action": "click", "tag": tag, "x": 10, "y": 10, "button": 0}))
}

fn replay(at: f64, source: u8) -> (f64, &'static str, Data) {
    (at, "replay", json!({"type": 3, "data": {"source": source}}))
}

fn error(at: f64, source: &str, args: Data) -> (f64, &'static str, Data) {
    (at, "console", json!({"level": "error", "source": source, "args": args}))
}

fn of_clicks(recording: &Recording, read: fn(&Action) -> Option<bool>) -> Vec<Option<bool>> {
    of(recording).iter().filter_map(|row| row.action.as_deref().filter(|it| it.is("click")).map(read)).collect()
}

#[test]
fn a_template_loses_ids_and_keeps_names() {
    for (path, template) in [
        ("/orders/81/items/7?tab=2#top", "/orders/{id}/items/{id}"),
        ("/u/5d3f0c1e-8a47-4b6a-9c52-7e1d2f6a90b4/", "/u/{id}/"),
        ("/customers/cus_N9x4LqT2/ORD-10293", "/customers/{id}/{id}"),
        ("/people/[email#2]/cart?x=1", "/people/{id}/cart"),
        ("/people/%5Bemail%232%5D/cart", "/people/{id}/cart"),
        ("/commit/c4c02ce/2026-12-01", "/commit/{id}/{id}"),
        ("/assets/main.3f2a9c1b.js", "/assets/main.{id}.js"),
        ("/assets/index-BxKqTwza.js", "/assets/index-{id}.js"),
        ("/photos/5d3f0c1e-8a47-4b6a-9c52-7e1d2f6a90b4.png", "/photos/{id}.png"),
        ("", "/"),
    ] {
        assert_eq!(url_template(&format!("https://shop.test{path}")).unwrap(), template);
    }
    for kept in ["/api/v2/oauth2/sha256", "/checkout/step-2", "/getUserSettings", "/caf%C3%A9/%D0%B0%D0%B1", "/é.woff2"]
    {
        assert_eq!(url_template(kept).unwrap(), kept);
    }
    let address = Address::of("https://me@API.shop.test:8443?next=/a");
    assert_eq!((address.host.unwrap(), address.path.unwrap()), ("api.shop.test:8443".into(), "/".into()));
    assert_eq!([url_template("data:text/html,https://a.test/"), url_template("blob:https://a.test/1")], [None, None]);
}

#[test]
fn a_group_ignores_ids_numbers_and_line_shifts() {
    let group = |message: &str, frame: &str| {
        let data = Json::of(&error(0.0, "exception", json!(["Uncaught", format!("{message}\n    at {frame}")])).2);
        Logged::of(data.read(&mut Tape::default()), &SourceMaps::new()).error_group.unwrap()
    };
    let frame = "t.submit (https://shop.test/main.3f2a9c1b.js:10:4)";
    let first = group("Error: order 81 of [email#1] costs 5 at https://shop.test/o/81", frame);
    for (message, frame) in [
        ("Error: order ORD-9f of [email#12] costs -1,250.50 at https://shop.test/o/9?a", frame),
        (
            "(in promise) Error: order 5d3f0c1e-8a47-4b6a-9c52-7e1d2f6a90b4 of [email#2] costs 0 at http://a.test/o/1",
            "e.submit (https://cdn.test/main.77e0d41a.js?v=2:912:18)",
        ),
    ] {
        assert_eq!(group(message, frame), first, "{message}");
    }
    let others = [
        group("Error: refund 81 of [email#1] costs 5 at https://shop.test/o/81", frame),
        group("TypeError: order 81 of [email#1] costs 5 at https://shop.test/o/81", frame),
        group("Error: order 81 of [email#1] costs 5 at https://shop.test/o/81", &frame.replace("submit", "cancel")),
    ];
    assert!(!others.contains(&first));
    assert_ne!(group("reading 'total'", frame), group("reading 'name'", frame));
}

#[test]
fn an_error_keeps_its_group_from_build_to_build() {
    let group = |message: &str, function: &str, file: &str| {
        let stack = format!("TypeError: {message}\n    at {function} (https://shop.test/{file}:1:740)");
        Logged::of(Json::of(&error(0.0, "exception", json!([stack])).2).read(&mut Tape::default()), &SourceMaps::new())
            .error_group
            .unwrap()
    };
    for (one, next) in [
        ("assets/index-CNj-Cuqc.js", "assets/index-D_kPqRsT.js"),
        ("assets/Cart--9g6HIr_.js", "assets/Cart-BkxNmcjd.js"),
        ("main-UZBTPAEC.js", "main-C3st_YQb.js"),
        ("main.26d9eb1ec9b1c350d7b8.js", "main.b23074e7d729f31fd503.js"),
        ("_next/static/chunks/app/page-acaf838e979aea69.js", "_next/static/chunks/app/page-4b718d577e06356f.js?dpl=a"),
        ("_next/static/chunks/1-hoyyuoqblpe.js", "_next/static/chunks/2fp-2akn732la.js"),
        ("_nuxt/CRzzB7A9.js", "_nuxt/D_tAr-fP.js"),
    ] {
        assert_eq!(
            group("e.map is not a function", "async e", one),
            group("Zt.map is not a function", "n.t", next),
            "{one}"
        );
    }
    assert_ne!(group("e.map is not a function", "e", "a.js"), group("e.find is not a function", "e", "a.js"));
    for named in ["/checkout-calendar.js", "/assets/user-settings.js", "/bootstrap.bundle.js", "/app-MainView.js"] {
        assert_eq!(url_template(named).unwrap(), named);
    }
}

#[test]
fn a_message_reads_as_the_console_shows_it() {
    for (args, shown) in [
        (json!(["Payment %s failed", "P-7", 3]), "Payment P-7 failed 3"),
        (json!(["%cLate%c: %d%% of %o", "color: red", "", 5, "it"]), "Late: 5% of it"),
        (json!(["100%s"]), "100%s"),
        (json!(["oops\n    at a (a.js:1:1)\nCaused by: no stock"]), "oops\nCaused by: no stock"),
    ] {
        assert_eq!(
            Logged::of(Json::of(&error(0.0, "debugger", args).2).read(&mut Tape::default()), &SourceMaps::new())
                .message,
            shown
        );
    }
}

#[test]
fn an_exception_that_is_reported_twice_counts_once() {
    let thrown = json!(["Uncaught (in promise)", "Error: No stock\n    at reserve (https://shop.test/a.js:8:1)"]);
    let recording = recording(vec![
        error(5.0, "page-error", json!(["No stock"])),
        error(6.0, "exception", thrown),
        error(7.0, "page-error", json!(["No stock"])),
    ]);
    let logged: Vec<_> = of(&recording).into_iter().map(|row| row.logged.unwrap()).collect();
    assert_eq!(logged.iter().map(|it| it.is_duplicate).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(logged[0].error_group, logged[1].error_group);
    assert_eq!(logged[1].message, "Uncaught (in promise) Error: No stock");
    assert_eq!(logged[1].location.as_deref(), Some("reserve https://shop.test/a.js:8"));
}

#[test]
fn a_request_has_failed_if_its_response_did_not_come_whole() {
    let phase = |at: f64, data: Data| (at, "network", data);
    let recording = recording(vec![
        phase(0.0, json!({"phase": "request", "requestId": "a", "url": "https://shop.test/old"})),
        phase(9.0, json!({"phase": "request", "requestId": "a", "redirectResponse": {"status": 302}})),
        phase(10.0, json!({"phase": "response", "requestId": "a", "status": 500})),
        phase(11.0, json!({"phase": "failed", "requestId": "a", "status": null, "error": "cut", "durationMs": 2.5})),
        phase(12.0, json!({"phase": "failed", "requestId": "b"})),
        phase(13.0, json!({"phase": "timing", "name": "https://cdn.test/", "status": 0, "durationMs": 4})),
        phase(14.0, json!({"phase": "request", "requestId": "c"})),
        phase(15.0, json!({"phase": "failed", "requestId": "d", "status": 200, "error": "net::ERR_ABORTED"})),
    ]);
    let outcome =
        |row: Row<'_>| row.request.map(|it| json!([row.event.seq, it.id, it.status, it.duration_ms, it.failed]));
    assert_eq!(
        Data::from_iter(of(&recording).into_iter().filter_map(outcome)),
        json!([
            [0, "a", 302, 9.0, false],
            [1, "a", 500, 2.5, true],
            [4, "b", null, 0.0, true],
            [5, "event-5", null, 4.0, false],
            [6, "c", null, null, null],
            [7, "d", 200, 0.0, false],
        ])
    );
}

#[test]
fn rage_is_three_quick_clicks_and_not_the_selection_of_a_line() {
    for (tag, times, bursts) in [
        ("BUTTON", &[0.0, 300.0, 600.0, 900.0, 5000.0, 5100.0, 5200.0][..], 2),
        ("BUTTON", &[0.0, 900.0, 1800.0, 2700.0], 0),
        ("P", &[0.0, 150.0, 300.0], 0),
        ("P", &[0.0, 150.0, 300.0, 450.0], 1),
    ] {
        let marks = of_clicks(&recording(times.iter().map(|at| click(*at, tag)).collect()), |it| it.rage_click);
        assert_eq!(marks.iter().filter(|mark| mark.unwrap()).count(), bursts, "{tag} {times:?}");
    }
}

#[test]
fn a_click_is_dead_only_where_the_page_was_watched() {
    let mut recording = recording(vec![
        click(10.0, "BUTTON"),
        replay(2000.0, 0),
        click(4000.0, "BUTTON"),
        replay(4100.0, 1),
        replay(5001.0, 0),
        click(7000.0, "A"),
        replay(7900.0, 0),
        click(10_000.0, "BUTTON"),
        (10_020.0, "network", json!({"phase": "request"})),
        click(13_000.0, "P"),
        click(59_500.0, "BUTTON"),
    ]);
    let (dead, alive) = (Some(true), Some(false));
    assert_eq!(of_clicks(&recording, |it| it.dead_click), [None, dead, alive, alive, alive, None]);
    recording.environment = Json::of(&json!({"replayStoppedAtMs": 4500}));
    assert_eq!(of_clicks(&recording, |it| it.dead_click)[1], None);
}

#[test]
fn an_error_belongs_to_the_last_click_before_it() {
    let mut recording = recording(vec![
        click(0.0, "A"),
        click(100.0, "BUTTON"),
        error(150.0, "exception", json!(["x"])),
        click(3000.0, "A"),
        error(3010.0, "network", json!(["404"])),
        error(4001.0, "debugger", json!(["late"])),
    ]);
    assert_eq!(of_clicks(&recording, |it| it.error_click), [Some(false), Some(true), Some(false)]);
    recording.outline.coverage.clear();
    assert_eq!(of_clicks(&recording, |it| it.error_click), [None, Some(true), None]);
}

#[test]
fn each_page_load_has_each_vital_once() {
    let entry = |data: Data| (0.0, "performance", data);
    let shift = |at: u32, value: f64| entry(json!({"entryType": "layout-shift", "startTime": at, "value": value}));
    let recording = recording(vec![
        entry(json!({"entryType": "navigation", "durationMs": 0, "startTime": 0})),
        entry(json!({"entryType": "navigation", "durationMs": 900, "responseStartMs": 801})),
        entry(json!({"entryType": "paint", "name": "first-contentful-paint", "durationMs": 0, "startTime": 212})),
        entry(json!({"entryType": "largest-contentful-paint", "startTime": 300})),
        entry(json!({"entryType": "largest-contentful-paint", "startTime": 4100})),
        shift(100, 0.125),
        shift(2000, 0.125),
        shift(2500, 0.0625),
        entry(json!({"entryType": "layout-shift", "startTime": 2600, "value": 1, "hadRecentInput": true})),
        entry(json!({"entryType": "event", "name": "click", "durationMs": 240, "interactionId": 7})),
        entry(json!({"entryType": "event", "name": "mouseover", "durationMs": 999, "interactionId": 0})),
        (0.0, "activity", json!({"action": "document-start", "url": "https://shop.test/orders/4"})),
        entry(json!({"name": "LCP", "value": 1200})),
        entry(json!({"entryType": "largest-contentful-paint", "startTime": 50})),
    ]);
    let rows = of(&recording);
    let vital = |row: &Row<'_>| {
        row.measure.as_ref()?.vital.map(|it| json!([row.page.template, it.metric, it.value, it.rating()]))
    };
    assert_eq!(
        Data::from_iter(rows.iter().filter_map(vital)),
        json!([
            ["/", "TTFB", 801.0, "needs-improvement"],
            ["/", "FCP", 212.0, "good"],
            ["/", "LCP", 4100.0, "poor"],
            ["/", "CLS", 0.1875, "needs-improvement"],
            ["/", "INP", 240.0, "needs-improvement"],
            ["/orders/{id}", "LCP", 1200.0, "good"],
        ])
    );
    assert_eq!(rows[0].measure.as_ref().unwrap().value, None);
}

#[test]
fn any_payload_gives_a_row() {
    let long = "é[".repeat(20_000);
    let fields = ["level", "url", "args", "action", "name", "status", "entryType", "stackTrace", "tag", "value"];
    let values = [json!(null), json!(1e300), json!([[]]), json!(long), json!([format!("\n    at {long}")])];
    let payloads = values.iter().flat_map(|it| [it.clone(), fields.iter().map(|name| (*name, it.clone())).collect()]);
    let events =
        payloads.flat_map(|it| ["console", "network", "activity", "performance"].map(|kind| (0.0, kind, it.clone())));
    let recording = recording(events.collect());
    let rows = of(&recording);
    assert_eq!((rows.len(), rows.iter().filter(|row| row.request.is_some()).count()), (40, 10));
}

#[test]
fn page_text_is_what_a_person_reads() {
    let text = |content: &str| json!({"type": 3, "textContent": content});
    let nodes = json!([
        text("Card\n "), {"tagName": "style", "childNodes": [text("p{}")]}, {"tagName": "b", "childNodes": [text("refusée")]},
    ]);
    let read = |data: Data| page_text(&json!({"data": data}).to_string(), &mut Tape::default());
    assert_eq!(read(json!({"node": {"childNodes": nodes}})).unwrap(), "Card refusée");
    assert_eq!(read(json!({"texts": [{"value": "Paid"}], "adds": [{"node": text("Thanks")}]})).unwrap(), "Paid Thanks");
    assert_eq!(read(json!({"source": 1, "positions": []})), None);
}

#[test]
fn a_text_is_seen_however_its_nodes_divide_it() {
    let text = |id: u32, content: &str| json!({"type": 3, "id": id, "textContent": content});
    let element = |id: u32, tag: &str, nodes: Data| json!({"type": 2, "id": id, "tagName": tag, "childNodes": nodes});
    let link = element(8, "a", json!([text(9, "terms")]));
    let body = json!([
        element(3, "p", json!([text(4, "You owe $"), text(5, "1234")])),
        element(6, "p", json!([text(7, "Read the "), link, text(10, ", then pay")])),
        element(
            11,
            "p",
            json!([text(12, &"far ".repeat(999)), text(13, "USD"), element(14, "app-sum", json!([text(15, "77")]))])
        ),
    ]);
    let snapshot = json!({"type": 2, "data": {"node": {"type": 0, "id": 1, "childNodes": [element(2, "body", body)]}}});
    let sees = |event: &Data, wanted| sight(&event.to_string(), wanted, &mut Tape::default());
    for shown in ["You owe $1234", "read the terms, then pay", "USD77", "USD 77"] {
        assert_eq!(sees(&snapshot, shown), Sighted::Yes, "{shown}");
    }
    assert_eq!(sees(&snapshot, "1234Read"), Sighted::No);

    let change = json!({"type": 3, "data": {"source": 0, "texts": [{"id": 5, "value": "99"}, {"id": 15, "value": "2500 today"}]}});
    assert_eq!(sees(&change, "You owe $99"), Sighted::Perhaps);
    let recording = recording(vec![(0.0, "replay", snapshot), (1.0, "replay", change)]);
    assert_eq!(
        ["You owe $99", "far USD2500", "You paid $99"].map(|it| first_shown(&recording, it).is_some()),
        [true, true, false]
    );
}
