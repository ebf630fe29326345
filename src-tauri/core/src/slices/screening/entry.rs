//! One person, company or ship on a sanctions list.

use chrono::Datelike;
use engine::Date;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Lists often get a birth date slightly wrong, so only the year counts, and with this much room.
const YEARS_OF_DOUBT: i32 = 1;
const YEARS_OF_DOUBT_IF_APPROXIMATE: i32 = 5;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    pub names: Vec<String>,
    /// Nicknames that the list itself calls unreliable. A hit shows them, and they raise none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub weak_names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub births: Vec<Birth>,
}

/// A birth date as the list gives it, and the first and last year that it allows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Birth(pub String, i32, i32);

impl Birth {
    /// Takes any way of writing a date, a year or a range, as long as its years have four digits.
    pub fn read(text: &str, is_approximate: bool) -> Option<Self> {
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() == 4);
        let years: Vec<i32> = numbers.filter_map(|digits| digits.parse().ok()).collect();
        // A year such as 1343 is of the Islamic calendar, whose years are 3% shorter, or of the Persian one.
        let (first, last) = (*years.iter().min()?, *years.iter().max()?);
        let first = if first < 1500 { 621 + first * 97 / 100 } else { first };
        let last = if last < 1500 { 622 + last } else { last };
        let (about, doubt) = match is_approximate {
            true => ("about ", YEARS_OF_DOUBT_IF_APPROXIMATE),
            false => ("", YEARS_OF_DOUBT),
        };
        Some(Self(format!("{about}{}", text.trim()), first - doubt, last + doubt))
    }
}

impl Entry {
    /// A birth date that is missing on either side rules nobody out.
    pub fn may_be_born_on(&self, day: Option<Date>) -> bool {
        let fits = |day: Date| self.births.iter().any(|birth| (birth.1..=birth.2).contains(&day.year()));
        // Exports write 0000-00-00, 1900-01-01 or 9999-12-31 for a date that nobody knows.
        let is_unknown = |birth: &Birth| birth.2 <= 1902 || birth.1 > 2100;
        self.births.is_empty()
            || self.births.iter().any(is_unknown)
            || day.filter(|day| (1902..=2100).contains(&day.year())).is_none_or(fits)
    }

    pub fn add_name(&mut self, name: &str, is_weak: bool) {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let names = if is_weak { &mut self.weak_names } else { &mut self.names };
        names.extend((!name.is_empty()).then_some(name));
    }

    /// Puts it in one order, so that a list which is only sorted anew has not changed.
    pub fn tidy(&mut self) {
        if self.names.is_empty() {
            self.names = std::mem::take(&mut self.weak_names);
        }
        for names in [&mut self.names, &mut self.weak_names] {
            names.sort_unstable();
            names.dedup();
        }
        self.births.sort_unstable();
        self.births.dedup();
    }
}

pub fn digest(of: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(serde_json::to_vec(of).expect("entries are plain data"))[..12])
}
