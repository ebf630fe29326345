//! Sanctions screening on real stores, folders and sockets.

use crate::support::*;
use axum::{Router, response::Redirect, routing::get};
use owed_core::{
    domain::Person,
    engine::{Result, store::Filter},
    slice::{Act, Action, Office},
    slices::{
        claims::NewClaim,
        screening::{SCREENING, SCREENING_HOLDERS},
    },
};
use owed_testkit::bank::CREDITOR;

on_both_databases!(an_update_is_a_row_until_all_are_screened, a_file_that_has_not_left_is_screened_again);

const HEADER: &str = "id,name,born_on\n";

pub async fn load(office: &Office, rows: &str) -> Result<Vec<String>> {
    let path = office.options().machine.data_dir().join("list.csv");
    std::fs::write(&path, format!("{HEADER}{rows}\n")).unwrap();
    office.load_sanctions_lists(vec![path], Default::default(), false).await
}

async fn hits(office: &Office) -> Vec<String> {
    let hits = office.sanctions_hits(false).await.unwrap();
    let mut hits: Vec<String> = hits.iter().map(|hit| format!("{} {}", hit.policy, hit.entry)).collect();
    hits.sort();
    hits
}

/// How many rows of updates and lists are open, and how many of those are late.
async fn open_and_late(office: &Office) -> (i64, i64) {
    let counted = office.counts(&[Filter::open(SCREENING)]).await.unwrap()[0];
    (counted.all, counted.late)
}

async fn issue(office: &Scratch, id: &str, holder: &str) {
    office
        .issue_to(&Person { holder: holder.into(), iban: IBAN.parse().ok(), ..Person::default() }, &[id])
        .await;
}

async fn an_update_is_a_row_until_all_are_screened(database: Database) {
    let office = Scratch::new(database, &[]).await;
    for (id, holder) in [("P1", "Ada Example"), ("P2", "Wassili \"Vasya\" Primerow"), ("P3", "Ida Range")] {
        issue(&office, id, holder).await;
    }
    office.pause(SCREENING_HOLDERS, true, "").await.unwrap();
    load(&office, "S1,Vasily Primerov,\nS2,Karim Mithal,").await.unwrap();
    office.work_at("2026-12-21T12:00:00Z").await;
    assert_eq!((open_and_late(&office).await, hits(&office).await.len()), ((2, 1), 0));

    office.pause(SCREENING_HOLDERS, false, "").await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!((open_and_late(&office).await, hits(&office).await), ((1, 0), vec!["P2 S1".into()]));
    issue(&office, "P4", "Kareem Mithal").await;
    load(&office, "S2,Karim Mithal,\nS3,Ida Range,").await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(hits(&office).await, ["P2 S1", "P3 S3", "P4 S2"]);
    assert_eq!(office.story("hit-P2-1").await, ["SanctionsHitRaised", "SanctionsHitDelisted"]);

    office.work_at("2026-12-28T13:00:00Z").await;
    assert_eq!(open_and_late(&office).await, (1, 1));
    assert!(office.verify(None, &|_, _| ()).await.unwrap().finding.is_none());
}

async fn a_file_that_has_not_left_is_screened_again(database: Database) {
    let office = Scratch::new(database, &[]).await;
    for (key, value) in
        CREDITOR.iter().chain(&[("default-rail", "sepa"), ("sepa.use-outbox", "off"), ("approvals", "off")])
    {
        office.set_setting(key, value).await.unwrap();
    }
    office.issue_apart(&["P1", "P2"]).await;
    load(&office, "S1,Ida Range,").await.unwrap();
    for (policy, payee) in [("P1", "Karim Mithal"), ("P2", "Nils Sample")] {
        let (claim_id, policy_id, holder) = (format!("C{policy}"), policy.into(), payee.into());
        let claim = NewClaim {
            claim_id,
            policy_id,
            holder,
            amount: "100".into(),
            iban: OTHER_IBAN.into(),
            ..NewClaim::default()
        };
        office.enter_claim(&claim).await.unwrap();
    }
    office.work_once().await.unwrap();
    let latest_file = async || {
        let file = office.bank_files(None, 1).await.unwrap().items.remove(0).subject;
        let saved = office.save_bank_file(&file, office.options().machine.data_dir()).await;
        saved.map(|path| std::fs::read_to_string(path).unwrap())
    };
    load(&office, "S1,Ida Range,\nS2,Karim Mithal,").await.unwrap();
    assert_eq!(latest_file().await.unwrap_err().code, "BankFileOvertaken");
    office.work_once().await.unwrap();
    let file = latest_file().await.unwrap();
    assert!(file.contains("Nils Sample") && !file.contains("Mithal"), "{file}");
    assert_eq!(hits(&office).await, ["P1 S2"]);

    let action = &Action::named("clear-hit");
    office
        .act(Act { subject: &subject("hit-P1-1"), seen: None, action, reason: "Another man" })
        .await
        .unwrap();
    office.work_once().await.unwrap();
    assert!(latest_file().await.unwrap().contains("Karim Mithal"));
    let story = office.timeline(&subject("payout-claim-CP1")).await.unwrap();
    assert!(story.iter().any(|entry| entry.text.ends_with("Own list, version 2.")));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_file_that_only_lies_in_the_folder_renews_nothing_and_a_bad_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let office =
        Scratch::new(Database::Sqlite, &[("OWED_SCREENING_FOLDER", folder.path().display().to_string())])
            .await;
    office.issue(&["P1"]).await;
    std::fs::write(folder.path().join("monday.csv"), format!("{HEADER}S1,Ada Example,\n")).unwrap();
    office.work_once().await.unwrap();
    assert_eq!(hits(&office).await, ["P1 S1"]);
    office.work_at("2026-12-28T13:00:00Z").await;
    assert_eq!(open_and_late(&office).await, (1, 1));

    std::fs::write(folder.path().join("eu.xml"), "<export><sanctionEntity").unwrap();
    std::fs::write(folder.path().join("tuesday.csv"), format!("{HEADER}S1,Ada Example,\nS2,Ida Range,\n"))
        .unwrap();
    assert!(office.work_once().await.unwrap_err().message.starts_with("eu.xml is truncated"));
    assert_eq!(open_and_late(&office).await, (1, 0));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn lists_are_fetched_through_redirects_and_a_failure_shows_no_token() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = format!("http://{}", listener.local_addr().unwrap());
    let routes = Router::new()
        .route("/latest", get(async || Redirect::temporary("/list")))
        .route("/list", get(async || format!("{HEADER}S1,Ada Example,\n")));
    tokio::spawn(axum::serve(listener, routes).into_future());
    let addresses = format!("{server}/gone?token=hunter2 {server}/latest");
    let office = Scratch::new(Database::Sqlite, &[("OWED_SCREENING_URLS", addresses)]).await;
    office.issue(&["P1"]).await;
    let failure = office.work_once().await.unwrap_err().message;
    assert!(
        failure.contains("address 1") && failure.contains("404") && !failure.contains("hunter2"),
        "{failure}"
    );
    assert_eq!(hits(&office).await, ["P1 S1"]);
}
