use super::changes::PolicyChange;
use crate::scenario::*;
use engine::{Event, Role};

fn correct(iban: &str) -> PolicyChange {
    PolicyChange::Correct { correction: account(iban).into() }
}

#[test]
fn each_change_is_an_event_and_is_made_once() {
    let mut scenario = given([issued(terms())]);
    for (changed, event) in [
        (correct(OTHER_IBAN), "PolicyAccountChanged"),
        (PolicyChange::Hold, "PolicyHeld"),
        (PolicyChange::Release { waive_arrears: false }, "PolicyReleased"),
        (PolicyChange::Lapse, "PolicyLapsed"),
        (PolicyChange::Reinstate, "PolicyReinstated"),
        (PolicyChange::End { on: day("2027-03-31") }, "PolicyEnded"),
    ] {
        scenario = scenario
            .when(change(changed.clone()))
            .then([event])
            .when(change(changed))
            .then_refused("NothingChanged");
    }
}

#[test]
fn a_cancelled_policy_is_never_revived() {
    given([issued(terms())])
        .and(change(PolicyChange::Lapse))
        .and(cancel())
        .when(change(PolicyChange::Reinstate))
        .then_refused("PolicyCancelled");
}

#[test]
fn cover_cannot_end_before_it_starts() {
    given([issued(terms())])
        .when(change(PolicyChange::End { on: day("2026-12-30") }))
        .then_refused("EndsBeforeStart");
}

#[test]
fn an_erased_person_cannot_be_corrected() {
    let mut erased: Event = issued(terms());
    erased.record = None;
    given([erased]).when(change(correct(OTHER_IBAN))).then_refused("PersonErased");
}

#[test]
fn a_worker_changes_no_policy() {
    given([issued(terms())])
        .by("worker", &[Role::Worker])
        .when(change(PolicyChange::Hold))
        .then_refused("NotAllowed");
}
