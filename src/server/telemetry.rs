//! Log lines, and traces for an OpenTelemetry collector.

use std::{collections::HashMap, io::IsTerminal, time::Duration};

use anyhow::{Context, Result};
use axum::{extract::Request, middleware::Next, response::Response};
use opentelemetry::{KeyValue, propagation::TextMapPropagator, trace::TracerProvider};
use opentelemetry_otlp::{SpanExporter, WithExportConfig, WithTonicConfig};
use opentelemetry_sdk::{Resource, propagation::TraceContextPropagator, trace::SdkTracerProvider};
use tonic::transport::ClientTlsConfig;
use tracing::{Instrument, Level};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::{
    EnvFilter, Layer,
    filter::{FilterExt, Targets, dynamic_filter_fn},
    fmt,
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

use super::settings::{LogFormat, Settings};

/// These libraries may log statements, rows or request bodies, or each of their retries.
const QUIET_LIBRARIES: &str = "sqlx=error,datafusion=error,ballista=off,sqlparser=off,apache_avro=off,h2=warn,hyper=warn,\
    object_store=warn,librdkafka=off,rdkafka=off";
const LAST_EXPORT: Duration = Duration::from_secs(2);
const PROBES: [&str; 3] = ["/healthz", "/readyz", "/grpc.health.v1.Health/Check"];

pub(crate) struct Telemetry(Option<SdkTracerProvider>);

impl Telemetry {
    pub(crate) fn of(settings: &Settings) -> Result<Self> {
        Self::start(&settings.log, settings.log_format, settings.otlp_endpoint.as_deref())
    }

    pub(super) fn start(log: &str, format: LogFormat, otlp_endpoint: Option<&str>) -> Result<Self> {
        let filter = EnvFilter::try_new(format!("{log},{QUIET_LIBRARIES}")).context("--log")?;
        // A layer's filter remembers its last answer. Unless it is asked anew each time, a library's question whether a
        // level is on makes it drop the thread's next line.
        let filter = filter.and(dynamic_filter_fn(|_, _| true));
        let lines = fmt::layer().with_target(false).with_writer(std::io::stderr);
        let lines = match format {
            LogFormat::Text => lines.with_ansi(std::io::stderr().is_terminal()).boxed(),
            LogFormat::Json => lines.json().flatten_event(true).boxed(),
        };
        let provider = otlp_endpoint.map(provider).transpose().context("--otlp-endpoint")?;
        let traces = provider.as_ref().map(|provider| {
            let own_spans = Targets::new().with_target("playhead", Level::DEBUG);
            tracing_opentelemetry::layer().with_tracer(provider.tracer("playhead")).with_filter(own_spans)
        });
        tracing_subscriber::registry().with(lines.with_filter(filter)).with(traces).init();
        Ok(Self(provider))
    }

    /// Sends the last spans, if the collector takes them in time.
    pub(crate) async fn finish(self) {
        let _ = tokio::task::spawn_blocking(|| self.0.map(|it| it.shutdown_with_timeout(LAST_EXPORT))).await;
    }
}

fn provider(endpoint: &str) -> Result<SdkTracerProvider> {
    let is_tls = endpoint.starts_with("https://");
    anyhow::ensure!(is_tls || endpoint.starts_with("http://"), "must be like http://127.0.0.1:4317");
    let mut exporter = SpanExporter::builder().with_tonic().with_endpoint(endpoint);
    if is_tls {
        exporter = exporter.with_tls_config(ClientTlsConfig::new().with_native_roots());
    }
    let version = KeyValue::new("service.version", env!("CARGO_PKG_VERSION"));
    let resource = Resource::builder().with_service_name("playhead").with_attribute(version).build();
    Ok(SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter.build()?).build())
}

/// Makes the request a part of its caller's trace. Its path is left out, since the caller chooses it.
pub(super) async fn trace(request: Request, next: Next) -> Response {
    if PROBES.contains(&request.uri().path()) {
        return next.run(request).await;
    }
    let span = tracing::debug_span!("request", otel.kind = "server", http.response.status_code = tracing::field::Empty);
    if let Some(Ok(parent)) = request.headers().get("traceparent").map(|value| value.to_str()) {
        let carrier = HashMap::from([("traceparent".to_owned(), parent.to_owned())]);
        let _ = span.set_parent(TraceContextPropagator::new().extract(&carrier));
    }
    let response = next.run(request).instrument(span.clone()).await;
    span.record("http.response.status_code", response.status().as_u16());
    response
}
