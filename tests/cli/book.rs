//! The book and claims files, through the built `owed`.

use crate::support::*;
use owed_testkit::gateway::{FakeGateway, Kind};

on_both_databases!(a_book_goes_in_and_comes_out, claims_are_paid_once_through_a_gateway);

const EXAMPLE_CLAIMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/claims.csv");

async fn a_book_goes_in_and_comes_out(database: Database) {
    let owed = Owed::rehearsal(database, &[]).await;
    owed.file(
        "book.csv",
        "Nr;Name;Premium;Start date;Agent\n7;Ada;1.234;01/02/2027;x\n8;Ben;5;2027-01-01;y\n",
    );
    owed.refused(&["policies", "import", "book.csv"], "MissingColumns");
    let import = ["policies", "import", "book.csv", "--column", "Nr=policy_id"];
    assert!(owed.refused(&import, "RowsRefused").contains("line 2, premium: \"1.234\" could be"));
    assert_eq!(owed.ok(&["policies", "export"]).lines().count(), 1);

    let words = owed.ok(&[&import[..], &["--decimal-mark", "comma", "--date-order", "day-first"]].concat());
    assert!(
        words.contains("2 new") && words.contains("1239.00 EUR") && words.contains("ignored: Agent"),
        "{words}"
    );
    assert!(owed.ok(&["policies", "export"]).contains("\n7,Ada,1234.00,2027-02-01,EUR,monthly,"));
    owed.ok(&["policies", "export", "--to", "book.xlsx"]);
    assert_eq!(owed.json(&["policies", "import", "book.xlsx"])["unchanged"], 2);
}

async fn claims_are_paid_once_through_a_gateway(database: Database) {
    let gateway = FakeGateway::start();
    let owed = Owed::rehearsal(database, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    for new in [3, 0] {
        assert_eq!(owed.json(&["claims", "import", EXAMPLE_CLAIMS])["new"]["count"], new);
        owed.ok(&["work", "--once"]);
    }
    assert_eq!(gateway.moved(Kind::Payout).len(), 3);
    assert_eq!(owed.story("C-2001"), ["ClaimApproved", "PayoutRequested", "PayoutPaid"]);

    owed.file("claims.csv", std::fs::read_to_string(EXAMPLE_CLAIMS).unwrap().replace("420.00", "421.00"));
    assert!(owed.refused(&["claims", "import", "claims.csv"], "RowsRefused").contains("another amount"));
}
