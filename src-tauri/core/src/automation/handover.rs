//! Streams that billing has just written, kept for the processor that is about to read them.
//!
//! It only saves a read: a stream that has gone stale fails its condition and is read again.

use crate::{
    domain::ids::Tag,
    store::{Loaded, Map, Streams},
};
use parking_lot::Mutex;
use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};
use tokio::{sync::Notify, time::timeout};

const ROWS_MAX: usize = 8192;
/// How long billing waits for room. A rail that is slower than this must not hold it up.
const PATIENCE: Duration = Duration::from_millis(400);
/// How long billing then leaves nothing, and how long what it left is kept.
const SPELL: Duration = Duration::from_secs(10);

/// A row's own stream, and one that is read with it.
pub type Parcel = (Loaded, Option<(Tag, Loaded)>);

#[derive(Default)]
pub struct Handover {
    state: Mutex<State>,
    taken: Notify,
    left: Notify,
}

#[derive(Default)]
struct State {
    rows: Map<Tag, Parcel>,
    /// The first and last row of the latest batches. A row can be asked for just before it is left.
    asked: VecDeque<(Tag, Tag)>,
    left_at: Option<Instant>,
    gave_up_at: Option<Instant>,
}

impl Handover {
    pub async fn leave(&self, rows: Vec<(Tag, Parcel)>) {
        let room = async {
            loop {
                let taken = self.taken.notified();
                if self.state.lock().rows.len() < crate::knob("HAND", ROWS_MAX) {
                    break;
                }
                taken.await;
            }
        };
        let has_room = timeout(PATIENCE, room).await.is_ok();
        let mut state = self.state.lock();
        if !has_room {
            *state = State { gave_up_at: Some(Instant::now()), ..State::default() };
        } else if state.gave_up_at.is_none_or(|at| at.elapsed() > SPELL) {
            let State { rows: kept, asked, .. } = &mut *state;
            kept.extend(
                rows.into_iter()
                    .filter(|(row, _)| !asked.iter().any(|(first, last)| (first..=last).contains(&row))),
            );
            state.left_at = Some(Instant::now());
            self.left.notify_waiters();
        }
    }

    pub fn take(&self, subjects: &[Tag]) -> Streams {
        let mut state = self.state.lock();
        state.asked.truncate(3);
        subjects
            .first()
            .zip(subjects.last())
            .into_iter()
            .for_each(|(first, last)| state.asked.push_front((first.clone(), last.clone())));
        let mut streams = Streams::default();
        streams.reserve(2 * subjects.len().min(state.rows.len()));
        for (subject, (own, other)) in subjects.iter().filter_map(|subject| state.rows.remove_entry(subject))
        {
            streams.insert(subject, own);
            streams.extend(other);
        }
        self.taken.notify_waiters();
        streams
    }

    pub(super) async fn rows_are_left(&self) {
        self.left.notified().await;
    }

    /// Drops what nobody came for: all of it, or only once it is old.
    pub(super) fn clear(&self, all: bool) {
        let mut state = self.state.lock();
        if state.left_at.is_some_and(|at| all || at.elapsed() > SPELL) {
            *state = State::default();
        }
    }
}
