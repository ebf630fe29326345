//! What a feed's events add up to.

use super::{
    FeedRefusal, KIND,
    events::{Counts, FedFile, FeedEvent},
    kind::FeedKind,
};
use crate::domain::PolicyFacts;
use engine::{Event, Facts, Instant, Position, RecordId, Result, Stream, Tag};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    Received,
    Behind(Tag),
    WithAPerson { cause: String, words: RecordId },
    Accepted,
    Imported,
    Discarded,
    Replaced,
}

#[derive(Clone, Debug)]
pub struct Feed {
    pub subject: Tag,
    pub kind: FeedKind,
    pub at: Instant,
    /// Holds a file's name, or a webhook's rows.
    pub record: RecordId,
    /// Feeds are imported in this order.
    pub place: Position,
    pub file: Option<FedFile>,
    pub newer: Vec<Tag>,
    pub repeats: bool,
    pub stage: Stage,
    pub counts: Option<Counts>,
    /// What an admin has allowed.
    pub takes_good_rows: bool,
    pub is_confirmed: bool,
}

impl Feed {
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut feed: Option<Self> = None;
        for member in stream.of::<FeedEvent>() {
            match (member?, &mut feed) {
                ((event, happened), Some(feed)) => feed.apply(event.position, happened),
                ((event, happened), None) => feed = Self::received(event, happened),
            }
        }
        Ok(feed)
    }

    /// Any other row is refused unread, since it may be a case because its events cannot be read.
    pub fn of(facts: &Facts, subject: &Tag) -> Result<Self> {
        let feed = if subject.kind() == KIND { Self::fold(&facts.stream(subject)?)? } else { None };
        Ok(feed.ok_or(FeedRefusal::NotSuchAFeed("this is not a feed from the policy system"))?)
    }

    /// As it was when it came.
    pub(super) fn received(event: &Event, happened: &FeedEvent) -> Option<Self> {
        let FeedEvent::FeedReceived { kind, at, file, place, newer, repeats } = happened else { return None };
        Some(Self {
            subject: event.subject.clone(),
            kind: *kind,
            at: *at,
            record: event.position,
            place: place.unwrap_or(event.position),
            file: file.clone(),
            newer: newer.clone(),
            repeats: *repeats,
            stage: Stage::Received,
            counts: None,
            takes_good_rows: false,
            is_confirmed: false,
        })
    }

    fn apply(&mut self, position: Position, happened: &FeedEvent) {
        use FeedEvent::*;
        self.takes_good_rows |= matches!(happened, FeedGoodRowsAllowed {});
        self.is_confirmed |= matches!(happened, FeedConfirmed {});
        self.stage = match happened {
            FeedReceived { .. } | FeedCameAgain {} => return,
            FeedHeldBack { behind } => Stage::Behind(behind.clone()),
            FeedStopped { reason, counts } => {
                self.counts = *counts;
                Stage::WithAPerson { cause: reason.code.clone(), words: position }
            }
            FeedRetried {} | FeedGoodRowsAllowed {} | FeedConfirmed {} => Stage::Received,
            FeedAccepted { counts } => {
                self.counts = Some(*counts);
                Stage::Accepted
            }
            FeedImported {} => Stage::Imported,
            FeedDiscarded {} => Stage::Discarded,
            FeedReplaced {} => Stage::Replaced,
        };
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.stage, Stage::Imported | Stage::Discarded | Stage::Replaced)
    }

    /// Why it waits for a person, if it does.
    pub fn cause(&self) -> Option<&str> {
        if let Stage::WithAPerson { cause, .. } = &self.stage { Some(cause) } else { None }
    }

    pub fn name(&self, facts: &Facts) -> Result<String> {
        if self.file.is_none() {
            return Ok(format!("Webhook with {}", self.kind));
        }
        Ok(facts.record(self.record)?.and_then(|record| record.raw.clone()).unwrap_or("A file".into()))
    }
}
