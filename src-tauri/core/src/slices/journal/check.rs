//! For `verify`: the stored journal against the events, and each closed month against what it was closed with.

use super::{
    booking::book,
    entry::{Entry, as_text, field, parse_rows},
    periods::{AccountBalance, PeriodEvent},
    reading::Journal,
    totals::{AgeKey, Totals, balances, read_days},
};
use crate::slice::{Office, Progress};
use engine::{Facts, Money, Period, Position, Result, Tag, month_in_words, store::sql::Value};
use futures::TryStreamExt;
use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
};

type Closing = (Position, Period, Vec<AccountBalance>);

fn closings(facts: &Facts) -> Result<Vec<Closing>> {
    let closing = |member: Result<_>| {
        let (_, PeriodEvent::PeriodClosed { period, through, balances }): (_, &PeriodEvent) = member?;
        Ok((*through, *period, balances.clone()))
    };
    facts.stream(&PeriodEvent::subject())?.of().map(closing).collect()
}

/// Millions of items are compared without being held: each adds its cents, times a hash of what it is.
#[derive(Clone, Default)]
struct Fingerprint {
    hasher: RandomState,
    sum: u64,
}

impl Fingerprint {
    fn add(&mut self, key: &AgeKey, subject: &Tag, cents: i64) {
        self.sum = self.sum.wrapping_add(self.hasher.hash_one((key, subject)).wrapping_mul(cents as u64));
    }
}

impl Office {
    /// What is wrong with the journal as far as it is booked, if anything is.
    pub(crate) async fn check_journal(&self, progress: Progress<'_>) -> Result<Option<String>> {
        let (mut journal, closings) =
            (Journal::open(self.store()).await?, self.executor.view(closings).await?);
        let (mut totals, mut items, mut ages) =
            (Totals::default(), Fingerprint::default(), Fingerprint::default());
        let blanks = [items.clone(), ages.clone()];
        let (end, mut number) = (journal.cursor.position, 0);
        if end > self.store().head().await?.position {
            return Ok(Some("The journal has booked events that the store does not have.".into()));
        }
        let mut stretches =
            book(&self.executor, (0, 0), closings.iter().map(|it| end.min(it.0)).chain([end]));
        while let Some(booked) = stretches.try_next().await? {
            let stored = Entry::read(
                &mut journal.connection,
                "number > $1",
                &[Value::Int(number)],
                booked.entries.len(),
            )
            .await?;
            if let Some((entry, _)) =
                booked.entries.iter().zip(0..).find(|(it, nth)| stored.get(*nth) != Some(*it))
            {
                return Ok(Some(format!(
                    "Entry {} of the journal is not what its event gives.",
                    entry.number
                )));
            }
            number += stored.len() as i64;
            booked.totals.items.iter().for_each(|((key, subject), cents)| items.add(key, subject, *cents));
            booked.totals.ages().iter().for_each(|(key, cents)| ages.add(key, &Tag::from(""), *cents));
            booked.totals.days.into_iter().for_each(|(key, sum)| totals.add_day(key, sum));
            for (_, period, stated) in closings.iter().filter(|it| it.0 == booked.through) {
                let days = totals.days.iter().filter(|(key, _)| Period::of(key.date) <= *period);
                if balances(
                    days.map(|(key, sum)| (key.debit, key.credit, Money::new(sum.cents, key.currency))),
                ) != *stated
                {
                    return Ok(Some(format!(
                        "{} was closed with other balances than its events give.",
                        month_in_words(*period)
                    )));
                }
            }
            progress(booked.through as u64, Some(end as u64));
        }
        let beyond =
            Entry::read(&mut journal.connection, "number > $1 OR number < 1", &[Value::Int(number)], 1)
                .await?;
        let days = read_days(&mut journal.connection, None, Period::new(9999, 12).day(31)).await?;
        let [no_items, no_ages] = blanks;
        Ok(if let Some(entry) = beyond.first() {
            Some(format!("No event gives entry {} of the journal.", entry.number))
        } else if journal.cursor.last_number != number
            || BTreeMap::from_iter(days) != totals.days
            || journal.fingerprint("journal_items", no_items).await? != items.sum
            || journal.fingerprint("journal_ages", no_ages).await? != ages.sum
        {
            Some("The journal's totals are not those of its entries.".into())
        } else {
            None
        })
    }
}

impl Journal {
    async fn fingerprint(&mut self, table: &str, mut fingerprint: Fingerprint) -> Result<u64> {
        const KEY: &str = "account, due_on, subject, currency, period";
        let sql = format!(
            "SELECT {} FROM (SELECT * FROM {table} WHERE ({KEY}) > ($1, $2, $3, $4, $5) ORDER BY {KEY} LIMIT 16384) AS page",
            as_text(&format!("{KEY}, cents"))
        );
        let mut after = vec![String::new(); 5];
        loop {
            let values = Vec::from_iter(after.iter().map(|it| Value::Text(it)));
            let text = self.connection.fetch_text(&sql, &values).await?;
            let rows = parse_rows(&text, |row| {
                let (account, due_on, subject) = (field(row)?, field(row), Tag::from(row.next()?));
                Some(((account, due_on, field(row)?, field(row)?), subject, field(row)?))
            })?;
            rows.iter().for_each(|(key, subject, cents)| fingerprint.add(key, subject, *cents));
            match parse_rows(&text, |row| Some(Vec::from_iter(row.take(5).map(String::from))))?
                .into_iter()
                .max()
            {
                Some(last) => after = last,
                None => return Ok(fingerprint.sum),
            }
        }
    }
}
