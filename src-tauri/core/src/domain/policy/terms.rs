//! What a policy costs and when it is in force.

use super::{instalment::Cover, rates::Rate, tax::Tax};
use chrono::{Datelike, Days};
use chrono_tz::Tz;
use engine::{Currency, Date, Instant, Money, Period, RailName, end_of_day};
use serde::{Deserialize, Serialize};

pub const COOLING_OFF_DAYS: u64 = 30;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Frequency {
    #[default]
    Monthly,
    Quarterly,
    HalfYearly,
    Yearly,
}

impl Frequency {
    pub fn months(self) -> i32 {
        match self {
            Self::Monthly => 1,
            Self::Quarterly => 3,
            Self::HalfYearly => 6,
            Self::Yearly => 12,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    /// Per instalment.
    pub premium_cents: i64,
    pub currency: Currency,
    pub frequency: Frequency,
    pub starts_on: Date,
    /// The last day of cover that was paid outside Owed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid_until: Option<Date>,
    /// The last day of cover.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends_on: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cooling_off_ends_on: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub product: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rail: Option<RailName>,
    /// Without one, a premium is due with its run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub collection_day: Option<CollectionDay>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tax: Option<Box<Tax>>,
}

impl Terms {
    /// A monthly policy with nothing else said about it.
    pub fn new(premium: Money, starts_on: Date) -> Self {
        Self {
            premium_cents: premium.cents,
            currency: premium.currency,
            frequency: Frequency::Monthly,
            starts_on,
            paid_until: None,
            ends_on: None,
            cooling_off_ends_on: None,
            product: None,
            rail: None,
            collection_day: None,
            tax: None,
        }
    }

    pub fn premium(&self) -> Money {
        Money::new(self.premium_cents, self.currency)
    }

    pub fn yearly_premium(&self) -> Money {
        Money::new(self.premium_cents * i64::from(12 / self.frequency.months()), self.currency)
    }

    pub fn rate(&self) -> Rate {
        Rate { premium_cents: self.premium_cents, frequency: self.frequency }
    }

    /// When the cooling-off window closes, unless it has already.
    pub fn window_closes_at(&self, zone: Tz, now: Instant) -> Option<Instant> {
        Some(end_of_day(zone, self.last_cooling_off_day())).filter(|closes_at| *closes_at > now)
    }

    /// The last day on which a notice of cancellation may be received.
    pub fn last_cooling_off_day(&self) -> Date {
        self.cooling_off_ends_on.unwrap_or(self.starts_on + Days::new(COOLING_OFF_DAYS))
    }
}

/// What the book says of the terms that a person can overrule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BookTerms {
    pub premium: Money,
    pub frequency: Frequency,
    pub effective_from: Option<Date>,
    pub starts_on: Date,
    pub paid_until: Option<Date>,
    pub collection_day: Option<CollectionDay>,
}

impl BookTerms {
    pub fn of(terms: &Terms, effective_from: Option<Date>) -> Self {
        let Terms { frequency, starts_on, paid_until, collection_day, .. } = *terms;
        Self { premium: terms.premium(), frequency, effective_from, starts_on, paid_until, collection_day }
    }

    pub fn applied_to(&self, terms: &Terms) -> Terms {
        let Self { premium, frequency, starts_on, paid_until, collection_day, .. } = *self;
        let (premium_cents, currency) = (premium.cents, premium.currency);
        Terms { premium_cents, currency, frequency, starts_on, paid_until, collection_day, ..terms.clone() }
    }
}

/// When in the month a policy's premiums are due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CollectionDay {
    /// From 1 to 31. A shorter month has its last day.
    Day(u32),
    /// The day on which the instalment starts.
    Start,
}

impl CollectionDay {
    /// Nothing is due before its run, so a day of the month that has passed by then is that of the next month.
    pub fn due_on(self, period: Period, run_day: Date, cover: Option<Cover>) -> Date {
        match self {
            Self::Day(day) if Period::of(run_day) == period && day < run_day.day() => period.plus(1).day(day),
            Self::Day(day) => period.day(day).max(run_day),
            Self::Start => cover.map_or(run_day, |cover| cover.from.max(run_day)),
        }
    }
}

impl std::str::FromStr for CollectionDay {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.trim().parse() {
            Ok(day @ 1..=31) => Ok(Self::Day(day)),
            _ if text.trim().eq_ignore_ascii_case("start") => Ok(Self::Start),
            _ => Err("must be a day of the month from 1 to 31, or start"),
        }
    }
}

impl std::fmt::Display for CollectionDay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Day(day) => day.fmt(f),
            Self::Start => f.write_str("start"),
        }
    }
}
