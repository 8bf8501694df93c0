//! The built files, each compressed when it is first asked for.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs,
    io::{self, Read},
    path::Path,
    sync::{Arc, OnceLock},
};

use axum::{
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flate2::{Compression, read::GzEncoder};

const BUILT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

#[derive(Clone)]
pub(crate) struct Files(Arc<HashMap<String, File>>);

pub(crate) struct File {
    content_type: &'static str,
    plain: Bytes,
    gzip: OnceLock<Option<Bytes>>,
}

/// A debug build takes the files from this folder, so that work on the app needs no Rust build.
pub(crate) fn folder() -> Option<OsString> {
    std::env::var_os("PLAYHEAD_VIEWER_DIR").filter(|_| cfg!(debug_assertions))
}

impl Files {
    pub(crate) fn load() -> io::Result<Self> {
        let files = match folder() {
            Some(folder) => read(Path::new(&folder))?,
            None => BUILT.iter().map(|(name, content)| ((*name).into(), Bytes::from_static(content))).collect(),
        };
        let named = |(name, plain): (String, Bytes)| {
            let file = File { content_type: content_type(&name), plain, gzip: OnceLock::new() };
            (name, file)
        };
        Ok(Self(Arc::new(files.into_iter().map(named).collect())))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&File> {
        self.0.get(name)
    }
}

impl File {
    pub(crate) fn respond(&self, request: &HeaderMap) -> Response {
        let headers = [(header::CONTENT_TYPE, self.content_type), (header::VARY, "accept-encoding")];
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
        let takes_gzip = accepted.is_some_and(|list| list.split(',').any(|coding| coding.trim() == "gzip"));
        match takes_gzip.then(|| self.gzip.get_or_init(|| compress(&self.plain)).clone()).flatten() {
            Some(gzip) => (headers, [(header::CONTENT_ENCODING, "gzip")], gzip).into_response(),
            None => (headers, self.plain.clone()).into_response(),
        }
    }
}

fn compress(plain: &[u8]) -> Option<Bytes> {
    let mut gzip = Vec::new();
    GzEncoder::new(plain, Compression::default()).read_to_end(&mut gzip).ok()?;
    Some(gzip.into())
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("zip") => "application/zip",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

fn read(folder: &Path) -> io::Result<Vec<(String, Bytes)>> {
    let mut names = vec!["index.html".to_owned(), "licenses.txt".to_owned()];
    let unreadable = |error| io::Error::other(format!("PLAYHEAD_VIEWER_DIR holds no built viewer: {error}"));
    for part in ["assets", "sdk"] {
        for entry in fs::read_dir(folder.join(part)).map_err(unreadable)? {
            names.push(format!("{part}/{}", entry?.file_name().to_string_lossy()));
        }
    }
    names.into_iter().map(|name| fs::read(folder.join(&name)).map(|content| (name, content.into()))).collect()
}
