//! Reads a request's body within its limit and the server's memory, and undoes its compression.

use std::{ops::Range, time::Duration};

use axum::{
    body::{Body, BodyDataStream},
    http::{HeaderMap, header},
};
use axum_extra::headers::{ContentLength, HeaderMapExt};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use playhead_contract::{Code, Spec};
use playhead_formats::compression::Compression;
use playhead_model::{Fault, Invalid};
use playhead_runtime::{Reservation, compute};
use tokio::time::{Instant, timeout, timeout_at};

use crate::{ApiError, Caller, Result, registry::INLINE_BYTES};

/// Parsing and sealing an input holds about this many copies of it.
pub(crate) const WORKING_COPIES: usize = 3;
pub(crate) const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const LEAST_BYTES_PER_SECOND: usize = 16 * 1024;
const UNRESERVED_BYTES: usize = 64 * 1024;
const DISCARD_TIME: Duration = Duration::from_secs(5);
/// Memory for a compressed body is first reserved at this ratio, and only then up to the limit.
pub(super) const USUAL_RATIO: usize = 32;

pub(crate) struct Incoming(BodyDataStream);

impl Incoming {
    pub(crate) fn new(body: Body) -> Self {
        Self(body.into_data_stream())
    }

    pub(super) async fn read(&mut self, headers: &HeaderMap, spec: &Spec, caller: &Caller) -> Result<Bytes> {
        caller.authorize(spec)?;
        let declared = declared_compression(headers)?;
        let (wire, memory) = self.read_wire(headers, spec.body_limit, caller).await?;
        if spec.takes_a_file() && declared.is_none_or(|declared| Some(declared) == Compression::of(&wire)) {
            caller.keep_file(memory);
            return Ok(wire);
        }
        content_of(wire, declared, spec.body_limit, caller).await
    }

    /// The body's start, and whether that is all. It stays to be read, and takes no reservation.
    pub(super) async fn peek(&mut self) -> Result<(Bytes, bool)> {
        let mut start = Vec::new();
        let is_whole = self.collect(&mut start, UNRESERVED_BYTES).await?;
        let (start, rest) = (Bytes::from(start), std::mem::replace(&mut self.0, Body::empty().into_data_stream()));
        let rest = stream::iter((!is_whole).then_some(rest)).flatten();
        self.0 = Body::from_stream(stream::iter([Ok(start.clone())]).chain(rest)).into_data_stream();
        Ok((start, is_whole))
    }

    /// Gives the content, the body as it came if that was compressed, and the memory of the latter.
    pub(super) async fn read_both_ways(
        &mut self,
        headers: &HeaderMap,
        limit: usize,
        caller: &Caller,
    ) -> Result<(Bytes, Option<Bytes>, Option<Reservation>)> {
        let declared = declared_compression(headers)?;
        let (wire, memory) = self.read_wire(headers, limit, caller).await?;
        let content = content_of(wire.clone(), declared, limit, caller).await?;
        Ok((content, Compression::of(&wire).map(|_| wire), memory))
    }

    async fn read_wire(
        &mut self,
        headers: &HeaderMap,
        limit: usize,
        caller: &Caller,
    ) -> Result<(Bytes, Option<Reservation>)> {
        let length = headers.typed_get().map(|ContentLength(bytes)| usize::try_from(bytes).unwrap_or(usize::MAX));
        if length.is_some_and(|length| length > limit) {
            return Err(too_large(limit));
        }
        let mut wire = Vec::new();
        let mut memory = None;
        // A client holds memory only once it has shown that it sends.
        if !self.collect(&mut wire, UNRESERVED_BYTES).await? {
            memory = Some(caller.reserve_incoming(length.unwrap_or(limit)).await?);
            wire.reserve_exact(length.unwrap_or_default().saturating_sub(wire.len()));
            if !self.collect(&mut wire, limit).await? {
                return Err(too_large(limit));
            }
        }
        Ok((wire.into(), memory))
    }

    /// For gRPC, whose library gathers each message before a handler sees it.
    pub(crate) fn metered(self, caller: Option<Caller>, limit: usize) -> Body {
        let next = move |(mut incoming, mut pace, mut memory, caller): (
            Self,
            Pace,
            Option<Reservation>,
            Option<Caller>,
        )| async move {
            let Some(chunk) = incoming.next(&mut pace).await? else { return Ok(None) };
            if pace.bytes > UNRESERVED_BYTES {
                let caller = caller.as_ref().filter(|_| pace.bytes <= limit);
                let caller = caller.ok_or_else(|| Invalid::too_large("the request", limit.max(UNRESERVED_BYTES)))?;
                if memory.is_none() {
                    memory = Some(caller.reserve_incoming(limit).await?);
                }
            }
            Ok::<_, ApiError>(Some((chunk, (incoming, pace, memory, caller))))
        };
        Body::from_stream(stream::try_unfold((self, Pace::new(0), None, caller), next).map_err(tonic::Status::from))
    }

    /// A client that is still sending would see a reset connection in place of the error.
    pub(super) async fn discard(&mut self) {
        let _ = timeout(DISCARD_TIME, async { while let Some(Ok(_)) = self.0.next().await {} }).await;
    }

    /// Reads to the end, or gives false once `wire` has more than `most` bytes.
    async fn collect(&mut self, wire: &mut Vec<u8>, most: usize) -> Result<bool> {
        let mut pace = Pace::new(wire.len());
        while wire.len() <= most {
            let Some(chunk) = self.next(&mut pace).await? else { return Ok(true) };
            wire.extend_from_slice(&chunk);
        }
        Ok(false)
    }

    pub(super) async fn next(&mut self, pace: &mut Pace) -> Result<Option<Bytes>> {
        let earned = Duration::from_secs((pace.bytes / LEAST_BYTES_PER_SECOND) as u64);
        let deadline = Instant::now().min(pace.started + earned) + LONGEST_SILENCE;
        let chunk = timeout_at(deadline, self.0.next()).await.map_err(|_| stalled())?.transpose();
        let chunk = chunk.map_err(|_| ApiError::new(Code::InvalidJson, "the request's body was cut off"))?;
        pace.bytes += chunk.as_ref().map_or(0, Bytes::len);
        Ok(chunk)
    }
}

/// How much has come since when.
pub(super) struct Pace {
    started: Instant,
    bytes: usize,
}

impl Pace {
    pub(super) fn new(bytes: usize) -> Self {
        Self { started: Instant::now(), bytes }
    }
}

pub(crate) fn stalled() -> ApiError {
    ApiError::new(
        Code::Timeout,
        format!("the request came too slowly, or stopped for {} seconds", LONGEST_SILENCE.as_secs()),
    )
}

async fn content_of(wire: Bytes, declared: Option<Compression>, limit: usize, caller: &Caller) -> Result<Bytes> {
    // No JSON starts as these do, and a body may be compressed without a header to say so.
    let content = match declared.or(Compression::of(&wire)) {
        Some(compression) => decompress(compression, wire, limit, caller).await?,
        None => caller.reserve(wire.len() * WORKING_COPIES).await.map(|()| wire)?,
    };
    caller.shrink_to(content.len() * WORKING_COPIES);
    Ok(content)
}

async fn decompress(compression: Compression, wire: Bytes, most: usize, caller: &Caller) -> Result<Bytes> {
    let sizes = wire.len().saturating_mul(USUAL_RATIO)..most;
    within_memory(sizes, caller, move |limit| compression.decompress(&wire, limit).map(Bytes::from)).await
}

/// For work on an input that unpacks to some size in `sizes`. It is tried with ever larger limits.
pub(super) async fn within_memory<T: Send + 'static>(
    sizes: Range<usize>,
    caller: &Caller,
    work: impl Fn(usize) -> Result<T, Invalid> + Clone + Send + 'static,
) -> Result<T> {
    let (mut limit, most) = (sizes.start.min(sizes.end), sizes.end);
    loop {
        caller.reserve(limit * WORKING_COPIES).await?;
        // The work runs to its end even if the client leaves, so it holds the memory itself.
        let (work, holder) = (work.clone(), caller.clone());
        let work = move || (work(limit), holder);
        match if limit <= INLINE_BYTES { work() } else { compute(work).await? }.0 {
            Err(invalid) if invalid.fault == Fault::Size && limit < most => limit = (limit * 8 + 1).min(most),
            outcome => return Ok(outcome?),
        }
    }
}

fn declared_compression(headers: &HeaderMap) -> Result<Option<Compression>> {
    match headers
        .get(header::CONTENT_ENCODING)
        .map(|value| value.as_bytes().trim_ascii().to_ascii_lowercase())
        .as_deref()
    {
        None | Some(b"" | b"identity") => Ok(None),
        Some(b"gzip" | b"x-gzip") => Ok(Some(Compression::Gzip)),
        Some(b"zstd") => Ok(Some(Compression::Zstd)),
        Some(_) => Err(ApiError::new(Code::UnsupportedEncoding, "Content-Encoding must be gzip or zstd")),
    }
}

fn too_large(limit: usize) -> ApiError {
    Invalid::too_large("the request's body", limit).into()
}
