//! Who takes which share of a product on a day.

use engine::{Date, likeness};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt, str::FromStr};

pub const RETAINED: &str = "retained";
pub const UNMAPPED: &str = "unmapped";
/// Stands for the policies that name no product.
pub const NO_PRODUCT: &str = "(none)";

/// In millionths of the whole, which holds a percentage with four decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Share(pub i64);

impl Share {
    pub const ALL: Self = Self(1_000_000);

    /// Rounded to the nearest cent in the same way below zero, so that a refund undoes its premium exactly.
    pub fn of(self, cents: i64) -> i64 {
        let whole = i128::from(Self::ALL.0);
        ((i128::from(cents.abs()) * i128::from(self.0) + whole / 2) / whole) as i64 * cents.signum()
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim_end_matches('%').trim().replace(',', ".").parse::<f64>();
        match number.ok().filter(|percent| (0.0..=100.0).contains(percent)) {
            // A spreadsheet holds 50% as 0.5.
            Some(percent) if percent > 0.0 && percent <= 1.0 && !text.ends_with('%') => Err(format!(
                "{text} could be a fraction; write {text}% as text, or {}",
                (percent * 1e6).round() / 1e4
            )),
            Some(percent) => Ok(Self((percent * 1e4).round() as i64)),
            None => Err("must be a percentage from 0 to 100".into()),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0 as f64 / 1e4)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Treaty {
    pub product: String,
    /// Or [`RETAINED`].
    pub reinsurer: String,
    pub share: Share,
    pub commission: Share,
    pub from: Date,
    pub until: Option<Date>,
}

/// A reinsurer's name as ids and files have it. Names that give the same are of one reinsurer.
pub fn slug(reinsurer: &str) -> String {
    let latin = deunicode::deunicode(reinsurer).to_lowercase();
    latin
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

impl Treaty {
    fn is_a_cession(&self) -> bool {
        self.reinsurer != RETAINED && self.share > Share(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Treaties {
    /// By the likeness of the product, and then by reinsurer and first day.
    by_product: BTreeMap<String, BTreeMap<(String, Date), Treaty>>,
    /// Whatever belongs before the first day of any treaty is retained.
    pub first_day: Option<Date>,
}

impl Treaties {
    /// Gives the treaty that it replaces. A reinsurer keeps the spelling that it first had.
    pub fn insert(&mut self, mut treaty: Treaty) -> Option<Treaty> {
        let key = slug(&treaty.reinsurer);
        if let Some(known) = self.all().find(|known| slug(&known.reinsurer) == key) {
            treaty.reinsurer.clone_from(&known.reinsurer);
        }
        self.first_day = Some(self.first_day.map_or(treaty.from, |first| first.min(treaty.from)));
        self.by_product.entry(likeness(&treaty.product)).or_default().insert((key, treaty.from), treaty)
    }

    pub fn all(&self) -> impl Iterator<Item = &Treaty> {
        self.by_product.values().flat_map(BTreeMap::values)
    }

    /// For each reinsurer the row that began last, unless it has ended.
    fn in_force(&self, product: &str, day: Date) -> Vec<&Treaty> {
        let rows = self.by_product.get(&likeness(product)).into_iter().flat_map(BTreeMap::values);
        let mut begun: Vec<&Treaty> = rows.filter(|it| it.from <= day).rev().collect();
        begun.dedup_by_key(|it| &it.reinsurer);
        begun.into_iter().rev().filter(|it| it.until.is_none_or(|until| day <= until)).collect()
    }

    /// The treaties that take a share, or `None` if none knows the product on that day.
    pub fn cessions(&self, product: &str, day: Date) -> Option<Vec<&Treaty>> {
        let rows = self.in_force(product, day);
        let is_known = !rows.is_empty() || self.first_day.is_none_or(|first| day < first);
        is_known.then(|| rows.into_iter().filter(|it| it.is_a_cession()).collect())
    }

    pub fn know(&self, product: &str, (first, last): (Date, Date)) -> bool {
        first.iter_days().take_while(|day| *day <= last).all(|day| self.cessions(product, day).is_some())
    }

    /// Those with a share of anything on any of these days.
    pub fn reinsurers(&self, (first, last): (Date, Date)) -> Vec<&str> {
        let cessions = self.all().filter(|it| it.from <= last);
        let cessions =
            cessions.flat_map(|it| self.cessions(&it.product, it.from.max(first)).unwrap_or_default());
        cessions.map(|it| it.reinsurer.as_str()).collect()
    }

    /// The first day on which more than all of a product is given away. A retained share counts only if no cession
    /// began after it, since a new cession comes out of what was retained.
    pub fn overshared(&self, product: &str) -> Option<(Date, Share)> {
        let mut days: Vec<Date> = self.by_product.get(&likeness(product))?.keys().map(|key| key.1).collect();
        days.sort_unstable();
        days.into_iter().find_map(|day| {
            let rows = self.in_force(product, day);
            let counts = |it: &&&Treaty| it.is_a_cession() || rows.iter().all(|other| other.from <= it.from);
            let sum = Share(rows.iter().filter(counts).map(|it| it.share.0).sum());
            (sum > Share::ALL).then_some((day, sum))
        })
    }

    /// The first day on which these treaties may say something else than earlier ones did.
    pub fn differ_from(&self, earlier: &Self) -> Option<Date> {
        self.all()
            .filter(|treaty| earlier.all().all(|known| known != *treaty))
            .map(|treaty| treaty.from)
            .min()
    }
}

/// Each cession's part of an amount. The parts never come to more than it, and shares of 100% leave no cent over.
pub fn parts(cessions: &[&Treaty], cents: i64) -> Vec<i64> {
    let (mut left, mut given) = (cents, 0);
    let part = |treaty: &&Treaty| {
        given += treaty.share.0;
        let own = treaty.share.of(cents);
        let part = if given == Share::ALL.0 || own.abs() > left.abs() { left } else { own };
        left -= part;
        part
    };
    cessions.iter().map(part).collect()
}
