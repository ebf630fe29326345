//! Approved claims go on the payout list, once for each claim id. From there each is a payout like any other.

mod file;

pub use file::{COLUMNS, Claim, NewClaim};

use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        case::deadline,
        error::{Refusal, Result},
        event::{Event, Family},
        money::{Money, Tally},
        policy::Policy,
        rail::RailName,
        record::Record,
        transfer::{Payout, TransferEvent},
    },
    sheets::{ImportOutcome, Layout, RefusedRows, RowFault, quoted},
};
use serde::Serialize;

/// A claim is late this long after it came in.
const HOURS_TO_PAY: i64 = 7 * 24;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum ClaimRefusal {
    #[error(
        "the claim is already on the payout list with another {0}. Correct that payout, or give a further payment \
         an id of its own"
    )]
    ClaimDiffers(&'static str),
    #[error(
        "it differs from the known claim {0} only in leading zeros, letter case or spaces, and would be paid twice"
    )]
    LookAlikeClaimId(String),
    #[error("there is no policy {0}; import or issue it first")]
    UnknownPolicy(String),
}

impl Refusal for ClaimRefusal {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepted {
    New(Money),
    AlreadyKnown,
}

pub struct AcceptClaim<'a>(pub &'a Claim);

impl Command for AcceptClaim<'_> {
    type Outcome = Accepted;

    fn decide(&self, facts: &Facts) -> Result<Decision<Accepted>> {
        let (claim, subject) = (self.0, Payout::of_claim(&self.0.id));
        let (stream, alike) = (facts.stream(&subject), facts.tagged(&Payout::claim_likeness(&claim.id)));
        let policy = Policy::fold(&facts.stream(&claim.policy.tag())?)?
            .ok_or_else(|| ClaimRefusal::UnknownPolicy(quoted(claim.policy.as_str())))?;
        let amount_in = |currency| claim.amount.money(claim.currency.unwrap_or(currency));
        if let Some((event, TransferEvent::ClaimApproved(known))) = stream?.of().next().transpose()? {
            let same_amount = amount_in(known.currency) == Ok(Money::new(known.amount_cents, known.currency));
            return self.compare(facts, event, known, same_amount);
        } else if let Some(known) = alike?.events.first().and_then(|event| Payout::claim_id(&event.subject)) {
            return Err(ClaimRefusal::LookAlikeClaimId(quoted(known)).into());
        }
        let amount = amount_in(policy.terms.currency)?;
        let own_account = facts.person(policy.record)?.is_some_and(|holder| holder.iban == claim.payee.iban);
        let changes = if own_account { policy.account_changes_behind(policy.record) } else { Vec::new() };
        let payout = Payout {
            amount_cents: amount.cents,
            currency: amount.currency,
            due_at: facts.now,
            late_at: deadline(facts.now, HOURS_TO_PAY),
            // Stripe can only give back what it took.
            rail: policy.terms.rail.filter(|rail| *rail != RailName::Stripe),
            account: None,
            account_changed: !own_account || !changes.is_empty(),
            asked: changes,
            premium: None,
            policy: policy.id,
        };
        let approved =
            TransferEvent::ClaimApproved(payout).on(&subject).with(Record::person(claim.payee.clone()));
        Decision::with([approved], Accepted::New(amount))
    }
}

impl AcceptClaim<'_> {
    /// A claim is compared with what first came in, so the same file still passes once its account was corrected.
    fn compare(
        &self,
        facts: &Facts,
        first: &Event,
        known: &Payout,
        same_amount: bool,
    ) -> Result<Decision<Accepted>> {
        let differs = match facts.person(first.position)? {
            _ if known.policy != self.0.policy => "policy",
            _ if !same_amount => "amount",
            Some(payee) if payee.iban != self.0.payee.iban => "account",
            _ => return Decision::with([], Accepted::AlreadyKnown),
        };
        Err(ClaimRefusal::ClaimDiffers(differs).into())
    }
}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ClaimsReport {
    pub outcome: ImportOutcome,
    /// The claims that go on the payout list.
    pub new: Tally,
    /// Those that were there already, and are not paid again.
    pub unchanged: u32,
    pub refused: RefusedRows,
    pub layout: Layout,
}

impl ClaimsReport {
    pub fn count(&mut self, claim: &Claim, outcome: Result<Accepted>) -> Result<()> {
        match outcome {
            Ok(Accepted::New(amount)) => self.new.add(1, amount),
            Ok(Accepted::AlreadyKnown) => self.unchanged += 1,
            Err(error) => {
                let column = match error.code {
                    "UnknownPolicy" => "policy_id",
                    "InvalidAmount" => "amount",
                    _ => "claim_id",
                };
                self.refused.add([RowFault::from_error(claim.line, column, &error)?]);
            }
        }
        Ok(())
    }
}
