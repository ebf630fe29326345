//! What a slice declares about itself. The window and the command line offer it from these declarations.

mod action;
mod operation;

pub use action::{
    Act, Action, ActionKind, Ask, Bulk, CORRECT_AND_RETRY, Decide, MenuPlace, RETRY, ReasonRule,
};
pub use operation::Operation;
