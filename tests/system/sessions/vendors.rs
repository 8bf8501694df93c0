//! PostHog's and Sentry's requests, in the cases that a browser cannot be made to give. `web/vendors` has the others.

use super::*;

impl Visit {
    fn posthog_batch(&self, after_ms: i64, words: &str) -> Value {
        let logged =
            json!({"plugin": "rrweb/console@1", "payload": {"level": "log", "payload": [json!(words).to_string()]}});
        let events = [json!({"type": 6, "timestamp": self.start + after_ms, "data": logged})];
        let about = json!({"token": self.key, "$session_id": self.id, "$window_id": "w", "$snapshot_data": events});
        json!({"event": "$snapshot", "properties": about})
    }

    fn sentry_error(&self) -> String {
        let event = json!({"message": "no total", "timestamp": self.start / 1000, "tags": {"replayId": self.id}});
        format!("{}\n{{\"type\":\"event\"}}\n{event}", json!({"dsn": format!("https://{}@ph.test/sentry/1", self.key)}))
    }
}

async fn status_of(server: &Server, path: &str, origin: &str, body: impl ToString) -> u16 {
    answer(server.to(Method::POST, path).header("origin", origin).body(body.to_string())).await.0
}

on_both_back_ends!(a_batch_without_a_number_counts_once_through_retries_and_a_crash);

async fn a_batch_without_a_number_counts_once_through_retries_and_a_crash(back_ends: BackEnds) {
    let mut server = started(back_ends).await;
    let visit = Visit::on(&server).await;
    // It stays open, so the log delivers all that follows it again.
    visit.send(&server, &visit.another().saying(0, "other")).await;
    let [first, second, third] =
        [(0, "first"), (2000, "second"), (4000, "third")].map(|it| visit.posthog_batch(it.0, it.1));
    for body in [json!([second]), json!([first, second])] {
        assert_eq!(status_of(&server, "/posthog/s/", "https://shop.test", body).await, 200);
    }
    visit.flush(&server).await;
    server.restart(&[]).await;
    assert_eq!(status_of(&server, "/posthog/s/", "https://shop.test", json!([first, third])).await, 200);
    let whole = visit.flush(&server).await;
    assert_eq!(visit.said(&server).await, ["first", "second", "third"]);
    assert_eq!(whole["tabs"][0]["gaps"], json!([]));
}

#[tokio::test]
async fn both_vendors_are_held_to_the_key_the_origins_and_an_erasure() {
    let mut server = Server::start().await;
    let (visit, sentry) = (Visit::on(&server).await, "/sentry/api/1/envelope/");
    server.succeed(&["project", "origins", "https://shop.test"]);
    let statuses = async |visit: &Visit, origin| {
        let of_posthog = status_of(&server, "/posthog/s/", origin, visit.posthog_batch(0, "a")).await;
        [of_posthog, status_of(&server, sentry, origin, visit.sentry_error()).await]
    };
    assert_eq!(statuses(&Visit { key: "phk_unknown".into(), ..visit.clone() }, "https://shop.test").await, [401; 2]);
    assert_eq!(
        statuses(&Visit { key: server.key(&["--role", "viewer"]), ..visit.clone() }, "https://shop.test").await,
        [403; 2]
    );
    assert_eq!(statuses(&visit, "https://other.test").await, [403; 2]);
    assert_eq!(statuses(&visit, "https://shop.test").await, [200; 2]);
    let cut_off = format!("{}\n{{\"type\":\"event\",\"length\":9}}\n{{}}", visit.sentry_error());
    assert_eq!(status_of(&server, sentry, "https://shop.test", cut_off).await, 400);

    server.call("sessions.delete", &visit.named()).await;
    // A process asks about a session only every few minutes.
    server.restart(&[]).await;
    assert_eq!(status_of(&server, sentry, "https://shop.test", visit.sentry_error()).await, 409);
    assert_eq!(server.sql("SELECT * FROM sessions").await, json!([]));
}
