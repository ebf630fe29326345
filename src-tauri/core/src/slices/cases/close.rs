//! Taking something off its list by hand, or putting a premium off. Never while it is in flight.

use super::{CaseRefusal, case, row, statement, transfer};
use crate::{
    domain::{PolicyFacts, Record},
    payments::{Direction, GapDoubts, Stage, Transfer, TransferEvent, Withdrawal},
    slice::Act,
};
use engine::{CaseEvent, Closing, Decision, Event, Facts, Family, Result, Tag, local_time, store::State};

/// Refuses unless it may be closed by hand: a premium while it waits, and anything else only as a case.
fn at_rest(facts: &Facts, transfer: &Transfer) -> Result<()> {
    match (transfer.stage(), transfer.direction) {
        (Stage::InFlight(_), _) => Err(CaseRefusal::InFlight.into()),
        (Stage::Paid | Stage::Closed(_), _) => Err(CaseRefusal::AlreadyClosed.into()),
        _ if facts.awaits_trace_result(transfer) => Err(CaseRefusal::InFlight.into()),
        (_, Direction::Collect) => Ok(()),
        (_, Direction::PayOut) => case(facts, &transfer.subject).map(drop),
    }
}

/// The event that closes a subject, once it may be closed.
pub(super) fn closing(facts: &Facts, subject: &Tag, how: Closing) -> Result<Event> {
    let Some(transfer) = transfer(facts, subject)? else {
        case(facts, subject)?;
        let stream = facts.stream(subject)?;
        let allowed = crate::registry::subject_kinds(subject).any(|kind| {
            kind.closed_by_hand.contains(&how) && (kind.row)(&stream).map_or(true, |row| row.is_some())
        });
        return match how {
            Closing::Withdrawn => Err(CaseRefusal::NotAPremium.into()),
            _ if !allowed => Err(CaseRefusal::CannotBeClosed.into()),
            Closing::SettledElsewhere => Ok(CaseEvent::CaseSettledElsewhere {}.on(subject)),
            Closing::WrittenOff => Ok(CaseEvent::CaseWrittenOff {}.on(subject)),
        };
    };
    at_rest(facts, &transfer)?;
    Ok(match how {
        Closing::SettledElsewhere => TransferEvent::SettledElsewhere {},
        Closing::WrittenOff => TransferEvent::WrittenOff {},
        Closing::Withdrawn if transfer.direction == Direction::Collect => {
            TransferEvent::Withdrawn { why: Withdrawal::ByAPerson }
        }
        Closing::Withdrawn => return Err(CaseRefusal::NotAPremium.into()),
    }
    .on(subject))
}

pub(super) fn close(facts: &Facts, act: &Act, how: Closing) -> Result<Decision> {
    let mut closed = closing(facts, act.subject, how)?;
    if how != Closing::WrittenOff && row(facts, act.subject)?.state == State::AwaitingApproval {
        return Err(CaseRefusal::AwaitsApproval.into());
    } else if how == Closing::WrittenOff && facts.needs_approvals() {
        if row(facts, act.subject)?.reason.is_some_and(|reason| reason.code == "approval_write_off") {
            return Err(CaseRefusal::AwaitsApproval.into());
        }
        closed = CaseEvent::WriteOffAsked {}.on(act.subject);
    }
    // "Settled elsewhere" is also how a person says that an attempt of unknown outcome was paid.
    let unsettled = transfer(facts, act.subject)?.filter(|_| how != Closing::SettledElsewhere);
    let stated = unsettled.map(|transfer| statement(&transfer, act.action.not_paid)).transpose()?.flatten();
    Decision::record(stated.into_iter().chain([closed.with(Record::note(act.reason)?)]))
}

/// Collects the premium on a later day. Its deadline does not move, so it still counts as late.
pub(super) fn postpone(facts: &Facts, act: &Act) -> Result<Decision> {
    let premium = transfer(facts, act.subject)?.filter(|transfer| transfer.direction == Direction::Collect);
    let premium = premium.ok_or(CaseRefusal::NotAPremium)?;
    at_rest(facts, &premium)?;
    statement(&premium, false)?;
    if premium.stage() == Stage::Held {
        return Err(CaseRefusal::OnHold.into());
    } else if row(facts, act.subject)?.state == State::AwaitingApproval {
        return Err(CaseRefusal::AwaitsApproval.into());
    } else if !(1..=366).contains(&(act.action.date()? - facts.today()).num_days()) {
        return Err(CaseRefusal::TimeOutOfRange.into());
    }
    let until = local_time(facts.settings.zone, act.action.date()?, 6);
    let retried =
        (premium.stage() == Stage::WithAPerson).then(|| TransferEvent::Retried { at: until }.on(act.subject));
    Decision::record(
        retried
            .into_iter()
            .chain([TransferEvent::Postponed { until }.on(act.subject).with(Record::note(act.reason)?)]),
    )
}
