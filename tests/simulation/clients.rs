//! Clients that upload, read and erase, and note what they were told. They outlive the server's crashes.

use std::{cell::RefCell, time::Duration};

use axum::{Router, body::Body, http::Request};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use playhead_model::RecordingId;
use rand::{Rng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::{machine, visitors::Visitors};

pub(crate) const ADMIN_KEY: &str = "the administrator's key, for the simulation";
/// Redaction removes a password, and leaves a marker. Each is found by its first letters.
pub(crate) const SECRET: &str = "scrtqz";
pub(crate) const MARKER: &str = "mrkqz";
pub(crate) const WORD_LETTERS: usize = 12;
const URL: &str = "https://shop.test/cart";
const TO_RETRY: [u16; 3] = [409, 429, 503];

pub(crate) struct Api(pub(crate) Router);

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) id: RecordingId,
    pub(crate) marker: String,
    filler: String,
    thread: Option<Value>,
    pub(crate) is_acknowledged: bool,
    pub(crate) is_erasure_asked: bool,
    pub(crate) erasure: Option<Value>,
}

pub(crate) struct Clients {
    pub(crate) entries: RefCell<Vec<Entry>>,
    pub(crate) random: RefCell<StdRng>,
    pub(crate) project: Value,
    pub(crate) visitors: Visitors,
}

impl Api {
    /// The status, and the data or the error. A process that has died gives no answer.
    pub(crate) async fn call(&self, operation: &str, input: Value) -> (u16, Value) {
        let (status, mut reply) = self.post(&format!("/api/{operation}"), input).await;
        (status, reply[if status == 200 { "data" } else { "error" }].take())
    }

    pub(crate) async fn post(&self, path: &str, input: Value) -> (u16, Value) {
        let request = Request::post(path).header("authorization", format!("Bearer {ADMIN_KEY}"));
        let request = request.body(Body::from(input.to_string())).unwrap();
        let response = TowerToHyperService::new(self.0.clone()).call(request).await.unwrap();
        let status = response.status().as_u16();
        let body = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap();
        if machine::with(|machine| machine.disk.is_process_dead()) {
            return std::future::pending().await;
        }
        machine::trace(&body);
        (status, serde_json::from_slice(&body).unwrap())
    }

    /// `None` if it is to be asked again.
    async fn try_call(&self, operation: &str, input: Value) -> Option<Value> {
        let (status, reply) = self.call(operation, input).await;
        assert!([200, 503].contains(&status), "{operation} gave {status}: {reply}");
        (status == 200).then_some(reply)
    }
}

pub(crate) fn word(random: &mut StdRng, letters: usize) -> String {
    (0..letters).map(|_| *b"ghjklmnqrstvxz".choose(random).unwrap() as char).collect()
}

impl Entry {
    fn events(&self) -> Vec<Value> {
        let node = json!({"type": 0, "id": 1, "childNodes": [{"type": 3, "id": 2, "textContent": self.marker}]});
        let body =
            json!({"password": self.marker.replace(MARKER, SECRET).chars().take(12).collect::<String>()}).to_string();
        let events = [
            ("replay", json!({"type": 2, "data": {"node": node}, "timestamp": 1_796_119_200_000_u64})),
            ("console", json!({"level": "log", "source": "debugger", "args": [self.marker, self.filler]})),
            (
                "network",
                json!({"phase": "request", "requestId": "1", "url": URL, "method": "POST", "requestBody": body}),
            ),
        ];
        (0..)
            .zip(events)
            .map(|(seq, (kind, data))| json!({"seq": seq, "atMs": seq, "type": kind, "data": data}))
            .collect()
    }

    /// All but the last event, which has the secret, are as they were sent.
    pub(crate) fn is_whole(&self, read: &Value) -> bool {
        let events = read["recording"]["events"].as_array().unwrap();
        events.len() == 3 && events[..2] == self.events()[..2] && !read.to_string().contains(SECRET)
    }
}

impl Clients {
    pub(crate) async fn work(&self, api: &Api) {
        tokio::join!(
            self.repeat(1200, || self.upload(api)),
            self.repeat(1200, || self.upload(api)),
            self.repeat(800, || self.read(api)),
            self.repeat(2500, || self.erase(api)),
            self.repeat(600, || self.send_segment(api)),
            self.repeat(4000, || self.tend_session(api)),
        );
    }

    async fn repeat<F: Future>(&self, mean_pause_ms: u64, step: impl Fn() -> F) {
        loop {
            let pause = self.random.borrow_mut().random_range(0..2 * mean_pause_ms);
            tokio::time::sleep(Duration::from_millis(pause)).await;
            step().await;
        }
    }

    /// Most uploads without an answer are sent again, and some that had one. The rest may count or not.
    async fn upload(&self, api: &Api) -> Option<()> {
        let is_retry = self.random.borrow_mut().random_bool(0.5);
        let retried =
            self.pick(|it| is_retry && !it.is_erasure_asked && (!it.is_acknowledged || it.marker.ends_with('x')));
        let (place, entry) = retried.unwrap_or_else(|| self.add());
        let thread = match &entry.thread {
            Some(thread) => thread.clone(),
            None => {
                let context = json!({"url": URL, "viewport": {"width": 1280, "height": 720}});
                let input =
                    json!({"projectId": self.project, "body": "A", "context": context, "idempotencyKey": entry.id});
                api.try_call("threads.create", input).await?["id"].take()
            }
        };
        self.entries.borrow_mut()[place].thread = Some(thread.clone());
        let recording = json!({
            "schemaVersion": 1, "id": entry.id, "startedAt": "2026-12-01T10:00:00Z", "durationMs": 10, "mode": "session",
            "url": URL, "privacy": {"maskText": false, "maskInputs": false, "networkBodies": true}, "coverage": [],
            "environment": {}, "events": entry.events(),
        });
        let input = json!({"threadId": thread, "idempotencyKey": entry.id, "recording": recording});
        let (status, reply) = api.call("recordings.upload", input).await;
        let entry = &mut self.entries.borrow_mut()[place];
        assert!(
            [200, 503].contains(&status) || entry.is_erasure_asked,
            "uploading {} gave {status}: {reply}",
            entry.id
        );
        entry.is_acknowledged |= status == 200;
        Some(())
    }

    async fn read(&self, api: &Api) {
        let Some((place, entry)) = self.pick(|it| it.is_acknowledged) else { return };
        let (status, reply) = api.call("recordings.get", json!({"recordingId": entry.id})).await;
        let may_be_gone = self.entries.borrow()[place].is_erasure_asked;
        match status {
            200 => assert!(entry.erasure.is_none() && entry.is_whole(&reply), "{} is back, or not whole", entry.id),
            404 if may_be_gone => {}
            _ => assert!(TO_RETRY.contains(&status), "{} is lost: {reply}", entry.id),
        }
    }

    async fn erase(&self, api: &Api) {
        if let Some((place, _)) = self.pick(|it| it.is_acknowledged && it.erasure.is_none()) {
            self.erase_at(api, place).await;
        }
    }

    pub(crate) async fn erase_at(&self, api: &Api, place: usize) {
        self.entries.borrow_mut()[place].is_erasure_asked = true;
        let id = self.entries.borrow()[place].id;
        let (status, mut reply) = api.call("recordings.delete", json!({"recordingId": id})).await;
        assert!([200, 503].contains(&status), "{id} is lost, and cannot be erased: {reply}");
        self.entries.borrow_mut()[place].erasure = (status == 200).then(|| reply["id"].take());
    }

    fn add(&self) -> (usize, Entry) {
        let mut random = self.random.borrow_mut();
        let (id, is_large) = (RecordingId::derived_from(random.random()), random.random_bool(0.005));
        let mut word = |letters| word(&mut random, letters);
        let marker = format!("{MARKER}{}", word(WORD_LETTERS));
        // A large one takes several frames.
        let filler = (0..if is_large { 200_000 } else { 20 }).map(|_| word(5) + " ").collect();
        let entry =
            Entry { id, marker, filler, thread: None, is_acknowledged: false, is_erasure_asked: false, erasure: None };
        let mut entries = self.entries.borrow_mut();
        entries.push(entry.clone());
        (entries.len() - 1, entry)
    }

    /// Half are of the newest, which may still be on their way.
    fn pick(&self, is_fit: impl Fn(&Entry) -> bool) -> Option<(usize, Entry)> {
        let (entries, mut random) = (self.entries.borrow(), self.random.borrow_mut());
        let first = if random.random_bool(0.5) { entries.len().saturating_sub(4) } else { 0 };
        let fit: Vec<_> = (first..entries.len()).filter(|place| is_fit(&entries[*place])).collect();
        fit.choose(&mut *random).map(|place| (*place, entries[*place].clone()))
    }
}
