//! The inbox: store, then translate. A message delivered twice is recorded once, and one that cannot be translated
//! or matched is kept as a case.

mod events;
#[cfg(test)]
mod scenarios;
mod translate;

pub use events::InboxEvent;
pub use translate::Receipt;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Record, Stops},
    payments::{Message, Rail, RailHeartbeats, Routing},
    slice::{AutomationKind, Slice, SubjectKind, SubjectWords, TodoList},
};
use async_trait::async_trait;
use engine::{
    Automation, Cache, Closing, Command, Context, Decision, Events, Executor, Facts, Family, Faults,
    Handling, List, Processor, RailName, Result, Stream, Tag, deadline, faults,
    store::{Queue, Row, State},
};
use sha2::{Digest, Sha256};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;
use translate::translate_all;

pub const INBOX: List = List::new("inbox");
pub const TRANSLATING: Automation = Automation::new("inbox");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<InboxEvent>()],
    subjects: &[SubjectKind {
        kind: "message",
        words: SubjectWords::nameless("A message"),
        row: message_row,
        closed_by_hand: &[Closing::SettledElsewhere],
    }],
    lists: &[TodoList {
        list: INBOX,
        kind: "message",
        short_title: "Messages",
        title: "Messages to translate",
        one: "Message",
        clear: "Every message from a rail has been taken in.",
        sidebar: Some((7, "m")),
        next: "is due to be taken in",
    }],
    automation: Some(AutomationKind { name: TRANSLATING, paused_by_a_restore: true }),
    processors: |office| {
        office.rails_to_work().map(|rail| Arc::new(InboxProcessor { rail: rail.clone() }) as _).collect()
    },
    causes: CAUSES,
    duties: &[("MessageReceived", &["MessageTranslated"])],
    ..Slice::NOTHING
};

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
                received = Some(Row { late_at, next, rail: Some(rail), ..Row::new(INBOX, at) });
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
    executor: &Executor,
    rail: &dyn Rail,
    messages: &[Message],
) -> Result<Vec<Result<Receipt>>> {
    let (executor, mut cache) = (executor.running(TRANSLATING), Cache::default());
    let commands: Vec<ReceiveMessage> =
        messages.iter().map(|message| ReceiveMessage { rail: rail.name(), message }).collect();
    let stored = executor.execute_in(&mut cache, &commands).await?;
    let paused = executor.context().await?.settings.paused.contains(&TRANSLATING);
    let new: Vec<Tag> = stored.iter().flatten().flatten().filter(|_| !paused).cloned().collect();
    let mut receipts = translate_all(&executor, &mut cache, rail, &new).await.unwrap_or_default().into_iter();
    let mut receipt = |subject: Option<Tag>| match subject {
        Some(_) => receipts.next().and_then(Result::ok).unwrap_or(Receipt::Stored),
        None => Receipt::AlreadyKnown,
    };
    Ok(stored.into_iter().map(|one| one.map(&mut receipt)).collect())
}

pub struct InboxProcessor {
    pub rail: Arc<dyn Rail>,
}

#[async_trait]
impl Processor for InboxProcessor {
    fn automation(&self) -> Automation {
        TRANSLATING
    }

    fn hears_answers(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![queue(self.rail.name())]
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        let rail = self.rail.name();
        let heartbeats = executor.store.heartbeats().await?;
        let cursor = executor.store.cursor(rail.as_str()).await?;
        let Some(fetched) = self.rail.fetch(cursor.as_deref(), &context.moment()).await? else {
            return Ok(());
        };
        let outage = rail.outage_heartbeat(TRANSLATING);
        let detail = fetched.outage.map(|reason| reason.code).unwrap_or_default();
        let was_down = heartbeats.iter().any(|it| it.name == outage && !it.detail.is_empty());
        if !detail.is_empty() || was_down {
            executor.store.leave_heartbeat(&outage, context.now, &detail).await?;
        }
        for messages in fetched.messages.chunks(MESSAGES_PER_COMMIT) {
            let commands: Vec<ReceiveMessage> =
                messages.iter().map(|message| ReceiveMessage { rail, message }).collect();
            executor.execute_all(&commands).await?.into_iter().try_for_each(|stored| stored.map(drop))?;
        }
        match fetched.cursor.filter(|new| Some(new) != cursor.as_ref()) {
            Some(cursor) => executor.store.move_cursor(rail.as_str(), &cursor).await,
            None => Ok(()),
        }
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(faults(subjects, &translate_all(executor, &mut Cache::default(), &*self.rail, subjects).await?))
    }
}

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("UnknownProviderEvent", "A message we cannot translate", "Read the message. Try it again after an update, or close the case if it needs nothing.", Fix::Retry, NotTold, Stops::Nothing),
    ("UnknownCollection", "A message about an unknown payment", "Find out which payment it means. Try it again, or close the case.", Fix::Retry, NotTold, Stops::Nothing),
];
