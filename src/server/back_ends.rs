//! Opens the catalog, the log and the lake, and says what to do when one cannot be opened.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use playhead_api::Readiness;
use playhead_catalog::{Catalog, Error, Location, MasterKeys};
use playhead_exporter::Eraser;
use playhead_lake::Lake;
use playhead_log::{EmbeddedLog, KafkaLog, KafkaSettings, Log};
use playhead_media::Vault;
use playhead_model::{Clock, KeyId, Topic};
use tokio::{sync::Mutex, time::timeout};
use url::Url;

use super::{
    data_folder::{DataFolder, MASTER_KEYS, NODE_ID},
    settings::{Role, Settings},
};
use crate::input;

const EMBEDDED_LOG: &str = "the embedded log";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// The probe needs no key, so it must not let anyone load the back ends.
const PROBE_LIFE: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub(super) struct BackEnds {
    pub(super) catalog: Catalog,
    pub(super) log: Arc<dyn Log>,
    /// The same log, where it has a lifecycle topic.
    pub(super) kafka: Option<Arc<KafkaLog>>,
    pub(super) lake: Lake,
    pub(super) vault: Vault,
    pub(super) eraser: Eraser,
}

impl BackEnds {
    pub(super) async fn open(settings: &Settings, folder: &DataFolder) -> Result<Self> {
        let node = folder.read_or_make(NODE_ID, || format!("{}\n", KeyId::generate()))?;
        let catalog = open_catalog(settings, folder).await?.as_node(&node).await?;
        // From the first start, so that every backup has it.
        catalog.signing_key().await?;
        let lake = open_lake(settings, folder, &catalog).await?;
        let (name, log, kafka) = open_log(settings, folder, node).await?;
        // Each of two servers would take the other's recordings for lost.
        if let Some(other) =
            catalog.bound_log().await?.filter(|other| *other != name && other.starts_with(EMBEDDED_LOG))
        {
            ensure!(
                settings.kafka_brokers.is_some(),
                "the catalog uses {other}. Servers that share a catalog need PLAYHEAD_KAFKA_BROKERS; if that folder is gone \
                 for good, write its id into this one's {NODE_ID}"
            );
        }
        if let Some(other) = catalog.bind_log(&name).await? {
            bail!(
                "recordings are still on their way through {other}; run with that log until they are indexed, then change"
            );
        }
        let vault = Vault { catalog: catalog.clone(), store: lake.store().clone() };
        let eraser = Eraser::new(lake.clone(), vault.clone());
        match eraser.apply_tombstones().await.context("cannot make sure that what was erased stays so")? {
            0 => {}
            count => tracing::warn!(count, "the catalog is older than some erasures; they were applied again"),
        }
        Ok(Self { catalog, log, kafka, lake, vault, eraser })
    }

    pub(super) fn readiness(&self) -> Readiness {
        let (back_ends, latest) = (self.clone(), Arc::new(Mutex::new(None::<(Instant, _)>)));
        Arc::new(move || {
            let (back_ends, latest) = (back_ends.clone(), latest.clone());
            Box::pin(async move {
                let mut latest = latest.lock().await;
                if latest.is_none_or(|(at, _)| at.elapsed() > PROBE_LIFE) {
                    let part = back_ends.unready_part().await;
                    *latest = Some((Instant::now(), part));
                }
                latest.and_then(|(_, part)| part)
            })
        })
    }

    async fn unready_part(&self) -> Option<&'static str> {
        match tokio::join!(timeout(PROBE_TIMEOUT, self.catalog.check()), timeout(PROBE_TIMEOUT, self.log.check())) {
            (Ok(Ok(())), Ok(Ok(()))) => None,
            (Ok(Ok(())), _) => Some("the log"),
            _ => Some("the catalog"),
        }
    }
}

async fn open_catalog(settings: &Settings, folder: &DataFolder) -> Result<Catalog> {
    let location = match &settings.catalog_url {
        None => Location::Sqlite(folder.path("catalog.sqlite")),
        Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
            Location::Postgres(url.clone())
        }
        Some(_) => bail!("PLAYHEAD_CATALOG_URL must start with postgres://; leave it out for SQLite"),
    };
    let key_file = settings.master_keys_file.clone().unwrap_or_else(|| folder.path(MASTER_KEYS));
    let keys_are_new = settings.master_keys_file.is_none() && !key_file.exists();
    let text = match keys_are_new {
        true => folder.read_or_make(MASTER_KEYS, MasterKeys::generate_file)?,
        false => input::text(&key_file)?,
    };
    let keys = MasterKeys::parse(&text).with_context(|| key_file.display().to_string())?;
    ensure!(
        keys.opens(Topic::Raw) || !settings.has(Role::Ingest) && !settings.has(Role::Sanitizer),
        "{} has no raw key, which the ingest and sanitizer roles need; see --role",
        key_file.display()
    );
    let advice = "check that PostgreSQL runs and has the database, and PLAYHEAD_CATALOG_URL";
    let opening = Catalog::open(&location, keys, clock());
    let opened = match location {
        Location::Sqlite(_) => opening.await,
        // A migration may take long, so only the connection is given a deadline.
        Location::Postgres(_) => {
            let reached = timeout(CONNECT_TIMEOUT, location.reach()).await;
            reached
                .map_err(|_| anyhow!("the catalog does not answer; {advice}"))?
                .map_err(|error| anyhow!("{error}; {advice}"))?;
            opening.await
        }
    };
    opened.map_err(|error| match error {
        Error::UnknownMasterKeys => {
            // Keys that open nothing would only be mistaken for the right ones later.
            let _ = keys_are_new.then(|| std::fs::remove_file(&key_file));
            anyhow!("the catalog was made with other master keys; point PLAYHEAD_MASTER_KEYS_FILE at the {MASTER_KEYS} of its first start")
        }
        error => anyhow!("{error}"),
    })
}

/// Tests move a debug build's clock. A release build must not let a variable expire everything.
fn clock() -> Clock {
    let clock = Clock::default();
    let ahead = std::env::var("PLAYHEAD_CLOCK_AHEAD_SECONDS").ok().filter(|_| cfg!(debug_assertions));
    clock.advance(Duration::from_secs(ahead.and_then(|seconds| seconds.parse().ok()).unwrap_or_default()));
    clock
}

async fn open_lake(settings: &Settings, folder: &DataFolder, catalog: &Catalog) -> Result<Lake> {
    let as_folder = |url: &String| Url::parse(url).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok();
    let root = match &settings.store_url {
        None => folder.path("lake"),
        Some(url) => as_folder(url).context("PLAYHEAD_STORE_URL must be like file:///var/lib/playhead/lake")?,
    };
    Lake::in_folder(&root, catalog.clone())
        .await
        .map_err(|error| anyhow!("{}: {error}; see PLAYHEAD_STORE_URL", root.display()))
}

/// Also gives a name by which the catalog knows the log again.
async fn open_log(
    settings: &Settings,
    folder: &DataFolder,
    node: String,
) -> Result<(String, Arc<dyn Log>, Option<Arc<KafkaLog>>)> {
    let Some(brokers) = &settings.kafka_brokers else {
        let log = EmbeddedLog::open(&folder.path("log.sqlite")).await.map_err(|error| anyhow!("{error}"))?;
        return Ok((format!("{EMBEDDED_LOG} of the data folder whose {NODE_ID} is {node}"), Arc::new(log), None));
    };
    let prefix = settings.kafka_topic_prefix.clone();
    let name = format!("the Kafka topics with the prefix {prefix}");
    let kafka =
        KafkaSettings { brokers: brokers.clone(), prefix, partitions: settings.kafka_partitions.into(), member: node };
    let log = KafkaLog::open(kafka).await.map_err(|error| {
        anyhow!(
            "{error}; check that a broker runs at {brokers}, or unset PLAYHEAD_KAFKA_BROKERS to use the embedded log"
        )
    })?;
    let log = Arc::new(log);
    Ok((name, log.clone(), Some(log)))
}
