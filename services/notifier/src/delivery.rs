//! Works through the queues. Each webhook has rounds of its own, so a slow one holds up no other.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use playhead_catalog::{Endpoint, Result, Round};
use playhead_model::{
    WebhookId,
    webhook::{DeliveryFailure, WebhookFormat},
};
use playhead_runtime::Backoff;
use tokio::task::JoinSet;

use crate::{
    Notifier,
    courier::{PATIENCE, Undelivered},
    message::Message,
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
const ROUNDS_AT_ONCE: usize = 16;
const MESSAGES_PER_ROUND: usize = 8;
/// After this, another process takes over from one that has died.
const CLAIM_LIFE: Duration = PATIENCE.saturating_mul(2);
const FIRST_PAUSE: Duration = Duration::from_secs(2);
/// A target that is back gets its new messages after this at the latest.
const LONGEST_PAUSE_OF_A_TARGET: Duration = Duration::from_mins(5);
const LONGEST_PAUSE_OF_A_MESSAGE: Duration = Duration::from_hours(1);
const MESSAGE_LIFE: Duration = Duration::from_hours(3 * 24);
const ERROR_GROUP_LIFE: Duration = Duration::from_hours(90 * 24);

impl Notifier {
    /// Any number of processes may run it at once. It returns only when the catalog fails.
    pub async fn deliver(self: Arc<Self>) -> Result<()> {
        let mut rounds = JoinSet::new();
        loop {
            for webhook in self.webhooks.due(ROUNDS_AT_ONCE - rounds.len()).await? {
                let Some(round) = self.webhooks.claim(webhook, CLAIM_LIFE, MESSAGES_PER_ROUND).await? else { continue };
                let notifier = self.clone();
                rounds.spawn(async move { notifier.run_round(round).await });
            }
            tokio::select! {
                Some(Ok(outcome)) = rounds.join_next() => outcome?,
                () = tokio::time::sleep(POLL_INTERVAL) => {}
            }
        }
    }

    /// Ends what has waited, or gone unseen, for too long.
    pub async fn trim(&self) -> Result<()> {
        let messages = self.webhooks.give_up(MESSAGE_LIFE).await?;
        if messages > 0 {
            count("given_up", messages);
            tracing::warn!(messages, "webhooks did not take these within three days; see `playhead webhook list`");
        }
        self.webhooks.forget_error_groups(ERROR_GROUP_LIFE).await
    }

    async fn run_round(&self, mut round: Round) -> Result<()> {
        // A channel shows messages as they arrive, and a target that fails is only probed.
        if round.format == WebhookFormat::Slack || round.failures > 0 {
            round.deliveries.truncate(1);
        }
        let Round { webhook, format, endpoint, failures, deliveries } = round;
        let outcomes = join_all(deliveries.iter().map(|it| self.send(&endpoint, format, Message::of(it)))).await;
        let (mut has_delivered, mut last_failure) = (false, None);
        for (delivery, outcome) in deliveries.iter().zip(outcomes) {
            count(if outcome.is_ok() { "delivered" } else { "failed" }, 1);
            match outcome {
                Ok(()) => {
                    self.webhooks.note_delivered(webhook, delivery.id).await?;
                    has_delivered = true;
                }
                Err(failure) => {
                    let pause = pause_after(delivery.tries, LONGEST_PAUSE_OF_A_MESSAGE);
                    self.webhooks.postpone(webhook, delivery.id, pause).await?;
                    last_failure = Some(failure);
                }
            }
        }
        self.end_round(webhook, failures, has_delivered, last_failure).await
    }

    async fn end_round(
        &self,
        webhook: WebhookId,
        failures: u32,
        has_delivered: bool,
        failure: Option<Undelivered>,
    ) -> Result<()> {
        let Some(Undelivered { cause, pause: asked }) = failure else {
            return self.webhooks.end_round(webhook, has_delivered, None, Duration::ZERO).await;
        };
        tracing::warn!(%webhook, cause, "a webhook did not take a message; trying again");
        let own = if has_delivered { Duration::ZERO } else { pause_after(failures, LONGEST_PAUSE_OF_A_TARGET) };
        let failure = DeliveryFailure { at: self.clock.now(), cause };
        let pause = own.max(asked.min(LONGEST_PAUSE_OF_A_MESSAGE));
        self.webhooks.end_round(webhook, has_delivered, Some(&failure), pause).await
    }

    pub(crate) async fn send(&self, to: &Endpoint, format: WebhookFormat, message: Message) -> Result<(), Undelivered> {
        let public_url = self.public_url.as_ref().ok_or("the process that sends it has no --public-url")?;
        self.courier.post(to, message.id, message.body(format, public_url), self.clock.now()).await
    }
}

fn pause_after(failures: u32, longest: Duration) -> Duration {
    let mut backoff = Backoff::between(FIRST_PAUSE, longest);
    (0..failures).for_each(|_| _ = backoff.next_pause());
    backoff.next_pause()
}

fn count(outcome: &'static str, messages: u64) {
    metrics::counter!("playhead_webhook_messages_total", "outcome" => outcome).increment(messages);
}
