//! Lets many small writes share one commit.

use std::time::Duration;

use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};

/// Clones feed the same task, which ends with the last of them.
pub struct Groups<I, O>(mpsc::Sender<(I, oneshot::Sender<O>)>);

impl<I, O> Clone for Groups<I, O> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<I: Send + 'static, O: Send + 'static> Groups<I, O> {
    /// `work` gives one outcome for each item, in their order. After a group of several, the next starts at
    /// least `pace` later, unless it is full.
    pub fn start<F>(most: usize, pace: Duration, work: impl Fn(Vec<I>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Vec<O>> + Send,
    {
        let (sender, mut receiver) = mpsc::channel::<(I, oneshot::Sender<O>)>(most);
        tokio::spawn(async move {
            let mut group = Vec::new();
            while receiver.recv_many(&mut group, most).await > 0 {
                let (next, is_crowded) = (Instant::now() + pace, group.len() > 1);
                let (items, waiting): (Vec<_>, Vec<_>) = group.drain(..).unzip();
                for (waiter, outcome) in waiting.into_iter().zip(work(items).await) {
                    // An error only says that it waits no more.
                    let _ = waiter.send(outcome);
                }
                if (is_crowded || receiver.len() > 1) && receiver.len() < most {
                    sleep_until(next).await;
                }
            }
        });
        Self(sender)
    }

    /// `None` if the task has ended.
    pub async fn join(&self, item: I) -> Option<O> {
        let (sender, outcome) = oneshot::channel();
        self.0.send((item, sender)).await.ok()?;
        outcome.await.ok()
    }
}

#[cfg(test)]
#[tokio::test]
async fn items_that_wait_together_share_a_group_and_get_their_own_outcomes() {
    let groups = Groups::start(2, Duration::ZERO, |items: Vec<u8>| async move {
        items.iter().map(|item| (*item, items.len())).collect()
    });
    let outcomes = tokio::join!(groups.join(1), groups.join(2), groups.join(3));
    assert_eq!(outcomes, (Some((1, 2)), Some((2, 2)), Some((3, 1))));
}
