//! The imprints of the sessions' recordings that this process has read. With them, a new secret has only those
//! recordings read again that may show it. Without them, the work would grow with the square of a session's length.
//!
//! It is only a cache: a recording without an imprint is read again, and so gets one.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use moka::sync::Cache;
use playhead_keys::{Cipher, random_bytes};
use playhead_model::{AttemptId, Privacy};
use playhead_redact::{Engine, Imprint, Knowledge, Stage};
use playhead_runtime::{Spool, Spooled};

/// It bounds the disk that they take.
const LIFE: Duration = Duration::from_hours(2);
const BYTES_PER_ENTRY: usize = 256;

/// Clones share what they hold.
#[derive(Clone)]
pub struct Imprints {
    entries: Cache<AttemptId, Arc<Entry>>,
    spool: Arc<Mutex<Spool>>,
    /// Its key is nowhere but in this process's memory.
    cipher: Arc<Cipher>,
}

/// What a recording has passed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Passed {
    pub(crate) policy_version: u32,
    pub(crate) privacy: Option<Privacy>,
    pub(crate) stage: Stage,
}

struct Entry {
    passed: Mutex<Passed>,
    sealed: Spooled,
}

impl Imprints {
    pub fn new(folder: PathBuf, memory_bytes: usize) -> Self {
        Self {
            entries: Cache::builder().max_capacity((memory_bytes / BYTES_PER_ENTRY) as u64).time_to_live(LIFE).build(),
            spool: Mutex::new(Spool::new(folder)).into(),
            cipher: Cipher::new(&random_bytes()).into(),
        }
    }

    pub(crate) fn keep(&self, attempt: AttemptId, passed: Passed, imprint: &Imprint) {
        let sealed = self.cipher.seal_bytes(attempt.as_bytes(), imprint.to_bytes());
        match self.spool.lock().unwrap_or_else(PoisonError::into_inner).put(&sealed) {
            Ok(sealed) => self.entries.insert(attempt, Entry { passed: passed.into(), sealed }.into()),
            Err(error) => tracing::warn!(%error, "cannot keep a recording's imprint"),
        }
    }

    /// Whether the attempt is known to be as it would be after it has passed `now`. It then counts as having done so.
    pub(crate) fn passes(&self, attempt: AttemptId, now: Passed, engine: &Engine, knowledge: &Knowledge) -> bool {
        let Some(entry) = self.entries.get(&attempt) else { return false };
        let mut passed = entry.passed.lock().unwrap_or_else(PoisonError::into_inner);
        let is_clear = || {
            let secrets = engine.secrets_since(passed.stage, knowledge)?;
            let bytes = self.cipher.open_bytes(attempt.as_bytes(), entry.sealed.read().ok()?)?;
            Some(!Imprint::from_bytes(&bytes).may_show(&secrets))
        };
        let passes = Passed { stage: now.stage, ..*passed } == now && is_clear() == Some(true);
        if passes {
            *passed = now;
        }
        passes
    }
}
