//! Money that moves by another way than the act on one row is shown and bound like it.

use super::*;
use owed_core::{
    engine::store::Filter, office::Selection, sheets::ImportOptions, slices::runs::STARTING_RUNS,
};

const QUIET: owed_core::slice::Progress = &|_, _| ();
const RETRY: Action = Action::named("retry");

async fn with_a_case(code: &'static str) -> (Scratch, FakeGateway) {
    let (office, gateway) = insurer(Database::Sqlite).await;
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Rejected(code))]);
    office.work_at("2027-01-01T06:00:00Z").await;
    (office, gateway)
}

#[tokio::test]
async fn an_act_on_many_rows_is_bound_to_their_accounts() {
    let (office, _gateway) = with_a_case("refused_by_customer").await;
    let plan =
        office.plan_bulk(&Selection::Matching { filter: Filter::cases() }, RETRY, QUIET).await.unwrap();
    confirmed(&office, correct(iban(OTHER_IBAN))).await;
    let report = office.act_in_bulk(&plan, "Agreed", QUIET, &Default::default()).await.unwrap();
    assert_eq!((report.done.count, report.refused.rows[0].1.code), (0, "PreviewChanged"));
}

#[tokio::test]
async fn resuming_automatic_starts_shows_the_run_that_is_due() {
    let (office, _gateway) = insurer(Database::Sqlite).await;
    confirmed(&office, Proposal::Pause { automation: STARTING_RUNS, paused: true }).await;
    office.work_at("2027-01-02T06:00:00Z").await;
    let form = Form::open(&office, Proposal::Pause { automation: STARTING_RUNS, paused: false }).await;
    assert_eq!(
        form.shows.remarks,
        ["The run of January 2027 is due at once. Premiums in it: 1, for 85.00 EUR."]
    );
    office.issue(&["P2"]).await;
    assert_eq!(form.send(false).await.unwrap_err().code, "PreviewChanged");
}

#[tokio::test]
async fn an_imported_claim_far_above_the_premiums_is_questioned() {
    let (office, _gateway) = insurer(Database::Sqlite).await;
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    let rows = format!("C1,P1,99999,Other Payee Ltd,{OTHER_IBAN}\nC2,P1,800,Other Payee Ltd,{OTHER_IBAN}");
    std::fs::write(&file, format!("claim_id,policy_id,amount,holder,iban\n{rows}")).unwrap();
    let import = async |options| office.import_claims(file.path(), &options, QUIET).await;
    let preview = import(ImportOptions { dry_run: true, ..Default::default() }).await.unwrap();
    assert!(matches!(&preview.questions[..], [only] if only.starts_with("Claim C1: 99999.00 EUR is a lot")));

    let confirms = ImportOptions { confirms: preview.digest, ..Default::default() };
    assert_eq!(import(confirms.clone()).await.unwrap_err().code, "ConfirmationRequired");
    assert_eq!(import(ImportOptions { answered: true, ..confirms }).await.unwrap().new.count, 2);
}

#[tokio::test]
async fn a_new_email_address_is_no_fix_for_a_closed_account() {
    let (office, _gateway) = with_a_case("account_closed").await;
    let correction = Some(Correction { email: Some("ada@example.com".into()), ..Correction::default() });
    let refusal = refusal(&office, on(JANUARY, Action::retry(correction, false))).await;
    assert!(refusal.starts_with("FixNotEntered: Account closed"), "{refusal}");
}

#[tokio::test]
async fn a_retry_says_beforehand_that_the_policy_has_lapsed_since() {
    let (office, gateway) = with_a_case("refused_by_customer").await;
    confirmed(&office, change(PolicyChange::Lapse)).await;
    let form = Form::open(&office, on(JANUARY, RETRY)).await;
    assert_eq!(form.money(), ["Stays owed, with a person, 85.00 EUR: Premium for January 2027"]);
    assert!(form.send(false).await.unwrap().message.ends_with("went to a person: The policy has lapsed."));
    office.work_once().await.unwrap();
    assert!(gateway.moved(Kind::Charge).is_empty());
}
