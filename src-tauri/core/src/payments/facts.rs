//! What decisions ask about transfers and rails.

use super::{
    rail::Moment,
    transfer::{Direction, Transfer, TransferEvent},
};
use crate::domain::{DEFAULT_RAIL, KnownRail, PolicyFacts, PolicyId, SubjectIds, rail_named};
use easy_ext::ext;
use engine::{Context, Event, Facts, Invalid, RailName, Result, Settings, Tag};

#[ext(TransferFacts)]
pub impl Facts<'_> {
    fn transfer(&self, subject: &Tag) -> Result<Transfer> {
        Transfer::fold(&self.stream(subject)?)?.ok_or_else(|| Invalid::UnknownId(subject.id()).into())
    }

    fn premiums_of(&self, policy: &PolicyId) -> Result<Vec<Transfer>> {
        self.collections_of(policy)?.iter().filter_map(|stream| Transfer::fold(stream).transpose()).collect()
    }

    fn payouts_of(&self, policy: &PolicyId) -> Result<Vec<Transfer>> {
        let streams = self.concerning(policy)?;
        let payouts = streams.iter().filter(|stream| Direction::of(&stream.tag) == Some(Direction::PayOut));
        payouts.filter_map(|stream| Transfer::fold(stream).transpose()).collect()
    }
}

#[ext(Routing)]
pub impl Context {
    /// The rail for what names none. If the default rail only refunds, a payout to an IBAN needs another.
    fn rail_for(&self, direction: Direction) -> Option<RailName> {
        let pays_out = |rail: &RailName| !rail.terms().only_refunds;
        match direction {
            Direction::Collect => self.default_rail,
            Direction::PayOut => self.default_rail.iter().chain(&self.rails).copied().find(pays_out),
        }
    }

    fn moment(&self) -> Moment {
        Moment { now: self.now, settings: self.settings.clone() }
    }
}

/// The admin's choice, else the only rail there is. The rails that are built into a rehearsal store count
/// only when nothing else is set up.
pub fn default_rail(rails: &[RailName], settings: &Settings) -> Option<RailName> {
    let built_in = |rail: &RailName| settings.rehearsal && rail.comes_with_rehearsals();
    match rails.iter().filter(|rail| !built_in(rail)).collect::<Vec<_>>()[..] {
        _ if !settings.text(&DEFAULT_RAIL).is_empty() => rail_named(settings.text(&DEFAULT_RAIL)).ok(),
        [only] => Some(*only),
        [] => rails.first().copied(),
        _ => None,
    }
}

/// For reactions: each transfer that these events say has failed or come back, as it will be once they are stored.
pub fn set_back(facts: &Facts, decided: &[Event]) -> Result<Vec<Transfer>> {
    use TransferEvent::*;
    let mut transfers: Vec<Transfer> = Vec::new();
    for event in decided {
        let is_setback = matches!(
            event.get(),
            Ok(Some(
                AttemptFailed { .. }
                    | Rejected { .. }
                    | Returned { .. }
                    | ReasonGiven { .. }
                    | PartlyReturned { .. }
            ))
        );
        if is_setback && transfers.iter().all(|known| known.subject != event.subject) {
            transfers.extend(Transfer::fold(&facts.stream(&event.subject)?.followed_by(decided))?);
        }
    }
    Ok(transfers)
}
