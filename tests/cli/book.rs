//! The book and claims files, through the built `owed`.

use crate::support::*;
use owed_testkit::gateway::{FakeGateway, Kind};

on_both_databases!(
    a_book_goes_in_and_comes_out,
    a_doubtful_book_is_settled_by_options_and_confirmed,
    claims_are_paid_once_through_a_gateway
);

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

async fn a_doubtful_book_is_settled_by_options_and_confirmed(database: Database) {
    let owed = Owed::rehearsal(database, &[]).await;
    let book = |premium: &str| {
        let row = [b"P1,J\x9frgen Gr\x9a\xa7e,", premium.as_bytes(), b",2027-01-01,J,Active\r"].concat();
        [&b"policy_id,holder,premium,starts_on,Pay mode,State\r"[..], &row].concat()
    };
    owed.file("book.csv", book("1200"));
    assert!(owed.refused(&["policies", "import", "book.csv"], "NotUtf8").contains("--encoding macintosh"));
    let import = ["policies", "import", "book.csv", "--encoding", "macintosh"];
    assert!(owed.refused(&import, "UndecidedColumns").contains("--column HEADER= to ignore it"));
    let said = ["--column", "Pay mode=frequency", "--column", "State=", "--word", "frequency:J=yearly"];
    owed.ok(&[&import[..], &said].concat());
    assert!(owed.ok(&["policies", "export"]).contains("P1,Jürgen Größe,1200.00,2027-01-01,EUR,yearly,"));

    owed.file("book.csv", book("1250"));
    let preview = owed.ok(&[&import[..], &["--dry-run"]].concat());
    assert!(preview.contains("P1, premium: 1200.00 EUR -> 1250.00 EUR"), "{preview}");
    let digest = preview.split_once("--confirm ").unwrap().1.lines().next().unwrap();
    let confirmed = [&import[..], &["--confirm", digest]].concat();
    owed.file("book.csv", book("9999"));
    owed.refused(&confirmed, "FileChanged");
    owed.file("book.csv", book("1250"));
    assert_eq!(owed.json(&confirmed)["changed"], 1);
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
