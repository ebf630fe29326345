//! The book as it stands, in the columns that the import reads.

use super::{
    book::COLUMNS,
    import::policy_pages,
    index::PolicyOrder,
    list::{PolicyFilter, matching_policies},
};
use crate::{
    domain::{Person, Policy, PolicyId, Record},
    sheets::{TableWriter, Value},
    slice::{Office, Operation, Progress},
};
use engine::{Money, Result, Tag, off_thread, store::Store};
use futures::{StreamExt, TryStreamExt};
use std::{io::Write, path::Path};

impl Office {
    /// It writes xlsx if the name ends so, and otherwise CSV. Gives the number of policies.
    pub async fn export_policies(
        &self,
        filter: &PolicyFilter,
        order: PolicyOrder,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        self.export_to(TableWriter::create(path, "Policies", &headers())?, filter, order, progress).await
    }

    pub async fn print_policies(
        &self,
        filter: &PolicyFilter,
        to: impl Write + Send + 'static,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        self.export_to(TableWriter::csv(to, &headers())?, filter, PolicyOrder::default(), &|_, _| ()).await
    }

    async fn export_to(
        &self,
        mut table: TableWriter,
        filter: &PolicyFilter,
        order: PolicyOrder,
        progress: Progress<'_>,
    ) -> Result<u64> {
        let erased = Person { holder: "(erased)".into(), ..Person::default() };
        let (executor, store, mut count) = (&self.executor, self.store(), 0);
        let matching = self.count_policies(filter).await?.matching as u64;
        // The whole book is read straight from the events, which is faster.
        let mut pages = match *filter == PolicyFilter::default() && order == PolicyOrder::default() {
            true => policy_pages(store).boxed(),
            false => matching_policies(executor, filter, order).and_then(|ids| policies(store, ids)).boxed(),
        };
        while let Some(page) = pages.try_next().await? {
            let mut records = store.records(page.iter().map(|policy| policy.record).collect()).await?;
            for policy in &page {
                let person = records
                    .remove(&policy.record)
                    .transpose()?
                    .and_then(|record| Record::of(&record).person.clone());
                table.row(&row(policy, person.as_deref().unwrap_or(&erased)))?;
            }
            count += page.len() as u64;
            progress(count, Some(matching));
        }
        off_thread(|| table.finish()).await?;
        Ok(count)
    }
}

/// The columns in which what people entered overrules the book, each with the value that counts.
pub fn corrections(policy: &Policy, record: &Record) -> Vec<(&'static str, String)> {
    let Some(person) = record.person.as_deref() else { return Vec::new() };
    let in_the_book = policy.as_in_the_book();
    let listed = row(&in_the_book, record.imported.as_deref().unwrap_or(person));
    let both = COLUMNS.iter().zip(row(policy, person)).zip(listed);
    let text = |value| match value {
        Value::Amount(amount) => amount.decimal(),
        value => value.to_string(),
    };
    both.filter(|((_, own), listed)| own != listed)
        .map(|((column, own), _)| (column.name, text(own)))
        .collect()
}

fn headers() -> Vec<&'static str> {
    COLUMNS.iter().map(|column| column.name).collect()
}

async fn policies(store: &Store, ids: Vec<PolicyId>) -> Result<Vec<Policy>> {
    let streams = store.subjects(&ids.iter().map(PolicyId::tag).collect::<Vec<Tag>>()).await?;
    Ok(streams.iter().filter_map(|(subject, loaded)| Policy::fold(&loaded.stream(subject)).ok()?).collect())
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
        terms.rail.map(|rail| rail.to_string()).into(),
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
        policy.rates.effective_from.filter(|day| *day >= terms.starts_on).into(),
        terms.collection_day.map(|day| day.to_string()).into(),
        terms.tax.as_ref().map(|tax| Money::new(tax.within(terms.premium_cents), terms.currency)).into(),
        person.born_on.into(),
        person.language.as_deref().into(),
    ]
}
