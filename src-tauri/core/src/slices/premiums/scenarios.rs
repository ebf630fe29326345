use crate::{
    domain::{LEAD_DAYS, NO_PROVIDER_RESULT, SettingsEvent, Terms, Verdict},
    payments::{Answer, Call, TransferEvent},
    rails,
    scenario::*,
    slice::Action,
    slices::{policies::PolicyChange, runs::Start},
};
use engine::{Command, Family, Settings, store::State};

fn release() -> impl Command {
    change(PolicyChange::Release { waive_arrears: false })
}

/// Billed on Tuesday 29 December, and due on 1 January.
fn billed_ahead(terms: Terms) -> Scenario {
    given([issued(terms)])
        .at("2026-12-29 06:00")
        .with(&LEAD_DAYS, "3")
        .and(schedule("2027-01"))
        .and(start("2027-01", Start::Automatic))
        .and(bill("2027-01"))
}

#[test]
fn a_cancellation_withdraws_what_is_unsent() {
    for unsent in [premium_due(terms()), premium_due(terms()).attempt(&PREMIUM, fault()), premium_rejected()]
    {
        unsent
            .when(cancel())
            .then(["PolicyCancelledInCoolingOff", "PremiumWithdrawn"])
            .leaves(&PREMIUM, State::Withdrawn)
            .when(request(&PREMIUM))
            .then_refused("PremiumCollectionNotOpen");
    }
}

#[test]
fn a_cancellation_leaves_what_is_in_flight_to_its_answer() {
    premium_requested(terms())
        .when(cancel())
        .then(["PolicyCancelledInCoolingOff"])
        .when(rail_says(&PREMIUM, 1, fault()))
        .then(["PremiumCollectionAttemptFailed", "PremiumWithdrawn"]);
}

#[test]
fn a_cancelled_policy_is_not_charged_again_to_find_out_what_happened() {
    premium_due(terms()).silent_attempt(&PREMIUM).and(cancel()).a_person_has(&PREMIUM, NO_PROVIDER_RESULT);
}

#[test]
fn a_lapse_sends_it_to_a_person_and_an_ending_reduces_it() {
    premium_due(terms()).and(change(PolicyChange::Lapse)).a_person_has(&PREMIUM, "policy_lapsed");
    let ended = premium_due(terms()).and(change(PolicyChange::End { on: day("2027-01-10") }));
    assert_eq!(next_order(ended, &PREMIUM).amount.cents, 2741);
}

#[test]
fn a_person_may_collect_it_all_the_same() {
    premium_due(terms())
        .and(change(PolicyChange::Lapse))
        .and(retry(&PREMIUM))
        .when(request(&PREMIUM))
        .then(["PremiumCollectionRequested"]);
}

#[test]
fn cover_that_the_book_has_since_marked_paid_goes_to_a_person() {
    premium_due(terms())
        .and_given([terms_changed(Terms { paid_until: Some(day("2027-01-31")), ..terms() })])
        .and(request(&PREMIUM))
        .a_person_has(&PREMIUM, "cover_already_paid");
}

#[test]
fn nothing_is_requested_while_on_hold() {
    premium_due(terms())
        .when(change(PolicyChange::Hold))
        .then(["PolicyHeld", "PremiumHeld"])
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionNotOpen")
        .when(release())
        .then(["PolicyReleased", "PremiumReleased"])
        .when(request(&PREMIUM))
        .then(["PremiumCollectionRequested"]);
}

#[test]
fn a_premium_by_transfer_takes_the_rail_that_its_policy_got_during_the_hold() {
    let held =
        premium_due(Terms { rail: Some(rails::transfer::NAME), ..terms() }).and(change(PolicyChange::Hold));
    held.clone().when(release()).then(["PolicyReleased", "PremiumReleased"]);
    held.and_given([terms_changed(Terms { rail: Some(rails::gateway::NAME), ..terms() })])
        .when(release())
        .then(["PolicyReleased", "PremiumReleased", "PremiumRerouted"])
        .waits_until(&PREMIUM, "2027-01-01 06:00")
        .when(request(&PREMIUM))
        .then(["PremiumCollectionRequested"]);
}

#[test]
fn what_falls_due_or_comes_back_during_a_hold_is_held() {
    run_started(terms())
        .and(change(PolicyChange::Hold))
        .and(bill("2027-01"))
        .when(request(&PREMIUM))
        .then(["PremiumHeld"]);
    premium_collected(terms())
        .and(change(PolicyChange::Hold))
        .and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .leaves(&PREMIUM, State::Held);
}

#[test]
fn a_release_can_waive_the_arrears_but_not_what_may_have_been_paid() {
    let waive = || change(PolicyChange::Release { waive_arrears: true });
    premium_due(terms())
        .and(change(PolicyChange::Hold))
        .when(waive())
        .then(["PolicyReleased", "PremiumWithdrawn"]);
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .and(change(PolicyChange::Hold))
        .when(waive())
        .then(["PolicyReleased", "PremiumCollectionEscalated"])
        .a_person_has(&PREMIUM, NO_PROVIDER_RESULT)
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionNotOpen");
    premium_requested(terms())
        .and(replies(&PREMIUM, Answer::Unknown))
        .and(change(PolicyChange::Hold))
        .and(waive())
        .a_person_has(&PREMIUM, NO_PROVIDER_RESULT)
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .leaves(&PREMIUM, State::Paid);
}

#[test]
fn arrears_that_may_have_been_collected_in_a_gap_are_waived_once_the_rail_has_answered() {
    let (at, restored_to, through) = (time("2027-01-05 09:00"), time("2027-01-01 06:00"), month("2027-01"));
    let went_back = SettingsEvent::went_back(at, restored_to, through, vec![], vec![]);
    let restored = premium_due(terms())
        .and(change(PolicyChange::Hold))
        .at("2027-01-05 09:00")
        .and_given([went_back.on(&Settings::subject())]);
    for (waive_arrears, then) in [(true, "PremiumWithdrawn"), (false, "PremiumCollectionRequested")] {
        let released = (restored.clone().when(change(PolicyChange::Release { waive_arrears })))
            .then(["PolicyReleased", "PremiumReleased"]);
        assert!(matches!(released.clone().when(request(&PREMIUM)).outcome(), Call::Trace(_)));
        released
            .and_given([TransferEvent::Traced { rail: rails::gateway::NAME }.on(&PREMIUM)])
            .when(request(&PREMIUM))
            .then([then]);
    }
}

#[test]
fn a_hold_and_its_release_cut_no_wait_short() {
    let postponed = premium_due(terms())
        .and(act(&PREMIUM, Action { date: Some(day("2027-01-20")), ..Action::named("postpone") }));
    for (waiting, until) in [
        (billed_ahead(terms()), "2027-01-01 06:00"),
        (premium_due(terms()).attempt(&PREMIUM, no_funds()), "2027-01-06 06:00"),
        (postponed, "2027-01-20 06:00"),
    ] {
        waiting.and(change(PolicyChange::Hold)).and(release()).waits_until(&PREMIUM, until);
    }
}

#[test]
fn nothing_a_person_does_collects_a_premium_before_it_is_due() {
    billed_ahead(terms())
        .and(change(PolicyChange::Lapse))
        .and(retry(&PREMIUM))
        .waits_until(&PREMIUM, "2027-01-01 06:00");
    billed_ahead(terms())
        .and(act(&PREMIUM, Action { date: Some(day("2026-12-30")), ..Action::named("postpone") }))
        .waits_until(&PREMIUM, "2027-01-01 06:00");
}

#[test]
fn only_a_bank_file_leaves_before_the_premium_is_due() {
    billed_ahead(on_sepa())
        .waits_until(&PREMIUM, "2026-12-29 06:00")
        .and_given([terms_changed(Terms { rail: Some(rails::gateway::NAME), ..terms() })])
        .when(request(&PREMIUM))
        .then(["PremiumRerouted"])
        .waits_until(&PREMIUM, "2027-01-01 06:00");
}

#[test]
fn a_late_success_closes_a_held_premium() {
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .and(change(PolicyChange::Hold))
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .leaves(&PREMIUM, State::Paid);
}
