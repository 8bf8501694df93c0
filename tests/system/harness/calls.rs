//! Calls over HTTP.

use serde_json::{Value, json};

use super::{ADMIN_KEY, Server, eventually, id, text, unique};
use crate::samples;

impl Server {
    pub(crate) fn request(&self, key: &str, operation: &str) -> reqwest::RequestBuilder {
        self.http.post(format!("{}/api/{operation}", self.url)).bearer_auth(key)
    }

    pub(crate) async fn get(&self, path: &str) -> u16 {
        self.http.get(format!("{}{path}", self.url)).send().await.unwrap().status().as_u16()
    }

    pub(crate) fn to(&self, method: reqwest::Method, path: &str) -> reqwest::RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    pub(crate) async fn download(&self, key: &str, path: &str) -> (u16, Vec<u8>) {
        let response = self.to(reqwest::Method::GET, path).bearer_auth(key).send().await.unwrap();
        (response.status().as_u16(), response.bytes().await.unwrap().into())
    }

    /// The status and the code, and the message with them.
    pub(crate) async fn refusal(&self, operation: &str, input: &Value) -> String {
        let (status, reply) = self.post(ADMIN_KEY, operation, input).await;
        let part = |name: &str| reply["error"][name].as_str().unwrap_or_default().to_owned();
        format!("{status} {}: {}", part("code"), part("message"))
    }

    pub(crate) async fn thread(&self, body: &str) -> Value {
        self.call("threads.create", &samples::thread(&self.project().await, body)).await
    }

    /// Calls an operation that adds to a thread.
    pub(crate) async fn add(&self, operation: &str, thread: &Value, fields: Value) -> Value {
        self.call(operation, &samples::to(thread, fields)).await
    }

    /// Streams a reviewed video with this one frame, and gives the asset.
    pub(crate) async fn put_video(&self, thread: &Value, frame: &[u8]) -> Value {
        let path = format!(
            "/api/threads/{}/video?durationMs=10000&redaction=reviewed&idempotencyKey={}",
            id(thread),
            unique()
        );
        let (status, mut reply) =
            answer(self.to(reqwest::Method::PUT, &path).bearer_auth(ADMIN_KEY).body(samples::webm(frame))).await;
        assert_eq!(status, 200, "{reply}");
        reply["data"]["asset"].take()
    }

    pub(crate) async fn post(&self, key: &str, operation: &str, input: &Value) -> (u16, Value) {
        answer(self.request(key, operation).body(input.to_string())).await
    }

    pub(crate) async fn call(&self, operation: &str, input: &Value) -> Value {
        let (status, mut reply) = self.post(ADMIN_KEY, operation, input).await;
        assert_eq!(status, 200, "{operation}: {reply}\n{}", self.log());
        reply["data"].take()
    }

    pub(crate) async fn project(&self) -> Value {
        self.call("projects.list", &json!({})).await["items"][0]["id"].take()
    }

    /// The input of `recordings.upload`, for a new thread.
    pub(crate) async fn upload_of(&self, recording: &Value) -> Value {
        let thread = self.call("threads.create", &samples::thread(&self.project().await, "The cart is wrong")).await;
        json!({"threadId": thread["id"], "revision": 1, "idempotencyKey": unique(), "recording": recording})
    }

    /// Gives the recording as it is read back.
    pub(crate) async fn upload(&self, recording: &Value) -> Value {
        self.call("recordings.upload", &self.upload_of(recording).await).await;
        self.read(recording).await
    }

    pub(crate) async fn settled(&self, recording: &Value) -> Value {
        eventually("the pipeline", async || {
            let summary =
                self.call("recordings.status", &json!({"recordingId": recording["id"], "waitMs": 1000})).await;
            (summary["state"] == "indexed" || summary["state"] == "rejected").then_some(summary)
        })
        .await
    }

    pub(crate) async fn read(&self, recording: &Value) -> Value {
        self.settled(recording).await;
        self.call("recordings.get", &json!({"recordingId": recording["id"]})).await["recording"].take()
    }

    pub(crate) async fn sql(&self, query: &str) -> Value {
        self.call("sql.query", &json!({"query": query})).await["rows"].take()
    }

    /// The sum of the samples whose line starts so.
    pub(crate) async fn metric(&self, start: &str) -> f64 {
        let page = text(&self.download(ADMIN_KEY, "/metrics").await.1);
        let samples = page.lines().filter(|line| line.starts_with(start));
        samples.map(|line| line.rsplit_once(' ').unwrap().1.parse::<f64>().unwrap()).sum()
    }
}

pub(crate) async fn answer(request: reqwest::RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap())
}
