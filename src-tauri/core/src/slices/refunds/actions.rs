//! The two ways in which a person gives money back.

use super::{pay_back::pay_back, state_refund};
use crate::{
    domain::Fix,
    slice::{ActionKind, Ask, Bulk, Operation},
};

pub const PAY_BACK: ActionKind = ActionKind {
    explains: "A payout of up to this amount goes to the account that paid.",
    asks: &[Ask::Amount],
    danger: true,
    button: Some(1),
    not_meant: &["NothingToPayBack"],
    ..ActionKind::new("pay-back", "Pay back", Operation::PayBack, Bulk::Never, pay_back)
};

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "A payout of this amount goes to this account.",
        asks: &[Ask::Amount, Ask::Account],
        form_for: &[Fix::StateRefund],
        not_meant: &["RefundNeedsNoStatement"],
        ..ActionKind::new("refund", "State the refund", Operation::WorkCases, Bulk::Never, state_refund)
    },
    PAY_BACK,
];
