//! A server without its port: the back ends, the routes and the background work.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Result;
use axum::Router;
use futures::FutureExt;
use playhead_catalog::Catalog;
use playhead_consumer::Health;
use playhead_model::{AttemptId, Projects, Recording, Topic};
use playhead_notifier::Notifier;
use playhead_runtime::{Handover, Overdraft};
use tokio::{task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

use super::{
    back_ends::BackEnds,
    data_folder::{ADMIN_KEY, DataFolder},
    routes,
    settings::{self, Role, Settings},
    work,
};

/// With the time for requests, they stay within the 30 seconds that supervisors usually allow. What is cut short is
/// delivered again.
const PIPELINE_DRAIN: Duration = Duration::from_secs(7);
const LAST_STEP: Duration = Duration::from_secs(3);

pub struct Node {
    pub router: Router,
    /// Unless it is known only to whoever set it at an earlier start.
    pub(super) admin_key: Option<String>,
    pub(super) folder: DataFolder,
    catalog: Catalog,
    runs_whole_pipeline: bool,
    work: JoinSet<()>,
    stop_work: CancellationToken,
}

/// The program that a node runs in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Host {
    Playhead,
    /// It cannot be started as a SQL worker.
    Other,
}

/// What the routes and the background work have in common.
#[derive(Clone)]
pub(super) struct Shared {
    pub(super) host: Host,
    pub(super) back_ends: BackEnds,
    pub(super) notifier: Arc<Notifier>,
    pub(super) data: PathBuf,
    pub(super) overdraft: Overdraft,
    pub(super) to_sanitizer: Handover<AttemptId, Recording>,
    /// Of each topic's consumer.
    pub(super) health: BTreeMap<Topic, Health>,
}

impl Node {
    pub async fn start(settings: &Settings) -> Result<Self> {
        Self::start_in(Host::Other, DataFolder::hold(&settings.data).await?, settings, CancellationToken::new()).await
    }

    pub(super) async fn start_in(
        host: Host,
        folder: DataFolder,
        settings: &Settings,
        draining: CancellationToken,
    ) -> Result<Self> {
        let back_ends = BackEnds::open(settings, &folder).await?;
        let admin_key = prepare_first_use(settings, &folder, &back_ends).await?;
        let catalog = back_ends.catalog.clone();
        warn_of_outdated(&catalog).await?;
        warn_if_locked_out(&catalog).await?;

        let health = Topic::ALL.iter().map(|topic| (*topic, Health::default())).collect();
        let notifier = Arc::new(routes::notifier(settings, &back_ends)?);
        let shared = Shared {
            host,
            back_ends,
            notifier,
            data: settings.data.clone(),
            overdraft: Overdraft::default(),
            to_sanitizer: work::handover_to(Role::Sanitizer, settings),
            health,
        };
        let router = routes::router(settings, &shared, draining)?;
        let stop_work = CancellationToken::new();
        let work = work::start(settings, &shared, &stop_work);
        let runs_whole_pipeline = settings.has(Role::Sanitizer) && settings.has(Role::Indexer);
        Ok(Self { router, admin_key, folder, catalog, runs_whole_pipeline, work, stop_work })
    }

    /// Returns if a part of the background work ends by itself.
    pub async fn failure(&mut self) {
        self.work.join_next().await;
    }

    /// Call it once no request is under way.
    pub(super) async fn stop(self) {
        let Self { router, catalog, mut work, .. } = self;
        // That ends the SQL workers, which have the catalog open.
        drop(router);
        if self.runs_whole_pipeline {
            let _ = timeout(PIPELINE_DRAIN, finish_accepted(&catalog)).await;
        }
        self.stop_work.cancel();
        let _ = timeout(LAST_STEP, async { while work.join_next().await.is_some() {} }).await;
        let _ = timeout(LAST_STEP, catalog.leases().give_up_leases().then(|_| catalog.close())).await;
    }
}

async fn warn_of_outdated(catalog: &Catalog) -> Result<()> {
    let recordings = catalog.projects().count_outdated(None).await?;
    if recordings > 0 {
        tracing::warn!(recordings, "only older detectors have read these; run `playhead policy apply` in each project");
    }
    Ok(())
}

async fn warn_if_locked_out(catalog: &Catalog) -> Result<()> {
    let now = catalog.clock().now();
    if !catalog.access().keys(&Projects::All).await?.iter().any(|key| key.administers_all() && key.works_at(now)) {
        tracing::warn!("no administrator's key works; to get one, start with a new secret in PLAYHEAD_ADMIN_KEY");
    }
    Ok(())
}

/// Makes the default project and the administrator's key, and gives that key.
async fn prepare_first_use(settings: &Settings, folder: &DataFolder, back_ends: &BackEnds) -> Result<Option<String>> {
    let BackEnds { catalog, ledger, .. } = back_ends;
    let review = routes::review(back_ends);
    review.ensure_default_project().await?;
    let key = match &settings.admin_key {
        Some(key) => key.clone(),
        None if folder.path(ADMIN_KEY).exists() || catalog.access().keys(&Projects::All).await?.is_empty() => {
            folder.read_or_make(ADMIN_KEY, || playhead_keys::generate_secret() + "\n")?
        }
        None => return Ok(None),
    };
    settings::check_admin_key(&key)?;
    let is_set = settings.admin_key.is_some();
    if review.add_administrator(&key, is_set).await? && !is_set {
        tracing::info!(file = %folder.path(ADMIN_KEY).display(), "made the administrator's key");
    }
    ledger.copy_new().await?;
    Ok(Some(key))
}

async fn finish_accepted(catalog: &Catalog) {
    let until = catalog.clock().now();
    while catalog.recordings().count_in_flight(until).await.is_ok_and(|count| count > 0) {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
