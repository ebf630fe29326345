//! Closed months. Whatever comes later for one of them is booked in the first open month.

use super::accounts::LedgerAccount;
use chrono_tz::Tz;
use engine::{
    BY_SUPERVISOR, Date, Facts, Family, Kind, Money, Period, Position, Result, Tag, month_in_words,
};
use serde::{Deserialize, Serialize};

/// Above zero it is a debit balance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountBalance {
    pub account: LedgerAccount,
    pub amount: Money,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum PeriodEvent {
    /// It closes every earlier month too. The balances are those at its end, by the events up to `through`.
    PeriodClosed { period: Period, through: Position, balances: Vec<AccountBalance> },
}

impl Family for PeriodEvent {
    const KINDS: &'static [Kind] = &[Kind::new("PeriodClosed", &["periods"], BY_SUPERVISOR)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::PeriodClosed { period, .. } = self;
        format!("The journal was closed up to the end of {}.", month_in_words(*period))
    }
}

impl PeriodEvent {
    pub fn subject() -> Tag {
        Tag::from("periods")
    }
}

/// Each closed month with the position of its closing, the oldest first.
#[derive(Clone, Debug, Default)]
pub struct Closings(Vec<(Position, Period)>);

impl Closings {
    pub fn of(facts: &Facts) -> Result<Self> {
        let closings = facts
            .stream(&PeriodEvent::subject())?
            .of()
            .map(|member| {
                let (event, PeriodEvent::PeriodClosed { period, .. }) = member?;
                Ok((event.position, *period))
            })
            .collect::<Result<_>>();
        closings.map(Self)
    }

    /// Where a month was closed, by itself or with a later one.
    pub fn closed_at(&self, period: Period) -> Option<Position> {
        self.0.iter().find(|(_, last)| *last >= period).map(|(position, _)| *position)
    }

    pub fn latest(&self) -> Option<Period> {
        self.0.last().map(|(_, period)| *period)
    }

    /// The day on which the event at this position books what belongs on a day.
    pub(super) fn booking_day(&self, position: Position, day: Date) -> Date {
        let closed = self.0.iter().rfind(|(closed, _)| *closed < position);
        closed.map_or(day, |(_, period)| day.max(period.plus(1).day(1)))
    }
}
