use anyhow::Result;
use clap::{Args, Subcommand};
use playhead_contract::operations::{
    LARGEST_PAGE, NotesCreate, NotesList, ThreadsGet, ThreadsList, ThreadsReply,
    threads::{self, Comment},
};
use playhead_model::{KeyId, Text, ThreadId};

use crate::{
    client::{Client, ClientOptions},
    input, output,
};

#[derive(Args)]
pub(crate) struct Thread {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: ClientOptions,
}

#[derive(Subcommand)]
enum Action {
    /// List the project's threads, newest first
    List,
    /// Print a thread and its discussion
    Show { id: ThreadId },
    /// Add to the discussion; `-` is standard input
    Reply { id: ThreadId, text: String },
    /// Print the private notes, or add one
    Notes { id: ThreadId, text: Option<String> },
}

impl Thread {
    pub(crate) async fn run(self) -> Result<()> {
        let client = self.options.connect()?;
        let json = self.options.json;
        let idempotency_key = KeyId::generate().to_string();
        let body = |text| input::argument(text).map(|text| Text::from(text.as_str()));
        let notes = match self.action {
            Action::List => return list(&client, json).await,
            Action::Show { id } => {
                return show(client.call::<ThreadsGet>(&threads::Get { thread_id: id }).await?, json);
            }
            Action::Reply { id, text } => {
                let reply = threads::Reply { thread_id: id, revision: None, idempotency_key, body: body(text)? };
                return show(client.call::<ThreadsReply>(&reply).await?, json);
            }
            Action::Notes { id, text: None } => client.call::<NotesList>(&threads::Get { thread_id: id }).await?.items,
            Action::Notes { id, text: Some(text) } => {
                vec![
                    client
                        .call::<NotesCreate>(&threads::Note { thread_id: id, idempotency_key, body: body(text)? })
                        .await?,
                ]
            }
        };
        if json { Ok(output::json_lines(notes)?) } else { notes.into_iter().try_for_each(show_comment) }
    }
}

async fn list(client: &Client, json: bool) -> Result<()> {
    let project_id = Some(client.project().await?.id);
    let mut page = threads::List {
        project_id,
        draft: None,
        text: None,
        subject_id: None,
        offset: Some(0),
        limit: Some(LARGEST_PAGE),
    };
    let mut rows = Vec::new();
    while page.offset.is_some() {
        let listed = client.call::<ThreadsList>(&page).await?;
        page.offset = listed.next_offset;
        match json {
            true => output::json_lines(listed.items)?,
            false => rows.extend(listed.items.into_iter().map(|it| {
                let counts = [it.recording_count, it.assets.len(), it.replies.len()].map(|count| count.to_string());
                let body = format!("{}{}", if it.draft { "(draft) " } else { "" }, it.body.to_str());
                [it.id.to_string(), it.created_at.to_string()].into_iter().chain(counts).chain([body]).collect()
            })),
        }
    }
    Ok(if json { Ok(()) } else { output::table(&["id", "opened", "recordings", "media", "replies", "body"], rows) }?)
}

fn show(thread: threads::Thread, json: bool) -> Result<()> {
    if json {
        return Ok(output::json_lines([thread])?);
    }
    let [recordings, media] = [(thread.recording_count, "recording"), (thread.assets.len(), "media file")]
        .map(|(count, noun)| output::counted(count as u64, noun));
    output::line(&format!("{} {}: {recordings}, {media}\n", if thread.draft { "Draft" } else { "Thread" }, thread.id))?;
    output::note(&format!("`playhead list --thread {0}` and `playhead media list --thread {0}` name them.", thread.id));
    paragraph(&format!("{}, {}", thread.author.name, thread.created_at), &thread.body)?;
    thread.replies.into_iter().try_for_each(show_comment)
}

fn show_comment(comment: Comment) -> Result<()> {
    paragraph(&format!("{}, {}", comment.author.name, comment.created_at), &comment.body.try_into()?)
}

/// Indented, so that no text can pass for a heading.
fn paragraph(heading: &str, text: &Text) -> Result<()> {
    output::line(&output::printable(heading))?;
    Ok(text.to_str().lines().try_for_each(|line| output::line(&format!("  {}", output::printable(line))))?)
}
