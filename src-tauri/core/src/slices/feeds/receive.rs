//! Recording that a file has come: as new, as a double, as a correction of a refused one, or as one that is late.

use super::{
    KIND,
    events::{FedFile, FeedEvent, files},
    kind::FeedKind,
    state::{Feed, Stage},
};
use crate::domain::Record;
use chrono::TimeDelta;
use engine::{Command, Decision, Facts, Family, Instant, Result, Tag};
use sha2::{Digest, Sha256};

/// The heartbeat that says when policies last came.
pub const HEARD: &str = "feed/heard";

/// For this long, the same content under another name is a double. Later it may be the same change made again.
const DOUBLES_WITHIN: TimeDelta = TimeDelta::days(7);
/// Where names do not give the order, a file is older only by more than clocks and transfers can explain.
const OLDER_BY: TimeDelta = TimeDelta::hours(1);

pub(super) fn short_digest(parts: &[&str]) -> String {
    hex::encode(&Sha256::digest(parts.join("\n"))[..8])
}

/// `changes-2027-01-31.csv` has 2027, 1 and 31.
pub(super) fn numbers_in(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

impl FedFile {
    pub(super) fn new(name: &str, digest: String, bytes: u64, saved_at: Instant) -> Self {
        let series = short_digest(&[&name.to_lowercase().replace(|c: char| c.is_ascii_digit(), "")]);
        Self { digest, bytes, saved_at, series, numbers: numbers_in(name) }
    }

    /// How their numbers compare, if both are of one numbered series.
    fn in_series(&self, other: &Self) -> Option<std::cmp::Ordering> {
        let is_numbered = !self.numbers.is_empty() && !other.numbers.is_empty();
        (is_numbered && self.series == other.series).then(|| self.numbers.cmp(&other.numbers))
    }

    /// The year, month and day in its name.
    fn day(&self) -> Option<&[u64]> {
        self.numbers.windows(3).find(|it| matches!(**it, [2000..=2199, 1..=12, 1..=31]))
    }

    fn is_older_than(&self, other: &Self) -> bool {
        let is_dated_earlier = self.day().zip(other.day()).is_some_and(|(own, others)| own < others);
        let seems_older = is_dated_earlier || self.saved_at + OLDER_BY < other.saved_at;
        self.in_series(other).map_or(seems_older, |order| order.is_lt())
    }
}

pub(super) struct ReceiveFile<'a> {
    pub name: &'a str,
    pub kind: FeedKind,
    pub file: &'a FedFile,
}

impl Command for ReceiveFile<'_> {
    /// The feed that the file is, and the name under which that came.
    type Outcome = (Tag, String);

    fn decide(&self, facts: &Facts) -> Result<Decision<(Tag, String)>> {
        let (own, all) = (self.file, facts.tagged(&files())?);
        let earlier: Vec<(Feed, FedFile)> = (all.of().flatten())
            .filter_map(|(event, happened)| Feed::received(event, happened))
            .filter_map(|feed| feed.file.clone().map(|file| (feed, file)))
            .collect();
        let as_it_is_now = |(feed, _): &(Feed, FedFile)| Feed::of(facts, &feed.subject);
        let is_namesake = |file: &FedFile| own.in_series(file).is_some_and(|order| order.is_eq());
        let alike = Vec::from_iter(earlier.iter().filter(|(_, file)| file.digest == own.digest));
        let nearest = alike.iter().rfind(|(_, file)| is_namesake(file)).or(alike.last());
        let nearest = nearest.map(|it| as_it_is_now(it).map(|feed| (feed, &it.1))).transpose()?;
        let nearest = nearest.filter(|(feed, _)| !matches!(feed.stage, Stage::Discarded | Stage::Replaced));
        // Where this name has held something else meanwhile, the same content may be the same change made again.
        let is_superseded = |feed: &Feed| {
            earlier.iter().any(|(later, file)| {
                later.record > feed.record
                    && (&file.series, &file.numbers) == (&own.series, &own.numbers)
                    && file.digest != own.digest
                    && file.saved_at < own.saved_at
            })
        };
        if let Some((feed, file)) = &nearest
            && !is_superseded(feed)
            && own.in_series(file).map_or(facts.now - feed.at < DOUBLES_WITHIN, |order| order.is_eq())
        {
            // After a crash, or with a second worker, the very file that was received is found once more.
            let came_again = (*file != own).then(|| FeedEvent::FeedCameAgain {}.on(&feed.subject));
            return Decision::with(came_again, (feed.subject.clone(), feed.name(facts)?));
        }

        let namesake = earlier.iter().rfind(|(_, file)| is_namesake(file)).map(as_it_is_now).transpose()?;
        let corrected = namesake.filter(|feed| feed.is_open() && feed.stage != Stage::Accepted);
        let newer = earlier.iter().filter(|(feed, file)| {
            (feed.kind, self.kind) == (FeedKind::Policies, FeedKind::Policies) && own.is_older_than(file)
        });
        let received = FeedEvent::FeedReceived {
            kind: self.kind,
            at: facts.now,
            file: Some(own.clone()),
            place: corrected.as_ref().map(|feed| feed.place),
            newer: newer.map(|(feed, _)| feed.subject.clone()).collect(),
            repeats: nearest.is_some(),
        };
        let subject = Tag::new(KIND, &short_digest(&[&own.digest, self.name, &alike.len().to_string()]));
        let replaced = corrected.map(|feed| FeedEvent::FeedReplaced {}.on(&feed.subject));
        let events = replaced.into_iter().chain([received.on(&subject).with(Record::raw(self.name.into()))]);
        Decision::with(events, (subject, self.name.into()))
    }
}
