//! A worker's login may import, and is no way for one person to send money to an account of their choosing.

use super::*;
use crate::team::{Person, join};
use owed_core::{
    domain::{self, PolicyEvent, Record, Terms},
    engine::{Decision, Executor, Facts, Family, Money, Role},
    slices::claims::NewClaim,
};

fn claims(id: &str, policy: &str, iban: &str) -> String {
    format!("claim_id,policy_id,amount,holder,iban\n{id},{policy},80.00,Ada Example,{iban}\n")
}

/// "paid", or why it waits.
async fn outcome(worker: &Person, claim: &str) -> String {
    worker.work_once().await.unwrap();
    let row = worker.row(&subject(&format!("payout-claim-{claim}"))).await.unwrap();
    row.reason.unwrap_or(row.state.to_string())
}

async fn enter_claim(office: &Office, id: &str, policy: &str) {
    let [claim_id, policy_id, amount, holder, iban] =
        [id, policy, "80", "Sam Sample", OTHER_IBAN].map(String::from);
    office
        .enter_claim(&NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() })
        .await
        .unwrap();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_account_that_a_worker_brought_in_needs_a_second_person() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["P1"]).await;
    let (worker, staff) =
        (join(&owner, "worker", &[Role::Worker]).await, join(&owner, "sam", &[Role::Staff]).await);
    feed(&worker, "claims-1.csv", claims("C1", "P1", IBAN)).await;
    assert_eq!(outcome(&worker, "C1").await, "paid");

    let rows = format!(
        "policy_id,holder,premium,starts_on,iban\nP1,,,,{OTHER_IBAN}\nP2,Sam Sample,5,2027-01-01,{OTHER_IBAN}\n"
    );
    put(&worker, "policies.csv", rows);
    put(&worker, "claims-2.csv", claims("C2", "P1", OTHER_IBAN));
    feed(&worker, "claims-3.csv", claims("C3", "P2", OTHER_IBAN)).await;
    enter_claim(&staff, "C4", "P2").await;
    assert_eq!(outcome(&worker, "C2").await, "approval_changed_account");
    assert_eq!(outcome(&worker, "C3").await, "approval_own_account");
    assert_eq!(outcome(&worker, "C4").await, "approval_fed_account");

    // As in psql, where the worker's login need not say that it is an automation.
    let by_hand =
        Executor::new(worker.store().clone(), owner.clock.clone(), worker.store().actor().await.unwrap());
    let terms = Terms::new(Money::eur(500), "2027-01-01".parse().unwrap());
    let person =
        domain::Person { holder: "Sam Sample".into(), iban: OTHER_IBAN.parse().ok(), ..Default::default() };
    let issued = PolicyEvent::PolicyIssued { terms, window_closes_at: None }.on(&policy("P3").tag());
    let issued = issued.with(Record::person(person));
    by_hand.execute(|_: &Facts| Decision::record([issued.clone()])).await.unwrap();
    enter_claim(&staff, "C5", "P3").await;
    assert_eq!(outcome(&worker, "C5").await, "approval_fed_account");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nobody_approves_what_their_own_login_fed_and_only_an_admin_overrules_a_check() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["P1"]).await;
    let sue = join(&owner, "sue", &[Role::Supervisor, Role::Worker]).await;
    feed(&sue, "claims.csv", claims("C1", "P1", OTHER_IBAN)).await;
    let payout = subject("payout-claim-C1");
    assert_eq!(act(&sue, &payout, "approve").await.unwrap_err().code, "SecondPersonRequired");
    act(&owner, &payout, "approve").await.unwrap();
    assert_eq!(outcome(&sue, "C1").await, "paid");

    feed(&sue, "changes.csv", "policy_id,premium\nP404,1\n").await;
    for action in ["import-anyway", "discard"] {
        assert_eq!(
            act(&sue, &named(&sue, "changes.csv").await, action).await.unwrap_err().code,
            "NotAllowed"
        );
    }
}

/// Each of these has reactions, and the worker must be allowed to record their events too.
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_worker_alone_can_import_every_kind_of_change() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    for (key, value) in
        [("creditor.name", "Example"), ("notices.from", "office@example.com"), ("notices", "on")]
    {
        owner.set_setting(key, value).await.unwrap();
    }
    let worker = join(&owner, "worker", &[Role::Worker]).await;
    feed(&worker, "day-1.csv", book(6)).await;
    owner.work_at("2027-01-01T06:00:00Z").await;
    owner.clock.set(at("2027-01-20T12:00:00Z"));
    let rows = "policy_id,holder,premium,starts_on,effective_from,ends_on,status,email,paid_until\n\
        P1,,20,,2027-01-01,,,,\nP2,,5,,2027-01-01,,,,\nP3,,,,,2027-01-10,,,\nP4,,,,,,lapsed,,\n\
        P5,New Name,,,,,,new@example.com,\nP6,,,2026-11-01,,,,,2026-11-30\nP7,Nils Sample,7,2027-01-15,,,,,\n";
    feed(&worker, "day-2.csv", rows).await;
    feed(&worker, "day-3.csv", "policy_id,status,ends_on\nP4,in_force,\nP3,,(none)\n").await;
    let request = "request_id,reference,wanted,from,email,received_on\nE1,P1,A report,Dr Example,";
    feed(&worker, "day-4.csv", format!("{request}dr@example.com,\n")).await;
    feed(&worker, "day-5.csv", format!("{request}doctor@example.com,2027-01-20\n")).await;
    assert_eq!(states(&worker).await, Vec::from_iter((1..=5).map(|day| format!("day-{day}.csv imported"))));
    crate::verify::verified(&owner).await;
}
