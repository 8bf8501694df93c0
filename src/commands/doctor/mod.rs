//! Checks a deployment, given a server's settings. It changes nothing but one object that it writes and deletes.

mod kafka;
mod objects;
mod stalls;

use anyhow::{Result, anyhow};
use clap::Args;
use playhead_catalog::{Catalog, Refusal};
use playhead_model::{DETECTOR_VERSION, Topic};
use serde::Serialize;

use crate::{
    output,
    server::{Certificate, Options, Role, Settings, data_folder, existing_catalog, read_master_keys},
};

#[derive(Args)]
#[command(after_help = "Give it a server's settings. Its status is 1 if a check fails; a warning does not.")]
pub(crate) struct Doctor {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Warning,
    Failed,
    /// It needs what another check has found wanting.
    Skipped,
}

type Finding = (Verdict, String);

#[derive(Serialize)]
struct Line {
    check: String,
    verdict: Verdict,
    detail: String,
}

#[derive(Default)]
struct Report(Vec<Line>);

impl Doctor {
    pub(crate) async fn run(self) -> Result<bool> {
        let settings = self.options.resolve()?;
        let mut report = Report::default();
        let catalog = report.opened("catalog", existing_catalog(&settings).await);
        report.add_if(catalog.as_ref(), "master keys", async |it| master_keys(&settings, it).await).await;
        kafka::check(&settings, &mut report).await;
        objects::check(&settings, catalog.as_ref(), &mut report).await;
        stalls::check(&settings, catalog.as_ref(), &mut report).await;
        report.add_if(catalog.as_ref(), "detectors", detectors).await;
        if let Some(certificate) = Certificate::of(&settings).transpose() {
            report.add("tls", certificate.map(|_| ok("the key fits the certificate")));
        }
        if let Some(cluster) = settings.cluster()? {
            report.opened("ballista", cluster.check().await.map_err(|failure| anyhow!(failure)));
        }
        for left in data_folder::set_aside(&settings.data) {
            report.add("restore", Ok(warning(format!("no erasure reaches {}; delete it", left.display()))));
        }
        if let Some(catalog) = &catalog
            && catalog.governance().awaits_confirmation().await.unwrap_or_default()
        {
            report.add("restore", Ok(warning(Refusal::RestoreUnconfirmed.to_string())));
        }
        report.print(self.json)?;
        Ok(report.0.iter().all(|line| line.verdict != Verdict::Failed))
    }
}

impl Report {
    fn add(&mut self, check: &str, finding: Result<Finding>) {
        let (verdict, detail) = finding.unwrap_or_else(|error| failed(error.to_string()));
        self.0.push(Line { check: check.into(), verdict, detail });
    }

    async fn add_if<T>(&mut self, needed: Option<T>, check: &str, look: impl AsyncFnOnce(T) -> Result<Finding>) {
        match needed {
            Some(needed) => self.add(check, look(needed).await),
            None => self.add(check, Ok((Verdict::Skipped, "it needs what has failed above".into()))),
        }
    }

    fn opened<T>(&mut self, check: &str, outcome: Result<T>) -> Option<T> {
        self.add(check, outcome.as_ref().map(|_| ok("it answers")).map_err(|error| anyhow!("{error:#}")));
        outcome.ok()
    }

    fn print(&self, json: bool) -> Result<(), output::Error> {
        if json {
            return output::json_lines(&self.0);
        }
        self.0.iter().try_for_each(|Line { check, verdict, detail }| {
            let verdict = ["ok", "warning", "FAILED", "skipped"][*verdict as usize];
            output::line(&output::printable(&format!("{verdict:8} {check}: {detail}")))
        })
    }
}

fn ok(detail: impl Into<String>) -> Finding {
    (Verdict::Ok, detail.into())
}

fn warning(detail: impl Into<String>) -> Finding {
    (Verdict::Warning, detail.into())
}

fn failed(detail: impl Into<String>) -> Finding {
    (Verdict::Failed, detail.into())
}

async fn master_keys(settings: &Settings, catalog: &Catalog) -> Result<Finding> {
    catalog.deployment().check_wrapping_keys().await?;
    let missing = catalog.deployment().purposes_with_missing_keys().await?;
    let needs_raw = settings.has(Role::Ingest) || settings.has(Role::Sanitizer);
    Ok(match (needs_raw, read_master_keys(&settings.key_file())?.opens(Topic::Raw)) {
        _ if !missing.is_empty() => failed(format!(
            "the file lacks keys that are in use ({}); take that of the last rotation",
            missing.join(", ")
        )),
        (true, false) => failed("the file has no raw key, which the ingest and sanitizer roles need"),
        (false, true) => warning("these roles need no raw key; see `playhead master-keys without-raw`"),
        _ => ok("the file has each key that these roles need"),
    })
}

async fn detectors(catalog: &Catalog) -> Result<Finding> {
    Ok(match catalog.projects().count_outdated(None).await? {
        0 => ok(format!("version {DETECTOR_VERSION} has read every recording")),
        count => warning(format!(
            "version {DETECTOR_VERSION} has not read {}; run `playhead policy apply` in each project",
            output::counted(count, "recording")
        )),
    })
}
