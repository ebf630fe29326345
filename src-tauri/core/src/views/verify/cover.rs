//! From the day Owed takes a policy over, each day of cover is billed once at its own rate, paid outside, waived or
//! on a list. This goes through the days one by one, and shares no arithmetic with billing.

use super::{Breach, Finding, Halt};
use crate::{
    domain::{AccountEvent, Cover, KnownRestores, Policy, PolicyId, Schedule, SubjectIds},
    payments::TransferEvent,
    slices::account::{ArrivalEvent, Difference, DifferenceEvent},
};
use chrono::{Datelike, Days, Months};
use engine::{
    Date, Event, Instant, Period, Position, Result, Settings, Stream, Tag, day_in_words,
    store::{Commit, Snapshot},
};
use std::collections::BTreeMap;

/// Each policy is read with all its premiums, so that a page holds about this many subjects.
const SUBJECTS_PER_PAGE: usize = 16_384;

#[derive(Default)]
pub(super) struct Covers {
    schedule: Vec<Event>,
    finished: Vec<Period>,
    /// The last position and the time of each commit that issued policies.
    issues: BTreeMap<Position, Instant>,
    settings: Vec<Event>,
    opened: bool,
}

/// Days that are accounted for.
struct Stretch {
    cover: Cover,
    /// What they were billed at in the end. `None` where the price is not ours to check.
    cents: Option<i64>,
    is_billed: bool,
    /// How far above its price it may stand, because that much was paid back.
    paid_back_cents: i64,
    /// Its price in cents, and how many instalments have a part in it.
    worth: f64,
    instalments: i64,
}

impl Stretch {
    fn listed(cover: Cover) -> Self {
        Self { cover, cents: None, is_billed: false, paid_back_cents: 0, worth: 0.0, instalments: 0 }
    }

    fn billed(cover: Cover, cents: Option<i64>) -> Self {
        Self { cents, is_billed: true, ..Self::listed(cover) }
    }
}

impl Covers {
    /// Sees every event in the order of the log.
    pub fn in_order(&mut self, event: &Event, commit: &Commit) {
        match (&*event.name, event.subject.kind()) {
            ("PolicyIssued", _) => _ = self.issues.insert(commit.last_position, commit.stamp.at),
            ("CollectionRunBilled", _) => self.finished.extend(event.subject.period()),
            ("CollectionRunProgressed", _) => {}
            ("AccountsOpened", _) => self.opened = true,
            (_, "run" | "schedule") => self.schedule.push(event.clone()),
            (_, "settings") => self.settings.push(event.clone()),
            _ => {}
        }
    }

    /// `given_back_cents` is what the payouts of each premium come to.
    pub async fn check(
        &self,
        snapshot: &mut Snapshot,
        given_back_cents: &BTreeMap<Tag, i64>,
    ) -> Result<(), Halt> {
        let settings = crate::domain::settings_from(&Stream::new(&Settings::subject(), &self.settings))?;
        // A store of 0.1.0 makes this promise once a worker has listed the differences of its past.
        if settings.began_without_accounts() && !self.opened {
            return Ok(());
        }
        let schedule = Schedule::fold(&Stream::new(&Schedule::tag(), &self.schedule))?;
        let (periods, mut after) = (Vec::from_iter(schedule.started()), Tag::from("policy:"));
        loop {
            let mut page =
                snapshot.subjects_in_order(Some(&after), SUBJECTS_PER_PAGE / (periods.len() + 1)).await?;
            page.retain(|(subject, _)| subject.kind() == "policy");
            let Some((last, _)) = page.last() else { return Ok(()) };
            after = last.clone();
            let subjects_of = |id: PolicyId| {
                let collections = periods.iter().map(|period| id.collection(*period));
                Vec::from_iter(collections.chain([DifferenceEvent::subject(&id)]))
            };
            let subjects: Vec<Vec<Tag>> =
                page.iter().filter_map(|(it, _)| it.policy()).map(subjects_of).collect();
            let loaded = snapshot.subjects(&subjects.concat()).await?;
            for ((subject, own), subjects) in page.iter().zip(&subjects) {
                let own = own.stream(subject);
                let Some(policy) = Policy::fold(&own)?.filter(|it| it.cancellation.is_none() && !it.erased)
                else {
                    continue;
                };
                let others: Vec<Stream> = subjects.iter().map(|it| loaded[it].stream(it)).collect();
                let entered = self.issues.range(policy.issued..).next().map(|(_, at)| settings.day(*at));
                let walk =
                    Walk { covers: self, schedule: &schedule, policy: &policy, entered, others: &others };
                let broken = |(breach, what): (Breach, String)| Finding::about(subject, breach, &what);
                walk.check(stretches(&policy, &own, &others, given_back_cents).map_err(broken)?)
                    .map_err(broken)?;
            }
        }
    }
}

type Broken = (Breach, String);

fn stretches(
    policy: &Policy,
    own: &Stream,
    others: &[Stream],
    given_back_cents: &BTreeMap<Tag, i64>,
) -> Result<Vec<Stretch>, Broken> {
    let (mut stretches, mut carried_cents) = (Vec::new(), 0);
    for stream in others {
        let mut events = stream.of::<TransferEvent>().flatten().map(|(_, happened)| happened);
        let Some(TransferEvent::FellDue(premium)) = events.next() else { continue };
        let (price, mut amount) = (premium.amount_cents - premium.carried_cents, premium.amount_cents);
        let (mut is_checked, mut taken_back) = (premium.currency == policy.terms.currency, 0);
        for happened in events {
            match happened {
                TransferEvent::Adjusted { amount: now } => amount = now.cents,
                TransferEvent::PartlyReturned { amount } => taken_back = amount.cents.max(taken_back),
                TransferEvent::Withdrawn { .. } | TransferEvent::WrittenOff {} => is_checked = false,
                _ => {}
            }
        }
        carried_cents += amount - price;
        stretches.extend(premium.cover.map(|cover| Stretch {
            paid_back_cents: taken_back + given_back_cents.get(&stream.tag).copied().unwrap_or(0),
            ..Stretch::billed(cover, is_checked.then_some(price))
        }));
    }
    let mut differences = Vec::new();
    for (_, entry) in own.of::<AccountEvent>().flatten() {
        match *entry {
            AccountEvent::CoverCharged { cover, amount } => stretches.push(Stretch::billed(
                cover,
                (amount.currency == policy.terms.currency).then_some(amount.cents),
            )),
            AccountEvent::CoverRepriced { cover, amount } | AccountEvent::CoverWaived { cover, amount } => {
                differences.push(Difference { cover, cents: amount.cents })
            }
            AccountEvent::BalanceCarried { amount, .. } => carried_cents -= amount.cents,
            _ => {}
        }
    }
    differences.extend(others.iter().flat_map(|stream| DifferenceEvent::open(stream).unwrap_or_default()));
    for Difference { cover, cents } in differences {
        match stretches.iter_mut().find(|stretch| stretch.is_billed && stretch.cover == cover) {
            Some(billed) => billed.cents = billed.cents.map(|known| known + cents),
            None => stretches.push(Stretch::listed(cover)),
        }
    }
    match carried_cents {
        0 => Ok(stretches),
        _ => Err((Breach::Unexplained, "has premiums whose amounts its account does not explain".into())),
    }
}

struct Walk<'a> {
    covers: &'a Covers,
    schedule: &'a Schedule,
    policy: &'a Policy,
    entered: Option<Date>,
    others: &'a [Stream<'a>],
}

impl Walk<'_> {
    fn check(&self, mut stretches: Vec<Stretch>) -> Result<(), Broken> {
        let policy = self.policy;
        let waived = self.others.iter().filter_map(|stream| match ArrivalEvent::latest(stream) {
            Ok(Some(ArrivalEvent::ArrivalNotBilled { exclusion: None, cover })) => *cover,
            _ => None,
        });
        stretches.extend(waived.map(Stretch::listed));
        stretches.sort_by_key(|stretch| stretch.cover);
        let billed = Vec::from_iter(stretches.iter().filter(|it| it.is_billed).map(|it| it.cover));
        if let Some(pair) = billed.windows(2).find(|pair| pair[1].from <= pair[0].to) {
            return Err((Breach::MovedTwice, format!("was billed twice for {}", day_in_words(pair[1].from))));
        }
        let last_run = self.covers.finished.iter().max().map(|period| period.day(31));
        let last = last_run.max(billed.last().map(|cover| cover.to)).unwrap_or(Date::MIN);
        for (from, to, days) in instalments(policy).take_while(|(from, ..)| *from <= last) {
            let is_demanded = self.is_demanded(Period::of(from));
            let mut here: Vec<&mut Stretch> =
                stretches.iter_mut().filter(|it| it.cover.overlaps(Cover { from, to })).collect();
            if !is_demanded && here.is_empty() {
                continue;
            }
            here.iter_mut().for_each(|stretch| stretch.instalments += 1);
            let to = policy.last_day().map_or(to, |last| last.min(to));
            for day in from.iter_days().take_while(|day| *day <= to) {
                let mut is_known = !is_demanded || Some(day) <= policy.terms.paid_until;
                for stretch in here.iter_mut().filter(|it| (it.cover.from..=it.cover.to).contains(&day)) {
                    stretch.worth += policy.rates.on(day).premium_cents as f64 / days as f64;
                    is_known = true;
                }
                if !is_known {
                    let what =
                        format!("has cover from {} that is neither billed nor on a list", day_in_words(day));
                    return Err((Breach::CoverUnaccounted, what));
                }
            }
        }
        // Each instalment is rounded by less than a cent.
        let is_off = |it: &&Stretch| {
            let (cents, slack) = (it.cents.unwrap_or_default() as f64, it.instalments as f64 + 0.001);
            it.cents.is_some()
                && !(it.worth - slack..it.worth + slack + it.paid_back_cents as f64).contains(&cents)
        };
        stretches.iter().find(is_off).map_or(Ok(()), |it| {
            Err((
                Breach::CoverUnaccounted,
                format!("is not billed at its own rate for the cover {}", it.cover),
            ))
        })
    }

    /// Whether each day of the instalments that start in a period must be in some stretch by now.
    fn is_demanded(&self, period: Period) -> bool {
        let (policy, runs, finished) = (self.policy, &self.schedule.runs, &self.covers.finished);
        let Some(first) = self.schedule.started().next() else { return false };
        let started = |period: &Period| runs.get(period).and_then(|run| run.started).unwrap_or(0);
        let before_it = self.schedule.started().rfind(|period| started(period) < policy.issued);
        let from_the_start = policy.terms.paid_until.is_some()
            || Some(policy.terms.starts_on) >= self.entered
            || Period::of(policy.terms.starts_on) >= first;
        if policy.lapsed || !(from_the_start || period >= before_it.unwrap_or(first)) {
            return false;
        } else if !runs.contains_key(&period) {
            // The next run lists what a change of schedule has passed over.
            return finished.iter().any(|later| *later > period && started(later) > self.schedule.replanned);
        }
        let own = self.others.iter().find(|stream| stream.tag.period() == Some(period));
        let has_a_row = match own.map(ArrivalEvent::latest) {
            Some(Ok(Some(ArrivalEvent::ArrivalNotBilled { exclusion, cover }))) => {
                exclusion.is_none() && cover.is_none()
            }
            latest => matches!(latest, Some(Ok(Some(_)))),
        };
        finished.contains(&period) && !has_a_row
    }
}

/// The first and last day of each instalment, and its length had no new frequency cut it short.
fn instalments(policy: &Policy) -> impl Iterator<Item = (Date, Date, i64)> {
    let start = policy.terms.starts_on;
    let on_day = |month: Date, day: u32| (1..=day).rev().find_map(|day| month.with_day(day)).unwrap_or(month);
    let (mut from, mut day, mut frequency) = (start, start.day(), policy.rates.on(start).frequency);
    std::iter::from_fn(move || {
        if policy.rates.on(from).frequency != frequency {
            frequency = policy.rates.on(from).frequency;
            day = if on_day(from, start.day()) == from { start.day() } else { from.day() };
        }
        let next = on_day(from.with_day(1)? + Months::new(frequency.months() as u32), day);
        let changes =
            policy.rates.later.iter().filter(|(on, rate)| *on > from && rate.frequency != frequency);
        let until = changes.map(|(on, _)| *on).fold(next, Date::min);
        let began = std::mem::replace(&mut from, until);
        Some((began, until - Days::new(1), (next - began).num_days()))
    })
}
