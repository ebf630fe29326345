//! Bank files: seeing ours to the bank exactly once, and taking in what the bank answers.

mod actions;
mod cases;
mod changes;
mod folders;
mod import;
mod inbox;
mod leave;
mod matching;
mod outbox;
mod payment;
mod pick;
mod rehearsal;
mod settle;
mod unnamed;
mod views;

pub use actions::ACTIONS;
pub use cases::case_row;
pub use folders::Folders;
pub use import::{import_row, receive};
pub use leave::{MarkUploaded, SaveFile, WithdrawFile, Withdrawer, bytes_of, is_overtaken};
pub use matching::match_import;
pub use pick::{CandidateView, candidates};
pub use settle::subjects_in;
pub use views::{
    BankFileState, BankFileView, BankImportOutcome, BankImportState, BankImportView, BankPage, files,
    imports, statement_behind,
};

use crate::{
    automation::{Facts, Processor, transfers::Flows},
    domain::{
        bank_file::{BankFile, Route},
        error::{Invalid, Refusal, Result},
        event::Stream,
        ids::Tag,
        reason::Reason,
    },
    machine::Machine,
    payments::bank,
    store::{List, Row, State},
};
use std::sync::Arc;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum BankFileRefusal {
    #[error("this file goes through the outbox. A second copy could move its money twice")]
    BankFileInOutbox,
    #[error("this file has left. Only the bank can stop it now")]
    BankFileHasLeft,
    #[error("this file was withdrawn, and must not reach the bank")]
    BankFileWithdrawn,
    #[error("this file is too old to send. Withdraw it, and its payments go into a new one")]
    BankFileStale,
    #[error(
        "something in this file has changed, as after a cancellation, a hold or a new account. Withdraw the file, and what is still to be sent goes into a new one"
    )]
    BankFileOvertaken,
    #[error("save the file and upload it first")]
    BankFileNotSaved,
    #[error("this file's bytes have been erased")]
    BankFileErased,
    #[error(
        "this file may have left before the store was restored. Mark it as uploaded if the bank has it, and else withdraw it"
    )]
    BankFileMayHaveLeft,
}

impl Refusal for BankFileRefusal {}

pub fn processors(machine: &Machine, flows: Flows) -> Vec<Arc<dyn Processor>> {
    let outbox = |payouts| Arc::new(outbox::OutboxProcessor { machine: machine.clone(), payouts, flows });
    vec![
        Arc::new(changes::ChangeProcessor::new(flows)),
        outbox(false),
        outbox(true),
        Arc::new(inbox::ImportProcessor::new(machine.clone(), flows)),
    ]
}

/// A file is on its list until the bank has it, and late from the bank's cut-off.
pub fn file_row(stream: &Stream) -> Result<Option<Row>> {
    Ok(BankFile::fold(stream)?.map(|file| {
        let contents = &file.contents;
        let row = Row {
            amount: contents.total,
            late_at: Some(contents.hand_in_by),
            rail: Some(bank::format().rail),
            next: Some((outbox::queue(contents.payouts), contents.leaves_at)),
            ..Row::new(List::BankFiles, contents.hand_in_by)
        };
        match file.route {
            Route::Withdrawn => row.closed(State::Withdrawn),
            _ if file.is_answered() => row.closed(State::Done),
            Route::Taken | Route::Uploaded => row.closed(State::Done),
            Route::Unsent | Route::Staged(_) => row,
            Route::InOutbox(_) => Row { state: State::Waiting, ..row },
            Route::Saved if file.overtaken => row.with_a_person(Reason::new("file_overtaken")),
            Route::Saved => Row { state: State::Waiting, next: None, ..row },
        }
    }))
}

pub fn file(facts: &Facts, subject: &Tag) -> Result<BankFile> {
    BankFile::fold(&facts.stream(subject)?)?.ok_or_else(|| Invalid::UnknownId(subject.id()).into())
}
