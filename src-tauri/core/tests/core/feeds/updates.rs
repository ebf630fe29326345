//! Status files and webhooks that go out.

use super::*;
use owed_core::{
    domain::Correction,
    machine::Machine,
    slice::Options,
    slices::{policies::PolicyChange, updates::Outage},
};
use owed_testkit::{
    gateway::{FakeGateway, Kind, Reply, Status},
    listener::Listener,
};
use serde_json::{Value, json};

on_both_databases!(each_day_s_status_file_has_the_policies_that_changed);

fn receiver_at(url: String) -> Vec<(&'static str, String)> {
    vec![("OWED_FEED_URL", url), ("OWED_FEED_SIGNING_SECRET", "whsec_ZXhhbXBsZS1zZWNyZXQ=".into())]
}

/// Runs January for a store with a policy, on a machine whose receiver is away. Gives the row of the webhooks.
pub async fn with_a_failed_webhook(office: &Scratch) -> Tag {
    let listener = Listener::start();
    listener.set_reachable(false);
    let machine =
        Machine::with_environment(office.options().machine.data_dir(), receiver_at(listener.url("/")))
            .unwrap();
    let worker = Office::open(Options { machine, ..office.options().clone() }).await.unwrap();
    worker.work_once().await.unwrap();
    office.change_policy(&policy("P1"), None, &PolicyChange::Lapse, "Unpaid").await.unwrap();
    worker.work_once().await.unwrap();
    Outage::subject()
}

/// The name and the lines of each file in the outbox, which is emptied.
fn collect(office: &Office) -> Vec<String> {
    let mut paths =
        Vec::from_iter(folder(office, "feed-out").read_dir().unwrap().map(|it| it.unwrap().path()));
    paths.sort();
    let take = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(&path).unwrap();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        [vec![name], text.lines().skip(1).map(String::from).collect()].concat()
    };
    paths.into_iter().flat_map(take).collect()
}

async fn each_day_s_status_file_has_the_policies_that_changed(database: Database) {
    let gateway = FakeGateway::start();
    gateway.script(Kind::Charge, "P2", [Reply::Is(Status::Rejected("account_closed"))]);
    gateway.script(Kind::Charge, "P3", [Reply::Is(Status::Failed("insufficient_funds"))]);
    let office = Scratch::new(database, &gateway.environment()).await;
    office.set_setting("default-rail", "gateway").await.unwrap();
    feed(&office, "book.csv", book(3)).await;
    assert_eq!(
        collect(&office)[..2],
        ["status-000001-2026-12-20-full.csv", "P1,in_force,,0.00,EUR,,no,,ok,,"]
    );
    let day = async |now: &str| {
        office.work_at(now).await;
        collect(&office)
    };
    assert_eq!(day("2026-12-20T23:00:00Z").await, [""; 0]);
    assert_eq!(
        day("2027-01-01T06:00:00Z").await,
        [
            "status-000002-2027-01-01.csv",
            "P1,in_force,2027-01-31,0.00,EUR,,no,,ok,,",
            "P2,in_force,,10.00,EUR,,no,,stopped,account_closed,",
            "P3,in_force,,10.00,EUR,,no,,failing,insufficient_funds,",
        ]
    );

    let account = Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() };
    let (case, action) = (subject("collection-P2-2027-01"), Action::retry(Some(account), false));
    office.act(Act { subject: &case, seen: None, action: &action, reason: "By phone" }).await.unwrap();
    let corrected = format!(r#"P2,in_force,2027-01-31,0.00,EUR,,no,,ok,,"{{""iban"":""{OTHER_IBAN}""}}""#);
    assert_eq!(day("2027-01-02T06:00:00Z").await[1..], [corrected]);
    put(&office, "day-3.csv", format!("policy_id,iban,ends_on\nP2,{OTHER_IBAN},\nP1,,2027-01-31\n"));
    assert_eq!(
        day("2027-01-03T06:00:00Z").await[1..],
        ["P1,in_force,2027-01-31,0.00,EUR,2027-01-31,no,,ok,,", "P2,in_force,2027-01-31,0.00,EUR,,no,,ok,,"]
    );
    day("2027-01-31T06:00:00Z").await;
    assert_eq!(day("2027-02-01T05:00:00Z").await[1..], ["P1,ended,2027-01-31,0.00,EUR,2027-01-31,no,,ok,,"]);

    assert_eq!(office.ask_for_status_file(true).await, office.ask_for_status_file(true).await);
    let full = day("2027-02-01T05:30:00Z").await;
    assert_eq!((&*full[0], full.len()), ("status-000007-2027-02-01-full.csv", 4));
    crate::verify::verified(&office).await;
}

#[tokio::test]
async fn webhooks_wait_in_order_for_a_receiver_that_is_away_and_money_does_not() {
    let (listener, gateway) = (Listener::start(), FakeGateway::start());
    let office =
        Scratch::new(Database::Sqlite, &[receiver_at(listener.url("/owed")), gateway.environment()].concat())
            .await;
    office.set_setting("default-rail", "gateway").await.unwrap();
    office.issue(&["P1"]).await;
    listener.set_reachable(false);
    let next_try = async |now: &str| {
        office.work_at(now).await;
        office.row(&Outage::subject()).await.unwrap().next_at
    };
    assert_eq!(next_try("2027-01-01T06:00:00Z").await, Some(at("2027-01-01T07:00:00Z")));
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    assert_eq!(next_try("2027-01-01T07:00:00Z").await, Some(at("2027-01-01T11:00:00Z")));
    assert_eq!(next_try("2027-01-01T11:00:00Z").await, None);
    assert_eq!(gateway.moved(Kind::Payout).len(), 1);

    listener.set_reachable(true);
    act(&office, &Outage::subject(), "retry").await.unwrap();
    office.work_once().await.unwrap();
    office.work_once().await.unwrap();
    let heard =
        Vec::from_iter(listener.heard("/owed").iter().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    assert_eq!(Vec::from_iter(heard.iter().map(|it| &it["type"])), ["premium.collected", "premium.refunded"]);
    let collected = json!({
        "policy_id": "P1", "payment_id": "collection-P1-2027-01", "amount_cents": 8500, "currency": "EUR",
        "period": "2027-01", "cover_from": "2027-01-01", "cover_to": "2027-01-31",
    });
    assert_eq!((&heard[0]["data"], &heard[0]["timestamp"]), (&collected, &json!("2027-01-01T06:00:00Z")));
    assert_eq!(office.dashboard(10).await.unwrap().needs_attention.count, 0);
    crate::verify::verified(&office).await;
}

#[tokio::test]
async fn a_return_is_told_only_of_a_payment_that_was_told_as_collected() {
    let (listener, gateway) = (Listener::start(), FakeGateway::start());
    gateway.script(Kind::Charge, "P1", [Reply::Is(Status::Pending)]);
    let environment = [receiver_at(listener.url("/owed")), gateway.environment()].concat();
    let office = Scratch::new(Database::Sqlite, &environment).await;
    office.set_setting("default-rail", "gateway").await.unwrap();
    office.issue_apart(&["P1", "P2"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    let (address, _guard) = crate::rails::desk::listen(&office).await;
    for id in ["collection-P1-2027-01", "collection-P2-2027-01"] {
        let returned = json!({ "id": id, "type": "charge.returned", "idempotency_key": id, "attempt": 1,
                               "failure_code": "insufficient_funds" });
        assert_eq!(owed_testkit::gateway::webhook(&returned).deliver(address).await, 200);
    }
    office.work_at("2027-01-01T06:10:00Z").await;
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 2);
    let heard = listener.heard("/owed").into_iter().map(|it| serde_json::from_str::<Value>(&it).unwrap());
    let told = Vec::from_iter(heard.map(|it| json!([it["type"], it["data"]["policy_id"]])));
    assert_eq!(told, [json!(["premium.collected", "P2"]), json!(["premium.returned", "P2"])]);
}

#[tokio::test]
async fn a_skipped_webhook_is_never_sent_and_a_rehearsal_tells_no_other_machine() {
    let listener = Listener::start();
    let office = Scratch::new(Database::Sqlite, &receiver_at(listener.url("/owed"))).await;
    office.issue(&["P1", "P2"]).await;
    act(&office, &with_a_failed_webhook(&office).await, "skip-webhook").await.unwrap();
    office.change_policy(&policy("P2"), None, &PolicyChange::Lapse, "Unpaid").await.unwrap();
    office.work_once().await.unwrap();
    let heard = listener.heard("/owed");
    assert!(heard.len() == 1 && heard[0].contains(r#""policy_id":"P2""#), "{heard:?}");

    // The same listener, under an address that does not count as this machine's.
    let mapped = listener.url("/owed").replace("http://127.0.0.1", "https://[::ffff:127.0.0.1]");
    let elsewhere = Scratch::new(Database::Sqlite, &receiver_at(mapped)).await;
    assert_eq!(elsewhere.check_feeds().await.unwrap_err().code, "LiveRailInRehearsal");
}

#[tokio::test]
async fn a_status_file_says_how_far_the_arrears_have_come() {
    let gateway = FakeGateway::start();
    gateway.reply_to_all(Reply::Is(Status::Rejected("account_closed")));
    let office = Scratch::new(Database::Sqlite, &gateway.environment()).await;
    let notices = [("creditor.name", "Example"), ("notices.from", "office@example.com"), ("notices", "on")];
    for (key, value) in notices.into_iter().chain([("default-rail", "gateway")]) {
        office.set_setting(key, value).await.unwrap();
    }
    feed(&office, "book.csv", book(1)).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    office.work_at("2027-01-20T06:00:00Z").await;
    assert_eq!(collect(&office).pop().unwrap(), "P1,in_force,,10.00,EUR,,no,unpaid,stopped,account_closed,");
}
