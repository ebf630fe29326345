use super::*;
use owed_core::{
    domain::Retry,
    engine::{Tag, instant},
    payments::About,
};
use owed_testkit::gateway::{FakeGateway, Kind, Outage, Reply, Status, WEBHOOK_SECRET, sign, webhook};
use serde_json::json;
use std::time::Duration;

fn start(changes: &[(&'static str, &str)]) -> (FakeGateway, Arc<dyn Rail>) {
    let fake = FakeGateway::start();
    let rail = rail(fake.environment(), changes);
    (fake, rail)
}

#[tokio::test]
async fn every_reply_of_the_contract_has_its_meaning() {
    let failed = |code, retry| reported(1, Verdict::Failed(Reason::new(code), retry));
    let table = [
        (Reply::Is(Status::Succeeded), reported(1, Verdict::Paid)),
        (Reply::Is(Status::Pending), reported(1, Verdict::Pending)),
        (Reply::Is(Status::Failed("insufficient_funds")), failed("insufficient_funds", Retry::InDays)),
        (Reply::Is(Status::Failed("bank_timeout")), failed("bank_timeout", Retry::InHours)),
        (Reply::Is(Status::Failed("Ada Example has left")), failed("unknown_reason", Retry::InHours)),
        (Reply::Is(Status::Rejected("account_closed")), failed("account_closed", Retry::Never)),
        (Reply::Http(401), not_tried("bad_credentials")),
        (Reply::Http(403), not_tried("bad_credentials")),
        (Reply::Http(429), not_tried("rate_limited")),
        (Reply::Http(503), not_tried("rail_unavailable")),
        (Reply::Http(500), Answer::Unknown),
        (Reply::Http(404), Answer::Unknown),
        (Reply::Http(307), Answer::Unknown),
        (Reply::Garbled(Status::Succeeded), Answer::Unknown),
    ];
    let (fake, rail) = start(&[]);
    for (order, (reply, answer)) in orders(table.len()).into_iter().zip(table) {
        fake.script(Kind::Charge, order.policy.as_str(), [reply]);
        assert_eq!(rail.send(&[order], &moment()).await, [answer], "{reply:?}");
    }
}

#[tokio::test]
async fn a_reply_that_never_comes_is_unknown() {
    let (fake, rail) = start(&[("OWED_GATEWAY_TIMEOUT_SECONDS", "2")]);
    fake.reply_to_all(Reply::Hangs(Status::Succeeded));
    assert_eq!(rail.send(&orders(1), &moment()).await, [Answer::Unknown]);
}

#[tokio::test]
async fn a_payout_goes_to_the_name_on_the_account() {
    let (fake, rail) = start(&[]);
    let mut payout = Order {
        subject: Tag::from("payout:refund-P1-2027-01"),
        direction: Direction::PayOut,
        ..order("P1", 1)
    };
    Arc::make_mut(&mut payout.person).account_holder = Some("Bo Example".into());
    rail.send(&[payout], &moment()).await;
    let call = fake.calls().remove(0);
    assert_eq!((call.kind, &*call.key), (Kind::Payout, "payout-refund-P1-2027-01"));
    let body = json!({"policy_id": "P1", "attempt": 1, "amount_cents": 8500, "currency": "EUR",
        "holder": "Bo Example", "iban": "DE89370400440532013000"});
    assert_eq!(call.body, Some(body));
}

#[tokio::test]
async fn a_new_attempt_waits_on_an_earlier_one_that_is_pending() {
    let (fake, rail) = start(&[]);
    fake.script(Kind::Charge, "P1", [Reply::Lost(Status::Pending)]);
    rail.send(&[order("P1", 1)], &moment()).await;
    assert_eq!(rail.send(&[order("P1", 2)], &moment()).await, [reported(2, Verdict::Pending)]);
    fake.settle("collection-P1-2027-01", Status::Succeeded);
    assert_eq!(rail.look_up(&[order("P1", 2)], &moment()).await, [reported(1, Verdict::Paid)]);
    fake.settle("collection-P1-2027-01", Status::Returned("disputed"));
    let returned = Verdict::Returned(Reason::new("disputed"), Retry::Never, None);
    for asked in [1, 2] {
        assert_eq!(rail.look_up(&[order("P1", asked)], &moment()).await, [reported(1, returned.clone())]);
    }
}

#[tokio::test]
async fn two_batches_share_the_machine_s_limit_of_calls() {
    let (fake, rail) = start(&[("OWED_GATEWAY_CONCURRENCY", "4")]);
    fake.set_latency(Duration::from_millis(20));
    let (orders, moment) = (orders(64), moment());
    tokio::join!(rail.send(&orders[..32], &moment), rail.send(&orders[32..], &moment));
    assert_eq!(fake.moved(Kind::Charge).len(), 64);
    assert!((2..=4).contains(&fake.most_calls_at_once()));
}

#[tokio::test]
async fn a_batch_stops_calling_a_gateway_that_is_down() {
    let (fake, rail) = start(&[("OWED_GATEWAY_CONCURRENCY", "1")]);
    fake.set_outage(Some(Outage::Http(500)));
    let answers = rail.send(&orders(40), &moment()).await;
    assert_eq!(fake.calls().len(), 5);
    assert_eq!(answers, [vec![Answer::Unknown; 5], vec![not_tried("rail_unavailable"); 35]].concat());
}

#[test]
fn a_rehearsal_store_refuses_a_gateway_elsewhere_and_the_demo_ignores_it() {
    let elsewhere = || vec![("OWED_GATEWAY_URL", "https://pay.example.com".to_string())];
    let mut settings = settings(true);
    assert_eq!(connect(elsewhere(), &settings).err().unwrap().code, "LiveRailInRehearsal");
    settings.demo = true;
    assert!(connect(elsewhere(), &settings).unwrap().is_empty());
}

#[test]
fn a_webhook_needs_a_recent_signature_over_its_exact_body() {
    let ((_fake, rail), now) = (start(&[]), 1_800_000_000);
    let id = |hook: &owed_testkit::webhook::Webhook| {
        rail.authenticate(&hook.headers, hook.body.as_bytes(), instant(now)).ok().map(|message| message.id)
    };
    let body = r#"{"id":"evt_1"}"#;
    for (age, passes) in [(0, true), (300, true), (-300, true), (301, false), (-301, false)] {
        assert_eq!(id(&sign(WEBHOOK_SECRET, "msg_1", now - age, body)), passes.then(|| "evt_1".into()));
    }
    assert_eq!(id(&sign(WEBHOOK_SECRET, "msg_1", now, "not JSON")), Some("msg_1".into()));
    assert_eq!(id(&sign("whsec_b3RoZXI=", "msg_1", now, body)), None);

    let mut hook = sign(WEBHOOK_SECRET, "msg_1", now, body);
    let both = format!("v1,b2xk {}", hook.headers["webhook-signature"].to_str().unwrap());
    hook.headers.insert("webhook-signature", both.parse().unwrap());
    assert!(id(&hook).is_some());
    hook.body.push(' ');
    assert_eq!(id(&hook), None);
}

#[test]
fn without_a_secret_no_webhook_passes() {
    let (fake, rail) = start(&[("OWED_GATEWAY_WEBHOOK_SECRET", "")]);
    let hook = sign("whsec_", "msg_1", moment().now.timestamp(), "{}");
    assert!(rail.authenticate(&hook.headers, b"{}", moment().now).is_err());
    let empty = vec![("OWED_GATEWAY_URL", fake.url()), ("OWED_GATEWAY_WEBHOOK_SECRET", "whsec_".into())];
    assert_eq!(connect(empty, &settings(true)).err().unwrap().code, "InvalidMachineSetting");
}

#[tokio::test]
async fn a_webhook_is_translated_or_refused_by_name() {
    let (_fake, rail) = start(&[]);
    let translate = async |kind: &str, key: &str| {
        let hook = webhook(&json!({"id": "evt_1", "type": kind, "idempotency_key": key, "new_field": 1}));
        rail.translate(&hook.body, &moment()).await.map_err(|refusal| refusal.code)
    };
    let paid = translate("charge.succeeded", "collection-P1-2027-01").await.unwrap().remove(0);
    assert_eq!(paid.about, About::Subject(order("P1", 1).subject));
    assert_eq!(paid.report, Report { attempt: None, verdict: Verdict::Paid, amount_cents: None });
    for (kind, key, refusal) in [
        ("charge.refunded", "collection-P1-2027-01", "UnknownProviderEvent"),
        ("customer.succeeded", "collection-P1-2027-01", "UnknownProviderEvent"),
        ("charge.succeeded", "payout-refund-P1-2027-01", "UnknownCollection"),
        ("payout.succeeded", "collection-P1-2027-01", "UnknownCollection"),
        ("charge.succeeded", "nonsense", "UnknownCollection"),
    ] {
        assert_eq!(translate(kind, key).await, Err(refusal), "{kind} {key}");
    }
}
