//! A receiver that stays away is one row, however many webhooks wait for it.

use super::{
    RECEIVER_AWAY, UPDATES,
    events::{RECEIVER, ReceiverEvent},
    messages::Message,
};
use crate::{
    domain::Record,
    slice::{Act, ActionKind, Bulk, Operation, RETRY},
};
use engine::{
    ATTEMPTS_MAX, Decision, Facts, Family, Instant, Position, Reason, Refusal, Result, Stream, Tag, deadline,
    fault_wait,
    store::{Queue, Row, State},
};

/// No processor reads it, since webhooks follow the log. It gives the row its time for the next try.
const WAITING: Queue = Queue::named("webhooks");

#[derive(Clone, Debug)]
pub struct Outage {
    /// The event whose webhook failed last.
    pub position: Position,
    pub about: String,
    pub cause: String,
    pub since: Instant,
    /// `None` while it waits for a person.
    pub retry_at: Option<Instant>,
    failures: usize,
}

impl Outage {
    pub fn subject() -> Tag {
        Tag::new(RECEIVER, "webhooks")
    }

    /// `None` while webhooks are taken.
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut outage: Option<Self> = None;
        for member in stream.of::<ReceiverEvent>() {
            outage = match member?.1 {
                &ReceiverEvent::WebhookFailed { position, ref about, ref cause, at, retry_at } => {
                    let (since, failures) =
                        outage.map_or((at, 1), |it| (it.since, it.failures_with(position)));
                    Some(Self {
                        position,
                        about: about.clone(),
                        cause: cause.clone(),
                        since,
                        retry_at,
                        failures,
                    })
                }
                &ReceiverEvent::WebhooksRetried { at } => {
                    outage.map(|it| Self { retry_at: Some(at), failures: 0, ..it })
                }
                ReceiverEvent::WebhookSkipped { .. } | ReceiverEvent::WebhooksResumed {} => None,
            };
        }
        Ok(outage)
    }

    /// Each webhook has three attempts of its own.
    fn failures_with(&self, position: Position) -> usize {
        if self.position == position { self.failures + 1 } else { 1 }
    }

    pub(super) fn is_waiting(&self, now: Instant) -> bool {
        self.retry_at.is_none_or(|at| at > now)
    }
}

/// The events whose webhooks an admin has given up.
pub(super) fn skipped(stream: &Stream) -> Vec<Position> {
    let position = |(_, happened): (_, &ReceiverEvent)| match *happened {
        ReceiverEvent::WebhookSkipped { position } => Some(position),
        _ => None,
    };
    stream.of().flatten().filter_map(position).collect()
}

pub(super) fn record_failure(facts: &Facts, message: &Message, cause: &str) -> Result<Decision> {
    let (subject, position) = (Outage::subject(), message.position);
    let failures = match Outage::fold(&facts.stream(&subject)?)? {
        Some(outage) if outage.is_waiting(facts.now) => return Decision::nothing(),
        outage => outage.map_or(1, |it| it.failures_with(position)),
    };
    let retry_at = (failures < ATTEMPTS_MAX).then(|| fault_wait(facts, failures));
    let about = format!("{} for {}", message.kind, message.policy);
    let failed =
        ReceiverEvent::WebhookFailed { position, about, cause: cause.into(), at: facts.now, retry_at };
    Decision::record([failed.on(&subject)])
}

/// Ends the outage once all webhooks up to this position are delivered.
pub(super) fn record_delivery(facts: &Facts, through: Position) -> Result<Decision> {
    let outage = Outage::fold(&facts.stream(&Outage::subject())?)?.filter(|it| it.position <= through);
    Decision::record(outage.map(|_| ReceiverEvent::WebhooksResumed {}.on(&Outage::subject())))
}

pub(super) fn row(stream: &Stream) -> Result<Option<Row>> {
    let Some(outage) = Outage::fold(stream)? else {
        let first = stream.of().flatten().find_map(|(_, happened)| match *happened {
            ReceiverEvent::WebhookFailed { at, .. } => Some(at),
            _ => None,
        });
        return Ok(first.map(|at| Row::new(UPDATES, at).closed(State::Done)));
    };
    let (reason, attempts) = (Reason::new(RECEIVER_AWAY), outage.failures as u32);
    let row = Row { late_at: Some(deadline(outage.since, 24)), attempts, ..Row::new(UPDATES, outage.since) };
    Ok(Some(match outage.retry_at {
        Some(at) => Row { state: State::Retrying, reason: Some(reason), next: Some((WAITING, at)), ..row },
        None => row.with_a_person(reason),
    }))
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum OutageRefusal {
    #[error("no webhook to the policy system waits here")]
    NoWebhookWaits,
}

impl Refusal for OutageRefusal {}

const NOT_MEANT: &[&str] = &["NoWebhookWaits"];

pub(super) const ACTIONS: &[ActionKind] = &[
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..RETRY },
    ActionKind {
        explains: "This one webhook is never sent, and the others go on. Status files are not affected.",
        not_meant: NOT_MEANT,
        danger: true,
        button: Some(1),
        ..ActionKind::new("skip-webhook", "Skip this webhook", Operation::Configure, Bulk::Never, skip)
    },
];

/// While it waits out an hour too, so that nobody need wait once the receiver is mended.
fn waiting(facts: &Facts, act: &Act) -> Result<Outage> {
    let outage =
        if *act.subject == Outage::subject() { Outage::fold(&facts.stream(act.subject)?)? } else { None };
    Ok(outage.filter(|it| it.is_waiting(facts.now)).ok_or(OutageRefusal::NoWebhookWaits)?)
}

fn retry(facts: &Facts, act: &Act) -> Result<Decision> {
    waiting(facts, act)?;
    Decision::record([ReceiverEvent::WebhooksRetried { at: facts.now }
        .on(act.subject)
        .with(Record::note(act.reason)?)])
}

fn skip(facts: &Facts, act: &Act) -> Result<Decision> {
    let skipped = ReceiverEvent::WebhookSkipped { position: waiting(facts, act)?.position };
    Decision::record([skipped.on(act.subject).with(Record::note(act.reason)?)])
}
