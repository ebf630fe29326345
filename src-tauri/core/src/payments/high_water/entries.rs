//! Which entries in a policy's account stand for lost ones. Each stands for one, so that a second charge or credit is
//! not forgotten.

use crate::domain::{AccountEvent, LostAct, LostActs, PolicyId};
use engine::{Event, Facts, Instant, Position, Result};

/// Those that are of the same type as a lost act, and stand for none yet. Oldest first.
pub struct Entries(Vec<Entry>);

struct Entry {
    name: String,
    cents: i64,
    position: Position,
    /// `None` while it is being decided.
    at: Option<Instant>,
}

impl Entries {
    pub fn of(facts: &Facts, policy: &PolicyId, gaps: &[LostActs], decided: &[Event]) -> Result<Self> {
        let mut entries = Vec::new();
        for member in facts.stream(&policy.tag())?.followed_by(decided).of::<AccountEvent>() {
            let (&Event { ref name, position, .. }, entry) = member?;
            if gaps.iter().flat_map(|gap| &gap.acts).any(|act| **name == *act.name) {
                let at = if position == 0 { None } else { Some(facts.stamp(position)?.at) };
                entries.push(Entry { name: name.to_string(), cents: entry.cents(), position, at });
            }
        }
        Ok(Self(entries))
    }

    /// Takes the oldest since the gap began that is like this act, in its amount too if that is known.
    pub fn take(&mut self, act: &LostAct, since: Instant) -> Option<Position> {
        self.take_if(act, since, |cents| act.entry.is_none_or(|(lost, _)| lost == cents))
    }

    pub fn take_of_any_amount(&mut self, act: &LostAct, since: Instant) -> Option<Position> {
        self.take_if(act, since, |_| true)
    }

    fn take_if(&mut self, act: &LostAct, since: Instant, fits: impl Fn(i64) -> bool) -> Option<Position> {
        let is_like = |it: &Entry| it.name == act.name && fits(it.cents) && it.at.is_none_or(|at| at > since);
        self.0.iter().position(is_like).map(|index| self.0.remove(index).position)
    }
}
