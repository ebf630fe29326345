//! Which payouts need a second person. A login can record events with plain SQL, so this is worked out again from
//! accounts and commits, without trusting the payout's own events.

use crate::{
    domain::{KnownRail, Policy, PolicyFacts},
    payments::{
        Attempt, LIMIT_PERIOD, Outcome, Payout, Stage, Transfer, TransferFacts, account_key, payee_tag,
    },
    slices::team::{Team, TeamEvent},
};
use engine::{
    Closing, Currency, Event, Facts, Family, Instant, Money, Position, Reason, RecordId, Result, Role,
    Setting, Shape, Stream, Tag,
};
use std::{collections::BTreeMap, fmt, str::FromStr};

/// If a cancellation is entered more than this many days after its notice came, its refunds need approval.
const BACKDATED_DAYS_MAX: i64 = 21;

/// Why a payout must wait for a supervisor, if it must.
fn needed(facts: &Facts, payout: &Transfer, account: RecordId) -> Result<Option<&'static str>> {
    if !facts.needs_approvals() || is_approved(facts, payout)? {
        return Ok(None);
    } else if Payout::is_of_a_receipt(&payout.subject) {
        // Whoever can import a statement can make up a receipt, so no account of a payer is taken on trust.
        return Ok(Some("approval_receipt"));
    }
    let policy = facts.policy(&payout.policy)?;
    let iban = |record| facts.person(record).map(|person| person.map(|person| &person.iban));
    let cause = match () {
        _ if payout.corrected => "approval_corrected_claim",
        _ if payout.account_changed || policy.account_typed || iban(account)? != iban(policy.issued)? => {
            "approval_changed_account"
        }
        _ if follows_a_doubtful_notice(facts, &policy, payout)? => "approval_late_notice",
        _ if exceeds_the_limit(facts, &policy, payout, account)? => "approval_large_amount",
        _ if facts.recorded_any(&facts.stamp(policy.issued)?.actor, &payout.asked)?
            && !only_gives_back(facts, payout)?
            && has_had_colleagues(facts)? =>
        {
            "approval_own_account"
        }
        _ if was_fed(facts, &policy)? && !only_gives_back(facts, payout)? && has_had_colleagues(facts)? => {
            "approval_fed_account"
        }
        _ => return Ok(None),
    };
    #[cfg(test)]
    if crate::simulation::stage::has(crate::simulation::Flaw::NoApproval(cause)) {
        return Ok(None);
    }
    Ok(Some(cause))
}

/// The events whose actors asked for a payout or chose its account. None of them may approve it.
pub fn askers(facts: &Facts, payout: &Transfer) -> Result<Vec<Position>> {
    if Payout::is_of_a_receipt(&payout.subject) {
        return Ok(payout.asked.clone());
    }
    let policy = facts.policy(&payout.policy)?;
    Ok(payout.asked.iter().copied().chain(policy.account_typed.then_some(policy.issued)).collect())
}

/// An approval is for one account, one amount and one payment.
fn is_approved(facts: &Facts, payout: &Transfer) -> Result<bool> {
    match payout.approved {
        Some((approval, to, cents)) if (Some(to), cents) == (payout.account, payout.amount.cents) => {
            Ok(stated_not_paid(payout).all(|attempt| attempt.request < approval)
                && !facts.recorded_any(&facts.stamp(approval)?.actor, &askers(facts, payout)?)?)
        }
        _ => Ok(false),
    }
}

fn follows_a_doubtful_notice(facts: &Facts, policy: &Policy, payout: &Transfer) -> Result<bool> {
    let Some(notice) = policy.cancellation.filter(|_| Payout::claim_id(&payout.subject).is_none()) else {
        return Ok(false);
    };
    let entered_on = facts.settings.day(facts.stamp(notice.position)?.at);
    Ok((entered_on - notice.received_on).num_days() > BACKDATED_DAYS_MAX
        || notice.received_on > policy.terms.last_cooling_off_day())
}

/// Whether it only returns a premium to the account that paid it, and no more than was paid.
fn only_gives_back(facts: &Facts, payout: &Transfer) -> Result<bool> {
    let Some(premium) = payout.premium.as_ref().map(|premium| facts.transfer(premium)).transpose()? else {
        return Ok(false);
    };
    let payouts = facts.payouts_of(&premium.policy)?;
    let of_it = payouts.iter().filter(|other| {
        other.subject != payout.subject
            && other.premium == payout.premium
            && other.stage() != Stage::Closed(Closing::Withdrawn)
    });
    let given_cents = of_it.fold(payout.amount.cents, |sum, other| sum.saturating_add(other.amount.cents));
    Ok(premium.payment().map(|payment| payment.account) == payout.account
        && given_cents <= premium.paid_cents())
}

/// Whether a worker brought the policy in, so that nobody can say which person chose its account. In plain SQL a
/// worker's login need not name its automation.
fn was_fed(facts: &Facts, policy: &Policy) -> Result<bool> {
    let (stamp, team) = (facts.stamp(policy.issued), facts.stream(&Team::subject()));
    let (stamp, team) = (stamp?, team?);
    let earlier =
        Stream::new(&team.tag, team.events.iter().copied().filter(|it| it.position < policy.issued));
    let roles = Team::fold(&earlier)?.0.remove(&stamp.actor);
    Ok(stamp.automation.is_some() || roles.is_some_and(|roles| roles == [Role::Worker]))
}

/// Whether the store has ever had a second person. Before that, the owner imports both the book and the claims.
fn has_had_colleagues(facts: &Facts) -> Result<bool> {
    Ok(facts.stream(&Team::subject())?.of().flatten().any(
        |(_, change)| matches!(change, TeamEvent::MemberRolesChanged { roles, .. } if roles[..] != [Role::Worker]),
    ))
}

/// Attempts that only a person, and no rail, has said were not paid. They may still have moved money.
fn stated_not_paid(payout: &Transfer) -> impl Iterator<Item = &Attempt> {
    payout
        .attempts
        .iter()
        .filter(|attempt| attempt.outcome == Outcome::NotPaid && !attempt.rail.terms().resend_is_safe)
}

/// On a rail that pays once per key, a resend may be what moved the money, whichever attempt is reported as paid.
fn last_sent_at(payout: &Transfer, sent: &Attempt) -> Instant {
    let under_its_key = payout.attempts.iter().filter(|attempt| {
        attempt.rail == sent.rail && sent.rail.terms().resend_is_safe && attempt.outcome != Outcome::GivenBack
    });
    under_its_key.map(|attempt| attempt.at).max().unwrap_or(sent.at)
}

/// Counts what the account has had in this currency, or may have had, together with this payout.
fn exceeds_the_limit(facts: &Facts, policy: &Policy, payout: &Transfer, account: RecordId) -> Result<bool> {
    let Some(payee) = facts.person(account)? else { return Ok(false) };
    let since = facts.now - LIMIT_PERIOD;
    // Requests from before format 3 have no tag of their payee, and are found by their policy.
    let tags = [payee_tag(payee, since), payee_tag(payee, facts.now), policy.id.concerning_tag()];
    let mut subjects: Vec<Tag> = Vec::new();
    for stream in tags.map(|tag| facts.tagged(&tag)) {
        subjects.extend(stream?.events.iter().map(|event| event.subject.clone()));
    }
    subjects.retain(|subject| subject.kind() == payout.subject.kind() && *subject != payout.subject);
    subjects.sort_unstable();
    subjects.dedup();

    // `payout` is as if its bank file were withdrawn, so only the record tells whether it lies in one.
    let in_a_file = facts.transfer(&payout.subject)?.open_attempt().map(|own| own.request);
    let counted = |(other, sent): (&Transfer, &Attempt)| -> Result<i64> {
        let same = facts.person(sent.account)?.is_none_or(|to| account_key(to) == account_key(payee));
        // A payout that lies in a bank file is not held up by one that was approved and sent after it.
        let came_later = in_a_file.is_some_and(|request| request < sent.request);
        Ok(if same && !(came_later && is_approved(facts, other)?) { other.amount.cents } else { 0 })
    };
    let others: Vec<Transfer> =
        facts.streams(subjects)?.iter().filter_map(|stream| Transfer::fold(stream).ok().flatten()).collect();
    let sent = others.iter().chain([payout]).flat_map(|other| {
        let attempts = other.payment().or(other.open_attempt()).into_iter().chain(stated_not_paid(other));
        attempts.map(move |attempt| (other, attempt))
    });
    let sent = sent.filter(|(other, sent)| {
        last_sent_at(other, sent) > since && other.amount.currency == payout.amount.currency
    });
    // All are asked for before the first is needed, so that their records come in one read.
    let amounts: Vec<Result<i64>> = sent.map(counted).collect();
    let sum_cents = amounts
        .into_iter()
        .try_fold(payout.amount.cents, |sum, cents| cents.map(|cents| sum.saturating_add(cents)))?;
    let limits: Limits = facts.settings.text(&APPROVAL_ABOVE).parse().unwrap_or_default();
    Ok(sum_cents > limits.of(payout.amount.currency, policy.terms.currency).cents)
}

/// A payout whose outcome is unknown is sent again as it was approved.
pub(super) fn veto(facts: &Facts, payout: &Transfer, account: RecordId) -> Result<Option<Vec<Event>>> {
    let cause = if payout.open_attempt().is_some() { None } else { needed(facts, payout, account)? };
    Ok(cause.map(|cause| vec![payout.escalation(Reason::new(cause)).on(&payout.subject)]))
}

/// Whole amounts by currency, written as `5000, 800000 JPY`. The one that names no currency is the general one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits(BTreeMap<Option<Currency>, u32>);

impl Limits {
    /// The general limit applies only to the `usual` currency. Otherwise each further currency would add as much again.
    pub fn of(&self, currency: Currency, usual: Currency) -> Money {
        let whole = self.0.get(&Some(currency)).or(self.0.get(&None).filter(|_| currency == usual));
        Money::new(i64::from(whole.copied().unwrap_or(0)) * 10i64.pow(currency.decimals()), currency)
    }
}

impl FromStr for Limits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut limits = Self::default();
        for part in text.split(", ").map(str::trim) {
            let (whole, code) =
                part.split_once(' ').map_or((part, None), |(whole, code)| (whole, Some(code)));
            match (whole.parse(), code.map(str::parse::<Currency>).transpose()) {
                (Ok(whole), Ok(currency)) if !limits.0.contains_key(&currency) => {
                    limits.0.insert(currency, whole);
                }
                _ => Err("must be whole amounts, one for each currency, such as 5000 or 5000, 800000 JPY")?,
            }
        }
        Ok(limits)
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |(currency, whole): (&Option<Currency>, &u32)| {
            currency.map_or(whole.to_string(), |currency| format!("{whole} {currency}"))
        };
        f.write_str(&self.0.iter().map(part).collect::<Vec<_>>().join(", "))
    }
}

pub const APPROVAL_ABOVE: Setting = Setting::new(
    "approvals.above",
    "5000",
    Shape::Text(limits),
    "Most that one account gets in 30 days without a second person",
);

fn limits(typed: &str) -> Result<String, String> {
    typed.parse::<Limits>().map(|limits| limits.to_string())
}
