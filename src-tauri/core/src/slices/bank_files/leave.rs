//! What a person can do with a file that the bank does not have yet.

use super::{BankFileRefusal::*, file};
use crate::{
    domain::{Person, PolicyFacts, Record},
    payments::{
        Clearance, Outcome, Transfer, TransferEvent, TransferFacts,
        bank::{
            self,
            bank_file::{BankFile, BankFileEvent, Route, Withdrawal},
        },
        clear,
    },
};
use engine::{
    Command, Decision, Event, Facts, Family, Invalid, Position, Reason, Result, Setting, Stream, Tag,
};

pub fn bytes_of(facts: &Facts, subject: &Tag) -> Result<String> {
    let record = facts.record(file(facts, subject)?.record)?;
    record.and_then(|record| record.raw.clone()).ok_or_else(|| BankFileErased.into())
}

/// All that a file may say of a holder or payee.
fn as_in_a_file(person: &Person) -> impl PartialEq {
    let Person { iban, bic, mandate_id, mandate_signed_on, address, .. } = person;
    (person.name_on_account(), iban, bic, mandate_id, mandate_signed_on, address)
}

/// Whether a payment in a file would no longer be sent as it is written there: after a cancellation, a hold, a
/// stop, a return of its premium, or a change to its account or the insurer's.
pub fn is_overtaken(facts: &Facts, members: &[(Position, Tag)]) -> Result<bool> {
    let streams = facts.streams(members.iter().map(|(_, subject)| subject.clone()))?;
    let stands = |((request, _), stream): (&(Position, Tag), &Stream)| {
        let Some(given_back) = giving_back(facts, stream, *request)? else { return Ok(false) };
        let sent = facts.transfer(&stream.tag)?;
        let is_stale =
            |setting: &Setting| facts.settings.text_at(setting, *request) != facts.settings.text(setting);
        if sent.payment().is_some()
            || sent.amendment.is_some()
            || bank::format().in_every_file.iter().any(is_stale)
        {
            return Ok(false);
        }
        let unsent = Transfer::fold(&stream.followed_by(&[given_back]))?.expect("it has just been folded");

        let Clearance::Go(account) = clear(facts, &unsent)? else { return Ok(false) };
        let written =
            sent.attempts.iter().find(|attempt| attempt.request == *request).map_or(account, |it| it.account);
        Ok(account == written
            || facts.person(account)?.map(as_in_a_file) == facts.person(written)?.map(as_in_a_file))
    };
    // All are asked for before the first is needed, so that what they rest on comes in one read.
    let verdicts: Vec<Result<bool>> = members.iter().zip(&streams).map(stands).collect();
    Ok(verdicts.into_iter().collect::<Result<Vec<bool>>>()?.contains(&false))
}

/// `None` if the attempt is no longer open.
fn giving_back(facts: &Facts, stream: &Stream, request: Position) -> Result<Option<Event>> {
    let Some(transfer) = Transfer::fold(stream)? else { return Ok(None) };
    match transfer.attempts.iter().find(|attempt| attempt.request == request) {
        Some(attempt) if attempt.outcome.is_open() => {
            let (attempt, reason) = (attempt.number, Reason::new("file_withdrawn"));
            Ok(Some(TransferEvent::GivenBack { attempt, reason, at: facts.now }.on(&stream.tag)))
        }
        // Only the bank pays or fails an attempt, so it has the file.
        Some(attempt) if attempt.outcome != Outcome::NotPaid => Err(BankFileHasLeft.into()),
        _ => Ok(None),
    }
}

/// Marks the file as saved by hand, so it never goes to the outbox. It may be saved again, with the same bytes.
pub struct SaveFile<'a> {
    pub subject: &'a Tag,
    pub members: &'a [(Position, Tag)],
}

impl Command for SaveFile<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let file = file(facts, self.subject)?;
        match file.route {
            Route::Withdrawn => Err(BankFileWithdrawn.into()),
            _ if file.may_have_left(&facts.settings) => Err(BankFileMayHaveLeft.into()),
            Route::Staged(_) | Route::InOutbox(_) | Route::Taken => Err(BankFileInOutbox.into()),
            Route::Unsent if file.is_answered() => Err(BankFileHasLeft.into()),
            Route::Unsent | Route::Saved if facts.now >= file.contents.stale_at && !file.is_answered() => {
                Err(BankFileStale.into())
            }
            Route::Unsent | Route::Saved
                if !file.is_answered() && (file.overtaken || is_overtaken(facts, self.members)?) =>
            {
                Err(BankFileOvertaken.into())
            }
            Route::Unsent | Route::Saved | Route::Uploaded => {
                Decision::record([BankFileEvent::BankFileSaved {}.on(self.subject)])
            }
        }
    }
}

pub struct MarkUploaded<'a>(pub &'a Tag);

impl Command for MarkUploaded<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let file = file(facts, self.0)?;
        match file.route {
            Route::Withdrawn => Err(BankFileWithdrawn.into()),
            _ if file.may_have_left(&facts.settings) => {
                Decision::record([BankFileEvent::BankFileUploaded {}.on(self.0)])
            }
            Route::Unsent => Err(BankFileNotSaved.into()),
            // The machine that staged it may be gone, and then no worker ever sees it leave.
            Route::Staged(_) | Route::InOutbox(_) if facts.now >= file.contents.stale_at => {
                Decision::record([BankFileEvent::BankFileTaken {}.on(self.0)])
            }
            Route::Staged(_) | Route::InOutbox(_) | Route::Taken => Err(BankFileInOutbox.into()),
            Route::Uploaded => Err(BankFileHasLeft.into()),
            Route::Saved => Decision::record([BankFileEvent::BankFileUploaded {}.on(self.0)]),
        }
    }
}

/// Gives back every attempt in a file that has not left.
pub struct WithdrawFile<'a> {
    pub subject: &'a Tag,
    /// The position and subject of each request in it.
    pub members: &'a [(Position, Tag)],
    pub by: Withdrawer<'a>,
}

pub enum Withdrawer<'a> {
    /// `confirmed` states that no saved or staged copy has left.
    Person { reason: &'a str, confirmed: bool },
    /// It found the file on this route, and has made sure that no staged copy can leave.
    Worker { found: &'a Route, why: Withdrawal },
}

impl WithdrawFile<'_> {
    pub(super) fn is_possible(facts: &Facts, file: &BankFile) -> Result<()> {
        match file.route {
            Route::Withdrawn => Err(BankFileWithdrawn.into()),
            _ if file.is_answered() => Err(BankFileHasLeft.into()),
            Route::Unsent | Route::Saved => Ok(()),
            // No worker sends these, and none can withdraw them if the staged copy is gone.
            Route::Staged(_)
                if file.may_have_left(&facts.settings) || facts.now >= file.contents.stale_at =>
            {
                Ok(())
            }
            _ => Err(BankFileHasLeft.into()),
        }
    }
}

impl Command for WithdrawFile<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let file = file(facts, self.subject)?;
        let withdrawn = |why| BankFileEvent::BankFileWithdrawn { why }.on(self.subject);
        let mut events: Vec<Event> = vec![match self.by {
            Withdrawer::Worker { found, why } if *found == file.route && !file.is_answered() => {
                withdrawn(why)
            }
            Withdrawer::Worker { .. } => return Err(BankFileHasLeft.into()),
            Withdrawer::Person { reason, confirmed } => {
                Self::is_possible(facts, &file)?;
                if file.route != Route::Unsent && !confirmed {
                    let question = match file.route {
                        Route::Saved => {
                            "This file has been saved. Withdraw it only if nobody has uploaded it, and delete every copy."
                        }
                        _ => {
                            "This file may have reached the outbox. Withdraw it only if it is neither there nor at the bank."
                        }
                    };
                    return Err(Invalid::ConfirmationRequired(question.into()).into());
                }
                withdrawn(Withdrawal::ByAPerson).with(Record::note(reason)?)
            }
        }];
        let streams = facts.streams(self.members.iter().map(|(_, subject)| subject.clone()))?;
        for ((request, _), stream) in self.members.iter().zip(&streams) {
            events.extend(giving_back(facts, stream, *request)?);
        }
        Decision::record(events)
    }
}
