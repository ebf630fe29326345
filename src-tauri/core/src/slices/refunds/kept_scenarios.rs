use super::kept::kept_cents;
use crate::{
    domain::{Explained, PolicyEvent, PolicyFacts, Report, Terms, Verdict},
    payments::TransferFacts,
    scenario::*,
    slice::Action,
};
use engine::{Command, Currency, Family, Tag, store::State};
use std::sync::LazyLock;

static STATED: LazyLock<Tag> = LazyLock::new(|| "payout:refund-P1-outside".into());
static PAY_BACK: LazyLock<Tag> = LazyLock::new(|| "payout:payback-P1-2027-01-1".into());
static REST: LazyLock<Tag> = LazyLock::new(|| "payout:refund-P1-2027-01-rest".into());

fn pay_back(cents: i64) -> impl Command {
    act(&PREMIUM, Action { amount_cents: Some(cents), ..Action::named("pay-back") })
}

fn state_refund(amount_cents: i64) -> impl Command {
    act(
        &POLICY,
        Action { amount_cents: Some(amount_cents), account: Some(account(IBAN)), ..Action::named("refund") },
    )
}

fn gone_back_at_the_provider(cents: i64) -> impl Command {
    rail_reports(
        &PREMIUM,
        Report { attempt: Some(1), verdict: Verdict::PartlyReturned, amount_cents: Some(cents) },
    )
}

fn kept(scenario: &Scenario) -> i64 {
    scenario.see(|facts| kept_cents(facts, &facts.transfer(&PREMIUM)?))
}

/// The attempt got no answer, a person said that it was paid, and the policy was cancelled.
fn settled_and_cancelled() -> Scenario {
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .and(act(&PREMIUM, Action::named("settle")))
        .and(cancel())
        .and(issue_refund())
}

#[test]
fn a_late_success_does_not_give_back_again_what_a_stated_refund_gave() {
    let stated =
        |cents| settled_and_cancelled().and(state_refund(cents)).and(rail_says(&PREMIUM, 1, Verdict::Paid));
    assert_eq!((kept(&stated(8500)), kept(&stated(6000))), (0, 2500));
    let scenario = stated(8500).when(pay_back(1)).then_refused("MoreThanKept");
    assert_eq!(next_order(scenario, &STATED).amount.cents, 8500);
}

#[test]
fn nor_does_a_stated_refund_give_what_was_paid_back_after_the_late_success() {
    settled_and_cancelled()
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .and(pay_back(6000))
        .when(state_refund(2501))
        .then_refused("MoreThanPaid")
        .and(state_refund(2500));
}

#[test]
fn what_goes_back_for_cover_paid_outside_takes_nothing_from_a_refund_that_was_issued_before() {
    let scenario = premium_due(terms())
        .silent_attempt(&PREMIUM)
        .and(act(&PREMIUM, Action::named("settle")))
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .and_given([terms_changed(Terms { paid_until: Some(day("2027-02-28")), ..terms() })])
        .and(cancel())
        .and(issue_refund())
        .when(state_refund(8501))
        .then_refused("MoreThanPaid");
    let stated = scenario.clone().and(state_refund(8500));
    for scenario in [stated, scenario.and(act(&POLICY, Action::named("settle")))] {
        assert_eq!(next_order(scenario, &REFUND).amount.cents, 8500);
    }
}

#[test]
fn a_refund_that_was_settled_by_hand_is_not_offered_again() {
    let by_hand = settled_and_cancelled().and(act(&POLICY, Action::named("settle")));
    assert_eq!(kept(&by_hand.and(rail_says(&PREMIUM, 1, Verdict::Paid))), 0);
}

#[test]
fn a_stated_refund_is_at_most_the_instalments_that_can_have_been_paid_outside() {
    given([issued(Terms { paid_until: Some(day("2027-03-31")), ..terms() })])
        .and(cancel())
        .and(issue_refund())
        .when(state_refund(3 * 8500 + 1))
        .then_refused("MoreThanPaid")
        .and(state_refund(3 * 8500));
}

#[test]
fn a_premium_that_came_back_was_not_paid_outside_whatever_the_book_says() {
    premium_collected(terms())
        .and_given([terms_changed(Terms { paid_until: Some(day("2027-01-31")), ..terms() })])
        .and(rail_says(&PREMIUM, 1, disputed()))
        .and(cancel())
        .and(issue_refund())
        .when(state_refund(1))
        .then_refused("MoreThanPaid");
}

#[test]
fn a_stated_refund_does_not_leave_once_its_payment_has_come_back() {
    settled_and_cancelled()
        .and(state_refund(8500))
        .and(rail_says(&PREMIUM, 1, disputed()))
        .when(request(&STATED))
        .then(["PayoutWithdrawn", "DiscrepancyFound"]);
}

#[test]
fn what_went_back_at_the_provider_is_not_kept_unless_that_fails() {
    let scenario = premium_collected(terms())
        .when(gone_back_at_the_provider(6000))
        .then(["PremiumPartlyReturned", "DiscrepancyFound"])
        .when(gone_back_at_the_provider(6000))
        .then_nothing();
    assert_eq!(kept(&scenario), 2500);
    assert_eq!(kept(&scenario.clone().and(gone_back_at_the_provider(0))), 8500);
    scenario
        .and(cancel())
        .and(issue_refund())
        .when(gone_back_at_the_provider(0))
        .then(["PremiumPartlyReturned", "DiscrepancyFound"])
        .a_person_has(&discrepancy("paid_after_closing", &PREMIUM, 1), "paid_after_closing");
}

#[test]
fn a_refund_that_has_not_left_is_issued_anew_for_the_rest() {
    let scenario = refund_issued()
        .and(gone_back_at_the_provider(6000))
        .when(request(&REFUND))
        .then(["PayoutWithdrawn", "CoolingOffRefundIssued"]);
    assert_eq!(next_order(scenario, &REST).amount.cents, 2500);
}

#[test]
fn so_is_one_that_was_refused_whichever_is_heard_of_first() {
    let refused = || rail_says(&REFUND, 1, rejected("already_returned"));
    let sent = || refund_issued().and(request(&REFUND));
    for scenario in [
        sent().and(refused()).and(gone_back_at_the_provider(6000)),
        sent().and(gone_back_at_the_provider(6000)).and(refused()),
    ] {
        assert_eq!(scenario.leaves(&REFUND, State::Withdrawn).row(&REST).amount.cents, 2500);
    }
}

#[test]
fn a_pay_back_that_has_become_too_large_goes_back_to_a_person() {
    let scenario = premium_collected(terms())
        .and(pay_back(6000))
        .and(gone_back_at_the_provider(6000))
        .when(request(&PAY_BACK))
        .then(["PayoutWithdrawn", "DiscrepancyFound"])
        .a_person_has(&discrepancy("more_than_paid", &PAY_BACK, 1), "more_than_paid");
    assert_eq!(kept(&scenario), 2500);
}

#[test]
fn a_refund_that_was_written_off_gave_nothing_back() {
    let written_off = refund_issued()
        .attempt(&REFUND, rejected("account_closed"))
        .and(act(&REFUND, Action::named("write-off")));
    assert_eq!(kept(&written_off), 8500);
}

#[test]
fn cover_that_was_paid_outside_counts_at_the_premium_of_its_time() {
    let paid_outside = Terms { paid_until: Some(day("2027-01-31")), ..terms() };
    let raised = PolicyEvent::PolicyPremiumChanged {
        premium_cents: 85_000,
        currency: Currency::EUR,
        frequency: None,
        applies: None,
    };
    let scenario = given([issued(paid_outside)]).at("2027-01-10 09:00").and_given([raised.on(&POLICY)]);
    assert_eq!(scenario.see(|facts| super::kept::most_paid_outside(facts, &facts.policy(&P1)?)), 8500);
}

#[test]
fn a_pay_back_whose_premium_comes_back_is_recovered_by_collecting_that_premium_and_no_more() {
    let case = discrepancy("refunded_and_returned", &PAY_BACK, 1);
    let returned = premium_collected(terms())
        .and(pay_back(2500))
        .attempt(&PAY_BACK, Verdict::Paid)
        .and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .a_person_has(&case, "refunded_and_returned");
    let advice = returned.row(&case).reason.unwrap().cause().advice;
    assert!(advice.starts_with("If the premium is owed again, collecting it recovers this money"));
    assert_eq!(next_order(returned, &PREMIUM).amount.cents, 8500);
}
