//! The engine of each project's current policy, compiled once.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use playhead_model::{Policy, ProjectId};

use super::{PolicyError, file};
use crate::Engine;

/// What a project has until it sets a policy. It changes nothing, and shows what can be written.
pub const BUILT_IN_POLICY: &str = include_str!("built_in.toml");

static COMPILED: LazyLock<Mutex<HashMap<ProjectId, Engine>>> = LazyLock::new(Mutex::default);

impl Engine {
    pub fn compile(source: &str, version: u32) -> Result<Self, PolicyError> {
        Ok(Self { rules: Arc::new(file::parse(source)?), version })
    }

    /// Fails only for a policy that a newer version of Playhead stored.
    pub fn of(policy: &Policy) -> Result<Self, PolicyError> {
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(engine) = compiled().get(&policy.project).filter(|engine| engine.version == policy.version) {
            return Ok(engine.clone());
        }
        let engine = Self::compile(&policy.source, policy.version)?;
        compiled().insert(policy.project, engine.clone());
        Ok(engine)
    }
}
