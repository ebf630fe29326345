//! Two people for the risky things: a supervisor other than those who asked approves or declines.

use super::{CaseRefusal, case, close::closing, transfer};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        case::{CaseEvent, Handling},
        error::Result,
        event::Family,
        ids::Tag,
        record::Record,
        transfer::{Closing, TransferEvent},
    },
    slices::payouts::askers,
    store::State,
};

pub struct DecideApproval<'a> {
    pub subject: &'a Tag,
    pub approve: bool,
    pub reason: &'a str,
}

impl Command for DecideApproval<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        if case(facts, self.subject)?.state != State::AwaitingApproval {
            return Err(CaseRefusal::NothingToApprove.into());
        }
        let write_off = Handling::fold(&facts.stream(self.subject)?)?.write_off_asked;
        let payout = transfer(facts, self.subject)?.and_then(|payout| Some((payout.account?, payout)));
        let (asked, event) = match (write_off, payout, self.approve) {
            (Some(asked), _, true) => (vec![asked], closing(facts, self.subject, Closing::WrittenOff)?),
            (Some(_), _, false) => (Vec::new(), CaseEvent::WriteOffDeclined {}.on(self.subject)),
            (None, Some((account, payout)), true) => (
                askers(facts, &payout)?,
                TransferEvent::Approved { account, amount_cents: payout.amount.cents, at: facts.now }
                    .on(self.subject),
            ),
            (None, Some(_), false) => (Vec::new(), TransferEvent::Declined {}.on(self.subject)),
            (None, None, _) => return Err(CaseRefusal::NothingToApprove.into()),
        };
        if facts.recorded_any(&facts.actor.name, &asked)? {
            return Err(CaseRefusal::SecondPersonRequired.into());
        }
        Decision::record([event.with(Record::note(self.reason)?)])
    }
}
