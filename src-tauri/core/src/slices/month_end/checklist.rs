//! What stands in the way of closing a month. None of it forbids a close: what it later brings is booked in the open
//! month.

use super::figures::{Books, MonthFigures, RollForward, SumRows};
use crate::{
    domain::{KnownRail, KnownRestores},
    payments::DISCREPANCIES,
    slices::{
        journal::LedgerAccount,
        runs::{ARRIVALS, RUNS},
    },
};
use engine::{
    Context, Money, Period, Tally, day_in_words,
    store::{Filter, Total, tally},
};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    pub title: &'static str,
    /// What is amiss, if anything is.
    pub obstacle: Option<String>,
    /// Where to put it right, or else the rows that show it.
    pub list: Option<Filter>,
    pub rows: Option<SumRows>,
}

impl Checkpoint {
    fn new(title: &'static str, obstacle: Option<String>) -> Self {
        Self { title, obstacle, list: None, rows: None }
    }
}

pub(super) fn checklist(
    context: &Context,
    totals: &[Total],
    books: &Books,
    figures: &[MonthFigures],
) -> Vec<Checkpoint> {
    let period = books.period;
    let listed = |title, filter: Filter, words: fn(Tally) -> String| {
        let chosen = filter.choose(totals, context.now);
        let found = tally(chosen.iter().filter(|total| total.bucket.period.is_none_or(|own| own <= period)));
        Checkpoint { list: Some(filter), ..Checkpoint::new(title, (found.count > 0).then(|| words(found))) }
    };
    let on = |list| Filter { lists: vec![list], ..Filter::default() };
    let mut checklist = vec![
        listed("Every run has billed", on(RUNS), |it| {
            format!("Runs not started or still billing: {}.", it.count)
        }),
        listed("No cover waits for a decision", on(ARRIVALS), |it| {
            format!("To bill or not: {}, for {}.", it.count, it.amounts())
        }),
        listed(
            "No statement is missing, and no money is in doubt",
            Filter { lists: vec![DISCREPANCIES], ..Filter::cases() },
            |it| format!("Open cases: {}, for {}.", it.count, it.amounts()),
        ),
    ];
    checklist.extend(bank(books, figures));
    let restore = context.settings.restores().iter().rfind(|restore| {
        let [from, to] =
            [restore.restored_to, restore.noticed_at].map(|at| Period::of(context.settings.day(at)));
        from <= period.plus(1) && to >= period
    });
    checklist.extend(restore.map(|restore| {
        let day = day_in_words(context.settings.day(restore.restored_to));
        let words = format!(
            "The store went back to {day}. Entries since then have new numbers, so replace their exports."
        );
        Checkpoint::new("No restore has changed the journal", Some(words))
    }));
    checklist
}

/// Nothing, for an insurer whose bank account Owed never sees.
fn bank(books: &Books, figures: &[MonthFigures]) -> Vec<Checkpoint> {
    let by_file = |account| matches!(account, LedgerAccount::Transit(rail) if rail.goes_by_file());
    let uses_the_bank = |it: &&MonthFigures| {
        it.bank_check.is_some()
            || !it.bank.lines.is_empty()
            || it.transit.iter().any(|it| by_file(it.account))
    };
    let figures = Vec::from_iter(figures.iter().filter(uses_the_bank));
    if figures.is_empty() {
        return Vec::new();
    }
    let short = figures.iter().find_map(|it| {
        match books.stated.iter().find(|stated| stated.currency == it.currency) {
            Some(stated) if stated.reaches_the_end => None,
            Some(stated) => Some(format!("The latest is the bank's {}.", stated.name)),
            None => Some("No statement with a balance has been imported up to then.".into()),
        }
    });
    // A figure that must be nothing, with its rows.
    let nothing = |title, words: &str, of: &dyn Fn(&MonthFigures) -> Option<(i64, SumRows)>| {
        let found = figures
            .iter()
            .filter_map(|it| of(it).map(|(cents, rows)| (Money::new(cents, it.currency), rows)));
        let found = Vec::from_iter(found.filter(|(amount, _)| amount.cents != 0));
        let amounts = Tally::from_iter(found.iter().map(|(amount, _)| *amount)).amounts();
        let rows = found.into_iter().next().map(|(_, rows)| rows);
        Checkpoint {
            obstacle: rows.is_some().then(|| format!("{words}: {amounts}.")),
            rows,
            list: None,
            title,
        }
    };
    let agreement = nothing("The journal agrees with the bank's balance", "Unexplained", &|it| {
        Some((it.bank_check.as_ref()?.unexplained_cents, it.bank.closing.rows.clone()))
    });
    let mut checks = vec![
        Checkpoint::new("Statements reach the end of the month", short),
        nothing("Owed's payments agree with what the bank booked", "Left in transit", &|it| {
            // What an earlier month left there, such as a fee that the bank booked apart, is not in this one's way.
            let RollForward { opening, closing, .. } = it.transit.iter().find(|it| by_file(it.account))?;
            (closing.cents != opening.cents).then(|| (closing.cents, closing.rows.clone()))
        }),
        nothing("Every receipt is matched", "Unmatched", &|it| {
            let closing = &it.others.iter().find(|it| it.account == LedgerAccount::Unmatched)?.closing;
            Some((-closing.cents, closing.rows.clone()))
        }),
    ];
    checks.extend(figures.iter().any(|it| it.bank_check.is_some()).then_some(agreement));
    checks
}
