//! The worker's side: it runs one query after another, and ends when its server does.

use std::{io, os::fd::AsFd, sync::Arc, time::Duration};

use arrow::array::RecordBatch;
use bytes::Bytes;
use futures::TryStreamExt;
use playhead_catalog::{Narrowing, RecordingCatalog};
use playhead_contract::Statement;
use playhead_lake::Lake;
use playhead_model::{Json, Projects};
use playhead_runtime::exit_now;
use serde::de::DeserializeOwned;
use tokio::{
    net::unix::pipe,
    sync::{Mutex, mpsc},
};

use super::wire::{self, Job, Receiver, Reply, Sender, Setup, Wanted};
use crate::sql::{
    QueryError, Result, Rows,
    answer::{self, LARGEST_ANSWER},
    engine::{Engine, Threads},
    mistakes::of_arrow,
    portable,
    session::Session,
    tally::Tally,
};

/// The cache also changes between queries.
const TALLY_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone)]
struct Replies(Arc<Mutex<Sender<pipe::Sender>>>);

/// `open` gets what the server gave as [`WorkerSettings::back_ends`](super::WorkerSettings), and the bytes that a query
/// may work with. It returns only if standard input and output are no pipes.
pub async fn serve_queries<B: DeserializeOwned>(
    open: impl AsyncFnOnce(B, usize) -> Result<(RecordingCatalog, Lake), String>,
) -> io::Result<()> {
    let mut requests = Receiver::new(pipe::Receiver::from_owned_fd(io::stdin().as_fd().try_clone_to_owned()?)?);
    let replies = pipe::Sender::from_owned_fd(io::stdout().as_fd().try_clone_to_owned()?)?;
    let replies = Replies(Arc::new(Mutex::new(Sender::new(replies))));
    let Some((setup, _)) = requests.receive().await else { exit_now(0) };

    // It reads on while a query runs, so that a worker never outlives its server.
    let (sender, mut jobs) = mpsc::channel(1);
    tokio::spawn(async move {
        while let Some(job) = requests.receive::<Job>().await {
            let _ = sender.send(job).await;
        }
        exit_now(0)
    });

    let engine = match start(setup, open).await {
        Ok(engine) => Arc::new(engine),
        Err(cause) => {
            replies.send(Reply::End(Err(QueryError::WorkerLost(cause))), Bytes::new()).await;
            exit_now(1)
        }
    };
    let threads = Threads::start()?;
    if jobs.is_empty() {
        let _ = threads.run(rehearse(engine.clone())).await;
    }
    tokio::spawn(replies.clone().keep_sending(engine.tally.clone()));
    while let Some((job, parameters)) = jobs.recv().await {
        let outcome = threads.run(run(engine.clone(), job, parameters, replies.clone())).await;
        replies.send_counts(&engine.tally).await;
        replies.send(Reply::End(outcome), Bytes::new()).await;
    }
    Ok(())
}

async fn start<B: DeserializeOwned>(
    Setup { back_ends, memory, spill_folder, cluster }: Setup,
    open: impl AsyncFnOnce(B, usize) -> Result<(RecordingCatalog, Lake), String>,
) -> Result<Engine, String> {
    let back_ends = serde_json::from_value(back_ends).map_err(|_| "its settings cannot be read")?;
    let (recordings, lake) = open(back_ends, memory.working_bytes).await?;
    let engine = Engine::new(recordings, &lake, memory, Some(&spill_folder)).map_err(|error| error.to_string())?;
    Ok(Engine { cluster, ..engine })
}

/// A process runs any code slowly the first time. This reads no project, and is not counted.
async fn rehearse(engine: Arc<Engine>) -> Result<()> {
    let statement = Statement { query: include_str!("rehearsal.sql").into(), project: None, parameters: Vec::new() };
    let outcome = engine.session(Narrowing::to(Projects::Only(Vec::new()))).read(&statement, answer::collect).await;
    engine.tally.take();
    outcome.map(drop)
}

async fn run(engine: Arc<Engine>, job: Job, parameters: Bytes, replies: Replies) -> Result<()> {
    let parameters = wire::unpack(&parameters).map_err(of_arrow)?.iter().map(|it| it.column(0).clone()).collect();
    let statement = Statement { query: job.query, project: None, parameters };
    let session = Session { is_large: job.is_large, ..engine.session(Narrowing::to(job.projects)) };
    match job.wanted {
        Wanted::Description => {
            let described = session.describe(&statement).await?;
            for schema in [described.rows, described.parameters] {
                replies.send_batch(&RecordBatch::new_empty(portable::schema(&schema))).await?;
            }
        }
        Wanted::Answer => {
            let answer = session.read(&statement, answer::collect).await?;
            replies.send(Reply::Part, Json::of(&answer.columns).into_bytes()).await;
            replies.send(Reply::Part, answer.rows.into_bytes()).await;
        }
        Wanted::Batches => session.read(&statement, |rows| replies.send_rows(rows)).await?,
    }
    Ok(())
}

impl Replies {
    async fn send(&self, reply: Reply, attachment: Bytes) {
        if self.0.lock().await.send(&reply, attachment).await.is_err() {
            exit_now(1);
        }
    }

    async fn send_batch(&self, batch: &RecordBatch) -> Result<()> {
        let packed = wire::pack([batch]).map_err(of_arrow)?;
        if packed.len() > LARGEST_ANSWER {
            return Err(QueryError::RowTooLarge(LARGEST_ANSWER));
        }
        self.send(Reply::Part, packed).await;
        Ok(())
    }

    async fn send_rows(&self, mut rows: Rows) -> Result<()> {
        let schema = portable::schema(&rows.schema);
        let mut has_begun = false;
        loop {
            let batch = rows.batches.try_next().await.map_err(|error| match error {
                QueryError::Unreadable { .. } if has_begun => QueryError::Interrupted,
                error if has_begun => QueryError::AfterRows(error.into()),
                error => error,
            });
            let Some(batch) = batch? else { break };
            for portion in portable::portions(&batch) {
                self.send_batch(&portable::batch(&portion, &schema).map_err(of_arrow)?).await?;
                has_begun = true;
            }
        }
        if has_begun { Ok(()) } else { self.send_batch(&RecordBatch::new_empty(schema)).await }
    }

    async fn send_counts(&self, tally: &Tally) {
        if let Some(counts) = tally.take() {
            self.send(Reply::Counts(counts), Bytes::new()).await;
        }
    }

    async fn keep_sending(self, tally: Arc<Tally>) {
        loop {
            tokio::time::sleep(TALLY_INTERVAL).await;
            self.send_counts(&tally).await;
        }
    }
}
