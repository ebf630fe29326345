//! A book or a claims file is read rightly or refused, and an import does what its preview showed.

use crate::support::*;
use owed_core::{
    domain::Correction,
    engine::Result,
    sheets::{ImportOptions, ImportOutcome, ReadOptions},
    slice::Office,
    slices::{
        claims::ClaimsReport,
        policies::{ImportReport, PolicyChange},
    },
};
use tempfile::NamedTempFile;

on_both_databases!(
    matchings_are_remembered_once_a_file_is_imported,
    a_preview_shows_changes_defaults_and_what_could_not_be_collected,
    an_import_of_policies_is_held_to_its_preview,
    an_import_of_claims_is_held_to_its_preview,
    a_row_moves_its_mandate_with_all_its_policies_or_is_refused,
    a_mandate_is_judged_by_the_accounts_that_its_policies_would_have,
);

const HEADER: &str = "policy_id,holder,premium,starts_on";
const CLAIMS: &str = "claim_id,policy_id,amount,holder,iban";

fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    file
}

/// An empty column ignores its header.
fn matching(chosen: &[(&str, &str)]) -> ImportOptions {
    let column = |name: &str| (!name.is_empty()).then(|| name.to_string());
    let columns = chosen.iter().map(|(header, name)| (header.to_string(), column(name))).collect();
    ImportOptions { read: ReadOptions { columns, ..ReadOptions::default() }, ..ImportOptions::default() }
}

fn dry_run() -> ImportOptions {
    ImportOptions { dry_run: true, ..ImportOptions::default() }
}

fn confirming(digest: Option<String>) -> ImportOptions {
    ImportOptions { confirms: Some(digest.unwrap()), ..ImportOptions::default() }
}

async fn book(office: &Office, text: &str, options: ImportOptions) -> Result<ImportReport> {
    office.import_policies(file(text).path(), &options, &|_, _| ()).await
}

async fn claims(office: &Office, text: &str, options: ImportOptions) -> Result<ClaimsReport> {
    office.import_claims(file(text).path(), &options, &|_, _| ()).await
}

async fn january(office: &Office) -> String {
    office.preview_run("2027-01".parse().unwrap(), &|_, _| ()).await.unwrap().billing.billed.amounts()
}

#[tokio::test]
async fn a_row_that_holds_a_column_s_name_is_not_the_header() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let text = "Contract ref,Client,Monthly fee,Cover from,Tier\nP-1,Jan Example,10.00,2025-01-01,Basic\n\
                P-2,Piet Sample,20.00,2025-01-01,Premium\nP-3,Kees Specimen,30.00,2025-01-01,Basic\n";
    assert_eq!(office.book_layout(file(text).path(), &ReadOptions::default()).await.unwrap().header_line, 1);
    let second =
        [("P-2", "policy_id"), ("Piet Sample", "holder"), ("20.00", "premium"), ("2025-01-01", "starts_on")];
    assert_eq!(book(&office, text, matching(&second)).await.unwrap_err().code, "NoHeader");

    let first = [
        ("Contract ref", "policy_id"),
        ("Client", "holder"),
        ("Monthly fee", "premium"),
        ("Cover from", "starts_on"),
    ];
    assert_eq!(book(&office, text, matching(&first)).await.unwrap().new, 3);
    assert_eq!(january(&office).await, "60.00 EUR");
}

#[tokio::test]
async fn a_row_above_the_header_is_refused() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let text = format!("Our book\nP1,Ada,85,2027-01-01\n{HEADER}\nP2,Ben,10,2027-01-01");
    let report = book(&office, &text, ImportOptions::default()).await.unwrap();
    assert_eq!(
        (report.outcome, report.refused.faults[0].line, report.layout.skipped_lines),
        (ImportOutcome::Refused, 2, vec![1])
    );

    let text = format!("C1,P1,5.00,Ada,{IBAN}\n{CLAIMS}\n");
    assert_eq!(claims(&office, &text, ImportOptions::default()).await.unwrap().refused.faults[0].line, 1);
}

#[tokio::test]
async fn an_unmatched_column_that_decides_money_is_matched_or_ignored_by_name() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let text = "Policy No,Insured,Premium,Start date,Pay mode,Expiry date,State\n\
                E-1,Anna Example,1200.00,2026-06-01,Annual,2027-05-31,Active\n\
                E-2,Bob Sample,50.00,2025-01-01,Monthly,2026-06-30,Cancelled\n";
    let refusal = book(&office, text, ImportOptions::default()).await.unwrap_err();
    let doubts =
        "\"Pay mode\" may hold frequency, \"Expiry date\" may hold ends_on, \"State\" may hold status.";
    assert!(refusal.code == "UndecidedColumns" && refusal.message.starts_with(doubts), "{refusal}");
    assert_eq!(office.policy_count().await.unwrap(), 0);

    let all = [("Pay mode", "frequency"), ("Expiry date", "ends_on"), ("State", "status")];
    assert_eq!(book(&office, text, matching(&all[..2])).await.unwrap_err().code, "UndecidedColumns");
    assert_eq!(book(&office, text, matching(&all)).await.unwrap().new, 2);
    assert_eq!(january(&office).await, "0");
}

#[tokio::test]
async fn a_column_is_suspected_by_its_header_or_by_any_of_its_values() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let many: String = (1..6000).map(|n| format!("Q{n},Ada,85,2027-01-01,\n")).collect();
    for (header, value, suspect) in [
        ("X", "Terminated", Some("status")),
        ("X", "CHF", Some("currency")),
        ("X", "Invoice", Some("rail")),
        ("X", "31.12.2027", Some("paid_until or ends_on")),
        ("Payment freq.", "12", Some("frequency")),
        ("Zahlweise (Monate)", "12", Some("frequency")),
        ("Termijn", "J", Some("frequency")),
        ("Billing", "Annually in advance", Some("frequency")),
        ("Mode", "12M", Some("frequency")),
        ("", "jährlich", Some("frequency")),
        ("Amount", "5", Some("premium")),
        ("New IBAN", IBAN, Some("iban")),
        ("State", "Texas", None),
        ("Date of birth", "1980-01-01", None),
        ("Expiry date", "", None),
    ] {
        let text = format!("{HEADER},{header}\n{many}P1,Ada,85,2027-01-01,{value}\n");
        match (book(&office, &text, dry_run()).await, suspect) {
            (Err(refusal), Some(column)) => {
                assert!(refusal.message.contains(&format!("may hold {column}.")), "{refusal}")
            }
            (outcome, _) => assert_eq!((outcome.map(|it| it.new), suspect), (Ok(6000), None), "{header}"),
        }
    }
}

#[tokio::test]
async fn an_annual_premium_is_never_billed_monthly() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let text = "policy_id,holder,Annual premium,starts_on,frequency\nP1,Ada,1200,2026-06-01,\nP2,Ben,600,2026-06-01,monthly";
    let options = ImportOptions { take_good_rows: true, ..matching(&[("Annual premium", "premium")]) };
    let report = book(&office, text, options).await.unwrap();
    assert!(report.refused.faults[0].to_string().starts_with("line 3, premium: the header says yearly"));
    assert_eq!((report.new, january(&office).await), (1, "0".into()));
}

#[tokio::test]
async fn a_claims_file_pays_only_what_it_says_is_approved() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    office.issue(&["P1"]).await;
    let with = |header: &str, first: &str, second: &str| {
        format!("{CLAIMS},{header}\nC1,P1,100,Ada,{IBAN},{first}\nC2,P1,200,Ada,{IBAN},{second}")
    };
    for text in [
        with("Outcome", "Approved", "Rejected"),
        with("Approved amount", "80", "0"),
        with("In", "CHF", "CHF"),
    ] {
        assert_eq!(claims(&office, &text, dry_run()).await.unwrap_err().code, "UndecidedColumns", "{text}");
    }
    for other in ["Rejected", "Paid", "Maybe", ""] {
        let report = claims(&office, &with("Status", "Approved", other), dry_run()).await.unwrap();
        assert_eq!((report.new.amounts(), report.refused.faults[0].line), ("100.00 EUR".into(), 3));
    }
}

#[tokio::test]
async fn german_french_and_dutch_books_need_no_matching() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    for (headers, words) in [
        (
            "Versicherungsnummer;Versicherungsnehmer;Beitrag;Versicherungsbeginn;Zahlweise;Status;Währung;Ablauf;Mandatsreferenz;PLZ",
            "vierteljährlich;aktiv",
        ),
        (
            "N° de police;Souscripteur;Cotisation;Date d'effet;Périodicité;Statut;Devise;Date de fin;RUM;Code postal",
            "Trimestrielle;En vigueur",
        ),
        (
            "Polisnummer;Verzekeringnemer;Premie;Ingangsdatum;Betaaltermijn;Status;Valuta;Einddatum;Machtigingskenmerk;Postcode",
            "per kwartaal;actief",
        ),
    ] {
        let text = format!("{headers}\nP1;Ada;85,50;01.01.2027;{words};EUR;31.12.2030;M1;1234");
        let report = book(&office, &text, ImportOptions::default()).await.unwrap();
        assert_eq!(
            (report.layout.ignored().count(), report.refused.count, report.changed),
            (0, 0, 0),
            "{headers}"
        );
    }
    assert_eq!(january(&office).await, "85.50 EUR");
}

#[tokio::test]
async fn impossible_dates_and_addresses_are_refused_by_line() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let rows = ["2099-01-01,,", ",ada at example.com,", ",,ZZ", "2026-12-20,ada@example.com,Germany"];
    let rows: String =
        rows.iter().zip(1..).map(|(row, n)| format!("P{n},Ada,85,2027-01-01,{row}\n")).collect();
    let report =
        book(&office, &format!("{HEADER},mandate_signed_on,email,country\n{rows}"), dry_run()).await.unwrap();
    let faults: Vec<_> =
        report.refused.faults.iter().map(|it| (it.line, it.column.as_deref().unwrap())).collect();
    assert_eq!((faults, report.new), (vec![(2, "mandate_signed_on"), (3, "email"), (4, "country")], 1));
}

#[tokio::test]
async fn rows_that_give_one_mandate_two_accounts_are_all_refused() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let rows = [
        ("M1", IBAN, ""),
        ("M2", IBAN, ""),
        ("m1", OTHER_IBAN, ""),
        ("M2", IBAN, ""),
        ("M2", OTHER_IBAN, "2026-06-30"),
    ];
    let row = |((mandate, iban, end), n): (&(&str, &str, &str), u32)| {
        format!("P{n},Ada,85,2026-01-01,{mandate},{iban},{end}\n")
    };
    let rows: String = rows.iter().zip(1..).map(row).collect();
    let report =
        book(&office, &format!("{HEADER},mandate_id,iban,ends_on\n{rows}"), ImportOptions::default())
            .await
            .unwrap();
    assert_eq!(report.refused.faults.iter().map(|fault| fault.line).collect::<Vec<_>>(), [2, 4]);
    assert!(report.refused.faults[0].cause.ends_with("on line 4, and a mandate has one account"));
    assert_eq!(office.policy_count().await.unwrap(), 0);
}

async fn matchings_are_remembered_once_a_file_is_imported(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let text = "Nr,holder,premium,starts_on,frequency,State\nP1,Ada,85,2026-12-01,Q,Active";
    let mut said = matching(&[("Nr", "policy_id"), ("State", "")]);
    said.read.words.insert("frequency".into(), [("q".into(), "quarterly".into())].into());
    book(&office, text, ImportOptions { dry_run: true, ..said.clone() }).await.unwrap();
    assert_eq!(book(&office, text, dry_run()).await.unwrap_err().code, "MissingColumns");

    book(&office, text, said.clone()).await.unwrap();
    let events = office.store().head().await.unwrap().position;
    for options in [said, ImportOptions::default()] {
        assert_eq!(book(&office.reopen().await, text, options).await.unwrap().unchanged, 1);
    }
    assert_eq!((office.store().head().await.unwrap().position, january(&office).await), (events, "0".into()));

    // Among other headers the match and the word still hold, but nothing is ignored unasked.
    let other = "Nr,holder,premium,starts_on,frequency,State,Agent\nP1,Ada,85,2026-12-01,Q,Cancelled,x";
    assert_eq!(book(&office, other, dry_run()).await.unwrap_err().code, "UndecidedColumns");
    let report = book(&office, other, matching(&[("State", "status")])).await.unwrap();
    assert_eq!((report.changed, report.layout.headings[0].remembered), (1, true));
    assert_eq!(book(&office, other, dry_run()).await.unwrap().unchanged, 1);

    let claim = format!("claim_id,Nr,amount,holder,iban\nC1,P1,5,Ada,{IBAN}");
    assert_eq!(claims(&office, &claim, dry_run()).await.unwrap_err().code, "MissingColumns");
    claims(&office, &claim, matching(&[("Nr", "policy_id")])).await.unwrap();
    assert_eq!(claims(&office, &claim, dry_run()).await.unwrap().unchanged, 1);
}

async fn a_preview_shows_changes_defaults_and_what_could_not_be_collected(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1"]).await;
    let text = format!(
        "{HEADER},iban,rail,frequency\nP1,Ada Example,90,2027-01-01,{OTHER_IBAN},,\nP2,Ben,10,2027-01-01,{IBAN},stripe,yearly\n\
         P3,Cleo,5,2027-01-01,,,"
    );
    let preview = book(&office, &text, dry_run()).await.unwrap().preview.unwrap();
    let changes: Vec<_> =
        preview.changes.iter().map(|it| (it.policy.as_str(), it.field, &*it.from, &*it.to)).collect();
    assert_eq!(changes, [("P1", "premium", "85.00 EUR", "90.00 EUR"), ("P1", "iban", IBAN, OTHER_IBAN)]);
    let taken =
        |field| preview.defaults.iter().find(|it| it.field == field).map(|it| (&*it.value, it.policies));
    assert_eq!([taken("currency"), taken("frequency")], [Some(("EUR", 2)), Some(("monthly", 1))]);
    assert_eq!(preview.uncollectable.policies, [(policy("P2"), "Its rail is not set up".into())]);
}

async fn an_import_of_policies_is_held_to_its_preview(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let one = format!("{HEADER}\nP1,Ada,10,2027-01-01\n");
    let shown = confirming(book(&office, &one, dry_run()).await.unwrap().digest);
    let more = format!("{one}P2,Ben,1127,2027-01-01\n");
    assert_eq!(book(&office, &more, shown.clone()).await.unwrap_err().code, "FileChanged");
    assert_eq!(office.policy_count().await.unwrap(), 0);
    assert_eq!(book(&office, &one, shown.clone()).await.unwrap().new, 1);
    assert_eq!(book(&office, &one, shown).await.unwrap_err().code, "PreviewOutdated");

    // Still one changed policy, but no longer from 10.00.
    let raised = one.replace(",10,", ",12,");
    let shown = confirming(book(&office, &raised, dry_run()).await.unwrap().digest);
    book(&office, &one.replace(",10,", ",20,"), ImportOptions::default()).await.unwrap();
    assert_eq!(book(&office, &raised, shown).await.unwrap_err().code, "PreviewOutdated");
    assert_eq!(january(&office).await, "20.00 EUR");

    // What the preview did not speak of may change.
    let shown = confirming(book(&office, &raised, dry_run()).await.unwrap().digest);
    office.change_policy(&policy("P1"), None, &PolicyChange::Hold, "By phone").await.unwrap();
    assert_eq!(book(&office, &raised, shown).await.unwrap().changed, 1);
}

async fn an_import_of_claims_is_held_to_its_preview(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1"]).await;
    let text = format!("{CLAIMS}\nC1,P1,100,Ada,{IBAN}\nC2,P2,9000,Ben,{IBAN}");
    let preview = claims(&office, &text, dry_run()).await.unwrap();
    assert_eq!(
        preview.payments.iter().map(|it| (&*it.payee, it.amount.cents)).collect::<Vec<_>>(),
        [("Ada", 10_000)]
    );
    let shown = ImportOptions { take_good_rows: true, ..confirming(preview.digest) };
    assert_eq!(
        claims(&office, &text.replace(IBAN, OTHER_IBAN), shown.clone()).await.unwrap_err().code,
        "FileChanged"
    );

    // The row that was shown as refused would now be paid.
    office.issue(&["P2"]).await;
    assert_eq!(claims(&office, &text, shown).await.unwrap_err().code, "PreviewOutdated");
    let shown = confirming(claims(&office, &text, dry_run()).await.unwrap().digest);
    let shown = ImportOptions { answered: true, ..shown };
    assert_eq!(claims(&office, &text, shown).await.unwrap().new.amounts(), "9100.00 EUR");
}

async fn a_row_moves_its_mandate_with_all_its_policies_or_is_refused(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let text = |rows: &[(&str, &str)]| {
        let rows: String =
            rows.iter().map(|(id, iban)| format!("{id},Ada,85,2027-01-01,M1,{iban}\n")).collect();
        format!("{HEADER},mandate_id,iban\n{rows}")
    };
    book(&office, &text(&[("P1", IBAN), ("P2", IBAN), ("P3", IBAN)]), ImportOptions::default())
        .await
        .unwrap();
    let stranger = book(&office, &text(&[("P4", OTHER_IBAN)]), ImportOptions::default()).await.unwrap();
    assert!(stranger.refused.faults[0].to_string().starts_with("line 2, mandate_id: policy"));

    let moving = text(&[("P1", OTHER_IBAN), ("P2", "")]);
    let report = book(&office, &moving, dry_run()).await.unwrap();
    let changes = report.preview.unwrap().changes;
    let changes: Vec<_> = changes.iter().map(|it| (it.policy.as_str(), &*it.to)).collect();
    assert_eq!(changes, [("P1", OTHER_IBAN), ("P2", OTHER_IBAN), ("P3", OTHER_IBAN)]);
    book(&office, &moving, confirming(report.digest)).await.unwrap();
    let export = file("");
    office.export_policies(&Default::default(), Default::default(), export.path(), &|_, _| ()).await.unwrap();
    assert_eq!(std::fs::read_to_string(export.path()).unwrap().matches(OTHER_IBAN).count(), 3);
}

async fn a_mandate_is_judged_by_the_accounts_that_its_policies_would_have(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let refused_lines =
        |report: ImportReport| -> Vec<u32> { report.refused.faults.iter().map(|it| it.line).collect() };
    let two =
        format!("{HEADER},mandate_id,iban\nP1,Ada,85,2027-01-01,M1,{IBAN}\nP2,Ada,85,2027-01-01,M1,{IBAN}\n");
    book(&office, &two, ImportOptions::default()).await.unwrap();

    // The file does not name the mandate that its two rows share.
    let split = format!("{HEADER},iban\nP1,Ada,85,2027-01-01,{IBAN}\nP2,Ada,85,2027-01-01,{OTHER_IBAN}\n");
    assert_eq!(refused_lines(book(&office, &split, ImportOptions::default()).await.unwrap()), [3]);

    // A stale export leaves a correction alone, so its new row would put the mandate on the old account too.
    let correction = Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() }.into();
    office
        .change_policy(&policy("P1"), None, &PolicyChange::Correct { correction }, "By phone")
        .await
        .unwrap();
    let three = format!("{two}P3,Ada,85,2027-01-01,M1,{IBAN}\n");
    assert_eq!(refused_lines(book(&office, &three, ImportOptions::default()).await.unwrap()), [4]);
    assert_eq!(office.policy_count().await.unwrap(), 2);
}
