//! Month end: what stands in the way of closing a month, its figures, and closing it. All figures come from the
//! journal's running totals, so they take no longer for a million policies than for ten.

mod checklist;
mod close;
mod demo;
mod figures;
mod items;
mod statements;
mod workbook;

pub use checklist::Checkpoint;
pub use figures::{BankCheck, MonthFigures, RollForward, SumRows, Summed, TaxLine};
pub use items::{OpenItem, OpenItems};

use crate::{
    slice::{
        Office, Operation, Progress, Slice,
        demo::{Chapter, Scene},
    },
    slices::journal::{AccountBalance, Closings, EntryFilter, Journal, LedgerAccount},
};
use engine::{Facts, Instant, Period, Position, Result};
use figures::Books;
use serde::Serialize;
use sha2::{Digest, Sha256};
use statements::Stated;

pub static SLICE: Slice = Slice {
    demo: &[Chapter { scene: Scene::LastDays, act: |stage| Box::pin(demo::close_the_older_months(stage)) }],
    ..Slice::NOTHING
};

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct MonthClosed {
    pub at: Instant,
    pub by: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct MonthEnd {
    pub period: Period,
    pub closed: Option<MonthClosed>,
    /// Why it cannot be closed at all, while it is open.
    pub why_not_close: Option<String>,
    /// The first of the open months that closing it would close too.
    pub closes_from: Option<Period>,
    /// How many events the journal has still to book. While there are any, no figures are given.
    pub events_behind: i64,
    /// Empty once it is closed.
    pub checklist: Vec<Checkpoint>,
    /// For each currency that has an entry up to its end.
    pub figures: Vec<MonthFigures>,
    /// The month's whole journal.
    pub entries: EntryFilter,
    /// Changes with any figure. A close that is given it fixes just these figures.
    pub digest: String,
}

/// A month's view, with what a close records of it.
struct Seen {
    month: MonthEnd,
    through: Position,
    balances: Vec<AccountBalance>,
}

impl Office {
    /// It books what has just happened. If much has, [`Self::keep_journal`] must come first.
    pub async fn month_end(&self, period: Period) -> Result<MonthEnd> {
        Ok(self.see_month(period).await?.0.month)
    }

    /// As [`Self::month_end`], however much there is to book first.
    pub async fn whole_month_end(&self, period: Period, progress: Progress<'_>) -> Result<MonthEnd> {
        Ok(self.see_whole_month(period, progress).await?.0.month)
    }

    async fn see_whole_month(&self, period: Period, progress: Progress<'_>) -> Result<(Seen, Journal)> {
        loop {
            match self.see_month(period).await? {
                (seen, journal) if seen.month.events_behind == 0 => return Ok((seen, journal)),
                behind => drop(behind),
            }
            self.keep_journal(progress).await?;
        }
    }

    /// The journal comes with it, so that rows can be read as of the same moment.
    async fn see_month(&self, period: Period) -> Result<(Seen, Journal)> {
        self.allow(Operation::SeeReports)?;
        let (context, head) = (self.executor.context().await?, self.store().head().await?.position);
        let closings = self.executor.view(Closings::of).await?;
        let closed_at = closings.closed_at(period);
        let events_behind = self.keep_journal_if_quick(closed_at.unwrap_or(head)).await?;
        let mut journal = Journal::open(self.store()).await?;
        let through = closed_at.unwrap_or(journal.cursor.position);
        let look = |facts: &Facts| {
            let stamp = closed_at.map(|position| facts.stamp(position)).transpose()?;
            let closed = stamp.map(|stamp| MonthClosed { at: stamp.at, by: stamp.actor.clone() });
            Ok((closed, Stated::of(facts, period, through)?))
        };
        let (closed, stated) = self.executor.view(look).await?;
        let books = read_books(&mut journal, period, stated).await?;
        let figures = if events_behind == 0 { books.figures(&context.settings) } else { Vec::new() };
        let checklist = match closed.is_none() && events_behind == 0 {
            true => checklist::checklist(&context, &self.store().totals().await?, &books, &figures),
            false => Vec::new(),
        };
        let first_open = closings.latest().map(|last| last.plus(1)).or(books.first_month);
        let digest = Sha256::digest(serde_json::to_vec(&figures).expect("figures are plain data"));
        let month = MonthEnd {
            period,
            why_not_close: close::require_over(&context, period).err().map(|why| why.to_string()),
            closes_from: first_open.filter(|first| *first < period),
            closed,
            events_behind,
            checklist,
            figures,
            entries: EntryFilter::months(period, period),
            digest: hex::encode(digest),
        };
        Ok((Seen { month, through, balances: books.closing }, journal))
    }
}

async fn read_books(journal: &mut Journal, period: Period, mut stated: Vec<Stated>) -> Result<Books> {
    let (eve, last_day) = (period.plus(-1).day(31), period.day(31));
    for stated in &mut stated {
        stated.compare_with(&journal.balances(stated.on, last_day).await?);
    }
    Ok(Books {
        period,
        first_month: journal.first_month().await?,
        opening: journal.balances(eve, eve).await?,
        closing: journal.balances(last_day, last_day).await?,
        days: journal.days(&EntryFilter::months(period, period)).await?,
        debts: journal.ages(LedgerAccount::Receivable, period).await?,
        unmatched: journal.ages(LedgerAccount::Unmatched, period).await?,
        stated,
    })
}
