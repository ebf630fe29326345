//! A policy's account, through the built `owed`.

use crate::support::*;

on_both_databases!(an_account_is_changed_explained_and_exported);

#[tokio::test]
async fn a_policy_that_is_issued_by_hand_takes_its_tax_and_its_holder_s_particulars() {
    let owed = Owed::rehearsal(Database::Sqlite, &[]).await;
    let issue = "policies issue P1 --holder Ada --premium 119 --starts-on 2027-01-01 --tax 19 --born-on 1980-02-03 \
                 --language fr --mandate-last-used-on 2026-11-02";
    owed.ok(&Vec::from_iter(issue.split(' ')));
    let book = owed.ok(&["policies", "export"]);
    let row = Vec::from_iter(book.lines().nth(1).unwrap().split(','));
    for given in ["19.00", "1980-02-03", "fr", "2026-11-02"] {
        assert!(row.contains(&given), "{given} in {book}");
    }
}

async fn an_account_is_changed_explained_and_exported(database: Database) {
    let owed = Owed::rehearsal(database, &[]).await;
    let run = |command: &str| owed.ok(&Vec::from_iter(command.split(' ')));
    run(
        "policies issue P1 --holder Ada --premium 1000 --frequency yearly --starts-on 2027-01-01 --collection-day start",
    );
    run("runs schedule --from 2027-01 --day 1");
    owed.at("2027-01-01T06:00:00Z");
    let said = run("policies terms P1 --premium 1200 --effective-from 2027-01-01 --reason Surveyed");
    assert!(said.contains("1200.00 EUR yearly"), "{said}");
    run("work --once");
    run("policies end P1 --on 2027-03-31 --reason Sold");
    let case = run("cases show credit-P1-1");
    assert!(
        case.contains("1200.00 EUR was billed. 90 of 365 days are insured, and cost 295.89 EUR"),
        "{case}"
    );
    assert!(run("report 2027-01 --section accounts").contains("-904.11 EUR"));

    assert!(run("account P1 --export statement.csv").contains("Balance: -904.11 EUR, owed to the holder"));
    let read = |name: &str| std::fs::read(owed.folder.path().join(name)).unwrap();
    assert_eq!(
        Vec::from_iter(String::from_utf8(read("statement.csv")).unwrap().lines().skip(1)),
        [
            "P1,2027-01-01,premium,Premium for January 2027,2027-01-01,2027-12-31,1200.00,1200.00,EUR,collection-P1-2027-01",
            "P1,2027-01-01,payment,Payment for January 2027,2027-01-01,2027-12-31,-1200.00,0.00,EUR,collection-P1-2027-01",
            "P1,2027-01-01,credit,Unearned premium,2027-01-01,2027-12-31,-904.11,-904.11,EUR,P1",
        ]
    );
    run("account P1 --export statement.xlsx");
    assert!(read("statement.xlsx").starts_with(b"PK"));
}
