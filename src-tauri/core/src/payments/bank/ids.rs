//! The ids that we give to payments, files and batches, such as `OW7K3M9Q-D1042-X4B2ZP`.
//!
//! The first part marks the store. The number is the position of the request's event, so an id leads back to
//! its attempt without an index. The check covers subject, attempt and time of that request: a store restored
//! from a backup uses positions again, and must not take an older payment for one of its own.

use crate::payments::transfer::Direction;
use engine::{Instant, Position, Settings, Tag};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Without I, L, O and U, which are misread on the telephone.
const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CHECK_LENGTH: usize = 6;

/// What an id names. A file holds one batch, and both are named after their first payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Payment,
    Batch,
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Id {
    pub payout: bool,
    pub request: Position,
    check: u32,
}

impl Id {
    pub fn new(direction: Direction, request: Position, subject: &Tag, attempt: u32, at: Instant) -> Self {
        let check = thirty_bits(&format!("{request} {attempt} {} {subject}", at.timestamp()));
        Self { payout: direction == Direction::PayOut, request, check }
    }

    pub fn direction(self) -> Direction {
        if self.payout { Direction::PayOut } else { Direction::Collect }
    }
}

/// The start of all ids of one store.
#[derive(Clone, Debug)]
pub struct Mark(String);

impl Mark {
    pub fn of(settings: &Settings) -> Self {
        let kind = if settings.rehearsal { "TEST" } else { "OW" };
        Self(format!("{kind}{}-", spelled(thirty_bits(&settings.store_id))))
    }

    pub fn write(&self, level: Level, id: Id) -> String {
        let level = match level {
            Level::Payment => "",
            Level::Batch => "B",
            Level::File => "F",
        };
        let direction = if id.payout { 'P' } else { 'D' };
        format!("{}{level}{direction}{}-{}", self.0, id.request, spelled(id.check))
    }

    /// Whether a text holds this store's mark, even if the rest of the id is cut off.
    pub fn is_in(&self, text: &str) -> bool {
        squeezed(text).contains(&self.0)
    }

    /// Our ids in a field or in free text. Banks change letter case, add prefixes and break lines anywhere.
    pub fn find(&self, text: &str) -> Vec<(Level, Id)> {
        squeezed(text).split(&self.0).skip(1).filter_map(after_mark).collect()
    }

    pub fn payment(&self, text: &str) -> Option<Id> {
        self.only(text, |level| level == Level::Payment)
    }

    /// A file, named by its own id or by that of its batch.
    pub fn file(&self, text: &str) -> Option<Id> {
        self.only(text, |level| level != Level::Payment)
    }

    fn only(&self, text: &str, wanted: fn(Level) -> bool) -> Option<Id> {
        let mut ids = self.find(text).into_iter().filter(|(level, _)| wanted(*level)).map(|(_, id)| id);
        ids.next().filter(|first| ids.all(|id| id == *first))
    }
}

fn squeezed(text: &str) -> String {
    let mut plain = text.to_ascii_uppercase();
    plain.retain(|c| !c.is_whitespace());
    plain
}

fn after_mark(text: &str) -> Option<(Level, Id)> {
    let (level, text) = match text.split_at_checked(1)? {
        ("B", rest) => (Level::Batch, rest),
        ("F", rest) => (Level::File, rest),
        _ => (Level::Payment, text),
    };
    let (direction, text) = text.split_at_checked(1).filter(|(letter, _)| matches!(*letter, "D" | "P"))?;
    let (request, check) = text.split_once('-')?;
    let check = (check.get(..CHECK_LENGTH)?.bytes())
        .try_fold(0, |sum, digit| Some(sum << 5 | DIGITS.iter().position(|&known| known == digit)? as u32))?;
    Some((level, Id { payout: direction == "P", request: request.parse().ok()?, check }))
}

pub fn thirty_bits(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) >> 2
}

fn spelled(bits: u32) -> String {
    (0..CHECK_LENGTH).rev().map(|place| char::from(DIGITS[(bits >> (5 * place)) as usize & 31])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use engine::instant;

    fn mark(store: &str, rehearsal: bool) -> Mark {
        let mut settings = Settings::default();
        (settings.store_id, settings.rehearsal) = (store.into(), rehearsal);
        Mark::of(&settings)
    }

    fn id(request: Position, subject: &str, attempt: u32, at: i64) -> Id {
        Id::new(Direction::Collect, request, &subject.into(), attempt, instant(at))
    }

    #[test]
    fn the_longest_id_fits_a_bank_file_and_reads_back() {
        let (mark, id) = (mark("a", true), id(99_999_999_999_999, "collection:2027-01:P1", 1, 0));
        for level in [Level::Payment, Level::Batch, Level::File] {
            let text = mark.write(level, id);
            assert!(text.len() <= 35 && crate::rails::sepa::party::is_identifier(&text), "{text}");
            assert_eq!(mark.find(&text), [(level, id)]);
        }
    }

    #[test]
    fn an_id_is_found_in_wrapped_lower_case_text() {
        let (mark, id) = (mark("a", false), id(7, "x", 1, 0));
        let text = mark.write(Level::Batch, id).to_lowercase();
        let wrapped = format!("/TRTP/SEPA batch/PREF/{}\n   {}/NRTX/7", &text[..5], &text[5..]);
        assert_eq!((mark.file(&wrapped), mark.payment(&wrapped)), (Some(id), None));
    }

    #[test]
    fn another_store_s_id_is_not_ours() {
        let text = mark("a", false).write(Level::Payment, id(7, "x", 1, 0));
        assert!(!mark("b", false).is_in(&text) && !mark("a", true).is_in(&text));
    }

    #[test]
    fn a_position_used_again_after_a_restore_gives_another_id() {
        for other in [id(7, "y", 1, 0), id(7, "x", 2, 0), id(7, "x", 1, 1)] {
            assert_ne!(other, id(7, "x", 1, 0));
        }
    }
}
