use super::*;
use owed_core::{
    engine::Money,
    machine::Machine,
    payments::{PAYING_OUT, PREMIUMS},
    rails,
    slice::Options,
    slices::{policies::book::NewPolicy, refunds::REFUNDING, settings::StoreKind},
    views::{
        health::{
            ConcernCode::{self, *},
            Level, RailState,
        },
        overview::RunPhase,
    },
};

on_both_databases!(
    every_figure_leads_to_its_rows,
    a_paused_or_stalled_processor_is_never_all_clear,
    an_outage_counts_only_while_rows_wait_for_that_rail,
    missed_runs_late_joiners_and_rails_that_nobody_has_are_named,
);

async fn concerns(office: &Office) -> Vec<ConcernCode> {
    office.health().await.unwrap().concerns.iter().map(|concern| concern.code).collect()
}

async fn every_figure_leads_to_its_rows(database: Database) {
    let (office, _gateway) = after_a_run(database).await;
    office.work_at("2027-01-03T06:00:00Z").await;
    act(
        &office,
        "collection-P2-2027-01",
        Action { until: Some(at("2027-01-09T00:00:00Z")), ..Action::named("snooze") },
    )
    .await;
    act(&office, "collection-P3-2027-01", Action::named("claim")).await;
    let overview = office.overview().await.unwrap();
    let (figures, cases) = (&overview.figures, &overview.figures.cases);
    let premiums = figures.lists.iter().find(|list| list.list == PREMIUMS).unwrap();
    assert_eq!(premiums.owed.totals, [Money::eur(25_500)]);
    assert_eq!(premiums.late.late_since, Some(at("2027-01-02T06:00:00Z")));
    assert_eq!(figures.failures[0].cause.title, "Account closed");
    for (figure, count) in [
        (&premiums.owed, 3),
        (&premiums.late, 1),
        (&cases.all, 2),
        (&cases.snoozed, 1),
        (&figures.failures[0].rows, 2),
        (&figures.failures[1].rows, 1),
        (&figures.periods[0].waiting, 1),
        (&figures.periods[0].with_a_person, 2),
    ] {
        assert_eq!((figure.count, rows(&office, &figure.filter).await.len()), (count, count as usize));
    }
    let run = figures.current_run.as_ref().unwrap();
    assert_eq!(
        (run.phase, run.progress, &*run.text),
        (RunPhase::Collecting, Some((1, 4)), "1 of 4 premiums collected.")
    );
    assert_eq!(figures.runs_not_started[0].text, "Starts by itself on 1 Feb 2027 06:00.");
    assert_eq!((overview.health.level, concerns(&office).await), (Level::Late, vec![RowsLate, CasesWaiting]));
}

async fn a_paused_or_stalled_processor_is_never_all_clear(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1"]).await;
    assert_eq!(concerns(&office).await, [NothingWorking]);
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(office.health().await.unwrap().level, Level::AllClear);

    office.pause(PAYING_OUT, true, "").await.unwrap();
    assert_eq!(concerns(&office).await, [AutomationPaused]);
    office.pause(PAYING_OUT, false, "").await.unwrap();

    for when in ["2027-01-01T05:58:00Z", "2027-01-01T06:05:00Z"] {
        office.store().leave_heartbeat(&REFUNDING.heartbeat_name(), at(when), "").await.unwrap();
        assert_eq!(concerns(&office).await, [AutomationStalled]);
    }
    office.work_once().await.unwrap();
    office.clock.set(at("2027-01-01T06:10:00Z"));
    assert_eq!(concerns(&office).await, [NothingWorking]);
}

async fn an_outage_counts_only_while_rows_wait_for_that_rail(database: Database) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1"]).await;
    gateway.set_outage(Some(owed_testkit::gateway::Outage::Http(503)));
    office.work_at("2027-01-01T06:00:00Z").await;
    let health = office.health().await.unwrap();
    let rail = health.rails.iter().find(|rail| rail.rail == rails::gateway::NAME).unwrap();
    assert_eq!((rail.state, concerns(&office).await), (RailState::Down, vec![RailOutage]));
    act(&office, "collection-P1-2027-01", Action::named("settle")).await;
    assert_eq!(concerns(&office).await, []);
}

async fn missed_runs_late_joiners_and_rails_that_nobody_has_are_named(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let policy = |id: &str, rail| NewPolicy {
        id: id.into(),
        holder: "Ada Example".into(),
        premium: "10".into(),
        starts_on: "2026-01-01".parse().ok(),
        account: owed_core::domain::Correction { iban: Some(IBAN.into()), ..Default::default() },
        rail,
        ..NewPolicy::default()
    };
    office.issue_policy(&policy("P1", Some(rails::gateway::NAME))).await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    office.issue_policy(&policy("P2", None)).await.unwrap();
    assert_eq!(concerns(&office).await, [RailMissing, JoinedLate]);

    office.work_at("2027-03-02T06:00:00Z").await;
    assert!(concerns(&office).await.contains(&SeveralRunsMissed));
    let phases: Vec<_> = office.runs().await.unwrap().runs.iter().map(|run| run.phase).collect();
    assert_eq!(phases, [RunPhase::Coming, RunPhase::Overdue, RunPhase::Overdue, RunPhase::Collecting]);
}

#[tokio::test]
async fn a_new_live_store_says_what_it_lacks() {
    let folder = tempfile::TempDir::new().unwrap();
    let options = Options::new(Machine::with_environment(folder.path(), []).unwrap());
    let office = Office::create(options, StoreKind::Live).await.unwrap();
    office.work_once().await.unwrap();
    assert_eq!(concerns(&office).await, [NoRail, NoPolicies, NoSchedule]);
}
