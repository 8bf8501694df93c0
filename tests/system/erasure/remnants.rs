//! Copies that the catalog does not know of: in a stray file, a backup, or SQLite's free space.

use std::fs;

use super::*;

#[tokio::test]
async fn no_receipt_comes_while_a_stray_file_holds_the_rows() {
    let server = Server::start().await;
    let doomed = plant(&server).await;
    server.settled(&doomed.recording).await;
    let file = server.parquet_files().remove(0);
    let stray = file.with_file_name("copy.parquet");
    fs::copy(file, &stray).unwrap();

    let erasure = json!({"erasureId": server.call("recordings.delete", &naming(&doomed)).await["id"]});
    let waits = async || {
        server.call("erasures.get", &erasure).await["waitingFor"].as_str()?.contains("copy.parquet").then_some(())
    };
    eventually("the stray file to be named", waits).await;
    assert_eq!(server.call("erasures.get", &erasure).await["receipt"], Value::Null);
    fs::remove_file(stray).unwrap();
    assert_eq!(server.rows(&["delete", id(&doomed.recording), "--wait"])[0]["id"], erasure["erasureId"]);
}

#[tokio::test]
async fn a_backlog_stops_at_the_erasure_whose_rows_are_found() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest,sanitizer,indexer")]).await;
    let second = server.upload(&samples::saying("second")).await;
    let file = server.parquet_files().remove(0);
    let stray = file.with_file_name("copy.parquet");
    fs::copy(file, &stray).unwrap();
    let (first, third) =
        (server.upload(&samples::saying("first")).await, server.upload(&samples::saying("third")).await);
    let mut erasures = Vec::new();
    for recording in [first, second, third] {
        let erasure = server.call("recordings.delete", &json!({"recordingId": recording["id"]})).await;
        erasures.push(json!({"erasureId": erasure["id"], "waitMs": 100}));
        // This waits, so that the next is later by the clock too.
        server.call("erasures.get", erasures.last().unwrap()).await;
    }

    server.restart(&[]).await;
    let standing = async |place: usize| server.call("erasures.get", &erasures[place]).await;
    eventually("the first receipt", async || standing(0).await["receipt"].is_object().then_some(())).await;
    assert!(standing(1).await["waitingFor"].as_str().unwrap().contains("copy.parquet"));
    assert_eq!(standing(2).await["waitingFor"], "an earlier erasure in the project");

    fs::remove_file(stray).unwrap();
    eventually("the last receipt", async || standing(2).await["receipt"].is_object().then_some(())).await;
    assert!(standing(1).await["receipt"].is_object());
}

async fn a_restored_backup_is_erased_again_before_it_is_served(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    // A folder's copy stands for the backup of the store.
    server.env.retain(|(name, _)| *name != "PLAYHEAD_STORE_URL");
    let all = plant_indexed(&mut server).await;
    server.kill();
    copy_folder(&server.data(), &server.path("backup"));
    let catalog_backup = match server.setting("PLAYHEAD_CATALOG_URL") {
        Some(url) => Some(copy_postgres_catalog(url).await),
        None => None,
    };
    server.restart(&[]).await;
    server.succeed(&["delete", id(&all[0].recording), "--wait"]);
    server.kill();

    copy_folder(&server.data().join("lake/_tombstones"), &server.path("backup/lake/_tombstones"));
    fs::remove_dir_all(server.data()).unwrap();
    fs::rename(server.path("backup"), server.data()).unwrap();
    if let Some(url) = catalog_backup {
        server.env.retain(|(name, _)| *name != "PLAYHEAD_CATALOG_URL");
        server.env.push(("PLAYHEAD_CATALOG_URL", url));
    }
    assert!(!server.files_holding(&all[0].marker).is_empty());
    assert_gone(&mut server, &all, "a restore").await;
}

#[tokio::test]
async fn postgres_that_is_restored_alone_is_erased_again_and_mended_from_the_log() {
    let mut server = Server::stopped(BackEnds::Cluster).await;
    let all = plant_indexed(&mut server).await;
    server.kill();
    let backup = copy_postgres_catalog(server.setting("PLAYHEAD_CATALOG_URL").unwrap()).await;
    server.restart(&[]).await;
    server.succeed(&["delete", id(&all[0].recording), "--wait"]);
    server.kill();

    server.env.push(("PLAYHEAD_CATALOG_URL", backup));
    assert_eq!(server.places_holding(&all[0].marker).await.last().unwrap(), "the clean topic");
    // No role of this server erases in the background.
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    assert_hidden(&server, &all[0]).await;
    let report = text(&fails(&mut server.operator(&["doctor"]), 1, &[]).stdout);
    assert!(report.contains("missing or cut") && report.contains("playhead reindex"), "{report}");

    server.restart(&[]).await;
    server.succeed(&["reindex"]);
    assert_gone(&mut server, &all, "a restore of the catalog").await;
    succeeds(&mut server.operator(&["doctor"]));
}

#[tokio::test]
async fn sqlite_keeps_no_page_with_an_erased_row() {
    let mut server = Server::start().await;
    let (marker, thread) = (samples::marker(), server.thread("Plain").await);
    server.kill();
    // Free pages that still hold text stand for the copies that SQLite leaves when it moves rows.
    let remnant = format!(
        "PRAGMA secure_delete = OFF; CREATE TABLE moved AS SELECT replace(hex(zeroblob(50000)), '0', '{marker}'); DROP TABLE moved"
    );
    server.sqlite().execute_batch(&remnant).unwrap();
    server.restart(&[]).await;
    assert!(!server.files_holding(&marker).is_empty());

    server.succeed(&["delete", "--thread", id(&thread), "--wait"]);
    assert_eq!(server.places_holding(&marker).await, NOWHERE);
    assert!(server.log().contains(REBUILDING));
}

const REBUILDING: &str = "rebuilding the catalog's file";

#[tokio::test]
async fn sqlite_is_not_rebuilt_for_what_only_playhead_has_written() {
    let server = Server::start().await;
    let markers: Vec<_> = (0..120).map(|_| samples::marker()).collect();
    // Rows of many sizes that come at once make SQLite move them between pages.
    let bodies: Vec<_> = markers.iter().zip(0..).map(|(it, n)| format!("{it} ").repeat(1 + n * 37 % 300)).collect();
    let threads = futures::future::join_all(bodies.iter().map(|body| server.thread(body))).await;
    for (thread, marker) in threads.iter().zip(&markers).step_by(30) {
        server.succeed(&["delete", "--thread", id(thread), "--wait"]);
        assert_eq!(server.places_holding(marker).await, NOWHERE);
    }
    assert!(!server.log().contains(REBUILDING));
}

on_both_back_ends!(a_restored_backup_is_erased_again_before_it_is_served);
