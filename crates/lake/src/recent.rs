//! Keeps stored content in memory for as long as reads keep asking for it.
//!
//! Nothing reads what was erased, so that soon leaves the memory too.

use std::{hash::Hash, sync::Arc, time::Duration};

use moka::sync::Cache;
use playhead_model::limits::MIB;

const CAPACITY_BYTES: u64 = 16 * MIB as u64;
const IDLE_LIFE: Duration = Duration::from_secs(30);

pub(crate) type Recent<K, V> = Arc<Cache<K, V>>;

pub(crate) fn recent<K, V>(bytes_of: fn(&V) -> usize) -> Recent<K, V>
where
    K: Eq + Hash + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    let weight = move |_: &K, value: &V| (size_of::<(K, V)>() + bytes_of(value)) as u32;
    let cache = Arc::new(Cache::builder().max_capacity(CAPACITY_BYTES).weigher(weight).time_to_idle(IDLE_LIFE).build());
    let swept = Arc::downgrade(&cache);
    // The cache itself would drop an idle entry only on a later use.
    tokio::spawn(async move {
        while swept.upgrade().map(|cache| cache.run_pending_tasks()).is_some() {
            tokio::time::sleep(IDLE_LIFE).await;
        }
    });
    cache
}
