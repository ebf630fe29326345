//! A hit: one name on one policy that may be of one entry. Until it is cleared, it holds the policy's payouts.

use super::{
    CAUSE_DELISTED, CAUSE_HIT, HITS,
    entry::Entry,
    events::{HitEvent, Version},
    lists::{Lists, find},
    names::Name,
};
use crate::{
    domain::{Person, PolicyFacts, PolicyId, Record},
    slice::Particulars,
};
use engine::{
    Date, Decision, Event, Facts, Family, Instant, Reason, RecordId, Result, Stream, Tag, day_in_words,
    deadline, likeness,
    store::{Row, State},
};
use serde::{Deserialize, Serialize};

const HOURS_TO_DECIDE: i64 = 24;

/// A name to screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Party {
    pub name: String,
    pub born_on: Option<Date>,
    /// What they are to the policy, such as "Holder".
    pub role: String,
}

impl Party {
    /// A person, and whoever has their account.
    pub fn all_of(person: &Person, role: &str) -> Vec<Self> {
        let own = Self { name: person.holder.clone(), born_on: person.born_on, role: role.into() };
        let on_account = person.account_holder.clone().map(|name| Self {
            name,
            born_on: None,
            role: "Account holder".into(),
        });
        [own].into_iter().chain(on_account).collect()
    }
}

/// What a hit's record holds.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sides {
    pub party: Party,
    pub entry: Entry,
    pub listed_name: String,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Undecided,
    Confirmed,
    Delisted,
    Cleared,
}

pub struct Hit {
    pub subject: Tag,
    pub policy: PolicyId,
    pub pay_back: Option<Tag>,
    pub version: Version,
    pub standing: Standing,
    raised_at: Instant,
    /// When it last went to a person.
    asked_at: Instant,
    record: RecordId,
}

impl Hit {
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        use {HitEvent::*, Standing::*};
        let mut hit: Option<Self> = None;
        for member in stream.of::<HitEvent>() {
            let (event, happened) = member?;
            match (&mut hit, happened) {
                (None, &SanctionsHitRaised { ref policy, ref pay_back, ref version, at }) => {
                    let (subject, policy, version) = (stream.tag.clone(), policy.clone(), version.clone());
                    let (standing, record) = (Undecided, event.position);
                    hit = Some(Self {
                        pay_back: pay_back.clone(),
                        subject,
                        policy,
                        version,
                        standing,
                        raised_at: at,
                        asked_at: at,
                        record,
                    });
                }
                (Some(hit), SanctionsHitRaisedAgain { version, at }) => {
                    (hit.standing, hit.asked_at) = (Undecided, *at);
                    (hit.version, hit.record) = (version.clone(), event.position);
                }
                (Some(hit), SanctionsHitCleared {}) => hit.standing = Cleared,
                (Some(hit), SanctionsHitConfirmed {}) => hit.standing = Confirmed,
                (Some(hit), SanctionsHitDelisted { at }) => (hit.standing, hit.asked_at) = (Delisted, *at),
                (None, _) | (_, SanctionsHitRaised { .. }) => {}
            }
        }
        Ok(hit)
    }

    pub fn all_of(facts: &Facts, policy: &PolicyId) -> Result<Vec<Self>> {
        let concerning = facts.tagged(&policy.concerning_tag())?;
        let subjects = concerning.events.iter().map(|event| event.subject.clone());
        let streams = facts.streams(subjects.filter(|subject| subject.kind() == "hit"))?;
        streams.iter().filter_map(|stream| Self::fold(stream).transpose()).collect()
    }

    pub fn holds_payouts(&self) -> bool {
        self.standing != Standing::Cleared
    }

    /// `None` once the holder is erased.
    pub fn sides(&self, facts: &Facts) -> Result<Option<Sides>> {
        Ok(facts.record(self.record)?.and_then(|record| serde_json::from_str(record.raw.as_ref()?).ok()))
    }
}

pub fn row(stream: &Stream) -> Result<Option<Row>> {
    Ok(Hit::fold(stream)?.map(|hit| {
        let row =
            Row { owner: hit.pay_back.is_none().then(|| hit.policy.tag()), ..Row::new(HITS, hit.raised_at) };
        let late_at = Some(deadline(hit.asked_at, HOURS_TO_DECIDE));
        match hit.standing {
            Standing::Undecided => Row { late_at, ..row.with_a_person(Reason::new(CAUSE_HIT)) },
            Standing::Delisted => Row { late_at, ..row.with_a_person(Reason::new(CAUSE_DELISTED)) },
            Standing::Confirmed => Row { state: State::Waiting, ..row },
            Standing::Cleared => row.closed(State::Done),
        }
    }))
}

/// Screens names against the lists in force, and gives the events of the hits that are news.
pub fn raise(
    facts: &Facts,
    lists: &Lists,
    (policy, pay_back): (&PolicyId, Option<&Tag>),
    parties: &[Party],
) -> Result<Vec<Event>> {
    let (known, indexes) = (Hit::all_of(facts, policy), lists.indexes(facts));
    let (known, indexes) = (known?, indexes?);
    let identity =
        |version: &Version, it: &Sides| (version.list.clone(), it.entry.id.clone(), likeness(&it.party.name));
    let known_sides = known.iter().map(|hit| hit.sides(facts)).collect::<Vec<_>>();
    let known_sides = known_sides.into_iter().collect::<Result<Vec<_>>>()?;
    let (mut events, mut seen, mut count, at) = (Vec::new(), Vec::new(), known.len(), facts.now);
    for (party, (version, index)) in
        parties.iter().flat_map(|party| indexes.iter().map(move |it| (party, it)))
    {
        for found in index.screener().matches(&Name::new(&party.name)) {
            let (entry, listed_name, why) =
                (found.entry.clone(), found.listed_name.into(), found.likeness.in_words());
            let (sides, version) = (Sides { party: party.clone(), entry, listed_name, why }, version.clone());
            let id = identity(&version, &sides);
            if !sides.entry.may_be_born_on(party.born_on) || seen.contains(&id) {
                continue;
            }
            let mut earlier =
                known.iter().zip(&known_sides).filter_map(|(hit, sides)| Some((hit, sides.as_ref()?)));
            let event = match earlier.find(|(hit, sides)| identity(&hit.version, sides) == id) {
                None => {
                    count += 1;
                    let subject = Tag::new("hit", &format!("{policy}-{count}"));
                    HitEvent::SanctionsHitRaised {
                        policy: policy.clone(),
                        pay_back: pay_back.cloned(),
                        version,
                        at,
                    }
                    .on(&subject)
                }
                Some((hit, before)) if is_settled(facts, hit, &before.entry, &sides.entry)? => continue,
                Some((hit, _)) => HitEvent::SanctionsHitRaisedAgain { version, at }.on(&hit.subject),
            };
            events.push(event.with(Record::raw(serde_json::to_string(&sides).expect("it is plain data"))));
            seen.push(id);
        }
    }
    Ok(events)
}

/// Whether a hit already stands for the entry as it is now. One that is listed again after a delisting has changed.
fn is_settled(facts: &Facts, hit: &Hit, before: &Entry, now: &Entry) -> Result<bool> {
    let stream = facts.stream(&hit.subject)?;
    let mut since = stream.events.iter().filter(|event| event.position > hit.record);
    let was_delisted = since.any(|event| event.name == "SanctionsHitDelisted");
    Ok(hit.standing == Standing::Confirmed || (before == now && !was_delisted))
}

/// A policy's holder as they are now. Nobody is left of an erased one.
pub fn holders(facts: &Facts, policy: &PolicyId) -> Result<Vec<Party>> {
    let policy = facts.policy(policy)?;
    let person = facts.person(policy.record)?.filter(|_| !policy.erased);
    Ok(person.map(|person| Party::all_of(person, "Holder")).unwrap_or_default())
}

pub fn screen_holder(facts: &Facts, policy: &PolicyId) -> Result<Decision> {
    let (lists, holders) = (Lists::of(facts), holders(facts, policy));
    Decision::record(raise(facts, &lists?, (policy, None), &holders?)?)
}

/// Hands a hit back to a person once its entry has left the list. No file releases money by itself.
pub fn note_delisting(facts: &Facts, subject: &Tag) -> Result<Decision> {
    let hit = Hit::fold(&facts.stream(subject)?)?;
    let Some(hit) = hit.filter(|hit| matches!(hit.standing, Standing::Undecided | Standing::Confirmed))
    else {
        return Decision::nothing();
    };
    let (sides, indexes) = (hit.sides(facts), Lists::of(facts)?.indexes(facts)?);
    let list = indexes.iter().find(|(version, _)| version.list == hit.version.list);
    let is_gone =
        sides?.zip(list).is_some_and(|(sides, (_, index))| find(&index.entries, &sides.entry.id).is_none());
    Decision::record(is_gone.then(|| HitEvent::SanctionsHitDelisted { at: facts.now }.on(subject)))
}

pub fn particulars(facts: &Facts, hit: &Hit) -> Result<Particulars> {
    let Some(Sides { party, entry, listed_name, why }) = hit.sides(facts)? else {
        return Ok(Particulars::default());
    };
    let births: Vec<&str> = entry.births.iter().map(|birth| birth.0.as_str()).collect();
    let by_birth = match (party.born_on, births.is_empty()) {
        (Some(_), false) => "The years of birth fit.",
        _ => "A birth date is missing, which rules nobody out.",
    };
    let others: Vec<&str> =
        entry.names.iter().filter(|name| **name != listed_name).map(String::as_str).collect();
    let details = [
        ("Screened", format!("{} ({})", party.name, party.role.to_lowercase())),
        ("Born", party.born_on.map(day_in_words).unwrap_or_default()),
        ("Listed as", listed_name.clone()),
        ("Listed birth", births.join("; ")),
        ("Entry", format!("{} ({})", entry.id, hit.version)),
        ("Other names", others.join("; ")),
        ("Weak aliases", entry.weak_names.join("; ")),
        ("Why", format!("{why} {by_birth}")),
    ];
    let details = details.into_iter().filter(|(_, text)| !text.is_empty()).collect();
    Ok(Particulars { name: Some(party.name), about: Some(format!("Listed as {listed_name}")), details })
}
