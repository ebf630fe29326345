//! Bank files: seeing ours to the bank exactly once, and taking in what the bank answers.

mod bank_case;
mod book;
mod changes;
mod demo;
pub(crate) mod folders;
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

pub use bank_case::{UnnamedReturn, may_have_come_back};
pub use book::silent_since;
pub use folders::Folders;
pub use office::BankImported;
pub use pick::{CandidateView, candidates};
pub use views::*;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Stops, SubjectIds},
    machine::Machine,
    payments::bank::{
        self,
        bank_entry::BankEntryEvent,
        bank_file::{BankFile, BankFileEvent, Route},
        book::BookEvent,
    },
    slice::{
        Slice, SubjectKind, SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use bank_case::BankCaseEvent;
use engine::{
    Closing, Events, Facts, Invalid, List, Processor, Reaction, Reason, Refusal, Result, Stream, Tag,
    store::{Row, State},
};
use import::BankImportEvent;
use std::sync::Arc;

pub const BANK_FILES: List = List::new("bank_files");

pub static SLICE: Slice = Slice {
    events: &[
        Events::of::<BankFileEvent>(),
        Events::of::<BankImportEvent>(),
        Events::of::<BankCaseEvent>(),
        Events::of::<BankEntryEvent>(),
        Events::of::<BookEvent>(),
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
            row: bank_case::case_row,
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
    reactions: &[Reaction::always(book::after_a_gap_is_given_up)],
    actions: pick::ACTIONS,
    causes: CAUSES,
    duties: &[
        ("BankImportReceived", &["BankImportMatched"]),
        ("BankCaseOpened", &["BankCaseExplained", "BankReturnMatched"]),
    ],
    demo: &[
        Chapter { scene: Scene::Opening, act: |stage| Box::pin(demo::sign_up_direct_debits(stage)) },
        Chapter { scene: Scene::BeforeTheLatestRun, act: |stage| Box::pin(demo::pay_arrears(stage)) },
        Chapter { scene: Scene::AfterTheRuns, act: |stage| Box::pin(demo::pay_in_all_ways(stage)) },
        Chapter { scene: Scene::LastDays, act: |stage| Box::pin(demo::know_a_payer(stage)) },
    ],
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
    #[error(
        "this file was imported before, and names payments that a restore took away. Matching those again needs a login that may work and an inbox that is not paused. Or put the file in the inbox folder"
    )]
    BankFileNotMatchedAgain,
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

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("unmatched_return", "A return that matches no payment", "Import the bank's camt.054 if it has the details. Otherwise find the payment and pick it, or close the case if it is none of Owed's.", Fix::Close, NotTold, Stops::Nothing),
    ("return_unclear", "A return that does not say which payment it is of", "Find out which payment came back, and pick it. Refunds of these payments wait until then. If it is none of them, close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("booked_twice", "The bank booked a payment twice", "Ask the bank to reverse the second booking, or put it right with the customer. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("returned_twice", "The bank took a payment back twice", "Ask the bank to reverse the second return, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("payee_unconfirmed", "The bank could not confirm the payee's name", "Compare the names on the timeline, then release or cancel the payout at the bank. The case closes when it is booked.", Fix::FindOut, NotTold, Stops::Nothing),
    ("unmatched_id", "The bank uses an id of ours that does not match", "It may be from a withdrawn file, or from before a restore. Find the payment, put it right and close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("sum_does_not_fit", "The booked sum does not fit the file", "Import the bank's reject report or camt.054 for this file. The case closes once the sum fits.", Fix::Close, NotTold, Stops::Nothing),
    ("file_booked_twice", "The bank booked a file twice", "Ask the bank at once to reverse the second booking, then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("file_duplicate", "The bank refused a file as a duplicate", "The first copy is probably live, so nothing is sent again. The case closes when it is booked; if not, ask the bank.", Fix::Close, NotTold, Stops::Nothing),
    ("file_partly_rejected", "A rejected file names only some payments", "Ask the bank what became of the others. The case closes once each has an answer.", Fix::Close, NotTold, Stops::Nothing),
    ("file_rejected_and_booked", "A file was both rejected and booked", "Ask the bank which holds, and check its payments before any is sent again.", Fix::Close, NotTold, Stops::Nothing),
    ("file_held", "The bank holds a payout file", "A payee's name could not be confirmed. Release or cancel the file at the bank.", Fix::Close, NotTold, Stops::Nothing),
    ("file_overtaken", "A saved bank file is out of date", "A payment in it, or the insurer's own details, changed after it was saved. Do not upload it: withdraw it under Bank files, and a new one is written. If the bank has it already, mark it as uploaded.", Fix::Close, NotTold, Stops::Nothing),
    ("withdrawn_file_at_bank", "A withdrawn file reached the bank", "Have the bank stop it at once: its payments may be in another file too.", Fix::Close, NotTold, Stops::Nothing),
    ("credit_reversed", "The bank took a credit back", "If it was a receipt, undo that and mark it as other business, so that what it paid is owed again. Then close the case.", Fix::Close, NotTold, Stops::Nothing),
    ("statement_missing", "A bank statement is missing", "It may hold returns or transfers. Fetch it from the bank and import it, and the case closes by itself. If it cannot be had, close the case, and the difference is booked as other business.", Fix::Close, NotTold, Stops::Nothing),
    ("bank_file_format", "A file in the inbox is in a format that Owed does not read", "Have the bank export camt.053, camt.052 or camt.054 instead, and remove this file. Close the case once its days are imported.", Fix::Close, NotTold, Stops::Nothing),
    ("bank_file_unreadable", "A file in the inbox cannot be read", "Fetch it from the bank again, and remove the broken one. Close the case once that day's file is imported.", Fix::Close, NotTold, Stops::Nothing),
];
