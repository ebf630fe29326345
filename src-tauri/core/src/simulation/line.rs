//! A real rail behind an unreliable network, which is down at times and loses or doubles calls and replies.

use super::{
    Flaw,
    outside::{Mishap, Outside},
};
use crate::{
    domain::Person,
    payments::{
        Answer, Direction, Fetched, Lease, Moment, Order, Pace, Preparation, Rail, Trace, Translation,
    },
    rails,
};
use engine::{Money, RailName, Reason, Result, Settings, Tag, testing::step};
use parking_lot::Mutex;
use std::{slice::from_ref, sync::Arc, time::SystemTime};

pub(super) struct Line {
    pub rail: Arc<dyn Rail>,
    pub outside: Arc<Mutex<Outside>>,
    pub batch: usize,
}

impl Line {
    /// A lease runs on the machine's clocks, which here have to follow the simulation's.
    fn as_it_leaves(&self, order: &Order) -> Order {
        let outside = self.outside.lock();
        let age = (outside.now - order.requested_at).to_std().unwrap_or_default();
        let subject = match outside.flaw {
            Some(Flaw::NoIdempotencyKey) if order.attempt > 1 => {
                Tag::from(format!("{}~{}~", order.subject, order.attempt))
            }
            _ => order.subject.clone(),
        };
        Order { subject, lease: Lease::starting_at(SystemTime::now() - age), ..order.clone() }
    }

    /// One order at a time, so that the seed says which of them meets which fate.
    async fn call(&self, orders: &[Order], moment: &Moment, sends: bool) -> Vec<Answer> {
        let mut answers = Vec::new();
        for order in orders {
            step().await;
            let order = self.as_it_leaves(order);
            let once = async || match sends {
                true => {
                    self.outside.lock().before_send(self.name(), &order);
                    let answer = self.rail.send(from_ref(&order), moment).await.remove(0);
                    self.outside.lock().after_send(self.name(), &order);
                    answer
                }
                false => self.rail.look_up(from_ref(&order), moment).await.remove(0),
            };
            let mishap = self.outside.lock().mishap(self.name());
            answers.push(match mishap {
                None => once().await,
                Some(Mishap::Down) => Answer::NotTried(Reason::new("no_connection")),
                Some(Mishap::CallLost) => Answer::Unknown,
                Some(Mishap::ReplyLost) => {
                    once().await;
                    Answer::Unknown
                }
                // "Not tried" from the second call would say nothing of the first.
                Some(Mishap::CallDoubled) => match (once().await, once().await) {
                    (first, Answer::NotTried(_)) => first,
                    (_, second) => second,
                },
            });
        }
        answers
    }
}

#[async_trait::async_trait]
impl Rail for Line {
    fn name(&self) -> RailName {
        self.rail.name()
    }

    fn is_ready(&self, settings: &Settings) -> bool {
        self.rail.is_ready(settings)
    }

    fn answers_at_once(&self) -> bool {
        self.rail.answers_at_once()
    }

    fn pace(&self, _: &Settings) -> Pace {
        Pace { first_batch: self.batch, batch: self.batch, batches_at_once: 1 }
    }

    fn objection(&self, direction: Direction, person: &Person, amount: Money) -> Option<Reason> {
        self.rail.objection(direction, person, amount)
    }

    async fn prepare(&self, orders: &[Order], moment: &Moment) -> Preparation {
        step().await;
        let mut all = Preparation::default();
        for part in orders.chunks(if self.name() == rails::sepa::NAME { orders.len() } else { 1 }) {
            let part: Vec<Order> = part.iter().map(|order| self.as_it_leaves(order)).collect();
            let Preparation { references, container } = self.rail.prepare(&part, moment).await;
            all.references.extend(references);
            all.container.extend(container);
        }
        for (order, reference) in orders.iter().zip(&all.references) {
            reference.iter().for_each(|reference| self.outside.lock().bank.learn(reference, order));
        }
        all
    }

    async fn send(&self, orders: &[Order], moment: &Moment) -> Vec<Answer> {
        self.call(orders, moment, true).await
    }

    async fn look_up(&self, orders: &[Order], moment: &Moment) -> Vec<Answer> {
        self.call(orders, moment, false).await
    }

    async fn trace(&self, orders: &[Order], moment: &Moment) -> Vec<Trace> {
        let mut traces = Vec::new();
        for order in orders {
            step().await;
            let mishap = self.outside.lock().mishap(self.name());
            traces.push(match mishap {
                None | Some(Mishap::CallDoubled) => self.rail.trace(from_ref(order), moment).await.remove(0),
                Some(Mishap::Down) => Answer::NotTried(Reason::new("no_connection")).into(),
                Some(Mishap::CallLost | Mishap::ReplyLost) => Answer::Unknown.into(),
            });
        }
        traces
    }

    async fn check(&self, moment: &Moment) -> Result<()> {
        self.rail.check(moment).await
    }

    async fn fetch(&self, cursor: Option<&str>, moment: &Moment) -> Result<Option<Fetched>> {
        if self.outside.lock().is_down(self.name()) {
            return Ok(None);
        }
        self.rail.fetch(cursor, moment).await
    }

    async fn translate(&self, body: &str, moment: &Moment) -> Result<Vec<Translation>> {
        self.rail.translate(body, moment).await
    }
}
