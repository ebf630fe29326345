//! A rail can say what it moved, but not what people had decided. So a policy that lost such acts in a restore becomes
//! a case, and none of its money moves until they are entered again or a person has closed that case.

use super::logbook::{NotedAct, NotedDeed};
use crate::{
    domain::{AccountEvent, Applies, KnownRestores, LostAct, LostActs, Policy, PolicyId, Record, Terms},
    payments::{discrepancy::DiscrepancyEvent, restore::LOST_ACTS},
};
use easy_ext::ext;
use engine::{Event, Facts, Family, Handling, Instant, Money, Reason, Result, Tag, deadline};
use std::collections::BTreeMap;

/// What is still lost of each policy, and the opening of its case. `restore` counts the store's restores from 1.
pub(super) fn cases(
    facts: &Facts,
    deeds: &[NotedDeed],
    since: Instant,
    restore: usize,
) -> Result<(Vec<LostActs>, Vec<Event>)> {
    let mut by_policy: BTreeMap<&PolicyId, Vec<&NotedAct>> = BTreeMap::new();
    for noted in deeds.iter().flat_map(|deed| &deed.acts) {
        by_policy.entry(&noted.policy).or_default().push(noted);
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

/// The entries in the policy's account that may be lost ones entered again, with their cents.
fn entries_since(facts: &Facts, lost: &LostActs, decided: &[Event]) -> Result<Vec<(String, i64)>> {
    let (subject, mut entries) = (lost.policy.tag(), Vec::new());
    let stream = facts.stream(&subject)?;
    let stored = stream.events.iter().map(|&event| (event, false));
    let new = decided.iter().filter(|event| event.subject == subject).map(|event| (event, true));
    for (event, is_new) in stored.chain(new) {
        if let Some(entry) = event.get::<AccountEvent>()?
            && lost.acts.iter().any(|act| *event.name == *act.name)
            && (is_new || facts.stamp(event.position)?.at > lost.since)
        {
            entries.push((event.name.to_string(), entry.cents()));
        }
    }
    Ok(entries)
}

#[ext(LostActsFacts)]
pub impl Facts<'_> {
    /// The lost acts that nobody has entered again, counting the events that are being decided.
    fn still_lost<'l>(&self, lost: &'l LostActs, decided: &[Event]) -> Result<Vec<&'l LostAct>> {
        let policy = self.stream(&lost.policy.tag());
        let streams = self.streams(lost.acts.iter().map(|act| act.subject.clone()))?;
        let policy = Policy::fold(&policy?.followed_by(decided)).ok().flatten();
        let deciding = |it: &Terms| (it.rail, it.frequency, it.starts_on, it.paid_until, it.ends_on);
        let (mut open, mut entries) = (Vec::new(), entries_since(self, lost, decided)?);
        for (act, stream) in lost.acts.iter().zip(streams) {
            let is_alike = |event: &Event| event.subject == act.subject && *event.name == *act.name;
            let entered = match (&act.terms, stream.events.iter().rfind(|event| is_alike(event))) {
                (Some(terms), _) => policy.as_ref().is_some_and(|it| deciding(&it.terms) == deciding(terms)),
                // Each entry stands for one lost act, so that a second charge or credit is not forgotten.
                _ if AccountEvent::KINDS.iter().any(|kind| kind.name == act.name) => {
                    let fits = |cents: i64| act.entry.is_none_or(|(lost, _)| lost == cents);
                    let again = entries.iter().position(|(name, cents)| *name == act.name && fits(*cents));
                    again.map(|index| entries.remove(index)).is_some()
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
