//! Backups of the embedded store, and restoring them.

use crate::{
    support::*,
    verify::{tamper, troubled, verified},
};
use owed_core::{
    engine::{Result, store::BackupKind},
    machine::Machine,
    office::Restored,
    slice::{Office, Options},
    slices::settings::StoreKind,
    views::health::ConcernCode,
};
use std::path::Path;

async fn restore(options: &Options, backup: &Path) -> Result<Restored> {
    Office::restore(options.clone(), backup, true, &|_, _| ()).await
}

fn options(folder: &Path) -> Options {
    Options::new(Machine::with_environment(folder, Vec::<(&str, String)>::new()).unwrap())
}

fn count(office: &Office, kind: BackupKind) -> usize {
    office.backups().unwrap().iter().filter(|backup| backup.kind == kind).count()
}

#[tokio::test]
async fn a_worker_backs_up_once_a_day_and_keeps_seven() {
    let folder = tempfile::tempdir().unwrap();
    let (office, backups) = (
        Office::create(options(folder.path()), StoreKind::Live).await.unwrap(),
        folder.path().join("backups"),
    );
    std::fs::write(&backups, "in the way").unwrap();
    assert_eq!(office.work_once().await.unwrap_err().code, "FileUnavailable");
    assert!(
        office
            .health()
            .await
            .unwrap()
            .concerns
            .iter()
            .any(|concern| concern.code == ConcernCode::BackupFailing)
    );

    std::fs::remove_file(&backups).and(std::fs::create_dir(&backups)).unwrap();
    let old = |day| backups.join(format!("owed-2020010{day}T060000.000Z-daily.sqlite"));
    (1..=9).map(old).chain([backups.join("mine.sqlite")]).for_each(|path| std::fs::write(path, "").unwrap());
    office.work_once().await.unwrap();
    let made = office.backups().unwrap();
    office.work_once().await.unwrap();
    assert_eq!((made.len(), office.backups().unwrap()), (7, made.clone()));
    assert!(made[0].bytes > 0 && old(4).exists() && !old(3).exists() && backups.join("mine.sqlite").exists());
    assert!(
        office
            .health()
            .await
            .unwrap()
            .concerns
            .iter()
            .all(|concern| concern.code != ConcernCode::BackupFailing)
    );
}

#[tokio::test]
async fn an_older_store_is_backed_up_before_it_is_migrated() {
    let folder = tempfile::tempdir().unwrap();
    let older = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cli/releases/0.1.0/sqlite/owed.sqlite");
    std::fs::copy(older, folder.path().join("owed.sqlite")).unwrap();
    for _ in 0..2 {
        let office = Office::open(options(folder.path())).await.unwrap();
        assert_eq!(count(&office, BackupKind::BeforeMigration), 1);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_backup_made_during_a_run_is_whole_and_comes_up_paused_on_a_new_machine() {
    let (office, elsewhere) = (troubled(Database::Sqlite).await, tempfile::tempdir().unwrap());
    let (_, backup) = tokio::join!(office.work_at("2027-03-01T06:00:00Z"), office.back_up(None));
    let restored = restore(&options(elsewhere.path()), &backup.unwrap()).await.unwrap();
    assert!(restored.replaced.is_none() && restored.recovery.is_some());
    assert_eq!(verified(&Office::open(options(elsewhere.path())).await.unwrap()).await.finding, None);
}

#[tokio::test]
async fn a_restore_keeps_the_store_it_replaces_and_refuses_what_would_do_harm() {
    let (office, other) =
        (Scratch::new(Database::Sqlite, &[]).await, Scratch::new(Database::Sqlite, &[]).await);
    let (options, backup) = (office.options(), office.back_up(None).await.unwrap());
    office.issue(&["P1"]).await;
    assert_eq!(office.back_up(Some(&backup)).await.unwrap_err().code, "FileExists");
    assert_eq!(restore(options, &backup).await.unwrap_err().code, "StoreInUse");
    let head = office.store().head().await.unwrap();
    office.close().await;

    let foreign = other.back_up(None).await.unwrap();
    tamper(&other, &["UPDATE commits SET actor = 'somebody else'"]).await;
    let (edited, text) = (other.back_up(None).await.unwrap(), backup.with_file_name("notes.txt"));
    std::fs::write(&text, "This is no database.".repeat(100)).unwrap();
    let missing = text.with_extension("gone");
    for (file, code) in [
        (foreign, "BackupOfAnotherStore"),
        (edited, "BackupUnusable"),
        (text, "BackupUnusable"),
        (missing, "BackupUnusable"),
    ] {
        assert_eq!(restore(options, &file).await.unwrap_err().code, code);
    }
    assert_eq!(
        Office::restore(options.clone(), &backup, false, &|_, _| ()).await.unwrap_err().code,
        "ConfirmationRequired"
    );

    let restored = restore(options, &backup).await.unwrap();
    assert!(restored.recovery.is_some());
    restore(options, &restored.replaced.unwrap()).await.unwrap();
    let again = office.reopen().await;
    assert_eq!(again.verify(Some(&head.digest), &|_, _| ()).await.unwrap().finding, None);
    assert_eq!(count(&again, BackupKind::BeforeRestore), 2);
}

#[tokio::test]
async fn a_damaged_store_is_restored_and_a_backup_that_lacks_nothing_pauses_nothing() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let backup = office.back_up(None).await.unwrap();
    office.close().await;
    std::fs::write(office.options().machine.data_dir().join("owed.sqlite"), [7; 9000]).unwrap();
    assert_eq!(restore(office.options(), &backup).await.unwrap().recovery, None);
    assert_eq!(verified(&office.reopen().await).await.finding, None);
}

#[tokio::test]
async fn a_team_store_is_left_to_its_server() {
    let office = Scratch::new(Database::Postgres, &[]).await;
    assert_eq!(office.back_up(None).await.unwrap_err().code, "NotAnEmbeddedStore");
    assert_eq!(restore(office.options(), Path::new("any")).await.unwrap_err().code, "NotAnEmbeddedStore");
}
