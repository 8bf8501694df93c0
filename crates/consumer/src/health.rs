//! Whether a stage of this process has been unable to do its work for a time, and why.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// Longer than a rebalance, or than the replacement of a silent connection.
const PATIENCE: Duration = Duration::from_secs(20);

/// Anyone may read these words, so they name no host and no recording. The log has the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stall {
    #[error("it cannot read the log")]
    Unread,
    #[error("its work keeps failing")]
    Failing,
    #[error("the catalog or the log is corrupt")]
    Corrupt,
    #[error("it waits for a newer version of Playhead")]
    NewerVersion,
}

/// Clones are of the same stage.
#[derive(Clone, Default)]
pub struct Health(Arc<Mutex<Troubles>>);

#[derive(Default)]
struct Troubles {
    /// By a number that counts up, so the oldest comes first.
    lasting: BTreeMap<u64, (Stall, Instant)>,
    begun: u64,
    succeeded_at: Option<Instant>,
}

/// It lasts until it is dropped.
pub struct Trouble(Health, u64);

impl Health {
    /// A recording that keeps failing is no stall while others pass.
    pub fn stall(&self) -> Option<Stall> {
        let troubles = self.troubles();
        let others_pass = troubles.succeeded_at.is_some_and(|at| at.elapsed() < PATIENCE);
        let old = troubles.lasting.values().take_while(|(_, since)| since.elapsed() >= PATIENCE);
        old.map(|(stall, _)| *stall).find(|stall| *stall != Stall::Failing || !others_pass)
    }

    pub fn begin(&self, stall: Stall) -> Trouble {
        let mut troubles = self.troubles();
        troubles.begun += 1;
        let number = troubles.begun;
        troubles.lasting.insert(number, (stall, Instant::now()));
        Trouble(self.clone(), number)
    }

    pub fn note_success(&self) {
        self.troubles().succeeded_at = Some(Instant::now());
    }

    fn troubles(&self) -> MutexGuard<'_, Troubles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Trouble {
    fn drop(&mut self) {
        self.0.troubles().lasting.remove(&self.1);
    }
}

#[cfg(test)]
#[test]
fn a_trouble_is_a_stall_once_it_is_old_and_for_as_long_as_it_lasts() {
    let health = Health::default();
    let (failing, unread) = (health.begin(Stall::Failing), health.begin(Stall::Unread));
    assert_eq!(health.stall(), None);
    health.troubles().lasting.values_mut().for_each(|(_, since)| *since -= PATIENCE);
    assert_eq!(health.stall(), Some(Stall::Failing));
    health.note_success();
    assert_eq!(health.stall(), Some(Stall::Unread));
    drop((failing, unread));
    assert_eq!(health.stall(), None);
}
