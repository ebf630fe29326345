//! Bank files: seeing ours to the bank exactly once, and taking in what the bank answers.

mod actions;
mod bank_case;
mod bank_import;
mod cases;
mod causes;
mod changes;
mod demo;
mod folders;
mod import;
mod inbox;
mod leave;
mod matching;
mod office;
mod outbox;
mod payment;
mod pick;
mod rehearsal;
mod settle;
mod unnamed;
mod views;

pub use bank_case::may_have_come_back;
pub use folders::Folders;
pub use import::receive;
pub use matching::match_import;
pub use office::BankImported;
pub use pick::{CandidateView, candidates};
pub use settle::subjects_in;
pub use views::{
    BankFileState, BankFileView, BankImportOutcome, BankImportView, BankPage, files, imports,
    statement_behind,
};

use crate::{
    domain::SubjectIds,
    machine::Machine,
    payments::bank::{
        self,
        bank_entry::BankEntryEvent,
        bank_file::{BankFile, BankFileEvent, Route},
    },
    slice::{
        Slice, SubjectKind, SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use bank_case::BankCaseEvent;
use bank_import::BankImportEvent;
use engine::{
    Closing, Events, Facts, Invalid, List, Processor, Reason, Refusal, Result, Stream, Tag,
    store::{Row, State},
};
use std::sync::Arc;

pub const BANK_FILES: List = List::new("bank_files");

pub static SLICE: Slice = Slice {
    events: &[
        Events::of::<BankFileEvent>(),
        Events::of::<BankImportEvent>(),
        Events::of::<BankCaseEvent>(),
        Events::of::<BankEntryEvent>(),
    ],
    subjects: &[
        SubjectKind {
            kind: "bankfile",
            words: SubjectWords::nameless("A file to the bank"),
            row: file_row,
            closed_by_hand: &[],
        },
        SubjectKind {
            kind: "bankimport",
            words: SubjectWords {
                finer: &[("bankimport:", "File from the bank")],
                ..SubjectWords::nameless("A file from the bank")
            },
            row: import::import_row,
            closed_by_hand: &[Closing::SettledElsewhere],
        },
        SubjectKind {
            kind: "bankcase",
            words: SubjectWords::nameless("A bank case"),
            row: cases::case_row,
            closed_by_hand: &[Closing::SettledElsewhere, Closing::WrittenOff],
        },
    ],
    lists: &[TodoList {
        list: BANK_FILES,
        kind: "bank_file",
        short_title: "Files to send",
        title: "Files that the bank does not have yet",
        one: "Bank file",
        clear: "The bank has every file.",
        sidebar: None,
        next: "waits to be handed to the bank",
    }],
    processors: |office| processors(&office.options().machine),
    actions: actions::ACTIONS,
    causes: causes::CAUSES,
    duties: &[
        ("BankImportReceived", &["BankImportMatched"]),
        ("BankCaseOpened", &["BankCaseExplained", "BankReturnMatched"]),
    ],
    demo: &[Chapter { scene: Scene::Opening, act: |stage| Box::pin(demo::sign_up_direct_debits(stage)) }],
    ..Slice::NOTHING
};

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

pub fn processors(machine: &Machine) -> Vec<Arc<dyn Processor>> {
    let outbox = |payouts| Arc::new(outbox::OutboxProcessor { machine: machine.clone(), payouts });
    vec![
        Arc::new(changes::ChangeProcessor),
        outbox(false),
        outbox(true),
        Arc::new(inbox::ImportProcessor::new(machine.clone())),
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
            ..Row::new(BANK_FILES, contents.hand_in_by)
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
