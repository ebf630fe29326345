//! The postings of a premium or payout. Each event posts the difference that it makes to how the transfer stands.

use super::{Occasion, Posting, Postings};
use crate::{
    domain::{Cover, KnownRail, PolicyEvent, SubjectIds, Taxes},
    payments::{Direction, Outcome, Payout, Stage, Transfer, TransferEvent},
    slices::account::ledger::refunds_a_credit,
};
use engine::{Closing, Date, Event, Money, Position, Result, Stream, Tag, month_in_words};

/// What a transfer's events have added to the holder's balance so far, by occasion.
type Standing = Vec<(Occasion, i64)>;

fn paid_cents(transfer: &Transfer) -> i64 {
    let cents = |outcome| if let Outcome::Paid { cents, .. } = outcome { cents } else { 0 };
    transfer.attempts.iter().map(|attempt| cents(attempt.outcome)).sum()
}

fn standing(transfer: &Transfer, opening: &TransferEvent) -> Standing {
    use Occasion::*;
    let (amount, paid) = (transfer.amount.cents, paid_cents(transfer));
    let closed = |how| if transfer.stage() == Stage::Closed(how) { amount } else { 0 };
    let excess = if transfer.stage() == Stage::Paid { paid - amount } else { 0 };
    let (gone, granted) = (transfer.taken_back_cents.unwrap_or(0), amount - closed(Closing::Withdrawn));
    let mut standing = match opening {
        TransferEvent::FellDue(_) => {
            return vec![
                (Premium, transfer.billed_cents - transfer.carried_cents),
                (Payment, -paid),
                (Difference, excess),
                (GrantedAtProvider, -gone),
                (GoneBackAtProvider, gone),
                (SettledElsewhere, -closed(Closing::SettledElsewhere)),
                (WrittenOff, -closed(Closing::WrittenOff)),
                (Withdrawn, -closed(Closing::Withdrawn)),
            ];
        }
        // Owed keeps no reserve, so a claim counts only as money leaves.
        TransferEvent::ClaimApproved(_) => return vec![(PayoutPaid, paid)],
        TransferEvent::RefundStated(_) => vec![(PaidOutside, -granted)],
        TransferEvent::PayBackOrdered(_) if !refunds_a_credit(&transfer.subject) => {
            vec![(PayBackGranted, -granted)]
        }
        _ => Vec::new(),
    };
    standing.extend([
        (PayoutPaid, paid),
        (PayoutDifference, -excess),
        (PayoutSettledElsewhere, closed(Closing::SettledElsewhere)),
        (PayoutWrittenOff, closed(Closing::WrittenOff)),
    ]);
    standing
}

fn unpaid_cents(transfer: &Transfer) -> i64 {
    let is_over = matches!(transfer.stage(), Stage::Paid | Stage::Closed(_));
    if is_over || transfer.direction == Direction::PayOut { 0 } else { transfer.amount.cents }
}

/// One event, with the transfer as it stands afterwards.
struct Step<'a> {
    event: &'a Event,
    happened: &'a TransferEvent,
    transfer: &'a Transfer,
    opened: Position,
    /// The day that a person gave for a settlement.
    settled_on: Option<Date>,
}

impl Postings<'_> {
    pub(super) fn of_transfer(&self, subject: &Tag) -> Result<Vec<Posting>> {
        use TransferEvent::*;
        let members = self.facts.stream(subject)?.of::<TransferEvent>().collect::<Result<Vec<_>>>()?;
        let Some(&(opened, opening)) = members.first() else { return Ok(Vec::new()) };
        let after =
            |count: usize| Transfer::fold(&Stream::new(subject, members[..count].iter().map(|it| it.0)));
        let (mut asked, mut before) = (Vec::new(), None);
        for (index, &(event, happened)) in members.iter().enumerate() {
            if !self.includes(event.position)
                || matches!(happened, Requested { .. } | Prepared { .. } | Submitted { .. })
            {
                continue;
            }
            let state = |transfer: &Transfer| (standing(transfer, opening), unpaid_cents(transfer));
            let Some(transfer) = &after(index + 1)? else { continue };
            let (was, was_unpaid) = match before.take() {
                Some(before) => before,
                None => after(index)?.as_ref().map(state).unwrap_or_default(),
            };
            let (now, unpaid) = before.insert(state(transfer));
            let earlier = was.iter().map(|(_, cents)| *cents).chain(std::iter::repeat(0));
            let mut changes: Standing =
                now.iter().zip(earlier).map(|(&(it, now), was)| (it, now - was)).collect();
            changes.retain(|(_, cents)| *cents != 0);
            let mut unpaid_change = *unpaid - was_unpaid;
            changes.extend((changes.is_empty() && unpaid_change != 0).then_some((Occasion::Carried, 0)));
            let settled_on = match members[..index].last() {
                Some((_, SettlementStated { on, .. })) if matches!(happened, SettledElsewhere {}) => {
                    Some(*on)
                }
                _ => None,
            };
            let step = Step { event, happened, transfer, opened: opened.position, settled_on };
            for (occasion, cents) in changes {
                let amount = Money { cents, ..transfer.amount };
                asked.push(self.post(&step, occasion, amount, std::mem::take(&mut unpaid_change)));
            }
            if let Returned { fee: Some(fee), .. } | FeeCharged { fee, .. } = happened {
                asked.push(self.post(&step, Occasion::BankFee, *fee, 0));
            }
        }
        asked.into_iter().collect()
    }

    fn post(&self, step: &Step, occasion: Occasion, amount: Money, unpaid_change: i64) -> Result<Posting> {
        let Step { event, transfer, .. } = *step;
        let occasion = match occasion {
            Occasion::Payment if amount.cents > 0 => Occasion::Return,
            Occasion::PayoutPaid if amount.cents < 0 => Occasion::PayoutReturned,
            other => other,
        };
        let due_on = self.day(step.opened, transfer.due_at);
        let policy = (!Payout::is_of_a_receipt(&event.subject)).then(|| transfer.policy.clone());
        let mut posting = Posting::new(event, policy, due_on, occasion, amount);
        let bank_s_day = self.find_the_money(step, &mut posting)?;
        posting.date = match (step.happened, bank_s_day.or(step.settled_on)) {
            (TransferEvent::FellDue(_), _) => due_on,
            (_, Some(day)) => day,
            (TransferEvent::Paid { at, .. }, _) => self.day(event.position, *at),
            (TransferEvent::Adjusted { .. }, _) => {
                let (policy, today) =
                    (self.facts.stream(&transfer.policy.tag()), self.recorded_on(event.position));
                self.day_of_its_receipt(&policy?, event)?.unwrap_or(today?)
            }
            _ => self.recorded_on(event.position)?,
        };
        if let Some(period) = event.subject.period() {
            // A premium that was billed ahead is not taken back before it stands on the account.
            posting.date = if occasion.is_a_demand() { posting.date.max(due_on) } else { posting.date };
            (posting.cover, posting.unpaid) = (transfer.cover, Some((due_on, unpaid_change)));
            posting.text = format!("{} for {}", posting.text, month_in_words(period));
        }
        let is_a_closing =
            matches!(occasion, Occasion::SettledElsewhere | Occasion::WrittenOff | Occasion::Withdrawn);
        if (is_a_closing || occasion == Occasion::PayBackGranted) && amount.cents > 0 {
            posting.text.insert_str(0, "Undone. ");
        }
        if occasion.is_a_demand() && posting.is_the_holder_s() {
            self.apply_the_terms(step, &mut posting)?;
        }
        Ok(posting)
    }

    /// Notes the rail and the statement, and gives the day on which the bank booked it.
    fn find_the_money(&self, step: &Step, posting: &mut Posting) -> Result<Option<Date>> {
        use TransferEvent::*;
        let (attempt, is_a_return) = match *step.happened {
            Paid { attempt, .. } => (step.transfer.attempt(attempt), false),
            Returned { attempt, .. } | FeeCharged { attempt, .. } => (step.transfer.attempt(attempt), true),
            _ => {
                posting.rail = step.transfer.payment().or(step.transfer.attempts.last()).map(|it| it.rail);
                return Ok(None);
            }
        };
        posting.rail = attempt.map(|attempt| attempt.rail);
        let Some(attempt) = attempt.filter(|attempt| attempt.rail.goes_by_file()) else { return Ok(None) };
        let shown = self.sums.shown(self.facts, attempt, is_a_return, step.event.position)?;
        Ok(shown.and_then(|shown| {
            posting.statement = shown.statement;
            shown.booked_on
        }))
    }

    /// Works out the tax. A cancellation has taken every demand back, so none that comes after it counts.
    fn apply_the_terms(&self, step: &Step, posting: &mut Posting) -> Result<()> {
        let Step { event, transfer, opened, .. } = *step;
        let policy = self.facts.stream(&transfer.policy.tag())?;
        let cancels = |(earlier, happened): (&Event, &PolicyEvent)| {
            earlier.position < event.position
                && matches!(happened, PolicyEvent::PolicyCancelledInCoolingOff { .. })
        };
        if policy.of().flatten().any(cancels) {
            posting.amount.cents = 0;
            return Ok(());
        }
        let taxes = Taxes::before(&policy, event.position)?;
        if !posting.occasion.bears_tax() || !taxes.are_stated() {
            return Ok(());
        }
        let (mut cover, mut billed) = (transfer.cover, opened);
        if let Some(premium) = &transfer.premium
            && let Some(Ok((event, TransferEvent::FellDue(given_back)))) =
                self.facts.stream(premium)?.of().next()
        {
            (cover, billed) = (given_back.cover, event.position);
        }
        let cover = cover.unwrap_or(Cover { from: posting.date, to: posting.date });
        posting.tax = taxes.within(posting.amount.cents, cover, billed);
        Ok(())
    }
}
