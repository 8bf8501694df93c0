//! The one way to call an operation.

use std::{any::Any, collections::BTreeMap, sync::Arc};

use async_trait::async_trait;
use bytes::Bytes;
use futures::future::BoxFuture;
use playhead_contract::{Code, Input, Operation, Spec};
use playhead_model::limits::KIB;
use playhead_runtime::{compute, compute_for_reader};
use tracing::Instrument;

use crate::{
    ApiError, Caller, Queries, Recorders, Result,
    observed::{count, observed},
    transfers::Transfers,
};

/// Reading or writing more JSON than this leaves the threads that serve requests.
pub(crate) const INLINE_BYTES: usize = 128 * KIB;
/// A reply is this, the output, and a closing brace.
pub(crate) const SUCCESS: &[u8] = br#"{"ok":true,"data":"#;

#[async_trait]
pub trait Handler<O: Operation>: Send + Sync + 'static {
    /// The input is valid and the caller holds the scope. Access to projects is the handler's to check.
    async fn handle(&self, caller: &Caller, input: O::Input) -> Result<O::Output>;
}

type JsonCall = for<'a> fn(&'a Registry, &'a Caller, Bytes, String) -> BoxFuture<'a, Result<Vec<u8>>>;

struct Entry {
    /// An `Arc<dyn Handler<O>>`.
    handler: Box<dyn Any + Send + Sync>,
    with_json: JsonCall,
}

#[derive(Default)]
pub struct Registry {
    operations: BTreeMap<&'static str, Entry>,
    pub(crate) transfers: Transfers,
    pub(crate) queries: Option<Arc<dyn Queries>>,
    pub(crate) recorders: Option<Arc<dyn Recorders>>,
}

impl Registry {
    pub fn add<O: Operation>(&mut self, handler: &Arc<impl Handler<O>>) {
        let handler: Arc<dyn Handler<O>> = handler.clone();
        let with_json: JsonCall =
            |registry, caller, body, query| Box::pin(registry.parse_and_call::<O>(caller, body, query));
        self.operations.insert(O::SPEC.name, Entry { handler: Box::new(handler), with_json });
    }

    pub async fn call<O: Operation>(&self, caller: &Caller, input: O::Input) -> Result<O::Output> {
        observed(O::SPEC.name, self.check_and_handle::<O>(caller, input)).await.inspect(|_| caller.begin_reply())
    }

    async fn check_and_handle<O: Operation>(&self, caller: &Caller, input: O::Input) -> Result<O::Output> {
        let handler = self.entry(&O::SPEC)?.handler.downcast_ref::<Arc<dyn Handler<O>>>();
        let handler = handler.ok_or_else(|| ApiError::internal("two operations share a name"))?.clone();
        input.validate()?;
        caller.authorize(&O::SPEC)?;
        caller.check_reaches(input.about()).await?;
        if !O::SPEC.writes {
            return handler.handle(caller, input).await;
        }
        // A write runs to its end even if its client leaves, so that no half-written attempt holds up a consumer.
        let caller = caller.clone();
        let outcome = tokio::spawn(async move { handler.handle(&caller, input).await }.in_current_span()).await;
        outcome.map_err(|_| ApiError::internal("a handler panicked"))?
    }

    /// Gives the whole body of a successful reply.
    pub(crate) async fn call_with_json(
        &self,
        spec: &Spec,
        caller: &Caller,
        body: Bytes,
        query: String,
    ) -> Result<Vec<u8>> {
        (self.entry(spec)?.with_json)(self, caller, body, query).await
    }

    async fn parse_and_call<O: Operation>(&self, caller: &Caller, body: Bytes, query: String) -> Result<Vec<u8>> {
        let is_large = body.len() > INLINE_BYTES;
        let parse = move || O::Input::parse(&O::SPEC, &body, &query);
        let input = if is_large { compute(parse).await? } else { parse() }.map_err(ApiError::from);
        let input = input.inspect_err(|error| _ = count(O::SPEC.name, Some(error)))?;
        let output = self.call::<O>(caller, input).await?;
        let capacity = if O::SPEC.writes { KIB } else { caller.reserved() / 2 + KIB };
        let write = move || {
            let mut reply = Vec::with_capacity(capacity);
            reply.extend_from_slice(SUCCESS);
            serde_json::to_writer(&mut reply, &output).map_err(|_| ApiError::internal("a reply is not valid JSON"))?;
            reply.push(b'}');
            Ok(reply)
        };
        if capacity > 8 * INLINE_BYTES { compute_for_reader(write).await? } else { write() }
    }

    fn entry(&self, spec: &Spec) -> Result<&Entry> {
        self.operations.get(spec.name).ok_or_else(|| elsewhere(spec))
    }
}

pub(crate) fn elsewhere(spec: &Spec) -> ApiError {
    ApiError::new(Code::Unavailable, format!("{} is served by a process with another role", spec.name))
}
