//! A file of debits or payouts on its way to the bank.

use crate::{domain::Explained, payments::restore::RestoreDoubts};
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_WORKER, BY_WORKER_OR_ADMIN, Date, Event, Facts, Family, Instant, Kind, Money, Position,
    Reason, RecordId, Result, Settings, Stream, Tag, day_in_words,
};
use serde::{Deserialize, Serialize};

pub const KIND: &str = "bankfile";

pub fn subject(file_id: &str) -> Tag {
    Tag::new(KIND, file_id)
}

/// Carried by the first event of every file.
pub fn register() -> Tag {
    Tag::from("bank:files")
}

/// Positions as ranges. The requests of one file are mostly consecutive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Positions(Vec<(Position, Position)>);

impl Positions {
    pub fn iter(&self) -> impl Iterator<Item = Position> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn contains(&self, position: Position) -> bool {
        self.0.iter().any(|&(first, last)| (first..=last).contains(&position))
    }

    pub fn first(&self) -> Position {
        self.0.first().map_or(0, |&(first, _)| first)
    }

    pub fn count(&self) -> i64 {
        self.0.iter().map(|(first, last)| last - first + 1).sum()
    }
}

impl FromIterator<Position> for Positions {
    fn from_iter<I: IntoIterator<Item = Position>>(positions: I) -> Self {
        let mut runs: Vec<(Position, Position)> = Vec::new();
        for position in positions {
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == position => *last = position,
                _ => runs.push((position, position)),
            }
        }
        Self(runs)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub payouts: bool,
    pub total: Money,
    pub settles_on: Date,
    /// Banks take no debit more than 14 days ahead, so a file for a later day waits.
    pub leaves_at: Instant,
    /// The bank's cut-off for that day.
    pub hand_in_by: Instant,
    /// From this time the file may no longer leave, since its payments become cases and may be sent another way.
    pub stale_at: Instant,
    /// The request event of each attempt in the file.
    pub requests: Positions,
}

impl Contents {
    /// `3 debits of 255.00 EUR for 4 Jan 2027`
    pub fn in_words(&self) -> String {
        let (count, kind) = (self.requests.count(), if self.payouts { "payout" } else { "debit" });
        let plural = if count == 1 { "" } else { "s" };
        format!("{count} {kind}{plural} of {} for {}", self.total, day_in_words(self.settles_on))
    }
}

/// One sum in a statement that stands for a whole file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sum {
    pub cents: i64,
    /// It may or may not be part of the sum.
    pub fee_cents: i64,
    pub count: Option<i64>,
    pub booked_on: Option<Date>,
    /// Counts from 1 among equal sums of one statement.
    pub occurrence: u32,
    /// Whether a notification shows it or a statement, and a digest of the bank's reference, where it gives one.
    pub source: Option<(bool, String)>,
}

impl Sum {
    /// A notification and a statement both show the one booking.
    pub fn repeats(&self, other: &Self) -> bool {
        let same_day = self.booked_on.zip(other.booked_on).is_none_or(|(one, other)| one == other);
        let sources = self.source.as_ref().zip(other.source.as_ref());
        let told_apart = sources.is_some_and(|(one, other)| one.0 == other.0 && one.1 != other.1);
        same_day && !told_apart && (self.cents, self.occurrence) == (other.cents, other.occurrence)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    ByAPerson,
    Stale,
    Overtaken,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BankFileEvent {
    /// Its record holds the file's bytes.
    BankFileWritten {
        contents: Contents,
    },
    /// One copy, known by this token, is staged beside an outbox. Only that copy may be moved in.
    BankFileStaged {
        token: String,
    },
    BankFilePutInOutbox {},
    BankFileTaken {},
    BankFileSaved {},
    BankFileUploaded {},
    /// After a person saved the file, something in it changed, such as an account or a cancellation.
    BankFileOvertaken {},
    BankFileWithdrawn {
        why: Withdrawal,
    },
    BankFileAccepted {},
    BankFileHeld {},
    /// `named` counts the payments that the report lists. If it lists none, all are rejected.
    BankFileRejected {
        reason: Reason,
        named: i64,
    },
    BankFileSumReported {
        sum: Sum,
        /// The import that showed it.
        #[serde(default)]
        statement: Option<Tag>,
    },
    BankFileBooked {},
}

impl Family for BankFileEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("BankFileWritten", &[KIND], BY_WORKER),
        Kind::new("BankFileStaged", &[KIND], BY_WORKER),
        Kind::new("BankFilePutInOutbox", &[KIND], BY_WORKER),
        Kind::new("BankFileTaken", &[KIND], BY_WORKER_OR_ADMIN),
        Kind::new("BankFileSaved", &[KIND], BY_ADMIN),
        Kind::new("BankFileUploaded", &[KIND], BY_ADMIN),
        Kind::new("BankFileWithdrawn", &[KIND], BY_WORKER_OR_ADMIN),
        Kind::new("BankFileAccepted", &[KIND], BY_WORKER),
        Kind::new("BankFileOvertaken", &[KIND], BY_WORKER),
        Kind::new("BankFileHeld", &[KIND], BY_WORKER),
        Kind::new("BankFileRejected", &[KIND], BY_WORKER),
        Kind::new("BankFileSumReported", &[KIND], BY_WORKER),
        Kind::new("BankFileBooked", &[KIND], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        matches!(self, Self::BankFileWritten { .. }).then(register).into_iter().collect()
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BankFileWritten { contents } => {
                format!("A bank file was written with {}.", contents.in_words())
            }
            Self::BankFileStaged { .. } => "The file was made ready for the outbox.".into(),
            Self::BankFilePutInOutbox {} => "The file was put in the outbox.".into(),
            Self::BankFileTaken {} => "The file was taken from the outbox.".into(),
            Self::BankFileSaved {} => "The file was saved, to be uploaded by hand.".into(),
            Self::BankFileUploaded {} => "The file was marked as uploaded to the bank.".into(),
            Self::BankFileWithdrawn { why: Withdrawal::Stale } => {
                "The file was withdrawn, as it had grown too old to send. Its payments go into a new one."
                    .into()
            }
            Self::BankFileWithdrawn { why: Withdrawal::Overtaken } => {
                "The file was withdrawn, as something in it has changed. What is still to be sent goes into a new one.".into()
            }
            Self::BankFileWithdrawn { .. } => "The file was withdrawn. Its payments are open again.".into(),
            Self::BankFileOvertaken {} => "Something in the file has changed since it was saved. It must be withdrawn.".into(),
Self::BankFileAccepted {} => "The bank accepted the file.".into(),
            Self::BankFileHeld {} => "The bank holds the file: a payee's name could not be confirmed.".into(),
            Self::BankFileRejected { reason, .. } => format!("The bank rejected the file: {}.", reason.in_words()),
            Self::BankFileSumReported { sum, .. } => {
                format!("A statement shows the file as one sum of {}.", Money::eur(sum.cents))
            }
            Self::BankFileBooked {} => "The file was booked.".into(),
        }
    }
}

/// How far a file has got on our side. It leaves through the outbox or is uploaded by a person, never both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    Unsent,
    Staged(String),
    InOutbox(String),
    Taken,
    Saved,
    Uploaded,
    Withdrawn,
}

#[derive(Clone, Debug)]
pub struct BankFile {
    pub subject: Tag,
    pub record: RecordId,
    pub contents: Contents,
    pub route: Route,
    pub overtaken: bool,
    pub accepted: bool,
    pub held: bool,
    pub rejections: Vec<(Reason, i64)>,
    pub sums: Vec<Sum>,
    pub booked: bool,
}

impl BankFile {
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut file: Option<Self> = None;
        for member in stream.of::<BankFileEvent>() {
            match (&mut file, member?) {
                (Some(file), (_, happened)) => file.apply(happened),
                (None, (event, BankFileEvent::BankFileWritten { contents })) => {
                    file = Some(Self {
                        subject: stream.tag.clone(),
                        record: event.position,
                        contents: contents.clone(),
                        route: Route::Unsent,
                        overtaken: false,
                        accepted: false,
                        held: false,
                        rejections: Vec::new(),
                        sums: Vec::new(),
                        booked: false,
                    });
                }
                (None, _) => {}
            }
        }
        Ok(file)
    }

    fn apply(&mut self, happened: &BankFileEvent) {
        use BankFileEvent::*;
        match happened {
            BankFileWritten { .. } => {}
            BankFileStaged { token } => self.route = Route::Staged(token.clone()),
            BankFilePutInOutbox {} => self.route = Route::InOutbox(self.token().unwrap_or_default().into()),
            BankFileTaken {} => self.route = Route::Taken,
            BankFileSaved {} if self.route == Route::Uploaded => {}
            BankFileSaved {} => self.route = Route::Saved,
            BankFileUploaded {} => self.route = Route::Uploaded,
            BankFileWithdrawn { .. } => self.route = Route::Withdrawn,
            BankFileOvertaken {} => self.overtaken = true,
            BankFileAccepted {} => self.accepted = true,
            BankFileHeld {} => self.held = true,
            BankFileRejected { reason, named } => self.rejections.push((reason.clone(), *named)),
            BankFileSumReported { sum, .. } => self.sums.push(sum.clone()),
            BankFileBooked {} => self.booked = true,
        }
    }

    /// The store was restored since the file was written, and may have lost the record that it left.
    pub fn may_have_left(&self, settings: &Settings) -> bool {
        matches!(self.route, Route::Unsent | Route::Staged(_) | Route::Saved)
            && settings.doubts_bank_file(self.record)
    }

    pub fn token(&self) -> Option<&str> {
        if let Route::Staged(token) | Route::InOutbox(token) = &self.route { Some(token) } else { None }
    }

    /// The bank has replied about the file, so it has it, even if a restore lost our own events.
    pub fn is_answered(&self) -> bool {
        self.accepted || self.held || self.booked || !self.rejections.is_empty() || !self.sums.is_empty()
    }

    /// `debits-2027-01-04-OW7K3M9Q-FD1042-X4B2ZP.xml`
    pub fn name(&self, rehearsal: bool) -> String {
        let mark = if rehearsal { "REHEARSAL-" } else { "" };
        let kind = if self.contents.payouts { "payouts" } else { "debits" };
        format!("{mark}{kind}-{}-{}.xml", self.contents.settles_on, self.subject.name())
    }
}

/// The first event of each file whose contents pass the test, oldest first.
pub fn written<'a>(facts: &Facts<'a>, test: impl Fn(&Contents) -> bool) -> Result<Vec<&'a Event>> {
    let mut events = facts.tagged(&register())?.events;
    events.retain(
        |it| matches!(it.get(), Ok(Some(BankFileEvent::BankFileWritten { contents })) if test(contents)),
    );
    Ok(events)
}
