//! A return without our id is matched by mandate, account and amount where one payment fits. Else it is a case that
//! names those that do.

use super::{
    bank_case::{self, BankCase, BankCaseEvent, Candidate, Concerning, UnnamedReturn},
    matching::{Effect, Effects, file_subject},
    payment::Payment,
};
use crate::{
    domain::{
        KnownRail, PolicyFacts, PolicyId, Retry, RowOwner, SubjectIds, Verdict, iban_term, mandate_term,
    },
    payments::{
        Direction, Outcome, Transfer, TransferFacts,
        bank::{
            self,
            bank_entry::{Movement, Repeats, ReturnEntry},
            bank_file::BankFile,
            findings::{Said, Unnamed},
            ids::Mark,
        },
        methods::after_final_answer,
    },
};
use engine::{Command, Decision, Event, Executor, Facts, Family, Money, Result, Tag};
use std::collections::BTreeSet;

/// Banks add their fees to a return without always saying so. They are a few euros.
const UNSTATED_FEE_CENTS_MAX: i64 = 2500;
/// Of one account or mandate, over all the years and policies that have used it.
const RECORDS_MAX: usize = 5000;

/// The policies and payouts that have ever had this account or mandate on file.
pub(super) async fn subjects_with_account(executor: &Executor, unnamed: &Unnamed) -> Result<Vec<Tag>> {
    let term =
        if unnamed.iban.is_empty() { mandate_term(&unnamed.mandate) } else { iban_term(&unnamed.iban) };
    let found = executor.store.terms_starting(&term, RECORDS_MAX).await?;
    let records = found.into_iter().filter(|(known, _)| *known == term).map(|(_, record)| record);
    Ok(executor.store.at(records.collect()).await?.into_iter().map(|event| event.subject).collect())
}

pub(super) fn amount_fits(payment: Payment, entry: &ReturnEntry) -> bool {
    (0..=UNSTATED_FEE_CENTS_MAX.max(entry.fee)).contains(&payment.cost_of_return(Some(entry.cents)))
}

/// How an entry could be of this payment: as the repeat of what is on record for it, or as news. `None` if it cannot.
pub(super) fn fit(
    facts: &Facts,
    payment: Payment,
    entry: &ReturnEntry,
    statement: &Tag,
) -> Result<Option<Repeats>> {
    let Payment { transfer, attempt } = payment;
    let Some(shown) = Said::of(entry, transfer.direction).and_then(|said| said.entry(statement)) else {
        return Ok(None);
    };
    let booked_on = entry.seen.booked_on.unwrap_or(facts.today());
    let earliest = attempt.earliest_at(transfer, &facts.stream(&transfer.subject)?, &facts.settings);
    let age = booked_on - facts.settings.day(attempt.at);
    let terms = attempt.rail.terms();
    if attempt.outcome == Outcome::GivenBack
        || booked_on < facts.settings.day(earliest)
        || age.num_days() > terms.return_window_days + terms.pending_days_max
        || !amount_fits(payment, entry)
    {
        return Ok(None);
    }
    let entries = payment.entries(facts)?;
    let could_be_news = match shown.movement {
        Movement::ReturnTakenBack => attempt.outcome == Outcome::Returned,
        _ => entries.balance() > 0,
    };
    Ok(Some(entries.repeated_by(&shown)).filter(|repeats| could_be_news || *repeats != Repeats::No))
}

/// Records an entry on the payment that it was matched to.
pub(super) fn record_on(
    facts: &Facts,
    of: &Candidate,
    entry: &ReturnEntry,
    statement: &Tag,
) -> Result<Decision<Effects>> {
    let transfer = facts.transfer(&of.payment)?;
    let payment = Payment::all_of(&transfer).find(|payment| payment.attempt.number == of.attempt);
    match payment.zip(Said::of(entry, transfer.direction)) {
        Some((payment, said)) => payment.hear(facts, &said, statement),
        None => Decision::with([], vec![Effect::AlreadyKnown]),
    }
}

pub(super) fn reported(case: &Tag, entry: &ReturnEntry, statement: &Tag) -> Event {
    BankCaseEvent::BankReturnReported { entry: entry.clone(), statement: statement.clone() }.on(case)
}

pub(super) struct MatchUnnamed<'a> {
    pub unnamed: &'a Unnamed,
    /// See [`subjects_with_account`].
    pub subjects: Vec<Tag>,
    pub statement: &'a Tag,
    pub mark: &'a Mark,
}

impl Command for MatchUnnamed<'_> {
    type Outcome = Effects;

    fn decide(&self, facts: &Facts) -> Result<Decision<Effects>> {
        let Self { unnamed: Unnamed { entry, is_return, .. }, statement, .. } = *self;
        let (key, known) = self.place(facts)?;
        let subject = bank_case::subject(&key);
        let news = known
            .reports
            .iter()
            .all(|(known, _)| known != entry)
            .then(|| reported(&subject, entry, statement));
        if let Some(of) = &known.matched {
            let Decision { events, outcome } = record_on(facts, of, entry, statement)?;
            return Decision::with(events.into_iter().chain(news), outcome);
        } else if !known.reports.is_empty() {
            return Decision::with(news, vec![Effect::AlreadyKnown]);
        }

        let transfers = self.transfers(facts)?;
        let on_account = self.on_account(facts, &transfers)?;
        if on_account.is_empty() && !is_return {
            return Decision::with([], vec![Effect::NotOurs]);
        }
        let candidates = self.candidates(facts, on_account)?;
        if let ([of], true) = (&candidates[..], *is_return || entry.reversal) {
            let Decision { events, outcome } = record_on(facts, of, entry, statement)?;
            let matched = BankCaseEvent::BankReturnMatched { of: of.clone() }.on(&subject);
            return Decision::with(events.into_iter().chain(news).chain([matched]), outcome);
        }
        let stop = stop_common_method(facts, &candidates, entry)?;
        let case = BankCase {
            key,
            code: if candidates.is_empty() { "unmatched_return" } else { "return_unclear" },
            amount: Money::eur(entry.cents),
            concerning: Concerning { candidates, ..Concerning::default() },
            words: self.unnamed.words.clone(),
        };
        Decision::with(case.opening(facts)?.into_iter().chain(news).chain(stop), vec![Effect::CaseOpened])
    }
}

/// If all candidates share one mandate, a final reason stops it at once, without waiting for a person's pick.
fn stop_common_method(facts: &Facts, candidates: &[Candidate], entry: &ReturnEntry) -> Result<Vec<Event>> {
    let (Verdict::Returned(reason, Retry::Never, _), false) =
        (bank::format().returned(&entry.code, Direction::Collect, None), entry.credit)
    else {
        return Ok(Vec::new());
    };
    let (mut methods, mut last) = (Vec::new(), None);
    for candidate in candidates {
        let debit = facts.transfer(&candidate.payment)?;
        let Some(attempt) = debit.attempt(candidate.attempt).cloned() else { continue };
        methods.push(facts.person(attempt.account)?.map(|person| (&person.mandate_id, &person.iban)));
        last = Some((debit, attempt));
    }
    let mut events = Vec::new();
    if let Some((debit, attempt)) = last.filter(|_| methods.iter().all(|method| *method == methods[0])) {
        events.extend(after_final_answer(facts, &debit, &attempt, &reason)?);
    }
    Ok(events)
}

impl MatchUnnamed<'_> {
    /// Identifies a return among those with the same day, amount, mandate and account: by its bank reference, or else
    /// by its number within its file, unless the references show that the two differ.
    fn place(&self, facts: &Facts) -> Result<(String, UnnamedReturn)> {
        let (seen, mut alike) = (&self.unnamed.entry.seen, Vec::new());
        loop {
            let key = format!("{}-{}", self.unnamed.key, alike.len() + 1);
            let known = UnnamedReturn::fold(&facts.stream(&bank_case::subject(&key))?)?;
            let is_free = known.reports.is_empty() && alike.len() >= seen.earlier as usize;
            if known.reports.iter().any(|(known, _)| known.seen.has_reference_of(seen)) {
                return Ok((key, known));
            }
            alike.push((key, known));
            if is_free {
                let mut from_its_number = alike.into_iter().skip(seen.earlier as usize);
                let same = from_its_number.find(|(_, known)| {
                    known.reports.iter().all(|(known, _)| !known.seen.is_told_apart_from(seen))
                });
                return Ok(same.expect("the last is free"));
            }
        }
    }

    fn transfers(&self, facts: &Facts) -> Result<Vec<Transfer>> {
        let mut policies: BTreeSet<PolicyId> = BTreeSet::new();
        for stream in facts.streams(self.subjects.iter().cloned())? {
            policies.extend(stream.tag.policy().or(facts.row(&stream.tag)?.and_then(|row| row.policy())));
        }
        // All are asked for before the first is needed, so that they come in one read.
        let owed: Vec<_> =
            policies.iter().flat_map(|id| [facts.premiums_of(id), facts.payouts_of(id)]).collect();
        Ok(owed.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// The attempts that used the account and mandate which the bank gives.
    fn on_account<'t>(&self, facts: &Facts, transfers: &'t [Transfer]) -> Result<Vec<Payment<'t>>> {
        let Unnamed { iban, mandate, .. } = self.unnamed;
        let payments: Vec<Payment> = transfers.iter().flat_map(Payment::all_of).collect();
        let people: Vec<_> = payments.iter().map(|payment| facts.person(payment.attempt.account)).collect();
        let mut found = Vec::new();
        for (payment, person) in payments.into_iter().zip(people) {
            let Some(person) = person? else { continue };
            let own_mandate =
                person.mandate_id.as_ref().filter(|_| payment.transfer.direction == Direction::Collect);
            let agrees = (iban.is_empty() || person.iban.as_ref().is_some_and(|own| own.as_str() == iban))
                && (mandate.is_empty() || own_mandate.is_some_and(|own| own.eq_ignore_ascii_case(mandate)));
            found.extend(agrees.then_some(payment));
        }
        Ok(found)
    }

    /// Those that fit, narrowed by each further thing that the entry gives: our file, our words, the exact amount.
    fn candidates(&self, facts: &Facts, mut payments: Vec<Payment>) -> Result<Vec<Candidate>> {
        let Unnamed { entry, file, words, .. } = self.unnamed;
        let file = file
            .map(|id| BankFile::fold(&facts.stream(&file_subject(self.mark, id))?))
            .transpose()?
            .flatten();
        let words = format!("{} ", words.to_lowercase());
        let quoted = |Payment { transfer, .. }: Payment| {
            let period = transfer.subject.period();
            period.is_some_and(|period| {
                words.contains(&format!("premium {period} policy {} ", transfer.policy).to_lowercase())
            })
        };
        narrow(&mut payments, |it| {
            file.as_ref().is_some_and(|file| file.contents.requests.contains(it.attempt.request))
        });
        narrow(&mut payments, quoted);
        narrow(&mut payments, |it| [0, entry.fee].contains(&it.cost_of_return(Some(entry.cents))));
        let fits: Vec<_> =
            payments.iter().map(|payment| fit(facts, *payment, entry, self.statement)).collect();
        let mut candidates = Vec::new();
        for (payment, fit) in payments.iter().zip(fits) {
            match fit? {
                Some(Repeats::Yes) => return Ok(vec![payment.candidate()]),
                fit => candidates.extend(fit.map(|_| payment.candidate())),
            }
        }
        Ok(candidates)
    }
}

/// Keeps those that pass, if any does.
fn narrow(payments: &mut Vec<Payment>, passes: impl Fn(Payment) -> bool) {
    if payments.iter().any(|payment| passes(*payment)) {
        payments.retain(|payment| passes(*payment));
    }
}
