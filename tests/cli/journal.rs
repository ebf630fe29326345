//! `owed journal`, `month-end` and `close`.

use crate::support::*;
use serde_json::{Value, json};

on_both_databases!(a_month_is_read_closed_and_exported);

/// Debits less credits.
pub fn balance(entries: &Value, account: &str) -> i64 {
    let signed = |it: &Value| {
        it["amountCents"].as_i64().unwrap()
            * (i64::from(it["debit"] == account) - i64::from(it["credit"] == account))
    };
    entries.as_array().unwrap().iter().map(signed).sum()
}

async fn a_month_is_read_closed_and_exported(database: Database) {
    let owed = Owed::rehearsal(database, &[]).await;
    let book = owed.file(
        "book.csv",
        "policy_id,holder,premium,tax,starts_on,rail\nP1,Ada Example,119,19,2027-01-01,rehearsal",
    );
    owed.ok(&["policies", "import", book.to_str().unwrap()]);
    assert_eq!(owed.json(&["journal", "2027-01"]), json!([]));
    owed.at("2027-01-01T12:00:00Z").ok(&["work", "--once"]);
    let entries = owed.json(&["journal", "2027-01"]);
    let fields = ["number", "date", "debit", "credit", "amountCents", "currency", "policy"];
    assert_eq!(
        json!(fields.map(|it| &entries[0][it])),
        json!([1, "2027-01-01", "receivable", "premium", 11900, "EUR", "P1"])
    );
    assert_eq!(["receivable", "premium", "tax"].map(|it| balance(&entries, it)), [0, -10_000, -1900]);
    assert!(owed.ok(&["journal", "2027-01", "--limit", "1"]).contains("There are 2 more"));
    assert_eq!(owed.json(&["journal", "2027-01", "--account", "tax", "--by-day"])[0]["entries"], 1);
    owed.refused(&["journal", "2027-01", "--through", "2026-12"], "InvalidText");
    owed.refused(&["journal", "2027-01", "--export", "EXTF_1.csv", "--datev"], "DatevNotSetUp");

    owed.refused(&["close", "2027-01"], "PeriodNotOver");
    let question = owed.at("2027-03-01T01:00:00Z").refused(&["close", "2027-02"], "ConfirmationRequired");
    assert!(question.contains("Runs not started") && question.contains("--yes"), "{question}");
    assert!(owed.ok(&["close", "2027-01"]).contains("January 2027 was closed"));
    owed.refused(&["close", "2027-01"], "PeriodAlreadyClosed");
    assert!(owed.ok(&["close", "2027-02", "--yes"]).contains("Opening balance"));
    assert_eq!(owed.json(&["month-end", "2027-01"])["figures"][0]["tax"][0]["tax"]["cents"], 1900);

    let workbook = owed.folder.path().join("january.xlsx");
    owed.ok(&["month-end", "2027-01", "--export", workbook.to_str().unwrap()]);
    assert!(std::fs::read(workbook).unwrap().starts_with(b"PK"));
    owed.ok(&["verify"]);
}
