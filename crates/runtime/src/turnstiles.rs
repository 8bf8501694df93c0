use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Those who share a place in a queue.
pub type Party = [u8; 16];

/// Lets so many of each party in at a time, so that parties take turns however many each has waiting.
#[derive(Clone)]
pub struct Turnstiles {
    room: usize,
    of_parties: Arc<Mutex<HashMap<Party, Weak<Semaphore>>>>,
}

impl Default for Turnstiles {
    fn default() -> Self {
        Self::with_room(1)
    }
}

impl Turnstiles {
    pub fn with_room(room: usize) -> Self {
        Self { room, of_parties: Arc::default() }
    }

    pub async fn enter(&self, party: Party) -> OwnedSemaphorePermit {
        self.of(party).acquire_owned().await.expect("the semaphore is never closed")
    }

    pub async fn queue<T>(&self, party: Party, waiting: impl Future<Output = T>) -> T {
        let _place = self.enter(party).await;
        waiting.await
    }

    fn of(&self, party: Party) -> Arc<Semaphore> {
        let mut all = self.of_parties.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(&party).and_then(Weak::upgrade).unwrap_or_else(|| {
            all.retain(|_, turnstile| turnstile.strong_count() > 0);
            let new = Arc::new(Semaphore::new(self.room));
            all.insert(party, Arc::downgrade(&new));
            new
        })
    }
}

#[cfg(test)]
#[tokio::test]
async fn a_late_party_waits_for_one_of_a_crowd() {
    let (turnstiles, budget, served) = (Turnstiles::default(), crate::Budget::new(1), Arc::new(Mutex::new(Vec::new())));
    let (held, mut tasks) = (budget.reserve(1).await, tokio::task::JoinSet::new());
    for party in [1, 1, 1, 1, 2] {
        let (turnstiles, budget, served) = (turnstiles.clone(), budget.clone(), served.clone());
        tasks.spawn(async move {
            let _memory = turnstiles.queue([party; 16], budget.reserve(1)).await;
            served.lock().unwrap().push(party);
        });
    }
    tokio::task::yield_now().await;
    drop(held);
    tasks.join_all().await;
    assert_eq!(*served.lock().unwrap(), [1, 2, 1, 1, 1]);
}
