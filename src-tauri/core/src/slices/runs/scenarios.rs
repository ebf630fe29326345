use super::{
    STARTING_RUNS,
    arrivals::BillArrival,
    bill::Billed,
    schedule::{ScheduleComingRuns, SetSchedule},
    start::Start,
};
use crate::{
    domain::{Exclusion, Frequency, PolicyEvent, Terms},
    payments::TransferFacts,
    scenario::*,
    slice::Action,
    slices::{policies::PolicyChange, settings::PauseAutomation},
};
use engine::{Command, Decision, Facts, Family, Money, Role, TIME_ZONE, Tag, store::State};

const STARTS: [&str; 2] = ["CollectionRunStarted", "CollectionRunScheduled"];

fn run(period: &str) -> Tag {
    Tag::new("run", period)
}

fn scheduled() -> Scenario {
    given([]).at("2026-12-20 12:00").and(schedule("2027-01"))
}

fn billed(scenario: Scenario) -> Billed {
    scenario.when(bill("2027-01")).outcome()
}

/// Runs each of these months of 2027, and says which days of cover were billed.
fn cover_billed(mut scenario: Scenario, months: std::ops::RangeInclusive<u32>) -> (Scenario, Vec<String>) {
    let mut covers = Vec::new();
    for period in months.map(|month| format!("2027-{month:02}")) {
        scenario = scenario.at(&format!("{period}-01 06:00")).and(start(&period, Start::Automatic));
        if let Billed::Premium(_) = scenario.clone().when(bill(&period)).outcome() {
            scenario = scenario.and(bill(&period));
            let cover = scenario.see(|facts| facts.transfer(&P1.collection(month(&period)))).cover.unwrap();
            covers.push(format!("{} to {}", cover.from.format("%-d %b"), cover.to.format("%-d %b")));
        }
    }
    (scenario, covers)
}

/// The policy is issued now, with what its arrival records.
fn arrives(scenario: Scenario, terms: Terms) -> crate::scenario::Then<()> {
    let issue = [issued(terms)];
    let missed = scenario.see(|facts| crate::slices::account::compare(facts, &P1, &issue));
    scenario.and_given(issue).when(|_: &Facts| Decision::record(missed.clone()))
}

fn bill_arrival() -> impl Command {
    BillArrival { subject: PREMIUM.clone() }
}

fn january_is_billed() -> Scenario {
    scheduled().at("2027-01-01 06:00").and(start("2027-01", Start::Automatic)).at("2027-01-10 09:00")
}

#[test]
fn a_new_store_has_no_schedule_and_charges_nobody() {
    given([issued(terms())])
        .when(ScheduleComingRuns)
        .then_nothing()
        .when(start("2027-01", Start::ByHand))
        .then_refused("CollectionRunNotScheduled");
}

#[test]
fn a_run_is_due_at_six_in_the_time_zone_of_the_store() {
    given([])
        .at("2026-12-20 12:00")
        .with(&TIME_ZONE, "Europe/Berlin")
        .when(schedule("2027-01"))
        .then(["CollectionScheduleSet", "CollectionRunScheduled"])
        .waits_until(&run("2027-01"), "2027-01-01 05:00");
}

#[test]
fn a_first_run_in_the_past_needs_confirming() {
    given([])
        .at("2027-01-05 09:00")
        .when(SetSchedule { confirmed: false, ..schedule("2027-01") })
        .then_refused("ConfirmationRequired")
        .when(schedule("2027-01"))
        .then(["CollectionScheduleSet", "CollectionRunScheduled", "CollectionRunScheduled"]);
}

#[test]
fn a_schedule_that_skips_a_period_needs_confirming() {
    january_is_billed()
        .when(SetSchedule { confirmed: false, ..schedule("2027-04") })
        .then_refused("ConfirmationRequired");
}

#[test]
fn a_schedule_takes_a_real_day_a_near_period_and_an_admin() {
    given([]).when(SetSchedule { day: 32, ..schedule("2027-02") }).then_refused("InvalidSchedule");
    given([]).when(schedule("2017-02")).then_refused("InvalidSchedule");
    given([]).by("ben", &[Role::Supervisor]).when(schedule("2027-02")).then_refused("NotAllowed");
}

#[test]
fn a_run_starts_once_and_not_early_and_puts_the_next_on_the_list() {
    scheduled()
        .at("2026-12-30 05:59")
        .when(start("2027-01", Start::ByHand))
        .then_refused("CollectionRunNotDueYet")
        // The bank needs the debits two business days before they are due.
        .at("2026-12-30 06:00")
        .when(start("2027-01", Start::Automatic))
        .then(["CollectionRunStarted", "CollectionRunScheduled"])
        .waits_until(&run("2027-02"), "2027-02-01 06:00")
        .when(start("2027-01", Start::ByHand))
        .then_refused("CollectionRunAlreadyStarted");
}

#[test]
fn a_run_stays_on_the_list_until_all_is_billed() {
    january_is_billed()
        .leaves(&run("2027-01"), State::Billing)
        .and_given([run_billed("2027-01")])
        .leaves(&run("2027-01"), State::Done);
}

#[test]
fn one_missed_run_starts_by_itself() {
    scheduled().at("2027-01-25 12:00").and(start("2027-01", Start::Automatic));
}

#[test]
fn several_missed_runs_are_all_listed_and_wait_for_an_admin() {
    scheduled()
        .at("2027-03-04 12:00")
        .when(ScheduleComingRuns)
        .then(["CollectionRunScheduled"; 3])
        .when(start("2027-01", Start::Automatic))
        .then_refused("SeveralRunsMissed")
        .when(start("2027-01", Start::ByHand))
        .then(["CollectionRunStarted"]);
}

#[test]
fn an_admin_starts_a_due_run_while_automatic_starts_are_paused() {
    scheduled()
        .and(PauseAutomation { automation: STARTING_RUNS, paused: true, reason: "" })
        .at("2027-01-01 06:00")
        .when(start("2027-01", Start::Automatic))
        .then_refused("AutomaticStartsPaused")
        .and(start("2027-01", Start::ByHand));
}

#[test]
fn an_admin_brings_the_coming_run_forward_with_a_reason() {
    scheduled()
        .when(start("2027-01", Start::BringForward(" ".into())))
        .then_refused("ReasonRequired")
        .when(start("2027-02", Start::BringForward("Holidays".into())))
        .then_refused("CollectionRunNotScheduled")
        .when(start("2027-01", Start::BringForward("Holidays".into())))
        .then(STARTS);
}

#[test]
fn a_policy_is_billed_once_a_period() {
    run_started(terms()).when(bill("2027-01")).then(["PremiumFellDue"]).when(bill("2027-01")).then_nothing();
}

#[test]
fn a_run_says_why_it_leaves_a_policy_out() {
    let older = Terms { starts_on: day("2026-12-01"), ..terms() };
    for (terms, why) in [
        (Terms { starts_on: day("2027-02-01"), ..terms() }, Exclusion::NotStarted),
        (Terms { frequency: Frequency::Quarterly, ..older.clone() }, Exclusion::NotDue),
        (Terms { paid_until: Some(day("2027-01-31")), ..terms() }, Exclusion::PaidUp),
        (Terms { paid_until: Some(day("2027-01-15")), ..terms() }, Exclusion::PartlyPaid),
        (Terms { ends_on: Some(day("2026-12-31")), ..older }, Exclusion::Ended),
    ] {
        assert_eq!(billed(run_started(terms)), Billed::Excluded(why));
    }
    let lapsed = run_started(terms()).and(change(PolicyChange::Lapse));
    assert_eq!(billed(lapsed), Billed::Excluded(Exclusion::Lapsed));
    assert_eq!(billed(run_started(terms()).and(cancel())), Billed::Excluded(Exclusion::Cancelled));
}

#[test]
fn a_run_never_bills_an_earlier_instalment() {
    let old = Terms { starts_on: day("2020-03-01"), ..terms() };
    assert_eq!(billed(run_started(old)), Billed::Premium(Money::eur(8500)));
}

#[test]
fn a_new_premium_changes_nothing_that_is_billed() {
    let dearer = PolicyEvent::PolicyPremiumChanged {
        premium_cents: 9900,
        currency: terms().currency,
        frequency: None,
        applies: None,
    };
    assert_eq!(next_order(premium_due(terms()).and_given([dearer.on(&POLICY)]), &PREMIUM).amount.cents, 8500);
}

#[test]
fn instalments_are_anchored_on_the_start_date() {
    let end_of_month = scheduled().and_given([issued(Terms { starts_on: day("2026-12-31"), ..terms() })]);
    assert_eq!(
        cover_billed(end_of_month, 1..=3).1,
        ["31 Jan to 27 Feb", "28 Feb to 30 Mar", "31 Mar to 29 Apr"]
    );
    let quarterly = Terms { starts_on: day("2026-11-15"), frequency: Frequency::Quarterly, ..terms() };
    let covers = cover_billed(scheduled().and_given([issued(quarterly)]), 1..=6).1;
    assert_eq!(covers, ["15 Feb to 14 May", "15 May to 14 Aug"]);
}

#[test]
fn no_day_is_billed_twice_or_left_out_when_the_frequency_changes() {
    let quarterly = Terms { frequency: Frequency::Quarterly, ..terms() };
    let (scenario, covers) = cover_billed(scheduled().and_given([issued(quarterly.clone())]), 1..=1);
    assert_eq!(covers, ["1 Jan to 31 Mar"]);
    let (scenario, covers) = cover_billed(scenario.and_given([terms_changed(terms())]), 2..=4);
    assert_eq!(covers, ["1 Apr to 30 Apr"]);
    let (_, covers) = cover_billed(scenario.and_given([terms_changed(quarterly)]), 5..=8);
    assert_eq!(covers, ["1 May to 31 Jul", "1 Aug to 31 Oct"]);
}

#[test]
fn a_new_policy_whose_first_instalment_belongs_to_the_latest_run_is_billed_when_it_arrives() {
    let scenario = arrives(january_is_billed(), terms()).then(["FirstPremiumOwed"]);
    assert_eq!(billed(scenario.clone()), Billed::ArrivedLater);
    scenario.when(bill_arrival()).then(["PremiumFellDue"]).when(bill_arrival()).then_refused("NotAnArrival");
}

#[test]
fn an_arrival_that_is_cancelled_first_is_not_billed_and_says_so() {
    arrives(january_is_billed(), terms())
        .then(["FirstPremiumOwed"])
        .and(cancel())
        .when(bill_arrival())
        .then(["ArrivalNotBilled"]);
}

#[test]
fn an_older_policy_that_arrives_after_a_run_waits_for_an_admin() {
    let joined = arrives(january_is_billed(), Terms { starts_on: day("2026-06-01"), ..terms() })
        .then(["PolicyJoinedLate"])
        .leaves(&PREMIUM, State::JoinedLate);
    joined.clone().by("worker", &[Role::Worker]).when(bill_arrival()).then_refused("NotAllowed");
    joined.clone().when(act(&PREMIUM, Action::named("bill"))).then(["PremiumFellDue"]);
    joined
        .when(act(&PREMIUM, Action::named("do-not-bill")))
        .then(["ArrivalNotBilled"])
        .when(act(&PREMIUM, Action::named("bill")))
        .then_refused("NotAnArrival");
}
