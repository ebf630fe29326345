//! Matches what an import found to our attempts and files. Every step may be repeated, so a crash loses nothing.

use super::{
    cases::{self, BankCase},
    import::part_subject,
    settle::{files_in_doubt, rejected_yet_booked, settle},
};
use crate::{
    automation::{
        Clerk, Command, Decision, Facts, Faults, faults,
        transfers::{Flows, Recorded, record_report},
    },
    domain::{
        bank_file::{self, BankFile, BankFileEvent},
        bank_import::{BankImportEvent, ImportCounts},
        error::{Error, ErrorKind, Result},
        event::{Event, Family},
        ids::{Position, Tag},
        money::Money,
        rail::{RailName, Report, Verdict},
        transfer::{Direction, Transfer},
    },
    rails::sepa::{
        findings::{Finding, Said, SaidOfFile},
        ids::{Id, Level, Mark},
        reasons,
    },
    store::{Lane, Map},
};
use std::collections::BTreeSet;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

/// What one finding did.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Paid,
    Rejected,
    Returned,
    AlreadyKnown,
    FileAccepted,
    CaseOpened,
    Nothing,
}

impl Effect {
    pub(super) fn of(verdict: &Verdict, recorded: Recorded) -> Self {
        match verdict {
            _ if recorded != Recorded::New => Self::AlreadyKnown,
            Verdict::Paid => Self::Paid,
            Verdict::Returned(..) => Self::Returned,
            _ => Self::Rejected,
        }
    }

    pub(super) fn count_in(self, counts: &mut ImportCounts) {
        match self {
            Self::Paid => counts.paid += 1,
            Self::Rejected => counts.rejected += 1,
            Self::Returned => counts.returned += 1,
            Self::AlreadyKnown => counts.already_known += 1,
            Self::FileAccepted => counts.files_accepted += 1,
            Self::CaseOpened => counts.cases_opened += 1,
            Self::Nothing => {}
        }
    }
}

/// Everything that matching one import works with.
pub(super) struct Matching<'a> {
    pub clerk: &'a Clerk,
    pub flows: Flows,
    pub counts: ImportCounts,
    /// One payment that cannot be read holds up no other, and leaves the import on its list.
    pub faults: Faults,
}

impl Matching<'_> {
    pub(super) fn count(&mut self, subject: &Tag, outcomes: Vec<Result<Effect>>) -> Result<()> {
        self.faults.extend(faults(std::iter::repeat(subject), &outcomes));
        for outcome in outcomes {
            match outcome {
                Ok(effect) => effect.count_in(&mut self.counts),
                Err(error) if error.kind == ErrorKind::Broken => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// Two imports matched side by side in one process would each count the other's work as already known.
static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());

pub async fn match_import(clerk: &Clerk, flows: Flows, import: &Tag, stop: &CancellationToken) -> Result<()> {
    let _turn = ONE_AT_A_TIME.lock().await;
    // The simulation's workers stand for several processes, and must race here as those do.
    #[cfg(test)]
    drop(_turn);
    let Some((parts, counts)) = clerk.view(|facts| unmatched(facts, import)).await? else { return Ok(()) };
    let mark = Mark::of(&clerk.context().await?.settings);
    let (mut matching, mut files) =
        (Matching { clerk, flows, counts, faults: Faults::new() }, BTreeSet::new());
    for index in 0..parts {
        if stop.is_cancelled() {
            return Ok(());
        }
        let findings = clerk.view(|facts| findings(facts, &part_subject(import, index))).await?;
        let subjects = subjects_requested(clerk, &findings).await?;
        let commands: Vec<MatchFinding> = findings
            .iter()
            .map(|finding| MatchFinding { finding, subjects: &subjects, mark: &mark, flows })
            .collect();
        let effects = clerk.execute_all(&commands).await?;
        // A rejection outranks a booking, so one that changed nothing may be of a file that was rejected.
        let in_vain: Vec<Position> = (findings.iter().zip(&effects))
            .filter_map(|found| match found {
                (Finding::Payment(id, Said::Booked { .. }), Ok(Effect::AlreadyKnown)) => Some(id.request),
                _ => None,
            })
            .collect();
        if !in_vain.is_empty() {
            files.extend(clerk.execute(|facts: &Facts| rejected_yet_booked(facts, &in_vain)).await?);
        }
        matching.count(import, effects)?;
        files.extend(findings.iter().filter_map(|finding| match finding {
            Finding::File(id, _) => Some(file_subject(&mark, *id)),
            _ => None,
        }));
    }
    files.extend(clerk.view(files_in_doubt).await?);
    for file in &files {
        settle(&mut matching, file).await?;
    }
    if let Some((_, error)) = matching.faults.pop() {
        return Err(error);
    }
    let matched = |facts: &Facts| {
        Decision::record(
            unmatched(facts, import)?
                .map(|_| BankImportEvent::BankImportMatched { counts: matching.counts }.on(import)),
        )
    };
    clerk.execute(matched).await
}

fn unmatched(facts: &Facts, import: &Tag) -> Result<Option<(usize, ImportCounts)>> {
    let open = facts.row(import)?.is_some_and(|row| row.lane == Lane::Open);
    Ok(match facts.stream(import)?.of::<BankImportEvent>().next().transpose()? {
        Some((_, &BankImportEvent::BankImportReceived { parts, counts, .. })) if open => {
            Some((parts, counts))
        }
        _ => None,
    })
}

fn findings(facts: &Facts, part: &Tag) -> Result<Vec<Finding>> {
    let stored = facts.stream(part)?.events.first().map_or(0, |event| event.position);
    let text = facts.record(stored)?.and_then(|record| record.raw.as_deref());
    text.and_then(|text| serde_json::from_str(text).ok())
        .ok_or_else(|| Error::broken("UnreadableRecord", format!("{} cannot be read", part.id())))
}

/// The payment behind each position that an id points to.
async fn subjects_requested(clerk: &Clerk, findings: &[Finding]) -> Result<Map<Position, Tag>> {
    let positions: BTreeSet<Position> = findings
        .iter()
        .filter_map(|finding| if let Finding::Payment(id, _) = finding { Some(id.request) } else { None })
        .collect();
    let events = clerk.store.at(positions.into_iter().collect()).await?.into_iter();
    Ok(events
        .filter(|event| Direction::of(&event.subject).is_some())
        .map(|event| (event.position, event.subject))
        .collect())
}

fn file_subject(mark: &Mark, id: Id) -> Tag {
    bank_file::subject(&mark.write(Level::File, id))
}

struct MatchFinding<'a> {
    finding: &'a Finding,
    subjects: &'a Map<Position, Tag>,
    mark: &'a Mark,
    flows: Flows,
}

impl Command for MatchFinding<'_> {
    type Outcome = Effect;

    fn decide(&self, facts: &Facts) -> Result<Decision<Effect>> {
        match self.finding {
            Finding::Payment(id, said) => self.payment(facts, *id, said),
            Finding::File(id, said) => self.file(facts, *id, said),
            Finding::Stray(stray) => {
                open_case(facts, &stray.key, stray.is_return, stray.amount, stray.words.clone())
            }
            Finding::Explained(key) => {
                let unknown = facts.stream(&cases::subject(key))?.events.is_empty();
                let event = if unknown { Some(cases::explained(key)) } else { cases::closing(facts, key)? };
                Decision::with(event, Effect::Nothing)
            }
        }
    }
}

fn open_case(
    facts: &Facts,
    key: &str,
    is_return: bool,
    amount: Option<Money>,
    words: String,
) -> Result<Decision<Effect>> {
    let code = if is_return { "unmatched_return" } else { "unmatched_id" };
    let case = BankCase { key: key.into(), code, amount: amount.unwrap_or(Money::NONE), file: None, words };
    let opening = case.opening(facts)?;
    let effect = if opening.is_some() { Effect::CaseOpened } else { Effect::AlreadyKnown };
    Decision::with(opening, effect)
}

impl MatchFinding<'_> {
    fn payment(&self, facts: &Facts, id: Id, said: &Said) -> Result<Decision<Effect>> {
        let stream = self.subjects.get(&id.request).map(|subject| facts.stream(subject)).transpose()?;
        let transfer = stream.as_ref().map(Transfer::fold).transpose()?.flatten();
        let attempt = transfer.as_ref().and_then(|transfer| {
            let mut attempts = transfer.attempts.iter().filter(|attempt| attempt.rail == RailName::Sepa);
            attempts
                .find(|it| Id::new(transfer.direction, it.request, &transfer.subject, it.number, it.at) == id)
        });
        let (Some(stream), Some(transfer), Some(attempt)) = (&stream, &transfer, attempt) else {
            return self.unmatched(facts, id, said, "No attempt in this store has that id.");
        };
        let Some((verdict, amount_cents)) = verdict(said, transfer) else {
            return self.unmatched(
                facts,
                id,
                said,
                &format!("It is the id of {}, which was for {}.", transfer.subject.id(), transfer.amount),
            );
        };
        let report = Report { attempt: Some(attempt.number), verdict, amount_cents };
        let Decision { events, outcome } = record_report(facts, self.flows, stream, RailName::Sepa, &report)?;
        Decision::with(events, Effect::of(&report.verdict, outcome))
    }

    fn unmatched(&self, facts: &Facts, id: Id, said: &Said, why: &str) -> Result<Decision<Effect>> {
        let (what, cents, code) = match said {
            Said::Booked { cents, .. } => ("booked", *cents, ""),
            Said::Returned { cents, code, .. } => ("returned", *cents, &**code),
            Said::Rejected { code } => ("rejected", None, &**code),
        };
        let (id_text, amount) = (self.mark.write(Level::Payment, id), cents.map(Money::eur));
        let with = amount.map(|amount| format!(" with {amount}")).unwrap_or_default();
        let reason = if code.is_empty() {
            String::new()
        } else {
            format!(": {}", reasons::reason(code, id.direction()))
        };
        let words = format!("The bank says that {id_text} was {what}{with}{reason}. {why}");
        open_case(facts, &format!("{what}-{id_text}"), what == "returned", amount, words)
    }

    fn file(&self, facts: &Facts, id: Id, said: &SaidOfFile) -> Result<Decision<Effect>> {
        let subject = file_subject(self.mark, id);
        let Some(file) = BankFile::fold(&facts.stream(&subject)?)? else {
            let amount = if let SaidOfFile::Booked(sum) = said { Some(Money::eur(sum.cents)) } else { None };
            let words =
                format!("The bank speaks of the file {}, which this store has not written.", subject.name());
            return open_case(facts, subject.name(), false, amount, words);
        };
        let news: Option<Event> = match said {
            SaidOfFile::Accepted => (!file.accepted).then_some(BankFileEvent::BankFileAccepted {}),
            SaidOfFile::Held => (!file.held).then_some(BankFileEvent::BankFileHeld {}),
            SaidOfFile::Itemised => (!file.booked).then_some(BankFileEvent::BankFileBooked {}),
            SaidOfFile::Rejected { code, named } => Some((reasons::reason(code, id.direction()), *named))
                .filter(|rejection| !file.rejections.contains(rejection))
                .map(|(reason, named)| BankFileEvent::BankFileRejected { reason, named }),
            SaidOfFile::Booked(sum) => (!file.sums.iter().any(|known| known.repeats(sum)))
                .then(|| BankFileEvent::BankFileSumReported { sum: sum.clone() }),
        }
        .map(|event| event.on(&subject));
        let accepted = news.is_some() && *said == SaidOfFile::Accepted;
        Decision::with(news, if accepted { Effect::FileAccepted } else { Effect::Nothing })
    }
}

/// What the bank's word means for a payment of this amount. Nothing, if a return cannot be this payment's.
fn verdict(said: &Said, transfer: &Transfer) -> Option<(Verdict, Option<i64>)> {
    let (expected, direction) = (transfer.amount.cents, transfer.direction);
    // A fee always costs the insurer: it lessens what comes in and adds to what goes out.
    let inward = if direction == Direction::Collect { 1 } else { -1 };
    match said {
        Said::Rejected { code } => Some((reasons::rejected(code, direction), None)),
        Said::Booked { cents, fee } => {
            Some((Verdict::Paid, cents.filter(|cents| (expected - cents) * inward != *fee)))
        }
        Said::Returned { cents, fee, code } => {
            let difference = (cents.unwrap_or(expected) - expected) * inward;
            let fee = Some(Money::eur(difference.max(*fee))).filter(|fee| fee.cents > 0);
            (difference >= 0).then(|| (reasons::returned(code, direction, fee), None))
        }
    }
}
