use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const UNIT: usize = 1024;

/// An amount of memory that tasks reserve from before they allocate, first come, first served.
#[derive(Clone)]
pub struct Budget {
    free: Arc<Semaphore>,
    total_units: u32,
}

/// Gives its memory back when dropped.
#[must_use]
pub struct Reservation(OwnedSemaphorePermit);

impl Budget {
    pub fn new(bytes: usize) -> Self {
        let total_units = u32::try_from(bytes.div_ceil(UNIT)).unwrap_or(u32::MAX).max(1);
        Self { free: Arc::new(Semaphore::new(total_units as usize)), total_units }
    }

    /// More than the whole budget waits for all of it, so the largest job runs alone rather than never.
    pub async fn reserve(&self, bytes: usize) -> Reservation {
        let permit = self.free.clone().acquire_many_owned(self.units(bytes)).await;
        Reservation(permit.expect("the semaphore is never closed"))
    }

    pub fn try_reserve(&self, bytes: usize) -> Option<Reservation> {
        let units = u32::try_from(bytes.div_ceil(UNIT)).ok()?;
        self.free.clone().try_acquire_many_owned(units).ok().map(Reservation)
    }

    fn units(&self, bytes: usize) -> u32 {
        u32::try_from(bytes.div_ceil(UNIT)).unwrap_or(u32::MAX).min(self.total_units)
    }
}

impl Reservation {
    pub fn shrink_to(&mut self, bytes: usize) {
        let surplus = self.0.num_permits().saturating_sub(bytes.div_ceil(UNIT));
        drop(self.0.split(surplus));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_job_larger_than_the_budget_takes_all_of_it() {
        let budget = Budget::new(10 * UNIT);
        assert!(budget.try_reserve(11 * UNIT).is_none());
        let mut large = budget.reserve(1000 * UNIT).await;
        assert!(budget.try_reserve(1).is_none());
        large.shrink_to(4 * UNIT);
        assert!(budget.try_reserve(7 * UNIT).is_none());
        assert!(budget.try_reserve(6 * UNIT).is_some());
        drop(large);
        assert!(budget.try_reserve(10 * UNIT).is_some());
    }
}
