//! Checks who calls and what they may do, and serves the operations over HTTP, gRPC, Flight SQL and MCP.
//!
//! Services supply the handlers. Every call passes through [`Registry`], so none can skip its access check.

mod audit;
mod caller;
mod error;
pub mod grpc;
mod http;
mod known_callers;
pub mod mcp;
mod observed;
mod openapi;
mod present;
mod queries;
mod recorders;
mod registry;
mod sharing;
mod sign_on;
mod statuses;
mod transfers;
mod waiting;

pub use caller::{Caller, Gate, Records};
pub use error::{ApiError, Result};
pub use http::{PUBLIC_KEY_PATH, Readiness, router};
pub use known_callers::noting_known_callers;
pub use present::Present;
pub use queries::{Queries, Rows};
pub use recorders::{Recorders, SegmentBody, Visitor};
pub use registry::{Handler, Registry};
pub use sign_on::{Provider, ProviderSettings, Proxy, RoleRule, RoleRules, is_confidential};
pub use transfers::{AssetFiles, Bundles, ByteRange, Chunks, Download, RunFiles, Videos};
pub use waiting::{PATIENCE, media_checked, readable, settled};
