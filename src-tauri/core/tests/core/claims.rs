//! A claim is paid once, for what was approved.

use crate::support::*;
use owed_core::{
    domain::account::Correction,
    office::{Act, Action, Office},
    sheets::{ImportOptions, ImportOutcome},
    slices::claims::{ClaimsReport, NewClaim},
    store::State,
};

on_both_databases!(
    a_claim_is_paid_once_however_often_it_is_imported,
    the_same_id_with_other_facts_is_refused_and_holds_back_the_file,
    a_claim_is_no_refund,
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
        let approval = Act { subject, seen: None, action: &Action::Approve, reason: "Mine" };
        assert_eq!(office.act(approval).await.unwrap_err().code, "SecondPersonRequired");
    }

    // The file as it first came still passes once a person has corrected the account.
    let correction = Some(Correction { iban: Some(IBAN.into()), ..Correction::default() });
    let action = &Action::Retry { correction, not_paid: false };
    office.act(Act { subject: &elsewhere, seen: None, action, reason: "Wrong account" }).await.unwrap();
    assert_eq!(import(&office, &[format!("C2,P1,10,Ada,{OTHER_IBAN}")]).await.unchanged, 1);
}
