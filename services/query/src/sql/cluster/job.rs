//! One query on the scheduler. Ballista's own client neither cancels a job that is given up nor deletes its files.

use std::time::Duration;

use arrow::{
    array::{RecordBatch, RecordBatchOptions},
    compute::cast,
    datatypes::SchemaRef,
    error::ArrowError,
};
use ballista_core::{
    client::BallistaClient,
    extension::SessionConfigHelperExt,
    serde::protobuf::{
        CancelJobParams, CleanJobDataParams, ExecuteQueryParams, GetJobStatusParams, PartitionLocation,
        execute_query_params::Query, execute_query_result, job_status::Status,
        scheduler_grpc_client::SchedulerGrpcClient,
    },
    version::insert_version_header,
};
use datafusion::prelude::SessionConfig;
use futures::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use playhead_model::{KeyId, limits::MIB};
use tonic::transport::{Channel, Endpoint};

use super::{Address, Failure};
use crate::sql::QueryError;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const CALL_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A batch of replay events can be large.
pub(super) const LARGEST_MESSAGE: usize = 256 * MIB;

type Client = SchedulerGrpcClient<Channel>;
type Batches<E> = BoxStream<'static, Result<RecordBatch, E>>;

pub(in crate::sql) struct Job {
    scheduler: Address,
    request: ExecuteQueryParams,
}

/// Dropping it ends the job, and has the executors delete its files.
struct Submitted {
    scheduler: Client,
    id: String,
    has_ended: bool,
}

impl Job {
    pub(super) fn new(scheduler: Address, plan: Vec<u8>, config: &SessionConfig) -> Self {
        let query = Some(Query::PhysicalPlan(plan));
        let id = KeyId::generate().to_string();
        let settings = config.to_key_value_pairs();
        Self { scheduler, request: ExecuteQueryParams { query, settings, session_id: id.clone(), operation_id: id } }
    }

    /// Returns once the first rows are here, or it is known that there are none.
    pub(in crate::sql) async fn run(self, schema: SchemaRef) -> Result<Batches<QueryError>, Failure> {
        let mut submitted = self.submit().await?;
        let mut batches = stream::iter(submitted.outputs().await?)
            .then(fetch)
            .try_flatten()
            .map(move |batch| {
                let _keeps_its_files = &submitted;
                conform(&batch?, &schema).map_err(|_| Failure::Executor)
            })
            .boxed();
        let first = batches.try_next().await?;
        let outage = |failure| QueryError::unreadable("Ballista", failure);
        Ok(stream::iter(first).map(Ok).chain(batches.map_err(outage)).boxed())
    }

    async fn submit(self) -> Result<Submitted, Failure> {
        let mut scheduler = connect(&self.scheduler)?;
        let mut request = tonic::Request::new(self.request);
        insert_version_header(request.metadata_mut());
        match scheduler.execute_query(request).await.map_err(silent)?.into_inner().result {
            Some(execute_query_result::Result::Success(job)) => {
                Ok(Submitted { scheduler, id: job.job_id, has_ended: false })
            }
            _ => Err(Failure::Refused),
        }
    }
}

impl Submitted {
    async fn outputs(&mut self) -> Result<Vec<PartitionLocation>, Failure> {
        loop {
            let answer = self.scheduler.get_job_status(GetJobStatusParams { job_id: self.id.clone() }).await;
            let outcome = match answer.map_err(silent)?.into_inner().status.and_then(|it| it.status) {
                Some(Status::Successful(job)) => Ok(job.partition_location),
                Some(Status::Failed(_)) => Err(Failure::Failed),
                None | Some(Status::Queued(_) | Status::Running(_)) => {
                    tokio::time::sleep(POLL_INTERVAL).await;
                    continue;
                }
            };
            self.has_ended = true;
            return outcome;
        }
    }
}

impl Drop for Submitted {
    fn drop(&mut self) {
        let mut scheduler = self.scheduler.clone();
        let job_id = self.id.clone();
        let has_ended = self.has_ended;
        // Where these fail, the executors' own clean-up deletes the files.
        tokio::spawn(async move {
            if !has_ended {
                let _ = scheduler.cancel_job(CancelJobParams { job_id: job_id.clone() }).await;
            }
            let _ = scheduler.clean_job_data(CleanJobDataParams { job_id, remove_stage_ids: Vec::new() }).await;
        });
    }
}

pub(super) async fn check(scheduler: &Address) -> Result<(), Failure> {
    connect(scheduler)?.get_job_status(GetJobStatusParams { job_id: "none".into() }).await.map(drop).map_err(silent)
}

fn connect(scheduler: &Address) -> Result<Client, Failure> {
    let endpoint = Endpoint::new(format!("http://{scheduler}")).map_err(|it| Failure::Scheduler(it.to_string()))?;
    let channel = endpoint.connect_timeout(CONNECT_TIMEOUT).timeout(CALL_TIMEOUT).connect_lazy();
    Ok(Client::new(channel).max_decoding_message_size(LARGEST_MESSAGE))
}

fn silent(status: tonic::Status) -> Failure {
    Failure::Scheduler(status.code().description().to_lowercase())
}

async fn fetch(output: PartitionLocation) -> Result<Batches<Failure>, Failure> {
    let layout = output.layout();
    let (executor, partition) = output.executor_meta.zip(output.partition_id).ok_or(Failure::Executor)?;
    let (tries, wait_ms) = (2, 200);
    let connecting = BallistaClient::try_new(
        &executor.host,
        executor.port as u16,
        LARGEST_MESSAGE,
        false,
        None,
        tries,
        wait_ms,
        0,
        0,
    );
    let mut client = connecting.await.map_err(|_| Failure::Executor)?;
    let batches = client.fetch_partition(&executor.id, &partition.into(), output.file_id, layout, false).await;
    Ok(batches.map_err(|_| Failure::Executor)?.map_err(|_| Failure::Executor).boxed())
}

/// Gives the columns the very types that they have when the query runs here.
fn conform(batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
    let columns = batch.columns().iter().zip(schema.fields()).map(|(column, field)| cast(column, field.data_type()));
    let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    RecordBatch::try_new_with_options(schema.clone(), columns.collect::<Result<_, _>>()?, &options)
}
