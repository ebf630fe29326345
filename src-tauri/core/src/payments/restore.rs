//! After a restore: which transfers may have been sent in the gap, the time whose events were lost.

use super::transfer::{Attempt, Outcome, Transfer, TransferEvent, Withdrawal};
use crate::domain::{
    AccountEvent, KnownRail, KnownRestores, LostAct, PolicyEvent, Restore, SubjectIds, Terms,
};
use chrono::TimeDelta;
use easy_ext::ext;
use engine::{Event, Instant, Period, Position, RailName, Result, Settings, Stream, Tag};
use serde::{Deserialize, Serialize};

/// The causes of the cases that a restore opens.
pub const SENT_BEFORE_RESTORE: &str = "sent_before_restore";
pub const MAILED_BEFORE_RESTORE: &str = "mailed_before_restore";
pub const PAYING_ACCOUNT_UNKNOWN: &str = "paying_account_unknown";
pub const REROUTED_BEFORE_RESTORE: &str = "rerouted_before_restore";
pub const DEFAULT_RAIL_IN_DOUBT: &str = "default_rail_in_doubt";
pub const LOST_ACTS: &str = "lost_acts";
pub const AFTER_LOST_ACTS: &str = "after_lost_acts";

pub(super) const PAYOUT_REROUTED: &str = "PayoutRerouted";

/// How long after a restore new payouts count as possibly sent, since a lost refund or claim is entered again.
const PAYOUTS_IN_DOUBT_FOR: TimeDelta = TimeDelta::days(90);

/// One commit by a person that a restore took away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct LostDeed {
    pub at: Instant,
    pub actor: String,
    pub steps: Vec<LostStep>,
    /// How many events followed those.
    pub more: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct LostStep {
    pub id: String,
    pub text: String,
}

impl LostAct {
    /// `None` for an act whose loss moves no money wrongly, such as a retry, a release or a note.
    pub fn of(event: &Event) -> Result<Option<Self>> {
        use PolicyEvent::*;
        use TransferEvent::*;
        let act = |terms| {
            let (subject, name) = (event.subject.clone(), event.name.to_string());
            Some(Self { subject, name, terms, premium: None, entry: None })
        };
        Ok(match (event.get()?, event.get()?) {
            (Some(PolicyTermsChanged { terms, .. }), _) => act(Some(terms.clone())),
            (Some(&PolicyPremiumChanged { premium_cents, applies, .. }), _) => {
                act(None).map(|act| Self { premium: applies.map(|applies| (premium_cents, applies)), ..act })
            }
            (Some(PolicyCancelledInCoolingOff { .. } | PolicyHeld {}), _)
            | (Some(PolicyLapsed { .. } | PolicyReinstated { .. } | PolicyAccountChanged { .. }), _)
            | (Some(PolicyEnded { .. } | PolicyEndOverruled { .. }), _)
            | (_, Some(PayBackOrdered(_) | ClaimCorrected { .. } | ClaimWithdrawn {}))
            | (_, Some(ClaimApproved(_) | ReceiptPayBackOrdered(_)))
            | (Some(PolicyholderDied {}), _)
            | (_, Some(SettledElsewhere {} | WrittenOff {}))
            | (_, Some(Withdrawn { why: Withdrawal::ByAPerson | Withdrawal::ArrearsWaived })) => act(None),
            (_, Some(Rerouted { .. })) if event.name == PAYOUT_REROUTED => act(None),
            _ => match event.get()? {
                Some(AccountEvent::ChargeAdded { .. } | AccountEvent::CreditAdded { .. }) => act(None),
                Some(AccountEvent::CoverCharged { .. } | AccountEvent::CreditClosed { .. }) => act(None),
                Some(AccountEvent::ReceiptCredited { .. } | AccountEvent::PaidElsewhere { .. }) => act(None),
                _ => None,
            },
        })
    }

    /// A lost claim or change of a payout's rail holds up nothing else. It is kept so that this payout is in doubt,
    /// however late it comes again.
    pub fn only_casts_doubt(&self) -> bool {
        self.name == "ClaimApproved" || self.name == PAYOUT_REROUTED
    }

    /// Whether runs would have billed other amounts or days of cover than they do by these terms.
    pub fn changes_instalments(&self, now: &Terms) -> bool {
        let rhythm = |terms: &Terms| (terms.frequency, terms.starts_on);
        matches!(
            &*self.name,
            "PolicyPremiumChanged" | "ChargeAdded" | "CreditAdded" | "CoverCharged" | "ReceiptCredited"
        ) || self.terms.as_ref().is_some_and(|then| rhythm(then) != rhythm(now))
    }
}

/// A bank file as the logbook has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NotedFile {
    pub subject: Tag,
    pub payments: Vec<NotedPayment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NotedPayment {
    /// The end-to-end id.
    pub reference: String,
    pub subject: Tag,
    pub cents: i64,
}

impl Attempt {
    /// Whether the attempt was recovered from a gap. `stream` is its transfer's.
    pub fn is_recovered(&self, stream: &Stream) -> bool {
        stream.of().flatten().any(|(event, happened)| {
            event.position == self.request && matches!(happened, TransferEvent::Recovered { .. })
        })
    }

    /// Whether its account is only a guess. A request that had no answer at a backup may have been given back in the
    /// gap, and made again under the same number from another account.
    pub(super) fn has_a_guessed_account(&self, stream: &Stream, settings: &Settings) -> bool {
        let was_unanswered = |restore: &Restore| {
            let before = stream.events.iter().copied().filter(|event| event.position < restore.position);
            let then = Transfer::fold(&Stream::new(&stream.tag, before)).ok().flatten();
            then.is_some_and(|it| it.attempt(self.number).is_some_and(|it| it.outcome == Outcome::Requested))
        };
        self.is_recovered(stream) || settings.restores().iter().any(was_unanswered)
    }

    /// The earliest that it can have left. A recovered attempt is dated at its recovery, but left at any time in a gap.
    pub fn earliest_at(&self, transfer: &Transfer, stream: &Stream, settings: &Settings) -> Instant {
        let may_be_from = |restore: &&Restore| {
            restore.position < self.request
                && restore.reaches(transfer, settings)
                && self.is_recovered(stream)
        };
        settings.restores().iter().filter(may_be_from).map(|it| it.restored_to).fold(self.at, Instant::min)
    }
}

impl Restore {
    /// Whether a transfer is old enough to have been sent in the gap.
    pub(super) fn reaches(&self, transfer: &Transfer, settings: &Settings) -> bool {
        match transfer.subject.period() {
            Some(period) => period <= self.through,
            None => {
                // A refund can wait for months behind a case, and is the same refund then.
                let refunds = transfer.premium.as_ref().and_then(Tag::period);
                let mut acts = settings.lost_acts().values().flatten().flat_map(|lost| &lost.acts);
                transfer.due_at <= self.noticed_at + PAYOUTS_IN_DOUBT_FOR
                    || refunds.is_some_and(|period| period <= self.through)
                    || acts.any(|act| act.subject == transfer.subject)
            }
        }
    }

    /// Whether a transfer may have gone through this rail in the gap, and has not been traced there since.
    fn leaves_in_doubt(&self, transfer: &Transfer, rail: RailName, settings: &Settings) -> bool {
        let traced = transfer
            .traced
            .last()
            .is_some_and(|&(asked, position)| asked == rail && position > self.position);
        self.reaches(transfer, settings) && !traced && self.may_have_used(rail)
    }

    pub(super) fn may_have_used(&self, rail: RailName) -> bool {
        !rail.is_paid_by_transfer() && (rail.terms().can_be_asked || self.bank_files_went_out != Some(false))
    }
}

#[ext(RestoreDoubts)]
pub impl Settings {
    /// Whether any restore leaves this transfer in doubt. It is not sent while one does.
    fn doubts(&self, transfer: &Transfer, rail: RailName) -> bool {
        self.restores().iter().any(|restore| restore.leaves_in_doubt(transfer, rail, self))
    }

    /// The same for a period's premium that is still to be billed.
    fn doubts_run(&self, period: Period, rail: RailName) -> bool {
        self.restores().iter().any(|restore| period <= restore.through && restore.may_have_used(rail))
    }

    /// If a period's run may have been lost, the time that the store went back to.
    fn gap_before_run(&self, period: Period) -> Option<Instant> {
        self.restores()
            .iter()
            .filter(|restore| period <= restore.through)
            .map(|restore| restore.restored_to)
            .min()
    }

    /// Whether a bank file that was written at this position may have left in a gap.
    fn doubts_bank_file(&self, written: Position) -> bool {
        self.restores()
            .iter()
            .any(|restore| restore.position > written && restore.bank_files_went_out != Some(false))
    }

    /// Whether a rail that cannot be asked is blocked, until an admin says whether bank files went out in the gap.
    fn awaits_word_on(&self, rail: RailName) -> bool {
        !rail.terms().can_be_asked
            && self.restores().iter().any(|restore| restore.bank_files_went_out.is_none())
    }
}
