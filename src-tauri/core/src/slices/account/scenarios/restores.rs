//! A run that is billed again after a restore must find what it collected the first time.

use super::*;
use crate::{
    domain::{AccountEvent, LostAct, LostActs},
    payments::{Call, DiscrepancyEvent, LOST_ACTS, TransferEvent},
    rails,
    slices::notices::{NoticeEvent, Topic},
};

/// The store goes back to 20 January, and so may have lost February's run.
fn restored(scenario: Scenario) -> Scenario {
    restored_without(scenario, vec![])
}

fn restored_without(scenario: Scenario, lost: Vec<LostActs>) -> Scenario {
    let (at, restored_to, through) = (time("2027-02-03 09:00"), time("2027-01-20 09:00"), month("2027-02"));
    let went_back = SettingsEvent::went_back(at, restored_to, through, vec![], lost);
    scenario.at("2027-02-03 09:00").and_given([went_back.on(&Settings::subject())])
}

fn billed_again(scenario: Scenario) -> Scenario {
    scenario.and(start("2027-02", Start::ByHand)).and(bill("2027-02"))
}

/// The restore has lost such an act too, and February is billed again before anybody has entered it.
fn billed_again_without(scenario: Scenario, name: &str) -> Scenario {
    let (since, at) = (time("2027-01-20 09:00"), time("2027-02-03 09:00"));
    let case = Tag::new("discrepancy", &format!("{LOST_ACTS}-P1-1"));
    let acts =
        vec![LostAct { subject: POLICY.clone(), name: name.into(), terms: None, premium: None, entry: None }];
    let (about, policy, reason) = (POLICY.clone(), P1.clone(), Reason::new(LOST_ACTS));
    let found =
        DiscrepancyEvent::DiscrepancyFound { about, policy, reason, amount: Money::NONE, at, late_at: at }
            .on(&case);
    let lost = vec![LostActs { policy: P1.clone(), case, since, acts }];
    billed_again(restored_without(scenario, lost).and_given([found]))
        .and_given([run_billed("2027-02")])
        .leaves(&premium_of("2027-02"), State::JoinedLate)
}

fn the_year_is_collected() -> Scenario {
    insured(yearly(120_000, "2027-01-01")).collects("2027-01", 120_000)
}

fn charge() -> impl Command {
    change(PolicyChange::Charge { amount_cents: 500 })
}

/// February's premium is traced at this amount, and the gateway knows nothing of it.
#[track_caller]
fn traced(scenario: Scenario, cents: i64) -> Scenario {
    let february = premium_of("2027-02");
    let scenario = scenario.owes(&february, cents).once_due(&february);
    assert!(matches!(scenario.clone().when(request(&february)).outcome(), Call::Trace(_)));
    scenario.and(|_: &Facts| {
        Decision::record([TransferEvent::Traced { rail: rails::gateway::NAME }.on(&february)])
    })
}

#[test]
fn a_credit_uses_up_the_premium_of_a_lost_run_only_once_its_rail_has_answered() {
    let credited =
        restored(january_is_collected()).and(change(PolicyChange::Credit { amount_cents: 15_000 }));
    traced(billed_again(credited), 10_000)
        .leaves(&premium_of("2027-02"), State::Withdrawn)
        .collects("2027-03", 5000);
}

#[test]
fn a_charge_that_a_lost_run_may_have_collected_alone_is_traced_although_a_credit_has_met_it() {
    let charged = insured(yearly(120_000, "2027-01-01"))
        .collects("2027-01", 120_000)
        .and(change(PolicyChange::Charge { amount_cents: 500 }));
    let credited = restored(charged).and(change(PolicyChange::Credit { amount_cents: 500 }));
    traced(billed_again(credited), 500).leaves(&premium_of("2027-02"), State::Withdrawn).has_a_balance_of(0);
}

#[test]
fn a_charge_is_left_to_the_lost_run_that_may_have_collected_it_although_a_later_run_starts_first() {
    let march_first = |scenario: Scenario| {
        restored(scenario.and(change(PolicyChange::Charge { amount_cents: 500 }))).run("2027-03")
    };
    let alone = march_first(insured(yearly(120_000, "2027-01-01")).collects("2027-01", 120_000));
    assert_eq!(alone.see(|facts| facts.row(&premium_of("2027-03"))), None);
    traced(billed_again(alone), 500);
    let with_a_premium = march_first(january_is_collected()).owes(&premium_of("2027-03"), 10_000);
    traced(billed_again(with_a_premium), 10_500);
}

#[test]
fn a_lost_run_bills_a_charge_whose_notice_may_have_gone_out_in_the_gap() {
    let (february, topic, at) = (premium_of("2027-02"), Topic::Debits, time("2027-01-01 06:00"));
    let notices_on = SettingsEvent::SettingChanged { key: "notices".into(), value: "on".into() };
    let notice =
        NoticeEvent::NoticeFellDue { policy: P1.clone(), topic, about: None, due_at: at, late_at: at };
    let untold = insured(Terms { rail: Some(rails::sepa::NAME), ..yearly(120_000, "2027-01-01") })
        .run("2027-01")
        .and(charge())
        .and_given([notices_on.on(&Settings::subject()), notice.on(&topic.subject(&POLICY))]);
    assert_eq!(untold.clone().run("2027-02").see(|facts| facts.row(&february)), None);
    billed_again(restored(untold)).owes(&february, 500);
}

#[test]
fn a_charge_goes_with_the_earliest_missed_run_before_a_restore_too() {
    let missed = insured(yearly(120_000, "2027-01-01"))
        .collects("2027-01", 120_000)
        .and(change(PolicyChange::Charge { amount_cents: 500 }))
        .at("2027-03-01 06:00");
    let february = || start("2027-02", Start::ByHand);
    for overtaken in [missed.clone().run("2027-03").and(february()), missed.and(february()).run("2027-03")] {
        assert_eq!(overtaken.see(|facts| facts.row(&premium_of("2027-03"))), None);
        overtaken.and(bill("2027-02")).owes(&premium_of("2027-02"), 500);
    }
}

#[test]
fn a_policy_that_paid_by_transfer_before_the_gap_is_traced_on_its_new_rail() {
    let by_transfer = Terms { rail: Some(rails::transfer::NAME), ..monthly(10_000) };
    let scenario = restored(insured(by_transfer).run("2027-01"));
    let moves = || book_says(None, |terms| terms.rail = Some(rails::gateway::NAME));
    for moved in [billed_again(scenario.clone().and(moves())), billed_again(scenario).and(moves())] {
        assert_eq!(moved.row(&premium_of("2027-02")).rail, Some(rails::gateway::NAME));
        traced(moved, 10_000);
    }
}

#[test]
fn charges_and_listed_instalments_are_traced_on_the_rail_from_before_the_gap() {
    let february = premium_of("2027-02");
    let moves = || book_says(None, |terms| terms.rail = Some(rails::transfer::NAME));
    traced(billed_again(restored(the_year_is_collected().and(charge())).and(moves())), 500);
    for (backed_up, instalment) in [(the_year_is_collected(), 0), (january_is_collected(), 10_000)] {
        let listed = billed_again_without(backed_up, "ChargeAdded").and(moves()).and(charge());
        traced(listed.and(does(&february, "bill")), instalment + 500);
    }
}

#[test]
fn a_lost_charge_is_traced_with_its_lost_run_and_left_alone_by_the_next() {
    let february = premium_of("2027-02");
    for (backed_up, instalment) in [(the_year_is_collected(), 0), (january_is_collected(), 10_000)] {
        let listed = billed_again_without(backed_up, "ChargeAdded")
            .when(does(&february, "bill"))
            .then_refused("TermsLostInRestore")
            .and(charge())
            .lists(&february, instalment);
        let billed_first = listed.clone().and(does(&february, "bill")).run("2027-03");
        let billed_last = listed.run("2027-03").and(does(&february, "bill"));
        for scenario in [billed_first, billed_last] {
            let march = scenario.see(|facts| facts.row(&premium_of("2027-03")));
            assert_eq!(march.map_or(0, |row| row.amount.cents), instalment);
            traced(scenario, instalment + 500);
        }
    }
}

/// The store has lost the runs of February and March, and a charge of 500 from before each of these runs.
fn two_runs_are_lost(scenario: Scenario, charged_before: &[&str]) -> Scenario {
    let (at, restored_to, through) = (time("2027-03-03 09:00"), time("2027-01-20 09:00"), month("2027-03"));
    let act = |run: &&str| LostAct {
        subject: POLICY.clone(),
        name: "ChargeAdded".into(),
        terms: None,
        premium: None,
        entry: Some((500, month(run))),
    };
    let case = Tag::new("discrepancy", &format!("{LOST_ACTS}-P1-1"));
    let acts = charged_before.iter().map(act).collect();
    let lost = vec![LostActs { policy: P1.clone(), case, since: restored_to, acts }];
    let went_back = SettingsEvent::went_back(at, restored_to, through, vec![], lost);
    scenario.at("2027-03-03 09:00").and_given([went_back.on(&Settings::subject())])
}

/// What February and March bill, whichever goes first.
#[track_caller]
fn the_lost_runs_bill(scenario: Scenario, february: i64, march: i64) {
    for order in [["2027-02", "2027-03"], ["2027-03", "2027-02"]] {
        let billed = order.into_iter().fold(scenario.clone(), |scenario, run| {
            scenario.and(start(run, Start::ByHand)).after(bill(run)).and_given([run_billed(run)])
        });
        let cents = |run| billed.see(|facts| facts.row(&premium_of(run))).map_or(0, |row| row.amount.cents);
        assert_eq!((cents("2027-02"), cents("2027-03")), (february, march));
    }
}

#[test]
fn a_lost_charge_is_left_alone_by_the_lost_runs_that_came_before_it() {
    for (backed_up, instalment) in [(the_year_is_collected(), 0), (january_is_collected(), 10_000)] {
        let entered_again = two_runs_are_lost(backed_up, &["2027-03"]).and(charge());
        the_lost_runs_bill(entered_again, instalment, instalment + 500);
    }
}

#[test]
fn a_lost_charge_keeps_its_run_if_it_is_entered_again_with_another_amount() {
    let other = change(PolicyChange::Charge { amount_cents: 600 });
    the_lost_runs_bill(two_runs_are_lost(the_year_is_collected(), &["2027-03"]).and(other), 0, 600);
}

#[test]
fn each_lost_run_bills_the_charges_that_it_found() {
    let both_lost = two_runs_are_lost(january_is_collected(), &["2027-02", "2027-03"]).and(charge());
    let one_kept = two_runs_are_lost(january_is_collected().and(charge()), &["2027-03"]);
    for scenario in [both_lost, one_kept] {
        the_lost_runs_bill(scenario.clone(), 10_500, 10_000);
        the_lost_runs_bill(scenario.and(charge()), 10_500, 10_500);
    }
}

#[test]
fn a_lost_charge_is_traced_although_a_credit_has_met_it_since() {
    let february = premium_of("2027-02");
    let credited = billed_again_without(the_year_is_collected(), "ChargeAdded")
        .and(charge())
        .and(change(PolicyChange::Credit { amount_cents: 500 }));
    traced(credited.and(does(&february, "bill")), 500)
        .leaves(&february, State::Withdrawn)
        .has_a_balance_of(0);
}

#[test]
fn a_lost_run_s_row_is_dismissed_only_if_no_rail_can_have_collected_it() {
    billed_again_without(the_year_is_collected(), "ChargeAdded")
        .and(charge())
        .when(does(&premium_of("2027-02"), "do-not-bill"))
        .then_refused("MayHaveBeenCollected");
    let by_transfer = Terms { rail: Some(rails::transfer::NAME), ..yearly(120_000, "2027-01-01") };
    billed_again_without(insured(by_transfer).run("2027-01"), "ChargeAdded")
        .and(charge())
        .and(does(&premium_of("2027-02"), "do-not-bill"))
        .run("2027-03")
        .owes(&premium_of("2027-03"), 500);
}

#[test]
fn what_a_lost_undo_of_a_receipt_left_owing_is_traced_with_its_lost_run() {
    let february = premium_of("2027-02");
    let entry = |cents| {
        let (receipt, amount, booked_on) = (Tag::new("receipt", "1"), Money::eur(cents), day("2027-01-01"));
        AccountEvent::ReceiptCredited { receipt, amount, booked_on }.on(&POLICY)
    };
    for (backed_up, instalment) in [(the_year_is_collected(), 0), (january_is_collected(), 10_000)] {
        let paid = backed_up.and(charge()).and_given([entry(-500)]);
        let undone = billed_again_without(paid, "ReceiptCredited").and_given([entry(500)]);
        traced(undone.run("2027-03").and(does(&february, "bill")), instalment + 500);
    }
}
