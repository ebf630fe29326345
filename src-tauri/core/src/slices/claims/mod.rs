//! Approved claims go on the payout list, once for each claim id. From there each is a payout like any other.

mod amend;
mod demo;
mod doubt;
mod file;
mod office;

pub use doubt::far_above;
pub use file::{COLUMNS, NewClaim};
pub use office::CLAIMS;

use crate::{
    domain::{Iban, KnownRail, Policy, PolicyFacts, PolicyId, Record},
    payments::{Payout, TransferEvent, TransferFacts},
    sheets::{ImportOutcome, Layout, RefusedRows, quoted},
    slice::{
        ImportedRow, Slice,
        demo::{Chapter, Scene},
    },
};
use engine::{Command, Decision, Event, Facts, Family, Money, RecordId, Refusal, Result, Tally, deadline};
use file::Claim;
use serde::Serialize;

pub static SLICE: Slice = Slice {
    actions: amend::ACTIONS,
    demo: &[Chapter { scene: Scene::LastDays, act: |stage| Box::pin(demo::approve_some(stage)) }],
    ..Slice::NOTHING
};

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
        "it differs from the known claim {0} only in leading zeros, letter case, spaces or characters \
         that look the same or cannot be seen, and would be paid twice"
    )]
    LookAlikeClaimId(String),
    #[error("there is no policy {0}; import or issue it first")]
    UnknownPolicy(String),
    #[error("this can only be done to a claim")]
    NotAClaim,
    #[error("the claim is already paid, withdrawn or closed")]
    ClaimClosed,
    #[error(
        "the claim has left, or may have. If it lies in a bank file that was saved and never uploaded, an admin can \
         withdraw that file first"
    )]
    ClaimHasLeft,
    #[error("the claim waits for approval, so only a supervisor can withdraw it")]
    ClaimAwaitsApproval,
    #[error("that is how the claim stands already")]
    ClaimUnchanged,
}

impl Refusal for ClaimRefusal {}

#[derive(Serialize)]
pub enum Accepted {
    New { amount: Money, question: Option<String> },
    AlreadyKnown,
}

impl Command for Claim {
    type Outcome = Accepted;

    fn decide(&self, facts: &Facts) -> Result<Decision<Accepted>> {
        let (claim, subject) = (self, Payout::of_claim(&self.id));
        let (stream, alike) = (facts.stream(&subject), facts.tagged(&Payout::claim_likeness(&claim.id)));
        let policy = Policy::fold(&facts.stream(&claim.policy.tag())?)?
            .ok_or_else(|| ClaimRefusal::UnknownPolicy(quoted(claim.policy.as_str())))?;
        let amount_in = |currency| claim.amount.money(claim.currency.unwrap_or(currency));
        if let Some((event, TransferEvent::ClaimApproved(known))) = stream?.of().next().transpose()? {
            return self.compare(facts, event, known, amount_in(known.currency).ok());
        } else if let Some(known) = alike?.events.first().and_then(|event| Payout::claim_id(&event.subject)) {
            return Err(ClaimRefusal::LookAlikeClaimId(quoted(known)).into());
        }
        facts.not_erased(&policy)?;
        let amount = amount_in(policy.terms.currency)?;
        let question = far_above(&policy.terms, amount);
        let own_account = facts.person(policy.record)?.is_some_and(|holder| holder.iban == claim.payee.iban);
        let changes = if own_account { policy.account_changes_behind(policy.record) } else { Vec::new() };
        let payout = Payout {
            amount_cents: amount.cents,
            currency: amount.currency,
            due_at: facts.now,
            late_at: deadline(facts.now, HOURS_TO_PAY),
            rail: policy.terms.rail.filter(|rail| !rail.terms().only_refunds),
            account: None,
            account_changed: !own_account || !changes.is_empty(),
            asked: changes,
            premium: None,
            policy: policy.id,
        };
        let approved =
            TransferEvent::ClaimApproved(payout).on(&subject).with(Record::person(claim.payee.clone()));
        Decision::with([approved], Accepted::New { amount, question })
    }
}

impl ImportedRow for Claim {
    fn column_at_fault(code: &str) -> &'static str {
        match code {
            "UnknownPolicy" | "PersonErased" => "policy_id",
            "InvalidAmount" => "amount",
            _ => "claim_id",
        }
    }

    fn question(outcomes: &[(usize, Accepted)]) -> Option<String> {
        let count =
            outcomes.iter().filter(|(_, it)| matches!(it, Accepted::New { question: Some(_), .. })).count();
        (count > 0)
            .then(|| format!("Claims far above their policies' premiums: {count}. Check their amounts."))
    }
}

impl Claim {
    /// A claim passes as it first came in or as it was corrected, so both the old file and a new one can be imported.
    fn compare(
        &self,
        facts: &Facts,
        first: &Event,
        known: &Payout,
        amount: Option<Money>,
    ) -> Result<Decision<Accepted>> {
        let differs_from = |account: RecordId, owed: Money| -> Result<Option<&'static str>> {
            Ok(match facts.person(account)? {
                _ if known.policy != self.policy => Some("policy"),
                _ if amount != Some(owed) => Some("amount"),
                Some(payee) if payee.iban != self.payee.iban => Some("account"),
                _ => None,
            })
        };
        let now = facts.transfer(&first.subject)?;
        let as_it_came = differs_from(first.position, Money::new(known.amount_cents, known.currency))?;
        match as_it_came.and(differs_from(now.account.unwrap_or(first.position), now.amount)?) {
            Some(differs) => Err(ClaimRefusal::ClaimDiffers(differs).into()),
            None => Decision::with([], Accepted::AlreadyKnown),
        }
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
    /// Of a dry run, and of an import that confirms one.
    pub digest: Option<String>,
    /// The first 1,000 new claims, where there is a digest.
    pub payments: Vec<ClaimPayment>,
    /// What is to be asked about each new claim that is far above its policy's premiums.
    pub questions: Vec<String>,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct ClaimPayment {
    pub claim: String,
    pub policy: PolicyId,
    pub payee: String,
    pub iban: Option<Iban>,
    pub amount: Money,
}
