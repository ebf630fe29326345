//! Runs that are large enough to go from billing straight to the rail, and for workers to divide.

use crate::{support::*, verify::verified};
use owed_core::{
    engine::{
        Executor,
        store::{Filter, Queue, Unlisted},
    },
    office::Selection,
    payments::COLLECTING,
    slice::Action,
    slices::runs::{BillPolicy, LookBack},
};
use owed_testkit::gateway::{FakeGateway, Kind};

on_both_databases!(
    what_the_rail_does_not_settle_is_on_the_list_afterwards,
    premiums_that_a_dead_worker_had_not_listed_verify_and_are_collected,
);

const DUE: &str = "2027-01-01T06:00:00Z";

async fn with_policies(database: Database, environment: &[(&str, String)], count: usize) -> Scratch {
    let office = Scratch::new(database, environment).await;
    let ids = Vec::from_iter((1..=count).map(|n| format!("P{n}")));
    office.issue_apart(&Vec::from_iter(ids.iter().map(String::as_str))).await;
    office
}

async fn listed(office: &Scratch) -> i64 {
    office.store().listed("collection").await.unwrap().len() as i64
}

async fn what_the_rail_does_not_settle_is_on_the_list_afterwards(database: Database) {
    let office = with_policies(database, &[], 3000).await;
    office.set_setting("rehearsal.trouble-percent", "10").await.unwrap();
    office.work_at(DUE).await;
    let lists = office.dashboard(0).await.unwrap();
    let open = lists.premiums_not_collected.count + lists.needs_attention.count;
    assert!((200..400).contains(&open), "{open}");
    assert_eq!(listed(&office).await, open);
    assert!(office.store().unlisted().await.unwrap().is_empty());
    verified(&office).await;
}

async fn premiums_that_a_dead_worker_had_not_listed_verify_and_are_collected(database: Database) {
    let (office, period) = (with_policies(database, &[], 3).await, "2027-01".parse().unwrap());
    office.clock.set(at(DUE));
    office.start_run(period, None).await.unwrap();
    let unlisted = Unlisted::new(office.store(), vec![Queue::named("premiums")]);
    let actor = office.session().await.unwrap().actor;
    let dying = Executor::new(office.store().clone(), office.clock.clone(), actor).leaving(unlisted);
    for policy in ["P1", "P3"].map(policy) {
        let bill = BillPolicy {
            policy,
            period,
            due_at: at(DUE),
            started: i64::MAX,
            looks_back: LookBack::AtNone,
            overtakes: false,
        };
        dying.execute(bill).await.unwrap();
    }
    assert_eq!(
        (listed(&office).await, office.dashboard(0).await.unwrap().premiums_not_collected.count),
        (0, 2)
    );
    verified(&office).await;
    let all = Selection::Matching { filter: Filter::default() };
    let plan = async || office.plan_bulk(&all, Action::named("withdraw"), &|_, _| ()).await;
    assert_eq!(plan().await.err().unwrap().code, "StillBilling");

    office.pause(COLLECTING, true, "").await.unwrap();
    office.work_at(DUE).await;
    assert_eq!(listed(&office).await, 3);
    assert!(plan().await.is_ok());
    office.pause(COLLECTING, false, "").await.unwrap();
    office.work_at(DUE).await;
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 0);
    verified(&office).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn three_workers_divide_a_run_and_charge_each_policy_once() {
    let gateway = FakeGateway::start();
    let office = with_policies(Database::Postgres, &gateway.environment(), 1500).await;
    office.clock.set(at(DUE));
    let workers = [office.reopen().await, office.reopen().await, office.reopen().await];
    futures::future::try_join_all(workers.iter().map(|worker| worker.work_once())).await.unwrap();
    assert_eq!((gateway.moved(Kind::Charge).len(), gateway.calls().len()), (1500, 1500));
    assert_eq!(listed(&office).await, 0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_turn_and_the_claim_of_a_dead_worker_hold_nothing_up() {
    let office = with_policies(Database::Postgres, &[], 1500).await;
    let dead = office.reopen().await;
    assert!(dead.store().take_turn("billing").await.unwrap());
    office.pause(COLLECTING, true, "").await.unwrap();
    office.work_at(DUE).await;
    assert_eq!(listed(&office).await, 1500);

    let claim = format!("dead\x1f{}\x1fcollection:2027-01:P5", at(DUE).timestamp());
    office.store().leave_heartbeat("claim/premiums", chrono::Utc::now(), &claim).await.unwrap();
    office.pause(COLLECTING, false, "").await.unwrap();
    office.work_at(DUE).await;
    assert_eq!(listed(&office).await, 0);
}
