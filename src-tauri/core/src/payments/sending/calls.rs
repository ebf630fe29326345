//! Calling a rail so that an order on which it panics holds up no other.

use crate::{
    domain::{KnownRail, Report, Retry, Verdict},
    payments::rail::{Answer, Moment, Order, Preparation, Rail, Trace},
};
use engine::Reason;
use futures::{FutureExt, future::BoxFuture};
use std::panic::AssertUnwindSafe;

/// Gives each part's result, in order. A call that panics is made again for each half if that is safe, and a part
/// that cannot be narrowed down further gets `broke`.
async fn in_parts<'a, T>(
    orders: &'a [Order],
    may_repeat: bool,
    call: impl Fn(&'a [Order]) -> BoxFuture<'a, T>,
    broke: impl Fn(usize) -> T,
) -> Vec<T> {
    let (mut parts, mut results) = (vec![orders], Vec::new());
    while let Some(part) = parts.pop() {
        match AssertUnwindSafe(call(part)).catch_unwind().await {
            Ok(result) => results.push(result),
            Err(_) if may_repeat && part.len() > 1 => {
                let (first, second) = part.split_at(part.len() / 2);
                parts.extend([second, first]);
            }
            Err(_) => {
                part.iter().for_each(|order| tracing::error!(subject = %order.subject, "a rail panicked"));
                results.push(broke(part.len()));
            }
        }
    }
    results
}

fn for_each_order<T>(orders: &[Order], parts: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let all = parts.into_iter().reduce(|mut all, part| {
        all.extend(part);
        all
    });
    all.filter(|all| all.len() == orders.len()).expect("a rail answers for each order")
}

fn unknown(orders: usize) -> Vec<Answer> {
    vec![Answer::Unknown; orders]
}

/// Preparing moves no money, so an order that breaks it has simply failed.
pub(super) async fn prepare(rail: &dyn Rail, orders: &[Order], moment: &Moment) -> Preparation {
    let failed = |orders: usize| {
        let verdict = Verdict::Failed(Reason::new("processing_failed"), Retry::InHours);
        let answer = Answer::Reported(Report { attempt: None, verdict, amount_cents: None });
        Preparation { references: vec![Err(answer); orders], container: Vec::new() }
    };
    let parts = in_parts(orders, true, |part| rail.prepare(part, moment), failed).await;
    let (references, containers): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|part| (part.references, part.container)).unzip();
    Preparation {
        references: for_each_order(orders, references),
        container: containers.into_iter().flatten().collect(),
    }
}

pub(super) async fn send(rail: &dyn Rail, orders: &[Order], moment: &Moment) -> Vec<Answer> {
    let may_repeat = rail.name().terms().resend_is_safe;
    for_each_order(orders, in_parts(orders, may_repeat, |part| rail.send(part, moment), unknown).await)
}

pub(super) async fn look_up(rail: &dyn Rail, orders: &[Order], moment: &Moment) -> Vec<Answer> {
    for_each_order(orders, in_parts(orders, true, |part| rail.look_up(part, moment), unknown).await)
}

pub(super) async fn trace(rail: &dyn Rail, orders: &[Order], moment: &Moment) -> Vec<Trace> {
    let unknown = |orders| vec![Answer::Unknown.into(); orders];
    for_each_order(orders, in_parts(orders, true, |part| rail.trace(part, moment), unknown).await)
}
