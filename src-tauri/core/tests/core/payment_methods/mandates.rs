//! A mandate has one account, its changes are told to the bank, and it expires.

use super::*;

on_both_databases!(a_mandate_moves_with_all_its_policies, one_mandate_with_two_accounts_is_refused);

/// The elements of a policy's debit that amend its mandate.
fn amended(file: &SentFile, policy: &str) -> Vec<&'static str> {
    let debit = debit_of(file, policy).0;
    let parts = ["OrgnlMndtId", "OrgnlCdtrSchmeId", "SMNDA"].into_iter().filter(|part| debit.contains(part));
    let parts: Vec<&str> = parts.collect();
    assert_eq!(debit.contains("<AmdmntInd>true"), !parts.is_empty());
    parts
}

async fn a_mandate_moves_with_all_its_policies(database: Database) {
    let book = ["P1", "P2"].map(|policy| row(policy, "Ada Example", IBAN, "M1"));
    let office = insurer(database, &book).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.return_of("P1", "85.00", "AC04"), file.booking("P2", "85.00")]).await;
    act(&office, "P1-2027-01", retry(Some(account(NEW_IBAN)))).await.unwrap();
    // The policy system has not heard of it yet.
    assert_eq!(import(&office, &book).await.unchanged, 2);

    let file = sent_at(&office, FEBRUARY).await;
    assert_eq!(debited(&file), ["2027-01 P1", "2027-02 P1", "2027-02 P2"]);
    assert!(!file.0.contains(IBAN));
    assert_eq!(amended(&file, "P2"), ["SMNDA"]);

    // A file with one of the two policies moves both as well.
    import(&office, &[row("P2", "Ada Example", THIRD_IBAN, "M1")]).await;
    assert_eq!(debit_of(&sent_at(&office, MARCH).await, "P1").first("IBAN"), THIRD_IBAN);
    verifies(&office).await;
}

async fn one_mandate_with_two_accounts_is_refused(database: Database) {
    let office = insurer(database, &[row("P9", "Di Instance", FOURTH_IBAN, "M9")]).await;
    let (ada, bo) = (row("P1", "Ada Example", IBAN, "M1"), row("P2", "Bo Sample", OTHER_IBAN, "M1"));
    let report = import(&office, &[ada.clone(), bo.clone()]).await;
    assert_eq!(report.refused.count, 2);
    assert!(format!("{:?}", report.refused).contains("a mandate has one account"), "{report:?}");

    assert_eq!(import(&office, &[ada]).await.new, 1);
    assert_eq!(import(&office, &[bo]).await.refused.count, 1);
    let refusal = correct(&office, "P9", mandate("M1", None)).await.unwrap_err();
    assert_eq!(refusal.code, "MandateHasAnotherAccount");
    assert_eq!(debited(&sent_at(&office, JANUARY).await), ["2027-01 P1", "2027-01 P9"]);
}

#[tokio::test]
async fn a_new_creditor_id_or_name_is_told_until_one_debit_is_collected() {
    let office = insurer(Database::Sqlite, &[row("P1", "Ada Example", IBAN, "M1")]).await;
    office.set_setting("creditor.name", "Example Assurance").await.unwrap();
    let file = sent_at(&office, JANUARY).await;
    assert!(amended(&file, "P1").is_empty(), "no bank ever saw the first name");
    bank_says(&office, &[file.booking("P1", "85.00")]).await;

    office.set_setting("creditor.id", "DE98ABC09999999999").await.unwrap();
    office.set_setting("creditor.name", "Example Mutual").await.unwrap();
    let file = sent_at(&office, FEBRUARY).await;
    let original = SentFile(debit_of(&file, "P1").0.split("<OrgnlCdtrSchmeId>").nth(1).unwrap().into());
    assert_eq!(original.first("Nm"), "Example Assurance");
    assert!(original.0.contains("<Id>DE98ZZZ09999999999</Id>"));
    bank_says(&office, &[file.return_of("P1", "85.00", "MD06")]).await;

    let file = sent_at(&office, MARCH).await;
    assert_eq!(amended(&file, "P1"), ["OrgnlCdtrSchmeId"]);
    bank_says(&office, &[file.booking("P1", "85.00")]).await;
    assert!(amended(&sent_at(&office, "2027-04-01T06:00:00Z").await, "P1").is_empty());
}

#[tokio::test]
async fn holders_are_told_of_a_new_creditor_id_and_of_a_new_mandate_id() {
    let office = insurer(Database::Sqlite, &[row("P1", "Ada Example", IBAN, "M1")]).await;
    office.set_setting("notices.from", "premiums@insurer.example").await.unwrap();
    office.set_setting("notices", "on").await.unwrap();
    let due =
        async || office.story("P1").await.iter().filter(|name| name.starts_with("NoticeFellDue")).count();
    let dismiss = async || {
        let (subject, action) = (&subject("notice-debits-policy-P1"), &Action::named("do-not-send"));
        office.act(Act { subject, seen: None, action, reason: "Told by phone" }).await.unwrap();
    };
    office.set_setting("creditor.id", "DE98ABC09999999999").await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(due().await, 1);
    dismiss().await;
    correct(&office, "P1", mandate("M1b", None)).await.unwrap();
    assert_eq!(due().await, 2);
}

#[tokio::test]
async fn a_renamed_mandate_is_amended_and_a_newly_signed_one_is_not() {
    let book = [row("P1", "Ada Example", IBAN, "M1"), row("P2", "Bo Sample", OTHER_IBAN, "M2")];
    let office = insurer(Database::Sqlite, &book).await;
    let file = sent_at(&office, JANUARY).await;
    bank_says(&office, &[file.sum("170.00", 2)]).await;
    office.work_at("2027-01-20T12:00:00Z").await;
    correct(&office, "P1", mandate("M1b", None)).await.unwrap();
    let signed_anew = Correction { iban: Some(NEW_IBAN.into()), ..mandate("M2b", Some("2027-01-15")) };
    correct(&office, "P2", signed_anew).await.unwrap();

    let file = sent_at(&office, FEBRUARY).await;
    assert_eq!((amended(&file, "P1"), amended(&file, "P2")), (vec!["OrgnlMndtId"], vec![]));
    assert_eq!(debit_of(&file, "P1").first("OrgnlMndtId"), "M1");
}

#[tokio::test]
async fn a_mandate_unused_for_36_months_is_a_case() {
    let old = |policy: &str, iban: &str, starts_on: &str, last_used_on: &str| {
        format!("{policy},Ada Example,85.00,{starts_on},sepa,{iban},M-{policy},2015-05-01,{last_used_on}")
    };
    let book = [
        old("New", IBAN, "2027-01-01", ""),
        old("Used", OTHER_IBAN, "2027-01-01", "2024-01-20"),
        old("Running", THIRD_IBAN, "2015-06-01", ""),
        old("Idle", FOURTH_IBAN, "2015-06-01", "2023-12-01"),
    ];
    let office = insurer(Database::Sqlite, &book).await;
    let file = sent_at(&office, JANUARY).await;
    assert_eq!(debited(&file), ["2027-01 Running", "2027-01 Used"]);
    bank_says(&office, &[file.sum("170.00", 2)]).await;
    // By now the day in the book is too long ago, but Owed has used that mandate itself.
    assert_eq!(debited(&sent_at(&office, FEBRUARY).await), ["2027-02 Running", "2027-02 Used"]);
    let expired = ["collection-Idle-2027-01 mandate_expired", "collection-New-2027-01 mandate_expired"];
    assert_eq!(cases(&office).await, expired);

    assert_eq!(act(&office, "New-2027-01", retry(None)).await.unwrap_err().code, "MandateExpired");
    act(&office, "New-2027-01", retry(Some(mandate("M-New", Some("2027-01-28"))))).await.unwrap();
    import(&office, &[old("Idle", FOURTH_IBAN, "2015-06-01", "2026-12-01")]).await;
    let released = ["2027-01 Idle", "2027-01 New", "2027-02 Idle", "2027-02 New"];
    assert_eq!(debited(&sent_at(&office, FEBRUARY).await), released);
}

#[tokio::test]
async fn a_new_policy_does_not_expire_a_mandate_that_another_uses() {
    let on_m1 = |policy: &str, starts_on: &str| {
        format!("{policy},Ada Example,85.00,{starts_on},sepa,{IBAN},M1,2015-05-01,")
    };
    let office = insurer(Database::Sqlite, &[on_m1("P0", "2027-01-01"), on_m1("P1", "2015-06-01")]).await;
    assert_eq!(debited(&sent_at(&office, JANUARY).await), ["2027-01 P0", "2027-01 P1"]);
}
