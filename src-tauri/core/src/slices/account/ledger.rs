//! What a policy's events say has been billed, and which of its days are still to be.

use super::{
    credit::credit_subject,
    dating::{date_changes, next_instalment},
    events::{ArrivalEvent, Difference, DifferenceEvent},
};
use crate::{
    domain::{AccountEvent, Cover, Exclusion, Policy, PolicyFacts, PolicyId, Schedule, SubjectIds, Terms},
    payments::{Direction, Transfer, TransferEvent},
};
use chrono::Days;
use engine::{Currency, Date, Event, Facts, Invalid, Money, Period, Position, Result, Stream, Tag, in_order};

/// The start of the name of each payout that refunds a credit.
pub const CREDIT_PAYOUT: &str = "credit";

/// Days that a premium, or an admin's charge, has billed.
pub(super) struct BilledCover {
    pub cover: Cover,
    pub position: Position,
    /// An index into the account's premiums.
    pub premium: Option<usize>,
    pub currency: Currency,
    pub first_cents: i64,
    pub repriced_cents: i64,
    /// A difference that an admin has let go of.
    pub waived_cents: i64,
}

/// A policy's account, as it will be once the decided events are stored.
pub struct Account<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) decided: &'a [Event],
    /// Every rate of it has its day.
    pub policy: Policy,
    /// As it is stored. `None` if it is being issued.
    pub(super) before: Option<Policy>,
    /// The events that give undated rates their day.
    pub(super) dating: Vec<Event>,
    pub(super) stream: Stream<'a>,
    pub(super) schedule: Schedule,
    /// One for each run that has started, in order.
    pub(super) collections: Vec<Stream<'a>>,
    pub premiums: Vec<Transfer>,
    /// In the order in which they were billed.
    pub(super) billed: Vec<BilledCover>,
    waived: Vec<Cover>,
}

/// Whether Owed takes a policy that enters today over from its first run, and so assumes that earlier cover is paid.
pub fn assumes_takeover(terms: &Terms, today: Date) -> bool {
    terms.paid_until.is_none() && terms.starts_on < today
}

impl<'a> Account<'a> {
    /// Asks for the rows that a comparison may change too, so that they come in one read with the premiums.
    pub(super) fn with_its_rows(facts: &'a Facts<'a>, id: &PolicyId, decided: &'a [Event]) -> Result<Self> {
        let stored = facts.stream(&id.tag())?;
        if !stored.events.is_empty() {
            let credit = stored.of::<AccountEvent>().next().map(|_| credit_subject(&stored));
            _ = facts.streams([DifferenceEvent::subject(id)].into_iter().chain(credit));
        }
        Self::of(facts, id, decided)
    }
    pub fn of(facts: &'a Facts<'a>, id: &PolicyId, decided: &'a [Event]) -> Result<Self> {
        let (stored, schedule) = (facts.stream(&id.tag()), facts.schedule());
        let (stored, schedule) = (stored?, schedule?);
        let (before, stream) = (Policy::fold(&stored)?, stored.followed_by(decided));
        let policy = Policy::fold(&stream)?.ok_or_else(|| Invalid::UnknownId(id.to_string()))?;
        let subjects = Vec::from_iter(schedule.started().map(|period| id.collection(period)));
        let mut account = Self {
            facts,
            decided,
            policy,
            before,
            dating: Vec::new(),
            stream,
            schedule,
            collections: Vec::new(),
            premiums: Vec::new(),
            billed: Vec::new(),
            waived: Vec::new(),
        };
        account.collections = account.streams(subjects)?;
        account.read_premiums()?;
        let Self { policy, before, schedule, billed, .. } = &mut account;
        let next = |policy: &Policy, position| next_instalment(policy, schedule, billed, position);
        before.iter_mut().for_each(|before| _ = date_changes(before, next));
        account.dating = date_changes(policy, next);
        account.read_decisions()?;
        Ok(account)
    }

    /// A policy that is being issued has no other subjects yet, so an import reads none.
    pub(super) fn streams(&self, subjects: Vec<Tag>) -> Result<Vec<Stream<'a>>> {
        let stored = match self.before {
            Some(_) => self.facts.streams(subjects)?,
            None => subjects.iter().map(|subject| Stream::new(subject, [])).collect(),
        };
        Ok(stored.iter().map(|stream| stream.followed_by(self.decided)).collect())
    }

    fn read_premiums(&mut self) -> Result<()> {
        for stream in &self.collections {
            let Some(premium) = Transfer::fold(stream)? else { continue };
            let fell_due = stream.of::<TransferEvent>().flatten().next();
            let position = in_order(fell_due.map_or(0, |(event, _)| event.position));
            self.billed.extend(premium.cover.map(|cover| BilledCover {
                cover,
                position,
                premium: Some(self.premiums.len()),
                currency: premium.amount.currency,
                first_cents: premium.billed_cents - premium.carried_cents,
                repriced_cents: 0,
                waived_cents: 0,
            }));
            self.premiums.push(premium);
        }
        Ok(())
    }

    fn read_decisions(&mut self) -> Result<()> {
        for member in self.stream.of::<AccountEvent>() {
            let (event, happened) = member?;
            let known = |cover| self.billed.iter().position(|billed| billed.cover == cover);
            match *happened {
                AccountEvent::CoverCharged { cover, amount } => self.billed.push(BilledCover {
                    cover,
                    position: in_order(event.position),
                    premium: None,
                    currency: amount.currency,
                    first_cents: amount.cents,
                    repriced_cents: 0,
                    waived_cents: 0,
                }),
                AccountEvent::CoverRepriced { cover, amount } => known(cover)
                    .into_iter()
                    .for_each(|index| self.billed[index].repriced_cents += amount.cents),
                AccountEvent::CoverWaived { cover, amount } => match known(cover) {
                    Some(index) => self.billed[index].waived_cents += amount.cents,
                    None => self.waived.push(cover),
                },
                _ => {}
            }
        }
        self.billed.sort_by_key(|billed| billed.position);
        for stream in &self.collections {
            if let Some(ArrivalEvent::ArrivalNotBilled { exclusion: None, cover }) =
                ArrivalEvent::latest(stream)?
            {
                self.waived.extend(cover.or_else(|| self.policy.cover_of(stream.tag.period()?)));
            }
        }
        Ok(())
    }

    pub(super) fn money(&self, cents: i64) -> Money {
        Money::new(cents, self.policy.terms.currency)
    }

    /// The stretches of these days that are insured, and neither paid outside, billed nor waived.
    pub(super) fn unbilled(&self, policy: &Policy, from: Date, to: Date) -> Vec<Cover> {
        let Terms { starts_on, paid_until, .. } = policy.terms;
        let from = from.max(paid_until.map_or(starts_on, |paid| starts_on.max(paid + Days::new(1))));
        let cover = Cover::between(from, policy.last_day().map_or(to, |last| last.min(to)));
        let decided = self.billed.iter().map(|billed| billed.cover).chain(self.waived.iter().copied());
        cover.map(|cover| cover.without(decided)).unwrap_or_default()
    }

    /// Prices further days, after all that are billed.
    pub(super) fn pricing<'p>(&self, policy: &'p Policy) -> impl FnMut(Cover) -> i64 + use<'p> {
        let mut pricing = policy.pricing();
        self.billed.iter().for_each(|billed| _ = pricing(billed.cover));
        pricing
    }

    /// What a period's premium would be for, by the terms of this policy or an earlier state of it. Only an admin
    /// bills the rest of an instalment that is `partly_paid`.
    pub fn to_bill(
        &self,
        policy: &Policy,
        period: Period,
        partly_paid: bool,
    ) -> Result<Difference, Exclusion> {
        let Cover { from, to } = match policy.instalment(period) {
            Err(why @ Exclusion::PartlyPaid) if partly_paid => policy.cover_of(period).ok_or(why)?,
            instalment => instalment?,
        };
        let cover = *self.unbilled(policy, from, to).first().ok_or(Exclusion::PaidUp)?;
        Ok(Difference { cover, cents: self.pricing(policy)(cover) })
    }

    /// The days that a period's row lists, even while the policy is lapsed.
    pub fn listed_in(&self, period: Period) -> Option<Cover> {
        let Cover { from, to } = self.policy.cover_of(period)?;
        self.unbilled(&self.policy, from, to).first().copied()
    }

    /// Every payout that concerns the policy.
    pub fn payouts(&self) -> Result<Vec<Transfer>> {
        let concerning = self.policy.id.concerning_tag();
        let stored = self.facts.tagged(&concerning)?.events;
        let openings =
            stored.into_iter().chain(self.decided.iter().filter(|it| it.tags.contains(&concerning)));
        let subjects = openings.map(|event| event.subject.clone());
        let streams =
            self.streams(subjects.filter(|it| Direction::of(it) == Some(Direction::PayOut)).collect())?;
        streams.iter().filter_map(|stream| Transfer::fold(stream).transpose()).collect()
    }
}

pub(super) fn refunds_a_credit(payout: &Tag) -> bool {
    payout.name().split('-').next() == Some(CREDIT_PAYOUT)
}

/// A yearly policy may be paid up for a year or two.
const MONTHS_AHEAD_MAX: i32 = 36;

/// A premium that a run is still to bill.
#[derive(Clone, Debug, serde::Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct NextPremium {
    pub period: Period,
    pub due_on: Date,
    /// With today's balance in it.
    pub amount: Money,
}

/// The first premium that a run from this period on will bill, if runs are on this day of the month.
pub fn next_premium(
    facts: &Facts,
    policy: &Policy,
    decided: &[Event],
    from: Period,
    run_day: u32,
) -> Result<Option<NextPremium>> {
    let account = (!policy.is_plain_in(from)).then(|| Account::of(facts, &policy.id, decided)).transpose()?;
    let (policy, from) =
        (account.as_ref().map_or(policy, |it| &it.policy), from.max(Period::of(policy.terms.starts_on)));
    Ok(from.through(from.plus(MONTHS_AHEAD_MAX)).find_map(|period| {
        let owed = match &account {
            Some(account) => account.to_bill(policy, period, false),
            None => policy.instalment(period).map(|cover| Difference { cover, cents: policy.price(cover) }),
        };
        let (cover, cents) = match owed {
            Ok(owed) => (Some(owed.cover), owed.cents),
            Err(why) if policy.balance_cents > 0 && policy.bills_a_balance_alone(period, why) => (None, 0),
            Err(_) => return None,
        };
        let run_day = period.day(run_day);
        Some(NextPremium {
            period,
            due_on: policy.terms.collection_day.map_or(run_day, |day| day.due_on(period, run_day, cover)),
            amount: Money::new((cents + policy.balance_cents).max(0), policy.terms.currency),
        })
    }))
}
