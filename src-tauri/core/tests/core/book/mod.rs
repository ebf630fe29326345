//! Importing, exporting and issuing policies.

mod files;
mod list;

use crate::support::*;
use owed_core::{
    domain::Correction,
    sheets::{ImportOptions, ImportOutcome},
    slice::Office,
    slices::policies::{ImportReport, PolicyChange, book::NewPolicy},
};

on_both_databases!(
    a_book_is_imported_once_and_its_changes_become_events,
    a_refused_row_holds_back_the_file_unless_the_good_rows_are_asked_for,
    a_stale_export_never_undoes_a_person,
    an_export_is_imported_unchanged,
    a_file_of_changes_needs_only_the_id,
    an_older_export_undoes_nothing_unasked,
    a_premium_that_is_known_already_moves_no_money_unasked,
    an_import_says_what_it_assumes_and_where_owed_disagrees,
    a_policy_that_comes_after_its_run_is_billed_or_shown,
);

const HEADER: &str = "policy_id,holder,premium,starts_on,iban,status,email";

async fn import_with(office: &Office, rows: &[&str], options: ImportOptions) -> ImportReport {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), format!("{HEADER}\n{}", rows.join("\n"))).unwrap();
    office.import_policies(file.path(), &options, &|_, _| ()).await.unwrap()
}

async fn import(office: &Office, rows: &[&str]) -> (u32, u32, u32) {
    let report = import_with(office, rows, ImportOptions::default()).await;
    assert_eq!((report.outcome, report.refused.faults), (ImportOutcome::Imported, vec![]));
    (report.new, report.changed, report.unchanged)
}

async fn exported(office: &Office) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    office.export_policies(&Default::default(), Default::default(), file.path(), &|_, _| ()).await.unwrap();
    std::fs::read_to_string(file.path()).unwrap()
}

async fn events(office: &Office) -> usize {
    office.store().log(0, i64::MAX).await.unwrap().len()
}

async fn correct_iban(office: &Office, id: &str) {
    let correction = Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() }.into();
    office.change_policy(&policy(id), None, &PolicyChange::Correct { correction }, "By phone").await.unwrap();
}

async fn a_book_is_imported_once_and_its_changes_become_events(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let book = ["P1,Ada,85.00,2027-01-01", "P2,Ben,10,2027-01-01", "P3,Cleo,5,2027-01-01"];
    let before = events(&office).await;
    let dry = import_with(&office, &book, ImportOptions { dry_run: true, ..Default::default() }).await;
    assert_eq!(
        (dry.outcome, dry.new, dry.premiums.amounts()),
        (ImportOutcome::DryRun, 3, "100.00 EUR".into())
    );
    assert_eq!(events(&office).await, before);

    assert_eq!(import(&office, &book).await, (3, 0, 0));
    let before = events(&office).await;
    assert_eq!((import(&office, &book).await, events(&office).await), ((0, 0, 3), before));

    assert_eq!(import(&office, &[&format!("P1,Ada,90,2027-01-01,{IBAN},lapsed"), book[1]]).await, (0, 1, 1));
    assert_eq!(
        office.story("P1").await,
        ["PolicyIssued", "PolicyPremiumChanged", "PolicyLapsed", "PolicyAccountChanged"]
    );
    assert_eq!(office.latest_import().await.unwrap().unwrap().absent.ids, [policy("P3")]);
    office.change_policy(&policy("P3"), None, &PolicyChange::Lapse, "Gone").await.unwrap();
    assert_eq!(office.latest_import().await.unwrap().unwrap().absent.count, 0);
}

async fn a_refused_row_holds_back_the_file_unless_the_good_rows_are_asked_for(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, &["007,Ada,85,2027-01-01"]).await;
    let (book, before) = (["P2,Ben,10,2027-01-01", "7,Ada,85,2027-01-01"], events(&office).await);
    let report = import_with(&office, &book, ImportOptions::default()).await;
    assert_eq!((report.outcome, events(&office).await), (ImportOutcome::Refused, before));
    let fault = report.refused.faults[0].to_string();
    assert!(fault.starts_with("line 3, policy_id: \"7\" differs from the known policy \"007\""), "{fault}");

    let report =
        import_with(&office, &book, ImportOptions { take_good_rows: true, ..Default::default() }).await;
    assert_eq!((report.outcome, report.new, report.refused.count), (ImportOutcome::Imported, 1, 1));
}

async fn a_stale_export_never_undoes_a_person(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let row = |iban, email| format!("P1,Ada,85,2027-01-01,{iban},in_force,{email}");
    let cancelled = "P2,Ben,10,2027-01-01,,in_force";
    import(&office, &[&row(IBAN, ""), cancelled]).await;
    correct_iban(&office, "P1").await;
    office.change_policy(&policy("P1"), None, &PolicyChange::Lapse, "Unpaid").await.unwrap();
    office.cancel_policy(&policy("P2"), None, "").await.unwrap();

    assert_eq!(import(&office, &[&row(IBAN, ""), cancelled]).await, (0, 0, 2));
    assert_eq!(import(&office, &[&row(IBAN, "ada@example.com")]).await, (0, 1, 0));
    let book = exported(&office).await;
    assert!(
        book.contains(&format!("ada@example.com,lapsed,,,,,{OTHER_IBAN}")) && book.contains("cancelled"),
        "{book}"
    );

    // Once the book has the corrected account, going back to the first one is a real change.
    assert_eq!(import(&office, &[&row(OTHER_IBAN, "")]).await, (0, 0, 1));
    assert_eq!(import(&office, &[&row(IBAN, "")]).await, (0, 1, 0));
    assert!(exported(&office).await.contains(IBAN));
}

async fn an_export_is_imported_unchanged(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, &["001,=Ada,1234.50 CHF,2027-01-01", "P2,Ben,10,2027-01-01", "P3,Cleo,5,2027-01-01"])
        .await;
    correct_iban(&office, "001").await;
    office.cancel_policy(&policy("P2"), None, "").await.unwrap();
    let end = PolicyChange::End { on: "2026-12-31".parse().unwrap() };
    office.change_policy(&policy("P3"), None, &end, "Died").await.unwrap();

    let folder = tempfile::tempdir().unwrap();
    for name in ["book.csv", "book.xlsx"] {
        let path = folder.path().join(name);
        office.export_policies(&Default::default(), Default::default(), &path, &|_, _| ()).await.unwrap();
        let report = office.import_policies(&path, &ImportOptions::default(), &|_, _| ()).await.unwrap();
        assert_eq!((report.refused.faults, report.unchanged, report.closed), (vec![], 3, 1));
    }
}

async fn a_policy_that_comes_after_its_run_is_billed_or_shown(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.work_at("2027-01-05T12:00:00Z").await;
    import(&office, &["NEW,Ada,85,2027-01-04", "OLD,Ben,10,2026-03-01"]).await;
    assert_eq!(office.story("collection-NEW-2027-01").await, ["FirstPremiumOwed", "PremiumFellDue"]);
    assert_eq!(office.story("collection-OLD-2027-01").await, ["PolicyJoinedLate"]);

    let form = |id: &str, premium: &str| NewPolicy {
        id: id.into(),
        holder: "Cleo".into(),
        premium: premium.into(),
        starts_on: "2027-01-05".parse().ok(),
        ..NewPolicy::default()
    };
    office.issue_policy(&form("P9", "12,50")).await.unwrap();
    assert_eq!(office.story("collection-P9-2027-01").await, ["FirstPremiumOwed", "PremiumFellDue"]);
    for (id, premium, code) in [
        ("P9", "1", "PolicyAlreadyIssued"),
        ("p9", "1", "LookAlikePolicyId"),
        ("P10", "1.234", "InvalidField"),
    ] {
        assert_eq!(office.issue_policy(&form(id, premium)).await.unwrap_err().code, code);
    }
}

async fn import_text(office: &Office, text: &str) -> owed_core::engine::Result<ImportReport> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    office.import_policies(file.path(), &ImportOptions::default(), &|_, _| ()).await
}

async fn a_file_of_changes_needs_only_the_id(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, &["P1,Ada,85,2027-01-01", "P2,Ben,10,2027-01-01", "P3,Cleo,5,2027-01-01"]).await;
    let changes = "policy_id,premium,effective_from,ends_on\nP1,105,2027-03-01,\nP2,,,2027-03-31";
    let report = import_text(&office, changes).await.unwrap();
    assert_eq!((report.outcome, report.changed, report.absent.count), (ImportOutcome::Imported, 2, 0));
    let book = exported(&office).await;
    assert!(book.contains("P1,Ada,105.00,2027-01-01") && book.contains("P2,Ben,10.00,2027-01-01"), "{book}");
    assert!(book.contains("2027-03-01") && book.contains("2027-03-31"), "{book}");

    let before = events(&office).await;
    let wrong = "policy_id,frequency,ends_on\nP1,yearly,\nP2,,2026-01-01\nP4,,2027-03-31";
    let faults = import_text(&office, wrong).await.unwrap().refused.faults;
    let places: Vec<_> = faults.iter().map(|it| (it.line, it.column.as_deref().unwrap())).collect();
    assert_eq!(places, [(2, "premium"), (3, "ends_on"), (4, "policy_id")]);
    let misnamed = import_text(&office, "policy_id,holder,Fee,starts_on\nP1,Ada,90,2027-01-01").await;
    assert_eq!(misnamed.unwrap_err().code, "MissingColumns");
    for (doubtful, doubt) in [
        ("policy_id,Fee,status\nP1,90,lapsed", "\"Fee\" may hold premium"),
        ("policy_id,premium,Effective date\nP1,90,2027-02-01", "may hold effective_from or starts_on"),
    ] {
        let message = import_text(&office, doubtful).await.unwrap_err().message;
        assert!(message.contains(doubt), "{message}");
    }
    assert_eq!(events(&office).await, before);
    let remarked = import_text(&office, "policy_id,premium,Why\nP3,6,Moved house").await.unwrap();
    assert_eq!(remarked.changed, 1);
}

async fn an_older_export_undoes_nothing_unasked(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let export = |premium: u32, saved: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), format!("{HEADER}\nP1,Ada,{premium},2027-01-01")).unwrap();
        file.as_file().set_modified(at(saved).into()).unwrap();
        file
    };
    let (older, newer) = (export(85, "2026-11-01T09:00:00Z"), export(90, "2026-12-01T09:00:00Z"));
    let take = async |file: &tempfile::NamedTempFile, options: ImportOptions| {
        office.import_policies(file.path(), &options, &|_, _| ()).await
    };
    take(&older, ImportOptions::default()).await.unwrap();
    assert_eq!(take(&newer, ImportOptions::default()).await.unwrap().changed, 1);

    let before = events(&office).await;
    let shown = take(&older, ImportOptions { dry_run: true, ..Default::default() }).await.unwrap();
    assert!(shown.preview.unwrap().question.unwrap().contains("older than the one last imported"));
    let confirming = ImportOptions { confirms: shown.digest, ..Default::default() };
    for unasked in [ImportOptions::default(), confirming.clone()] {
        assert_eq!(take(&older, unasked).await.unwrap_err().code, "ConfirmationRequired");
    }
    assert_eq!(events(&office).await, before);
    let copy = export(85, "2026-12-15T09:00:00Z");
    assert!(take(&copy, ImportOptions::default()).await.unwrap_err().message.contains("imported before"));
    assert_eq!(take(&older, ImportOptions { answered: true, ..confirming }).await.unwrap().changed, 1);
}

async fn a_premium_that_is_known_already_moves_no_money_unasked(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let says = async |row| import_text(&office, &format!("policy_id,premium,effective_from\nP1,{row}")).await;
    let kept = |report: ImportReport| (report.changed, report.disagreements[0].field);
    import(&office, &["P1,Ada,100,2027-01-01"]).await;
    says("105,2027-02-01").await.unwrap();
    assert_eq!(kept(says("100,").await.unwrap()), (0, "premium"));
    for month in 1..=3 {
        office.work_at(&format!("2027-0{month}-01T06:00:00Z")).await;
    }

    assert_eq!(kept(says("105,2028-01-01").await.unwrap()), (0, "effective_from"));
    assert!(says("100,2027-01-01").await.unwrap_err().message.contains("later ones have replaced"));
    assert_eq!(office.account(&policy("P1"), None).await.unwrap().balance_cents, 0);
    says("100,2027-02-01").await.unwrap();
    says("105,2027-03-01").await.unwrap();
    assert_eq!(office.account(&policy("P1"), None).await.unwrap().balance_cents, -500);
}

async fn an_import_says_what_it_assumes_and_where_owed_disagrees(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let first = format!("P1,Ada,85,2027-01-01,{IBAN},in_force");
    let book = [&*first, "P2,Ben,10,2025-01-01,,in_force", "P3,Cleo,5,2027-01-01,,in_force"];
    let report = import_with(&office, &book, ImportOptions::default()).await;
    assert_eq!((report.assumed_paid, report.disagreements), (1, vec![]));

    correct_iban(&office, "P1").await;
    office.change_policy(&policy("P2"), None, &PolicyChange::Lapse, "Unpaid").await.unwrap();
    let end = PolicyChange::End { on: "2027-03-31".parse().unwrap() };
    office.change_policy(&policy("P3"), None, &end, "Sold").await.unwrap();
    let found = import_with(&office, &book, ImportOptions::default()).await.disagreements;
    let found: Vec<_> = found.iter().map(|it| (it.field, it.count, it.ids[0].as_str())).collect();
    assert_eq!(found, [("iban", 1, "P1"), ("status", 1, "P2"), ("ends_on", 1, "P3")]);

    let caught_up = format!("policy_id,iban,status,ends_on\nP1,{OTHER_IBAN},,\nP2,,lapsed,\nP3,,,2027-03-31");
    assert_eq!(import_text(&office, &caught_up).await.unwrap().disagreements, []);
}
