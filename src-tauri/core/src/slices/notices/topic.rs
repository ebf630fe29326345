//! What a notice can be about. A notice is something that a policyholder must be told. Its events hold no personal
//! data: its words and its address are taken from the policy when it is sent.

use crate::domain::SubjectIds;
use engine::Tag;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Each has a template of its own.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Topic {
    Debits,
    FailedPayment,
    Refund,
    LapseWarning,
    /// The second letter of a lapse warning's subject.
    FormalNotice,
    Instalments,
    PaymentRequest,
    Statement,
}

impl Topic {
    /// One subject for each matter: `notice-lapse-warning-collection-P1-2027-01`, `notice-debits-policy-P1`.
    pub fn subject(self, matter: &Tag) -> Tag {
        let kind = if matter.kind() == "policy" { "policy-" } else { "" };
        Tag::new("notice", &format!("{self}-{kind}{}", matter.id()))
    }

    pub fn of(subject: &Tag) -> Option<Self> {
        let name = subject.as_str().strip_prefix("notice:")?;
        Self::VARIANTS.iter().copied().find(|topic| name.starts_with(<&str>::from(topic)))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::VARIANTS.iter().map(Into::into)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Debits => "advance notice of SEPA debits",
            Self::FailedPayment => "notice of a failed payment",
            Self::Refund => "notice of a refund",
            Self::LapseWarning => "lapse warning",
            Self::FormalNotice => "formal notice",
            Self::Instalments => "plan of instalments",
            Self::PaymentRequest => "payment request",
            Self::Statement => "annual statement",
        }
    }
}
