use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args};
use playhead_contract::operations::{
    ProjectsDelete, RecordingsDelete, SessionsDelete, SubjectsDelete, ThreadsDelete,
    erasures::{Erasure, OfProject, OfRecording, OfSession, OfSubject, OfThread},
};
use playhead_model::{RecordingId, ThreadId};

use super::{erasure, subject};
use crate::{
    client::{Client, ClientOptions},
    output,
};

#[derive(Args)]
#[command(group = ArgGroup::new("target").required(true))]
pub(crate) struct Delete {
    /// A recording, with its video and saved frames
    #[arg(group = "target")]
    id: Option<RecordingId>,
    /// A thread, and all that is on it
    #[arg(long, value_name = "ID", group = "target")]
    thread: Option<ThreadId>,
    /// A visitor's session in the project, with the segments that it has yet to send
    #[arg(long, value_name = "ID", group = "target")]
    session: Option<String>,
    /// A person's sessions, threads, recordings and media in the project
    #[arg(long, value_name = "ID", group = "target")]
    subject: Option<String>,
    /// The project that --project names, and all that is in it
    #[arg(long, group = "target")]
    whole_project: bool,
    /// Only show what would go
    #[arg(long)]
    dry_run: bool,
    /// Return once the bytes are gone, with the receipt
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    options: ClientOptions,
}

impl Delete {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        // An id finds its own project, which must not be another than the one that is named.
        if let Some(project) = client.named_project().await?.filter(|_| self.id.is_some() || self.thread.is_some()) {
            let plan = self.request(&client, true).await?;
            ensure!(
                plan.tombstone.project_id == project,
                "it is not in the project that --project names; nothing was erased"
            );
        }
        let mut begun = self.request(&client, self.dry_run).await?;
        if self.wait && !self.dry_run {
            begun = erasure::finished(&client, begun).await?;
        }
        if self.subject.is_some() && begun.tombstone.erased.is_empty() {
            output::note(subject::NOTHING_FOUND);
        }
        let holds: Vec<_> = begun.holds.iter().map(|hold| hold.id.to_string()).collect();
        erasure::show(begun, self.options.json)?;
        if !holds.is_empty() {
            bail!("a legal hold would block this erasure: {}; see `playhead hold list`", holds.join(", "));
        }
        Ok(())
    }

    async fn request(&self, client: &Client, dry_run: bool) -> Result<Erasure> {
        if let Some(session_id) = self.session.clone() {
            let project_id = client.project().await?.id;
            return client.call::<SessionsDelete>(&OfSession { project_id, session_id, dry_run }).await;
        }
        match (self.id, self.thread, self.subject.clone()) {
            (Some(recording_id), ..) => client.call::<RecordingsDelete>(&OfRecording { recording_id, dry_run }).await,
            (_, Some(thread_id), _) => client.call::<ThreadsDelete>(&OfThread { thread_id, dry_run }).await,
            (.., Some(subject_id)) => {
                let project_id = subject::project_to_erase(client, &subject_id).await?;
                client.call::<SubjectsDelete>(&OfSubject { project_id, subject_id, dry_run }).await
            }
            _ => {
                let project_id = client.named_project().await?.context("--whole-project needs --project")?;
                client.call::<ProjectsDelete>(&OfProject { project_id, dry_run }).await
            }
        }
    }
}
