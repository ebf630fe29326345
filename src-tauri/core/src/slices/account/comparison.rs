//! The comparison of what is owed with what has been billed.

use super::{
    events::{ArrivalEvent, Difference, DifferenceEvent},
    ledger::{Account, refunds_a_credit},
    upgrade::are_opened,
};
use crate::{
    domain::{AccountEvent, Policy, PolicyId, SubjectIds},
    payments::{Stage, Transfer, TransferEvent},
};
use engine::{Closing, Currency, Event, Facts, Family, Money, Result};

/// The events that bring a policy's account into line with its terms, as they are after the decided events. Compared
/// a second time, it has none.
pub fn compare(facts: &Facts, policy: &PolicyId, decided: &[Event]) -> Result<Vec<Event>> {
    #[cfg(test)]
    if crate::simulation::stage::has(crate::simulation::Flaw::NoComparison) {
        return Ok(Vec::new());
    }
    let mut account = Account::with_its_rows(facts, policy, decided)?;
    let mut events = std::mem::take(&mut account.dating);
    let row = account.streams(vec![DifferenceEvent::subject(policy)])?.remove(0);
    if account.policy.erased {
        return Ok(events);
    } else if account.policy.cancellation.is_some() {
        // The cooling-off refund gives back all that was paid, whatever it was for.
        events.extend(account.list_differences(&row, Vec::new())?);
        events.extend(account.list_credit(0)?);
        return Ok(events);
    }
    let gaps = account.gaps()?;
    let bills_more = account.bills_more(&gaps);
    let Prices { found, mut in_question } = account.prices(DifferenceEvent::open(&row)?, bills_more)?;
    let repriced = found.iter().map(|&(index, cents)| AccountEvent::CoverRepriced {
        cover: account.billed[index].cover,
        amount: account.money(cents),
    });
    let dearer: i64 = found.iter().map(|(_, cents)| cents).sum();
    let called_off = account.refunds_no_longer_due(dearer)?;
    if !called_off.is_empty() {
        let following = compare(facts, policy, &[decided, &called_off].concat())?;
        return Ok([called_off, following].concat());
    }
    let entries: Vec<AccountEvent> =
        repriced.chain(account.write_off_undone(dearer)).chain(account.refunds()?).collect();
    let mut balance = account.policy.balance_cents + entries.iter().map(AccountEvent::cents).sum::<i64>();
    events.extend(entries.into_iter().map(|entry| entry.on(&account.stream.tag)));
    events.extend(account.set_off(&found, &mut balance));
    events.extend(account.list_instalments(gaps, &row, &mut in_question)?);
    events.extend(account.list_differences(&row, in_question)?);
    events.extend(account.list_credit(if bills_more { 0 } else { (-balance).max(0) })?);
    Ok(events)
}

#[derive(Default)]
struct Prices {
    /// Each billed cover whose price has changed, and by how much.
    found: Vec<(usize, i64)>,
    /// Differences from before the upgrade, which only a person turns into money.
    in_question: Vec<Difference>,
}

impl Account<'_> {
    fn prices(&self, listed: &[Difference], bills_more: bool) -> Result<Prices> {
        let inherited = match &self.before {
            Some(before) if !are_opened(self.facts)? => self.differences(before)?,
            _ => Vec::new(),
        };
        let mut prices = Prices::default();
        for (index, cents) in self.differences(&self.policy)? {
            let cover = self.billed[index].cover;
            let is_old =
                listed.iter().any(|it| it.cover == cover) || inherited.iter().any(|it| it.0 == index);
            // A credit that no premium will use up waits for a person anyway, as a refund.
            match is_old && (cents > 0 || bills_more) {
                true => prices.in_question.push(Difference { cover, cents }),
                false => prices.found.push((index, cents)),
            }
        }
        Ok(prices)
    }

    /// What each billed cover costs by these terms, beyond what is on record for it.
    fn differences(&self, policy: &Policy) -> Result<Vec<(usize, i64)>> {
        let (mut pricing, mut differences) = (policy.pricing(), Vec::new());
        for (index, billed) in self.billed.iter().enumerate() {
            let change = pricing(billed.cover) - billed.first_cents - billed.waived_cents;
            let wanted = match billed.premium.map(|premium| &self.premiums[premium]) {
                _ if billed.currency != policy.terms.currency => continue,
                // Only its cover is waived. The charges and credits that went into it return to the account.
                Some(premium) if premium.closing == Some(Closing::Withdrawn) => {
                    premium.amount.cents - billed.first_cents
                }
                // Nothing more is charged for such cover, and only a credit that went into its premium comes back.
                Some(premium) if premium.closing == Some(Closing::WrittenOff) => change
                    .clamp((premium.amount.cents - billed.first_cents).min(0), billed.repriced_cents.max(0)),
                Some(premium) if change < 0 => {
                    // What has been paid back is not credited too. A new pay-back uses up a credit that is still there.
                    let is_new = self.decided.iter().any(|event| gives_back(event, premium));
                    let unused = if is_new { (-policy.balance_cents).max(0) } else { 0 };
                    (billed.repriced_cents + unused).clamp(change, (change + self.paid_back(premium)?).min(0))
                }
                _ => change,
            };
            differences
                .extend(Some((index, wanted - billed.repriced_cents)).filter(|(_, cents)| *cents != 0));
        }
        Ok(differences)
    }

    /// By a supervisor or at the provider, other than an amount that was paid in excess.
    fn paid_back(&self, premium: &Transfer) -> Result<i64> {
        let payouts = self.payouts()?;
        let of_it = payouts.iter().filter(|payout| {
            payout.premium.as_ref() == Some(&premium.subject)
                && !refunds_a_credit(&payout.subject)
                && !matches!(payout.stage(), Stage::Closed(Closing::Withdrawn | Closing::WrittenOff))
        });
        let given =
            of_it.map(|payout| payout.amount.cents).sum::<i64>() + premium.taken_back_cents.unwrap_or(0);
        Ok((given - (premium.paid_cents() - premium.amount.cents).max(0)).max(0))
    }
}

fn gives_back(event: &Event, premium: &Transfer) -> bool {
    match event.get() {
        Ok(Some(TransferEvent::PayBackOrdered(payout))) => payout.premium.as_ref() == Some(&premium.subject),
        Ok(Some(TransferEvent::PartlyReturned { .. })) => event.subject == premium.subject,
        _ => false,
    }
}

/// What a decision does to a policy's account, for a person who is about to confirm it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Effect {
    pub charged: Money,
    pub credited: Money,
    /// What it newly lists, or lists at another amount, for an admin to bill or not.
    pub listed: Money,
}

impl Effect {
    /// `decided` may hold the comparison's own events already.
    pub fn of(facts: &Facts, id: &PolicyId, decided: &[Event]) -> Result<Self> {
        let stored = facts.stream(&id.tag())?;
        let compared = match super::reaction::needs_comparing(facts, id, decided)? {
            true => compare(facts, id, decided)?,
            false => Vec::new(),
        };
        let policy = Policy::fold(&stored.followed_by(decided))?;
        let nothing = Money::new(0, policy.map_or(Currency::EUR, |policy| policy.terms.currency));
        let mut effect = Self { charged: nothing, credited: nothing, listed: nothing };
        let is_own = |event: &&Event| {
            event.subject.policy().as_ref() == Some(id) || event.subject == DifferenceEvent::subject(id)
        };
        for event in decided.iter().chain(&compared).filter(is_own) {
            match event.get::<AccountEvent>()? {
                None | Some(AccountEvent::BalanceCarried { .. } | AccountEvent::CreditRefunded { .. }) => {}
                Some(entry) if entry.cents() > 0 => effect.charged.cents += entry.cents(),
                Some(entry) => effect.credited.cents -= entry.cents(),
            }
            effect.listed.cents +=
                event.get()?.and_then(ArrivalEvent::listed).map_or(0, |amount| amount.cents);
            if let Some(DifferenceEvent::DifferencesListed { differences, .. }) = event.get()? {
                effect.listed.cents += differences.iter().map(|it| it.cents).sum::<i64>();
            }
        }
        Ok(effect)
    }
}
