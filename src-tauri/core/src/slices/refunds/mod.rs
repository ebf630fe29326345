//! Refunds to issue: what a cancelled policy really paid and Owed kept goes back, once, to the account that paid.
//! A supervisor's pay-back gives money back by the same measure.

mod actions;
mod credits;
mod found;
mod kept;
#[cfg(test)]
mod kept_scenarios;
mod pay_back;
mod plan;
mod returns;
#[cfg(test)]
mod scenarios;

pub use actions::PAY_BACK;
pub use kept::kept_cents;
pub use plan::RefundPlan;

use crate::{
    domain::{
        Fix, Holder::NotTold, Known, KnownRail, Policy, PolicyEvent, PolicyFacts, PolicyId, Record,
        RefundEvent, RefundWait, Stops, SubjectIds,
    },
    payments::{Direction, Payout, TransferEvent, Veto, Withdrawal},
    slice::{Act, AutomationKind, Slice, SubjectKind, SubjectWords, TodoList},
};
use engine::{
    Automation, Closing, Command, Deciding, Decision, Event, Events, Facts, Family, Handling, List, Money,
    Reaction, Reason, Refusal, Result, Stream, Tag,
    store::{Lane, Queue, Row, State},
};
use std::sync::Arc;

pub const REFUNDS: List = List::new("refunds");
pub const CREDITS: List = List::new("credits");
pub const REFUNDING: Automation = Automation::new("refunds");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<RefundEvent>()],
    subjects: &[
        SubjectKind {
            kind: "credit",
            words: SubjectWords::named("The credit"),
            row: credits::credit_row,
            closed_by_hand: &[Closing::SettledElsewhere, Closing::WrittenOff],
        },
        SubjectKind {
            kind: "policy",
            words: SubjectWords::named("The policy"),
            row: refund_row,
            closed_by_hand: &[Closing::SettledElsewhere, Closing::WrittenOff],
        },
    ],
    lists: &[
        TodoList {
            list: REFUNDS,
            kind: "refund",
            short_title: "Refunds",
            title: "Refunds to issue",
            one: "Refund",
            clear: "No refund is waiting to be issued.",
            sidebar: Some((3, "f")),
            next: "is due to be issued",
        },
        TodoList {
            list: CREDITS,
            kind: "refund",
            short_title: "Credits",
            title: "Credits to refund",
            one: "Credit",
            clear: "No credit waits to be refunded.",
            sidebar: None,
            next: "is looked at again",
        },
    ],
    automation: Some(AutomationKind { name: REFUNDING, paused_by_a_restore: true }),
    processors: |_| {
        vec![Arc::new(Deciding {
            automation: REFUNDING,
            queue: TO_ISSUE,
            decide: |facts, subject| match subject.policy() {
                Some(policy) => IssueCoolingOffRefund(policy).decide(facts),
                None => credits::look_again(facts, subject),
            },
        })]
    },
    reactions: &[Reaction::always(returns::after_a_setback), found::FOUND_AFTER_ITS_REFUND],
    vetoes: &[Veto { direction: Direction::PayOut, objects: returns::veto }],
    actions: actions::ACTIONS,
    causes: CAUSES,
    duties: &[
        ("PolicyCancelledInCoolingOff", &["CoolingOffRefundCompleted", "CoolingOffNothingToRefund"]),
        ("CreditAwaitsRefund", &["CreditSettled"]),
    ],
    ..Slice::NOTHING
};

const TO_ISSUE: Queue = Queue::named("refunds");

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
    #[error("this is not a credit that waits to be refunded")]
    NoCreditToRefund,
    #[error("the holder has died, so the refund goes to the estate's account")]
    HolderHasDied,
    #[error("no death is on record, so the refund goes to the account that paid")]
    NoEstate,
    #[error("it is more than Owed collected and still keeps. Pay it another way, then close the case")]
    CreditNotCollected,
}

impl Refusal for RefundRefusal {}

fn latest<'a>(stream: &Stream<'a>) -> Result<Option<&'a RefundEvent>> {
    Ok(stream.of::<RefundEvent>().last().transpose()?.map(|(_, happened)| happened))
}

/// A refund starts afresh at the cancellation, whatever was recorded on its policy before.
fn opening(stream: &Stream) -> Option<usize> {
    stream
        .events
        .iter()
        .rposition(|event| matches!(event.get(), Ok(Some(PolicyEvent::PolicyCancelledInCoolingOff { .. }))))
}

fn handling(stream: &Stream) -> Result<Handling> {
    Handling::since(stream, opening(stream).unwrap_or(0))
}

fn refund_row(stream: &Stream) -> Result<Option<Row>> {
    let (Some(opened_by), Some(policy @ Policy { cancellation: Some(cancellation), .. })) =
        (opening(stream), Policy::fold(stream)?)
    else {
        return Ok(None);
    };
    let row = Row {
        amount: Money::new(0, policy.terms.currency),
        late_at: Some(cancellation.refund_late_at),
        next: Some((TO_ISSUE, cancellation.at)),
        owner: Some(stream.tag.clone()),
        opened_by,
        ..Row::new(REFUNDS, cancellation.at)
    };
    Ok(Some(match latest(stream)? {
        None => row,
        Some(&RefundEvent::CoolingOffRefundDeferred { wait, amount_cents }) => {
            let next = if let RefundWait::ReturnWindowUntil(until) = wait {
                Some((TO_ISSUE, until))
            } else {
                row.next
            };
            Row { state: State::Waiting, amount: Money::new(amount_cents, row.amount.currency), next, ..row }
        }
        Some(RefundEvent::CoolingOffRefundEscalated {}) => row.with_a_person(Reason::new("paid_outside")),
        Some(RefundEvent::CoolingOffRefundCompleted { .. } | RefundEvent::CoolingOffNothingToRefund {}) => {
            row.closed(State::Done)
        }
    }))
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
        if handling(&facts.stream(&subject)?)?.keeps_processors_off() {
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
    let subject = Payout::stated_for(&policy.id);
    Decision::record([
        TransferEvent::RefundStated(payout).on(&subject).with(Record { person: Some(person.into()), ..note }),
        RefundEvent::CoolingOffRefundCompleted { payouts: 1 }.on(act.subject),
    ])
}

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("more_than_paid", "Withdrawn, as it is more than is left of what was paid", "Money went back another way before it left. Pay back what is still owed, if anything, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("refunded_and_returned", "Refunded, and then taken back as well", "If the premium is owed again, collecting it recovers this money, so ask for nothing more. If it is withdrawn, as on a cancelled policy, recover the money from the customer, unless the payout never left. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("paid_outside", "Cover was paid outside Owed", "Look up what was paid and to which account it goes back, and state both.", Fix::StateRefund, NotTold, Stops::Nothing),
    ("found_after_refund", "Its premium was found after a person had dealt with the refund", "The premium was collected in the time that a restore took away. If what was refunded for cover paid outside Owed included it, close the case. Otherwise retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("doubted_after_refund", "May have been collected, and is not in its policy's refund", "See to the premium's own case first. If you settle that by hand, Owed issues no refund for it: give the money back another way, unless a refund already included it. If the premium was not collected, or has got a refund of its own, nothing more is owed. Then close this case.", Fix::Close, NotTold, Stops::Nothing),
    ("credit_to_refund", "A credit that no premium will use up", "Check the working, then refund it.", Fix::Action("refund-credit"), NotTold, Stops::Nothing),
    ("estate_account_needed", "A credit of a holder who has died", "Ask the estate for its bank account, check the working, and refund it there.", Fix::Action("refund-to-estate"), NotTold, Stops::Nothing),
];
