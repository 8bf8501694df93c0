//! Wherever a recording is on its way, and wherever the process stops.

use std::fs;

use reqwest::Method;

use super::*;

async fn erase_until_stopped(server: &mut Server, doomed: &Planted) {
    let _ = server.request(ADMIN_KEY, "recordings.delete").body(naming(doomed).to_string()).send().await;
    assert_eq!(server.exit().await.code(), Some(STOPPED));
}

async fn in_the_log(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    for (roles, state, place) in
        [("ingest", "pending", "the raw topic"), ("ingest,sanitizer", "sanitized", "the clean topic")]
    {
        server.restart(&[("PLAYHEAD_ROLE", roles), ("PLAYHEAD_FAIL_POINT", "erasure.committed")]).await;
        let all = join_all((0..3).map(|_| plant(&server))).await;
        eventually(state, async || {
            (server.call("recordings.status", &naming(&all[0])).await["state"] == state).then_some(())
        })
        .await;
        assert!(server.places_holding(&all[0].marker).await.contains(&place.into()));
        let keys = server.data_keys().await;

        erase_until_stopped(&mut server, &all[0]).await;
        assert_gone(&mut server, &all, place).await;
        let left = server.data_keys().await;
        let destroyed: Vec<_> = keys.iter().filter(|key| !left.contains(key)).collect();
        assert!(!destroyed.is_empty());
        if state == "sanitized" {
            assert!(
                destroyed
                    .iter()
                    .filter(|(topic, _)| topic == "clean")
                    .all(|(_, key)| server.files_holding(key).is_empty())
            );
        }
    }

    // The indexer has written its files, and never registered them.
    server.restart(&[("PLAYHEAD_ROLE", "ingest")]).await;
    let all = [plant(&server).await];
    server.restart(&[("PLAYHEAD_FAIL_POINT", "indexer.files-written")]).await;
    assert_eq!(server.exit().await.code(), Some(STOPPED));
    assert!(server.files_holding(&all[0].marker).iter().any(|file| server.parquet_files().contains(file)));
    server.restart(&[("PLAYHEAD_ROLE", "review"), ("PLAYHEAD_FAIL_POINT", "erasure.committed")]).await;
    erase_until_stopped(&mut server, &all[0]).await;
    assert_gone(&mut server, &all, "an unregistered file").await;
}

async fn indexed(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    for point in ["erasure.committed", "sweep.file-written", "sweep.swapped", "erasure.swept", "erasure.purged"] {
        let all = plant_indexed(&mut server).await;
        server.restart(&[("PLAYHEAD_FAIL_POINT", point)]).await;
        erase_until_stopped(&mut server, &all[0]).await;
        assert_gone(&mut server, &all, point).await;
    }
}

async fn during_an_export(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    for is_killed in [false, true] {
        let all = plant_indexed(&mut server).await;
        let thread = json!({"id": all[0].upload["threadId"]});
        // More than the sockets between the two hold.
        server.put_video(&thread, &vec![7; 39 << 20]).await;
        server.restart(&[("PLAYHEAD_FAIL_POINT", if is_killed { "erasure.committed" } else { "" })]).await;
        let request = server.to(Method::GET, &format!("/api/threads/{}/archive", id(&thread))).bearer_auth(ADMIN_KEY);
        let stalled = request.send().await.unwrap();
        assert_eq!(stalled.status(), 200);

        if is_killed {
            erase_until_stopped(&mut server, &all[0]).await;
        } else {
            server.succeed(&["delete", id(&all[0].recording), "--wait"]);
            let open = fs::read_dir(format!("/proc/{}/fd", server.pid()))
                .unwrap()
                .filter_map(|it| fs::read_link(it.ok()?.path()).ok());
            assert_eq!(open.filter(|file| file.starts_with(server.data()) && !file.exists()).count(), 0);
        }
        assert!(stalled.bytes().await.is_err());
        assert_gone(&mut server, &all, "an export").await;
    }
}

async fn beside_uploads_and_other_erasures(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let race = async |turn: u64| {
        let planted = plant(&server).await;
        let thread = json!({"id": planted.upload["threadId"]});
        let additions = [
            ("recordings.upload", json!({"recording": samples::saying(&planted.marker)})),
            ("assets.uploadVideo", samples::video(b"frame")),
            ("threads.reply", json!({"body": planted.marker})),
        ];
        if turn.is_multiple_of(4) {
            return (planted, None);
        }
        let additions = additions.map(|(operation, fields)| (operation, samples::to(&thread, fields)));
        let erase = async {
            tokio::time::sleep(std::time::Duration::from_millis(turn * 8)).await;
            server.call("threads.delete", &json!({"threadId": thread["id"]})).await
        };
        let (replies, erasure) = tokio::join!(
            join_all(additions.iter().map(|(operation, input)| server.post(ADMIN_KEY, operation, input))),
            erase
        );
        assert!(replies.iter().all(|(status, _)| [200, 404].contains(status)), "{replies:?}\n{}", server.log());
        (planted, Some(erasure))
    };
    for (planted, erasure) in join_all((0..32).map(race)).await {
        match erasure {
            Some(erasure) => {
                server.succeed(&["erasure", "show", id(&erasure), "--wait"]);
                assert_eq!(server.places_holding(&planted.marker).await, NOWHERE);
            }
            None => assert_eq!(server.read(&planted.recording).await, planted.recording),
        }
    }
    eventually("the videos to go", async || server.sealed_files().is_empty().then_some(())).await;
}

on_both_back_ends!(in_the_log, indexed, during_an_export, beside_uploads_and_other_erasures);
