//! Lets one stage pass what it has in memory to the next, if that runs in the same process.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crate::{Budget, Reservation};

/// What has not been taken by then is for another process, or for none.
const LIFE: Duration = Duration::from_secs(5);

pub struct Handed<T> {
    pub item: T,
    /// With the buffers that it refers to.
    pub bytes: usize,
}

type Items<K, T> = HashMap<K, (Handed<T>, Reservation)>;

/// It may drop anything, so the taker must have another source. Clones share what they hold.
pub struct Handover<K, T> {
    memory: Budget,
    items: Arc<Mutex<Items<K, T>>>,
}

impl<K, T> Clone for Handover<K, T> {
    fn clone(&self) -> Self {
        Self { memory: self.memory.clone(), items: self.items.clone() }
    }
}

impl<K: Copy + Eq + Hash + Send + 'static, T: Send + 'static> Handover<K, T> {
    pub fn new(memory_bytes: usize) -> Self {
        Self { memory: Budget::new(memory_bytes), items: Arc::default() }
    }

    /// Drops it at once if there is no room.
    pub fn offer(&self, key: K, handed: Handed<T>) {
        let Some(reservation) = self.memory.try_reserve(handed.bytes) else { return };
        self.items().insert(key, (handed, reservation));
        let handover = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(LIFE).await;
            handover.take(key);
        });
    }

    pub fn take(&self, key: K) -> Option<Handed<T>> {
        self.items().remove(&key).map(|(handed, _)| handed)
    }

    fn items(&self) -> MutexGuard<'_, Items<K, T>> {
        self.items.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
#[tokio::test]
async fn it_keeps_what_fits_and_gives_each_once() {
    let handover = Handover::new(10 << 10);
    for (key, item) in [(1, "fits"), (2, "does not")] {
        handover.offer(key, Handed { item, bytes: 6 << 10 });
    }
    assert_eq!([2, 1, 1].map(|key| handover.take(key).map(|it| it.item)), [None, Some("fits"), None]);
    handover.offer(3, Handed { item: "fits again", bytes: 6 << 10 });
    assert!(handover.take(3).is_some());
}
