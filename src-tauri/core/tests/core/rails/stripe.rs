use super::*;
use chrono::TimeDelta;
use owed_core::domain::Retry;
use owed_testkit::stripe::{Endpoint, FakeStripe, Fault, LIVE_KEY, Outcome, TEST_KEY};

const ID: &str = "collection-P1-2027-01";

fn start() -> (FakeStripe, Arc<dyn Rail>, Order) {
    let fake = FakeStripe::start();
    let rail = rail(fake.environment(), &[]);
    (fake, rail, order("P1", 1))
}

#[track_caller]
fn failure(answer: Answer) -> (String, Retry) {
    match verdict(answer) {
        Verdict::Failed(reason, retry) => (reason.code, retry),
        other => panic!("it did not fail: {other:?}"),
    }
}

#[test]
fn a_store_takes_only_a_key_of_its_own_mode() {
    let fake = FakeStripe::start();
    let refusal = |key: &str, rehearsal| {
        let variables = [fake.environment(), vec![("OWED_STRIPE_KEY", key.into())]].concat();
        connect(variables, &settings(rehearsal)).err().map(|refusal| refusal.code)
    };
    assert_eq!((refusal(TEST_KEY, true), refusal(LIVE_KEY, false)), (None, None));
    assert_eq!(refusal(LIVE_KEY, true), Some("LiveRailInRehearsal"));
    assert_eq!(refusal("rk_live_example", true), Some("LiveRailInRehearsal"));
    assert_eq!(refusal(TEST_KEY, false), Some("TestKeyInLiveStore"));
    assert_eq!(refusal("pk_live_example", false), Some("InvalidMachineSetting"));
}

#[tokio::test]
async fn a_decline_is_replayed_under_its_key_and_the_next_attempt_has_another() {
    let (fake, rail, mut first) = start();
    fake.script("pm_card", [Outcome::Declines("processing_error", None)]);
    for _ in 0..2 {
        assert_eq!(failure(attempt(&*rail, &mut first).await), ("technical_error".into(), Retry::InHours));
    }
    assert_eq!(attempt(&*rail, &mut next_attempt(&first)).await, reported(2, Verdict::Paid));
    let replayed = Vec::from_iter(fake.calls(Endpoint::Confirm).iter().map(|call| call.replayed));
    assert_eq!((replayed, fake.intents().len()), (vec![false, true, false], 1));
}

#[tokio::test]
async fn a_500_is_charged_once_whether_or_not_it_took_effect_and_after_its_key_has_expired() {
    for took_effect in [true, false] {
        let (fake, rail, mut first) = start();
        fake.fault(Endpoint::Confirm, [Fault::ServerError { took_effect }]);
        fake.fault(Endpoint::ReadIntent, [Fault::Http(502)]);
        assert_eq!(attempt(&*rail, &mut first).await, Answer::Unknown);
        fake.advance(TimeDelta::days(3));
        assert_eq!(attempt(&*rail, &mut next_attempt(&first)).await, reported(2, Verdict::Paid));
        assert_eq!((fake.charged().len(), fake.intents().len()), (1, 1));
    }
}

#[tokio::test]
async fn neither_a_lost_reply_nor_a_stored_500_holds_up_a_preparation() {
    for fault in [Fault::LostReply, Fault::ServerError { took_effect: false }] {
        let (fake, rail, mut order) = start();
        fake.fault(Endpoint::Create, [fault]);
        assert_eq!(attempt(&*rail, &mut order).await, reported(1, Verdict::Paid));
        assert_eq!(fake.intents().len(), 1);
    }
}

#[tokio::test]
async fn a_409_or_429_is_repeated_under_the_same_key() {
    let (fake, rail, mut order) = start();
    fake.fault(Endpoint::Confirm, [Fault::Http(429), Fault::Http(409)]);
    assert_eq!(attempt(&*rail, &mut order).await, reported(1, Verdict::Paid));
    let calls = fake.calls(Endpoint::Confirm);
    assert_eq!(Vec::from_iter(calls.iter().map(|call| call.status)), [429, 409, 200]);
    assert!(calls.iter().all(|call| call.key == calls[0].key));
}

#[tokio::test]
async fn a_lasting_429_gives_the_attempt_back_unless_a_try_may_have_run() {
    let answer = async |first| {
        let (fake, rail, mut order) = start();
        fake.fault(Endpoint::Confirm, [first, 429, 429, 429].map(Fault::Http));
        attempt(&*rail, &mut order).await
    };
    assert_eq!(tokio::join!(answer(429), answer(409)), (not_tried("rate_limited"), Answer::Unknown));
}

#[tokio::test]
async fn a_failed_debit_gets_its_cause_from_the_charge() {
    let (fake, rail, mut order) = start();
    Arc::make_mut(&mut order.person).stripe_payment_method = Some("pm_debit".into());
    assert_eq!(attempt(&*rail, &mut order).await, reported(1, Verdict::Pending));
    assert_eq!(attempt(&*rail, &mut next_attempt(&order)).await, reported(2, Verdict::Pending));
    fake.settle(ID, Outcome::Declines("insufficient_funds", None));
    assert_eq!(failure(look_up(&*rail, &order).await), ("insufficient_funds".into(), Retry::InDays));
}

#[tokio::test]
async fn another_customer_gets_a_second_intent_once_the_first_is_cancelled() {
    let (fake, rail, mut first) = start();
    Arc::make_mut(&mut first.person).stripe_payment_method = Some("mistyped".into());
    assert_eq!(failure(attempt(&*rail, &mut first).await), ("no_payment_method".into(), Retry::Never));
    let mut second = Order { person: order("P1", 1).person, ..next_attempt(&first) };
    Arc::make_mut(&mut second.person).stripe_customer = Some("cus_other".into());
    assert_eq!(attempt(&*rail, &mut second).await, reported(2, Verdict::Paid));
    assert_eq!(Vec::from_iter(fake.intents().iter().map(|i| i["status"].clone())), ["canceled", "succeeded"]);
}

#[tokio::test]
async fn a_disputed_payment_is_collected_again_only_once_the_dispute_is_lost() {
    for (ending, charges) in [("lost", 2), ("won", 1)] {
        let (fake, rail, mut first) = start();
        attempt(&*rail, &mut first).await;
        fake.dispute(ID, "needs_response", "fraudulent");
        assert_eq!(failure(attempt(&*rail, &mut next_attempt(&first)).await).0, "dispute_open");
        fake.dispute(ID, ending, "fraudulent");
        assert_eq!(verdict(attempt(&*rail, &mut next_attempt(&first)).await), Verdict::Paid);
        assert_eq!(fake.charged().len(), charges);
    }
}

#[tokio::test]
async fn a_payment_whose_dispute_was_blocked_is_not_collected_again() {
    for (case_type, charges) in [("block", 1), ("resolution", 2)] {
        let (fake, rail, mut first) = start();
        attempt(&*rail, &mut first).await;
        fake.prevent_dispute(ID, case_type);
        assert_eq!(verdict(attempt(&*rail, &mut next_attempt(&first)).await), Verdict::Paid);
        assert_eq!(fake.charged().len(), charges);
    }
}

#[tokio::test]
async fn a_store_restored_from_a_backup_finds_the_payment_that_it_forgot() {
    let (fake, rail, mut forgotten) = start();
    attempt(&*rail, &mut forgotten).await;
    for other in &mut orders(5)[2..] {
        attempt(&*rail, other).await;
    }
    fake.advance(TimeDelta::days(2));
    fake.set_page_size(2);
    let mut again = Order { requested_at: forgotten.due_at + TimeDelta::days(2), ..order("P1", 1) };
    assert_eq!(attempt(&*rail, &mut again).await, reported(1, Verdict::Paid));
    assert_eq!(fake.charged().len(), 4);
}

#[tokio::test]
async fn a_restored_store_is_told_of_the_latest_refund_that_it_forgot() {
    for status in ["failed", "pending", "succeeded"] {
        let (fake, rail, mut collection) = start();
        attempt(&*rail, &mut collection).await;
        let mut first = refund_of(&collection);
        attempt(&*rail, &mut first).await;
        fake.settle_refund("failed");
        attempt(&*rail, &mut next_attempt(&first)).await;
        fake.settle_refund(status);
        let trace = rail.trace(&[refund_of(&collection)], &moment()).await.remove(0);
        assert!(matches!(trace.answer, Answer::Reported(Report { attempt: Some(2), .. })), "{trace:?}");
    }
}

#[tokio::test]
async fn two_stores_on_one_account_each_collect_their_own() {
    let (fake, rail, mut ours) = start();
    let mut other_store = settings(true);
    other_store.store_id = "store2".into();
    let other_rail = connect(fake.environment(), &other_store).unwrap().remove(0);
    let mut theirs = Order { due_at: ours.due_at - TimeDelta::days(2), ..ours.clone() };
    attempt(&*rail, &mut ours).await;
    attempt(&*other_rail, &mut theirs).await;
    assert_eq!(fake.charged().len(), 2);
}

#[tokio::test]
async fn an_intent_that_the_account_does_not_know_is_never_replaced() {
    let (fake, rail, order) = start();
    let mut second = Order { earlier_reference: Some("pi_elsewhere".into()), ..next_attempt(&order) };
    assert_eq!(
        verdict(attempt(&*rail, &mut second).await),
        Verdict::Doubtful(Reason::new("unknown_to_provider"))
    );
    assert!(fake.intents().is_empty());
}

#[tokio::test]
async fn a_payment_refunded_in_the_dashboard_is_not_refunded_again() {
    for cents in [None, Some(6000)] {
        let (fake, rail, mut collection) = start();
        attempt(&*rail, &mut collection).await;
        fake.refund_in_dashboard(ID, cents);
        assert_eq!(failure(attempt(&*rail, &mut refund_of(&collection)).await).0, "already_returned");
        assert_eq!(fake.refunds().len(), 1);
    }
}

#[tokio::test]
async fn a_mistyped_method_does_not_hide_that_an_earlier_attempt_paid() {
    let (_fake, rail, mut first) = start();
    attempt(&*rail, &mut first).await;
    let mut second = next_attempt(&first);
    Arc::make_mut(&mut second.person).stripe_payment_method = Some("mistyped".into());
    assert_eq!(attempt(&*rail, &mut second).await, reported(2, Verdict::Paid));
}
