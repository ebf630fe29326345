mod endings;
mod restores;
mod upgrade;

use super::{PASS_ON_RETURN_FEES, compare, view};
use crate::{
    domain::{Frequency, PolicyEvent, PolicyFacts, Retry, SettingsEvent, Terms, Verdict},
    scenario::*,
    slice::Action,
    slices::{policies::PolicyChange, runs::Start},
};
use engine::{
    Command, Date, Decision, Event, Facts, Family, Money, Reason, Role, Settings, Tag, store::State,
};
use std::sync::LazyLock;

static CREDIT: LazyLock<Tag> = LazyLock::new(|| "credit:P1-1".into());
static COVER: LazyLock<Tag> = LazyLock::new(|| "cover:P1".into());

pub(super) fn premium_of(period: &str) -> Tag {
    P1.collection(month(period))
}

fn monthly(cents: i64) -> Terms {
    Terms { premium_cents: cents, ..terms() }
}

fn yearly(cents: i64, starts_on: &str) -> Terms {
    Terms { frequency: Frequency::Yearly, starts_on: day(starts_on), ..monthly(cents) }
}

pub(super) fn issue(terms: Terms) -> impl Command {
    move |facts: &Facts| {
        let mut events = vec![issued(terms.clone())];
        events.extend(compare(facts, &P1, &events)?);
        Decision::record(events)
    }
}

/// The policy enters Owed on 20 December, and runs are on the first of each month from January.
fn insured(terms: Terms) -> Scenario {
    given([]).at("2026-12-20 12:00").and(schedule("2027-01")).and(issue(terms))
}

/// What an import records for a row that changes the terms so.
pub(super) fn book_says(
    effective_from: Option<Date>,
    edit: impl Fn(&mut Terms) + Send + Sync,
) -> impl Command {
    move |facts: &Facts| {
        let policy = facts.policy(&P1)?;
        let mut terms = policy.terms.clone();
        edit(&mut terms);
        Decision::record(crate::slices::policies::terms_events(facts, &policy, terms, effective_from)?)
    }
}

fn costs(cents: i64, from: &str) -> impl Command {
    book_says(Some(day(from)), move |terms| terms.premium_cents = cents)
}

fn ends(on: &str) -> impl Command {
    book_says(None, move |terms| terms.ends_on = Some(day(on)))
}

fn does(subject: &Tag, name: &'static str) -> impl Command {
    act(subject, Action::named(name))
}

impl Scenario {
    /// The command may well record nothing.
    #[track_caller]
    pub(super) fn after(self, command: impl Command) -> Self {
        let events = self.decide(&command).expect("it is refused").events;
        self.and_given(events)
    }

    pub(super) fn run(self, period: &str) -> Self {
        let started = self.at(&format!("{period}-01 06:00")).and(start(period, Start::ByHand));
        started.after(bill(period)).and_given([run_billed(period)])
    }

    #[track_caller]
    fn collects(self, period: &str, cents: i64) -> Self {
        self.run(period).owes(&premium_of(period), cents).attempt(&premium_of(period), Verdict::Paid)
    }

    #[track_caller]
    fn owes(self, subject: &Tag, cents: i64) -> Self {
        assert_eq!(self.row(subject).amount.cents, cents);
        self
    }

    #[track_caller]
    fn lists(self, subject: &Tag, cents: i64) -> Self {
        self.leaves(subject, State::JoinedLate).owes(subject, cents)
    }

    #[track_caller]
    fn has_a_balance_of(self, cents: i64) -> Self {
        assert_eq!(self.see(|facts| view(facts, &P1, None)).balance_cents, cents);
        self
    }

    #[track_caller]
    fn has_paid_until(self, last: &str) -> Self {
        assert_eq!(self.see(|facts| view(facts, &P1, None)).paid_until, Some(day(last)));
        self
    }
}

fn january_is_collected() -> Scenario {
    insured(monthly(10_000)).collects("2027-01", 10_000).at("2027-01-10 09:00")
}

fn ended_in_march() -> Scenario {
    insured(yearly(120_000, "2027-01-01")).collects("2027-01", 120_000).and(ends("2027-03-31"))
}

#[test]
fn a_premium_that_is_dated_for_march_is_not_collected_in_february() {
    january_is_collected()
        .and(costs(10_500, "2027-03-01"))
        .collects("2027-02", 10_000)
        .collects("2027-03", 10_500);
}

#[test]
fn a_premium_with_no_day_applies_from_the_next_instalment() {
    january_is_collected()
        .when(book_says(None, |terms| terms.premium_cents = 13_000))
        .then(["PolicyPremiumChanged"])
        .collects("2027-02", 13_000);
}

#[test]
fn a_book_that_shows_today_s_premium_does_not_undo_one_that_is_dated_ahead() {
    january_is_collected()
        .and(costs(10_500, "2027-02-01"))
        .when(costs(10_500, "2027-02-01"))
        .then_nothing()
        .when(book_says(None, |terms| terms.premium_cents = 10_000))
        .then_nothing()
        .collects("2027-02", 10_500);
}

#[test]
fn a_backdated_increase_goes_on_the_next_collection_and_a_decrease_comes_off_it() {
    for (premium, balance, february) in [(13_000, 3000, 16_000), (7000, -3000, 4000)] {
        january_is_collected()
            .and(costs(premium, "2027-01-01"))
            .has_a_balance_of(balance)
            .collects("2027-02", february)
            .has_a_balance_of(0)
            .collects("2027-03", premium)
            .has_paid_until("2027-03-31");
    }
}

#[test]
fn a_wrong_day_that_is_corrected_is_taken_back() {
    january_is_collected()
        .and(costs(13_000, "2027-01-16"))
        .has_a_balance_of(1548)
        .and(costs(13_000, "2027-02-01"))
        .collects("2027-02", 13_000);
}

#[test]
fn a_credit_above_the_premium_lasts_until_it_is_used_up() {
    january_is_collected()
        .and(change(PolicyChange::Credit { amount_cents: 15_000 }))
        .run("2027-02")
        .leaves(&premium_of("2027-02"), State::Withdrawn)
        .has_paid_until("2027-02-28")
        .collects("2027-03", 5000)
        .has_a_balance_of(0);
}

#[test]
fn a_credit_goes_against_the_oldest_debt_first() {
    insured(monthly(10_000))
        .run("2027-01")
        .attempt(&PREMIUM, rejected("refused_by_customer"))
        .run("2027-02")
        .and(change(PolicyChange::Credit { amount_cents: 12_000 }))
        .leaves(&PREMIUM, State::Withdrawn)
        .owes(&premium_of("2027-02"), 8000)
        .has_a_balance_of(8000);
}

#[test]
fn a_yearly_policy_pays_an_increase_with_the_run_of_the_month_it_starts_in() {
    let scenario = insured(yearly(120_000, "2027-01-01")).collects("2027-01", 120_000);
    let scenario = scenario.and(costs(156_500, "2027-03-01")).run("2027-02").has_a_balance_of(30_600);
    assert_eq!(scenario.see(|facts| facts.row(&premium_of("2027-02"))), None);
    scenario.collects("2027-03", 30_600).has_a_balance_of(0);
}

#[test]
fn a_start_that_moves_to_before_the_latest_run_lists_the_year() {
    insured(yearly(60_000, "2027-02-01"))
        .run("2027-01")
        .and(book_says(None, |terms| terms.starts_on = day("2027-01-01")))
        .lists(&PREMIUM, 60_000);
}

#[test]
fn a_paid_until_that_moves_back_lists_january_and_takes_it_off_again() {
    let paid_until = |last: &'static str| book_says(None, move |terms| terms.paid_until = Some(day(last)));
    insured(Terms { starts_on: day("2026-06-01"), paid_until: Some(day("2027-01-31")), ..terms() })
        .run("2027-01")
        .and(paid_until("2026-12-31"))
        .lists(&PREMIUM, 8500)
        .and(paid_until("2027-01-21"))
        .lists(&PREMIUM, 2741)
        .and(paid_until("2027-01-31"))
        .leaves(&PREMIUM, State::Withdrawn)
        .and(paid_until("2026-11-30"))
        .lists(&PREMIUM, 8500)
        .lists(&COVER, 8500);
}

#[test]
fn a_premium_that_a_wrong_end_kept_from_its_run_is_listed() {
    insured(Terms { starts_on: day("2026-01-01"), ..terms() })
        .collects("2027-01", 8500)
        .and(change(PolicyChange::End { on: day("2026-06-30") }))
        .run("2027-02")
        .and(change(PolicyChange::End { on: day("2027-06-30") }))
        .lists(&premium_of("2027-02"), 8500)
        .has_a_balance_of(0);
}

#[test]
fn a_month_that_passed_during_a_lapse_is_listed_whoever_lapsed_and_reinstated_it() {
    let imported =
        |happened: fn() -> PolicyEvent| move |_: &Facts| Decision::record([happened().on(&POLICY)]);
    january_is_collected()
        .and(change(PolicyChange::Lapse))
        .run("2027-02")
        .and(imported(|| PolicyEvent::PolicyLapsed { imported: true }))
        .and(book_says(None, |terms| terms.premium_cents = 11_000))
        .and(imported(|| PolicyEvent::PolicyReinstated { imported: true }))
        .lists(&premium_of("2027-02"), 10_000)
        .and(does(&premium_of("2027-02"), "do-not-bill"))
        .collects("2027-03", 11_000);
}

#[test]
fn cover_before_the_first_run_is_listed_whether_the_policy_or_the_schedule_comes_first() {
    let (today, policy) = (|| given([]).at("2027-01-02 09:00"), || issue(yearly(60_000, "2027-01-02")));
    let listed_at_once = today().and(schedule("2027-02")).and(policy()).lists(&COVER, 60_000);
    listed_at_once.clone().and(does(&COVER, "bill")).collects("2027-02", 60_000).has_paid_until("2028-01-01");
    listed_at_once.clone().and(does(&COVER, "do-not-bill")).run("2027-02").has_a_balance_of(0);
    today().and(policy()).and(schedule("2027-02")).run("2027-02").lists(&COVER, 60_000);

    // The schedule then turns out to start a month earlier.
    listed_at_once.clone().and(schedule("2027-01")).collects("2027-01", 60_000).leaves(&COVER, State::Done);
    listed_at_once
        .and(does(&COVER, "bill"))
        .and(schedule("2027-01"))
        .collects("2027-01", 60_000)
        .has_a_balance_of(0);
}

#[test]
fn months_that_the_schedule_skips_are_listed_by_the_next_run() {
    january_is_collected().and(schedule("2027-04")).collects("2027-04", 10_000).lists(&COVER, 20_000);
}

#[test]
fn a_start_that_moves_later_credits_the_days_before_it_and_lists_the_gap() {
    january_is_collected()
        .and(book_says(None, |terms| terms.starts_on = day("2027-01-15")))
        .has_a_balance_of(-4517)
        .lists(&COVER, 4517)
        .and(does(&COVER, "bill"))
        .collects("2027-02", 10_000);
}

#[test]
fn a_cancellation_of_cover_from_before_the_first_run_asks_what_was_paid() {
    insured(Terms { starts_on: day("2026-12-10"), ..terms() })
        .and(cancel())
        .and(issue_refund())
        .a_person_has(&POLICY, "paid_outside");
}

#[test]
fn a_refund_that_is_closed_by_hand_is_no_longer_owed() {
    let stall = || engine::RecordStall { subject: POLICY.clone(), code: "Broken" };
    let stuck = january_is_collected().and(cancel()).and(stall()).at("2027-01-20 12:00").and(stall());
    stuck
        .at("2027-01-25 12:00")
        .and(stall())
        .has_a_balance_of(-10_000)
        .and(does(&POLICY, "settle"))
        .has_a_balance_of(0);

    let paid_until = Some(day("2027-03-31"));
    let terms = Terms { paid_until, premium_cents: 10_000, ..terms() };
    let partly_outside =
        january_is_collected().and_given([terms_changed(terms)]).and(cancel()).and(issue_refund());
    partly_outside.and(does(&POLICY, "settle")).attempt(&REFUND, Verdict::Paid).has_a_balance_of(0);
}

#[test]
fn a_cancelled_policy_s_balance_is_its_refund() {
    january_is_collected()
        .and(costs(13_000, "2027-01-01"))
        .and(cancel())
        .has_a_balance_of(-10_000)
        .and(issue_refund())
        .attempt(&REFUND, Verdict::Paid)
        .has_a_balance_of(0);
}

#[test]
fn a_charge_by_a_person_and_a_return_fee_go_on_the_next_collection() {
    let returned = |code| Verdict::Returned(Reason::new(code), Retry::InDays, Some(Money::eur(350)));
    let passing_on = || january_is_collected().with(&PASS_ON_RETURN_FEES, "on");
    january_is_collected()
        .and(change(PolicyChange::Charge { amount_cents: 500 }))
        .collects("2027-02", 10_500);
    passing_on().and(rail_says(&PREMIUM, 1, returned("insufficient_funds"))).collects("2027-02", 10_350);
    passing_on().and(rail_says(&PREMIUM, 1, returned("bank_fault"))).collects("2027-02", 10_000);
    january_is_collected()
        .and(rail_says(&PREMIUM, 1, returned("insufficient_funds")))
        .collects("2027-02", 10_000);
}

#[test]
fn a_credit_takes_a_supervisor_and_an_amount() {
    let credit = |amount_cents| change(PolicyChange::Credit { amount_cents });
    january_is_collected()
        .when(credit(-1))
        .then_refused("InvalidAmount")
        .by("ben", &[Role::Staff])
        .when(credit(500))
        .then_refused("NotAllowed");
}

#[test]
fn a_premium_is_due_on_its_collection_day_and_late_from_then() {
    for (collection_day, due, late) in [
        ("15", "2027-02-15 06:00", "2027-02-16 06:00"),
        ("31", "2027-02-28 06:00", "2027-03-01 06:00"),
        ("start", "2027-02-10 06:00", "2027-02-11 06:00"),
    ] {
        let terms =
            Terms { starts_on: day("2027-02-10"), collection_day: collection_day.parse().ok(), ..terms() };
        let scenario = insured(terms).run("2027-01").run("2027-02").waits_until(&premium_of("2027-02"), due);
        assert_eq!(scenario.row(&premium_of("2027-02")).late_at, Some(time(late)));
    }
    let on_the_15th = Terms { collection_day: "15".parse().ok(), ..on_sepa() };
    insured(on_the_15th).run("2027-01").waits_until(&PREMIUM, "2027-01-13 06:00");
}

#[test]
fn the_statement_can_be_read_as_of_an_earlier_day() {
    let scenario = january_is_collected().and(costs(13_000, "2027-01-01")).collects("2027-02", 16_000);
    let as_of = |last| scenario.see(|facts| view(facts, &P1, Some(day(last))));
    let lines = as_of("2027-01-31").lines;
    let lines: Vec<(&str, i64)> = lines.iter().map(|line| (&*line.text, line.amount_cents)).collect();
    assert_eq!(
        lines,
        [
            ("Premium for January 2027", 10_000),
            ("Payment for January 2027", -10_000),
            ("Change of terms", 3000)
        ]
    );
    assert_eq!(
        (as_of("2027-01-09").balance_cents, as_of("2027-01-09").paid_until),
        (0, Some(day("2027-01-31")))
    );
}

#[test]
fn a_run_asks_for_nothing_but_an_unchanged_policy_and_its_premium() {
    // Any other stream that it read would break the decision.
    let unreadable = |name, subject: &Tag| Event::raw(name, subject.clone(), Vec::new(), "{\"at\":0}".into());
    january_is_collected()
        .and(costs(10_500, "2027-02-01"))
        .and_given([unreadable("PremiumCollected", &PREMIUM), unreadable("DifferencesListed", &COVER)])
        .at("2027-02-01 06:00")
        .and(start("2027-02", Start::Automatic))
        .when(bill("2027-02"))
        .then(["PremiumFellDue"])
        .owes(&premium_of("2027-02"), 10_500);
}

#[test]
fn next_year_s_premium_does_not_hold_up_this_year_s_increase() {
    insured(yearly(120_000, "2027-01-01"))
        .collects("2027-01", 120_000)
        .and(costs(130_000, "2027-01-01"))
        .and(costs(140_000, "2028-01-01"))
        .collects("2027-02", 10_000);
}

#[test]
fn a_paid_until_keeps_a_returned_premium_from_its_retry_only_if_it_came_after_the_return() {
    let paid = || book_says(None, |terms| terms.paid_until = Some(day("2027-01-31")));
    let returned = || rail_says(&PREMIUM, 1, returned_for_lack_of_funds());
    let echoed = january_is_collected().and(paid()).and(returned());
    assert_eq!(next_order(echoed.at("2027-01-25 06:00"), &PREMIUM).amount.cents, 10_000);
    let paid_since = january_is_collected().and(returned()).and(paid()).at("2027-01-25 06:00");
    paid_since.and(request(&PREMIUM)).a_person_has(&PREMIUM, "cover_already_paid");
}
