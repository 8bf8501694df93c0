//! What holds for generated recordings. A failure names its seed.

use base64::{
    Engine as _,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use playhead_model::Recording;
use rand::{Rng, SeedableRng, distr::Alphanumeric, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::build::*;

const SEEDS: u64 = 1500;
const WORDS: &[&str] = &[
    "cart",
    "total",
    "Größe",
    "大きさ",
    "🙂",
    "order 1042",
    "Forgot your password?",
    "a\\b",
    "\"quoted\"",
    "50%",
    "x=1",
    "<b>",
    "line\nbreak",
    "2026-12-01T10:00:00Z",
    "1796119200123",
    "https://shop.test/a?page=2",
    "3d1f0f6a-6c1d-4a55-9d47-0b0e7a528e11",
];
const KEYS: &[&str] = &["items", "note", "status", "data", "result", "title", "tokenCount"];

struct Generator(StdRng);

impl Generator {
    fn new(seed: u64) -> Self {
        Self(StdRng::seed_from_u64(seed))
    }

    fn prose(&mut self) -> String {
        (0..self.0.random_range(1..5)).map(|_| *WORDS.choose(&mut self.0).unwrap()).collect::<Vec<_>>().join(" ")
    }

    fn harmless(&mut self, depth: u8) -> Value {
        match self.0.random_range(0..if depth == 0 { 4 } else { 7 }) {
            0 => Value::Null,
            1 => self.0.random_range(0..99_999).into(),
            2 | 3 => self.prose().into(),
            4 => (0..self.0.random_range(0..4)).map(|_| self.harmless(depth - 1)).collect(),
            5 => json!({"note": self.harmless(depth - 1)}).to_string().into(),
            _ => (0..self.0.random_range(0..4))
                .map(|_| (*KEYS.choose(&mut self.0).unwrap(), self.harmless(depth - 1)))
                .collect(),
        }
    }

    fn code(&mut self) -> String {
        let letters: String = (&mut self.0).sample_iter(Alphanumeric).take(14).map(char::from).collect();
        format!("q7{letters}Z")
    }

    /// A text, the part of it that must go, and any event that shows it to be secret.
    fn secret(&mut self) -> (String, String, Option<Event>) {
        let code = self.code();
        let (text, source) = match self.0.random_range(0..8) {
            0 => (format!("{code}@post.example"), None),
            1 => (format!("sk_live_{code}"), None),
            2 => (format!("Bearer {code}"), None),
            3 => (json!({"password": code}).to_string(), None),
            4 => (format!("https://a.test/in?page=2&access_token={code}"), None),
            5 => (code.clone(), Some(request("https://a.test/", json!({"X-Api-Key": code}), ()))),
            6 => {
                (code.clone(), Some(snapshot(&[element(3, "input", json!({"type": "password", "value": code}), &[])])))
            }
            _ => return ("4242 4242 4242 4242".into(), "4242".into(), None),
        };
        (text, code, source)
    }

    fn encoded(&mut self, text: String) -> String {
        let percent =
            |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") };
        match self.0.random_range(0..5) {
            0 => json!({"note": text, "title": self.prose()}).to_string(),
            1 => format!("https://a.test/?view={}&n=1", text.bytes().map(percent).collect::<String>()),
            2 => BASE64_STANDARD.encode(text),
            3 => BASE64_URL_SAFE_NO_PAD.encode(text),
            _ => format!("{} {text} {}", self.prose(), self.prose()),
        }
    }

    fn placed(&mut self, content: String) -> Event {
        match self.0.random_range(0..9) {
            0 => log(content),
            1 => log(json!({"type": "object", "preview": {"properties": [{"name": "note", "value": content}]}})),
            2 => request("https://a.test/", json!({"X-Note": content}), self.harmless(2)),
            3 => request("https://a.test/", json!({}), content),
            4 => snapshot(&[element(3, "p", json!({}), &[text(4, &content)])]),
            5 => snapshot(&[element(3, "a", json!({"data-note": content}), &[])]),
            6 => mutation("texts", json!([{"id": 4, "value": content}])),
            7 => click(&content),
            _ => ("performance", json!({"phase": "timing", "name": content})),
        }
    }

    fn harmless_events(&mut self) -> Vec<Event> {
        (0..self.0.random_range(1..8))
            .map(|_| match self.0.random_bool(0.5) {
                true => log(self.harmless(3)),
                false => {
                    let prose = self.prose();
                    self.placed(prose)
                }
            })
            .collect()
    }

    fn with_secrets(&mut self) -> (Recording, Vec<String>) {
        let (mut events, mut secrets) = (self.harmless_events(), Vec::new());
        for _ in 0..self.0.random_range(1..4) {
            let (text, secret, source) = self.secret();
            let text = (0..self.0.random_range(0..4)).fold(text, |text, _| self.encoded(text));
            for event in [Some(self.placed(text)), source].into_iter().flatten() {
                events.insert(self.0.random_range(0..=events.len()), event);
            }
            secrets.push(secret);
        }
        (recording(&events), secrets)
    }
}

/// Whether a reader who undoes encodings in any order would find it.
fn reveals(text: &str, secret: &str, depth: u8) -> bool {
    let as_text = |bytes: Vec<u8>| String::from_utf8(bytes).ok();
    let runs = text.split(|it: char| !it.is_ascii_alphanumeric() && !"+/-_".contains(it)).filter(|run| run.len() >= 12);
    let base64 =
        runs.filter_map(|run| as_text(BASE64_URL_SAFE_NO_PAD.decode(run.replace('+', "-").replace('/', "_")).ok()?));
    let percent = text.contains('%').then(|| crate::scan::view::percent_decoded(text, false).into_owned());
    let unescaped = text.contains('\\').then(|| playhead_model::json::decode(text).into_owned());
    let mut layers = base64.chain(percent.or(unescaped)).filter(|layer| layer != text);
    text.contains(secret) || depth > 0 && layers.any(|layer| reveals(&layer, secret, depth - 1))
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn holds(recording: &Recording, secret: &str) -> bool {
    strings(&serde_json::to_value(recording).unwrap()).iter().any(|text| reveals(text, secret, 6))
}

fn structure(value: &Value) -> Value {
    match value {
        Value::String(_) | Value::Bool(_) => json!(value.is_string()),
        Value::Array(items) => items.iter().map(structure).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key, structure(member))).collect(),
        other => other.clone(),
    }
}

#[test]
fn input_without_a_finding_is_unchanged() {
    for seed in 0..SEEDS {
        let sent = recording(&Generator::new(seed).harmless_events());
        let sanitized = sanitize(sent.clone());
        assert_eq!(text_of(&sanitized), serde_json::to_string(&sent).unwrap(), "seed {seed}");
        assert_eq!(sanitized.report().counts, [], "seed {seed}");
    }
}

#[test]
fn a_secret_at_any_place_and_in_any_encoding_is_gone() {
    for seed in 0..SEEDS {
        let (sent, secrets) = Generator::new(seed).with_secrets();
        let sanitized = sanitize(sent.clone());
        for secret in secrets {
            assert!(holds(&sent, &secret), "seed {seed}: the test cannot see {secret}");
            assert!(!holds(sanitized.recording(), &secret), "seed {seed}: {secret} in {}", text_of(&sanitized));
        }
    }
}

#[test]
fn the_output_is_json_of_the_same_structure() {
    for seed in 0..SEEDS {
        let (sent, _) = Generator::new(seed).with_secrets();
        let (before, after) =
            (serde_json::to_value(&sent).unwrap(), serde_json::from_str(&text_of(&sanitize(sent))).unwrap());
        assert_eq!(structure(&before), structure(&after), "seed {seed}");
    }
}

#[test]
fn a_second_pass_changes_nothing() {
    for seed in 0..SEEDS {
        let once = sanitize(Generator::new(seed).with_secrets().0);
        let twice = sanitize(once.recording().clone());
        assert_eq!(text_of(&once), text_of(&twice), "seed {seed}");
        assert_eq!(twice.report().counts, [], "seed {seed}");
    }
}
