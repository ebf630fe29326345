//! Erasing a policyholder's personal data, once nothing is open and no payment can come back. Events hold none, so
//! totals, timelines and digests stay as they are.

use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        account::Person,
        bank_file::{self, BankFileEvent},
        calendar::{Date, day_in_words},
        error::{Refusal, Result},
        event::{Family, Stream},
        ids::{PolicyId, Position, Tag},
        inbox::InboxEvent,
        policy::{Policy, PolicyEvent, Standing},
        record::RecordId,
        transfer::{Outcome, Transfer, TransferEvent},
    },
    store::Lane,
};
use chrono::Days;

/// A shorter text, such as a first name alone, would be found in everybody's messages.
const TELLING_CHARACTERS_MIN: usize = 6;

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
    pub bank_files: Vec<RecordId>,
    pub references: Vec<String>,
    /// Every name, account and address that they have had, by which an unmatched message can be told to be theirs.
    pub telling: Vec<String>,
}

pub struct ErasePolicyholder<'a>(pub &'a PolicyId);

impl Command for ErasePolicyholder<'_> {
    type Outcome = Whereabouts;

    fn decide(&self, facts: &Facts) -> Result<Decision<Whereabouts>> {
        let found = whereabouts(facts, self.0)?;
        Decision::with(
            [PolicyEvent::PolicyholderErased { records: found.own.clone() }.on(&self.0.tag())],
            found,
        )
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
    for person in records {
        found.telling.extend(person?.into_iter().flat_map(telling));
    }
    found.telling.sort_unstable();
    found.telling.dedup();

    let mut requests: Vec<Position> = Vec::new();
    for (event, happened) in streams.iter().flat_map(Stream::of::<TransferEvent>).flatten() {
        match happened {
            TransferEvent::Requested { .. } => requests.push(event.position),
            TransferEvent::Prepared { reference, .. } => found.references.push(reference.clone()),
            _ => {}
        }
    }
    for (event, happened) in facts.tagged(&bank_file::register())?.of::<BankFileEvent>().flatten() {
        if let BankFileEvent::BankFileWritten { contents } = happened
            && requests.iter().any(|&request| contents.requests.contains(request))
        {
            found.bank_files.push(event.position);
        }
    }
    Ok(found)
}

/// Banks write names without accents, and some put the surname first.
fn telling(person: &Person) -> Vec<String> {
    let names = std::iter::once(&person.holder).chain(&person.account_holder);
    let ids = [&person.email, &person.stripe_customer, &person.stripe_payment_method]
        .into_iter()
        .flatten()
        .cloned();
    let turned = |name: &String| {
        name.rsplit_once(' ').map(|(given, last)| [format!("{last} {given}"), format!("{last}, {given}")])
    };
    let names = names.flat_map(|name| turned(name).into_iter().flatten().chain([name.clone()]));
    let all = names.flat_map(|name| [deunicode::deunicode(&name), name]).chain(ids);
    let all = all.chain(person.iban.iter().map(|iban| iban.as_str().into()));
    all.filter(|text| text.chars().count() >= TELLING_CHARACTERS_MIN).collect()
}
