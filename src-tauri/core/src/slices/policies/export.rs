//! The book as it stands, in the columns that the import reads.

use super::{book::COLUMNS, import::policy_pages};
use crate::{
    domain::{account::Person, error::Result, policy::Policy},
    sheets::{TableWriter, Value},
    store::Store,
};
use futures::TryStreamExt;

pub fn export_headers() -> Vec<&'static str> {
    COLUMNS.iter().map(|column| column.name).collect()
}

/// Gives the number of policies. `progress` hears how many are written.
pub async fn export_book(
    store: &Store,
    table: &mut TableWriter,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<u64> {
    let erased = Person { holder: "(erased)".into(), ..Person::default() };
    let (mut pages, mut count) = (std::pin::pin!(policy_pages(store)), 0);
    while let Some(page) = pages.try_next().await? {
        let mut records = store.records(page.iter().map(|policy| policy.record).collect()).await?;
        for policy in &page {
            let person = records.remove(&policy.record).transpose()?.and_then(|record| record.person);
            table.row(&row(policy, person.as_deref().unwrap_or(&erased)))?;
        }
        count += page.len() as u64;
        progress(count);
    }
    Ok(count)
}

pub(super) fn row<'a>(policy: &'a Policy, person: &'a Person) -> [Value<'a>; COLUMNS.len()] {
    let (terms, address) = (&policy.terms, person.address.as_deref());
    let status = match (policy.cancellation, policy.lapsed) {
        (Some(_), _) => "cancelled",
        (None, true) => "lapsed",
        (None, false) => "in_force",
    };
    [
        policy.id.as_str().into(),
        person.holder.as_str().into(),
        terms.premium().into(),
        terms.starts_on.into(),
        terms.currency.code().into(),
        terms.frequency.to_string().into(),
        terms.product.as_deref().into(),
        person.email.as_deref().into(),
        status.into(),
        terms.paid_until.into(),
        policy.last_day().into(),
        terms.cooling_off_ends_on.into(),
        terms.rail.map(<&str>::from).into(),
        person.iban.as_ref().map(|iban| iban.as_str()).into(),
        person.mandate_id.as_deref().into(),
        person.mandate_signed_on.into(),
        person.stripe_customer.as_deref().into(),
        person.stripe_payment_method.as_deref().into(),
        person.account_holder.as_deref().into(),
        address.and_then(|address| address.street.as_deref()).into(),
        address.and_then(|address| address.postcode.as_deref()).into(),
        address.and_then(|address| address.town.as_deref()).into(),
        address.and_then(|address| address.country.as_deref()).into(),
        person.bic.as_ref().map(|bic| bic.as_str()).into(),
        person.mandate_last_used_on.into(),
    ]
}
