//! SEPA from outside: folders, files and `owed bank`.

use crate::support::*;
use owed_testkit::bank::{
    CREDITOR, SentFile, detail, empty_outbox, entry, notification, statement, transfer,
};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, path::PathBuf, process::Stdio, time::Duration};

on_both_databases!(
    a_whole_month_goes_through_the_bank,
    a_killed_worker_leaves_each_debit_in_exactly_one_file
);

const NEW_IBAN: &str = "NL91ABNA0417164300";

async fn insurer(database: Database, policies: usize) -> Owed {
    let owed = Owed::rehearsal(database, &[]).await;
    for (key, value) in CREDITOR.into_iter().chain([("runs.lead-days", "2"), ("approvals", "off")]) {
        owed.ok(&["settings", "set", key, value]);
    }
    let row = |n| format!("P{n},Zoë Example,85.00,2027-01-01,sepa,DE89370400440532013000,M{n},2026-12-01\n");
    let header = "policy_id,holder,premium,starts_on,rail,iban,mandate_id,mandate_signed_on\n".to_owned();
    owed.file("book.csv", header + &String::from_iter((1..=policies).map(row)));
    owed.ok(&["policies", "import", "book.csv"]);
    owed
}

fn folder(owed: &Owed, name: &str) -> PathBuf {
    owed.folder.path().join("data").join(name)
}

#[track_caller]
fn next_file(owed: &Owed, now: &str) -> SentFile {
    owed.at(now).ok(&["work", "--once"]);
    let mut files = empty_outbox(&folder(owed, "outbox"));
    assert_eq!(files.len(), 1);
    files.remove(0)
}

fn import(owed: &Owed, now: &str, xml: String) -> Value {
    owed.file("bank.xml", xml);
    owed.at(now).json(&["bank", "import", "bank.xml"])[0]["import"].take()
}

fn cases(owed: &Owed) -> Vec<String> {
    let items = owed.json(&["dashboard"])["needsAttention"]["items"].take();
    items.as_array().unwrap().iter().map(|case| case["reason"].as_str().unwrap().into()).collect()
}

async fn a_whole_month_goes_through_the_bank(database: Database) {
    let owed = insurer(database, 3).await;
    let debits = next_file(&owed, "2026-12-30T06:00:00Z");
    assert_eq!((debits.first("ReqdColltnDt"), debits.first("CtrlSum")), ("2027-01-04", "255.00"));
    let rent = entry("900.00", "DBIT", &detail("RENT", ""));
    let booked = import(&owed, "2027-01-04T18:00:00Z", statement(&[debits.sum("255.00", 3), rent]));
    assert_eq!(booked["summary"], "3 paid, 1 not ours");

    let returns = [debits.return_of("P1", "88.00", "AM04"), debits.return_of("P2", "85.00", "AC04")];
    fs::write(folder(&owed, "inbox").join("returns.xml"), notification(&returns)).unwrap();
    owed.at("2027-01-06T06:00:00Z").ok(&["work", "--once"]);
    assert_eq!(import(&owed, "2027-01-06T07:00:00Z", statement(&returns))["summary"], "2 already known");
    assert_eq!(cases(&owed), ["account_closed"]);
    assert!(owed.ok(&["timeline", "collection-P1-2027-01"]).contains("3.00 EUR"));

    owed.ok(&["cases", "retry", "collection-P2-2027-01", "--reason", "By phone", "--iban", NEW_IBAN]);
    owed.ok(&["policies", "cancel", "P3"]);
    let corrected = next_file(&owed, "2027-01-06T08:00:00Z");
    assert!(corrected.0.contains("SMNDA") && corrected.all("IBAN").contains(&NEW_IBAN));
    import(&owed, "2027-01-08T18:00:00Z", statement(&[corrected.booking("P2", "85.00")]));
    let retried = next_file(&owed, "2027-01-11T06:00:00Z");
    assert_ne!(retried.id_of("P1"), debits.id_of("P1"));

    let refund = next_file(&owed, "2027-01-12T06:00:00Z");
    import(&owed, "2027-01-13T18:00:00Z", statement(&[retried.sum("85.00", 1), refund.sum("85.00", 1)]));
    import(&owed, "2027-01-14T18:00:00Z", statement(&[refund.return_of("P3", "85.00", "AC04")]));
    assert_eq!(cases(&owed), ["account_closed"]);
    owed.ok(&["cases", "retry", "payout-refund-P3-2027-01", "--reason", "By letter", "--iban", NEW_IBAN]);
    let again = next_file(&owed, "2027-01-15T06:00:00Z");
    assert_eq!((again.first("PmtMtd"), again.all("IBAN")[1]), ("TRF", NEW_IBAN));
    import(&owed, "2027-01-15T18:00:00Z", statement(&[again.booking("P3", "85.00")]));

    assert_eq!(owed.story("payout-refund-P3-2027-01").last().unwrap(), "PayoutPaid");
    owed.ok(&["work", "--once"]);
    let dashboard = owed.json(&["dashboard"]);
    for list in ["premiumsNotCollected", "needsAttention", "lateElsewhere"] {
        assert_eq!(dashboard[list]["count"], 0, "{list}");
    }
    let february = next_file(&owed, "2027-01-28T06:00:00Z");
    assert_eq!((february.first("ReqdColltnDt"), february.first("NbOfTxs")), ("2027-02-01", "2"));
    assert!(!february.0.contains("SMNDA"));
    owed.ok(&["verify"]);
}

/// Each worker is killed a random moment after its first file appears, or while it starts up and bills.
async fn a_killed_worker_leaves_each_debit_in_exactly_one_file(database: Database) {
    let owed = insurer(database, 240).await;
    owed.ok(&["settings", "set", "sepa.file-size", "3"]);
    let (outbox, mut random, mut files) = (folder(&owed, "outbox"), fastrand::Rng::with_seed(5), Vec::new());
    for round in 0..24 {
        owed.at(&format!("2026-12-{}T{:02}:00:00Z", 30 + round / 12, 6 + round % 12));
        let mut worker = owed.command(&["work", "--once"]).stdout(Stdio::null()).spawn().unwrap();
        let before = files.len();
        while round % 3 != 0 && files.len() == before && worker.try_wait().unwrap().is_none() {
            files.extend(empty_outbox(&outbox));
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros(
            random.u64(..if round % 3 == 0 { 150_000 } else { 30_000 }),
        ));
        worker.kill().unwrap();
        worker.wait().unwrap();
        files.extend(empty_outbox(&outbox));
    }
    owed.at("2027-01-01T06:00:00Z").ok(&["work", "--once"]);
    files.extend(empty_outbox(&outbox));
    let mandates: Vec<&str> = files.iter().flat_map(|file| file.all("MndtId")).collect();
    assert_eq!((mandates.len(), BTreeSet::from_iter(&mandates).len()), (240, 240));
    assert_eq!(owed.json(&["bank", "files"])["count"], files.len());
    owed.ok(&["verify"]);
}

#[tokio::test]
async fn a_file_goes_by_hand_or_by_outbox_and_never_both() {
    let owed = insurer(Database::Sqlite, 2).await;
    owed.ok(&["settings", "set", "sepa.use-outbox", "off"]);
    owed.at("2026-12-30T06:00:00Z").ok(&["work", "--once"]);
    let newest = || owed.json(&["bank", "files"])["items"][0].take();
    let first = newest()["id"].as_str().unwrap().to_owned();
    owed.refused(&["bank", "uploaded", &first], "BankFileNotSaved");
    owed.refused(&["bank", "save", &first, "nowhere/a.xml"], "FileUnavailable");
    assert_eq!(newest()["state"], "written");
    for name in ["a.xml", "b.xml"] {
        owed.ok(&["bank", "save", &first, name]);
    }
    let saved = |name| fs::read(owed.folder.path().join(name)).unwrap();
    assert_eq!(saved("a.xml"), saved("b.xml"));

    owed.ok(&["settings", "set", "sepa.use-outbox", "on"]);
    owed.at("2026-12-30T10:00:00Z").ok(&["work", "--once"]);
    assert!(empty_outbox(&folder(&owed, "outbox")).is_empty());
    assert_eq!(owed.json(&["dashboard"])["lateElsewhere"]["items"][0]["kind"], "bank_file");
    owed.refused(&["bank", "withdraw", &first, "--reason", "Missed the cut-off"], "ConfirmationRequired");
    owed.ok(&["bank", "withdraw", &first, "--reason", "Missed the cut-off", "--yes"]);
    owed.refused(&["bank", "save", &first], "BankFileWithdrawn");

    let second = next_file(&owed, "2026-12-30T11:00:00Z");
    assert_eq!((second.first("NbOfTxs"), second.first("ReqdColltnDt")), ("2", "2027-01-05"));
    owed.refused(&["bank", "save", second.first("MsgId")], "BankFileInOutbox");
    owed.refused(&["bank", "withdraw", second.first("MsgId"), "--reason", "Too late"], "BankFileHasLeft");
    assert_eq!(owed.json(&["dashboard"])["premiumsNotCollected"]["items"][0]["attempts"], 1);
}

#[tokio::test]
async fn a_broken_file_is_refused_by_name_and_changes_nothing() {
    let owed = insurer(Database::Sqlite, 2).await;
    let debits = next_file(&owed, "2026-12-30T06:00:00Z");
    let whole = statement(&[debits.booking("P1", "85.00"), debits.booking("P2", "85.00")]);
    let cut = &whole[..whole.len() - 40];
    for (content, code) in [
        (cut, "BankFileTruncated"),
        (&format!("<!DOCTYPE a>{whole}"), "DoctypeRefused"),
        (&debits.0, "NotABankFile"),
    ] {
        owed.file("bad.xml", content);
        assert!(owed.refused(&["bank", "import", "bad.xml"], code).contains("bad.xml"));
        assert!(owed.run(&["bank", "read", "bad.xml"]).stdout.is_empty());
    }
    assert_eq!(owed.json(&["bank", "imports"])["count"], 0);

    fs::write(folder(&owed, "inbox").join("cut.xml"), cut).unwrap();
    for _ in 0..2 {
        owed.ok(&["work", "--once"]);
        assert_eq!(cases(&owed), ["bank_file_unreadable"]);
    }
    assert_eq!(owed.json(&["bank", "imports"])["items"][0]["name"], "cut.xml");
    assert_eq!(owed.json(&["dashboard"])["premiumsNotCollected"]["count"], 2);
}

#[tokio::test]
async fn a_return_is_put_down_to_a_debit_of_a_file_that_is_not_to_be_uploaded_again() {
    let owed = insurer(Database::Sqlite, 2).await;
    owed.ok(&["settings", "set", "sepa.use-outbox", "off"]);
    owed.at("2026-12-30T06:00:00Z").ok(&["work", "--once"]);
    let id = owed.json(&["bank", "files"])["items"][0]["id"].as_str().unwrap().to_owned();
    assert!(owed.ok(&["bank", "save", &id, "a.xml"]).contains("Upload it once"));
    let debits = SentFile(fs::read_to_string(owed.folder.path().join("a.xml")).unwrap());
    let nameless = entry("85.00", "DBIT", &detail("NOTPROVIDED", "AC04"));
    let done = import(&owed, "2027-01-06T18:00:00Z", statement(&[debits.sum("170.00", 2), nameless]));
    assert_eq!(done["outcome"], "opened_cases");
    assert!(owed.ok(&["bank", "save", &id, "b.xml"]).contains("do not upload it again"));

    let case = owed.json(&["dashboard"])["needsAttention"]["items"][0]["id"].as_str().unwrap().to_owned();
    owed.ok(&["cases", "pick", &case, "collection-P2-2027-01", "--reason", "By phone"]);
    owed.ok(&["work", "--once"]);
    assert_eq!(cases(&owed), ["account_closed"]);
    assert!(owed.story("collection-P2-2027-01").contains(&"PremiumReturned".into()));
    owed.ok(&["verify"]);
}

#[tokio::test]
async fn a_file_is_read_without_a_store() {
    let owed = Owed::new(Database::Sqlite, &[]).await;
    owed.file("in.xml", statement(&[entry("88.5", "DBIT", &detail("E1", "AM04"))]));
    let rows = owed.json(&["bank", "read", "in.xml"]);
    let cells =
        ["file", "level", "position", "end_to_end_id", "amount", "reason_code"].map(|key| &rows[1][key]);
    assert_eq!(json!(cells), json!(["in.xml", "tx", "1.1", "E1", "88.50", "AM04"]));
    assert!(owed.ok(&["bank", "read", "in.xml"]).contains("88.50 EUR"));
    owed.file("in.xml", statement(&[]));
    assert_eq!(owed.json(&["bank", "read", "in.xml"]), json!([]));
}

#[tokio::test]
async fn a_live_store_uses_the_machine_s_folders_and_marks_nothing_as_a_rehearsal() {
    let folders = tempfile::tempdir().unwrap();
    let (outbox, inbox) = (folders.path().join("out"), folders.path().join("in"));
    let environment = [
        ("OWED_SEPA_OUTBOX", outbox.display().to_string()),
        ("OWED_SEPA_INBOX", inbox.display().to_string()),
    ];
    let owed = Owed::new(Database::Sqlite, &environment).await;
    owed.ok(&["init"]);
    CREDITOR.iter().for_each(|(key, value)| _ = owed.ok(&["settings", "set", key, value]));
    let header = "policy_id,holder,premium,starts_on,iban,mandate_id,mandate_signed_on";
    owed.file("book.csv", format!("{header}\nP1,Ada Example,85.00,2020-01-01,{NEW_IBAN},M1,2020-01-01"));
    owed.ok(&["policies", "import", "book.csv"]);
    let period = owed.json(&["dashboard"])["now"].as_str().unwrap()[..7].to_owned();
    owed.ok(&["runs", "schedule", "--from", &period, "--day", "1", "--yes"]);
    owed.ok(&["runs", "start", &period, "--reason", "To try the bank"]);

    let _worker = owed.worker();
    let mut files = Vec::new();
    eventually("the file is in the outbox", || {
        files = empty_outbox(&outbox);
        !files.is_empty()
    });
    assert!(files[0].first("MsgId").starts_with("OW") && !files[0].0.contains("REHEARSAL"));
    fs::create_dir_all(&inbox).unwrap();
    fs::write(inbox.join("day.xml"), statement(&[files[0].sum("85.00", 1)])).unwrap();
    eventually("it is booked", || owed.json(&["bank", "files"])["items"][0]["state"] == "booked");
    assert_eq!(fs::read_dir(inbox.join("imported")).unwrap().count(), 1);
}

#[tokio::test]
async fn receipts_are_listed_and_placed() {
    let owed = insurer(Database::Sqlite, 2).await;
    let debits = next_file(&owed, "2026-12-30T06:00:00Z");
    let entries = [
        debits.return_of("P1", "85.00", "AM04"),
        debits.return_of("P2", "85.00", "AM04"),
        transfer("100.00", "EXAMPLE ZOE", "", "Both policies"),
    ];
    import(&owed, "2027-01-06T18:00:00Z", statement(&entries));
    let receipt = owed.json(&["receipts"])[0].take();
    assert_eq!(json!([receipt["amountCents"], receipt["bookedOn"]]), json!([10_000, "2027-01-06"]));
    assert!(owed.ok(&["receipts"]).contains("P1 P2"));
    let (id, balance) =
        (receipt["id"].as_str().unwrap(), |policy| owed.json(&["account", policy])["balanceCents"].take());
    owed.ok(&["cases", "split", id, "P1", "--amount", "85.00"]);
    owed.ok(&["cases", "allocate", id, "P2"]);
    assert_eq!(json!([balance("P1"), balance("P2"), owed.json(&["receipts"])]), json!([0, 7000, []]));
    owed.refused(&["receipts", "erase", id, "--yes"], "ReceiptOnAPolicy");

    owed.ok(&["cases", "undo", id, "--reason", "Another Zoe"]);
    owed.ok(&["cases", "other-business", id, "--always"]);
    owed.ok(&["receipts", "erase", id, "--yes"]);
    let part = ["--amount", "5.00", "--date", "2027-01-05", "--reference", "Till 4", "--reason", "Cash"];
    owed.ok(&[&["cases", "settle", "collection-P1-2027-01"], &part[..]].concat());
    assert_eq!(json!([balance("P1"), balance("P2")]), json!([8000, 8500]));
    owed.ok(&["verify"]);
}
