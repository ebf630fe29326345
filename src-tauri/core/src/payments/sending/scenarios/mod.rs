//! The rules of attempts, told about a premium. Payouts follow the same code.

mod answers;
mod requests;
mod silence;
mod traces;
