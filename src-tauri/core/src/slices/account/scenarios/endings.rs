//! Cover that ends early or is waived, and what becomes of its premium.

use super::*;

#[test]
fn a_yearly_policy_that_ends_in_march_has_the_rest_refunded_once_a_supervisor_confirms() {
    let payout = Tag::from("payout:credit-P1-2027-01-1");
    let scenario = ended_in_march().a_person_has(&CREDIT, "credit_to_refund").owes(&CREDIT, 90_411);
    scenario
        .clone()
        .by("ben", &[Role::Staff])
        .when(does(&CREDIT, "refund-credit"))
        .then_refused("NotAllowed");
    scenario
        .has_paid_until("2027-03-31")
        .when(does(&CREDIT, "refund-credit"))
        .then(["PremiumPayBackOrdered", "CreditRefunded", "CreditSettled"])
        .when(does(&CREDIT, "refund-credit"))
        .then_refused("NoCreditToRefund")
        .owes(&payout, 90_411)
        .has_a_balance_of(-90_411)
        .attempt(&payout, Verdict::Paid)
        .has_a_balance_of(0);
}

#[test]
fn months_that_were_collected_after_the_end_are_refunded() {
    let old = Terms { starts_on: day("2026-06-01"), ..terms() };
    let scenario = given([issued(old)]).at("2027-02-20 12:00").and(schedule("2027-03"));
    ["2027-03", "2027-04", "2027-05"]
        .into_iter()
        .fold(scenario, |scenario, period| scenario.collects(period, 8500))
        .and(ends("2027-03-31"))
        .owes(&CREDIT, 17_000)
        .and(does(&CREDIT, "refund-credit"))
        .owes(&"payout:credit-P1-2027-05-1".into(), 8500)
        .owes(&"payout:credit-P1-2027-04-1".into(), 8500);
}

#[test]
fn after_a_death_the_refund_waits_for_the_estate_s_account() {
    let to_the_estate = |account| act(&CREDIT, Action { account, ..Action::named("refund-to-estate") });
    let scenario = insured(yearly(240_000, "2027-01-10"))
        .collects("2027-01", 240_000)
        .at("2027-01-12 09:00")
        .and(change(PolicyChange::Died { on: day("2027-01-07") }))
        .a_person_has(&CREDIT, "estate_account_needed")
        .has_a_balance_of(-240_000)
        .when(does(&CREDIT, "refund-credit"))
        .then_refused("HolderHasDied")
        .when(to_the_estate(None))
        .then_refused("AccountRequired")
        .and(to_the_estate(Some(account(OTHER_IBAN))));
    let order = next_order(scenario, &"payout:credit-P1-2027-01-1".into());
    assert_eq!((order.amount.cents, iban_of(&order)), (240_000, OTHER_IBAN));
}

#[test]
fn a_death_that_the_bank_reports_does_not_hold_back_the_estate_s_refund() {
    let mandate = crate::domain::Correction {
        mandate_id: Some("M1".into()),
        mandate_signed_on: Some(day("2026-12-01")),
        ..Default::default()
    };
    let scenario = insured(Terms { premium_cents: 3100, ..on_sepa() })
        .and(change(PolicyChange::Correct { correction: mandate.into() }))
        .collects("2027-01", 3100)
        .run("2027-02")
        .attempt(&premium_of("2027-02"), rejected("holder_deceased"))
        .and(ends("2027-01-21"))
        .a_person_has(&CREDIT, "estate_account_needed")
        .and(act(
            &CREDIT,
            Action { account: Some(account(OTHER_IBAN)), ..Action::named("refund-to-estate") },
        ));
    let order = next_order(scenario, &"payout:credit-P1-2027-01-1".into());
    assert_eq!((order.amount.cents, iban_of(&order)), (1000, OTHER_IBAN));
}

#[test]
fn nothing_is_debited_from_a_holder_who_has_died() {
    insured(monthly(3100))
        .run("2027-01")
        .at("2027-01-12 09:00")
        .and(change(PolicyChange::Died { on: day("2027-01-07") }))
        .a_person_has(&PREMIUM, "holder_died")
        .owes(&PREMIUM, 700);
}

#[test]
fn a_refund_is_net_of_arrears() {
    insured(monthly(10_000))
        .run("2027-01")
        .attempt(&PREMIUM, rejected("refused_by_customer"))
        .collects("2027-02", 10_000)
        .collects("2027-03", 10_000)
        .and(ends("2027-01-31"))
        .leaves(&PREMIUM, State::Withdrawn)
        .owes(&CREDIT, 10_000);
}

#[test]
fn the_instalment_in_which_a_policy_ends_is_billed_for_its_days_and_the_parts_add_up() {
    insured(Terms { ends_on: Some(day("2027-01-10")), ..monthly(10_000) })
        .collects("2027-01", 3225)
        .and(change(PolicyChange::RemoveEnd))
        .lists(&COVER, 6775)
        .has_paid_until("2027-01-10")
        .and(does(&COVER, "bill"))
        .leaves(&COVER, State::Done)
        .collects("2027-02", 16_775)
        .has_paid_until("2027-02-28");
}

#[test]
fn an_unsent_premium_is_reduced_and_comes_back_if_the_end_was_wrong() {
    let scenario = insured(monthly(10_000)).run("2027-01").and(ends("2027-01-10")).owes(&PREMIUM, 3225);
    let scenario =
        scenario.and(ends("2026-12-31")).leaves(&PREMIUM, State::Withdrawn).and(ends("2027-12-31"));
    assert_eq!(next_order(scenario, &PREMIUM).amount.cents, 10_000);
}

#[test]
fn a_premium_in_flight_is_a_credit_if_it_is_paid_and_is_reduced_if_it_is_not() {
    let scenario = insured(monthly(10_000))
        .run("2027-01")
        .and(request(&PREMIUM))
        .and(ends("2027-01-10"))
        .owes(&PREMIUM, 10_000)
        .leaves(&CREDIT, State::Waiting);
    scenario
        .clone()
        .and(rail_says(&PREMIUM, 1, no_funds()))
        .owes(&PREMIUM, 3225)
        .leaves(&CREDIT, State::Done);
    scenario
        .and(rail_says(&PREMIUM, 1, Verdict::Paid))
        .and(|facts: &Facts| Decision::record(compare(facts, &P1, &[])?))
        .a_person_has(&CREDIT, "credit_to_refund")
        .owes(&CREDIT, 6775);
}

#[test]
fn a_premium_that_comes_back_takes_its_unsent_refund_with_it() {
    for scenario in [ended_in_march(), ended_in_march().and(does(&CREDIT, "refund-credit"))] {
        scenario
            .and(rail_says(&PREMIUM, 1, returned_for_lack_of_funds()))
            .leaves(&CREDIT, State::Done)
            .owes(&PREMIUM, 29_589)
            .has_a_balance_of(29_589);
    }
}

#[test]
fn an_end_that_is_taken_back_undoes_the_credit_or_collects_its_refund_again() {
    ended_in_march().and(ends("2027-12-31")).leaves(&CREDIT, State::Done).has_a_balance_of(0);
    ended_in_march()
        .and(does(&CREDIT, "refund-credit"))
        .attempt(&"payout:credit-P1-2027-01-1".into(), Verdict::Paid)
        .and(ends("2027-12-31"))
        .collects("2027-02", 90_411)
        .has_a_balance_of(0);
}

#[test]
fn what_was_paid_back_is_not_refunded_as_well_whichever_comes_first() {
    let pay_back = || act(&PREMIUM, Action { amount_cents: Some(90_000), ..Action::named("pay-back") });
    let collected = insured(yearly(120_000, "2027-01-01")).collects("2027-01", 120_000);
    collected.and(pay_back()).and(ends("2027-03-31")).owes(&CREDIT, 411).has_a_balance_of(-90_411);
    ended_in_march().and(pay_back()).owes(&CREDIT, 411).has_a_balance_of(-90_411);
}

#[test]
fn a_credit_that_was_refunded_another_way_is_gone_and_the_next_has_a_case_of_its_own() {
    ended_in_march()
        .and(does(&CREDIT, "settle"))
        .has_a_balance_of(0)
        .and(ends("2027-02-28"))
        .leaves(&CREDIT, State::SettledElsewhere)
        .owes(&"credit:P1-2".into(), 10_192);
}

#[test]
fn waived_cover_is_neither_credited_nor_charged_again() {
    let waived = insured(monthly(10_000)).run("2027-01").and(does(&PREMIUM, "withdraw"));
    waived.clone().when(ends("2026-12-31")).then(["PolicyTermsChanged"]).has_a_balance_of(0);
    waived.and(costs(13_000, "2027-01-01")).collects("2027-02", 13_000);
}

#[test]
fn a_withdrawn_premium_gives_back_the_charges_and_credits_in_it() {
    for (premium, march) in [(7000, 4000), (13_000, 16_000)] {
        january_is_collected()
            .and(costs(premium, "2027-01-01"))
            .run("2027-02")
            .and(does(&premium_of("2027-02"), "withdraw"))
            .collects("2027-03", march)
            .has_a_balance_of(0);
    }
}

#[test]
fn an_end_that_is_taken_back_collects_nothing_that_the_holder_never_got() {
    let written_off = ended_in_march().and(does(&CREDIT, "write-off"));
    let unsent = ended_in_march().and(does(&CREDIT, "refund-credit"));
    for scenario in [written_off, unsent] {
        let scenario = scenario.and(ends("2027-12-31")).has_a_balance_of(0).run("2027-02");
        assert_eq!(scenario.see(|facts| facts.row(&premium_of("2027-02"))), None);
        assert_eq!(scenario.see(|facts| facts.policy(&P1)).refunded_cents, 0);
    }
}
