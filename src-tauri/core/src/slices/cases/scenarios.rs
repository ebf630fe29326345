use crate::{
    domain::{Report, Verdict},
    scenario::*,
    slice::{Act, Action},
    slices::policies::PolicyChange,
};
use engine::{CaseEvent, Family, Role, Tag, store::State};

const WRITE_OFF: Action = Action::named("write-off");
const WITHDRAW: Action = Action::named("withdraw");

fn payout_rejected() -> Scenario {
    refund_issued().attempt(&REFUND, rejected("account_closed"))
}

fn outcome_unknown() -> Scenario {
    premium_due(terms()).silent_attempt(&PREMIUM).silent_attempt(&PREMIUM).silent_attempt(&PREMIUM)
}

/// Ben, a supervisor, has corrected the account.
fn awaiting_approval() -> Scenario {
    payout_rejected()
        .on_a_team()
        .by("ben", &[Role::Supervisor, Role::Worker])
        .and(retry_with(&REFUND, OTHER_IBAN))
        .and(request(&REFUND))
        .a_person_has(&REFUND, "approval_changed_account")
}

fn as_cleo(scenario: Scenario) -> Scenario {
    scenario.by("cleo", &[Role::Supervisor, Role::Worker])
}

fn postpone(until: &str) -> Action {
    Action { date: Some(day(until)), ..Action::named("postpone") }
}

#[test]
fn a_retry_gives_a_fresh_three_attempts_and_the_numbers_go_on() {
    let scenario = premium_requested(terms())
        .and(rail_says(&PREMIUM, 1, rejected("refused_by_customer")))
        .when(retry(&PREMIUM))
        .then(["PremiumCollectionRetried"])
        .attempt(&PREMIUM, fault())
        .attempt(&PREMIUM, fault());
    assert_eq!(next_order(scenario.clone(), &PREMIUM).attempt, 4);
    scenario.attempt(&PREMIUM, fault()).a_person_has(&PREMIUM, "technical_error");
}

#[test]
fn correcting_the_account_of_a_premium_corrects_its_policy_too() {
    let scenario = premium_rejected().when(retry_with(&PREMIUM, OTHER_IBAN)).then([
        "PolicyAccountChanged",
        "PremiumCollectionRetried",
        "PolicyPaymentResumed",
    ]);
    assert_eq!(iban_of(&next_order(scenario, &PREMIUM)), OTHER_IBAN);
}

#[test]
fn correcting_the_account_of_a_payout_changes_only_that_payout() {
    let scenario = payout_rejected()
        .when(retry_with(&REFUND, OTHER_IBAN))
        .then(["PayoutAccountCorrected", "PayoutRetried"]);
    assert_eq!(iban_of(&next_order(scenario, &REFUND)), OTHER_IBAN);
}

#[test]
fn a_mistyped_iban_is_refused() {
    payout_rejected().when(retry_with(&REFUND, "NL91ABNA0417164301")).then_refused("InvalidIban");
}

#[test]
fn only_a_case_is_retried() {
    premium_due(terms()).when(retry(&PREMIUM)).then_refused("NotACase");
    given([]).when(retry(&PREMIUM)).then_refused("UnknownId");
}

#[test]
fn every_act_on_money_needs_a_reason() {
    let retry = Action::retry(None, false);
    for action in [retry, Action::named("settle"), WRITE_OFF, WITHDRAW, postpone("2027-01-20")] {
        let unexplained = Act { subject: &PREMIUM, seen: None, action: &action, reason: " " };
        premium_rejected().when(unexplained).then_refused("ReasonRequired");
    }
}

#[test]
fn an_act_is_refused_if_the_case_changed_since_the_person_saw_it() {
    let seen = Some(premium_rejected().see(|facts| Ok(facts.stream(&PREMIUM)?.version())));
    let action = &Action::named("settle");
    let settle = || Act { subject: &PREMIUM, seen, action, reason: "Paid in cash" };
    premium_rejected().when(settle()).then(["PremiumSettledElsewhere"]);
    premium_rejected().and(act(&PREMIUM, Action::named("note"))).when(settle()).then_refused("CaseChanged");
}

#[test]
fn an_unknown_outcome_takes_a_statement_that_it_was_not_paid() {
    let retry = Action::retry(None, false);
    for action in [retry, WRITE_OFF, WITHDRAW, postpone("2027-01-20")] {
        outcome_unknown().when(act(&PREMIUM, action)).then_refused("OutcomeUnknown");
    }
    outcome_unknown()
        .when(state_not_paid_and_retry(&PREMIUM))
        .then(["PremiumStatedNotPaid", "PremiumCollectionRetried"]);
}

#[test]
fn a_case_is_closed_as_settled_elsewhere_or_written_off_once() {
    for (action, state) in
        [(Action::named("settle"), State::SettledElsewhere), (WRITE_OFF, State::WrittenOff)]
    {
        for (case, subject) in [(premium_rejected(), &*PREMIUM), (payout_rejected(), &*REFUND)] {
            case.and(act(subject, action.clone()))
                .leaves(subject, state)
                .when(act(subject, action.clone()))
                .then_refused("AlreadyClosed");
        }
    }
}

#[test]
fn staff_work_cases_and_supervisors_write_off() {
    premium_rejected()
        .by("worker", &[Role::Worker])
        .when(retry(&PREMIUM))
        .then_refused("NotAllowed")
        .by("ben", &[Role::Staff])
        .when(act(&PREMIUM, WRITE_OFF))
        .then_refused("NotAllowed")
        .when(retry(&PREMIUM))
        .then(["PremiumCollectionRetried", "PaymentMethodResumed", "PolicyPaymentResumed"]);
}

#[test]
fn nothing_in_flight_is_closed_or_put_off() {
    for action in [Action::named("settle"), WRITE_OFF, WITHDRAW, postpone("2027-01-20")] {
        premium_requested(terms()).when(act(&PREMIUM, action)).then_refused("InFlight");
    }
}

#[test]
fn a_premium_can_be_withdrawn_or_postponed_and_a_payout_cannot() {
    premium_due(terms()).when(act(&PREMIUM, WITHDRAW)).then(["PremiumWithdrawn"]);
    premium_rejected()
        .and(act(&PREMIUM, postpone("2027-01-20")))
        .leaves(&PREMIUM, State::Postponed)
        .waits_until(&PREMIUM, "2027-01-20 06:00");
    for action in [WITHDRAW, postpone("2027-01-20")] {
        payout_rejected().when(act(&REFUND, action)).then_refused("NotAPremium");
    }
    refund_issued().when(act(&REFUND, Action::named("settle"))).then_refused("NotACase");
}

#[test]
fn a_postponement_lies_within_a_year_and_waits_for_the_release_of_a_hold() {
    for until in ["2027-01-01", "2028-01-03"] {
        premium_due(terms()).when(act(&PREMIUM, postpone(until))).then_refused("TimeOutOfRange");
    }
    premium_due(terms())
        .and(change(PolicyChange::Hold))
        .when(act(&PREMIUM, postpone("2027-01-20")))
        .then_refused("OnHold");
}

#[test]
fn money_that_does_not_add_up_is_put_right_and_closed_not_retried() {
    let case = discrepancy("wrong_amount", &PREMIUM, 1);
    premium_requested(terms())
        .and(rail_reports(
            &PREMIUM,
            Report { attempt: Some(1), verdict: Verdict::Paid, amount_cents: Some(1) },
        ))
        .when(retry(&case))
        .then_refused("NothingToRetry")
        .when(act(&case, Action::named("settle")))
        .then(["CaseSettledElsewhere"])
        .leaves(&case, State::SettledElsewhere);
}

#[test]
fn a_run_that_stalled_can_only_be_retried() {
    let run = Tag::from("run:2027-01");
    run_started(terms())
        .and_given([CaseEvent::RowStalled { code: "ProcessorPanicked".into(), retry_at: None }.on(&run)])
        .when(act(&run, Action::named("settle")))
        .then_refused("CannotBeClosed")
        .when(retry_with(&run, IBAN))
        .then_refused("NoAccountToCorrect")
        .and(retry(&run))
        .leaves(&run, State::Billing);
}

#[test]
fn a_claimed_and_snoozed_case_is_still_owed() {
    let snooze = |until| act(&PREMIUM, Action { until: Some(time(until)), ..Action::named("snooze") });
    let scenario = premium_rejected()
        .and(act(&PREMIUM, Action::named("claim")))
        .when(snooze("2027-01-01 05:00"))
        .then_refused("TimeOutOfRange")
        .and(snooze("2027-01-05 09:00"))
        .a_person_has(&PREMIUM, "account_closed");
    let row = scenario.row(&PREMIUM);
    assert_eq!((row.assignee.as_deref(), row.snoozed_until), (Some("ada"), Some(time("2027-01-05 09:00"))));
    premium_due(terms()).when(act(&PREMIUM, Action::named("claim"))).then_refused("NotACase");
}

#[test]
fn a_payout_to_a_changed_account_takes_a_second_supervisor() {
    let scenario = awaiting_approval()
        .when(act(&REFUND, Action::named("approve")))
        .then_refused("SecondPersonRequired")
        .when(retry(&REFUND))
        .then_refused("AwaitsApproval")
        .by("dora", &[Role::Staff])
        .when(act(&REFUND, Action::named("approve")))
        .then_refused("NotAllowed");
    let approved = as_cleo(scenario).when(act(&REFUND, Action::named("approve"))).then(["PayoutApproved"]);
    assert_eq!(iban_of(&next_order(approved, &REFUND)), OTHER_IBAN);
}

#[test]
fn an_approval_holds_for_exactly_that_account() {
    as_cleo(awaiting_approval())
        .and(act(&REFUND, Action::named("approve")))
        .attempt(&REFUND, rejected("account_closed"))
        .and(retry_with(&REFUND, "FR1420041010050500013M02606"))
        .and(request(&REFUND))
        .a_person_has(&REFUND, "approval_changed_account");
}

#[test]
fn a_declined_payout_does_not_leave_by_a_retry() {
    as_cleo(awaiting_approval())
        .and(act(&REFUND, Action::named("decline")))
        .a_person_has(&REFUND, "approval_declined")
        .when(act(&REFUND, Action::named("approve")))
        .then_refused("NothingToApprove")
        .and(retry(&REFUND))
        .when(request(&REFUND))
        .then(["PayoutEscalated"]);
}

#[test]
fn on_a_team_a_write_off_takes_a_second_supervisor() {
    let asked = premium_rejected()
        .on_a_team()
        .when(act(&PREMIUM, WRITE_OFF))
        .then(["WriteOffAsked"])
        .when(act(&PREMIUM, WRITE_OFF))
        .then_refused("AwaitsApproval")
        .when(act(&PREMIUM, Action::named("approve")))
        .then_refused("SecondPersonRequired");
    as_cleo(asked.clone()).when(act(&PREMIUM, Action::named("approve"))).then(["PremiumWrittenOff"]);
    as_cleo(asked).and(act(&PREMIUM, Action::named("decline"))).a_person_has(&PREMIUM, "account_closed");
}

#[test]
fn a_premium_is_not_collected_while_its_write_off_waits_for_approval() {
    premium_due(terms())
        .on_a_team()
        .and(act(&PREMIUM, WRITE_OFF))
        .when(request(&PREMIUM))
        .then_refused("PremiumCollectionNotOpen");
}
