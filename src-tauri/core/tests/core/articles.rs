//! What the two articles on automation claim, shown through the office and a gateway on a real socket.

use crate::support::*;
use owed_core::{
    domain::{Person, Report, Verdict},
    engine::{
        BY_ADMIN, Event, Executor, Money, RailName, Reason, Result, Settings, Tag,
        store::{Append, Condition, State},
    },
    payments::{Answer, Direction, Lease, Message, Moment, Order, Pace, Preparation, Rail, RequestTransfer},
    rails,
    slices::inbox::{self, Receipt},
};
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status};
use serde_json::{Value, json};
use std::sync::Arc;

on_both_databases!(
    a_processor_run_twice_charges_once_and_a_new_period_is_a_new_charge,
    three_processors_at_once_charge_once,
    a_run_missed_for_three_days_starts_on_the_first_tick,
    a_webhook_delivered_twice_is_recorded_once,
    an_unknown_event_or_collection_is_refused_and_kept,
    the_third_failure_escalates_and_holds_up_no_other_policy,
    a_crash_between_request_and_call_ends_in_one_charge,
    a_refund_is_issued_once_for_what_was_collected,
    a_rejected_payout_goes_straight_to_a_person,
    a_row_on_which_the_rail_panics_waits_and_goes_to_a_person_alone,
    a_row_that_cannot_be_read_goes_to_a_person_alone,
    a_policy_that_cannot_be_billed_waits_and_goes_to_a_person_alone,
);

const FIRST: &str = "collection-P1-2027-01";
const RUN_DAY: &str = "2027-01-01T06:00:00Z";

async fn with_gateway(database: Database, policies: &[&str]) -> (FakeGateway, Scratch) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    office.issue(policies).await;
    (gateway, office)
}

fn executor(office: &Scratch) -> Executor {
    office.worker().unwrap().executor
}

fn charged(gateway: &FakeGateway) -> Vec<String> {
    gateway.moved(Kind::Charge).into_iter().map(|payment| payment.key).collect()
}

async fn cases(office: &Scratch) -> Vec<(String, String)> {
    let cases = office.dashboard(100).await.unwrap().needs_attention.items;
    let mut cases: Vec<_> = cases.into_iter().map(|case| (case.id, case.reason.unwrap())).collect();
    cases.sort();
    cases
}

fn case(id: &str, reason: &str) -> (String, String) {
    (id.into(), reason.into())
}

async fn deliver(office: &Scratch, body: Value) -> Receipt {
    let (executor, message) =
        (executor(office), Message { id: body["id"].as_str().unwrap().into(), body: body.to_string() });
    let rail = office.rail(rails::gateway::NAME).unwrap().clone();
    inbox::take_in(&executor, &*rail, &[message]).await.unwrap().remove(0).unwrap()
}

async fn work_hourly_until_evening(office: &Scratch) {
    for hour in 6..20 {
        office.work_at(&format!("2027-01-01T{hour:02}:00:00Z")).await;
    }
}

/// Stores an event of a known type whose data no version of Owed could read.
async fn damage(office: &Scratch, name: &'static str, subject: Tag) {
    let mut event = Event::raw(name, subject.clone(), Vec::new(), r#"{"garbled":true}"#.into());
    event.by = BY_ADMIN;
    let context = executor(office).context().await.unwrap();
    let stamp =
        owed_core::engine::Stamp { at: context.now, actor: context.actor.name.clone(), automation: None };
    let streams = office.store().subjects(&[subject]).await.unwrap();
    let mut appends = [Append { events: vec![event], condition: Condition(Vec::new()) }];
    assert_eq!(office.store().append(&stamp, &mut appends, &streams).await.unwrap(), [true]);
}

async fn a_processor_run_twice_charges_once_and_a_new_period_is_a_new_charge(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1"]).await;
    office.work_at(RUN_DAY).await;
    office.work_at(RUN_DAY).await;
    assert_eq!(gateway.calls().len(), 1);
    office.work_at("2027-02-01T06:00:00Z").await;
    assert_eq!(charged(&gateway), [FIRST, "collection-P1-2027-02"]);
}

async fn three_processors_at_once_charge_once(database: Database) {
    let ids: Vec<String> = (0..60).map(|n| format!("P{n}")).collect();
    let (gateway, office) = with_gateway(database, &ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
    let others = [office.reopen().await, office.reopen().await, office.reopen().await];
    office.clock.set(at(RUN_DAY));
    for worker in others.map(|other| tokio::spawn(async move { other.work_once().await })) {
        worker.await.unwrap().unwrap();
    }
    assert_eq!((gateway.calls().len(), charged(&gateway).len()), (60, 60));
    assert_eq!(
        office.story("2027-01").await.iter().filter(|name| *name == "CollectionRunStarted").count(),
        1
    );
    assert_eq!(office.dashboard(1).await.unwrap().premiums_not_collected.count, 0);
}

async fn a_run_missed_for_three_days_starts_on_the_first_tick(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1"]).await;
    office.clock.set(at("2027-01-04T06:00:00Z"));
    let missed = office.dashboard(100).await.unwrap().runs_not_started.items.remove(0);
    assert_eq!((&*missed.id, missed.overdue, gateway.calls().len()), ("2027-01", true, 0));
    office.work_once().await.unwrap();
    assert_eq!(charged(&gateway), [FIRST]);
    assert_eq!(office.dashboard(100).await.unwrap().runs_not_started.overdue, 0);
}

async fn a_webhook_delivered_twice_is_recorded_once(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1"]).await;
    gateway.reply_to_all(Reply::Is(Status::Pending));
    office.work_at(RUN_DAY).await;
    let webhook = json!({"id": "evt_1", "type": "charge.succeeded", "idempotency_key": FIRST});
    assert_eq!(deliver(&office, webhook.clone()).await, Receipt::Recorded);
    let head = office.store().head().await.unwrap();
    assert_eq!(deliver(&office, webhook).await, Receipt::AlreadyKnown);
    assert_eq!(office.store().head().await.unwrap(), head);
    assert_eq!(office.row(&subject(FIRST)).await.unwrap().state, State::Paid);
}

async fn an_unknown_event_or_collection_is_refused_and_kept(database: Database) {
    let (_gateway, office) = with_gateway(database, &["P1"]).await;
    for (id, kind, code) in
        [("a", "charge.levitated", "UnknownProviderEvent"), ("b", "charge.succeeded", "UnknownCollection")]
    {
        let receipt = deliver(&office, json!({"id": id, "type": kind, "idempotency_key": FIRST})).await;
        assert_eq!(receipt, Receipt::KeptAsCase(code.into()));
    }
    assert_eq!(
        cases(&office).await,
        [case("message-gateway-a", "UnknownProviderEvent"), case("message-gateway-b", "UnknownCollection")]
    );
}

async fn the_third_failure_escalates_and_holds_up_no_other_policy(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1", "P2"]).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Failed("technical_error")); 4]);
    office.work_at(RUN_DAY).await;
    assert_eq!(charged(&gateway), ["collection-P2-2027-01"]);
    office.work_at("2027-01-01T07:00:00Z").await;
    let lists = office.dashboard(100).await.unwrap();
    assert_eq!((lists.premiums_not_collected.items[0].attempts, lists.needs_attention.count), (2, 0));

    office.work_at("2027-01-01T11:00:00Z").await;
    office.work_at("2027-01-20T06:00:00Z").await;
    assert_eq!(cases(&office).await, [case(FIRST, "technical_error")]);
    assert_eq!(
        (gateway.posts(FIRST), office.dashboard(1).await.unwrap().premiums_not_collected.count),
        (3, 0)
    );
}

async fn a_crash_between_request_and_call_ends_in_one_charge(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1"]).await;
    office.clock.set(at(RUN_DAY));
    office.with_rails(Vec::new()).work_once().await.unwrap();
    let (executor, lease) = (executor(&office), Lease::starting_now());
    let rail = office.rail(rails::gateway::NAME).unwrap().clone();
    executor.execute(RequestTransfer { subject: &subject(FIRST), rail: &*rail, lease }).await.unwrap();

    office.work_at("2027-01-01T06:59:00Z").await;
    assert_eq!(gateway.calls().len(), 0);
    work_hourly_until_evening(&office).await;
    assert_eq!((gateway.posts(FIRST), charged(&gateway)), (1, vec![FIRST.to_owned()]));
    assert_eq!(office.row(&subject(FIRST)).await.unwrap().attempts, 2);
}

async fn a_refund_is_issued_once_for_what_was_collected(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1", "P2"]).await;
    gateway.script(Kind::Charge, "P2", [Reply::Is(Status::Failed("insufficient_funds"))]);
    office.work_at(RUN_DAY).await;
    for id in ["P1", "P2"] {
        office.cancel_policy(&policy(id), None, "").await.unwrap();
    }
    let other = office.reopen().await;
    tokio::try_join!(office.work_once(), other.work_once()).unwrap();
    office.work_at("2027-02-01T06:00:00Z").await;
    let payouts: Vec<_> =
        gateway.moved(Kind::Payout).into_iter().map(|it| (it.key, it.amount_cents)).collect();
    assert_eq!(payouts, [("payout-refund-P1-2027-01".into(), 8500)]);
    assert_eq!(gateway.calls().len(), 3);
}

async fn a_rejected_payout_goes_straight_to_a_person(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1"]).await;
    gateway.script(Kind::Payout, "P1", [Reply::Is(Status::Rejected("invalid_iban"))]);
    office.work_at(RUN_DAY).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    work_hourly_until_evening(&office).await;
    assert_eq!(cases(&office).await, [case("payout-refund-P1-2027-01", "invalid_iban")]);
    assert_eq!(gateway.posts("payout-refund-P1-2027-01"), 1);
}

/// Pays everything, but panics on any batch that holds P2.
struct Brittle(RailName);

impl Brittle {
    fn each<T: Clone>(orders: &[Order], answer: T) -> Vec<T> {
        assert!(orders.iter().all(|order| order.policy != policy("P2")), "this rail cannot stand P2");
        vec![answer; orders.len()]
    }
}

#[async_trait::async_trait]
impl Rail for Brittle {
    fn name(&self) -> RailName {
        self.0
    }

    fn pace(&self, _: &Settings) -> Pace {
        Pace { first_batch: 10, batch: 10, batches_at_once: 1 }
    }

    fn objection(&self, _: Direction, _: &Person, _: Money) -> Option<Reason> {
        None
    }

    async fn prepare(&self, orders: &[Order], _: &Moment) -> Preparation {
        Preparation { references: Self::each(orders, Ok("reference".into())), container: Vec::new() }
    }

    async fn send(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        Self::each(
            orders,
            Answer::Reported(Report { attempt: None, verdict: Verdict::Paid, amount_cents: None }),
        )
    }

    async fn look_up(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        Self::each(orders, Answer::NoTrace)
    }

    async fn check(&self, _: &Moment) -> Result<()> {
        Ok(())
    }
}

async fn a_row_on_which_the_rail_panics_waits_and_goes_to_a_person_alone(database: Database) {
    for (rail, reason) in
        [(rails::gateway::NAME, "NoProviderResult"), (rails::stripe::NAME, "processing_failed")]
    {
        let mut office = Scratch::new(database, &[]).await;
        office.office = office.with_rails(vec![Arc::new(Brittle(rail))]);
        office.issue(&["P1", "P2", "P3"]).await;
        office.work_at(RUN_DAY).await;
        let lists = office.dashboard(100).await.unwrap();
        assert_eq!((lists.premiums_not_collected.count, lists.needs_attention.count), (1, 0));
        work_hourly_until_evening(&office).await;
        assert_eq!(cases(&office).await, [case("collection-P2-2027-01", reason)]);
    }
}

async fn a_row_that_cannot_be_read_goes_to_a_person_alone(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1", "P2", "P3"]).await;
    office.clock.set(at(RUN_DAY));
    office.with_rails(Vec::new()).work_once().await.unwrap();
    damage(&office, "PremiumPostponed", subject("collection-P2-2027-01")).await;
    damage(&office, "PolicyEnded", policy("P3").tag()).await;

    office.work_once().await.unwrap();
    assert_eq!(charged(&gateway), [FIRST]);
    let waiting = office.row(&subject("collection-P3-2027-01")).await.unwrap();
    assert_eq!(waiting.next_at, Some(at("2027-01-01T07:00:00Z")));
    work_hourly_until_evening(&office).await;
    let expected = [
        case("P3", "unreadable"),
        case("collection-P2-2027-01", "unreadable"),
        case("collection-P3-2027-01", "processing_failed"),
    ];
    assert_eq!((cases(&office).await, gateway.calls().len()), (expected.into(), 1));
}

async fn a_policy_that_cannot_be_billed_waits_and_goes_to_a_person_alone(database: Database) {
    let (gateway, office) = with_gateway(database, &["P1", "P2"]).await;
    damage(&office, "PolicyEnded", policy("P2").tag()).await;
    office.work_at(RUN_DAY).await;
    assert_eq!((charged(&gateway), cases(&office).await.len()), (vec![FIRST.to_owned()], 1));
    work_hourly_until_evening(&office).await;
    assert_eq!(
        cases(&office).await,
        [case("P2", "unreadable"), case("collection-P2-2027-01", "processing_failed")]
    );
}
