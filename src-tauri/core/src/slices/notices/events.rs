//! The events of one notice.

use super::topic::Topic;
use crate::domain::{Explained, PolicyId, month_tags};
use chrono_tz::Tz;
use engine::{
    BY_STAFF, BY_WORKER, BY_WORKER_OR_STAFF, Date, Family, Instant, Kind, Money, Reason, Tag, day_in_words,
    time_in_words,
};
use serde::{Deserialize, Serialize};

/// The last day that a lapse warning or formal notice gives, and the first moment after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deadline {
    pub day: Date,
    pub over_at: Instant,
    /// Those that it asks for. A warning of 0.1.0 was for the one premium that it is named after.
    #[serde(default)]
    pub premiums: Vec<Tag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PostedBecause {
    NoEmail,
    EmailFailed,
    Bounced,
    Formal,
    Chosen,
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
    InAnotherLetter,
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
    /// Its record holds the letter.
    NoticeSent {
        deadline: Option<Deadline>,
        /// For an advance notice, the first day on which its debit may be taken.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        debits_from: Option<Date>,
    },
    /// With `before_restore` it was no letter: a person has found that the mail went out in a restore's gap.
    NoticePosted {
        deadline: Option<Deadline>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        debits_from: Option<Date>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        before_restore: bool,
    },
    NoticeWithdrawn {
        why: WithdrawnBecause,
    },
    /// It was not delivered after all, so any deadline is void.
    NoticeBounced {
        reason: Reason,
        at: Instant,
        late_at: Instant,
    },
    NoticeLeftToThePost {
        why: PostedBecause,
        late_at: Instant,
    },
    /// Its record holds the letter.
    LetterPrinted {
        deadline: Option<Deadline>,
    },
    NoticeAwaitsTemplate {},
    /// Its template was mended, or it could not be printed as it stood.
    NoticeTakenUpAgain {
        at: Instant,
    },
    FormalNoticeFellDue {
        due_at: Instant,
        late_at: Instant,
    },
    /// The payment that ended a ladder has come back.
    ArrearsCameBack {
        at: Instant,
        late_at: Instant,
    },
    InstalmentsAgreed {
        instalments: Vec<(Date, Money)>,
        premiums: Vec<Tag>,
        check_at: Instant,
    },
    InstalmentKept {
        check_at: Instant,
    },
    InstalmentMissed {},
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
        Kind::new("NoticeBounced", &["notice"], BY_WORKER),
        Kind::new("NoticeLeftToThePost", &["notice"], BY_WORKER),
        Kind::new("LetterPrinted", &["notice"], BY_WORKER_OR_STAFF),
        Kind::new("NoticeAwaitsTemplate", &["notice"], BY_WORKER),
        Kind::new("NoticeTakenUpAgain", &["notice"], BY_WORKER_OR_STAFF),
        Kind::new("FormalNoticeFellDue", &["notice"], BY_WORKER).tagged(&["notices"]),
        Kind::new("ArrearsCameBack", &["notice"], BY_WORKER_OR_STAFF),
        Kind::new("InstalmentsAgreed", &["notice"], BY_STAFF),
        Kind::new("InstalmentKept", &["notice"], BY_WORKER),
        Kind::new("InstalmentMissed", &["notice"], BY_WORKER),
        Kind::new("LapseDeadlinePassed", &["notice"], BY_WORKER),
        Kind::new("LapseDecided", &["notice"], BY_STAFF),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match self {
            // The report finds statements by their subjects.
            Self::NoticeFellDue { policy, topic: Topic::Statement, .. } => vec![policy.concerning_tag()],
            Self::NoticeFellDue { policy, due_at, .. } => {
                [vec![policy.concerning_tag()], month_tags::around(*due_at, month_tags::notices)].concat()
            }
            Self::NoticeFellDueAgain { due_at, .. } | Self::FormalNoticeFellDue { due_at, .. } => {
                month_tags::around(*due_at, month_tags::notices)
            }
            _ => Vec::new(),
        }
    }

    #[expect(clippy::too_many_lines, reason = "one arm for each event of the family")]
    fn sentence(&self, subject: &Tag, zone: Tz) -> String {
        // An event does not say which of a ladder's two letters it is about.
        let it = match Topic::of(subject) {
            Some(Topic::LapseWarning) => "letter about the arrears",
            topic => topic.map_or("notice", Topic::in_words),
        };
        let time = |at: &Instant| time_in_words(zone, *at);
        let gives = |deadline: &Option<Deadline>| {
            deadline
                .as_ref()
                .map(|it| format!(" It gives until {} to pay.", day_in_words(it.day)))
                .unwrap_or_default()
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
            Self::NoticeSent { deadline, .. } => format!("The mail server took the {it}.{}", gives(deadline)),
            Self::NoticePosted { deadline, before_restore: true, .. } => {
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
            Self::NoticeBounced { reason, .. } => {
                format!("The {it} was not delivered, and counts as not sent: {}.", reason.in_words())
            }
            Self::NoticeLeftToThePost { why, .. } => format!("The {it} goes by post, as {}.", why.in_words()),
            Self::LetterPrinted { .. } => format!("The {it} was printed."),
            Self::NoticeAwaitsTemplate {} => format!("The {it} waits until its template is mended."),
            Self::NoticeTakenUpAgain { .. } => format!("The {it} is looked at again."),
            Self::FormalNoticeFellDue { .. } => {
                "The arrears are still unpaid, so a formal notice fell due.".into()
            }
            Self::ArrearsCameBack { .. } => {
                "The payment came back, so the arrears go on where they stood.".into()
            }
            Self::InstalmentsAgreed { instalments, .. } => {
                let each =
                    instalments.iter().map(|(day, amount)| format!("{amount} on {}", day_in_words(*day)));
                format!("The arrears are to be paid in instalments: {}.", Vec::from_iter(each).join(", "))
            }
            Self::InstalmentKept { .. } => "An instalment was paid as agreed.".into(),
            Self::InstalmentMissed {} => {
                "More is unpaid than the instalments allow, so the plan has ended.".into()
            }
            Self::LapseDeadlinePassed { .. } => {
                "The last deadline passed with the premium unpaid. A person decides on the lapse.".into()
            }
            Self::LapseDecided { lapsed: true } => "It was decided to lapse the policy.".into(),
            Self::LapseDecided { lapsed: false } => "It was decided to keep the policy in force.".into(),
        }
    }
}

impl PostedBecause {
    fn in_words(self) -> &'static str {
        match self {
            Self::NoEmail => "there is no email address to use",
            Self::EmailFailed => "the email could not be sent",
            Self::Bounced => "the email bounced",
            Self::Formal => "a formal notice always does",
            Self::Chosen => "the settings say so for its country",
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
            Self::InAnotherLetter => "an earlier warning's letters take in its premium",
            Self::ByAPerson => "a person decided that it is not to be sent",
        }
    }
}
