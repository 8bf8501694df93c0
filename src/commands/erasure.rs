use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use playhead_contract::operations::{
    ErasuresGet, ErasuresList, LARGEST_PAGE,
    erasures::{self, Erased, Stage},
};
use playhead_model::ErasureId;

use crate::{
    client::{Client, ClientOptions},
    output,
};

/// After this long a person is told what it waits for.
const WAIT_MS: u64 = 5000;

#[derive(Args)]
pub(crate) struct Erasure {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// List erasures, newest first
    List,
    /// Show one; with --json, its receipt once there is one
    Show {
        id: ErasureId,
        /// Return once the bytes are gone
        #[arg(long)]
        wait: bool,
    },
}

impl Erasure {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let Action::Show { id, wait } = self.action else { return list(&client, self.options.json).await };
        let erasure = client.call::<ErasuresGet>(&erasures::Get { erasure_id: id, wait_ms: None }).await?;
        show(if wait { finished(&client, erasure).await? } else { erasure }, self.options.json)
    }
}

pub(super) async fn finished(client: &Client, mut erasure: erasures::Erasure) -> Result<erasures::Erasure> {
    let input = erasures::Get { erasure_id: erasure.tombstone.id, wait_ms: Some(WAIT_MS) };
    let mut told = String::new();
    while erasure.receipt.is_none() {
        let resumes =
            || format!("the server goes on when it is back; see `playhead erasure show {}`", input.erasure_id);
        erasure = client.call::<ErasuresGet>(&input).await.with_context(resumes)?;
        let reason = erasure.waiting_for.as_deref().unwrap_or("a server with the exporter role");
        if erasure.receipt.is_none() && reason != told {
            output::note(&format!("It is hidden. The receipt waits for {reason}."));
            told = reason.into();
        }
    }
    Ok(erasure)
}

pub(super) fn show(erasure: erasures::Erasure, json: bool) -> Result<()> {
    match (json, &erasure.receipt) {
        (true, Some(receipt)) => return Ok(output::line(receipt.as_str())?),
        (true, None) => return Ok(output::json_lines([erasure])?),
        (false, _) => {}
    }
    let (id, erased) = (erasure.tombstone.id, &erasure.tombstone.erased);
    let what = counts(erased);
    output::line(&match erasure.state {
        Stage::Planned => format!("This would erase {what}."),
        Stage::Erasing => {
            format!("Erasing {what}, which no read finds any more. `playhead erasure show {id} --wait` waits for it.")
        }
        Stage::Erased => format!("Erased {what}. `playhead erasure show {id} --json` prints the signed receipt."),
    })?;
    erased.threads.iter().try_for_each(|id| output::line(&format!("thread     {id}")))?;
    erased.assets.iter().try_for_each(|id| output::line(&format!("media      {id}")))?;
    Ok(erased.recordings.iter().try_for_each(|id| output::line(&format!("recording  {id}")))?)
}

fn counts(erased: &Erased) -> String {
    let all = [
        (erased.threads.len(), "thread"),
        (erased.recordings.len(), "recording"),
        (erased.assets.len(), "media file"),
        (erased.archives.len(), "diagnostic archive"),
        (erased.packets.len(), "diagnostic packet"),
    ];
    let mut parts: Vec<_> =
        all.into_iter().filter(|it| it.0 > 0).map(|(count, noun)| output::counted(count as u64, noun)).collect();
    if !erased.cleared_threads.is_empty() {
        parts.push(format!("the text of {}", output::counted(erased.cleared_threads.len() as u64, "shared thread")));
    }
    if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
}

async fn list(client: &Client, json: bool) -> Result<()> {
    let mut page =
        erasures::List { project_id: client.named_project().await?, offset: Some(0), limit: Some(LARGEST_PAGE) };
    let mut all = Vec::new();
    while page.offset.is_some() {
        let listed = client.call::<ErasuresList>(&page).await?;
        page.offset = listed.next_offset;
        all.extend(listed.items);
    }
    let row = |erasure: erasures::Erasure| {
        let it = erasure.tombstone;
        let cells = [it.id.to_string(), it.requested_at.to_string(), it.scope.to_string(), erasure.state.to_string()];
        cells.into_iter().chain([counts(&it.erased), erasure.waiting_for.unwrap_or_default()]).collect()
    };
    Ok(output::rows(json, &["id", "requested", "scope", "state", "covers", "waits for"], all, row)?)
}
