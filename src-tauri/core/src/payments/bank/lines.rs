//! The booked entries of the insurer's account as lines: one for each transfer, and one for our own payments in an
//! entry, however many those are.

use crate::domain::{Person, plain};
use engine::{Date, Money};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The kind of file that shows a line. A bank may show one movement in all three, in other words each time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Statement,
    Report,
    Notification,
}

/// What the bank says of the other party and the purpose. It is personal data, and any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Remittance {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub iban: String,
    /// What the payer wrote, with any structured reference in front.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The payer's own id for the transfer.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub end_to_end_id: String,
    /// The bank's own words. Some banks put everything there.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub remark: String,
}

impl Remittance {
    /// It names nobody and no purpose, so it may be a sum that another file breaks down.
    pub fn is_bare(&self) -> bool {
        self.name.is_empty() && self.iban.is_empty() && self.text.is_empty()
    }

    pub fn purpose(&self) -> &str {
        if self.text.is_empty() { &self.remark } else { &self.text }
    }

    /// The same for all transfers of one payer. `None` if the bank names nobody.
    pub fn payer_key(&self) -> Option<String> {
        [&self.iban, &self.name].into_iter().map(|text| plain(text)).find(|key| !key.is_empty())
    }

    /// The payer as a payee. Without a valid IBAN, a payout to them becomes a case that asks for one.
    pub fn payer(&self) -> Person {
        Person { holder: self.name.clone(), iban: self.iban.parse().ok(), ..Person::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    #[default]
    Detailed,
    /// See [`Remittance::is_bare`].
    Bare,
    /// Bare, and the bank says that it stands for several payments.
    Sum,
    Ours,
}

impl LineKind {
    fn is_usual(&self) -> bool {
        *self == Self::Detailed
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    /// Which of a file's statements, reports and notifications holds it, counted from 0.
    pub section: usize,
    pub view: View,
    pub account: String,
    /// Its section's opening balance, if all of that section was booked on one day.
    pub opening_cents: Option<i64>,
    pub booked_on: Option<Date>,
    /// The bank gave no booking day, so that one is a guess.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_undated: bool,
    /// Below zero for a debit.
    pub amount: Money,
    pub kind: LineKind,
    /// The bank takes an earlier entry back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_reversal: bool,
    /// The bank's reference for its entry, or empty.
    pub reference: String,
    /// For our own payments, the text is whatever tells them from others of the same amount.
    pub remittance: Remittance,
    /// It is a return of ours if matching has made a bank case with this key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub perhaps_ours: Option<String>,
}

/// A line as events hold it. The digests are enough to know it again, and say nothing about anybody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// Its place among the lines of its day.
    pub line: usize,
    pub cents: i64,
    #[serde(default, skip_serializing_if = "LineKind::is_usual")]
    pub kind: LineKind,
    /// Of payer and purpose.
    pub likeness: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub payer: Option<u32>,
    /// It is the same as `payer` where the bank gives no account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_to_end: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<u64>,
}

/// 52 bits, which JSON holds exactly.
pub fn digest(parts: &[&str]) -> u64 {
    let bytes = Sha256::digest(parts.join("\n"));
    bytes[..8].iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte)) >> 12
}

impl Line {
    /// `salt` differs for each day, so that no digest follows a payer from one day to the next.
    pub fn mention(&self, salt: &str) -> Mention {
        let payer = self.remittance.payer_key().filter(|_| self.kind != LineKind::Ours);
        let purpose = self.remittance.purpose().to_lowercase().replace(char::is_whitespace, "");
        let short = |text: &str| (!text.is_empty()).then(|| digest(&[salt, text]) as u32);
        Mention {
            line: 0,
            cents: self.amount.cents,
            kind: self.kind,
            likeness: digest(&[salt, payer.as_deref().unwrap_or_default(), &purpose]),
            payer: short(&payer.unwrap_or_default()),
            name: short(&plain(&self.remittance.name)),
            end_to_end: short(&self.remittance.end_to_end_id),
            reference: (!self.reference.is_empty()).then(|| digest(&[salt, &self.reference])),
        }
    }
}
