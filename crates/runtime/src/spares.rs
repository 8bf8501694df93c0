use std::sync::{Mutex, PoisonError};

const MOST_KEPT: usize = 4;

/// Keeps a few things that are costly to make, such as a compressor, for the next use on any thread.
pub struct Spares<T> {
    make: fn() -> T,
    idle: Mutex<Vec<T>>,
}

impl<T> Spares<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self { make, idle: Mutex::new(Vec::new()) }
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut spare = taken.unwrap_or_else(self.make);
        let outcome = work(&mut spare);
        let mut idle = idle();
        if idle.len() < MOST_KEPT {
            idle.push(spare);
        }
        outcome
    }
}
