//! What the bank's report on one attempt means, given its earlier reports on that attempt.

use super::{
    bank_case::{self, BankCase, BankCaseEvent, Candidate, Concerning, UnnamedReturn},
    matching::{Effect, Effects},
    settle::files_holding,
};
use crate::{
    domain::{KnownRail, PolicyFacts, Record, Report, SubjectIds, Verdict},
    payments::{
        Attempt, Direction, DiscrepancyEvent, Outcome, Transfer, TransferEvent,
        bank::{
            self,
            bank_entry::{self, BankEntry, BankEntryEvent, Entries, Movement, Repeats, Sighting},
            findings::Said,
        },
        record_report,
    },
};
use engine::{Decision, Event, Facts, Family, Money, Reason, Result, Tag, store::Lane};

pub(super) const PAYEE_UNCONFIRMED: &str = "payee_unconfirmed";

#[derive(Clone, Copy)]
pub(super) struct Payment<'a> {
    pub transfer: &'a Transfer,
    pub attempt: &'a Attempt,
}

impl<'a> Payment<'a> {
    /// Each attempt that went into a bank file.
    pub fn all_of(transfer: &'a Transfer) -> impl Iterator<Item = Self> {
        let by_file = transfer.attempts.iter().filter(|attempt| attempt.rail.goes_by_file());
        by_file.map(move |attempt| Self { transfer, attempt })
    }

    pub fn candidate(self) -> Candidate {
        let Transfer { subject, policy, .. } = self.transfer;
        Candidate { payment: subject.clone(), policy: policy.clone(), attempt: self.attempt.number }
    }

    pub fn entries(self, facts: &Facts) -> Result<Entries> {
        Entries::fold(&facts.stream(&bank_entry::subject(self.attempt.request))?)
    }

    /// The fee that a return of this amount would imply. A fee reduces what comes in and adds to what goes out, so a
    /// negative result means that the return is not of this payment.
    pub fn cost_of_return(self, cents: Option<i64>) -> i64 {
        let inward = if self.transfer.direction == Direction::Collect { 1 } else { -1 };
        cents.map_or(0, |cents| (cents - self.attempt.cents) * inward)
    }

    pub fn hear(self, facts: &Facts, said: &Said, statement: &Tag) -> Result<Decision<Effects>> {
        let (stream, entries) = (facts.stream(&self.transfer.subject), self.entries(facts));
        let (stream, mut entries) = (stream?, entries?);
        let new = said.entry(statement);
        let earlier = self.booked_unseen(facts, &entries, new.as_ref())?.filter(|entry| entries.add(entry));
        let new = new.filter(|entry| entries.add(entry));
        let mut events: Vec<Event> = earlier.iter().chain(&new).map(|entry| self.recorded(entry)).collect();
        let (direction, attempt) = (self.transfer.direction, self.attempt.number);
        let undone =
            entries.of(Movement::Returned).chain(entries.of(Movement::ReturnTakenBack)).next().is_some();
        let paid_again = undone && entries.balance() > 0;
        let verdict = match said {
            Said::PayeeUnconfirmed { status, name } => return self.payee_unconfirmed(facts, status, name),
            Said::Rejected { code } => {
                (!paid_again).then(|| (bank::format().rejected(code, direction), None))
            }
            Said::Booked { cents, fee, .. } => {
                let other_amount = cents.filter(|_| -self.cost_of_return(*cents) != *fee);
                Some((if paid_again { Verdict::Reinstated } else { Verdict::Paid }, other_amount))
            }
            Said::Returned { cents, fee, code, .. } => {
                let fee = Some(Money::eur(self.cost_of_return(*cents).max(*fee)))
                    .filter(|fee| fee.payable().is_ok());
                events.extend(TransferEvent::further_fee(&stream, attempt, fee.filter(|_| paid_again))?);
                (!paid_again).then(|| (bank::format().returned(code, direction, fee), None))
            }
            Said::ReturnTakenBack { .. } => paid_again.then_some((Verdict::Reinstated, None)),
        };
        let mut effect = Effect::AlreadyKnown;
        if let Some((verdict, other_amount)) = verdict {
            let amount_cents = other_amount.or(Some(self.attempt.cents));
            let report = Report { attempt: Some(attempt), verdict, amount_cents };
            let decision = record_report(facts, &stream, bank::format().rail, &report)?;
            effect = Effect::of(&report.verdict, decision.outcome);
            events.extend(decision.events);
        }
        if let Some(new) = &new {
            events.extend(self.booked_twice(facts, &entries, new.movement)?);
            events.extend(self.returned_twice(facts, &entries)?);
            events.extend(self.case_answered(facts, &entries, new.movement)?);
        }
        let cases = events
            .iter()
            .filter(|event| matches!(&*event.name, "DiscrepancyFound" | "BankCaseOpened"))
            .count();
        let mut effects = vec![Effect::CaseOpened; cases];
        effects.extend(Some(effect).filter(|effect| cases == 0 || *effect != Effect::AlreadyKnown));
        Decision::with(events, effects)
    }

    /// Version 0.1.0 recorded payments without their bank entries. A booking dated after the payment was recorded must
    /// be a second one, so an entry for the first is added. A dated sum is compared with its file instead.
    fn booked_unseen(
        self,
        facts: &Facts,
        entries: &Entries,
        new: Option<&BankEntry>,
    ) -> Result<Option<BankEntry>> {
        let (Outcome::Paid { at, .. }, Some(new), []) = (self.attempt.outcome, new, &entries.0[..]) else {
            return Ok(None);
        };
        let booked_on = Some(facts.settings.day(at));
        if new.movement != Movement::Booked || new.seen.booked_on <= booked_on {
            return Ok(None);
        }
        let files = files_holding(facts, &[self.attempt.request])?;
        let in_a_sum = files.iter().flat_map(|file| &file.sums).any(|sum| sum.booked_on.is_some());
        let seen = Sighting { booked_on, notified: new.seen.notified, ..Sighting::default() };
        Ok((!in_a_sum).then(|| BankEntry { seen, ..new.clone() }))
    }

    fn recorded(self, entry: &BankEntry) -> Event {
        BankEntryEvent::BankEntryRecorded { payment: self.transfer.subject.clone(), entry: entry.clone() }
            .on(&bank_entry::subject(self.attempt.request))
    }

    /// The reversal of a second booking is not a return. But a person who has closed the case about that booking must
    /// be told, as they may have paid the customer back.
    fn booked_twice(self, facts: &Facts, entries: &Entries, latest: Movement) -> Result<Option<Event>> {
        let bookings = entries.times(Movement::Booked);
        let case = |code| {
            let occasion = format!("{}-{bookings}", self.attempt.number);
            DiscrepancyEvent::found(self.transfer, occasion, code, self.attempt.cents, facts.now)
        };
        let dealt_with = || {
            let row = facts.row(&case("booked_twice").subject);
            row.map(|row| row.is_some_and(|row| row.lane == Lane::Closed))
        };
        let found = match entries.balance() {
            2.. => case("booked_twice"),
            1 if latest == Movement::Returned && dealt_with()? => case("returned_after_closing"),
            _ => return Ok(None),
        };
        Ok(facts.stream(&found.subject)?.events.is_empty().then_some(found))
    }

    /// The case closes by itself when a file shows that one of the returns was taken back.
    fn returned_twice(self, facts: &Facts, entries: &Entries) -> Result<Option<Event>> {
        let (returns, id) = (entries.times(Movement::Returned), self.transfer.subject.id());
        let case = BankCase {
            key: format!("returned_twice-{id}-{}-{returns}", self.attempt.number),
            code: "returned_twice",
            amount: Money { cents: self.attempt.cents, ..self.transfer.amount },
            concerning: Concerning::default(),
            words: format!(
                "The bank's files show {returns} returns of attempt {} of {id}.",
                self.attempt.number
            ),
        };
        match entries.balance() {
            _ if returns < 2 => Ok(None),
            ..0 => case.opening(facts),
            _ => bank_case::closing(facts, &case.key),
        }
    }

    /// Another file may have shown this very return without naming it.
    fn case_answered(self, facts: &Facts, entries: &Entries, latest: Movement) -> Result<Option<Event>> {
        if latest == Movement::Booked {
            return Ok(None);
        }
        let (of, concerning) = (self.candidate(), facts.concerning(&self.transfer.policy)?);
        let open = UnnamedReturn::perhaps_of(&of.payment, &concerning)?;
        let is_this = |(entry, statement): &(_, Tag)| {
            let shown = Said::of(entry, self.transfer.direction).and_then(|said| said.entry(statement));
            shown.is_some_and(|shown| entries.repeated_by(&shown) == Repeats::Yes)
        };
        let claimed = open.iter().any(|(_, case)| case.picked.as_ref() == Some(&of));
        let answered = open
            .iter()
            .find(|(_, case)| !claimed && case.picked.is_none() && case.reports.iter().all(is_this));
        Ok(answered.map(|(subject, _)| BankCaseEvent::BankReturnPicked { of, at: facts.now }.on(subject)))
    }

    /// The payout waits at the bank, so it is a case until the bank books or rejects it.
    fn payee_unconfirmed(self, facts: &Facts, status: &str, on_record: &str) -> Result<Decision<Effects>> {
        let Self { transfer, attempt } = self;
        let known = transfer.reason.as_ref().is_some_and(|reason| reason.code == PAYEE_UNCONFIRMED);
        if known || !attempt.outcome.is_open() || transfer.closing.is_some() {
            return Decision::with([], vec![Effect::AlreadyKnown]);
        }
        let ours = facts.person(attempt.account)?.map_or("(erased)", |payee| payee.name_on_account());
        let answer = match (status, on_record) {
            ("RVMC", "") => "The bank has a similar name on record.".into(),
            ("RVMC", name) => format!("The bank has \"{name}\" on record."),
            ("RVNM", words) => format!("The bank has another name on record. {words}"),
            (_, words) => format!("The bank could not check the name. {words}"),
        };
        let note = Record::note(&format!("The payout is in the name of \"{ours}\". {answer}"))?;
        let escalated = transfer.escalation(Reason::from_rail(PAYEE_UNCONFIRMED, status));
        Decision::with([escalated.on(&transfer.subject).with(note)], vec![Effect::CaseOpened])
    }
}
