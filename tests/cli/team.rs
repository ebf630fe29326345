//! A team from outside: its commands, its workers, and a server that crashes in the middle of a run.

use crate::support::*;
use chrono::{Datelike, Months, TimeDelta, Utc};
use owed_core::{
    engine::Tag,
    machine::Machine,
    slice::{Act, Action, Office, Options},
};
use owed_testkit::{
    cluster::Cluster,
    gateway::{FakeGateway, Kind},
    listener::Listener,
    postgres::{as_login, scratch_database, scratch_login},
};
use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

on_both_databases!(check_fails_without_a_worker_or_with_an_overdue_run_and_somebody_is_told);

async fn check_fails_without_a_worker_or_with_an_overdue_run_and_somebody_is_told(database: Database) {
    let listener = Listener::start();
    let hooks = [("OWED_ALERT_URL", listener.url("/chat")), ("OWED_PING_URL", listener.url("/ping"))];
    let owed = Owed::rehearsal(database, &hooks).await;
    assert!(owed.refused(&["check"], "NothingWorking").contains("No worker is alive"));
    owed.ok(&["check", "--without-worker"]);
    let worker = owed.worker();
    eventually("the check passes", || owed.run(&["check"]).status.success());
    assert_eq!(healthz(&worker), r#"200 {"status":"ok"}"#);
    terminate(worker);
    owed.refused(&["check"], "NothingWorking");

    owed.ok(&["pause", "runs"]);
    let workers = [owed.at("2027-01-01T07:00:00Z").worker(), owed.worker()];
    eventually("the overdue run is told", || !listener.heard("/chat").is_empty());
    eventually("both have pinged", || listener.heard("/ping").len() >= 2);
    assert!(owed.refused(&["check"], "RunOverdue").contains("2027-01"));
    workers.into_iter().for_each(terminate);
    owed.ok(&["work", "--once"]);
    owed.ok(&["check", "--test-alert"]);
    let told = listener.heard("/chat");
    assert!(told.len() == 2 && told[0].contains("The 2027-01 run") && told[1].contains("a test"), "{told:?}");
}

#[tokio::test]
async fn a_store_is_moved_and_then_gets_a_team() {
    let (owed, url) = (Owed::rehearsal(Database::Sqlite, &[]).await, scratch_database().await);
    let ada = scratch_login("ada");
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    owed.refused(&["users", "add", &ada, "--role", "staff"], "NotATeamStore");
    owed.refused(&["move", "--to", "db.example.com"], "InvalidDatabaseUrl");
    let book = owed.ok(&["policies", "export"]);
    owed.ok(&["move", "--to", &url]);
    assert_eq!(owed.ok(&["policies", "export"]), book);
    owed.ok(&["verify"]);

    let added = owed.json(&["users", "add", &ada, "--role", "staff"]);
    let hers = as_member(&as_login(&url, &ada, added[0]["password"].as_str()), &[]).await;
    hers.refused(&["policies", "export"], "NotAllowed");
    hers.refused(&["users", "change", &ada, "--role", "admin"], "NotAllowed");
    owed.ok(&["users", "change", &ada, "--role", "Admin,worker"]);
    assert_eq!(hers.json(&["users"])[1]["roles"], serde_json::json!(["admin", "worker"]));
    hers.at("2027-01-01T06:00:00Z").ok(&["work", "--once"]);
    hers.ok(&["rebuild"]);
    hers.ok(&["verify"]);
    owed.ok(&["users", "remove", &ada]);
    hers.refused(&["dashboard"], "NotAMember");

    std::fs::remove_file(owed.folder.path().join("data/owed.toml")).unwrap();
    owed.refused(&["work", "--once"], "StoreMoved");
    owed.refused(&["init", "--rehearsal"], "StoreMoved");
}

pub const POLICIES: i64 = 20_000;

/// A desktop's core, whose person keeps looking at the overview and adding notes.
pub struct Desktop {
    pub office: Office,
    notes: usize,
    _folder: tempfile::TempDir,
}

impl Desktop {
    pub async fn open(url: String) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let machine = Machine::with_environment(folder.path(), [("OWED_DATABASE_URL", url)]).unwrap();
        Self { office: Office::open(Options::new(machine)).await.unwrap(), notes: 0, _folder: folder }
    }

    pub async fn collected(&mut self) -> Option<i64> {
        let subject = Tag::from(format!("policy:P{}", self.notes + 1));
        self.office
            .act(Act { subject: &subject, seen: None, action: &Action::named("note"), reason: "Rang" })
            .await
            .ok()?;
        self.notes += 1;
        let totals = self.office.store().totals().await.ok()?;
        Some(
            totals
                .iter()
                .filter(|total| total.bucket.state == owed_core::engine::store::State::Paid)
                .map(|total| total.count)
                .sum(),
        )
    }

    /// With `hurry`, a standstill moves the clock on to when lost requests are looked up and tried again.
    pub async fn until_collected(&mut self, wanted: i64, hurry: bool) {
        let (mut last, mut progressed, mut hurried) = (None, Instant::now(), Instant::now());
        while last < Some(wanted) {
            assert!(progressed.elapsed() < Duration::from_secs(180), "stuck at {last:?} of {wanted}");
            tokio::time::sleep(Duration::from_millis(200)).await;
            let now = self.collected().await;
            if now > last {
                (last, progressed) = (now, Instant::now());
            } else if hurry && progressed.max(hurried).elapsed() > Duration::from_secs(5) {
                self.office.move_clock(TimeDelta::minutes(70)).await.unwrap();
                hurried = Instant::now();
            }
        }
    }
}

/// Gives the time at which the run is due.
pub fn team_with_a_run(owner: &Owed, policies: i64) -> chrono::DateTime<Utc> {
    let due = (Utc::now() + Months::new(2))
        .with_day(1)
        .unwrap()
        .date_naive()
        .and_hms_opt(7, 0, 0)
        .unwrap()
        .and_utc();
    let rows: String =
        (1..=policies).map(|n| format!("P{n},Ada Example,85.00,2020-01-01,gateway\n")).collect();
    let book = owner.file("book.csv", format!("policy_id,holder,premium,starts_on,rail\n{rows}"));
    owner.ok(&["init", "--rehearsal"]);
    owner.ok(&["settings", "set", "time-zone", "UTC"]);
    owner.ok(&["policies", "import", book.to_str().unwrap()]);
    owner.ok(&["runs", "schedule", "--from", &due.format("%Y-%m").to_string(), "--day", "1"]);
    owner.ok(&["users", "add", "worker:worker", "ada:admin,worker", "ben:staff"]);
    due
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_policy_is_charged_once_though_workers_are_killed_and_the_server_crashes() {
    let (cluster, gateway) = (Cluster::start(), FakeGateway::start());
    let url = |login| cluster.url(login, "owed");
    let owner = as_member(&url("postgres"), &[]).await;
    let due = team_with_a_run(&owner, POLICIES);
    let server = as_member(&url("worker"), &gateway.environment()).await;
    let mut workers = [server.worker(), server.worker(), server.worker()];
    let (mut ada, mut ben) = (Desktop::open(url("ada")).await, Desktop::open(url("ben")).await);
    let (in_her_desktop, forever) = (ada.office.worker().unwrap(), Default::default());
    tokio::spawn(async move { in_her_desktop.until(&forever).await });

    gateway.set_latency(Duration::from_millis(20));
    ada.office.move_clock(due - Utc::now()).await.unwrap();
    ben.until_collected(POLICIES / 10, false).await;
    workers[0] = server.worker();
    ada.until_collected(POLICIES / 4, false).await;
    cluster.crash();
    assert_eq!(ben.collected().await, None);
    eventually("a worker says that it is cut off", || healthz(&workers[1]).starts_with("503"));
    assert!(gateway.moved(Kind::Charge).len() < POLICIES as usize, "the crash came after the run");
    cluster.start_again();
    ben.until_collected(POLICIES / 2, false).await;
    workers[2] = server.worker();
    ada.until_collected(POLICIES, true).await;

    let charged = gateway.moved(Kind::Charge);
    let policies: HashSet<_> = charged.iter().map(|charge| &charge.policy_id).collect();
    assert_eq!((charged.len() as i64, policies.len() as i64), (POLICIES, POLICIES));
    assert_eq!(ben.collected().await, Some(POLICIES));
    eventually("every worker is well again", || {
        workers.iter().all(|worker| healthz(worker).starts_with("200"))
    });
    workers.into_iter().for_each(terminate);
    let dashboard = owner.json(&["dashboard"]);
    assert_eq!(
        (&dashboard["premiumsNotCollected"]["count"], &dashboard["needsAttention"]["count"]),
        (&0.into(), &0.into())
    );
    owner.ok(&["verify"]);
}

#[tokio::test]
async fn a_claim_is_put_right_and_approved_for_a_stated_account_and_amount() {
    let (owed, ada) = (Owed::rehearsal(Database::Postgres, &[]).await, scratch_login("ada"));
    let iban = "NL91ABNA0417164300";
    let rows = ["C1", "C2"].map(|id| format!("{id},P-1001,8000,Other Payee Ltd,{iban}\n")).concat();
    owed.file("claims.csv", format!("claim_id,policy_id,amount,holder,iban\n{rows}"));
    owed.ok(&["policies", "import", EXAMPLE_BOOK]);
    owed.ok(&["claims", "import", "claims.csv"]);
    owed.ok(&["claims", "correct", "C1", "--amount", "800", "--reason", "A zero too many"]);
    owed.ok(&["claims", "withdraw", "C2", "--reason", "Entered twice"]);
    owed.ok(&["work", "--once"]);

    owed.ok(&["users", "add", &ada, "--role", "supervisor"]);
    let reset = owed.json(&["users", "reset-password", &ada]);
    let url = &owed.environment.iter().find(|(name, _)| *name == "OWED_DATABASE_URL").unwrap().1;
    let hers = as_member(&as_login(url, &ada, reset["password"].as_str()), &[]).await;
    let approve = ["cases", "approve", "C1", "--reason", "Invoice seen"];
    assert!(hers.refused(&approve, "ApprovalNotStated").contains("800.00 EUR to Other Payee Ltd"));
    hers.refused(&[&approve[..], &["--amount", "8000", "--iban", iban]].concat(), "ApprovalDiffers");
    hers.ok(&[&approve[..], &["--amount", "800", "--iban", iban]].concat());
    assert_eq!(owed.story("C1").last().unwrap(), "PayoutApproved");
    assert_eq!(owed.story("C2"), ["ClaimApproved", "ClaimWithdrawn"]);
    assert_eq!(owed.ok(&["erase", "--delete-copies"]).trim(), "Copies deleted: 0.");
}
