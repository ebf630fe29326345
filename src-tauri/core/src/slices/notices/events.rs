//! The events of one notice, of a mailing of advance notices, and of the templates.

use super::topic::Topic;
use crate::domain::{Explained, PolicyId, month_tags};
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_STAFF, BY_WORKER, BY_WORKER_OR_STAFF, Date, Family, Instant, Kind, Reason, Tag,
    day_in_words, time_in_words,
};
use serde::{Deserialize, Serialize};

/// The last day that a lapse warning gives, and the first moment after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deadline {
    pub day: Date,
    pub over_at: Instant,
}

/// Why a notice no longer needs to be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WithdrawnBecause {
    NoticesOff,
    NotInForce,
    NoDebitAhead,
    NoLongerOwed,
    NotOnItsWay,
    HolderGone,
    ByAPerson,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum NoticeEvent {
    /// `about` is the premium or payout that it speaks of. Without one, it speaks of all coming debits.
    NoticeFellDue {
        policy: PolicyId,
        topic: Topic,
        about: Option<Tag>,
        due_at: Instant,
        late_at: Instant,
    },
    /// There is news of the same matter, such as a second failure or another amount.
    NoticeFellDueAgain {
        due_at: Instant,
        late_at: Instant,
    },
    NoticeDeferred {
        until: Instant,
    },
    /// Attempts are numbered through all rounds. No answer by `given_up_at` counts as a failure.
    NoticeRequested {
        attempt: u32,
        given_up_at: Instant,
    },
    /// Nothing was tried, so the attempt does not count.
    NoticeGivenBack {
        reason: Reason,
        at: Instant,
    },
    /// Without `retry_at`, an escalation follows.
    NoticeAttemptFailed {
        reason: Reason,
        retry_at: Option<Instant>,
    },
    NoticeEscalated {
        reason: Reason,
    },
    NoticeRetried {
        at: Instant,
    },
    NoticeSent {
        deadline: Option<Deadline>,
    },
    /// With `before_restore` it was no letter: a person has found that the mail went out in a restore's gap.
    NoticePosted {
        deadline: Option<Deadline>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        before_restore: bool,
    },
    NoticeWithdrawn {
        why: WithdrawnBecause,
    },
    LapseDeadlinePassed {
        late_at: Instant,
    },
    LapseDecided {
        lapsed: bool,
    },
}

impl Family for NoticeEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("NoticeFellDue", &["notice"], BY_WORKER_OR_STAFF).tagged(&["of", "notices"]),
        Kind::new("NoticeFellDueAgain", &["notice"], BY_WORKER_OR_STAFF).tagged(&["notices"]),
        Kind::new("NoticeDeferred", &["notice"], BY_WORKER),
        Kind::new("NoticeRequested", &["notice"], BY_WORKER),
        Kind::new("NoticeGivenBack", &["notice"], BY_WORKER),
        Kind::new("NoticeAttemptFailed", &["notice"], BY_WORKER),
        Kind::new("NoticeEscalated", &["notice"], BY_WORKER),
        Kind::new("NoticeRetried", &["notice"], BY_STAFF),
        Kind::new("NoticeSent", &["notice"], BY_WORKER),
        Kind::new("NoticePosted", &["notice"], BY_STAFF),
        Kind::new("NoticeWithdrawn", &["notice"], BY_WORKER_OR_STAFF),
        Kind::new("LapseDeadlinePassed", &["notice"], BY_WORKER),
        Kind::new("LapseDecided", &["notice"], BY_STAFF),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match self {
            Self::NoticeFellDue { policy, due_at, .. } => {
                [vec![policy.concerning_tag()], month_tags::around(*due_at, month_tags::notices)].concat()
            }
            Self::NoticeFellDueAgain { due_at, .. } => month_tags::around(*due_at, month_tags::notices),
            _ => Vec::new(),
        }
    }

    fn sentence(&self, subject: &Tag, zone: Tz) -> String {
        let it = Topic::of(subject).map_or("notice", Topic::in_words);
        let time = |at: &Instant| time_in_words(zone, *at);
        let gives = |deadline: &Option<Deadline>| {
            deadline.map(|it| format!(" It gives until {} to pay.", day_in_words(it.day))).unwrap_or_default()
        };
        match self {
            Self::NoticeFellDue { topic: Topic::LapseWarning, due_at, .. } => {
                format!("A lapse warning is due on {}, unless the premium is paid by then.", time(due_at))
            }
            Self::NoticeFellDue { .. } => format!("The {it} fell due."),
            Self::NoticeFellDueAgain { .. } => format!("A further {it} fell due."),
            Self::NoticeDeferred { until } => {
                format!("The {it} waits until {}, as the premium is on hold or postponed.", time(until))
            }
            Self::NoticeRequested { .. } => format!("The {it} was made ready to be sent by email."),
            Self::NoticeGivenBack { reason, .. } => {
                format!("That attempt was not made and does not count: {reason}.", reason = reason.in_words())
            }
            Self::NoticeAttemptFailed { reason, retry_at } => {
                let next = retry_at.map(|at| format!(" The next try is on {}.", time(&at)));
                format!(
                    "The {it} could not be sent: {reason}.{}",
                    next.unwrap_or_default(),
                    reason = reason.in_words()
                )
            }
            Self::NoticeEscalated { reason } => {
                format!("The {it} went to a person: {reason}.", reason = reason.in_words())
            }
            Self::NoticeRetried { .. } => format!("The {it} was sent back for three more attempts."),
            Self::NoticeSent { deadline } => format!("The mail server took the {it}.{}", gives(deadline)),
            Self::NoticePosted { deadline, before_restore: true } => {
                format!(
                    "It was stated that the {it} went out before the store was restored.{}",
                    gives(deadline)
                )
            }
            Self::NoticePosted { deadline, .. } => {
                format!("The {it} was posted as a letter.{}", gives(deadline))
            }
            Self::NoticeWithdrawn { why } => {
                format!("The {it} was taken off the list, as {}.", why.in_words())
            }
            Self::LapseDeadlinePassed { .. } => {
                "The warning's deadline passed with the premium unpaid. A person decides on the lapse.".into()
            }
            Self::LapseDecided { lapsed: true } => "It was decided to lapse the policy.".into(),
            Self::LapseDecided { lapsed: false } => "It was decided to keep the policy in force.".into(),
        }
    }
}

impl WithdrawnBecause {
    fn in_words(self) -> &'static str {
        match self {
            Self::NoticesOff => "notices are turned off",
            Self::NotInForce => "the policy is no longer in force",
            Self::NoDebitAhead => "no such SEPA debit lies ahead",
            Self::NoLongerOwed => "the premium is paid or closed",
            Self::NotOnItsWay => "the refund is not on its way",
            Self::HolderGone => "the holder has died or their data is erased",
            Self::ByAPerson => "a person decided that it is not to be sent",
        }
    }
}

/// A change that concerns every direct debit is one event. Its notices are then opened a page at a time.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum MailingEvent {
    MailingFellDue { at: Instant },
    MailingProgressed { through: Tag },
    MailingFinished {},
}

impl MailingEvent {
    pub fn subject() -> Tag {
        Tag::new("mailing", "advance-notices")
    }
}

impl Family for MailingEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("MailingFellDue", &["mailing"], BY_ADMIN),
        Kind::new("MailingProgressed", &["mailing"], BY_WORKER),
        Kind::new("MailingFinished", &["mailing"], BY_WORKER),
    ];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::MailingFellDue { .. } => {
                "All who pay by SEPA are to be told of their coming debits.".into()
            }
            Self::MailingProgressed { through } => {
                format!("Notices were opened up to policy {}.", through.name())
            }
            Self::MailingFinished {} => "The mailing is finished.".into(),
        }
    }
}

/// Templates are events, so that every worker of a team sends the same words.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum TemplateEvent {
    /// `None` brings back the built-in one.
    NoticeTemplateReplaced { topic: Topic, source: Option<String> },
}

impl TemplateEvent {
    pub fn subject() -> Tag {
        Tag::from("templates")
    }
}

impl Family for TemplateEvent {
    const KINDS: &'static [Kind] = &[Kind::new("NoticeTemplateReplaced", &["templates"], BY_ADMIN)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::NoticeTemplateReplaced { topic, source } = self;
        let how = if source.is_some() { "replaced" } else { "set back to the built-in one" };
        format!("The template of the {} was {how}.", topic.in_words())
    }
}
