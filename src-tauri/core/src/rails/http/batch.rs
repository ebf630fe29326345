//! Makes a batch's calls side by side, and stops making them once the rail is plainly down.

use crate::{
    domain::Report,
    payments::{Answer, Order},
};
use engine::{Reason, Result};
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

/// Calls in a row without an answer, after which the rest of a batch is given back uncalled.
const STREAK_MAX: usize = 5;

/// The calls that one rail may have under way, across all its batches. Orders take their turn first come, first
/// served.
pub struct CallSlots(Semaphore);

#[derive(Default)]
struct Streak {
    length: usize,
    down: Option<Reason>,
}

impl CallSlots {
    pub fn new(count: usize) -> Self {
        Self(Semaphore::new(count))
    }

    pub async fn each<'a, T, Call>(
        &self,
        orders: &'a [Order],
        call: impl Fn(&'a Order) -> Call,
    ) -> Vec<Result<T, Answer>>
    where
        Call: Future<Output = Result<T, Answer>>,
    {
        let (streak, call) = (&Mutex::new(Streak::default()), &call);
        let mut calls = Vec::with_capacity(orders.len());
        for order in orders {
            calls.push(async move {
                let _lane = self.0.acquire().await.expect("the lanes are never closed");
                if let Some(reason) = streak.lock().down.clone() {
                    return Err(Answer::NotTried(reason));
                }
                if order.lease.is_stopped() {
                    return Err(Answer::NotTried(Reason::new("not_sent")));
                }
                let outcome = call(order).await;
                streak.lock().note(outcome.as_ref().err());
                outcome
            });
        }
        join_all(calls).await
    }
}

impl Streak {
    fn note(&mut self, answer: Option<&Answer>) {
        let reason = match answer {
            Some(Answer::NotTried(reason)) => reason.clone(),
            Some(Answer::Unknown) => Reason::new("rail_unavailable"),
            None | Some(Answer::Reported(_) | Answer::NoTrace) => return self.length = 0,
        };
        self.length += 1;
        if self.length >= STREAK_MAX {
            self.down.get_or_insert(reason);
        }
    }
}

pub fn answers(outcomes: Vec<Result<Report, Answer>>) -> Vec<Answer> {
    outcomes.into_iter().map(|outcome| outcome.map_or_else(|answer| answer, Answer::Reported)).collect()
}
