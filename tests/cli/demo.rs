//! `owed demo`, and what the dashboard says beyond its lists.

use crate::support::{Database, Owed};

#[tokio::test]
async fn the_demo_leaves_the_machine_s_store_and_rails_alone() {
    let gateway = owed_testkit::gateway::FakeGateway::start();
    let owed = Owed::new(Database::Postgres, &gateway.environment()).await;
    let dashboard = owed.json(&["demo"]);
    assert_eq!(dashboard["runsNotStarted"]["items"][0]["overdue"], true);
    assert!(dashboard["needsAttention"]["count"].as_i64().unwrap() > 10);
    assert!(owed.ok(&["demo"]).contains("! Automatic starts of runs are paused."));
    assert!(gateway.calls().is_empty());
    owed.refused(&["dashboard"], "StoreNotFound");
}

#[tokio::test]
async fn a_live_store_without_a_rail_says_so() {
    let owed = Owed::new(Database::Sqlite, &[]).await;
    owed.ok(&["init"]);
    for command in [&["dashboard"][..], &["work", "--once"]] {
        assert!(owed.ok(command).contains("! No rail is set up"), "{command:?}");
    }
    assert_eq!(owed.json(&["dashboard"])["concerns"][0]["code"], "NoRail");
}
