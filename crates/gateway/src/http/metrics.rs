//! `GET /metrics`, which is needed most while the catalog is down and no key can be checked.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use playhead_contract::{
    Code,
    operations::{MetricsGet, Nothing},
};
use playhead_keys::KeyedHash;
use tokio::time::timeout;

use super::{Api, authorization};
use crate::{ApiError, Caller, Result};

const KEY_CHECK_TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(5 * 60);

/// The keys whose last scrape was answered, by their hash. They may go on through an outage.
#[derive(Default)]
pub(super) struct Scrapers(Mutex<HashMap<KeyedHash, (Caller, Instant)>>);

pub(super) async fn scrape(State(api): State<Api>, headers: HeaderMap) -> Result<Response> {
    let presented = authorization(&headers).unwrap_or_default();
    let key = api.gate.records.hashes.hasher("scraper").add(presented).digest();
    let checked = timeout(KEY_CHECK_TIMEOUT, api.key_holder(&headers)).await;
    let caller = match checked.unwrap_or_else(|late| Err(ApiError::outage(Code::Unavailable, "the catalog", late))) {
        Err(refusal) if refusal.code == Code::Unauthenticated => {
            api.scrapers.with(|known| known.remove(&key));
            return Err(refusal);
        }
        Err(outage) => api.scrapers.with(|known| known.get(&key).cloned()).ok_or(outage)?.0,
        Ok(caller) => caller,
    };
    let metrics = api.registry.call::<MetricsGet>(&caller, Nothing {}).await?;
    api.scrapers.with(|known| known.insert(key, (caller, Instant::now())));
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics.text).into_response())
}

impl Scrapers {
    fn with<T>(&self, change: impl FnOnce(&mut HashMap<KeyedHash, (Caller, Instant)>) -> T) -> T {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|_, (_, scraped_at)| scraped_at.elapsed() < LONGEST_PAUSE);
        change(&mut known)
    }
}
