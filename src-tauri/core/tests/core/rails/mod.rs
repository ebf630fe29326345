//! The HTTP rails against their fakes: alone, and in the stories through the office.

mod contract;
pub mod desk;
mod gateway;
mod gateway_stories;
mod one_id;
mod stripe;
mod stripe_account;
mod stripe_events;
pub mod stripe_stories;

use owed_core::{
    domain::{KnownRail, Person, PolicyId, Report, Verdict},
    engine::{Money, Period, Reason, Result, Settings},
    machine::Machine,
    payments::{Answer, Direction, Lease, Moment, Order, Rail},
};
use std::sync::Arc;

fn settings(rehearsal: bool) -> Settings {
    let mut settings = Settings::default();
    (settings.store_id, settings.rehearsal) = ("store1".into(), rehearsal);
    settings
}

fn moment() -> Moment {
    Moment { now: chrono::Utc::now(), settings: Arc::new(settings(true)) }
}

fn connect(variables: Vec<(&str, String)>, settings: &Settings) -> Result<Vec<Arc<dyn Rail>>> {
    let folder = tempfile::tempdir().unwrap();
    let rails = owed_core::rails::connect(&Machine::with_environment(folder.path(), variables)?, settings)?;
    Ok(rails.into_iter().filter(|rail| !rail.name().comes_with_rehearsals()).collect())
}

fn rail(mut variables: Vec<(&'static str, String)>, changes: &[(&'static str, &str)]) -> Arc<dyn Rail> {
    variables.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    variables.extend(changes.iter().map(|(name, value)| (*name, value.to_string())));
    connect(variables, &settings(true)).unwrap().remove(0)
}

fn order(policy: &str, attempt: u32) -> Order {
    let (policy, now): (PolicyId, _) = (policy.parse().unwrap(), chrono::Utc::now());
    Order {
        subject: policy.collection(Period::new(2027, 1)),
        direction: Direction::Collect,
        policy,
        attempt,
        request: attempt.into(),
        requested_at: now,
        due_at: now,
        amount: Money::eur(8500),
        person: Arc::new(Person {
            holder: "Ada Example".into(),
            iban: Some("DE89370400440532013000".parse().unwrap()),
            stripe_customer: Some("cus_ada".into()),
            stripe_payment_method: Some("pm_card".into()),
            ..Person::default()
        }),
        account_changed: false,
        amendment: None,
        reference: None,
        earlier_reference: None,
        refunds_reference: None,
        lease: Lease::starting_now(),
    }
}

fn orders(count: usize) -> Vec<Order> {
    (0..count).map(|number| order(&format!("P{number}"), 1)).collect()
}

fn reported(attempt: u32, verdict: Verdict) -> Answer {
    Answer::Reported(Report { attempt: Some(attempt), verdict, amount_cents: Some(8500) })
}

fn not_tried(code: &str) -> Answer {
    Answer::NotTried(Reason::new(code))
}

/// Prepares an order if the rail needs that, and sends it, as the processor does.
async fn attempt(rail: &dyn Rail, order: &mut Order) -> Answer {
    if let Err(answer) = prepare(rail, order).await {
        return answer;
    }
    rail.send(std::slice::from_ref(order), &moment()).await.remove(0)
}

async fn prepare(rail: &dyn Rail, order: &mut Order) -> Result<(), Answer> {
    if rail.name().terms().prepares {
        let mut preparation = rail.prepare(std::slice::from_ref(order), &moment()).await;
        order.reference = Some(preparation.references.remove(0)?);
    }
    Ok(())
}

async fn look_up(rail: &dyn Rail, order: &Order) -> Answer {
    rail.look_up(std::slice::from_ref(order), &moment()).await.remove(0)
}

fn next_attempt(order: &Order) -> Order {
    Order {
        attempt: order.attempt + 1,
        request: order.request + 1,
        reference: None,
        earlier_reference: order.reference.clone(),
        ..order.clone()
    }
}

fn refund_of(collection: &Order) -> Order {
    Order {
        subject: format!("payout:refund-{}-2027-01", collection.policy).into(),
        direction: Direction::PayOut,
        refunds_reference: collection.reference.clone(),
        ..order(collection.policy.as_str(), 1)
    }
}

#[track_caller]
fn verdict(answer: Answer) -> Verdict {
    match answer {
        Answer::Reported(report) => report.verdict,
        other => panic!("the rail reported nothing: {other:?}"),
    }
}
