//! The policies to offer a person for a receipt, each with what speaks for it.

use super::{
    evidence::{Candidate, Evidence, Payer},
    placing::can_take,
};
use crate::{
    domain::PolicyId,
    payments::receipt::{Destination, Receipt},
};
use engine::{Facts, Money, Result, Tag};
use serde::Serialize;
use std::cmp::Reverse;

const OFFERED_MAX: usize = 6;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct LikelyPolicy {
    pub policy: PolicyId,
    pub holder: String,
    /// Its unpaid premiums.
    pub owed: Money,
    /// Such as "In the text, same account".
    pub why: String,
}

/// Empty for anything but a receipt of which something is left to place.
pub fn likely_policies(facts: &Facts, subject: &Tag) -> Result<Vec<LikelyPolicy>> {
    let receipt = Receipt::fold(&facts.stream(subject)?).ok().flatten().filter(|it| it.left().cents > 0);
    let Some(receipt) = receipt else { return Ok(Vec::new()) };
    let from = receipt.remittance(facts)?;
    let evidence = Evidence::new(facts, &from, receipt.left());
    let references = evidence.by_reference()?;
    let (named, by_account, by_name) =
        (evidence.by_id(&references), evidence.by_account(), evidence.by_name());
    let mut found: Vec<(Candidate, u8, &str)> = Vec::new();
    for (id, _) in &references {
        found.push((evidence.candidate(id)?, 6, "its payment reference"));
    }
    for named in named?.into_iter().filter(|it| !it.is_faint || it.candidate.payer > Payer::Stranger) {
        if named.candidate.payer == Payer::Stranger {
            let mut near = evidence.neighbours(named.id())?;
            near.retain(|it| it.payer > Payer::Stranger || it.policy.terms.premium() == receipt.left());
            found.extend(near.into_iter().map(|it| (it, 0, "nearly in the text")));
        }
        found.push((named.candidate, 2, "in the text"));
    }
    found.extend(by_account?.into_iter().chain(by_name?).map(|it| (it, 0, "")));
    found.retain(|(it, ..)| can_take(&it.policy, &receipt).is_ok());
    let offer = |(Candidate { policy, holder, payer }, weight, text): (Candidate, u8, &str)| {
        let (owed, amount_agrees) = (evidence.debts(&policy)?.iter().sum(), evidence.amount_agrees(&policy)?);
        let by_payer = ["", "same family name", "same name", "same account"][payer as usize];
        let reasons = [text, by_payer, if amount_agrees { "the amount fits" } else { "" }];
        let mut why = Vec::from_iter(reasons.into_iter().filter(|it| !it.is_empty())).join(", ");
        why.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        // A policy that has had its part of a split comes last.
        let has_had = receipt
            .places
            .iter()
            .any(|(to, cents)| *cents > 0 && *to == Destination::Policy(policy.id.clone()));
        let rank = (has_had, Reverse(weight + payer as u8 + 2 * u8::from(amount_agrees)));
        Ok((rank, LikelyPolicy { policy: policy.id, holder, owed: receipt.part(owed), why }))
    };
    let mut ranked = super::evidence::all(found.into_iter().map(offer))?;
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut likely: Vec<LikelyPolicy> = Vec::new();
    for (_, offer) in ranked {
        let is_wanted = likely.len() < OFFERED_MAX && likely.iter().all(|known| known.policy != offer.policy);
        likely.extend(is_wanted.then_some(offer));
    }
    Ok(likely)
}
