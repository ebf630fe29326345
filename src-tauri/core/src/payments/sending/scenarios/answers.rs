//! Money that moved is always recorded, and paid is not final.

use crate::{
    domain::{NO_PROVIDER_RESULT, Report, Retry, Verdict},
    payments::{Answer, TransferEvent, sending::report::Recorded},
    scenario::*,
    slice::Action,
};
use engine::{Command, Family, Reason, store::State};

fn without_attempt(verdict: Verdict) -> impl Command<Outcome = Recorded> {
    rail_reports(&PREMIUM, Report { attempt: None, verdict, amount_cents: None })
}

fn silent_three_times() -> Scenario {
    premium_due(terms()).silent_attempt(&PREMIUM).silent_attempt(&PREMIUM).silent_attempt(&PREMIUM)
}

/// A person wrongly stated that the first debit was not paid, and both were.
fn debited_twice() -> Scenario {
    premium_requested(on_sepa())
        .at("2027-01-12 06:00")
        .and(rail_says(&PREMIUM, 1, Verdict::Pending))
        .and(state_not_paid_and_retry(&PREMIUM))
        .attempt(&PREMIUM, Verdict::Paid)
        .when(rail_says(&PREMIUM, 1, Verdict::Paid))
        .then(["PremiumCollected", "DiscrepancyFound"])
}

#[test]
fn a_success_closes_the_row_and_is_recorded_once() {
    premium_requested(terms())
        .when(rail_says(&PREMIUM, 1, Verdict::Paid))
        .then(["PremiumCollected"])
        .leaves(&PREMIUM, State::Paid)
        .when(rail_says(&PREMIUM, 1, Verdict::Paid))
        .then_nothing();
}

#[test]
fn a_failure_is_recorded_once() {
    premium_due(terms()).attempt(&PREMIUM, fault()).when(rail_says(&PREMIUM, 1, fault())).then_nothing();
}

#[test]
fn a_result_for_what_was_never_requested_is_refused() {
    premium_due(terms()).when(rail_says(&PREMIUM, 1, Verdict::Paid)).then_refused("UnknownCollection");
    premium_requested(terms()).when(rail_says(&PREMIUM, 2, Verdict::Paid)).then_refused("UnknownCollection");
}

#[test]
fn a_late_success_closes_the_row_from_any_lane() {
    let waiting = premium_due(terms()).silent_attempt(&PREMIUM);
    let in_flight = waiting.clone().once_due(&PREMIUM).and(request(&PREMIUM));
    for lane in [waiting, in_flight, silent_three_times().a_person_has(&PREMIUM, NO_PROVIDER_RESULT)] {
        lane.when(rail_says(&PREMIUM, 1, Verdict::Paid))
            .then(["PremiumCollected"])
            .leaves(&PREMIUM, State::Paid);
    }
}

#[test]
fn a_late_failure_of_an_earlier_attempt_changes_nothing() {
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .once_due(&PREMIUM)
        .and(request(&PREMIUM))
        .when(rail_says(&PREMIUM, 1, rejected("account_closed")))
        .then_nothing();
}

#[test]
fn a_late_failure_of_the_latest_attempt_settles_its_outcome_and_counts_once() {
    let scenario = premium_due(terms())
        .silent_attempt(&PREMIUM)
        .when(rail_says(&PREMIUM, 1, no_funds()))
        .then(["PremiumCollectionAttemptFailed"])
        .waits_until(&PREMIUM, "2027-01-06 07:00");
    assert_eq!((scenario.row(&PREMIUM).attempts, scenario.row(&PREMIUM).outcome_unknown), (1, false));
}

#[test]
fn two_tries_at_one_payment_are_paid_once_and_come_back_once() {
    let through = |attempt, reference: &str| {
        [TransferEvent::Prepared { attempt, reference: reference.into(), indexed: false }.on(&PREMIUM)]
    };
    premium_requested(terms())
        .and_given(through(1, "pi_1"))
        .once_due(&PREMIUM)
        .and(look_up_finds(&PREMIUM, Answer::NoTrace))
        .once_due(&PREMIUM)
        .and(request(&PREMIUM))
        .and_given(through(2, "pi_1 after ch_1"))
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .when(rail_says(&PREMIUM, 2, Verdict::Paid))
        .then_nothing()
        .and(rail_says(&PREMIUM, 2, disputed()))
        .a_person_has(&PREMIUM, "disputed");
}

#[test]
fn a_second_payment_opens_a_case() {
    debited_twice().a_person_has(&discrepancy("paid_twice", &PREMIUM, 1), "paid_twice");
}

#[test]
fn a_return_of_one_of_two_payments_reaches_a_person_who_may_have_paid_it_back() {
    debited_twice()
        .when(rail_says(&PREMIUM, 1, disputed()))
        .then(["PremiumReturned", "DiscrepancyFound"])
        .leaves(&PREMIUM, State::Paid);
}

#[test]
fn a_wrong_amount_is_recorded_and_opens_one_case() {
    let short = || Report { attempt: Some(1), verdict: Verdict::Paid, amount_cents: Some(8400) };
    premium_requested(terms())
        .when(rail_reports(&PREMIUM, short()))
        .then(["PremiumCollected", "DiscrepancyFound"])
        .a_person_has(&discrepancy("wrong_amount", &PREMIUM, 1), "wrong_amount")
        .when(rail_reports(&PREMIUM, short()))
        .then_nothing();
}

#[test]
fn money_for_something_already_closed_opens_a_case() {
    silent_three_times()
        .and(act(&PREMIUM, Action { not_paid: true, ..Action::named("write-off") }))
        .when(rail_says(&PREMIUM, 3, Verdict::Paid))
        .then(["PremiumCollected", "DiscrepancyFound"])
        .a_person_has(&discrepancy("paid_after_closing", &PREMIUM, 3), "paid_after_closing");
}

#[test]
fn a_return_reopens_the_premium_under_the_rule_of_its_reason() {
    let scenario = premium_collected(terms())
        .when(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .then(["PremiumReturned"])
        .waits_until(&PREMIUM, "2027-01-06 06:00")
        .when(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .then_nothing();
    assert_eq!(next_order(scenario, &PREMIUM).attempt, 2);
}

#[test]
fn a_return_outranks_a_success_that_arrives_after_it() {
    premium_requested(terms())
        .and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .when(rail_says(&PREMIUM, 1, Verdict::Paid))
        .then_nothing()
        .leaves(&PREMIUM, State::Retrying);
}

#[test]
fn a_dispute_goes_to_a_person() {
    premium_collected(terms())
        .when(rail_says(&PREMIUM, 1, disputed()))
        .then(["PremiumReturned", "PremiumCollectionEscalated"])
        .a_person_has(&PREMIUM, "disputed");
}

#[test]
fn a_return_of_what_a_person_took_for_settled_opens_a_case() {
    silent_three_times()
        .and(act(&PREMIUM, Action::named("settle")))
        .when(rail_says(&PREMIUM, 3, disputed()))
        .then(["PremiumReturned", "DiscrepancyFound"])
        .a_person_has(&discrepancy("returned_after_closing", &PREMIUM, 3), "returned_after_closing");
}

#[test]
fn a_bank_s_rejection_outranks_its_booking_in_either_order() {
    premium_collected(on_sepa())
        .and(rail_says(&PREMIUM, 1, rejected("no_mandate")))
        .a_person_has(&PREMIUM, "no_mandate");
    premium_requested(on_sepa())
        .and(rail_says(&PREMIUM, 1, rejected("no_mandate")))
        .when(rail_says(&PREMIUM, 1, Verdict::Paid))
        .then_nothing();
}

#[test]
fn a_result_that_names_no_attempt_speaks_of_the_only_one() {
    premium_requested(terms()).when(without_attempt(fault())).then(["PremiumCollectionAttemptFailed"]);
}

#[test]
fn of_several_attempts_a_success_is_recorded_and_anything_else_prompts_a_look_up() {
    let second = premium_due(terms()).attempt(&PREMIUM, fault()).attempt(&PREMIUM, Verdict::Pending);
    assert_eq!(second.clone().when(without_attempt(fault())).outcome(), Recorded::NeedsLookUp);
    second
        .when(without_attempt(Verdict::Paid))
        .then(["PremiumCollected"])
        .when(rail_says(&PREMIUM, 2, Verdict::Paid))
        .then_nothing();
}

#[test]
fn the_late_success_of_a_returned_payment_does_not_pass_for_its_retry() {
    let returned = premium_collected(terms()).and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()));
    let failed_again = returned.clone().attempt(&PREMIUM, no_funds());
    assert_eq!(failed_again.when(without_attempt(Verdict::Paid)).outcome(), Recorded::NeedsLookUp);
    let pending = returned.attempt(&PREMIUM, Verdict::Pending);
    assert_eq!(pending.when(without_attempt(Verdict::Paid)).outcome(), Recorded::NeedsLookUp);
}

#[test]
fn nor_does_it_pass_for_an_attempt_that_only_waited_on_that_payment() {
    let waiting = premium_due(terms()).silent_attempt(&PREMIUM).attempt(&PREMIUM, Verdict::Pending);
    let returned = waiting.and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()));
    assert_eq!(returned.when(without_attempt(Verdict::Paid)).outcome(), Recorded::NeedsLookUp);
}

#[test]
fn a_success_that_was_only_assumed_has_come_back_if_its_attempt_fails() {
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .attempt(&PREMIUM, Verdict::Pending)
        .and(without_attempt(Verdict::Paid))
        .and(rail_says(&PREMIUM, 2, no_funds()))
        .leaves(&PREMIUM, State::Retrying);
}

#[test]
fn a_bare_return_takes_the_rule_of_the_reason_that_follows_it() {
    let bare = || Verdict::Returned(Reason::new("no_reason_given"), Retry::Never, None);
    premium_collected(terms())
        .and(rail_says(&PREMIUM, 1, bare()))
        .a_person_has(&PREMIUM, "no_reason_given")
        .when(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .then(["PremiumReasonGiven"])
        .waits_until(&PREMIUM, "2027-01-06 06:00")
        .when(rail_says(&PREMIUM, 1, bare()))
        .then_nothing();
}

#[test]
fn a_late_reason_overrules_a_person_s_retry_only_if_it_is_final() {
    let retried = || {
        let bare = Verdict::Returned(Reason::new("no_reason_given"), Retry::Never, None);
        premium_collected(terms()).and(rail_says(&PREMIUM, 1, bare)).and(retry(&PREMIUM))
    };
    retried().and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds())).leaves(&PREMIUM, State::Open);
    retried().and(rail_says(&PREMIUM, 1, disputed())).a_person_has(&PREMIUM, "disputed");
}
