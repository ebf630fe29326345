//! Workers side by side: their rails, their alerts, and one that freezes.

use super::*;
use owed_core::{
    engine::{
        Stamp,
        store::{Streams, sql::Value},
    },
    machine::Machine,
    slices::runs::STARTING_RUNS,
};
use owed_testkit::{
    gateway::{FakeGateway, Kind, Outage},
    listener::Listener,
};
use std::time::Duration;

on_both_databases!(each_condition_is_told_once_by_one_of_several_workers_and_so_is_its_end);

const CHAT: &str = "/chat?sig=secret";

async fn each_condition_is_told_once_by_one_of_several_workers_and_so_is_its_end(database: Database) {
    let (gateway, listener) = (FakeGateway::start(), Listener::start());
    let hooks = [("OWED_ALERT_URL", listener.url(CHAT)), ("OWED_PING_URL", listener.url("/ping"))];
    let office = Scratch::new(database, &[gateway.environment(), hooks.into()].concat()).await;
    let workers = [office.reopen().await, office.reopen().await, office.reopen().await];
    let told_after_work = async |now| {
        office.work_at(now).await;
        for _ in 0..2 {
            let looks = workers.iter().map(async |worker| worker.alerter().await?.once().await);
            futures::future::try_join_all(looks).await.unwrap();
        }
        listener.heard(CHAT)
    };
    office.issue(&["P1"]).await;
    office.pause(STARTING_RUNS, true, "").await.unwrap();
    assert_eq!(told_after_work("2026-12-31T06:00:00Z").await, [""; 0]);
    assert_eq!(listener.heard("/ping").len(), 6);

    let told = told_after_work("2027-01-01T07:00:00Z").await;
    assert!(
        told.len() == 1 && told[0].starts_with(r#"{"text":"Owed (rehearsal): The 2027-01 run was due"#),
        "{told:?}"
    );

    gateway.set_outage(Some(Outage::Http(503)));
    office.pause(STARTING_RUNS, false, "").await.unwrap();
    let told = told_after_work("2027-01-01T08:00:00Z").await;
    assert_eq!(told.len(), 3, "{told:?}");
    assert!(told[1..].iter().any(|text| text.contains("the gateway, which has been down")), "{told:?}");
    assert!(told[1..].iter().any(|text| text.contains("No longer so: The 2027-01 run")), "{told:?}");

    gateway.set_outage(None);
    let told = told_after_work("2027-01-01T09:00:00Z").await;
    assert!(told.len() == 4 && told[3].contains("No longer so: 1 row waits for the gateway"), "{told:?}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_alert_that_could_not_be_delivered_is_sent_later() {
    let listener = Listener::start();
    let office = Scratch::new(Database::Sqlite, &[("OWED_ALERT_URL", listener.url(CHAT))]).await;
    office.clock.set(at("2027-01-01T07:00:00Z"));
    let mut alerter = office.alerter().await.unwrap();
    listener.set_reachable(false);
    let failure = alerter.once().await.unwrap_err();
    assert!(failure.code == "HookFailed" && !failure.message.contains("secret"), "{failure}");

    listener.set_reachable(true);
    let a_minute_passes = "UPDATE pulses SET at = at - $1";
    office
        .store()
        .database()
        .write()
        .await
        .unwrap()
        .execute(a_minute_passes, &[Value::Int(60)])
        .await
        .unwrap();
    alerter.once().await.unwrap();
    assert_eq!(listener.heard(CHAT).len(), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_machine_without_a_rail_s_secret_leaves_its_rows_to_one_that_has_it() {
    let gateway = FakeGateway::start();
    let server = Scratch::new(Database::Postgres, &gateway.environment()).await;
    server.issue(&["P1"]).await;
    server.work_at("2026-12-31T06:00:00Z").await;
    server.clock.set(at("2027-01-01T06:00:00Z"));
    for environment in [vec![], vec![("OWED_GATEWAY_URL", gateway.url())]] {
        let folder = tempfile::tempdir().unwrap();
        let machine = Machine::with_environment(folder.path(), environment).unwrap();
        Office::open(Options { machine, ..server.options().clone() })
            .await
            .unwrap()
            .work_once()
            .await
            .unwrap();
        assert_eq!(server.story("collection-P1-2027-01").await, ["PremiumFellDue"]);
    }
    server.work_once().await.unwrap();
    assert_eq!(gateway.moved(Kind::Charge).len(), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_client_that_freezes_with_the_write_lock_is_cut_off() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    let ada = join(&owner, "ada", &[Role::Staff]).await;
    let frozen = ada.store().database().lock().await.unwrap();
    let stalled = tokio::time::timeout(Duration::from_secs(60), owner.set_setting("grace-hours", "48"));
    stalled.await.expect("the others are stalled for ever").unwrap();
    assert_eq!(code(frozen.commit().await), "StoreUnavailable");
    assert_eq!(code(ada.dashboard(1).await), "done");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_client_that_freezes_in_the_middle_of_a_long_reply_is_cut_off_too() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    let ada = join(&owner, "ada", &[Role::Staff]).await;
    let mut frozen = ada.store().database().lock().await.unwrap();
    let long_reply = "SELECT repeat('x', 30000000) FROM pg_sleep($1)";
    frozen.fetch_text(long_reply, &[Value::Int(0)]).await.unwrap();
    let never_read = frozen.fetch_text(long_reply, &[Value::Int(2)]);
    assert!(tokio::time::timeout(Duration::from_millis(100), never_read).await.is_err());
    let stalled = tokio::time::timeout(Duration::from_secs(60), owner.set_setting("grace-hours", "48"));
    stalled.await.expect("the others are stalled for ever").unwrap();
}

#[tokio::test]
async fn automations_that_wait_for_the_write_lock_leave_connections_for_reading() {
    let (owner, stamp) = (
        Scratch::new(Database::Postgres, &[]).await,
        Stamp { at: chrono::Utc::now(), actor: "postgres".into(), automation: Some("runs".into()) },
    );
    let (other, known) = (owner.reopen().await, Streams::default());
    let held = other.store().database().lock().await.unwrap();
    let waiting =
        futures::future::join_all((0..10).map(async |_| owner.store().append(&stamp, &mut [], &known).await));
    let reading = async {
        tokio::time::sleep(Duration::from_millis(300)).await;
        owner.dashboard(1).await.unwrap();
        // Had the read got its turn only when the holder was cut off, this would fail.
        held.commit().await.unwrap();
    };
    assert!(tokio::join!(waiting, reading).0.iter().all(Result::is_ok));
}
