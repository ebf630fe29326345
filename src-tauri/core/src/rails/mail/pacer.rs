//! Spreads mails evenly, so that no minute holds more than a provider takes.

use parking_lot::Mutex;
use std::time::{Duration, Instant};

pub(super) struct Pacer {
    pub per_minute: u32,
    next: Mutex<Option<Instant>>,
}

impl Pacer {
    /// `None` for no limit, which is written as 0.
    pub fn new(per_minute: u32) -> Option<Self> {
        (per_minute > 0).then(|| Self { per_minute, next: Mutex::default() })
    }

    /// Books the next free moment.
    pub fn turn(&self, now: Instant) -> Instant {
        let mut next = self.next.lock();
        let turn = next.map_or(now, |next| next.max(now));
        *next = Some(turn + Duration::from_secs(60) / self.per_minute);
        turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_a_minute_go_two_seconds_apart_and_a_rest_saves_none_up() {
        let (pacer, start) = (Pacer::new(30).unwrap(), Instant::now());
        let turns =
            [0, 0, 1, 100, 100].map(|at| (pacer.turn(start + Duration::from_secs(at)) - start).as_secs());
        assert_eq!(turns, [0, 2, 4, 100, 102]);
    }
}
