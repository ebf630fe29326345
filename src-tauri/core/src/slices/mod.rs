//! A folder for each piece of the business. Slices meet through each other's events, and never in a circle.

/// Declares each folder, and lists the `SLICE` that it exports.
macro_rules! register {
    ($($name:ident,)*) => {
        $(pub mod $name;)*

        pub static SLICES: &[&crate::slice::Slice] = &[$(&$name::SLICE),*];
    };
}

// Reactions and vetoes are asked in this order.
register! {
    settings,
    team,
    policies,
    runs,
    premiums,
    inbox,
    cooling_off,
    refunds,
    account,
    payment_methods,
    screening,
    payouts,
    claims,
    bank_files,
    notices,
    evidence,
    receipts,
    feeds,
    updates,
    bordereaux,
    statements,
    journal,
    month_end,
    cases,
    clock,
    recovery,
    erasure,
}
