//! Files that are streamed: assets, bundles, artifacts and traces out, a video in.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Path, Request, State},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use axum_extra::{
    TypedHeader,
    headers::{AcceptRanges, ContentLength, ContentRange},
};
use futures::{StreamExt, stream};
use playhead_contract::{
    Code, Input, Operation,
    operations::{SubjectsGet, assets::UploadVideo},
};
use playhead_model::{Invalid, Json, ThreadId};
use tokio::sync::Mutex;

use super::{
    Api, JSON,
    body::{Incoming, Pace},
};
use crate::{ByteRange, Caller, Download, Result, grpc::parse, registry::SUCCESS};

pub(super) async fn asset(State(api): State<Api>, Path(id): Path<String>, request: Parts) -> Result<Response> {
    let caller = api.caller(&request).await?;
    let wanted = request.headers.get(header::RANGE).and_then(|value| byte_range(value.to_str().ok()?));
    match api.registry.asset_file(&caller, parse("assetId", &id)?, wanted).await {
        Err(error) if error.code == Code::RangeNotSatisfiable => {
            let length = error.details.as_ref().and_then(|details| details["bytes"].as_u64());
            Ok((length.map(ContentRange::unsatisfied_bytes).map(TypedHeader), error).into_response())
        }
        download => Ok((TypedHeader(AcceptRanges::bytes()), send(download?, "inline", caller)).into_response()),
    }
}

pub(super) async fn bundle(State(api): State<Api>, Path(id): Path<String>, request: Parts) -> Result<Response> {
    let caller = api.caller(&request).await?;
    Ok(send(api.registry.bundle(&caller, parse("threadId", &id)?).await?, "attachment", caller))
}

/// The person's id is in the body, since proxies log addresses.
pub(super) async fn subject_bundle(State(api): State<Api>, request: Request) -> Result<Response> {
    let (parts, body) = request.into_parts();
    let (caller, spec, content) =
        Api::admit(api.caller(&parts), &parts.headers, body, Some(&SubjectsGet::SPEC)).await?;
    let subject = Input::parse(spec, &content, parts.uri.query().unwrap_or_default())?;
    Ok(send(api.registry.subject_bundle(&caller, subject).await?, "attachment", caller))
}

pub(super) async fn artifact(
    State(api): State<Api>,
    Path((run, id)): Path<(String, String)>,
    request: Parts,
) -> Result<Response> {
    let caller = api.caller(&request).await?;
    let mut query = url::form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
    let sha256 = query.find(|(name, _)| name == "sha256").map(|(_, hash)| hash.into_owned());
    let download = api.registry.artifact(&caller, parse("runId", &run)?, &id, sha256.as_deref()).await?;
    Ok(send(download, "attachment", caller))
}

pub(super) async fn trace(State(api): State<Api>, Path(id): Path<String>, request: Parts) -> Result<Response> {
    let caller = api.caller(&request).await?;
    Ok(send(api.registry.trace(&caller, parse("recordingId", &id)?).await?, "attachment", caller))
}

/// The body is the file, and the query has the other fields of `assets.uploadVideo`.
pub(super) async fn video(State(api): State<Api>, Path(id): Path<String>, request: Request) -> Result<Response> {
    let (parts, body) = request.into_parts();
    let incoming = Arc::new(Mutex::new(Incoming::new(body)));
    let chunks = stream::try_unfold((incoming.clone(), Pace::new(0)), |(incoming, mut pace)| async move {
        let chunk = incoming.lock().await.next(&mut pace).await?;
        Ok(chunk.map(|chunk| (chunk, (incoming, pace))))
    });
    let received = async {
        let caller = api.caller(&parts).await?;
        let about = video_fields(parse("threadId", &id)?, parts.uri.query().unwrap_or_default())?;
        api.registry.video(&caller, about, chunks.boxed()).await
    };
    let received = received.await;
    if received.is_err() {
        incoming.lock().await.discard().await;
    }
    Ok((JSON, [SUCCESS, Json::of(&received?).as_bytes(), b"}"].concat()).into_response())
}

fn send(
    Download { content_type, file_name, length, range, chunks }: Download,
    disposition: &str,
    caller: Caller,
) -> Response {
    caller.begin_reply();
    let headers = [
        (header::CONTENT_TYPE, content_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!(r#"{disposition}; filename="{file_name}""#)),
        // A copy in a cache would outlast an erasure.
        (header::CACHE_CONTROL, "no-store".into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::CONTENT_SECURITY_POLICY, "sandbox".into()),
    ];
    let status = if range.is_some() { StatusCode::PARTIAL_CONTENT } else { StatusCode::OK };
    let sent = ContentLength(range.as_ref().map_or(length, |range| range.len()) as u64);
    let part = range.and_then(|it| ContentRange::bytes(it.start as u64..it.end as u64, length as u64).ok());
    let chunks = chunks.inspect(move |_| {
        let _holds_memory = &caller;
    });
    (status, headers, TypedHeader(sent), part.map(TypedHeader), Body::from_stream(chunks)).into_response()
}

/// `None` for several ranges, another unit or bad syntax, which HTTP lets a server answer with the whole file.
fn byte_range(header: &str) -> Option<ByteRange> {
    let (unit, range) = header.trim().split_once('=')?;
    let number = |digits: &str| {
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(usize::MAX))
    };
    match range.trim().split_once('-').filter(|_| unit.eq_ignore_ascii_case("bytes"))? {
        ("", count) => number(count).map(ByteRange::Last),
        (first, "") => Some(ByteRange::Between(number(first)?, usize::MAX)),
        (first, last) => Some(ByteRange::Between(number(first)?, number(last)?)),
    }
}

fn video_fields(thread_id: ThreadId, query: &str) -> Result<UploadVideo> {
    let (mut revision, mut key, mut subject_id, mut duration_ms, mut redaction) = (None, None, None, None, None);
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        let number = || value.parse::<u32>().map_err(|_| Invalid::value("must be a whole number").within(&name));
        match &*name {
            "revision" => revision = Some(number()?),
            "durationMs" => duration_ms = Some(number()?),
            "idempotencyKey" => key = Some(value.into_owned()),
            "subjectId" => subject_id = Some(value.into_owned()),
            "redaction" => redaction = Some(parse("redaction", &value)?),
            _ => {
                return Err(Invalid::value(
                    "the query takes durationMs, idempotencyKey, revision, subjectId and redaction",
                )
                .into());
            }
        }
    }
    Ok(UploadVideo {
        thread_id,
        revision,
        idempotency_key: key.ok_or_else(|| Invalid::missing("idempotencyKey"))?,
        subject_id,
        video_base64: Default::default(),
        duration_ms: duration_ms.ok_or_else(|| Invalid::missing("durationMs"))?,
        redaction,
    })
}
