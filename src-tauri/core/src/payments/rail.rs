//! What the automations need from the outside world. A rail's own vocabulary never passes this trait.

use super::{methods::MandateAmendment, transfer::Direction};
use crate::domain::{Person, PolicyId, Report};
use async_trait::async_trait;
use axum::http::HeaderMap;
use engine::{Event, Instant, Money, Position, RailName, Reason, Result, Settings, Tag};
use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};
use tokio_util::sync::CancellationToken;

/// One attempt to collect or pay, with all that a rail needs to make it.
#[derive(Clone, Debug)]
pub struct Order {
    /// `subject.id()` is the id that stays the same on every attempt.
    pub subject: Tag,
    pub direction: Direction,
    pub policy: PolicyId,
    /// Counts from 1 and never restarts. An attempt that was given back is requested again under its number.
    pub attempt: u32,
    /// The position of the request's event, which no other request in the store shares.
    pub request: Position,
    pub requested_at: Instant,
    pub due_at: Instant,
    pub amount: Money,
    pub person: Arc<Person>,
    /// The account has changed since the policy was issued.
    pub account_changed: bool,
    /// For a debit whose mandate has changed since the holder's bank last paid one.
    pub amendment: Option<Box<MandateAmendment>>,
    /// What `prepare` gave for this attempt.
    pub reference: Option<String>,
    /// What it gave for the latest earlier attempt on this rail.
    pub earlier_reference: Option<String>,
    /// For a payout that gives a premium back: the reference of the attempt that collected it on this rail.
    pub refunds_reference: Option<String>,
    pub lease: Lease,
}

/// How long a recorded request may still be sent. After that, another worker may conclude that it never was.
#[derive(Clone, Debug)]
pub struct Lease {
    wall: SystemTime,
    steady: std::time::Instant,
    stop: Option<CancellationToken>,
}

impl Lease {
    /// Well inside the shortest answer window, five minutes, even with a slow call at its end.
    pub const LENGTH: Duration = Duration::from_secs(120);

    pub fn starting_now() -> Self {
        Self::starting_at(SystemTime::now())
    }

    pub fn starting_at(wall: SystemTime) -> Self {
        Self { wall, steady: std::time::Instant::now(), stop: None }
    }

    /// Ends early once the worker is told to stop, so that no further call begins.
    pub fn until(stop: &CancellationToken) -> Self {
        Self { stop: Some(stop.clone()), ..Self::starting_now() }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(CancellationToken::is_cancelled)
    }

    /// A rail asks this right before each call that can move money. The monotonic clock stands still while a laptop
    /// sleeps and the wall clock can be set back, so both must agree.
    pub fn holds(&self) -> bool {
        !self.is_stopped()
            && self.steady.elapsed() < Self::LENGTH
            && self.wall.elapsed().unwrap_or_default() < Self::LENGTH
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Reported(Report),
    /// Nothing was tried: no connection, bad credentials, a rate limit, a lapsed lease.
    NotTried(Reason),
    /// Something may have been tried: a time-out, or a reply that makes no sense.
    Unknown,
    /// For a look-up: the rail knows nothing of this attempt.
    NoTrace,
}

/// What a rail knows of a transfer, as asked after a restore.
#[derive(Clone, Debug)]
pub struct Trace {
    /// About its latest attempt, which a report names if the rail numbers them.
    pub answer: Answer,
    /// What `prepare` would have given for that attempt.
    pub reference: Option<String>,
}

impl From<Answer> for Trace {
    fn from(answer: Answer) -> Self {
        Self { answer, reference: None }
    }
}

/// What must be stored before orders may be sent.
#[derive(Debug, Default)]
pub struct Preparation {
    /// For each order, its reference, or the answer that ends the attempt here.
    pub references: Vec<std::result::Result<String, Answer>>,
    /// Events for something that holds all these orders, such as a bank file. They are stored together with every
    /// reference, or nothing is.
    pub container: Vec<Event>,
}

/// How much a rail can send soon, which is well within a [`Lease`].
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The batch with which a rail is first tried. Batches double from there while it answers.
    pub first_batch: usize,
    pub batch: usize,
    pub batches_at_once: usize,
}

/// The store's clock and settings at the time of a call.
#[derive(Clone, Debug)]
pub struct Moment {
    pub now: Instant,
    pub settings: Arc<Settings>,
}

/// An outside message before it is stored. Two with one id are the same message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub id: String,
    pub body: String,
}

#[derive(Clone, Debug, Default)]
pub struct Fetched {
    pub messages: Vec<Message>,
    pub cursor: Option<String>,
    /// Why nothing could be fetched. The dashboard shows it until a fetch works.
    pub outage: Option<Reason>,
}

/// Which payment a message speaks of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum About {
    Subject(Tag),
    /// The subject's latest attempt whose reference starts with this word, for a rail whose attempts share an object.
    Object(Tag, String),
}

/// One thing that a message says, in our words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    pub about: About,
    pub report: Report,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum MessageRefusal {
    #[error("the signature is missing, wrong or too old")]
    BadSignature,
    #[error("the message is of a type or shape that Owed does not know")]
    UnknownProviderEvent,
    #[error("the message speaks of a payment or attempt that Owed never requested")]
    UnknownCollection,
}

impl engine::Refusal for MessageRefusal {}

/// Every method that takes orders answers for each of them, in the same order.
#[async_trait]
pub trait Rail: Send + Sync {
    fn name(&self) -> RailName;

    /// Whether the store's settings give the rail all that it needs. Until then its rows wait.
    fn is_ready(&self, _settings: &Settings) -> bool {
        true
    }

    /// Whether rows that are due together should leave together, as in one file.
    fn gathers(&self) -> bool {
        false
    }

    /// Whether sending calls nobody, and so takes no longer than billing does.
    fn answers_at_once(&self) -> bool {
        false
    }

    /// Whether this machine holds the token or key that the rail's calls need.
    fn has_secrets(&self) -> bool {
        true
    }

    fn pace(&self, settings: &Settings) -> Pace;

    /// What is missing for this payment, such as a mandate. It then goes to a person and uses up no attempt.
    fn objection(&self, direction: Direction, person: &Person, amount: Money) -> Option<Reason> {
        (crate::registry::rail(self.name())?.objection)(direction, person, amount)
    }

    /// Moves no money. Called only if the rail's terms say that it prepares.
    async fn prepare(&self, _orders: &[Order], _moment: &Moment) -> Preparation {
        Preparation::default()
    }

    async fn send(&self, orders: &[Order], moment: &Moment) -> Vec<Answer>;

    async fn look_up(&self, orders: &[Order], moment: &Moment) -> Vec<Answer>;

    /// Asked after a restore, if the rail's terms say `can_be_asked`. Each order is the attempt that would be made
    /// next. For a rail that always answers about the latest attempt, a look-up of attempt 1 will do.
    async fn trace(&self, orders: &[Order], moment: &Moment) -> Vec<Trace> {
        let firsts: Vec<Order> = orders.iter().map(|order| Order { attempt: 1, ..order.clone() }).collect();
        self.look_up(&firsts, moment).await.into_iter().map(Trace::from).collect()
    }

    /// Tries address and credentials without moving money.
    async fn check(&self, moment: &Moment) -> Result<()>;

    /// Tries whether the rail knows any of these people, whose policies it is to collect. No money moves.
    async fn check_payers(&self, _payers: &[Arc<Person>]) -> Result<()> {
        Ok(())
    }

    /// Checks a webhook's signature and age, and finds its id.
    fn authenticate(
        &self,
        _headers: &HeaderMap,
        _body: &[u8],
        _now: Instant,
    ) -> Result<Message, MessageRefusal> {
        Err(MessageRefusal::BadSignature)
    }

    /// Whether the sender repeats a webhook for days unless it gets a 200, even one that was kept as a case.
    fn repeats_refused_webhooks(&self) -> bool {
        false
    }

    /// Messages that have to be fetched, from where the last fetch ended. Called every few seconds; a rail keeps
    /// its own slower pace by giving `None`. The cursor is kept only once the messages are stored.
    async fn fetch(&self, _cursor: Option<&str>, _moment: &Moment) -> Result<Option<Fetched>> {
        Ok(None)
    }

    /// Translates a stored message. An empty result means that it does not concern this store.
    async fn translate(&self, _body: &str, _moment: &Moment) -> Result<Vec<Translation>> {
        Err(MessageRefusal::UnknownProviderEvent.into())
    }
}
