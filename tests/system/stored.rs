//! Looks inside a server's files, as someone with the disk and the master keys could.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

use bytes::Bytes;
use parquet::{
    errors::ParquetError,
    file::reader::{FileReader, SerializedFileReader},
    record::reader::RowIter,
};
use playhead_catalog::{Catalog, Location};
use playhead_keys::MasterKeys;
use playhead_model::Clock;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

use crate::harness::{Server, files_under, id, text};

impl Server {
    pub(crate) fn parquet_files(&self) -> Vec<PathBuf> {
        files_under(&self.lake()).into_iter().filter(|path| path.to_string_lossy().contains(".parquet")).collect()
    }

    /// How many files a query's one scan opens, and how many are live.
    pub(crate) async fn files_scanned(&self, query: &str) -> (usize, usize) {
        let plan = self.sql(&format!("EXPLAIN ANALYZE {query}")).await;
        let words: Vec<_> = plan[1]["plan"].as_str().unwrap().split(' ').collect();
        (words[3].parse().unwrap(), words[5].parse().unwrap())
    }

    /// All that SQL and windows say of these recordings.
    pub(crate) async fn answers(&self, recordings: &[Value]) -> Vec<Value> {
        let (ids, mut answers) =
            (recordings.iter().map(|it| format!("'{}'", id(it))).collect::<Vec<_>>().join(","), vec![]);
        for table in ["events", "console", "network", "activity", "performance", "vitals"] {
            // The catalog prunes by the first condition, and not by the second.
            for chosen in ["recording_id", "lower(recording_id)"] {
                let query = format!("SELECT * FROM {table} WHERE {chosen} IN ({ids}) ORDER BY recording_id, seq");
                answers.push(self.sql(&query).await);
            }
        }
        for recording in recordings {
            answers.push(self.call("recordings.events", &json!({"recordingId": recording["id"], "fromMs": 10})).await);
        }
        answers
    }

    pub(crate) fn files_holding(&self, needle: &str) -> Vec<PathBuf> {
        self.lake();
        files_under(&self.data()).into_iter().chain([self.path("server.log")]).filter(|it| holds(it, needle)).collect()
    }

    /// The rows of a statement on the catalog. Its columns must be text.
    pub(crate) async fn catalog_rows(&self, statement: &str) -> Vec<Vec<String>> {
        match self.catalog_location() {
            Location::Postgres(_) => {
                let rows = sqlx::raw_sql(AssertSqlSafe(statement)).fetch_all(&mut self.postgres().await).await.unwrap();
                rows.iter().map(|row| (0..row.len()).map(|place| row.get(place)).collect()).collect()
            }
            Location::Sqlite(_) => {
                let connection = self.sqlite();
                let mut prepared = connection.prepare(statement).unwrap();
                let columns = prepared.column_count();
                let rows = prepared.query_map([], |row| (0..columns).map(|place| row.get(place)).collect());
                rows.unwrap().map(Result::unwrap).collect()
            }
        }
    }

    /// For a query of one number.
    pub(crate) async fn catalog_number(&self, query: &str) -> i64 {
        self.catalog_rows(&format!("SELECT CAST(({query}) AS TEXT)")).await[0][0].parse().unwrap()
    }

    pub(crate) async fn postgres(&self) -> PgConnection {
        PgConnection::connect(self.setting("PLAYHEAD_CATALOG_URL").unwrap()).await.unwrap()
    }

    pub(crate) fn sqlite(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.data().join("catalog.sqlite")).unwrap()
    }

    fn catalog_location(&self) -> Location {
        match self.setting("PLAYHEAD_CATALOG_URL") {
            Some(url) => Location::Postgres(url.into()),
            None => Location::Sqlite(self.data().join("catalog.sqlite")),
        }
    }

    pub(crate) async fn catalog(&self) -> Catalog {
        let keys = MasterKeys::parse(&fs::read_to_string(self.data().join("master-keys.json")).unwrap()).unwrap();
        Catalog::open(&self.catalog_location(), keys, Clock::default()).await.unwrap()
    }

    /// The topic and the wrapped key of each attempt that can still be opened.
    pub(crate) async fn data_keys(&self) -> Vec<(String, String)> {
        let rows = self.catalog_rows("SELECT topic, wrapped_key FROM attempts").await;
        rows.into_iter().map(|row| (row[0].clone(), row[1].clone())).collect()
    }

    pub(crate) fn sealed_files(&self) -> Vec<PathBuf> {
        files_under(&self.lake().join("_sealed"))
    }

    /// Every place where it can be read: in a file, in a row of PostgreSQL, or in a frame whose key is left.
    pub(crate) async fn places_holding(&self, needle: &str) -> Vec<String> {
        let mut places: Vec<_> = self.files_holding(needle).iter().map(|path| path.display().to_string()).collect();
        if let Location::Postgres(_) = self.catalog_location() {
            let query = "SELECT tablename::text FROM pg_tables WHERE CASE WHEN schemaname = 'public'
                THEN strpos(query_to_xml('SELECT * FROM ' || tablename, true, false, '')::text, $1) > 0 END";
            places.extend(
                sqlx::query_scalar::<_, String>(query)
                    .bind(needle)
                    .fetch_all(&mut self.postgres().await)
                    .await
                    .unwrap(),
            );
        }
        let frames = self.readable_frames().await.into_iter().filter(|(_, text)| text.contains(needle));
        places.extend(frames.map(|(topic, _)| format!("the {topic} topic")));
        places
    }
}

/// A Parquet file is read row by row, since its pages are compressed. One that cannot be read might hold anything, so
/// it fails the test.
fn holds(path: &Path, needle: &str) -> bool {
    // A file that is being written is whole, or gone, a moment later.
    let mut looks_left = if path.extension().is_some_and(|it| it == "parquet") { 0 } else { 100 };
    loop {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return false,
            read => Bytes::from(read.unwrap()),
        };
        let is_plain_there = text(&bytes).contains(needle);
        if is_plain_there || !path.to_string_lossy().contains(".parquet") {
            return is_plain_there;
        }
        match rows_hold(bytes, needle) {
            Ok(is_there) => return is_there,
            Err(error) => assert!(looks_left > 0, "{} cannot be read: {error}", path.display()),
        }
        looks_left -= 1;
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn rows_hold(file: Bytes, needle: &str) -> Result<bool, ParquetError> {
    let reader = SerializedFileReader::new(file.clone())?;
    let mut metadata = reader.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    if let Some(place) = metadata.find(|it| it.key.starts_with("playhead.words.")).and_then(|it| it.value.as_ref()) {
        let (start, end) = place.split_once("..").unwrap();
        let words = zstd::decode_all(&file[start.parse::<usize>().unwrap()..end.parse().unwrap()])?;
        if text(&words).contains(needle) {
            return Ok(true);
        }
    }
    for row in RowIter::from_file_into(Box::new(reader)) {
        if row?.to_string().contains(needle) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[test]
#[should_panic(expected = "cannot be read")]
fn a_parquet_file_that_cannot_be_read_does_not_pass_for_clean() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.parquet"), b"PAR1 and nothing more").unwrap();
    holds(&folder.path().join("cut.parquet"), "secret");
}
