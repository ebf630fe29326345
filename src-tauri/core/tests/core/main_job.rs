//! The main job through the office and a gateway on a real socket.

use crate::support::*;
use owed_core::{
    domain::Correction,
    slice::{Act, Action},
};
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status};

on_both_databases!(a_premium_is_collected_refunded_and_its_rejected_payout_put_right);

async fn a_premium_is_collected_refunded_and_its_rejected_payout_put_right(database: Database) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    office.issue(&["P1", "P2"]).await;
    office.work_at("2027-01-01T06:00:00Z").await;
    assert_eq!(
        office.story("collection-P1-2027-01").await,
        ["PremiumFellDue", "PremiumCollectionRequested", "PremiumCollected"]
    );

    gateway.script(Kind::Payout, "P1", [Reply::Is(Status::Rejected("account_closed"))]);
    office.cancel_policy(&policy("P1"), None, "").await.unwrap();
    office.work_at("2027-01-02T06:00:00Z").await;
    let case = office.dashboard(100).await.unwrap().needs_attention.items.remove(0);
    assert_eq!(
        (case.kind, case.reason.as_deref(), case.amount_cents),
        ("payout", Some("account_closed"), 8500)
    );

    let correction = Some(Correction { iban: Some(OTHER_IBAN.into()), ..Correction::default() });
    let retry = Action::retry(correction, false);
    office.set_setting("approvals", "off").await.unwrap();
    office
        .act(Act { subject: &case.subject, seen: Some(case.version), action: &retry, reason: "By phone" })
        .await
        .unwrap();
    office.work_at("2027-02-01T06:00:00Z").await;
    assert_eq!(office.story("payout-refund-P1-2027-01").await.last().unwrap(), "PayoutPaid");
    assert_eq!(office.row(&subject("collection-P2-2027-02")).await.unwrap().attempts, 1);
    let dashboard = office.reopen().await.dashboard(100).await.unwrap();
    assert_eq!((dashboard.premiums_not_collected.count, dashboard.needs_attention.count), (0, 0));
}
