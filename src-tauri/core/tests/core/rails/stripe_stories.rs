//! Collecting, disputing and refunding through the office and the fake Stripe.

use super::desk::*;
use crate::support::*;
use chrono::TimeDelta;
use owed_core::{
    domain::{Correction, Person},
    engine::store::State,
};
use owed_testkit::{
    gateway::{FakeGateway, Kind},
    stripe::{Endpoint, FakeStripe, Fault, Outcome},
};

on_both_databases!(
    one_charge_when_the_reply_is_lost_and_the_app_stays_off_for_three_days,
    one_charge_when_a_debit_is_processing_for_eight_days,
    one_charge_when_the_success_event_beats_the_reply,
    one_charge_when_the_card_is_changed_ten_minutes_after_a_decline,
    a_lost_dispute_is_collected_again_on_a_second_intent,
    a_refund_that_fails_late_is_paid_to_an_iban,
    what_was_refunded_in_the_dashboard_is_left_out_of_the_refund,
    a_request_that_grew_stale_while_the_machine_slept_is_given_back,
);

/// Policy P1, with its January premium about to fall due.
pub async fn start(database: Database, method: &str) -> (FakeStripe, Scratch) {
    let stripe = FakeStripe::start();
    let office = Scratch::new(database, &stripe.environment()).await;
    let person =
        Person { stripe_payment_method: Some(method.into()), ..(*super::order("P1", 1).person).clone() };
    office.issue_to(&person, &["P1"]).await;
    office.clock.set(at(DUE));
    (stripe, office)
}

/// Moves both clocks on, and works.
pub async fn later(stripe: &FakeStripe, office: &Scratch, minutes: i64) {
    stripe.advance(TimeDelta::minutes(minutes));
    office.clock.set(office.clock.fixed_at().unwrap() + TimeDelta::minutes(minutes));
    office.work_once().await.unwrap();
}

pub const DAY: i64 = 24 * 60;

pub async fn paid_by_card(database: Database) -> (FakeStripe, Scratch) {
    let (stripe, office) = start(database, "pm_card").await;
    later(&stripe, &office, 0).await;
    assert_eq!(state(&office, PREMIUM).await, State::Paid);
    (stripe, office)
}

/// The later polls bring every event of the story once more.
async fn assert_charged_once(stripe: &FakeStripe, office: &Scratch) {
    later(stripe, office, DAY).await;
    assert_eq!((stripe.charged().len(), stripe.intents().len()), (1, 1));
    assert_eq!(times(office, PREMIUM, "PremiumCollected").await, 1);
    assert_eq!((state(office, PREMIUM).await, cases(office).await), (State::Paid, vec![]));
}

fn new_card() -> Option<Correction> {
    Some(Correction { stripe_payment_method: Some("pm_card_new".into()), ..Correction::default() })
}

async fn one_charge_when_the_reply_is_lost_and_the_app_stays_off_for_three_days(database: Database) {
    let (stripe, office) = start(database, "pm_card").await;
    stripe.fault(Endpoint::Confirm, [Fault::LostReply]);
    stripe.fault(Endpoint::ReadIntent, [Fault::NeverArrives]);
    stripe.fault(Endpoint::ListEvents, [Fault::NeverArrives; 2]);
    later(&stripe, &office, 0).await;
    assert_eq!(state(&office, PREMIUM).await, State::Unanswered);
    later(&stripe, &office, 3 * DAY).await;
    assert_eq!(state(&office, PREMIUM).await, State::Paid);
    assert_charged_once(&stripe, &office).await;
    assert_eq!(stripe.calls(Endpoint::Confirm).len(), 1);
}

async fn one_charge_when_a_debit_is_processing_for_eight_days(database: Database) {
    let (stripe, office) = start(database, "pm_debit").await;
    later(&stripe, &office, 0).await;
    for _ in 0..8 {
        later(&stripe, &office, DAY).await;
        let row = office.row(&subject(PREMIUM)).await.unwrap();
        assert_eq!((row.state, row.attempts, row.overdue), (State::Pending, 1, false));
    }
    stripe.settle(PREMIUM, Outcome::Pays);
    later(&stripe, &office, 5).await;
    assert_eq!(state(&office, PREMIUM).await, State::Paid);
    assert_charged_once(&stripe, &office).await;
    assert_eq!(stripe.calls(Endpoint::Confirm).len(), 1);
}

async fn one_charge_when_the_success_event_beats_the_reply(database: Database) {
    let (stripe, office) = start(database, "pm_card").await;
    stripe.fault(Endpoint::Confirm, [Fault::HeldReply]);
    let (address, _guard) = listen(&office).await;
    let overtake = async {
        until(|| !stripe.charged().is_empty()).await;
        for hook in stripe.webhooks().iter().rev() {
            assert_eq!(hook.deliver(address).await, 200);
        }
        // A poll may have stored the event first, and left it for the inbox's processor.
        office.work_once().await.unwrap();
        assert_eq!(state(&office, PREMIUM).await, State::Paid);
        stripe.release();
    };
    tokio::join!(later(&stripe, &office, 0), overtake);
    assert_charged_once(&stripe, &office).await;
}

async fn one_charge_when_the_card_is_changed_ten_minutes_after_a_decline(database: Database) {
    let (stripe, office) = start(database, "pm_card").await;
    stripe.script("pm_card", [Outcome::Declines("expired_card", None)]);
    stripe.double_events();
    later(&stripe, &office, 0).await;
    assert_eq!(cases(&office).await, ["card_unusable"]);
    retry(&office, PREMIUM, new_card()).await;
    later(&stripe, &office, 10).await;
    assert_charged_once(&stripe, &office).await;
    assert_eq!(stripe.charged()[0]["payment_method"], "pm_card_new");
}

async fn a_lost_dispute_is_collected_again_on_a_second_intent(database: Database) {
    let (stripe, office) = paid_by_card(database).await;
    stripe.dispute(PREMIUM, "needs_response", "fraudulent");
    later(&stripe, &office, DAY).await;
    assert_eq!(cases(&office).await, ["disputed"]);
    retry(&office, PREMIUM, None).await;
    later(&stripe, &office, DAY).await;
    assert_eq!((cases(&office).await, stripe.intents().len()), (vec!["dispute_open".into()], 1));

    stripe.dispute(PREMIUM, "lost", "fraudulent");
    retry(&office, PREMIUM, new_card()).await;
    later(&stripe, &office, DAY).await;
    later(&stripe, &office, DAY).await;
    assert_eq!((state(&office, PREMIUM).await, cases(&office).await), (State::Paid, vec![]));
    assert_eq!((stripe.charged().len(), stripe.intents().len()), (2, 2));
}

/// Policy P1, with a gateway set up too.
pub async fn with_stripe_by_default(database: Database) -> (FakeStripe, FakeGateway, Scratch) {
    let (stripe, gateway) = (FakeStripe::start(), FakeGateway::start());
    let office = Scratch::new(database, &[stripe.environment(), gateway.environment()].concat()).await;
    office.set_setting("default-rail", "stripe").await.unwrap();
    issue_many(&office, 1).await;
    (stripe, gateway, office)
}

pub async fn refunded_to_the_card(database: Database) -> (FakeStripe, FakeGateway, Scratch) {
    let (stripe, gateway, office) = with_stripe_by_default(database).await;
    office.set_setting("approvals", "off").await.unwrap();
    office.work_at(DUE).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    later(&stripe, &office, 10).await;
    later(&stripe, &office, 10).await;
    (stripe, gateway, office)
}

async fn a_refund_that_fails_late_is_paid_to_an_iban(database: Database) {
    let (stripe, bank, office) = refunded_to_the_card(database).await;
    assert_eq!((state(&office, REFUND).await, cases(&office).await), (State::Paid, vec![]));
    assert_eq!(stripe.refunds()[0]["payment_intent"], stripe.intents()[0]["id"]);

    stripe.settle_refund("failed");
    later(&stripe, &office, DAY).await;
    assert_eq!(cases(&office).await, ["refund_failed"]);
    retry(&office, REFUND, Some(Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() })).await;
    later(&stripe, &office, 10).await;
    assert_eq!((state(&office, REFUND).await, cases(&office).await), (State::Paid, vec![]));
    assert_eq!((stripe.refunds().len(), bank.moved(Kind::Payout)[0].iban.as_deref()), (1, Some(OTHER_IBAN)));
}

/// Polls are five minutes apart, so Owed may work the refund out before it has heard of the other.
async fn what_was_refunded_in_the_dashboard_is_left_out_of_the_refund(database: Database) {
    for minutes_until_cancelled in [5, 1] {
        let (stripe, office) = paid_by_card(database).await;
        stripe.refund_in_dashboard(PREMIUM, Some(6000));
        later(&stripe, &office, minutes_until_cancelled).await;
        office.cancel_policy(&policy("P1"), None, "").await.unwrap();
        later(&stripe, &office, 1).await;
        assert!(!cases(&office).await.contains(&"refund_failed".into()), "nobody is to ask for an IBAN");
        later(&stripe, &office, 5).await;
        later(&stripe, &office, DAY).await;
        assert_eq!(Vec::from_iter(stripe.refunds().iter().map(|it| it["amount"].clone())), [6000, 2500]);
        assert_eq!(cases(&office).await, ["partly_returned"]);
        assert!(office.verify(None, &|_, _| ()).await.unwrap().ok);
    }
}

#[tokio::test]
async fn a_prevented_dispute_returns_the_premium_only_if_it_took_the_money() {
    let (stripe, office) = paid_by_card(Database::Sqlite).await;
    stripe.prevent_dispute(PREMIUM, "block");
    assert_charged_once(&stripe, &office).await;

    let (stripe, office) = paid_by_card(Database::Sqlite).await;
    stripe.prevent_dispute(PREMIUM, "resolution");
    later(&stripe, &office, DAY).await;
    assert_eq!(cases(&office).await, ["disputed"]);
}

#[tokio::test]
async fn a_debit_is_refunded_only_after_seven_business_days() {
    let (stripe, office) = start(Database::Sqlite, "pm_debit").await;
    later(&stripe, &office, 0).await;
    stripe.settle(PREMIUM, Outcome::Pays);
    later(&stripe, &office, 5).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    later(&stripe, &office, 10 * DAY).await;
    assert!(stripe.refunds().is_empty());
    later(&stripe, &office, DAY).await;
    assert_eq!(state(&office, REFUND).await, State::Pending);
    stripe.settle_refund("succeeded");
    later(&stripe, &office, 5).await;
    assert_eq!((state(&office, REFUND).await, stripe.refunds().len()), (State::Paid, 1));

    stripe.dispute(PREMIUM, "lost", "debit_not_authorized");
    later(&stripe, &office, DAY).await;
    assert_eq!(cases(&office).await, ["refunded_and_returned"]);
}

#[tokio::test]
async fn a_debit_that_fails_for_lack_of_funds_is_tried_three_times_on_one_intent() {
    let (stripe, office) = start(Database::Sqlite, "pm_debit").await;
    stripe.double_events();
    for days in [0, 6, 8] {
        later(&stripe, &office, days * DAY).await;
        assert_eq!(state(&office, PREMIUM).await, State::Pending);
        stripe.settle(PREMIUM, Outcome::Declines("insufficient_funds", None));
        later(&stripe, &office, 5).await;
    }
    assert_eq!(cases(&office).await, ["insufficient_funds"]);
    assert_eq!((stripe.calls(Endpoint::Confirm).len(), stripe.intents().len()), (3, 1));
}

#[tokio::test]
async fn a_bad_key_pauses_the_rail_and_uses_up_no_attempts() {
    let stripe = FakeStripe::start();
    let environment = [stripe.environment(), vec![("OWED_STRIPE_KEY", "sk_test_revoked".into())]].concat();
    let office = Scratch::new(Database::Sqlite, &environment).await;
    issue_many(&office, 30).await;
    office.clock.set(at(DUE));
    for _ in 0..4 {
        later(&stripe, &office, DAY).await;
    }
    let dashboard = office.dashboard(100).await.unwrap();
    assert_eq!(
        Vec::from_iter(dashboard.premiums_not_collected.items.iter().map(|row| row.attempts)),
        [0; 30]
    );
    assert_eq!(outages(&office).await, ["bad_credentials"; 2]);
}

#[tokio::test]
async fn a_run_ends_rightly_under_stripe_s_rate_limits() {
    let stripe = FakeStripe::start().rate_limited();
    let office = Scratch::new(Database::Sqlite, &stripe.environment()).await;
    issue_many(&office, 40).await;
    office.work_at(DUE).await;
    assert_eq!((stripe.charged().len(), stripe.intents().len()), (40, 40));
}

async fn a_request_that_grew_stale_while_the_machine_slept_is_given_back(database: Database) {
    let (stripe, office) = start(database, "pm_card").await;
    stripe.fault(Endpoint::Create, [Fault::HeldReply]);
    let sleep = async {
        until(|| !stripe.intents().is_empty()).await;
        office.clock.set(at(DUE) + TimeDelta::minutes(10));
        stripe.release();
    };
    tokio::join!(later(&stripe, &office, 0), sleep);
    assert_eq!(
        office.story(PREMIUM).await[2..4],
        ["PremiumCollectionPrepared", "PremiumCollectionGivenBack"]
    );
    later(&stripe, &office, 5).await;
    assert_charged_once(&stripe, &office).await;
    assert_eq!(stripe.calls(Endpoint::Confirm).len(), 1);
}
