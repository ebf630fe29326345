//! A store of every release opens whole, says what it said then, and goes on working.
//!
//! `tests/cli/releases/write` adds those of a new release. The folders are never changed afterwards.

use crate::support::*;
use owed_core::{
    machine::Machine,
    slice::{Office, Options},
};
use serde_json::Value;
use sqlx::{PgPool, SqlitePool, migrate, sqlite::SqliteConnectOptions};
use std::{fs, path::Path, process::Command};

on_both_databases!(a_store_of_each_release_opens_whole);

const RELEASES: &[&str] = &["0.1.0", "0.2.0"];

/// A later version may say more.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, value)| now.get(key).is_some_and(|now| holds(now, value)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

fn url_of(owed: &Owed) -> Option<&str> {
    owed.environment.iter().find(|(name, _)| *name == "OWED_DATABASE_URL").map(|(_, url)| url.as_str())
}

fn load(owed: &Owed, folder: &Path) {
    match url_of(owed) {
        Some(url) => {
            let options = ["--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file"];
            let psql =
                Command::new("psql").args(options).arg(folder.join("store.sql")).arg(url).output().unwrap();
            assert!(psql.status.success(), "{}", String::from_utf8_lossy(&psql.stderr));
        }
        None => {
            fs::create_dir(owed.folder.path().join("data")).unwrap();
            fs::copy(folder.join("owed.sqlite"), owed.folder.path().join("data/owed.sqlite")).unwrap();
        }
    }
}

/// A store that is up to date opens without a look at its migrations, so an edited one would fail only with the next.
async fn check_that_no_migration_was_edited(owed: &Owed) {
    match url_of(owed) {
        Some(url) => migrate!("../../migrations/postgres").run(&PgPool::connect(url).await.unwrap()).await,
        None => {
            let file = SqliteConnectOptions::new().filename(owed.folder.path().join("data/owed.sqlite"));
            migrate!("../../migrations/sqlite").run(&SqlitePool::connect_with(file).await.unwrap()).await
        }
    }
    .unwrap();
}

/// The search index is written anew whenever its terms have changed.
async fn check_that_people_are_found(owed: &Owed) {
    let machine =
        Machine::with_environment(&owed.folder.path().join("data"), owed.environment.clone()).unwrap();
    let office = Office::open(Options::new(machine)).await.unwrap();
    for typed in ["Ben Sample", "P1002", "M1002", "ben@example.com", "Sample 1002"] {
        assert_eq!(office.search(typed).await.unwrap().policies[0].policy.as_str(), "P-1002", "{typed}");
    }
    office.close().await;
}

fn check_that_it_has_a_journal(owed: &Owed, book: &str, release: &str) {
    let account =
        |line: &str| owed.json(&["account", line.split(',').next().unwrap(), "--as-of", "2027-01-31"]);
    let accounts = book.lines().skip(1).map(account).filter(|it| it["currency"] == "EUR");
    let balances: i64 = accounts.map(|it| it["balanceCents"].as_i64().unwrap()).sum();
    let entries = owed.json(&["journal", "2026-01", "--through", "2027-01", "--currency", "EUR"]);
    assert!(crate::journal::balance(&entries, "premium") < 0);
    assert_eq!(crate::journal::balance(&entries, "receivable"), balances);
    let names_its_source = owed.ok(&["month-end", "2027-02"]).contains("those that Owed 0.1.0 recorded");
    assert_eq!(names_its_source, release == "0.1.0");
}

async fn a_store_of_each_release_opens_whole(database: Database) {
    for release in RELEASES {
        let name = format!("../../tests/cli/releases/{release}/{database:?}").to_lowercase();
        let (folder, owed) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join(name), Owed::new(database, &[]).await);
        let then = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
        load(&owed, &folder);
        owed.at("2027-02-10T12:00:00Z");
        for command in ["verify", "dashboard", "report 2027-01", "settings show"] {
            let said: Value =
                serde_json::from_str(&then(&format!("{}.json", command.replace(' ', "-")))).unwrap();
            let mut says = owed.json(&Vec::from_iter(command.split(' ')));
            // Sections that came later stand at the end, and hold nothing of an older store.
            if let (Some(Value::Array(now)), Some(Value::Array(then))) =
                (says.get_mut("sections"), said.get("sections"))
            {
                assert!(now.drain(then.len()..).all(|later| later["total"]["count"] == 0));
            }
            assert!(holds(&says, &said), "{release} {command}: {says:#}");
        }
        // Columns that came later stand at the end.
        let (book, book_then) = (owed.ok(&["policies", "export"]), then("book.csv"));
        assert_eq!(book.lines().count(), book_then.lines().count());
        // A filter goes through the index of policies, which the release did not have.
        let listed = |status: &str| owed.ok(&["policies", "export", "--status", status]).lines().count() - 1;
        let by_status = ["in_force", "lapsed", "ended", "cancelled"].map(listed);
        assert_eq!(by_status.iter().sum::<usize>(), book.lines().count() - 1);
        for (line, line_then) in book.lines().zip(book_then.lines()) {
            assert!(format!("{line},").starts_with(&format!("{line_then},")), "{line}");
        }
        check_that_people_are_found(&owed).await;
        check_that_it_has_a_journal(&owed, &book, release);

        owed.at("2027-03-01T07:00:00Z").ok(&["work", "--once"]);
        assert!(owed.story("2027-03").contains(&"CollectionRunBilled".into()));
        owed.ok(&["rebuild"]);
        owed.ok(&["verify"]);
        check_that_no_migration_was_edited(&owed).await;
    }
}
