//! Follows the log and delivers its public events: at least once, and in order for each policy.

use super::{
    UPDATING,
    messages::{Message, TOLD},
    outage::{Outage, record_delivery, record_failure, skipped},
};
use crate::{domain::PolicyId, payments::Receiver};
use async_trait::async_trait;
use chrono::TimeDelta;
use engine::{
    Automation, Cache, Context, Error, Executor, Facts, Faults, Position, Processor, Result, Tag,
    store::{Queue, Store},
};
use futures::{StreamExt, stream};
use std::{collections::BTreeMap, sync::Arc, time::Duration};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

/// The follower whose cursor says up to where every webhook is delivered.
pub const SENT: &str = "webhooks";

const EVENTS_PER_PAGE: i64 = 2000;
const POLICIES_AT_ONCE: usize = 16;

/// Held by the one worker that sends. If two did, each webhook would come twice, and still first in its order.
const TURN: &str = "turn/webhooks";
const TURN_LAPSES: TimeDelta = TimeDelta::seconds(8);
const TURN_RENEWED: Duration = Duration::from_secs(2);
/// Together they outlast the turn of a worker that was killed.
const LOOKS_AT_THE_TURN: u32 = 40;
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// A receiver hears of what happens from the time that a worker first has its address, and not of the store's past.
pub(super) struct FirstCursor;

#[async_trait]
impl Processor for FirstCursor {
    fn automation(&self) -> Automation {
        UPDATING
    }

    /// So that it comes before the run in a single pass.
    fn hears_answers(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn before_pass(&self, executor: &Executor, _: &Context) -> Result<()> {
        let (store, head) = (&executor.store, executor.store.head().await?.position);
        if store.cursor(SENT).await?.is_none() {
            store.move_cursor(SENT, &head.to_string()).await
        } else {
            Ok(())
        }
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }
}

/// An error is what is wrong with this machine's address or secret.
pub(super) struct Sender(pub Result<Arc<dyn Receiver>>);

#[async_trait]
impl Processor for Sender {
    fn automation(&self) -> Automation {
        UPDATING
    }

    fn reports(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    async fn after_pass(&self, executor: &Executor, stop: &CancellationToken) -> Result<()> {
        let (receiver, store) = (self.0.clone()?, &executor.store);
        for _ in 0..LOOKS_AT_THE_TURN {
            if stop.is_cancelled() || next_page(executor).await?.is_none() {
                break;
            }
            let now = store.store_status().await?.now;
            if store.claim_heartbeat(TURN, now, now - TURN_LAPSES).await? {
                let sent = tokio::select! {
                    sent = send(executor, &*receiver, stop) => sent,
                    () = keep_the_turn(store) => Ok(()),
                };
                return sent.and(store.remove_heartbeat(TURN).await.map(drop));
            }
            sleep(BETWEEN_LOOKS).await;
        }
        Ok(())
    }
}

/// It ends only if the store is out of reach, when another worker may take the turn.
async fn keep_the_turn(store: &Store) {
    let renew = async || store.leave_heartbeat(TURN, store.store_status().await?.now, "").await;
    sleep(TURN_RENEWED).await;
    while renew().await.is_ok() {
        sleep(TURN_RENEWED).await;
    }
}

/// The positions after and through which to send, unless all is sent or must wait.
async fn next_page(executor: &Executor) -> Result<Option<(Position, Position)>> {
    let head = executor.store.head().await?.position;
    let after = executor.store.cursor(SENT).await?.and_then(|cursor| cursor.parse().ok()).unwrap_or(head);
    let waits = |facts: &Facts| {
        let outage = Outage::fold(&facts.stream(&Outage::subject())?)?;
        Ok(facts.settings.paused.contains(&UPDATING) || outage.is_some_and(|it| it.is_waiting(facts.now)))
    };
    Ok((after < head && !executor.view(waits).await?).then(|| (after, head.min(after + EVENTS_PER_PAGE))))
}

/// Sends what there is as it begins. The cursor passes an event only once it and all before it are delivered.
async fn send(executor: &Executor, receiver: &dyn Receiver, stop: &CancellationToken) -> Result<()> {
    let head = executor.store.head().await?.position;
    while let Some((after, through)) = next_page(executor).await?.filter(|(after, _)| *after < head) {
        let messages = messages(executor, after, through).await?;
        let left = deliver(receiver, &messages, stop).await;
        let reached = left.iter().map(|(message, _)| message.position - 1).min().unwrap_or(through);
        executor.execute(|facts: &Facts| record_delivery(facts, reached)).await?;
        executor.store.move_cursor(SENT, &reached.to_string()).await?;
        let failures = left.iter().filter_map(|(message, error)| Some((message, error.as_ref()?)));
        if let Some((message, error)) = failures.min_by_key(|(message, _)| message.position) {
            return executor.execute(|facts: &Facts| record_failure(facts, message, &error.message)).await;
        } else if stop.is_cancelled() {
            break;
        }
    }
    Ok(())
}

/// An event that cannot be read is a case already, and is left out.
async fn messages(executor: &Executor, after: Position, through: Position) -> Result<Vec<Message>> {
    let given_up = executor.view(|facts| Ok(skipped(&facts.stream(&Outage::subject())?))).await?;
    let mut events = executor.store.log(after, through).await?;
    events.retain(|event| TOLD.contains(&&*event.name) && !given_up.contains(&event.position));
    let messages = executor.view_each(&mut Cache::default(), &events, Message::of).await?;
    Ok(messages.into_iter().flatten().flatten().collect())
}

/// Gives each policy's first message that was not delivered, with its error if it was tried. After the first failure no
/// further call begins.
async fn deliver<'a>(
    receiver: &dyn Receiver,
    messages: &'a [Message],
    stop: &CancellationToken,
) -> Vec<(&'a Message, Option<Error>)> {
    let mut by_policy: BTreeMap<&PolicyId, Vec<&Message>> = BTreeMap::new();
    messages.iter().for_each(|message| by_policy.entry(&message.policy).or_default().push(message));
    let mut queues: Vec<Vec<&Message>> = by_policy.into_values().collect();
    queues.sort_by_key(|queue| queue[0].position);
    let halt = &stop.child_token();
    let in_order = |queue: Vec<&'a Message>| async move {
        for message in queue {
            if halt.is_cancelled() {
                return Some((message, None));
            } else if let Err(error) = receiver.deliver(&message.id, &message.body).await {
                halt.cancel();
                return Some((message, Some(error)));
            }
        }
        None
    };
    let calls = Vec::from_iter(queues.into_iter().map(in_order));
    stream::iter(calls)
        .buffer_unordered(POLICIES_AT_ONCE)
        .collect::<Vec<_>>()
        .await
        .into_iter()
        .flatten()
        .collect()
}
