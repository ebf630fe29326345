//! A claim is questioned when it is far above what its policy pays. A refund needs no question: it is refused above
//! what was paid.

use super::after::After;
use crate::domain::{error::Result, money::Money, transfer::Payout};

/// Claims are often many premiums, so only one above those of this many years is questioned.
const YEARS: i32 = 5;

pub(super) fn far_above_the_premiums(after: &After) -> Result<Option<String>> {
    let Some(subject) = after.subjects().find(|subject| Payout::claim_id(subject).is_some()) else {
        return Ok(None);
    };
    let was = after.facts.row(subject)?.map(|row| row.amount);
    let Some(claim) = after.transfer(subject)?.filter(|claim| was != Some(claim.amount)) else {
        return Ok(None);
    };
    let Some(terms) = after.policy(&claim.policy)?.map(|policy| policy.terms) else { return Ok(None) };
    let (amount, premium, frequency) = (claim.amount, terms.premium(), terms.frequency);
    let usual = Money { cents: premium.cents * i64::from(YEARS * 12 / frequency.months()), ..premium };
    // Between two currencies there is no rate, and the plain figures still show a slip of the finger.
    let whole = |money: Money| money.cents / 10i64.pow(money.currency.decimals());
    Ok((whole(amount) > whole(usual)).then(|| {
        format!(
            "{amount} is a lot for a policy of {premium} {frequency}: its premiums of {YEARS} years come to {usual}. \
             Check the amount."
        )
    }))
}
