//! The ways money moves, what each can be relied on for, and what a rail can say about an attempt.

use crate::registry;
use easy_ext::ext;
pub use engine::RailName;
use engine::{Money, Reason, Result, Settings};
use serde::{Deserialize, Serialize};

/// What a rail declares about itself. Decisions need it on machines that cannot reach the rail.
#[derive(Clone, Copy, Debug)]
pub struct RailTerms {
    pub collects_from: CollectsFrom,
    /// It can only give back what it took. Any other rail pays out to any account.
    pub only_refunds: bool,
    /// The payer must be told of a collection beforehand.
    pub needs_advance_notice: bool,
    /// An unanswered attempt may be sent again, as the rail never has two live payments for one thing owed.
    pub resend_is_safe: bool,
    /// It can be asked about payments that the store lost in a restore.
    pub can_be_asked: bool,
    /// Nothing leaves until a preparation is stored, so a request without one was never sent.
    pub prepares: bool,
    /// The bank books a rejected payment with its batch and takes it back, so the rejection outranks the booking.
    pub rejection_outranks_booking: bool,
    /// Business days from the due date until the money has normally arrived.
    pub business_days_normal: i64,
    /// Days that an attempt may stay pending before it goes to a person.
    pub pending_days_max: i64,
    /// Minutes between look-ups of a pending attempt.
    pub look_up_minutes: i64,
    /// Business days after a collection during which it is not refunded, as it may still come back.
    pub refund_wait_business_days: i64,
    /// Days during which the payer can still take a collection back.
    pub return_window_days: i64,
    /// Where a rail takes both cards and debits, the figures above are a card's.
    pub debit: Option<DebitTerms>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InRehearsals {
    /// A rehearsal store has it where a machine sets it up. The demo never does.
    IfSetUp,
    /// A rehearsal store always has it, and reaches no real money through it.
    BuiltIn,
    /// Built in, and no live store has it.
    Only,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectsFrom {
    /// The holder's account, or without one, whatever the rail has on file for the policy.
    Account,
    /// An account, under a mandate that the insurer keeps.
    Mandate,
    /// A card or other method that is saved at the rail.
    SavedMethod,
    /// Owed asks for nothing. The payer sends the money, and it comes in as a receipt.
    Nobody,
}

/// The terms for a debit. A saved method's id does not say if it is a card, so a late answer marks it as a debit.
#[derive(Clone, Copy, Debug)]
pub struct DebitTerms {
    pub business_days_normal: i64,
    pub refund_wait_business_days: i64,
}

/// The terms of a rail that this version does not declare, such as a newer version's. No worker sends its payments,
/// none is moved to another rail, and an open attempt goes to a person.
const UNDECLARED: RailTerms = RailTerms {
    collects_from: CollectsFrom::Account,
    only_refunds: false,
    needs_advance_notice: false,
    resend_is_safe: false,
    can_be_asked: false,
    prepares: false,
    rejection_outranks_booking: false,
    business_days_normal: 0,
    pending_days_max: 0,
    look_up_minutes: 24 * 60,
    refund_wait_business_days: 10,
    return_window_days: 397,
    debit: None,
};

/// What a rail's description says, asked by its name.
#[ext(KnownRail)]
pub impl RailName {
    fn terms(self) -> &'static RailTerms {
        registry::rail(self).map_or(&UNDECLARED, |rail| &rail.terms)
    }

    /// How a sentence names it.
    fn in_words(self) -> &'static str {
        registry::rail(self).map_or("a rail that this version of Owed does not know", |rail| rail.in_words)
    }

    #[allow(clippy::wrong_self_convention, reason = "a rail's name is Copy")]
    fn is_paid_by_transfer(self) -> bool {
        self.terms().collects_from == CollectsFrom::Nobody
    }

    fn goes_by_file(self) -> bool {
        registry::rail(self).is_some_and(|rail| rail.files.is_some())
    }

    fn comes_with_rehearsals(self) -> bool {
        registry::rail(self).is_some_and(|rail| rail.in_rehearsals != InRehearsals::IfSetUp)
    }
}

/// Whether a payout on this rail goes back to the method that paid, and not to an account. The default rail for
/// payouts never does that.
pub fn refunds_the_method(rail: Option<RailName>) -> bool {
    rail.is_some_and(|rail| rail.terms().only_refunds)
}

/// In the order in which they are preferred.
pub fn declared_rails() -> impl Iterator<Item = RailName> {
    registry::rails().iter().map(|rail| rail.name)
}

/// The declared rail that a person means, in any letter case.
pub fn rail_named(typed: &str) -> Result<RailName, String> {
    declared_rails().find(|rail| rail.as_str().eq_ignore_ascii_case(typed)).ok_or_else(|| {
        let real = registry::rails().iter().filter(|rail| rail.is_real()).map(|rail| rail.name.as_str());
        format!("must be {}", real.collect::<Vec<_>>().join(", "))
    })
}

/// Business days before its due date on which a run must start, for the slowest of these rails.
pub fn run_lead_days(settings: &Settings, rails: &[RailName]) -> i64 {
    let described = rails.iter().filter_map(|&rail| registry::rail(rail));
    described.map(|rail| (rail.lead_days)(settings)).max().unwrap_or(0)
}

/// Whether trying again can cure a failure, and how soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retry {
    /// A technical fault.
    InHours,
    /// Lack of funds.
    InDays,
    /// The bank gave no reason: one more try, days later, and then a person.
    Once,
    Never,
}

/// What became of an attempt, in our words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Paid,
    /// Taken, with the answer still to come.
    Pending,
    Failed(Reason, Retry),
    /// Paid and then taken back, perhaps with a fee.
    Returned(Reason, Retry, Option<Money>),
    /// The rail's answer leaves open whether money moved, as a duplicate reject does. A person must find out.
    Doubtful(Reason),
    /// Somebody stopped the payment at the rail. Even after a failure, that overrules a planned retry.
    Cancelled(Reason),
    /// A return was undone, as when a dispute is won. Only a look-up may report this, since messages can be stale.
    Reinstated,
    /// Partly refunded at the rail. The report's amount is the total that has gone back so far, and may be zero.
    PartlyReturned,
    /// The payment remains paid, but a person must look at it, as when the bank has opened an inquiry.
    Questioned(Reason),
}

/// What a rail reports about one attempt, in a reply, a look-up, a webhook or a bank file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// `None` when the rail did not say which.
    pub attempt: Option<u32>,
    pub verdict: Verdict,
    /// What the rail says it moved, in the minor units of the attempt's currency.
    pub amount_cents: Option<i64>,
}
