//! What a run bills one policy. For nearly all, the policy's own events say so.

use super::{balance::carry_the_balance, gap::GapFacts};
use crate::{
    domain::{
        Cover, Exclusion, GRACE_HOURS, KnownRail, Policy, PolicyFacts, PolicyId, RUN_HOUR, run_lead_days,
    },
    payments::{LostActsFacts, Premium, Transfer, TransferEvent},
    slices::account::{Account, ArrivalEvent, Difference, assumes_takeover, compare},
};
use chrono::{Days, TimeDelta};
use engine::{
    Command, Date, Decision, Facts, Family, Instant, Money, Period, Position, Result, Tag,
    business_days_after, local_time,
};

pub struct BillPolicy {
    pub policy: PolicyId,
    pub period: Period,
    pub due_at: Instant,
    /// The position at which the run started. Policies issued later are arrivals, and it skips them.
    pub started: Position,
    pub looks_back: LookBack,
    /// See [`super::overtakes`].
    pub overtakes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Billed {
    Premium(Money),
    Excluded(Exclusion),
    ArrivedLater,
}

/// The policies that may have cover which the schedule has passed over.
#[derive(Clone, Copy, Debug)]
pub enum LookBack {
    AtNone,
    /// It is the first run of a store that was created on this day.
    AtEarlierCover(Date),
    AtAll,
}

impl LookBack {
    pub fn of(facts: &Facts, period: Period) -> Result<Self> {
        let schedule = facts.schedule()?;
        let started = schedule.runs.get(&period).and_then(|run| run.started).unwrap_or(Position::MAX);
        let previous = schedule.runs.values().filter_map(|run| run.started).filter(|it| *it < started).max();
        Ok(match schedule.runs.range(..period).next_back() {
            _ if schedule.replanned > previous.unwrap_or(0) => Self::AtAll,
            None => Self::AtEarlierCover(facts.settings.day(facts.stamp(1)?.at)),
            Some((before, _)) if before.plus(1) == period => Self::AtNone,
            Some(_) => Self::AtAll,
        })
    }

    fn takes_in(self, policy: &Policy, period: Period) -> bool {
        let Self::AtEarlierCover(created) = self else { return matches!(self, Self::AtAll) };
        let first_unpaid = policy.terms.paid_until.map_or(policy.terms.starts_on, |paid| paid + Days::new(1));
        !assumes_takeover(&policy.terms, created) && first_unpaid < policy.first_day_from(period)
    }
}

impl Command for BillPolicy {
    type Outcome = Billed;

    fn decide(&self, facts: &Facts) -> Result<Decision<Billed>> {
        let (policy, subject) = (facts.policy(&self.policy)?, self.policy.collection(self.period));
        if policy.issued > self.started {
            return Decision::with([], Billed::ArrivedLater);
        }
        let stream = facts.stream(&subject)?;
        let known = match stream.of().next().transpose()? {
            Some((_, &ArrivalEvent::InstalmentLeftOut { why, .. })) => Some(Billed::Excluded(why)),
            _ => Transfer::fold(&stream)?
                .map(|it| Billed::Premium(Money { cents: it.billed_cents, ..it.amount })),
        };
        let looks_back = self.looks_back.takes_in(&policy, self.period);
        if let Some(known) = known {
            return Decision::with([], known);
        } else if facts.has_lost_its_instalments(&policy)? {
            let (why, amount) = (Exclusion::NotDue, policy.terms.premium());
            let left_out = ArrivalEvent::InstalmentLeftOut { why, amount, at: facts.now, terms_lost: true };
            return Decision::with([left_out.on(&subject)], Billed::Excluded(why));
        }
        let instalment = policy.instalment(self.period);
        let is_plain = !looks_back
            && policy.is_plain_in(self.period)
            && instalment != Err(Exclusion::PartlyPaid)
            && facts.policy_since_the_gap(&policy, self.period, self.due_at)?.len() <= 1;
        if is_plain {
            let owed = instalment.map(|cover| self.premium(facts, &policy, Some(cover), policy.price(cover)));
            return self.with_the_balance(facts, &policy, owed, &subject);
        }
        let account = Account::of(facts, &self.policy, &[])?;
        let owed = match as_before_the_restore(facts, &account, self.period, self.due_at)? {
            Some(premium) => Ok(premium),
            None => (account.to_bill(&account.policy, self.period, false))
                .map(|owed| self.premium(facts, &account.policy, Some(owed.cover), owed.cents)),
        };
        let mut billed = self.with_the_balance(facts, &account.policy, owed, &subject)?;
        billed.events.extend(compare(facts, &self.policy, &billed.events)?);
        Ok(billed)
    }
}

impl BillPolicy {
    fn premium(&self, facts: &Facts, policy: &Policy, cover: Option<Cover>, cents: i64) -> Premium {
        premium(facts, policy, self.period, cover, cents, self.due_at)
    }

    fn with_the_balance(
        &self,
        facts: &Facts,
        policy: &Policy,
        owed: Result<Premium, Exclusion>,
        subject: &Tag,
    ) -> Result<Decision<Billed>> {
        match carry_the_balance(facts, policy, self.period, self.due_at, self.overtakes, owed)? {
            Ok((premium, entries)) => {
                let billed = Billed::Premium(Money::new(premium.amount_cents, premium.currency));
                Decision::with(
                    [TransferEvent::FellDue(premium).on(subject)].into_iter().chain(entries),
                    billed,
                )
            }
            Err(why) => Decision::with([], Billed::Excluded(why)),
        }
    }
}

/// A policy with the rail that it had when the gap began, if the period's run may have been lost. That rail is asked
/// first, and a later one after it.
pub(super) fn on_its_first_rail(
    facts: &Facts,
    policy: &Policy,
    period: Period,
    due_at: Instant,
) -> Result<Policy> {
    let states = facts.policy_since_the_gap(policy, period, due_at)?;
    let first = states.first().map(|then| then.terms.rail);
    let collects = first.filter(|rail| !rail.is_some_and(KnownRail::is_paid_by_transfer));
    let mut billed_as = policy.clone();
    billed_as.terms.rail = collects.unwrap_or(policy.terms.rail);
    Ok(billed_as)
}

/// The premium that a run which was lost in a restore may have billed. A cancellation, a lapse or another rail that
/// was entered since takes effect only once its first rail has said whether it was collected.
pub(super) fn as_before_the_restore(
    facts: &Facts,
    account: &Account,
    period: Period,
    due_at: Instant,
) -> Result<Option<Premium>> {
    let states = facts.policy_since_the_gap(&account.policy, period, due_at)?;
    let mut owed =
        states.iter().filter_map(|state| Some((state, account.to_bill(state, period, false).ok()?)));
    let (Some(first), latest) = (owed.next(), owed.next_back()) else { return Ok(None) };
    let (latest, Difference { cover, cents }) = latest.unwrap_or(first);
    let mut billed_as = latest.clone();
    // Nothing is collected from one who pays by transfer, so only the later rail can have an answer.
    if !first.0.terms.rail.is_some_and(KnownRail::is_paid_by_transfer) {
        billed_as.terms.rail = first.0.terms.rail;
    }
    Ok(Some(premium(facts, &billed_as, period, Some(cover), cents, due_at)))
}

/// It is due on the policy's own collection day, and never before `earliest`.
pub(super) fn premium(
    facts: &Facts,
    policy: &Policy,
    period: Period,
    cover: Option<Cover>,
    amount_cents: i64,
    earliest: Instant,
) -> Premium {
    let (settings, rail) = (&facts.settings, policy.terms.rail.or(facts.default_rail));
    let own_day = policy.terms.collection_day.map(|day| day.due_on(period, settings.day(earliest), cover));
    let due_at = own_day.map_or(earliest, |day| local_time(settings.zone, day, RUN_HOUR).max(earliest));
    let arrives_at =
        business_days_after(settings.zone, due_at, rail.map_or(0, |rail| rail.terms().business_days_normal));
    // A bank file names the day on which to collect, and has to be at the bank before then.
    let send_at =
        (rail.is_some_and(KnownRail::goes_by_file) && facts.now < due_at).then(|| match due_at > earliest {
            true => business_days_after(settings.zone, due_at, -run_lead_days(settings, &facts.rails))
                .max(facts.now),
            false => facts.now,
        });
    Premium {
        amount_cents,
        carried_cents: 0,
        currency: policy.terms.currency,
        due_at,
        late_at: arrives_at + TimeDelta::hours(settings.number(&GRACE_HOURS)),
        cover,
        rail: policy.terms.rail,
        send_at,
    }
}
