//! Whether the object store works, forgets what is deleted, and holds what the catalog names.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, anyhow, ensure};
use playhead_catalog::{Catalog, DECISIONS};
use playhead_exporter::TOMBSTONES;
use playhead_lake::Mark;
use playhead_model::KeyId;
use playhead_store::{Place, Store};

use super::{Finding, Report, failed, ok, warning};
use crate::server::Settings;

const PATHS_NAMED: usize = 5;

pub(super) async fn check(settings: &Settings, catalog: Option<&Catalog>, report: &mut Report) {
    let store = report.opened("object store", probe(settings).await);
    report.add_if(store.as_ref(), "versioning", async |store| Ok(versioning(store).await)).await;
    report.add_if(catalog.zip(store.as_ref()), "catalog against objects", compare).await;
}

async fn probe(settings: &Settings) -> Result<Store> {
    let place = settings.store()?;
    let path = format!("_doctor-{}", KeyId::generate());
    ensure!(!matches!(&place, Place::Folder(folder) if !folder.is_dir()), "there is no folder {place}");
    let write_read_and_delete = async {
        let store = Store::open(&place)?;
        store.put(&path, "probe".into()).await?;
        let read = store.get(&path).await;
        store.delete(&path).await.and(read).map(|_| store)
    };
    write_read_and_delete.await.map_err(|error| anyhow!("{place}: {error}"))
}

async fn versioning(store: &Store) -> Finding {
    const UNSEEN: &str = "soft delete, replicas and snapshots cannot be seen from here";
    match store.keeps_versions().await {
        Ok(false) => ok(format!("a deletion left no old version; {UNSEEN}")),
        Ok(true) => ok(format!("the bucket is versioned, and a deletion removed every version; {UNSEEN}")),
        Err(error) => warning(format!("it is not known: {error}")),
    }
}

/// Files come and go meanwhile, so the catalog is read before the listing and after it.
async fn compare((catalog, store): (&Catalog, &Store)) -> Result<Finding> {
    Mark::of(&catalog.files().identity().await?.0, store.clone()).check().await?;
    let before = catalog.deployment().known_objects().await?;
    let listed: BTreeMap<_, _> = store.list("").await?.into_iter().collect();
    let after = catalog.deployment().known_objects().await?;

    let still_live: HashSet<_> = after.iter().filter(|it| it.is_live && !it.is_spent).map(|it| &it.path).collect();
    let live = before.iter().filter(|it| it.is_live && still_live.contains(&it.path));
    let lost = live.filter(|it| listed.get(&it.path).is_none_or(|size| it.bytes.is_some_and(|bytes| bytes != *size)));
    let lost: Vec<_> = lost.map(|it| it.path.as_str()).collect();

    let (known, mut unknown): (HashSet<_>, _) = (before.iter().chain(&after).map(|it| &it.path).collect(), Vec::new());
    for path in
        listed.keys().filter(|path| ![TOMBSTONES, DECISIONS, Mark::PREFIX].iter().any(|own| path.starts_with(own)))
    {
        if !known.contains(path) && store.size(path).await?.is_some() {
            unknown.push(path.as_str());
        }
    }
    let some = |paths: &[&str]| format!("{} ({})", paths.len(), paths[..paths.len().min(PATHS_NAMED)].join(", "));
    Ok(if !lost.is_empty() {
        failed(format!("objects that are missing or cut: {}; see `playhead reindex`", some(&lost)))
    } else if !unknown.is_empty() {
        warning(format!("objects that the catalog does not know, as after a restore: {}", some(&unknown)))
    } else {
        ok(format!("all {} live objects are there, and none is unknown", still_live.len()))
    })
}
