//! Whether a job still advances. What it calls says so, without knowing the job.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

tokio::task_local! {
    static CURRENT: Progress;
}

/// When a job last finished a step. Clones follow the same job.
#[derive(Clone)]
pub struct Progress(Arc<Mutex<Instant>>);

impl Default for Progress {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }
}

impl Progress {
    pub async fn follow<T>(&self, job: impl Future<Output = T>) -> T {
        CURRENT.scope(self.clone(), job).await
    }

    pub fn idle_for(&self) -> Duration {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }
}

/// Does nothing outside a job that is followed.
pub fn note_progress() {
    let _ = CURRENT.try_with(|it| *it.0.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now());
}
