//! What scripts rely on: exit status, codes, and options on either side of the command.

use crate::support::*;
use serde_json::json;

on_both_databases!(a_store_is_made_once_and_only_by_init, a_missed_run_shows_as_overdue_and_starts_once);

#[cfg(unix)]
#[tokio::test]
async fn the_manual_s_first_run_works_as_it_is_written() {
    let (owed, root) =
        (Owed::new(Database::Sqlite, &[]).await, concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let manual = std::fs::read_to_string(format!("{root}/docs/command-line.md")).unwrap();
    let script = manual.split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
    std::os::unix::fs::symlink(format!("{root}/examples"), owed.folder.path().join("examples")).unwrap();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_owed")).parent().unwrap();
    let mut shell = std::process::Command::new("/bin/sh");
    let ran = shell
        .env_clear()
        .env("PATH", programs)
        .current_dir(&owed.folder)
        .args(["-ec", script])
        .output()
        .unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    assert!(String::from_utf8(ran.stdout).unwrap().contains("Collected"));
}

async fn a_store_is_made_once_and_only_by_init(database: Database) {
    let owed = Owed::new(database, &[]).await;
    owed.refused(&["dashboard"], "StoreNotFound");
    owed.ok(&["init"]);
    owed.refused(&["init", "--rehearsal"], "StoreExists");
    owed.refused(&["--now", "2027-01-01T00:00:00Z", "dashboard"], "LiveStoreKeepsRealTime");
    owed.refused(&["settings", "set", "time-zone", "Atlantis"], "InvalidSetting");
    owed.refused(&["timeline", "P404", "--json"], "UnknownId");
    owed.ok(&["settings", "set", "time-zone", "europe/berlin"]);
    assert_eq!(owed.json(&["settings", "show"])["time-zone"], "Europe/Berlin");
    assert_eq!(owed.run(&["runs", "start", "January"]).status.code(), Some(2));
    assert!(owed.ok(&["completions", "bash"]).contains("dashboard"));
}

async fn a_missed_run_shows_as_overdue_and_starts_once(database: Database) {
    let owed = Owed::rehearsal(database, &[]).await;
    owed.ok(&["settings", "set", "time-zone", "Europe/Berlin"]);
    owed.refused(&["runs", "start", "2027-01"], "CollectionRunNotDueYet");
    owed.refused(&["runs", "schedule", "--from", "2026-12"], "ConfirmationRequired");

    let runs = &owed.at("2027-01-04T09:00:00Z").json(&["dashboard"])["runsNotStarted"];
    let run = &runs["items"][0];
    assert_eq!(
        json!([runs["count"], run["id"], run["dueAt"], run["overdue"]]),
        json!([1, "2027-01", "2027-01-01T05:00:00Z", true])
    );
    let worker = owed.worker();
    assert!(worker.address.ip().is_loopback());
    eventually("the run is billed", || owed.story("2027-01").contains(&"CollectionRunBilled".into()));
    owed.refused(&["runs", "start", "2027-01"], "CollectionRunAlreadyStarted");
}
