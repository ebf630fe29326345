//! Which version of each list is in force, and loading the next.

use super::{
    RENEW_DAYS, ScreeningRefusal,
    entry::{Entry, digest},
    events::{ListEvent, Loaded, Version, in_force_tag, list_in_words, list_subject},
    formats::Edition,
    names::Index,
};
use crate::domain::{PolicyFacts, Record};
use engine::{Command, Decision, Error, Facts, Family, Map, Position, Result, day_in_words, deadline};
use parking_lot::Mutex;
use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

/// A list may lose this share of its names from one version to the next, and two in any case.
const SHRINKS_PERCENT_MAX: usize = 10;

#[derive(Clone)]
pub struct Stored {
    pub position: Position,
    pub loaded: Loaded,
    /// The record of the version that was in force before it.
    pub replaced: Option<Position>,
}

#[derive(Default)]
pub struct Lists {
    /// Every version, oldest first.
    pub all: Vec<Stored>,
    pub in_force: BTreeMap<String, Stored>,
}

impl Lists {
    pub fn of(facts: &Facts) -> Result<Self> {
        let mut lists = Self::default();
        for member in facts.tagged(&in_force_tag())?.of() {
            match member? {
                (event, ListEvent::SanctionsListLoaded(loaded)) => {
                    let replaced = lists.in_force.get(&loaded.version.list).map(|before| before.position);
                    let stored = Stored { position: event.position, loaded: loaded.clone(), replaced };
                    lists.in_force.insert(loaded.version.list.clone(), stored.clone());
                    lists.all.push(stored);
                }
                (event, _) => drop(lists.in_force.remove(event.subject.name())),
            }
        }
        Ok(lists)
    }

    pub fn indexes(&self, facts: &Facts) -> Result<Vec<(Version, Arc<Index>)>> {
        let indexed = |stored: &Stored| Ok((stored.loaded.version.clone(), stored.index(facts)?));
        let asked: Vec<Result<_>> = self.in_force.values().map(indexed).collect();
        asked.into_iter().collect()
    }
}

fn entries(facts: &Facts, record: Position) -> Result<Vec<Entry>> {
    let text = facts.record(record)?.and_then(|record| record.raw.as_deref());
    let lost = || Error::broken("ListLost", format!("the sanctions list of event {record} cannot be read"));
    text.and_then(|text| serde_json::from_str(text).ok()).ok_or_else(lost)
}

/// Both are in order of id.
fn new_or_changed<'a>(before: &'a [Entry], after: &'a [Entry]) -> impl Iterator<Item = &'a Entry> {
    after.iter().filter(|entry| find(before, &entry.id) != Some(*entry))
}

pub fn find<'a>(entries: &'a [Entry], id: &str) -> Option<&'a Entry> {
    entries.binary_search_by(|entry| entry.id.as_str().cmp(id)).ok().map(|at| &entries[at])
}

impl Stored {
    /// Building an index takes a moment, so the process keeps the latest of each list. It depends on nothing but the
    /// digest, so decisions stay pure.
    fn index(&self, facts: &Facts) -> Result<Arc<Index>> {
        type Built = Map<(String, String), (String, Arc<Index>)>;
        static BUILT: LazyLock<Mutex<Built>> = LazyLock::new(Mutex::default);
        let (key, digest) =
            ((facts.settings.store_id.clone(), self.loaded.version.list.clone()), &self.loaded.digest);
        if let Some((_, index)) = BUILT.lock().get(&key).filter(|(of, _)| of == digest) {
            return Ok(index.clone());
        }
        let index = Arc::new(Index::new(entries(facts, self.position)?));
        BUILT.lock().insert(key, (digest.clone(), index.clone()));
        Ok(index)
    }

    /// The entries that holders have not been screened against under an earlier version.
    pub fn news(&self, facts: &Facts) -> Result<Arc<Index>> {
        // If the version before is lost, all are news.
        let before = self.replaced.and_then(|record| entries(facts, record).ok());
        let Some(before) = before else { return self.index(facts) };
        Ok(Index::new(new_or_changed(&before, &entries(facts, self.position)?).cloned().collect()).into())
    }
}

/// Loads all of the editions or none, and says what became of each.
pub struct LoadLists<'a> {
    pub editions: &'a [Edition],
    /// A person has checked that a much smaller or an older list is the right one.
    pub is_checked: bool,
}

impl Command for LoadLists<'_> {
    type Outcome = Vec<String>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Vec<String>>> {
        let (lists, mut events, mut said) = (Lists::of(facts)?, Vec::new(), Vec::new());
        for edition in self.editions {
            let (subject, before) = (list_subject(edition.list), lists.in_force.get(edition.list));
            let kept = before.and_then(|before| entries(facts, before.position).ok()).unwrap_or_default();
            let loaded = describe(facts, &lists, edition, &kept);
            if let Some(before) = before.filter(|_| !self.is_checked) {
                follows_on(&before.loaded, &loaded)?;
            }
            match before.filter(|_| kept == edition.entries) {
                Some(before) => {
                    said.push(format!("{} is unchanged, and counts as renewed.", before.loaded.version))
                }
                None => {
                    said.push(format!("{} is loaded. {loaded}", loaded.version));
                    let text = serde_json::to_string(&edition.entries).expect("entries are plain data");
                    let update = loaded.version.subject();
                    events.push(ListEvent::SanctionsListLoaded(loaded).on(&update).with(Record::raw(text)));
                }
            }
            let late_at = deadline(facts.now, 24 * facts.settings.number(&RENEW_DAYS));
            events.push(ListEvent::SanctionsListRenewed { at: facts.now, late_at }.on(&subject));
        }
        Decision::with(events, said)
    }
}

fn describe(facts: &Facts, lists: &Lists, edition: &Edition, before: &[Entry]) -> Loaded {
    let Edition { list, ref entries, generated_on } = *edition;
    let earlier = lists.all.iter().filter(|stored| stored.loaded.version.list == list).count();
    Loaded {
        version: Version { list: list.into(), number: earlier as u32 + 1 },
        entries: entries.len(),
        names: entries.iter().map(|entry| entry.names.len()).sum(),
        new_or_changed: new_or_changed(before, entries).count(),
        removed: before.iter().filter(|entry| find(entries, &entry.id).is_none()).count(),
        generated_on,
        digest: digest(entries),
        at: facts.now,
    }
}

/// Names are counted and not entries, so that OFAC's list without its file of aliases is refused too.
fn follows_on(before: &Loaded, after: &Loaded) -> Result<(), ScreeningRefusal> {
    let list = list_in_words(&after.version.list);
    if before.names.saturating_sub(after.names) > (before.names * SHRINKS_PERCENT_MAX / 100).max(2) {
        return Err(ScreeningRefusal::ListShrunk { list, before: before.names, after: after.names });
    }
    match before.generated_on.zip(after.generated_on).filter(|(before, after)| after < before) {
        Some((before, after)) => Err(ScreeningRefusal::ListOutdated {
            list,
            before: day_in_words(before),
            after: day_in_words(after),
        }),
        None => Ok(()),
    }
}
