//! A bundle is whole or an error, and any change to it shows.

use std::{collections::BTreeMap, fs, io::Read};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::{archives, harness::*, samples};

type Files = Vec<(String, Vec<u8>)>;

fn path_of(thread: &Value) -> String {
    format!("/api/threads/{}/archive", id(thread))
}

pub(crate) fn unpack(bundle: &[u8]) -> Files {
    let read = |entry: std::io::Result<tar::Entry<_>>| {
        let (mut entry, mut content) = (entry.unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (text(&entry.path_bytes()), content)
    };
    tar::Archive::new(GzDecoder::new(bundle)).entries().unwrap().map(read).collect()
}

fn pack(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, path, &content[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

pub(crate) async fn files(server: &Server, thread: &Value) -> BTreeMap<String, Vec<u8>> {
    let (status, bundle) = server.download(ADMIN_KEY, &path_of(thread)).await;
    assert_eq!(status, 200, "{}", text(&bundle));
    unpack(&bundle).into_iter().collect()
}

pub(crate) async fn manifest(server: &Server, thread: &Value) -> Value {
    serde_json::from_slice(&files(server, thread).await["manifest.json"]).unwrap()
}

#[tokio::test]
async fn it_holds_all_but_the_notes() {
    let server = Server::start().await;
    let (thread, note, noise) = (server.thread("Broken").await, samples::marker(), samples::noise(3000));
    let video = server.put_video(&thread, samples::noise(300_000).as_bytes()).await;
    let long = samples::recording(
        (0..1500).map(|index| if index % 3 == 0 { samples::page(&noise) } else { samples::console(&noise) }),
    );
    let recordings = [samples::filmed(long, &video), samples::recording([])];
    for recording in &recordings {
        server.add("recordings.upload", &thread, json!({"recording": recording})).await;
        server.settled(recording).await;
    }
    let first = server
        .add("assets.upload", &thread, samples::with(samples::screenshot(), json!({"filename": ".."})))
        .await["asset"]
        .take();
    server
        .add("assets.upload", &thread, samples::with(samples::screenshot(), json!({"replacesAssetId": first["id"]})))
        .await;
    server.add("threads.reply", &thread, json!({"body": "Seen too"})).await;
    server.add("notes.create", &thread, json!({"body": note})).await;
    let archive = archives::upload(&server, &thread, &[("dom", b"<p>Cart</p>")]).await;

    let files = files(&server, &thread).await;
    let parsed = |path: &str| serde_json::from_slice::<Value>(&files[path]).unwrap();
    assert_eq!(parsed("thread.json"), server.call("threads.get", &json!({"threadId": thread["id"]})).await);
    for recording in &recordings {
        let (folder, mut events) =
            (format!("recordings/{}", id(recording)), recording["events"].as_array().unwrap().clone());
        assert!(parsed(&format!("{folder}/recording.json")) == server.read(recording).await);
        assert!(json_lines(&files[&format!("{folder}/timeline.jsonl")]) == events);
        events.retain(|event| event["type"] == "console");
        assert!(
            json_lines(&files[&format!("{folder}/console.jsonl")]) == events
                && files[&format!("{folder}/network.jsonl")].is_empty()
        );
    }
    assert!(files[&format!("assets/{}.webm", id(&video))] == samples::webm(samples::noise(300_000).as_bytes()));
    assert_eq!(files.keys().filter(|path| path.starts_with("assets/")).count(), 3);
    let page =
        (format!("dom/{}.html", archive["manifest"]["files"][0]["fileId"].as_str().unwrap()), b"<p>Cart</p>".into());
    assert_eq!(unpack(&files[&format!("diagnostics/{}.tar.gz", id(&archive))])[0], page);
    assert!(files.values().all(|content| !text(content).contains(&note)));
    assert_eq!(
        (&parsed("manifest.json")["complete"], &parsed("manifest.json")["recordings"][0]["videoAssetId"]),
        (&json!(true), &video["id"])
    );

    let scopes = ["threads.get", "recordings.list", "recordings.export", "assets.get", "diagnostics.read"];
    for lacking in scopes {
        let held: Vec<_> = scopes.into_iter().filter(|scope| *scope != lacking).collect();
        let (status, reply) = server.download(&server.key(&["--scope", &held.join(",")]), &path_of(&thread)).await;
        assert!(status == 403 && text(&reply).contains(lacking), "{lacking}");
    }
}

#[tokio::test]
async fn verify_finds_each_change_and_takes_no_key_from_the_bundle() {
    let (server, other) = (Server::start().await, Server::start().await);
    let thread = server.thread("Only a screenshot").await;
    server.add("assets.upload", &thread, samples::screenshot()).await;
    let written = server.rows(&["bundle", id(&thread), "--out", "good.tar.gz"]).remove(0);
    let good = fs::read(server.path("good.tar.gz")).unwrap();
    assert_eq!(written["sha256"], samples::sha256(&good));
    server.write("key.pem", server.succeed(&["public-key"]));
    server.write("other.pem", other.succeed(&["public-key"]));
    let problems = |bundle: &[u8], key: &str| {
        server.write("it", bundle);
        let output = server.command(&["verify", "it", "--public-key", key]).output().unwrap();
        if output.status.success() { String::new() } else { text(&output.stdout) }
    };
    let changed = |change: &dyn Fn(&mut Files)| {
        let mut files = unpack(&good);
        change(&mut files);
        problems(&pack(&files), "key.pem")
    };
    assert_eq!(
        server.rows(&["verify", "good.tar.gz"]),
        [json!({"ok": true, "problems": [], "signature": "unchecked"})]
    );
    assert_eq!(changed(&|_| {}), "");
    assert_eq!(problems(&good, "other.pem"), "not signed by this key: manifest.json\n");
    assert_eq!(changed(&|files| files[0].1.push(b' ')), "changed: readme.md\n");
    assert_eq!(changed(&|files| drop(files.remove(0))), "missing: readme.md\n");
    assert_eq!(changed(&|files| files.retain(|(path, _)| path != "manifest.sig")), "missing: manifest.sig\n");
    assert_eq!(changed(&|files| files.insert(0, ("thread.json".into(), Vec::new()))), "extra: thread.json\n");
    assert_eq!(changed(&|files| files.push(("key.pem".into(), Vec::new()))), "extra: key.pem\n");
    assert_eq!(changed(&|files| files.last_mut().unwrap().1.push(b' ')), "not signed by this key: manifest.json\n");
    for damaged in [&good[..good.len() - 1], &good[..good.len() / 2], &[&good[..], &good].concat()] {
        assert!(problems(damaged, "key.pem").contains("cut off, damaged"));
    }

    assert!(problems(b"", "key.pem").contains("missing: checksums.sha256"));
    tar::Archive::new(GzDecoder::new(&good[..])).unpack(server.path("unpacked")).unwrap();
    assert_eq!(server.rows(&["verify", "unpacked", "--public-key", "key.pem"])[0]["signature"], "valid");
    fails(&mut server.command(&["verify", "unpacked", "--public-key", "server.log"]), 1, &["no Ed25519 public key"]);
    fs::copy(server.path("key.pem"), server.path("unpacked/key.pem")).unwrap();
    fails(&mut server.command(&["verify", "unpacked", "--public-key", "unpacked/key.pem"]), 1, &["inside"]);
}

#[tokio::test]
async fn missing_or_damaged_media_fails_before_the_first_byte() {
    let server = Server::start().await;
    let thread = server.thread("Only a video").await;
    let video = server.put_video(&thread, &vec![7; 3 << 20]).await;
    let file = server.sealed_files().remove(0);
    let mut damaged = fs::read(&file).unwrap();
    *damaged.last_mut().unwrap() ^= 1;
    fs::write(&file, damaged).unwrap();
    for _ in 0..2 {
        fails(
            &mut server.command(&["bundle", id(&thread), "--out", "out/it.tar.gz"]),
            1,
            &["EVIDENCE_UNAVAILABLE", id(&video)],
        );
        assert!(files_under(&server.path("out")).is_empty());
        let _ = fs::remove_file(&file);
    }
    assert_eq!(server.download(ADMIN_KEY, video["url"].as_str().unwrap()).await.0, 503);
}

#[tokio::test]
async fn past_512_mib_it_is_refused() {
    let server = Server::start().await;
    let thread = server.thread("Long").await;
    for _ in 0..13 {
        server.put_video(&thread, &vec![7; (40 << 20) - 1000]).await;
    }
    let (status, reply) = server.download(ADMIN_KEY, &path_of(&thread)).await;
    assert!(status == 413 && text(&reply).contains("LIMIT_REACHED") && text(&reply).contains("512 MiB"));
}
