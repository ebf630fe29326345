//! Refunds to issue: what a cancelled policy really paid and Owed kept goes back, once, to the account that paid.
//! A supervisor's pay-back gives money back by the same measure.

mod actions;
mod kept;
#[cfg(test)]
mod kept_scenarios;
mod pay_back;
mod plan;
#[cfg(test)]
mod scenarios;

pub use actions::{ACTIONS, PAY_BACK};
pub use kept::{cut_to_what_is_kept, kept_cents};
pub use plan::RefundPlan;

use crate::{
    automation::{Clerk, Command, Context, Decision, Facts, Faults, Processor, faults},
    domain::{
        case::Handling,
        error::{Refusal, Result},
        event::{Event, Family, Stream},
        ids::{PolicyId, Tag},
        money::Money,
        policy::{Cancellation, Policy, RefundEvent, RefundWait},
        rail::KnownRail,
        reason::Reason,
        record::Record,
        settings::Automation,
        transfer::{Payout, TransferEvent, Withdrawal},
    },
    slice::Act,
    store::{Lane, List, Queue, Row, State},
};
use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

const REFUNDS: Queue = Queue::named("refunds");

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum RefundRefusal {
    #[error("the policy is not cancelled")]
    PolicyNotCancelled,
    #[error("the refund has already been issued")]
    RefundAlreadyIssued,
    #[error("the refund is closed or with a person")]
    RefundNotOpen,
    #[error("this refund does not wait for an amount and account")]
    RefundNeedsNoStatement,
    #[error("give the account that the refund goes to")]
    AccountRequired,
    #[error("this premium has not been collected, or has come back")]
    NothingToPayBack,
    #[error("only {0} of this premium is still kept")]
    MoreThanKept(Money),
    #[error("by its premiums, at most {0} was paid outside Owed and has not gone back yet")]
    MoreThanPaid(Money),
}

impl Refusal for RefundRefusal {}

fn latest<'a>(stream: &Stream<'a>) -> Result<Option<&'a RefundEvent>> {
    Ok(stream.of::<RefundEvent>().last().transpose()?.map(|(_, happened)| happened))
}

pub fn refund_row(stream: &Stream, policy: Policy, cancellation: Cancellation) -> Result<Row> {
    let row = Row {
        amount: Money::new(0, policy.terms.currency),
        late_at: Some(cancellation.refund_late_at),
        next: Some((REFUNDS, cancellation.at)),
        policy: Some(policy.id),
        ..Row::new(List::Refunds, cancellation.at)
    };
    Ok(match latest(stream)? {
        None => row,
        Some(&RefundEvent::CoolingOffRefundDeferred { wait, amount_cents }) => {
            let next = if let RefundWait::ReturnWindowUntil(until) = wait {
                Some((REFUNDS, until))
            } else {
                row.next
            };
            Row { state: State::Waiting, amount: Money::new(amount_cents, row.amount.currency), next, ..row }
        }
        Some(RefundEvent::CoolingOffRefundEscalated {}) => row.with_a_person(Reason::new("paid_outside")),
        Some(RefundEvent::CoolingOffRefundCompleted { .. } | RefundEvent::CoolingOffNothingToRefund {}) => {
            row.closed(State::Done)
        }
    })
}

pub struct IssueCoolingOffRefund(pub PolicyId);

impl Command for IssueCoolingOffRefund {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (policy, subject) = (facts.policy(&self.0)?, self.0.tag());
        let cancellation = policy.cancellation.ok_or(RefundRefusal::PolicyNotCancelled)?;
        let deferred = match latest(&facts.stream(&subject)?)? {
            None => None,
            Some(&RefundEvent::CoolingOffRefundDeferred { wait, amount_cents }) => Some((wait, amount_cents)),
            Some(_) => return Err(RefundRefusal::RefundAlreadyIssued.into()),
        };
        if Handling::fold(&facts.stream(&subject)?)?.keeps_processors_off() {
            return Err(RefundRefusal::RefundNotOpen.into());
        }
        let plan = RefundPlan::of(facts, &policy)?;
        if let Some(wait) = plan.wait {
            let amount_cents = plan.kept.iter().map(|(_, cents)| cents).sum();
            let event = RefundEvent::CoolingOffRefundDeferred { wait, amount_cents }.on(&subject);
            return Decision::record((deferred != Some((wait, amount_cents))).then_some(event));
        }

        let withdrawn =
            |premium: &Tag| TransferEvent::Withdrawn { why: Withdrawal::PolicyCancelled }.on(premium);
        let mut events: Vec<Event> = plan.unsent.iter().map(withdrawn).collect();
        for (premium, cents) in &plan.kept {
            let mut payout = plan::payout_of(facts, &policy, premium, *cents, cancellation.refund_late_at)?;
            payout.asked.push(cancellation.position);
            events.push(TransferEvent::RefundIssued(payout).on(&plan::payout_subject("refund", premium, "")));
        }
        let closing = match plan.kept.len() as u32 {
            _ if plan.paid_outside => RefundEvent::CoolingOffRefundEscalated {},
            0 => RefundEvent::CoolingOffNothingToRefund {},
            payouts => RefundEvent::CoolingOffRefundCompleted { payouts },
        };
        events.push(closing.on(&subject));
        Decision::record(events)
    }
}

/// A person states what goes back for cover that was paid outside Owed, and where to.
fn state_refund(facts: &Facts, act: &Act) -> Result<Decision> {
    let open_case = facts.row(act.subject)?.is_some_and(|row| row.lane == Lane::Attention);
    let escalated =
        matches!(latest(&facts.stream(act.subject)?)?, Some(RefundEvent::CoolingOffRefundEscalated {}));
    let policy = act
        .subject
        .policy()
        .filter(|_| open_case && escalated)
        .ok_or(RefundRefusal::RefundNeedsNoStatement)?;
    let policy = facts.policy(&policy)?;
    let cancellation = policy.cancellation.ok_or(RefundRefusal::PolicyNotCancelled)?;
    let (amount, note) = (
        Money::new(act.action.amount_cents.unwrap_or_default(), policy.terms.currency).payable()?,
        Record::note(act.reason)?,
    );
    let most = Money::new(kept::most_paid_outside(facts, &policy)?, amount.currency);
    if amount.cents > most.cents {
        return Err(RefundRefusal::MoreThanPaid(most).into());
    }
    let on_file = facts.person(policy.record)?.cloned().unwrap_or_default();
    let person = act.action.account.clone().unwrap_or_default().applied_to(&on_file)?;
    person.iban.as_ref().ok_or(RefundRefusal::AccountRequired)?;
    let changes = policy.account_changes_behind(policy.record);
    let payout = Payout {
        policy: policy.id.clone(),
        amount_cents: amount.cents,
        currency: amount.currency,
        due_at: facts.now,
        late_at: cancellation.refund_late_at,
        rail: policy.terms.rail.filter(|rail| !rail.terms().only_refunds),
        account: None,
        account_changed: !changes.is_empty() || !person.same_account(&on_file),
        asked: changes,
        premium: None,
    };
    let subject = Tag::new("payout", &format!("refund-{}-outside", policy.id));
    Decision::record([
        TransferEvent::RefundStated(payout).on(&subject).with(Record { person: Some(person.into()), ..note }),
        RefundEvent::CoolingOffRefundCompleted { payouts: 1 }.on(act.subject),
    ])
}

pub struct RefundProcessor;

#[async_trait]
impl Processor for RefundProcessor {
    fn automation(&self) -> Automation {
        Automation::Refunds
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![REFUNDS]
    }

    async fn work(&self, clerk: &Clerk, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        let commands: Vec<_> = subjects.iter().filter_map(Tag::policy).map(IssueCoolingOffRefund).collect();
        Ok(faults(subjects, &clerk.execute_all(&commands).await?))
    }
}
