use super::*;
use owed_core::{
    engine::Money,
    office::{SeenRow, Selection},
    payments::{COLLECTING, PREMIUMS},
};
use tokio_util::sync::CancellationToken;

on_both_databases!(
    a_bulk_act_touches_just_the_confirmed_set,
    an_unknown_outcome_is_left_out_of_a_bulk_retry,
    a_whole_run_is_exported_and_withdrawn_across_batches,
);

const RETRY: Action = Action::named("retry");

async fn a_bulk_act_touches_just_the_confirmed_set(database: Database) {
    let (office, gateway) = after_a_run(database).await;
    let (cases, go) = (Selection::Matching { filter: Filter::cases() }, CancellationToken::new());
    let plan = office.plan_bulk(&cases, RETRY, QUIET).await.unwrap();
    assert_eq!((plan.report.done.count, &plan.report.done.totals[..]), (2, &[Money::eur(17_000)][..]));

    // While the person confirms, one of the two changes and a third case opens.
    act(&office, "collection-P3-2027-01", Action::named("note")).await;
    gateway.script(Kind::Charge, "P4", [Reply::Is(Status::Rejected("account_closed"))]);
    office.work_at("2027-01-06T06:00:00Z").await;
    assert_eq!(office.act_in_bulk(&plan, " ", QUIET, &go).await.unwrap_err().code, "ReasonRequired");
    let report = office.act_in_bulk(&plan, "Bank fault", QUIET, &go).await.unwrap();
    let (id, refusal) = &report.refused.rows[0];
    assert_eq!((report.done.count, &**id, refusal.code), (1, "collection-P3-2027-01", "CaseChanged"));
    let left = rows(&office, &Filter::cases()).await;
    assert_eq!(
        left.iter().map(|row| &row.id).collect::<Vec<_>>(),
        ["collection-P3-2027-01", "collection-P4-2027-01"]
    );

    act(&office, "collection-P4-2027-01", Action::named("claim")).await;
    let left = rows(&office, &Filter::cases()).await;
    let seen =
        left.iter().chain(&left).map(|row| SeenRow { subject: row.subject.clone(), version: row.version });
    let plan = office
        .plan_bulk(&Selection::Rows { rows: seen.collect() }, Action::named("claim"), QUIET)
        .await
        .unwrap();
    assert_eq!((plan.report.done.count, plan.report.skipped), (1, 1));
}

async fn an_unknown_outcome_is_left_out_of_a_bulk_retry(database: Database) {
    let (office, gateway) = after_a_run(database).await;
    gateway.script(Kind::Charge, "P4", [Reply::Is(Status::Pending)]);
    office.work_at("2027-01-06T06:00:00Z").await;
    office.work_at("2027-01-10T06:00:00Z").await;
    let cases = Selection::Matching { filter: Filter::cases() };
    let plan = office.plan_bulk(&cases, RETRY, QUIET).await.unwrap();
    assert_eq!((plan.report.done.count, plan.report.refused.causes[0].0.code), (2, "OutcomeUnknown"));
    office.act_in_bulk(&plan, "Bank fault", QUIET, &CancellationToken::new()).await.unwrap();
    assert_eq!(rows(&office, &Filter::cases()).await[0].id, "collection-P4-2027-01");
    let stated = Action::retry(None, true);
    assert_eq!(office.plan_bulk(&cases, stated, QUIET).await.err().unwrap().code, "NotInBulk");
}

async fn a_whole_run_is_exported_and_withdrawn_across_batches(database: Database) {
    let (office, go) = (Scratch::new(database, &[]).await, CancellationToken::new());
    let ids: Vec<String> = (0..5001).map(|number| format!("=P{number}")).collect();
    office.issue(&ids.iter().map(String::as_str).collect::<Vec<_>>()).await;
    office.pause(COLLECTING, true, "").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    let filter = office.runs().await.unwrap().runs[1].premiums.owed.filter.clone();

    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("run.csv");
    assert_eq!(office.export_rows(&filter, Sort::default(), &path, QUIET).await.unwrap(), 5001);
    let text = std::fs::read_to_string(path).unwrap();
    assert_eq!(text.lines().count(), 5002);
    assert!(
        text.contains("collection-=P0-2027-01,premium,'=P0,Ada Example,2027-01,85.00,EUR,open,2027-01-01,")
    );

    let withdraw = Action::named("withdraw");
    let plan = office.plan_bulk(&Selection::Matching { filter }, withdraw, QUIET).await.unwrap();
    let stop = CancellationToken::new();
    let first = office.act_in_bulk(&plan, "Wrong rates", &|_, _| stop.cancel(), &stop).await.unwrap();
    assert_eq!((first.done.count, first.skipped), (2000, 3001));
    let rest = office.act_in_bulk(&plan, "Wrong rates", QUIET, &go).await.unwrap();
    assert_eq!((rest.done.count, rest.refused.count), (3001, 2000));
    assert_eq!(rows(&office, &Filter::open(PREMIUMS)).await, []);
}
