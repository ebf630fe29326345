//! The month against the bank's own statements.

use super::*;
use owed_testkit::bank::{CREDITOR, SentFile, detail, empty_outbox, entry, numbered_statement, transfer};

on_both_databases!(the_bank_account_ties_to_the_statement_and_a_late_one_changes_no_closed_month);

/// P1 pays 85.00 by debit and P2 50.00 by transfer. January's file is with the bank.
async fn insurer(database: Database) -> (Scratch, SentFile) {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in CREDITOR {
        office.set_setting(key, value).await.unwrap();
    }
    let book = format!(
        "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on\n\
         P1,Ada Example,85,2027-01-01,sepa,{IBAN},M1,2026-12-01\nP2,Ben Sample,50,2027-01-01,transfer"
    );
    import(&office, &book).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let file = empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap()).remove(0);
    office.pause("runs".parse().unwrap(), true, "").await.unwrap();
    office.clock.set(at("2027-02-02T09:00:00Z"));
    (office, file)
}

async fn bank_says(office: &Office, xml: String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, xml).unwrap();
    office.import_bank_file(file.path()).await.unwrap();
}

#[tokio::test]
async fn a_notification_without_a_booking_date_leaves_its_entry_to_the_statement() {
    let (office, _) = insurer(Database::Sqlite).await;
    bank_says(&office, numbered_statement(1, "2027-01-05", [0, 0], &[])).await;
    let paid = [transfer("50.00", "Ben Sample", "", "Policy P2")];
    let notified = owed_testkit::bank::notification(&paid);
    bank_says(&office, notified.replace("BookgDt", "ValDt")).await;
    bank_says(&office, notified.replace("<BookgDt><Dt>2027-01-06</Dt></BookgDt>", "")).await;
    bank_says(&office, numbered_statement(2, "2027-01-07", [0, 5000], &paid)).await;
    assert_eq!(office.account(&policy("P2"), None).await.unwrap().balance_cents, 0);
    assert_eq!(figures(&office, "2027-02").await.bank.closing.cents, 5000);
}

#[tokio::test]
async fn a_notification_without_a_booking_date_still_breaks_down_the_sum_of_a_statement() {
    let (office, _) = insurer(Database::Sqlite).await;
    let sum = entry("50.00", "CRDT", "<Btch><NbOfTxs>2</NbOfTxs></Btch>");
    bank_says(&office, numbered_statement(1, "2027-01-06", [0, 5000], &[sum])).await;
    let part = |amount| {
        format!("<TxDtls><Amt Ccy='EUR'>{amount}</Amt><RmtInf><Ustrd>Policy P2</Ustrd></RmtInf></TxDtls>")
    };
    let notified = owed_testkit::bank::notification(&[entry("50.00", "CRDT", &(part(20) + &part(30)))]);
    bank_says(&office, notified.replace("BookgDt", "ValDt")).await;
    assert_eq!(office.account(&policy("P2"), None).await.unwrap().balance_cents, 0);
    assert_eq!(figures(&office, "2027-01").await.bank.closing.cents, 5000);
}

async fn obstacles(office: &Office, month: &str) -> Vec<String> {
    let checklist = office.month_end(period(month)).await.unwrap().checklist;
    checklist.into_iter().filter_map(|it| it.obstacle).filter(|it| !it.starts_with("Runs")).collect()
}

async fn the_bank_account_ties_to_the_statement_and_a_late_one_changes_no_closed_month(database: Database) {
    let (office, file) = insurer(database).await;
    let first =
        [file.sum("85.00", 1), transfer("49.50", "Ben Sample", "", "Policy P2"), entry("10.00", "DBIT", "")];
    bank_says(&office, numbered_statement(1, "2027-01-06", [100_000, 112_450], &first)).await;
    let january = figures(&office, "2027-01").await;
    assert_eq!(
        rolled(&january.bank),
        [
            "Brought in from before the first statement 1000.00",
            "Owed's payments, booked in 85.00",
            "Transfers that came in 49.50",
            "Other debits -10.00",
            "Closing balance 1124.50"
        ]
    );
    assert_eq!(
        rolled(&january.receivables),
        ["Billed 135.00", "Collected -85.00", "Received by transfer -49.50", "Written off -0.50"]
    );
    assert_eq!((january.bank_check.unwrap().unexplained_cents, sums(&january.debt)), (0, vec![]));
    let money = rows(&office, "2027-01")
        .await
        .into_iter()
        .filter(|it| it.credit == "receivable" && it.amount_cents > 50);
    assert_eq!(
        Vec::from_iter(money.map(|it| (it.date.to_string(), it.statement.is_some()))),
        vec![("2027-01-06".into(), true); 2]
    );
    assert_eq!(obstacles(&office, "2027-01").await, ["The latest is the bank's statement 1 of 6 Jan 2027."]);

    let closed = office.close_month(period("2027-01"), None, true).await.unwrap();
    bank_says(
        &office,
        numbered_statement(2, "2027-01-29", [112_450, 103_650], &[file.return_of("P1", "88.00", "AM04")]),
    )
    .await;
    assert_eq!(office.month_end(period("2027-01")).await.unwrap().digest, closed.digest);
    let february = figures(&office, "2027-02").await;
    assert_eq!((february.late.count, february.late.cents), (Some(3), 8500));
    assert_eq!((february.bank.closing.cents, february.bank_check.unwrap().unexplained_cents), (103_650, 0));
    assert_eq!(
        rolled(&february.transit[0]),
        ["Came back -85.00", "Fees for returns -3.00", "Owed's payouts and returns, booked out 88.00"]
    );
    verified(&office).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_missing_statement_and_unmatched_receipts_stand_in_the_way_until_they_are_dealt_with() {
    let (office, file) = insurer(Database::Sqlite).await;
    let strangers =
        [transfer("500.00", "Provider", "", "Payout"), transfer("7.00", "Pat Stranger", "", "Tennis")];
    bank_says(&office, numbered_statement(1, "2027-01-06", [0, 8500], &[file.booking("P1", "85.00")])).await;
    bank_says(&office, numbered_statement(3, "2027-01-29", [7500, 58_200], &strangers)).await;
    assert_eq!(
        obstacles(&office, "2027-01").await,
        ["Open cases: 1, for 10.00 EUR.", "Unmatched: 507.00 EUR.", "Unexplained: -10.00 EUR."]
    );
    assert_eq!(sums(&figures(&office, "2027-01").await.unmatched), ["Up to 30 days 507.00"]);

    bank_says(&office, numbered_statement(2, "2027-01-20", [8500, 7500], &[entry("10.00", "DBIT", "")]))
        .await;
    for receipt in office.unmatched_receipts(10).await.unwrap() {
        let payout = Action { provider: Some("gateway".into()), ..Action::named("provider-payout") };
        act(
            &office,
            &receipt.id,
            if receipt.amount_cents > 700 { payout } else { Action::named("other-business") },
        )
        .await;
    }
    assert_eq!(obstacles(&office, "2027-01").await, [""; 0]);
    let january = figures(&office, "2027-01").await;
    assert_eq!(rolled(&january.transit[0]), ["Paid out by the provider -500.00", "Closing balance -500.00"]);
    verified(&office).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_return_of_another_system_s_debit_is_other_business_once_its_case_is_closed() {
    let (office, file) = insurer(Database::Sqlite).await;
    let entries = [file.booking("P1", "85.00"), entry("33.00", "DBIT", &detail("OLD-1", "MD06"))];
    bank_says(&office, numbered_statement(1, "2027-01-29", [0, 5200], &entries)).await;
    assert_eq!(
        obstacles(&office, "2027-01").await,
        ["Open cases: 1, for 33.00 EUR.", "Left in transit: 33.00 EUR."]
    );
    let case = office.dashboard(10).await.unwrap().needs_attention.items.remove(0);
    act(&office, &case.id, Action::named("settle")).await;
    assert_eq!(obstacles(&office, "2027-01").await, [""; 0]);
    assert_eq!(
        super::entries(&office, "2027-01").await.pop().unwrap(),
        "2027-01-29 - other-business transit:sepa 33.00"
    );
    verified(&office).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_statement_that_runs_over_the_month_s_end_is_compared_without_its_later_days() {
    for (opening, unexplained) in [(8500, 0), (8000, -500)] {
        let (office, file) = insurer(Database::Sqlite).await;
        bank_says(&office, numbered_statement(1, "2027-01-22", [0, 8500], &[file.booking("P1", "85.00")]))
            .await;
        let week =
            [entry("10.00", "DBIT", "").replace("2027-01-06", "2027-01-27"), entry("7.00", "DBIT", "")];
        bank_says(&office, numbered_statement(2, "2027-02-01", [opening, opening - 1700], &week)).await;
        let check = figures(&office, "2027-01").await.bank_check.unwrap();
        assert_eq!(
            (check.statement.as_str(), check.stated_cents, check.unexplained_cents),
            ("statement 2 of 1 Feb 2027, at the month's end", opening - 1000, unexplained)
        );
    }
}
