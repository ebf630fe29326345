//! The built `owed` against a gateway and a Stripe on real sockets.

use crate::support::*;
use owed_testkit::{
    gateway::{FakeGateway, Kind, Outage, Reply, Status, webhook},
    stripe::{FakeStripe, LIVE_KEY, Outcome},
};
use serde_json::json;

on_both_databases!(
    the_example_book_is_charged_once_through_an_outage_and_lost_replies,
    a_worker_killed_in_mid_call_ends_in_one_charge,
    a_webhook_is_durable_before_its_reply,
    a_declined_card_is_replaced_and_charged_once,
);

const DUE: &str = "2027-01-01T06:00:00Z";
const PREMIUM: &str = "collection-P1-2027-01";

async fn with_one_policy(database: Database, environment: &[(&'static str, String)]) -> Owed {
    let owed = Owed::rehearsal(database, environment).await;
    let book = "policy_id,holder,premium,starts_on,stripe_customer,stripe_payment_method\n\
                P1,Ada Example,85.00,2027-01-01,cus_ada,pm_card\n";
    owed.ok(&["policies", "import", owed.file("book.csv", book).to_str().unwrap()]);
    owed.at(DUE);
    owed
}

fn work(owed: &Owed, now: &str) {
    owed.at(now).ok(&["work", "--once"]);
}

/// Premiums not collected, and cases.
fn open(owed: &Owed) -> serde_json::Value {
    let dashboard = owed.json(&["dashboard"]);
    json!([dashboard["premiumsNotCollected"]["count"], dashboard["needsAttention"]["count"]])
}

async fn the_example_book_is_charged_once_through_an_outage_and_lost_replies(database: Database) {
    let gateway = FakeGateway::start();
    let owed = Owed::rehearsal(database, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    for (day, outage) in [(1, Outage::NoConnection), (2, Outage::Http(503)), (3, Outage::Http(429))] {
        gateway.set_outage(Some(outage));
        work(&owed, &format!("2027-01-0{day}T06:00:00Z"));
    }
    assert_eq!(open(&owed), json!([12, 0]));

    gateway.set_outage(None);
    gateway.reply_to_all(Reply::Lost(Status::Succeeded));
    for hour in 10..14 {
        work(&owed, &format!("2027-01-04T{hour}:00:00Z"));
    }
    assert_eq!(open(&owed), json!([0, 0]));
    assert_eq!(Vec::from_iter(gateway.attempts().iter().map(|payment| payment.attempt)), [1; 12]);
}

async fn a_worker_killed_in_mid_call_ends_in_one_charge(database: Database) {
    let gateway = FakeGateway::start();
    gateway.reply_to_all(Reply::Hangs(Status::Succeeded));
    let owed = with_one_policy(database, &gateway.environment()).await;
    let worker = owed.worker();
    eventually("the gateway is called", || gateway.posts(PREMIUM) == 1);
    drop(worker);
    work(&owed, "2027-01-01T06:30:00Z");
    assert_eq!(open(&owed), json!([1, 0]));
    work(&owed, "2027-01-01T07:00:00Z");
    assert_eq!((open(&owed), gateway.posts(PREMIUM)), (json!([0, 0]), 1));
}

async fn a_webhook_is_durable_before_its_reply(database: Database) {
    let gateway = FakeGateway::start();
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Pending)]);
    let owed = with_one_policy(database, &gateway.environment()).await;
    work(&owed, DUE);
    let paid = gateway.settle(PREMIUM, Status::Succeeded);
    let stray = webhook(
        &json!({"id": "evt_stray", "type": "charge.succeeded", "idempotency_key": "collection-P9-2027-01"}),
    );
    let mut unsigned = stray.clone();
    unsigned.headers.clear();
    // Each worker is killed as soon as it has replied.
    for (hook, status) in [(&unsigned, 401), (&paid, 200), (&paid, 200), (&stray, 422)] {
        assert_eq!(hook.deliver(owed.worker().address).await, status);
    }
    assert_eq!(open(&owed), json!([0, 1]));
    assert_eq!(owed.story(PREMIUM).iter().filter(|name| *name == "PremiumCollected").count(), 1);
}

async fn a_declined_card_is_replaced_and_charged_once(database: Database) {
    let stripe = FakeStripe::start();
    stripe.script("pm_card", [Outcome::Declines("stolen_card", None)]);
    let owed = with_one_policy(database, &stripe.environment()).await;
    work(&owed, DUE);
    assert_eq!(owed.json(&["dashboard"])["needsAttention"]["items"][0]["reason"], "card_unusable");
    owed.ok(&["cases", "retry", PREMIUM, "--stripe-payment-method", "pm_card_new", "--reason", "By phone"]);
    work(&owed, "2027-01-01T06:10:00Z");
    assert_eq!((open(&owed), stripe.charged().len(), stripe.intents().len()), (json!([0, 0]), 1, 1));

    stripe.dispute(PREMIUM, "lost", "fraudulent");
    work(&owed, "2027-01-01T06:11:00Z");
    assert_eq!(owed.json(&["dashboard"])["needsAttention"]["items"][0]["reason"], "disputed");
}

#[tokio::test]
async fn a_rehearsal_store_with_a_live_key_can_be_read_but_not_worked() {
    let stripe = FakeStripe::start().live();
    let owed = with_one_policy(Database::Sqlite, &stripe.environment()).await;
    assert!(!owed.refused(&["work", "--once"], "LiveRailInRehearsal").contains(LIVE_KEY));
    assert_eq!((open(&owed), stripe.intents().len()), (json!([0, 0]), 0));
}

#[tokio::test]
async fn a_gateway_is_not_ready_at_an_address_that_answers_404_to_anyone() {
    let gateway = owed_testkit::gateway::FakeGateway::start();
    let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
    owed.ok(&["check", "--rail", "gateway"]);
    gateway.set_outage(Some(owed_testkit::gateway::Outage::Http(404)));
    assert!(owed.refused(&["check", "--rail", "gateway"], "RailUnavailable").contains("OWED_GATEWAY_URL"));
}

#[tokio::test]
async fn sepa_is_ready_only_with_two_folders_that_can_be_written_to() {
    let mut owed = Owed::new(Database::Sqlite, &[]).await;
    owed.ok(&["init"]);
    for (key, value) in owed_testkit::bank::CREDITOR {
        owed.ok(&["settings", "set", key, value]);
    }
    owed.file("a-file", "");
    for (outbox, inbox, refusal) in [
        ("a-file/out", "in", "(OWED_SEPA_OUTBOX): must be a folder"),
        ("out", "a-file", "(OWED_SEPA_INBOX): must be a folder"),
        ("in", "out/../in", "another folder than the inbox"),
    ] {
        owed.environment.extend([("OWED_SEPA_OUTBOX", outbox.into()), ("OWED_SEPA_INBOX", inbox.into())]);
        let said = owed.refused(&["check", "--rail", "sepa"], "InvalidMachineSetting");
        assert!(said.contains(refusal), "{said}");
    }
    owed.refused(&["work", "--once"], "InvalidMachineSetting");
    owed.environment.push(("OWED_SEPA_OUTBOX", "out".into()));
    owed.ok(&["check", "--rail", "sepa"]);
    assert_eq!(std::fs::read_dir(owed.folder.path().join("out")).unwrap().count(), 0);
}
