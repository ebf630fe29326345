//! The advance notice of SEPA debits: which debit it names, and that no debit comes before its period is over.

use super::{
    events::NoticeEvent,
    settings::{ADVANCE_DAYS, SEND_NOTICES},
    state::{Notice, NoticeStage},
    topic::Topic,
};
use crate::{
    domain::{GRACE_HOURS, KnownRail, Policy, PolicyFacts, RUN_HOUR, RunProgress, SubjectIds, run_lead_days},
    payments::{Stage, Transfer, TransferEvent},
    slices::account::{ArrivalEvent, next_premium},
};
use chrono::Days;
use engine::{
    Context, Date, Event, Facts, Family, Money, Period, Position, RecordId, Result, Stream,
    business_days_after, deadline, local_time,
};

pub(super) fn needs_advance_notice(facts: &Facts, policy: &Policy) -> bool {
    policy.terms.rail.or(facts.default_rail).is_some_and(|rail| rail.terms().needs_advance_notice)
}

/// Whether the holder has yet to be told of their next debit.
pub(super) fn awaits_its_advance_notice(facts: &Facts, policy: &Policy) -> Result<bool> {
    if !facts.settings.is_on(&SEND_NOTICES) || !needs_advance_notice(facts, policy) {
        return Ok(false);
    }
    let notice = Notice::fold(&facts.stream(&Topic::Debits.subject(&policy.id.tag()))?)?;
    Ok(notice.is_some_and(|notice| !matches!(notice.stage, NoticeStage::Done | NoticeStage::Withdrawn(_))))
}

/// The first day for a debit whose notice goes out today.
pub(super) fn first_debit_day(context: &Context) -> Date {
    context.today() + Days::new(context.settings.number(&ADVANCE_DAYS) as u64)
}

/// One piece of news for the holder, from when it fell due until it went out.
struct Round {
    opened: Position,
    is_first: bool,
    /// Once it has gone out, the first day for a debit. One that 0.1.0 sent holds none back.
    debits_from: Option<Date>,
}

impl Round {
    fn all(stream: &Stream) -> Vec<Self> {
        use NoticeEvent::*;
        let mut rounds: Vec<Self> = Vec::new();
        for (event, happened) in stream.of().flatten() {
            match (happened, rounds.last_mut()) {
                (NoticeFellDueAgain { .. }, Some(Self { debits_from: None, .. })) => {}
                (NoticeFellDue { .. } | NoticeFellDueAgain { .. }, _) => rounds.push(Self {
                    opened: event.position,
                    is_first: matches!(happened, NoticeFellDue { .. }),
                    debits_from: None,
                }),
                (NoticeSent { debits_from, .. } | NoticePosted { debits_from, .. }, Some(round)) => {
                    round.debits_from = Some(debits_from.unwrap_or_default())
                }
                (NoticeBounced { .. }, Some(round)) => round.debits_from = None,
                (NoticeWithdrawn { .. }, _) => _ = rounds.pop_if(|round| round.debits_from.is_none()),
                _ => {}
            }
        }
        rounds
    }

    /// Later news does not concern a premium that was billed before it, or one before the month of a new rate.
    fn concerns(&self, policy: &Policy, premium: &Stream) -> bool {
        let billed = premium.of::<TransferEvent>().flatten().next().map_or(0, |(event, _)| event.position);
        self.is_first || (billed > self.opened && premium.tag.period() >= first_period_of_its_rate(policy))
    }
}

fn first_period_of_its_rate(policy: &Policy) -> Option<Period> {
    policy.rates.effective_from.map(|day| policy.period_of(day))
}

/// A retry is of a debit that was announced.
pub(super) fn veto(facts: &Facts, premium: &Transfer, _: RecordId) -> Result<Option<Vec<Event>>> {
    let rail = premium.route().or(facts.default_rail).filter(|rail| rail.terms().needs_advance_notice);
    let Some(rail) = rail.filter(|_| facts.settings.is_on(&SEND_NOTICES) && premium.attempts_made() == 0)
    else {
        return Ok(None);
    };
    let (settings, mut rounds) =
        (&facts.settings, Round::all(&facts.stream(&Topic::Debits.subject(&premium.policy.tag()))?));
    let dated = settings.day(premium.due_at).max(facts.today());
    rounds.retain(|round| round.debits_from.is_none_or(|first| first > dated));
    if rounds.is_empty() {
        return Ok(None);
    }
    let (policy, stream) = (facts.policy(&premium.policy)?, facts.stream(&premium.subject)?);
    let concerned = rounds.iter().filter(|round| round.concerns(&policy, &stream));
    // A notice that has not gone out allows no earlier day than one that goes today. It is looked at again then.
    let first = concerned.map(|round| round.debits_from.unwrap_or(first_debit_day(facts))).max();
    Ok(first.map(|first| {
        let until = local_time(settings.zone, first, RUN_HOUR);
        let days = run_lead_days(settings, &[rail]) + rail.terms().business_days_normal;
        let late_at =
            deadline(business_days_after(settings.zone, until, days), settings.number(&GRACE_HOURS));
        vec![
            TransferEvent::AwaitsNotice { until, late_at: late_at.max(premium.late_at) }.on(&premium.subject),
        ]
    }))
}

/// The day and amount of the next debit, or where a new premium is dated ahead, of the first at that premium. The
/// third figure is a balance that only the debit after it will collect.
pub(super) fn next_debit(
    facts: &Facts,
    policy: &Policy,
    notice: &Notice,
) -> Result<Option<(Date, Money, i64)>> {
    let (schedule, round) = (facts.schedule()?, Round::all(&facts.stream(&notice.subject)?).pop());
    let (Some((first, day)), Some(round), latest) = (schedule.plan, round, schedule.started().next_back())
    else {
        return Ok(None);
    };
    let (mut from, earliest) =
        (latest.map_or(first, |latest| first.max(latest.plus(1))), first_debit_day(facts));
    // The latest run's debit may be waiting for this notice, and a new policy that came after the run is billed at once.
    if let Some(latest) = latest {
        let stream = facts.stream(&policy.id.collection(latest))?;
        let waits = |it: &Transfer| matches!(it.stage(), Stage::Waiting(_)) && it.attempts_made() == 0;
        match (Transfer::fold(&stream)?, ArrivalEvent::latest(&stream)?) {
            (Some(it), _) if waits(&it) && round.concerns(policy, &stream) => {
                return Ok(Some((
                    facts.settings.day(it.due_at).max(earliest),
                    it.amount,
                    policy.balance_cents,
                )));
            }
            (None, Some(ArrivalEvent::FirstPremiumOwed { amount, .. })) => {
                return Ok(Some((earliest, *amount, 0)));
            }
            (None, None) if !RunProgress::fold(&facts.stream(&RunProgress::subject(latest))?)?.finished => {
                from = latest
            }
            _ => {}
        }
    }
    if let Some(dated) =
        first_period_of_its_rate(policy).filter(|_| policy.balance_cents == 0 && !round.is_first)
    {
        from = from.max(dated);
    }
    Ok(next_premium(facts, policy, &[], from, day)?.map(|next| (next.due_on.max(earliest), next.amount, 0)))
}
