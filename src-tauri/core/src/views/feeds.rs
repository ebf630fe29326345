//! What came from the policy system, and what went to it.

use crate::{
    domain::{Explained, SubjectIds},
    machine::FEED_URL,
    slice::{Office, Operation},
    slices::{
        feeds::{Feed, Folders, Stage, traffic},
        updates::{Outage, SENT, StatusFile},
    },
};
use engine::{Cache, Event, Facts, Instant, Position, Reason, Result, Tag, store::Lane};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ExchangeState {
    Waiting,
    HeldBack,
    NeedsAttention,
    Imported,
    Written,
    Discarded,
    Replaced,
}

/// A feed, or a status file.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    pub subject: Tag,
    pub id: String,
    pub at: Instant,
    pub came_in: bool,
    pub name: String,
    pub holds: String,
    pub state: ExchangeState,
    /// What it did, or why it waits.
    pub summary: String,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Exchanges {
    /// Newest first.
    pub items: Vec<Exchange>,
    pub next: Option<Position>,
}

/// How this machine reaches the policy system, and how far the store's webhooks have got.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct FeedLinks {
    pub inbox: Option<PathBuf>,
    pub outbox: Option<PathBuf>,
    /// Every webhook of what happened up to this time is delivered. `None` if no worker has an address for them.
    pub webhooks_sent_until: Option<Instant>,
    /// Their row and why they wait, if they do.
    pub webhooks_wait: Option<(Tag, String)>,
    pub has_address: bool,
}

impl Office {
    pub async fn exchanges(&self, before: Option<Position>, limit: usize) -> Result<Exchanges> {
        self.allow(Operation::See)?;
        let events = self.store().latest_tagged(&traffic(), before.unwrap_or(Position::MAX), limit).await?;
        let items = self.executor.view_each(&mut Cache::default(), &events, exchange).await?;
        let next = events.last().filter(|_| events.len() == limit).map(|event| event.position);
        Ok(Exchanges { items: items.into_iter().collect::<Result<_>>()?, next })
    }

    pub async fn feed_links(&self) -> Result<FeedLinks> {
        self.allow(Operation::See)?;
        let sent = self.store().cursor(SENT).await?.and_then(|cursor| cursor.parse::<Position>().ok());
        let links = |facts: &Facts| {
            let Folders { inbox, outbox } = Folders::of(&self.options.machine, &facts.settings);
            let outage = Outage::fold(&facts.stream(&Outage::subject())?)?;
            Ok(FeedLinks {
                inbox,
                outbox,
                webhooks_sent_until: sent
                    .map(|position| facts.stamp(position))
                    .transpose()?
                    .map(|stamp| stamp.at),
                webhooks_wait: outage.map(|outage| (Outage::subject(), outage.cause)),
                has_address: self.options.machine.text(&FEED_URL).is_some(),
            })
        };
        self.executor.view(links).await
    }
}

fn exchange(facts: &Facts, opening: &Event) -> Result<Exchange> {
    use ExchangeState::*;
    let (subject, stream) = (opening.subject.clone(), facts.stream(&opening.subject)?);
    let case = facts.row(&subject)?.filter(|row| row.lane == Lane::Attention).and_then(|row| row.reason);
    let or_its_case = |state, summary| {
        case.as_ref().map_or((state, summary), |it: &Reason| (NeedsAttention, it.in_words()))
    };
    let id = subject.id();
    if let Some(file) = StatusFile::fold(&stream)? {
        let holds = if file.since.is_some() { "changes" } else { "all policies" }.into();
        let (state, summary) = match file.policies {
            Some(1) => (Written, "1 policy".into()),
            Some(count) => (Written, format!("{count} policies")),
            None => or_its_case(Waiting, "For a worker that has the outbox".into()),
        };
        return Ok(Exchange {
            subject,
            id,
            at: file.at,
            came_in: false,
            name: file.name(&facts.settings),
            holds,
            state,
            summary,
        });
    }
    let feed = Feed::of(facts, &subject)?;
    let (state, summary) = match &feed.stage {
        Stage::Behind(earlier) => {
            or_its_case(HeldBack, format!("Behind {}", Feed::of(facts, earlier)?.name(facts)?))
        }
        Stage::Received | Stage::Accepted | Stage::WithAPerson { .. } => or_its_case(Waiting, String::new()),
        Stage::Imported => (Imported, feed.counts.unwrap_or_default().to_string()),
        Stage::Discarded => (Discarded, String::new()),
        Stage::Replaced => (Replaced, "By a later version of the file".into()),
    };
    let (name, holds) = (feed.name(facts)?, feed.kind.to_string());
    Ok(Exchange { subject, id, at: feed.at, came_in: true, name, holds, state, summary })
}
