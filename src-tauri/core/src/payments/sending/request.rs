//! `RequestPremiumCollection` and `RequestPayout`: never twice in flight, never after it is paid.

use super::{
    trace::before_request,
    veto::{Clearance, clear},
    waits::answer_window,
};
use crate::{
    domain::{CollectsFrom, KnownRail, NO_PROVIDER_RESULT, PolicyFacts, SubjectIds},
    payments::{
        facts::{Routing, TransferFacts},
        methods::amendment::amendment,
        payees::payee_tag,
        rail::{Lease, Order, Rail},
        transfer::{Attempt, Direction, Outcome, Stage, Transfer, TransferEvent},
    },
};
use engine::{Command, Decision, Event, Facts, Family, Handling, Reason, Refusal, Result, Tag};

pub struct RequestTransfer<'a> {
    pub subject: &'a Tag,
    pub rail: &'a dyn Rail,
    pub lease: Lease,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum RequestRefusal {
    #[error("the premium is in flight")]
    PremiumCollectionAlreadyRequested,
    #[error("the premium is collected, closed, on hold or with a person")]
    PremiumCollectionNotOpen,
    #[error("the payout is in flight")]
    PayoutAlreadyRequested,
    #[error("the payout is paid, closed or with a person")]
    PayoutNotOpen,
    #[error("its wait is not over")]
    AttemptNotDueYet,
    #[error("it goes through another rail")]
    OtherRail,
    #[error("an admin must say whether bank files went out before the store was restored")]
    PausedAfterRestore,
}

impl Refusal for RequestRefusal {}

/// What the processor may now ask of the rail.
#[derive(Debug)]
pub enum Call {
    Send(Order),
    LookUp(Order),
    /// The store has gone back in time, and may have sent it already.
    Trace(Order),
    Nothing,
}

impl Command for RequestTransfer<'_> {
    type Outcome = Call;

    fn decide(&self, facts: &Facts) -> Result<Decision<Call>> {
        use RequestRefusal::*;
        // Nearly every premium needs its policy and person, so they are asked for before any other work is done.
        if let Some(policy) = self.subject.policy() {
            _ = facts.stream(self.subject);
            facts.expect_keys();
            facts.record(facts.policy(&policy)?.record)?;
        }
        let transfer = facts.transfer(self.subject)?;
        let collecting = transfer.direction == Direction::Collect;
        let not_open = if collecting { PremiumCollectionNotOpen } else { PayoutNotOpen };
        match (transfer.stage(), transfer.attempts.last()) {
            (Stage::Waiting(_), _)
                if Handling::fold(&facts.stream(self.subject)?)?.keeps_processors_off() =>
            {
                Err(not_open.into())
            }
            (Stage::Waiting(at), _) if at <= facts.now => self.request(facts, &transfer),
            (Stage::Waiting(_), _) => Err(AttemptNotDueYet.into()),
            (Stage::InFlight(ask_at), Some(attempt)) if ask_at <= facts.now => {
                self.sweep(facts, &transfer, attempt)
            }
            (Stage::InFlight(_), _) => {
                Err(if collecting { PremiumCollectionAlreadyRequested } else { PayoutAlreadyRequested }
                    .into())
            }
            _ => Err(not_open.into()),
        }
    }

    fn stored(&self, call: &mut Call, events: &[Event]) {
        if let (Call::Send(order), [request, ..]) = (call, events) {
            order.request = request.position;
        }
    }
}

impl RequestTransfer<'_> {
    fn request(&self, facts: &Facts, transfer: &Transfer) -> Result<Decision<Call>> {
        if let Some(instead) = before_request(facts, transfer, self.rail.name())? {
            return Ok(instead);
        }
        let account = match clear(facts, transfer)? {
            Clearance::Instead(events) => return Decision::with(events, Call::Nothing),
            Clearance::Go(account) => transfer.open_attempt().map_or(account, |open| open.account),
        };
        // No command retries an attempt that is unsafe to resend, but a retry recorded with plain SQL could.
        if transfer.open_attempt().is_some_and(|open| !open.rail.terms().resend_is_safe) {
            let unknown = transfer.escalation(Reason::new(NO_PROVIDER_RESULT));
            return Decision::with([unknown.on(self.subject)], Call::Nothing);
        }
        let rail = self.rail.name();
        if transfer.route().or(facts.rail_for(transfer.direction)) != Some(rail) {
            return Err(RequestRefusal::OtherRail.into());
        }
        let objection = match facts.person(account)? {
            Some(person) => self.rail.objection(transfer.direction, person, transfer.amount),
            None => Some(Reason::new("no_account")),
        };
        if let Some(reason) = objection {
            return Decision::with([transfer.escalation(reason).on(self.subject)], Call::Nothing);
        }
        let attempt = transfer.upcoming_attempt(rail, account, facts.now);
        let Attempt { number, at, .. } = attempt;
        let order = order_for(facts, transfer, &attempt, self.lease.clone())?;
        let (amount_cents, ask_at) = (transfer.amount.cents, at + answer_window(facts));
        let requested = TransferEvent::Requested { attempt: number, rail, account, amount_cents, at, ask_at };
        let mut requested = requested.on(self.subject);
        if transfer.direction == Direction::PayOut {
            requested.tags.extend(facts.person(account)?.map(|payee| payee_tag(payee, at)));
        }
        Decision::with([requested], Call::Send(order))
    }

    /// The answer window has passed. The payment may still have gone through, so the rail is asked first.
    fn sweep(&self, facts: &Facts, transfer: &Transfer, attempt: &Attempt) -> Result<Decision<Call>> {
        let event = match attempt.outcome {
            _ if attempt.rail.terms().prepares && attempt.reference.is_none() => TransferEvent::GivenBack {
                attempt: attempt.number,
                reason: Reason::new("not_sent"),
                at: facts.now,
            },
            _ if attempt.rail == self.rail.name() => {
                return Decision::with(
                    [],
                    Call::LookUp(order_for(facts, transfer, attempt, self.lease.clone())?),
                );
            }
            // The default rail has changed since. This moves the row to the queue of the rail that has it.
            Outcome::Requested => TransferEvent::Unanswered { attempt: attempt.number },
            _ => return Err(RequestRefusal::OtherRail.into()),
        };
        Decision::with([event.on(self.subject)], Call::Nothing)
    }
}

pub fn order_for(facts: &Facts, transfer: &Transfer, attempt: &Attempt, lease: Lease) -> Result<Order> {
    let (account_changed, amendment) = match transfer.direction {
        Direction::Collect => {
            let policy = facts.policy(&transfer.policy)?;
            let is_new_debit =
                attempt.rail.terms().collects_from == CollectsFrom::Mandate && attempt.reference.is_none();
            let amendment =
                is_new_debit.then(|| amendment(facts, &policy, transfer, attempt)).transpose()?.flatten();
            (!policy.account_changes_behind(attempt.account).is_empty(), amendment)
        }
        Direction::PayOut => (transfer.account_changed, None),
    };
    let premium = transfer.premium.as_ref().map(|premium| facts.transfer(premium)).transpose()?;
    let refunded =
        premium.as_ref().and_then(Transfer::payment).filter(|payment| payment.rail == attempt.rail);
    Ok(Order {
        subject: transfer.subject.clone(),
        direction: transfer.direction,
        policy: transfer.policy.clone(),
        attempt: attempt.number,
        request: attempt.request,
        requested_at: attempt.at,
        due_at: transfer.due_at,
        amount: transfer.amount,
        person: facts.record(attempt.account)?.and_then(|record| record.person.clone()).unwrap_or_default(),
        account_changed,
        amendment,
        reference: attempt.reference.clone(),
        earlier_reference: attempt.earlier_reference.clone(),
        refunds_reference: refunded.and_then(|payment| payment.reference.clone()),
        lease,
    })
}
