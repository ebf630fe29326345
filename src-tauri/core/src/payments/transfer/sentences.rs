//! What the timeline says about premiums and payouts.

use super::{
    Direction,
    events::{Payout, TransferEvent, Withdrawal},
};
use crate::domain::{Explained, KnownRail, SubjectIds};
use chrono_tz::Tz;
use engine::{Instant, Money, Tag, time_in_words};

#[expect(clippy::too_many_lines, reason = "one arm for each event of the family")]
pub(super) fn sentence(event: &TransferEvent, subject: &Tag, zone: Tz) -> String {
    use TransferEvent::*;
    let collecting = Direction::of(subject) == Some(Direction::Collect);
    let it = subject.period().map_or("The payout".into(), |period| format!("The {period} premium"));
    let next = |retry_at: &Option<Instant>| {
        retry_at.map(|at| format!(" The next try is on {}.", time_in_words(zone, at))).unwrap_or_default()
    };
    let amount = |payout: &Payout| Money::new(payout.amount_cents, payout.currency);
    match event {
        FellDue(premium) => {
            let purpose =
                premium.cover.map_or("the account's balance".into(), |cover| format!("cover {cover}"));
            format!("{it} of {} fell due, for {purpose}.", Money::new(premium.amount_cents, premium.currency))
        }
        Adjusted { amount } if amount.cents == 0 => {
            format!("Nothing is left to collect of {}.", it.replacen('T', "t", 1))
        }
        Adjusted { amount } => format!("{it} is now {amount}."),
        RefundIssued(payout) => {
            format!("A refund of {} was issued, to the account that paid.", amount(payout))
        }
        RefundStated(payout) => {
            format!("A refund of {} was stated, for cover paid outside Owed.", amount(payout))
        }
        PayBackOrdered(payout) => format!("{} of a collected premium is to be paid back.", amount(payout)),
        ClaimApproved(payout) => format!("An approved claim of {} is to be paid.", amount(payout)),
        ClaimCorrected { amount } => format!("The claim was corrected, and is now for {amount}."),
        ReceiptPayBackOrdered(payout) => format!("{} of a receipt is to be paid back.", amount(payout)),
        ReceiptPayBackWithdrawn {} => "The pay-back was called off.".into(),
        PaidByTransfer {} => format!("{it} was paid by transfer."),
        SettlementStated { amount, on } => {
            format!("It was stated that {amount} was paid on {}.", engine::day_in_words(*on))
        }
        ClaimWithdrawn {} => "The claim was withdrawn.".into(),
        Requested { attempt, rail, .. } => {
            format!("{it} was requested through {}, attempt {attempt}.", rail.in_words())
        }
        Recovered { attempt, rail, .. } if rail.terms().can_be_asked => {
            format!("Attempt {attempt} had gone through {} before the store was restored.", rail.in_words())
        }
        Recovered { attempt, rail, .. } => {
            format!(
                "Attempt {attempt} may have gone through {} before the store was restored.",
                rail.in_words()
            )
        }
        Traced { rail } => {
            format!("{it} is up to date with what is known of {} after the restore.", rail.in_words())
        }
        Prepared { attempt, reference, .. } => {
            format!("Attempt {attempt} was prepared under the reference {reference}.")
        }
        Unanswered { attempt } => format!("Attempt {attempt} got no reply. Owed will ask what became of it."),
        Submitted { attempt, .. } => format!("Attempt {attempt} was taken, and its result is still to come."),
        GivenBack { attempt, reason, .. } => {
            format!("Attempt {attempt} was not made and does not count: {}.", reason.in_words())
        }
        AttemptFailed { attempt, reason, retry_at, .. } => {
            format!("Attempt {attempt} failed: {}.{}", reason.in_words(), next(retry_at))
        }
        Rejected { attempt, reason } => format!("Attempt {attempt} was rejected: {}.", reason.in_words()),
        Paid { .. } => format!("{it} was {}.", if collecting { "collected" } else { "paid" }),
        Returned { reason, fee, retry_at, .. } => {
            let fee = fee.map(|fee| format!(" The bank charged {fee}.")).unwrap_or_default();
            format!("{it} came back: {}.{fee}{}", reason.in_words(), next(retry_at))
        }
        PartlyReturned { amount } if amount.cents == 0 => format!("{it} is with us in full again."),
        PartlyReturned { amount } => format!("{it} has in part gone back at the provider: {amount} in all."),
        ReasonGiven { attempt, reason, retry_at } => {
            format!(
                "A further report gave the reason for attempt {attempt}: {}.{}",
                reason.in_words(),
                next(retry_at)
            )
        }
        FeeCharged { attempt, fee } => format!("The bank charged {fee} for the return of attempt {attempt}."),
        Escalated { reason, .. } => format!("{it} went to a person: {}.", reason.in_words()),
        Retried { .. } => format!("{it} was sent back for three more attempts."),
        Overruled { reason } => format!("{it} is to be collected in spite of this: {}.", reason.in_words()),
        StatedNotPaid { attempt } => format!("It was stated that attempt {attempt} moved no money."),
        AccountCorrected { .. } => "The payout's account was corrected.".into(),
        Rerouted { rail } => {
            format!("{it} now goes through {}.", rail.map_or("the default rail", |rail| rail.in_words()))
        }
        Approved { .. } => "The payout was approved, for exactly this account and amount.".into(),
        Declined {} => "The payout was declined.".into(),
        Blocked { reason } => {
            format!(
                "{it} is still owed, and waits behind the case for its payment method: {}.",
                reason.in_words()
            )
        }
        Held {} if !collecting => "The payout is held until its policy's sanctions hits are cleared.".into(),
        Released { .. } if !collecting => "The payout was released.".into(),
        Held {} => format!("{it} is on hold."),
        Released { .. } => format!("{it} was released for collection."),
        AwaitsNotice { until, .. } => {
            format!(
                "{it} waits until {}, so that its advance notice comes first.",
                time_in_words(zone, *until)
            )
        }
        Postponed { until } => format!("{it} was postponed until {}.", time_in_words(zone, *until)),
        SettledElsewhere {} => format!("{it} was settled elsewhere."),
        WrittenOff {} => format!("{it} was written off."),
        Withdrawn { why: Withdrawal::PolicyCancelled } => {
            format!("{it} was withdrawn, as the policy is cancelled.")
        }
        Withdrawn { why: Withdrawal::ArrearsWaived } => format!("{it} was waived."),
        Withdrawn { why: Withdrawal::PremiumReturned } => {
            format!("{it} was withdrawn, as the premium came back.")
        }
        Withdrawn { why: Withdrawal::MoreThanPaid } => {
            format!("{it} was withdrawn, as it is more than is left of what was paid.")
        }
        Withdrawn { why: Withdrawal::CreditGone } => {
            format!("{it} was withdrawn, as the cover is owed again.")
        }
        Withdrawn { why: Withdrawal::ByAPerson } => format!("{it} was withdrawn."),
    }
}
