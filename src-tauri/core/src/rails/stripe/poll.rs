//! Reading the events list, so that a desktop needs no public address.

use super::{
    Stripe,
    account::{MISSING, wrong_account},
    api::Fault,
    events::{INTENT_TYPES, REVIEW_TYPES},
};
use crate::payments::{Fetched, Message};
use chrono::TimeDelta;
use engine::{Instant, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Stripe allows even the smallest account 10,000 reads a month, and this makes about 8,600.
const EVERY: TimeDelta = TimeDelta::minutes(5);
const AFTER_A_FAILURE: TimeDelta = TimeDelta::seconds(30);
/// How far behind the newest event another may still turn up.
const OVERLAP: TimeDelta = TimeDelta::minutes(5);
/// Stripe keeps events for 30 days.
const GAP_MOST: TimeDelta = TimeDelta::days(25);
/// How long before a gap a dispute or refund may have begun that ended within it.
const SETTLES_WITHIN: TimeDelta = TimeDelta::days(180);
/// A longer list is fetched in several goes, with each stored before the next.
const MESSAGES_PER_FETCH: usize = 5000;
const PAGES_PER_FETCH: usize = 500;

/// Times in seconds are Stripe's, and instants the store's. The two clocks are never compared.
#[derive(Default, Serialize, Deserialize)]
struct Cursor {
    since: i64,
    newest: i64,
    newest_seen_at: Instant,
    polled_at: Option<Instant>,
    /// Where an unfinished walk from new to old goes on.
    after: Option<String>,
    /// An intent of this store, by which a worker can tell that its key is for the same account.
    own_intent: Option<String>,
}

/// The last poll by both clocks, since a rehearsal can stop or move the store's, and the wait that follows it.
#[derive(Default)]
pub struct Poller(Mutex<Option<(Instant, std::time::Instant, TimeDelta)>>);

impl Poller {
    fn is_due(&self, now: Instant) -> bool {
        self.0.lock().is_none_or(|(at, steady, wait)| {
            (now - at).abs() >= wait || steady.elapsed() >= wait.to_std().unwrap_or_default()
        })
    }
}

impl Stripe {
    /// `None` between polls. The first call always polls, so that a single pass of a worker misses nothing.
    pub(super) async fn poll(&self, cursor: Option<&str>, now: Instant) -> Option<Fetched> {
        if !self.poller.is_due(now) {
            return None;
        }
        let mut cursor: Cursor = cursor.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let resumed = cursor.after.is_some();
        let (fetched, wait) = match self.walk(&mut cursor, now).await {
            // Were the cursor moved on by another account's events, ours of that time would never be read.
            Ok(_) if self.account.is_foreign() => {
                (Fetched { outage: Some(wrong_account()), ..Fetched::default() }, EVERY)
            }
            Ok(messages) => {
                // What came during a long walk is fetched right after it.
                let wait = if resumed || cursor.after.is_some() { TimeDelta::zero() } else { EVERY };
                (Fetched { messages, cursor: Some(json!(cursor).to_string()), outage: None }, wait)
            }
            Err(fault) => (Fetched { outage: Some(fault.reason()), ..Fetched::default() }, AFTER_A_FAILURE),
        };
        *self.poller.0.lock() = Some((now, std::time::Instant::now(), wait));
        Some(fetched)
    }

    async fn identify_account(&self, cursor: &Cursor) -> Result<(), Fault> {
        let Some(id) = cursor.own_intent.as_ref().filter(|_| !self.account.is_ours()) else { return Ok(()) };
        match self.api.intent(id).await {
            Ok(_) => self.account.has_something_of_ours(),
            Err(fault) if fault.has_code(MISSING) => self.account.lacks_our_payment(),
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    async fn walk(&self, cursor: &mut Cursor, now: Instant) -> Result<Vec<Message>, Fault> {
        self.identify_account(cursor).await?;
        let mut messages = Vec::new();
        if cursor.polled_at.replace(now).is_some_and(|last| now - last > GAP_MOST) {
            // The event that an unfinished walk stopped at may be gone too.
            cursor.after = None;
            messages = self.missed(cursor.since - SETTLES_WITHIN.num_seconds()).await?;
        }
        let (since, from_the_top) = (cursor.since.to_string(), cursor.after.is_none());
        let mut filter =
            Vec::from_iter(INTENT_TYPES.into_iter().chain(REVIEW_TYPES).map(|kind| ("types[]", kind)));
        filter.push(("created[gte]", &since));
        for pages in 1.. {
            let page = match self.api.page("events", &filter, cursor.after.as_deref()).await {
                Err(Fault::Refused(_)) if cursor.after.is_some() && !from_the_top => {
                    cursor.after = None;
                    return Ok(messages);
                }
                page => page?,
            };
            let newest = page.data.iter().filter_map(|event| event["created"].as_i64()).max();
            if let Some(newest) = newest.filter(|newest| *newest > cursor.newest) {
                (cursor.newest, cursor.newest_seen_at) = (newest, now);
            }
            if let Some(id) = page.data.iter().find_map(|event| self.own_intent(event)) {
                cursor.own_intent = Some(id.into());
                self.account.has_something_of_ours();
            }
            messages.extend(page.data.iter().filter_map(|event| self.fetched(event)));
            cursor.after = page.next().filter(|next| Some(next) != cursor.after.as_ref());
            if cursor.after.is_none() {
                break;
            } else if messages.len() >= MESSAGES_PER_FETCH || pages >= PAGES_PER_FETCH {
                return Ok(messages);
            }
        }
        // Once `OVERLAP` has passed since the newest event, it is not read again, so a quiet account costs one page.
        let settled = from_the_top && now - cursor.newest_seen_at >= OVERLAP;
        cursor.since = cursor.since.max(cursor.newest - if settled { 0 } else { OVERLAP.num_seconds() });
        Ok(messages)
    }

    /// Disputes and refunds as they stand, in the shape of the events that have expired. Open payments need no such
    /// help, as they are looked up.
    async fn missed(&self, since: i64) -> Result<Vec<Message>, Fault> {
        let (mut messages, since) = (Vec::new(), since.max(0).to_string());
        for (list, kind) in [("disputes", "charge.dispute.updated"), ("refunds", "refund.updated")] {
            for object in self.api.list::<serde_json::Value>(list, &[("created[gte]", &since)]).await? {
                let id = [&object["id"], &object["status"]]
                    .map(|text| text.as_str().unwrap_or_default())
                    .join("-");
                messages.extend(self.fetched(&json!({"id": id, "type": kind, "data": {"object": object}})));
            }
        }
        Ok(messages)
    }
}
