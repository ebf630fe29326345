//! The journal as the general ledger and the auditor get it.

use super::*;
use calamine::Reader;
use owed_core::slices::journal::{JournalExport, JournalFormat};

async fn exported(
    office: &Office,
    format: JournalFormat,
    by_day: bool,
) -> owed_core::engine::Result<Vec<u8>> {
    let (folder, filter) =
        (tempfile::tempdir().unwrap(), EntryFilter::months(period("2027-01"), period("2027-01")));
    let path = folder.path().join("journal.csv");
    let outcome = office.export_journal(&JournalExport { filter, by_day, format }, &path, QUIET).await;
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), usize::from(outcome.is_ok()));
    outcome.map(|_| std::fs::read(path).unwrap())
}

async fn set(office: &Office, settings: &[(&str, &str)]) {
    for (key, value) in settings {
        office.set_setting(key, value).await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_table_has_each_entry_or_each_day_under_the_chart_s_names() {
    let office = after_january_s_run(Database::Sqlite).await;
    set(&office, &[("ledger.receivable", "1400"), ("ledger.transit", "1360, rehearsal=1369")]).await;
    let lines = async |by_day| {
        let text = String::from_utf8(exported(&office, JournalFormat::Table, by_day).await.unwrap()).unwrap();
        Vec::from_iter(text.lines().skip(1).map(String::from))
    };
    let each = lines(false).await;
    assert!(each[3].starts_with(
        "4,2027-01-01,1369,1400,100.00,EUR,A,Payment for January 2027,collected,,collection-A-2027-01,"
    ));
    assert_eq!(
        lines(true).await,
        [
            "1,2027-01-01,1400,premium,180.00,EUR,,Billed,billed,,,,,,,3",
            "4,2027-01-01,1369,1400,100.00,EUR,,Collected,collected,,,,,,,1"
        ]
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_datev_batch_is_written_once_all_its_accounts_are_numbers() {
    let office = after_january_s_run(Database::Sqlite).await;
    set(&office, &[("ledger.receivable", "10000"), ("ledger.premium", "Income"), ("datev.client", "7")])
        .await;
    let refusal = exported(&office, JournalFormat::Datev, false).await.unwrap_err();
    assert!(
        refusal.message.contains("first: datev.consultant, ledger.premium, ledger.transit."),
        "{refusal}"
    );

    let rest = [("ledger.premium", "8000"), ("ledger.transit", "1360"), ("datev.consultant", "1001")];
    set(&office, &rest).await;
    set(&office, &[("datev.year-starts", "7"), ("creditor.name", "Bär \"Mutual\"")]).await;
    office.clock.set(at("2027-02-01T01:00:00Z"));
    office.close_month(period("2027-01"), None, false).await.unwrap();
    let bytes = exported(&office, JournalFormat::Datev, false).await.unwrap();
    let text = encoding_rs::WINDOWS_1252.decode(&bytes).0;
    let lines = Vec::from_iter(text.split_terminator("\r\n"));
    assert_eq!(
        lines[0],
        r#""EXTF";700;21;"Buchungsstapel";13;20270201010000000;;"RE";"Bär ""Mutual""";"";1001;7;20260701;4;20270101;20270131;"Owed 2027-01";"";1;0;1;"EUR";;"";;;"";;;"";"""#
    );
    assert!(lines[2].starts_with(
        r#"100,00;"S";"EUR";;;;10000;8000;;0101;"1";;;"Premium for January 2027";;;;;;;"Police";"A";"#
    ));
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| line.split(';').count())),
        [31, 125, 125, 125, 125, 125]
    );

    import(&office, "policy_id,holder,premium,starts_on,currency\nF,Flo Example,9,2027-02-01,CHF").await;
    office.work_at("2027-02-01T06:00:00Z").await;
    let filter = EntryFilter::months(period("2027-02"), period("2027-02"));
    let (export, file) = (
        JournalExport { filter, by_day: true, format: JournalFormat::Datev },
        tempfile::NamedTempFile::new().unwrap(),
    );
    assert_eq!(
        office.export_journal(&export, file.path(), QUIET).await.unwrap_err().code,
        "SeveralCurrencies"
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_workbook_holds_the_figures_and_their_rows_and_no_name() {
    let (office, folder) = (after_january_s_run(Database::Sqlite).await, tempfile::tempdir().unwrap());
    let path = folder.path().join("january.xlsx");
    assert!(
        office
            .export_month_end(period("2027-01"), &path.with_extension("csv"), QUIET)
            .await
            .unwrap_err()
            .is_refusal()
    );
    office.export_month_end(period("2027-01"), &path, QUIET).await.unwrap();
    let mut book: calamine::Xlsx<_> = calamine::open_workbook(&path).unwrap();
    assert!(!format!("{:?}", book.worksheets()).contains("Sample"));
    let mut column = |sheet: &str, nth: usize| {
        Vec::from_iter(book.worksheet_range(sheet).unwrap().rows().skip(1).map(|row| row[nth].to_string()))
    };
    assert_eq!(column("Receivables", 4), ["0", "180", "-100", "80"]);
    assert_eq!(column("Open receivables", 0), ["collection-B-2027-01", "collection-C-2027-01"]);
    assert_eq!(column("Journal by day", 4), ["180", "100"]);
    assert_eq!(column("Journal", 4), ["100", "50", "30", "100"]);
}
