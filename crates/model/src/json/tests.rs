use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde::Deserialize;
use serde_json::json;

use super::*;
use crate::{EventType, Fault};

fn random_value(rng: &mut StdRng, depth: u32) -> serde_json::Value {
    let text = |rng: &mut StdRng| -> String {
        let alphabet = ['a', 'Z', ' ', '"', '\\', '/', '\n', '\0', '\u{1f}', '\u{7f}', 'é', '大', '🙂', '{', ':'];
        (0..rng.random_range(0..20)).map(|_| *alphabet.choose(rng).unwrap()).collect()
    };
    match rng.random_range(0..if depth == 0 { 5 } else { 8 }) {
        0 => json!(null),
        1 => json!(rng.random::<bool>()),
        2 => json!(rng.random::<i32>()),
        3 => json!((rng.random::<f64>() - 0.5) * 10f64.powi(rng.random_range(-30..30))),
        4 => json!(text(rng)),
        5 => (0..rng.random_range(0..5)).map(|_| random_value(rng, depth - 1)).collect(),
        _ => (0..rng.random_range(0..5)).map(|_| (text(rng), random_value(rng, depth - 1))).collect(),
    }
}

fn tree_of(value: Value<'_>) -> serde_json::Value {
    match value.kind() {
        Kind::Object => value.entries().map(|(key, value)| (key.as_str().unwrap(), tree_of(value))).collect(),
        Kind::Array => value.items().map(tree_of).collect(),
        Kind::String | Kind::EscapedString => json!(value.as_str().unwrap()),
        Kind::Number => serde_json::from_str(value.source()).unwrap(),
        Kind::Boolean => json!(value.as_bool().unwrap()),
        Kind::Null => json!(null),
    }
}

#[test]
fn the_tape_agrees_with_serde_json() {
    for seed in 0..3000 {
        let tree = random_value(&mut StdRng::seed_from_u64(seed), 4);
        let pretty = serde_json::to_string_pretty(&tree).unwrap();
        assert_eq!(tree_of(Tape::default().read(&pretty).unwrap()), tree, "seed {seed}");
        assert_eq!(Json::parse(pretty).unwrap().as_str(), tree.to_string(), "seed {seed}");
    }
}

#[test]
fn damaged_text_is_refused_exactly_when_serde_json_refuses_it() {
    let mut refused = 0;
    for seed in 0..20_000 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut text = random_value(rng, 3).to_string().into_bytes();
        let at = rng.random_range(0..text.len());
        match rng.random_range(0..3) {
            0 => text.truncate(at),
            1 => drop(text.remove(at)),
            _ => text[at] = *b"{}[],:\"\\0-e.u \n\0\xff".choose(rng).unwrap(),
        }
        let valid = serde_json::from_slice::<&serde_json::value::RawValue>(&text).is_ok();
        assert_eq!(Json::parse(text).is_ok(), valid, "seed {seed}");
        refused += usize::from(!valid);
    }
    assert!(refused > 10_000);
}

#[test]
fn awkward_values_keep_their_spelling() {
    let deep = format!("{}{}", "[".repeat(256), "]".repeat(256));
    for text in [r#""half \ud83d, nul \u0000""#, "1.10000000000000000000001e400", "-0", r#"{"a":1,"a":2}"#, &deep] {
        let json: Json = parse(text.as_bytes()).unwrap();
        assert_eq!(serde_json::to_string(&json).unwrap(), text);
    }
    assert!(Json::parse(format!("[{deep}]")).unwrap_err().problem.contains("depth limit of 256"));
}

#[test]
fn escapes_decode_as_in_a_browser() {
    assert_eq!(decode(r"\ud83d\ude42 \ud83d \ude42 \ud83d\u0041 \\n \q"), "🙂 \u{fffd} \u{fffd} \u{fffd}A \\n \\q");
}

#[test]
fn typed_errors_name_the_field_and_never_quote_it() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Input {
        kinds: Vec<EventType>,
        count: u32,
    }
    for (text, wanted) in [
        (r#"{"kinds":["console","hunter2"],"count":1}"#, "kinds[1]: must be one of"),
        (r#"{"kinds":[],"count":"hunter2, expected x at line 1"}"#, "count: must be a whole number"),
        (r#"{"kinds":"hunter2","count":1}"#, "kinds: must be an array"),
        (r#"{"kinds":[],"hunter2":1}"#, "count: is required"),
        (r#""hunter2""#, "must be an object"),
    ] {
        let message = parse::<Input>(text.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(wanted) && !message.contains("hunter2"), "{message}");
    }
    let cut = parse::<Input>(br#"{"hunter2":["#).unwrap_err();
    assert_eq!((cut.fault, cut.field.as_str()), (Fault::Syntax, ""));
}

#[test]
fn a_tape_gives_the_strings_within_a_value_without_the_keys() {
    let json = Json::parse(r#"[{"a":"b","c":[1,"d\n",{"e":"f"}],"g":{}},"h"]"#).unwrap();
    let mut tape = Tape::default();
    let first = json.read(&mut tape).items().next().unwrap();
    assert_eq!(first.strings().map(|it| it.source()).collect::<Vec<_>>(), [r#""b""#, r#""d\n""#, r#""f""#]);
}

#[test]
fn whole_numbers_read_alike_however_they_are_spelled() {
    let json = Json::parse(r#"[0,999999999999999999,9223372036854775807,-7,7.0,7e2,7.5,"7"]"#).unwrap();
    let numbers: Vec<_> = json.read(&mut Tape::default()).items().map(|it| it.as_i64()).collect();
    let whole = [0, 999_999_999_999_999_999, i64::MAX, -7, 7, 700].map(Some);
    assert_eq!(numbers, [&whole[..], &[None, None]].concat());
}

#[test]
fn the_end_of_a_string_is_found_at_every_place() {
    for length in 0..50 {
        let padding = "é".repeat(length / 2) + &"a".repeat(length % 2);
        assert!(Json::parse(format!(r#"["{padding}\"","{padding}"]"#)).is_ok());
        assert!(Json::parse(format!("\"{padding}\u{1f}{padding}\"")).is_err());
    }
}

#[test]
fn serde_writes_json_as_it_was_spelled() {
    let spelled = r#"{"a":1e999,"b":"\ud83d"}"#;
    assert_eq!(serde_json::to_string(&[Json::parse(spelled).unwrap()]).unwrap(), format!("[{spelled}]"));
    assert_eq!(serde_json::to_value(Json::parse("[1]").unwrap()).unwrap(), json!([1]));
}
