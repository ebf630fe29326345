//! Warns of a claim whose amount may be mistyped, in a form or a file.

use crate::domain::Terms;
use engine::Money;

/// Claims are often many premiums, so only one above those of this many years is questioned.
const YEARS: i32 = 5;

/// The question to ask about it, if any.
pub fn far_above(terms: &Terms, amount: Money) -> Option<String> {
    let (premium, frequency) = (terms.premium(), terms.frequency);
    let usual = Money { cents: premium.cents * i64::from(YEARS * 12 / frequency.months()), ..premium };
    // There are no exchange rates here, but comparing whole units still catches a mistyped amount.
    let whole = |money: Money| money.cents / 10i64.pow(money.currency.decimals());
    (whole(amount) > whole(usual)).then(|| {
        format!(
            "{amount} is a lot for a policy of {premium} {frequency}: its premiums of {YEARS} years come to {usual}. \
             Check the amount."
        )
    })
}
