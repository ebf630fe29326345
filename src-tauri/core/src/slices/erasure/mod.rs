//! Erasing a policyholder's personal data, once nothing is open and no payment can come back. Events hold none, so
//! totals, timelines and digests stay as they are.

mod mentions;
mod office;

pub use mentions::Telling;
pub use office::Erased;

use super::inbox::InboxEvent;
use crate::{
    domain::{
        KnownRail, Policy, PolicyEvent, PolicyFacts, PolicyId, Record, RedactionEvent, Standing, SubjectIds,
    },
    payments::{
        Outcome, Transfer, TransferEvent,
        bank::bank_file::{self, BankFileEvent},
    },
    slice::Slice,
};
use chrono::Days;
use engine::{
    Command, Date, Decision, Events, Facts, Family, Position, RecordId, Refusal, Result, Stream, Tag,
    day_in_words, store::Lane,
};

pub static SLICE: Slice = Slice { events: &[Events::of::<RedactionEvent>()], ..Slice::NOTHING };

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum ErasureRefusal {
    #[error(
        "the policy is in force{0}. Its holder can be erased once it has ended, lapsed or been cancelled"
    )]
    PolicyInForce(String),
    #[error("{0} is still open. Its holder can be erased once that is closed")]
    SomethingStillOpen(String),
    #[error("{id} can still come back until {until}. Its holder can be erased after that day")]
    ReturnWindowOpen { id: String, until: String },
}

impl Refusal for ErasureRefusal {}

/// Where a policyholder's data lies.
#[derive(Debug, Default)]
pub struct Whereabouts {
    /// Records that are about nobody else: the person, notes and messages.
    pub own: Vec<RecordId>,
    /// Bank files of ours that hold a payment of theirs, and the references of those payments.
    pub bank_files: Vec<Shared>,
    pub references: Vec<String>,
    pub telling: Telling,
}

/// A record that is about other people too, as it was first stored.
#[derive(Debug)]
pub struct Shared {
    pub subject: Tag,
    pub record: RecordId,
}

pub struct ErasePolicyholder<'a> {
    pub policy: &'a PolicyId,
    /// The records of outside text that was matched to nothing, and is theirs.
    pub mentions: &'a [RecordId],
}

impl Command for ErasePolicyholder<'_> {
    type Outcome = Whereabouts;

    fn decide(&self, facts: &Facts) -> Result<Decision<Whereabouts>> {
        let mut found = whereabouts(facts, self.policy)?;
        found.own.extend(self.mentions);
        let erased = PolicyEvent::PolicyholderErased { records: found.own.clone() };
        Decision::with([erased.on(&self.policy.tag())], found)
    }
}

/// Stores what is left of a shared record without one person. Gives the earlier versions, which are to be deleted.
pub struct Redact<'a> {
    pub shared: &'a Shared,
    pub without: &'a (dyn Fn(&str) -> String + Sync),
}

impl Command for Redact<'_> {
    type Outcome = Vec<RecordId>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Vec<RecordId>>> {
        let (mut earlier, mut record) = (Vec::new(), self.shared.record);
        for member in facts.stream(&self.shared.subject)?.of::<RedactionEvent>() {
            earlier.push(std::mem::replace(&mut record, member?.0.position));
        }
        let text = facts.record(record)?.and_then(|record| record.raw.as_deref());
        let left = text.map(self.without).filter(|left| Some(left.as_str()) != text);
        earlier.extend(left.is_some().then_some(record));
        let redacted = RedactionEvent::RecordRedacted { record }.on(&self.shared.subject);
        Decision::with(left.map(|left| redacted.with(Record::raw(left))), earlier)
    }
}

/// All of a policy's subjects, or why its holder cannot be erased yet.
fn streams_if_erasable<'a>(facts: &Facts<'a>, id: &PolicyId) -> Result<Vec<Stream<'a>>> {
    let (policy, collections, others) = (facts.policy(id), facts.collections_of(id), facts.concerning(id));
    let (policy, streams) = (policy?, [vec![facts.stream(&id.tag())?], collections?, others?].concat());
    out_of_force(&policy, facts.today())?;
    let mut last_window: Option<(Date, &Tag)> = None;
    for stream in &streams {
        if facts.row(&stream.tag)?.is_some_and(|row| row.lane != Lane::Closed) {
            let what = match stream.tag.kind() {
                "policy" if policy.cancellation.is_some() => "its refund".into(),
                "policy" => format!(
                    "its cooling-off window, until {},",
                    day_in_words(policy.terms.last_cooling_off_day())
                ),
                _ => stream.tag.id(),
            };
            return Err(ErasureRefusal::SomethingStillOpen(what).into());
        }
        for attempt in Transfer::fold(stream)?.iter().flat_map(|transfer| &transfer.attempts) {
            let moved_at = match attempt.outcome {
                Outcome::Paid { at, .. } => at,
                outcome if outcome.is_open() => attempt.at,
                _ => continue,
            };
            let until =
                facts.settings.day(moved_at) + Days::new(attempt.rail.terms().return_window_days as u64);
            last_window = last_window.max(Some((until, &stream.tag)));
        }
    }
    match last_window.filter(|(until, _)| *until >= facts.today()) {
        Some((until, subject)) => {
            Err(ErasureRefusal::ReturnWindowOpen { id: subject.id(), until: day_in_words(until) }.into())
        }
        None => Ok(streams),
    }
}

fn out_of_force(policy: &Policy, today: Date) -> Result<(), ErasureRefusal> {
    let until = policy.last_day().map(|last| format!(" until {}", day_in_words(last))).unwrap_or_default();
    if policy.standing(today) == Standing::InForce {
        Err(ErasureRefusal::PolicyInForce(until))
    } else {
        Ok(())
    }
}

/// Refuses while the holder cannot be erased.
pub fn whereabouts(facts: &Facts, policy: &PolicyId) -> Result<Whereabouts> {
    let streams = streams_if_erasable(facts, policy)?;
    let events = || streams.iter().flat_map(|stream| &stream.events);
    let records: Vec<_> = events().map(|event| facts.person(event.position)).collect();
    let translated: Vec<_> =
        streams.iter().map(|stream| facts.tagged(&InboxEvent::about_tag(&stream.tag))).collect();
    let translated = translated.into_iter().collect::<Result<Vec<Stream>>>()?;
    let messages = facts
        .streams(translated.iter().flat_map(|stream| &stream.events).map(|event| event.subject.clone()))?;

    let mut found = Whereabouts::default();
    found.own.extend(
        events().chain(messages.iter().flat_map(|stream| &stream.events)).map(|event| event.position),
    );
    // A record that was edited cannot be read, and is erased all the same.
    found.telling = Telling::of(records.into_iter().filter_map(|person| person.ok().flatten()));

    let mut requests: Vec<Position> = Vec::new();
    for (event, happened) in streams.iter().flat_map(Stream::of::<TransferEvent>).flatten() {
        match happened {
            TransferEvent::Requested { .. } => requests.push(event.position),
            TransferEvent::Prepared { reference, .. } => found.references.push(reference.clone()),
            _ => {}
        }
    }
    for event in bank_file::written(facts, |file| requests.iter().any(|&it| file.requests.contains(it)))? {
        found.bank_files.push(Shared { subject: event.subject.clone(), record: event.position });
    }
    Ok(found)
}
