//! Streams a query's answer over Flight SQL, which has no limit on its size.

use anyhow::{Context, Result, anyhow};
use arrow::{array::RecordBatch, datatypes::SchemaRef};
use arrow_flight::{
    FlightClient, FlightDescriptor,
    error::FlightError,
    flight_service_client::FlightServiceClient,
    sql::{CommandStatementQuery, ProstMessageExt},
};
use futures::{Stream, TryStreamExt};
use playhead_gateway::{ApiError, grpc::PROJECT_HEADER};
use playhead_model::ProjectId;
use prost::Message;
use reqwest::header::AUTHORIZATION;
use tonic::transport::Endpoint;

use super::{CONNECT_TIMEOUT, Client};

impl Client {
    pub(crate) async fn stream_sql(
        &self,
        query: &str,
        project: Option<ProjectId>,
    ) -> Result<(SchemaRef, impl Stream<Item = Result<RecordBatch>>)> {
        let channel = Endpoint::new(self.base.to_string())?.connect_timeout(CONNECT_TIMEOUT).connect_lazy();
        let mut flight =
            FlightClient::new_from_inner(FlightServiceClient::new(channel).max_decoding_message_size(usize::MAX));
        flight.metadata_mut().as_mut().insert(AUTHORIZATION, self.authorization.clone());
        project.map(|id| flight.add_header(PROJECT_HEADER, &id.to_string())).transpose()?;
        let command = CommandStatementQuery { query: query.into(), transaction_id: None }.as_any().encode_to_vec();
        let info =
            flight.get_flight_info(FlightDescriptor::new_cmd(command)).await.map_err(|error| self.explain(error))?;
        let ticket = info.endpoint.first().and_then(|it| it.ticket.clone()).context("the server gave no ticket")?;
        let batches = flight.do_get(ticket).await.map_err(|error| self.explain(error))?;
        Ok((info.try_decode_schema()?.into(), batches.map_err(|error| self.explain(error))))
    }

    fn explain(&self, error: FlightError) -> anyhow::Error {
        if let FlightError::Tonic(status) = &error
            && let Some(Ok(code)) =
                status.metadata().get("playhead-code").and_then(|it| Some(it.to_str().ok()?.parse()))
        {
            return ApiError::new(code, status.message()).into();
        }
        let cause = anyhow!(error).root_cause().to_string();
        anyhow!("no whole answer from {}: {cause}; check that the server runs, and that gRPC reaches it", self.base)
    }
}
