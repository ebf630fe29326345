//! Who books the journal and when, who cannot, and what `verify` finds in it.

use super::*;
use crate::team::join;
use owed_core::{engine::Role, slices::journal::Journal, views::verify::Breach};
use owed_testkit::postgres::psql;

on_both_databases!(two_who_book_at_once_book_each_event_once, verification_finds_a_journal_that_was_changed);

async fn booked(office: &Office) -> i64 {
    Journal::open(office.store()).await.unwrap().cursor.last_number
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_worker_books_once_the_run_is_over_or_an_event_has_waited_for_an_hour() {
    let office = after_january_s_run(Database::Sqlite).await;
    assert_eq!(booked(&office).await, 0);
    office.work_at("2027-01-01T06:01:00Z").await;
    assert_eq!(booked(&office).await, 4);

    office.work_at("2027-02-01T06:00:00Z").await;
    office.clock.set(at("2027-02-01T07:00:00Z"));
    hold(&office, "A").await;
    office.work_once().await.unwrap();
    assert_eq!(booked(&office).await, 8);
}

async fn two_who_book_at_once_book_each_event_once(database: Database) {
    let office = after_january_s_run(database).await;
    let colleague = office.reopen().await;
    tokio::try_join!(office.keep_journal(QUIET), colleague.keep_journal(QUIET)).unwrap();
    assert_eq!(figures(&office, "2027-01").await.receivables.lines[0].count, Some(3));
    verified(&office).await;
}

async fn verification_finds_a_journal_that_was_changed(database: Database) {
    let office = after_january_s_run(database).await;
    office.keep_journal(QUIET).await.unwrap();
    for (sql, words) in [
        ("UPDATE journal SET cents = 1 WHERE number = 2", "Entry 2 of the journal"),
        ("DELETE FROM journal WHERE number = 4", "Entry 4 of the journal"),
        ("UPDATE journal_days SET cents = 1", "totals"),
        ("UPDATE journal_items SET subject = subject || 'x'", "totals"),
        ("DELETE FROM journal_ages", "totals"),
        ("UPDATE journal_cursor SET position = 1", "No event gives entry 1"),
    ] {
        office.store().database().write().await.unwrap().execute(sql, &[]).await.unwrap();
        let finding = office.verify(None, QUIET).await.unwrap().finding.expect(sql);
        assert!(finding.breach == Breach::JournalDiffers && finding.message.contains(words), "{finding:?}");
        office.rebuild(QUIET).await.unwrap();
    }
    verified(&office).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn on_a_team_a_supervisor_books_and_closes_and_nobody_edits_an_entry() {
    let owner = after_january_s_run(Database::Postgres).await;
    let (staff, supervisor) =
        (join(&owner, "sam", &[Role::Staff]).await, join(&owner, "sue", &[Role::Supervisor]).await);
    owner.clock.set(at("2027-02-01T01:00:00Z"));
    assert!(staff.close_month(period("2027-01"), None, true).await.unwrap_err().is_refusal());
    let month = supervisor.close_month(period("2027-01"), None, false).await.unwrap();
    assert_eq!(month.closed.unwrap().by, supervisor.login);

    assert!(psql(&supervisor.url, "UPDATE journal SET cents = 1").await.is_err());
    assert_eq!(psql(&supervisor.url, "DELETE FROM journal").await, Ok(0));
    assert_eq!(psql(&staff.url, "DELETE FROM journal_days").await, Ok(0));
    assert!(psql(&staff.url, "INSERT INTO journal_cursor VALUES (2, 0, 0)").await.is_err());
    join(&owner, "al", &[Role::Admin]).await.rebuild(QUIET).await.unwrap();
    verified(&staff).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_restore_takes_the_journal_back_and_the_checklist_says_so() {
    let office = after_january_s_run(Database::Sqlite).await;
    office.keep_journal(QUIET).await.unwrap();
    let (backup, options) = (office.back_up(None).await.unwrap(), office.options().clone());
    office.work_at("2027-02-01T06:00:00Z").await;
    office.close_month(period("2027-01"), None, false).await.unwrap();
    office.close().await;
    Office::restore(options.clone(), &backup, true, QUIET).await.unwrap();

    let office = Office::open(options).await.unwrap();
    let january = office.month_end(period("2027-01")).await.unwrap();
    assert!(
        january.closed.is_none()
            && january.checklist.last().unwrap().obstacle.as_ref().unwrap().contains("went back")
    );
    assert_eq!((booked(&office).await, rows(&office, "2027-02").await), (4, vec![]));
}
