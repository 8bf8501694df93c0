//! Nothing that was acknowledged is lost or doubled, wherever the process stops.

use std::process::Command;

use playhead_model::State;
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};

use crate::{harness::*, samples};

const FAIL_POINTS: &[&str] = &[
    "ingest.attempt-begun",
    "ingest.frames-appended",
    "ingest.committed",
    "sanitizer.opened",
    "sanitizer.attempt-begun",
    "sanitizer.frames-appended",
    "sanitizer.committed",
    "sanitizer.offset-committed",
    "indexer.opened",
    "indexer.intent-recorded",
    "indexer.files-written",
    "indexer.committed",
    "indexer.offset-committed",
];

async fn a_stop_between_any_two_steps_loses_and_doubles_nothing(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    let text = samples::noise(1 << 20);
    server.restart(&[]).await;
    for point in FAIL_POINTS {
        let recording = samples::recording([samples::page(point), samples::console(&text), samples::console("last")]);
        let upload = server.upload_of(&recording).await;
        // Commits the offsets, so that the fail point is met by this recording.
        assert!(server.terminate().await.success());
        server.restart(&[("PLAYHEAD_FAIL_POINT", point)]).await;
        let first = server.request(ADMIN_KEY, "recordings.upload").body(upload.to_string()).send().await;
        let status = server.exit().await;
        assert_eq!(status.code(), Some(STOPPED), "{point}: {status}");

        server.restart(&[]).await;
        if !first.is_ok_and(|reply| reply.status().is_success()) {
            server.call("recordings.upload", &upload).await;
        }
        assert!(server.read(&recording).await == recording, "{point}");
        let history = server
            .catalog()
            .await
            .recordings()
            .history(recording["id"].as_str().unwrap().parse().unwrap())
            .await
            .unwrap();
        let states: Vec<_> = history.iter().map(|entry| entry.state).collect();
        assert_eq!(states, [State::Pending, State::Sanitized, State::Indexed], "{point}");
        let counts = server.sql("SELECT count(*) AS n FROM events GROUP BY recording_id").await;
        assert!(counts.as_array().unwrap().iter().all(|row| row["n"] == 3), "{point}: {counts}");
    }
    let topics: Vec<_> = server.data_keys().await.into_iter().map(|(topic, _)| topic).collect();
    assert_eq!(topics, vec!["clean"; FAIL_POINTS.len()]);
}

#[tokio::test]
async fn stops_on_the_embedded_back_ends() {
    a_stop_between_any_two_steps_loses_and_doubles_nothing(BackEnds::Embedded).await;
}

#[tokio::test]
async fn stops_on_cluster() {
    a_stop_between_any_two_steps_loses_and_doubles_nothing(BackEnds::Cluster).await;
}

/// A killed process keeps what it wrote in the system's cache, so only its system calls show what a power cut spares.
#[tokio::test]
async fn the_log_and_each_parquet_file_are_synced_before_they_count() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    let mut strace = clean(Command::new("strace"));
    let calls = "trace=fsync,fdatasync,pwrite64,writev";
    strace.args(["-D", "-f", "-y", "-s", "20000", "-e", calls, "-o", "calls.txt", BINARY, "serve"]);
    server.launch(strace).await;
    server.upload(&samples::saying("hello")).await;
    let files = server.parquet_files();
    assert!(server.terminate().await.success());

    let trace = eventually("the trace", async || {
        std::fs::read_to_string(server.path("calls.txt")).ok().filter(|it| it.contains("SIGTERM"))
    })
    .await;
    let calls: Vec<_> = trace.lines().collect();
    let find = |from: usize, words: &[&str]| {
        let found = calls[from..].iter().position(|call| words.iter().all(|word| call.contains(word)));
        from + found.unwrap_or_else(|| panic!("no call with {words:?}"))
    };
    // A call that another thread's interrupts ends on a later line.
    let synced = |from: usize, path: &str| {
        let start = find(from, &["sync(", &format!("{path}>")]);
        find(start, &[&format!("{} ", calls[start].split(' ').next().unwrap()), "sync", "= 0"])
    };
    let thread_answered = find(0, &["writev(", "unanswered"]);
    let frames_synced = synced(find(thread_answered, &["pwrite64(", "log.sqlite-wal"]), "log.sqlite-wal");
    let pending_written = find(thread_answered, &["pwrite64(", "catalog.sqlite-wal", "pending"]);
    assert!(frames_synced < pending_written);
    assert!(synced(pending_written, "catalog.sqlite-wal") < find(0, &["writev(", "eventCount"]));

    let live_written = find(thread_answered, &["pwrite64(", "catalog.sqlite-wal", "live"]);
    assert_eq!(files.len(), 2);
    // A file is synced before it gets its name.
    let staged = files.iter().map(|file| std::path::PathBuf::from(format!("{}#1", file.display())));
    for path in staged.chain(files.iter().flat_map(|file| file.ancestors().skip(1).take(3).map(Into::into))) {
        assert!(synced(thread_answered, &path.file_name().unwrap().to_string_lossy()) < live_written, "{path:?}");
    }
}

#[tokio::test]
async fn a_recording_that_breaks_a_stage_is_rejected_and_blocks_nothing() {
    for (point, reason) in [("panic:sanitizer.opened", "SANITIZER_FAILED"), ("panic:indexer.opened", "INDEXER_FAILED")]
    {
        let mut server = Server::stopped(BackEnds::Embedded).await;
        server.restart(&[("PLAYHEAD_FAIL_POINT", point)]).await;
        let (bad, good) = (samples::saying("walnut"), samples::saying("hazel"));
        server.call("recordings.upload", &server.upload_of(&bad).await).await;
        assert_eq!(server.settled(&bad).await["rejection"], reason);
        let (status, reply) = server.post(ADMIN_KEY, "recordings.get", &json!({"recordingId": bad["id"]})).await;
        assert_eq!((status, &reply["error"]["details"]["reason"]), (422, &json!(reason)));
        assert_eq!(server.upload(&good).await, good);
        assert!(server.files_holding("walnut").is_empty());
    }
}

#[tokio::test]
async fn raw_content_is_only_ever_sealed_and_its_key_ends_with_sanitizing() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&[("PLAYHEAD_ROLE", "ingest"), ("PLAYHEAD_LOG", "trace")]).await;
    let secret = "plum-Otter-8841";
    let mut recording = samples::recording([
        samples::page(secret),
        ("network", json!({"requestBody": json!({"password": secret}).to_string()})),
    ]);
    recording["url"] = format!("{}/{secret}", samples::URL).into();
    recording["environment"]["note"] = secret.into();
    let mut upload = server.upload_of(&recording).await;
    (upload["tags"], upload["subjectId"], upload["idempotencyKey"]) =
        (json!({"note": secret}), secret.into(), secret.into());
    assert_eq!(server.call("recordings.upload", &upload).await["recording"]["state"], "pending");
    let (status, reply) = server.post(ADMIN_KEY, "recordings.get", &json!({"recordingId": recording["id"]})).await;
    assert_eq!((status, &reply["error"]["code"]), (409, &json!("UPLOAD_PENDING")));
    assert!(server.files_holding(secret).is_empty());
    let [(_, raw_key)] = &server.data_keys().await[..] else { panic!("one attempt was made") };
    assert!(!server.files_holding(raw_key).is_empty());

    server.restart(&[("PLAYHEAD_LOG", "trace")]).await;
    assert!(!server.read(&recording).await.to_string().contains(secret));
    eventually("the raw key's end", async || server.files_holding(raw_key).is_empty().then_some(())).await;
    assert!(server.files_holding(secret).is_empty());
}

#[tokio::test]
async fn an_outage_of_the_catalog_is_waited_out_and_rejects_nothing() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    let (mut catalog, listener) =
        (url::Url::parse(&new_postgres_catalog().await).unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let (postgres, (up, is_up)) = (catalog.socket_addrs(|| None).unwrap()[0], tokio::sync::watch::channel(true));
    catalog.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, mut is_up) = (TcpStream::connect(postgres).await.unwrap(), is_up.clone());
            tokio::spawn(async move {
                tokio::select! { biased; _ = is_up.wait_for(|up| !up) => {}, _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {} }
            });
        }
    });
    server.env.push(("PLAYHEAD_CATALOG_URL", catalog.into()));
    server.restart(&[]).await;
    let recordings: Vec<_> = (0..4).map(|_| samples::saying(&samples::noise(1 << 20))).collect();
    for recording in &recordings {
        server.call("recordings.upload", &server.upload_of(recording).await).await;
    }
    up.send(false).unwrap();
    eventually("a stage to notice", async || server.log().contains("trying again stage=").then_some(())).await;
    eventually("the probe to fail", async || (server.get("/readyz").await == 503).then_some(())).await;
    assert_eq!(server.get("/healthz").await, 200);
    assert_eq!(server.post(ADMIN_KEY, "projects.list", &json!({})).await.0, 503);
    up.send(true).unwrap();
    for recording in &recordings {
        assert!(server.read(recording).await == *recording);
    }
}

#[tokio::test]
async fn sigterm_finishes_what_was_accepted() {
    let mut server = Server::start().await;
    let recording = samples::saying("hello");
    server.call("recordings.upload", &server.upload_of(&recording).await).await;
    assert_eq!(server.terminate().await.code(), Some(0));
    server.restart(&[("PLAYHEAD_ROLE", "review")]).await;
    assert_eq!(server.call("recordings.status", &json!({"recordingId": recording["id"]})).await["state"], "indexed");
    assert_eq!(server.post(ADMIN_KEY, "recordings.upload", &server.upload_of(&recording).await).await.0, 503);
}

#[tokio::test]
async fn parallel_uploads_pass_a_server_with_little_memory() {
    let mut server = Server::stopped(BackEnds::Cluster).await;
    server.restart(&[("PLAYHEAD_MEMORY_MB", "64")]).await;
    let recordings: Vec<_> = (0..5).map(|_| samples::recording([samples::page(&samples::noise(6 << 20))])).collect();
    let upload = async |recording| {
        let upload = server.upload_of(recording).await;
        let accepted =
            async || Some(server.post(ADMIN_KEY, "recordings.upload", &upload).await.0).filter(|status| *status != 429);
        assert_eq!(eventually("memory", accepted).await, 200);
    };
    futures::future::join_all(recordings.iter().map(upload)).await;
    for recording in &recordings {
        assert!(server.read(recording).await == *recording);
    }
}
