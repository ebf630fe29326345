//! A file that has not left follows every change.

use super::*;
use owed_core::{
    domain::SubjectIds,
    engine::Tag,
    slices::bank_files::{BankFileState, BankFileView},
};

on_both_databases!(
    a_file_that_nobody_has_is_written_anew,
    a_saved_file_that_is_overtaken_says_to_withdraw_it
);

async fn with_a_file_to_save(database: Database) -> Scratch {
    let book = [row("P1", "Ada Example", IBAN, "M1"), row("P2", "Bo Sample", OTHER_IBAN, "M2")];
    let office = insurer(database, &book).await;
    office.set_setting("sepa.use-outbox", "off").await.unwrap();
    office.work_at(JANUARY).await;
    office
}

async fn newest(office: &Scratch) -> BankFileView {
    office.bank_files(None, 1).await.unwrap().items.remove(0)
}

async fn save(office: &Scratch, file: &Tag) -> Result<SentFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("debits.xml");
    office.save_bank_file(file, &path).await?;
    Ok(SentFile(std::fs::read_to_string(path).unwrap()))
}

async fn a_file_that_nobody_has_is_written_anew(database: Database) {
    let office = with_a_file_to_save(database).await;
    let first = newest(&office).await.subject;
    correct(&office, "P1", Correction { email: Some("ada@example.com".into()), ..Default::default() })
        .await
        .unwrap();
    office.work_once().await.unwrap();
    assert_eq!(newest(&office).await.subject, first, "no file holds an email address");

    correct(&office, "P1", account(NEW_IBAN)).await.unwrap();
    assert_eq!(save(&office, &first).await.unwrap_err().code, "BankFileOvertaken");
    office.work_once().await.unwrap();
    office.set_setting("creditor.iban", "DE75512108001245126199").await.unwrap();
    office.work_once().await.unwrap();

    let files = office.bank_files(None, 10).await.unwrap().items;
    let states: Vec<BankFileState> = files.iter().map(|file| file.state).collect();
    assert_eq!(states, [BankFileState::Written, BankFileState::Withdrawn, BankFileState::Withdrawn]);
    let file = save(&office, &files[0].subject).await.unwrap();
    assert_eq!(file.all("IBAN"), ["DE75512108001245126199", NEW_IBAN, OTHER_IBAN]);
    verifies(&office).await;
}

async fn a_saved_file_that_is_overtaken_says_to_withdraw_it(database: Database) {
    let office = with_a_file_to_save(database).await;
    let file = newest(&office).await.subject;
    save(&office, &file).await.unwrap();
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(save(&office, &file).await.unwrap_err().code, "BankFileOvertaken");

    office.work_once().await.unwrap();
    assert!(newest(&office).await.why_not_save.unwrap().contains("Withdraw"));
    assert_eq!(cases(&office).await, [format!("{} file_overtaken", file.id())]);

    office.withdraw_bank_file(&file, "Never uploaded", true).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(debited(&save(&office, &newest(&office).await.subject).await.unwrap()), ["2027-01 P2"]);
    assert!(cases(&office).await.is_empty());
}
