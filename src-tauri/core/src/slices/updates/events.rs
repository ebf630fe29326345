//! Status files, and the times when webhooks could not be delivered. A delivered webhook is no event: a run sends a
//! million, and a cursor says how far they have got.

use crate::slices::feeds::traffic;
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_STAFF, BY_WORKER, BY_WORKER_OR_ADMIN, Family, Instant, Kind, Position, Tag, time_in_words,
};
use serde::{Deserialize, Serialize};

pub const STATUS: &str = "status";
pub const RECEIVER: &str = "receiver";

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum StatusEvent {
    /// It is of the policies that changed after one position and time, through another. Without `since`, it is of all.
    StatusFileFellDue {
        number: u32,
        since: Option<(Position, Instant)>,
        through: Position,
        at: Instant,
    },
    StatusFileWritten {
        policies: u32,
    },
}

pub fn status_files() -> Tag {
    Tag::from("feeds:status")
}

impl Family for StatusEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("StatusFileFellDue", &[STATUS], BY_WORKER_OR_ADMIN),
        Kind::new("StatusFileWritten", &[STATUS], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        if matches!(self, Self::StatusFileFellDue { .. }) {
            vec![status_files(), traffic()]
        } else {
            Vec::new()
        }
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::StatusFileFellDue { number, since, .. } => {
                let which = if since.is_some() { "the policies that changed" } else { "all policies" };
                format!("Status file {number} is to be written, of {which}.")
            }
            Self::StatusFileWritten { policies } => {
                format!("The status file was written. Policies: {policies}.")
            }
        }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ReceiverEvent {
    /// `position` is that of the event which the webhook tells of. Without `retry_at`, a person takes over.
    WebhookFailed {
        position: Position,
        about: String,
        cause: String,
        at: Instant,
        retry_at: Option<Instant>,
    },
    WebhooksRetried {
        at: Instant,
    },
    WebhookSkipped {
        position: Position,
    },
    WebhooksResumed {},
}

impl Family for ReceiverEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("WebhookFailed", &[RECEIVER], BY_WORKER),
        Kind::new("WebhooksRetried", &[RECEIVER], BY_STAFF),
        Kind::new("WebhookSkipped", &[RECEIVER], BY_ADMIN),
        Kind::new("WebhooksResumed", &[RECEIVER], BY_WORKER),
    ];

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        match self {
            Self::WebhookFailed { about, cause, retry_at, .. } => {
                let next = retry_at.map(|at| format!("The next try is on {}.", time_in_words(zone, at)));
                let next = next.unwrap_or("It went to a person.".into());
                format!("The webhook {about} was not delivered: {cause}. {next}")
            }
            Self::WebhooksRetried { .. } => "The webhooks were sent back to be tried again.".into(),
            Self::WebhookSkipped { .. } => "That webhook was skipped, and the others go on.".into(),
            Self::WebhooksResumed {} => "The policy system takes webhooks again.".into(),
        }
    }
}
