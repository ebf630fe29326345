//! Matches what an import found to our attempts and files. Every step may be repeated, so a crash loses nothing.

mod again;
mod forgotten;

pub use again::match_again;

use super::{
    bank_case::{self, BankCase, Concerning},
    book::keep_the_book,
    import::{BankImportEvent, ImportCounts, part_subject},
    payment::Payment,
    settle::{booked_against_their_files, files_in_doubt, settle},
    unnamed::{MatchUnnamed, reported, subjects_with_account},
};
use crate::{
    domain::{Explained, PolicyFacts, SubjectIds, Verdict},
    payments::{
        Direction, Recorded, Transfer,
        bank::{
            self, bank_entry,
            bank_file::{self, BankFile, BankFileEvent},
            findings::{Finding, Said, SaidOfFile, Stray},
            ids::{Id, Level, Mark},
        },
    },
};
use engine::{
    Command, Decision, Error, ErrorKind, Event, Executor, Facts, Family, Faults, Map, Money, Position,
    Result, Tag, faults, store::Lane,
};
use forgotten::{Forgotten, NotedCents};
use std::collections::{BTreeSet, VecDeque};
use tokio::sync::{Mutex, MutexGuard};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// One is read and another decided while a third is committed.
pub(super) const BATCHES_AT_ONCE: usize = 3;

/// What one finding did.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Paid,
    Rejected,
    Returned,
    AlreadyKnown,
    FileAccepted,
    CaseOpened,
    NotOurs,
}

/// One finding may both record a payment and open a case.
pub(super) type Effects = Vec<Effect>;

impl Effect {
    pub(super) fn of(verdict: &Verdict, recorded: Recorded) -> Self {
        match verdict {
            _ if recorded != Recorded::New => Self::AlreadyKnown,
            Verdict::Paid | Verdict::Reinstated => Self::Paid,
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
            Self::NotOurs => counts.not_ours += 1,
        }
    }
}

/// Everything that matching one import works with.
pub(super) struct Matching<'a> {
    pub executor: &'a Executor,
    pub import: &'a Tag,
    pub counts: ImportCounts,
    /// One payment that cannot be read holds up no other, and leaves the import on its list.
    pub faults: Faults,
}

impl Matching<'_> {
    pub(super) fn count(&mut self, subject: &Tag, outcomes: Vec<Result<Effects>>) -> Result<()> {
        self.faults.extend(faults(std::iter::repeat(subject), &outcomes));
        for outcome in outcomes {
            match outcome {
                Ok(effects) => effects.into_iter().for_each(|effect| effect.count_in(&mut self.counts)),
                Err(error) if error.kind == ErrorKind::Broken => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// What matching one part's findings did, and the files that are to be settled afresh.
type Matched = (Vec<Result<Effects>>, Vec<Tag>);

/// Matches all that names its payment or file.
async fn match_named(
    executor: Executor,
    findings: Vec<Finding>,
    noted: NotedCents,
    import: Tag,
    mark: Mark,
) -> Result<Matched> {
    let (subjects, import, mark) = (&subjects_requested(&executor, &findings).await?, &import, &mark);
    let commands: Vec<MatchFinding> = findings
        .iter()
        .map(|finding| MatchFinding { finding, subjects, noted: &noted, import, mark })
        .collect();
    let effects = executor.execute_all(&commands).await?;
    let in_vain: Vec<_> = (findings.iter().zip(&effects))
        .filter_map(|found| match found {
            (Finding::Payment(id, Said::Booked { seen, .. }), Ok(effects))
                if effects[..] == [Effect::AlreadyKnown] =>
            {
                Some((id.request, seen))
            }
            _ => None,
        })
        .collect();
    let mut files = match in_vain.is_empty() {
        true => Vec::new(),
        false => executor.execute(|facts: &Facts| booked_against_their_files(facts, &in_vain)).await?,
    };
    files.extend(findings.iter().filter_map(|finding| match finding {
        Finding::File(id, _) => Some(file_subject(mark, *id)),
        _ => None,
    }));
    Ok((effects, files))
}

/// Those of a part whose order among other parts matters only where they share one. Any other part has `None`.
type Requests = Option<BTreeSet<Position>>;

fn requests_alone(findings: &[Finding]) -> Requests {
    let others = findings.iter().filter(|it| !matches!(it, Finding::File(_, SaidOfFile::Itemised)));
    others.map(|it| if let Finding::Payment(id, _) = it { Some(id.request) } else { None }).collect()
}

/// Two imports matched side by side in one process would each count the other's work as already known.
async fn take_turn() -> Option<MutexGuard<'static, ()>> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::const_new(());
    // The simulation's workers stand for several processes, and must race here as those do.
    Some(ONE_AT_A_TIME.lock().await).filter(|_| !cfg!(test))
}

pub async fn match_import(executor: &Executor, import: &Tag, stop: &CancellationToken) -> Result<()> {
    let _turn = take_turn().await;
    let Some((parts, counts)) = executor.view(|facts| unmatched(facts, import)).await? else { return Ok(()) };
    let mark = Mark::of(&executor.context().await?.settings);
    let mut matching = Matching { executor, import, counts, faults: Faults::new() };
    let (mut files, mut unnamed) = (BTreeSet::new(), Vec::new());
    let forgotten = Forgotten::load(executor).await?;
    let mut running: VecDeque<(Requests, AbortOnDropHandle<Result<Matched>>)> = VecDeque::new();
    // The last turn has no part, and waits for all.
    for index in 0..=parts {
        let findings = match index < parts && !stop.is_cancelled() {
            true => Some(executor.view(|facts| stored_in(facts, &part_subject(import, index))).await?),
            false => None,
        };
        let requests = findings.as_deref().filter(|_| forgotten.is_empty()).and_then(requests_alone);
        let is_apart = |other: &Requests| {
            requests.as_ref().zip(other.as_ref()).is_some_and(|(own, other)| own.is_disjoint(other))
        };
        while (running.len() >= BATCHES_AT_ONCE || !running.iter().all(|(other, _)| is_apart(other)))
            && let Some((_, part)) = running.pop_front()
        {
            let (effects, to_settle) = part.await??;
            matching.count(import, effects)?;
            files.extend(to_settle);
        }
        let Some(findings) = findings else { break };
        let (findings, noted) = forgotten.recover(executor, &mark, findings).await?;
        unnamed.extend(findings.iter().filter_map(|finding| match finding {
            Finding::Unnamed(unnamed) => Some(unnamed.clone()),
            _ => None,
        }));
        let part = tokio::spawn(match_named(executor.clone(), findings, noted, import.clone(), mark.clone()));
        running.push_back((requests, AbortOnDropHandle::new(part)));
    }
    if stop.is_cancelled() {
        return Ok(());
    }
    // These come last, since a payment whose return the file names is no candidate for another.
    for unnamed in &unnamed {
        let subjects = subjects_with_account(executor, unnamed).await?;
        let command = MatchUnnamed { unnamed, subjects, statement: import, mark: &mark };
        matching.count(import, executor.execute_all(&[command]).await?)?;
    }
    files.extend(executor.view(files_in_doubt).await?);
    for file in &files {
        settle(&mut matching, file).await?;
    }
    // Receipts come after returns, so that a transfer finds the debt that it makes up for.
    if !keep_the_book(&mut matching, stop).await? {
        return Ok(());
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
    executor.execute(matched).await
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

pub(super) fn stored_in<T: serde::de::DeserializeOwned>(facts: &Facts, part: &Tag) -> Result<Vec<T>> {
    let stored = facts.stream(part)?.events.first().map_or(0, |event| event.position);
    let text = facts.record(stored)?.and_then(|record| record.raw.as_deref());
    text.and_then(|text| serde_json::from_str(text).ok())
        .ok_or_else(|| Error::broken("UnreadableRecord", format!("{} cannot be read", part.id())))
}

/// The payment behind each position that an id points to.
async fn subjects_requested(executor: &Executor, findings: &[Finding]) -> Result<Map<Position, Tag>> {
    let positions: BTreeSet<Position> = findings
        .iter()
        .filter_map(|finding| if let Finding::Payment(id, _) = finding { Some(id.request) } else { None })
        .collect();
    let events = executor.store.at(positions.into_iter().collect()).await?.into_iter();
    Ok(events
        .filter(|event| Direction::of(&event.subject).is_some())
        .map(|event| (event.position, event.subject))
        .collect())
}

pub(super) fn file_subject(mark: &Mark, id: Id) -> Tag {
    bank_file::subject(&mark.write(Level::File, id))
}

struct MatchFinding<'a> {
    finding: &'a Finding,
    subjects: &'a Map<Position, Tag>,
    noted: &'a NotedCents,
    import: &'a Tag,
    mark: &'a Mark,
}

impl Command for MatchFinding<'_> {
    type Outcome = Effects;

    fn decide(&self, facts: &Facts) -> Result<Decision<Effects>> {
        match self.finding {
            Finding::Payment(id, said) => self.payment(facts, *id, said),
            Finding::File(id, said) => self.file(facts, *id, said),
            Finding::Unnamed(_) => Decision::with([], Vec::new()),
            Finding::Stray(stray) => self.stray(facts, stray),
            Finding::Explained(key) => {
                let unknown = facts.stream(&bank_case::subject(key))?.events.is_empty();
                let event =
                    if unknown { Some(bank_case::explained(key)) } else { bank_case::closing(facts, key)? };
                Decision::with(event, Vec::new())
            }
        }
    }
}

impl MatchFinding<'_> {
    fn stray(&self, facts: &Facts, stray: &Stray) -> Result<Decision<Effects>> {
        let Stray { key, is_return, amount, entry, words } = stray.clone();
        let code = if is_return { "unmatched_return" } else { "unmatched_id" };
        let case = BankCase {
            key,
            code,
            amount: amount.unwrap_or(Money::NONE),
            concerning: Concerning::default(),
            words,
        };
        let Some(opening) = case.opening(facts)? else {
            return Decision::with([], vec![Effect::AlreadyKnown]);
        };
        let report = entry.map(|entry| reported(&opening.subject, &entry, self.import));
        Decision::with([opening].into_iter().chain(report), vec![Effect::CaseOpened])
    }

    fn payment(&self, facts: &Facts, id: Id, said: &Said) -> Result<Decision<Effects>> {
        // It is asked for now, so that it comes in one read with the payment.
        _ = facts.stream(&bank_entry::subject(id.request));
        let stream = self.subjects.get(&id.request).map(|subject| facts.stream(subject)).transpose()?;
        let mut transfer = stream.as_ref().map(Transfer::fold).transpose()?.flatten();
        for attempt in transfer.iter_mut().flat_map(|transfer| &mut transfer.attempts) {
            attempt.cents = self.noted.get(&attempt.request).copied().unwrap_or(attempt.cents);
        }
        let payment = transfer.iter().flat_map(Payment::all_of).find(|Payment { transfer, attempt }| {
            Id::new(transfer.direction, attempt.request, &transfer.subject, attempt.number, attempt.at) == id
        });
        match (payment, said) {
            (None, _) => self.unmatched(facts, id, said, "No attempt in this store has that id."),
            (Some(payment), &Said::Returned { cents, .. } | &Said::ReturnTakenBack { cents, .. })
                if payment.cost_of_return(cents) < 0 =>
            {
                let Transfer { subject, amount, .. } = payment.transfer;
                let why = format!("It is the id of {}, which was for {amount}.", subject.id());
                self.unmatched(facts, id, said, &why)
            }
            (Some(payment), _) => payment.hear(facts, said, self.import),
        }
    }

    fn unmatched(&self, facts: &Facts, id: Id, said: &Said, why: &str) -> Result<Decision<Effects>> {
        let (what, cents, code) = match said {
            Said::Booked { cents, .. } => ("booked", *cents, ""),
            Said::Returned { cents, code, .. } => ("returned", *cents, &**code),
            Said::ReturnTakenBack { cents, .. } => ("reinstated", *cents, ""),
            Said::Rejected { code } => ("rejected", None, &**code),
            Said::PayeeUnconfirmed { .. } => ("held", None, ""),
        };
        let (id_text, amount) = (self.mark.write(Level::Payment, id), cents.map(Money::eur));
        let with = amount.map(|amount| format!(" with {amount}")).unwrap_or_default();
        let reason = if code.is_empty() {
            String::new()
        } else {
            format!(": {}", bank::format().reason(code, id.direction()).in_words())
        };
        let words = format!("The bank says that {id_text} was {what}{with}{reason}. {why}");
        let (key, is_return) = (format!("{what}-{id_text}"), what == "returned");
        self.stray(facts, &Stray { key, is_return, amount, entry: None, words })
    }

    fn file(&self, facts: &Facts, id: Id, said: &SaidOfFile) -> Result<Decision<Effects>> {
        let subject = file_subject(self.mark, id);
        let Some(file) = BankFile::fold(&facts.stream(&subject)?)? else {
            let amount = if let SaidOfFile::Booked(sum) = said { Some(Money::eur(sum.cents)) } else { None };
            let words =
                format!("The bank speaks of the file {}, which this store has not written.", subject.name());
            let key = subject.name().into();
            return self.stray(facts, &Stray { key, is_return: false, amount, entry: None, words });
        };
        let news: Option<Event> = match said {
            SaidOfFile::Accepted => (!file.accepted).then_some(BankFileEvent::BankFileAccepted {}),
            SaidOfFile::Held => (!file.held).then_some(BankFileEvent::BankFileHeld {}),
            SaidOfFile::Itemised => (!file.booked).then_some(BankFileEvent::BankFileBooked {}),
            SaidOfFile::Rejected { code, named } => {
                Some((bank::format().reason(code, id.direction()), *named))
                    .filter(|rejection| !file.rejections.contains(rejection))
                    .map(|(reason, named)| BankFileEvent::BankFileRejected { reason, named })
            }
            SaidOfFile::Booked(sum) => (!file.sums.iter().any(|known| known.repeats(sum))).then(|| {
                BankFileEvent::BankFileSumReported { sum: sum.clone(), statement: Some(self.import.clone()) }
            }),
        }
        .map(|event| event.on(&subject));
        let accepted = news.is_some() && *said == SaidOfFile::Accepted;
        Decision::with(news, accepted.then_some(Effect::FileAccepted).into_iter().collect())
    }
}
