//! Arrow Flight SQL, as an adapter over [`Queries`](crate::Queries).

mod handle;
mod metadata;

use arrow::{datatypes::Schema, ipc::writer::IpcWriteOptions};
use arrow_flight::{
    Action, ActionType, Criteria, Empty, FlightData, FlightDescriptor, FlightEndpoint, FlightInfo, HandshakeRequest,
    HandshakeResponse, IpcMessage, PollInfo, PutResult, SchemaAsIpc, SchemaResult, Ticket,
    encode::FlightDataEncoderBuilder,
    error::FlightError,
    flight_service_server::FlightService,
    sql::{
        ActionCreatePreparedStatementResult, Any, Command, CommandPreparedStatementQuery, DoPutPreparedStatementResult,
        ProstMessageExt,
    },
};
use axum::http::{HeaderMap, HeaderValue, header::AUTHORIZATION};
use base64::{
    Engine,
    engine::{DecodePaddingMode, GeneralPurpose, general_purpose::PAD},
};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use handle::Handle;
use playhead_contract::{Code, Description};
use playhead_model::ProjectId;
use prost::Message;
use tonic::{Request, Response, Status, Streaming};

use super::{Adapter, Replies, parse, with_caller};
use crate::{ApiError, Caller, Queries, Result, Rows, observed::observed};

/// Narrows the tables to the project of this id.
pub const PROJECT_HEADER: &str = "playhead-project";
pub(super) const HANDSHAKE_PATH: &str = "/arrow.flight.protocol.FlightService/Handshake";
const PREPARE: &str = "CreatePreparedStatement";
const CLOSE: &str = "ClosePreparedStatement";

/// A call whose key may run SQL.
struct Call<'a> {
    caller: Caller,
    project: Option<ProjectId>,
    queries: &'a dyn Queries,
}

/// What a descriptor or a ticket asks for.
enum Asked {
    Query(Handle),
    Metadata(Command),
}

/// For tools that only have a field for a password. The user's name is ignored.
pub(super) fn take_password_as_key(headers: &mut HeaderMap) {
    let base64 =
        GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_padding_mode(DecodePaddingMode::Indifferent));
    let as_bearer = |header: &HeaderValue| {
        let login = base64.decode(header.as_bytes().strip_prefix(b"Basic ")?).ok()?;
        HeaderValue::from_bytes(&[b"Bearer ", login.splitn(2, |byte| *byte == b':').nth(1)?].concat()).ok()
    };
    if let Some(bearer) = headers.get(AUTHORIZATION).and_then(as_bearer) {
        headers.insert(AUTHORIZATION, bearer);
    }
}

impl Adapter {
    fn admit<T>(&self, request: Request<T>) -> Result<(Call<'_>, T)> {
        let project = request.metadata().get(PROJECT_HEADER);
        let project = project.map(|id| parse(PROJECT_HEADER, id.to_str().unwrap_or_default())).transpose()?;
        let (caller, message) = with_caller(request)?;
        Ok((Call { queries: self.0.queries(&caller)?, caller, project }, message))
    }
}

impl Call<'_> {
    async fn describe(&self, handle: &Handle) -> Result<Description> {
        self.queries.describe(&self.caller, handle.statement(self.project).await?).await
    }

    async fn schema(&self, command: Bytes) -> Result<Bytes, Status> {
        to_ipc(&*match Asked::read(command)? {
            Asked::Query(handle) => self.describe(&handle).await?.rows,
            Asked::Metadata(command) => metadata::answer(command, self.queries)?.schema(),
        })
    }
}

impl Asked {
    fn read(command: Bytes) -> Result<Self> {
        Ok(match read_command(command)? {
            Command::CommandStatementQuery(it) => Self::Query(Handle::of(it.query)),
            Command::CommandPreparedStatementQuery(it) => Self::Query(Handle::read(it.prepared_statement_handle)?),
            other => Self::Metadata(other),
        })
    }
}

/// The library's `FlightSqlService` cannot answer `GetSchema`, which drivers call to describe a query.
#[tonic::async_trait]
impl FlightService for Adapter {
    type DoActionStream = Replies<arrow_flight::Result>;
    type DoExchangeStream = Replies<FlightData>;
    type DoGetStream = Replies<FlightData>;
    type DoPutStream = Replies<PutResult>;
    type HandshakeStream = Replies<HandshakeResponse>;
    type ListActionsStream = Replies<ActionType>;
    type ListFlightsStream = Replies<FlightInfo>;

    /// The token of the later calls is the key itself.
    async fn handshake(
        &self,
        request: Request<Streaming<HandshakeRequest>>,
    ) -> Result<Response<Self::HandshakeStream>, Status> {
        let bearer = request.metadata().get(AUTHORIZATION.as_str()).cloned();
        self.admit(request)?;
        let mut response = replies([HandshakeResponse::default()]);
        bearer.map(|bearer| response.metadata_mut().insert(AUTHORIZATION.as_str(), bearer));
        Ok(response)
    }

    async fn get_flight_info(&self, request: Request<FlightDescriptor>) -> Result<Response<FlightInfo>, Status> {
        let (call, descriptor) = self.admit(request)?;
        let endpoint = FlightEndpoint::new().with_ticket(Ticket::new(descriptor.cmd.clone()));
        let info = FlightInfo { schema: call.schema(descriptor.cmd.clone()).await?, ..FlightInfo::new() };
        Ok(Response::new(info.with_endpoint(endpoint).with_descriptor(descriptor)))
    }

    async fn get_schema(&self, request: Request<FlightDescriptor>) -> Result<Response<SchemaResult>, Status> {
        let (call, descriptor) = self.admit(request)?;
        Ok(Response::new(SchemaResult { schema: call.schema(descriptor.cmd).await? }))
    }

    async fn do_get(&self, request: Request<Ticket>) -> Result<Response<Self::DoGetStream>, Status> {
        let (call, ticket) = self.admit(request)?;
        let Rows { schema, batches } = match Asked::read(ticket.ticket)? {
            Asked::Query(handle) => {
                let statement = handle.statement(call.project).await?;
                observed("sql.stream", call.queries.stream(&call.caller, statement)).await?
            }
            Asked::Metadata(command) => {
                let batch = metadata::answer(command, call.queries)?;
                Rows { schema: batch.schema(), batches: stream::iter([Ok(batch)]).boxed() }
            }
        };
        let encoder = FlightDataEncoderBuilder::new().with_schema(schema).with_max_flight_data_size(usize::MAX);
        let messages = encoder.build(batches.map_err(|error| FlightError::from(Status::from(error))));
        Ok(Response::new(messages.map_err(Status::from).boxed()))
    }

    /// Binds a prepared statement's parameters. All else that can be put would write.
    async fn do_put(&self, request: Request<Streaming<FlightData>>) -> Result<Response<Self::DoPutStream>, Status> {
        let (call, mut messages) = self.admit(request)?;
        let first = messages.message().await?.unwrap_or_default();
        let command = read_command(first.flight_descriptor.clone().unwrap_or_default().cmd)?;
        let Command::CommandPreparedStatementQuery(CommandPreparedStatementQuery { prepared_statement_handle }) =
            command
        else {
            return Err(ApiError::read_only().into());
        };
        let mut handle = Handle::read(prepared_statement_handle)?;
        handle.bind(stream::iter([Ok(first)]).chain(messages)).await?;
        handle.statement(call.project).await?;
        let bound = DoPutPreparedStatementResult { prepared_statement_handle: Some(handle.to_bytes()) };
        Ok(replies([PutResult { app_metadata: bound.encode_to_vec().into() }]))
    }

    async fn do_action(&self, request: Request<Action>) -> Result<Response<Self::DoActionStream>, Status> {
        let (call, action) = self.admit(request)?;
        let query = match &*action.r#type {
            PREPARE => match read_command(action.body)? {
                Command::ActionCreatePreparedStatementRequest(it) => it.query,
                _ => return Err(unreadable().into()),
            },
            CLOSE => return Ok(replies([])),
            _ => return Err(Status::unimplemented("the only actions are those of prepared statements")),
        };
        let handle = Handle::of(query);
        let Description { rows, parameters } = call.describe(&handle).await?;
        let prepared = ActionCreatePreparedStatementResult {
            prepared_statement_handle: handle.to_bytes(),
            dataset_schema: to_ipc(&rows)?,
            parameter_schema: to_ipc(&parameters)?,
        };
        Ok(replies([arrow_flight::Result::new(prepared.as_any().encode_to_vec())]))
    }

    async fn list_actions(&self, request: Request<Empty>) -> Result<Response<Self::ListActionsStream>, Status> {
        self.admit(request)?;
        Ok(replies([PREPARE, CLOSE].map(|name| ActionType { r#type: name.into(), description: String::new() })))
    }

    async fn list_flights(&self, request: Request<Criteria>) -> Result<Response<Self::ListFlightsStream>, Status> {
        self.admit(request)?;
        Ok(replies([]))
    }

    async fn poll_flight_info(&self, _: Request<FlightDescriptor>) -> Result<Response<PollInfo>, Status> {
        Err(Status::unimplemented("a query runs while its ticket is read; call GetFlightInfo"))
    }

    async fn do_exchange(&self, _: Request<Streaming<FlightData>>) -> Result<Response<Self::DoExchangeStream>, Status> {
        Err(Status::unimplemented("Flight SQL has no exchange"))
    }
}

fn replies<T: Send + 'static, const N: usize>(messages: [T; N]) -> Response<Replies<T>> {
    Response::new(stream::iter(messages.map(Ok)).boxed())
}

fn read_command(bytes: Bytes) -> Result<Command> {
    let command = Any::decode(bytes).ok().and_then(|any| Command::try_from(any).ok());
    command.filter(|command| !matches!(command, Command::Unknown(_))).ok_or_else(unreadable)
}

fn unreadable() -> ApiError {
    ApiError::new(Code::Validation, "the message is no command of Flight SQL")
}

fn to_ipc(schema: &Schema) -> Result<Bytes, Status> {
    let message = IpcMessage::try_from(SchemaAsIpc::new(schema, &IpcWriteOptions::default()));
    Ok(message.map_err(ApiError::internal)?.0)
}
