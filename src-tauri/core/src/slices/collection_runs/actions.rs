//! An admin decides on an instalment that its run did not bill.

use super::arrivals::{BillArrival, dismiss};
use crate::{
    automation::Command,
    slice::{ActionKind, Bulk, Operation::RunCollections, ReasonRule},
    store::List,
};

const ARRIVALS: Bulk = Bulk::Lists(&[List::Arrivals]);

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "The instalment is collected. Make sure that it was not billed elsewhere.",
        reason: ReasonRule::NotAsked,
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("bill", "Bill", RunCollections, ARRIVALS, |facts, act| {
            BillArrival { subject: act.subject.clone() }.decide(facts)
        })
    },
    ActionKind {
        explains: "The instalment is never collected by Owed.",
        button: Some(1),
        not_meant: &["NotAnArrival"],
        ..ActionKind::new("do-not-bill", "Do not bill", RunCollections, ARRIVALS, dismiss)
    },
];
