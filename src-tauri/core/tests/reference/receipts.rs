//! Real banks' files give lines that add up to their entries, and receipts that say what the payers wrote.

use crate::reference;
use owed_core::{
    engine::{Money, Settings},
    payments::bank::{self, findings::Sifted, ids::Mark, lines::LineKind},
    rails::sepa::read::{Item, read_path},
};
use std::path::Path;

/// As if the file's accounts were the insurer's. Also gives what its booked entries come to.
fn sifted(path: &Path) -> (Sifted, i64) {
    let (mut accounts, mut cents) = (vec!["NO IBAN".to_owned()], 0);
    read_path(path, &mut |_, item| match item {
        Item::Entry(entry) if entry.status == "BOOK" => {
            cents += entry.amount.unwrap().money().unwrap().cents
                * if entry.credit_debit == "CRDT" { 1 } else { -1 }
        }
        Item::Section(section) => accounts.push(section.account_iban.to_string()),
        _ => {}
    })
    .unwrap();
    ((bank::format().sift)(path, Mark::of(&Settings::default()), accounts).unwrap(), cents)
}

#[test]
fn no_cent_of_any_real_file_is_dropped() {
    let folders = ["rails/incoming", "rails/samples", "rails/further/samples"].map(reference);
    let paths =
        folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let paths =
        Vec::from_iter(paths.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("camt")));
    assert!(paths.len() >= 19);
    for path in paths {
        let (sifted, cents) = sifted(&path);
        assert_eq!(sifted.lines.iter().map(|line| line.amount.cents).sum::<i64>(), cents, "{path:?}");
    }
}

/// Each receipt as `amount | payer | text`, and the statement.
fn incoming(name: &str) -> (Vec<String>, String) {
    let Sifted { lines, statements, .. } = sifted(&reference("rails/incoming").join(name)).0;
    let receipts = lines.iter().filter(|line| line.amount.cents > 0 && line.kind != LineKind::Ours);
    let told =
        receipts.map(|it| format!("{} | {} | {}", it.amount, it.remittance.name, it.remittance.purpose()));
    let [opening, closing] =
        [statements[0].opening, statements[0].closing].map(|it| it.map_or(Money::NONE, |it| it.amount));
    (told.collect(), format!("{}: {opening} to {closing}", statements[0].in_words()))
}

#[test]
fn reports_give_their_transfers_and_balances() {
    let (receipts, statement) = incoming("camt052-v02-standing-orders.xml");
    assert_eq!(
        receipts,
        ["10.00 EUR | Max Mustermann | Verwendungszweck 1", "0.50 EUR | Bert Bezahler | Verwendungszweck 2"]
    );
    assert_eq!(statement, "report of 20 Jul 2018: 100.00 EUR to 110.50 EUR");
    let (receipts, statement) = incoming("camt052-v02-vrbank.xml");
    assert!(
        receipts[0].starts_with("2.00 EUR | Testkonto Nummer 1 | TEST")
            && receipts[1].starts_with("3.00 EUR |  | Testüberweisung")
    );
    assert_eq!(statement, "report 130000005 of 27 Dec 2013: 8.50 EUR to 13.50 EUR");
}

#[test]
fn statements_give_structured_references_and_each_transfer_of_a_batch() {
    // The fourth is a batch of debits that are not ours. The returned payout after it is a bank case.
    let (receipts, statement) = incoming("camt053-v02-ing.xml");
    assert_eq!(Vec::from_iter(receipts.iter().map(|it| &it[..6])), ["350.00", "125.00", "120.00", "270.00"]);
    assert_eq!(receipts[0], "350.00 EUR | INGTestrekening | 0010008346912014");
    assert_eq!(statement, "statement 3 of 3 Jan 2014: 1000.00 EUR to 1605.00 EUR");
    let (receipts, statement) = incoming("camt053-v04-postfinance.xml");
    let sum = |receipts: &[String]| {
        receipts.iter().map(|it| it.split('.').next().unwrap().parse::<i64>().unwrap()).sum::<i64>()
    };
    assert_eq!((sum(&receipts[..10]), sum(&receipts[10..18])), (1000, 620));
    assert_eq!(receipts[10], "50.00 CHF | Rutschmann Pia | MUSTER MITTEILUNG");
    assert_eq!(statement, "statement 85 of 30 Apr 2016: 322152.16 CHF to 322689.77 CHF");
}
