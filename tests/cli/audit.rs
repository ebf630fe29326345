//! The commands of an auditor and of whoever keeps the store.

use crate::support::*;
use owed_testkit::{
    bank::{CREDITOR, empty_outbox},
    gateway::FakeGateway,
};

on_both_databases!(a_month_is_reported_verified_and_exported);

async fn a_month_is_reported_verified_and_exported(database: Database) {
    let gateway = FakeGateway::start();
    let owed = Owed::rehearsal(database, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    owed.at("2027-01-01T06:00:00Z").ok(&["work", "--once"]);

    let (words, report) = (owed.ok(&["report", "2027-01"]), owed.json(&["report", "2027-01"]));
    let digest = report["headDigest"].as_str().unwrap();
    assert!(words.contains("1482.20 EUR") && words.contains(digest), "{words}");
    assert!(owed.ok(&["report", "2027-01", "--line", "collected"]).contains("collection-P-1012-2027-01"));
    owed.ok(&["report", "2027-01", "--export", "report.xlsx"]);
    assert!(owed.ok(&["report", "2027-01", "--rows", "--export", "rows.csv"]).starts_with("12 rows"));
    assert_eq!(owed.run(&["report", "2027-01", "--line", "lost"]).status.code(), Some(2));

    owed.ok(&["rebuild"]);
    assert_eq!(owed.json(&["verify", "--digest", digest])["ok"], true);
    owed.refused(&["verify", "--digest", "0123456789abcdef"], "NotedDigestMissing");
    assert!(
        owed.ok(&["audit", "--from", "2026-12-20", "--to", "2026-12-20"]).contains("The book was imported")
    );
    assert_eq!(owed.ok(&["events"]).lines().count() as i64, owed.json(&["verify"])["events"]);
    assert!(owed.refused(&["erase", "P-1001", "--yes"], "PolicyInForce").contains("P-1001"));
}

#[tokio::test]
async fn a_backup_is_restored_and_nothing_is_sent_again() {
    let gateway = FakeGateway::start();
    let owed = Owed::rehearsal(Database::Sqlite, &gateway.environment()).await;
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    owed.ok(&["backup", "before.sqlite"]);
    let worker = owed.at("2027-01-01T06:00:00Z").worker();
    let collected = || owed.json(&["report", "2027-01"])["sections"][0]["lines"][0].clone();
    eventually("all is collected", || collected()["line"] == "collected" && collected()["count"] == 12);
    owed.refused(&["restore", "before.sqlite", "--yes"], "StoreInUse");
    drop(worker);

    owed.refused(&["restore", "before.sqlite"], "ConfirmationRequired");
    assert!(owed.ok(&["restore", "before.sqlite", "--yes"]).contains("is paused"));
    assert!(owed.ok(&["backup", "--list"]).contains("before-restore"));
    owed.ok(&["work", "--once"]);
    assert!(
        owed.ok(&["dashboard"]).contains("has gone back")
            && owed.ok(&["recovery", "status"]).contains("Done")
    );
    owed.ok(&["recovery", "resume", "--reason", "Nothing was entered since", "--yes"]);
    owed.ok(&["work", "--once"]);
    assert_eq!(
        (collected()["count"].as_i64(), gateway.calls().iter().filter(|call| call.body.is_some()).count()),
        (Some(12), 12)
    );
    owed.ok(&["verify"]);

    assert!(owed.ok(&["recovery", "start"]).contains("is paused"));
}

#[tokio::test]
async fn the_gap_is_listed_and_its_payments_are_decided_together() {
    let owed = Owed::rehearsal(Database::Sqlite, &[]).await;
    for (key, value) in CREDITOR {
        owed.ok(&["settings", "set", key, value]);
    }
    let header = "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on";
    let row = |n| format!("P{n},Ada Example,85.00,2027-01-01,sepa,DE89370400440532013000,M{n},2026-12-01");
    owed.file("book.csv", [header.into(), row(1), row(2)].join("\n"));
    owed.ok(&["policies", "import", "book.csv"]);
    owed.ok(&["backup", "copy.sqlite"]);
    let outbox = owed.folder.path().join("data/outbox");
    owed.at("2027-01-01T06:00:00Z").ok(&["work", "--once"]);
    assert_eq!(empty_outbox(&outbox).len(), 1);
    owed.at("2027-01-02T06:00:00Z").ok(&["policies", "cancel", "P2"]);

    owed.at("2027-01-03T06:00:00Z").ok(&["restore", "copy.sqlite", "--yes"]);
    let gap = owed.ok(&["recovery", "gap"]);
    assert!(gap.contains("P2") && gap.contains("The policy was cancelled in cooling-off"), "{gap}");
    owed.ok(&["recovery", "resume", "--reason", "Looked", "--bank-files", "sent", "--yes"]);
    owed.ok(&["work", "--once"]);
    let not_sent = ["recovery", "payments", "not-sent", "--reason", "The bank never had the file"];
    assert!(owed.refused(&not_sent, "ConfirmationRequired").contains("2 (170.00 EUR)"));
    assert!(owed.ok(&[&not_sent[..], &["--yes"]].concat()).contains("Decided: 2."));
    owed.ok(&["work", "--once"]);
    assert_eq!(
        empty_outbox(&outbox)[0].first("CtrlSum"),
        "85.00",
        "a lost cancellation holds its debit back"
    );
}
