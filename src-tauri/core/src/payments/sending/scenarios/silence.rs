//! A request without an answer is looked up before it counts as failed.

use crate::{
    domain::{NO_PROVIDER_RESULT, Terms, Verdict},
    payments::{
        rail::Answer,
        sending::{answer::RecordPreparation, request::Call},
    },
    rails,
    scenario::*,
    slices::policies::PolicyChange,
};
use engine::{Reason, store::State};

fn past_its_window() -> Scenario {
    premium_requested(terms()).at("2027-01-01 07:00")
}

#[test]
fn a_time_out_is_no_failure() {
    premium_requested(terms())
        .when(replies(&PREMIUM, Answer::Unknown))
        .then(["PremiumCollectionUnanswered"])
        .waits_until(&PREMIUM, "2027-01-01 07:00")
        .at("2027-01-01 06:59")
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionAlreadyRequested");
}

#[test]
fn after_the_window_the_rail_is_asked_before_anything_is_recorded() {
    past_its_window().when(request(&PREMIUM)).then_nothing();
    assert!(matches!(past_its_window().when(request(&PREMIUM)).outcome(), Call::LookUp(_)));
}

#[test]
fn what_a_look_up_finds_is_recorded() {
    past_its_window().when(look_up_finds(&PREMIUM, it_is(Verdict::Paid))).then(["PremiumCollected"]);
    past_its_window()
        .when(look_up_finds(&PREMIUM, it_is(no_funds())))
        .then(["PremiumCollectionAttemptFailed"]);
}

#[test]
fn a_pending_attempt_waits_up_to_the_deadline_of_its_rail_and_then_goes_to_a_person() {
    past_its_window()
        .when(look_up_finds(&PREMIUM, it_is(Verdict::Pending)))
        .then(["PremiumCollectionSubmitted"])
        .at("2027-01-04 05:00")
        .and(look_up_finds(&PREMIUM, it_is(Verdict::Pending)))
        .waits_until(&PREMIUM, "2027-01-04 06:00")
        .once_due(&PREMIUM)
        .when(look_up_finds(&PREMIUM, it_is(Verdict::Pending)))
        .then(["PremiumCollectionEscalated"])
        .a_person_has(&PREMIUM, "pending_too_long");
}

#[test]
fn no_trace_and_no_answer_count_toward_the_three() {
    past_its_window()
        .when(look_up_finds(&PREMIUM, Answer::Unknown))
        .then(["PremiumCollectionAttemptFailed"])
        .silent_attempt(&PREMIUM)
        .leaves(&PREMIUM, State::Retrying)
        .silent_attempt(&PREMIUM)
        .a_person_has(&PREMIUM, NO_PROVIDER_RESULT);
}

#[test]
fn a_look_up_that_cannot_be_made_counts_for_nothing() {
    past_its_window()
        .when(look_up_finds(&PREMIUM, Answer::NotTried(Reason::new("no_connection"))))
        .then_nothing();
}

#[test]
fn a_rail_that_could_move_the_money_twice_leaves_silence_to_a_person() {
    premium_requested(on_sepa())
        .and_given([prepared(1)])
        .once_due(&PREMIUM)
        .and(look_up_finds(&PREMIUM, Answer::NoTrace))
        .a_person_has(&PREMIUM, NO_PROVIDER_RESULT);
}

#[test]
fn a_request_that_was_never_prepared_was_never_sent() {
    let (order, _) = premium_requested(on_sepa()).see(|facts| latest_order(facts, &PREMIUM));
    let orders = [crate::payments::rail::Order { reference: Some("R1".into()), ..order }];
    let preparation = || RecordPreparation { orders: &orders, container: &[] };
    premium_requested(on_sepa()).when(preparation()).then(["PremiumCollectionPrepared"]);
    premium_requested(on_sepa())
        .once_due(&PREMIUM)
        .when(request(&PREMIUM))
        .then(["PremiumCollectionGivenBack"])
        .and(request(&PREMIUM))
        .when(preparation())
        .then_refused("RequestWentStale");
}

#[test]
fn an_answer_that_leaves_it_open_goes_to_a_person() {
    premium_requested(on_sepa())
        .and(rail_says(&PREMIUM, 1, Verdict::Doubtful(Reason::new("duplicate"))))
        .a_person_has(&PREMIUM, "duplicate")
        .when(retry(&PREMIUM))
        .then_refused("OutcomeUnknown");
}

#[test]
fn while_its_outcome_is_unknown_it_goes_to_no_other_account_and_by_no_other_rail() {
    let scenario = premium_due(terms())
        .silent_attempt(&PREMIUM)
        .and(change(PolicyChange::Correct { correction: account(OTHER_IBAN).into() }))
        .and_given([terms_changed(Terms { premium_cents: 9900, ..on_sepa() })])
        .once_due(&PREMIUM)
        .when(request_through(rails::sepa::NAME, &PREMIUM))
        .then_refused("OtherRail");
    let order = next_order(scenario, &PREMIUM);
    assert_eq!((order.attempt, order.amount.cents, iban_of(&order)), (2, 8500, IBAN));
}

#[test]
fn once_it_has_failed_for_certain_the_next_attempt_takes_the_new_account() {
    let scenario = premium_due(terms())
        .attempt(&PREMIUM, fault())
        .and(change(PolicyChange::Correct { correction: account(OTHER_IBAN).into() }));
    assert_eq!(iban_of(&next_order(scenario, &PREMIUM)), OTHER_IBAN);
}
