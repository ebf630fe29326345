//! The account through real imports, runs and verification.

use crate::{support::*, verify::verified};
use owed_core::{
    domain::{AccountEvent, Cover, PolicyEvent},
    engine::{
        Clock, Event, Family, Money, Stamp,
        store::{Append, Condition, Streams},
    },
    machine::Machine,
    sheets::{ImportOptions, ImportOutcome},
    slice::{Act, Action, Office, Options},
    slices::policies::{ImportReport, PolicyChange},
    views::verify::Breach,
};

on_both_databases!(
    dated_premiums_in_the_book_are_collected_at_their_own_rates,
    the_rest_of_an_ended_policy_s_year_is_refunded,
    verification_finds_a_change_that_was_not_compared,
);

const HEADER: &str = "policy_id,holder,premium,starts_on,frequency,ends_on,effective_from,collection_day";

async fn import_with(office: &Office, rows: &[&str], options: ImportOptions) -> ImportReport {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{HEADER}\n{}", rows.join("\n"))).unwrap();
    office.import_policies(file.path(), &options, &|_, _| ()).await.unwrap()
}

async fn import(office: &Office, rows: &[&str]) -> ImportReport {
    let report = import_with(office, rows, ImportOptions::default()).await;
    assert_eq!((report.outcome, &report.refused.faults), (ImportOutcome::Imported, &vec![]));
    report
}

async fn cents(office: &Office, id: &str) -> i64 {
    office.row(&subject(id)).await.unwrap().amount_cents
}

async fn balance(office: &Office, id: &str) -> i64 {
    office.account(&policy(id), None).await.unwrap().balance_cents
}

async fn act(office: &Office, id: &str, name: &'static str) {
    let act = Act { subject: &subject(id), seen: None, action: &Action::named(name), reason: "Checked" };
    office.act(act).await.unwrap();
}

/// As Owed 0.1.0 recorded a change: with nothing that follows from it.
async fn record_alone(office: &Office, event: Event) {
    let actor = office.session().await.unwrap().actor.name;
    let stamp = Stamp { at: at("2027-02-11T12:00:00Z"), actor, automation: None };
    let mut appends = [Append { events: vec![event], condition: Condition(Vec::new()) }];
    assert_eq!(office.store().append(&stamp, &mut appends, &Streams::default()).await.unwrap(), [true]);
}

async fn dated_premiums_in_the_book_are_collected_at_their_own_rates(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, &["A,Ada,100,2027-01-01", "B,Ben,100,2027-01-01", "C,Cy,100,2027-01-01"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let dated = [
        "A,Ada,105,2027-01-01,,,2027-03-01,15",
        "B,Ben,130,2027-01-01,,,2027-01-01",
        "C,Cy,70,2027-01-01,,,2027-01-01",
    ];
    let shown = import_with(&office, &dated, ImportOptions { dry_run: true, ..Default::default() }).await;
    let shown = shown.preview.unwrap();
    assert_eq!([shown.charged.amounts(), shown.credited.amounts()], ["30.00 EUR", "30.00 EUR"]);
    assert_eq!((import(&office, &dated).await.changed, import(&office, &dated).await.unchanged), (3, 3));

    office.work_at("2027-02-01T06:00:00Z").await;
    for (id, february, left) in [("A", 10_000, 10_000), ("B", 16_000, 0), ("C", 4000, 0)] {
        assert_eq!(cents(&office, &format!("collection-{id}-2027-02")).await, february);
        assert_eq!(balance(&office, id).await, left);
    }
    office.work_at("2027-03-15T06:00:00Z").await;
    assert_eq!((cents(&office, "collection-A-2027-03").await, balance(&office, "A").await), (10_500, 0));
    assert!(office.report("2027-02".parse().unwrap()).await.unwrap().balanced);
    assert_eq!(verified(&office).await.finding, None);

    let export = tempfile::NamedTempFile::new().unwrap();
    office.export_policies(&Default::default(), Default::default(), export.path(), &|_, _| ()).await.unwrap();
    assert!(std::fs::read_to_string(&export).unwrap().contains(",2027-03-01,15"));
    assert_eq!(
        office.import_policies(export.path(), &Default::default(), &|_, _| ()).await.unwrap().unchanged,
        3
    );
}

#[tokio::test]
async fn a_day_before_the_start_or_no_day_of_the_month_is_refused_by_line() {
    let office = Scratch::new(Database::Sqlite, &[]).await;
    import(&office, &["A,Ada,100,2027-01-01"]).await;
    let head = office.head().await.unwrap();
    let rows =
        ["A,Ada,105,2027-01-01,,,2026-12-31", "B,Ben,10,2027-01-01,,,2027-02-30", "C,Cy,10,2027-01-01,,,,32"];
    let faults = import_with(&office, &rows, ImportOptions::default()).await.refused.faults;
    let places: Vec<String> =
        faults.iter().map(|it| it.to_string().split(':').next().unwrap().into()).collect();
    assert_eq!(places, ["line 2, effective_from", "line 3, effective_from", "line 4, collection_day"]);
    assert_eq!(office.head().await.unwrap(), head);
}

async fn the_rest_of_an_ended_policy_s_year_is_refunded(database: Database) {
    let office = Scratch::new(database, &[]).await;
    import(&office, &["A,Ada,1200,2027-01-01,yearly"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    import(&office, &["A,Ada,1200,2027-01-01,yearly,2027-03-31"]).await;
    office.work_once().await.unwrap();
    let cases = office.dashboard(9).await.unwrap().needs_attention.items;
    assert_eq!(
        (&*cases[0].id, cases[0].amount_cents, balance(&office, "A").await),
        ("credit-A-1", 90_411, -90_411)
    );
    assert_eq!(verified(&office).await.finding, None);

    act(&office, "credit-A-1", "refund-credit").await;
    office.work_once().await.unwrap();
    assert_eq!((cents(&office, "payout-credit-A-2027-01-1").await, balance(&office, "A").await), (90_411, 0));
    assert_eq!(office.dashboard(9).await.unwrap().needs_attention.count, 0);
    assert_eq!(verified(&office).await.finding, None);
}

async fn verification_finds_a_change_that_was_not_compared(database: Database) {
    let office = Scratch::new(database, &[]).await;
    office.issue(&["P1", "P2", "P3"]).await;
    office.change_policy(&policy("P2"), None, &PolicyChange::Lapse, "Unpaid").await.unwrap();
    office.work_at("2027-01-01T06:00:00Z").await;
    let (from, to) = ("2027-01-01".parse().unwrap(), "2027-01-31".parse().unwrap());
    let made_up = AccountEvent::CoverRepriced { cover: Cover { from, to }, amount: Money::eur(-2) };
    for (event, words) in [
        (made_up.on(&policy("P3").tag()), "P3 is not billed at its own rate"),
        (
            PolicyEvent::PolicyReinstated { imported: true }.on(&policy("P2").tag()),
            "P2 has cover from 1 Jan 2027",
        ),
        (PolicyEvent::PolicyEnded { on: from }.on(&policy("P1").tag()), "P1 is not billed at its own rate"),
    ] {
        record_alone(&office, event).await;
        let finding = verified(&office).await.finding.unwrap();
        assert!(
            finding.breach == Breach::CoverUnaccounted && finding.message.starts_with(words),
            "{finding:?}"
        );
    }
}

#[tokio::test]
async fn a_store_of_0_1_0_lists_its_gaps_and_moves_no_money_for_them() {
    let folder = tempfile::tempdir().unwrap();
    let older = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cli/releases/0.1.0/sqlite/owed.sqlite");
    std::fs::copy(older, folder.path().join("owed.sqlite")).unwrap();
    let (machine, clock) =
        (Machine::with_environment(folder.path(), []).unwrap(), Clock::fixed(at("2027-03-01T07:00:00Z")));
    let office = Office::open(Options { clock, ..Options::new(machine) }).await.unwrap();
    record_alone(
        &office,
        PolicyEvent::PolicyEnded { on: "2027-03-31".parse().unwrap() }.on(&policy("P-1010").tag()),
    )
    .await;
    let terms = owed_core::domain::Terms {
        paid_until: "2026-11-30".parse().ok(),
        ..owed_core::domain::Terms::new(Money::eur(8500), "2025-01-01".parse().unwrap())
    };
    record_alone(
        &office,
        PolicyEvent::PolicyTermsChanged { terms, window_closes_at: None }.on(&policy("P-1001").tag()),
    )
    .await;
    assert_eq!(verified(&office).await.finding, None);

    office.work_once().await.unwrap();
    assert_eq!(
        (cents(&office, "credit-P-1010-1").await, cents(&office, "cover-P-1001").await),
        (36_165, 8500)
    );
    assert_eq!(
        (balance(&office, "P-1010").await, cents(&office, "collection-P-1001-2027-03").await),
        (-36_165, 8500)
    );
    assert_eq!(verified(&office).await.finding, None);
}
