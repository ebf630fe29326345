//! A store that has gone back in time: what it may have sent without remembering.

use super::{
    calendar::{Instant, Period},
    ids::Position,
    rail::RailName,
    settings::Settings,
    transfer::Transfer,
};
use chrono::TimeDelta;

/// A refund or claim that was lost with its cause has to be entered again. This leaves time for that.
const PAYOUTS_IN_DOUBT_FOR: TimeDelta = TimeDelta::days(90);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restore {
    pub position: Position,
    pub noticed_at: Instant,
    /// The last commit from before the gap.
    pub restored_to: Instant,
    /// The latest period whose premiums may have been sent.
    pub through: Period,
    /// An admin's word on whether any bank file went to the bank in the gap.
    pub bank_files_went_out: Option<bool>,
}

impl Restore {
    /// Whether a transfer may have gone through this rail in the gap, and has not been traced there since.
    fn leaves_in_doubt(&self, transfer: &Transfer, rail: RailName) -> bool {
        let old_enough = match transfer.subject.period() {
            Some(period) => period <= self.through,
            None => transfer.due_at <= self.noticed_at + PAYOUTS_IN_DOUBT_FOR,
        };
        let traced =
            transfer.traced.is_some_and(|(asked, position)| asked == rail && position > self.position);
        old_enough && !traced && (rail.terms().can_be_asked || self.bank_files_went_out != Some(false))
    }
}

impl Settings {
    /// Nothing is sent while it is in doubt.
    pub fn doubts(&self, transfer: &Transfer, rail: RailName) -> bool {
        self.restores.iter().any(|restore| restore.leaves_in_doubt(transfer, rail))
    }

    /// Whether a bank file that was written at this position may have left in a gap.
    pub fn doubts_bank_file(&self, written: Position) -> bool {
        self.restores
            .iter()
            .any(|restore| restore.position > written && restore.bank_files_went_out != Some(false))
    }

    /// Until an admin has said whether bank files went out, a rail that cannot be asked gets nothing.
    pub fn awaits_word_on(&self, rail: RailName) -> bool {
        !rail.terms().can_be_asked
            && self.restores.iter().any(|restore| restore.bank_files_went_out.is_none())
    }
}
