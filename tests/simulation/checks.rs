//! What must be true once the faults have ended.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    time::Duration,
};

use bytes::Bytes;
use parquet::{file::reader::SerializedFileReader, record::reader::RowIter};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::{
    clients::{Api, Clients, Entry, MARKER, SECRET, WORD_LETTERS},
    visitors::Visit,
};

/// A write that was cut short may hold up a receipt until it lapses, after ten minutes.
const SETTLING: Duration = Duration::from_secs(15 * 60);

/// The server must get there by itself, without a restart.
pub(crate) async fn of_answers(api: &Api, clients: &Clients, first_cursor: &Value) {
    let deadline = Instant::now() + SETTLING;
    // A loss shows at once, and a missing receipt only at the deadline.
    let mut places: Vec<_> = (0..clients.entries.borrow().len()).collect();
    places.sort_by_key(|place| clients.entries.borrow()[*place].is_erasure_asked);
    for place in places {
        let entry = || clients.entries.borrow()[place].clone();
        while entry().is_erasure_asked && entry().erasure.is_none() {
            clients.erase_at(api, place).await;
            assert!(Instant::now() < deadline, "{} cannot be erased", entry().id);
        }
        while let Err(fault) = of_recording(api, &entry()).await {
            assert!(Instant::now() < deadline, "{} {fault}", entry().id);
            sleep(Duration::from_secs(2)).await;
        }
    }
    of_sessions(api, clients, deadline).await;
    sleep(Duration::from_secs(2)).await;
    let changes = changes_since(api, first_cursor.clone()).await;
    for entry in clients.entries.borrow().iter().filter(|it| it.is_acknowledged) {
        let kinds = changes.get(&entry.id.to_string()).map_or("", String::as_str);
        let allowed =
            if entry.erasure.is_some() { ["indexed erasing erased ", "erasing erased "] } else { ["indexed "; 2] };
        assert!(allowed.contains(&kinds), "{} has the changes {kinds}", entry.id);
    }
}

async fn of_sessions(api: &Api, clients: &Clients, deadline: Instant) {
    let count = clients.visitors.visits.borrow().len();
    for place in 0..count {
        let visit = || clients.visitors.visits.borrow()[place].clone();
        while visit().is_erasure_asked && visit().erasure.is_none() {
            clients.erase_session(api, place).await;
            assert!(Instant::now() < deadline, "{} cannot be erased", visit().marker);
        }
        while !visit().acknowledged.is_empty()
            && let Err(fault) = clients.check_session(api, &visit()).await
        {
            assert!(Instant::now() < deadline, "{} {fault}", visit().marker);
            sleep(Duration::from_secs(2)).await;
        }
    }
}

/// An error may yet pass. What cannot is a panic.
async fn of_recording(api: &Api, entry: &Entry) -> Result<(), String> {
    let (status, reply) = api.call("recordings.get", json!({"recordingId": entry.id})).await;
    match (&entry.erasure, status) {
        (Some(erasure), 404) => {
            let (_, erasure) = api.call("erasures.get", json!({"erasureId": erasure})).await;
            if erasure["receipt"].is_null() { Err(format!("has no receipt: {erasure}")) } else { Ok(()) }
        }
        (Some(_), _) => panic!("{} is back after its erasure: {status}", entry.id),
        (None, 200) if entry.is_whole(&reply) => Ok(()),
        (None, 404) if !entry.is_acknowledged => Ok(()),
        (None, _) if reply["code"] == "UPLOAD_PENDING" => Err("is stuck".into()),
        (None, _) => panic!("{} is lost: {reply}", entry.id),
    }
}

async fn changes_since(api: &Api, mut cursor: Value) -> BTreeMap<String, String> {
    let mut kinds = BTreeMap::<String, String>::new();
    loop {
        let (status, mut page) = api.call("recordings.changes", json!({"cursor": cursor, "limit": 100})).await;
        assert_eq!(status, 200, "{page}");
        cursor = page["cursor"].take();
        let changes = page["items"].as_array().unwrap();
        if changes.is_empty() {
            return kinds;
        }
        for change in changes {
            let of_recording = kinds.entry(change["recordingId"].as_str().unwrap().into()).or_default();
            of_recording.extend([change["kind"].as_str().unwrap(), " "]);
        }
    }
}

/// As someone with the disk would read it.
pub(crate) fn of_files(folder: &Path, entries: &[Entry], visits: &[Visit]) {
    let mut found = BTreeSet::new();
    find_markers(folder, &mut found);
    for visit in visits.iter().filter(|it| !it.acknowledged.is_empty()) {
        assert_eq!(
            found.contains(&visit.marker),
            visit.erasure.is_none(),
            "{} is lost, or was erased in vain",
            visit.marker
        );
    }
    for entry in entries.iter().filter(|it| it.is_acknowledged) {
        match entry.erasure {
            Some(_) => assert!(!found.contains(&entry.marker), "{} was erased, and is on the disk", entry.id),
            None => assert!(found.contains(&entry.marker), "{} is lost from the disk", entry.id),
        }
    }
}

fn find_markers(path: &Path, found: &mut BTreeSet<String>) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| find_markers(&entry.unwrap().path(), found));
    }
    let content = Bytes::from(fs::read(path).unwrap());
    let mut text = String::from_utf8_lossy(&content).into_owned();
    // A file that a power cut has torn is in no catalog. Its recordings are looked for in the others.
    if let Ok(file) = SerializedFileReader::new(content) {
        text.extend(RowIter::from_file_into(Box::new(file)).map_while(Result::ok).map(|row| row.to_string()));
    }
    assert!(!text.contains(SECRET), "{} holds a secret", path.display());
    found.extend(
        text.match_indices(MARKER).filter_map(|(at, _)| Some(text.get(at..at + MARKER.len() + WORD_LETTERS)?.into())),
    );
}
