//! Two people for the risky things.

use super::*;
use owed_core::{
    domain::{Correction, Record},
    engine::{Decision, Executor, Facts, Family, store::State},
    payments::{TransferEvent, TransferFacts},
    slices::policies::PolicyChange,
};
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status};

const REFUND: &str = "payout-refund-P1-2027-01";
const THIRD_IBAN: &str = "GB82WEST12345698765432";

struct Team {
    gateway: FakeGateway,
    owner: Scratch,
    worker: Person,
    ada: Person,
    ben: Person,
}

impl Team {
    /// Two supervisors and a worker, before the run that collects P1.
    async fn new() -> Self {
        let gateway = FakeGateway::start();
        let owner = Scratch::new(Database::Postgres, &gateway.environment()).await;
        owner.issue(&["P1"]).await;
        let worker = join(&owner, "worker", &[Role::Worker]).await;
        let (ada, ben) =
            (join(&owner, "ada", &[Role::Supervisor]).await, join(&owner, "ben", &[Role::Supervisor]).await);
        Self { gateway, owner, worker, ada, ben }
    }

    async fn collect(&self) {
        self.owner.clock.set(at("2027-01-01T06:00:00Z"));
        self.worker.work_once().await.unwrap();
    }

    /// Where a row stands once the worker has done all it can.
    async fn after_work(&self, id: &str) -> (State, Option<String>) {
        self.worker.work_once().await.unwrap();
        let row = self.owner.row(&subject(id)).await.unwrap();
        (row.state, row.reason)
    }

    fn paid_to(&self) -> Vec<(String, i64)> {
        self.gateway
            .moved(Kind::Payout)
            .into_iter()
            .map(|paid| (paid.iban.unwrap(), paid.amount_cents))
            .collect()
    }
}

fn waits(reason: &str) -> (State, Option<String>) {
    (State::AwaitingApproval, Some(reason.into()))
}

fn account(iban: &str) -> Correction {
    Correction { iban: Some(iban.into()), ..Correction::default() }
}

fn retry_to(iban: &str) -> Action {
    Action::retry(Some(account(iban)), false)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_later_change_by_another_does_not_let_the_first_approve_their_own_account() {
    let team = Team::new().await;
    let card = Correction { stripe_customer: Some("cus_1".into()), ..Correction::default() };
    for (who, correction) in [(&*team.ada, account(OTHER_IBAN)), (&*team.owner, card)] {
        let change = PolicyChange::Correct { correction: correction.into() };
        who.change_policy(&policy("P1"), None, &change, "By phone").await.unwrap();
    }
    team.collect().await;
    team.owner.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    let (subject, action) = (&subject(REFUND), &Action::named("approve"));
    let approval = || owed_core::slice::Act { subject, seen: None, action, reason: "Checked" };
    assert!(team.ada.act(approval()).await.unwrap_err().is_refusal());
    team.ben.act(approval()).await.unwrap();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_ordinary_refund_needs_nobody() {
    let team = Team::new().await;
    team.collect().await;
    team.ada.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(team.after_work(REFUND).await.0, State::Paid);
    assert_eq!(team.paid_to(), [(IBAN.into(), 8500)]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_approval_covers_just_the_account_that_was_corrected_on_the_case() {
    let team = Team::new().await;
    team.collect().await;
    team.gateway.script(Kind::Payout, "P1", [Reply::Is(Status::Rejected("account_closed")); 2]);
    team.ada.cancel_policy(&policy("P1"), None, "").await.unwrap();
    team.after_work(REFUND).await;
    act(&team.ada, REFUND, retry_to(OTHER_IBAN)).await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    assert_eq!(code(act(&team.ada, REFUND, Action::named("approve")).await), "SecondPersonRequired");
    let as_it_is = Action::retry(None, false);
    assert_eq!(code(act(&team.ada, REFUND, as_it_is).await), "AwaitsApproval");
    act(&team.ben, REFUND, Action::named("approve")).await.unwrap();
    assert_eq!(team.after_work(REFUND).await.1.unwrap(), "account_closed");

    act(&team.ben, REFUND, retry_to(THIRD_IBAN)).await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    assert_eq!(code(act(&team.ben, REFUND, Action::named("approve")).await), "SecondPersonRequired");
    assert_eq!(team.paid_to(), []);
    act(&team.owner, REFUND, Action::named("approve")).await.unwrap();
    team.after_work(REFUND).await;
    assert_eq!(team.paid_to(), [(THIRD_IBAN.into(), 8500)]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_account_changed_on_the_policy_page_needs_another_than_who_changed_it() {
    let team = Team::new().await;
    let change = PolicyChange::Correct { correction: account(OTHER_IBAN).into() };
    team.ada.change_policy(&policy("P1"), None, &change, "New bank").await.unwrap();
    team.collect().await;
    team.owner.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    assert_eq!(code(act(&team.ada, REFUND, Action::named("approve")).await), "SecondPersonRequired");
    act(&team.ben, REFUND, Action::named("approve")).await.unwrap();
    team.after_work(REFUND).await;
    assert_eq!(team.paid_to(), [(OTHER_IBAN.into(), 8500)]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_account_changed_by_an_import_needs_another_than_who_imported_it() {
    let team = Team::new().await;
    let book = team.owner.options().machine.data_dir().join("book.csv");
    let rows =
        format!("policy_id,holder,premium,starts_on,iban\nP1,Ada Example,85.00,2027-01-01,{OTHER_IBAN}\n");
    std::fs::write(&book, rows).unwrap();
    team.owner.import_policies(&book, &Default::default(), &|_, _| ()).await.unwrap();
    team.collect().await;
    team.ada.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    assert_eq!(code(act(&team.owner, REFUND, Action::named("approve")).await), "SecondPersonRequired");
    assert_eq!(team.paid_to(), []);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_payout_above_the_limit_waits_and_a_declined_one_cannot_be_retried_past_it() {
    let team = Team::new().await;
    let payout = "payout-payback-P1-2027-01-1";
    team.owner.set_setting("approvals.above", "50").await.unwrap();
    team.collect().await;
    act(&team.ada, "collection-P1-2027-01", Action { amount_cents: Some(5001), ..Action::named("pay-back") })
        .await
        .unwrap();
    assert_eq!(team.after_work(payout).await, waits("approval_large_amount"));
    assert_eq!(code(act(&team.ada, payout, Action::named("approve")).await), "SecondPersonRequired");
    act(&team.ben, payout, Action::named("decline")).await.unwrap();
    act(&team.ada, payout, Action::retry(None, false)).await.unwrap();
    assert_eq!(team.after_work(payout).await, waits("approval_large_amount"));
    assert_eq!(team.paid_to(), []);
    act(&team.ben, payout, Action::named("approve")).await.unwrap();
    team.after_work(payout).await;
    assert_eq!(team.paid_to(), [(IBAN.into(), 5001)]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_write_off_waits_for_another_supervisor() {
    let team = Team::new().await;
    let (premium, write_off) = ("collection-P1-2027-01", Action::named("write-off"));
    team.gateway.reply_to_all(Reply::Is(Status::Rejected("account_closed")));
    team.collect().await;
    act(&team.ada, premium, write_off.clone()).await.unwrap();
    assert_eq!(team.after_work(premium).await, waits("approval_write_off"));
    assert_eq!(code(act(&team.ada, premium, write_off.clone()).await), "AwaitsApproval");
    assert_eq!(code(act(&team.ada, premium, Action::named("approve")).await), "SecondPersonRequired");
    act(&team.ben, premium, Action::named("decline")).await.unwrap();
    assert_eq!(team.after_work(premium).await.1.unwrap(), "account_closed");
    act(&team.ben, premium, write_off).await.unwrap();
    act(&team.ada, premium, Action::named("approve")).await.unwrap();
    assert_eq!(team.after_work(premium).await.0, State::WrittenOff);
}

/// As psql could: events that the role may record, but that no command would.
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_worker_believes_neither_that_an_account_is_unchanged_nor_an_approval_of_one_s_own() {
    let team = Team::new().await;
    team.collect().await;
    team.ada.cancel_policy(&policy("P1"), None, "").await.unwrap();
    team.gateway.script(Kind::Payout, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    team.after_work(REFUND).await;
    let store = team.ada.store();
    let by_hand = Executor::new(store.clone(), team.owner.clock.clone(), store.actor().await.unwrap());
    let (refund, person) = (subject(REFUND), account(OTHER_IBAN).applied_to(&Default::default()).unwrap());
    let correct = |facts: &Facts| {
        let corrected = TransferEvent::AccountCorrected { account_changed: false }.on(&refund);
        Decision::record([
            corrected.with(Record::person(person.clone())),
            TransferEvent::Retried { at: facts.now }.on(&refund),
        ])
    };
    by_hand.execute(correct).await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    let approve = |facts: &Facts| {
        let account = facts.transfer(&refund)?.account.unwrap();
        Decision::record([TransferEvent::Approved { account, amount_cents: 8500, at: facts.now }.on(&refund)])
    };
    by_hand.execute(approve).await.unwrap();
    assert_eq!(team.after_work(REFUND).await, waits("approval_changed_account"));
    assert_eq!(team.paid_to(), []);
}
