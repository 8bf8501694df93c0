//! Deleting from a bucket, which may keep what is deleted as an old version.
//!
//! Each deletion is a request of its own, since some stores have no bulk delete.

use std::{
    io,
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

use bytes::Bytes;
use http::{Method, Response, StatusCode};
use object_store::path::Path;
use serde::Deserialize;

use crate::{Error, Result, bucket::Bucket};

/// For how long a bucket's word holds that it was never versioned.
const STATUS_LIFE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Versioning {
    /// Absent if it was never turned on.
    status: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Page {
    is_truncated: bool,
    next_key_marker: String,
    next_version_id_marker: String,
    version: Vec<Version>,
    delete_marker: Vec<Version>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Version {
    key: String,
    #[serde(default)]
    version_id: String,
    is_latest: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Failure {
    code: String,
}

impl Bucket {
    /// With all its versions.
    pub(crate) async fn delete(&self, path: &str) -> Result<()> {
        let key = self.key_of(path);
        self.ask_for_versioning().await?;
        if !self.is_versioned.load(Ordering::Relaxed) && !self.leaves_marker(&key).await? {
            return Ok(());
        }
        let deleted = self.delete_listed(key.as_ref(), |it, _| it.key == key.as_ref()).await;
        *self.refusal() = if let Err(Error::Versions(why)) = &deleted { Some(why.clone()) } else { None };
        deleted.map(drop)
    }

    /// Deletes what is left of the deleted objects whose paths start so, but for those that are `wanted`. Gives the
    /// number of versions that were left.
    pub(crate) async fn delete_hidden(&self, start: &str, wanted: impl Fn(&str) -> bool) -> Result<usize> {
        let start_key = self.key_of(start);
        let root = start_key.as_ref().len() - start.len();
        let is_hidden = |it: &Version, is_current: bool| !is_current && !wanted(&it.key[root..]);
        match self.delete_listed(start_key.as_ref(), is_hidden).await {
            // A key without the right to list versions is enough where there are none, and a deletion tells that.
            Err(Error::Versions(_)) if !self.is_versioned().await? => Ok(0),
            found => found,
        }
    }

    /// Also if its versioning is suspended, since it then has the versions that it had.
    pub(crate) async fn is_versioned(&self) -> Result<bool> {
        self.ask_for_versioning().await?;
        if !self.is_versioned.load(Ordering::Relaxed) && self.leaves_marker(&self.key_of("_probe")).await? {
            // Whoever needs the right to remove the marker will say so.
            let _ = self.delete("_probe").await;
        }
        Ok(self.is_versioned.load(Ordering::Relaxed))
    }

    /// Where versioning is suspended, some stores leave a marker and do not say so. A key may lack the right to ask.
    async fn ask_for_versioning(&self) -> Result<()> {
        let is_fresh = self.versioning_asked_at().is_some_and(|at| at.elapsed() < STATUS_LIFE);
        if is_fresh || self.is_versioned.load(Ordering::Relaxed) {
            return Ok(());
        }
        match succeeded(self.call(Method::GET, &Path::default(), &[("versioning", "")]).await?, "") {
            Ok(body) => {
                let answer = quick_xml::de::from_reader::<_, Versioning>(&body[..]);
                self.is_versioned.fetch_or(answer.is_ok_and(|it| it.status.is_some()), Ordering::Relaxed);
            }
            Err(Error::Versions(_)) => {}
            Err(outage) => return Err(outage),
        }
        *self.versioning_asked_at() = Some(Instant::now());
        Ok(())
    }

    async fn leaves_marker(&self, key: &Path) -> Result<bool> {
        let response = self.call(Method::DELETE, key, &[]).await?;
        if !response.status().is_success() && code_of(&response) != "NoSuchKey" {
            return Err(io::Error::other(format!("DeleteObject gave {}", code_of(&response))).into());
        }
        let has_marker = response.headers().get("x-amz-delete-marker").is_some_and(|it| it == "true");
        self.is_versioned.fetch_or(has_marker, Ordering::Relaxed);
        Ok(has_marker)
    }

    /// `is_doomed` is also told whether a version is the one that a read gives.
    async fn delete_listed(&self, prefix: &str, is_doomed: impl Fn(&Version, bool) -> bool) -> Result<usize> {
        let (mut page, mut doomed) = (Page { is_truncated: true, ..Page::default() }, Vec::new());
        while page.is_truncated {
            let markers = [("key-marker", &*page.next_key_marker), ("version-id-marker", &page.next_version_id_marker)];
            let mut query = vec![("versions", ""), ("prefix", prefix)];
            query.extend(markers.into_iter().filter(|(_, marker)| !marker.is_empty()));
            let response = succeeded(self.call(Method::GET, &Path::default(), &query).await?, "s3:ListBucketVersions")?;
            page = quick_xml::de::from_reader(&response[..]).map_err(io::Error::other)?;
            doomed.extend(page.version.drain(..).filter(|it| is_doomed(it, it.is_latest)).map(|it| (false, it)));
            doomed.extend(page.delete_marker.drain(..).filter(|it| is_doomed(it, false)).map(|it| (true, it)));
        }
        // Markers go last: without its marker, an old version would be the object again.
        doomed.sort_by_key(|(is_marker, _)| *is_marker);
        for (_, Version { key, version_id, .. }) in &doomed {
            let key = Path::parse(key).map_err(io::Error::other)?;
            let response = self.call(Method::DELETE, &key, &[("versionId", version_id)]).await?;
            if response.status() != StatusCode::NOT_FOUND {
                succeeded(response, "s3:DeleteObjectVersion, and no object lock")?;
            }
        }
        Ok(doomed.len())
    }
}

fn succeeded(response: Response<Bytes>, needs: &str) -> Result<Bytes> {
    match response.status() {
        status if status.is_success() => Ok(response.into_body()),
        status if status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED => {
            Err(io::Error::other(code_of(&response)).into())
        }
        _ => Err(Error::Versions(format!("that needs {needs}; the store answered {}", code_of(&response)))),
    }
}

fn code_of(response: &Response<Bytes>) -> String {
    let failure = quick_xml::de::from_reader::<_, Failure>(&response.body()[..]);
    failure.map_or_else(|_| format!("status {}", response.status()), |failure| failure.code)
}
