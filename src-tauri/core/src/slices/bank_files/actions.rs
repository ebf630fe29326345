//! What a person may do about a return that names no payment.

use super::pick::pick;
use crate::{
    domain::Fix,
    slice::{ActionKind, Ask, Bulk, Operation},
};

pub const ACTIONS: &[ActionKind] = &[ActionKind {
    verb: Some("Record the return"),
    explains: "The return is recorded on this payment, which is then owed again.",
    asks: &[Ask::Payment],
    form_for: &[Fix::Close],
    not_meant: &["NothingToPick"],
    wrong_answers: &["NotACandidate", "PaymentDoesNotFit"],
    ..ActionKind::new("pick", "Pick the payment", Operation::WorkCases, Bulk::Never, pick)
}];
