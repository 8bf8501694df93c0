//! What an operation is.

use bytes::Bytes;
use playhead_model::{AssetId, Invalid, RecordingId, Role, ThreadId};
use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
use serde::Serialize;

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// Also the name of its scope.
    pub name: &'static str,
    /// For the people and the agents who call it.
    pub about: &'static str,
    pub scopes: Scopes,
    /// The roles that hold its scope. An administrator holds all.
    pub roles: &'static [Role],
    pub writes: bool,
    /// After decompression.
    pub body_limit: usize,
    /// Whether MCP offers it. A recorded page may steer an agent, so nothing that erases, approves or grants is.
    pub for_agents: bool,
    pub input_schema: fn(&mut SchemaGenerator) -> Schema,
    pub output_schema: fn(&mut SchemaGenerator) -> Schema,
}

#[derive(Clone, Copy, Debug)]
pub enum Scopes {
    /// Any key will do.
    None,
    Own,
    OwnAnd(&'static str),
    OwnOr(&'static [&'static str]),
}

pub trait Operation: 'static {
    const SPEC: Spec;
    type Input: Input;
    type Output: Serialize + Send + 'static;
}

pub trait Input: Sized + Send + 'static {
    /// `query` is the request's query string, which only an operation whose body is a file reads.
    fn parse(spec: &Spec, body: &Bytes, query: &str) -> Result<Self, Invalid>;

    /// The rules that its types cannot state.
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Given only by the inputs that a share link may send.
    fn about(&self) -> Option<About> {
        None
    }
}

/// The one thing that an input reads.
#[derive(Clone, Copy)]
pub enum About {
    Thread(ThreadId),
    Recording(RecordingId),
    Asset(AssetId),
}

/// A schema that refers to no other.
pub fn whole(schema: fn(&mut SchemaGenerator) -> Schema) -> Schema {
    schema(&mut SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true).into_generator())
}
