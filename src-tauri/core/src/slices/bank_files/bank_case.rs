//! Cases from bank files, and the events that match a return without an id to its payment.

use super::import::IMPORTS;
use crate::{
    domain::{Explained, PolicyId, Record, SubjectIds},
    payments::{
        DISCREPANCIES,
        bank::{self, bank_entry::ReturnEntry},
    },
    slices::inbox::INBOX,
};
use chrono_tz::Tz;
use engine::{
    BY_WORKER, BY_WORKER_OR_STAFF, Event, Facts, Family, Handling, Instant, Kind, Money, Reason, Result,
    Stream, Tag, deadline,
    store::{Lane, Row, State},
};
use serde::{Deserialize, Serialize};

pub const KIND: &str = "bankcase";

/// Carried by the opening of each case about a file of ours.
pub fn file_cases() -> Tag {
    Tag::from("bank:file-cases")
}

/// Carried by the opening of each case about a file in the inbox.
pub fn inbox_cases() -> Tag {
    Tag::from("bank:inbox-cases")
}

/// Carried by the opening of each case about a gap in an account's statements.
pub fn gap_cases(account: &Tag) -> Tag {
    Tag::new("bank", &format!("gaps-{}", account.name()))
}

/// Digests by which a file in the inbox is known again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InboxFile {
    pub path: String,
    /// Of its content and the time at which it came.
    pub arrival: String,
}

/// One attempt of a premium or payout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    pub payment: Tag,
    pub policy: PolicyId,
    pub attempt: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Concerning {
    /// A file of ours.
    pub file: Option<Tag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inbox_file: Option<InboxFile>,
    /// The account whose statements do not follow on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<Tag>,
    /// The payments that a return may be of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BankCaseEvent {
    /// Its record says what the bank wrote.
    BankCaseOpened {
        reason: Reason,
        amount: Money,
        at: Instant,
        late_at: Instant,
        #[serde(flatten)]
        concerning: Concerning,
    },
    /// Another file has answered the question. It may come first, and then no case opens.
    BankCaseExplained {},
    BankReturnReported {
        entry: ReturnEntry,
        statement: Tag,
    },
    /// By a person, or because another file has named the payment. A worker then records the return on it.
    BankReturnPicked {
        of: Candidate,
        at: Instant,
    },
    /// Where just one payment fits, no case comes before it.
    BankReturnMatched {
        of: Candidate,
    },
}

impl Family for BankCaseEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("BankCaseOpened", &[KIND], BY_WORKER),
        Kind::new("BankCaseExplained", &[KIND], BY_WORKER),
        Kind::new("BankReturnReported", &[KIND], BY_WORKER),
        Kind::new("BankReturnPicked", &[KIND], BY_WORKER_OR_STAFF),
        Kind::new("BankReturnMatched", &[KIND], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        let Self::BankCaseOpened { concerning: Concerning { file, inbox_file, candidates, account }, .. } =
            self
        else {
            return Vec::new();
        };
        let mut tags: Vec<Tag> = candidates.iter().map(|it| it.policy.concerning_tag()).collect();
        tags.extend(
            file.as_ref().map(|_| file_cases()).into_iter().chain(inbox_file.as_ref().map(|_| inbox_cases())),
        );
        tags.extend(account.as_ref().map(gap_cases));
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BankCaseOpened { reason, concerning: Concerning { file: Some(file), .. }, .. } => {
                format!("A case was opened about the bank file {}: {}.", file.name(), reason.in_words())
            }
            Self::BankCaseOpened { reason, concerning, .. } if !concerning.candidates.is_empty() => {
                let mut ids: Vec<String> = concerning.candidates.iter().map(|it| it.payment.id()).collect();
                ids.dedup();
                format!("A case was opened: {}. It may be {}.", reason.in_words(), ids.join(" or "))
            }
            Self::BankCaseOpened { reason, .. } => {
                format!("A case was opened: {}.", reason.in_words())
            }
            Self::BankCaseExplained {} => "Another file from the bank explained it.".into(),
            Self::BankReturnReported { entry, .. } => {
                format!("A file from the bank shows {} going back.", Money::eur(entry.cents))
            }
            Self::BankReturnPicked { of, .. } => format!("The return was put down to {}.", of.payment.id()),
            Self::BankReturnMatched { of } => format!("The return was recorded on {}.", of.payment.id()),
        }
    }
}

/// A return that names no payment. It has no reports if its subject is some other case.
#[derive(Debug, Default)]
pub struct UnnamedReturn {
    /// Each with the import that brought it.
    pub reports: Vec<(ReturnEntry, Tag)>,
    pub candidates: Vec<Candidate>,
    pub picked: Option<Candidate>,
    pub matched: Option<Candidate>,
    /// It is matched or explained, or a person has closed its case.
    pub over: bool,
}

impl UnnamedReturn {
    pub fn fold(stream: &Stream) -> Result<Self> {
        let mut unnamed = Self { over: Handling::fold(stream)?.closing.is_some(), ..Self::default() };
        for member in stream.of::<BankCaseEvent>() {
            match member?.1 {
                BankCaseEvent::BankCaseOpened { concerning, .. } => {
                    unnamed.candidates.clone_from(&concerning.candidates)
                }
                BankCaseEvent::BankCaseExplained {} => unnamed.over = true,
                BankCaseEvent::BankReturnReported { entry, statement } => {
                    unnamed.reports.push((entry.clone(), statement.clone()))
                }
                BankCaseEvent::BankReturnPicked { of, .. } => unnamed.picked = Some(of.clone()),
                BankCaseEvent::BankReturnMatched { of } => {
                    (unnamed.matched, unnamed.over) = (Some(of.clone()), true)
                }
            }
        }
        Ok(unnamed)
    }

    /// The open cases, among the subjects that concern a policy, whose return may be of this payment.
    pub fn perhaps_of(payment: &Tag, concerning: &[Stream]) -> Result<Vec<(Tag, Self)>> {
        let mut open = Vec::new();
        for stream in concerning.iter().filter(|stream| stream.tag.kind() == KIND) {
            let unnamed = Self::fold(stream)?;
            if !unnamed.over && unnamed.candidates.iter().any(|it| it.payment == *payment) {
                open.push((stream.tag.clone(), unnamed));
            }
        }
        Ok(open)
    }
}

/// Whether an unmatched return may be of this premium. It is not refunded until that is known.
pub fn may_have_come_back(premium: &Tag, concerning: &[Stream]) -> Result<bool> {
    Ok(!UnnamedReturn::perhaps_of(premium, concerning)?.is_empty())
}

// What a bank's files leave open is a case, once, however many files repeat it.

pub(super) fn subject(key: &str) -> Tag {
    Tag::new(KIND, key)
}

pub fn case_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<BankCaseEvent>() {
        row = match member?.1 {
            BankCaseEvent::BankCaseOpened { reason, amount, at, late_at, .. } => {
                let (late_at, rail) = (Some(*late_at), Some(bank::format().rail));
                Some(
                    Row { amount: *amount, late_at, rail, ..Row::new(DISCREPANCIES, *at) }
                        .with_a_person(reason.clone()),
                )
            }
            BankCaseEvent::BankReturnReported { .. } => row,
            &BankCaseEvent::BankReturnPicked { at, .. } => row.map(|Row { amount, rail, .. }| Row {
                amount,
                rail,
                late_at: Some(deadline(at, 1)),
                next: Some((IMPORTS, at)),
                ..Row::new(INBOX, at)
            }),
            BankCaseEvent::BankCaseExplained {} | BankCaseEvent::BankReturnMatched { .. } => {
                row.map(|row| row.closed(State::Done))
            }
        };
    }
    Ok(row)
}

pub(super) struct BankCase {
    pub key: String,
    pub code: &'static str,
    pub amount: Money,
    pub concerning: Concerning,
    pub words: String,
}

impl BankCase {
    /// Nothing if it is known already, or explained.
    pub fn opening(&self, facts: &Facts) -> Result<Option<Event>> {
        self.opening_for(facts, Reason::new(self.code))
    }

    pub fn opening_for(&self, facts: &Facts, reason: Reason) -> Result<Option<Event>> {
        let (subject, at) = (subject(&self.key), facts.now);
        let opened = || {
            let (amount, concerning) = (self.amount, self.concerning.clone());
            let opened =
                BankCaseEvent::BankCaseOpened { reason, amount, at, late_at: deadline(at, 24), concerning };
            opened.on(&subject).with(Record::raw(self.words.clone()))
        };
        Ok(facts.stream(&subject)?.events.is_empty().then(opened))
    }
}

pub(super) fn is_open(facts: &Facts, case: &Tag) -> Result<bool> {
    Ok(facts.row(case)?.is_some_and(|row| row.lane == Lane::Attention))
}

/// Closes a case if it is open.
pub(super) fn closing(facts: &Facts, key: &str) -> Result<Option<Event>> {
    Ok(is_open(facts, &subject(key))?.then(|| explained(key)))
}

pub(super) fn explained(key: &str) -> Event {
    BankCaseEvent::BankCaseExplained {}.on(&subject(key))
}
