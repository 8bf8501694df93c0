//! `playhead policy test`. It prints the secrets themselves, and so runs on the user's machine.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Args;
use playhead_contract::operations::{PoliciesGet, policies};
use playhead_formats::import;
use playhead_redact::{Engine, Surroundings};
use playhead_runtime::compute;
use serde::Serialize;

use super::redact::engine_of_file;
use crate::{client::ClientOptions, input, output};

#[derive(Args)]
pub(super) struct Test {
    /// Recording v1, rrweb or HAR files
    #[arg(value_name = "FILE", required_unless_present = "policy")]
    files: Vec<PathBuf>,
    /// A policy in TOML to try, which needs no server [default: the project's]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

/// The same text, removed by the same rule in the same channel.
#[derive(Serialize)]
struct Finding {
    file: String,
    rule: String,
    channel: String,
    /// Of the first event that holds it.
    seq: Option<u32>,
    count: u32,
    text: String,
}

impl Test {
    pub(super) async fn run(self, options: &ClientOptions) -> Result<bool> {
        let engine = match &self.policy {
            Some(path) => engine_of_file(path)?,
            None => {
                let client = options.connect()?;
                let current = policies::Get { project_id: client.project().await?.id, version: None };
                let policy = client.call::<PoliciesGet>(&current).await?;
                Engine::compile(&policy.source, policy.version)?
            }
        };
        if self.files.is_empty() {
            output::note("The policy is valid. Give a file to see what it would remove.");
        }
        let mut succeeded = true;
        for path in self.files {
            let engine = engine.clone();
            let file = path.clone();
            match compute(move || findings(&engine, &file)).await? {
                Ok(findings) if options.json => output::json_lines(findings)?,
                Ok(findings) => show(&path, findings)?,
                Err(error) => {
                    let is_policy = path.extension().is_some_and(|extension| extension == "toml");
                    let hint = if is_policy { "; a policy goes after --policy" } else { "" };
                    output::complain(&format!("{}: {error:#}{hint}", path.display()));
                    succeeded = false;
                }
            }
        }
        Ok(succeeded)
    }
}

fn findings(engine: &Engine, path: &Path) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut places = HashMap::new();
    engine.sanitize_within(import::read(input::bytes(path)?)?.recording, Surroundings::default(), |removal| {
        let key = (removal.rule.to_owned(), removal.channel.to_owned(), removal.text.to_owned());
        let place = *places.entry(key).or_insert_with_key(|key| {
            let (rule, channel, text) = key.clone();
            findings.push(Finding {
                file: path.to_string_lossy().into(),
                rule,
                channel,
                seq: removal.seq,
                count: 0,
                text,
            });
            findings.len() - 1
        });
        findings[place].count += 1;
    })?;
    Ok(findings)
}

fn show(path: &Path, findings: Vec<Finding>) -> Result<()> {
    let total = output::counted(findings.iter().map(|finding| u64::from(finding.count)).sum(), "span");
    output::line(&format!("{}: {total} would go", output::printable(&path.to_string_lossy())))?;
    let row = |it: Finding| {
        vec![it.rule, it.channel, it.seq.map(|seq| seq.to_string()).unwrap_or_default(), it.count.to_string(), it.text]
    };
    if !findings.is_empty() {
        output::table(&["rule", "channel", "seq", "count", "text"], findings.into_iter().map(row))?;
    }
    Ok(())
}
