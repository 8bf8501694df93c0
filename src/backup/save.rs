//! Copies a data folder while its server runs.
//!
//! The order makes the copy whole: the consumers' offsets, then the catalog, then the log. So each recording that the
//! catalog has on its way has its frames in the log, above the offsets.

use std::{collections::BTreeMap, fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, anyhow, bail, ensure};
use playhead_catalog::{Catalog, DECISIONS, Location};
use playhead_exporter::TOMBSTONES;
use playhead_lake::Mark;
use playhead_log::{EmbeddedLog, Log};
use playhead_model::Topic;

use super::manifest::{Entry, Manifest, names_in, records_in, sync};
use crate::server::{
    Settings,
    data_folder::{ADMIN_KEY, CATALOG, LAKE, LOG, MASTER_KEYS, NODE_ID},
    existing_catalog, read_master_keys,
};

/// An erasure or a merge may delete a file between the copy of the catalog and its own.
const TRIES: usize = 5;

pub(crate) async fn save(settings: &Settings, out: &Path, with_keys: bool) -> Result<Manifest> {
    ensure!(
        settings.kafka_brokers.is_none() && settings.catalog_url.is_none() && settings.store_url.is_none(),
        "this copies the embedded back ends only; back up PostgreSQL and the object store with their own tools"
    );
    let catalog = existing_catalog(settings).await?;
    let out = std::path::absolute(out)?;
    ensure!(names_in(&out).is_ok_and(|names| names.is_empty()), "{} exists; name a new folder", out.display());
    ensure!(!out.starts_with(std::path::absolute(&settings.data)?), "a backup does not belong in the data folder");
    let parent = out.parent().context("name a new folder")?;
    let cannot_write = || format!("cannot write {}", out.display());
    fs::create_dir_all(parent).with_context(cannot_write)?;
    let staging = tempfile::Builder::new().prefix(".playhead-").tempdir_in(parent).with_context(cannot_write)?;
    fs::set_permissions(&staging, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;

    let created_at = catalog.clock().now();
    let mut files = copy_catalog_and_objects(settings, &catalog, staging.path()).await?;
    let lake = settings.data.join(LAKE);
    let mut small = vec![(NODE_ID.to_owned(), settings.data.join(NODE_ID))];
    let marks = names_in(&lake)?.into_iter().filter(|name| name.starts_with(Mark::PREFIX));
    let objects = marks.chain(records_in(&lake, TOMBSTONES)?).chain(records_in(&lake, DECISIONS)?);
    small.extend(objects.map(|path| (format!("{LAKE}/{path}"), lake.join(path))));
    if with_keys {
        small.push((MASTER_KEYS.into(), settings.key_file()));
        small.extend(Some((ADMIN_KEY.into(), settings.data.join(ADMIN_KEY))).filter(|(_, file)| file.exists()));
    }
    for (path, from) in small {
        match Entry::copy(&path, &from, staging.path()) {
            // A later decision has just replaced it.
            Err(error) if error.kind() == ErrorKind::NotFound && path.contains(DECISIONS) => {}
            copy => files.push(copy.with_context(|| from.display().to_string())?),
        }
    }
    let manifest = Manifest::write(staging.path(), created_at, files)?;
    fs::rename(&staging, &out).and_then(|()| sync(parent)).with_context(cannot_write)?;
    Ok(manifest)
}

/// Objects never change, so a further try copies only those that are new.
async fn copy_catalog_and_objects(settings: &Settings, catalog: &Catalog, into: &Path) -> Result<Vec<Entry>> {
    let mut copied = BTreeMap::new();
    let mut missing = None;
    for _ in 0..TRIES {
        let wanted = copy_databases(settings, catalog, into).await?;
        for (path, _) in copied.extract_if(.., |path: &String, _| wanted.binary_search(path).is_err()) {
            fs::remove_file(into.join(path))?;
        }
        missing = None;
        for path in wanted {
            if copied.contains_key(&path) {
                continue;
            }
            match Entry::copy(&path, &settings.data.join(&path), into) {
                Err(error) if error.kind() == ErrorKind::NotFound => missing = Some(path),
                entry => drop(copied.insert(path.clone(), entry.with_context(|| format!("cannot copy {path}"))?)),
            }
        }
        if missing.is_none() {
            let databases = [Entry::in_place(CATALOG, into)?, Entry::in_place(LOG, into)?];
            return Ok(databases.into_iter().chain(copied.into_values()).collect());
        }
    }
    bail!("the catalog names {}, which is missing; see `playhead doctor`", missing.unwrap_or_default())
}

/// Gives the paths of the objects that the copy needs, sorted.
async fn copy_databases(settings: &Settings, catalog: &Catalog, into: &Path) -> Result<Vec<String>> {
    for name in names_in(into)?.iter().filter(|name| name.starts_with(CATALOG) || name.starts_with(LOG)) {
        fs::remove_file(into.join(name))?;
    }
    let log = EmbeddedLog::open(&settings.data.join(LOG)).await?;
    let mut committed = BTreeMap::new();
    for topic in Topic::ALL {
        committed.extend(log.progress(*topic).await?.into_values().map(|it| (*topic, it.committed)));
    }
    catalog
        .deployment()
        .copy_to(&into.join(CATALOG))
        .await
        .map_err(|error| anyhow!("cannot copy the catalog: {error}"))?;
    log.copy_to(&into.join(LOG), &committed).await.map_err(|error| anyhow!("cannot copy the log: {error}"))?;
    let location = Location::Sqlite(into.join(CATALOG));
    let keys = read_master_keys(&settings.key_file())?;
    let copy = Catalog::open_as_it_is(&location, keys, catalog.clock().clone()).await?;
    let live = copy.deployment().known_objects().await?.into_iter().filter(|object| object.is_live);
    let mut paths: Vec<_> = live.map(|object| format!("{LAKE}/{}", object.path)).collect();
    copy.close().await;
    paths.sort();
    Ok(paths)
}
