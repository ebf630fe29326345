//! The journal against the accounts, the lists, the bank itself, its own past, and hledger.

use super::{Verdict, require};
use crate::{
    payments::PREMIUMS,
    slice::Office,
    slices::{
        journal::{EntryFilter, JournalExport, JournalFormat, JournalRow},
        receipts::RECEIPTS,
    },
    views::lists::RowView,
};
use engine::{Period, Position};
use std::{collections::BTreeMap, process::Command};

/// Later than any simulated day.
fn last_month() -> Period {
    Period::new(2040, 12)
}

fn all_through(period: Period) -> EntryFilter {
    EntryFilter { from: None, ..EntryFilter::months(period, period) }
}

async fn entries(office: &Office, period: Period) -> Vec<JournalRow> {
    office.journal(&all_through(period), None, 1_000_000).await.unwrap().rows
}

/// A month as it was when it was closed.
pub struct ClosedMonth {
    pub period: Period,
    pub position: Position,
    entries: Vec<JournalRow>,
    digest: String,
}

impl ClosedMonth {
    pub async fn close(office: &Office, period: Period) -> Self {
        let digest = office.close_month(period, None, true).await.unwrap().digest;
        Self {
            period,
            position: office.head().await.unwrap(),
            entries: entries(office, period).await,
            digest,
        }
    }
}

pub struct Ledger<'a> {
    pub office: &'a Office,
    pub closed: &'a [ClosedMonth],
    pub rows: &'a [RowView],
    /// What the bank itself holds.
    pub bank_cents: i64,
}

impl Ledger<'_> {
    pub async fn is_right(&self, policies: Vec<&str>) -> Verdict {
        let Self { office, closed, rows, bank_cents } = *self;
        for month in closed {
            let same = entries(office, month.period).await == month.entries
                && office.month_end(month.period).await.unwrap().digest == month.digest;
            require(same, &month.period.to_string(), "has changed since it was closed")?;
        }
        let (all, mut balances) = (entries(office, last_month()).await, BTreeMap::new());
        require(all.iter().zip(1..).all(|(entry, nth)| entry.number == nth), "the journal", "has a gap")?;
        for entry in &all {
            *balances.entry(entry.debit.as_str()).or_default() += entry.amount_cents;
            *balances.entry(entry.credit.as_str()).or_default() -= entry.amount_cents;
        }
        balances.retain(|_, cents: &mut i64| *cents != 0);
        let equals = |account: &str, cents: i64, what: &str| {
            let booked = balances.get(account).copied().unwrap_or(0);
            require(booked == cents, account, &format!("stands at {booked}, and {what} at {cents}"))
        };
        let mut accounts = 0;
        for policy in policies {
            accounts += office.account(&policy.parse().unwrap(), None).await.unwrap().balance_cents;
        }
        equals("receivable", accounts, "the policies' accounts")?;
        let month = office.month_end(last_month()).await.unwrap();
        if month.figures.iter().any(|it| it.bank_check.is_some()) {
            equals("bank", bank_cents, "the bank's own balance")?;
        }
        let waiting = rows.iter().filter(|row| row.list == RECEIPTS).map(|row| row.amount_cents);
        equals("unmatched", -waiting.sum::<i64>(), "the listed receipts")?;
        let debt: i64 = month.figures.iter().flat_map(|it| &it.debt).map(|age| age.cents).sum();
        let unpaid: i64 = rows.iter().filter(|row| row.list == PREMIUMS).map(|row| row.amount_cents).sum();
        require(
            debt == unpaid,
            "the debt by age",
            &format!("is {debt}, and the listed premiums are {unpaid}"),
        )?;
        let theirs = self.by_hledger().await;
        let same = theirs.iter().map(|(account, cents)| (account.as_str(), *cents)).eq(balances.clone());
        require(same, "hledger", &format!("reaches {theirs:?}, and not {balances:?}"))
    }

    /// It reads the export by the rules that the manual gives.
    async fn by_hledger(&self) -> BTreeMap<String, i64> {
        let folder = tempfile::tempdir().unwrap();
        let (file, manual) =
            (folder.path().join("journal.csv"), include_str!("../../../../../docs/month-end.md"));
        let export =
            JournalExport { filter: all_through(last_month()), by_day: false, format: JournalFormat::Table };
        self.office.export_journal(&export, &file, &|_, _| ()).await.unwrap();
        let rules = manual.split_once("```rules\n").unwrap().1.split_once("```").unwrap().0;
        std::fs::write(file.with_extension("csv.rules"), rules).unwrap();
        let mut hledger = Command::new("hledger");
        hledger.env("LC_ALL", "C.UTF-8").arg("-f").arg(&file).args([
            "balance",
            "--flat",
            "--no-total",
            "-O",
            "csv",
        ]);
        let output = hledger.output().expect("scripts/prepare --tests installs hledger");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let balance = |(account, amount): (String, String)| {
            (account, amount.trim_end_matches(" EUR").replace('.', "").parse().unwrap())
        };
        csv::Reader::from_reader(&output.stdout[..]).deserialize().map(|row| balance(row.unwrap())).collect()
    }
}
