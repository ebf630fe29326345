use crate::{
    domain::{Correction, Person, PolicyEvent, Record, Report, Terms, Verdict},
    scenario::*,
    slice::Action,
    slices::{policies::PolicyChange, runs::Start},
};
use engine::{CaseEvent, Command, Family, Role, Tag, store::State};

fn pay_back(amount_cents: Option<i64>) -> impl Command {
    act(&PREMIUM, Action { amount_cents, ..Action::named("pay-back") })
}

fn state_refund(amount_cents: i64, account: Correction) -> impl Command {
    act(
        &POLICY,
        Action { amount_cents: Some(amount_cents), account: Some(account), ..Action::named("refund") },
    )
}

fn paid_outside() -> Scenario {
    given([issued(Terms { paid_until: Some(day("2027-01-31")), ..terms() })])
        .and(cancel())
        .and(issue_refund())
}

#[test]
fn a_refund_is_issued_once() {
    premium_collected(terms())
        .when(issue_refund())
        .then_refused("PolicyNotCancelled")
        .and(cancel())
        .when(issue_refund())
        .then(["CoolingOffRefundIssued", "CoolingOffRefundCompleted"])
        .leaves(&POLICY, State::Done)
        .when(issue_refund())
        .then_refused("RefundAlreadyIssued");
}

#[test]
fn it_is_what_was_really_collected_and_goes_to_the_account_that_paid() {
    let scenario = premium_requested(terms())
        .and(rail_reports(
            &PREMIUM,
            Report { attempt: Some(1), verdict: Verdict::Paid, amount_cents: Some(8000) },
        ))
        .and(change(PolicyChange::Correct { correction: account(OTHER_IBAN).into() }))
        .and(cancel())
        .and(issue_refund());
    let order = next_order(scenario, &REFUND);
    assert_eq!((order.amount.cents, iban_of(&order)), (8000, IBAN));
}

#[test]
fn each_premium_gets_a_payout_of_its_own() {
    premium_collected(terms())
        .at("2027-02-01 06:00")
        .and(start("2027-02", Start::Automatic))
        .and(bill("2027-02"))
        .attempt(&P1.collection(month("2027-02")), Verdict::Paid)
        .and(cancel_received(Some("2027-01-30")))
        .when(issue_refund())
        .then(["CoolingOffRefundIssued", "CoolingOffRefundIssued", "CoolingOffRefundCompleted"]);
}

#[test]
fn with_nothing_paid_the_row_closes_and_says_so() {
    premium_due(terms())
        .and(cancel())
        .when(issue_refund())
        .then(["CoolingOffNothingToRefund"])
        .leaves(&POLICY, State::Done);
}

#[test]
fn a_returned_premium_is_not_refunded() {
    premium_collected(terms())
        .and(cancel())
        .and(rail_says(&PREMIUM, 1, disputed()))
        .when(issue_refund())
        .then(["CoolingOffNothingToRefund"]);
}

#[test]
fn it_waits_while_a_collection_is_in_flight() {
    premium_requested(terms())
        .and(cancel())
        .when(issue_refund())
        .then(["CoolingOffRefundDeferred"])
        .leaves(&POLICY, State::Waiting)
        .when(issue_refund())
        .then_nothing()
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .when(issue_refund())
        .then(["CoolingOffRefundIssued", "CoolingOffRefundCompleted"]);
}

#[test]
fn it_waits_for_an_unknown_outcome_until_a_person_states_that_it_was_not_paid() {
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .and(cancel())
        .when(issue_refund())
        .then(["CoolingOffRefundDeferred"])
        .and(state_not_paid_and_retry(&PREMIUM))
        .when(issue_refund())
        .then(["PremiumWithdrawn", "CoolingOffNothingToRefund"]);
}

#[test]
fn after_a_sepa_debit_it_waits_five_business_days() {
    premium_collected(on_sepa())
        .and(cancel())
        .and(issue_refund())
        .waits_until(&POLICY, "2027-01-08 06:00")
        .once_due(&POLICY)
        .when(issue_refund())
        .then(["CoolingOffRefundIssued", "CoolingOffRefundCompleted"]);
}

#[test]
fn a_payment_that_turns_up_after_the_refund_was_withdrawn_opens_a_case() {
    premium_due(terms())
        .silent_attempt(&PREMIUM)
        .once_due(&PREMIUM)
        .and(request(&PREMIUM))
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .and(cancel())
        .and(issue_refund())
        .and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
        .leaves(&REFUND, State::Withdrawn)
        .when(rail_says(&PREMIUM, 2, Verdict::Paid))
        .then(["PremiumCollected", "DiscrepancyFound"]);
}

#[test]
fn cover_paid_outside_is_a_case_where_a_person_states_amount_and_account() {
    let scenario = paid_outside()
        .a_person_has(&POLICY, "paid_outside")
        .when(state_refund(0, account(OTHER_IBAN)))
        .then_refused("InvalidAmount")
        .when(state_refund(4200, account(OTHER_IBAN)))
        .then(["CoolingOffRefundStated", "CoolingOffRefundCompleted"])
        .when(state_refund(4200, account(OTHER_IBAN)))
        .then_refused("RefundNeedsNoStatement");
    let order = next_order(scenario, &Tag::from("payout:refund-P1-outside"));
    assert_eq!((order.amount.cents, iban_of(&order)), (4200, OTHER_IBAN));
}

#[test]
fn a_stated_refund_needs_an_account() {
    let no_account = PolicyEvent::PolicyAccountChanged { imported: true }.on(&POLICY);
    paid_outside()
        .and_given([no_account.with(Record::person(Person::default()))])
        .when(state_refund(4200, Correction::default()))
        .then_refused("AccountRequired");
}

#[test]
fn a_premium_settled_elsewhere_was_paid_outside() {
    premium_due(terms())
        .and(act(&PREMIUM, Action::named("settle")))
        .and(cancel())
        .when(issue_refund())
        .then(["CoolingOffRefundEscalated"]);
}

#[test]
fn a_book_that_only_repeats_what_owed_collected_makes_no_case() {
    premium_collected(terms())
        .and_given([terms_changed(Terms { paid_until: Some(day("2027-01-31")), ..terms() })])
        .and(cancel())
        .when(issue_refund())
        .then(["CoolingOffRefundIssued", "CoolingOffRefundCompleted"]);
}

#[test]
fn a_refund_that_a_person_has_closed_is_not_issued_as_well() {
    let stall = || CaseEvent::RowStalled { code: "DecisionPanicked".into(), retry_at: None }.on(&POLICY);
    premium_collected(terms())
        .and(cancel())
        .and_given([stall()])
        .and(act(&POLICY, Action::named("settle")))
        .when(issue_refund())
        .then_refused("RefundNotOpen");
}

#[test]
fn a_supervisor_pays_back_in_parts_but_never_more_than_was_kept() {
    let scenario = premium_collected(terms())
        .when(pay_back(Some(8501)))
        .then_refused("MoreThanKept")
        .when(pay_back(Some(-1)))
        .then_refused("InvalidAmount")
        .when(pay_back(Some(2500)))
        .then(["PremiumPayBackOrdered"])
        .and(pay_back(None))
        .when(pay_back(Some(1)))
        .then_refused("MoreThanKept");
    assert_eq!(scenario.row(&"payout:payback-P1-2027-01-2".into()).amount.cents, 6000);
}

#[test]
fn a_pay_back_and_a_refund_never_give_the_same_money_twice() {
    let refund = premium_collected(terms()).and(pay_back(Some(2500))).and(cancel()).and(issue_refund());
    assert_eq!(refund.row(&REFUND).amount.cents, 6000);
    refund_issued().when(pay_back(None)).then_refused("MoreThanKept");
}

#[test]
fn only_a_collected_premium_is_paid_back_and_only_by_a_supervisor() {
    premium_requested(terms()).when(pay_back(None)).then_refused("NothingToPayBack");
    premium_collected(terms()).by("ben", &[Role::Staff]).when(pay_back(None)).then_refused("NotAllowed");
}

#[test]
fn a_pay_back_keeps_the_refund_wait_of_its_rail() {
    premium_collected(on_sepa())
        .and(pay_back(None))
        .waits_until(&"payout:payback-P1-2027-01-1".into(), "2027-01-08 06:00");
}
