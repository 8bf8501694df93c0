//! A service that follows the changes misses none, and is told when it might have.

use std::collections::BTreeMap;

use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection};

use crate::{harness::*, samples};

struct Follower {
    cursor: Value,
    seen: Vec<Value>,
}

impl Follower {
    async fn after_listing(server: &Server) -> Self {
        Self { cursor: server.call("recordings.list", &json!({})).await["cursor"].take(), seen: Vec::new() }
    }

    async fn read(&mut self, server: &Server) {
        let mut page =
            server.call("recordings.changes", &json!({"cursor": self.cursor, "limit": 7, "waitMs": 200})).await;
        self.seen.append(page["items"].as_array_mut().unwrap());
        self.cursor = page["cursor"].take();
    }

    async fn read_until(&mut self, server: &Server, count: usize) {
        let has_all = async || {
            self.read(server).await;
            (self.seen.len() >= count).then_some(())
        };
        eventually("the changes", has_all).await;
    }

    fn kinds(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for change in &self.seen {
            kinds.entry(change["recordingId"].as_str().unwrap()).or_default().push(change["kind"].as_str().unwrap());
        }
        kinds
    }
}

async fn concurrent_writers_and_a_kill_leave_no_gap(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    server.upload(&samples::saying("listed")).await;
    eventually("its change", async || (Follower::after_listing(&server).await.cursor != "0.0").then_some(())).await;
    let mut follower = Follower::after_listing(&server).await;
    let recordings: Vec<_> = (0..48).map(|index| samples::saying(if index == 0 { "plum" } else { "hello" })).collect();
    for (index, round) in recordings.chunks(12).enumerate() {
        let write = async |(place, recording): (usize, &Value)| {
            server.call("recordings.upload", &server.upload_of(recording).await).await;
            if place % 3 == 2 {
                server.settled(recording).await;
                server.call("recordings.delete", &json!({"recordingId": recording["id"]})).await;
            }
        };
        tokio::join!(join_all(round.iter().enumerate().map(write)), follower.read_until(&server, 12 * index + 4));
        server.restart(&[]).await;
    }
    follower.read_until(&server, 48 + 2 * 16).await;
    server.write("policy.toml", "[[custom]]\nname = \"fruit\"\npattern = \"plum\"\n");
    server.succeed(&["policy", "set", "policy.toml"]);
    server.succeed(&["policy", "apply"]);
    follower.read_until(&server, 48 + 2 * 16 + 1).await;
    follower.read(&server).await;

    let wanted = recordings.iter().enumerate().map(|(index, recording)| match index {
        0 => (id(recording), vec!["indexed", "reredacted"]),
        _ if index % 3 == 2 => (id(recording), vec!["indexed", "erasing", "erased"]),
        _ => (id(recording), vec!["indexed"]),
    });
    assert_eq!(follower.kinds(), wanted.collect());
}

async fn a_cursor_that_is_too_old_is_an_error(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let mut follower = Follower::after_listing(&server).await;
    let start = json!({"cursor": follower.cursor});
    for _ in 0..3 {
        server.upload(&samples::saying("hello")).await;
    }
    follower.read_until(&server, 3).await;
    let after_first = json!({"cursor": follower.seen[0]["cursor"]});
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "200000")]).await;
    assert_eq!(server.call("recordings.changes", &after_first).await["items"], json!(follower.seen[1..]));

    // Only what the lifecycle topic has is trimmed, and the trim comes at the start.
    let is_trimmed = async || {
        server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "200000"), ("PLAYHEAD_JOURNAL_DAYS", "2")]).await;
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        server.refusal("recordings.changes", &after_first).await.starts_with("410 CURSOR_EXPIRED").then_some(())
    };
    eventually("the trim", is_trimmed).await;
    let of_another_history = json!({"cursor": "3.17"});
    for input in [start, of_another_history, json!({"cursor": "4.17"})] {
        assert_starts(server.refusal("recordings.changes", &input).await, "410 CURSOR_EXPIRED");
    }
    let later = server.upload(&samples::saying("later")).await;
    follower.read_until(&server, 4).await;
    assert_eq!(follower.seen[3]["recordingId"], later["id"]);
}

on_both_back_ends!(concurrent_writers_and_a_kill_leave_no_gap, a_cursor_that_is_too_old_is_an_error);

#[tokio::test]
async fn a_row_that_commits_after_a_later_one_is_not_passed() {
    let mut server = Server::stopped(BackEnds::Cluster).await;
    server.restart(&[]).await;
    let (mut follower, mut database, slow) =
        (Follower::after_listing(&server).await, server.postgres().await, unique());
    let mut transaction = database.begin().await.unwrap();
    let insert = format!(
        "INSERT INTO journal (project_id, recording_id, state, event_count, actor, policy_version, created_at)
         SELECT id, '{slow}', 'indexed', 0, 'indexer', 0, created_at FROM projects"
    );
    sqlx::raw_sql(AssertSqlSafe(insert)).execute(&mut *transaction).await.unwrap();
    let quick = server.upload(&samples::saying("hello")).await;
    follower.read_until(&server, 1).await;
    transaction.commit().await.unwrap();
    follower.read_until(&server, 2).await;
    assert_eq!([&follower.seen[0]["recordingId"], &follower.seen[1]["recordingId"]], [id(&quick), &slow]);
}

#[tokio::test]
async fn a_key_follows_its_own_projects_and_a_rejection_has_its_reason() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_FAIL_POINT", "panic:sanitizer.opened")]).await;
    let mut follower = Follower::after_listing(&server).await;
    let start = json!({"cursor": follower.cursor});
    server.call("recordings.upload", &server.upload_of(&samples::saying("hello")).await).await;
    follower.read_until(&server, 1).await;
    assert_eq!([&follower.seen[0]["kind"], &follower.seen[0]["rejection"]], ["rejected", "SANITIZER_FAILED"]);

    server.succeed(&["project", "create", "other"]);
    let foreign = server.key(&["--role", "viewer", "--project", "other"]);
    assert_eq!(
        server.post(&foreign, "recordings.changes", &start).await.1["data"],
        json!({"items": [], "cursor": follower.cursor})
    );
}
