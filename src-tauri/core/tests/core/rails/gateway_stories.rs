//! Webhooks, silence and outages, through the office and a gateway on a real socket.

use super::desk::*;
use crate::support::*;
use chrono::{TimeDelta, Utc};
use owed_core::engine::store::State;
use owed_testkit::gateway::{FakeGateway, Kind, Outage, Reply, Status, WEBHOOK_SECRET, sign, webhook};
use serde_json::json;

on_both_databases!(
    a_webhook_delivered_many_times_at_once_is_recorded_once,
    an_unknown_event_or_collection_is_refused_and_kept,
    an_unsigned_or_oversized_webhook_is_not_stored,
    a_webhook_that_names_none_of_several_attempts_prompts_a_look_up,
    a_return_outranks_the_success_that_arrives_after_it,
    a_return_that_names_no_attempt_counts_although_a_later_attempt_has_failed,
    a_return_that_names_no_attempt_counts_although_the_latest_only_waited_on_a_failure,
    a_lost_reply_is_looked_up_and_a_lost_request_sent_again,
    an_outage_uses_up_no_attempts_and_makes_no_cases,
    a_streak_of_unknown_outcomes_is_an_outage_too,
    rows_that_always_get_503_hold_up_no_other,
);

async fn start(database: Database, policies: usize, replies: &[Reply]) -> (FakeGateway, Scratch) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    issue_many(&office, policies).await;
    gateway.script(Kind::Charge, "P1", replies.iter().copied());
    (gateway, office)
}

async fn a_webhook_delivered_many_times_at_once_is_recorded_once(database: Database) {
    let (gateway, office) = start(database, 1, &[Reply::Is(Status::Pending)]).await;
    office.work_at(DUE).await;
    let ((one, _guard), (other, _other_guard)) =
        (listen(&office).await, listen(&office.reopen().await).await);
    let hook = gateway.settle(PREMIUM, Status::Succeeded);
    let replies =
        futures::future::join_all([one, other, one, other].map(|address| hook.deliver(address))).await;
    assert_eq!((replies, hook.deliver(one).await), (vec![200; 4], 200));
    let retold = webhook(&json!({"id": "evt_again", "type": "charge.succeeded", "idempotency_key": PREMIUM}));
    assert_eq!(retold.deliver(one).await, 200);
    assert_eq!(times(&office, PREMIUM, "PremiumCollected").await, 1);
    assert!(cases(&office).await.is_empty());
}

async fn an_unknown_event_or_collection_is_refused_and_kept(database: Database) {
    let (_gateway, office) = start(database, 1, &[Reply::Is(Status::Pending)]).await;
    let (address, _guard) = listen(&office).await;
    let early = webhook(&json!({"id": "evt_1", "type": "charge.succeeded", "idempotency_key": PREMIUM}));
    let strange = webhook(&json!({"id": "evt_2", "type": "charge.levitated", "idempotency_key": PREMIUM}));
    let garbled = sign(WEBHOOK_SECRET, "evt_3", Utc::now().timestamp(), "\0not JSON");
    for hook in [&early, &strange, &garbled] {
        assert_eq!(hook.deliver(address).await, 422);
    }
    assert_eq!(strange.deliver(address).await, 200);
    assert_eq!(cases(&office).await, ["UnknownCollection", "UnknownProviderEvent", "UnknownProviderEvent"]);

    office.work_at(DUE).await;
    retry(&office, "message-gateway-evt_1", None).await;
    office.work_at(DUE).await;
    assert_eq!((state(&office, PREMIUM).await, cases(&office).await.len()), (State::Paid, 2));
}

async fn an_unsigned_or_oversized_webhook_is_not_stored(database: Database) {
    let (gateway, office) = start(database, 1, &[Reply::Is(Status::Pending)]).await;
    office.work_at(DUE).await;
    let ((address, _guard), head) = (listen(&office).await, office.store().head().await.unwrap());
    let (mut unsigned, now) = (gateway.settle(PREMIUM, Status::Succeeded), Utc::now().timestamp());
    unsigned.headers.clear();
    let oversized = unsigned.body.clone() + &" ".repeat(1 << 20);
    for (hook, status) in [
        (sign("whsec_b3RoZXI=", "evt_1", now, &unsigned.body), 401),
        (sign(WEBHOOK_SECRET, "evt_1", now - 3600, &unsigned.body), 401),
        (sign(WEBHOOK_SECRET, "evt_1", now, &oversized), 413),
        (unsigned, 401),
    ] {
        assert_eq!(hook.deliver(address).await, status);
    }
    assert_eq!(office.store().head().await.unwrap(), head);
}

async fn a_webhook_that_names_none_of_several_attempts_prompts_a_look_up(database: Database) {
    let replies = [Reply::Is(Status::Failed("bank_timeout")), Reply::Is(Status::Pending)];
    let (gateway, office) = start(database, 1, &replies).await;
    office.work_at(DUE).await;
    office.work_at("2027-01-01T07:00:00Z").await;
    let (address, _guard) = listen(&office).await;
    let failed = |id| webhook(&json!({"id": id, "type": "charge.failed", "idempotency_key": PREMIUM}));
    assert_eq!(failed("evt_of_the_first").deliver(address).await, 200);
    assert_eq!(state(&office, PREMIUM).await, State::Pending);

    gateway.settle(PREMIUM, Status::Rejected("account_closed"));
    assert_eq!(failed("evt_of_the_second").deliver(address).await, 200);
    assert_eq!(cases(&office).await, ["account_closed"]);
}

async fn a_return_outranks_the_success_that_arrives_after_it(database: Database) {
    let (gateway, office) = start(database, 1, &[Reply::Is(Status::Pending)]).await;
    office.work_at(DUE).await;
    let (address, _guard) = listen(&office).await;
    let paid = gateway.settle(PREMIUM, Status::Succeeded);
    gateway.settle(PREMIUM, Status::Returned("disputed")).deliver(address).await;
    assert_eq!(paid.deliver(address).await, 200);
    assert_eq!(cases(&office).await, ["disputed"]);
}

async fn a_return_that_names_no_attempt_counts_although_a_later_attempt_has_failed(database: Database) {
    let (_gateway, office) =
        start(database, 1, &[Reply::NeverArrives, Reply::Is(Status::Failed("insufficient_funds"))]).await;
    for now in [DUE, "2027-01-01T07:00:00Z", "2027-01-01T08:00:00Z"] {
        office.work_at(now).await;
    }
    let (address, _guard) = listen(&office).await;
    let returned = json!({"id": "evt_1", "type": "charge.returned", "idempotency_key": PREMIUM, "failure_code": "insufficient_funds"});
    let paid = json!({"id": "evt_2", "type": "charge.succeeded", "idempotency_key": PREMIUM, "attempt": 1});
    for late in [returned, paid] {
        assert_eq!(webhook(&late).deliver(address).await, 200);
    }
    assert_eq!(times(&office, PREMIUM, "PremiumReturned").await, 1);
    assert_eq!(state(&office, PREMIUM).await, State::Retrying);
}

async fn a_return_that_names_no_attempt_counts_although_the_latest_only_waited_on_a_failure(
    database: Database,
) {
    let returned = json!({"id": "evt_1", "type": "charge.returned", "idempotency_key": PREMIUM, "failure_code": "insufficient_funds"});
    let paid = |attempt: Option<u32>| json!({"id": "evt_2", "type": "charge.succeeded", "idempotency_key": PREMIUM, "attempt": attempt});
    for messages in
        [[paid(None), returned.clone()], [paid(Some(1)), returned.clone()], [returned, paid(None)]]
    {
        let (gateway, office) =
            start(database, 1, &[Reply::NeverArrives, Reply::Lost(Status::Pending)]).await;
        for now in [DUE, "2027-01-01T07:00:00Z", "2027-01-01T08:00:00Z"] {
            office.work_at(now).await;
        }
        gateway.set_outage(Some(Outage::Http(500)));
        office.work_at("2027-01-01T09:00:00Z").await;
        gateway.set_outage(None);
        office.work_at("2027-01-01T13:00:00Z").await;
        assert_eq!((gateway.posts(PREMIUM), state(&office, PREMIUM).await), (3, State::Pending));

        gateway.settle(PREMIUM, Status::Failed("insufficient_funds"));
        let (address, _guard) = listen(&office).await;
        for late in messages {
            assert_eq!(webhook(&late).deliver(address).await, 200);
        }
        assert_eq!(times(&office, PREMIUM, "PremiumReturned").await, 1);
        assert_ne!(state(&office, PREMIUM).await, State::Paid);
    }
}

async fn a_lost_reply_is_looked_up_and_a_lost_request_sent_again(database: Database) {
    let (gateway, office) = start(database, 2, &[Reply::Lost(Status::Succeeded)]).await;
    gateway.script(Kind::Charge, "P2", [Reply::NeverArrives]);
    office.work_at(DUE).await;
    office.work_at("2027-01-01T06:59:00Z").await;
    assert_eq!((state(&office, PREMIUM).await, gateway.calls().len()), (State::Unanswered, 2));
    office.work_at("2027-01-01T07:00:00Z").await;
    office.work_at("2027-01-01T08:00:00Z").await;
    assert_eq!((gateway.posts(PREMIUM), gateway.posts("collection-P2-2027-01")), (1, 2));
    assert_eq!(gateway.moved(Kind::Charge).len(), 2);
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 0);
}

/// One worker through eight hours of trouble, which is time for three attempts, and then through two good hours.
async fn work_through(office: &Scratch, mend: impl FnOnce()) -> Vec<String> {
    let (worker, mut now) = (office.worker().unwrap(), at(DUE));
    let mut work = async |passes, minutes| {
        for _ in 0..passes {
            office.clock.set(now);
            worker.once(&Default::default()).await.unwrap();
            now += TimeDelta::minutes(minutes);
        }
    };
    work(8, 60).await;
    assert!(cases(office).await.is_empty());
    let shown = outages(office).await;
    mend();
    work(3, 60).await;
    let dashboard = office.dashboard(0).await.unwrap();
    assert_eq!((dashboard.premiums_not_collected.count, dashboard.needs_attention.count), (0, 0));
    assert!(outages(office).await.is_empty());
    shown
}

async fn an_outage_uses_up_no_attempts_and_makes_no_cases(database: Database) {
    for (outage, shown) in [(Outage::NoConnection, "no_connection"), (Outage::Http(401), "bad_credentials")] {
        let (gateway, office) = start(database, 60, &[]).await;
        gateway.set_outage(Some(outage));
        assert_eq!(work_through(&office, || gateway.set_outage(None)).await, [shown]);
        assert_eq!(Vec::from_iter(gateway.attempts().iter().map(|payment| payment.attempt)), [1; 60]);
    }
}

async fn a_streak_of_unknown_outcomes_is_an_outage_too(database: Database) {
    let (gateway, office) = start(database, 300, &[]).await;
    gateway.set_outage(Some(Outage::Http(500)));
    let mend = || {
        assert!(gateway.calls().len() < 150, "{} calls", gateway.calls().len());
        gateway.set_outage(None);
    };
    assert_eq!(work_through(&office, mend).await.len(), 1);
    assert_eq!(gateway.moved(Kind::Charge).len(), 300);
}

async fn rows_that_always_get_503_hold_up_no_other(database: Database) {
    let (gateway, office) = start(database, 60, &[]).await;
    for number in (1..=60).filter(|number| number.to_string().starts_with(['1', '2'])) {
        gateway.script(Kind::Charge, &format!("P{number}"), [Reply::Http(503); 1000]);
    }
    let worker = office.worker().unwrap();
    for minutes in (0..60).step_by(5) {
        office.clock.set(at(DUE) + TimeDelta::minutes(minutes));
        worker.once(&Default::default()).await.unwrap();
    }
    assert_eq!(gateway.moved(Kind::Charge).len(), 38);
    assert_eq!(office.row(&subject(PREMIUM)).await.unwrap().attempts, 0);
}
