//! Cover that no run billed may have been billed elsewhere, so it goes on a list for an admin.

use super::{
    events::{ArrivalEvent, Difference, DifferenceEvent, on_row},
    ledger::{Account, assumes_takeover},
};
use crate::{
    domain::{
        AccountEvent, Cover, Exclusion, KnownRestores, Policy, PolicyId, RunProgress, ScheduledRun,
        SubjectIds,
    },
    payments::RestoreDoubts,
};

use chrono::Days;
use engine::{Date, Event, Facts, Family, Money, Period, Result, Stream, in_order};

/// Owed days of one period's instalment that are not billed.
pub(super) struct Gap {
    period: Period,
    cover: Cover,
    /// Its run is still to come to the policy, or a worker is about to bill it.
    is_coming: bool,
}

impl Account<'_> {
    /// The first day that Owed answers for. `None` while no run is planned.
    fn takes_over(&self) -> Result<Option<Date>> {
        let (policy, schedule, start) = (&self.policy, &self.schedule, self.policy.terms.starts_on);
        let Some(first) = schedule.started().next().or(schedule.plan.map(|(from, _)| from)) else {
            return Ok(None);
        };
        let day_of = |position| match position {
            0 => Ok(self.facts.today()),
            _ => self.facts.stamp(position).map(|stamp| self.facts.settings.day(stamp.at)),
        };
        // Most policies began before the store did, which spares a read for each.
        let is_assumed = || -> Result<bool> {
            Ok(assumes_takeover(&policy.terms, day_of(policy.issued.min(1))?)
                || assumes_takeover(&policy.terms, day_of(policy.issued)?))
        };
        if Period::of(start) >= first || !is_assumed()? {
            return Ok(Some(start));
        }
        let before_it = |run: &ScheduledRun| run.started.is_some_and(|it| it < in_order(policy.issued));
        let mut its_first =
            schedule.runs.iter().rfind(|(_, run)| before_it(run)).map_or(first, |(period, _)| *period);
        // A restore may have lost the policy together with several runs that billed it.
        let was_lost = |period: Period| {
            let started = schedule.runs.get(&period).and_then(|run| run.started);
            let restores = self.facts.settings.restores();
            restores.iter().any(|restore| period <= restore.through && Some(restore.position) < started)
        };
        while its_first > first && was_lost(its_first) && was_lost(its_first.plus(-1)) {
            its_first = its_first.plus(-1);
        }
        Ok(self.billed.iter().map(|billed| billed.cover.from).chain([policy.first_day_from(its_first)]).min())
    }

    /// In order, up to the periods whose runs lie ahead.
    pub(super) fn gaps(&self) -> Result<Vec<Gap>> {
        let (policy, mut gaps) = (&self.policy, Vec::new());
        let Some((from, ahead)) = self.takes_over()?.zip(self.schedule.first_ahead()) else {
            return Ok(gaps);
        };
        for stretch in self.unbilled(policy, from, policy.first_day_from(ahead) - Days::new(1)) {
            let mut from = stretch.from;
            while from <= stretch.to {
                let period = policy.period_of(from);
                let next = policy.first_day_from(period.plus(1));
                let cover = Cover { from, to: stretch.to.min(next - Days::new(1)) };
                gaps.push(Gap { period, cover, is_coming: self.is_coming(period)? });
                from = next;
            }
        }
        Ok(gaps)
    }

    fn collection(&self, period: Period) -> Option<&Stream<'_>> {
        self.collections.iter().find(|stream| stream.tag.period() == Some(period))
    }

    /// Nobody can tell whether a run that is billing has come to a policy yet. So an instalment is left to it only if
    /// the run would have billed it before this change too.
    fn is_coming(&self, period: Period) -> Result<bool> {
        let Some(run) = self.schedule.runs.get(&period) else { return Ok(false) };
        let Some((started, stream)) = run.started.zip(self.collection(period)) else { return Ok(true) };
        if !stream.events.is_empty() {
            use ArrivalEvent::{BillingFailed, FirstPremiumOwed};
            return Ok(matches!(
                ArrivalEvent::latest(stream)?,
                Some(FirstPremiumOwed { .. } | BillingFailed { .. })
            ));
        }
        let would_bill =
            |before: &Policy| before.issued < started && self.to_bill(before, period, false).is_ok();
        Ok(self.before.as_ref().is_some_and(would_bill)
            && !RunProgress::fold(&self.facts.stream(&RunProgress::subject(period))?)?.finished)
    }

    /// Whether a run will bill the policy again.
    pub(super) fn bills_more(&self, gaps: &[Gap]) -> bool {
        let policy = &self.policy;
        let from = self.schedule.first_ahead().map_or(Date::MIN, |ahead| policy.first_day_from(ahead));
        let lies_ahead = policy.last_day().is_none_or(|last| !self.unbilled(policy, from, last).is_empty());
        !policy.lapsed && (lies_ahead || gaps.iter().any(|gap| gap.is_coming))
    }

    /// Lists each gap as the premium that its run did not bill. What cannot be one is added to `others`. While the
    /// policy is lapsed, nothing is listed that was not before.
    pub(super) fn list_instalments(
        &self,
        mut gaps: Vec<Gap>,
        row: &Stream,
        others: &mut Vec<Difference>,
    ) -> Result<Vec<Event>> {
        use ArrivalEvent::*;
        gaps.retain(|gap| !gap.is_coming);
        let (policy, at, mut events) = (&self.policy, self.facts.now, Vec::new());
        for stream in &self.collections {
            let (Some(period), latest) = (stream.tag.period(), ArrivalEvent::latest(stream)?) else {
                continue;
            };
            let listed = latest.and_then(ArrivalEvent::listed);
            let is_free = stream.events.is_empty()
                || matches!(latest, Some(ArrivalNotBilled { exclusion: Some(_), .. }));
            if listed.is_none() && (policy.lapsed || !is_free) {
                continue;
            }
            let gap = gaps.iter().position(|gap| gap.period == period).map(|index| gaps.remove(index));
            // A lost run may have collected a balance alone, which only billing its row can find out.
            let stays = self.facts.settings.gap_before_run(period).is_some()
                && ArrivalEvent::stands_for_its_run(stream)?;
            let cents = gap.map(|gap| self.pricing(policy)(gap.cover)).or(stays.then_some(0));
            let amount = cents.map(|cents| self.money(cents));
            let happened = match amount {
                _ if amount == listed => continue,
                None => {
                    let why = policy.instalment(period).err().unwrap_or(Exclusion::PaidUp);
                    ArrivalNotBilled { exclusion: Some(why), cover: None }
                }
                Some(amount) if latest.is_some() => InstalmentListedAgain { amount, at },
                Some(amount) => self.first_listing(period, amount)?,
            };
            events.push(happened.on(&stream.tag));
        }
        let listed = DifferenceEvent::open(row)?;
        gaps.retain(|gap| !policy.lapsed || listed.iter().any(|it| it.cover.overlaps(gap.cover)));
        let (mut pricing, mut stretches) = (self.pricing(policy), Vec::<Difference>::new());
        for Gap { cover, .. } in gaps {
            let cents = pricing(cover);
            match stretches.last_mut().filter(|last| last.cover.to + Days::new(1) == cover.from) {
                Some(last) => (last.cover.to, last.cents) = (cover.to, last.cents + cents),
                None => stretches.push(Difference { cover, cents }),
            }
        }
        others.extend(stretches);
        Ok(events)
    }

    fn first_listing(&self, period: Period, amount: Money) -> Result<ArrivalEvent> {
        let (policy, at) = (&self.policy, self.facts.now);
        let started = self.schedule.runs.get(&period).and_then(|run| run.started).unwrap_or_default();
        if in_order(policy.issued) > started {
            let is_first = self.before.is_none()
                && policy.instalment(period).is_ok()
                && Some(Period::of(policy.terms.starts_on)) == self.schedule.started().next_back();
            return Ok(match is_first {
                true => ArrivalEvent::FirstPremiumOwed { amount, at },
                false => ArrivalEvent::PolicyJoinedLate { amount, at },
            });
        }
        // The period's report takes it out of the line in which its run counted it.
        let then = self.stream.events.iter().copied().filter(|event| in_order(event.position) < started);
        let then = Policy::fold(&Stream::new(&self.stream.tag, then))?;
        let why = then.iter().chain(&self.before).find_map(|policy| policy.instalment(period).err());
        Ok(ArrivalEvent::InstalmentLeftOut {
            why: why.unwrap_or(Exclusion::PaidUp),
            amount,
            at,
            terms_lost: false,
        })
    }

    pub(super) fn list_differences(
        &self,
        row: &Stream,
        differences: Vec<Difference>,
    ) -> Result<Option<Event>> {
        let (currency, at) = (self.policy.terms.currency, self.facts.now);
        let happened = match () {
            _ if DifferenceEvent::open(row)? == differences => return Ok(None),
            _ if differences.is_empty() => DifferenceEvent::DifferencesCleared {},
            _ => DifferenceEvent::DifferencesListed { differences, currency, at },
        };
        Ok(Some(on_row(happened, row, &self.policy.id)))
    }

    /// An admin's decision on all of a policy's differences. `None` if there are none.
    pub fn decide_differences(facts: &Facts, policy: &PolicyId, bill: bool) -> Result<Option<Vec<Event>>> {
        // A new schedule may have put a run over some of these days since they were listed.
        let mut events = super::compare(facts, policy, &[])?;
        let row = facts.stream(&DifferenceEvent::subject(policy))?;
        let (account, open) =
            (Account::of(facts, policy, &events)?, DifferenceEvent::open(&row.followed_by(&events))?);
        let entry = |&Difference { cover, cents }: &Difference| {
            let amount = account.money(cents);
            match account.billed.iter().any(|billed| billed.cover == cover) {
                _ if !bill => AccountEvent::CoverWaived { cover, amount },
                true => AccountEvent::CoverRepriced { cover, amount },
                false => AccountEvent::CoverCharged { cover, amount },
            }
        };
        let entries: Vec<Event> = open.iter().map(|it| entry(it).on(&policy.tag())).collect();
        events.extend(entries);
        events.extend(super::compare(facts, policy, &events)?);
        Ok((!DifferenceEvent::open(&row)?.is_empty()).then_some(events))
    }
}
