//! One data folder through many lives of the server, each of which ends in a crash or a power cut.

use std::{cell::RefCell, collections::BTreeMap, path::Path, time::Duration};

use playhead::{Node, Options, Settings};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::json;
use tokio::time::sleep;

use crate::{
    checks,
    clients::{ADMIN_KEY, Api, Clients},
    disk::{Disk, Outage},
    machine,
    system_calls::for_real,
    visitors::Visitors,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    /// The process dies in the middle of its writes, and the kernel keeps them.
    Crash,
    PowerCut,
    CatalogFails,
    LogFails,
    LakeFails,
    DiskFull,
    DiskSlow,
    /// Longer than an upload may take.
    Freeze,
}

const FAULTS: [Fault; 10] = {
    use Fault::*;
    [Crash, Crash, PowerCut, PowerCut, CatalogFails, LogFails, LakeFails, DiskFull, DiskSlow, Freeze]
};

struct World {
    settings: Settings,
    random: StdRng,
    faults_left: u64,
    met: BTreeMap<Fault, u32>,
}

/// Panics at a violation, and otherwise gives a summary.
pub(crate) fn run(seed: u64, faults: u64) -> String {
    if let Ok(filter) = std::env::var("SIMULATION_LOG") {
        tracing_subscriber::fmt().with_env_filter(filter).with_ansi(false).without_time().init();
    }
    // Each file that the disk knows stays open until the next power cut.
    rlimit::increase_nofile_limit(1 << 16).unwrap();
    // The metrics measure the processor's counter against the clock once, for which that must run.
    metrics_exporter_prometheus::PrometheusBuilder::new().build_recorder();
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let root = folder.path().to_owned();
    let in_a_new_thread = std::thread::Builder::new().stack_size(playhead_runtime::STACK_BYTES);
    in_a_new_thread.spawn(move || simulate(&root, seed, faults)).unwrap().join().unwrap()
}

fn simulate(root: &Path, seed: u64, faults: u64) -> String {
    machine::install(Disk::new(root), seed);
    let options = json!({"data": root.join("data"), "admin_key": ADMIN_KEY, "compact_seconds": 3, "sweep_seconds": 20});
    let settings = serde_json::from_value::<Options>(options).unwrap().resolve().unwrap();
    let mut world = World { settings, random: StdRng::seed_from_u64(!seed), faults_left: faults, met: BTreeMap::new() };

    let (project, first_cursor, key) = machine::run(async {
        let node = Node::start(&world.settings).await.unwrap();
        let api = Api(node.router.clone());
        let project = api.call("projects.list", json!({})).await.1["items"][0]["id"].take();
        let key = api.call("keys.create", json!({"role": "recorder", "projectIds": [project]})).await.1["key"].take();
        (project, api.call("recordings.list", json!({})).await.1["cursor"].take(), key.as_str().unwrap().to_owned())
    });
    let random = RefCell::new(StdRng::from_rng(&mut world.random));
    let clients = Clients {
        entries: RefCell::default(),
        random,
        project,
        visitors: Visitors { key, visits: RefCell::default() },
    };

    let mut ended_by = Some(Fault::PowerCut);
    while let Some(fault) = ended_by {
        tracing::info!(?fault, "starting again");
        machine::with(|machine| {
            if fault == Fault::PowerCut {
                machine.disk.cut_power(&mut world.random);
            }
            machine.disk.start_process();
        });
        ended_by =
            machine::run(world.live(&clients, async |api| checks::of_answers(api, &clients, &first_cursor).await));
    }
    // A receipt must hold through a power cut too.
    machine::with(|machine| machine.disk.cut_power(&mut world.random));
    let entries = clients.entries.into_inner();
    let visits = clients.visitors.visits.into_inner();
    for_real(|| checks::of_files(root, &entries, &visits));
    let segments: usize = visits.iter().map(|visit| visit.acknowledged.len()).sum();

    let acknowledged = entries.iter().filter(|it| it.is_acknowledged).count();
    let erased = entries.iter().filter(|it| it.erasure.is_some()).count();
    assert!(acknowledged > erased && segments > 0, "the clients got nothing done");
    format!(
        "{} uploads, {acknowledged} acknowledged, {erased} erased, {segments} segments, {} disk calls failed, {:?}, trace {:016x}",
        entries.len(),
        machine::with(|machine| machine.disk.failed_calls),
        world.met,
        machine::digest()
    )
}

impl World {
    /// Gives the fault that ended this life, or `None` after the last fault and the checks.
    async fn live(&mut self, clients: &Clients, check: impl AsyncFnOnce(&Api)) -> Option<Fault> {
        // Some lives end while they are still recovering from the last.
        let early_end = self.random.random_bool(0.1).then(|| self.next_among(&FAULTS[..4])).flatten();
        if early_end.is_some() {
            let calls = self.random.random_range(0..12);
            machine::with(|machine| machine.disk.kill_process_after(calls));
        }
        let started = Node::start(&self.settings).await;
        if early_end.is_some() {
            return early_end;
        }
        let mut node = started.expect("the server does not start");
        let api = Api(node.router.clone());
        let whole_life = async {
            let end = tokio::select! {
                biased;
                end = self.inject_faults() => end,
                () = clients.work(&api) => unreachable!("the clients never rest"),
            };
            if end.is_none() {
                check(&api).await;
            }
            end
        };
        tokio::select! {
            biased;
            end = whole_life => end,
            () = node.failure() => panic!("a stage has stopped"),
        }
    }

    fn next_among(&mut self, faults: &[Fault]) -> Option<Fault> {
        self.faults_left = self.faults_left.checked_sub(1)?;
        let fault = *faults.choose(&mut self.random)?;
        *self.met.entry(fault).or_default() += 1;
        Some(fault)
    }

    /// Until one ends the process. That may come while the fault before it still lasts.
    async fn inject_faults(&mut self) -> Option<Fault> {
        loop {
            if self.random.random_bool(0.7) {
                heal();
                self.pause(0..1000).await;
            }
            let Some(fault) = self.next_among(&FAULTS) else {
                heal();
                return None;
            };
            tracing::info!(?fault, "injecting");
            let chance = *[1.0, 0.3, 0.05].choose(&mut self.random).unwrap();
            let fail = |part, errno| machine::with(|it| it.disk.outage = Some(Outage { part, errno, chance }));
            match fault {
                Fault::Crash | Fault::PowerCut => {
                    let calls = self.random.random_range(0..400);
                    machine::with(|machine| machine.disk.kill_process_after(calls));
                    while !machine::with(|machine| machine.disk.is_process_dead()) {
                        self.pause(20..21).await;
                    }
                    return Some(fault);
                }
                Fault::CatalogFails => fail("catalog.sqlite", libc::EIO),
                Fault::LogFails => fail("log.sqlite", libc::EIO),
                Fault::LakeFails => fail("lake", libc::EIO),
                Fault::DiskFull => fail("", libc::ENOSPC),
                Fault::DiskSlow => machine::with(|machine| machine.slowness = 0.7),
                Fault::Freeze => machine::advance(Duration::from_secs(self.random.random_range(1..130))),
            }
            self.pause(200..2500).await;
        }
    }

    async fn pause(&mut self, ms: std::ops::Range<u64>) {
        sleep(Duration::from_millis(self.random.random_range(ms))).await;
    }
}

/// Even a sound disk is slow now and then, which varies the order of events.
fn heal() {
    machine::with(|machine| (machine.disk.outage, machine.slowness) = (None, 0.02));
}
