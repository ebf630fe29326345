//! Closing a month, for good.

use super::{MonthEnd, Seen};
use crate::{
    slice::{Office, Operation},
    slices::journal::{Closings, PeriodEvent},
};
use engine::{Context, Decision, Facts, Family, Invalid, Period, Refusal, Result, month_in_words};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub(super) enum CloseRefusal {
    #[error("{0} is not over yet")]
    PeriodNotOver(String),
    #[error("{0} is closed already")]
    PeriodAlreadyClosed(String),
    #[error("the month's figures have changed since they were shown. Nothing was closed. Look at them again")]
    FiguresChanged,
}

impl Refusal for CloseRefusal {}

pub(super) fn require_over(context: &Context, period: Period) -> Result<(), CloseRefusal> {
    match period < Period::of(context.today()) {
        true => Ok(()),
        false => Err(CloseRefusal::PeriodNotOver(month_in_words(period))),
    }
}

fn require_closable(facts: &Facts, period: Period) -> Result<()> {
    match Closings::of(facts)?.closed_at(period) {
        Some(_) => Err(CloseRefusal::PeriodAlreadyClosed(month_in_words(period)).into()),
        None => Ok(require_over(facts, period)?),
    }
}

fn question(month: &MonthEnd) -> Option<String> {
    let obstacles = Vec::from_iter(month.checklist.iter().filter_map(|it| it.obstacle.as_deref()));
    let name = month_in_words(month.period);
    (!obstacles.is_empty())
        .then(|| format!("{name} is not ready, and a close cannot be undone. {}", obstacles.join(" ")))
}

impl Office {
    /// Closes this month and any open one before it. `seen` is the digest of the figures that the person was shown.
    /// While anything stands in the way, they must have `confirmed` it.
    pub async fn close_month(&self, period: Period, seen: Option<&str>, confirmed: bool) -> Result<MonthEnd> {
        self.allow(Operation::CloseMonths)?;
        self.executor.view(|facts| require_closable(facts, period)).await?;
        let Seen { month, through, balances } = self.see_whole_month(period, &|_, _| ()).await?.0;
        if seen.is_some_and(|seen| seen != month.digest) {
            return Err(CloseRefusal::FiguresChanged.into());
        } else if let Some(question) = question(&month).filter(|_| !confirmed) {
            return Err(Invalid::ConfirmationRequired(question).into());
        }
        let close = |facts: &Facts| {
            require_closable(facts, period)?;
            let closed = PeriodEvent::PeriodClosed { period, through, balances: balances.clone() };
            Decision::record([closed.on(&PeriodEvent::subject())])
        };
        self.executor.execute(close).await?;
        Ok(MonthEnd { closes_from: month.closes_from, ..self.whole_month_end(period, &|_, _| ()).await? })
    }
}
