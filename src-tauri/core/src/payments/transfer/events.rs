//! The events of premiums and payouts.

use crate::domain::{Cover, PolicyId, SubjectIds, month_tags};
use chrono_tz::Tz;
use engine::{
    BY_STAFF, BY_SUPERVISOR, BY_WORKER, BY_WORKER_OR_ADMIN, BY_WORKER_OR_STAFF, Currency, Date, Event,
    Family, Instant, Kind, Money, Position, RailName, Reason, RecordId, Result, Role, Stream, Tag, likeness,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Premium {
    pub amount_cents: i64,
    /// The part of it that is the balance of the policy's account, and not the price of its cover.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub carried_cents: i64,
    pub currency: Currency,
    pub due_at: Instant,
    pub late_at: Instant,
    /// `None` where it collects only a balance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cover: Option<Cover>,
    /// `None` leaves it to the store's default rail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rail: Option<RailName>,
    /// Set where a rail needs the request before the due date, as a bank does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub send_at: Option<Instant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payout {
    pub policy: PolicyId,
    pub amount_cents: i64,
    pub currency: Currency,
    pub due_at: Instant,
    pub late_at: Instant,
    pub rail: Option<RailName>,
    /// `None` means the record of this very event.
    pub account: Option<RecordId>,
    /// Whether that account is not the one the policy came with.
    pub account_changed: bool,
    /// Earlier events whose actors asked for this payout or chose its account. None of them may approve it.
    pub asked: Vec<Position>,
    /// The premium that it gives back, if any.
    pub premium: Option<Tag>,
}

impl Payout {
    /// `payout-claim-C1`
    pub fn of_claim(id: &str) -> Tag {
        Tag::new("payout", &format!("claim-{id}"))
    }

    /// The claim that a subject pays, if it pays one.
    pub fn claim_id(subject: &Tag) -> Option<&str> {
        subject.as_str().strip_prefix("payout:claim-")
    }

    /// The refund that a person states of what a policy paid outside Owed: `payout-refund-P1-outside`
    pub fn stated_for(policy: &PolicyId) -> Tag {
        Tag::new("payout", &format!("refund-{policy}-outside"))
    }

    /// `payout-receipt-2027-01-06-…-1`
    pub fn of_receipt(receipt: &Tag, number: usize) -> Tag {
        Tag::new("payout", &format!("{}-{number}", receipt.id()))
    }

    /// Such a payout has no policy, and its `policy` is the receipt's id.
    pub fn is_of_a_receipt(subject: &Tag) -> bool {
        subject.as_str().starts_with("payout:receipt-")
    }

    /// Shared by all claims whose ids have one [`likeness`].
    pub fn claim_likeness(id: &str) -> Tag {
        Tag::new("like-claim", &likeness(id))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    PolicyCancelled,
    ArrearsWaived,
    PremiumReturned,
    MoreThanPaid,
    CreditGone,
    ByAPerson,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum TransferEvent {
    FellDue(Premium),
    /// A credit has gone against a premium, or has been taken back. At nothing, it is closed.
    Adjusted {
        amount: Money,
    },
    RefundIssued(Payout),
    RefundStated(Payout),
    PayBackOrdered(Payout),
    ClaimApproved(Payout),
    /// Its record holds the payer, to whom it goes back.
    ReceiptPayBackOrdered(Payout),
    ReceiptPayBackWithdrawn {},
    /// What was left of a premium has been paid by a receipt.
    PaidByTransfer {},
    /// What a person knows of a payment outside Owed. Its record holds the reference.
    SettlementStated {
        amount: Money,
        on: Date,
    },
    /// Its record holds the payee. It takes effect once no attempt is open, so a file that holds the claim is withdrawn
    /// first.
    ClaimCorrected {
        amount: Money,
    },
    /// Like a correction, it takes effect once no attempt is open.
    ClaimWithdrawn {},
    /// The attempt fixes its rail, account and amount. Without an answer by `ask_at`, it is looked up.
    Requested {
        attempt: u32,
        rail: RailName,
        account: RecordId,
        amount_cents: i64,
        at: Instant,
        ask_at: Instant,
    },
    Prepared {
        attempt: u32,
        reference: String,
        /// Always false. It stays because stored events have it.
        indexed: bool,
    },
    /// An attempt that was lost in a restore. Its outcome is unknown until a later event gives it.
    Recovered {
        attempt: u32,
        rail: RailName,
        account: RecordId,
        reference: Option<String>,
        at: Instant,
    },
    /// All that this rail knows of the transfer is on record again.
    Traced {
        rail: RailName,
    },
    Unanswered {
        attempt: u32,
    },
    Submitted {
        attempt: u32,
        ask_at: Instant,
    },
    /// Nothing was tried, so the attempt does not count.
    GivenBack {
        attempt: u32,
        reason: Reason,
        at: Instant,
    },
    /// `unknown` means that no answer came. Without `retry_at`, an escalation follows or nothing is left to do.
    AttemptFailed {
        attempt: u32,
        reason: Reason,
        unknown: bool,
        retry_at: Option<Instant>,
    },
    Rejected {
        attempt: u32,
        reason: Reason,
    },
    /// With `assumed`, the rail did not say which attempt it was.
    Paid {
        attempt: u32,
        amount_cents: i64,
        at: Instant,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        assumed: bool,
    },
    Returned {
        attempt: u32,
        reason: Reason,
        fee: Option<Money>,
        retry_at: Option<Instant>,
    },
    /// `amount` is all that has now gone back at the provider, by refunds made there and by disputes. It can fall.
    PartlyReturned {
        amount: Money,
    },
    /// A further report of a failure or return gave a better reason.
    ReasonGiven {
        attempt: u32,
        reason: Reason,
        retry_at: Option<Instant>,
    },
    /// A further report of a return showed this much more in fees.
    FeeCharged {
        attempt: u32,
        fee: Money,
    },
    Escalated {
        attempts: u32,
        reason: Reason,
    },
    /// Starts a fresh three attempts.
    Retried {
        at: Instant,
    },
    /// Recorded with a retry: another reason not to collect, which the person was shown and overruled as well.
    Overruled {
        reason: Reason,
    },
    StatedNotPaid {
        attempt: u32,
    },
    /// Of a payout. Its record holds the account; a premium's account is its policy's.
    AccountCorrected {
        account_changed: bool,
    },
    Rerouted {
        rail: Option<RailName>,
    },
    Approved {
        account: RecordId,
        amount_cents: i64,
        at: Instant,
    },
    Declined {},
    /// Its payment method is stopped, and another premium is the case for that.
    Blocked {
        reason: Reason,
    },
    Held {},
    Released {
        at: Instant,
    },
    Postponed {
        until: Instant,
    },
    /// The period of its advance notice is not over before this time.
    AwaitsNotice {
        until: Instant,
        late_at: Instant,
    },
    SettledElsewhere {},
    WrittenOff {},
    Withdrawn {
        why: Withdrawal,
    },
}

const fn premium(variant: &'static str, name: &'static str, by: &'static [Role]) -> Kind {
    Kind::on(&["collection"], variant, name, by)
}

const fn payout(variant: &'static str, name: &'static str, by: &'static [Role]) -> Kind {
    Kind::on(&["payout"], variant, name, by)
}

impl Family for TransferEvent {
    const KINDS: &'static [Kind] = &[
        premium("FellDue", "PremiumFellDue", BY_WORKER_OR_ADMIN),
        premium("Requested", "PremiumCollectionRequested", BY_WORKER),
        premium("Paid", "PremiumCollected", BY_WORKER),
        premium("Adjusted", "PremiumAdjusted", BY_WORKER_OR_STAFF).tagged(&["adjusted"]),
        premium("Prepared", "PremiumCollectionPrepared", BY_WORKER),
        premium("Recovered", "PremiumCollectionRecovered", BY_WORKER),
        premium("Traced", "PremiumCollectionTraced", BY_WORKER),
        premium("Unanswered", "PremiumCollectionUnanswered", BY_WORKER),
        premium("Submitted", "PremiumCollectionSubmitted", BY_WORKER),
        premium("GivenBack", "PremiumCollectionGivenBack", BY_WORKER_OR_ADMIN),
        premium("AttemptFailed", "PremiumCollectionAttemptFailed", BY_WORKER),
        premium("Returned", "PremiumReturned", BY_WORKER),
        premium("PartlyReturned", "PremiumPartlyReturned", BY_WORKER),
        premium("ReasonGiven", "PremiumReasonGiven", BY_WORKER),
        premium("FeeCharged", "PremiumFeeCharged", BY_WORKER),
        premium("Escalated", "PremiumCollectionEscalated", BY_WORKER_OR_STAFF),
        premium("Retried", "PremiumCollectionRetried", BY_WORKER_OR_STAFF),
        premium("Overruled", "PremiumDoubtOverruled", BY_STAFF),
        premium("StatedNotPaid", "PremiumStatedNotPaid", BY_STAFF),
        premium("Rerouted", "PremiumRerouted", BY_WORKER_OR_STAFF),
        premium("Held", "PremiumHeld", BY_WORKER_OR_STAFF),
        premium("Blocked", "PremiumBlocked", BY_WORKER),
        premium("Released", "PremiumReleased", BY_WORKER_OR_STAFF),
        premium("AwaitsNotice", "PremiumAwaitsNotice", BY_WORKER),
        premium("Postponed", "PremiumPostponed", BY_STAFF),
        premium("SettledElsewhere", "PremiumSettledElsewhere", BY_STAFF),
        premium("SettlementStated", "PremiumSettlementStated", BY_STAFF),
        premium("PaidByTransfer", "PremiumPaidByTransfer", BY_WORKER_OR_STAFF),
        premium("WrittenOff", "PremiumWrittenOff", BY_SUPERVISOR),
        premium("Withdrawn", "PremiumWithdrawn", BY_WORKER_OR_STAFF),
        payout("RefundIssued", "CoolingOffRefundIssued", BY_WORKER),
        payout("RefundStated", "CoolingOffRefundStated", BY_STAFF).tagged(&["of", "payouts"]),
        payout("PayBackOrdered", "PremiumPayBackOrdered", BY_SUPERVISOR).tagged(&["of", "payouts"]),
        payout("ClaimApproved", "ClaimApproved", BY_WORKER_OR_STAFF).tagged(&["of", "payouts", "like-claim"]),
        payout("ReceiptPayBackOrdered", "ReceiptPayBackOrdered", BY_SUPERVISOR).tagged(&["payouts"]),
        payout("ReceiptPayBackWithdrawn", "ReceiptPayBackWithdrawn", BY_STAFF),
        payout("SettlementStated", "PayoutSettlementStated", BY_STAFF),
        payout("ClaimCorrected", "ClaimCorrected", BY_STAFF),
        payout("ClaimWithdrawn", "ClaimWithdrawn", BY_STAFF),
        payout("Requested", "PayoutRequested", BY_WORKER),
        payout("Paid", "PayoutPaid", BY_WORKER),
        payout("Prepared", "PayoutPrepared", BY_WORKER),
        payout("Recovered", "PayoutRecovered", BY_WORKER),
        payout("Traced", "PayoutTraced", BY_WORKER),
        payout("Unanswered", "PayoutUnanswered", BY_WORKER),
        payout("Submitted", "PayoutSubmitted", BY_WORKER),
        payout("GivenBack", "PayoutGivenBack", BY_WORKER_OR_ADMIN),
        payout("AttemptFailed", "PayoutAttemptFailed", BY_WORKER),
        payout("Rejected", "PayoutRejected", BY_WORKER),
        payout("Returned", "PayoutReturned", BY_WORKER),
        payout("ReasonGiven", "PayoutReasonGiven", BY_WORKER),
        payout("FeeCharged", "PayoutFeeCharged", BY_WORKER),
        payout("Escalated", "PayoutEscalated", BY_WORKER),
        payout("Held", "PayoutHeld", BY_WORKER),
        payout("Released", "PayoutReleased", BY_SUPERVISOR),
        payout("Retried", "PayoutRetried", BY_STAFF),
        payout("StatedNotPaid", "PayoutStatedNotPaid", BY_STAFF),
        payout("AccountCorrected", "PayoutAccountCorrected", BY_STAFF),
        payout("Rerouted", "PayoutRerouted", BY_WORKER_OR_STAFF),
        payout("Approved", "PayoutApproved", BY_SUPERVISOR),
        payout("Declined", "PayoutDeclined", BY_SUPERVISOR),
        payout("SettledElsewhere", "PayoutSettledElsewhere", BY_STAFF),
        payout("WrittenOff", "PayoutWrittenOff", BY_SUPERVISOR),
        payout("Withdrawn", "PayoutWithdrawn", BY_WORKER),
    ];

    fn tags(&self, subject: &Tag) -> Vec<Tag> {
        match self {
            Self::RefundIssued(payout) | Self::RefundStated(payout) | Self::PayBackOrdered(payout) => {
                [vec![payout.policy.concerning_tag()], month_tags::around(payout.due_at, month_tags::payouts)]
                    .concat()
            }
            Self::ClaimApproved(payout) => {
                let likeness = Payout::claim_id(subject).map(Payout::claim_likeness);
                likeness
                    .into_iter()
                    .chain([payout.policy.concerning_tag()])
                    .chain(month_tags::around(payout.due_at, month_tags::payouts))
                    .collect()
            }
            Self::ReceiptPayBackOrdered(payout) => month_tags::around(payout.due_at, month_tags::payouts),
            Self::Adjusted { .. } => subject.period().map(month_tags::adjusted).into_iter().collect(),
            Self::Returned { .. } => subject.period().map(month_tags::returned).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn sentence(&self, subject: &Tag, zone: Tz) -> String {
        super::sentences::sentence(self, subject, zone)
    }
}

impl TransferEvent {
    /// What a fee for an attempt's latest return adds to the one on record.
    pub fn further_fee(stream: &Stream, number: u32, fee: Option<Money>) -> Result<Option<Event>> {
        let known = stream.of().try_fold(0, |known, member| -> Result<i64> {
            Ok(match *member?.1 {
                Self::Returned { attempt, fee, .. } if attempt == number => fee.map_or(0, |fee| fee.cents),
                Self::FeeCharged { attempt, fee } if attempt == number => known + fee.cents,
                _ => known,
            })
        })?;
        let further =
            fee.filter(|fee| fee.cents > known).map(|fee| Money { cents: fee.cents - known, ..fee });
        Ok(further.map(|fee| Self::FeeCharged { attempt: number, fee }.on(&stream.tag)))
    }
}

fn is_zero(cents: &i64) -> bool {
    *cents == 0
}
