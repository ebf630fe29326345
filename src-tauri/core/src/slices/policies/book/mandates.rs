//! A mandate has one account, however many rows name it.

use super::{COLUMNS, Entry, columns::MANDATE_ID};
use crate::{
    domain::calendar::Date,
    sheets::{RowFault, quoted},
};

/// Nothing says which of the accounts is the right one, so every row of such a mandate is at fault.
pub fn mandates_with_two_accounts(entries: &[Entry], today: Date) -> Vec<RowFault> {
    let mut rows: Vec<_> =
        entries.iter().filter_map(|it| Some((it.mandate_in_use(today)?, it.line))).collect();
    rows.sort_unstable();
    let mut faults = Vec::new();
    for sharing in rows.chunk_by(|((one, _), _), ((other, _), _)| one == other) {
        let ends = [sharing[0], sharing[sharing.len() - 1]];
        faults.extend(sharing.iter().filter_map(|&((mandate, iban), line)| {
            let (_, other_line) = ends.iter().find(|((_, other), _)| *other != iban)?;
            let cause = format!(
                "{} has another IBAN on line {other_line}, and a mandate has one account",
                quoted(mandate)
            );
            Some(RowFault::new(line, COLUMNS[MANDATE_ID].name, cause))
        }));
    }
    faults
}
