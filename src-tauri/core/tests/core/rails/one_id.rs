//! One thing owed has one id, and an impossible amount holds up no other.

use crate::{rails::desk::*, support::*};
use owed_core::{
    domain::{PolicyEvent, Record, Terms},
    engine::{Decision, Executor, Facts, Family, Money, Tag, store::State},
    sheets::ImportOptions,
    slices::claims::NewClaim,
};
use owed_testkit::gateway::{FakeGateway, Kind, Reply, Status, webhook};
use serde_json::json;

on_both_databases!(
    ids_that_look_alike_are_refused,
    so_is_one_that_looks_like_an_id_which_the_first_release_tagged,
    an_impossible_amount_is_a_case_and_the_batch_goes_on,
);

const LIKE_C1: [&str; 4] = ["C\u{200b}1", "\u{421}1", "\u{ff23}\u{ff11}", "C1\u{202c}"];

async fn policies_refused(office: &Scratch, ids: &[&str]) -> u32 {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows: String = ids.iter().map(|id| format!("{id},Ada Example,85.00,2027-01-01\n")).collect();
    std::fs::write(&file, format!("policy_id,holder,premium,starts_on\n{rows}")).unwrap();
    office.import_policies(file.path(), &ImportOptions::default(), &|_, _| ()).await.unwrap().refused.count
}

async fn ids_that_look_alike_are_refused(database: Database) {
    let office = Scratch::new(database, &[]).await;
    assert_eq!(policies_refused(&office, &["C1", LIKE_C1[0]]).await, 2);
    assert_eq!(policies_refused(&office, &["C1"]).await, 0);
    let claim = |id: &str| NewClaim {
        claim_id: id.into(),
        policy_id: "C1".into(),
        amount: "100".into(),
        holder: "Ada Example".into(),
        iban: IBAN.into(),
        ..NewClaim::default()
    };
    office.enter_claim(&claim("C1")).await.unwrap();
    for id in LIKE_C1 {
        assert_eq!(policies_refused(&office, &[id]).await, 1, "{id:?}");
        assert_eq!(office.enter_claim(&claim(id)).await.unwrap_err().code, "LookAlikeClaimId", "{id:?}");
    }
}

async fn so_is_one_that_looks_like_an_id_which_the_first_release_tagged(database: Database) {
    let office = Scratch::new(database, &[]).await;
    let executor =
        Executor::new(office.store().clone(), office.clock.clone(), office.session().await.unwrap().actor);
    let issue_as_it_was = |_: &Facts| {
        let terms = Terms::new(Money::eur(8500), "2027-01-01".parse().unwrap());
        let mut issued =
            PolicyEvent::PolicyIssued { terms, window_closes_at: None }.on(&policy(LIKE_C1[0]).tag());
        issued.tags = vec![Tag::from("like:c\u{200b}1")];
        Decision::record([issued.with(Record::person(Default::default()))])
    };
    executor.execute(issue_as_it_was).await.unwrap();
    for (id, refused) in [("C1", 1), (LIKE_C1[1], 1), (LIKE_C1[0], 0), ("C2", 0)] {
        assert_eq!(policies_refused(&office, &[id]).await, refused, "{id:?}");
    }
}

async fn an_impossible_amount_is_a_case_and_the_batch_goes_on(database: Database) {
    let gateway = FakeGateway::start();
    let office = Scratch::new(database, &gateway.environment()).await;
    issue_many(&office, 13).await;
    for (id, cents) in [("P1", i64::MIN), ("P2", i64::MAX), ("P3", 0), ("P4", 850_000)] {
        gateway.script(Kind::Charge, id, [Reply::Misstates(cents)]);
    }
    gateway.script(Kind::Charge, "P5", [Reply::Is(Status::Pending)]);
    office.work_at(DUE).await;
    let (address, _guard) = listen(&office).await;
    let key = "collection-P5-2027-01";
    let hook =
        json!({"id": "e", "type": "charge.succeeded", "idempotency_key": key, "amount_cents": i64::MIN});
    assert_eq!(webhook(&hook).deliver(address).await, 200);
    assert_eq!(cases(&office).await, ["impossible_amount"; 5]);
    assert_eq!(office.dashboard(0).await.unwrap().premiums_not_collected.count, 0);

    office.cancel_policy(&policy("P4"), None, "").await.unwrap();
    office.work_at(DUE).await;
    let refund = office.row(&subject("payout-refund-P4-2027-01")).await.unwrap();
    assert_eq!((refund.state, gateway.moved(Kind::Payout)[0].amount_cents), (State::Paid, 8500));
    assert!(office.verify(None, &|_, _| ()).await.unwrap().ok);
}
