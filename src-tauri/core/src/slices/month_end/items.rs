//! The rows behind a balance: what was open at a month's end.

use crate::{
    domain::{PolicyFacts, PolicyId, SubjectIds},
    sheets::{TableWriter, Value},
    slice::{Office, Progress},
    slices::journal::{Item, ItemFilter, Journal},
};
use engine::{Cache, Date, Facts, Money, Result, Tag, off_thread};
use serde::Serialize;
use std::path::Path;

const ITEMS_PER_READ: usize = 16_384;

pub(super) const ITEM_HEADERS: [&str; 6] = ["id", "policy", "since", "days", "amount", "currency"];

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct OpenItem {
    pub subject: Tag,
    pub id: String,
    pub policy: Option<PolicyId>,
    /// The holder, or a receipt's payer.
    pub name: Option<String>,
    /// When a premium was due or a receipt was booked. The rest of a policy's balance has no such day.
    pub since: Option<Date>,
    pub amount: Money,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct OpenItems {
    pub rows: Vec<OpenItem>,
    pub next: Option<(Option<Date>, Tag)>,
}

fn name(facts: &Facts, item: &Item) -> Result<Option<String>> {
    match item.subject.policy() {
        Some(policy) => Ok(facts.person(facts.policy(&policy)?.record)?.map(|person| person.holder.clone())),
        None => Ok(crate::registry::particulars(facts, &item.subject)?.and_then(|it| it.name)),
    }
}

/// It holds no names, so it can be handed on and kept.
pub(super) async fn write_items(
    journal: &mut Journal,
    filter: &ItemFilter,
    mut table: TableWriter,
    progress: Progress<'_>,
) -> Result<(TableWriter, u64)> {
    let (mut after, mut written, last_day) = (None, 0, filter.period.day(31));
    loop {
        let items = journal.items(filter, after.as_ref(), ITEMS_PER_READ).await?;
        let Some(last) = items.last() else { return Ok((table, written)) };
        (after, written) = (Some((last.due_on, last.subject.clone())), written + items.len() as u64);
        let cells = move |Item { due_on, subject, amount }: Item| -> [Value; ITEM_HEADERS.len()] {
            let (policy, days) =
                (subject.policy().map(|it| it.to_string()), due_on.map(|day| (last_day - day).num_days()));
            [
                subject.id().into(),
                policy.into(),
                due_on.into(),
                days.into(),
                amount.into(),
                amount.currency.to_string().into(),
            ]
        };
        table = off_thread(move || {
            items.into_iter().try_for_each(|item| table.row(&cells(item))).map(|()| table)
        })
        .await?;
        progress(written, None);
    }
}

impl Office {
    pub async fn open_items(
        &self,
        filter: &ItemFilter,
        after: Option<&(Option<Date>, Tag)>,
        limit: usize,
    ) -> Result<OpenItems> {
        let items = self
            .journal_through(filter.period.day(31), &|_, _| ())
            .await?
            .items(filter, after, limit)
            .await?;
        let names = self.executor.view_each(&mut Cache::default(), &items, name).await?;
        let next =
            items.last().filter(|_| items.len() == limit).map(|last| (last.due_on, last.subject.clone()));
        let row = |(Item { due_on, subject, amount }, name): (Item, Result<Option<String>>)| OpenItem {
            id: subject.id(),
            policy: subject.policy(),
            subject,
            name: name.ok().flatten(),
            since: due_on,
            amount,
        };
        Ok(OpenItems { rows: items.into_iter().zip(names).map(row).collect(), next })
    }

    /// Gives the number of rows.
    pub async fn export_open_items(
        &self,
        filter: &ItemFilter,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        let mut journal = self.journal_through(filter.period.day(31), progress).await?;
        let table = TableWriter::create(path, "Open items", &ITEM_HEADERS)?;
        let (table, written) = write_items(&mut journal, filter, table, progress).await?;
        off_thread(|| table.finish()).await.map(|()| written)
    }
}
