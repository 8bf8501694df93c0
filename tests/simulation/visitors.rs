//! Visitors whose tabs send segments, and a reader who flushes and erases their sessions.

use std::{cell::RefCell, collections::BTreeSet};

use playhead_model::Clock;
use rand::{Rng, rngs::StdRng};
use serde_json::{Value, json};

use crate::clients::{Api, Clients, MARKER, SECRET, word};

const SEGMENTS: usize = 8;
const TABS: usize = 2;
/// The first segment shows it, and only the last says that it is a password.
const LATE_SECRET: &str = "lt-scrt-7qz";

#[derive(Clone)]
pub(crate) struct Visit {
    /// Also its id.
    pub(crate) marker: String,
    sent: usize,
    pub(crate) acknowledged: BTreeSet<usize>,
    pub(crate) is_erasure_asked: bool,
    pub(crate) erasure: Option<Value>,
}

pub(crate) struct Visitors {
    pub(crate) key: String,
    pub(crate) visits: RefCell<Vec<Visit>>,
}

impl Visit {
    fn segment(&self, number: usize, is_final: bool) -> Value {
        let node = json!({"type": 0, "id": 1, "childNodes": [{"type": 3, "id": 2, "textContent": self.marker}]});
        let replay = match number / TABS {
            0 => json!({"type": 2, "data": {"node": node}}),
            _ => json!({"type": 3, "data": {"source": 0, "texts": [{"id": 2, "value": format!("step {number}")}]}}),
        };
        let told = match number {
            0 => json!(LATE_SECRET),
            _ if number == SEGMENTS - 1 => json!({"password": LATE_SECRET}),
            _ => json!({"password": format!("{SECRET}{number}")}),
        };
        let now = Clock::default().now().0;
        let console = json!({"level": "log", "args": [format!("segment {number} {}", self.marker), told]});
        let events = [("replay", replay), ("console", console)]
            .map(|(kind, data)| json!({"timestamp": now, "type": kind, "data": data}));
        json!({"sessionId": self.marker, "tabId": (number % TABS).to_string(), "index": number / TABS,
            "url": "https://shop.test/", "sentAt": now, "events": events, "final": is_final})
    }

    fn new(random: &mut StdRng) -> Self {
        let marker = format!("{MARKER}{}", word(random, crate::clients::WORD_LETTERS));
        Self { marker, sent: 0, acknowledged: BTreeSet::new(), is_erasure_asked: false, erasure: None }
    }
}

impl Clients {
    /// Mostly the newest visit's next segment, and otherwise one that was sent before, with an answer or without.
    pub(crate) async fn send_segment(&self, api: &Api) {
        let (place, number, segment) = {
            let (mut visits, mut random) = (self.visitors.visits.borrow_mut(), self.random.borrow_mut());
            if visits.last().is_none_or(|visit| visit.sent == SEGMENTS) {
                visits.push(Visit::new(&mut random));
            }
            let place = if random.random_bool(0.8) { visits.len() - 1 } else { random.random_range(0..visits.len()) };
            let visit = &mut visits[place];
            let is_new = visit.sent == 0 || visit.sent < SEGMENTS && random.random_bool(0.8);
            let number = if is_new { visit.sent } else { random.random_range(0..visit.sent) };
            visit.sent += usize::from(is_new);
            (place, number, visit.segment(number, random.random_bool(0.3)))
        };
        let (status, reply) = api.post(&format!("/ingest/v1/segments?key={}", self.visitors.key), segment).await;
        let visit = &mut self.visitors.visits.borrow_mut()[place];
        assert!([200, 503].contains(&status), "a segment of {} gave {status}: {reply}", visit.marker);
        assert!(reply["isStored"] != false || visit.is_erasure_asked, "{} is lost, as if it were erased", visit.marker);
        visit.acknowledged.extend((status == 200).then_some(number));
    }

    pub(crate) async fn tend_session(&self, api: &Api) {
        let count = self.visitors.visits.borrow().len();
        let place = count.saturating_sub(self.random.borrow_mut().random_range(1..4));
        let Some(visit) = self.visitors.visits.borrow().get(place).filter(|it| !it.acknowledged.is_empty()).cloned()
        else {
            return;
        };
        let erases = self.random.borrow_mut().random_bool(0.15);
        if erases && visit.erasure.is_none() {
            self.erase_session(api, place).await;
        } else if !visit.is_erasure_asked {
            // A fault may keep it from being read, and not from being whole.
            let _ = self.check_session(api, &visit).await;
        }
    }

    pub(crate) async fn erase_session(&self, api: &Api, place: usize) {
        self.visitors.visits.borrow_mut()[place].is_erasure_asked = true;
        let named = self.named(&self.visitors.visits.borrow()[place]);
        let (status, mut reply) = api.call("sessions.delete", named.clone()).await;
        assert!([200, 503].contains(&status), "{named} is lost, and cannot be erased: {reply}");
        self.visitors.visits.borrow_mut()[place].erasure = (status == 200).then(|| reply["id"].take());
    }

    /// An error may yet pass. What cannot is a panic.
    pub(crate) async fn check_session(&self, api: &Api, visit: &Visit) -> Result<(), String> {
        let ask = async |operation: &str, input: Value| match api.call(operation, input).await {
            (200, reply) => Ok(reply),
            (409 | 429 | 503, reply) => Err(format!("is stuck: {reply}")),
            (_, reply) => panic!("{} is lost: {reply}", visit.marker),
        };
        if let Some(erasure) = &visit.erasure {
            assert_eq!(api.call("sessions.get", self.named(visit)).await.0, 404, "{} is back", visit.marker);
            let erasure = ask("erasures.get", json!({"erasureId": erasure})).await?;
            return if erasure["receipt"].is_null() { Err(format!("has no receipt: {erasure}")) } else { Ok(()) };
        }
        assert_eq!(
            ask("sessions.flush", self.named(visit)).await?["rejectedRecordings"],
            0,
            "{} is lost",
            visit.marker
        );
        let mut text = String::new();
        for recording in ask("sessions.get", self.named(visit)).await?["recordings"].as_array().unwrap() {
            text += &ask("recordings.get", json!({"recordingId": recording["id"]})).await?.to_string();
        }
        for number in 0..SEGMENTS {
            let copies = text.matches(&format!("segment {number} ")).count();
            assert!(
                copies > 0 || !visit.acknowledged.contains(&number),
                "segment {number} of {} is lost",
                visit.marker
            );
            assert!(copies < 2, "segment {number} of {} is doubled", visit.marker);
        }
        let is_revealed = visit.acknowledged.contains(&(SEGMENTS - 1));
        assert!(!text.contains(SECRET) && (!is_revealed || !text.contains(LATE_SECRET)), "{} leaks", visit.marker);
        Ok(())
    }

    fn named(&self, visit: &Visit) -> Value {
        json!({"projectId": self.project, "sessionId": visit.marker})
    }
}
