//! What the automations rely on, asked of each HTTP rail in the same words.

use super::*;
use owed_core::domain::Retry;
use owed_testkit::{
    gateway::{FakeGateway, Kind, Outage, Reply, Status},
    stripe::{Endpoint, FakeStripe, Fault, Outcome},
};
use std::time::SystemTime;

#[derive(Clone, Copy)]
enum Trouble {
    LacksFunds,
    Incurable,
    LostReply,
    LostRequest,
    LostPayoutReply,
}

trait Provider {
    const SECRET: &str;
    fn start() -> Self;
    fn environment(&self) -> Vec<(&'static str, String)>;
    /// For the next payment of policy P1.
    fn cause(&self, trouble: Trouble);
    fn set_reachable(&self, reachable: bool);
    /// How often money came in, and how often it went out.
    fn moved(&self) -> (usize, usize);
}

impl Provider for FakeGateway {
    const SECRET: &str = "OWED_GATEWAY_TOKEN";

    fn start() -> Self {
        Self::start()
    }

    fn environment(&self) -> Vec<(&'static str, String)> {
        self.environment()
    }

    fn cause(&self, trouble: Trouble) {
        let (kind, reply) = match trouble {
            Trouble::LacksFunds => (Kind::Charge, Reply::Is(Status::Failed("insufficient_funds"))),
            Trouble::Incurable => (Kind::Charge, Reply::Is(Status::Rejected("account_closed"))),
            Trouble::LostReply => (Kind::Charge, Reply::Lost(Status::Succeeded)),
            Trouble::LostRequest => (Kind::Charge, Reply::NeverArrives),
            Trouble::LostPayoutReply => (Kind::Payout, Reply::Lost(Status::Succeeded)),
        };
        self.script(kind, "P1", [reply]);
    }

    fn set_reachable(&self, reachable: bool) {
        self.set_outage((!reachable).then_some(Outage::NoConnection));
    }

    fn moved(&self) -> (usize, usize) {
        (self.moved(Kind::Charge).len(), self.moved(Kind::Payout).len())
    }
}

impl Provider for FakeStripe {
    const SECRET: &str = "OWED_STRIPE_KEY";

    fn start() -> Self {
        Self::start()
    }

    fn environment(&self) -> Vec<(&'static str, String)> {
        self.environment()
    }

    fn cause(&self, trouble: Trouble) {
        match trouble {
            Trouble::LacksFunds => self.script("pm_card", [Outcome::Declines("insufficient_funds", None)]),
            Trouble::Incurable => self.script("pm_card", [Outcome::Declines("stolen_card", None)]),
            Trouble::LostReply => self.fault(Endpoint::Confirm, [Fault::LostReply]),
            Trouble::LostRequest => self.fault(Endpoint::Confirm, [Fault::NeverArrives]),
            Trouble::LostPayoutReply => self.fault(Endpoint::Refund, [Fault::LostReply]),
        }
    }

    fn set_reachable(&self, reachable: bool) {
        self.set_reachable(reachable);
    }

    fn moved(&self) -> (usize, usize) {
        (self.charged().len(), self.refunds().len())
    }
}

fn start<P: Provider>() -> (P, Arc<dyn Rail>, Order) {
    let provider = P::start();
    let rail = rail(provider.environment(), &[]);
    (provider, rail, order("P1", 1))
}

async fn any_id_is_paid_once_and_found_again<P: Provider>() {
    let (provider, rail, _) = start::<P>();
    let ids = ["P1", "Ü 1/2?x=%41#&+", "../..", "保".repeat(200).leak()];
    for id in ids {
        let mut order = order(id, 1);
        assert_eq!(attempt(&*rail, &mut order).await, reported(1, Verdict::Paid), "{id}");
        assert_eq!(attempt(&*rail, &mut order).await, reported(1, Verdict::Paid), "{id}");
        assert_eq!(look_up(&*rail, &order).await, reported(1, Verdict::Paid), "{id}");
    }
    assert_eq!(provider.moved(), (ids.len(), 0));
}

async fn a_batch_is_answered_in_its_order<P: Provider>() {
    let (_provider, rail, _) = start::<P>();
    let mut orders = orders(40);
    for (order, cents) in orders.iter_mut().zip(100..) {
        order.amount.cents = cents;
        prepare(&*rail, order).await.unwrap();
    }
    let paid = |cents| {
        Answer::Reported(Report { attempt: Some(1), verdict: Verdict::Paid, amount_cents: Some(cents) })
    };
    assert_eq!(rail.send(&orders, &moment()).await, Vec::from_iter((100..140).map(paid)));
}

async fn a_failure_says_whether_to_retry_and_the_next_attempt_can_pay<P: Provider>() {
    let (provider, rail, mut order) = start::<P>();
    for (trouble, expected) in [(Trouble::LacksFunds, Retry::InDays), (Trouble::Incurable, Retry::Never)] {
        provider.cause(trouble);
        let failure = verdict(attempt(&*rail, &mut order).await);
        assert!(matches!(failure, Verdict::Failed(_, retry) if retry == expected), "{failure:?}");
        assert_eq!(verdict(look_up(&*rail, &order).await), failure);
        order = next_attempt(&order);
    }
    assert_eq!(attempt(&*rail, &mut order).await, reported(3, Verdict::Paid));
    assert_eq!(provider.moved(), (1, 0));
}

async fn a_lost_reply_is_found_and_never_paid_again<P: Provider>() {
    let (provider, rail, mut order) = start::<P>();
    provider.cause(Trouble::LostReply);
    let answer = attempt(&*rail, &mut order).await;
    assert!([Answer::Unknown, reported(1, Verdict::Paid)].contains(&answer), "{answer:?}");
    assert_eq!(look_up(&*rail, &order).await, reported(1, Verdict::Paid));
    assert_eq!(verdict(attempt(&*rail, &mut next_attempt(&order)).await), Verdict::Paid);
    assert_eq!(provider.moved(), (1, 0));
}

async fn a_lost_request_leaves_no_trace_even_after_an_earlier_failure<P: Provider>() {
    let (provider, rail, mut first) = start::<P>();
    provider.cause(Trouble::LacksFunds);
    attempt(&*rail, &mut first).await;
    provider.cause(Trouble::LostRequest);
    let mut second = next_attempt(&first);
    assert_eq!(attempt(&*rail, &mut second).await, Answer::Unknown);
    assert_eq!(look_up(&*rail, &second).await, Answer::NoTrace);
    assert_eq!(provider.moved(), (0, 0));
}

async fn an_outage_gives_the_attempt_back<P: Provider>() {
    let (provider, rail, mut order) = start::<P>();
    provider.set_reachable(false);
    assert_eq!(attempt(&*rail, &mut order).await, not_tried("no_connection"));
    assert_eq!(rail.check(&moment()).await.unwrap_err().code, "RailUnavailable");
    provider.set_reachable(true);
    rail.check(&moment()).await.unwrap();
    assert_eq!(attempt(&*rail, &mut order).await, reported(1, Verdict::Paid));
}

async fn bad_credentials_give_the_attempt_back_and_are_never_shown<P: Provider>() {
    let provider = P::start();
    let rail = rail(provider.environment(), &[(P::SECRET, "sk_test_hunter2")]);
    assert_eq!(attempt(&*rail, &mut order("P1", 1)).await, not_tried("bad_credentials"));
    let refusal = rail.check(&moment()).await.unwrap_err().message;
    assert!(refusal.contains("refused") && !refusal.contains("hunter2"), "{refusal}");
}

async fn a_stale_request_is_never_sent<P: Provider>() {
    let (provider, rail, mut order) = start::<P>();
    prepare(&*rail, &mut order).await.unwrap();
    order.lease = Lease::starting_at(SystemTime::now() - Lease::LENGTH);
    assert_eq!(rail.send(&[order], &moment()).await, [not_tried("not_sent")]);
    assert_eq!(provider.moved(), (0, 0));
}

async fn a_payout_is_made_once_whatever_is_lost<P: Provider>() {
    let (provider, rail, mut collection) = start::<P>();
    attempt(&*rail, &mut collection).await;
    provider.cause(Trouble::LostPayoutReply);
    let mut payout = refund_of(&collection);
    attempt(&*rail, &mut payout).await;
    assert_eq!(look_up(&*rail, &payout).await, reported(1, Verdict::Paid));
    assert_eq!(attempt(&*rail, &mut next_attempt(&payout)).await, reported(1, Verdict::Paid));
    assert_eq!(provider.moved(), (1, 1));
}

macro_rules! for_each_rail {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn gateway() {
                super::$test::<super::FakeGateway>().await;
            }

            #[tokio::test]
            async fn stripe() {
                super::$test::<super::FakeStripe>().await;
            }
        }
    )*};
}

for_each_rail!(
    any_id_is_paid_once_and_found_again,
    a_batch_is_answered_in_its_order,
    a_failure_says_whether_to_retry_and_the_next_attempt_can_pay,
    a_lost_reply_is_found_and_never_paid_again,
    a_lost_request_leaves_no_trace_even_after_an_earlier_failure,
    an_outage_gives_the_attempt_back,
    bad_credentials_give_the_attempt_back_and_are_never_shown,
    a_stale_request_is_never_sent,
    a_payout_is_made_once_whatever_is_lost,
);
