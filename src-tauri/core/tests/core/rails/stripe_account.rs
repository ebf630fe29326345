//! A key for the wrong Stripe account, and customers who are really missing from the right one.

use super::{
    desk::*,
    stripe_stories::{DAY, later, start},
};
use crate::support::*;
use owed_core::{
    domain::Person,
    engine::store::State,
    machine::Machine,
    rails,
    slice::{Office, Options},
};
use owed_testkit::{
    mail::MailServer,
    stripe::{FakeStripe, Outcome},
};

on_both_databases!(
    the_key_of_another_account_is_an_outage_that_no_holder_hears_of,
    customers_who_are_missing_from_the_right_account_are_cases,
);

/// Policies P1, P2 and so on, each with a customer, card and email address of its own. Notices are on.
async fn book(database: Database, stripe: &FakeStripe, policies: usize) -> (Scratch, MailServer) {
    let mail = MailServer::plain();
    let office = Scratch::new(database, &[&stripe.environment()[..], &mail.environment()].concat()).await;
    for (key, value) in
        [("creditor.name", "Example Insurance"), ("notices.from", "office@example.com"), ("notices", "on")]
    {
        office.set_setting(key, value).await.unwrap();
    }
    for number in 1..=policies {
        let person = Person {
            holder: "Ada Example".into(),
            email: Some(format!("p{number}@example.com")),
            stripe_customer: Some(format!("cus_{number}")),
            stripe_payment_method: Some(format!("pm_card_{number}")),
            ..Person::default()
        };
        office.issue_to(&person, &[&format!("P{number}")]).await;
    }
    office.clock.set(at(DUE));
    (office, mail)
}

/// The same store, in a worker that was started with this account's key.
async fn with_key_of(stripe: &FakeStripe, office: &Scratch) -> Office {
    let machine = Machine::with_environment(office.options().machine.data_dir(), stripe.environment());
    Office::open(Options { machine: machine.unwrap(), ..office.options().clone() }).await.unwrap()
}

async fn the_key_of_another_account_is_an_outage_that_no_holder_hears_of(database: Database) {
    let stranger = FakeStripe::start().of_a_stranger();
    let (office, mail) = book(database, &stranger, 30).await;
    let refusal = office.check_rail(rails::stripe::NAME).await.unwrap_err();
    assert!(refusal.message.contains("another account"), "{refusal}");
    for days in [0, 1, 20] {
        later(&stranger, &office, days * DAY).await;
        assert_eq!((cases(&office).await, mail.received().len()), (vec![], 0));
        let failures = office.check(false).await.unwrap().failures;
        assert!(failures.iter().any(|failure| failure.text.contains("another account")), "{failures:?}");
    }

    let own = FakeStripe::start();
    let mended = with_key_of(&own, &office).await;
    mended.check_rail(rails::stripe::NAME).await.unwrap();
    mended.work_once().await.unwrap();
    assert_eq!((own.charged().len(), cases(&office).await), (30, vec![]));
    assert_eq!(office.row(&subject(PREMIUM)).await.unwrap().attempts, 1);
}

async fn customers_who_are_missing_from_the_right_account_are_cases(database: Database) {
    for (policies, missing) in [(1, 1), (30, 1), (6, 5)] {
        let stripe = FakeStripe::start();
        (1..=missing).for_each(|number| stripe.delete_customer(&format!("cus_{number}")));
        let (office, _mail) = book(database, &stripe, policies).await;
        later(&stripe, &office, 0).await;
        assert_eq!(cases(&office).await, vec!["no_payment_method"; missing]);
        assert_eq!((stripe.charged().len(), outages(&office).await), (policies - missing, vec![]));
    }
}

#[tokio::test]
async fn once_it_has_collected_a_store_knows_the_wrong_account_by_a_single_row_and_misses_no_event() {
    let (own, office) = start(Database::Sqlite, "pm_card").await;
    // Each fake numbers its intents from 0, and the stranger's is not to share an id with ours.
    own.pay_other_software();
    later(&own, &office, 0).await;
    later(&own, &office, 5).await;
    own.dispute(PREMIUM, "lost", "fraudulent");
    let stranger = FakeStripe::start().of_a_stranger();
    stranger.advance(chrono::TimeDelta::days(1));
    stranger.pay_other_software();
    office.clock.set(at("2027-01-20T06:00:00Z"));
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    with_key_of(&stranger, &office).await.work_once().await.unwrap();
    assert_eq!((cases(&office).await, office.row(&subject(REFUND)).await.unwrap().attempts), (vec![], 0));
    assert_eq!(outages(&office).await, ["wrong_provider_account"; 2]);

    with_key_of(&own, &office).await.work_once().await.unwrap();
    assert_eq!((state(&office, REFUND).await, own.refunds().len()), (State::Withdrawn, 0));
}

#[tokio::test]
async fn the_holder_is_told_and_warned_when_a_saved_method_needs_them() {
    for (code, cause) in [
        ("authentication_required", "authentication_required"),
        ("authorization_revoked", "debit_unusable"),
        ("stop_payment_order", "authorisation_withdrawn"),
    ] {
        let stripe = FakeStripe::start();
        stripe.script("pm_card_1", [Outcome::Declines(code, None)]);
        let (office, mail) = book(Database::Sqlite, &stripe, 1).await;
        later(&stripe, &office, 0).await;
        assert_eq!((cases(&office).await, mail.received().len()), (vec![cause.into()], 1));
        later(&stripe, &office, 25 * DAY).await;
        assert_eq!(state(&office, "notice-lapse-warning-collection-P1-2027-01").await, State::Waiting);
        assert_eq!(mail.received().len(), 2, "{code}");
    }
}
