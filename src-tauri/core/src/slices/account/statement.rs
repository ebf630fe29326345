//! A policy's account as a person reads it: a line for each charge, payment and credit.

use super::{
    events::{ArrivalEvent, Difference, DifferenceEvent},
    postings::{FileSums, Occasion, Posting, Postings, subjects_of},
};
use crate::{
    domain::{AccountEvent, Cover, Policy, PolicyFacts, PolicyId, SubjectIds},
    payments::{Direction, Stage, Transfer},
};
use chrono::Days;
use engine::{Currency, Date, Facts, Position, Result, Stream, Tag};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LineKind {
    Premium,
    Charge,
    Credit,
    /// A premium was written off, withdrawn or settled elsewhere.
    Closed,
    Payment,
    Return,
    Refund,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct StatementLine {
    pub date: Date,
    /// Above zero it adds to what the holder owes.
    pub amount_cents: i64,
    /// The sum of the lines in its currency, up to this one.
    pub balance_cents: i64,
    pub currency: Currency,
    pub text: String,
    pub kind: LineKind,
    pub cover: Option<Cover>,
    /// The premium, payout or policy on whose timeline it stands.
    pub subject: Tag,
    /// Where it was recorded, which may be long after its date.
    #[serde(skip)]
    pub position: Position,
}

impl StatementLine {
    /// Whether money went between the holder and the insurer, through Owed or another way.
    pub fn moves_money(&self) -> bool {
        match self.kind {
            LineKind::Payment | LineKind::Return => true,
            LineKind::Refund => !self.text.ends_with("written off"),
            LineKind::Closed => self.text.starts_with("Settled elsewhere"),
            LineKind::Premium | LineKind::Charge | LineKind::Credit => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    /// The sum of the lines in its currency. Above zero it is owed to the insurer.
    pub balance_cents: i64,
    pub currency: Currency,
    /// The last day up to which no cover is unpaid or waits for a decision.
    pub paid_until: Option<Date>,
    /// The oldest first.
    pub lines: Vec<StatementLine>,
    /// What an admin has yet to bill or not. It is no part of the balance.
    pub undecided: Vec<Difference>,
}

pub fn view(facts: &Facts, id: &PolicyId, as_of: Option<Date>) -> Result<Statement> {
    let (policy, collections, others) = (facts.policy(id), facts.collections_of(id), facts.concerning(id));
    let (policy, mut streams) = (policy?, [vec![facts.stream(&id.tag())?], collections?, others?].concat());
    streams.retain(|it| matches!(it.tag.kind(), "policy" | "cover") || Direction::of(&it.tag).is_some());
    let subjects = subjects_of(facts, id)?;
    let postings = Postings { facts, sums: &FileSums::of(facts, &subjects)?, between: (0, Position::MAX) };
    // All are asked for before the first is needed, so that they come in one read.
    let days: Vec<_> =
        streams.iter().flat_map(|it| &it.events).map(|it| postings.recorded_on(it.position)).collect();
    days.into_iter().try_for_each(|day| day.map(drop))?;
    let counts = |day: Date| as_of.is_none_or(|last| day <= last);
    for stream in &mut streams {
        stream.events.retain(|event| postings.recorded_on(event.position).is_ok_and(counts));
    }
    let policy = Policy::fold(&streams[0])?.unwrap_or(policy);
    let mut postings = postings.of_all(&subjects)?;
    postings.retain(|it| it.is_the_holder_s() && counts(it.date));
    postings.sort_by_key(|it| (it.date, it.position));
    // A cancellation takes many postings back, and reads as one line.
    let together = postings.chunk_by(|one, next| {
        one.cancels && next.cancels && (one.date, one.amount.currency) == (next.date, next.amount.currency)
    });
    let mut lines = together.map(|postings| line(facts, postings)).collect::<Result<Vec<_>>>()?;
    lines.retain(|line| line.amount_cents != 0);
    let mut balances = std::collections::BTreeMap::<Currency, i64>::new();
    for line in &mut lines {
        let balance = balances.entry(line.currency).or_default();
        *balance += line.amount_cents;
        line.balance_cents = *balance;
    }
    let (currency, undecided) = (policy.terms.currency, undecided(&policy, &streams)?);
    Ok(Statement {
        balance_cents: balances.remove(&currency).unwrap_or(0),
        currency,
        paid_until: paid_until(&policy, &streams, &undecided)?,
        lines,
        undecided,
    })
}

fn line(facts: &Facts, postings: &[Posting]) -> Result<StatementLine> {
    use Occasion::*;
    let (first, amount_cents) = (&postings[0], postings.iter().map(|it| it.amount.cents).sum());
    let kind = match first.occasion {
        _ if first.cancels => LineKind::Credit,
        Premium => LineKind::Premium,
        CoverCharged | Repriced | Charge | ReturnFee | Carried | BankFee if amount_cents > 0 => {
            LineKind::Charge
        }
        CoverCharged | Repriced | Charge | ReturnFee | Carried | BankFee => LineKind::Credit,
        Credit | GrantedAtProvider | PayBackGranted => LineKind::Credit,
        Withdrawn | WrittenOff | Shortfall | SettledElsewhere | Difference => LineKind::Closed,
        Receipt if amount_cents > 0 => LineKind::Return,
        Payment | Receipt | PaidOutside => LineKind::Payment,
        Return => LineKind::Return,
        GoneBackAtProvider
        | PayoutPaid
        | PayoutReturned
        | PayoutDifference
        | PayoutWrittenOff
        | PayoutSettledElsewhere => LineKind::Refund,
    };
    // A person's reason can be erased, so it is no part of a posting.
    let has_a_reason = matches!(first.occasion, Charge | Credit) && !first.cancels;
    let record = has_a_reason.then(|| facts.record(first.position)).transpose()?.flatten();
    let reason = record.and_then(|record| record.note.as_deref());
    Ok(StatementLine {
        date: first.date,
        position: first.position,
        amount_cents,
        balance_cents: 0,
        currency: first.amount.currency,
        text: reason.map_or(first.text.clone(), |reason| format!("{}: {reason}", first.text)),
        kind,
        cover: first.cover,
        subject: first.subject.clone(),
    })
}

pub(super) fn undecided(policy: &Policy, streams: &[Stream]) -> Result<Vec<Difference>> {
    let mut undecided = Vec::new();
    for stream in streams.iter().filter(|_| policy.cancellation.is_none()) {
        undecided.extend(DifferenceEvent::open(stream)?);
        let listed = ArrivalEvent::latest(stream)?.and_then(ArrivalEvent::listed);
        let cover = stream.tag.period().and_then(|period| policy.cover_of(period)).map(|whole| Cover {
            from: policy.terms.paid_until.map_or(whole.from, |paid| whole.from.max(paid + Days::new(1))),
            to: policy.last_day().map_or(whole.to, |last| whole.to.min(last)),
        });
        let cover = cover.filter(|cover| cover.from <= cover.to);
        undecided.extend(listed.zip(cover).map(|(amount, cover)| Difference { cover, cents: amount.cents }));
    }
    undecided.sort_by_key(|difference| difference.cover);
    Ok(undecided)
}

pub(super) fn paid_until(
    policy: &Policy,
    streams: &[Stream],
    undecided: &[Difference],
) -> Result<Option<Date>> {
    let mut covers: Vec<(Cover, bool)> =
        undecided.iter().filter(|it| it.cents > 0).map(|it| (it.cover, false)).collect();
    let mut charges_are_paid = policy.balance_cents <= 0;
    for stream in streams.iter().filter(|stream| stream.tag.kind() == "collection") {
        let Some(premium) = Transfer::fold(stream)? else { continue };
        let is_settled = matches!(premium.stage(), Stage::Paid | Stage::Closed(_));
        charges_are_paid &= is_settled || premium.carried_cents <= 0;
        covers.extend(premium.cover.map(|cover| (cover, is_settled)));
    }
    for (_, entry) in streams[0].of().flatten() {
        if let &AccountEvent::CoverCharged { cover, .. } = entry {
            covers.push((cover, charges_are_paid));
        }
    }
    let start = policy.terms.starts_on;
    covers.retain(|(cover, _)| cover.to >= start);
    let first_unpaid = covers.iter().filter(|(_, is_paid)| !is_paid).map(|(cover, _)| cover.from).min();
    let paid = covers.iter().filter(|(cover, _)| first_unpaid.is_none_or(|day| cover.from < day));
    let until = paid.map(|(cover, _)| cover.to).chain(policy.terms.paid_until).max();
    let limits = policy.last_day().into_iter().chain(first_unpaid.map(|day| day - Days::new(1)));
    Ok(until
        .map(|day| limits.fold(day, Date::min))
        .filter(|day| *day >= start && policy.cancellation.is_none()))
}
