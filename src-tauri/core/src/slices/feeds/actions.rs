//! What a person may do to a feed that waits.

use super::{
    FeedRefusal::NotSuchAFeed, OUT_OF_ORDER, ROWS_REFUSED, TOO_MUCH, events::FeedEvent, state::Feed,
};
use crate::{
    domain::Record,
    slice::{Act, ActionKind, Bulk, Operation::Import, RETRY},
};
use engine::{Decision, Facts, Family, Result};

const NOT_MEANT: &[&str] = &["NotSuchAFeed"];

pub const ACTIONS: &[ActionKind] = &[
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..RETRY },
    ActionKind {
        explains: "The feed is imported, without any rows that were refused. Feeds that wait behind it follow.",
        not_meant: NOT_MEANT,
        button: Some(0),
        ..ActionKind::new("import-anyway", "Import anyway", Import, Bulk::Never, import_anyway)
    },
    ActionKind {
        explains: "Nothing more of the feed is imported. Feeds that wait behind it follow.",
        not_meant: NOT_MEANT,
        danger: true,
        button: Some(1),
        ..ActionKind::new("discard", "Discard the feed", Import, Bulk::Never, discard)
    },
];

fn record(event: FeedEvent, act: &Act) -> Result<Decision> {
    Decision::record([event.on(act.subject).with(Record::note(act.reason)?)])
}

fn retry(facts: &Facts, act: &Act) -> Result<Decision> {
    Feed::of(facts, act.subject)?.cause().ok_or(NotSuchAFeed("the feed is not waiting for a person"))?;
    record(FeedEvent::FeedRetried {}, act)
}

/// It overrules only the check that the admin was shown. Good rows that would change too much come back as a case.
fn import_anyway(facts: &Facts, act: &Act) -> Result<Decision> {
    match Feed::of(facts, act.subject)?.cause() {
        Some(ROWS_REFUSED) => record(FeedEvent::FeedGoodRowsAllowed {}, act),
        Some(TOO_MUCH | OUT_OF_ORDER) => record(FeedEvent::FeedConfirmed {}, act),
        _ => Err(NotSuchAFeed("the feed has no rows that wait for an admin").into()),
    }
}

fn discard(facts: &Facts, act: &Act) -> Result<Decision> {
    match Feed::of(facts, act.subject)?.is_open() {
        true => record(FeedEvent::FeedDiscarded {}, act),
        false => Err(NotSuchAFeed("the feed is imported or discarded already").into()),
    }
}
