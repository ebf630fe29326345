//! The story of a policy, a run, a payment or a message: what happened, who did it, when and why.

mod emphasis;

pub use emphasis::{EntryMoney, Way};

use crate::{
    domain::{PolicyEvent, PolicyFacts, SubjectIds},
    payments::{Direction, DiscrepancyEvent, Payout, Transfer},
    registry::APPLICATION,
    slices::bank_files::statement_behind,
};
use engine::{Event, Facts, Instant, Invalid, Position, Result, Tag};
use serde::Serialize;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub position: Position,
    #[serde(rename = "type")]
    pub name: String,
    pub at: Instant,
    pub actor: String,
    /// The automation that did it under the actor's login. A person's own act has none.
    pub automation: Option<String>,
    pub text: String,
    /// The reason or note that the actor gave.
    pub note: Option<String>,
    pub subject: Tag,
    pub id: String,
    pub data: serde_json::Value,
    /// The money that it moved or gave up.
    pub money: Option<EntryMoney>,
    /// An attempt or a mail, which a timeline shows only on request.
    pub folded: bool,
    /// The file from the bank that reported it.
    pub statement: Option<Tag>,
}

impl Entry {
    pub fn of(facts: &Facts, event: &Event) -> Result<Self> {
        // What automations store beside an event can be a whole bank file, so only a payout's case has its note read.
        let stamp = facts.stamp(event.position)?;
        let may_have_a_note = stamp.automation.is_none() || event.name == "PayoutEscalated";
        let record = if may_have_a_note { facts.record(event.position)? } else { None };
        Ok(Self {
            position: event.position,
            name: event.name.to_string(),
            at: stamp.at,
            actor: stamp.actor.clone(),
            automation: stamp.automation.clone(),
            text: APPLICATION.families.sentence(event, facts.settings.zone),
            note: record.and_then(|record| record.note.clone()),
            subject: event.subject.clone(),
            id: event.subject.id(),
            data: serde_json::from_str(&event.data).unwrap_or_else(|_| event.data.clone().into()),
            statement: None,
            money: None,
            folded: false,
        })
    }
}

/// The subject behind an id as people see it.
pub fn subject_of(facts: &Facts, id: &str) -> Result<Tag> {
    let id = id.trim();
    let candidates = [
        Some(Tag::new("policy", id)),
        Tag::from_id(id),
        Some(Tag::new("run", id)),
        Some(Tag::from(id)),
        Some(Payout::of_claim(id)),
    ];
    let entered = crate::registry::intakes().map(|intake| Tag::new(intake.list.as_str(), id));
    let known = facts
        .streams(candidates.into_iter().flatten().chain(entered))?
        .into_iter()
        .find(|stream| !stream.events.is_empty());
    known.map(|stream| stream.tag).ok_or_else(|| Invalid::UnknownId(id.into()).into())
}

pub fn timeline(facts: &Facts, subject: &Tag) -> Result<Vec<Entry>> {
    let stream = facts.stream(subject)?;
    let mut events = stream.events.clone();
    if let ("policy", Some(policy)) = (subject.kind(), subject.policy()) {
        let (collections, others) = (facts.collections_of(&policy), facts.concerning(&policy));
        events.extend(collections?.into_iter().chain(others?).flat_map(|stream| stream.events));
    } else if let Some(transfer) = Direction::of(subject).and_then(|_| Transfer::fold(&stream).ok().flatten())
    {
        let during = events[0].position..events[events.len() - 1].position;
        events.extend(around(facts, &transfer, during)?);
    }
    events.sort_by_key(|event| event.position);
    let entry = |event: &Event| {
        let (entry, money) = (Entry::of(facts, event), emphasis::movement(facts, event));
        let statement = statement_behind(facts, event)?;
        Ok(Entry { statement, money: money?, folded: emphasis::folds(event, subject), ..entry? })
    };
    let entries: Vec<Result<Entry>> = events.into_iter().map(entry).collect();
    entries.into_iter().collect()
}

/// What belongs to a payment's story from beside it: its discrepancies, and corrections of a premium's account.
fn around<'a>(
    facts: &Facts<'a>,
    transfer: &Transfer,
    during: std::ops::Range<Position>,
) -> Result<Vec<&'a Event>> {
    let (policy, concerning) =
        (facts.stream(&transfer.policy.tag()), facts.tagged(&transfer.policy.concerning_tag()));
    let corrections =
        policy?.of::<PolicyEvent>().flatten().collect::<Vec<_>>().into_iter().filter(|(event, happened)| {
            let correction = matches!(
                happened,
                PolicyEvent::PolicyAccountChanged { .. } | PolicyEvent::PolicyDetailsChanged { .. }
            );
            correction && transfer.direction == Direction::Collect && during.contains(&event.position)
        });
    let mut events: Vec<&Event> = corrections.map(|(event, _)| event).collect();
    for (event, DiscrepancyEvent::DiscrepancyFound { about, .. }) in
        concerning?.of::<DiscrepancyEvent>().flatten()
    {
        events.extend((*about == transfer.subject).then_some(event));
    }
    Ok(events)
}
