use std::time::Duration;

use playhead_model::{
    Extent, Json, ProjectId, Projects, WebhookId,
    webhook::{DeliveryFailure, Notice, WebhookEvent, WebhookFormat},
};

use super::{
    fixture::Fixture,
    full_project::{ALL, DAY},
};
use crate::*;

const MINUTE: Duration = Duration::from_secs(60);

impl Fixture {
    pub(super) async fn webhook(&self, project_id: Option<ProjectId>, events: &[WebhookEvent]) -> WebhookId {
        let webhook = Webhook {
            id: WebhookId::generate(),
            project_id,
            origin: "https://hooks.test".into(),
            format: WebhookFormat::Json,
            events: events.into(),
            author: self.actor.clone(),
            created_at: self.catalog.clock().now(),
        };
        let endpoint = Endpoint { url: "https://hooks.test/a-secret-path".into(), signing_key: [7; 32] };
        self.catalog.webhooks().add(&webhook, &endpoint, &self.act()).await.unwrap();
        webhook.id
    }

    async fn notices(&self, webhook: WebhookId) -> Vec<Notice> {
        let round = self.catalog.webhooks().claim(webhook, Duration::ZERO, 99).await.unwrap().unwrap();
        round.deliveries.into_iter().map(|it| it.notice).collect()
    }

    async fn index_an_error(&self) -> Notice {
        let recording = self.sanitize(&self.pending().await).await;
        self.index(&recording).await;
        Notice::NewErrorGroup { error_group: "a group".into(), recording_id: recording.attempt.recording, at_ms: 7 }
    }
}

pub(super) async fn a_notice_waits_for_each_webhook_that_wants_it(fixture: Fixture) {
    let (catalog, project, act) = (&fixture.catalog, fixture.project.id, fixture.act());
    let own = fixture.webhook(Some(project), WebhookEvent::ALL).await;
    let of_all = fixture.webhook(None, &[WebhookEvent::ErasureFinished]).await;
    let error = fixture.index_an_error().await;
    let (thread_id, _) = fixture.arrive("a visit", None).await.unwrap();
    catalog.sessions().end_those_idle_at(catalog.clock().now().after(DAY)).await.unwrap();
    let ended = Notice::SessionEnded { session_id: "a visit".into(), thread_id };
    assert_eq!(fixture.notices(own).await, [error.clone(), ended]);
    assert_eq!(fixture.notices(of_all).await, []);

    // A notice goes with what it names.
    let erasure_id = catalog.erasures().erase(project, &Target::Thread(thread_id), &act).await.unwrap();
    for _ in 0..2 {
        catalog.erasures().close_erasure(erasure_id, &Json::parse("{}").unwrap()).await.unwrap();
    }
    let erased = Notice::ErasureFinished { erasure_id, scope: Extent::Thread };
    assert_eq!(fixture.notices(own).await, [error, erased.clone()]);
    assert_eq!(fixture.notices(of_all).await, [erased]);

    let (webhooks, only) = (catalog.webhooks(), Projects::Only(vec![project]));
    assert_eq!(webhooks.list(&only).await.unwrap().iter().map(|(it, _)| it.id).collect::<Vec<_>>(), [own]);
    assert!(webhooks.get(of_all, &only).await.is_err() && webhooks.remove(of_all, &only, &act).await.is_err());
    assert_eq!(webhooks.get(own, &only).await.unwrap().1.url, "https://hooks.test/a-secret-path");
    webhooks.remove(own, &only, &act).await.unwrap();
    assert_eq!(webhooks.due(9).await.unwrap(), [of_all]);

    // As after a restore.
    let mut tx = catalog.db.write().await.unwrap();
    catalog.enact(&mut tx, None, &governance::decisions::Decision::WebhookRemoved { id: of_all }).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(webhooks.list(ALL).await.unwrap(), []);
}

pub(super) async fn a_round_is_claimed_once_and_a_notice_is_given_up_in_the_end(fixture: Fixture) {
    let (webhooks, clock) = (fixture.catalog.webhooks(), fixture.catalog.clock());
    let webhook = fixture.webhook(None, WebhookEvent::ALL).await;
    fixture.index_an_error().await;
    fixture.arrive("a visit", None).await.unwrap();
    fixture.catalog.sessions().end_those_idle_at(clock.now().after(DAY)).await.unwrap();
    let claim = async || webhooks.claim(webhook, MINUTE, 9).await.unwrap();
    let ids: Vec<_> = claim().await.unwrap().deliveries.iter().map(|it| it.id).collect();
    assert!(claim().await.is_none() && webhooks.due(9).await.unwrap().is_empty());

    let failure = DeliveryFailure { at: clock.now(), cause: "it answered 500".into() };
    webhooks.postpone(webhook, ids[0], DAY).await.unwrap();
    webhooks.end_round(webhook, false, Some(&failure), MINUTE * 2).await.unwrap();
    clock.advance(MINUTE * 3);
    let round = claim().await.unwrap();
    assert_eq!((round.failures, round.deliveries.len(), round.deliveries[0].id), (1, 1, ids[1]));
    webhooks.note_delivered(webhook, ids[1]).await.unwrap();
    webhooks.end_round(webhook, true, None, Duration::ZERO).await.unwrap();
    assert_eq!((webhooks.give_up(DAY).await.unwrap(), claim().await.unwrap().failures), (0, 0));

    clock.advance(DAY * 2);
    assert_eq!(webhooks.give_up(DAY).await.unwrap(), 1);
    let (_, health) = webhooks.list(ALL).await.unwrap().remove(0);
    assert_eq!((health.waiting, health.given_up, health.last_failure), (0, 1, Some(failure)));
}

pub(super) async fn an_error_group_is_new_again_only_after_it_was_forgotten(fixture: Fixture) {
    fixture.index_an_error().await;
    let webhook = fixture.webhook(None, WebhookEvent::ALL).await;
    let after = async |days| {
        fixture.catalog.clock().advance(DAY * days);
        fixture.catalog.webhooks().forget_error_groups(DAY * 10).await.unwrap();
        (fixture.index_an_error().await, fixture.notices(webhook).await)
    };
    assert_eq!((after(8).await.1, after(8).await.1), (vec![], vec![]));
    let (back, notices) = after(11).await;
    assert_eq!(notices, [back]);
}
