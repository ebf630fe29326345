//! Working out what goes back. The refund itself and its preview read the same plan.

use super::{RefundRefusal, kept::kept_cents};
use crate::{
    domain::{AccountEvent, Policy, PolicyFacts, RefundWait, SubjectIds},
    payments::{LostActsFacts, Outcome, Payout, Stage, Transfer, TransferFacts},
    slices::{account::ArrivalEvent, bank_files::may_have_come_back, runs::GapFacts},
};
use chrono::Days;
use engine::{Closing, Facts, Instant, Period, Result, Stream, Tag, business_days_after};

#[derive(Debug, Default)]
pub struct RefundPlan {
    /// Each collected premium, with what is still kept of it.
    pub kept: Vec<(Transfer, i64)>,
    /// Premiums that will not be collected now.
    pub unsent: Vec<Tag>,
    pub wait: Option<RefundWait>,
    /// Some cover was, or may have been, paid outside Owed.
    pub paid_outside: bool,
}

impl RefundPlan {
    pub fn of(facts: &Facts, policy: &Policy) -> Result<Self> {
        // Asked for together, so that they share their reads.
        let (collections, _) = (facts.collections_of(&policy.id), facts.payouts_of(&policy.id));
        let mut plan = Self::default();
        let (mut in_flight, mut safe_from, mut collected_until) =
            (false, facts.now, policy.terms.starts_on - Days::new(1));
        for stream in collections? {
            let Some(premium) = Transfer::fold(&stream)? else {
                plan.paid_outside |= may_be_paid_elsewhere(&stream)?;
                continue;
            };
            match premium.stage() {
                Stage::Paid => {
                    safe_from = safe_from.max(refundable_from(facts, &premium));
                    let adjoining =
                        premium.cover.filter(|cover| cover.from <= collected_until + Days::new(1));
                    collected_until = adjoining.map_or(collected_until, |cover| cover.to);
                    let cents = kept_cents(facts, &premium)?;
                    plan.kept.extend((cents > 0).then_some((premium, cents)));
                }
                Stage::Closed(closing) => plan.paid_outside |= closing == Closing::SettledElsewhere,
                _ if premium.open_attempt().is_some() => in_flight = true,
                _ => plan.unsent.push(premium.subject),
            }
        }
        // A book that only repeats what Owed collected says nothing new.
        plan.paid_outside |= policy.terms.paid_until.is_some_and(|paid| paid > collected_until);
        plan.paid_outside |= begins_before_any_run(facts, policy)? || policy.paid_elsewhere_cents > 0;
        let concerning = facts.concerning(&policy.id)?;
        for (premium, _) in &plan.kept {
            if may_have_come_back(&premium.subject, &concerning)? {
                return Ok(Self { wait: Some(RefundWait::UnclearReturn), ..plan });
            }
        }
        let forgotten =
            facts.may_have_paid_in_the_gap(policy)? || !facts.lost_acts_of(&policy.id)?.is_empty();
        plan.wait = match in_flight || forgotten {
            true => Some(RefundWait::CollectionInFlight),
            false => (safe_from > facts.now).then_some(RefundWait::ReturnWindowUntil(safe_from)),
        };
        Ok(plan)
    }
}

/// When a collected premium is no longer likely to come back by itself.
pub(super) fn refundable_from(facts: &Facts, premium: &Transfer) -> Instant {
    match premium.payment().map(|payment| payment.outcome) {
        Some(Outcome::Paid { at, .. }) => {
            business_days_after(facts.settings.zone, at, premium.refund_wait_business_days())
        }
        _ => facts.now,
    }
}

/// The last period before Owed's runs. Until one has started, cover counts only as far as the cooling-off window.
pub(super) fn last_period_before_runs(facts: &Facts, policy: &Policy) -> Result<Period> {
    let (schedule, last) = (facts.schedule()?, policy.terms.last_cooling_off_day());
    let window = policy.period_of(last);
    let planned = schedule.plan.map_or(Period::of(facts.today()), |(first, _)| first.plus(-1));
    Ok(schedule.started().next().map_or(planned.min(window), |first| first.plus(-1)))
}

/// Such cover may have been billed elsewhere, unless an admin has had Owed charge it.
fn begins_before_any_run(facts: &Facts, policy: &Policy) -> Result<bool> {
    let start = policy.terms.starts_on;
    let is_charged =
        facts.stream(&policy.id.tag())?.of().flatten().any(
            |(_, entry)| matches!(entry, AccountEvent::CoverCharged { cover, .. } if cover.from <= start),
        );
    Ok(!is_charged
        && start < facts.today()
        && Period::of(start) <= last_period_before_runs(facts, policy)?
        && (facts.schedule()?.plan.is_some() || start < facts.settings.day(facts.stamp(policy.issued)?.at)))
}

/// An instalment that Owed did not bill although it was owed, as that of a policy that joined late.
pub(super) fn may_be_paid_elsewhere(collection: &Stream) -> Result<bool> {
    let joined_late =
        matches!(collection.of().flatten().next(), Some((_, ArrivalEvent::PolicyJoinedLate { .. })));
    Ok(ArrivalEvent::latest(collection)?.is_some_and(|latest| {
        (joined_late && latest.awaits_an_admin())
            || matches!(latest, ArrivalEvent::ArrivalNotBilled { exclusion: None, .. })
    }))
}

/// `payout-refund-P1-2027-01`, `payout-payback-P1-2027-01-2`
pub(super) fn payout_subject(purpose: &str, premium: &Transfer, suffix: &str) -> Tag {
    Tag::new("payout", &(premium.subject.id().replacen("collection", purpose, 1) + suffix))
}

/// A payout of part of a premium, by the rail and to the account that paid it.
pub(super) fn payout_of(
    facts: &Facts,
    policy: &Policy,
    premium: &Transfer,
    cents: i64,
    late_at: Instant,
) -> Result<Payout> {
    let payment = premium.payment().ok_or(RefundRefusal::NothingToPayBack)?;
    let changes = policy.account_changes_behind(payment.account);
    Ok(Payout {
        policy: policy.id.clone(),
        amount_cents: cents,
        currency: premium.amount.currency,
        due_at: facts.now.max(refundable_from(facts, premium)),
        late_at,
        rail: Some(payment.rail),
        account: Some(payment.account),
        account_changed: !changes.is_empty(),
        asked: changes,
        premium: Some(premium.subject.clone()),
    })
}
