//! What the insurer's account shows of one attempt: its booking, its return, and a return that was taken back.
//!
//! One movement of money is often shown twice, in a notification and in a statement, and files come again and out of
//! order. So each sighting is kept, and what they add up to is worked out afresh from all of them.

use crate::domain::SubjectIds;
use chrono_tz::Tz;
use engine::{BY_WORKER, Date, Family, Kind, Position, Result, Stream, Tag, day_in_words};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// `request` is the position of the attempt's request.
pub fn subject(request: Position) -> Tag {
    Tag::new("bankentry", &request.to_string())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    Booked,
    Returned,
    ReturnTakenBack,
}

/// Where a movement of money was reported. Nothing else tells two equal movements apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sighting {
    pub booked_on: Option<Date>,
    /// In a notification, and not in a statement. A bank may give one movement another reference in each.
    pub notified: bool,
    /// A digest of the bank's reference, where it gives a real one.
    pub reference: Option<String>,
    /// How many identical movements come before it in the same message.
    pub earlier: u32,
}

impl Sighting {
    pub fn has_reference_of(&self, other: &Self) -> bool {
        self.reference.is_some() && self.reference == other.reference
    }

    pub fn is_told_apart_from(&self, other: &Self) -> bool {
        let references = self.reference.as_ref().zip(other.reference.as_ref());
        self.notified == other.notified && references.is_some_and(|(one, other)| one != other)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BankEntry {
    pub movement: Movement,
    pub seen: Sighting,
    /// The import that showed it first.
    pub statement: Tag,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BankEntryEvent {
    BankEntryRecorded { payment: Tag, entry: BankEntry },
}

impl Family for BankEntryEvent {
    const KINDS: &'static [Kind] = &[Kind::new("BankEntryRecorded", &["bankentry"], BY_WORKER)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::BankEntryRecorded { payment, entry } = self;
        let what = match entry.movement {
            Movement::Booked => "booked",
            Movement::Returned => "returned",
            Movement::ReturnTakenBack => "took back the return of",
        };
        let day = entry.seen.booked_on.map(|day| format!(" on {}", day_in_words(day))).unwrap_or_default();
        format!("The bank {what} {}{day}.", payment.id())
    }
}

/// Whether an entry that names no payment shows a movement that is on record for this attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    Yes,
    Perhaps,
    No,
}

#[derive(Debug, Default)]
pub struct Entries(pub Vec<BankEntry>);

impl Entries {
    pub fn fold(stream: &Stream) -> Result<Self> {
        let entries = stream.of().map(|member| {
            let BankEntryEvent::BankEntryRecorded { entry, .. } = member?.1;
            Ok(entry.clone())
        });
        entries.collect::<Result<_>>().map(Self)
    }

    /// Says whether it is new.
    pub fn add(&mut self, entry: &BankEntry) -> bool {
        let new = self.of(entry.movement).all(|known| known.seen != entry.seen);
        self.0.extend(new.then(|| entry.clone()));
        new
    }

    pub fn of(&self, movement: Movement) -> impl Iterator<Item = &BankEntry> {
        self.0.iter().filter(move |entry| entry.movement == movement)
    }

    /// How often the movement happened. Notifications and statements overlap, so the higher of their counts is used.
    pub fn times(&self, movement: Movement) -> i64 {
        let in_view = |notified| {
            let mut days: BTreeMap<Option<Date>, (u32, BTreeSet<&String>)> = BTreeMap::new();
            for seen in self.of(movement).map(|entry| &entry.seen).filter(|seen| seen.notified == notified) {
                let (together, references) = days.entry(seen.booked_on).or_default();
                *together = (seen.earlier + 1).max(*together);
                references.extend(&seen.reference);
            }
            let count =
                |(together, references): &(u32, BTreeSet<_>)| references.len().max(*together as usize);
            let undated = days.remove(&None).map_or(0, |day| count(&day));
            days.values().map(count).sum::<usize>().max(undated) as i64
        };
        in_view(true).max(in_view(false))
    }

    /// Bookings less returns: 1 if paid, 0 if returned, and anything else is the bank's mistake. A return implies a
    /// booking, whose statement may be missing or show only a sum.
    pub fn balance(&self) -> i64 {
        use Movement::*;
        let last_day = |movement| self.of(movement).filter_map(|entry| entry.seen.booked_on).max();
        let returned_since =
            last_day(Returned) > last_day(ReturnTakenBack) && last_day(ReturnTakenBack).is_some();
        let returns = (self.times(Returned) - self.times(ReturnTakenBack)).max(returned_since.into());
        self.times(Booked).max(1) - returns
    }

    /// A statement lists all of a day's movements. So if a notification has shown this attempt's return and the
    /// statement does not name it, the statement's return without an id on that day is the same one.
    pub fn repeated_by(&self, BankEntry { movement, seen, statement }: &BankEntry) -> Repeats {
        let that_day = self.of(*movement).filter(|known| known.seen.booked_on == seen.booked_on);
        let (same_view, other_view): (Vec<_>, Vec<_>) =
            that_day.partition(|known| known.seen.notified == seen.notified);
        let other_files = || same_view.iter().filter(|known| known.statement != *statement);
        if (same_view.is_empty() && !other_view.is_empty())
            || other_files().any(|known| known.seen.has_reference_of(seen))
        {
            Repeats::Yes
        } else if other_files().any(|known| !known.seen.is_told_apart_from(seen)) {
            Repeats::Perhaps
        } else {
            Repeats::No
        }
    }
}

/// An entry that undoes a payment, or undoes its return, without saying which payment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReturnEntry {
    /// Money came into the insurer's account.
    pub credit: bool,
    pub reversal: bool,
    pub cents: i64,
    /// It may or may not be part of `cents`.
    pub fee: i64,
    /// The bank's reason code, or empty.
    pub code: String,
    pub seen: Sighting,
}
