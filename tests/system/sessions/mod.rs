//! Visitors' sessions, from a page's first segment to their erasure.

mod assembly;
mod governance;
mod intake;
mod secrets;
mod vendors;

use playhead_model::Clock;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{harness::*, samples};

/// A session of the default project, which began an hour ago.
#[derive(Clone)]
struct Visit {
    key: String,
    id: String,
    project: Value,
    start: i64,
}

fn now() -> i64 {
    Clock::default().now().0
}

async fn started(back_ends: BackEnds) -> Server {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    server
}

fn with(mut segment: Value, fields: Value) -> Value {
    segment.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    segment
}

/// A page with one field, whose id is 3.
fn page_load(words: &str) -> [(&'static str, Value); 2] {
    let field = json!({"type": 2, "id": 3, "tagName": "input", "attributes": {"name": "q"}, "childNodes": []});
    let node = json!({"type": 0, "id": 1, "childNodes": [{"type": 3, "id": 2, "textContent": words}, field]});
    let meta = json!({"type": 4, "data": {"href": samples::URL, "width": 800, "height": 600}, "timestamp": 0});
    [("replay", meta), ("replay", json!({"type": 2, "data": {"node": node}, "timestamp": 0}))]
}

fn typed(text: &str) -> (&'static str, Value) {
    ("replay", json!({"type": 3, "data": {"source": 5, "id": 3, "text": text}, "timestamp": 0}))
}

/// Gives the id of a readable session in the default project.
pub(crate) async fn recorded(server: &Server) -> String {
    let visit = Visit::on(server).await;
    visit.send(server, &visit.saying(0, "ours")).await;
    visit.flush(server).await;
    visit.id
}

impl Visit {
    async fn on(server: &Server) -> Self {
        let key = server.key(&["--role", "recorder"]);
        Self { key, id: unique(), project: server.project().await, start: now() - 3_600_000 }
    }

    fn another(&self) -> Self {
        Self { id: unique(), ..self.clone() }
    }

    fn named(&self) -> Value {
        json!({"projectId": self.project, "sessionId": self.id})
    }

    /// Of the tab `a`, five seconds after the one before.
    fn segment(&self, index: u32, events: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
        let event =
            |(kind, data)| json!({"timestamp": self.start + 5000 * i64::from(index), "type": kind, "data": data});
        let events: Vec<_> = events.into_iter().map(event).collect();
        json!({"sessionId": self.id, "tabId": "a", "index": index, "url": samples::URL, "sentAt": now(), "events": events})
    }

    fn saying(&self, index: u32, words: &str) -> Value {
        self.segment(index, [samples::console(words)])
    }

    fn request(&self, server: &Server) -> reqwest::RequestBuilder {
        server.to(Method::POST, &format!("/ingest/v1/segments?key={}", self.key))
    }

    async fn post(&self, server: &Server, segment: &Value) -> (u16, Value) {
        answer(self.request(server).header("origin", "https://shop.test").body(segment.to_string())).await
    }

    async fn send(&self, server: &Server, segment: &Value) {
        let (status, reply) = self.post(server, segment).await;
        assert_eq!(status, 200, "{reply}");
    }

    /// Gives the session as it is afterwards.
    async fn flush(&self, server: &Server) -> Value {
        let flushed = eventually("the flush", async || {
            let (status, mut reply) = server.post(ADMIN_KEY, "sessions.flush", &self.named()).await;
            assert!(status == 200 || reply["error"]["code"] == "UPLOAD_PENDING", "{reply}");
            (status == 200).then(|| reply["data"].take())
        });
        assert_eq!(flushed.await, json!({"rejectedRecordings": 0}), "{}", server.log());
        server.call("sessions.get", &with(self.named(), json!({"flush": false}))).await
    }

    async fn said(&self, server: &Server) -> Vec<String> {
        let query = format!(
            "SELECT message FROM console JOIN recordings USING (recording_id) WHERE session_id = '{}' ORDER BY ts, seq",
            self.id
        );
        let rows = server.sql(&query).await;
        rows.as_array().unwrap().iter().map(|row| row["message"].as_str().unwrap().into()).collect()
    }
}

fn column<'a>(rows: &'a Value, name: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[name]).collect()
}
