//! Files that went to the bank in a restore's gap. The store has lost their ids, but the logbook has them: when the
//! bank reports on such a file, its payments get their attempts back and are matched like any others.

use super::{bank_case, file_subject};
use crate::{
    domain::{KnownRail, KnownRestores},
    payments::{
        Attempt, Logbooks, NotedFile, NotedPayment, Outcome, Transfer, TransferEvent,
        bank::{
            self,
            bank_entry::Sighting,
            bank_file::Sum,
            findings::{Finding, Said, SaidOfFile},
            ids::{Id, Level, Mark},
        },
        may_have_been_sent,
    },
};
use engine::{Decision, Event, Executor, Facts, Family, Map, Position, Result, Tag};

/// What the logbook says that attempts asked for, by their requests. The store only has a guess.
pub(super) type NotedCents = Map<Position, i64>;

/// A forgotten payment that has an attempt again.
struct Recovered {
    /// The id that leads to that attempt.
    id: Id,
    cents: i64,
    rejected: bool,
}

pub(super) struct Forgotten(Vec<NotedFile>);

impl Forgotten {
    pub async fn load(executor: &Executor) -> Result<Self> {
        let mut files = Vec::new();
        for restore in executor.context().await?.settings.restores() {
            files.extend(executor.bank_files_lost(restore).await?);
        }
        Ok(Self(files))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of the findings is about a forgotten file or payment.
    pub fn is_named_in(&self, mark: &Mark, findings: &[Finding]) -> bool {
        !self.named_in(mark, findings).is_empty()
    }

    fn file(&self, mark: &Mark, id: Id) -> Option<&NotedFile> {
        self.0.iter().find(|file| file.subject == file_subject(mark, id))
    }

    fn named_in(&self, mark: &Mark, findings: &[Finding]) -> Vec<&NotedPayment> {
        let noted: Map<&str, &NotedPayment> =
            self.0.iter().flat_map(|file| &file.payments).map(|it| (it.reference.as_str(), it)).collect();
        let mut named: Vec<&NotedPayment> = Vec::new();
        for finding in findings {
            match finding {
                Finding::Payment(id, _) => named.extend(noted.get(&*mark.write(Level::Payment, *id))),
                Finding::File(id, _) => {
                    named.extend(self.file(mark, *id).iter().flat_map(|file| &file.payments))
                }
                _ => {}
            }
        }
        named.sort_by_key(|payment| &payment.reference);
        named.dedup_by_key(|payment| payment.reference.clone());
        named
    }

    /// The findings, with those about forgotten files and payments turned into findings about their attempts.
    pub async fn recover(
        &self,
        executor: &Executor,
        mark: &Mark,
        findings: Vec<Finding>,
    ) -> Result<(Vec<Finding>, NotedCents)> {
        if self.0.is_empty() {
            return Ok((findings, NotedCents::default()));
        }
        let (translations, cents) = self.translate(executor, mark, &findings).await?;
        let both = findings.into_iter().zip(translations);
        Ok((both.flat_map(|(finding, instead)| instead.unwrap_or_else(|| vec![finding])).collect(), cents))
    }

    /// For each finding, what it says about the attempts of forgotten payments, if it can be put that way.
    pub async fn translate(
        &self,
        executor: &Executor,
        mark: &Mark,
        findings: &[Finding],
    ) -> Result<(Vec<Option<Vec<Finding>>>, NotedCents)> {
        let named = self.named_in(mark, findings);
        let recovered = give_attempts_to(executor, &named).await?;
        let translate = |finding: &Finding| match finding {
            Finding::Payment(id, said) => (recovered.get(&*mark.write(Level::Payment, *id)))
                .map(|payment| vec![Finding::Payment(payment.id, said.clone())]),
            Finding::File(id, said) => self.file(mark, *id).and_then(|file| {
                let members = file.payments.iter().map(|payment| recovered.get(&*payment.reference));
                for_each_payment(said, &members.collect::<Option<Vec<_>>>()?)
            }),
            _ => None,
        };
        let cents = recovered.values().map(|payment| (payment.id.request, payment.cents)).collect();
        Ok((findings.iter().map(translate).collect(), cents))
    }
}

/// By end-to-end id. One whose premium or payout is not owed again yet is left out, and so opens a case.
async fn give_attempts_to<'a>(
    executor: &Executor,
    payments: &[&'a NotedPayment],
) -> Result<Map<&'a str, Recovered>> {
    let commands: Vec<_> = payments
        .iter()
        .map(|&payment| move |facts: &Facts| Decision::record(attempt_for(facts, payment)?))
        .collect();
    executor.execute_all(&commands).await?.into_iter().collect::<Result<Vec<()>>>()?;
    let look = |facts: &Facts, payment: &&NotedPayment| {
        Ok(Transfer::fold(&facts.stream(&payment.subject)?)?.and_then(|transfer| {
            let Attempt { request, number, at, outcome, .. } = *own_attempt(&transfer, payment)?;
            let id = Id::new(transfer.direction, request, &transfer.subject, number, at);
            Some(Recovered { id, cents: payment.cents, rejected: outcome == Outcome::Failed })
        }))
    };
    let found = executor.view_each(&mut Default::default(), payments, look).await?;
    let found =
        payments.iter().zip(found).filter_map(|(payment, found)| Some((&*payment.reference, found.ok()??)));
    Ok(found.collect())
}

fn own_attempt<'t>(transfer: &'t Transfer, payment: &NotedPayment) -> Option<&'t Attempt> {
    transfer.attempts.iter().find(|attempt| attempt.reference.as_ref() == Some(&payment.reference))
}

/// Puts the id on the attempt that "may have been sent", or on a further one if the gap had several.
fn attempt_for(facts: &Facts, payment: &NotedPayment) -> Result<Vec<Event>> {
    let subject: &Tag = &payment.subject;
    let stream = facts.stream(subject)?;
    let Some(transfer) = Transfer::fold(&stream)?.filter(|it| own_attempt(it, payment).is_none()) else {
        return Ok(Vec::new());
    };
    // If the bank's return or reject came first and is a case, its booking must not make the payment count as paid.
    let cases =
        ["returned", "rejected"].map(|what| bank_case::subject(&format!("{what}-{}", payment.reference)));
    if facts.streams(cases)?.iter().any(|case| !case.events.is_empty()) {
        return Ok(Vec::new());
    }
    let nameless = transfer.attempts.iter().find(|attempt| {
        attempt.rail.goes_by_file() && attempt.reference.is_none() && attempt.is_recovered(&stream)
    });
    let (attempt, mut events) = match nameless {
        Some(attempt) => (attempt.number, Vec::new()),
        None => (transfer.next_attempt(), may_have_been_sent(facts, &transfer, bank::format().rail)?),
    };
    events.push(
        TransferEvent::Prepared { attempt, reference: payment.reference.clone(), indexed: false }.on(subject),
    );
    Ok(events)
}

/// What a report on a whole file means for each payment. `None` leaves it to a person.
fn for_each_payment(said: &SaidOfFile, members: &[&Recovered]) -> Option<Vec<Finding>> {
    let each = |members: &[&Recovered], said: &dyn Fn(&Recovered) -> Said| {
        members.iter().map(|member| Finding::Payment(member.id, said(member))).collect()
    };
    match said {
        SaidOfFile::Accepted | SaidOfFile::Itemised => Some(Vec::new()),
        SaidOfFile::Held => None,
        SaidOfFile::Rejected { code, .. } if bank::format().is_duplicate(code) => None,
        SaidOfFile::Rejected { code, named: 0 } => {
            Some(each(members, &|_| Said::Rejected { code: code.clone() }))
        }
        // Those that it names have findings of their own, and the others stay cases.
        SaidOfFile::Rejected { .. } => Some(Vec::new()),
        SaidOfFile::Booked(Sum { cents, booked_on, occurrence, source, .. }) => {
            let standing: Vec<&Recovered> =
                members.iter().copied().filter(|member| !member.rejected).collect();
            let booked = [members, &standing]
                .into_iter()
                .find(|some| some.iter().map(|it| it.cents).sum::<i64>() == *cents)?;
            let (notified, reference) = source.clone().unzip();
            let seen = Sighting {
                booked_on: *booked_on,
                notified: notified == Some(true),
                reference,
                earlier: occurrence - 1,
            };
            Some(each(booked, &|member| Said::Booked {
                cents: Some(member.cents),
                fee: 0,
                seen: seen.clone(),
            }))
        }
    }
}
