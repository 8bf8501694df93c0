//! Merging files changes no answer, and keeps nothing from an erasure.

use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(
    reads_and_an_erasure_go_on_while_files_are_merged,
    a_stop_in_a_merge_loses_and_repeats_nothing,
    large_snapshots_share_their_bytes_and_are_erased_one_by_one
);

const EVERY_SECOND: (&str, &str) = ("PLAYHEAD_COMPACT_SECONDS", "1");
const RARELY: (&str, &str) = ("PLAYHEAD_COMPACT_SECONDS", "100000");
/// Past the time after which a folder is quiet.
const LATER: (&str, &str) = ("PLAYHEAD_CLOCK_AHEAD_SECONDS", "1000");

/// Each in files of its own.
async fn stored(back_ends: BackEnds, count: usize) -> (Server, Vec<Value>) {
    let (mut server, mut recordings) = (Server::stopped(back_ends).await, Vec::new());
    server.restart(&[RARELY]).await;
    for _ in 0..count {
        recordings.push(server.upload(&samples::visit(&samples::marker(), 200)).await);
    }
    (server, recordings)
}

async fn live_files(server: &Server) -> usize {
    server.files_scanned("SELECT data FROM events").await.1
}

async fn reads_and_an_erasure_go_on_while_files_are_merged(back_ends: BackEnds) {
    let (mut server, mut recordings) = stored(back_ends, 5).await;
    let erased = recordings.pop().unwrap();
    let before = server.answers(&recordings).await;
    server.restart(&[EVERY_SECOND]).await;
    let upload = async {
        for _ in 0..24 {
            server.upload(&samples::visit("later", 200)).await;
        }
    };
    let read = eventually("the merges", async || {
        assert!(server.answers(&recordings).await == before);
        let count = server.sql("SELECT count(*) AS n FROM recordings").await;
        (count == json!([{"n": 29}]) && live_files(&server).await < 2 * 12).then_some(())
    });
    tokio::join!(upload, read);

    // The replaced files are still there for their readers, and must go with the merged ones.
    let marker = erased["events"][5]["data"]["args"][0].as_str().unwrap();
    assert!(server.files_holding(marker).iter().filter(|file| server.parquet_files().contains(file)).count() >= 4);
    server.succeed(&["delete", id(&erased), "--wait"]);
    assert_eq!(server.places_holding(marker).await, [""; 0]);
    assert!(server.answers(&recordings).await == before);
}

async fn a_stop_in_a_merge_loses_and_repeats_nothing(back_ends: BackEnds) {
    let (mut server, recordings) = stored(back_ends, 3).await;
    let before = server.answers(&recordings).await;
    for point in ["sweep.file-written", "sweep.swapped"] {
        // A merge can end the process before it says that it serves.
        server.kill();
        let mut command = playhead();
        command.arg("serve").envs(server.env.clone()).envs([LATER, ("PLAYHEAD_FAIL_POINT", point)]);
        assert_eq!(command.current_dir(server.folder.path()).output().unwrap().status.code(), Some(STOPPED));
        server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
        assert!(server.answers(&recordings).await == before, "{point}");
    }
    server.restart(&[EVERY_SECOND, ("PLAYHEAD_CLOCK_AHEAD_SECONDS", "2000")]).await;
    eventually("two live files", async || (live_files(&server).await == 2).then_some(())).await;
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "3000")]).await;
    eventually("the end of the others", async || (server.parquet_files().len() == 2).then_some(())).await;
    assert!(server.answers(&recordings).await == before);
}

async fn large_snapshots_share_their_bytes_and_are_erased_one_by_one(back_ends: BackEnds) {
    let (mut server, _) = stored(back_ends, 0).await;
    let common: String = (0..60_000).map(|_| format!("{} ", rand::random_range(0..9999))).collect();
    let (markers, mut recordings): (Vec<_>, _) = ((0..6).map(|_| samples::marker()).collect(), Vec::new());
    for marker in &markers {
        let events = [samples::page("before"), samples::page(&format!("{marker} {common}")), samples::console("after")];
        recordings.push(server.upload(&samples::recording(events)).await);
    }
    let before = server.answers(&recordings).await;
    let stored_bytes = |server: &Server, marker: &str| {
        let files =
            server.files_holding(marker).into_iter().filter(|file| file.to_string_lossy().contains("snapshots-"));
        files.map(|file| file.metadata().unwrap().len()).max().unwrap()
    };
    let of_one = stored_bytes(&server, &markers[0]);

    server.restart(&[EVERY_SECOND, LATER]).await;
    eventually("three live files", async || (live_files(&server).await == 3).then_some(())).await;
    assert!(stored_bytes(&server, &markers[0]) < 2 * of_one);
    assert!(server.answers(&recordings).await == before);
    let large = "SELECT count(*) AS n FROM events WHERE type = 'replay' AND length(data) > 100000";
    assert_eq!(server.sql(large).await, json!([{"n": 6}]));

    // The first in the file is the one whose bytes the others refer to.
    let first = (0..6).min_by_key(|index| id(&recordings[*index]).to_owned()).unwrap();
    let erased = recordings.remove(first);
    let before = server.answers(&recordings).await;
    server.succeed(&["delete", id(&erased), "--wait"]);
    assert_eq!(server.places_holding(&markers[first]).await, [""; 0]);
    assert!(server.answers(&recordings).await == before);
}

#[tokio::test]
async fn a_damaged_file_does_not_keep_the_others_from_being_merged() {
    let (mut server, recordings) = stored(BackEnds::Embedded, 4).await;
    let marker = recordings[0]["events"][5]["data"]["args"][0].as_str().unwrap();
    let mut files = server.files_holding(marker).into_iter();
    std::fs::write(files.find(|file| file.to_string_lossy().contains("replay-")).unwrap(), "damaged").unwrap();
    server.restart(&[EVERY_SECOND, LATER]).await;
    let is_merged = async || (server.files_scanned("SELECT level FROM console").await == (1, 3)).then_some(());
    eventually("the merges", is_merged).await;
    assert!(server.read(&recordings[1]).await == recordings[1] && server.log().contains("cannot merge a file"));
}
