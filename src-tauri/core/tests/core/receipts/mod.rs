//! Money that comes in, from the bank's files to the policy's account.

mod book;
mod labelled;

use crate::support::*;
use owed_core::{
    engine::{Tag, store::State},
    payments::bank::book::BookEvent,
    slice::{Act, Action},
};
use owed_testkit::bank::{CREDITOR, empty_outbox, notification, statement, transfer};

const JANUARY: &str = "collection-P1-2027-01";
const HEADER: &str = "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on,email";

/// After January's run.
async fn insurer_of(database: Database, rows: &str, settings: &[(&str, &str)]) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in CREDITOR.iter().chain(settings) {
        office.set_setting(key, value).await.unwrap();
    }
    let book = office.options().machine.data_dir().join("book.csv");
    std::fs::write(&book, format!("{HEADER}\n{rows}")).unwrap();
    let report = office.import_policies(&book, &Default::default(), &|_, _| ()).await.unwrap();
    assert_eq!(report.refused.count, 0, "{:?}", report.refused);
    office.work_at("2027-01-01T06:00:00Z").await;
    office.clock.set(at("2027-01-06T19:00:00Z"));
    office
}

async fn insurer(database: Database, rail: &str) -> Scratch {
    insurer_of(database, &format!("P1,Ada Example,85.00,2027-01-01,{rail},{IBAN},M1,2026-12-01,"), &[]).await
}

/// What the import says that it did.
async fn import(office: &Scratch, xml: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, xml).unwrap();
    office.import_bank_file(file.path()).await.unwrap().import.summary
}

async fn outbox(office: &Scratch) -> Vec<owed_testkit::bank::SentFile> {
    empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap())
}

async fn act(office: &Scratch, subject: &Tag, action: Action) {
    office.act(Act { subject, seen: None, action: &action, reason: "Checked" }).await.unwrap();
}

async fn balance(office: &Scratch) -> i64 {
    office.account(&policy("P1"), None).await.unwrap().balance_cents
}

async fn unmatched(office: &Scratch) -> Vec<i64> {
    let mut cents =
        Vec::from_iter(office.unmatched_receipts(100).await.unwrap().iter().map(|it| it.amount_cents));
    cents.sort_unstable();
    cents
}

/// The account's balance by the events that a journal books.
async fn at_the_bank(office: &Scratch) -> i64 {
    let log = office.store().log(0, i64::MAX).await.unwrap();
    let moved = log.iter().map(|event| match event.get().unwrap() {
        Some(
            BookEvent::BankMovementBooked { amount, .. } | BookEvent::BankBalanceAdjusted { amount, .. },
        ) => amount.cents,
        _ => 0,
    });
    moved.sum()
}

async fn verifies(office: &Scratch) {
    assert_eq!(office.verify(None, &|_, _| ()).await.unwrap().finding, None);
}

on_both_databases!(
    a_returned_debit_that_is_made_up_for_is_collected_only_for_the_rest,
    a_receipt_is_sent_back_and_its_payer_erased_everywhere,
);

async fn a_returned_debit_that_is_made_up_for_is_collected_only_for_the_rest(database: Database) {
    let office = insurer(database, "sepa").await;
    let file = outbox(&office).await.remove(0);
    let text = format!("{} {}", file.first("Ustrd"), file.id_of("P1"));
    let entries = [
        transfer("40.00", "A. Example", OTHER_IBAN, &text),
        file.sum("85.00", 1),
        file.return_of("P1", "85.00", "AM04"),
    ];
    assert!(import(&office, &statement(&entries)).await.contains("1 returned, 1 receipt matched"));
    office.work_at("2027-01-12T06:00:00Z").await;
    assert!(outbox(&office).await[0].0.contains(">45.00</InstdAmt>"));
    assert_eq!((balance(&office).await, at_the_bank(&office).await), (4500, 4000));
    assert!(office.report("2027-01".parse().unwrap()).await.unwrap().balanced);
    verifies(&office).await;
}

#[tokio::test]
async fn a_transfer_stops_the_warning_and_a_retry_that_is_in_a_file_which_has_not_left() {
    let row = format!("P1,Ada Example,85.00,2027-01-01,sepa,{IBAN},M1,2026-12-01,");
    let office = insurer_of(Database::Sqlite, &row, &[("notices.from", "office@example.com")]).await;
    let file = outbox(&office).await.remove(0);
    office.set_setting("notices", "on").await.unwrap();
    import(&office, &notification(&[file.return_of("P1", "85.00", "AM04")])).await;
    office.set_setting("sepa.use-outbox", "off").await.unwrap();
    office.work_at("2027-01-12T06:00:00Z").await;
    assert_eq!(office.row(&subject(JANUARY)).await.unwrap().state, State::Pending);
    import(&office, &statement(&[transfer("85.00", "", "", file.first("Ustrd"))])).await;
    office.set_setting("sepa.use-outbox", "on").await.unwrap();
    office.work_at("2027-01-20T06:00:00Z").await;
    assert!(outbox(&office).await.is_empty());
    let dashboard = office.dashboard(10).await.unwrap();
    assert!(dashboard.needs_attention.items.iter().all(|case| !case.id.contains("collection")));
    assert_eq!((dashboard.premiums_not_collected.count, balance(&office).await), (0, 0));
}

#[tokio::test]
async fn a_payer_by_transfer_needs_no_account_and_is_no_case_when_late() {
    let office = insurer_of(Database::Sqlite, "P1,Ada Example,85.00,2027-01-01,transfer,,,,", &[]).await;
    office.work_at("2027-01-08T06:00:00Z").await;
    let dashboard = office.dashboard(10).await.unwrap();
    assert_eq!((dashboard.premiums_not_collected.overdue, dashboard.needs_attention.count), (1, 0));
    assert!(outbox(&office).await.is_empty());
    let concerns = office.overview().await.unwrap().health.concerns;
    assert!(concerns.iter().all(|it| !it.code.to_string().contains("Rail")), "{concerns:?}");
    assert_eq!(office.set_setting("default-rail", "transfer").await.unwrap_err().code, "InvalidSetting");
}

async fn records_naming(office: &Scratch, text: &str) -> usize {
    let positions = Vec::from_iter(1..=office.head().await.unwrap());
    let records = office.store().records(positions).await.unwrap();
    records.values().filter(|record| record.as_ref().unwrap().to_json().contains(text)).count()
}

async fn a_receipt_is_sent_back_and_its_payer_erased_everywhere(database: Database) {
    let office = insurer(database, "transfer").await;
    import(&office, &statement(&[transfer("60.00", "Pat Stranger", OTHER_IBAN, "Tennis <club> & co")])).await;
    let receipt = [subject(&office.unmatched_receipts(1).await.unwrap()[0].id)];
    assert_eq!(office.erase_receipts(&receipt, true).await.unwrap_err().code, "SomethingStillOpen");
    act(&office, &receipt[0], Action::named("send-back")).await;
    office.work_once().await.unwrap();
    if let Database::Postgres = database {
        let payout = office.dashboard(1).await.unwrap().needs_attention.items.remove(0).subject;
        let second = crate::team::join(&office, "ben", &[owed_core::engine::Role::Supervisor]).await;
        second.approve(&payout, Some("60.00"), Some(OTHER_IBAN), "Checked").await.unwrap();
        office.work_once().await.unwrap();
    }
    let file = outbox(&office).await.remove(0);
    assert!(file.all("IBAN").contains(&OTHER_IBAN));
    import(&office, &statement(&[file.sum("60.00", 1)])).await;
    assert_eq!(at_the_bank(&office).await, 0);
    office.erase_receipts(&receipt, true).await.unwrap();
    assert_eq!(
        (records_naming(&office, "Stranger").await, records_naming(&office, OTHER_IBAN).await),
        (0, 0)
    );
    verifies(&office).await;
}

#[tokio::test]
async fn a_holder_is_erased_with_their_receipts_whoever_sent_them() {
    let office = insurer(Database::Sqlite, "transfer").await;
    let entries = [
        transfer("85.00", "Ben Sample", OTHER_IBAN, "P1"),
        transfer("5.00", "EXAMPLE ADA", "", "Gift"),
        transfer("7.00", "Pat Stranger", "", ""),
    ];
    import(&office, &statement(&entries)).await;
    office
        .change_policy(
            &policy("P1"),
            None,
            &owed_core::slices::policies::PolicyChange::End { on: "2027-01-31".parse().unwrap() },
            "Left",
        )
        .await
        .unwrap();
    office.work_at("2027-03-01T07:00:00Z").await;
    assert_eq!(office.erase(&[policy("P1")], true).await.unwrap_err().code, "SomethingStillOpen");
    let gift = office.unmatched_receipts(9).await.unwrap().into_iter().find(|it| it.text == "Gift").unwrap();
    act(&office, &subject(&gift.id), Action::named("other-business")).await;
    office.erase(&[policy("P1")], true).await.unwrap();
    for (text, records) in [("Sample", 0), ("EXAMPLE", 0), ("Stranger", 2)] {
        assert_eq!(records_naming(&office, text).await, records, "{text}");
    }
    verifies(&office).await;
}

#[tokio::test]
async fn verify_finds_a_credit_that_no_receipt_gave() {
    use owed_core::{domain::AccountEvent, engine::*};
    let office = insurer(Database::Sqlite, "transfer").await;
    let executor =
        Executor::new(office.store().clone(), office.clock.clone(), office.session().await.unwrap().actor);
    let forged = |facts: &Facts| {
        let credit = AccountEvent::ReceiptCredited {
            receipt: "receipt:1".into(),
            amount: Money::eur(-100),
            booked_on: facts.today(),
        };
        Decision::record([credit.on(&policy("P1").tag())])
    };
    executor.execute(forged).await.unwrap();
    let finding = office.verify(None, &|_, _| ()).await.unwrap().finding.unwrap();
    assert!(finding.message.starts_with("P1 holds another amount of a receipt"), "{finding:?}");
}
