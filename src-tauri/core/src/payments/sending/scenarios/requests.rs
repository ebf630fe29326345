//! Requests, waits and escalation.

use crate::{
    domain::{Person, PolicyEvent, Record, Retry, SubjectIds, Verdict},
    payments::{rail::Answer, sending::answer::RecordAnswer},
    rails,
    scenario::*,
};
use engine::{Command, FAULT_WAIT_FIRST, Facts, Family, Reason, RecordStall, Role, store::State};

#[test]
fn a_due_premium_is_requested_under_its_fixed_id() {
    premium_due(terms()).when(request(&PREMIUM)).then(["PremiumCollectionRequested"]);
    let order = next_order(premium_due(terms()), &PREMIUM);
    assert_eq!((&*order.subject.id(), order.attempt), ("collection-P1-2027-01", 1));
    assert_eq!((order.amount.cents, iban_of(&order)), (8500, IBAN));
}

#[test]
fn a_premium_is_never_twice_in_flight() {
    premium_requested(terms()).when(request(&PREMIUM)).then_refused("PremiumCollectionAlreadyRequested");
}

#[test]
fn a_premium_is_never_requested_after_it_is_paid() {
    premium_collected(terms()).when(request(&PREMIUM)).then_refused("PremiumCollectionNotOpen");
}

#[test]
fn only_a_worker_requests() {
    premium_due(terms()).by("ben", &[Role::Admin]).when(request(&PREMIUM)).then_refused("NotAllowed");
}

#[test]
fn a_rail_takes_only_its_own_premiums() {
    premium_due(on_sepa()).when(request_through(rails::gateway::NAME, &PREMIUM)).then_refused("OtherRail");
}

#[test]
fn a_premium_without_an_account_goes_to_a_person_and_uses_no_attempt() {
    let no_account = PolicyEvent::PolicyAccountChanged { imported: true }.on(&POLICY);
    let scenario = premium_due(terms())
        .and_given([no_account.with(Record::person(Person::default()))])
        .when(request(&PREMIUM))
        .then(["PremiumCollectionEscalated"])
        .a_person_has(&PREMIUM, "no_account");
    assert_eq!(scenario.row(&PREMIUM).attempts, 0);
}

#[test]
fn a_technical_fault_waits_one_hour_and_then_four() {
    premium_due(terms())
        .attempt(&PREMIUM, fault())
        .waits_until(&PREMIUM, "2027-01-01 07:00")
        .when(request(&PREMIUM))
        .then_refused("AttemptNotDueYet")
        .attempt(&PREMIUM, fault())
        .waits_until(&PREMIUM, "2027-01-01 11:00")
        .leaves(&PREMIUM, State::Retrying);
}

#[test]
fn lack_of_funds_waits_three_business_days_and_then_five() {
    premium_due(terms())
        .attempt(&PREMIUM, no_funds())
        .waits_until(&PREMIUM, "2027-01-06 06:00")
        .attempt(&PREMIUM, no_funds())
        .waits_until(&PREMIUM, "2027-01-13 06:00");
}

#[test]
fn the_waits_are_settings() {
    premium_due(terms())
        .with(&FAULT_WAIT_FIRST, "2")
        .attempt(&PREMIUM, fault())
        .waits_until(&PREMIUM, "2027-01-01 08:00");
}

#[test]
fn the_third_failure_escalates_and_there_is_no_fourth_call() {
    premium_due(terms())
        .attempt(&PREMIUM, fault())
        .attempt(&PREMIUM, no_funds())
        .once_due(&PREMIUM)
        .and(request(&PREMIUM))
        .when(rail_says(&PREMIUM, 3, fault()))
        .then(["PremiumCollectionAttemptFailed", "PremiumCollectionEscalated"])
        .a_person_has(&PREMIUM, "technical_error")
        .at("2027-06-01 06:00")
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionNotOpen");
}

#[test]
fn a_rejection_that_no_retry_can_cure_escalates_at_once() {
    premium_requested(terms())
        .when(rail_says(&PREMIUM, 1, rejected("account_closed")))
        .then([
            "PremiumCollectionAttemptFailed",
            "PremiumCollectionEscalated",
            "PaymentMethodStopped",
            "PolicyPaymentStopped",
        ])
        .a_person_has(&PREMIUM, "account_closed");
}

#[test]
fn a_failure_without_a_reason_gets_one_more_try() {
    let unexplained = || Verdict::Failed(Reason::new("no_reason_given"), Retry::Once);
    premium_due(terms())
        .attempt(&PREMIUM, unexplained())
        .waits_until(&PREMIUM, "2027-01-06 06:00")
        .attempt(&PREMIUM, unexplained())
        .a_person_has(&PREMIUM, "no_reason_given");
}

#[test]
fn no_retry_moves_the_time_at_which_a_premium_is_late() {
    let scenario =
        premium_due(terms()).attempt(&PREMIUM, no_funds()).attempt(&PREMIUM, rejected("no_mandate"));
    assert_eq!(scenario.and(retry(&PREMIUM)).row(&PREMIUM).late_at, Some(time("2027-01-02 06:00")));
}

fn outage() -> Answer {
    Answer::NotTried(Reason::new("no_connection"))
}

#[test]
fn an_outage_gives_the_attempt_back_however_often_it_strikes() {
    let mut scenario = premium_due(terms());
    for _ in 0..5 {
        scenario = scenario
            .and(request(&PREMIUM))
            .when(replies(&PREMIUM, outage()))
            .then(["PremiumCollectionGivenBack"]);
    }
    assert_eq!((scenario.row(&PREMIUM).attempts, next_order(scenario, &PREMIUM).attempt), (0, 1));
}

#[test]
fn the_answer_to_a_request_that_was_given_back_is_not_taken_for_the_next() {
    let (order, rail) = premium_requested(terms()).see(|facts| latest_order(facts, &PREMIUM));
    let again = premium_requested(terms()).and(replies(&PREMIUM, outage())).and(request(&PREMIUM));
    for answer in [outage(), Answer::Unknown, it_is(Verdict::Pending), it_is(fault())] {
        let stale = RecordAnswer { order: &order, rail, answer, looked_up: false };
        again.clone().when(stale).then_nothing();
    }
}

#[test]
fn a_row_that_cannot_be_worked_waits_twice_and_then_goes_to_a_person() {
    let stall =
        |facts: &Facts| RecordStall { subject: PREMIUM.clone(), code: "DecisionPanicked" }.decide(facts);
    premium_due(terms())
        .and(stall)
        .waits_until(&PREMIUM, "2027-01-01 07:00")
        .once_due(&PREMIUM)
        .and(stall)
        .waits_until(&PREMIUM, "2027-01-01 11:00")
        .once_due(&PREMIUM)
        .and(stall)
        .a_person_has(&PREMIUM, "processing_failed")
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionNotOpen")
        .when(retry(&PREMIUM))
        .then(["CaseRetried"])
        .when(request(&PREMIUM))
        .then(["PremiumCollectionRequested"]);
}
