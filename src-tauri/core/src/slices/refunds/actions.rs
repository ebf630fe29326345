//! The ways in which a person gives money back.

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
    ActionKind {
        explains: "The credit goes back to the accounts that paid it.",
        danger: true,
        button: Some(1),
        not_meant: &["NoCreditToRefund", "HolderHasDied"],
        ..ActionKind::new(
            "refund-credit",
            "Refund",
            Operation::PayBack,
            Bulk::CasesAndLists(&[super::CREDITS]),
            super::credits::refund_to_the_payer,
        )
    },
    ActionKind {
        explains: "The credit is paid to this account.",
        asks: &[Ask::Account],
        danger: true,
        button: Some(1),
        not_meant: &["NoCreditToRefund", "NoEstate"],
        ..ActionKind::new(
            "refund-to-estate",
            "Refund to the estate",
            Operation::PayBack,
            Bulk::Never,
            super::credits::refund_to_the_estate,
        )
    },
];
