use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{
    SessionsFlush, SessionsGet, SessionsList,
    recordings::LARGEST_LIST_PAGE,
    sessions::{self, Session, SessionRecording, WholeSession},
};
use playhead_model::ProjectId;

use crate::{
    client::{Client, ClientOptions},
    output,
};

#[derive(Args)]
pub(crate) struct Sessions {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// List sessions, newest first
    List {
        /// Only those of this person
        #[arg(long, value_name = "ID")]
        subject: Option<String>,
        /// Stop after this many
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
    },
    /// Show a session's recordings and gaps
    Show { id: String },
    /// Return once all that a session has sent is readable
    Flush { id: String },
}

impl Sessions {
    pub(crate) async fn run(self) -> Result<()> {
        let (client, json) = (self.options.connect()?, self.options.json);
        let project_id = client.project().await?.id;
        match self.action {
            Action::List { subject, limit } => {
                let header = ["id", "state", "started", "seconds", "tabs", "events", "url"];
                Ok(output::rows(json, &header, list(&client, project_id, subject, limit).await?, row)?)
            }
            Action::Show { id } => {
                let input =
                    sessions::Get { project_id: Some(project_id), session_id: Some(id), thread_id: None, flush: None };
                let whole = client.call::<SessionsGet>(&input).await?;
                Ok(if json { output::json_lines([whole]) } else { show(whole) }?)
            }
            Action::Flush { id } => {
                let flushed = client.call::<SessionsFlush>(&sessions::Named { project_id, session_id: id }).await?;
                let rejected = flushed.rejected_recordings as u64;
                if json {
                    output::json_lines([flushed])?;
                }
                let rejected = (rejected > 0).then(|| output::counted(rejected, "recording"));
                rejected.map_or(Ok(()), |count| {
                    anyhow::bail!("{count} cannot be read; see `playhead list --state rejected`")
                })
            }
        }
    }
}

async fn list(client: &Client, project: ProjectId, subject_id: Option<String>, most: usize) -> Result<Vec<Session>> {
    let (mut all, mut after) = (Vec::new(), None);
    while all.len() < most {
        let limit = Some((most - all.len()).min(LARGEST_LIST_PAGE));
        let input = sessions::List { project_id: Some(project), subject_id: subject_id.clone(), after, limit };
        let page = client.call::<SessionsList>(&input).await?;
        all.extend(page.items);
        after = page.next_after;
        if after.is_none() {
            break;
        }
    }
    Ok(all)
}

fn row(it: Session) -> Vec<String> {
    let Some(started) = it.started_at else {
        return [&it.session_id, it.state.as_str(), "not yet cut", "", "", "", ""].map(String::from).into();
    };
    let counts = [it.duration_ms / 1000, it.tab_count as u64, it.event_count].map(|count| count.to_string());
    [it.session_id, it.state.to_string(), started.into()]
        .into_iter()
        .chain(counts)
        .chain([it.url.unwrap_or_default()])
        .collect()
}

fn show(WholeSession { session, tabs, recordings }: WholeSession) -> Result<(), output::Error> {
    output::line(&format!("The session is {}. Its thread is {}.\n", session.state, session.thread_id))?;
    let row = |it: SessionRecording| {
        let (seconds, segments) =
            (format!("{:.1}", f64::from(it.duration_ms) / 1000.0), format!("{}-{}", it.first_index, it.last_index));
        vec![it.id.to_string(), it.tab_id, segments, it.state.to_string(), it.started_at, seconds, it.url]
    };
    output::table(
        &["recording", "tab", "segments", "state", "started", "seconds", "url"],
        recordings.into_iter().map(row),
    )?;
    let gaps = tabs.iter().flat_map(|tab| {
        tab.gaps.iter().map(|gap| vec![tab.tab_id.clone(), format!("{}-{}", gap.from_index, gap.to_index)])
    });
    let gaps: Vec<_> = gaps.collect();
    if gaps.is_empty() {
        Ok(())
    } else {
        output::line("").and_then(|()| output::table(&["tab", "missing segments"], gaps))
    }
}
