//! Nobody alone can send money to an account of their choosing.

use super::*;
use crate::verify::verified;
use owed_core::{
    domain::{Correction, PolicyEvent},
    engine::{CaseEvent, Decision, Event, Executor, Facts, Family, store::State},
    payments::{COLLECTING, TransferEvent},
    slices::{claims::NewClaim, policies::book::NewPolicy},
    views::verify::Breach,
};

struct Team {
    owner: Scratch,
    staff: Person,
    supervisor: Person,
}

/// The owner has brought in P1 and P2, which share an account.
async fn team() -> Team {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["P1", "P2"]).await;
    let (staff, supervisor) =
        (join(&owner, "sam", &[Role::Staff]).await, join(&owner, "ada", &[Role::Supervisor]).await);
    Team { owner, staff, supervisor }
}

async fn claim(office: &Office, id: &str, policy: &str, amount: &str, iban: &str) {
    let [claim_id, policy_id, amount, holder, iban] =
        [id, policy, amount, "Other Payee Ltd", iban].map(String::from);
    let form = NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() };
    office.enter_claim(&form).await.unwrap();
}

/// As psql could: an event that the role may record, but that no command would.
async fn by_hand(office: &Office, event: Event) -> Result<()> {
    let (store, clock) = (office.store().clone(), office.options().clock.clone());
    let executor = Executor::new(store, clock, office.store().actor().await?);
    executor.execute(|_: &Facts| Decision::record([event.clone()])).await
}

impl Team {
    /// "paid", or why it waits, once the worker has done all it can.
    async fn outcome(&self, payout: &str) -> String {
        self.owner.work_once().await.unwrap();
        let row = self.owner.row(&subject(&format!("payout-{payout}"))).await.unwrap();
        row.reason.unwrap_or(row.state.to_string())
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_account_that_was_typed_counts_as_changed() {
    let team = team().await;
    let form = NewPolicy {
        id: "P3".into(),
        holder: "Ben Sample".into(),
        premium: "10.00".into(),
        starts_on: "2027-01-01".parse().ok(),
        account: Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() },
        ..NewPolicy::default()
    };
    team.supervisor.issue_policy(&form).await.unwrap();
    claim(&team.staff, "C1", "P3", "50", OTHER_IBAN).await;
    assert_eq!(team.outcome("claim-C1").await, "approval_changed_account");
    assert_eq!(
        code(act(&team.supervisor, "payout-claim-C1", Action::named("approve")).await),
        "SecondPersonRequired"
    );
    act(&team.owner, "payout-claim-C1", Action::named("approve")).await.unwrap();
    assert_eq!(team.outcome("claim-C1").await, "paid");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn who_imported_an_account_cannot_send_a_claim_to_it_but_can_give_a_premium_back() {
    let team = team().await;
    claim(&team.owner, "C1", "P1", "50", IBAN).await;
    claim(&team.staff, "C2", "P1", "50", IBAN).await;
    assert_eq!(team.outcome("claim-C1").await, "approval_own_account");
    assert_eq!(team.outcome("claim-C2").await, "paid");
    team.owner.work_at("2027-01-01T06:00:00Z").await;
    team.owner.cancel_policy(&policy("P2"), None, "").await.unwrap();
    assert_eq!(team.outcome("refund-P2-2027-01").await, "paid");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_limit_is_on_what_one_account_gets_in_thirty_days_whatever_its_policies() {
    let team = team().await;
    for (id, policy) in [("C1", "P1"), ("C2", "P2"), ("C3", "P2")] {
        claim(&team.staff, id, policy, "2500", IBAN).await;
    }
    let mut outcomes = Vec::new();
    for id in ["claim-C1", "claim-C2", "claim-C3"] {
        outcomes.push(team.outcome(id).await);
    }
    outcomes.sort();
    assert_eq!(outcomes, ["approval_large_amount", "paid", "paid"]);

    team.owner.clock.set(at("2027-01-19T11:00:00Z"));
    claim(&team.staff, "C4", "P1", "0.01", IBAN).await;
    assert_eq!(team.outcome("claim-C4").await, "approval_large_amount");
    team.owner.clock.set(at("2027-01-19T13:00:00Z"));
    claim(&team.staff, "C5", "P1", "5000", IBAN).await;
    assert_eq!(team.outcome("claim-C5").await, "paid");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn another_currency_than_the_policy_s_has_only_the_limit_that_names_it() {
    let team = team().await;
    assert_eq!(code(team.owner.set_setting("approvals.above", "5,000").await), "InvalidSetting");
    team.owner.set_setting("approvals.above", "5000, 800000 jpy").await.unwrap();
    let large = "approval_large_amount";
    for (id, amount, outcome) in
        [("C1", "5000", "paid"), ("C2", "800000 JPY", "paid"), ("C3", "1 JPY", large), ("C4", "1 USD", large)]
    {
        claim(&team.staff, id, "P1", amount, IBAN).await;
        assert_eq!(team.outcome(&format!("claim-{id}")).await, outcome, "{amount}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_notice_that_is_dated_back_more_than_three_weeks_needs_a_second_person() {
    let team = team().await;
    team.owner.issue(&["P3"]).await;
    team.owner.work_at("2027-01-01T06:00:00Z").await;
    team.owner.work_at("2027-02-10T06:00:00Z").await;
    team.staff.cancel_policy(&policy("P1"), "2027-01-20".parse().ok(), "").await.unwrap();
    team.supervisor.cancel_policy(&policy("P2"), "2027-01-19".parse().ok(), "").await.unwrap();
    assert_eq!(team.outcome("refund-P1-2027-01").await, "paid");
    let refund = "payout-refund-P2-2027-01";
    assert_eq!(team.outcome("refund-P2-2027-01").await, "approval_late_notice");
    assert_eq!(code(act(&team.supervisor, refund, Action::named("approve")).await), "SecondPersonRequired");
    act(&team.owner, refund, Action::named("approve")).await.unwrap();
    assert_eq!(team.outcome("refund-P2-2027-01").await, "paid");

    let at = at("2027-02-10T06:00:00Z");
    let too_late =
        PolicyEvent::PolicyCancelledInCoolingOff { received_on: at.date_naive(), at, refund_late_at: at };
    by_hand(&team.staff, too_late.on(&policy("P3").tag())).await.unwrap();
    assert_eq!(team.outcome("refund-P3-2027-01").await, "approval_late_notice");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn staff_close_nothing_that_awaits_approval() {
    let team = team().await;
    let (payout, premium) = ("payout-claim-C1", "collection-P1-2027-01");
    claim(&team.staff, "C1", "P1", "8000", IBAN).await;
    team.owner.pause(COLLECTING, true, "").await.unwrap();
    team.owner.work_at("2027-01-01T06:00:00Z").await;
    act(&team.supervisor, premium, Action::named("write-off")).await.unwrap();
    for id in [payout, premium] {
        assert_eq!(code(act(&team.staff, id, Action::named("settle")).await), "AwaitsApproval");
        let settled = TransferEvent::SettledElsewhere {}.on(&subject(id));
        assert_eq!(code(by_hand(&team.staff, settled).await), "NotAllowed");
    }
    assert_eq!(code(act(&team.staff, premium, Action::named("withdraw")).await), "AwaitsApproval");
    let withdrawn = TransferEvent::ClaimWithdrawn {}.on(&subject(payout));
    assert_eq!(code(by_hand(&team.staff, withdrawn).await), "NotAllowed");
    for id in [payout, premium] {
        assert_eq!(team.owner.row(&subject(id)).await.unwrap().state, State::AwaitingApproval);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_approval_states_the_account_and_amount_that_it_is_for() {
    let (team, payout) = (team().await, subject("payout-claim-C1"));
    claim(&team.staff, "C1", "P1", "8000", IBAN).await;
    team.outcome("claim-C1").await;
    let approve = async |amount: Option<&str>, iban: Option<&str>| {
        team.supervisor.approve(&payout, amount, iban, "Checked").await
    };
    let unstated = approve(None, None).await.unwrap_err();
    assert_eq!(unstated.code, "ApprovalNotStated");
    assert!(unstated.message.contains(&format!("8000.00 EUR to Other Payee Ltd, {IBAN}")), "{unstated}");
    assert_eq!(code(approve(Some("8000"), None).await), "ApprovalNotStated");
    assert_eq!(code(approve(Some("800"), Some(IBAN)).await), "ApprovalDiffers");

    let correction = Some(Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() });
    act(&team.staff, "payout-claim-C1", Action::retry(correction, false)).await.unwrap();
    team.outcome("claim-C1").await;
    assert_eq!(code(approve(Some("8000"), Some(IBAN)).await), "ApprovalDiffers");
    approve(Some("8000.00"), Some(OTHER_IBAN)).await.unwrap();
    assert_eq!(team.outcome("claim-C1").await, "paid");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_closing_on_what_is_no_case_is_refused_by_the_database_and_found_by_verify() {
    let team = team().await;
    let settled = CaseEvent::CaseSettledElsewhere {}.on(&policy("P1").tag());
    let on = |subject: &str| Event::raw("CaseSettledElsewhere", subject.into(), Vec::new(), "{}".into());
    assert!(by_hand(&team.staff, settled.clone()).await.unwrap_err().message.contains("is no case"));
    let mut on_a_run = on("run:2027-01");
    on_a_run.by = settled.by;
    assert!(by_hand(&team.staff, on_a_run.clone()).await.unwrap_err().message.contains("belongs to a"));

    for (event, words) in [(on_a_run, "does not belong there"), (settled, "while it was no case")] {
        let office = Scratch::new(Database::Sqlite, &[]).await;
        office.issue(&["P1"]).await;
        by_hand(&office, event).await.unwrap();
        let finding = verified(&office).await.finding.unwrap();
        assert!(finding.breach == Breach::Unexplained && finding.message.contains(words), "{finding:?}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_closing_that_came_before_a_cancellation_does_not_close_its_refund() {
    let team = team().await;
    team.owner.work_at("2027-01-01T06:00:00Z").await;
    let unguard = "CREATE OR REPLACE FUNCTION admit_closing(closing text, subject text, held text[]) RETURNS void \
                   LANGUAGE plpgsql AS 'BEGIN END'";
    team.owner.store().database().write().await.unwrap().execute(unguard, &[]).await.unwrap();
    by_hand(&team.staff, CaseEvent::CaseSettledElsewhere {}.on(&policy("P1").tag())).await.unwrap();
    team.staff.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(team.outcome("refund-P1-2027-01").await, "paid");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_payout_that_is_with_the_bank_is_not_sent_again_and_again_on_one_person_s_word() {
    let owner = crate::recovery::with_a_bank(Database::Postgres, &[("P1", "Ada Example", IBAN)]).await;
    let (staff, supervisor) =
        (join(&owner, "sam", &[Role::Staff]).await, join(&owner, "ada", &[Role::Supervisor]).await);
    let (team, payout) = (Team { owner, staff, supervisor }, subject("payout-claim-C1"));
    let retried = TransferEvent::Retried { at: at("2026-12-20T12:00:00Z") }.on(&payout);
    claim(&team.staff, "C1", "P1", "3000", IBAN).await;
    assert_eq!(team.outcome("claim-C1").await, "pending");
    by_hand(&team.staff, retried.clone()).await.unwrap();
    assert_eq!(team.outcome("claim-C1").await, owed_core::domain::NO_PROVIDER_RESULT);

    for attempt in 1..=2 {
        by_hand(&team.staff, TransferEvent::StatedNotPaid { attempt }.on(&payout)).await.unwrap();
        by_hand(&team.staff, retried.clone()).await.unwrap();
        assert_eq!(team.outcome("claim-C1").await, "approval_large_amount");
        act(&team.supervisor, "payout-claim-C1", Action::named("approve")).await.unwrap();
        assert_eq!(team.outcome("claim-C1").await, "pending");
    }
}
