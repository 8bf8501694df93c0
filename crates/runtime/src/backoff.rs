//! Pauses that grow. Each is drawn at random, so that processes which failed together do not come back together.

use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder, Retryable};

const FIRST: Duration = Duration::from_millis(50);
const LONGEST: Duration = Duration::from_secs(5);

/// Waits about twice as long each time.
pub struct Backoff(ExponentialBackoff);

impl Default for Backoff {
    fn default() -> Self {
        Self::between(FIRST, LONGEST)
    }
}

impl Backoff {
    pub fn between(first: Duration, longest: Duration) -> Self {
        Self(pauses(first, longest).build())
    }

    pub fn next_pause(&mut self) -> Duration {
        self.0.next().expect("the pauses never end")
    }

    pub async fn wait(&mut self) {
        tokio::time::sleep(self.next_pause()).await;
    }
}

/// Gives the first success, the first failure that `is_retryable` refuses, or the first one after `patience`.
pub async fn keep_trying<T, E, F: Future<Output = Result<T, E>>>(
    patience: Duration,
    is_retryable: fn(&E) -> bool,
    attempt: impl FnMut() -> F,
) -> Result<T, E> {
    let began = Instant::now();
    attempt.retry(pauses(FIRST, LONGEST)).when(|error| is_retryable(error) && began.elapsed() < patience).await
}

/// The jitter adds up to as much again, so the bounds are halved.
fn pauses(first: Duration, longest: Duration) -> ExponentialBuilder {
    ExponentialBuilder::new().with_min_delay(first / 2).with_max_delay(longest / 2).with_jitter().without_max_times()
}

#[cfg(test)]
mod tests {
    use std::{cell::Cell, collections::BTreeSet};

    use super::*;

    #[test]
    fn pauses_grow_to_their_bound_and_differ() {
        let mut backoff = Backoff::default();
        let pauses: Vec<_> = (0..40).map(|_| backoff.next_pause()).collect();
        assert!(pauses[0] <= FIRST && pauses[20..].iter().all(|pause| (LONGEST / 2..=LONGEST).contains(pause)));
        assert!(pauses[20..].iter().collect::<BTreeSet<_>>().len() > 1);
    }

    #[tokio::test]
    async fn only_a_retryable_failure_is_tried_again() {
        let tries = Cell::new(0);
        let attempt = || async { Err::<(), _>(if tries.replace(tries.get() + 1) == 0 { "outage" } else { "damage" }) };
        assert_eq!(keep_trying(LONGEST, |error| *error == "outage", attempt).await, Err("damage"));
        assert_eq!(tries.get(), 2);
    }
}
