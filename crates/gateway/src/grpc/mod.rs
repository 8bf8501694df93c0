//! gRPC, as a thin adapter over the operations.

mod convert;
mod deadline;
mod erasures;
mod flight;
mod parts;
mod policies;
mod recordings;
mod runs;
mod search;
mod sessions;
mod threads;
mod upload;

use std::{sync::Arc, time::Duration};

use arrow_flight::flight_service_server::FlightServiceServer;
use axum::{
    Router,
    extract::State,
    http::header::AUTHORIZATION,
    middleware::{self, Next},
};
use playhead_contract::{Operation, operations::RecordingsUpload};
use playhead_model::{
    Invalid,
    limits::{KIB, MIB},
};
use tonic::{Request, Status, metadata::MetadataValue, server::NamedService, service::Routes};
use tonic_health::{ServingStatus, server::HealthReporter};

use crate::{ApiError, Caller, Gate, Readiness, Registry, http::body::Incoming};

pub use flight::PROJECT_HEADER;

/// Generated from `proto/playhead/v1`.
#[allow(clippy::all, unreachable_pub)]
pub mod v1 {
    tonic::include_proto!("playhead.v1");
}

const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
const SERVICES: [&str; 9] = [
    "",
    <FlightServiceServer<Adapter> as NamedService>::NAME,
    v1::erasures_server::SERVICE_NAME,
    v1::policies_server::SERVICE_NAME,
    v1::projects_server::SERVICE_NAME,
    v1::runs_server::SERVICE_NAME,
    v1::sessions_server::SERVICE_NAME,
    v1::threads_server::SERVICE_NAME,
    v1::recordings_server::SERVICE_NAME,
];
const UPLOAD_PATH: &str = "/playhead.v1.Recordings/UploadRecording";
/// Of any other call.
const LARGEST_REQUEST: usize = 4 * MIB + KIB;
const HEALTH_INTERVAL: Duration = Duration::from_secs(2);
/// A message travels percent-encoded in a header, and clients take 8 KiB of headers.
const LONGEST_MESSAGE: usize = 2000;

type Replies<T> = futures::stream::BoxStream<'static, Result<T, Status>>;

#[derive(Clone)]
struct Adapter(Arc<Registry>);

pub(crate) fn router(registry: Arc<Registry>, gate: Gate, readiness: Readiness) -> Router {
    let adapter = Adapter(registry);
    let (reporter, health) = tonic_health::server::health_reporter();
    tokio::spawn(report_health(reporter, readiness));
    let reflection = || {
        let builder = tonic_reflection::server::Builder::configure().register_encoded_file_descriptor_set(DESCRIPTORS);
        builder.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let recordings = v1::recordings_server::RecordingsServer::new(adapter.clone());
    Routes::new(health)
        .add_service(FlightServiceServer::new(adapter.clone()))
        .add_service(v1::erasures_server::ErasuresServer::new(adapter.clone()))
        .add_service(v1::policies_server::PoliciesServer::new(adapter.clone()))
        .add_service(v1::projects_server::ProjectsServer::new(adapter.clone()))
        .add_service(v1::runs_server::RunsServer::new(adapter.clone()))
        .add_service(v1::sessions_server::SessionsServer::new(adapter.clone()))
        .add_service(v1::threads_server::ThreadsServer::new(adapter))
        .add_service(recordings.max_decoding_message_size(RecordingsUpload::SPEC.body_limit))
        .add_service(reflection().build_v1().expect("the descriptors were compiled with this build"))
        .add_service(reflection().build_v1alpha().expect("the descriptors were compiled with this build"))
        .into_axum_router()
        .route_layer(middleware::from_fn_with_state(gate, authenticate))
        .route_layer(middleware::from_fn(deadline::enforce))
}

/// Runs before any message is read. Only the health probe needs no key.
async fn authenticate(
    State(gate): State<Gate>,
    mut request: axum::extract::Request,
    next: Next,
) -> axum::response::Response {
    if request.uri().path() == flight::HANDSHAKE_PATH {
        flight::take_password_as_key(request.headers_mut());
    }
    if !request.uri().path().starts_with("/grpc.health.v1.Health/") {
        match gate.authenticate(request.headers().get(AUTHORIZATION).map(|value| value.as_bytes())).await {
            Ok(caller) => drop(request.extensions_mut().insert(caller)),
            Err(error) => return Status::from(error).into_http(),
        }
    }
    // An upload checks its scope before its first message, and reserves its own memory.
    if request.uri().path() != UPLOAD_PATH {
        let caller = request.extensions().get::<Caller>().cloned();
        let limit = if caller.is_some() { LARGEST_REQUEST } else { 0 };
        request = request.map(|body| Incoming::new(body).metered(caller, limit));
    }
    next.run(request).await
}

async fn report_health(reporter: HealthReporter, readiness: Readiness) {
    let mut reported = None;
    loop {
        let status = if readiness().await.is_none() { ServingStatus::Serving } else { ServingStatus::NotServing };
        if reported.replace(status) != Some(status) {
            for service in SERVICES {
                reporter.set_service_status(service, status).await;
            }
        }
        tokio::time::sleep(HEALTH_INTERVAL).await;
    }
}

fn with_caller<T>(request: Request<T>) -> Result<(Caller, T), ApiError> {
    let caller = request.extensions().get::<Caller>().cloned();
    Ok((caller.ok_or_else(|| ApiError::internal("a gRPC route has no access check"))?, request.into_inner()))
}

/// An id or one of a set of names.
pub(crate) fn parse<T: std::str::FromStr<Err = Invalid>>(field: &str, text: &str) -> Result<T, ApiError> {
    Ok(text.parse().map_err(|invalid: Invalid| invalid.within(field))?)
}

/// A field whose default, the empty text, means none.
fn parse_if_given<T: std::str::FromStr<Err = Invalid>>(field: &str, text: &str) -> Result<Option<T>, ApiError> {
    (!text.is_empty()).then(|| parse(field, text)).transpose()
}

impl From<ApiError> for Status {
    fn from(error: ApiError) -> Self {
        let code = error.statuses().1;
        let retry_after = error.retry_after();
        let mut message = error.message;
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        let mut status = Self::new(code, message);
        status.metadata_mut().insert("playhead-code", MetadataValue::from_static(error.code.as_str()));
        if let Some(seconds) = retry_after {
            // gRPC's own retry policies wait for this.
            status.metadata_mut().insert("grpc-retry-pushback-ms", (seconds * 1000).into());
        }
        status
    }
}
