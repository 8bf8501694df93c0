use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const UNIT: usize = 1024;

/// An amount of memory that tasks reserve from before they allocate, first come, first served.
#[derive(Clone)]
pub struct Budget {
    free: Arc<Semaphore>,
    total_units: u32,
    overdraft: Option<Overdraft>,
}

/// The right to need more than a whole budget. Of the budgets that share it, one job at a time has it.
#[derive(Clone)]
pub struct Overdraft(Arc<Semaphore>);

/// Gives its memory back when dropped.
#[must_use]
pub struct Reservation {
    units: OwnedSemaphorePermit,
    overdraft: Option<OwnedSemaphorePermit>,
}

impl Default for Overdraft {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(1)))
    }
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        let total_units = units(bytes).max(1);
        Self { free: Arc::new(Semaphore::new(total_units as usize)), total_units, overdraft: None }
    }

    pub fn sharing(self, overdraft: &Overdraft) -> Self {
        Self { overdraft: Some(overdraft.clone()), ..self }
    }

    /// More than the whole budget waits for all of it, so the largest job runs alone rather than never.
    pub async fn reserve(&self, bytes: usize) -> Reservation {
        const OPEN: &str = "the semaphore is never closed";
        // First, so that smaller jobs go on while it waits for one in another budget.
        let overdraft = match self.overdraft.as_ref().filter(|_| self.needs_overdraft(bytes)) {
            Some(overdraft) => Some(overdraft.0.clone().acquire_owned().await.expect(OPEN)),
            None => None,
        };
        let units = self.free.clone().acquire_many_owned(units(bytes).min(self.total_units)).await.expect(OPEN);
        Reservation { units, overdraft }
    }

    pub fn needs_overdraft(&self, bytes: usize) -> bool {
        self.overdraft.is_some() && units(bytes) > self.total_units
    }

    pub fn try_reserve(&self, bytes: usize) -> Option<Reservation> {
        let units = self.free.clone().try_acquire_many_owned(units(bytes)).ok()?;
        Some(Reservation { units, overdraft: None })
    }

    /// False if that much is not free now.
    pub fn try_grow(&self, reservation: &mut Reservation, bytes: usize) -> bool {
        let lacking = units(bytes).min(self.total_units).saturating_sub(reservation.units.num_permits() as u32);
        self.free.clone().try_acquire_many_owned(lacking).map(|more| reservation.units.merge(more)).is_ok()
    }
}

impl Reservation {
    pub fn covers(&self, bytes: usize) -> bool {
        self.overdraft.is_some() || self.units.num_permits() >= units(bytes) as usize
    }

    pub fn end_overdraft(&mut self) {
        self.overdraft = None;
    }

    pub fn shrink_to(&mut self, bytes: usize) {
        if let Some(surplus) = self.units.num_permits().checked_sub(units(bytes) as usize) {
            drop(self.units.split(surplus));
            self.end_overdraft();
        }
    }
}

fn units(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(UNIT)).unwrap_or(u32::MAX)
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

    #[tokio::test]
    async fn such_jobs_take_turns_across_budgets_and_hold_up_no_small_one_meanwhile() {
        let overdraft = Overdraft::default();
        let [one, other] = [(); 2].map(|()| Budget::new(10 * UNIT).sharing(&overdraft));
        let mut first = one.reserve(11 * UNIT).await;
        let second = tokio::spawn({
            let other = other.clone();
            async move { other.reserve(11 * UNIT).await }
        });
        tokio::task::yield_now().await;
        assert!(!second.is_finished() && other.try_reserve(10 * UNIT).is_some());
        first.shrink_to(10 * UNIT);
        assert!(second.await.unwrap().covers(1000 * UNIT) && !first.covers(11 * UNIT));
    }
}
