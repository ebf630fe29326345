//! What Stripe's events do to our lists, whether they are fetched or delivered.

use super::{
    desk::*,
    stripe_stories::{DAY, later, paid_by_card, start},
};
use crate::support::{Database::Sqlite, *};
use owed_core::engine::{instant, store::State};
use owed_testkit::stripe::{Endpoint, FakeStripe, Fault, Outcome, WEBHOOK_SECRET, sign};
use reqwest::header::HeaderMap;
use serde_json::Value;

#[test]
fn the_signature_of_the_known_vector_passes_and_no_other() {
    let rail = super::rail(FakeStripe::start().environment(), &[]);
    let passes = |header: &str, now| {
        let headers = HeaderMap::from_iter([("stripe-signature".parse().unwrap(), header.parse().unwrap())]);
        rail.authenticate(&headers, br#"{"id":"evt_1"}"#, instant(now))
            .is_ok_and(|message| message.id == "evt_1")
    };
    let known = "2f6f24854ba5c8d505c37e6fc0a06fc74456f1a4042208e7acdd4bd0bdbd599e";
    assert!(passes(&format!("t=1700000000,v1={known}"), 1_700_000_300));
    assert!(passes(&format!("t=1700000000,v1=00,v0=zz,v1={known}"), 1_700_000_000));
    assert!(!passes(&format!("t=1700000000,v1={known}"), 1_700_000_301));
    assert!(!passes(&format!("t=1700000001,v1={known}"), 1_700_000_000));
    assert!(!passes(&format!("t=1700000000,v0={known}"), 1_700_000_000));
}

#[tokio::test]
async fn no_client_secret_is_stored() {
    let (stripe, _office) = paid_by_card(Sqlite).await;
    let (rail, hook) = (super::rail(stripe.environment(), &[]), stripe.webhooks().pop().unwrap());
    let message = rail.authenticate(&hook.headers, hook.body.as_bytes(), chrono::Utc::now()).unwrap();
    assert!(hook.body.contains("_secret_") && !message.body.contains("_secret_"), "{}", message.body);
}

#[tokio::test]
async fn polling_reads_every_page_and_stores_nothing_of_other_software() {
    let stripe = FakeStripe::start();
    let office = Scratch::new(Sqlite, &stripe.environment()).await;
    let mut person = (*super::order("P1", 1).person).clone();
    person.stripe_payment_method = Some("pm_debit".into());
    let ids = ["P1", "P2", "P3", "P4", "P5"];
    office.issue_to(&person, &ids).await;
    office.work_at(DUE).await;
    stripe.set_page_size(2);
    stripe.double_events();
    for id in ids {
        stripe.settle(&format!("collection-{id}-2027-01"), Outcome::Pays);
        stripe.pay_other_software();
    }
    later(&stripe, &office, 5).await;
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 0);
    assert!(stripe.calls(Endpoint::ReadIntent).is_empty());

    stripe.set_page_size(100);
    let head = office.store().head().await.unwrap();
    stripe.pay_other_software();
    later(&stripe, &office, 5).await;
    assert_eq!(office.store().head().await.unwrap(), head);
}

#[tokio::test]
async fn polls_are_five_minutes_apart_and_a_failed_one_loses_nothing() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    later(&stripe, &office, 4).await;
    assert_eq!(stripe.calls(Endpoint::ListEvents).len(), 1);
    stripe.dispute(PREMIUM, "lost", "fraudulent");
    stripe.fault(Endpoint::ListEvents, [Fault::Http(502)]);
    later(&stripe, &office, 1).await;
    assert_eq!((outages(&office).await, cases(&office).await), (vec!["rail_unavailable".into()], vec![]));
    later(&stripe, &office, 1).await;
    assert_eq!((outages(&office).await, cases(&office).await), (vec![], vec!["disputed".into()]));
}

#[tokio::test]
async fn a_dispute_is_found_after_its_events_have_expired() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    stripe.dispute(PREMIUM, "lost", "fraudulent");
    later(&stripe, &office, 40 * DAY).await;
    assert_eq!(cases(&office).await, ["disputed"]);
}

#[tokio::test]
async fn a_won_dispute_closes_its_case_in_whatever_order_its_events_come() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    stripe.dispute(PREMIUM, "needs_response", "fraudulent");
    later(&stripe, &office, 5).await;
    assert_eq!(cases(&office).await, ["disputed"]);
    stripe.dispute(PREMIUM, "under_review", "fraudulent");
    stripe.dispute(PREMIUM, "won", "fraudulent");
    let (address, _guard) = listen(&office).await;
    for hook in stripe.webhooks().iter().rev() {
        assert_eq!(hook.deliver(address).await, 200);
    }
    assert_eq!((state(&office, PREMIUM).await, cases(&office).await), (State::Paid, vec![]));
}

#[tokio::test]
async fn the_late_success_event_of_a_disputed_intent_does_not_pay_the_next_one() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    let success = stripe.webhooks().pop().unwrap().body.replace("evt_", "evt_again_");
    stripe.dispute(PREMIUM, "lost", "fraudulent");
    later(&stripe, &office, 5).await;
    stripe.fault(Endpoint::Confirm, [Fault::NeverArrives]);
    retry(&office, PREMIUM, None).await;
    later(&stripe, &office, 5).await;
    let (address, _guard) = listen(&office).await;
    assert_eq!(sign(WEBHOOK_SECRET, chrono::Utc::now().timestamp(), &success).deliver(address).await, 200);
    assert_eq!(state(&office, PREMIUM).await, State::Unanswered);
}

#[tokio::test]
async fn what_leaves_part_or_all_of_the_money_with_us_opens_a_case_beside_the_paid_premium() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    stripe.dispute(PREMIUM, "warning_needs_response", "fraudulent");
    stripe.refund_in_dashboard(PREMIUM, Some(1000));
    later(&stripe, &office, 5).await;
    assert_eq!(cases(&office).await, ["dispute_inquiry", "partly_returned"]);
    assert_eq!(state(&office, PREMIUM).await, State::Paid);
}

#[tokio::test]
async fn a_premium_refunded_in_the_dashboard_goes_to_a_person_and_is_not_refunded_again() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    stripe.refund_in_dashboard(PREMIUM, None);
    later(&stripe, &office, 5).await;
    assert_eq!(cases(&office).await, ["refunded_at_provider"]);
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    later(&stripe, &office, 5).await;
    assert_eq!((stripe.calls(Endpoint::Refund).len(), cases(&office).await), (0, vec![]));
}

#[tokio::test]
async fn an_intent_cancelled_in_the_dashboard_stops_the_planned_retry() {
    let (stripe, office) = start(Sqlite, "pm_card").await;
    stripe.script("pm_card", [Outcome::Declines("insufficient_funds", None)]);
    later(&stripe, &office, 0).await;
    stripe.cancel_in_dashboard(PREMIUM);
    later(&stripe, &office, 5).await;
    later(&stripe, &office, 10 * DAY).await;
    assert_eq!((cases(&office).await, stripe.charged().len()), (vec!["cancelled_at_provider".into()], 0));
    retry(&office, PREMIUM, None).await;
    later(&stripe, &office, 5).await;
    assert_eq!((state(&office, PREMIUM).await, stripe.intents().len()), (State::Paid, 2));
}

#[tokio::test]
async fn only_an_unknown_event_about_our_own_payment_is_a_case_and_stripe_is_not_made_to_repeat_it() {
    let (stripe, office) = paid_by_card(Sqlite).await;
    let mut ours: Value = serde_json::from_str(&stripe.webhooks().pop().unwrap().body).unwrap();
    (ours["id"], ours["type"]) = ("evt_ours".into(), "payment_intent.levitated".into());
    let mut other_store = ours.clone();
    other_store["id"] = "evt_theirs".into();
    other_store["data"]["object"]["metadata"]["owed_store"] = "another".into();
    stripe.pay_other_software();
    stripe.dispute("other", "lost", "fraudulent");

    let ((address, _guard), now) = (listen(&office).await, chrono::Utc::now().timestamp());
    let unknown = [ours, other_store].map(|event| sign(WEBHOOK_SECRET, now, &event.to_string()));
    for hook in stripe.webhooks().iter().chain(&unknown) {
        assert_eq!(hook.deliver(address).await, 200);
    }
    assert_eq!(sign("whsec_other", now, "{}").deliver(address).await, 401);
    assert_eq!(cases(&office).await, ["UnknownProviderEvent"]);
}
