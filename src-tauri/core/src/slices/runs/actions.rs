//! An admin decides on an instalment that its run did not bill.

use super::{
    ARRIVALS,
    arrivals::{BillArrival, dismiss},
};
use crate::slice::{ActionKind, Bulk, Operation::RunCollections, ReasonRule};
use engine::Command;

const ON_ARRIVALS: Bulk = Bulk::Lists(&[ARRIVALS]);

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "The instalment is collected. Make sure that it was not billed elsewhere.",
        reason: ReasonRule::NotAsked,
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("bill", "Bill", RunCollections, ON_ARRIVALS, |facts, act| {
            BillArrival { subject: act.subject.clone() }.decide(facts)
        })
    },
    ActionKind {
        explains: "The instalment is never collected by Owed.",
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("do-not-bill", "Do not bill", RunCollections, ON_ARRIVALS, dismiss)
    },
];
