//! Any list as a CSV or xlsx file, a page at a time.

use super::{PAGE_ROWS_MAX, RowView};
use crate::{
    sheets::{TableWriter, Value},
    slice::{Office, Operation, Progress},
    views::lists,
};
use engine::{
    Context, Instant, Money, Result, off_thread,
    store::{Filter, Sort},
};
use std::path::Path;

const HEADERS: [&str; 18] = [
    "id",
    "kind",
    "policy_id",
    "holder",
    "period",
    "amount",
    "currency",
    "state",
    "due_on",
    "late_from",
    "overdue",
    "next_step",
    "attempts",
    "cause",
    "cause_code",
    "rail",
    "assignee",
    "snoozed_until",
];

fn cells(context: &Context, row: RowView) -> [Value<'static>; HEADERS.len()] {
    let time = |at: Option<Instant>| {
        at.map(|at| at.with_timezone(&context.settings.zone).format("%Y-%m-%d %H:%M").to_string())
    };
    [
        row.id.into(),
        row.kind.into(),
        row.policy.map(|policy| policy.to_string()).into(),
        row.holder.into(),
        row.period.map(|period| period.to_string()).into(),
        Money::new(row.amount_cents, row.currency).into(),
        row.currency.to_string().into(),
        row.state.to_string().into(),
        context.settings.day(row.due_at).into(),
        time(row.late_at).into(),
        if row.overdue { "yes" } else { "no" }.into(),
        time(row.next_at).into(),
        i64::from(row.attempts).into(),
        row.cause.map(|cause| cause.title).into(),
        row.reason.into(),
        row.rail.map(|rail| rail.to_string()).into(),
        row.assignee.into(),
        time(row.snoozed_until).into(),
    ]
}

impl Office {
    /// Writes xlsx if the name ends so, and otherwise CSV. The file appears only once it is whole. Gives the count.
    pub async fn export_rows(
        &self,
        filter: &Filter,
        sort: Sort,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::See)?;
        let context = self.executor.context().await?;
        let buckets = filter.choose(&self.store().totals().await?, context.now);
        let (mut writer, mut written, mut after) = (TableWriter::create(path, "Rows", &HEADERS)?, 0, None);
        loop {
            let page = lists::page(&self.executor, &buckets, sort, after.as_ref(), PAGE_ROWS_MAX).await?;
            let context = context.clone();
            written += page.rows.len() as u64;
            writer = off_thread(move || {
                page.rows.into_iter().try_for_each(|row| writer.row(&cells(&context, row))).map(|()| writer)
            })
            .await?;
            progress(written, Some(written.max(page.matching.count as u64)));
            after = page.next;
            if after.is_none() {
                return off_thread(move || writer.finish()).await.map(|()| written);
            }
        }
    }
}
