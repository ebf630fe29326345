//! The book has the bank's own balance, each transfer counts once, and none goes to a wrong policy by itself.

use super::{Entry, Verdict, number, require, text};
use std::collections::BTreeMap;

pub fn are_accounted_for(
    log: &[Entry],
    (balance, transferred): (i64, i64),
    is_listed: impl Fn(&str) -> bool,
) -> Verdict {
    let (mut booked, mut received, mut has_statements) = (0, 0, false);
    let (mut left, mut meant) = (BTreeMap::<&str, i64>::new(), BTreeMap::new());
    for Entry { id, name, data, by, raw, .. } in log {
        let cents = number(&data["amount"]["cents"]);
        match name.as_str() {
            "BankStatementRecorded" => has_statements = true,
            "BankMovementBooked" if data["kind"] == "receipt" => {
                (booked, received) = (booked + cents, received + cents);
                *left.entry(id).or_default() += cents;
                meant.extend(raw.as_ref().map(|raw| (id, raw)));
            }
            "BankMovementBooked" | "BankBalanceAdjusted" => booked += cents,
            "ReceiptPlaced" => {
                *left.entry(id).or_default() -= cents;
                let is_meant = meant[id].contains(&format!("Payer of {}\"", text(&data["to"]["policy"])));
                require(is_meant || by.is_some(), id, "went to the wrong policy by itself")?;
            }
            _ => {}
        }
    }
    require(
        !has_statements || booked == balance,
        "the book",
        &format!("has {booked} cents, and the bank {balance}"),
    )?;
    require(
        received == transferred,
        "the book",
        &format!("has receipts of {received} cents, for transfers of {transferred}"),
    )?;
    left.into_iter().try_for_each(|(id, cents)| {
        require(cents == 0 || (cents > 0 && is_listed(id)), id, "is neither placed nor on a list")
    })
}
