//! After a restore, a rail is asked what it knows of each transfer before that is sent again.

use super::{
    report::record_report,
    request::{Call, RequestRefusal, order_for},
    veto::account,
};
use crate::{
    domain::{KnownRail, KnownRestores, NO_PROVIDER_RESULT, Policy, PolicyFacts, Report, Verdict},
    payments::{
        facts::{Routing, TransferFacts},
        high_water::LostActsFacts,
        other_rails::OtherRailDoubts,
        rail::{Answer, Lease, Order, Trace},
        restore::{
            AFTER_LOST_ACTS, DEFAULT_RAIL_IN_DOUBT, PAYING_ACCOUNT_UNKNOWN, REROUTED_BEFORE_RESTORE,
            RestoreDoubts, SENT_BEFORE_RESTORE,
        },
        transfer::{Attempt, Direction, Outcome, Stage, Transfer, TransferEvent},
    },
};
use easy_ext::ext;
use engine::{Command, Context, Decision, Event, Facts, Family, RailName, Reason, Result, Tag};

/// No real payment has had more attempts than this, so a higher number is a rail's mistake.
const UNSEEN_ATTEMPTS_MAX: u32 = 100;

/// What must happen in place of a request, if anything. It is asked before the vetoes: a premium that was collected in
/// the gap must be found even if its policy has been cancelled since.
pub(super) fn before_request(
    facts: &Facts,
    transfer: &Transfer,
    rail: RailName,
) -> Result<Option<Decision<Call>>> {
    if facts.settings.restores().is_empty()
        || transfer.route().or(facts.rail_for(transfer.direction)) != Some(rail)
    {
        return Ok(None);
    }
    let to_a_person =
        |code| Decision::with([transfer.escalation(Reason::new(code)).on(&transfer.subject)], Call::Nothing);
    let instead = match facts.settings.doubts(transfer, rail) {
        _ if facts.settings.awaits_word_on(rail) => return Err(RequestRefusal::PausedAfterRestore.into()),
        true if rail.terms().can_be_asked => {
            Decision::with([], Call::Trace(order_to_trace(facts, transfer, rail)?))
        }
        true => Decision::with(may_have_been_sent(facts, transfer, rail)?, Call::Nothing),
        false if let Some(rail) = back_to_an_unasked_rail(facts, transfer)? => {
            Decision::with([TransferEvent::Rerouted { rail }.on(&transfer.subject)], Call::Nothing)
        }
        false if follows_a_forgotten_file(facts, transfer, rail)? => {
            Decision::with(may_have_been_sent(facts, transfer, rail)?, Call::Nothing)
        }
        false if facts.has_lost_the_route_of(transfer) => to_a_person(REROUTED_BEFORE_RESTORE),
        false if repeats_a_forgotten_payout(facts, transfer)? => to_a_person(NO_PROVIDER_RESULT),
        false if awaits_lost_acts(facts, transfer)? => to_a_person(AFTER_LOST_ACTS),
        false if facts.doubts_default_rail(transfer) => to_a_person(DEFAULT_RAIL_IN_DOUBT),
        false if goes_to_a_guessed_account(facts, transfer, rail)? => to_a_person(PAYING_ACCOUNT_UNKNOWN),
        false => {
            return Ok(on_to_a_new_rail(facts, transfer)?
                .map(|event| Decision { events: vec![event], outcome: Call::Nothing }));
        }
    };
    instead.map(Some)
}

fn back_to_an_unasked_rail(facts: &Facts, transfer: &Transfer) -> Result<Option<Option<RailName>>> {
    let policy = transfer.follows_its_policy().then(|| facts.policy(&transfer.policy));
    Ok(policy.transpose()?.and_then(|policy| facts.route_left_unasked(transfer, &policy)))
}

/// Whether it waits for lost acts. Not once a person has retried it, as they have seen why it was held back.
fn awaits_lost_acts(facts: &Facts, transfer: &Transfer) -> Result<bool> {
    let released = transfer.overruled.iter().any(|code| code == AFTER_LOST_ACTS);
    Ok(!released && !facts.lost_acts_of(&transfer.policy)?.is_empty())
}

/// A policy that has moved to another rail may have paid by that one in the gap, so it is asked too. A payout that went
/// to other rails only to ask them comes back to its own.
fn on_to_a_new_rail(facts: &Facts, transfer: &Transfer) -> Result<Option<Event>> {
    let next = match transfer.direction {
        _ if transfer.open_attempt().is_some() || !transfer.follows_its_policy() => None,
        Direction::PayOut => transfer.left.first().map(|&(own, _)| own).filter(|own| *own != transfer.rail),
        Direction::Collect => {
            let rail = facts.policy(&transfer.policy)?.terms.rail;
            facts.untraced_on(transfer, rail).map(|_| rail)
        }
    };
    Ok(next.map(|rail| TransferEvent::Rerouted { rail }.on(&transfer.subject)))
}

/// The bank reported that an attempt from the gap failed or came back, but it may have been retried in the gap too.
fn follows_a_forgotten_file(facts: &Facts, transfer: &Transfer, rail: RailName) -> Result<bool> {
    let stream = facts.stream(&transfer.subject)?;
    Ok(transfer.attempts.last().is_some_and(|last| {
        let is_over = matches!(last.outcome, Outcome::Failed | Outcome::Returned);
        !last.rail.terms().can_be_asked && last.rail == rail && is_over && last.is_recovered(&stream)
    }))
}

/// An unanswered payout is normally resent without a new approval, as it goes to the same account. For an attempt from
/// the gap, that account is not known.
fn repeats_a_forgotten_payout(facts: &Facts, payout: &Transfer) -> Result<bool> {
    let stream = facts.stream(&payout.subject)?;
    Ok(payout.direction == Direction::PayOut
        && payout.open_attempt().is_some_and(|open| open.is_recovered(&stream)))
}

/// A premium that was found after a restore may have been paid from an account that was corrected in the gap.
/// A rail that only refunds gives back the payment itself, and so needs no account.
fn goes_to_a_guessed_account(facts: &Facts, payout: &Transfer, rail: RailName) -> Result<bool> {
    let unsent = !rail.terms().only_refunds && payout.open_attempt().is_none();
    let Some(premium) = payout.premium.as_ref().filter(|_| unsent) else { return Ok(false) };
    let (stream, premium) = (facts.stream(premium)?, facts.transfer(premium)?);
    Ok(premium.payment().is_some_and(|paid| {
        payout.account == Some(paid.account) && paid.has_a_guessed_account(&stream, &facts.settings)
    }))
}

/// The attempt that would be made next, as a rail needs it to look for earlier ones.
pub(super) fn order_to_trace(facts: &Facts, transfer: &Transfer, rail: RailName) -> Result<Order> {
    let attempt = transfer.upcoming_attempt(rail, account(facts, transfer)?, facts.now);
    order_for(facts, transfer, &attempt, Lease::starting_now())
}

/// Where a rail cannot be asked, the transfer goes to a person with an attempt of unknown outcome.
pub fn may_have_been_sent(facts: &Facts, transfer: &Transfer, rail: RailName) -> Result<Vec<Event>> {
    let (attempt, reason) = (transfer.next_attempt(), Reason::new(SENT_BEFORE_RESTORE));
    let events = [
        TransferEvent::Recovered {
            attempt,
            rail,
            account: account(facts, transfer)?,
            reference: None,
            at: facts.now,
        },
        TransferEvent::AttemptFailed { attempt, reason: reason.clone(), unknown: true, retry_at: None },
        TransferEvent::Escalated { attempts: transfer.attempts_made() as u32 + 1, reason },
        TransferEvent::Traced { rail },
    ];
    Ok(events.map(|event| event.on(&transfer.subject)).into())
}

pub(super) struct RecordTrace<'a> {
    pub subject: &'a Tag,
    pub rail: RailName,
    pub trace: Trace,
}

impl Command for RecordTrace<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let transfer = facts.transfer(self.subject)?;
        let found = match &self.trace.answer {
            _ if !facts.settings.doubts(&transfer, self.rail) => return Decision::nothing(),
            Answer::NotTried(_) | Answer::Unknown => return Decision::nothing(),
            Answer::NoTrace => Vec::new(),
            Answer::Reported(report) => self.catch_up(facts, &transfer, report)?,
        };
        Decision::record(
            found.into_iter().chain([TransferEvent::Traced { rail: self.rail }.on(self.subject)]),
        )
    }
}

impl RecordTrace<'_> {
    /// The attempts that the store never saw, so that their numbers are not used again and they count toward the
    /// three, and then what became of the last.
    fn catch_up(&self, facts: &Facts, transfer: &Transfer, report: &Report) -> Result<Vec<Event>> {
        let (rail, next, account) = (self.rail, transfer.next_attempt(), account(facts, transfer)?);
        // On a rail that does not number attempts, a pending report may be about a later attempt than our finished one.
        let fits = |known: &Attempt| {
            known.rail == rail && (known.outcome.is_open() || report.verdict != Verdict::Pending)
        };
        let is_known = |number| transfer.attempt(number).is_some_and(fits);
        // Tries at one premium share the rail's object, which stands as the latest of them left it.
        let object = self.trace.reference.as_deref().filter(|_| transfer.direction == Direction::Collect);
        let tried = object.and_then(|object| transfer.attempt_on(rail, object));
        let last = match tried.map(|attempt| attempt.number).or(report.attempt) {
            Some(number) if is_known(number) || (next..next + UNSEEN_ATTEMPTS_MAX).contains(&number) => {
                number
            }
            _ => next,
        };
        let mut events = Vec::new();
        if let Some(paid) = transfer.payment().filter(|paid| paid.rail == rail && last >= next) {
            // A rail that pays once per key took a later attempt only because this payment had come back.
            let reason = Reason::new("no_reason_given");
            events.push(TransferEvent::Returned { attempt: paid.number, reason, fee: None, retry_at: None });
        }
        // The backup may hold a request without its preparation. Messages and refunds need the reference.
        let awaited = transfer.attempt(last).filter(|known| last < next && known.outcome.is_open());
        if let Some((known, reference)) = awaited.zip(self.trace.reference.clone())
            && known.reference.as_deref().and_then(|text| text.split(' ').next()) != Some(reference.as_str())
        {
            events.push(TransferEvent::Prepared { attempt: last, reference, indexed: false });
        }
        events.extend((next..=last).map(|attempt| {
            let reference = self.trace.reference.clone().filter(|_| attempt == last);
            TransferEvent::Recovered { attempt, rail, account, reference, at: facts.now }
        }));
        let mut events: Vec<Event> = events.into_iter().map(|event| event.on(self.subject)).collect();
        let (stream, report) =
            (facts.stream(self.subject)?, Report { attempt: Some(last), ..report.clone() });
        let outcome = record_report(facts, &stream.followed_by(&events), rail, &report)?;
        events.extend(outcome.events);
        Ok(events)
    }
}

/// What decisions must allow for after a restore. The gap is the time that the store has forgotten, and people
/// enter what they did in it again in any order: before a lost run is billed again, or after.
#[ext(GapDoubts)]
pub impl Context {
    /// The rail, or else the default one, if a transfer looks unsent although it may have gone through it in the gap.
    fn untraced_on(&self, transfer: &Transfer, rail: Option<RailName>) -> Option<RailName> {
        let looks_unsent = matches!(transfer.stage(), Stage::Waiting(from) if from <= self.now);
        rail.or(self.rail_for(transfer.direction))
            .filter(|&rail| looks_unsent && self.settings.doubts(transfer, rail))
    }

    /// Whether a premium may have been collected in the gap, by its own rail or an earlier one, by one that its policy
    /// has moved to, or by another default. Its next request finds that out.
    fn awaits_trace(&self, premium: &Transfer, policy: &Policy) -> bool {
        let is_next = match premium.stage() {
            Stage::Waiting(from) => from <= self.now,
            Stage::WithAPerson => premium.reason.as_ref().is_some_and(|it| it.code == DEFAULT_RAIL_IN_DOUBT),
            _ => false,
        };
        [premium.route(), policy.terms.rail].into_iter().any(|rail| self.untraced_on(premium, rail).is_some())
            || (is_next
                && (self.doubts_default_rail(premium) || self.route_left_unasked(premium, policy).is_some()))
    }

    /// Whether the rail has yet to report on this transfer after a restore. Nobody may close it until then.
    fn awaits_trace_result(&self, transfer: &Transfer) -> bool {
        self.untraced_on(transfer, transfer.route()).is_some_and(|rail| rail.terms().can_be_asked)
    }
}
