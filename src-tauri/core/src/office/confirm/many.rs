//! The money of an act on many rows. Each row's share is noted when it is planned, and must be the same when it is done.

use super::{
    ConfirmRefusal,
    after::After,
    money::{Movement, movements},
};
use crate::{domain::SubjectIds, payments::Direction};
use engine::{Event, Facts, Guard, RecordId, Result, Tag};
use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

/// A plan names this many premiums or payouts of each kind, and gives the months and total of them all.
const LINES_MAX: usize = 3;

/// What acting on one row does to money, on that row and on any that it releases.
pub struct Share {
    movements: Vec<Movement>,
    /// The records of the accounts that it would move from or to.
    accounts: Vec<RecordId>,
}

impl Share {
    /// Reads the names of the holders only if `named`.
    pub fn of(facts: &Facts, events: &[Event], named: bool) -> Result<Self> {
        let (after, mut accounts) = (After::new(facts, events)?, Vec::new());
        let movements = movements(&after, if named { LINES_MAX } else { 0 })?;
        for subject in
            after.subjects().filter(|subject| !movements.is_empty() && Direction::of(subject).is_some())
        {
            let policy = subject.policy().map(|policy| after.policy(&policy)).transpose()?.flatten();
            accounts.extend(match policy {
                Some(policy) => Some(policy.record),
                None => after.transfer(subject)?.and_then(|payout| payout.account),
            });
        }
        Ok(Self { movements, accounts })
    }

    /// Only comparable within this process, which is also as long as a plan lives.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for Movement { title, total, months, .. } in &self.movements {
            (title, total.count, total.amounts(), months).hash(&mut hasher);
        }
        self.accounts.hash(&mut hasher);
        hasher.finish()
    }

    pub fn add_to(self, all: &mut Vec<Movement>) {
        for movement in self.movements {
            let Some(sum) = all.iter_mut().find(|sum| sum.title == movement.title) else {
                all.push(movement);
                continue;
            };
            sum.total.merge(&movement.total);
            sum.months.extend(movement.months);
            sum.lines.extend(movement.lines);
            sum.lines.truncate(LINES_MAX);
        }
    }
}

/// The digest of each row's planned share.
pub struct AsPlanned(pub HashMap<Tag, u64>);

impl Guard for AsPlanned {
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>> {
        let events = decide()?;
        match events.iter().find_map(|event| self.0.get(&event.subject)) {
            Some(planned) if *planned != Share::of(facts, &events, false)?.digest() => {
                Err(ConfirmRefusal::PreviewChanged.into())
            }
            _ => Ok(events),
        }
    }
}
