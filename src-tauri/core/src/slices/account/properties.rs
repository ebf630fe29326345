//! Any changes, in any order and between any runs, leave an account that a naive model agrees with to the cent.

use super::{
    DifferenceEvent, LineKind, compare,
    scenarios::{book_says, issue, premium_of},
    view,
};
use crate::{
    domain::{Cover, Frequency, PolicyFacts, Terms, Verdict},
    payments::{Stage, TransferFacts},
    scenario::*,
    simulation::Calendar,
    slice::Action,
    slices::{policies::PolicyChange, runs::SetSchedule},
};
use chrono::{Datelike, Days, TimeDelta};
use engine::{Command, Date, Facts, Period, Tag, store::State};
use fastrand::Rng;

const SEEDS: std::ops::Range<u64> = 0..100;
const STEPS: usize = 30;
const FREQUENCIES: [Frequency; 5] =
    [Frequency::Monthly, Frequency::Monthly, Frequency::Quarterly, Frequency::HalfYearly, Frequency::Yearly];
const ENTERED: &str = "2026-12-20";

/// What the book and people have said. Of Owed's own doings it knows only which days were billed or waived.
struct Story {
    dice: Rng,
    scenario: Scenario,
    calendar: Calendar,
    paid_until: Option<Date>,
    lapsed: bool,
    runs: Vec<Period>,
    next_run: Period,
    added_cents: i64,
}

impl Story {
    fn new(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let start = day(ENTERED) + TimeDelta::days(dice.i64(-400..90));
        let (premium_cents, frequency) = (dice.i64(1000..200_000), FREQUENCIES[dice.usize(..5)]);
        let terms = Terms { premium_cents, frequency, starts_on: start, ..terms() };
        let scenario = given([]).at(&format!("{ENTERED} 12:00")).and(schedule("2027-01")).and(issue(terms));
        let mut calendar = Calendar { start, ..Calendar::default() };
        calendar.set((premium_cents, frequency.months() as u32), None);
        let (runs, next_run) = (Vec::new(), month("2027-01"));
        Self { dice, scenario, calendar, paid_until: None, lapsed: false, runs, next_run, added_cents: 0 }
    }

    fn does(&mut self, command: impl Command) {
        self.scenario = std::mem::replace(&mut self.scenario, given([])).after(command);
    }

    fn today(&self) -> Date {
        self.runs.last().map_or(day(ENTERED), |period| period.day(1))
    }

    /// Often at the turn of a month, where instalments meet.
    fn some_day(&mut self) -> Date {
        let day = self.today() + TimeDelta::days(self.dice.i64(-150..150));
        Period::of(day).day([1, 31, day.day()][self.dice.usize(..3)])
    }

    fn step(&mut self) {
        let (day, start) = (self.some_day(), self.calendar.start);
        match self.dice.u32(..16) {
            0 if self.calendar.end.is_none_or(|end| day <= end) => {
                self.calendar.start = day;
                self.does(book_says(None, |terms| terms.starts_on = day));
            }
            1 | 2 => {
                let end = (self.dice.bool() && day >= start).then_some(day);
                self.calendar.end = end;
                self.does(book_says(None, |terms| terms.ends_on = end));
            }
            3 => {
                let paid_until = self.dice.bool().then_some(day);
                self.paid_until = paid_until;
                self.does(book_says(None, |terms| terms.paid_until = paid_until));
            }
            4..7 => self.change_the_premium(day.max(start)),
            7 => {
                self.lapsed = !self.lapsed;
                self.does(change(if self.lapsed { PolicyChange::Lapse } else { PolicyChange::Reinstate }));
            }
            8 => {
                let amount_cents = self.dice.i64(1..50_000);
                let is_a_charge = self.dice.bool();
                self.added_cents += if is_a_charge { amount_cents } else { -amount_cents };
                let entry = [PolicyChange::Credit { amount_cents }, PolicyChange::Charge { amount_cents }];
                self.does(change(entry[usize::from(is_a_charge)].clone()));
            }
            9 | 10 => self.decide_on_what_is_listed(),
            _ => self.run(),
        }
    }

    fn change_the_premium(&mut self, day: Date) {
        let (cents, months) = self.calendar.latest();
        let frequency = FREQUENCIES.into_iter().find(|it| it.months() as u32 == months).unwrap();
        let (premium_cents, frequency) = match self.dice.u32(..4) {
            0 => (cents, frequency),
            1 => (self.dice.i64(1000..200_000), FREQUENCIES[self.dice.usize(..5)]),
            _ => (self.dice.i64(1000..200_000), frequency),
        };
        let (tariff, stated) = ((premium_cents, frequency.months() as u32), self.dice.bool().then_some(day));
        let is_news = match stated {
            Some(_) => self.calendar.tariffs.len() > 1 || tariff != self.calendar.latest(),
            None => tariff != self.calendar.latest(),
        };
        if is_news {
            let after_runs = self.runs.last().map(|last| self.first_day_after(*last));
            let next = self.covers(false).iter().map(|cover| cover.to + Days::new(1)).chain(after_runs).max();
            self.calendar.set(tariff, stated.or(next).filter(|day| *day > self.calendar.start));
        }
        self.does(book_says(stated, |terms| {
            (terms.premium_cents, terms.frequency) = (premium_cents, frequency)
        }));
    }

    fn first_day_after(&self, period: Period) -> Date {
        self.calendar.days().find(|day| Period::of(day.instalment) > period).unwrap().date
    }

    fn run(&mut self) {
        if self.dice.u32(..8) == 0 {
            self.next_run = self.next_run.plus(self.dice.i32(1..3));
            self.does(SetSchedule { from: self.next_run, day: 1, confirmed: true });
        }
        let period = self.next_run;
        self.scenario = self.scenario.clone().run(&period.to_string());
        self.runs.push(period);
        self.next_run = period.plus(1);
        let premium = premium_of(&period.to_string());
        if self.state_of(&premium) == Some(State::Open) && self.dice.u32(..4) > 0 {
            self.does(request(&premium));
            if self.state_of(&premium) == Some(State::Sending) {
                self.does(rail_says(&premium, 1, Verdict::Paid));
            }
        }
    }

    fn state_of(&self, subject: &Tag) -> Option<State> {
        self.scenario.see(|facts| facts.row(subject)).map(|row| row.state)
    }

    fn decide_on_what_is_listed(&mut self) {
        let subjects =
            self.runs.iter().map(|period| P1.collection(*period)).chain([DifferenceEvent::subject(&P1)]);
        for subject in Vec::from_iter(subjects) {
            if self.state_of(&subject) == Some(State::JoinedLate) && self.dice.u32(..4) > 0 {
                let name = if self.dice.u32(..4) == 0 { "do-not-bill" } else { "bill" };
                self.does(act(&subject, Action::named(name)));
            }
        }
    }

    /// Those that were billed, or those that were waived, from the events as they are stored.
    fn covers(&self, waived: bool) -> Vec<Cover> {
        let names =
            if waived { ["ArrivalNotBilled", "CoverWaived"] } else { ["PremiumFellDue", "CoverCharged"] };
        let events = self.scenario.events().filter(|event| names.contains(&&*event.name));
        let data = events.map(|event| serde_json::from_str::<serde_json::Value>(&event.data).unwrap());
        data.filter_map(|data| serde_json::from_value(data["cover"].clone()).ok()).collect()
    }

    fn is_taken_over(&self, date: Date, instalment: Date, billed: &[Cover]) -> bool {
        let (first, start) = (self.runs.first().copied().unwrap_or(self.next_run), self.calendar.start);
        match self.paid_until {
            Some(paid) => date > paid,
            None => {
                start >= day(ENTERED)
                    || Period::of(instalment) >= first
                    || billed.iter().any(|it| it.from <= date)
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        let statement = self.scenario.see(|facts| view(facts, &P1, None));
        let (billed, waived) = (self.covers(false), self.covers(true));
        let holding =
            |covers: &[Cover], date| covers.iter().filter(|it| (it.from..=it.to).contains(&date)).count();
        let days = || self.calendar.days().take_while(|day| day.date < self.next_run.plus(30).day(1));
        let mut unbilled = Vec::new();
        for day in days() {
            let decided = holding(&billed, day.date) + holding(&waived, day.date);
            if decided > 1 {
                return Err(format!("{} is billed or waived twice", day.date));
            }
            let has_passed = Period::of(day.instalment) < self.next_run;
            let is_owed =
                day.is_insured && has_passed && self.is_taken_over(day.date, day.instalment, &billed);
            unbilled.extend((is_owed && decided == 0).then_some(day));
        }
        let price = Calendar::price(days().filter(|day| holding(&billed, day.date) > 0));
        let paid: i64 =
            statement.lines.iter().filter(|it| it.kind == LineKind::Payment).map(|it| it.amount_cents).sum();
        if statement.balance_cents != price + self.added_cents + paid {
            return Err(format!(
                "the balance is {}, and not {}",
                statement.balance_cents,
                price + self.added_cents + paid
            ));
        }
        // Whatever is owed is in a premium that is open, or waits for the next.
        let in_premiums = |facts: &Facts| {
            let open = facts.premiums_of(&P1)?.into_iter().filter(|it| it.stage() != Stage::Paid);
            Ok((open.map(|it| it.amount.cents).sum::<i64>(), facts.policy(&P1)?.balance_cents))
        };
        let (open, waiting) = self.scenario.see(in_premiums);
        if open + waiting != statement.balance_cents || (open > 0 && waiting < 0) {
            return Err(format!(
                "{open} is open and {waiting} waits, with a balance of {}",
                statement.balance_cents
            ));
        }
        // Each is listed at what it would add by itself, so together they may be a cent off for each.
        let listed: i64 = statement.undecided.iter().map(|it| it.cents).sum();
        let all =
            Calendar::price(days().filter(|day| holding(&billed, day.date) > 0).chain(unbilled)) - price;
        if !self.lapsed && (all - listed).abs() >= statement.undecided.len().max(1) as i64 {
            return Err(format!("{listed} is listed, and {all} is not billed"));
        }
        let again = self.scenario.see(|facts| Ok(compare(facts, &P1, &[])?.len()));
        if again > 0 { Err("a second comparison finds something".into()) } else { Ok(()) }
    }
}

#[test]
fn a_naive_model_agrees_after_any_changes_between_any_runs() {
    for seed in SEEDS {
        let mut story = Story::new(seed);
        for _ in 0..STEPS {
            story.step();
            if let Err(finding) = story.check() {
                story.scenario.events().for_each(|it| eprintln!("{} {} {}", it.subject, it.name, it.data));
                panic!("seed {seed}: {finding}");
            }
        }
    }
}
