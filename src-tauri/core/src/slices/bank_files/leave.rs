//! What a person can do with a file that the bank does not have yet.

use super::{BankFileRefusal::*, file};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        bank_file::{BankFile, BankFileEvent, Route},
        error::{Invalid, Result},
        event::{Event, Family},
        ids::{Position, Tag},
        reason::Reason,
        record::Record,
        transfer::{Outcome, Transfer, TransferEvent},
    },
};

pub fn bytes_of(facts: &Facts, subject: &Tag) -> Result<String> {
    let record = facts.record(file(facts, subject)?.record)?;
    record.and_then(|record| record.raw.clone()).ok_or_else(|| BankFileErased.into())
}

/// Takes the file off the outbox's route for good. It may be saved again, with the same bytes.
pub struct SaveFile<'a>(pub &'a Tag);

impl Command for SaveFile<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let file = file(facts, self.0)?;
        match file.route {
            Route::Withdrawn => Err(BankFileWithdrawn.into()),
            _ if file.may_have_left(&facts.settings) => Err(BankFileMayHaveLeft.into()),
            Route::Staged(_) | Route::InOutbox(_) | Route::Taken => Err(BankFileInOutbox.into()),
            Route::Unsent if file.is_answered() => Err(BankFileHasLeft.into()),
            Route::Unsent | Route::Saved if facts.now >= file.contents.stale_at && !file.is_answered() => {
                Err(BankFileStale.into())
            }
            Route::Unsent | Route::Saved | Route::Uploaded => {
                Decision::record([BankFileEvent::BankFileSaved {}.on(self.0)])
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
    /// `confirmed` states that no saved copy was uploaded.
    Person { reason: &'a str, confirmed: bool },
    /// It found the file stale on this route, and has made sure that no staged copy can leave.
    Worker { found: &'a Route },
}

impl WithdrawFile<'_> {
    pub(super) fn is_possible(file: &BankFile) -> Result<()> {
        match file.route {
            Route::Withdrawn => Err(BankFileWithdrawn.into()),
            Route::Unsent | Route::Saved if !file.is_answered() => Ok(()),
            _ => Err(BankFileHasLeft.into()),
        }
    }
}

impl Command for WithdrawFile<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let file = file(facts, self.subject)?;
        let withdrawn = |stale| BankFileEvent::BankFileWithdrawn { stale }.on(self.subject);
        let mut events: Vec<Event> = vec![match self.by {
            Withdrawer::Worker { found } if *found == file.route && !file.is_answered() => withdrawn(true),
            Withdrawer::Worker { .. } => return Err(BankFileHasLeft.into()),
            Withdrawer::Person { reason, confirmed } => {
                Self::is_possible(&file)?;
                if file.route == Route::Saved && !confirmed {
                    let question = "This file has been saved. Withdraw it only if nobody has uploaded it, and delete every copy.";
                    return Err(Invalid::ConfirmationRequired(question.into()).into());
                }
                withdrawn(false).with(Record::note(reason)?)
            }
        }];
        let streams = facts.streams(self.members.iter().map(|(_, subject)| subject.clone()))?;
        for ((request, subject), stream) in self.members.iter().zip(&streams) {
            let Some(transfer) = Transfer::fold(stream)? else { continue };
            match transfer.attempts.iter().find(|attempt| attempt.request == *request) {
                Some(attempt) if attempt.outcome.is_open() => {
                    let (attempt, reason) = (attempt.number, Reason::new("file_withdrawn"));
                    events.push(TransferEvent::GivenBack { attempt, reason, at: facts.now }.on(subject));
                }
                // Only the bank pays or fails an attempt, so it has the file.
                Some(attempt) if attempt.outcome != Outcome::NotPaid => {
                    return Err(BankFileHasLeft.into());
                }
                _ => {}
            }
        }
        Decision::record(events)
    }
}
