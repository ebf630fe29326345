//! Whether a feed of policies would change more of the book than an admin has allowed.

use super::settings::SHARE_MAX;
use crate::{
    slice::Office,
    slices::policies::{ImportPreview, policy_pages},
};
use engine::{Money, Result, Settings, store::Store};
use futures::TryStreamExt;

/// In a book this small, a single change is a large share.
const SMALL_BOOK: i64 = 48;

const ACCOUNTS: [&str; 3] = ["iban", "stripe_customer", "stripe_payment_method"];
const STATUSES: [&str; 2] = ["status", "ends_on"];

/// A sentence for each way in which it would change too much.
pub(super) async fn raised_by(
    office: &Office,
    settings: &Settings,
    preview: &ImportPreview,
) -> Result<Vec<String>> {
    let (book, percent) = (office.policy_count().await?, settings.number(&SHARE_MAX));
    let mut alarms = Vec::new();
    if book <= SMALL_BOOK || percent == 100 {
        return Ok(alarms);
    }
    for (what, fields) in [("accounts", &ACCOUNTS[..]), ("status or end", &STATUSES[..])] {
        let changes = fields.iter().filter_map(|field| preview.changes_by_field.get(field));
        let counts = changes.map(|count| i64::from(*count));
        // A card's two ids change together, while a lapse and an end are mostly of different policies.
        let count: i64 =
            if what == "accounts" { counts.max().unwrap_or_default() } else { counts.sum::<i64>().min(book) };
        if count * 100 > book * percent {
            alarms.push(format!(
                "It would change the {what} of {count} of {book} policies, more than {percent}%."
            ));
        }
    }
    for &moved in preview.premiums_moved.totals.iter().filter(|moved| moved.cents > 0) {
        if let Some(total) = total_if_exceeded(office.store(), moved, percent).await? {
            alarms.push(format!(
                "It would move yearly premiums by {moved}, more than {percent}% of the book's {total}."
            ));
        }
    }
    Ok(alarms)
}

/// The book's yearly premiums in a currency, if `moved` is more than this share of them. It reads only until their sum
/// is large enough, so the cost is that of the feed and not of the book.
async fn total_if_exceeded(store: &Store, moved: Money, percent: i64) -> Result<Option<Money>> {
    let (mut cents, mut policies, mut pages) = (0_i64, 0, std::pin::pin!(policy_pages(store)));
    while let Some(page) = pages.try_next().await? {
        for premium in
            page.iter().map(|it| it.terms.yearly_premium()).filter(|it| it.currency == moved.currency)
        {
            (cents, policies) = (cents.saturating_add(premium.cents), policies + 1);
        }
        if i128::from(moved.cents) * 100 <= i128::from(cents) * i128::from(percent) {
            return Ok(None);
        }
    }
    Ok((policies > SMALL_BOOK).then_some(Money { cents, ..moved }))
}
