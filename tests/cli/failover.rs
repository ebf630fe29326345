//! A real primary with a streaming standby, which is promoted in the middle of a run.

use crate::{
    support::*,
    team::{Desktop, POLICIES, team_with_a_run},
};
use chrono::Utc;
use owed_testkit::{
    cable::Cable,
    cluster::Cluster,
    gateway::{FakeGateway, Kind},
    postgres::psql,
};
use std::{collections::HashSet, time::Duration};

/// A run that has just begun, with two workers and a desktop that name both servers.
struct Run {
    workers: [Worker; 2],
    ada: Desktop,
    owner: Owed,
    gateway: FakeGateway,
    /// What the programs reach the primary by.
    to_primary: Cable,
    replication: Cable,
    primary: Cluster,
    standby: Cluster,
    _machine: Owed,
}

impl Run {
    async fn of(policies: i64) -> Self {
        let (primary, gateway) = (Cluster::start(), FakeGateway::start());
        let (to_primary, replication) = (Cable::to(primary.port), Cable::to(primary.port));
        let standby = Cluster::standby_of(replication.port);
        let url = |login, [first, second]: [u16; 2]| {
            format!("postgres://{login}@127.0.0.1:{first},127.0.0.1:{second}/owed")
        };
        let owner = as_member(&url("postgres", [standby.port, primary.port]), &[]).await;
        let due = team_with_a_run(&owner, policies);
        configure(&primary, "synchronous_standby_names = '*'").await;
        let ports = [to_primary.port, standby.port];
        let machine = as_member(&url("worker", ports), &gateway.environment()).await;
        let (workers, ada) = ([machine.worker(), machine.worker()], Desktop::open(url("ada", ports)).await);
        gateway.set_latency(Duration::from_millis(20));
        ada.office.move_clock(due - Utc::now()).await.unwrap();
        Self { workers, ada, owner, gateway, to_primary, replication, primary, standby, _machine: machine }
    }

    fn charged(&self) -> i64 {
        self.gateway.moved(Kind::Charge).len() as i64
    }

    async fn ends_with_one_charge_each(mut self, policies: i64) {
        self.ada.until_collected(policies, true).await;
        let charges = self.gateway.attempts();
        let charged: HashSet<_> = charges.iter().map(|charge| &charge.policy_id).collect();
        assert_eq!((charges.len() as i64, charged.len() as i64), (policies, policies));
        eventually("both are well again", || self.workers.iter().all(|it| healthz(it).starts_with("200")));
        self.workers.into_iter().for_each(terminate);
        assert_eq!(self.owner.json(&["dashboard"])["needsAttention"]["count"], 0);
        self.owner.ok(&["verify"]);
    }
}

async fn configure(cluster: &Cluster, setting: &str) {
    for sql in [&format!("ALTER SYSTEM SET {setting}"), "SELECT pg_reload_conf()"] {
        psql(&cluster.url("postgres", "postgres"), sql).await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_run_goes_on_at_the_promoted_standby_when_the_primary_falls_silent() {
    let mut run = Run::of(POLICIES).await;
    run.ada.until_collected(POLICIES / 4, false).await;
    run.to_primary.set_silent(true);
    run.primary.crash();
    run.standby.promote();
    let (before, promoted) = (run.charged(), std::time::Instant::now());
    assert!(before < POLICIES / 4 * 3, "the failover came too late");
    eventually("the run goes on", || run.charged() > before + 100);
    eprintln!("the run went on {:?} after the promotion", promoted.elapsed());
    run.ends_with_one_charge_each(POLICIES).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_failover_that_loses_commits_pauses_the_store_as_a_restore_does() {
    let policies = 3000;
    let mut run = Run::of(policies).await;
    run.gateway.set_latency(Duration::from_millis(300));
    run.ada.until_collected(100, false).await;
    configure(&run.primary, "synchronous_standby_names = ''").await;
    run.replication.set_silent(true);
    let replicated = run.charged();
    eventually("more is charged", || run.charged() > replicated + 500);
    run.gateway.set_latency(Duration::from_millis(20));
    run.primary.crash();
    run.standby.promote();

    eventually("the store is paused", || run.owner.story("settings").contains(&"StoreWentBack".into()));
    assert!(run.charged() < policies, "the failover came too late");
    eventually("every worker says so", || run.workers.iter().all(|it| healthz(it).contains("StoreWentBack")));
    run.owner.refused(&["check"], "StoreWentBack");
    let resume = ["recovery", "resume", "--reason", "Nothing was entered", "--yes"];
    eventually("an admin may resume it", || run.owner.run(&resume).status.success());
    run.ends_with_one_charge_each(policies).await;
}
