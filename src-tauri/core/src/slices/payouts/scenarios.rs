use super::approval::APPROVAL_ABOVE;
use crate::{
    domain::{APPROVALS, NO_PROVIDER_RESULT, Verdict},
    scenario::*,
    slice::Action,
};
use engine::{Role, Tag, store::State};

fn payout_requested() -> Scenario {
    refund_issued().and(request(&REFUND))
}

#[test]
fn a_payout_is_never_twice_in_flight_and_never_sent_after_it_is_paid() {
    refund_issued()
        .when(request(&REFUND))
        .then(["PayoutRequested"])
        .when(rail_says(&REFUND, 1, Verdict::Pending))
        .then(["PayoutSubmitted"])
        .when(request(&REFUND))
        .then_refused("PayoutAlreadyRequested")
        .when(rail_says(&REFUND, 1, Verdict::Paid))
        .then(["PayoutPaid"])
        .when(request(&REFUND))
        .then_refused("PayoutNotOpen");
}

#[test]
fn the_third_failure_escalates() {
    payout_requested()
        .when(rail_says(&REFUND, 1, fault()))
        .then(["PayoutAttemptFailed"])
        .attempt(&REFUND, fault())
        .leaves(&REFUND, State::Retrying)
        .attempt(&REFUND, fault())
        .a_person_has(&REFUND, "technical_error");
}

#[test]
fn a_rejected_payout_goes_straight_to_a_person() {
    payout_requested()
        .when(rail_says(&REFUND, 1, rejected("invalid_iban")))
        .then(["PayoutRejected", "PayoutEscalated"])
        .a_person_has(&REFUND, "invalid_iban");
}

#[test]
fn a_returned_payout_goes_to_a_person_whatever_the_reason() {
    refund_issued()
        .attempt(&REFUND, Verdict::Paid)
        .when(rail_says(&REFUND, 1, returned_for_lack_of_funds()))
        .then(["PayoutReturned", "PayoutEscalated"]);
}

#[test]
fn a_return_that_arrives_before_the_payout_leaves_withdraws_it() {
    for unsent in [refund_issued(), refund_issued().attempt(&REFUND, rejected("account_closed"))] {
        unsent
            .when(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
            .then(["PremiumReturned", "PremiumWithdrawn", "PayoutWithdrawn"])
            .when(request(&REFUND))
            .then_refused("PayoutNotOpen");
    }
}

#[test]
fn a_return_that_arrives_after_it_left_opens_a_case_to_recover_the_money() {
    for left in [payout_requested(), refund_issued().attempt(&REFUND, Verdict::Paid)] {
        left.and(rail_says(&PREMIUM, 1, disputed()))
            .a_person_has(&discrepancy("refunded_and_returned", &REFUND, 1), "refunded_and_returned");
    }
}

#[test]
fn a_payout_is_not_tried_again_once_its_premium_has_come_back() {
    payout_requested()
        .and(rail_says(&PREMIUM, 1, disputed()))
        .and(rail_says(&REFUND, 1, fault()))
        .once_due(&REFUND)
        .when(request(&REFUND))
        .then(["PayoutWithdrawn"]);
    refund_issued()
        .silent_attempt(&REFUND)
        .and(rail_says(&PREMIUM, 1, disputed()))
        .once_due(&REFUND)
        .and(request(&REFUND))
        .a_person_has(&REFUND, NO_PROVIDER_RESULT);
}

#[test]
fn on_a_team_a_large_payout_waits_for_a_second_person() {
    let large = refund_issued().with(&APPROVAL_ABOVE, "84");
    large.clone().on_a_team().and(request(&REFUND)).a_person_has(&REFUND, "approval_large_amount");
    large.clone().on_a_team().with(&APPROVALS, "off").when(request(&REFUND)).then(["PayoutRequested"]);
    large.when(request(&REFUND)).then(["PayoutRequested"]);
    refund_issued().with(&APPROVAL_ABOVE, "85").on_a_team().when(request(&REFUND)).then(["PayoutRequested"]);
}

#[test]
fn a_payout_that_was_sent_again_counts_toward_the_limit_from_its_last_request() {
    let pay_back = |cents| Action { amount_cents: Some(cents), ..Action::named("pay-back") };
    let [first, second] = ["payout:payback-P1-2027-01-1", "payout:payback-P1-2027-01-2"].map(Tag::from);
    let scenario = premium_collected(terms())
        .with(&APPROVAL_ABOVE, "84")
        .and(act(&PREMIUM, pay_back(5000)))
        .silent_attempt(&first)
        .at("2027-01-26 06:00")
        .and(request(&first))
        .and(rail_says(&first, 1, Verdict::Paid))
        .at("2027-02-10 06:00")
        .and(act(&PREMIUM, pay_back(3500)))
        .on_a_team();
    scenario.clone().and(request(&second)).a_person_has(&second, "approval_large_amount");
    scenario.at("2027-02-26 06:00").when(request(&second)).then(["PayoutRequested"]);
}

#[test]
fn a_payout_that_is_tried_again_counts_what_was_approved_and_sent_since_its_last_attempt() {
    let pay_back = |cents| Action { amount_cents: Some(cents), ..Action::named("pay-back") };
    let [first, second] = ["payout:payback-P1-2027-01-1", "payout:payback-P1-2027-01-2"].map(Tag::from);
    premium_collected(terms())
        .with(&APPROVAL_ABOVE, "50")
        .and(act(&PREMIUM, pay_back(3000)))
        .attempt(&first, fault())
        .and(act(&PREMIUM, pay_back(5500)))
        .on_a_team()
        .and(request(&second))
        .by("ben", &[Role::Supervisor, Role::Worker])
        .and(act(&second, Action::named("approve")))
        .attempt(&second, Verdict::Paid)
        .once_due(&first)
        .and(request(&first))
        .a_person_has(&first, "approval_large_amount");
}
