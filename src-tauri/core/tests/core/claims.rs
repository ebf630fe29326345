//! A claim is paid once, for what was approved.

use crate::support::*;
use owed_core::{
    domain::Correction,
    engine::{Result, Role, store::State},
    sheets::{ImportOptions, ImportOutcome},
    slice::{Act, Action, Office},
    slices::claims::{ClaimsReport, NewClaim},
};

on_both_databases!(
    a_claim_is_paid_once_however_often_it_is_imported,
    the_same_id_with_other_facts_is_refused_and_holds_back_the_file,
    a_claim_is_no_refund,
    a_claim_is_corrected_or_withdrawn_until_it_has_left,
    a_bank_file_that_has_not_left_follows_its_claims,
);

async fn import(office: &Office, rows: &[String]) -> ClaimsReport {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), format!("claim_id,policy_id,amount,holder,iban\n{}", rows.join("\n")))
        .unwrap();
    office.import_claims(file.path(), &ImportOptions::default(), &|_, _| ()).await.unwrap()
}

fn form(id: &str, amount: &str, iban: &str) -> NewClaim {
    let [claim_id, policy_id, amount, holder, iban] =
        [id, "P1", amount, "Ada Example", iban].map(String::from);
    NewClaim { claim_id, policy_id, amount, holder, iban, ..NewClaim::default() }
}

async fn a_claim_is_paid_once_however_often_it_is_imported(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1"]).await;
    let rows = [format!("C1,P1,1200.50,Ada Example,{IBAN}")];
    assert_eq!(import(&office, &rows).await.new.amounts(), "1200.50 EUR");
    office.work_once().await.unwrap();
    let again = import(&office, &rows).await;
    assert_eq!((again.new.count, again.unchanged), (0, 1));
    office.enter_claim(&form("C1", "1.200,50", IBAN)).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(office.story("payout-claim-C1").await, ["ClaimApproved", "PayoutRequested", "PayoutPaid"]);
    assert!(office.story("P1").await.contains(&"ClaimApproved".into()));
}

async fn the_same_id_with_other_facts_is_refused_and_holds_back_the_file(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1", "P2"]).await;
    for id in ["C1", "C2", "C3", "004"] {
        office.enter_claim(&form(id, "100", IBAN)).await.unwrap();
    }
    let rows = ["C1,P1,101", "C2,P1,100", "C3,P2,100", "4,P1,100", "C5,P9,100", "C6,P1,0", "C7,P1,100"];
    let account = |row: &str| if row.starts_with("C2") { OTHER_IBAN } else { IBAN };
    let report = import(&office, &rows.map(|row| format!("{row},Ada,{}", account(row)))).await;
    let causes = [
        "another amount",
        "another account",
        "another policy",
        "known claim \"004\"",
        "no policy",
        "above zero",
    ];
    assert_eq!((report.outcome, report.refused.faults.len()), (ImportOutcome::Refused, causes.len()));
    for (fault, cause) in report.refused.faults.iter().zip(causes) {
        assert!(fault.cause.contains(cause), "{fault}");
    }
    assert_eq!(office.subject("payout-claim-C7").await.unwrap_err().code, "UnknownId");
}

async fn a_claim_is_no_refund(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1"]).await;
    office.enter_claim(&form("C1", "500", IBAN)).await.unwrap();
    office.work_at("2027-01-02T12:00:00Z").await;
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_once().await.unwrap();
    let refund = office.row(&subject("payout-refund-P1-2027-01")).await.unwrap();
    assert_eq!((refund.state, refund.amount_cents), (State::Paid, 8500));
}

#[tokio::test]
async fn on_a_team_a_large_claim_or_one_to_another_account_waits_for_a_second_person() {
    let office = Scratch::new(Database::Postgres, &[]).await;
    office.issue(&["P1"]).await;
    let large = office.enter_claim(&form("C1", "5000.01", IBAN)).await.unwrap();
    let elsewhere = office.enter_claim(&form("C2", "10", OTHER_IBAN)).await.unwrap();
    office.work_once().await.unwrap();
    for (subject, reason) in [(&large, "approval_large_amount"), (&elsewhere, "approval_changed_account")] {
        assert_eq!(office.row(subject).await.unwrap().reason.unwrap(), reason);
        let approval = Act { subject, seen: None, action: &Action::named("approve"), reason: "Mine" };
        assert_eq!(office.act(approval).await.unwrap_err().code, "SecondPersonRequired");
    }

    // The file as it first came still passes once a person has corrected the account.
    let correction = Some(Correction { iban: Some(IBAN.into()), ..Correction::default() });
    let action = &Action::retry(correction, false);
    office.act(Act { subject: &elsewhere, seen: None, action, reason: "Wrong account" }).await.unwrap();
    assert_eq!(import(&office, &[format!("C2,P1,10,Ada,{OTHER_IBAN}")]).await.unchanged, 1);
}

async fn act(office: &Office, claim: &str, action: Action) -> Result<()> {
    let subject = &subject(&format!("payout-claim-{claim}"));
    office.act(Act { subject, seen: None, action: &action, reason: "A slip" }).await
}

fn correct_to(cents: i64, iban: &str) -> Action {
    let account = Correction { iban: Some(iban.into()), ..Correction::default() };
    Action { amount_cents: Some(cents), account: Some(account), ..Action::named("correct-claim") }
}

async fn standing(office: &Office, claim: &str) -> (State, i64) {
    office.work_once().await.unwrap();
    let row = office.row(&subject(&format!("payout-claim-{claim}"))).await.unwrap();
    (row.state, row.amount_cents)
}

async fn a_claim_is_corrected_or_withdrawn_until_it_has_left(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.set_setting("approvals", "off").await.unwrap();
    office.issue(&["P1"]).await;
    let rows = ["C1", "C2"].map(|id| format!("{id},P1,8000,Ada Example,{IBAN}"));
    import(&office, &rows).await;
    assert_eq!(act(&office, "C1", correct_to(800_000, IBAN)).await.unwrap_err().code, "ClaimUnchanged");
    act(&office, "C1", correct_to(80_000, IBAN)).await.unwrap();
    act(&office, "C2", Action::named("withdraw-claim")).await.unwrap();
    assert_eq!(import(&office, &rows).await.unchanged, 2);
    assert_eq!(import(&office, &[rows[0].replace(",8000,", ",800,")]).await.unchanged, 1);
    assert_eq!(standing(&office, "C1").await, (State::Paid, 80_000));
    assert_eq!(standing(&office, "C2").await, (State::Withdrawn, 800_000));
    for claim in ["C1", "C2"] {
        assert_eq!(act(&office, claim, correct_to(1, IBAN)).await.unwrap_err().code, "ClaimClosed");
    }
    assert_eq!(crate::verify::verified(&office).await.finding, None);
}

async fn a_bank_file_that_has_not_left_follows_its_claims(database: Database) {
    let office = crate::recovery::with_a_bank(database, &[("P1", "Ada Example", IBAN)]).await;
    office.set_setting("approvals", "off").await.unwrap();
    let use_outbox = owed_core::rails::sepa::settings::USE_OUTBOX.key;
    office.set_setting(use_outbox, "off").await.unwrap();
    for id in ["C1", "C2", "C3"] {
        office.enter_claim(&form(id, "8000", IBAN)).await.unwrap();
    }
    assert_eq!(standing(&office, "C1").await, (State::Pending, 800_000));
    act(&office, "C1", correct_to(80_000, IBAN)).await.unwrap();
    act(&office, "C2", Action::named("withdraw-claim")).await.unwrap();

    office.set_setting(use_outbox, "on").await.unwrap();
    assert_eq!(standing(&office, "C1").await, (State::Pending, 80_000));
    assert_eq!(standing(&office, "C2").await.0, State::Withdrawn);
    let sent = owed_testkit::bank::empty_outbox(&office.bank_folders().await.unwrap().outbox.unwrap());
    assert_eq!(sent.iter().map(|file| file.first("CtrlSum")).collect::<Vec<_>>(), ["8800.00"]);
    assert_eq!(act(&office, "C3", Action::named("withdraw-claim")).await.unwrap_err().code, "ClaimHasLeft");
    assert_eq!(crate::verify::verified(&office).await.finding, None);
}

#[tokio::test]
async fn on_a_team_a_corrected_claim_needs_approval_anew() {
    let owner = Scratch::new(Database::Postgres, &[]).await;
    owner.issue(&["P1"]).await;
    let staff = crate::team::join(&owner, "sam", &[Role::Staff]).await;
    staff.enter_claim(&form("C1", "8000", IBAN)).await.unwrap();
    owner.work_once().await.unwrap();
    assert_eq!(
        act(&staff, "C1", Action::named("withdraw-claim")).await.unwrap_err().code,
        "ClaimAwaitsApproval"
    );
    act(&owner, "C1", Action::named("approve")).await.unwrap();
    act(&staff, "C1", correct_to(80_000, IBAN)).await.unwrap();
    assert_eq!(standing(&owner, "C1").await, (State::AwaitingApproval, 80_000));
    act(&owner, "C1", Action::named("approve")).await.unwrap();
    assert_eq!(standing(&owner, "C1").await, (State::Paid, 80_000));
}
