//! Streams that billing has just written, kept for the processor that is about to read them.
//!
//! It only saves a read: a stream that has gone stale fails its condition and is read again.

use crate::{
    Tag,
    store::{Loaded, Streams},
};
use parking_lot::Mutex;
use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};
use tokio::{
    sync::{Notify, watch},
    time::timeout,
};

const ROWS_WANTED: usize = 5120;
const ROWS_MAX: usize = 15_360;
/// Billing waits for room only while rows are taken at least this many at a time, so no slow rail holds it up.
const FAST_BATCH: usize = 500;
const PATIENCE: Duration = Duration::from_secs(1);
/// How long rows are kept if no processor takes them.
const KEPT_FOR: Duration = Duration::from_secs(10);

/// A row's own stream, and one that is read with it.
pub type HandedRow = (Loaded, Option<(Tag, Loaded)>);

#[derive(Default)]
pub struct HandOff {
    state: Mutex<State>,
    taken: Notify,
    left: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    /// In order.
    rows: Vec<(Tag, HandedRow)>,
    /// The first and last row of the latest batches. A row can be asked for just before billing hands it off.
    asked: VecDeque<(Tag, Tag)>,
    left_at: Option<Instant>,
    taken_briskly_at: Option<Instant>,
}

impl HandOff {
    pub async fn wait_for_room(&self) {
        loop {
            let taken = self.taken.notified();
            let patience = {
                let state = self.state.lock();
                let since = state.taken_briskly_at.filter(|_| state.rows.len() >= ROWS_WANTED);
                since.and_then(|at| PATIENCE.checked_sub(at.elapsed()))
            };
            let Some(patience) = patience else { return };
            _ = timeout(patience, taken).await;
        }
    }

    pub fn leave(&self, rows: impl Iterator<Item = (Tag, HandedRow)>) {
        let State { rows: kept, asked, left_at, .. } = &mut *self.state.lock();
        if kept.len() < ROWS_MAX {
            let was_asked = |row: &Tag| asked.iter().any(|(first, last)| (first..=last).contains(&row));
            kept.extend(rows.filter(|(row, _)| !was_asked(row)));
            kept.sort_by(|(a, _), (b, _)| a.cmp(b));
            *left_at = Some(Instant::now());
            self.left.send_replace(());
        }
    }

    pub fn take(&self, subjects: &[Tag]) -> Streams {
        let (mut streams, mut wanted) = (Streams::default(), Vec::from_iter(subjects));
        wanted.sort_unstable();
        let Some((&first, &last)) = wanted.first().zip(wanted.last()) else { return streams };
        let mut state = self.state.lock();
        state.asked.truncate(3);
        state.asked.push_front((first.clone(), last.clone()));
        streams.reserve(2 * subjects.len().min(state.rows.len()));
        let mut wanted = wanted.into_iter().peekable();
        let is_wanted = |(row, _): &mut (Tag, HandedRow)| {
            while wanted.next_if(|subject| **subject < *row).is_some() {}
            wanted.peek().is_some_and(|subject| *subject == row)
        };
        for (subject, (own, other)) in state.rows.extract_if(.., is_wanted) {
            streams.insert(subject, own);
            streams.extend(other);
        }
        // Avoids a deadlock: a rail that gathers a larger batch would wait for billing while billing waits for room.
        if streams.len() >= 2 * FAST_BATCH && subjects.len() <= ROWS_WANTED {
            state.taken_briskly_at = Some(Instant::now());
        }
        self.taken.notify_waiters();
        streams
    }

    /// Changes whenever rows are handed off.
    pub(super) fn watch(&self) -> watch::Receiver<()> {
        self.left.subscribe()
    }

    /// Drops the rows that no processor took: all of them, or only old ones.
    pub(crate) fn clear(&self, all: bool) {
        let mut state = self.state.lock();
        if state.left_at.is_some_and(|at| all || at.elapsed() > KEPT_FOR) {
            *state = State::default();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures::FutureExt;

    fn row(n: usize) -> Tag {
        Tag::new("invoice", &format!("{n:05}"))
    }

    fn billing_waits_after_a_batch_of(size: usize) -> bool {
        let hand_off = HandOff::default();
        let handed_over =
            |n| (Loaded::default(), Some((Tag::new("customer", &format!("{n}")), Loaded::default())));
        hand_off.leave((0..size + ROWS_WANTED).map(|n| (row(n), handed_over(n))));
        hand_off.take(&Vec::from_iter((0..size).map(row)));
        hand_off.wait_for_room().now_or_never().is_none()
    }

    #[test]
    fn a_batch_leaves_the_rows_of_other_rails_that_lie_between_its_own() {
        let hand_off = HandOff::default();
        for page in [5..9, 1..5] {
            hand_off.leave(page.map(|n| (row(n), HandedRow::default())));
        }
        let taken = |rows: [usize; 3]| Vec::from_iter(hand_off.take(&rows.map(row)).into_keys());
        assert_eq!(taken([7, 0, 2]), [2, 7].map(row));
        assert_eq!(taken([3, 7, 8]), [3, 8].map(row));
    }

    #[tokio::test]
    async fn billing_waits_only_for_a_quick_rail_that_it_has_fed() {
        assert_eq!([16, 2560, 10_000].map(billing_waits_after_a_batch_of), [false, true, false]);
    }
}
