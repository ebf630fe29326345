//! A failure or return is often reported twice: first bare, then with its reason and fee. The fuller report counts,
//! whichever comes first.

use super::ReportedAttempt;
use crate::{
    domain::Retry,
    payments::transfer::{Stage, TransferEvent},
};
use engine::{Event, Reason, Result};

/// Ranks reasons by how much they tell. No reason at all is lowest; a bank's "no reason given" has a retry rule.
fn weight(reason: &Reason) -> u8 {
    match &*reason.code {
        "no_reason_given" | "unknown_reason" | "bank_free_text" => reason.rail_code.is_some().into(),
        _ => 2,
    }
}

/// What a further report makes of an attempt that has failed or come back.
pub(super) struct Restatement {
    /// The better of the two.
    pub reason: Reason,
    pub is_news: bool,
    /// The new reason's rule, if it now decides what happens next.
    pub rule: Option<Retry>,
}

impl ReportedAttempt<'_> {
    /// The reason on record for this attempt, and whether a person has sent the transfer on since.
    fn known_reason(&self) -> Result<Option<(&Reason, bool)>> {
        use TransferEvent::*;
        let mut known = None;
        for member in self.stream.of::<TransferEvent>() {
            match member?.1 {
                AttemptFailed { attempt, reason, .. }
                | Rejected { attempt, reason }
                | Returned { attempt, reason, .. }
                | ReasonGiven { attempt, reason, .. }
                    if *attempt == self.attempt.number =>
                {
                    known = Some((reason, false))
                }
                Retried { .. } | Postponed { .. } => known = known.map(|(reason, _)| (reason, true)),
                _ => {}
            }
        }
        Ok(known)
    }

    /// Of two real reasons, a final one outranks one that has led to a retry. What a person has decided since stands,
    /// unless the new reason is final.
    pub(super) fn restatement(&self, reason: &Reason, retry: Retry) -> Result<Restatement> {
        let (known, sent_on) = self.known_reason()?.unwrap_or((reason, true));
        let (transfer, stage) = (self.transfer, self.transfer.stage());
        let waits = matches!(stage, Stage::Waiting(_) | Stage::Held);
        let stops_a_retry = waits && retry == Retry::Never;
        let as_it_was_left = self.is_latest()
            && !sent_on
            && (waits || (stage == Stage::WithAPerson && transfer.reason.as_ref() == Some(known)));
        let outranks =
            weight(reason) == weight(known) && reason.code != known.code && stops_a_retry && as_it_was_left;
        let is_news = weight(reason) > weight(known) || outranks;
        Ok(Restatement {
            reason: if is_news { reason } else { known }.clone(),
            is_news,
            rule: (is_news && (as_it_was_left || stops_a_retry)).then_some(retry),
        })
    }

    pub(super) fn restated(&self, reason: &Reason, retry: Retry) -> Result<Vec<Event>> {
        let Restatement { reason, is_news: true, rule } = self.restatement(reason, retry)? else {
            return Ok(Vec::new());
        };
        let attempt = self.attempt.number;
        let given = |reason, retry_at| TransferEvent::ReasonGiven { attempt, reason, retry_at };
        self.if_final(self.set_back(&reason, rule, given)?, &reason, retry)
    }
}
