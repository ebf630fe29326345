//! How one processor is doing, also in the middle of a pass that takes hours.

use crate::{Error, Result};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

/// A batch turns to the store at least once in its lease and one call, which are three minutes together.
const STANDSTILL_MAX: Duration = Duration::from_secs(200);

pub(crate) struct Progress(Mutex<State>);

struct State {
    last_step: Instant,
    /// Why the pass under way failed before its first batch.
    opening: Option<Error>,
    failure: Option<Error>,
    left_to_others: Option<Error>,
}

impl Default for Progress {
    fn default() -> Self {
        Self(Mutex::new(State {
            last_step: Instant::now(),
            opening: None,
            failure: None,
            left_to_others: None,
        }))
    }
}

impl Progress {
    pub fn step(&self) {
        self.0.lock().last_step = Instant::now();
    }

    /// The failure of the pass before stands until this one has shown something better.
    pub fn pass_began(&self, outcome: &Result<()>, left_to_others: Option<Error>) {
        let state = &mut *self.0.lock();
        (state.opening, state.left_to_others) = (outcome.clone().err(), left_to_others);
        state.failure = state.opening.clone().or(state.failure.take());
    }

    pub fn batch_succeeded(&self) {
        let state = &mut *self.0.lock();
        state.failure = state.opening.clone();
    }

    pub fn pass_ended(&self, outcome: &Result<()>) {
        let state = &mut *self.0.lock();
        (state.failure, state.last_step) = (outcome.clone().err(), Instant::now());
    }

    pub fn failure(&self) -> Option<String> {
        let state = self.0.lock();
        match state.last_step.elapsed() > STANDSTILL_MAX {
            true => Some("it is waiting for something that does not answer, such as a network folder".into()),
            false => state.failure.as_ref().map(|error| error.message.clone()),
        }
    }

    pub fn left_to_others(&self) -> Option<String> {
        self.0.lock().left_to_others.as_ref().map(|error| error.message.clone())
    }
}
