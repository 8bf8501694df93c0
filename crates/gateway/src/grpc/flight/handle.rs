//! A prepared statement's handle, and a ticket, hold the statement itself. So any process can serve the next call, and
//! the server keeps nothing. They grant nothing: each call's own key decides what it reads.

use std::panic::AssertUnwindSafe;

use arrow::array::RecordBatch;
use arrow_flight::{FlightData, decode::FlightRecordBatchStream};
use bytes::Bytes;
use futures::{FutureExt, Stream, StreamExt, TryStreamExt, stream};
use playhead_contract::{Code, Statement, operations::sql::check_query};
use playhead_model::{Invalid, ProjectId, limits::MIB};
use prost::Message;
use tonic::Status;

use crate::{ApiError, Result};

const PARAMETER_BYTES: usize = MIB;

#[derive(Message)]
pub(super) struct Handle {
    #[prost(string, tag = "1")]
    query: String,
    /// As the client sent them.
    #[prost(message, repeated, tag = "2")]
    parameters: Vec<FlightData>,
}

impl Handle {
    pub(super) fn of(query: String) -> Self {
        Self { query, parameters: Vec::new() }
    }

    pub(super) fn read(bytes: Bytes) -> Result<Self> {
        Self::decode(bytes)
            .map_err(|_| ApiError::new(Code::Validation, "the handle or ticket is not one of this server's"))
    }

    pub(super) fn to_bytes(&self) -> Bytes {
        self.encode_to_vec().into()
    }

    pub(super) async fn bind(
        &mut self,
        mut messages: impl Stream<Item = Result<FlightData, Status>> + Unpin,
    ) -> Result<(), Status> {
        self.parameters.clear();
        let mut bytes = 0;
        while let Some(message) = messages.try_next().await? {
            let message = FlightData { flight_descriptor: None, ..message };
            bytes += message.encoded_len();
            if bytes > PARAMETER_BYTES {
                return Err(ApiError::from(Invalid::too_large("the parameters", PARAMETER_BYTES)).into());
            }
            self.parameters.extend((!message.data_header.is_empty()).then_some(message));
        }
        Ok(())
    }

    pub(super) async fn statement(&self, project: Option<ProjectId>) -> Result<Statement> {
        check_query(&self.query)?;
        let wrong = |message: &str| ApiError::from(Invalid::value(message).within("parameters"));
        // A few compressed bytes can claim any size.
        if self.parameters.iter().any(is_compressed) {
            return Err(wrong("must not be compressed"));
        }
        let batches = FlightRecordBatchStream::new_from_flight_data(stream::iter(self.parameters.clone()).map(Ok));
        // Arrow's reader panics at some wrong offsets.
        let batches = AssertUnwindSafe(batches.try_collect()).catch_unwind().await.ok().and_then(Result::ok);
        let mut batches: Vec<RecordBatch> = batches.ok_or_else(|| wrong("are not valid Arrow"))?;
        batches.retain(|batch| batch.num_rows() > 0 && batch.num_columns() > 0);
        let parameters = match &batches[..] {
            [] => Vec::new(),
            [batch] if batch.num_rows() == 1 => batch.columns().to_vec(),
            _ => return Err(wrong("must be one row; run the statement once for each")),
        };
        Ok(Statement { query: self.query.clone(), project, parameters })
    }
}

fn is_compressed(message: &FlightData) -> bool {
    let Ok(header) = arrow::ipc::root_as_message(&message.data_header) else { return false };
    let batch = header.header_as_record_batch().or_else(|| header.header_as_dictionary_batch()?.data());
    batch.is_some_and(|batch| batch.compression().is_some())
}
