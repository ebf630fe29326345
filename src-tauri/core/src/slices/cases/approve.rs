//! Two people for the risky things: a supervisor other than those who asked approves or declines.

use super::{CaseRefusal, case, close::closing, transfer};
use crate::{
    domain::{PolicyFacts, Record},
    payments::TransferEvent,
    slice::Act,
    slices::payouts::askers,
};
use engine::{CaseEvent, Closing, Decision, Facts, Family, Handling, Result, store::State};

pub(super) fn decide_approval(facts: &Facts, act: &Act, approve: bool) -> Result<Decision> {
    if case(facts, act.subject)?.state != State::AwaitingApproval {
        return Err(CaseRefusal::NothingToApprove.into());
    }
    let write_off = Handling::fold(&facts.stream(act.subject)?)?.write_off_asked;
    let payout = transfer(facts, act.subject)?.and_then(|payout| Some((payout.account?, payout)));
    let (asked, event) = match (write_off, payout, approve) {
        (Some(asked), _, true) => (vec![asked], closing(facts, act.subject, Closing::WrittenOff)?),
        (Some(_), _, false) => (Vec::new(), CaseEvent::WriteOffDeclined {}.on(act.subject)),
        (None, Some((account, payout)), true) => (
            askers(facts, &payout)?,
            TransferEvent::Approved { account, amount_cents: payout.amount.cents, at: facts.now }
                .on(act.subject),
        ),
        (None, Some(_), false) => (Vec::new(), TransferEvent::Declined {}.on(act.subject)),
        (None, None, _) => return Err(CaseRefusal::NothingToApprove.into()),
    };
    if facts.recorded_any(&facts.actor.name, &asked)? {
        return Err(CaseRefusal::SecondPersonRequired.into());
    }
    Decision::record([event.with(Record::note(act.reason)?)])
}
