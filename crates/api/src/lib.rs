//! Playhead's operations, each declared once, and the HTTP, gRPC and MCP surfaces that serve them.
//!
//! Services supply the handlers. Every call passes through [`Registry`], so none can skip its access check.

mod audit;
mod caller;
mod error;
mod field_names;
pub mod grpc;
mod http;
pub mod mcp;
mod observed;
mod openapi;
pub mod operations;
mod queries;
mod registry;
mod sharing;
mod single_sign_on;
mod transfers;
mod waiting;

pub use caller::{Caller, Gate};
pub use error::{ApiError, Code, Result};
pub use http::{PUBLIC_KEY_PATH, Readiness, router};
pub use queries::{Description, Queries, Rows, SQL_CATALOG, SQL_SCHEMA, Statement, Table};
pub use registry::{Handler, Input, Operation, Registry, Scopes, Spec};
pub use sharing::About;
pub use single_sign_on::{Proxy, RoleRule};
pub use transfers::{AssetFiles, Bundles, ByteRange, Chunks, Download, RunFiles, Videos};
pub use waiting::{PATIENCE, media_checked, readable, settled};

/// Marks what came from a recorded page, which can say anything.
pub const UNTRUSTED: &str = "untrusted_recorded_evidence";
