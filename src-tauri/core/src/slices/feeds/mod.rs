//! What the policy system sends: store, then import. A file or webhook becomes a feed, and feeds are imported in the
//! order in which they came, by the same code as a person's import.

mod actions;
mod alarm;
mod events;
mod folders;
mod importing;
mod kind;
mod message;
mod named;
mod pickup;
mod processor;
mod receive;
#[cfg(test)]
mod scenarios;
mod settings;
mod state;

pub use events::{Counts, traffic};
pub use folders::Folders;
pub use kind::FeedKind;
pub use message::Posted;
pub use receive::HEARD;
pub use settings::EVERY_HOURS;
pub use state::{Feed, Stage};

use crate::{
    domain::{FEEDING, Fix, Holder::NotTold, Known, PolicyFacts, Stops, SubjectIds},
    slice::{AutomationKind, Particulars, Slice, SubjectKind, SubjectWords, TodoList},
};
use engine::{
    Events, Facts, List, Reason, Refusal, Result, Stream, Tag, deadline,
    store::{Queue, Row, State},
};
use std::sync::Arc;

pub const FEEDS: List = List::new("feeds");
const KIND: &str = "feed";
const TO_IMPORT: Queue = Queue::named("feeds");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<events::FeedEvent>()],
    subjects: &[SubjectKind {
        kind: KIND,
        words: SubjectWords::nameless("The feed"),
        row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: FEEDS,
        kind: "feed",
        short_title: "Feeds",
        title: "Feeds to import",
        one: "Feed",
        clear: "All that the policy system has sent is imported.",
        sidebar: None,
        next: "is imported in its turn, which is looked for",
    }],
    // What a restore took away is fed again, and a claim among it must not be paid before an admin has looked.
    automation: Some(AutomationKind { name: FEEDING, paused_by_a_restore: true }),
    processors: |office| vec![Arc::new(processor::FeedProcessor::new(office))],
    actions: actions::ACTIONS,
    causes: CAUSES,
    settings: settings::ALL,
    duties: &[("FeedReceived", &["FeedImported", "FeedDiscarded", "FeedReplaced"])],
    particulars: Some(particulars),
    ..Slice::NOTHING
};

const UNREADABLE: &str = "feed_unreadable";
const ROWS_REFUSED: &str = "feed_rows_refused";
const TOO_MUCH: &str = "feed_changes_too_much";
const OUT_OF_ORDER: &str = "feed_out_of_order";

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    (UNREADABLE, "The feed cannot be read", "Have it sent again under the same numbered name, or put the cause right and retry. Otherwise an admin discards it. Later feeds for its policies wait.", Fix::Action("discard"), NotTold, Stops::Nothing),
    (ROWS_REFUSED, "Rows of the feed were refused", "Have it sent again under the same numbered name, or put the cause right and retry. Otherwise an admin imports its good rows or discards it. Later feeds for its policies wait.", Fix::Action("import-anyway"), NotTold, Stops::Nothing),
    (TOO_MUCH, "The feed would change much of the book", "Ask whoever runs the policy system whether that is meant. An admin then imports or discards it. Later feeds for its policies wait.", Fix::Action("import-anyway"), NotTold, Stops::Nothing),
    (OUT_OF_ORDER, "The feed may undo newer changes", "Check whether what it says still holds. An admin then imports or discards it. Later feeds for its policies wait.", Fix::Action("discard"), NotTold, Stops::Nothing),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum FeedRefusal {
    #[error("{0}")]
    NotSuchAFeed(&'static str),
    #[error("the feed was imported, discarded or sent back meanwhile")]
    FeedMovedOn,
}

impl Refusal for FeedRefusal {}

fn row(stream: &Stream) -> Result<Option<Row>> {
    let Some(feed) = Feed::fold(stream)? else { return Ok(None) };
    let (late_at, next) = (Some(deadline(feed.at, 1)), Some((TO_IMPORT, feed.at)));
    let row = Row { late_at, next, ..Row::new(FEEDS, feed.at) };
    Ok(Some(match feed.stage {
        Stage::Received | Stage::Accepted => row,
        Stage::Behind(_) => Row { state: State::Waiting, ..row },
        Stage::WithAPerson { cause, .. } => row.with_a_person(Reason::new(&cause)),
        Stage::Imported => row.closed(State::Done),
        Stage::Discarded | Stage::Replaced => row.closed(State::Withdrawn),
    }))
}

/// A case shows this many of its refused lines. A preview of the file by hand shows more.
const LINES_SHOWN: usize = 100;

fn particulars(facts: &Facts, subject: &Tag) -> Result<Particulars> {
    let feed = Feed::of(facts, subject)?;
    let name = feed.name(facts)?;
    let mut details = vec![("Holds", feed.kind.to_string())];
    details.extend(feed.counts.map(|counts| ("Rows", counts.to_string())));
    match &feed.stage {
        Stage::Behind(earlier) => details.push(("Waits for", earlier.id())),
        Stage::WithAPerson { words, .. } => {
            let words = facts.record(*words)?.and_then(|record| record.raw.as_deref());
            details.extend(words.map(|words| ("Why", words.into())));
        }
        _ => {}
    }
    Ok(Particulars { name: Some(name), about: Some(feed.kind.to_string()), details })
}
