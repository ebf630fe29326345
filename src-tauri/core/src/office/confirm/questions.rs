//! A claim is questioned when it is far above what its policy pays. A refund needs no question: it is refused above
//! what was paid.

use super::after::After;
use crate::{payments::Payout, slices::claims::far_above};
use engine::Result;

pub(super) fn far_above_the_premiums(after: &After) -> Result<Option<String>> {
    let Some(subject) = after.subjects().find(|subject| Payout::claim_id(subject).is_some()) else {
        return Ok(None);
    };
    let was = after.facts.row(subject)?.map(|row| row.amount);
    let Some(claim) = after.transfer(subject)?.filter(|claim| was != Some(claim.amount)) else {
        return Ok(None);
    };
    Ok(after.policy(&claim.policy)?.and_then(|policy| far_above(&policy.terms, claim.amount)))
}
