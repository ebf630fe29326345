//! A policy's account as a person reads it: a line for each charge, payment and credit.

use super::{
    events::{ArrivalEvent, Difference, DifferenceEvent},
    ledger::refunds_a_credit,
};
use crate::{
    domain::{AccountEvent, Cover, Policy, PolicyFacts, PolicyId, SubjectIds},
    payments::{Direction, Stage, Transfer, TransferEvent},
};
use chrono::Days;
use engine::{Closing, Currency, Date, Event, Facts, Money, Position, Result, Stream, Tag, month_in_words};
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
    // All are asked for before the first is needed, so that they come in one read.
    let stamps: Vec<_> =
        streams.iter().flat_map(|it| &it.events).map(|it| facts.stamp(it.position)).collect();
    stamps.into_iter().try_for_each(|stamp| stamp.map(drop))?;
    let mut writer = Writer { facts, lines: Vec::new() };
    for stream in &mut streams {
        stream.events.retain(|event| as_of.is_none_or(|last| writer.day(event) <= last));
    }
    let policy = Policy::fold(&streams[0])?.unwrap_or(policy);
    for stream in &streams {
        match (Transfer::fold(stream)?, stream.tag.kind()) {
            (Some(premium), "collection") => writer.premium(stream, &premium),
            (Some(payout), _) => writer.payout(stream, &payout),
            (None, _) => writer.entries(stream)?,
        }
    }
    writer.cancellation(&streams[0], &policy);
    let mut lines = writer.lines;
    lines.retain(|(_, line)| as_of.is_none_or(|last| line.date <= last));
    lines.sort_by_key(|(position, line)| (line.date, *position));
    let mut balances = std::collections::BTreeMap::<Currency, i64>::new();
    for (_, line) in &mut lines {
        let balance = balances.entry(line.currency).or_default();
        *balance += line.amount_cents;
        line.balance_cents = *balance;
    }
    let (lines, currency) = (Vec::from_iter(lines.into_iter().map(|(_, line)| line)), policy.terms.currency);
    let undecided = undecided(&policy, &streams)?;
    Ok(Statement {
        balance_cents: balances.remove(&currency).unwrap_or(0),
        currency,
        paid_until: paid_until(&policy, &streams, &undecided)?,
        lines,
        undecided,
    })
}

struct Writer<'a> {
    facts: &'a Facts<'a>,
    lines: Vec<(Position, StatementLine)>,
}

impl Writer<'_> {
    fn day(&self, event: &Event) -> Date {
        self.facts.settings.day(self.facts.stamp(event.position).map_or(self.facts.now, |stamp| stamp.at))
    }

    fn add(&mut self, event: &Event, kind: LineKind, amount: Money, cover: Option<Cover>, text: String) {
        let (date, subject) = (self.day(event), event.subject.clone());
        let line = StatementLine {
            date,
            amount_cents: amount.cents,
            balance_cents: 0,
            currency: amount.currency,
            text,
            kind,
            cover,
            subject,
        };
        self.lines.extend((amount.cents != 0).then_some((event.position, line)));
    }

    fn premium(&mut self, stream: &Stream, premium: &Transfer) {
        use TransferEvent::*;
        let month = stream.tag.period().map(month_in_words).unwrap_or_default();
        let (money, cover) = (|cents| Money { cents, ..premium.amount }, premium.cover);
        let (mut paid, mut gone) = (Vec::<(u32, i64)>::new(), 0);
        for (event, happened) in stream.of::<TransferEvent>().flatten() {
            let mut add = |kind, cents, what: &str| {
                self.add(event, kind, money(cents), cover, format!("{what} {month}"))
            };
            match *happened {
                FellDue(_) => {
                    add(LineKind::Premium, premium.billed_cents - premium.carried_cents, "Premium for")
                }
                Paid { attempt, amount_cents, .. } => {
                    paid.push((attempt, amount_cents));
                    add(LineKind::Payment, -amount_cents, "Payment for");
                }
                Returned { attempt, .. } => {
                    let cents: i64 = paid.extract_if(.., |it| it.0 == attempt).map(|it| it.1).sum();
                    add(LineKind::Return, cents, "Return of the payment for");
                }
                PartlyReturned { amount } => {
                    let cents = amount.cents - std::mem::replace(&mut gone, amount.cents);
                    add(LineKind::Credit, -cents, "Granted at the provider for");
                    add(LineKind::Refund, cents, "Gone back at the provider for");
                }
                _ if premium.stage() == Stage::Paid => {}
                SettledElsewhere {} => {
                    add(LineKind::Closed, -premium.amount.cents, "Settled elsewhere: premium for")
                }
                WrittenOff {} => add(LineKind::Closed, -premium.amount.cents, "Written off: premium for"),
                Withdrawn { .. } => add(LineKind::Closed, -premium.amount.cents, "Withdrawn: premium for"),
                _ => {}
            }
            if let (FellDue(_), Some((_, line))) =
                (happened, self.lines.last_mut().filter(|it| it.0 == event.position))
            {
                line.date = self.facts.settings.day(premium.due_at);
            }
        }
        // A second payment, or another amount than was asked for, has a case of its own in which it is put right.
        if let Some(last) = stream.events.last().filter(|_| !paid.is_empty()) {
            let excess = paid.iter().map(|it| it.1).sum::<i64>() - premium.amount.cents;
            self.add(
                last,
                LineKind::Closed,
                money(excess),
                cover,
                format!("Difference for {month}, left to its case"),
            );
        }
    }

    /// A refund lessens the balance only once it has left.
    fn payout(&mut self, stream: &Stream, payout: &Transfer) {
        use TransferEvent::*;
        let events = || stream.of::<TransferEvent>().flatten();
        let Some((opening, purpose)) =
            events().next().filter(|_| payout.stage() != Stage::Closed(Closing::Withdrawn))
        else {
            return;
        };
        let granted = Money { cents: -payout.amount.cents, ..payout.amount };
        match purpose {
            ClaimApproved(_) => return,
            RefundStated(_) => {
                self.add(opening, LineKind::Payment, granted, None, "Paid outside Owed".into())
            }
            PayBackOrdered(_) if !refunds_a_credit(&payout.subject) => {
                self.add(opening, LineKind::Credit, granted, None, "Pay-back granted".into())
            }
            _ => {}
        }
        let text = match payout.stage() {
            Stage::Paid => "Refund paid",
            Stage::Closed(Closing::WrittenOff) => "Refund written off",
            Stage::Closed(_) => "Refund settled elsewhere",
            _ => return,
        };
        let closing =
            events().filter(|(_, it)| matches!(it, Paid { .. } | SettledElsewhere {} | WrittenOff {})).last();
        closing
            .into_iter()
            .for_each(|(event, _)| self.add(event, LineKind::Refund, payout.amount, None, text.into()));
    }

    fn entries(&mut self, stream: &Stream) -> Result<()> {
        use AccountEvent::*;
        for member in stream.of::<AccountEvent>() {
            let (event, entry) = member?;
            let with_its_reason = |what: &str| -> Result<String> {
                let note = self.facts.record(event.position)?.and_then(|record| record.note.as_deref());
                Ok(note.map_or(what.into(), |note| format!("{what}: {note}")))
            };
            let (amount, cover, text) = match *entry {
                CoverRepriced { cover, amount } => {
                    let earlier = stream.events.iter().copied().take_while(|it| it.position < event.position);
                    let end =
                        Policy::fold(&Stream::new(&stream.tag, earlier))?.and_then(|then| then.last_day());
                    let is_unearned = amount.cents < 0 && end.is_some_and(|last| last < cover.to);
                    (
                        amount,
                        Some(cover),
                        if is_unearned { "Unearned premium" } else { "Change of terms" }.into(),
                    )
                }
                CoverCharged { cover, amount } => (amount, Some(cover), "Cover that no run billed".into()),
                ChargeAdded { amount } => (amount, None, with_its_reason("Charge")?),
                CreditAdded { amount } => (amount, None, with_its_reason("Credit")?),
                ReturnFeePassedOn { period, amount } => {
                    (amount, None, format!("Return fee for {}", month_in_words(period)))
                }
                CreditClosed { amount, written_off } => {
                    let text = if written_off { "Credit written off" } else { "Refund settled elsewhere" };
                    self.add(event, LineKind::Refund, amount, None, text.into());
                    continue;
                }
                CoverWaived { .. } | BalanceCarried { .. } | CreditRefunded { .. } => continue,
            };
            self.add(
                event,
                if amount.cents > 0 { LineKind::Charge } else { LineKind::Credit },
                amount,
                cover,
                text,
            );
        }
        Ok(())
    }

    /// Nothing is owed for a cancelled policy, so what remains is the money that is to go back.
    fn cancellation(&mut self, stream: &Stream, policy: &Policy) {
        let position = policy.cancellation.map(|cancellation| cancellation.position);
        let Some(event) = stream.events.iter().find(|event| Some(event.position) == position) else { return };
        let (currency, today) = (policy.terms.currency, self.day(event));
        let is_money = |kind| matches!(kind, LineKind::Payment | LineKind::Return | LineKind::Refund);
        let mut cents = 0;
        for (_, line) in self.lines.iter_mut().filter(|(_, it)| it.currency == currency && !is_money(it.kind))
        {
            // A premium that was billed ahead is taken back now, and must not stand after that.
            line.date = if line.kind == LineKind::Premium { line.date.min(today) } else { line.date };
            cents -= line.amount_cents;
        }
        self.add(
            event,
            LineKind::Credit,
            Money::new(cents, currency),
            None,
            "Cancelled in cooling-off".into(),
        );
    }
}

fn undecided(policy: &Policy, streams: &[Stream]) -> Result<Vec<Difference>> {
    let mut undecided = Vec::new();
    for stream in streams.iter().filter(|_| policy.cancellation.is_none()) {
        undecided.extend(DifferenceEvent::open(stream)?);
        let listed = ArrivalEvent::latest(stream)?.and_then(ArrivalEvent::listed);
        let cover = stream.tag.period().and_then(|period| policy.cover_of(period)).map(|whole| Cover {
            from: policy.terms.paid_until.map_or(whole.from, |paid| whole.from.max(paid + Days::new(1))),
            to: policy.last_day().map_or(whole.to, |last| whole.to.min(last)),
        });
        undecided.extend(listed.zip(cover).map(|(amount, cover)| Difference { cover, cents: amount.cents }));
    }
    undecided.sort_by_key(|difference| difference.cover);
    Ok(undecided)
}

fn paid_until(policy: &Policy, streams: &[Stream], undecided: &[Difference]) -> Result<Option<Date>> {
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
