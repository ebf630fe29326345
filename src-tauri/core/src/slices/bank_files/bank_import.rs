//! Files that came from the bank.

use chrono_tz::Tz;
use engine::{BY_WORKER, BY_WORKER_OR_ADMIN, Family, Instant, Kind, Tag};
use serde::{Deserialize, Serialize};

/// Carried by the first event of every import.
pub fn register() -> Tag {
    Tag::from("bank:imports")
}

/// What an import did. Payments count one by one, also where the bank booked them as a sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ImportCounts {
    pub paid: i64,
    pub rejected: i64,
    pub returned: i64,
    /// Payments of which it said nothing new.
    pub already_known: i64,
    pub files_accepted: i64,
    pub cases_opened: i64,
    pub not_ours: i64,
    /// Entries that are pending or for information.
    pub not_booked: i64,
    /// Members of a zip that are no bank files.
    pub files_skipped: i64,
}

impl ImportCounts {
    /// `2 paid, 1 returned, 14 not ours`
    pub fn in_words(&self) -> String {
        let counts = [
            (self.paid, "paid"),
            (self.rejected, "rejected"),
            (self.returned, "returned"),
            (self.already_known, "already known"),
            (self.files_accepted, if self.files_accepted == 1 { "file accepted" } else { "files accepted" }),
            (self.cases_opened, if self.cases_opened == 1 { "case opened" } else { "cases opened" }),
            (self.not_ours, "not ours"),
            (self.not_booked, "not booked"),
            (self.files_skipped, "skipped in the zip"),
        ];
        let said: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        if said.is_empty() { "nothing new".into() } else { said.join(", ") }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BankImportEvent {
    /// Its record holds some of what a file says about us. It counts only once its import is received.
    BankImportPartStored {},
    /// Its record holds the file's name.
    BankImportReceived {
        at: Instant,
        message_types: Vec<String>,
        parts: usize,
        counts: ImportCounts,
    },
    BankImportMatched {
        counts: ImportCounts,
    },
    /// Of a file in the inbox folder. Its record holds the refusal, which names the file.
    BankImportRefused {
        at: Instant,
        code: String,
    },
}

impl Family for BankImportEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("BankImportPartStored", &["bankpart"], BY_WORKER_OR_ADMIN),
        Kind::new("BankImportReceived", &["bankimport"], BY_WORKER_OR_ADMIN),
        Kind::new("BankImportMatched", &["bankimport"], BY_WORKER),
        Kind::new("BankImportRefused", &["bankimport"], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        matches!(self, Self::BankImportReceived { .. } | Self::BankImportRefused { .. })
            .then(register)
            .into_iter()
            .collect()
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BankImportPartStored {} => "Part of a file from the bank was stored.".into(),
            Self::BankImportReceived { message_types, .. } => {
                format!("A file from the bank was received: {}.", message_types.join(", "))
            }
            Self::BankImportMatched { counts } => format!("The file was matched: {}.", counts.in_words()),
            Self::BankImportRefused { code, .. } => format!("A file in the inbox was refused ({code})."),
        }
    }
}
