//! The inbox: store, then translate. A message delivered twice is recorded once, and one that cannot be translated
//! or matched is kept as a case.

#[cfg(test)]
mod scenarios;
mod translate;

pub use translate::{Receipt, translate_all};

use crate::{
    automation::{
        Cache, Clerk, Command, Context, Decision, Facts, Faults, Processor, faults,
        rail::{Message, Rail},
        transfers::{Flows, RailPulses},
    },
    domain::{
        case::{Handling, deadline},
        error::Result,
        event::{Family, Stream},
        ids::Tag,
        inbox::InboxEvent,
        rail::RailName,
        record::Record,
        settings::Automation,
    },
    store::{List, Pulse, Queue, Row, State},
};
use async_trait::async_trait;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

const MESSAGES_PER_COMMIT: usize = 1000;

fn queue(rail: RailName) -> Queue {
    Queue { name: "inbox", rail: Some(rail) }
}

/// The sender chooses a message's id. One that is long or not shaped like an id may hold anything, and is hashed.
pub fn message_subject(rail: RailName, id: &str) -> Tag {
    let plain = id.len() <= 80 && id.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
    Tag::new(
        "message",
        &format!("{rail}-{}", if plain { id.into() } else { hex::encode(Sha256::digest(id)) }),
    )
}

pub fn message_row(stream: &Stream) -> Result<Option<Row>> {
    let retried = Handling::fold(stream)?.retried_at.is_some();
    let (mut received, mut row) = (None, None);
    for member in stream.of::<InboxEvent>() {
        row = match member?.1 {
            &InboxEvent::MessageReceived { rail, at } => {
                let (late_at, next) = (Some(deadline(at, 1)), Some((queue(rail), at)));
                received = Some(Row { late_at, next, rail: Some(rail), ..Row::new(List::Inbox, at) });
                received.clone()
            }
            InboxEvent::MessageTranslated { .. } => received.clone().map(|row| row.closed(State::Done)),
            InboxEvent::MessageKeptAsCase { .. } if retried => received.clone(),
            InboxEvent::MessageKeptAsCase { reason } => {
                received.clone().map(|row| row.with_a_person(reason.clone()))
            }
        };
    }
    Ok(row)
}

pub struct ReceiveMessage<'a> {
    pub rail: RailName,
    pub message: &'a Message,
}

impl Command for ReceiveMessage<'_> {
    /// Its subject, if it is new.
    type Outcome = Option<Tag>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Option<Tag>>> {
        let subject = message_subject(self.rail, &self.message.id);
        if !facts.stream(&subject)?.events.is_empty() {
            return Decision::with([], None);
        }
        let received = InboxEvent::MessageReceived { rail: self.rail, at: facts.now }.on(&subject);
        Decision::with([received.with(Record::raw(self.message.body.clone()))], Some(subject))
    }
}

/// Stores messages and translates the new ones at once. An error means that a message may not be stored; one that
/// is stored but not translated stays on the list.
pub async fn take_in(
    clerk: &Clerk,
    rail: &dyn Rail,
    flows: Flows,
    messages: &[Message],
) -> Result<Vec<Result<Receipt>>> {
    let (clerk, mut cache) = (clerk.running(Automation::Inbox), Cache::default());
    let commands: Vec<ReceiveMessage> =
        messages.iter().map(|message| ReceiveMessage { rail: rail.name(), message }).collect();
    let stored = clerk.execute_in(&mut cache, &commands).await?;
    let paused = clerk.context().await?.settings.paused.contains(&Automation::Inbox);
    let new: Vec<Tag> = stored.iter().flatten().flatten().filter(|_| !paused).cloned().collect();
    let mut receipts =
        translate_all(&clerk, &mut cache, rail, flows, &new).await.unwrap_or_default().into_iter();
    let mut receipt = |subject: Option<Tag>| match subject {
        Some(_) => receipts.next().and_then(Result::ok).unwrap_or(Receipt::Stored),
        None => Receipt::AlreadyKnown,
    };
    Ok(stored.into_iter().map(|one| one.map(&mut receipt)).collect())
}

pub struct InboxProcessor {
    pub rail: Arc<dyn Rail>,
    pub flows: Flows,
}

#[async_trait]
impl Processor for InboxProcessor {
    fn automation(&self) -> Automation {
        Automation::Inbox
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![queue(self.rail.name())]
    }

    async fn tend(&self, clerk: &Clerk, context: &Context) -> Result<()> {
        let (rail, name) = (self.rail.name(), format!("cursor/{}", self.rail.name()));
        let pulses = clerk.store.pulses().await?;
        let said =
            |name: &str| pulses.iter().find(|pulse| pulse.name == name).map(|pulse| pulse.detail.clone());
        let cursor = said(&name);
        let Some(fetched) = self.rail.fetch(cursor.as_deref(), &context.moment()).await? else {
            return Ok(());
        };
        let outage = rail.outage_pulse(Automation::Inbox);
        let detail = fetched.outage.map(|reason| reason.code).unwrap_or_default();
        if !detail.is_empty() || said(&outage).is_some_and(|known| !known.is_empty()) {
            clerk.store.leave_pulse(&Pulse { name: outage, at: context.now, detail }).await?;
        }
        for messages in fetched.messages.chunks(MESSAGES_PER_COMMIT) {
            let commands: Vec<ReceiveMessage> =
                messages.iter().map(|message| ReceiveMessage { rail, message }).collect();
            clerk.execute_all(&commands).await?.into_iter().try_for_each(|stored| stored.map(drop))?;
        }
        match fetched.cursor.filter(|new| Some(new) != cursor.as_ref()) {
            Some(detail) => clerk.store.leave_pulse(&Pulse { name, at: context.now, detail }).await,
            None => Ok(()),
        }
    }

    async fn work(&self, clerk: &Clerk, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(faults(
            subjects,
            &translate_all(clerk, &mut Cache::default(), &*self.rail, self.flows, subjects).await?,
        ))
    }
}
