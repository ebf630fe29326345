//! Files and webhooks that come in.

use super::*;
use owed_core::{
    sheets::{ImportOptions, ReadOptions},
    slices::{feeds::Posted, policies::PolicyChange},
    views::health::ConcernCode,
};
use std::io::Write;

on_both_databases!(
    a_refused_file_holds_back_later_ones_for_its_policies_and_no_others,
    three_workers_import_each_file_once_and_in_order,
);

async fn with_a_book(database: Database, policies: usize) -> Scratch {
    let office = Scratch::new(database, &[]).await;
    feed(&office, "book.csv", book(policies)).await;
    office
}

async fn a_refused_file_holds_back_later_ones_for_its_policies_and_no_others(database: Database) {
    let office = with_a_book(database, 4).await;
    put(&office, "day-1.csv", "policy_id,premium\nP1,11\nP2,twelve\n");
    put(&office, "day-2.csv", "policy_id,premium\nP1,21\nP3,23\n");
    put(&office, "day-3.csv", "policy_id,premium\nP3,33\n");
    feed(&office, "day-10.csv", "policy_id,premium\nP4,44\n").await;
    assert_eq!(
        states(&office).await[1..],
        ["day-1.csv needs_attention", "day-2.csv held_back", "day-3.csv held_back", "day-10.csv imported"]
    );
    assert!(why(&office, "day-1.csv").await.starts_with("feed_rows_refused: line 3, premium"));
    assert_eq!(premiums(&office).await, [10, 10, 10, 44]);

    feed(&office, "day-1.csv", "policy_id,premium\nP1,11\nP2,12\n").await;
    assert_eq!(premiums(&office).await, [21, 12, 33, 44]);
    crate::verify::verified(&office).await;
}

async fn three_workers_import_each_file_once_and_in_order(database: Database) {
    let office = with_a_book(database, 2).await;
    (1..=8)
        .for_each(|day| put(&office, &format!("day-{day}.csv"), format!("policy_id,premium\nP1,2{day}\n")));
    let (second, third) = (office.reopen().await, office.reopen().await);
    tokio::try_join!(office.work_once(), second.work_once(), third.work_once()).unwrap();
    assert_eq!(states(&office).await.iter().filter(|it| it.ends_with(" imported")).count(), 9);
    assert_eq!(office.story("P1").await.iter().filter(|it| *it == "PolicyPremiumChanged").count(), 8);
    assert_eq!(premiums(&office).await, [28, 10]);
}

#[tokio::test]
async fn claims_and_evidence_are_told_by_their_headers_and_follow_the_policies() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    put(&office, "a.csv", format!("Claim no,Policy,Amount,Payee,IBAN\nC1,P1,80.00,Ada Example,{IBAN}\n"));
    put(
        &office,
        "b.csv",
        "request_id,reference,wanted,from,email\nE1,P1,A report,Dr Example,dr@example.com\n",
    );
    put(&office, "c.csv.part", "policy_id,premium\nP1,99\n");
    feed(&office, "d.csv", book(1)).await;
    assert_eq!(states(&office).await, ["d.csv imported", "a.csv imported", "b.csv imported"]);
    assert!(office.story("payout-claim-C1").await.contains(&"PayoutPaid".into()));
    assert_eq!(office.story("evidence-E1").await[0], "EvidenceRequested");

    feed(&office, "e.csv", format!("claim_id,policy_id,amount,holder,iban\nC2,P2,5,Ben Sample,{IBAN}\n"))
        .await;
    feed(&office, "f.csv", book(2)).await;
    settle(&office, "e.csv", "retry").await;
    assert_eq!(states(&office).await[3..], ["e.csv imported", "f.csv imported"]);
}

#[tokio::test]
async fn a_file_is_read_with_the_remembered_matchings_and_the_settings() {
    let office = with_a_book(Database::Sqlite, 1).await;
    let file = |row: &[u8]| [b"Ref,Client,Fee,From\n", row, b"\n"].concat();
    let by_hand = folder(&office, "desk").join("first.csv");
    std::fs::write(&by_hand, file(b"P2,Ben Sample,20,2027-01-01")).unwrap();
    let columns = [("Ref", "policy_id"), ("Client", "holder"), ("Fee", "premium"), ("From", "starts_on")];
    let columns = columns.map(|(header, column)| (header.into(), Some(column.into()))).into();
    let options = ImportOptions { read: ReadOptions { columns, ..Default::default() }, ..Default::default() };
    office.import_policies(&by_hand, &options, &|_, _| ()).await.unwrap();

    feed(&office, "next.csv", file(b"P3,J\xfcrgen Muster,30,01/02/2027\nP2,,25,")).await;
    assert!(why(&office, "next.csv").await.starts_with("feed_unreadable: line 2 is not UTF-8"));
    office.set_setting("feeds.encoding", "windows-1252").await.unwrap();
    office.set_setting("feeds.date-order", "day-first").await.unwrap();
    settle(&office, "next.csv", "retry").await;
    assert_eq!(premiums(&office).await, [10, 25, 30]);
}

#[tokio::test]
async fn a_half_written_file_waits_and_one_that_grows_later_is_taken_again() {
    let office = with_a_book(Database::Sqlite, 3).await;
    put(&office, "day-1.csv", "policy_id,premium\nP1,8");
    feed(&office, "day-2.csv", "policy_id,premium\nP3,30\n").await;
    assert_eq!((states(&office).await.len(), premiums(&office).await), (1, vec![10, 10, 10]));

    put(&office, "day-1.csv", "policy_id,premium\nP1,85\n");
    let mut writer =
        std::fs::File::options().append(true).open(folder(&office, "feed-in").join("day-1.csv")).unwrap();
    office.work_once().await.unwrap();
    assert_eq!(premiums(&office).await, [85, 10, 30]);
    writer.write_all(b"P2,20\n").unwrap();
    office.work_once().await.unwrap();
    assert_eq!(premiums(&office).await, [85, 20, 30]);

    feed(&office, "day-3.csv", "policy_id,premium\nP3,31").await;
    office.work_at("2026-12-20T12:05:00Z").await;
    assert_eq!(premiums(&office).await, [85, 20, 31]);
}

#[tokio::test]
async fn a_late_file_waits_only_where_a_newer_one_has_spoken() {
    let office = with_a_book(Database::Sqlite, 2).await;
    feed(&office, "day-3.csv", "policy_id,premium\nP1,10\n").await;
    feed(&office, "day-1.csv", "policy_id,premium\nP2,12\n").await;
    feed(&office, "day-2.csv", "policy_id,premium\nP1,20\n").await;
    assert!(why(&office, "day-2.csv").await.starts_with("feed_out_of_order"));
    settle(&office, "day-2.csv", "discard").await;
    assert_eq!(premiums(&office).await, [10, 12]);
}

#[tokio::test]
async fn a_file_that_cannot_be_read_holds_back_what_it_may_concern() {
    let office = with_a_book(Database::Sqlite, 2).await;
    put(&office, "day-1.csv", "policy_id,premum\nP1,11\n");
    put(&office, "day-2.csv", "policy_id,premium\nP1,21\n");
    put(&office, "day-3.csv", "policy_id,premium\n");
    feed(&office, "day-4.csv", "policy_id,premium\nP2,22\n").await;
    assert_eq!(premiums(&office).await, [10, 22]);

    let huge = std::fs::File::create(folder(&office, "feed-in").join("day-5.csv")).unwrap();
    huge.set_len((1 << 30) + 1).unwrap();
    feed(&office, "day-6.csv", "policy_id,premium\nP2,62\n").await;
    assert!(why(&office, "day-5.csv").await.contains("larger than 1 GB"));
    settle(&office, "day-1.csv", "discard").await;
    assert_eq!(premiums(&office).await, [21, 22]);
    settle(&office, "day-5.csv", "discard").await;
    assert_eq!(premiums(&office).await, [21, 62]);
    assert!(states(&office).await.contains(&"day-3.csv imported".into()));

    feed(&office, "day-7.csv", "").await;
    office.work_at("2026-12-20T12:05:00Z").await;
    assert_eq!(why(&office, "day-7.csv").await, "feed_unreadable: the file holds no rows");
}

#[tokio::test]
async fn more_than_the_set_share_waits_for_an_admin() {
    let office = with_a_book(Database::Sqlite, 100).await;
    let file = |column: &str, count: usize, value: &dyn Fn(usize) -> String| {
        (1..=count).fold(format!("policy_id,{column}\n"), |all, n| format!("{all}P{n},{}\n", value(n)))
    };
    let (iban, lapsed, premium) =
        (|n| own_iban(&format!("P9{n:03}")), |_| "lapsed".to_string(), |_| "20".to_string());
    type Cell<'a> = &'a dyn Fn(usize) -> String;
    let ways: [(&str, Cell, &str); 3] = [
        ("iban", &iban, "the accounts of 6 of 100 policies"),
        ("premium", &premium, "by 720.00 EUR, more than 5% of the book's 12000.00 EUR"),
        ("status", &lapsed, "the status or end of 6 of 100 policies"),
    ];
    for (column, value, words) in ways {
        let name = format!("{column}.csv");
        feed(&office, &name, file(column, 6, value)).await;
        let why = why(&office, &name).await;
        assert!(why.starts_with("feed_changes_too_much") && why.contains(words), "{why}");
        settle(&office, &name, "discard").await;
        feed(&office, &name, file(column, 5, value)).await;
        assert_eq!(states(&office).await.pop(), Some(format!("{name} imported")));
    }

    feed(&office, "all.csv", file("premium", 100, &|_| "30".into()) + "P404,1\n").await;
    settle(&office, "all.csv", "import-anyway").await;
    assert!(why(&office, "all.csv").await.starts_with("feed_changes_too_much"));
    settle(&office, "all.csv", "import-anyway").await;
    assert_eq!(premiums(&office).await, [30; 100]);
    feed(&office, "new.csv", "policy_id,holder,premium,starts_on\nN1,Nils Sample,5,2027-01-01\n").await;
    assert_eq!(office.latest_import().await.unwrap().unwrap().absent.count, 0);
}

#[tokio::test]
async fn a_webhook_is_checked_like_a_file_and_erased_with_its_holder() {
    let office = with_a_book(Database::Sqlite, 2).await;
    let post = async |id: &str, body: &str| {
        let posted = office.take_posted(FeedKind::Policies, id, body.as_bytes()).await.unwrap();
        office.work_once().await.map(|()| posted).unwrap()
    };
    let Posted::KeptAsCase(cause) = post("1", r#"{"rows": [{"policy_id": "P1", "premum": 5}]}"#).await else {
        panic!()
    };
    assert_eq!(cause, r#"row 1: policies have no column "premum""#);
    post("2", r#"{"rows": [{"policy_id": "P1", "premium": 11.00, "town": null}]}"#).await;
    post("3", r#"{"rows": [{"policy_id": "P2", "street": "=Sample Street 1; \"rear\""}]}"#).await;
    post("4", r#"{"rows": [{"policy_id": "P3", "premium": 1}]}"#).await;
    assert!(why(&office, "Webhook with policies").await.contains("row 1, policy_id: there is no policy"));
    let states =
        Vec::from_iter(states(&office).await.iter().map(|it| it.rsplit(' ').next().unwrap().to_owned()));
    assert_eq!(states[1..], ["needs_attention", "held_back", "imported", "needs_attention"]);

    let holding =
        async || office.store().subjects_mentioning("feed", &["Sample Street".into()]).await.unwrap().len();
    office.change_policy(&policy("P2"), None, &PolicyChange::Lapse, "Unpaid").await.unwrap();
    office.work_at("2027-02-10T12:00:00Z").await;
    assert_eq!(holding().await, 1);
    office.erase(&[policy("P2")], true).await.unwrap();
    assert_eq!(holding().await, 0);
    crate::verify::verified(&office).await;
}

#[tokio::test]
async fn a_feed_that_goes_dark_is_late_once_an_admin_expects_it() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    let is_late_at = async |now: &str| {
        office.work_at(now).await;
        office.check(false).await.unwrap().failures.iter().any(|it| it.code == ConcernCode::FeedLate)
    };
    assert!(!is_late_at("2026-12-25T12:00:00Z").await);
    office.set_setting("feeds.every-hours", "24").await.unwrap();
    assert!(!is_late_at("2026-12-26T12:30:00Z").await);
    assert!(is_late_at("2026-12-26T13:30:00Z").await);
    feed(&office, "book.csv", book(1)).await;
    assert!(!is_late_at("2026-12-27T13:30:00Z").await);
    feed(&office, "book.csv", book(1)).await;
    assert!(!is_late_at("2026-12-28T13:30:00Z").await);
    assert!(is_late_at("2026-12-29T13:30:00Z").await);
}

#[tokio::test]
async fn files_that_a_restore_took_away_are_imported_again_and_a_full_status_follows() {
    let office = with_a_book(Database::Sqlite, 2).await;
    let backup = folder(&office, "desk").join("backup.sqlite");
    office.back_up(Some(&backup)).await.unwrap();
    office.clock.set(at("2026-12-21T12:00:00Z"));
    feed(&office, "day-1.csv", "policy_id,premium\nP1,11\n").await;
    feed(&office, "day-2.csv", "policy_id,premium\nP1,12\n").await;
    office.close().await;

    office.clock.set(at("2026-12-22T12:00:00Z"));
    Office::restore(office.options().clone(), &backup, true, &|_, _| ()).await.unwrap();
    let restored = office.reopen().await;
    restored.work_once().await.unwrap();
    assert_eq!(premiums(&restored).await, [10, 10]);
    restored.resume_after_restore(Some(false), "Looked at", true).await.unwrap();
    restored.work_once().await.unwrap();
    assert_eq!(premiums(&restored).await, [12, 10]);
    assert_eq!(restored.dashboard(10).await.unwrap().needs_attention.count, 0);
    assert!(folder(&restored, "feed-out").join("status-000302-2026-12-22-full.csv").exists());
}

#[tokio::test]
async fn a_file_that_may_undo_a_newer_one_or_repeat_a_change_is_a_case() {
    let premium = |euros: u32| format!("policy_id,premium\nP1,{euros}\n");
    let stories = [
        vec![("changes-2026-12-19.csv", 99), ("export-2026-12-18.csv", 85)],
        vec![("changes.csv", 90), ("changes.csv", 99), ("changes.csv", 90)],
    ];
    for files in stories {
        let office = with_a_book(Database::Sqlite, 1).await;
        for (name, euros) in files {
            feed(&office, name, premium(euros)).await;
        }
        assert!(states(&office).await.last().unwrap().ends_with("needs_attention"));
        assert_eq!(premiums(&office).await, [99]);
    }
}

#[tokio::test]
async fn a_corrected_file_does_not_overwrite_what_has_passed_it() {
    let office = with_a_book(Database::Sqlite, 2).await;
    put(&office, "day-1.csv", "policy_id,premium\nP2,twelve\n");
    feed(&office, "day-2.csv", "policy_id,premium\nP1,99\n").await;
    feed(&office, "day-1.csv", "policy_id,premium\nP1,90\nP2,12\n").await;
    assert_eq!(premiums(&office).await, [99, 10]);
}
