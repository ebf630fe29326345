//! What can happen to a request. Who is asked, and for what, is in the events' records.

use crate::domain::{Explained, PolicyId, month_tags};
use chrono_tz::Tz;
use engine::{
    BY_STAFF, BY_WORKER, BY_WORKER_OR_STAFF, Date, Family, Instant, Kind, Period, Reason, Tag, day_in_words,
    likeness, local_day, time_in_words,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
#[expect(clippy::enum_variant_names, reason = "they are the names of the stored events")]
pub enum EvidenceEvent {
    /// The reference is the number of a policy, or of an application that may become one.
    EvidenceRequested {
        reference: PolicyId,
        is_of_a_policy: bool,
        at: Instant,
    },
    /// With `restarts_at`, the chase begins again from its first mail.
    EvidenceRequestCorrected {
        imported: bool,
        restarts_at: Option<Instant>,
    },
    /// From `given_up_at` on, silence counts as a failure.
    EvidenceMailRequested {
        given_up_at: Instant,
    },
    /// Nothing was tried, so the attempt does not count.
    EvidenceMailGivenBack {
        reason: Reason,
        at: Instant,
    },
    /// Without `retry_at`, an escalation follows.
    EvidenceMailFailed {
        reason: Reason,
        retry_at: Option<Instant>,
    },
    /// Mail 1 is the request, and 2 and 3 are its reminders.
    EvidenceMailSent {
        number: usize,
        on: Date,
        next_at: Instant,
    },
    /// It stands for the mail of that number.
    EvidenceAskedByHand {
        number: usize,
        on: Date,
        next_at: Instant,
    },
    EvidenceChaseEscalated {
        reason: Reason,
    },
    EvidenceChaseRetried {
        at: Instant,
    },
    EvidenceReceived {
        on: Date,
        imported: bool,
    },
    EvidenceWaived {},
    EvidenceReopened {
        at: Instant,
    },
}

const OF_A_REQUEST: &[&str] = &["evidence"];

pub fn subject(id: &str) -> Tag {
    Tag::new("evidence", id)
}

/// Shared by ids that a spreadsheet or a reader would confuse.
pub fn alike(id: &str) -> Tag {
    Tag::new("evidence-id", &likeness(id))
}

pub fn requested_in(period: Period) -> Tag {
    Tag::new("evidence-in", &period.to_string())
}

impl Family for EvidenceEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("EvidenceRequested", OF_A_REQUEST, BY_WORKER_OR_STAFF).tagged(&[
            "of",
            "evidence-id",
            "evidence-in",
        ]),
        Kind::new("EvidenceRequestCorrected", OF_A_REQUEST, BY_WORKER_OR_STAFF),
        Kind::new("EvidenceMailRequested", OF_A_REQUEST, BY_WORKER),
        Kind::new("EvidenceMailGivenBack", OF_A_REQUEST, BY_WORKER),
        Kind::new("EvidenceMailFailed", OF_A_REQUEST, BY_WORKER),
        Kind::new("EvidenceMailSent", OF_A_REQUEST, BY_WORKER),
        Kind::new("EvidenceAskedByHand", OF_A_REQUEST, BY_STAFF),
        Kind::new("EvidenceChaseEscalated", OF_A_REQUEST, BY_WORKER_OR_STAFF),
        Kind::new("EvidenceChaseRetried", OF_A_REQUEST, BY_STAFF),
        Kind::new("EvidenceReceived", OF_A_REQUEST, BY_WORKER_OR_STAFF),
        Kind::new("EvidenceWaived", OF_A_REQUEST, BY_STAFF),
        Kind::new("EvidenceReopened", OF_A_REQUEST, BY_STAFF),
    ];

    /// A request for an application is tagged too, so that it joins the policy's story, and its erasure, once that is issued.
    fn tags(&self, subject: &Tag) -> Vec<Tag> {
        let Self::EvidenceRequested { reference, at, .. } = self else { return Vec::new() };
        [vec![reference.concerning_tag(), alike(subject.name())], month_tags::around(*at, requested_in)]
            .concat()
    }

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        let next = |number: &usize, at: &Instant| {
            let step = if *number < super::MAILS { "a reminder follows" } else { "a person takes over" };
            format!("Without an answer, {step} on {}.", day_in_words(local_day(zone, *at)))
        };
        match self {
            Self::EvidenceRequested { reference, .. } => format!("Evidence was requested for {reference}."),
            Self::EvidenceRequestCorrected { restarts_at: None, .. } => "The request was corrected.".into(),
            Self::EvidenceRequestCorrected { .. } => "The request was corrected, and is mailed anew.".into(),
            Self::EvidenceMailRequested { .. } => "A mail was made ready to be sent.".into(),
            Self::EvidenceMailGivenBack { reason, .. } => {
                format!("That attempt was not made and does not count: {}.", reason.in_words())
            }
            Self::EvidenceMailFailed { reason, retry_at } => {
                let next = retry_at.map(|at| format!(" The next try is on {}.", time_in_words(zone, at)));
                format!("The mail could not be sent: {}.{}", reason.in_words(), next.unwrap_or_default())
            }
            Self::EvidenceMailSent { number, next_at, .. } => {
                let mail = match number {
                    1 => "request",
                    2 => "first reminder",
                    _ => "second reminder",
                };
                format!("The {mail} was mailed. {}", next(number, next_at))
            }
            Self::EvidenceAskedByHand { number, next_at, .. } => {
                format!("The evidence was asked for by hand. {}", next(number, next_at))
            }
            Self::EvidenceChaseEscalated { reason } => {
                format!("The chase went to a person: {}.", reason.in_words())
            }
            Self::EvidenceChaseRetried { .. } => "The request was sent back to be mailed.".into(),
            Self::EvidenceReceived { on, .. } => {
                format!("The evidence was received on {}.", day_in_words(*on))
            }
            Self::EvidenceWaived {} => "The evidence was waived.".into(),
            Self::EvidenceReopened { .. } => "The request was reopened, and the chase goes on.".into(),
        }
    }
}
