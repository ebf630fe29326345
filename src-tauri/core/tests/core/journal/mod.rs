//! The journal and the month's figures, through real imports, runs and closes.

mod bank;
mod exports;
mod keeping;
mod tax;

use crate::{support::*, verify::verified};
use owed_core::{
    engine::{Money, Period},
    sheets::{ImportOptions, ImportOutcome},
    slice::{Act, Action, Office, Progress},
    slices::{
        journal::{EntryFilter, JournalRow},
        month_end::{MonthFigures, RollForward, SumRows, Summed},
        policies::PolicyChange,
    },
};

on_both_databases!(
    a_month_rolls_forward_to_the_sum_of_the_accounts,
    what_comes_for_a_closed_month_is_booked_in_the_open_one,
);

const QUIET: Progress = &|_, _| ();

fn period(text: &str) -> Period {
    text.parse().unwrap()
}

async fn import(office: &Office, book: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, book).unwrap();
    let report = office.import_policies(file.path(), &ImportOptions::default(), QUIET).await.unwrap();
    assert_eq!((report.outcome, &report.refused.faults), (ImportOutcome::Imported, &vec![]));
}

async fn act(office: &Office, id: &str, action: Action) {
    office.act(Act { subject: &subject(id), seen: None, action: &action, reason: "Checked" }).await.unwrap();
}

async fn hold(office: &Office, id: &str) {
    office.change_policy(&policy(id), None, &PolicyChange::Hold, "A complaint").await.unwrap();
}

async fn rows(office: &Office, month: &str) -> Vec<JournalRow> {
    office.journal(&EntryFilter::months(period(month), period(month)), None, 1000).await.unwrap().rows
}

/// `2027-01-01 A receivable premium 100.00`
async fn entries(office: &Office, month: &str) -> Vec<String> {
    let in_words = |it: JournalRow| {
        let (amount, policy) = (it.amount().decimal(), it.policy.unwrap_or("-".into()));
        format!("{} {policy} {} {} {amount}", it.date, it.debit, it.credit)
    };
    rows(office, month).await.into_iter().map(in_words).collect()
}

fn sums<'a>(sums: impl IntoIterator<Item = &'a Summed>) -> Vec<String> {
    let filled = sums.into_iter().filter(|it| it.cents != 0);
    filled.map(|it| format!("{} {}", it.label, Money::eur(it.cents).decimal())).collect()
}

fn rolled(it: &RollForward) -> Vec<String> {
    sums([&it.opening].into_iter().chain(&it.lines).chain([&it.closing]))
}

/// The figures in euros, once each has been found to be the sum of the rows that it leads to.
async fn figures(office: &Office, month: &str) -> MonthFigures {
    let figures = office.month_end(period(month)).await.unwrap().figures.remove(0);
    let accounts =
        [&figures.receivables, &figures.bank].into_iter().chain(&figures.transit).chain(&figures.others);
    let mut all = Vec::from_iter(
        figures.debt.iter().chain([&figures.rest]).chain(&figures.unmatched).map(|it| (it, None)),
    );
    for it in accounts {
        assert_eq!(it.opening.cents + it.lines.iter().map(|line| line.cents).sum::<i64>(), it.closing.cents);
        all.extend(
            [&it.opening, &it.closing]
                .into_iter()
                .chain(&it.lines)
                .map(|sum| (sum, Some(it.account.to_string()))),
        );
    }
    all.extend(figures.tax.iter().map(|line| (&line.tax, Some("tax".into()))));
    for (sum, account) in all {
        let cents: i64 = match &sum.rows {
            SumRows::Items { filter } => office
                .open_items(filter, None, 1000)
                .await
                .unwrap()
                .rows
                .iter()
                .map(|it| it.amount.cents)
                .sum(),
            SumRows::Entries { filter } => {
                let signed = |it: &JournalRow| {
                    if Some(&it.debit) == account.as_ref() { it.amount_cents } else { -it.amount_cents }
                };
                office.journal(filter, None, 1000).await.unwrap().rows.iter().map(signed).sum()
            }
        };
        assert_eq!(cents.abs(), sum.cents.abs(), "{sum:?}");
    }
    figures
}

const BOOK: &str = "policy_id,holder,premium,starts_on
A,Ada Example,100,2027-01-01
B,Ben Sample,50,2027-01-01
C,Cy Specimen,30,2027-01-01";

/// A pays. B and C are on hold, so their premiums stay unpaid.
async fn after_january_s_run(database: Database) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    import(&office, BOOK).await;
    hold(&office, "B").await;
    hold(&office, "C").await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office
}

async fn a_month_rolls_forward_to_the_sum_of_the_accounts(database: Database) {
    let office = after_january_s_run(database).await;
    assert_eq!(
        entries(&office, "2027-01").await,
        [
            "2027-01-01 A receivable premium 100.00",
            "2027-01-01 B receivable premium 50.00",
            "2027-01-01 C receivable premium 30.00",
            "2027-01-01 A transit:rehearsal receivable 100.00",
        ]
    );
    office.work_at("2027-02-01T06:00:00Z").await;
    office.clock.set(at("2027-02-10T12:00:00Z"));
    import(&office, "policy_id,premium,effective_from\nA,110,2027-01-01\nB,40,2027-01-01").await;
    let february = figures(&office, "2027-02").await;
    assert_eq!(
        rolled(&february.receivables),
        [
            "Opening balance 80.00",
            "Billed 200.00",
            "Credited, waived or cancelled -20.00",
            "Collected -100.00",
            "Closing balance 160.00"
        ]
    );
    assert_eq!(sums(&february.debt), ["Up to 30 days 70.00", "31 to 60 days 70.00"]);
    assert_eq!((february.rest.cents, february.transit[0].closing.cents), (2000, 20_000));
    assert_eq!(sums(&figures(&office, "2027-01").await.debt), ["Up to 30 days 80.00"]);
    for (month, last_day) in [("2027-01", "2027-01-31"), ("2027-02", "2027-02-28")] {
        let mut balances = 0;
        for id in ["A", "B", "C"] {
            balances += office.account(&policy(id), last_day.parse().ok()).await.unwrap().balance_cents;
        }
        assert_eq!(balances, figures(&office, month).await.receivables.closing.cents);
    }
    let numbers = [rows(&office, "2027-01").await, rows(&office, "2027-02").await].concat();
    assert!(numbers.iter().map(|row| row.number).eq(1..=12));
    verified(&office).await;
}

async fn what_comes_for_a_closed_month_is_booked_in_the_open_one(database: Database) {
    let office = after_january_s_run(database).await;
    import(&office, "policy_id,holder,premium,starts_on\nD,Di Example,20,2026-06-01").await;
    let (january, code) =
        (period("2027-01"), |outcome: owed_core::engine::Result<_>| outcome.map(drop).unwrap_err().code);
    office.clock.set(at("2027-01-31T23:59:59Z"));
    assert_eq!(code(office.close_month(january, None, true).await), "PeriodNotOver");

    office.work_at("2027-03-02T12:00:00Z").await;
    let question = office.close_month(january, None, false).await.unwrap_err();
    assert!(question.message.contains("To bill or not: 1, for 20.00 EUR."), "{question}");
    let closed = office.close_month(january, None, true).await.unwrap();
    let before = rows(&office, "2027-01").await;
    assert_eq!(code(office.close_month(january, None, true).await), "PeriodAlreadyClosed");
    assert_eq!(code(office.close_month(period("2026-12"), None, true).await), "PeriodAlreadyClosed");

    office.set_setting("time-zone", "Pacific/Honolulu").await.unwrap();
    import(&office, "policy_id,premium,effective_from\nB,10,2027-01-01").await;
    office.rebuild(QUIET).await.unwrap();
    assert_eq!(rows(&office, "2027-01").await, before);
    assert_eq!(office.month_end(january).await.unwrap().digest, closed.digest);
    verified(&office).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_run_that_starts_after_its_month_is_closed_is_booked_late_and_says_so() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    import(&office, BOOK).await;
    hold(&office, "A").await;
    office.clock.set(at("2027-02-01T01:00:00Z"));
    let question = office.close_month(period("2027-01"), None, false).await.unwrap_err();
    assert!(question.message.contains("Runs not started or still billing: 1."), "{question}");
    office.close_month(period("2027-01"), None, true).await.unwrap();
    office.work_at("2027-02-01T02:00:00Z").await;

    assert_eq!(rows(&office, "2027-01").await, []);
    let late = rows(&office, "2027-02").await.remove(0);
    assert_eq!((late.date.to_string(), late.belongs_on), ("2027-02-01".into(), "2027-01-01".parse().ok()));
    assert_eq!(late.text, "Premium for January 2027 (belongs to 1 Jan 2027, in a closed month)");
    let february = figures(&office, "2027-02").await;
    assert_eq!((february.late.count, february.late.cents), (Some(3), 18_000));
    assert_eq!(sums(&february.debt), ["31 to 60 days 100.00"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_cancellation_takes_back_what_was_billed_even_ahead_and_its_refund_clears_the_account() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let book = "policy_id,holder,premium,starts_on,collection_day,cooling_off_ends_on\n\
                A,Ada Example,100,2027-01-01,15,2027-03-01";
    import(&office, book).await;
    for now in
        ["2027-01-01T06:00:00Z", "2027-01-15T06:00:00Z", "2027-02-01T06:00:00Z", "2027-02-03T12:00:00Z"]
    {
        office.work_at(now).await;
    }
    office.cancel_policy(&policy("A"), None, "By letter").await.unwrap();
    office.work_at("2027-02-04T12:00:00Z").await;
    assert_eq!(
        entries(&office, "2027-02").await,
        [
            "2027-02-15 A receivable premium 100.00",
            "2027-02-03 A premium receivable 100.00",
            "2027-02-15 A premium receivable 100.00",
            "2027-02-04 A receivable transit:rehearsal 100.00",
        ]
    );
    let february = figures(&office, "2027-02").await;
    assert_eq!(
        (february.receivables.closing.cents, sums(&february.debt), february.rest.cents),
        (0, vec![], 0)
    );
    assert_eq!(office.account(&policy("A"), "2027-02-03".parse().ok()).await.unwrap().balance_cents, -10_000);
}
