//! Playhead's operations, each declared once, and the HTTP and gRPC surfaces that serve them.
//!
//! Services supply the handlers. Every call passes through [`Registry`], so none can skip its access check.

mod caller;
mod error;
pub mod grpc;
mod http;
pub mod operations;
mod registry;
mod waiting;

pub use caller::{Caller, Gate};
pub use error::{ApiError, Code, Result};
pub use http::{Readiness, router};
pub use registry::{Handler, Input, Operation, Registry, Scopes, Spec};
pub use waiting::{readable, settled};
