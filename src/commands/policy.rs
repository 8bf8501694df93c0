use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use playhead_contract::operations::{PoliciesApply, PoliciesGet, PoliciesProgress, PoliciesSet, policies, projects};

use super::policy_test::Test;
use crate::{client::ClientOptions, input, output};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Args)]
pub(crate) struct Policy {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// Print the project's policy as TOML
    Show {
        /// An earlier version; 0 is the built-in policy
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Store a new version, for what is uploaded from now on
    Set {
        /// The policy in TOML; `-` is standard input
        file: PathBuf,
        /// The version that you edited, as `policy show` names it; needed if another key saved the current one
        #[arg(long, value_name = "N")]
        base_version: Option<u32>,
    },
    /// Show what would go from files, and by which rule; they stay on this machine
    Test(Test),
    /// Run the current policy over what is stored; this cannot be undone
    Apply {
        /// The version that you mean; needed if another key saved the current one
        #[arg(long, value_name = "N")]
        version: Option<u32>,
        /// Leave the server to it, and do not wait
        #[arg(long)]
        no_wait: bool,
    },
}

impl Policy {
    pub(crate) async fn run(self) -> Result<bool> {
        match self.action {
            Action::Show { version } => show(&self.options, version).await.map(|()| true),
            Action::Set { file, base_version } => set(&self.options, file, base_version).await.map(|()| true),
            Action::Test(test) => test.run(&self.options).await,
            Action::Apply { version, no_wait } => apply(&self.options, version, !no_wait).await,
        }
    }
}

async fn show(options: &ClientOptions, version: Option<u32>) -> Result<()> {
    let client = options.connect()?;
    let policy = client.call::<PoliciesGet>(&policies::Get { project_id: client.project().await?.id, version }).await?;
    if options.json {
        return Ok(output::json_lines([policy])?);
    }
    output::note(&match policy.author.zip(policy.created_at) {
        Some((author, time)) => format!("Version {}, set by {} at {time}", policy.version, author.name),
        None => "Version 0, the built-in policy".into(),
    });
    Ok(output::line(policy.source.strip_suffix('\n').unwrap_or(&policy.source))?)
}

async fn set(options: &ClientOptions, file: PathBuf, base_version: Option<u32>) -> Result<()> {
    let source = input::text(&file)?;
    let client = options.connect()?;
    let input = policies::Set { project_id: client.project().await?.id, source, base_version };
    let policy = client.call::<PoliciesSet>(&input).await.with_context(|| file.display().to_string())?;
    if options.json {
        return Ok(output::json_lines([policy])?);
    }
    let version = policy.version;
    Ok(output::line(&format!(
        "Version {version} applies to new uploads. `playhead policy apply --version {version}` runs it over what is stored."
    ))?)
}

async fn apply(options: &ClientOptions, version: Option<u32>, waits: bool) -> Result<bool> {
    let client = options.connect()?;
    let project = projects::Get { project_id: client.project().await?.id };
    let mut progress =
        client.call::<PoliciesApply>(&policies::Apply { project_id: project.project_id, version }).await?;
    let bar = output::progress(progress.recordings, "recordings");
    while waits && !progress.done {
        bar.set_length(progress.recordings);
        bar.set_position(progress.recordings - progress.recordings_left);
        bar.set_message(format!("({} threads and {} files to go)", progress.threads_left, progress.files_left));
        tokio::time::sleep(POLL_INTERVAL).await;
        let resumes = "the server goes on when it is back; `playhead policy apply` shows how far it is";
        progress = client.call::<PoliciesProgress>(&project).await.context(resumes)?;
    }
    bar.finish_and_clear();
    let version = progress.version;
    let recordings = output::counted(progress.recordings, "recording");
    match (options.json, progress.done) {
        (true, _) => output::json_lines([&progress])?,
        (false, false) => {
            output::line(&format!("Applying version {version}: {} of {recordings} to go.", progress.recordings_left))?
        }
        (false, true) if progress.failed.is_empty() => {
            output::line(&format!("Version {version} holds for {recordings}."))?
        }
        (false, true) => {}
    }
    for id in &progress.failed {
        output::complain(&format!("{id} could not be redacted again, and is as it was; see the server's log"));
    }
    Ok(progress.failed.is_empty())
}
