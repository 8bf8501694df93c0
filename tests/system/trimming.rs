//! The log keeps what is unread, what can be tried again and a window for rebuilds, and nothing else.

use playhead_model::Topic;
use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(
    consumed_frames_go_once_nothing_needs_them,
    a_recording_that_the_indexer_failed_on_holds_up_no_trimming_and_can_still_be_retried
);

const HOUR: u32 = 3600;

/// Gives the recordings that each topic holds after a trimming at that time.
async fn held_after(server: &mut Server, hours: u32, roles: &str) -> [Vec<Value>; 2] {
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", &(hours * HOUR).to_string()), ("PLAYHEAD_ROLE", roles)]).await;
    let newest_mark =
        async || server.catalog_number("SELECT coalesce(max(taken_at), 0) FROM log_marks WHERE topic = 'clean'").await;
    let mut last: i64 = newest_mark().await;
    // A round that begins after the start has ended once a further one begins.
    for _ in 0..3 {
        last = eventually("a round", async || Some(newest_mark().await).filter(|it| *it > last)).await;
    }
    let attempts = server.attempts().await;
    let of = |topic| attempts.iter().filter(move |it| it.attempt.topic == topic).map(|it| json!(it.attempt.recording));
    [of(Topic::Raw).collect(), of(Topic::Clean).collect()]
}

async fn consumed_frames_go_once_nothing_needs_them(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.env.extend([("PLAYHEAD_SWEEP_SECONDS", "1".into()), ("PLAYHEAD_KAFKA_PARTITIONS", "1".into())]);
    server.restart(&[]).await;
    let (indexed, unread) = (server.upload(&samples::saying("first")).await, samples::saying("second"));
    server.consumed().await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    server.call("recordings.upload", &server.upload_of(&unread).await).await;
    let [first, second] = [&indexed, &unread].map(|it| it["id"].clone());

    assert_eq!(
        held_after(&mut server, 0, "exporter").await,
        [vec![first.clone(), second.clone()], vec![first.clone()]]
    );
    assert_eq!(held_after(&mut server, 2, "exporter").await, [vec![second.clone()], vec![first.clone()]]);
    assert_eq!(held_after(&mut server, 8 * 24, "exporter").await, [vec![second], vec![]]);

    server.restart(&[]).await;
    assert_eq!([server.read(&indexed).await, server.read(&unread).await], [indexed, unread]);
    assert_eq!(server.rows(&["reindex"]), [json!({"rebuilt": 1, "onlyInLake": [first], "lost": []})]);
}

#[tokio::test]
async fn a_rejected_recording_keeps_its_frames_while_its_key_lives() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.env.push(("PLAYHEAD_SWEEP_SECONDS", "1".into()));
    server.restart(&[("PLAYHEAD_FAIL_POINT", "panic:sanitizer.opened")]).await;
    let rejected = samples::saying("walnut");
    server.call("recordings.upload", &server.upload_of(&rejected).await).await;
    server.consumed().await;
    for (hours, kept) in [(0, 1), (71, 1), (73, 0)] {
        assert_eq!(held_after(&mut server, hours, "exporter").await[0].len(), kept, "after {hours} hours");
    }
}

async fn a_recording_that_the_indexer_failed_on_holds_up_no_trimming_and_can_still_be_retried(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.env.extend([("PLAYHEAD_SWEEP_SECONDS", "1".into()), ("PLAYHEAD_KAFKA_PARTITIONS", "1".into())]);
    server.restart(&[("PLAYHEAD_FAIL_POINT", "panic:indexer.opened")]).await;
    let failed = samples::saying("walnut");
    server.call("recordings.upload", &server.upload_of(&failed).await).await;
    assert_eq!(server.settled(&failed).await["state"], "rejected");
    server.upload(&samples::saying("later")).await;
    server.consumed().await;
    assert_eq!(held_after(&mut server, 0, "exporter").await[1].len(), 2);

    held_after(&mut server, 8 * 24, "exporter").await;
    let is_trimmed = async || (server.attempts().await.len() == 1).then_some(());
    eventually("the trimming", is_trimmed).await;
    assert_eq!(server.settled(&failed).await["state"], "rejected");
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", &(8 * 24 * HOUR).to_string())]).await;
    server.succeed(&["retry", id(&failed)]);
    assert_eq!(server.read(&failed).await, failed);
}
