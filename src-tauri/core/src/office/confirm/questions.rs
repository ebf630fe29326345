//! An amount that a person typed is questioned when it is far above what the policy pays.

use super::after::After;
use crate::domain::{
    calendar::Period,
    error::Result,
    money::Money,
    policy::Terms,
    transfer::{Payout, TransferEvent},
};

/// Claims are often many premiums, so only one above those of this many years is questioned.
const CLAIM_YEARS: i32 = 5;

pub(super) fn far_above_the_premiums(after: &After) -> Result<Option<String>> {
    for subject in after.subjects() {
        let Some(payout) = after.transfer(subject)?.filter(|it| it.account.is_some()) else { continue };
        let was = after.facts.row(subject)?.map(|row| row.amount);
        let Some(policy) = after.policy(&payout.policy)?.filter(|_| was != Some(payout.amount)) else {
            continue;
        };
        let is_stated = after.events.iter().any(|event| {
            event.subject == *subject && matches!(event.get(), Ok(Some(TransferEvent::RefundStated(_))))
        });
        let (amount, terms) = (payout.amount, &policy.terms);
        let (months, span) = if is_stated {
            let since_start = Period::of(after.facts.today()).months_since(Period::of(terms.starts_on));
            (since_start.max(0) + 1, "all its premiums so far".into())
        } else if Payout::claim_id(subject).is_some() {
            (CLAIM_YEARS * 12, format!("its premiums of {CLAIM_YEARS} years"))
        } else {
            continue;
        };
        let usual = premiums_of(terms, months);
        // In another currency there is no rate to compare by, and the plain figures still show a slip of the finger.
        if amount.cents * 10i64.pow(usual.currency.decimals())
            > usual.cents * 10i64.pow(amount.currency.decimals())
        {
            let (premium, frequency) = (terms.premium(), terms.frequency);
            return Ok(Some(format!(
                "{amount} is a lot for a policy of {premium} {frequency}: {span} come to {usual}. Check the amount."
            )));
        }
    }
    Ok(None)
}

/// The instalments that start within that many months.
fn premiums_of(terms: &Terms, months: i32) -> Money {
    let instalments = months.unsigned_abs().div_ceil(terms.frequency.months().unsigned_abs());
    Money::new(terms.premium_cents * i64::from(instalments), terms.currency)
}
