//! A rail can say what it moved, but not what people had decided. So a policy that lost such acts in a restore becomes
//! a case, and none of its money moves until they are entered again or a person has closed that case.

use super::{
    entries::Entries,
    logbook::{NotedAct, NotedDeed},
};
use crate::{
    domain::{
        AccountEvent, Applies, KnownRestores, LostAct, LostActs, Policy, PolicyId, Record, SubjectIds, Terms,
    },
    payments::{discrepancy::DiscrepancyEvent, restore::LOST_ACTS},
};
use easy_ext::ext;
use engine::{Event, Facts, Family, Handling, Instant, Money, Reason, Result, Tag, deadline};
use std::{collections::BTreeMap, slice};

/// What is still lost of each policy, and the opening of its case. `restore` counts the store's restores from 1.
pub(super) fn cases(
    facts: &Facts,
    deeds: &[NotedDeed],
    since: Instant,
    restore: usize,
) -> Result<(Vec<LostActs>, Vec<Event>)> {
    let mut by_policy: BTreeMap<&PolicyId, Vec<&NotedAct>> = BTreeMap::new();
    for noted in deeds.iter().flat_map(|deed| &deed.acts) {
        let listed = by_policy.entry(&noted.policy).or_default();
        if !is_listed_already(facts, noted, listed)? {
            listed.push(noted);
        }
    }
    let case = |(policy, noted): (&PolicyId, Vec<&NotedAct>)| {
        let case = Tag::new("discrepancy", &format!("{LOST_ACTS}-{policy}-{restore}"));
        let acts = noted.iter().map(|it| it.act.clone()).collect();
        let lost = LostActs { policy: policy.clone(), case, since, acts };
        let open = facts.still_lost(&lost, &[])?;
        let lines: Vec<&str> =
            noted.iter().filter(|it| open.contains(&&it.act)).map(|it| &*it.text).collect();
        let found = DiscrepancyEvent::DiscrepancyFound {
            about: policy.tag(),
            policy: policy.clone(),
            reason: Reason::new(LOST_ACTS),
            amount: Money::NONE,
            at: facts.now,
            late_at: deadline(facts.now, 24),
        };
        let opening = found.on(&lost.case).with(Record { note: Some(lines.join(" ")), ..Record::default() });
        Ok((lost, (!lines.is_empty()).then_some(opening)))
    };
    // All are asked for before the first is needed, so that they share their reads.
    let cases: Vec<Result<_>> = by_policy.into_iter().map(case).collect();
    let (lost, openings): (_, Vec<_>) = cases.into_iter().collect::<Result<Vec<_>>>()?.into_iter().unzip();
    Ok((lost, openings.into_iter().flatten().collect()))
}

/// Whether a stored entry in a policy's account stands for a lost one.
pub(super) fn stands_for_a_lost_one(facts: &Facts, event: &Event) -> Result<bool> {
    let gaps = event.subject.policy().and_then(|policy| facts.settings.lost_acts().get(&policy));
    for lost in gaps.into_iter().flatten() {
        let mut entries = Entries::of(facts, &lost.policy, slice::from_ref(lost), &[])?;
        if lost.acts.iter().any(|act| entries.take(act, lost.since) == Some(event.position)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// After a second restore, an entry may be lost along with the one that it stood for. They are one.
fn is_listed_already(facts: &Facts, noted: &NotedAct, listed: &[&NotedAct]) -> Result<bool> {
    let cents = |act: &LostAct| act.entry.map(|(cents, _)| cents);
    let is_alike = |act: &LostAct| act.name == noted.act.name && cents(act) == cents(&noted.act);
    Ok(noted.again
        && (listed.iter().any(|it| !it.again && is_alike(&it.act))
            || facts.lost_acts_of(&noted.policy)?.into_iter().any(is_alike)))
}

#[ext(LostActsFacts)]
pub impl Facts<'_> {
    /// The lost acts that nobody has entered again, counting the events that are being decided.
    fn still_lost<'l>(&self, lost: &'l LostActs, decided: &[Event]) -> Result<Vec<&'l LostAct>> {
        let policy = self.stream(&lost.policy.tag());
        let streams = self.streams(lost.acts.iter().map(|act| act.subject.clone()))?;
        let policy = Policy::fold(&policy?.followed_by(decided)).ok().flatten();
        let deciding = |it: &Terms| (it.rail, it.frequency, it.starts_on, it.paid_until, it.ends_on);
        let mut entries = Entries::of(self, &lost.policy, slice::from_ref(lost), decided)?;
        let mut open = Vec::new();
        for (act, stream) in lost.acts.iter().zip(streams) {
            let is_alike = |event: &Event| event.subject == act.subject && *event.name == *act.name;
            let entered = match (&act.terms, stream.events.iter().rfind(|event| is_alike(event))) {
                (Some(terms), _) => policy.as_ref().is_some_and(|it| deciding(&it.terms) == deciding(terms)),
                _ if AccountEvent::KINDS.iter().any(|kind| kind.name == act.name) => {
                    entries.take(act, lost.since).is_some()
                }
                _ if act.only_casts_doubt() || decided.iter().any(is_alike) => true,
                (_, Some(latest)) => self.stamp(latest.position)?.at > lost.since,
                (_, None) => false,
            };
            open.extend((!entered).then_some(act));
        }
        Ok(open)
    }

    /// What a policy's money waits for: the lost acts whose case is open.
    fn lost_acts_of(&self, policy: &PolicyId) -> Result<Vec<&LostAct>> {
        let mut acts = Vec::new();
        for lost in self.settings.lost_acts().get(policy).into_iter().flatten() {
            let case = self.stream(&lost.case)?;
            if !case.events.is_empty() && Handling::fold(&case)?.closing.is_none() {
                acts.extend(self.still_lost(lost, &[])?);
            }
        }
        Ok(acts)
    }

    /// From when this premium counted, if a restore has lost the change to it.
    fn lost_day_of(&self, policy: &PolicyId, premium_cents: i64) -> Result<Option<Applies>> {
        let mut premiums = Vec::new();
        for lost in self.settings.lost_acts().get(policy).into_iter().flatten() {
            premiums.extend(self.still_lost(lost, &[])?.iter().filter_map(|act| act.premium));
        }
        Ok(premiums.into_iter().rfind(|(cents, _)| *cents == premium_cents).map(|(_, applies)| applies))
    }

    /// Whether a lost run may have billed the policy on other terms, so that billing it now could cover days twice.
    fn has_lost_its_instalments(&self, policy: &Policy) -> Result<bool> {
        Ok(self.lost_acts_of(&policy.id)?.iter().any(|act| act.changes_instalments(&policy.terms)))
    }
}
