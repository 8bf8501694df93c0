//! Opens the catalog, the log and the lake, and says what to do when one cannot be opened.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use playhead_catalog::{Catalog, Error, Location};
use playhead_exporter::Eraser;
use playhead_keys::{MasterKeys, SigningKey};
use playhead_lake::Lake;
use playhead_ledger::Ledger;
use playhead_log::{EmbeddedLog, KafkaLog, Log};
use playhead_media::Vault;
use playhead_model::{Clock, KeyId, Timestamp, Topic};
use playhead_producer::{Flusher, Producer};
use playhead_store::Store;
use tokio::time::timeout;

use super::{
    data_folder::{DataFolder, LOG, MASTER_KEYS, NODE_ID, RESTORING, set_aside},
    restores,
    settings::{Role, Settings},
};
use crate::input;

const EMBEDDED_LOG: &str = "the embedded log";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(super) struct BackEnds {
    pub(super) catalog: Catalog,
    pub(super) log: Arc<dyn Log>,
    /// The same log, where it has a lifecycle topic.
    pub(super) kafka: Option<Arc<KafkaLog>>,
    pub(super) lake: Lake,
    pub(super) vault: Vault,
    pub(super) ledger: Ledger,
    pub(super) eraser: Eraser,
    pub(super) signing_key: SigningKey,
}

impl BackEnds {
    pub(super) async fn open(settings: &Settings, folder: &DataFolder) -> Result<Self> {
        ensure!(!folder.path(RESTORING).exists(), "a restore was cut short; run `playhead restore --replace` again");
        let folder_id = folder.read_or_make(NODE_ID, || format!("{}\n", KeyId::generate()))?;
        let node = settings.node_id.clone().unwrap_or_else(|| folder_id.clone());
        let catalog = open_catalog(settings, folder).await?.as_node(&node).await?;
        // From the first start, so that every backup has it.
        let signing_key = catalog.deployment().signing_key().await?;
        let lake = open_lake(settings, &catalog).await?;
        let (name, log, kafka) = open_log(settings, &folder_id, &node).await?;
        // Each of two servers would take the other's recordings for lost.
        if let Some(other) =
            catalog.pipeline().bound_log().await?.filter(|other| *other != name && other.starts_with(EMBEDDED_LOG))
        {
            ensure!(
                settings.kafka_brokers.is_some(),
                "the catalog uses {other}. Servers that share a catalog need PLAYHEAD_KAFKA_BROKERS; if that folder is gone \
                 for good, write its id into this one's {NODE_ID}"
            );
        }
        if let Some(other) = catalog.pipeline().bind_log(&name).await? {
            bail!(
                "recordings are still on their way through {other}; run with that log until they are indexed, then change"
            );
        }
        if settings.ballista_scheduler.is_some() {
            catalog.deployment().note_distributed_sql().await?;
        }
        let vault = Vault { media: catalog.media(), store: lake.store().clone() };
        let ledger = Ledger { governance: catalog.governance(), store: lake.store().clone() };
        let eraser = Eraser {
            projects: catalog.projects(),
            files: catalog.files(),
            governance: catalog.governance(),
            erasures: catalog.erasures(),
            sessions: catalog.sessions(),
            leases: catalog.leases(),
            hashes: catalog.hashes().clone(),
            clock: catalog.clock().clone(),
            lake: lake.clone(),
            vault: vault.clone(),
            ledger: ledger.clone(),
            signing_key: signing_key.clone(),
            set_aside: set_aside(&settings.data).into(),
            has_work: Arc::default(),
        };
        restores::catch_up(folder, &ledger, &eraser).await?;
        Ok(Self { catalog, log, kafka, lake, vault, ledger, eraser, signing_key })
    }

    pub(super) fn flusher(&self) -> Flusher {
        Flusher { sessions: self.catalog.sessions(), log: self.log.clone() }
    }

    pub(super) fn producer(&self) -> Producer {
        Producer { pipeline: self.catalog.pipeline(), log: self.log.clone() }
    }
}

async fn open_catalog(settings: &Settings, folder: &DataFolder) -> Result<Catalog> {
    let location = settings.catalog()?;
    let key_file = settings.key_file();
    let keys_are_new = settings.master_keys_file.is_none() && !key_file.exists();
    if keys_are_new {
        folder.read_or_make(MASTER_KEYS, MasterKeys::generate_file)?;
    }
    let keys = read_master_keys(&key_file)?;
    ensure!(
        keys.opens(Topic::Raw) || !settings.has(Role::Ingest) && !settings.has(Role::Sanitizer),
        "{} has no raw key, which the ingest and sanitizer roles need; see --role",
        key_file.display()
    );
    reach(&location).await?;
    let catalog = Catalog::open(&location, keys, clock()).await.map_err(|error| {
        // Keys that open nothing would only be mistaken for the right ones later.
        let _ = (keys_are_new && matches!(error, Error::UnknownMasterKeys)).then(|| std::fs::remove_file(&key_file));
        with_advice(error)
    })?;
    catalog.deployment().check_wrapping_keys().await?;
    Ok(catalog)
}

/// For a command that works beside the servers. It makes and migrates nothing.
pub(crate) async fn existing_catalog(settings: &Settings) -> Result<Catalog> {
    let location = settings.catalog()?;
    if let Location::Sqlite(file) = &location {
        ensure!(
            file.exists(),
            "there is no catalog in {}; see --data and PLAYHEAD_CATALOG_URL",
            settings.data.display()
        );
    }
    let keys = read_master_keys(&settings.key_file())?;
    reach(&location).await?;
    Catalog::open_as_it_is(&location, keys, clock()).await.map_err(with_advice)
}

pub(crate) fn read_master_keys(file: &std::path::Path) -> Result<MasterKeys> {
    MasterKeys::parse(&input::text(file)?).with_context(|| file.display().to_string())
}

/// A migration may take long, so only the connection is given a deadline.
async fn reach(location: &Location) -> Result<()> {
    let advice = "check that PostgreSQL runs and has the database, and PLAYHEAD_CATALOG_URL. Another machine must show \
                  a trusted TLS certificate, unless the URL sets sslrootcert or sslmode";
    let reached = timeout(CONNECT_TIMEOUT, location.reach()).await;
    reached.map_err(|_| anyhow!("the catalog does not answer; {advice}"))?.map_err(|error| anyhow!("{error}; {advice}"))
}

fn with_advice(error: Error) -> anyhow::Error {
    match error {
        Error::UnknownMasterKeys => anyhow!(
            "the catalog was made with other master keys; point PLAYHEAD_MASTER_KEYS_FILE at the {MASTER_KEYS} of its \
             first start, or of its last rotation"
        ),
        error => anyhow!("{error}"),
    }
}

/// Tests move a debug build's clock. A release build must not let a variable expire everything.
pub(super) fn clock() -> Clock {
    let number = |name| std::env::var(name).ok().filter(|_| cfg!(debug_assertions))?.parse::<u32>().ok();
    let clock = match number("PLAYHEAD_CLOCK_STOPPED_AT") {
        Some(seconds) => Clock::stopped_at(Timestamp(i64::from(seconds) * 1000)),
        None => Clock::default(),
    };
    clock.advance(Duration::from_secs(number("PLAYHEAD_CLOCK_AHEAD_SECONDS").unwrap_or_default().into()));
    clock
}

async fn open_lake(settings: &Settings, catalog: &Catalog) -> Result<Lake> {
    let place = settings.store()?;
    let lake = async {
        Lake::open(Store::open(&place)?, catalog.files(), catalog.recordings(), catalog.clock().clone()).await
    };
    lake.await.map_err(|error| anyhow!("{place}: {error}; see PLAYHEAD_STORE_URL"))
}

/// Also gives a name by which the catalog knows the log again.
async fn open_log(
    settings: &Settings,
    folder_id: &str,
    node: &str,
) -> Result<(String, Arc<dyn Log>, Option<Arc<KafkaLog>>)> {
    let Some(kafka) = settings.kafka(node)? else {
        let log = EmbeddedLog::open(&settings.data.join(LOG)).await.map_err(|error| anyhow!("{error}"))?;
        return Ok((format!("{EMBEDDED_LOG} of the data folder whose {NODE_ID} is {folder_id}"), Arc::new(log), None));
    };
    let name = format!("the Kafka topics with the prefix {}", kafka.prefix);
    let brokers = kafka.brokers.clone();
    let log = Arc::new(KafkaLog::open(kafka).await.map_err(|error| match error {
        playhead_log::Error::Setting { .. } | playhead_log::Error::TooFewBrokers { .. } => anyhow!("{error}"),
        error => anyhow!(
            "{error}; check that a broker runs at {brokers} and takes these --kafka settings, or unset \
             PLAYHEAD_KAFKA_BROKERS to use the embedded log"
        ),
    })?);
    Ok((name, log.clone(), Some(log)))
}
