//! What Stripe did in the gap.

use super::*;
use crate::rails::{
    desk::{DUE, PREMIUM, REFUND},
    stripe_stories::{self, DAY, later, refunded_to_the_card, with_stripe_by_default},
};
use owed_testkit::stripe::{Endpoint, Outcome};

on_both_databases!(
    stripe_is_asked_long_after_its_keys_have_expired,
    a_decline_of_a_forgotten_try_is_no_case,
    a_disputed_payment_is_not_found_again_under_another_attempt,
    a_forgotten_refund_does_not_hide_a_dispute,
    a_refund_that_went_to_an_iban_does_not_also_go_back_to_the_card,
    a_lost_default_rail_is_not_collected_on_the_old_one_too,
    a_default_rail_that_is_replaced_after_the_restore_is_still_asked,
    a_default_rail_that_is_replaced_around_a_declared_restore_is_in_doubt,
);

async fn stripe_is_asked_long_after_its_keys_have_expired(database: Database) {
    let (stripe, mut office) = stripe_stories::start(database, "pm_card").await;
    let dump = dump(&office).await;
    later(&stripe, &office, 0).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    later(&stripe, &office, DAY).await;
    let calls = || {
        [Endpoint::Create, Endpoint::Confirm, Endpoint::Refund].map(|endpoint| stripe.calls(endpoint).len())
    };
    assert_eq!(calls(), [1, 1, 1]);

    put_back(&mut office, &dump).await;
    later(&stripe, &office, 3 * DAY).await;
    assert_eq!(state(&office, "collection-P1-2027-01").await, State::Paid);
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    resume(&office, None).await;
    later(&stripe, &office, 60).await;
    assert_eq!((state(&office, "payout-refund-P1-2027-01").await, calls()), (State::Paid, [1, 1, 1]));
    assert_eq!(verified(&office).await.finding, None);
}

async fn a_decline_of_a_forgotten_try_is_no_case(database: Database) {
    let (stripe, mut office) = stripe_stories::start(database, "pm_card").await;
    let dump = dump(&office).await;
    stripe
        .script("pm_card", ["insufficient_funds", "expired_card"].map(|code| Outcome::Declines(code, None)));
    later(&stripe, &office, 0).await;
    later(&stripe, &office, 7 * DAY).await;
    assert_eq!(stripe.calls(Endpoint::Confirm).len(), 2);

    put_back(&mut office, &dump).await;
    later(&stripe, &office, DAY).await;
    resume(&office, None).await;
    let (address, _guard) = listen(&office).await;
    for hook in stripe.webhooks() {
        assert_eq!(hook.deliver(address).await, 200);
    }
    later(&stripe, &office, 60).await;
    assert_eq!(cases(&office).await, ["card_unusable"]);
    assert_eq!((stripe.calls(Endpoint::Confirm).len(), verified(&office).await.finding), (2, None));
}

/// Its intent stays `succeeded`, whether the retry made a second one or ended before it had any.
async fn a_disputed_payment_is_not_found_again_under_another_attempt(database: Database) {
    for (dispute, cause) in [("lost", "card_unusable"), ("needs_response", "dispute_open")] {
        let premium = "collection-P1-2027-01";
        let (stripe, mut office) = stripe_stories::start(database, "pm_card").await;
        stripe.script("pm_card", [Outcome::Declines("insufficient_funds", None)]);
        later(&stripe, &office, 0).await;
        later(&stripe, &office, 7 * DAY).await;
        stripe.dispute(premium, dispute, "fraudulent");
        later(&stripe, &office, DAY).await;
        stripe.script("pm_card", [Outcome::Declines("expired_card", None)]);
        retry(&office, premium, None).await;
        later(&stripe, &office, DAY).await;
        assert_eq!(cases(&office).await, [cause]);
        let dump = dump(&office).await;

        put_back(&mut office, &dump).await;
        office.declare_restored().await.unwrap();
        later(&stripe, &office, DAY).await;
        assert_eq!(times(&office, premium, "PremiumCollectionTraced").await, 1);
        assert_eq!(times(&office, premium, "PremiumCollected").await, 1);
        assert_eq!(cases(&office).await, [cause]);
    }
}

async fn a_forgotten_refund_does_not_hide_a_dispute(database: Database) {
    let premium = "collection-P1-2027-01";
    let (stripe, mut office) = stripe_stories::paid_by_card(database).await;
    let dump = dump(&office).await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    later(&stripe, &office, DAY).await;
    assert_eq!(stripe.refunds().len(), 1);

    put_back(&mut office, &dump).await;
    later(&stripe, &office, DAY).await;
    resume(&office, None).await;
    later(&stripe, &office, DAY).await;
    assert_eq!(state(&office, premium).await, State::Paid);
    let unknown = |causes: &[String]| causes.iter().filter(|cause| *cause == "UnknownCollection").count();
    let before = unknown(&cases(&office).await);

    stripe.dispute(premium, "needs_response", "fraudulent");
    later(&stripe, &office, DAY).await;
    let causes = cases(&office).await;
    assert!(causes.contains(&"disputed".into()) && unknown(&causes) > before, "{causes:?}");
    assert_eq!(verified(&office).await.finding, None);
}

async fn a_refund_that_went_to_an_iban_does_not_also_go_back_to_the_card(database: Database) {
    let (stripe, bank, mut office) = refunded_to_the_card(database).await;
    let iban = || Some(Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() });
    stripe.settle_refund("failed");
    later(&stripe, &office, DAY).await;
    let dump = dump(&office).await;
    retry(&office, REFUND, iban()).await;
    later(&stripe, &office, 10).await;

    put_back(&mut office, &dump).await;
    later(&stripe, &office, DAY).await;
    resume(&office, None).await;
    retry(&office, REFUND, None).await;
    later(&stripe, &office, 10).await;
    assert_eq!(cases(&office).await, ["rerouted_before_restore"]);

    retry(&office, REFUND, iban()).await;
    later(&stripe, &office, 10).await;
    assert_eq!((state(&office, REFUND).await, cases(&office).await), (State::Paid, vec![]));
    assert_eq!((stripe.refunds().len(), bank.posts(REFUND)), (1, 1));
}

async fn a_lost_default_rail_is_not_collected_on_the_old_one_too(database: Database) {
    for entered_in_time in [true, false] {
        let (stripe, gateway, mut office) = with_stripe_by_default(database).await;
        let dump = dump(&office).await;
        office.set_setting("default-rail", "gateway").await.unwrap();
        office.work_at(DUE).await;
        assert_eq!(gateway.posts(PREMIUM), 1);

        put_back(&mut office, &dump).await;
        later(&stripe, &office, DAY).await;
        if entered_in_time {
            office.set_setting("default-rail", "gateway").await.unwrap();
        }
        resume(&office, None).await;
        if !entered_in_time {
            assert_eq!(cases(&office).await, ["default_rail_in_doubt"]);
            office.set_setting("default-rail", "gateway").await.unwrap();
            retry(&office, PREMIUM, None).await;
        }
        later(&stripe, &office, 10).await;
        assert_eq!((state(&office, PREMIUM).await, cases(&office).await), (State::Paid, vec![]));
        assert_eq!((gateway.posts(PREMIUM), stripe.calls(Endpoint::Confirm).len()), (1, 0));
        assert_eq!(verified(&office).await.finding, None);
    }
}

async fn a_default_rail_that_is_replaced_after_the_restore_is_still_asked(database: Database) {
    let (stripe, gateway, mut office) = with_stripe_by_default(database).await;
    let dump = dump(&office).await;
    office.work_at(DUE).await;
    later(&stripe, &office, DAY).await;
    assert_eq!(stripe.calls(Endpoint::Confirm).len(), 1);

    put_back(&mut office, &dump).await;
    office.clock.set(at("2027-01-03T06:00:00Z"));
    office.set_setting("default-rail", "gateway").await.unwrap();
    later(&stripe, &office, 10).await;
    resume(&office, None).await;
    assert_eq!(cases(&office).await, ["UnknownCollection", "default_rail_in_doubt"]);

    office.set_setting("default-rail", "stripe").await.unwrap();
    retry(&office, PREMIUM, None).await;
    later(&stripe, &office, 10).await;
    assert_eq!(state(&office, PREMIUM).await, State::Paid);
    assert_eq!((gateway.posts(PREMIUM), stripe.calls(Endpoint::Confirm).len()), (0, 1));
}

async fn a_default_rail_that_is_replaced_around_a_declared_restore_is_in_doubt(database: Database) {
    for replaced_first in [true, false] {
        let (stripe, gateway, mut office) = with_stripe_by_default(database).await;
        office.set_setting("default-rail", "gateway").await.unwrap();
        office.work_at("2026-12-28T06:00:00Z").await;
        office.set_setting("default-rail", "stripe").await.unwrap();
        let dump = dump(&office).await;
        office.work_at(DUE).await;
        assert_eq!(stripe.calls(Endpoint::Confirm).len(), 1);

        put_back(&mut office, &dump).await;
        std::fs::remove_dir_all(office.options().machine.data_dir().join("high-water")).unwrap();
        if replaced_first {
            office.set_setting("default-rail", "gateway").await.unwrap();
        }
        office.declare_restored().await.unwrap();
        office.set_setting("default-rail", "gateway").await.unwrap();
        later(&stripe, &office, DAY).await;
        resume(&office, None).await;
        assert!(cases(&office).await.iter().any(|case| case == "default_rail_in_doubt"));
        assert_eq!(gateway.posts(PREMIUM), 0);
    }
}
